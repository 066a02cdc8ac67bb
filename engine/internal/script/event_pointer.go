package script

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/page"
)

// pointerClass returns the interface of one of a pointer's events, or "" for any other.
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

// describePointer fills an event in if it is one of a pointer's.
func (r *realm) describePointer(ev *event, d page.Event) {
	class := pointerClass(d.Type)
	if class == "" {
		return
	}
	ev.class = class
	switch {
	case infra.HasToken("mouseenter mouseleave pointerenter pointerleave", d.Type):
	case infra.HasToken("dragleave dragend pointercancel pointerrawupdate gotpointercapture lostpointercapture", d.Type):
		ev.flags |= composed | bubbles
	default:
		ev.flags |= composed | bubbles | cancelable
	}
	// The older events have whole pixels, and no way to say that no button caused them.
	x, y, screen, button := d.X, d.Y, d.Screen, d.Button
	if !strings.Contains(d.Type, "pointer") {
		x, y, button = math.Floor(x), math.Floor(y), max(button, page.LeftButton)
		screen.X, screen.Y = math.Floor(screen.X), math.Floor(screen.Y)
	}
	which := int(d.Button) + 1
	if class == "MouseEvent" && d.Button == page.NoButton {
		which = d.Buttons & 1
	}
	ev.fields = append(modifierFields(d.Key), field{"view", r.object}, field{"detail", integer(d.Detail)},
		field{"button", integer(int(button))}, field{"buttons", integer(d.Buttons)}, field{"which", integer(which)},
		field{"clientX", number(x)}, field{"clientY", number(y)}, field{"screenX", number(screen.X)}, field{"screenY", number(screen.Y)},
		field{"movementX", number(math.Round(d.Movement.X))}, field{"movementY", number(math.Round(d.Movement.Y))},
		field{"deltaX", number(d.Delta[0])}, field{"deltaY", number(d.Delta[1])})
	if d.Type != "click" || d.Detail > 0 {
		ev.fields = append(ev.fields, deviceFields(d)...)
	} else {
		ev.fields = append(ev.fields, field{"pointerId", integer(-1)}) // a key or script made the click
	}
	if d.Type == "pointermove" || d.Type == "pointerrawupdate" {
		ev.sample = r.newEvent(class, d.Type, 0, ev.fields...)
		ev.sample.time = ev.time
	}
}

// hearsRawUpdates reports whether a listener waits for pointerrawupdate at an element. Few do, and every move would pay for it.
func (r *realm) hearsRawUpdates(target *dom.Node) bool {
	path := r.engine.eventPath(target, &event{flags: composed})
	isForRawUpdates := func(l *listener) bool { return l.kind == "pointerrawupdate" }
	isHeard := slices.ContainsFunc(path, func(step pathStep) bool { return step.hasListener(isForRawUpdates) })
	return isHeard && r.frame.IsSecure()
}

// deviceFields returns the members that say which pointer caused an event, and how it is held.
func deviceFields(d page.Event) []field {
	device := d.Device
	fields := []field{
		{"pointerId", integer(device.ID())}, {"pointerType", str(device.Type.String())}, {"isPrimary", boolean(!device.IsSecondary)},
	}
	if d.Buttons != 0 {
		const unmeasured = 0.5
		fields = append(fields, field{"pressure", number(cmp.Or(device.Pressure, unmeasured))},
			field{"width", number(max(1, 2*device.RadiusX))}, field{"height", number(max(1, 2*device.RadiusY))})
	}
	if device.Type == page.Mouse {
		return fields
	}
	altitude, azimuth := anglesOfTilt(device.TiltX, device.TiltY)
	return append(fields, field{"tiltX", integer(int(math.Round(device.TiltX)))}, field{"tiltY", integer(int(math.Round(device.TiltY)))},
		field{"altitudeAngle", number(altitude)}, field{"azimuthAngle", number(azimuth)},
		field{"twist", integer(device.Twist)}, field{"tangentialPressure", number(device.TangentialPressure)})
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
		if ev.sample == nil {
			return listed(ev, "coalescedEvents")
		}
		if ev.is(trusted) {
			ev.sample.target = ev.target
		}
		return r.array(ev.sample.value())
	})
}

// defineCrossedElements defines the older names for the ends of a move, which pointer events leave empty.
func defineCrossedElements(c class[*event]) {
	end := func(ev *event, isRelated bool) Value {
		switch {
		case ev.class == "PointerEvent":
			return null
		case isRelated:
			return ev.related.value()
		}
		return ev.target.value()
	}
	leaves := func(ev *event) bool { return ev.kind == "mouseout" || ev.kind == "mouseleave" }
	c.attribute("fromElement", func(ev *event) Value { return end(ev, !leaves(ev)) }, nil)
	c.attribute("toElement", func(ev *event) Value { return end(ev, leaves(ev)) }, nil)
}

func (r *realm) definePointerCapture(c nodes) {
	activeID := func(a args) int {
		id := a.int(0)
		if !r.page.IsActivePointer(id) {
			r.throw("NotFoundError", "no active pointer has that id")
		}
		return id
	}
	c.action("setPointerCapture", 1, func(n *dom.Node, a args) {
		id := activeID(a)
		if !n.IsConnected() {
			r.throw("InvalidStateError", "the element is not in a document")
		}
		r.page.SetPointerCapture(n, id)
	})
	c.action("releasePointerCapture", 1, func(n *dom.Node, a args) { r.page.ReleasePointerCapture(n, activeID(a)) })
	c.method("hasPointerCapture", 1, func(n *dom.Node, a args) Value { return boolean(r.page.HasPointerCapture(n, a.int(0))) })
}
