package page

import (
	"cmp"
	"slices"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/note"
)

// The mouse moves, and its buttons go down and up. Every action of an agent or a
// person is made of those three, whose events come in Chromium's order.

// Button is a button of the mouse, numbered as in MouseEvent.button.
type Button int

// The buttons. An event that no button caused has NoButton.
const (
	NoButton Button = iota - 1
	LeftButton
	MiddleButton
	RightButton
)

// bit returns the button as MouseEvent.buttons has it.
func (b Button) bit() int { return [...]int{1, 4, 2}[b] }

// Grasp is the button that an action uses, and the modifier keys that are held meanwhile.
type Grasp struct {
	Button Button
	Keys   Key
}

// pointer is the state of the mouse, the pen or a finger.
type pointer struct {
	Device
	spot
	keys    Key
	buttons int
	isIn    presence
	press   press // the latest

	captor, nextCaptor *dom.Node
	mouseIsMuted       bool // pointerdown was cancelled, so no mouse event tells of this press
	wantsNewTab        bool // of the link that the click under way follows, whichever pointer made it
	drag               *drag
}

// press is where a button went down, and what a move then pulls along.
type press struct {
	spot
	draggable *dom.Node
	slide     *slide
	spent     bool // it has become a drag, or was given up, so no click follows
}

// pointerEvent describes an event of the pointer as a node's document sees it.
func (p *Page) pointerEvent(target *dom.Node, kind string, button Button, detail int) Event {
	m := p.inHand()
	event := Event{Type: kind, Button: button, Buttons: m.buttons, Key: m.keys, Detail: detail, Device: m.Device}
	if m.placed {
		at := intoFrame(target.Doc, m.point)
		event.X, event.Y, event.Screen = at.X, at.Y, p.onScreen(m.point)
	}
	return event
}

func (p *Page) firePointer(target *dom.Node, kind string, button Button, detail int) bool {
	return p.Script == nil || p.Fire(target, p.pointerEvent(target, kind, button, detail))
}

// movePointer takes the pointer to a spot.
func (p *Page) movePointer(to spot) {
	m := p.inHand()
	var movement geom.Point
	if m.placed && to.placed {
		movement = to.point.Minus(m.point)
	}
	m.spot = to
	if m.drag != nil {
		p.carry()
		return
	}
	under := p.announceMove(NoButton, movement)
	if !m.mouseIsMuted {
		p.fireMove(under.survivor(), "mousemove", NoButton, movement)
	}
	if m.buttons&LeftButton.bit() != 0 && !m.press.spent {
		p.pull()
	}
}

// announceMove fires the pointer events of a move, or of a button that changes while another is down. It returns their target.
func (p *Page) announceMove(changed Button, movement geom.Point) path {
	m, under := p.inHand(), p.retarget()
	target, wanted := under.survivor(), m.nextCaptor
	p.fireMove(target, "pointerrawupdate", changed, movement)
	// Its listeners may have removed the target, or changed the capture.
	if m.nextCaptor != wanted || p.Script != nil && !p.Holds(target) {
		p.lookAgain()
		under = p.retarget()
	}
	p.fireMove(under.survivor(), "pointermove", changed, movement)
	return under
}

func (p *Page) fireMove(target *dom.Node, kind string, changed Button, movement geom.Point) {
	if p.Script != nil {
		event := p.pointerEvent(target, kind, changed, 0)
		event.Movement = movement
		p.Fire(target, event)
	}
}

// pull does what a move does by default while the left button is down.
func (p *Page) pull() {
	m := p.inHand()
	switch {
	case m.press.slide != nil:
		p.moveSlider(m.press.slide)
	case m.press.draggable != nil:
		p.maybeStartDrag()
	case m.element.Doc == m.press.element.Doc:
		p.dragCaret(m.element, p.pointerEvent(m.element, "mousemove", NoButton, 0))
	}
}

// buttonDown presses a button where the pointer is, for the count'th time in a row.
func (p *Page) buttonDown(button Button, count int) {
	m := p.inHand()
	if m.drag != nil || m.buttons&button.bit() != 0 {
		return
	}
	under := p.retarget()
	p.activate()
	isFirst := m.buttons == 0
	m.buttons |= button.bit()
	m.press, p.input.grip = press{spot: m.spot}, nil
	m.press.element = under[0]
	if button == LeftButton {
		setActive(under[0], true)
	}
	if isFirst {
		m.mouseIsMuted = !p.firePointer(under[0], "pointerdown", button, 0)
	} else {
		under = p.announceMove(button, geom.Point{})
	}
	switch target := under.survivor(); {
	case disabledAround(target) != nil:
		p.focusByPointer(target)
	case !m.mouseIsMuted && p.firePointer(target, "mousedown", button, count):
		p.takeHold(under.survivor(), button, count)
	}
	p.dismissPopoversOutside(under.survivor())
	if button == RightButton && p.firePointer(under.survivor(), "contextmenu", button, 0) {
		p.tellAgent(note.Note{Kind: note.NoContextMenu})
	}
}

// takeHold does what a mousedown does by default.
func (p *Page) takeHold(target *dom.Node, button Button, count int) {
	m := p.inHand()
	p.focusByPointer(target)
	forms.DropDraft(target)
	takesText := forms.IsTextField(target) || target.IsEditable()
	source := draggableAround(target)
	switch {
	case button != LeftButton:
	case target.Tag() == atom.Option && forms.SelectOf(target) != nil:
		p.pickOption(target, m.keys)
	case forms.InputType(target) == "range" && m.placed:
		m.press.slide = p.grabSlider(target)
	case source != nil && count == 1 && (!takesText || source == target):
		m.press.draggable = source
	default:
		p.pressCaret(target, p.pointerEvent(target, "mousedown", button, count))
	}
}

// buttonUp releases a button where the pointer is. That is a click on what holds both this element and the one that was pressed.
func (p *Page) buttonUp(button Button, count int) {
	m := p.inHand()
	if m.buttons&button.bit() == 0 {
		return
	}
	if m.drag != nil {
		m.buttons = 0
		p.endDrag(true)
		return
	}
	under := p.retarget()
	m.buttons &^= button.bit()
	pressed, captor := m.press, m.captor
	if button == LeftButton {
		setActive(pressed.element, false)
	}
	if m.buttons == 0 {
		p.firePointer(under[0], "pointerup", button, 0)
	} else {
		under = p.announceMove(button, geom.Point{})
	}
	if !m.mouseIsMuted && disabledAround(under.survivor()) == nil {
		p.firePointer(under.survivor(), "mouseup", button, count)
	}
	if pressed.slide != nil {
		p.releaseSlider(pressed.slide)
	}
	m.press.slide, m.press.spent = nil, true
	if m.buttons == 0 {
		m.mouseIsMuted, m.nextCaptor = false, nil
		p.settleCapture()
	}
	clicked := cmp.Or(captor, commonAncestor(pressed.element, under.survivor()))
	if clicked != nil && !pressed.spent && p.Holds(clicked) && disabledAround(clicked) == nil {
		p.clickWith(clicked, button, count)
	}
	if captor != nil && p.Holds(m.element) {
		p.retarget()
	}
}

func (p *Page) clickWith(target *dom.Node, button Button, count int) {
	keys, mouse := p.inHand().keys, &p.input.pointer
	mouse.wantsNewTab = button == MiddleButton || keys.Ctrl || keys.Meta || keys.Shift
	defer func() { mouse.wantsNewTab = false }()
	if button == LeftButton {
		p.dispatchClick(target, p.pointerEvent(target, "click", button, count))
		if count == 2 {
			p.firePointer(target, "dblclick", button, count)
		}
		return
	}
	link := activationTarget(target, true)
	if p.firePointer(target, "auxclick", button, count) && button == MiddleButton && link != nil {
		if _, isLink := link.Href(); isLink && !link.IsEditable() {
			p.followLink(link)
		}
	}
}

// LetGo releases every button without a click or a drop, when an action is given up.
func (p *Page) LetGo() {
	m := p.inHand()
	m.press.spent = true
	if m.drag != nil {
		m.buttons = 0
		p.endDrag(false)
	}
	for button := LeftButton; button <= RightButton; button++ {
		p.buttonUp(button, 1)
	}
}

// setActive makes an element match :active, with the frames around it, or ends that.
func setActive(element *dom.Node, active bool) {
	for n := element; n != nil; n = n.Doc.FrameElement {
		n.Doc.Active = nil
		if active {
			n.Doc.Active = n
		}
		n.Doc.Revise()
	}
}

func commonAncestor(a, b *dom.Node) *dom.Node {
	around := flatAncestors(a)
	if i := slices.IndexFunc(around, func(n *dom.Node) bool { return n.FlatContains(b) }); i >= 0 {
		return around[i]
	}
	return nil
}

// disabledAround returns the disabled control that an element is, or is in, or nil.
func disabledAround(n *dom.Node) *dom.Node {
	for ; n != nil; n = n.FlatParent() {
		if n.Tag() != atom.Fieldset && forms.Disabled(n) {
			return n
		}
	}
	return nil
}
