package script

import (
	"slices"
	"time"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/style"
)

const (
	// crossFadeTime is how long the default animation lasts.
	crossFadeTime = 250 * time.Millisecond
	// updateTime is how long an update may take before its transition is skipped.
	updateTime = 4 * time.Second
)

// viewTransition is https://drafts.csswg.org/css-view-transitions/#viewtransition. It keeps the order and
// the timing of the steps, and captures no picture: as with any animation, the end state shows at once.
type viewTransition struct {
	platform
	root                     *dom.Node
	update                   Value // or undefined
	updated, ready, finished promise
	types                    []string
	typeSet                  *goja.Object
	waits                    int // for the animation, and for promises given to waitUntil

	isCalled, isReady, isDone bool
}

func (r *realm) defineViewTransitionStart(c nodes) {
	c.attribute("activeViewTransition", func(n *dom.Node) Value {
		if t := r.transition; t != nil && n.Doc == r.doc {
			return t.object
		}
		return null
	}, nil)
	c.method("startViewTransition", 0, func(n *dom.Node, a args) Value {
		t := &viewTransition{update: a.at(0), updated: r.newPromise(), ready: r.newPromise(), finished: r.newPromise()}
		if !isFunction(t.update) {
			options := r.expectOptions(t.update)
			if t.update = options.get("update"); !isNullish(t.update) {
				r.callable(t.update)
			}
			if types := options.get("types"); !isNullish(types) {
				t.addTypes(sequence(r, types, toString)...)
			}
		}
		r.wrap("ViewTransition", t)
		t.updated.markHandled() // finished is rejected with it
		if r.isHidden(n.Doc) || n.Doc != r.doc {
			t.skip(r.exception("InvalidStateError", "the document is hidden"))
			return t.object
		}
		if r.transition != nil {
			r.transition.skip(r.exception("AbortError", "another view transition has started"))
		}
		r.transition, t.root = t, r.doc.Root()
		t.publish()
		r.frame.After(frameInterval, func() { r.run(t.setUp) })
		return t.object
	})
}

func (t *viewTransition) addTypes(types ...string) {
	for _, name := range types {
		if !slices.Contains(t.types, name) {
			t.types = append(t.types, name)
		}
	}
}

// publish tells the selectors :active-view-transition and :active-view-transition-type().
func (t *viewTransition) publish() {
	if t.root != nil && t.r.transition == t {
		t.root.SetViewTransition(!t.isDone, t.types)
	}
}

func (t *viewTransition) setUp() {
	if t.isDone || !t.hasUniqueNames() {
		return
	}
	t.callUpdate()
	t.r.frame.After(updateTime, func() {
		if !t.isReady {
			t.r.run(func() { t.skip(t.r.exception("TimeoutError", "the update took too long")) })
		}
	})
}

// hasUniqueNames skips the transition if two rendered elements have one view-transition-name.
func (t *viewTransition) hasUniqueNames() bool {
	view, seen := layout.Of(t.r.doc), map[string]bool{}
	for n := range t.r.doc.Node.Descendants() {
		if !n.IsElement() || !n.IsRendered() {
			continue
		}
		name := view.Style(n, style.NoPseudo).Value("view-transition-name")
		if seen[name] {
			t.skip(t.r.exception("InvalidStateError", "two elements have the view-transition-name "+name))
			return false
		}
		seen[name] = name != "" && name != "none" && name != "auto" && name != "match-element"
	}
	return true
}

func (t *viewTransition) callUpdate() {
	if t.isCalled {
		return
	}
	r := t.r
	t.isCalled = true
	result := r.promised(func() Value {
		if isNullish(t.update) {
			return undefined
		}
		return r.call(t.update, undefined)
	})
	r.then(result, func(Value) {
		t.updated.resolve(undefined)
		r.post(t.activate)
	}, func(reason Value) {
		t.updated.reject(reason)
		t.ready.markHandled()
		t.skip(reason)
	})
}

func (t *viewTransition) activate() {
	if t.isDone || !t.hasUniqueNames() {
		return
	}
	t.isReady = true
	t.ready.resolve(undefined)
	t.waits++
	t.r.frame.After(crossFadeTime, func() { t.r.run(t.endWait) })
}

func (t *viewTransition) endWait() {
	if t.waits--; t.waits == 0 && t.isReady {
		t.end()
	}
}

// skip is https://drafts.csswg.org/css-view-transitions/#skip-the-view-transition. The update still runs.
func (t *viewTransition) skip(reason Value) {
	if !t.isDone {
		t.r.post(t.callUpdate)
		t.ready.reject(reason)
		t.end()
	}
}

func (t *viewTransition) end() {
	if t.isDone {
		return
	}
	t.isDone = true
	if t.publish(); t.r.transition == t {
		t.r.transition = nil
	}
	t.finished.resolve(t.updated.value())
}

func (r *realm) defineViewTransition(c class[*viewTransition]) {
	c.attribute("updateCallbackDone", func(t *viewTransition) Value { return t.updated.value() }, nil)
	c.attribute("ready", func(t *viewTransition) Value { return t.ready.value() }, nil)
	c.attribute("finished", func(t *viewTransition) Value { return t.finished.value() }, nil)
	c.attribute("types", func(t *viewTransition) Value {
		if t.typeSet == nil {
			t.typeSet = r.wrap("ViewTransitionTypeSet", transitionTypes{t})
		}
		return t.typeSet
	}, nil)
	c.action("skipTransition", 0, func(t *viewTransition, _ args) {
		t.ready.markHandled()
		t.skip(r.exception("AbortError", "the view transition was skipped"))
	})
	c.action("waitUntil", 1, func(t *viewTransition, a args) {
		t.waits++
		settled := func(Value) { t.endWait() }
		r.then(a.at(0), settled, settled)
	})
}

type transitionTypes struct{ of *viewTransition }

func (r *realm) defineViewTransitionTypes(c class[transitionTypes]) {
	setLike(c, func(set transitionTypes) []string { return set.of.types }, func(set transitionTypes, types []string) {
		set.of.types = types
		set.of.publish()
	})
}
