package cssvalue

import (
	"math"
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/css"
	syntax "h5i.dev/h5i/engine/internal/csssyntax"
)

// Ratio is an aspect ratio. With Auto, a natural one comes first.
type Ratio struct {
	Width, Height float64
	Auto          bool
}

func addBox(t *table) {
	add(t, "display", "inline", kind[string]{parse: func(w words, _ *context) (string, bool) {
		text := normalize(w, traits{})
		_, ok := css.ParseDisplay(text)
		return text, ok
	}}, func(s *Style) *string { return &s.DisplayText })
	t.longhands["display"].format = func(s *Style) string { return s.Display.String() }
	t.keywords("position", "static relative absolute fixed sticky", func(s *Style) *string { return &s.Position })
	t.keywords("float", "none left right inline-start inline-end", func(s *Style) *string { return &s.Float })
	t.keywords("clear", "none left right both inline-start inline-end", func(s *Style) *string { return &s.Clear })
	t.keywords("box-sizing", "content-box border-box", func(s *Style) *string { return &s.BoxSizing })
	add(t, "z-index", "auto", integerKind("auto", math.MinInt32), func(s *Style) *Integer { return &s.ZIndex })
	add(t, "aspect-ratio", "auto", kind[Ratio]{parseRatio, formatRatio, traits{canonical: true}}, func(s *Style) *Ratio { return &s.AspectRatio })

	size := lengthKind(parseSize, Auto, MinContent, MaxContent, FitContent, Stretch)
	limit := lengthKind(parseSize, None, MinContent, MaxContent, FitContent, Stretch)
	add(t, "width", "auto", size, func(s *Style) *Length { return &s.Width })
	add(t, "height", "auto", size, func(s *Style) *Length { return &s.Height })
	add(t, "min-width", "auto", size, func(s *Style) *Length { return &s.MinWidth })
	add(t, "min-height", "auto", size, func(s *Style) *Length { return &s.MinHeight })
	add(t, "max-width", "none", limit, func(s *Style) *Length { return &s.MaxWidth })
	add(t, "max-height", "none", limit, func(s *Style) *Length { return &s.MaxHeight })
	for _, prefix := range []string{"", "min-", "max-"} {
		t.logical(prefix+"inline-size", prefix+"width", prefix+"width")
		t.logical(prefix+"block-size", prefix+"height", prefix+"height")
	}
	for i, side := range sideNames() {
		add(t, side, "auto", lengthKind(parseLength, Auto), func(s *Style) *Length { return &s.Inset[i] })
		add(t, "margin-"+side, "0", lengthKind(parseLength, Auto), func(s *Style) *Length { return &s.Margin[i] })
		add(t, "padding-"+side, "0", lengthKind(parseSize), func(s *Style) *Length { return &s.Padding[i] })
		add(t, "scroll-margin-"+side, "0", lengthKind(parseLength), func(s *Style) *Length { return &s.ScrollMargin[i] })
		add(t, "scroll-padding-"+side, "auto", lengthKind(parseSize, Auto), func(s *Style) *Length { return &s.ScrollPadding[i] })
	}
	t.sides("inset", "*", "inset-*")
	for _, name := range []string{"margin", "padding", "scroll-margin", "scroll-padding"} {
		t.sides(name, name+"-*", name+"-*")
	}

	const overflow = "visible hidden clip scroll auto overlay"
	t.keywords("overflow-x", overflow, func(s *Style) *string { return &s.OverflowX })
	t.keywords("overflow-y", overflow, func(s *Style) *string { return &s.OverflowY })
	t.repeated("overflow", "overflow-x", "overflow-y")
	add(t, "touch-action", "auto", touchActionKind(), func(s *Style) *string { return &s.TouchAction })
	add(t, "contain", "none", keywordSet("none strict content", "size inline-size layout style paint"), func(s *Style) *string { return &s.Contain })
	add(t, "container-type", "normal", keywordSet("normal", "size inline-size scroll-state"), func(s *Style) *string { return &s.ContainerType })
	add(t, "container-name", "none", kind[string]{func(w words, _ *context) (string, bool) {
		return normalize(w, traits{keepsCase: true}), len(w) > 0 && !slices.ContainsFunc(w, func(v syntax.Value) bool { return v.Kind != syntax.Ident })
	}, asIs, traits{keepsCase: true}}, func(s *Style) *string { return &s.ContainerName })
	t.shorthands["container"] = &shorthand{[]string{"container-name", "container-type"}, func(w words) ([]words, bool) {
		parts := append(syntax.Split(w, "/"), nil)
		return parts[:2], len(parts) <= 3 && len(parts[0]) > 0
	}, func(values []string) string { return strings.TrimSuffix(values[0]+" / "+values[1], " / normal") }}
	t.keywords("appearance", "none auto button textfield menulist menulist-button checkbox radio searchfield listbox textarea meter progress-bar base-select",
		func(s *Style) *string { return &s.Appearance })
	add(t, "column-width", "auto", lengthKind(parseSize, Auto), func(s *Style) *Length { return &s.ColumnWidth })
	add(t, "column-count", "auto", integerKind("auto", 1), func(s *Style) *Integer { return &s.ColumnCount })
	t.anyOrder("columns", "column-width", "column-count")
	t.keywords("column-span", "none all", func(s *Style) *string { return &s.ColumnSpan })
	t.keywords("break-inside", "auto avoid avoid-page avoid-column", func(s *Style) *string { return &s.BreakInside })
	t.keywords("table-layout", "auto fixed", func(s *Style) *string { return &s.TableLayout })

	t.inheriting = true
	t.keywords("border-collapse", "separate collapse", func(s *Style) *string { return &s.BorderCollapse })
	t.keywords("caption-side", "top bottom", func(s *Style) *string { return &s.CaptionSide })
	t.keywords("empty-cells", "show hide", func(s *Style) *string { return &s.EmptyCells })
	add(t, "border-spacing", "0", pairKind(), func(s *Style) *[2]Length { return &s.BorderSpacing })
}

func parseRatio(w words, c *context) (r Ratio, ok bool) {
	if n := len(w); n > 0 && w[0].IsKeyword("auto") {
		r.Auto, w = true, w[1:]
	} else if n > 0 && w[n-1].IsKeyword("auto") {
		r.Auto, w = true, w[:n-1]
	}
	if len(w) == 0 {
		return r, r.Auto
	}
	parts := syntax.Split(w, "/")
	if r.Width, ok = factorKind().parse(parts[0], c); ok && len(parts) == 2 {
		r.Height, ok = factorKind().parse(parts[1], c)
		return r, ok
	}
	r.Height = 1
	return r, ok && len(parts) == 1
}

func formatRatio(r Ratio) string {
	text := FormatNumber(r.Width) + " / " + FormatNumber(r.Height)
	switch {
	case r == Ratio{Auto: true}:
		return "auto"
	case r.Auto:
		return "auto " + text
	}
	return text
}

// touchActionKind takes one word, or at most one of each group, which it puts in their order.
func touchActionKind() kind[string] {
	parse := func(w words, _ *context) (string, bool) {
		if len(w) == 1 && isAmong(w[0], "auto none manipulation") {
			return w[0].Keyword(), true
		}
		var allowed []string
		for _, group := range [...]string{"pan-x pan-left pan-right", "pan-y pan-up pan-down", "pinch-zoom"} {
			if i := slices.IndexFunc(w, func(v syntax.Value) bool { return isAmong(v, group) }); i >= 0 {
				allowed = append(allowed, w[i].Keyword())
			}
		}
		return strings.Join(allowed, " "), len(w) > 0 && len(allowed) == len(w)
	}
	return kind[string]{parse, func(value string) string { return value }, traits{canonical: true}}
}
