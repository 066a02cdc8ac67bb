package layout

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// numbering is the count of a list's items.
type numbering struct {
	next, step int
	count      int // rises with each item
}

func newNumbering() *numbering { return &numbering{next: 1, step: 1} }

func isList(element *dom.Node) bool {
	tag := element.Tag()
	return tag == atom.Ol || tag == atom.Ul || tag == atom.Menu
}

// tally is the part that an element's box has in the list around it. Only one that is or holds an item has any.
type tally struct {
	first, next, step int
	isUnnumbered      bool // it is one item, and looks the same wherever it comes
}

// noteTally records what an element has just added to a list that stood at start.
func (b *builder) noteTally(element *dom.Node, start numbering) {
	if b.list.count == start.count {
		delete(b.tallies, element)
		return
	}
	s := b.styleOf(element, style.NoPseudo)
	isOneItem := b.list.count == start.count+1 && s.Display == style.ListItem && !element.HasAttr("value")
	isUnnumbered := isOneItem && slices.Contains(symbolStyles, s.ListStyleType)
	b.tallies = with(b.tallies, element, tally{start.next, b.list.next, start.step, isUnnumbered})
}

// recount counts the items in the box that an element has. It is false if they need other numbers.
func (b *builder) recount(element *dom.Node) bool {
	t, counts := b.tallies[element]
	if !counts {
		return true
	}
	if t.step != b.list.step || t.first != b.list.next && !t.isUnnumbered {
		return false
	}
	if moved := b.list.next - t.first; moved != 0 {
		t.first, t.next = t.first+moved, t.next+moved
		b.tallies[element] = t
	}
	b.list.next = t.next
	b.list.count++
	return true
}

var symbolStyles = []string{"none", "disc", "circle", "square", "disclosure-closed", "disclosure-open"}

func numberingOf(list *dom.Node) *numbering {
	n := newNumbering()
	if list.Tag() == atom.Ol && list.HasAttr("reversed") {
		n.next, n.step = 0, -1
		for child := range list.Children() {
			if child.Tag() == atom.Li {
				n.next++
			}
		}
	}
	if start, stated := infra.ParseInteger(list.Attr("start")); stated && list.Tag() == atom.Ol {
		n.next = start
	}
	return n
}

func (b *builder) addMarker(item *Box, element *dom.Node) {
	if value, stated := infra.ParseInteger(element.Attr("value")); stated {
		b.list.next = value
	}
	b.list.count++
	text := markerText(item.Style.ListStyleType, b.list.next)
	if element.Tag() != atom.Summary {
		b.list.next += b.list.step
	}
	if generated := element.PseudoStyle(style.Marker); generated != nil {
		text = generated.Content
		b.styleOf(element, style.Marker) // which records the content, even if it is empty
	}
	if text == "" {
		return
	}
	marker := b.newBox(Inline, styled{element, style.Marker}, b.styleOf(element, style.Marker))
	if item.Style.ListStylePosition == "outside" {
		marker.Kind, marker.role = Block, outsideMarker
	}
	if b.addImage(marker, item.Style.ListStyleImage.URL) {
		text = " "
	}
	b.addText(marker, nil, text, marker.Style)
	item.append(marker)
}

func markerText(listStyle string, number int) string {
	if i := slices.Index(symbolStyles, listStyle); i >= 0 {
		return [...]string{"", "•\u2002 ", "◦\u2002 ", "▪\u2002 ", "► ", "▼ "}[i]
	}
	if strings.HasPrefix(listStyle, `"`) {
		return csssyntax.Parse(listStyle)[0].Text
	}
	return css.FormatCounter(number, listStyle) + ". "
}
