package script

import (
	"slices"
	"strings"
)

// webLock is a request of https://w3c.github.io/web-locks, held or waiting. There is one page, so only its frames and workers contend.
type webLock struct {
	r          *realm
	name, mode string
	held       bool
	callback   Value
	result     promise
}

func (l *webLock) contends(other *webLock) bool {
	return l.name == other.name && l.r.doc.IsSameOrigin(other.r.doc) && (l.mode == "exclusive" || other.mode == "exclusive")
}

// dropLocks ends requests, and grants those that were waiting for them.
func (e *Engine) dropLocks(ended func(*webLock) bool) {
	e.locks = slices.DeleteFunc(e.locks, ended)
	e.grantLocks()
}

func (e *Engine) grantLocks() {
	for i, l := range e.locks {
		if !l.held && !slices.ContainsFunc(e.locks[:i], l.contends) {
			l.held = true
			l.r.post(func() { l.enter(l.r.wrap("Lock", l)) })
		}
	}
}

func (l *webLock) enter(lock Value) {
	r := l.r
	then := func(settle func(Value)) func(Value) {
		return func(value Value) {
			r.engine.dropLocks(func(other *webLock) bool { return other == l })
			settle(value)
		}
	}
	r.then(r.promised(func() Value { return r.call(l.callback, nil, lock) }), then(l.result.resolve), then(l.result.reject))
}

func (r *realm) requestLock(_ *eventTarget, a args) Value {
	e, options := r.engine, optionsOf(either(len(a) > 2, a.at(1), undefined))
	l := &webLock{r: r, name: a.str(0), mode: options.strOr("mode", "exclusive"), callback: r.callable(a.at(min(len(a), 3) - 1)), result: r.newPromise()}
	var signal *abortSignal
	if options.has("signal") {
		signal = expect[*abortSignal](r, options.get("signal"), "AbortSignal")
	}
	switch steal, ifAvailable := options.bool("steal"), options.bool("ifAvailable"); {
	case l.mode != "exclusive" && l.mode != "shared":
		r.throwType("'%s' is not a lock's mode", l.mode)
	case strings.HasPrefix(l.name, "-") || steal && (ifAvailable || l.mode == "shared") || signal != nil && (steal || ifAvailable):
		r.throw("NotSupportedError", "the name or the options are not allowed")
	case signal.isAborted():
		panic(signal.reason)
	case ifAvailable && slices.ContainsFunc(e.locks, l.contends):
		r.post(func() { l.enter(null) })
	case steal:
		e.locks = slices.Insert(e.locks, 0, l)
		e.dropLocks(func(other *webLock) bool {
			stolen := other.held && other.contends(l)
			if stolen {
				other.r.post(func() { other.result.reject(other.r.exception("AbortError", "the lock was stolen")) })
			}
			return stolen
		})
	default:
		e.locks = append(e.locks, l)
		e.grantLocks()
		signal.onAbort(func() {
			if !l.held {
				l.result.reject(signal.reason)
				e.dropLocks(func(other *webLock) bool { return other == l })
			}
		})
	}
	return l.result.value()
}

func (r *realm) defineLockManager(c services) {
	c.async("request", 2, r.requestLock)
	c.async("query", 0, func(*eventTarget, args) Value {
		lists := map[bool][]Value{}
		for _, l := range r.engine.locks {
			if l.r.doc.IsSameOrigin(r.doc) {
				lists[l.held] = append(lists[l.held], r.record(field{"name", str(l.name)}, field{"mode", str(l.mode)}))
			}
		}
		return r.record(field{"held", r.array(lists[true]...)}, field{"pending", r.array(lists[false]...)})
	})
}

func (r *realm) defineLock(c class[*webLock]) {
	c.text("name", func(l *webLock) string { return l.name }, nil)
	c.text("mode", func(l *webLock) string { return l.mode }, nil)
}
