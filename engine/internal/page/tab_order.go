package page

import (
	"math"
	"slices"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/editing"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/layout"
)

// tab moves the focus to the next element in sequence, or the previous.
func (p *Page) tab(backwards bool) {
	current := p.Focused()
	order := tabOrder(p.Top.Doc.Node, current)
	if backwards {
		slices.Reverse(order)
	}
	if len(order) == 0 {
		return
	}
	next := order[(slices.Index(order, current)+1)%len(order)]
	p.moveFocus(next)
	if next.Tag() == atom.Input && forms.IsTextField(next) {
		editing.SelectContents(next)
	}
}

// tabStop is an element, with the stops of the scope that it owns if it is a frame, a shadow host or a slot.
type tabStop struct {
	rank     int
	elements []*dom.Node
}

// tabOrder is https://html.spec.whatwg.org/#flattened-tabindex-ordered-focus-navigation-scope.
// It has current even if that is not a stop.
func tabOrder(owner, current *dom.Node) (order []*dom.Node) {
	stops := appendStops(nil, owner, current)
	slices.SortStableFunc(stops, func(a, b tabStop) int { return a.rank - b.rank })
	for _, stop := range stops {
		order = append(order, stop.elements...)
	}
	return order
}

func appendStops(stops []tabStop, parent, current *dom.Node) []tabStop {
	for n := range parent.FlatChildren() {
		if !n.IsElement() {
			continue
		}
		index, takesFocus := TabIndex(n)
		stop, scope := tabStop{rank: math.MaxInt32}, scopeOwnedBy(n)
		if index > 0 {
			stop.rank = index
		} else if index < 0 && n == current && len(stops) > 0 {
			stop.rank = stops[len(stops)-1].rank // the keys go on from where it stands in the tree
		}
		isBareSlot := n.Tag() == atom.Slot && layout.Of(n.Doc).BoxOf(n) == nil
		delegates := n.ContentDocument() != nil || isBareSlot || n.ShadowRoot() != nil && n.ShadowRoot().DelegatesFocus
		if n == current || index >= 0 && !delegates && isFocusable(n) && !isPassedOver(n) {
			stop.elements = append(stop.elements, n)
		}
		if scope != nil {
			if inner := tabOrder(scope, current); index >= 0 || !takesFocus || n == current || slices.Contains(inner, current) {
				stop.elements = append(stop.elements, inner...)
			}
		}
		if len(stop.elements) > 0 {
			stops = append(stops, stop)
		}
		if scope == nil {
			stops = appendStops(stops, n, current)
		}
	}
	return stops
}

// scopeOwnedBy returns the node whose flat children are ordered among themselves for an element, or nil.
func scopeOwnedBy(n *dom.Node) *dom.Node {
	if doc := n.ContentDocument(); doc != nil {
		return doc.Node
	}
	if n.ShadowRoot() != nil || n.Tag() == atom.Slot {
		return n
	}
	return nil
}

// isPassedOver is true of the other radio buttons of a group in which one is checked.
func isPassedOver(n *dom.Node) bool {
	return forms.InputType(n) == "radio" && !forms.Checked(n) && forms.CheckedRadio(n) != nil
}
