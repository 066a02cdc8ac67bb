package script

import (
	"slices"
	"time"

	"h5i.dev/h5i/engine/internal/loop"
)

const frameInterval = 16 * time.Millisecond

type frameRequest struct {
	id       int
	callback Value
	cause    loop.Cause
}

func (r *realm) defineTimers(c windows) {
	c.method("setTimeout", 1, func(w *realm, a args) Value { return w.setTimer(a, false) })
	c.method("setInterval", 1, func(w *realm, a args) Value { return w.setTimer(a, true) })
	for _, name := range [...]string{"clearTimeout", "clearInterval", "cancelIdleCallback"} {
		c.action(name, 0, func(w *realm, a args) {
			w.page.Loop.Stop(w.timers[a.int(0)])
			delete(w.timers, a.int(0))
		})
	}
	c.action("queueMicrotask", 1, func(w *realm, a args) {
		callback := w.callable(a.at(0))
		w.queueMicrotask(func() { w.callback(callback, nil) })
	})
	c.method("requestIdleCallback", 1, func(w *realm, a args) Value {
		callback := w.callable(a.at(0))
		return w.setTimer(args{w.function("", 0, func(Value, args) Value {
			const idleMilliseconds = 50
			end := w.now() + idleMilliseconds
			remaining := w.function("timeRemaining", 0, func(Value, args) Value { return number(max(0, end-w.now())) })
			return w.call(callback, nil, w.record(field{"didTimeout", boolean(false)}, field{"timeRemaining", remaining}))
		}), integer(1)}, false)
	})
	c.method("requestAnimationFrame", 1, func(w *realm, a args) Value {
		w.lastTimer++
		w.frameQueue = append(w.frameQueue, frameRequest{w.lastTimer, w.callable(a.at(0)), w.page.Loop.Cause()})
		w.scheduleFrame()
		return integer(w.lastTimer)
	})
	c.action("cancelAnimationFrame", 1, func(w *realm, a args) {
		id := a.int(0)
		w.frameQueue = slices.DeleteFunc(w.frameQueue, func(request frameRequest) bool { return request.id == id })
	})
}

// setTimer is https://html.spec.whatwg.org/#timer-initialisation-steps.
func (r *realm) setTimer(a args, repeat bool) Value {
	const freeNesting, leastNestedDelay = 5, 4 * time.Millisecond
	handler, delay, arguments := a.at(0), time.Duration(max(a.int(1), 0))*time.Millisecond, a.from(2)
	if !isFunction(handler) {
		source := sourceText(a.at(0).ToString())
		handler = r.function("", 0, func(Value, args) Value { return r.evaluate(r.doc.URL, source) })
	}
	r.lastTimer++
	id := r.lastTimer
	var start func(depth int)
	start = func(depth int) {
		if depth > freeNesting {
			delay = max(delay, leastNestedDelay)
		}
		r.timers[id] = r.frame.After(delay, func() {
			r.timerDepth = depth + 1
			r.callback(handler, r.object, arguments...)
			if r.timerDepth = 0; repeat && r.timers[id] != nil && !r.engine.stopped {
				start(depth + 1)
			} else {
				delete(r.timers, id)
			}
		})
	}
	start(r.timerDepth)
	return integer(id)
}

func (r *realm) scheduleFrame() {
	if !r.frameDue {
		r.frameDue = true
		r.frame.After(frameInterval, r.updateRendering)
	}
}

// updateRendering is the part of https://html.spec.whatwg.org/#update-the-rendering that script sees.
func (r *realm) updateRendering() {
	r.checkSize()
	now, last := number(r.now()), r.lastTimer
	for len(r.frameQueue) > 0 && r.frameQueue[0].id <= last {
		next := r.frameQueue[0]
		r.frameQueue = r.frameQueue[1:]
		r.page.Loop.Within(next.cause, func() { r.callback(next.callback, nil, now) })
	}
	r.page.FixFocus()
	r.startMotion()
	r.observe()
	if r.frameDue = false; len(r.frameQueue)+len(r.motion.changes) > 0 {
		r.scheduleFrame()
	}
}
