package script

import (
	"cmp"
	"math"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/page"
)

// mouseID is the pointerId of the one pointer.
const mouseID = 1

// pointerClass returns the interface of one of the mouse's events, or "" for any other.
func pointerClass(kind string) string {
	switch {
	case infra.HasToken("click auxclick contextmenu", kind), strings.Contains(kind, "pointer"):
		return "PointerEvent"
	case kind == "wheel":
		return "WheelEvent"
	case kind == "dblclick", strings.HasPrefix(kind, "mouse"):
		return "MouseEvent"
	case kind == "drop", strings.HasPrefix(kind, "drag"):
		return "DragEvent"
	}
	return ""
}

// describePointer fills an event in if it is one of the mouse's.
func (r *realm) describePointer(ev *event, d page.Event) {
	class := pointerClass(d.Type)
	if class == "" {
		return
	}
	ev.class = class
	switch {
	case infra.HasToken("mouseenter mouseleave pointerenter pointerleave", d.Type):
	case infra.HasToken("dragleave dragend pointercancel gotpointercapture lostpointercapture", d.Type):
		ev.flags |= composed | bubbles
	default:
		ev.flags |= composed | bubbles | cancelable
	}
	// The older events have whole pixels, and no way to say that no button caused them.
	x, y, button := d.X, d.Y, d.Button
	if !strings.Contains(d.Type, "pointer") {
		x, y, button = math.Floor(x), math.Floor(y), max(button, page.LeftButton)
	}
	which := int(d.Button) + 1
	if class == "MouseEvent" && d.Button == page.NoButton {
		which = d.Buttons & 1
	}
	ev.fields = append(modifierFields(d.Key), field{"view", r.object}, field{"detail", integer(d.Detail)},
		field{"button", integer(int(button))}, field{"buttons", integer(d.Buttons)}, field{"which", integer(which)},
		field{"clientX", number(x)}, field{"clientY", number(y)}, field{"screenX", number(x)}, field{"screenY", number(y)},
		field{"movementX", number(math.Round(d.Movement.X))}, field{"movementY", number(math.Round(d.Movement.Y))},
		field{"deltaX", number(d.Delta[0])}, field{"deltaY", number(d.Delta[1])})
	if d.Type != "click" || d.Detail > 0 {
		ev.fields = append(ev.fields, field{"pointerId", integer(mouseID)}, field{"pointerType", str("mouse")},
			field{"isPrimary", boolean(true)}, field{"pressure", number(float64(min(d.Buttons, 1)) / 2)})
	} else {
		ev.fields = append(ev.fields, field{"pointerId", integer(-1)}) // a key or script made the click
	}
}

// completePointerEvent reads the lists of a new event's options, and works out its tilt from its angles or those from its tilt.
func (r *realm) completePointerEvent(ev *event, options dictionary) {
	for _, name := range [...]string{"coalescedEvents", "predictedEvents"} {
		if options.has(name) {
			ev.fields = append(ev.fields, field{name, r.convertMember("l", options.get(name))})
		}
	}
	read := func(name string, fallback float64) float64 { return cmp.Or(ev.field(name), number(fallback)).ToFloat() }
	const degree = math.Pi / 180
	hasTilt := cmp.Or(ev.field("tiltX"), ev.field("tiltY")) != nil
	hasAngles := cmp.Or(ev.field("altitudeAngle"), ev.field("azimuthAngle")) != nil
	switch {
	case hasTilt && !hasAngles:
		altitude, azimuth := anglesOfTilt(read("tiltX", 0), read("tiltY", 0))
		ev.fields = append(ev.fields, field{"altitudeAngle", number(altitude)}, field{"azimuthAngle", number(azimuth)})
	case hasAngles && !hasTilt:
		rise := math.Tan(read("altitudeAngle", math.Pi/2))
		tilt := func(along float64) Value {
			return integer(int(math.Round(math.Atan2(math.Round(along*1e12)/1e12, rise) / degree)))
		}
		sin, cos := math.Sincos(read("azimuthAngle", 0))
		ev.fields = append(ev.fields, field{"tiltX", tilt(cos)}, field{"tiltY", tilt(sin)})
	}
}

// anglesOfTilt turns a pen's tilts, in degrees, into radians above the screen and around it.
func anglesOfTilt(tiltX, tiltY float64) (altitude, azimuth float64) {
	isFlat := math.Abs(tiltX) == 90 || math.Abs(tiltY) == 90
	if isFlat && tiltX != 0 && tiltY != 0 {
		return 0, 0
	}
	x, y := math.Tan(tiltX*math.Pi/180), math.Tan(tiltY*math.Pi/180)
	azimuth = math.Mod(math.Atan2(y, x)+2*math.Pi, 2*math.Pi)
	if isFlat {
		return 0, azimuth
	}
	return math.Atan2(1, math.Hypot(x, y)), azimuth
}

func (r *realm) defineMergedEvents(c class[*event]) {
	listed := func(ev *event, name string) Value {
		return r.array(sequence(r, cmp.Or[Value](ev.field(name), r.array()), itself)...)
	}
	c.method("getPredictedEvents", 0, func(ev *event, _ args) Value { return listed(ev, "predictedEvents") })
	c.method("getCoalescedEvents", 0, func(ev *event, _ args) Value {
		if ev.kind != "pointermove" || !ev.is(trusted) {
			return listed(ev, "coalescedEvents")
		}
		// No other move is ever merged with it.
		only := r.newEvent(ev.class, ev.kind, 0, ev.fields...)
		only.target, only.time = ev.target, ev.time
		return r.array(only.value())
	})
}

func (r *realm) definePointerCapture(c nodes) {
	expectMouse := func(a args) {
		if a.int(0) != mouseID {
			r.throw("NotFoundError", "no active pointer has that id")
		}
	}
	c.action("setPointerCapture", 1, func(n *dom.Node, a args) {
		expectMouse(a)
		if !n.IsConnected() {
			r.throw("InvalidStateError", "the element is not in a document")
		}
		r.page.SetPointerCapture(n)
	})
	c.action("releasePointerCapture", 1, func(n *dom.Node, a args) {
		expectMouse(a)
		r.page.ReleasePointerCapture(n)
	})
	c.method("hasPointerCapture", 1, func(n *dom.Node, a args) Value { return boolean(a.int(0) == mouseID && r.page.HasPointerCapture(n)) })
}
