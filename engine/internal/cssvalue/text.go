package cssvalue

import (
	"slices"
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
)

// VerticalAlign is a keyword, or else a shift upwards.
type VerticalAlign struct {
	Keyword string
	Shift   Length
}

func addText(t *table) {
	add(t, "vertical-align", "baseline", one(func(v syntax.Value, c *context) (VerticalAlign, bool) {
		if isAmong(v, "baseline sub super text-top text-bottom middle top bottom -webkit-baseline-middle") {
			return VerticalAlign{Keyword: v.Keyword()}, true
		}
		shift, ok := parseLength(v, c)
		return VerticalAlign{Shift: shift}, ok
	}, func(a VerticalAlign) string {
		if a.Keyword == "" {
			return a.Shift.String()
		}
		return a.Keyword
	}, traits{lengths: true}), func(s *Style) *VerticalAlign { return &s.VerticalAlign })
	t.keywords("text-overflow", "clip ellipsis", func(s *Style) *string { return &s.TextOverflow })
	t.keywords("unicode-bidi", "normal embed isolate bidi-override isolate-override plaintext", func(s *Style) *string { return &s.UnicodeBidi })
	add(t, "-webkit-line-clamp", "none", integerKind("none", 1), func(s *Style) *Integer { return &s.LineClamp })
	add(t, "text-decoration-line", "none", keywordSet("none", "underline overline line-through blink"), func(s *Style) *string { return &s.TextDecorationLine })
	add(t, "text-decoration-thickness", "auto", lengthKind(parseLength, Auto), func(s *Style) *Length { return &s.TextDecorationThickness })
	t.keywords("text-decoration-style", "solid double dotted dashed wavy", func(s *Style) *string { return &s.TextDecorationStyle })
	add(t, "text-decoration-color", "currentcolor", colorKind(), func(s *Style) *Color { return &s.TextDecorationColor })
	t.anyOrder("text-decoration", "text-decoration-line", "text-decoration-thickness", "text-decoration-style", "text-decoration-color")

	t.inheriting = true
	t.keywords("writing-mode", "horizontal-tb vertical-rl vertical-lr sideways-rl sideways-lr", func(s *Style) *string { return &s.WritingMode })
	add(t, "letter-spacing", "normal", lengthKind(parseLength, Normal), func(s *Style) *Length { return &s.LetterSpacing })
	add(t, "word-spacing", "0", lengthKind(parseLength, Normal), func(s *Style) *Length { return &s.WordSpacing })
	add(t, "text-indent", "0", lengthKind(parseLength), func(s *Style) *Length { return &s.TextIndent })
	add(t, "text-underline-offset", "auto", lengthKind(parseLength, Auto), func(s *Style) *Length { return &s.TextUnderlineOffset })
	add(t, "text-align", "start", one(parseTextAlign, asIs, traits{}), func(s *Style) *string { return &s.TextAlign })
	t.keywords("text-align-last", "auto start end left right center justify", func(s *Style) *string { return &s.TextAlignLast })
	t.keywords("text-transform", "none uppercase lowercase capitalize", func(s *Style) *string { return &s.TextTransform })
	t.keywords("word-break", "normal break-all keep-all break-word auto-phrase", func(s *Style) *string { return &s.WordBreak })
	t.keywords("overflow-wrap", "normal break-word anywhere", func(s *Style) *string { return &s.OverflowWrap })
	t.keywords("line-break", "auto loose normal strict anywhere", func(s *Style) *string { return &s.LineBreak })
	t.keywords("hyphens", "manual none auto", func(s *Style) *string { return &s.Hyphens })
	add(t, "tab-size", "8", factorKind(), func(s *Style) *float64 { return &s.TabSize })
	add(t, "text-shadow", "none", shadowKind(3), func(s *Style) *[]Shadow { return &s.TextShadow })
	addWhiteSpace(t)

	t.keywords("list-style-position", "outside inside", func(s *Style) *string { return &s.ListStylePosition })
	add(t, "list-style-image", "none", imageKind(), func(s *Style) *Image { return &s.ListStyleImage })
	add(t, "list-style-type", "disc", one(func(v syntax.Value, _ *context) (string, bool) {
		return normalizeWord(v, traits{}), v.Kind == syntax.Ident || v.Kind == syntax.String
	}, asIs, traits{}), func(s *Style) *string { return &s.ListStyleType })
	t.anyOrder("list-style", "list-style-position", "list-style-image", "list-style-type")
	expand := t.shorthands["list-style"].expand
	t.shorthands["list-style"].expand = func(w words) ([]words, bool) {
		// A none goes to whichever of image and type is left, or to both.
		others := slices.DeleteFunc(slices.Clone(w), func(v syntax.Value) bool { return v.IsKeyword("none") })
		parts, ok := expand(others)
		if ok && len(others) < len(w) && parts[2] == nil {
			parts[2] = wordsOf("none")
		}
		return parts, ok
	}
}

func parseTextAlign(v syntax.Value, c *context) (string, bool) {
	switch {
	case isAmong(v, "match-parent -webkit-match-parent"):
		return c.parent.TextAlign, true
	case v.IsKeyword("-internal-center"): // a header cell is centred unless its row says otherwise
		return strings.Replace(c.parent.TextAlign, "start", "center", 1), true
	}
	return v.Keyword(), isAmong(v, "start end left right center justify -webkit-left -webkit-right -webkit-center")
}

func addWhiteSpace(t *table) {
	t.keywords("white-space-collapse", "collapse preserve preserve-breaks break-spaces", func(s *Style) *string { return &s.WhiteSpaceCollapse })
	t.keywords("text-wrap-mode", "wrap nowrap", func(s *Style) *string { return &s.TextWrapMode })
	t.keywords("text-wrap-style", "auto balance pretty stable", func(s *Style) *string { return &s.TextWrapStyle })
	t.anyOrder("text-wrap", "text-wrap-mode", "text-wrap-style")
	longhands := []string{"white-space-collapse", "text-wrap-mode"}
	short := []string{"normal", "pre", "pre-wrap", "pre-line"}
	long := []string{"collapse wrap", "preserve nowrap", "preserve wrap", "preserve-breaks wrap"}
	t.shorthands["white-space"] = &shorthand{longhands, func(w words) ([]words, bool) {
		if i := slices.Index(short, w[0].Keyword()); i >= 0 && len(w) == 1 {
			w = wordsOf(long[i])
		}
		return t.assign(w, longhands)
	}, func(values []string) string {
		if i := slices.Index(long, strings.Join(values, " ")); i >= 0 {
			return short[i]
		}
		return t.withoutInitial(longhands, values)
	}}
}
