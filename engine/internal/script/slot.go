package script

import (
	"slices"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/page"
)

func (r *realm) defineSlot(c nodes) {
	assigned := func(slot *dom.Node, a args) []*dom.Node {
		if a.options(0).bool("flatten") {
			return flattened(slot)
		}
		return slices.Clone(slot.AssignedNodes())
	}
	c.method("assignedNodes", 0, func(slot *dom.Node, a args) Value { return arrayOf(r, assigned(slot, a), r.node) })
	c.method("assignedElements", 0, func(slot *dom.Node, a args) Value {
		return arrayOf(r, slices.DeleteFunc(assigned(slot, a), (*dom.Node).IsText), r.node)
	})
	c.action("assign", 0, func(slot *dom.Node, a args) {
		given := sequence(r, r.array(a...), r.expectNode)
		for _, other := range elementsWhere(slot.Root(), func(n *dom.Node) bool { return len(n.ManualNodes()) > 0 }) {
			other.AssignManually(slices.DeleteFunc(other.ManualNodes(), func(n *dom.Node) bool { return slices.Contains(given, n) }))
		}
		slot.AssignManually(given)
		r.engine.slotsMayChange(slot)
	})
}

// flattened is https://dom.spec.whatwg.org/#find-flattened-slotables.
func flattened(slot *dom.Node) (shown []*dom.Node) {
	if slot.Root().AsShadowRoot() == nil {
		return nil
	}
	for n := range slot.FlatChildren() {
		if n.Tag() == atom.Slot && n.Root().AsShadowRoot() != nil {
			shown = append(shown, flattened(n)...)
		} else if n.IsElement() || n.IsText() {
			shown = append(shown, n)
		}
	}
	return shown
}

// slotsMayChange notes the shadow trees that a change at n can touch. Their
// slots are compared later, once for any number of changes.
func (e *Engine) slotsMayChange(n *dom.Node) {
	if !n.Doc.HasShadowTrees() {
		return
	}
	for _, shadow := range [...]*dom.ShadowRoot{n.ShadowRoot(), n.Root().AsShadowRoot()} {
		if shadow != nil && !slices.Contains(e.mutations.shadows[max(0, len(e.mutations.shadows)-4):], shadow) {
			e.mutations.shadows = append(e.mutations.shadows, shadow)
			e.queueNotification()
		}
	}
}

// slotSignals are the changes to slots that a later comparison would miss, since they may be undone by then.
type slotSignals struct {
	slots []*dom.Node
	names map[slotName]bool
}

type slotName struct {
	shadow *dom.ShadowRoot
	name   string
}

// signalSlotsOf notes a change of a host's children, or of what a slot shows for want of any.
func (e *Engine) signalSlotsOf(change dom.ChildChange) {
	parent, signals := change.Parent, &e.mutations.slots
	if parent.Tag() == atom.Slot && isInShadowTree(parent) && len(parent.AssignedNodes()) == 0 {
		signals.slots = append(signals.slots, parent)
	}
	if parent.ShadowRoot() == nil {
		return
	}
	for _, child := range slices.Concat(change.Added, change.Removed) {
		if child.IsElement() || child.IsText() {
			e.signalSlotsNamed(parent.ShadowRoot(), child.Attr("slot"))
		}
	}
}

// signalSlotsNamed notes that the nodes for some names have changed. The shadow root may be nil.
func (e *Engine) signalSlotsNamed(shadow *dom.ShadowRoot, names ...string) {
	signals := &e.mutations.slots
	if shadow == nil || shadow.ManualSlots {
		return
	}
	if signals.names == nil {
		signals.names = map[slotName]bool{}
	}
	for _, name := range names {
		signals.names[slotName{shadow, name}] = true
	}
}

// signalLeavingSlots notes the slots that are about to leave a shadow tree with something in them.
func (e *Engine) signalLeavingSlots(root *dom.Node) {
	if !root.IsElement() || !isInShadowTree(root) {
		return
	}
	for n := root; n != nil; n = n.Next(root) {
		if n.Tag() == atom.Slot && len(n.AssignedNodes()) > 0 {
			e.mutations.slots.slots = append(e.mutations.slots.slots, n)
		}
	}
}

func (e *Engine) signalSlotChanges(shadows []*dom.ShadowRoot, signals slotSignals) {
	changed := signals.slots
	for _, shadow := range shadows {
		for _, slot := range elementsWhere(shadow.Node, hasTag(atom.Slot)) {
			name := slotName{shadow, slot.Attr("name")}
			if signals.names[name] || !slices.Equal(e.caller().stateOf(slot).assigned, slot.AssignedNodes()) {
				changed = append(changed, slot)
			}
			delete(signals.names, name) // only the first slot of a name gets its nodes
		}
	}
	for _, slot := range changed {
		e.caller().stateOf(slot).assigned = slot.AssignedNodes()
	}
	told := map[*dom.Node]bool{}
	for _, slot := range changed {
		if !told[slot] {
			told[slot] = true
			e.dispatchAt(slot, boundTo(slot).r.eventFor(page.Event{Type: "slotchange"}))
		}
	}
}
