package script

import (
	"slices"

	"github.com/dop251/goja"
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
)

// eventTarget is embedded by everything that has listeners.
type eventTarget struct {
	platform
	node      *dom.Node    // if it is one
	parent    *eventTarget // where events go on to, if it is not
	listeners []*listener
}

type hasListeners interface{ asTarget() *eventTarget }

func (t *eventTarget) asTarget() *eventTarget { return t }

// value returns the target as the running script sees it. t may be nil.
func (t *eventTarget) value() Value {
	switch {
	case t == nil:
		return null
	case t == &t.r.eventTarget:
		return t.r.engine.caller().windowFor(t.r.frame)
	case len(t.r.engine.running) > 0:
		return t.r.engine.caller().targetAsSeen(t)
	}
	return t.object
}

type listener struct {
	kind                            string
	callback                        Value
	capture, once, passive, removed bool

	isHandler bool    // it is an on… attribute's
	source    *string // of a handler that is not compiled yet
}

func (r *realm) expectTarget(v Value) *eventTarget {
	if n, ok := unwrap[*dom.Node](v); ok {
		return &r.engine.bind(n).eventTarget
	}
	return expect[hasListeners](r, v, "EventTarget").asTarget()
}

func (r *realm) defineEventTarget(c class[hasListeners]) {
	c.constructor(0, func(args) hasListeners { return new(eventTarget) })
	c.action("addEventListener", 2, func(t hasListeners, a args) { r.addListener(t.asTarget(), a) })
	c.action("removeEventListener", 2, func(t hasListeners, a args) {
		if l := t.asTarget().find(a.str(0), a.at(1), wantsCapture(a.at(2))); l != nil {
			t.asTarget().remove(l)
		}
	})
	c.method("dispatchEvent", 1, func(t hasListeners, a args) Value {
		ev := expect[*event](r, a.at(0), "Event")
		if ev.is(dispatching | uninitialized) {
			r.throw("InvalidStateError", "the event is being dispatched, or is not initialized")
		}
		if ev.sample != nil && ev.is(trusted) {
			ev.sample.target = ev.target // which stays the first one
		}
		ev.set(trusted, false)
		return boolean(r.dispatchFromScript(t.asTarget(), ev))
	})
}

func wantsCapture(options Value) bool {
	if isObject(options) {
		return optionsOf(options).bool("capture")
	}
	return options.ToBoolean()
}

func (t *eventTarget) find(kind string, callback Value, capture bool) *listener {
	for _, l := range t.listeners {
		if l.callback == callback && l.kind == kind && !l.isHandler && l.capture == capture {
			return l
		}
	}
	return nil
}

func (r *realm) addListener(t *eventTarget, a args) {
	options := a.options(2)
	l := &listener{kind: a.str(0), callback: a.at(1), capture: wantsCapture(a.at(2)), once: options.bool("once")}
	if passive := options.get("passive"); passive != undefined {
		l.passive = passive.ToBoolean()
	} else if l.kind == "touchstart" || l.kind == "touchmove" || l.kind == "wheel" || l.kind == "mousewheel" {
		l.passive = t.isPageWide()
	}
	var signal *abortSignal
	if value := options.get("signal"); value != undefined {
		signal = expect[*abortSignal](r, value, "AbortSignal")
	}
	if isNullish(l.callback) || signal.isAborted() || t.find(l.kind, l.callback, l.capture) != nil {
		return
	}
	if _, ok := l.callback.(*goja.Object); !ok {
		r.throwType("the listener is not an object")
	}
	t.add(l)
	signal.onAbort(func() { t.remove(l) })
}

func (t *eventTarget) isPageWide() bool {
	n := t.node
	return t == &t.r.eventTarget || n != nil && (n.Type == dom.DocumentNode || n == n.Doc.Root() || n == n.Doc.Body())
}

func (t *eventTarget) add(l *listener) {
	t.listeners = append(t.listeners, l)
	t.listenersChanged(l.kind)
}

// remove copies the list, which a dispatch may be going through.
func (t *eventTarget) remove(l *listener) {
	l.removed = true
	t.listeners = slices.DeleteFunc(slices.Clone(t.listeners), func(other *listener) bool { return other == l })
	t.listenersChanged(l.kind)
}

func (t *eventTarget) removeAll() {
	for _, l := range t.listeners {
		l.removed = true
	}
	t.listeners = nil
	t.listenersChanged("")
}

func (t *eventTarget) listensTo(kinds ...string) bool {
	return slices.ContainsFunc(t.listeners, func(l *listener) bool { return slices.Contains(kinds, l.kind) })
}

// delegatorListeners is the number of listeners that marks a framework's root, which is no control.
const delegatorListeners = 24

func (t *eventTarget) listenersChanged(kind string) {
	if t.r.motion.heard = t.r.motion.heard || isMotionEvent(kind); !t.node.IsElement() {
		return
	}
	t.node.Set(dom.Clickable, len(t.listeners) < delegatorListeners &&
		t.listensTo("click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup") && !t.isPageWide())
	if t.node.Tag() == atom.Img && (kind == "load" || kind == "error") {
		t.r.wantImage(t.node)
	}
}

// fire dispatches a plain event.
func (t *eventTarget) fire(kind string) { t.dispatch(t.r.newEvent("Event", kind, 0)) }
