package editing

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
)

// maxSteps is how many edits can be undone.
const maxSteps = 200

// history is a document's edits, the latest last. Taking a step from one list puts its inverse on the other.
type history struct {
	done, undone []*step
	isOpen       bool // the last step is typing, which more typing joins
}

// step is how to take back one edit.
type step struct {
	target        *dom.Node
	before, after fieldState // of a field

	reverts        []func() // of a region, to be called from last to first
	wasAt, endedAt ends
}

type ends struct{ anchor, focus dom.Point }

func endsOf(doc *dom.Document) ends { return ends{doc.Selection().Anchor(), doc.Selection().Focus()} }

// open returns the step that an edit joins, or nil.
func (h *history) open(target *dom.Node, kind Kind) *step {
	if last := len(h.done) - 1; h.isOpen && last >= 0 && kind.isTyping() && h.done[last].target == target {
		return h.done[last]
	}
	return nil
}

func (h *history) add(s *step, kind Kind) {
	h.done = append(h.done, s)
	h.done = slices.Delete(h.done, 0, max(0, len(h.done)-maxSteps))
	h.undone, h.isOpen = nil, kind.isTyping()
}

func (h *history) addField(field *dom.Node, kind Kind, before fieldState) {
	if last := h.open(field, kind); last != nil && last.after == before {
		last.after = stateOfField(field)
		return
	}
	h.add(&step{target: field, before: before, after: stateOfField(field)}, kind)
}

func (h *history) forget(target *dom.Node) {
	concerns := func(s *step) bool { return s.target == target }
	h.done, h.undone = slices.DeleteFunc(h.done, concerns), slices.DeleteFunc(h.undone, concerns)
	h.isOpen = false
}

// record makes a change to a region, and keeps how to take it back.
func (e *Editor) record(host *dom.Node, kind Kind, change func()) (changed bool) {
	wasAt := endsOf(e.doc)
	reverts := recorded(e.doc.World, change)
	if len(reverts) == 0 {
		return false
	}
	if last := e.history.open(host, kind); last != nil && last.endedAt == wasAt {
		last.reverts, last.endedAt = append(last.reverts, reverts...), endsOf(e.doc)
	} else {
		e.history.add(&step{target: host, reverts: reverts, wasAt: wasAt, endedAt: endsOf(e.doc)}, kind)
	}
	return true
}

func (h *history) lists(kind Kind) (from, to *[]*step) {
	if kind == Undo {
		return &h.done, &h.undone
	}
	return &h.undone, &h.done
}

// isStale reports whether script has since removed the target, locked it or replaced its value.
func (s *step) isStale() bool {
	if !s.target.IsConnected() || !forms.ReadWrite(s.target) {
		return true
	}
	return forms.IsTextField(s.target) && (s.target.Control().Secret || forms.RawValue(s.target) != s.after.value)
}

// Revertible returns the field or editing host that Undo or Redo would change, or nil.
func (e *Editor) Revertible(kind Kind) *dom.Node {
	from, _ := e.history.lists(kind)
	for len(*from) > 0 {
		last := (*from)[len(*from)-1]
		if !last.isStale() {
			return last.target
		}
		e.history.forget(last.target)
	}
	return nil
}

// Revert does Undo or Redo, and returns what it changed, or nil.
func (e *Editor) Revert(kind Kind) *dom.Node {
	if e.Revertible(kind) == nil {
		return nil
	}
	from, to := e.history.lists(kind)
	s := (*from)[len(*from)-1]
	*from = (*from)[:len(*from)-1]
	inverse := &step{target: s.target, before: s.after, after: s.before, wasAt: s.endedAt, endedAt: s.wasAt}
	if forms.IsTextField(s.target) {
		s.before.restore(s.target)
	} else {
		inverse.reverts = recorded(e.doc.World, s.revertRegion)
	}
	*to = append(*to, inverse)
	e.history.isOpen = false
	return s.target
}

func (s *step) revertRegion() {
	for _, revert := range slices.Backward(s.reverts) {
		revert()
	}
	if s.wasAt.anchor.Check() == nil && s.wasAt.focus.Check() == nil {
		s.target.Doc.Selection().Set(s.wasAt.anchor, s.wasAt.focus)
	}
}

// recorder notes how to take back each change to a tree. Script may change the tree meanwhile, so each revert looks first.
type recorder struct {
	dom.Unobservant
	reverts *[]func() // nil unless an edit is under way
}

func recorded(world *dom.World, change func()) (reverts []func()) {
	r, found := dom.FindObserver[*recorder](world)
	if !found {
		r = new(recorder)
		world.Observe(r)
	}
	outer := r.reverts
	r.reverts = &reverts
	defer func() { r.reverts = outer }()
	change()
	return reverts
}

func (r *recorder) note(revert func()) { *r.reverts = append(*r.reverts, revert) }

func (r *recorder) Inserted(n *dom.Node) {
	if r.reverts == nil {
		return
	}
	parent := n.Parent
	r.note(func() {
		if n.Parent == parent {
			n.Remove()
		}
	})
}

func (r *recorder) Removing(n *dom.Node) {
	if r.reverts == nil {
		return
	}
	parent, next := n.Parent, n.NextSibling
	r.note(func() {
		if n.Parent == nil && parent.CheckInsert(n, next) == nil {
			parent.InsertBefore(n, next)
		}
	})
}

func (r *recorder) DataChanged(change dom.DataChange) {
	if r.reverts == nil {
		return
	}
	// A copy, or each key would keep the whole text.
	n, start, removed, inserted := change.Node, change.Start, strings.Clone(change.Old[change.Start:change.End]), change.Inserted
	r.note(func() {
		if start <= len(n.Data()) && strings.HasPrefix(n.Data()[start:], inserted) {
			n.ReplaceData(start, start+len(inserted), removed)
		}
	})
}

func (r *recorder) AttrChanged(change dom.AttrChange) {
	if r.reverts == nil {
		return
	}
	r.note(func() {
		if change.Had {
			change.Element.SetAttr(change.Name, change.Old)
		} else {
			change.Element.RemoveAttr(change.Name)
		}
	})
}
