package page

import (
	"cmp"
	"slices"

	"h5i.dev/h5i/engine/internal/dom"
)

// Which element gets the pointer's events: the one under it, or the one that has captured it.

// family is how the names of some events begin.
type family string

const (
	asPointer family = "pointer"
	asMouse   family = "mouse"
)

// path is an element and those around it in its document, innermost first, as they were at some time.
type path []*dom.Node

// survivor returns the element or, if a listener has removed it, what held it.
func (elements path) survivor() *dom.Node {
	return elements[max(0, slices.IndexFunc(elements, (*dom.Node).IsConnected))]
}

// presence is where the events of one family have last put a pointer.
type presence struct {
	paths   []path    // for each document that it is over, outermost first
	standIn *dom.Node // what held the element that it was over, if that has been removed since
}

// forget takes a node that is being removed out of the paths, so that it is entered anew if it comes back.
func (in *presence) forget(removed *dom.Node) {
	for depth, elements := range in.paths {
		at := slices.Index(elements, removed)
		if at < 0 {
			continue
		}
		in.paths = slices.Clone(in.paths[:depth]) // since a crossing may be going through them
		if around := elements[at+1:]; len(around) > 0 {
			in.paths, in.standIn = append(in.paths, around), around[0]
		}
		return
	}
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
	m := p.inHand()
	p.settleCapture()
	if m.captor != nil && !p.Holds(m.captor) { // it was removed as it got the capture
		p.settleCapture()
	}
	target := cmp.Or(m.captor, areaAt(m.spot), m.element)
	under := flatAncestors(target)
	p.enterWithAll(target)
	return under
}

// enterWithAll is crossTo for each family that follows the pointer. A finger causes mouse events only once it has tapped.
func (p *Page) enterWithAll(element *dom.Node) {
	if p.inHand().Type == Finger {
		p.crossTo(element, asPointer)
	} else {
		p.crossTo(element, asPointer, asMouse)
	}
}

// crossTo leaves the elements that the pointer was in, and enters those around an element, which may be nil.
func (p *Page) crossTo(element *dom.Node, families ...family) {
	var now []path
	for n := element; n != nil; n = n.Doc.FrameElement {
		now = slices.Insert(now, 0, flatAncestors(n))
	}
	if slices.Contains(families, asMouse) {
		moveHover(p.input.mouseIsIn.paths, now)
	}
	for _, as := range families {
		in := &p.inHand().isIn
		if as == asMouse {
			in = &p.input.mouseIsIn
		}
		before, standIn, shared := in.paths, in.standIn, 0
		*in = presence{paths: now}
		for shared < min(len(before), len(now)) && before[shared][0].Doc == now[shared][0].Doc {
			shared++
		}
		for _, left := range slices.Backward(before[shared:]) {
			p.cross(as, left, nil, standIn)
		}
		for depth, entered := range now {
			if depth < shared {
				p.cross(as, before[depth], entered, standIn)
			} else {
				p.cross(as, nil, entered, nil)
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

// cross fires one family's events for a move within one document.
func (p *Page) cross(as family, left, entered path, standIn *dom.Node) {
	var from, to *dom.Node
	if len(left) > 0 && left[0].IsConnected() && left[0] != standIn {
		from = left[0]
	}
	if len(entered) > 0 {
		to = entered[0]
	}
	if p.Script == nil || from == to && from != nil {
		return
	}
	button := NoButton
	if m := p.inHand(); m.Type == Finger && (len(left) == 0 || m.buttons == 0) {
		button = LeftButton // it comes by touching, and goes by lifting
	}
	fire := func(n *dom.Node, kind string, related *dom.Node) {
		if n != nil && p.Holds(n) {
			event := p.pointerEvent(n, string(as)+kind, button, 0)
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

// SetPointerCapture is https://w3c.github.io/pointerevents/#setting-pointer-capture.
func (p *Page) SetPointerCapture(element *dom.Node, id int) {
	if m := p.activePointer(id); m != nil && m.buttons != 0 && m.drag == nil && m.press.element.Doc == element.Doc {
		m.nextCaptor = element
	}
}

// ReleasePointerCapture ends an element's capture, if it has it.
func (p *Page) ReleasePointerCapture(element *dom.Node, id int) {
	if p.HasPointerCapture(element, id) {
		p.activePointer(id).nextCaptor = nil
	}
}

// HasPointerCapture reports whether an element is to get the pointer's next event wherever that is.
func (p *Page) HasPointerCapture(element *dom.Node, id int) bool {
	m := p.activePointer(id)
	return m != nil && m.nextCaptor == element && element.IsConnected()
}

// settleCapture is https://w3c.github.io/pointerevents/#process-pending-pointer-capture.
func (p *Page) settleCapture() {
	m := p.inHand()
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
	if next != nil && !p.Holds(next) { // a listener has just removed it
		m.captor = nil
	} else if next != nil {
		p.enterWithAll(next)
		p.firePointer(next, "gotpointercapture", NoButton, 0)
	}
}
