package css

import (
	"slices"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/selector"
	"h5i.dev/h5i/engine/internal/style"
)

// Generation follows up what has changed, and returns a number that rises whenever anything has.
func (s *Styles) Generation() uint32 {
	s.refresh()
	return s.generation
}

func (s *Styles) refresh() {
	if s.version != s.doc.RenderVersion() {
		s.startGeneration()
	}
}

// startGeneration marks the elements that the changes since the last can have affected.
func (s *Styles) startGeneration() {
	s.contexts, s.path = nil, s.path[:0]
	round := invalidation{Styles: s, budget: 4096 + 16*s.styled}
	round.noteInteraction()
	if s.styled > 0 && !round.run() {
		s.reset()
		s.contexts = nil
	}
	s.generation++
	s.version = s.doc.RenderVersion()
	if s.counters != nil {
		s.recount()
		s.generation++ // counting has checked the elements that it then outdates
		s.version = s.doc.RenderVersion()
	}
	s.pending = pending{changes: s.changes[:0]}
}

// Outdate has an element's rules matched again when its style is next asked for.
func (s *Styles) Outdate(element *dom.Node) {
	if s.version = 0; s.counters != nil {
		s.mayCount = append(s.mayCount, element)
		s.boundPending()
	}
	s.markOutdated(element)
}

func (s *Styles) markOutdated(element *dom.Node) {
	if s.isStyled(element) && element.Marks&style.Outdated == 0 {
		element.Marks |= style.Outdated
		s.watcher.Outdated(element)
	}
}

func (s *Styles) outdateChildren(element *dom.Node) {
	for child := range element.FlatChildren() {
		s.markOutdated(child)
	}
}

// invalidation is the following up of one round of changes.
type invalidation struct {
	*Styles
	budget   int // of steps, past which it is cheaper to start afresh
	done     map[visit]bool
	searched []*dom.Node // in which :has may find something else
}

// visit is a piece of work that need not be done twice.
type visit struct {
	change
	reach *reach
}

func (v *invalidation) isFirst(work visit) bool {
	if v.done == nil {
		v.done = map[visit]bool{}
	}
	if v.done[work] {
		return false
	}
	v.done[work] = true
	return true
}

func (v *invalidation) spend() bool {
	v.budget--
	return v.budget > 0
}

// run reports whether it got to the end.
func (v *invalidation) run() bool {
	v.learnAll()
	if v.isIntricate || !v.compareScopes() {
		return false
	}
	v.tracker.Recheck(v.contextOf, v.featureChanged)
	for _, c := range v.changes {
		if c.node.IsConnected() && c.node.Doc == v.doc {
			v.follow(c)
		}
	}
	for i := 0; i < len(v.searched); i++ {
		for n := v.searched[i]; n != nil && v.isFirst(visit{change: change{kind: ofDescendants, node: n}}); n = n.ParentOrHost() {
			v.tracker.RecheckAround(n, v.contextOf, v.featureChanged)
		}
	}
	for _, c := range v.changedBlocks {
		v.blockChanged(c)
	}
	return v.budget > 0
}

func (v *invalidation) follow(c change) {
	switch c.kind {
	case ofElement:
		v.featureChanged(c.node, c.feature)
	case fromHereOn:
		for ; c.node != nil && v.isFirst(visit{change: c}); c.node = c.node.NextElementSibling() {
			v.featureChanged(c.node, c.feature)
		}
	case upToHere:
		for ; c.node != nil && v.isFirst(visit{change: c}); c.node = c.node.PrevElementSibling() {
			v.featureChanged(c.node, c.feature)
		}
	case ofSubtree:
		for n := range c.node.ShadowIncluding() {
			if n.IsElement() && v.spend() {
				v.featureChanged(n, c.feature)
			}
		}
	case allInside:
		v.outdate(c.node, true)
	case ofDescendants:
		v.searched = append(v.searched, c.node)
	case ofSlotted:
		if v.isStyled(c.node) && v.isFirst(visit{change: c}) {
			v.refillSlots(c.node)
		}
	}
}

func (v *invalidation) featureChanged(element *dom.Node, feature selector.Key) {
	v.apply(element, v.reaches[trigger{feature, 0}])
	if feature > selector.Presence {
		return
	}
	for _, key := range selector.AppendKeys(make([]selector.Key, 0, 16), element) {
		v.apply(element, v.reaches[trigger{feature, key}])
	}
}

func (v *invalidation) apply(element *dom.Node, r *reach) {
	if r == nil {
		return
	}
	if r.self {
		v.outdate(element, r.isDeep)
	}
	if r.inHas {
		v.searched = append(v.searched, element.Parent)
	}
	if r.inside.isEmpty() && r.inShadow.isEmpty() && r.siblings == 0 || !v.isFirst(visit{change{node: element}, r}) {
		return
	}
	v.outdateInside(element, &r.inside, r.isDeep)
	if shadow := element.ShadowRoot(); shadow != nil && v.isStyled(element) {
		v.outdateAmong(shadow.Node, &r.inShadow, r.isDeep)
	}
	if r.after.isEmpty() && r.insideAfter.isEmpty() {
		return
	}
	sibling := element.NextElementSibling()
	for count := 0; count < r.siblings && sibling != nil && v.spend(); count, sibling = count+1, sibling.NextElementSibling() {
		if r.siblings == selector.Far && !v.isFirst(visit{change{kind: fromHereOn, node: sibling}, r}) {
			return
		}
		if r.after.include(sibling) {
			v.outdate(sibling, r.isDeep)
		}
		v.outdateInside(sibling, &r.insideAfter, r.isDeep)
	}
}

func (v *invalidation) outdateInside(element *dom.Node, wanted *targets, isDeep bool) {
	if v.isStyled(element) {
		v.outdateAmong(element, wanted, isDeep)
	}
}

// outdateAmong marks the wanted descendants of a node, in its own tree.
func (v *invalidation) outdateAmong(root *dom.Node, wanted *targets, isDeep bool) {
	if wanted.isEmpty() {
		return
	}
	for n := range v.styledIn(root) {
		if wanted.include(n) {
			v.outdate(n, isDeep)
		}
	}
}

// styledIn yields the descendants of a node that have been styled, while the budget lasts.
func (v *invalidation) styledIn(root *dom.Node) func(yield func(*dom.Node) bool) {
	return func(yield func(*dom.Node) bool) {
		for n := root.FirstChild; n != nil; {
			if !v.isStyled(n) {
				n = n.NextAfterSubtree(root)
			} else if v.spend() && yield(n) {
				n = n.Next(root)
			} else {
				return
			}
		}
	}
}

func (v *invalidation) outdate(element *dom.Node, withFlatDescendants bool) {
	if !v.isStyled(element) {
		return
	}
	if v.markOutdated(element); v.counters != nil {
		v.mayCount = append(v.mayCount, element)
	}
	if withFlatDescendants && v.spend() {
		for child := range element.FlatChildren() {
			v.outdate(child, true)
		}
	}
}

// refillSlots follows up a change to what a host's slots show. One that shows something hides its own children.
func (v *invalidation) refillSlots(host *dom.Node) {
	v.mustRecount = true
	for slot := range host.ShadowRoot().Node.Descendants() {
		if slot.Tag() != atom.Slot {
			continue
		}
		for fallback := range slot.Children() {
			v.unstyleSubtree(fallback)
		}
		v.watcher.ContentChanged(slot, nil)
	}
}

// The states that the document holds for its elements, in the order of their features.
const numInteractions = selector.Target - selector.Hover + 1

// noteInteraction finds which elements have gained or lost the pointer, the focus or the fragment.
func (v *invalidation) noteInteraction() {
	doc, flat := v.doc, (*dom.Node).FlatParent
	hosts := func(n *dom.Node) *dom.Node { return n.Root().ParentOrHost() }
	alone := func(*dom.Node) *dom.Node { return nil }
	v.moveState(selector.Hover, doc.Hovered, flat)
	v.moveState(selector.Active, doc.Active, flat)
	v.moveState(selector.Focus, doc.Focused, hosts)
	v.moveState(selector.FocusWithin, doc.Focused, flat)
	v.moveState(selector.Target, doc.Target, alone)
}

// moveState gives a state to an element and those that outer leads to, and takes it from all others.
func (v *invalidation) moveState(feature selector.Key, element *dom.Node, outer func(*dom.Node) *dom.Node) {
	now := make([]*dom.Node, 0, 32)
	for n := element; n.IsElement(); n = outer(n) {
		now = append(now, n)
	}
	held := &v.interaction[feature-selector.Hover]
	lost, gained := *held, now
	for len(lost) > 0 && len(gained) > 0 && lost[len(lost)-1] == gained[len(gained)-1] {
		lost, gained = lost[:len(lost)-1], gained[:len(gained)-1]
	}
	if len(lost)+len(gained) == 0 {
		return
	}
	// A host that takes the focus from inside itself keeps :focus, but may now match :focus-visible.
	for _, n := range slices.Concat(lost, gained, now[:min(1, len(now))], (*held)[:min(1, len(*held))]) {
		v.changes = append(v.changes, change{ofElement, feature, n})
	}
	*held = append((*held)[:0], now...)
}
