package cssvalue

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"h5i.dev/h5i/engine/internal/css"
	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/infra"
)

// Longhands returns what a shorthand sets, for reading only, and nil for any other name.
func Longhands(name string) []string {
	t := properties()
	if s := t.shorthands[t.canonicalName(name)]; s != nil {
		return s.longhands
	}
	return nil
}

// Shorthands returns those that set a longhand, the largest first, for reading only.
func Shorthands(longhand string) []string { return shorthandsByLonghand()[longhand] }

var shorthandsByLonghand = sync.OnceValue(func() map[string][]string {
	all, byLonghand := properties().shorthands, map[string][]string{}
	largestFirst := func(a, b string) int {
		return cmp.Or(len(all[b].longhands)-len(all[a].longhands), strings.Compare(a, b))
	}
	for _, name := range slices.SortedFunc(maps.Keys(all), largestFirst) {
		for _, longhand := range all[name].longhands {
			byLonghand[longhand] = append(byLonghand[longhand], name)
		}
	}
	return byLonghand
})

// LogicalGroup names the properties that set the same sides or sizes as a longhand does, logically or physically. It may be "".
func LogicalGroup(longhand string) string {
	p := properties().longhands[longhand]
	if p == nil {
		return ""
	}
	if p.physical[0] != nil {
		p = p.physical[0]
	}
	isPlace := func(word string) bool { return infra.HasToken("top right bottom left", word) }
	words := strings.Split(strings.Replace(p.name, "height", "width", 1), "-")
	return "*" + strings.Join(slices.DeleteFunc(words, isPlace), "-")
}

// CanonicalName returns the property that an old or prefixed name stands for, and any other as it is.
func CanonicalName(name string) string { return properties().canonicalName(name) }

// Names returns the longhands that have a computed value whether or not they are declared, sorted.
func Names() (names []string) {
	for _, p := range properties().list {
		names = append(names, p.name)
	}
	slices.Sort(names)
	return names
}

// Expand validates a declaration and returns its longhands, normalised. A property
// that is not modelled, or a value that calls var(), comes back as it was written.
func Expand(name, value string) (longhands []syntax.Declaration, ok bool) {
	t := properties()
	name, value = t.canonicalName(name), infra.Trim(value)
	if syntax.IsCustom(name) || t.longhands[name] == nil && t.shorthands[name] == nil || css.NeedsSubstitution(value) {
		isStray := func(v syntax.Value) bool { return v.Kind == syntax.Bad || v.IsDelim(";") || v.IsDelim("!") }
		if !syntax.IsCustom(name) && (value == "" || !css.IsProperty(name)) || slices.ContainsFunc(syntax.Parse(value), isStray) {
			return nil, false
		}
		return []syntax.Declaration{{Name: name, Value: value}}, true
	}
	settings := t.parse(name, value)
	for _, s := range settings {
		text := s.wide
		if text == "" {
			text = normalize(s.words, s.property.traits)
		}
		if s.wide == "" && s.property.canonical {
			scratch := t.initial
			s.property.set(&scratch, s.words, &context{style: &scratch, parent: &t.initial})
			text = s.property.format(&scratch)
		}
		longhands = append(longhands, syntax.Declaration{Name: s.property.name, Value: text})
	}
	return longhands, settings != nil
}

// Collapse returns a shorthand's value given those of its longhands, or "" if it cannot say what they do.
func Collapse(shorthand string, get func(longhand string) string) string {
	t := properties()
	s := t.shorthands[t.canonicalName(shorthand)]
	if s == nil {
		return ""
	}
	values := make([]string, len(s.longhands))
	for i, name := range s.longhands {
		values[i] = get(name)
		if values[i] == "" || css.NeedsSubstitution(values[i]) ||
			values[i] != values[0] && (css.IsWideKeyword(values[i]) || css.IsWideKeyword(values[0])) {
			return ""
		}
	}
	if css.IsWideKeyword(values[0]) {
		return values[0]
	}
	return s.collapse(values)
}

// Value prints the computed value of a longhand, and is "" for one neither modelled nor declared.
func (s *Style) Value(name string) string {
	if p := properties().longhands[s.PhysicalName(name)]; p != nil {
		return p.format(s)
	}
	return s.text[name]
}

// PhysicalName returns the longhand that a logical or old name stands for in this style.
func (s *Style) PhysicalName(name string) string {
	name = CanonicalName(name)
	if p := properties().longhands[name]; p != nil {
		return p.resolve(s.IsRTL(), s.WritingMode).name
	}
	return name
}

func (p *longhand) resolve(rtl bool, writingMode string) *longhand {
	if p.physical[0] == nil {
		return p
	}
	physical := p.physical[0]
	if rtl {
		physical = p.physical[1]
	}
	if writingMode == "horizontal-tb" || strings.HasSuffix(p.name, "-radius") {
		return physical
	}
	turn := []string{"left", "top", "right", "bottom", "top", "right", "bottom", "left"}
	if strings.HasSuffix(p.name, "-size") {
		turn = []string{"width", "height", "height", "width"}
	} else if strings.HasSuffix(writingMode, "-lr") {
		turn[5], turn[7] = "left", "right"
	}
	return properties().longhands[strings.NewReplacer(turn...).Replace(physical.name)]
}

// normalize prints declared words as the CSSOM does.
func normalize(w words, t traits) string {
	var out strings.Builder
	for i, v := range w {
		if i > 0 && !v.IsDelim(",") {
			out.WriteByte(' ')
		}
		out.WriteString(normalizeWord(v, t))
	}
	return out.String()
}

func normalizeWord(v syntax.Value, t traits) string {
	if t.colors && (v.Kind == syntax.Hash || v.Kind == syntax.Function && infra.HasToken("rgb rgba hsl hsla hwb", v.Text)) {
		if color, ok := parseColor(v, &context{style: new(Style)}); ok {
			return color.String()
		}
	}
	if url, ok := urlOf(v); ok {
		return "url(" + syntax.Quote(url) + ")"
	}
	switch v.Kind {
	case syntax.Ident:
		if !t.keepsCase {
			return syntax.EscapeIdent(v.Keyword())
		}
	case syntax.String:
		return syntax.Quote(v.Text)
	case syntax.Number:
		if v.Number == 0 && t.lengths {
			return "0px"
		}
		if v.Number == float64(int32(v.Number)) && v.Number >= 1e6 {
			return v.Source
		}
		return FormatNumber(v.Number)
	case syntax.Percentage:
		return FormatNumber(v.Number) + "%"
	case syntax.Dimension:
		return FormatNumber(v.Number) + v.Text
	case syntax.Function:
		if simple, ok := simplify(v); ok {
			return simple
		}
		t.lengths = t.lengths && v.Text == "minmax" || strings.HasPrefix(v.Text, "translate") || v.Text == "rect"
		return v.Text + "(" + normalize(syntax.Words(v.Inside), t) + ")"
	}
	return v.Source
}
