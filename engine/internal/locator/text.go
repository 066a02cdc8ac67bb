package locator

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/axtree"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/style"
	"h5i.dev/h5i/engine/internal/visible"
)

// byText finds the smallest visible elements that hold a text. It prefers
// those that a snapshot has to those that are aria-hidden or behind a dialog.
type byText struct{ sought pattern }

func (t byText) find(scope *dom.Node, _ *axtree.Reader, found *best) {
	visible.Part{Root: scope}.Walk(&textSearch{sought: t.sought, found: found, spaced: true})
}

// textSearch writes the page's text once, so that each element's is a slice of it.
type textSearch struct {
	sought      pattern
	found       *best
	text, lower strings.Builder
	spaced      bool // they end in a space
	open        []holder
}

type position struct{ text, lower int }

// holder is an element whose text is being written.
type holder struct {
	start       position
	own         fit  // of the best of its own text nodes
	matchInside bool // a descendant matches
}

func (s *textSearch) Enter(element *dom.Node, computed *style.Computed) bool {
	if visible.IsBlock(computed) || element.Tag() == atom.Br {
		s.write(" ")
	}
	s.open = append(s.open, holder{start: s.here()})
	if element.Tag() == atom.Input && forms.ButtonType(element) != "" && !computed.Invisible {
		s.write(" " + visible.FieldText(element) + " ")
	}
	return true
}

func (s *textSearch) Text(node *dom.Node, _ *style.Computed) {
	start := s.here()
	s.write(node.Data())
	if len(s.open) > 0 {
		top := &s.open[len(s.open)-1]
		top.own = max(top.own, s.fitSince(start))
	}
}

func (s *textSearch) Leave(element *dom.Node, computed *style.Computed) {
	closed := s.open[len(s.open)-1]
	s.open = s.open[:len(s.open)-1]
	how := closed.own
	if !closed.matchInside {
		how = max(how, s.fitSince(closed.start))
	}
	if how != none {
		s.found.offer(element, how, axtree.IsExposed(element) && !element.IsInert())
	}
	if len(s.open) > 0 && (how != none || closed.matchInside) {
		s.open[len(s.open)-1].matchInside = true
	}
	if visible.IsBlock(computed) {
		s.write(" ")
	}
}

func (s *textSearch) here() position { return position{s.text.Len(), s.lower.Len()} }

func (s *textSearch) fitSince(start position) fit {
	text := strings.TrimSpace(s.text.String()[start.text:])
	if text == "" {
		return none
	}
	return s.sought.fitTidy(text, strings.TrimSpace(s.lower.String()[start.lower:]))
}

func (s *textSearch) write(text string) {
	for _, r := range plain(text) {
		isSpace := unicode.IsSpace(r)
		if isSpace {
			r = ' '
		}
		if !isSpace || !s.spaced {
			s.text.WriteRune(r)
			s.lower.WriteRune(unicode.ToLower(r))
		}
		s.spaced = isSpace
	}
}
