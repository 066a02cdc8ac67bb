package css

import (
	"cmp"
	"slices"
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
)

// MatchesMedia evaluates a media query list; an empty one holds.
func (s *Styles) MatchesMedia(list string) bool {
	if list == "" {
		return true
	}
	values := syntax.Trim(syntax.Parse(list))
	return len(values) == 0 || slices.ContainsFunc(syntax.Split(values, ","), func(query []syntax.Value) bool {
		return s.mediaQuery(syntax.Words(query)) == yes
	})
}

func (s *Styles) mediaQuery(words []syntax.Value) truth {
	sign := yes
	if len(words) > 1 && words[1].Kind == syntax.Ident && (words[0].IsKeyword("not") || words[0].IsKeyword("only")) {
		sign, words = truthOf(words[0].IsKeyword("only")), words[1:]
	}
	if len(words) == 0 || words[0].Kind != syntax.Ident || words[0].IsKeyword("not") {
		return evaluate(words, s.mediaFeature)
	}
	result := truthOf(words[0].IsKeyword("all") || words[0].IsKeyword(cmp.Or(s.media.Type, "screen")))
	if len(words) > 1 {
		if !words[1].IsKeyword("and") {
			return unknown
		}
		result = min(result, evaluate(words[2:], s.mediaFeature))
	}
	return sign * result
}

func (s *Styles) mediaFeature(term syntax.Value) truth {
	words := syntax.Words(term.Inside)
	switch {
	case !term.IsBlock("(") || len(words) == 0:
		return unknown
	case len(words) == 1:
		if number, found := s.rangeFeature(words[0].Keyword()); found {
			return truthOf(number != 0)
		}
		if keyword := s.keywordFeature(words[0].Keyword()); keyword != "" {
			return truthOf(keyword != "none" && keyword != "no-preference")
		}
		return unknown
	case !words[1].IsDelim(":"):
		return s.mediaRange(words)
	}
	name := strings.TrimPrefix(words[0].Keyword(), "-webkit-")
	if keyword := s.keywordFeature(name); keyword != "" && len(words) == 3 {
		return truthOf(words[2].IsKeyword(keyword))
	}
	operator := "="
	if bare, found := strings.CutPrefix(name, "min-"); found {
		name, operator = bare, ">="
	} else if bare, found := strings.CutPrefix(name, "max-"); found {
		name, operator = bare, "<="
	}
	return s.compareOperands([]syntax.Value{{Kind: syntax.Ident, Text: name}}, operator, words[2:])
}

// mediaRange evaluates a term such as (400px <= width < 700px).
func (s *Styles) mediaRange(words []syntax.Value) truth {
	operands, operators := [][]syntax.Value{nil}, []string(nil)
	for _, word := range words {
		switch last := len(operands) - 1; {
		case !word.IsDelim("<") && !word.IsDelim(">") && !word.IsDelim("="):
			operands[last] = append(operands[last], word)
		case operands[last] == nil && last > 0:
			operators[last-1] += word.Text
		default:
			operands, operators = append(operands, nil), append(operators, word.Text)
		}
	}
	if len(operators) == 0 {
		return unknown
	}
	result := yes
	for i, operator := range operators {
		result = min(result, s.compareOperands(operands[i], operator, operands[i+1]))
	}
	return result
}

func (s *Styles) compareOperands(left []syntax.Value, operator string, right []syntax.Value) truth {
	a, leftKnown := s.operand(left)
	b, rightKnown := s.operand(right)
	if !leftKnown || !rightKnown {
		return unknown
	}
	return truthOf(a == b && strings.Contains(operator, "=") || a < b && operator[0] == '<' || a > b && operator[0] == '>')
}

// operand evaluates a feature, a quantity, a ratio or the inside of calc().
func (s *Styles) operand(words []syntax.Value) (number float64, known bool) {
	for _, operators := range [...]string{"+-", "*/"} {
		for i := len(words) - 2; i > 0; i-- {
			if words[i].Kind == syntax.Delim && strings.Contains(operators, words[i].Text) {
				a, leftKnown := s.operand(words[:i])
				b, rightKnown := s.operand(words[i+1:])
				return [...]float64{a + b, a - b, a * b, a / b}[strings.IndexByte("+-*/", words[i].Text[0])], leftKnown && rightKnown
			}
		}
	}
	if len(words) != 1 {
		return 0, false
	}
	switch word := words[0]; {
	case word.Kind == syntax.Number:
		return word.Number, true
	case word.IsFunction("calc") || word.IsBlock("("):
		return s.operand(syntax.Words(word.Inside))
	case word.Kind == syntax.Dimension:
		size := s.unitSize(word.Text)
		return word.Number * size, size != 0
	default:
		return s.rangeFeature(word.Keyword())
	}
}

func (s *Styles) unitSize(unit string) float64 {
	switch unit {
	case "px", "dppx", "x":
		return 1
	case "em", "rem", "pc":
		return 16
	case "ex", "ch":
		return 8
	case "in":
		return 96
	case "cm":
		return 96 / 2.54
	case "mm":
		return 96 / 25.4
	case "pt":
		return 96.0 / 72
	case "dpi":
		return 1.0 / 96
	case "dpcm":
		return 2.54 / 96
	case "vw":
		return s.viewport.Width / 100
	case "vh":
		return s.viewport.Height / 100
	}
	return 0
}

func (s *Styles) rangeFeature(name string) (value float64, found bool) {
	switch strings.TrimPrefix(strings.TrimPrefix(name, "-webkit-"), "device-") {
	case "width", "inline-size":
		return s.viewport.Width, true
	case "height", "block-size":
		return s.viewport.Height, true
	case "aspect-ratio":
		return s.viewport.Width / s.viewport.Height, true
	case "resolution", "pixel-ratio", "transform-3d":
		return 1, true
	case "color":
		return 8, true
	case "monochrome", "color-index", "grid":
		return 0, true
	}
	return 0, false
}

func (s *Styles) keywordFeature(name string) string {
	if emulated := s.media.Features[name]; emulated != "" {
		return emulated
	}
	switch name {
	case "orientation":
		if s.viewport.Height >= s.viewport.Width {
			return "portrait"
		}
		return "landscape"
	case "hover", "any-hover":
		if s.media.IsTouchScreen {
			return "none"
		}
		return "hover"
	case "pointer", "any-pointer":
		if s.media.IsTouchScreen {
			return "coarse"
		}
		return "fine"
	case "prefers-color-scheme":
		return "light"
	case "prefers-reduced-motion", "prefers-contrast", "prefers-reduced-transparency":
		return "no-preference"
	case "forced-colors":
		return "none"
	case "display-mode":
		return "browser"
	case "color-gamut":
		return "srgb"
	case "dynamic-range":
		return "standard"
	case "update":
		return "fast"
	case "overflow-block", "overflow-inline":
		return "scroll"
	case "scripting":
		if s.doc.Scripting {
			return "enabled"
		}
		return "none"
	}
	return ""
}
