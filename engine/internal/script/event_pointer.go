package script

import (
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
	}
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
