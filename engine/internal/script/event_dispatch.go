package script

import (
	"slices"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
)

// pathStep is one stop of an event: a node, or else other. Nodes are bound only if they listen.
type pathStep struct {
	node            *dom.Node
	other           *eventTarget
	inShadowTree    bool
	target, related *dom.Node // as this stop sees them
}

func (e *Engine) targetAt(step pathStep) *eventTarget {
	if step.node == nil {
		return step.other
	}
	return &e.bind(step.node).eventTarget
}

// holds reports whether root is a shadow-including inclusive ancestor of n.
func holds(root, n *dom.Node) bool {
	for n != nil && n != root {
		n = n.ParentOrHost()
	}
	return n != nil
}

// retarget is https://dom.spec.whatwg.org/#retarget. Either node may be nil.
func retarget(n, against *dom.Node) *dom.Node {
	for n != nil && n.Doc.HasShadowTrees() {
		shadow := n.Root().AsShadowRoot()
		if shadow == nil || holds(shadow.Node, against) {
			break
		}
		n = shadow.Host
	}
	return n
}

// isClosedTo is https://dom.spec.whatwg.org/#concept-closed-shadow-hidden.
func isClosedTo(n, viewer *dom.Node) bool {
	shadow := n.Root().AsShadowRoot()
	return shadow != nil && !holds(shadow.Node, viewer) && (shadow.Closed || isClosedTo(shadow.Host, viewer))
}

func (e *Engine) eventPath(origin *dom.Node, ev *event) (path []pathStep) {
	var related *dom.Node
	if ev.related != nil {
		related = ev.related.node
	}
	target, hasShadows := origin, origin.Doc.HasShadowTrees()
	for n := origin; n != nil; {
		seenRelated := retarget(related, n)
		if seenRelated == target && (target != origin || related != origin) {
			return path
		}
		// Browsers keep a form's events from another form around it.
		if n != origin && n.Tag() == atom.Form && origin.Tag() == atom.Form && (ev.kind == "submit" || ev.kind == "reset") {
			return path
		}
		path = append(path, pathStep{node: n, target: target, related: seenRelated, inShadowTree: isInShadowTree(n)})
		switch shadow := n.AsShadowRoot(); {
		case hasShadows && n.AssignedSlot() != nil:
			n = n.AssignedSlot()
		case shadow == nil:
			n = n.Parent
		case target.Root() != n:
			n = shadow.Host
		case !ev.is(composed):
			return path
		default:
			n, target = shadow.Host, shadow.Host
		}
	}
	last := path[len(path)-1]
	if r := e.realms[e.group.FrameOf(origin.Doc)]; r != nil && last.node.Type == dom.DocumentNode && ev.kind != "load" {
		path = append(path, pathStep{other: &r.eventTarget, target: last.target, related: last.related})
	}
	return path
}

// dispatch is https://dom.spec.whatwg.org/#concept-event-dispatch. It reports whether the event was not cancelled.
func (t *eventTarget) dispatch(ev *event) bool {
	if t.node != nil {
		return t.r.engine.dispatchAt(t.node, ev)
	}
	if ev.target = t; ev.related != nil && ev.related.node != nil {
		ev.related = &t.r.engine.bind(retarget(ev.related.node, nil)).eventTarget
	}
	path := []pathStep{{other: t}}
	for above := t.parent; above != nil; above = above.parent {
		path = append(path, pathStep{other: above})
	}
	return t.r.engine.walk(ev, path)
}

func (e *Engine) dispatchAt(n *dom.Node, ev *event) bool {
	path := e.eventPath(n, ev)
	if len(path) == 0 {
		ev.target, ev.related = nil, nil
		return !ev.is(canceled)
	}
	// Scrolling waits only for a page that has said that it may cancel it.
	switch {
	case !ev.is(trusted) || !ev.is(cancelable):
	case ev.kind == "wheel":
		ev.set(cancelable, mayCancel(path, "wheel", "mousewheel"))
	case ev.kind == "touchstart" || ev.kind == "touchmove":
		ev.set(cancelable, mayCancel(path, "touchstart", "touchmove"))
	}
	// What is left in the event must not lead into a shadow tree.
	last := path[len(path)-1]
	hidden := isInShadowTree(last.target) || isInShadowTree(last.related)
	proceed := e.walk(ev, path)
	if hidden {
		ev.target, ev.related = nil, nil
	} else if ev.object != nil {
		e.setTargets(ev, last)
	}
	return proceed
}

func isInShadowTree(n *dom.Node) bool {
	return n != nil && n.Doc.HasShadowTrees() && n.Root().AsShadowRoot() != nil
}

// mayCancel reports whether a path has a listener for one of some events that is not passive.
func mayCancel(path []pathStep, kinds ...string) bool {
	isActive := func(l *listener) bool { return !l.passive && slices.Contains(kinds, l.kind) }
	return slices.ContainsFunc(path, func(step pathStep) bool { return step.hasListener(isActive) })
}

func (step pathStep) hasListener(matches func(*listener) bool) bool {
	t := step.other
	if t == nil && step.node.Binding != nil {
		t = &boundTo(step.node).eventTarget
	}
	return t != nil && slices.ContainsFunc(t.listeners, matches)
}

func (e *Engine) setTargets(ev *event, step pathStep) {
	if step.target != nil {
		ev.target = &e.bind(step.target).eventTarget
	}
	if step.related != nil {
		ev.related = &e.bind(step.related).eventTarget
	}
}

func (e *Engine) walk(ev *event, path []pathStep) bool {
	const capturing, atTarget, bubbling = 1, 2, 3
	ev.path = path
	ev.flags |= dispatching
	defer func() {
		ev.flags &^= dispatching | stopped | stoppedImmediately
		ev.path, ev.current, ev.phase = nil, nil, 0
	}()
	handlerName := "on" + ev.kind
	visit := func(step pathStep, phase int) {
		if ev.phase = phase; step.node == step.target && (step.node != nil || step == path[0]) {
			ev.phase = atTarget
		}
		unheard := step.node != nil && step.node.Binding == nil && !step.node.HasAttr(handlerName)
		if !unheard && !ev.is(stopped) && (ev.phase != bubbling || ev.is(bubbles)) {
			e.invoke(ev, step, phase == capturing)
		}
	}
	for _, step := range slices.Backward(path) {
		visit(step, capturing)
	}
	for _, step := range path {
		visit(step, bubbling)
	}
	return !ev.is(canceled)
}

func (e *Engine) invoke(ev *event, step pathStep, capture bool) {
	t := e.targetAt(step)
	if kind, legacy := ev.kind, legacyName(ev.kind); legacy != "" && ev.is(trusted) && !t.listensTo(kind) {
		ev.kind = legacy
		defer func() { ev.kind = kind }()
	}
	for _, l := range t.listeners {
		if l.kind != ev.kind || l.capture != capture || l.removed || ev.is(stoppedImmediately) {
			continue
		}
		if l.once {
			t.remove(l)
		}
		e.setTargets(ev, step)
		ev.current = t
		ev.set(inPassive, l.passive)
		t.r.homeOf(l.callback).callListener(t, l, ev, step.inShadowTree)
		ev.set(inPassive, false)
	}
}

func (r *realm) callListener(t *eventTarget, l *listener, ev *event, inShadowTree bool) {
	outer := r.currentEvent
	defer func() { r.currentEvent = outer }()
	if !inShadowTree {
		r.currentEvent = r.eventAsSeen(ev)
	}
	switch {
	case l.isHandler:
		t.r.callHandler(t, l, ev)
	case isFunction(l.callback):
		r.callback(l.callback, r.targetAsSeen(t), r.eventAsSeen(ev))
	default:
		r.run(func() { r.call(optionsOf(l.callback).get("handleEvent"), l.callback, r.eventAsSeen(ev)) })
	}
}

// dispatchFromScript adds the activation behaviour that the page gives its own clicks.
func (r *realm) dispatchFromScript(t *eventTarget, ev *event) bool {
	if t.node == nil || ev.kind != "click" || !r.engine.definitions[ev.class].inherits(r.engine.definitions["MouseEvent"]) {
		return t.dispatch(ev)
	}
	if forms.Disabled(t.node) && forms.ButtonType(t.node) != "" {
		return true
	}
	finish := r.page.BeginActivation(t.node, ev.is(bubbles), false)
	proceed := t.dispatch(ev)
	finish(proceed)
	return proceed
}
