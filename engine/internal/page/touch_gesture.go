package page

import (
	"math"
	"slices"
	"time"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/geom"
)

// What fingers do by default: a tap clicks, a long press asks for a menu, and a swipe scrolls.

const (
	// tapSlop is how many pixels a finger may stray and still be held in one place.
	tapSlop       = 15
	longPressTime = time.Second
	// doubleTapTime is the longest that may pass between two taps of a double click.
	doubleTapTime = 400 * time.Millisecond
)

// gesture lasts from when the first finger lands until the last one lifts.
type gesture struct {
	allowed     touchActions
	isPrevented bool // the page has cancelled a touchstart
	isNoTap     bool // a finger has strayed or been held long, or there have been two
	isSettled   bool // it has become what it will stay
	isPan       bool
	scrolled    []*dom.Node // which are owed a scrollend
}

func (g *gesture) mayBeTap() bool { return !g.isPrevented && !g.isNoTap }

// tap is one that another may follow.
type tap struct {
	point geom.Point
	time  time.Time
	count int
}

func areNear(a, b geom.Point) bool { return math.Hypot(a.X-b.X, a.Y-b.Y) <= tapSlop }

// joinGesture takes in a finger that has landed, before a listener can change touch-action.
func (p *Page) joinGesture(f *finger) {
	g := &p.input.devices.gesture
	if f.IsSecondary {
		g.allowed &= touchActionsAt(f.element)
		g.isNoTap = true
		f.isCancelled = g.isPan
		return
	}
	*g = gesture{allowed: touchActionsAt(f.element)}
	p.Loop.After(longPressTime, func() {
		if p.fingerNamed(f.identifier) == f && g.mayBeTap() && p.Holds(f.element) {
			defer p.takeUp(&f.pointer)()
			g.isNoTap = true
			p.firePointer(f.element, "contextmenu", NoButton, 0)
		}
	})
}

// followGesture does what the move of the finger in hand does by default. proceed is false if its touchmove was cancelled.
func (p *Page) followGesture(f *finger, movement geom.Point, proceed bool) {
	d := &p.input.devices
	g := &d.gesture
	if !g.isSettled && areNear(f.point, f.press.point) {
		return
	}
	g.isNoTap = true
	if g.isPrevented || !proceed {
		return
	}
	if !g.isSettled {
		movement = f.point.Minus(f.press.point)
		p.settleGesture(f, movement)
	}
	switch {
	case f.press.slide != nil:
		p.moveSlider(f.press.slide)
	case g.isPan && p.Holds(f.press.element):
		// The page follows the middle of the fingers.
		share := -1 / float64(len(d.fingers))
		p.scrollOutwards(f.press.element, g.allowed.confine(Position{movement.X * share, movement.Y * share}))
	}
}

// settleGesture decides by the way that a finger first goes whether the browser takes the fingers over.
func (p *Page) settleGesture(f *finger, way geom.Point) {
	d := &p.input.devices
	g := &d.gesture
	needed := panFor(way)
	if len(d.fingers) > 1 {
		needed = pinchZoom
	}
	g.isSettled, g.isPan = true, g.allowed&needed != 0
	switch {
	case g.isPan:
		for _, each := range d.fingers {
			p.cancelPointerOf(each)
		}
	case needed&panX != 0 && forms.InputType(f.press.element) == "range":
		f.press.slide = p.grabSlider(f.press.element)
	}
}

// deferScrollEnd reports whether fingers are still scrolling, in which case the scroller gets its scrollend when they lift.
func (p *Page) deferScrollEnd(scroller *dom.Node) bool {
	g := &p.input.devices.gesture
	if g.isPan && !slices.Contains(g.scrolled, scroller) {
		g.scrolled = append(g.scrolled, scroller)
	}
	return g.isPan
}

func (p *Page) endGesture() {
	scrolled := p.input.devices.gesture.scrolled
	p.input.devices.gesture = gesture{}
	for _, scroller := range scrolled {
		if !p.input.scrolling[scroller] { // or else it follows the scroll event that is owed
			p.firePlain(scroller, "scrollend")
		}
	}
}

// tap fires the events of a mouse that clicks where the finger in hand landed, for pages that know only a mouse.
func (p *Page) tap(f *finger) {
	count := p.countTap(f.press.point)
	fire := func(kind string, button Button, detail int) (proceed bool) {
		p.lookAgain()
		p.crossTo(f.element, asMouse)
		return !f.mouseIsMuted && disabledAround(f.element) == nil && p.firePointer(f.element, kind, button, detail)
	}
	f.point = f.press.point
	fire("mousemove", NoButton, 0)

	f.buttons = LeftButton.bit()
	p.lookAgain()
	pressed := path(flatAncestors(f.element))
	setActive(pressed[0], true)
	if fire("mousedown", LeftButton, count) {
		p.takeHold(pressed.survivor(), LeftButton, count)
	}
	p.dismissPopoversOutside(pressed.survivor())

	f.buttons = 0
	setActive(pressed[0], false)
	fire("mouseup", LeftButton, count)
	if clicked := commonAncestor(pressed[0], f.element); clicked != nil && p.Holds(clicked) && disabledAround(clicked) == nil {
		p.clickWith(clicked, LeftButton, count)
	}
}

// countTap returns how many taps in a row there have been at a point, with this one.
func (p *Page) countTap(at geom.Point) int {
	last, now := &p.input.devices.lastTap, p.Loop.Now()
	if now.Sub(last.time) > doubleTapTime || !areNear(at, last.point) {
		last.count = 0
	}
	*last = tap{point: at, time: now, count: last.count + 1}
	return last.count
}
