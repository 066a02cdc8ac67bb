package css

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// generated names a pseudo-element.
type generated struct {
	element *dom.Node
	pseudo  style.Pseudo
}

// PseudoStyle returns the style of a pseudo-element, or nil if it has no content.
func (s *Styles) PseudoStyle(element *dom.Node, pseudo style.Pseudo) *style.Computed {
	lacks := [...]style.Marks{style.Before: style.LacksBefore, style.After: style.LacksAfter, style.Backdrop: 0}[pseudo]
	if s.Style(element) == nil || element.Marks&lacks != 0 {
		return nil
	}
	key := generated{element, pseudo}
	if known := s.pseudos[key]; known != nil {
		return known
	}
	values, generates := s.specifyGenerated(key)
	if !generates {
		element.Marks |= lacks
		return nil
	}
	computed := s.compute(values, element)
	parts := syntax.Split(syntax.Parse(values.content), "/")
	computed.Content = s.contentText(key, parts[0])
	if computed.HasAltText = len(parts) > 1; computed.HasAltText {
		computed.AltText = s.contentText(key, parts[1])
	}
	if s.pseudos == nil {
		s.pseudos = map[generated]*style.Computed{}
	}
	s.pseudos[key] = &computed
	return &computed
}

func (s *Styles) forgetPseudos(element *dom.Node) {
	for pseudo := style.Before; pseudo <= style.Backdrop && len(s.pseudos) > 0; pseudo++ {
		delete(s.pseudos, generated{element, pseudo})
	}
}

func (s *Styles) specifyGenerated(key generated) (values specified, generates bool) {
	if isReplaced(key.element) || key.element.Namespace() == dom.SVG {
		return values, false
	}
	values = s.specify(key.element, key.pseudo)
	content := values.content
	return values, content != "" && values.display != "none" && !IsWideKeyword(content) &&
		!infra.EqualFold(content, "none") && !infra.EqualFold(content, "normal")
}

func (s *Styles) contentText(key generated, values []syntax.Value) string {
	var text strings.Builder
	for _, value := range values {
		arguments := slices.DeleteFunc(syntax.Words(value.Inside), func(v syntax.Value) bool { return v.IsDelim(",") })
		argument := func(i int) string {
			if i < len(arguments) {
				return arguments[i].Text
			}
			return ""
		}
		switch {
		case value.Kind == syntax.String:
			text.WriteString(value.Text)
		case value.IsKeyword("open-quote"):
			text.WriteString([]string{"“", "‘"}[quoteDepth(key.element)%2])
		case value.IsKeyword("close-quote"):
			text.WriteString([]string{"”", "’"}[quoteDepth(key.element)%2])
		case value.IsFunction("attr"):
			key.element.Marks |= style.ReadsAttributes
			text.WriteString(cmp.Or(key.element.Attr(infra.Lower(argument(0))), argument(1)))
		case value.IsFunction("counter"):
			numbers := s.counterValues(key, argument(0))
			text.WriteString(FormatCounter(numbers[len(numbers)-1], argument(1)))
		case value.IsFunction("counters"):
			for i, number := range s.counterValues(key, argument(0)) {
				if i > 0 {
					text.WriteString(argument(1))
				}
				text.WriteString(FormatCounter(number, argument(2)))
			}
		}
	}
	return text.String()
}

func quoteDepth(element *dom.Node) (depth int) {
	for outer := element.Ancestor(atom.Q); outer != nil; outer = outer.Ancestor(atom.Q) {
		depth++
	}
	return depth
}
