package script

import (
	"slices"

	"h5i.dev/h5i/engine/internal/dom"
)

// mutationState is what waits for https://dom.spec.whatwg.org/#notify-mutation-observers.
type mutationState struct {
	observers int // made so far
	due       bool
	pending   []*mutationObserver
	shadows   []*dom.ShadowRoot
	slots     slotSignals
}

type mutationObserver struct {
	platform
	serial   int
	callback Value
	records  []*mutationRecord
	observed []*binding
	leavers  []*binding // removed nodes that it observes until the next notification
}

type registration struct {
	observer                                       *mutationObserver
	children, attributes, data, subtree, transient bool
	oldAttribute, oldData                          bool
	filter                                         []string // nil admits all
}

type mutationRecord struct {
	dom.ChildChange
	kind, name, namespace string
	old                   Value
}

func (r *realm) readRegistration(observer *mutationObserver, options dictionary) *registration {
	g := &registration{observer: observer, children: options.bool("childList"), subtree: options.bool("subtree"),
		oldAttribute: options.bool("attributeOldValue"), oldData: options.bool("characterDataOldValue")}
	if options.has("attributeFilter") {
		g.filter = append([]string{}, sequence(r, options.get("attributeFilter"), toString)...)
	}
	g.attributes = options.bool("attributes") || !options.has("attributes") && (options.has("attributeOldValue") || g.filter != nil)
	g.data = options.bool("characterData") || !options.has("characterData") && options.has("characterDataOldValue")
	if !g.children && !g.attributes && !g.data || !g.attributes && (g.oldAttribute || g.filter != nil) || !g.data && g.oldData {
		r.throwType("the options must ask for childList, attributes or characterData, and not contradict each other")
	}
	return g
}

func (o *mutationObserver) leave(bindings []*binding, transientOnly bool) {
	for _, b := range bindings {
		b.registrations = slices.DeleteFunc(b.registrations, func(g *registration) bool { return g.observer == o && (g.transient || !transientOnly) })
	}
}

func (o *mutationObserver) take() Value {
	records := o.records
	o.records = nil
	return arrayOf(o.r, records, func(record *mutationRecord) Value { return o.r.wrap("MutationRecord", record) })
}

func (r *realm) defineMutationObserver(c class[*mutationObserver]) {
	c.constructor(1, func(a args) *mutationObserver {
		r.engine.mutations.observers++
		return &mutationObserver{callback: r.callable(a.at(0)), serial: r.engine.mutations.observers}
	})
	c.action("observe", 1, func(o *mutationObserver, a args) {
		b, g := r.engine.bind(r.expectNode(a.at(0))), r.readRegistration(o, a.options(1))
		if i := slices.IndexFunc(b.registrations, func(other *registration) bool { return other.observer == o }); i >= 0 {
			b.registrations[i] = g
		} else {
			b.registrations, o.observed = append(b.registrations, g), append(o.observed, b)
		}
	})
	c.action("disconnect", 0, func(o *mutationObserver, _ args) {
		o.leave(slices.Concat(o.observed, o.leavers), false)
		o.observed, o.leavers, o.records = nil, nil, nil
	})
	c.method("takeRecords", 0, func(o *mutationObserver, _ args) Value { return o.take() })
}

func (r *realm) defineMutationRecord(c class[*mutationRecord]) {
	c.text("type", func(m *mutationRecord) string { return m.kind }, nil)
	c.node("target", func(m *mutationRecord) *dom.Node { return m.Parent })
	c.node("previousSibling", func(m *mutationRecord) *dom.Node { return m.Prev })
	c.node("nextSibling", func(m *mutationRecord) *dom.Node { return m.Next })
	c.attribute("addedNodes", func(m *mutationRecord) Value { return r.staticList(m.Added) }, nil)
	c.attribute("removedNodes", func(m *mutationRecord) Value { return r.staticList(m.Removed) }, nil)
	c.attribute("attributeName", func(m *mutationRecord) Value { return strOrNull(m.name) }, nil)
	c.attribute("attributeNamespace", func(m *mutationRecord) Value { return strOrNull(m.namespace) }, nil)
	c.attribute("oldValue", func(m *mutationRecord) Value { return orNull(m.old) }, nil)
}

// registrationsOver calls do for each registration that covers a node.
func (e *Engine) registrationsOver(target *dom.Node, do func(*registration)) {
	for n := target; n != nil && e.mutations.observers > 0; n = n.Parent {
		if b := boundTo(n); b != nil {
			for _, g := range b.registrations {
				if n == target || g.subtree {
					do(g)
				}
			}
		}
	}
}

// record is https://dom.spec.whatwg.org/#queue-a-mutation-record.
func (e *Engine) record(record mutationRecord, old func() Value, wants func(*registration) (it, oldValue bool)) {
	var told []*mutationObserver
	e.registrationsOver(record.Parent, func(g *registration) {
		wanted, wantsOld := wants(g)
		o := g.observer
		if wanted && !slices.Contains(told, o) {
			told, o.records = append(told, o), append(o.records, new(record))
			e.awaitNotification(o)
		}
		if wanted && wantsOld {
			o.records[len(o.records)-1].old = old()
		}
	})
}

func (e *Engine) recordChildren(change dom.ChildChange) {
	e.record(mutationRecord{kind: "childList", ChildChange: change}, nil, func(g *registration) (bool, bool) { return g.children, false })
}

func (e *Engine) recordAttribute(change dom.AttrChange) {
	e.record(mutationRecord{kind: "attributes", name: change.Name, namespace: change.Namespace, ChildChange: dom.ChildChange{Parent: change.Element}},
		func() Value { return optional(change.Old, change.Had) }, func(g *registration) (bool, bool) {
			return g.attributes && (g.filter == nil || change.Namespace == "" && slices.Contains(g.filter, change.Name)), g.oldAttribute
		})
}

func (e *Engine) recordData(change dom.DataChange) {
	e.record(mutationRecord{kind: "characterData", ChildChange: dom.ChildChange{Parent: change.Node}},
		func() Value { return str(change.Old) }, func(g *registration) (bool, bool) { return g.data, g.oldData })
}

// keepObserving gives a node that is being removed its transient registrations.
func (e *Engine) keepObserving(removed *dom.Node) {
	e.registrationsOver(removed.Parent, func(g *registration) {
		if g.subtree {
			b, kept := e.bind(removed), *g
			kept.transient = true
			b.registrations, g.observer.leavers = append(b.registrations, &kept), append(g.observer.leavers, b)
			e.awaitNotification(g.observer)
		}
	})
}

func (e *Engine) awaitNotification(o *mutationObserver) {
	if !slices.Contains(e.mutations.pending, o) {
		e.mutations.pending = append(e.mutations.pending, o)
	}
	e.queueNotification()
}

// queueNotification leaves it to afterTask when no script is running, since a microtask would then run at once.
func (e *Engine) queueNotification() {
	if !e.mutations.due && len(e.running) > 0 {
		e.caller().queueMicrotask(e.notifyObservers)
	}
	e.mutations.due = true
}

func (e *Engine) notifyObservers() {
	pending, shadows, slots := e.mutations.pending, e.mutations.shadows, e.mutations.slots
	e.mutations = mutationState{observers: e.mutations.observers}
	slices.SortFunc(pending, func(a, b *mutationObserver) int { return a.serial - b.serial })
	for _, o := range pending {
		o.leave(o.leavers, true)
		if o.leavers = nil; len(o.records) > 0 {
			o.r.callback(o.callback, o.object, o.take(), o.object)
		}
	}
	e.signalSlotChanges(shadows, slots)
}
