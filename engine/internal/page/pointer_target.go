package page

import (
	"cmp"
	"slices"

	"h5i.dev/h5i/engine/internal/dom"
)

// Which element gets the pointer's events: the one under it, or the one that has captured it.

// device is how the names of a family of events begin.
type device string

const (
	asPointer device = "pointer"
	asMouse   device = "mouse"
)

// path is an element and those around it in its document, innermost first, as they were at some time.
type path []*dom.Node

// survivor returns the element or, if a listener has removed it, what held it.
func (elements path) survivor() *dom.Node {
	return elements[max(0, slices.IndexFunc(elements, (*dom.Node).IsConnected))]
}

// flatAncestors returns an element and those around it, innermost first.
func flatAncestors(n *dom.Node) (elements []*dom.Node) {
	for ; n.IsElement(); n = n.FlatParent() {
		elements = append(elements, n)
	}
	return elements
}

// retarget returns the target of the pointer's next event, which it enters first.
func (p *Page) retarget() path {
	m := &p.input.pointer
	p.settleCapture()
	target := cmp.Or(m.captor, areaAt(m.spot), m.element)
	under := flatAncestors(target)
	p.crossTo(target, asPointer, asMouse)
	return under
}

// crossTo leaves the elements that the pointer was in, and enters those around an element, which may be nil.
func (p *Page) crossTo(element *dom.Node, devices ...device) {
	m := &p.input.pointer
	var now []path
	for n := element; n != nil; n = n.Doc.FrameElement {
		now = slices.Insert(now, 0, flatAncestors(n))
	}
	if m.entered == nil {
		m.entered = map[device][]path{}
	}
	if slices.Contains(devices, asMouse) {
		moveHover(m.entered[asMouse], now)
	}
	for _, as := range devices {
		before, shared := m.entered[as], 0
		m.entered[as] = now
		for shared < min(len(before), len(now)) && before[shared][0].Doc == now[shared][0].Doc {
			shared++
		}
		for _, left := range slices.Backward(before[shared:]) {
			p.cross(as, left, nil)
		}
		for depth, entered := range now {
			if depth < shared {
				p.cross(as, before[depth], entered)
			} else {
				p.cross(as, nil, entered)
			}
		}
	}
}

// moveHover sets what :hover matches. A document in which that stays the same keeps its layout.
func moveHover(before, now []path) {
	hovered := map[*dom.Document]*dom.Node{}
	for _, elements := range before {
		hovered[elements[0].Doc] = nil
	}
	for _, elements := range now {
		hovered[elements[0].Doc] = elements[0]
	}
	for doc, element := range hovered {
		if doc.Hovered != element {
			doc.Hovered = element
			doc.Revise()
		}
	}
}

// cross fires one device's events for a move within one document.
func (p *Page) cross(as device, left, entered path) {
	var from, to *dom.Node
	if len(left) > 0 && left[0].IsConnected() {
		from = left[0]
	}
	if len(entered) > 0 {
		to = entered[0]
	}
	if p.Script == nil || from == to {
		return
	}
	fire := func(n *dom.Node, kind string, related *dom.Node) {
		if n != nil && p.Holds(n) {
			event := p.pointerEvent(n, string(as)+kind, NoButton, 0)
			event.Related = related
			p.Fire(n, event)
		}
	}
	for len(left) > 0 && len(entered) > 0 && left[len(left)-1] == entered[len(entered)-1] {
		left, entered = left[:len(left)-1], entered[:len(entered)-1]
	}
	fire(from, "out", to)
	for _, n := range left {
		fire(n, "leave", to)
	}
	fire(to, "over", from)
	for _, n := range slices.Backward(entered) {
		fire(n, "enter", from)
	}
}

// SetPointerCapture is https://w3c.github.io/pointerevents/#setting-pointer-capture, for the mouse.
func (p *Page) SetPointerCapture(element *dom.Node) {
	if m := &p.input.pointer; m.buttons != 0 && m.drag == nil && m.press.element.Doc == element.Doc {
		m.nextCaptor = element
	}
}

// ReleasePointerCapture ends an element's capture, if it has it.
func (p *Page) ReleasePointerCapture(element *dom.Node) {
	if p.HasPointerCapture(element) {
		p.input.pointer.nextCaptor = nil
	}
}

// HasPointerCapture reports whether an element is to get the pointer's next event wherever that is.
func (p *Page) HasPointerCapture(element *dom.Node) bool {
	return p.input.pointer.nextCaptor == element && element.IsConnected()
}

// settleCapture is https://w3c.github.io/pointerevents/#process-pending-pointer-capture.
func (p *Page) settleCapture() {
	m := &p.input.pointer
	if m.nextCaptor != nil && !p.Holds(m.nextCaptor) {
		m.nextCaptor = nil
	}
	old, next := m.captor, m.nextCaptor
	if old == next {
		return
	}
	m.captor = next
	if old != nil && old.IsConnected() {
		p.firePointer(old, "lostpointercapture", NoButton, 0)
	} else if old != nil {
		p.firePointer(old.Doc.Node, "lostpointercapture", NoButton, 0)
	}
	if next != nil {
		p.crossTo(next, asPointer, asMouse)
		p.firePointer(next, "gotpointercapture", NoButton, 0)
	}
}
