package script

import (
	"slices"

	"github.com/dop251/goja"
)

type eventFlags uint16

const (
	bubbles eventFlags = 1 << iota
	cancelable
	composed
	trusted
	canceled
	stopped
	stoppedImmediately
	inPassive
	dispatching
	uninitialized
)

// event is an event of any interface. Its object is made when a listener first needs it.
type event struct {
	platform
	class  string
	kind   string
	flags  eventFlags
	fields []field // the members of its interface that differ from their defaults
	time   float64

	interception *interception // of a navigate event
	sample       *event        // the one coalesced event of a real move, since no two are ever merged

	target, related, current *eventTarget
	views                    map[*realm]*goja.Object // its objects in other worlds
	phase                    int
	path                     []pathStep
}

func (ev *event) is(flag eventFlags) bool { return ev.flags&flag != 0 }

func (ev *event) set(flag eventFlags, on bool) {
	if ev.flags &^= flag; on {
		ev.flags |= flag
	}
}

// field returns the value of a member, or nil.
func (ev *event) field(name string) Value {
	for _, f := range slices.Backward(ev.fields) {
		if f.name == name {
			return f.value
		}
	}
	return nil
}

// newEvent returns a trusted event.
func (r *realm) newEvent(class, kind string, flags eventFlags, fields ...field) *event {
	return &event{platform: platform{r: r}, class: class, kind: kind, flags: flags | trusted, fields: fields, time: r.now()}
}

func (ev *event) value() *goja.Object {
	if ev.object == nil {
		ev.r.wrap(ev.class, ev)
	}
	return ev.object
}

func (ev *event) bindTo(object *goja.Object, r *realm) {
	ev.object, ev.r = object, r
	// An own property, so that a page cannot forge it on the prototype.
	getter := r.singleton("isTrusted", func() *goja.Object {
		return r.function("get isTrusted", 0, func(this Value, _ args) Value { return boolean(expect[*event](r, this, "Event").is(trusted)) })
	})
	ignore(object.DefineAccessorProperty("isTrusted", getter, nil, goja.FLAG_FALSE, goja.FLAG_TRUE))
}

func (ev *event) cancel() {
	if ev.is(cancelable) && !ev.is(inPassive) {
		ev.flags |= canceled
	}
}

// initialize is https://dom.spec.whatwg.org/#concept-event-initialize. It does nothing during dispatch.
func (ev *event) initialize(a args) (done bool) {
	if ev.is(dispatching) {
		return false
	}
	ev.kind, ev.flags, ev.target = a.str(0), ev.flags&composed, nil
	ev.set(bubbles, a.bool(1))
	ev.set(cancelable, a.bool(2))
	return true
}

func (r *realm) defineEvent(c class[*event]) {
	r.defineEventKind(c)
	c.constants(0, "NONE CAPTURING_PHASE AT_TARGET BUBBLING_PHASE")
	c.text("type", func(ev *event) string { return ev.kind }, nil)
	for _, name := range [...]string{"target", "srcElement"} {
		c.attribute(name, func(ev *event) Value { return ev.target.value() }, nil)
	}
	c.attribute("currentTarget", func(ev *event) Value { return ev.current.value() }, nil)
	c.integer("eventPhase", func(ev *event) int { return ev.phase }, nil)
	c.number("timeStamp", func(ev *event) float64 { return ev.time }, nil)
	c.flag("bubbles", func(ev *event) bool { return ev.is(bubbles) }, nil)
	c.flag("cancelable", func(ev *event) bool { return ev.is(cancelable) }, nil)
	c.flag("composed", func(ev *event) bool { return ev.is(composed) }, nil)
	c.flag("defaultPrevented", func(ev *event) bool { return ev.is(canceled) }, nil)
	c.flag("cancelBubble", func(ev *event) bool { return ev.is(stopped) }, func(ev *event, on bool) { ev.set(stopped, on || ev.is(stopped)) })
	c.flag("returnValue", func(ev *event) bool { return !ev.is(canceled) }, func(ev *event, proceed bool) {
		if !proceed {
			ev.cancel()
		}
	})
	c.action("stopPropagation", 0, func(ev *event, _ args) { ev.flags |= stopped })
	c.action("stopImmediatePropagation", 0, func(ev *event, _ args) { ev.flags |= stopped | stoppedImmediately })
	c.action("preventDefault", 0, func(ev *event, _ args) { ev.cancel() })
	c.action("initEvent", 1, func(ev *event, a args) { ev.initialize(a) })
	c.method("composedPath", 0, func(ev *event, _ args) Value {
		var visible []Value
		for _, step := range ev.path {
			if step.node == nil || !isClosedTo(step.node, ev.current.node) {
				visible = append(visible, r.engine.targetAt(step).value())
			}
		}
		return r.array(visible...)
	})
}
