package axtree

import (
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

// control is the nearest element with a ref around some other.
type control struct {
	element *dom.Node
	role    string
}

// isWrapper reports whether an element with no role of its own, which seems to take
// clicks, is only a part of the control around it. Its ref would do what that one's does.
func (c control) isWrapper(n *dom.Node) bool {
	if c.element == nil || c.element.Doc != n.Doc || isFocusable(n) || hasOwnLabel(n) {
		return false
	}
	listens := n.Has(dom.Clickable) || n.HasAttr("onclick")
	if traitsWithOwn(c.role).has(byContent) {
		// A button does one thing, even if each of its parts listens. A tab or a card may have more to it.
		mayDoOther := listens && (c.role != "button" || !blank(n.TextContent()))
		return c.holdsOnly(n) || !mayDoOther && !namesOwnAction(n)
	}
	// One that only listens may do so for all that is in it, as a list does for its items.
	return !listens && c.holdsOnly(n) && n.Doc.Styler != nil && n.Doc.Styler.ShowsPointer(c.element)
}

// holdsOnly reports whether n is all that the control holds.
func (c control) holdsOnly(n *dom.Node) bool {
	const deepest = 8
	for range deepest {
		parent := n.FlatParent()
		if parent == nil {
			return false
		}
		for sibling := range parent.FlatChildren() {
			if sibling != n && (sibling.IsElement() || sibling.IsText() && !blank(sibling.Data())) {
				return false
			}
		}
		if parent == c.element {
			return true
		}
		n = parent
	}
	return false
}

// namesOwnAction is true of such parts as a tab's cross, whose clicks an ancestor tells apart.
func namesOwnAction(n *dom.Node) bool {
	class := infra.Lower(n.Attr("class"))
	for _, word := range [...]string{"close", "remove", "delete", "clear", "toggle", "expand", "twist"} {
		if strings.Contains(class, word) {
			return true
		}
	}
	return false
}
