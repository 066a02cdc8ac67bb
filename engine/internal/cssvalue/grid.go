package cssvalue

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
)

// MaxTracks is how many tracks a grid has at most on either side of its start.
const MaxTracks = 10000

// Track is how a row or column is sized.
type Track struct {
	Min, Max Length
	Limit    Length   // with a Max of FitContent, its argument
	Names    []string // of the line before it
}

// TrackList is a list of tracks, with each repeat() written out.
type TrackList struct {
	JointNames []string // of the line between two automatic repetitions
	Tracks     []Track
	EndNames   []string
	// Tracks[RepeatStart:RepeatEnd] come as often as they fit. With AutoFit, empty ones collapse.
	RepeatStart, RepeatEnd int
	AutoFit                bool
	// A Subgrid has its parent's tracks, and may add names to each line.
	Subgrid   bool
	LineNames [][]string
	text      string
}

// GridLine places an edge of an item. The zero value is auto.
type GridLine struct {
	Span   bool
	Number int
	Name   string
}

// Areas is grid-template-areas. Each array has the columns first, and lines count from 0.
type Areas struct {
	Named map[string]Area
	Size  [2]int
	text  string
}

// Area is a rectangle of a grid.
type Area struct{ Start, End [2]int }

func addGrid(t *table) {
	tracks := kind[TrackList]{parseTrackList, func(l TrackList) string { return l.text }, traits{lengths: true, keepsCase: true}}
	line := kind[GridLine]{parseGridLine, formatGridLine, traits{canonical: true}}
	for axis, name := range []string{"column", "row"} {
		add(t, "grid-template-"+name+"s", "none", tracks, func(s *Style) *TrackList { return &s.GridTemplate[axis] })
		add(t, "grid-auto-"+name+"s", "auto", tracks, func(s *Style) *TrackList { return &s.GridAuto[axis] })
		add(t, "grid-"+name+"-start", "auto", line, func(s *Style) *GridLine { return &s.GridStart[axis] })
		add(t, "grid-"+name+"-end", "auto", line, func(s *Style) *GridLine { return &s.GridEnd[axis] })
		t.gridLines("grid-"+name, "grid-"+name+"-start", "grid-"+name+"-end")
	}
	t.gridLines("grid-area", "grid-row-start", "grid-column-start", "grid-row-end", "grid-column-end")
	add(t, "grid-template-areas", "none", kind[Areas]{parseAreas, func(a Areas) string { return a.text }, traits{}}, func(s *Style) *Areas { return &s.GridAreas })
	add(t, "grid-auto-flow", "row", keywordSet("", "row column dense"), func(s *Style) *string { return &s.GridAutoFlow })

	template := []string{"grid-template-rows", "grid-template-columns", "grid-template-areas"}
	collapse := func(v []string) string {
		if v[2] != "none" || len(v) > 3 && !slices.Equal(v[3:], []string{"row", "auto", "auto"}) {
			return ""
		}
		return strings.Replace(v[0]+" / "+v[1], "none / none", "none", 1)
	}
	t.shorthands["grid-template"] = &shorthand{template, expandTemplate, collapse}
	t.shorthands["grid"] = &shorthand{append(template[:3:3], "grid-auto-flow", "grid-auto-rows", "grid-auto-columns"), expandGrid, collapse}
}

func (t *table) gridLines(name string, longhands ...string) {
	t.shorthands[name] = &shorthand{longhands, func(w words) ([]words, bool) {
		parts := syntax.Split(w, "/")
		ok := len(parts) <= len(longhands) && !slices.ContainsFunc(parts, func(part words) bool { return len(part) == 0 })
		for i := len(parts); i < len(longhands); i++ {
			opposite := parts[max(i-2, 0)]
			if len(opposite) != 1 || opposite[0].Kind != syntax.Ident {
				opposite = nil
			}
			parts = append(parts, opposite)
		}
		return parts, ok
	}, func(values []string) string {
		for n := len(values); n > 1; n-- {
			implied := values[max(n-3, 0)]
			if w := wordsOf(implied); len(w) != 1 || w[0].Kind != syntax.Ident {
				implied = "auto"
			}
			if values[n-1] != implied {
				break
			}
			values = values[:n-1]
		}
		return strings.Join(values, " / ")
	}}
}

func expandTemplate(w words) ([]words, bool) {
	halves := append(syntax.Split(w, "/"), nil)
	var rows, areas words
	for i, v := range halves[0] {
		if v.Kind != syntax.String {
			rows = append(rows, v)
		} else if areas = append(areas, v); i+1 == len(halves[0]) || halves[0][i+1].Kind == syntax.String || halves[0][i+1].IsBlock("[") {
			rows = append(rows, wordsOf("auto")...)
		}
	}
	return []words{rows, halves[1], areas}, len(halves) == 3 || len(halves) == 2 && (areas != nil || isOnly(w, "none"))
}

func expandGrid(w words) ([]words, bool) {
	parts, halves := make([]words, 6), syntax.Split(w, "/")
	for i, half := range halves {
		if len(halves) == 2 && slices.ContainsFunc(half, func(v syntax.Value) bool { return v.IsKeyword("auto-flow") }) {
			parts[1-i], parts[3] = halves[1-i], wordsOf([]string{"row", "column"}[i])
			for _, v := range half {
				if v.IsKeyword("dense") {
					parts[3] = append(parts[3], v)
				} else if !v.IsKeyword("auto-flow") {
					parts[4+i] = append(parts[4+i], v)
				}
			}
			return parts, true
		}
	}
	template, ok := expandTemplate(w)
	copy(parts, template)
	return parts, ok
}

func parseTrackList(w words, c *context) (l TrackList, ok bool) {
	l.text = normalize(w, traits{lengths: true, keepsCase: true})
	if l.Subgrid = len(w) > 0 && w[0].IsKeyword("subgrid"); l.Subgrid {
		for i := 1; i < len(w) && w[i].IsBlock("["); i++ {
			var names []string
			for _, name := range syntax.Words(w[i].Inside) {
				names = append(names, name.Text)
			}
			l.LineNames = append(l.LineNames, names)
		}
	}
	if l.Subgrid || isOnly(w, "none") {
		return l, true
	}
	ok = l.append(w, c, true)
	return l, ok && len(l.Tracks) > 0
}

func (l *TrackList) append(w words, c *context, mayRepeat bool) bool {
	for _, v := range w {
		inside := syntax.Words(v.Inside)
		switch {
		case len(l.Tracks) >= MaxTracks:
		case v.IsBlock("["):
			for _, name := range inside {
				l.EndNames = append(l.EndNames, name.Text)
			}
		case v.IsFunction("repeat"):
			if !mayRepeat || len(inside) < 3 || !inside[1].IsDelim(",") {
				return false
			}
			start, automatic := len(l.Tracks), isAmong(inside[0], "auto-fill auto-fit")
			count, ok := parseInteger(inside[0], c)
			if automatic {
				count, ok = 1, l.RepeatEnd == 0
			}
			outerNames := len(l.EndNames)
			for i := 0; ok && i < count && len(l.Tracks) < MaxTracks; i++ {
				ok = l.append(inside[2:], c, false) && len(l.Tracks) > start
			}
			if !ok || count < 1 {
				return false
			}
			if automatic {
				l.RepeatStart, l.RepeatEnd, l.AutoFit = start, len(l.Tracks), inside[0].IsKeyword("auto-fit")
				l.JointNames = slices.Concat(l.EndNames, l.Tracks[start].Names[outerNames:])
			}
		default:
			track, ok := parseTrack(v, inside, c)
			if !ok {
				return false
			}
			track.Names, l.EndNames = l.EndNames, nil
			l.Tracks = append(l.Tracks, track)
		}
	}
	return true
}

func parseTrack(v syntax.Value, inside words, c *context) (t Track, ok bool) {
	breadth := func(v syntax.Value) (Length, bool) {
		if v.Kind == syntax.Dimension && v.Text == "fr" {
			return Length{Kind: Fraction, Px: bound(v.Number)}, v.Number >= 0
		}
		return lengthKind(parseSize, Auto, MinContent, MaxContent).parse(words{v}, c)
	}
	switch {
	case v.IsFunction("minmax") && len(inside) == 3 && inside[1].IsDelim(","):
		if t.Min, ok = breadth(inside[0]); ok && t.Min.Kind != Fraction {
			t.Max, ok = breadth(inside[2])
			return t, ok
		}
		return t, false
	case v.IsFunction("fit-content") && len(inside) == 1:
		t.Min.Kind, t.Max.Kind = Auto, FitContent
		t.Limit, ok = parseSize(inside[0], c)
		return t, ok
	}
	t.Max, ok = breadth(v)
	if t.Min = t.Max; t.Max.Kind == Fraction {
		t.Min = Length{Kind: Auto}
	}
	return t, ok
}

func parseGridLine(w words, c *context) (l GridLine, ok bool) {
	if isOnly(w, "auto") {
		return l, true
	}
	for _, v := range w {
		number, isNumber := parseInteger(v, c)
		switch {
		case v.IsKeyword("span") && !l.Span:
			l.Span = true
		case isNumber && number != 0 && l.Number == 0:
			l.Number = max(-MaxTracks, min(number, MaxTracks))
		case v.Kind == syntax.Ident && !isAmong(v, "auto span") && l.Name == "":
			l.Name = v.Text
		default:
			return l, false
		}
	}
	return l, (l.Number != 0 || l.Name != "") && (!l.Span || l.Number >= 0)
}

func formatGridLine(l GridLine) string {
	var parts []string
	if l.Span {
		parts = append(parts, "span")
	}
	if l.Number != 0 {
		parts = append(parts, strconv.Itoa(l.Number))
	}
	if l.Name != "" {
		parts = append(parts, syntax.EscapeIdent(l.Name))
	}
	return cmp.Or(strings.Join(parts, " "), "auto")
}

func parseAreas(w words, _ *context) (Areas, bool) {
	if isOnly(w, "none") {
		return Areas{text: "none"}, true
	}
	a, cells := Areas{Named: map[string]Area{}, text: normalize(w, traits{})}, map[string]int{}
	for row, v := range w {
		names := strings.Fields(v.Text)
		if v.Kind != syntax.String || len(names) == 0 || row > 0 && len(names) != a.Size[0] || max(row, len(names)) >= MaxTracks {
			return a, false
		}
		a.Size = [2]int{len(names), row + 1}
		for column, name := range names {
			if name[0] != '.' {
				area, seen := a.Named[name]
				if !seen {
					area.Start = [2]int{column, row}
				}
				area.Start[0], area.End = min(area.Start[0], column), [2]int{max(area.End[0], column+1), row + 1}
				a.Named[name] = area
				cells[name]++
			}
		}
	}
	for name, area := range a.Named {
		if cells[name] != (area.End[0]-area.Start[0])*(area.End[1]-area.Start[1]) {
			return a, false
		}
	}
	return a, len(w) > 0
}
