package script

import (
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/page"
)

// This file is https://w3c.github.io/touch-events/.

// touch is a finger at one moment.
type touch struct {
	identifier int
	target     *eventTarget
	numbers    map[string]float64
	event      *event // that it was made for, unless script made it
}

var touchNumbers = [...]string{"screenX", "screenY", "clientX", "clientY", "pageX", "pageY", "radiusX", "radiusY", "rotationAngle", "force"}

func (r *realm) defineTouch(c class[*touch]) {
	c.constructor(1, func(a args) *touch {
		options := a.options(0)
		if !options.has("identifier") {
			r.throwType("a touch needs an identifier")
		}
		t := &touch{identifier: toInt32(options.get("identifier")), target: r.expectTarget(options.get("target")), numbers: map[string]float64{}}
		for _, name := range touchNumbers {
			t.numbers[name] = options.floatOr(name, 0)
		}
		return t
	})
	c.integer("identifier", func(t *touch) int { return t.identifier }, nil)
	c.attribute("target", func(t *touch) Value { return r.visibleTarget(t).value() }, nil)
	for _, name := range touchNumbers {
		c.number(name, func(t *touch) float64 { return t.numbers[name] }, nil)
	}
}

// visibleTarget keeps a real touch from leading into a shadow tree that the present listener is outside of.
func (r *realm) visibleTarget(t *touch) *eventTarget {
	if t.event == nil {
		return t.target
	}
	var listening *dom.Node
	if t.event.current != nil {
		listening = t.event.current.node
	}
	return &r.engine.bind(retarget(t.target.node, listening)).eventTarget
}

// touchListOf converts a sequence of Touch objects.
func (r *realm) touchListOf(value Value) Value {
	return r.fixedList("TouchList", sequence(r, value, func(item Value) Value {
		expect[*touch](r, item, "Touch")
		return item
	})...)
}

// describeTouches fills in a touch event.
func (r *realm) describeTouches(ev *event, target *dom.Node, d page.Event) {
	var all, onTarget, changed []Value
	isOver := d.Type == "touchend" || d.Type == "touchcancel"
	for _, described := range d.Touches {
		object := r.wrap("Touch", r.newTouch(ev, described))
		if described.HasChanged {
			changed = append(changed, object)
		}
		if described.HasChanged && isOver {
			continue
		}
		all = append(all, object)
		if described.Target == target {
			onTarget = append(onTarget, object)
		}
	}
	ev.class = "TouchEvent"
	ev.flags |= composed | bubbles
	ev.set(cancelable, !d.Uncancelable)
	ev.fields = append(modifierFields(d.Key), field{"view", r.object}, field{"touches", r.fixedList("TouchList", all...)},
		field{"targetTouches", r.fixedList("TouchList", onTarget...)}, field{"changedTouches", r.fixedList("TouchList", changed...)})
}

func (r *realm) newTouch(ev *event, d page.Touch) *touch {
	scroll := page.ScrollPosition(d.Target.Doc.Node)
	return &touch{identifier: d.Identifier, target: &r.engine.bind(d.Target).eventTarget, event: ev, numbers: map[string]float64{
		"screenX": d.Screen.X, "screenY": d.Screen.Y, "clientX": d.Client.X, "clientY": d.Client.Y,
		"pageX": d.Client.X + scroll[0], "pageY": d.Client.Y + scroll[1],
		"radiusX": d.RadiusX, "radiusY": d.RadiusY, "rotationAngle": d.Rotation, "force": d.Pressure,
	}}
}
