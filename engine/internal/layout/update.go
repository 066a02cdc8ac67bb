package layout

import (
	"slices"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/style"
)

// updateBoxes brings the box tree up to date, and reports whether it needs laying out.
func (v *View) updateBoxes() bool {
	for _, content := range v.foreign {
		v.release(content.root)
	}
	v.foreign = nil
	v.restyleOutdated()
	v.noteViewportChanges()
	if v.root != nil && !v.isStale {
		return false
	}
	v.isUpdated = v.root != nil
	v.closeFolds(0)
	// Vertical writing turns the boxes to lay them out and then turns them back, which they cannot go through twice.
	for v.root != nil && v.turned == nil && len(v.unsorted) > 0 {
		v.renewStale()
		v.restyleOutdated()
	}
	if v.root != nil && v.turned == nil {
		v.buildRoot()
	}
	if v.root == nil || v.turned != nil {
		v.dropBoxes()
		v.isUpdated = false
		v.buildRoot()
	}
	v.isStale = len(v.unsorted) > 0
	return true
}

func (v *View) restyleOutdated() {
	for i := 0; i < len(v.outdated); i++ {
		element := v.outdated[i]
		r := v.known(element)
		if r == nil {
			continue
		}
		r.isQueued = false
		if basic := element.Style(); r.isPlaced && basic != nil && (basic.Display != style.None || r.style != nil) {
			v.styleOf(element, style.NoPseudo)
		}
	}
	clear(v.outdated)
	v.outdated = v.outdated[:0]
}

// noteViewportChanges marks the elements that have entered or left the top layer, or given or taken back their overflow.
func (v *View) noteViewportChanges() {
	if source := v.overflowSource(); source != v.overflowFrom {
		v.markStale(source, 0)
		v.markStale(v.overflowFrom, 0)
		v.overflowFrom = source
	}
	if slices.Equal(v.topLayer, v.doc.TopLayer) {
		return
	}
	for _, element := range slices.Concat(v.topLayer, v.doc.TopLayer) {
		if slices.Contains(v.topLayer, element) != slices.Contains(v.doc.TopLayer, element) && v.known(element) != nil {
			v.discard(element)
			v.placeChanged(element)
		}
	}
	v.topLayer, v.isStale = slices.Clone(v.doc.TopLayer), true
}

// renewStale makes the stale boxes again, the deepest first, so that each finds its children ready.
func (v *View) renewStale() {
	var levels [][]*dom.Node
	sort := func() {
		for _, element := range v.unsorted {
			depth := 0
			for n := element.FlatParent(); n.IsElement(); n = n.FlatParent() {
				depth++
			}
			levels = append(levels, make([][]*dom.Node, max(0, depth+1-len(levels)))...)
			levels[depth] = append(levels[depth], element)
		}
		v.unsorted = v.unsorted[:0]
	}
	for sort(); len(levels) > 0; sort() {
		depth := len(levels) - 1
		level := levels[depth]
		levels = levels[:depth]
		for _, element := range level {
			v.renew(element, depth)
		}
	}
}

// standing is all about a box that decides how its parent holds it.
type standing struct {
	kind                        Kind
	role                        role
	floats, isAbsolute, spans   bool
	hasRatio, needsParentHeight bool
	order                       int
	counts                      bool
	nextNumber                  int
}

func (v *View) standingOf(b *Box) standing {
	t, counts := v.tallies[b.Node]
	return standing{b.Kind, b.role, b.floats, b.isAbsolute, b.spansColumns(), b.hasRatio(), b.needsParentHeight(), b.order(), counts, t.next}
}

// renew makes one element's box again where it is, or leaves that to its parent.
func (v *View) renew(element *dom.Node, depth int) {
	pending, isMarked := v.stale[element]
	delete(v.stale, element)
	r := v.known(element)
	if !isMarked || r == nil || !r.isPlaced {
		return
	}
	box := r.box
	if box == nil {
		if delete(v.foldOf, element); r.style != nil && r.style.Display != style.None {
			v.placeChanged(element)
		}
		return
	}
	before, static, s := v.standingOf(box), box.static, box.Style
	if refiller := (builder{View: v, depth: depth + 1}); !refiller.refill(box, pending.keep) {
		b := builder{View: v, depth: depth, list: newNumbering()}
		if t, counts := v.tallies[element]; counts {
			b.list.next, b.list.step = t.first, t.step
		}
		b.rebuild(element)
	}
	if v.standingOf(box) != before {
		v.placeChanged(element)
	}
	v.refoldAround(box)
	now := box.Style
	staysPut := s.DisplayText == now.DisplayText && s.Direction == now.Direction && s.AlignSelf == now.AlignSelf && s.JustifySelf == now.JustifySelf
	if box.isAbsolute {
		box.own().static = static
	}
	staysOutOfFlow := before.isAbsolute && box.isAbsolute && staysPut
	box.outdateAncestors(!staysOutOfFlow)
}

// cut forgets all that b knows of its children from some index on.
func (b *Box) cut(index int) {
	b.outdate(index - 1) // which becomes the last, or ceases to be
	b.cutParts(index)
	b.forgetTraits(index)
}

// forgetTraits undoes what append has noted of b's children from some index on.
func (b *Box) forgetTraits(index int) {
	if int(b.ratioFrom) > index {
		b.ratioFrom = 0
	}
	if int(b.relativeFrom) > index {
		b.relativeFrom = 0
	}
}

// cutParts keeps the parts up to the last block among so many children.
func (b *Box) cutParts(index int) {
	b.collected = 0
	for ; len(b.parts) > 0; b.parts = b.parts[:len(b.parts)-1] {
		if block := b.parts[len(b.parts)-1].block; block != nil && block.Parent == b && int(block.index) < index {
			b.collected = block.index + 1
			return
		}
	}
}

// outdateAncestors tells the boxes around b that it has changed. What is out of the flow moves nothing outside itself.
func (b *Box) outdateAncestors(movesOthers bool) {
	isInLine := b.Kind >= Inline
	for ; b.Parent != nil; b = b.Parent {
		outer, index := b.Parent, int(b.index)
		if !movesOthers {
			outer.unfinish(index)
			continue
		}
		if outer.outdate(index); isInLine && outer.Kind < Inline {
			outer.cutParts(index)
			isInLine = false
		}
		movesOthers = !outer.isAbsolute
	}
}
