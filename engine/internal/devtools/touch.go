package devtools

import (
	"cmp"
	"math"
	"slices"

	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/page"
)

// contact is what the protocol says alike of a pen and of a finger.
type contact struct {
	Force                            *float64
	TangentialPressure, TiltX, TiltY float64
	Twist                            int
}

func (c contact) check() error {
	switch {
	case c.Force != nil && (*c.Force < 0 || *c.Force > 1):
		return refusal("'force' should be in the range of [0,1]")
	case math.Abs(c.TangentialPressure) > 1:
		return refusal("'tangentialPressure' should be in the range of [-1,1]")
	case max(math.Abs(c.TiltX), math.Abs(c.TiltY)) > 90:
		return refusal("'tiltX' and 'tiltY' should be in the range of [-90,90]")
	case c.Twist < 0 || c.Twist > 359:
		return refusal("'twist' should be in the range of [0,359]")
	}
	return nil
}

func (c contact) asContact() page.Contact {
	return page.Contact{
		Pressure: *cmp.Or(c.Force, new(0.0)), TangentialPressure: c.TangentialPressure, TiltX: c.TiltX, TiltY: c.TiltY, Twist: c.Twist,
	}
}

type touchPoint struct {
	contact
	X, Y, RotationAngle  float64
	RadiusX, RadiusY, ID *float64
}

// withDefaults returns the point as the page takes it. One without an ID is known by its place in the list.
func (t touchPoint) withDefaults(index int) page.TouchPoint {
	one := new(1.0)
	t.Force = cmp.Or(t.Force, one)
	at := page.TouchPoint{Contact: t.asContact(), Identifier: index, Point: geom.Point{X: geom.Tame(t.X), Y: geom.Tame(t.Y)}}
	at.RadiusX, at.RadiusY = geom.Tame(*cmp.Or(t.RadiusX, one)), geom.Tame(*cmp.Or(t.RadiusY, one))
	at.Rotation = t.RotationAngle
	if t.ID != nil {
		at.Identifier = int(min(max(*t.ID, math.MinInt32), math.MaxInt32))
	}
	return at
}

type touchEvent struct {
	Type        string
	TouchPoints []touchPoint
	Modifiers   modifiers
}

// points returns the event's, if all are valid and there is room for them beside the fingers that are down.
func (e touchEvent) points(down []int) (points []page.TouchPoint, err error) {
	for i, given := range e.TouchPoints {
		if err := given.check(); err != nil {
			return nil, err
		}
		at := given.withDefaults(i)
		if !slices.Contains(down, at.Identifier) {
			down = append(down, at.Identifier)
		}
		if max(len(down), i+1) > page.MaxFingers {
			return nil, refusal("Exceeded maximum touch points limit of 16")
		}
		points = append(points, at)
	}
	return points, nil
}

// touch ignores a finger that moves or lifts without being down, since it may have landed on the page before this one.
func (c *call) touch(e touchEvent) (fields, error) {
	p, held := c.page, e.Modifiers.key()
	points, err := e.points(p.Fingers())
	if err != nil {
		return nil, err
	}
	eachPoint := func(step func(page.TouchPoint, page.Key)) {
		for _, at := range points {
			step(at, held)
		}
	}
	p.AsInput(func() {
		switch {
		case len(points) == 0 && (e.Type == "touchStart" || e.Type == "touchMove"):
			err = refusal("TouchStart and TouchMove must have at least one touch point.")
		case e.Type == "touchStart":
			eachPoint(p.LandFinger)
		case e.Type == "touchMove":
			eachPoint(p.MoveFinger)
		case e.Type == "touchEnd" && len(points) > 0:
			eachPoint(func(at page.TouchPoint, held page.Key) { p.LiftFinger(at.Identifier, held) })
		case e.Type == "touchEnd":
			for _, identifier := range p.Fingers() {
				p.LiftFinger(identifier, held)
			}
		case e.Type == "touchCancel":
			p.CancelFingers()
		default:
			err = refusal("Unexpected event type '" + e.Type + "'")
		}
	})
	return nil, err
}
