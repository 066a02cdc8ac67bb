package page

import (
	"slices"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
)

// A finger lands, moves and lifts. Each step fires pointer events, then a touch event, and then may be part of a gesture.

// MaxFingers is how many can be on the screen at once.
const MaxFingers = 16

// TouchPoint is where a finger is.
type TouchPoint struct {
	Contact
	Identifier int // the caller's name for the finger
	geom.Point     // in the top viewport
}

// Touch is a finger in a touch event.
type Touch struct {
	TouchPoint
	Client     geom.Point // in the viewport of its target
	Screen     geom.Point
	Target     *dom.Node
	HasChanged bool // the event is about it
}

// finger is one that is on the screen. Its touch events all go to the element of its press, even once that is removed.
type finger struct {
	pointer
	identifier  int
	isCancelled bool // a gesture has taken it over, so it has no more pointer events
}

func (p *Page) fingerNamed(identifier int) *finger {
	for _, f := range p.input.devices.fingers {
		if f.identifier == identifier {
			return f
		}
	}
	return nil
}

// Fingers returns the identifiers of those on the screen.
func (p *Page) Fingers() (identifiers []int) {
	for _, f := range p.input.devices.fingers {
		identifiers = append(identifiers, f.identifier)
	}
	return identifiers
}

// LandFinger puts a finger on the screen, or moves it if it is there already.
func (p *Page) LandFinger(at TouchPoint, held Key) {
	d := &p.input.devices
	if p.fingerNamed(at.Identifier) != nil {
		p.MoveFinger(at, held)
		return
	}
	f := &finger{identifier: at.Identifier}
	f.Device, f.keys = d.newDevice(Finger), held
	f.Contact, f.IsSecondary = at.Contact, len(d.fingers) > 0
	defer p.takeUp(&f.pointer)()
	f.spot = p.spotAt(at.Point)
	if f.element == nil {
		return
	}
	f.buttons, f.press = LeftButton.bit(), press{spot: f.spot}
	d.fingers = append(d.fingers, f)
	p.joinGesture(f)
	if !f.isCancelled {
		under := p.retarget()
		f.nextCaptor = under[0] // https://w3c.github.io/pointerevents/#implicit-pointer-capture
		f.mouseIsMuted = !p.firePointer(under[0], "pointerdown", LeftButton, 0)
	}
	if !p.fireTouch(f, "touchstart") {
		d.gesture.isPrevented = true
	}
}

// MoveFinger moves one that is on the screen.
func (p *Page) MoveFinger(to TouchPoint, held Key) {
	f := p.fingerNamed(to.Identifier)
	if f == nil || f.point == to.Point && f.Contact == to.Contact {
		return
	}
	defer p.takeUp(&f.pointer)()
	movement := to.Minus(f.point)
	f.point, f.Contact, f.keys = to.Point, to.Contact, held
	if !f.isCancelled {
		p.lookAgain()
		p.announceMove(NoButton, movement)
	}
	proceed := p.fireTouch(f, "touchmove")
	p.followGesture(f, movement, proceed)
}

// LiftFinger takes one off the screen.
func (p *Page) LiftFinger(identifier int, held Key) {
	f := p.fingerNamed(identifier)
	if f == nil {
		return
	}
	defer p.takeUp(&f.pointer)()
	f.keys = held
	if !f.isCancelled {
		p.activate()
		p.lookAgain()
		under := p.retarget()
		f.buttons = 0
		p.firePointer(under.survivor(), "pointerup", LeftButton, 0)
		p.withdraw()
	}
	proceed := p.fireTouch(f, "touchend")
	if proceed && p.input.devices.gesture.mayBeTap() {
		p.tap(f)
	}
	p.removeFinger(f)
}

// CancelFingers takes them all off the screen, as when the system interrupts a touch.
func (p *Page) CancelFingers() {
	for _, f := range slices.Clone(p.input.devices.fingers) {
		p.cancelPointerOf(f)
		p.fireTouch(f, "touchcancel")
		p.removeFinger(f)
	}
}

func (p *Page) removeFinger(f *finger) {
	d := &p.input.devices
	d.fingers = slices.DeleteFunc(d.fingers, func(other *finger) bool { return other == f })
	if f.press.slide != nil {
		p.releaseSlider(f.press.slide)
	}
	if len(d.fingers) == 0 {
		p.endGesture()
	}
}

// cancelPointerOf is https://w3c.github.io/pointerevents/#suppressing-a-pointer-event-stream.
func (p *Page) cancelPointerOf(f *finger) {
	if f.isCancelled {
		return
	}
	defer p.takeUp(&f.pointer)()
	under := p.retarget()
	f.buttons = 0
	p.firePointer(under.survivor(), "pointercancel", LeftButton, 0)
	p.withdraw()
	f.isCancelled = true
}

// withdraw ends the capture of the finger in hand, and has it leave every element.
func (p *Page) withdraw() {
	p.inHand().nextCaptor = nil
	p.settleCapture()
	p.crossTo(nil, asPointer)
}

// fireTouch tells of a change to one finger. A document learns only of the fingers that landed in it.
func (p *Page) fireTouch(changed *finger, kind string) (proceed bool) {
	d, target := &p.input.devices, changed.press.element
	if p.frames[target.Doc] == nil {
		return true
	}
	event := Event{Type: kind, Key: changed.keys, Uncancelable: d.gesture.isPan || kind == "touchcancel"}
	for _, f := range d.fingers {
		if f.press.element.Doc == target.Doc {
			at := TouchPoint{Contact: f.Contact, Identifier: f.identifier, Point: f.point}
			touch := Touch{TouchPoint: at, Client: intoFrame(target.Doc, f.point), Screen: p.onScreen(f.point),
				Target: f.press.element, HasChanged: f == changed}
			event.Touches = append(event.Touches, touch)
		}
	}
	return p.Fire(target, event)
}
