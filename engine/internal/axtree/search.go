package axtree

import (
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/style"
	"h5i.dev/h5i/engine/internal/visible"
)

// Reader answers many questions about a page that stands still. Its zero value is ready.
type Reader struct{ reader }

// IsRole reports whether an element can have a role.
func IsRole(role string) bool { return traitsWithOwn(role) != 0 }

// IsControl reports whether an element with that role can be acted on.
func IsControl(n *dom.Node, role string) bool {
	return traitsWithOwn(role).has(widget) || takesInput(n)
}

// IsExposed reports whether an element is visible, and neither aria-hidden nor under an inert attribute.
func IsExposed(n *dom.Node) bool { return isExposed(n) }

// Each visits the elements that a snapshot of root draws on, with their roles.
func (r *Reader) Each(root *dom.Node, visit func(element *dom.Node, role string)) {
	if root = reachablePart(root); root != nil {
		visible.Part{Root: root}.Walk(&search{&r.reader, visit})
	}
}

type search struct {
	*reader
	visit func(*dom.Node, string)
}

func (s *search) Text(*dom.Node, *style.Computed)  {}
func (s *search) Leave(*dom.Node, *style.Computed) {}

func (s *search) Enter(n *dom.Node, computed *style.Computed) bool {
	if isExcluded(n) || isFaceOfSelect(n) {
		return false
	}
	if modal := modalInPlaceOf(n); modal != nil {
		visible.Part{Root: modal}.Walk(s)
		return false
	}
	if computed.Invisible {
		return true
	}
	s.visit(n, s.outlineRole(n))
	if n.IsOwnSummary() {
		s.visit(n, "summary")
	}
	for _, area := range s.areasOf(n) {
		s.visit(area, "link")
	}
	return true
}

// Line returns what a snapshot says of an element, without a ref. A row, a list item
// or a cell is named by its content, which a snapshot shows beneath it.
func (r *Reader) Line(element *dom.Node, role string) Node {
	node, kind := Node{Role: role}, traitsWithOwn(role)
	byItsContent := kind.has(byContent) || isCell(role) || role == "row" || role == "listitem" || kind.has(silent) && takesInput(element)
	node.Name, _ = r.name(element, role, byItsContent)
	r.addState(&node, element)
	if role == "summary" && element.IsOwnSummary() {
		node.Name, node.Expanded = dom.DefaultSummary, stateOf(element.HasAttr("open"))
	}
	return node
}

// Labels returns the text of each thing that labels an element, whichever of them gives its name.
func (r *Reader) Labels(element *dom.Node) (labels []string) {
	if len(element.References("aria-labelledby")) > 0 {
		c := naming{reader: &r.reader, target: element}
		labels = append(labels, c.referredTo(element))
	}
	if label := element.ARIA("aria-label"); label != "" {
		labels = append(labels, label)
	}
	if !forms.IsLabelable(element) {
		return labels
	}
	for _, label := range r.labelsOf(element) {
		c := naming{reader: &r.reader, target: element, used: []*dom.Node{label}}
		labels = append(labels, c.alternative(label, path{hidden: !isExposed(label)}))
	}
	return labels
}
