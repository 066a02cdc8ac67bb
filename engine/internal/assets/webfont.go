package assets

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"h5i.dev/h5i/engine/internal/css"
	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/font"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/weburl"
	"h5i.dev/h5i/engine/note"
)

// faceRule is one @font-face.
type faceRule struct {
	family  string
	weights [2]int
	italic  bool
	ranges  [][2]int64 // empty is all of Unicode
	sources []string   // the URLs that have yet to be tried

	chosen, asked bool
	face          *font.Face
}

// webFonts is a document's @font-face rules, the last first.
type webFonts struct {
	rules  []*faceRule
	parsed map[*syntax.Rule]*faceRule
	added  []*faceRule // by script, the last first
}

// read brings the rules up to date, and reports whether they have changed.
func (w *webFonts) read(doc *dom.Document) (changed bool) {
	rules := slices.Clone(w.added)
	parsed := map[*syntax.Rule]*faceRule{}
	for _, rule := range slices.Backward(css.Of(doc).AtRules()) {
		if rule.At == "font-face" {
			if parsed[rule.Rule] = w.parsed[rule.Rule]; parsed[rule.Rule] == nil {
				parsed[rule.Rule] = parseFaceRule(rule)
			}
			rules = append(rules, parsed[rule.Rule])
		}
	}
	changed = !slices.Equal(rules, w.rules)
	w.rules, w.parsed = rules, parsed
	return changed
}

func parseFaceRule(rule css.AtRule) *faceRule {
	face := &faceRule{weights: [2]int{400, 400}}
	for _, d := range rule.Declarations {
		words := syntax.Words(syntax.Parse(d.Value))
		if len(words) == 0 {
			continue
		}
		switch d.Name {
		case "font-family":
			var names []string
			for _, word := range words {
				names = append(names, word.Text)
			}
			face.family = strings.Join(names, " ")
		case "font-weight":
			face.weights = [2]int{weightOf(words[0]), weightOf(words[len(words)-1])}
		case "font-style":
			face.italic = words[0].IsKeyword("italic") || words[0].IsKeyword("oblique")
		case "unicode-range":
			face.ranges = unicodeRanges(d.Value)
		case "src":
			face.sources = fontSources(words, rule.Base)
		}
	}
	return face
}

func weightOf(word syntax.Value) int {
	if word.IsKeyword("bold") {
		return 700
	}
	return cmp.Or(int(word.Number), 400)
}

func unicodeRanges(list string) (ranges [][2]int64) {
	for item := range strings.SplitSeq(infra.Lower(list), ",") {
		from, to, _ := strings.Cut(strings.TrimPrefix(infra.Trim(item), "u+"), "-")
		low, _ := strconv.ParseInt(strings.ReplaceAll(from, "?", "0"), 16, 32)
		high, _ := strconv.ParseInt(strings.ReplaceAll(cmp.Or(to, from), "?", "f"), 16, 32)
		ranges = append(ranges, [2]int64{low, high})
	}
	return ranges
}

func fontSources(words []syntax.Value, base string) (urls []string) {
	argument := func(v syntax.Value) string {
		if inside := syntax.Words(v.Inside); len(inside) > 0 {
			return inside[0].Text
		}
		return v.Text
	}
	for _, source := range syntax.Split(words, ",") {
		if len(source) == 0 || source[0].Kind != syntax.URL && !source[0].IsFunction("url") ||
			len(source) > 1 && infra.HasToken("embedded-opentype svg", argument(source[1])) {
			continue
		}
		if url, ok := weburl.Resolve(base, argument(source[0]), "UTF-8"); ok {
			urls = append(urls, url)
		}
	}
	return urls
}

func (r *faceRule) covers(c rune) bool {
	return len(r.ranges) == 0 || slices.ContainsFunc(r.ranges, func(span [2]int64) bool { return span[0] <= int64(c) && int64(c) <= span[1] })
}

// distance orders rules as https://drafts.csswg.org/css-fonts/#font-style-matching does.
func (r *faceRule) distance(weight int, italic bool) (distance int) {
	if r.italic != italic {
		distance = 10000
	}
	nearest := max(r.weights[0], min(weight, r.weights[1]))
	switch gap := max(nearest-weight, weight-nearest); {
	case gap == 0 || 400 <= weight && weight < nearest && nearest <= 500:
		return distance + gap
	case (nearest < weight) == (weight <= 500):
		return distance + 1000 + gap
	default:
		return distance + 2000 + gap
	}
}

// Faces implements font.Source. Of a family that is split by script, it fetches only the Latin part.
func (s *Store) Faces(family string, weight int, italic bool) (faces []*font.Face) {
	var best []*faceRule
	for _, rule := range s.fonts.rules {
		switch {
		case !strings.EqualFold(rule.family, family):
		case best == nil || rule.distance(weight, italic) < best[0].distance(weight, italic):
			best = []*faceRule{rule}
		case rule.distance(weight, italic) == best[0].distance(weight, italic):
			best = append(best, rule)
		}
	}
	for _, rule := range best {
		if rule.chosen = true; rule.covers('a') {
			s.wantFace(rule)
		}
		if rule.face == nil {
			continue
		}
		// The first face gives the line its metrics.
		if face := rule.face.Declared(max(rule.weights[0], min(weight, rule.weights[1])), rule.italic); rule.covers('a') && !best[0].covers('a') {
			faces = slices.Insert(faces, 0, face)
		} else {
			faces = append(faces, face)
		}
	}
	return faces
}

// Fallback implements font.Source.
func (s *Store) Fallback(c rune, weight int, _ bool) *font.Face {
	for _, rule := range s.fonts.rules {
		if rule.chosen && rule.covers(c) {
			s.wantFace(rule)
		}
	}
	s.missed = s.missed || !s.Wanted
	return s.System.faceFor(c, weight >= 600, s.Wanted)
}

func (s *Store) wantFace(rule *faceRule) {
	if rule.asked || len(rule.sources) == 0 {
		return
	}
	if !s.Wanted {
		s.missed = true
		return
	}
	s.fetchFace(rule, func() {})
}

// fetchFace tries a rule's sources in turn.
func (s *Store) fetchFace(rule *faceRule, done func()) {
	url := withoutFragment(rule.sources[0])
	rule.asked, rule.sources = true, rule.sources[1:]
	s.load(resource.Request{URL: url, Destination: resource.ForFont, Mode: "cors", Credentials: "same-origin"}, func(response *resource.Response) {
		var err error
		if response.OK() {
			if rule.face, err = font.Parse(response.Body); err != nil {
				s.Note(note.Note{Kind: note.FontUnusable, Subject: url, Detail: err.Error()})
			}
		}
		if rule.face != nil {
			layout.Of(s.doc).Invalidate()
		} else if !response.Refused && len(rule.sources) > 0 {
			s.fetchFace(rule, done)
			return
		}
		done()
	})
}
