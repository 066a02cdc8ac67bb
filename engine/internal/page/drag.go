package page

import (
	"math"
	"time"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/note"
)

const (
	// holdTime is the page time for which a drag waits at each end. Pages start one only after a press of up to 250 ms.
	holdTime = 300 * time.Millisecond
	// firstStep, in pixels, is past the distance at which pages take a move for a drag.
	firstStep = 12
	dragSteps = 8
)

// Route is the way of a drag. It ends at To, or else By away from its start.
type Route struct {
	From, To Aim
	By       *geom.Point
}

// Drag presses a button, moves the pointer in steps between which the page runs, and releases it.
// It returns the element that was pressed.
func (p *Page) Drag(route Route, grasp Grasp) (source *dom.Node, err error) {
	if from := route.From.Element; from != nil {
		if err := checkUsable(from); err != nil {
			return nil, err
		}
	}
	if to := route.To.Element; to != nil && route.From.Element != nil {
		p.ScrollIntoView(to, "nearest", "nearest") // so that both ends show at once, if they can
	} else if to == nil && route.By == nil {
		if _, err := p.aim(route.To); err != nil {
			return nil, err
		}
	}
	p.grasping(grasp, func() {
		source, err = p.approach(route.From, p.aimAtHandle)
		if err != nil {
			return
		}
		p.buttonDown(grasp.Button, 1)
		err = p.travel(route)
		if err != nil {
			p.LetGo()
			return
		}
		p.noteIdleDrag(source)
		p.lookAgain()
		p.buttonUp(grasp.Button, 1)
	})
	return source, err
}

// aimAtHandle is aim, except that a slider is taken by its thumb.
func (p *Page) aimAtHandle(at Aim) (spot, error) {
	found, err := p.aim(at)
	if err != nil || at.Point != nil {
		return found, err
	}
	if !found.placed {
		return found, Fail(NotActionable, "%s has no size, since its image was not loaded, and so cannot be dragged", describe(at.Element))
	}
	if thumb, isSlider := thumbOf(at.Element); isSlider && p.spotAt(thumb).element == at.Element {
		return p.spotAt(thumb), nil
	}
	return found, nil
}

// travel takes the pointer, whose button is down, to the end of a route.
func (p *Page) travel(route Route) error {
	m := p.inHand()
	start := m.point
	p.linger(holdTime)

	// What is dragged to may show only once the drag has begun.
	goal, err := p.endOf(route, start)
	if err != nil {
		goal = start.Plus(geom.Point{X: firstStep})
	}
	way := goal.Minus(start)
	share := min(1, firstStep/math.Hypot(way.X, way.Y))
	p.stepTo(start.Toward(goal, share/2))
	p.stepTo(start.Toward(goal, share))

	// The goal follows an element that the drag shifts, until the pointer is on it: from then on a list makes way.
	arrived := false
	for left := dragSteps; left > 0; left-- {
		if p.OutOfTime() {
			return FailBecause(note.OutOfTime, Timeout, "the page was too slow for the drag, which was given up on the way")
		}
		if !arrived {
			goal, err = p.endOf(route, start)
			if err != nil {
				return err
			}
		}
		next := m.point.Toward(goal, 1/float64(left))
		if to := route.To.Element; to != nil {
			arrived = arrived || !p.Holds(to) || boxInTop(to).Contains(next.X, next.Y)
		}
		p.stepTo(next)
	}
	// Many pages act on a move only at the next one.
	p.linger(holdTime)
	p.stepTo(goal)
	return nil
}

// endOf returns where a route ends, and scrolls there. What is dragged often covers that point, so no cover counts.
func (p *Page) endOf(route Route, start geom.Point) (geom.Point, error) {
	to := route.To
	switch {
	case route.By != nil:
		return start.Plus(*route.By), nil
	case to.Element == nil:
		return *to.Point, nil
	case !p.Holds(to.Element):
		return start, Fail(NotActionable, "the page removed what was dragged to, so the drag was given up; drag to a point instead")
	}
	if err := checkReachable(to.Element); err != nil {
		return start, err
	}
	if to.Point != nil {
		return p.pointWithin(to.Element, *to.Point)
	}
	middle := boxInTop(to.Element).At(0.5, 0.5)
	if part, _ := shownPart(to.Element); !part.Contains(middle.X, middle.Y) {
		p.ScrollIntoView(to.Element, "center", "nearest")
	}
	part, isShown := shownPart(to.Element)
	if !isShown {
		return start, Fail(NotActionable, "nothing can be dragged to %s: %s", describe(to.Element), whyOutOfReach(to.Element))
	}
	return onPixel(part, 0.5, 0.5), nil
}

func (p *Page) stepTo(point geom.Point) {
	if !p.isLeaving() {
		p.pointTo(point)
		p.linger(2 * keyInterval)
	}
}

// linger lets so much page time pass.
func (p *Page) linger(span time.Duration) {
	for range span / keyInterval {
		p.pause()
	}
}

// noteIdleDrag tells of a drag that only script could have answered.
func (p *Page) noteIdleDrag(source *dom.Node) {
	if forms.InputType(source) != "range" && p.input.grip == nil {
		p.noteIdle(source, "dragging ")
	}
}
