package cssvalue

import syntax "h5i.dev/h5i/engine/internal/csssyntax"

// Paint is an inherited colour, which must keep currentcolor as such, or a reference to an SVG paint server.
type Paint struct {
	Keyword string // none, auto, currentcolor, context-fill, context-stroke, or empty
	Color   Color  // with a URL, the fallback
	URL     string // as written
}

// Resolve returns the colour, given the element's own. It is transparent for none and auto.
func (p Paint) Resolve(current Color) Color {
	if p.Keyword == "currentcolor" {
		return current
	}
	return p.Color
}

func (t *table) paint(name, initial, keywords string, field func(*Style) *Paint) {
	add(t, name, initial, kind[Paint]{parse: func(w words, c *context) (p Paint, ok bool) {
		if len(w) > 0 {
			if p.URL, ok = urlOf(w[0]); ok {
				w = w[1:]
			}
		}
		if len(w) == 1 && isAmong(w[0], "currentcolor "+keywords) {
			p.Keyword, ok = w[0].Keyword(), true
		} else if len(w) > 0 {
			p.Color, ok = colorKind().parse(w, c)
		}
		return p, ok
	}, traits: traits{colors: true, keepsCase: true}}, field)
	t.longhands[name].format = func(s *Style) string {
		switch p := *field(s); {
		case p.URL != "":
			return "url(" + syntax.Quote(p.URL) + ")"
		case p.Keyword != "" && p.Keyword != "currentcolor":
			return p.Keyword
		default:
			return p.Resolve(s.Color).String()
		}
	}
}

func addSVG(t *table) {
	add(t, "stop-color", "black", colorKind(), func(s *Style) *Color { return &s.StopColor })
	add(t, "stop-opacity", "1", alphaKind(), func(s *Style) *float64 { return &s.StopOpacity })

	t.inheriting = true
	userUnits := one(func(v syntax.Value, c *context) (Length, bool) {
		if number, ok := parseNumber(v, c); ok {
			return Length{Px: number}, true
		}
		return parseLength(v, c)
	}, Length.String, traits{})
	t.paint("fill", "black", "none context-fill context-stroke", func(s *Style) *Paint { return &s.Fill })
	t.paint("stroke", "none", "none context-fill context-stroke", func(s *Style) *Paint { return &s.Stroke })
	t.paint("accent-color", "auto", "auto", func(s *Style) *Paint { return &s.AccentColor })
	t.paint("-webkit-text-fill-color", "currentcolor", "", func(s *Style) *Paint { return &s.TextFillColor })
	add(t, "fill-opacity", "1", alphaKind(), func(s *Style) *float64 { return &s.FillOpacity })
	add(t, "stroke-opacity", "1", alphaKind(), func(s *Style) *float64 { return &s.StrokeOpacity })
	add(t, "stroke-miterlimit", "4", factorKind(), func(s *Style) *float64 { return &s.StrokeMiterLimit })
	add(t, "stroke-width", "1px", userUnits, func(s *Style) *Length { return &s.StrokeWidth })
	add(t, "stroke-dashoffset", "0px", userUnits, func(s *Style) *Length { return &s.StrokeDashOffset })
	add(t, "stroke-dasharray", "none", anyText(), func(s *Style) *string { return &s.StrokeDashArray })
	t.keywords("fill-rule", "nonzero evenodd", func(s *Style) *string { return &s.FillRule })
	t.keywords("stroke-linecap", "butt round square", func(s *Style) *string { return &s.StrokeLineCap })
	t.keywords("stroke-linejoin", "miter round bevel", func(s *Style) *string { return &s.StrokeLineJoin })
	t.keywords("text-anchor", "start middle end", func(s *Style) *string { return &s.TextAnchor })
	const baselines = "auto alphabetic ideographic middle central mathematical hanging text-before-edge text-after-edge"
	t.keywords("dominant-baseline", baselines, func(s *Style) *string { return &s.DominantBaseline })
}
