package layout

import (
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// staleness is what has changed since the boxes were last brought up to date.
type staleness struct {
	outdated []*dom.Node // elements whose styles may have
	stale    map[*dom.Node]refill
	unsorted []*dom.Node // those of stale that are not yet in line
	isStale  bool        // anything in the box tree has
}

// refill is how much of an element's box still holds.
type refill struct {
	keep   int       // so many of its children; with none, not even the box itself
	latest *dom.Node // the child that changed last
}

// watcher hears from the cascade what has changed. It only takes notes, since the tree is in the middle of a change.
type watcher struct{ *View }

func (w watcher) Reset() { w.kept = kept{} }

func (w watcher) Forget(n *dom.Node) {
	w.forget(n)
	if n.IsElement() {
		delete(w.stale, n)
	}
}

func (w watcher) Outdated(element *dom.Node) { w.markOutdated(element) }

func (w watcher) AtRulesChanged() {
	w.keyframes = nil
	for r := range w.all {
		if r.style != nil && r.style.HasAnimation() {
			w.markOutdated(r.node)
		}
	}
	for of, p := range w.pseudos {
		if p.style != nil && p.style.HasAnimation() {
			w.markOutdated(of.node)
		}
	}
}

func (w watcher) Altered(element *dom.Node) {
	w.markStale(element, 0)
	w.tellAncestors(element.Parent)
}

func (w watcher) ContentChanged(element, past *dom.Node) {
	w.contentChanged(element, past)
	w.tellAncestors(element)
}

// tellAncestors marks the elements, from one outwards, that read their descendants without giving them boxes.
func (v *View) tellAncestors(element *dom.Node) {
	for n := element; n.IsElement() && v.count > 0; n = n.Parent {
		switch n.Tag() {
		case atom.Select:
			v.markStale(n, 0)
		case atom.Picture:
			for child := range n.Children() {
				v.markStale(child, 0)
			}
		}
		if n.Tag() == atom.Bdi || infra.EqualFold(n.Attr("dir"), "auto") {
			v.cascade.Outdate(n)
		}
	}
}

func (v *View) markOutdated(element *dom.Node) {
	r := v.known(element)
	if r == nil {
		return
	}
	if r.isOutdated = true; r.isPlaced && !r.isQueued {
		r.isQueued, v.outdated = true, append(v.outdated, element)
	}
}

// markStale has an element's box made again, but for so many of its children.
func (v *View) markStale(element *dom.Node, keep int) {
	if r := v.known(element); r == nil || !r.isPlaced {
		return
	}
	pending, isMarked := v.stale[element]
	if isMarked {
		keep = min(keep, pending.keep)
	} else {
		v.unsorted = append(v.unsorted, element)
	}
	v.stale, v.isStale = with(v.stale, element, refill{keep, pending.latest}), true
}

// contentChanged marks an element whose children have changed past one of them, or for nil anywhere.
func (v *View) contentChanged(element, past *dom.Node) {
	if element.Type == dom.DocumentNode {
		v.isStale = true
		return
	}
	box := v.boxOf(styled{node: element})
	if box == nil || past == nil {
		v.markStale(element, 0)
		return
	}
	if past != v.stale[element].latest { // which is already in the part to be made again
		v.markStale(element, v.childrenUpTo(box, past))
	}
	if pending, isMarked := v.stale[element]; isMarked {
		v.stale[element] = refill{pending.keep, past.NextSibling}
	}
}

// childrenUpTo returns how many of a box's children come before the end of a node, counting only as far as an element's own.
func (v *View) childrenUpTo(box *Box, n *dom.Node) int {
	const farthest = 32
	box = box.holder()
	for steps := 0; n != nil && steps < farthest; n, steps = n.PrevSibling, steps+1 {
		if child := v.boxOf(styled{node: n}); child != nil && child.Parent == box && n.IsElement() {
			return int(child.index) + 1
		}
	}
	return 0
}

// placeChanged marks the parent of an element whose box comes, goes, or must be held in another way.
func (v *View) placeChanged(element *dom.Node) {
	if parent := element.FlatParent(); parent != nil {
		v.contentChanged(parent, element.PrevSibling)
	}
}

// restyled marks what depends on the style that an element has just been given in place of another, or of none.
func (v *View) restyled(r *record, before *cssvalue.Style) {
	element, now := r.node, r.style
	if before != nil && before != now {
		for child := range element.FlatChildren() {
			if c := v.known(child); c != nil && c.style != nil && !c.style.HoldsUnder(now) {
				v.markOutdated(child)
			}
		}
	}
	pseudosChanged := v.restylePseudos(r, r.isPlaced && before == now)
	switch {
	case !r.isPlaced || now.Display == style.None && (before == nil || before.Display == style.None):
	case before == nil || !isSameContext(before, now):
		v.discard(element)
		v.placeChanged(element)
	case before != now || pseudosChanged:
		v.markStale(element, 0)
	}
}

// isSameContext reports whether the boxes in an element mean the same under either of two styles.
func isSameContext(a, b *cssvalue.Style) bool {
	return a.Display == b.Display && isOldFlexbox(a) == isOldFlexbox(b) && (kindOf(a.Display) != Table || a.BorderCollapse == b.BorderCollapse)
}

// restylePseudos drops the styles of an element's pseudo-elements. If it compares, it reports whether any has changed, come or gone.
func (v *View) restylePseudos(r *record, compares bool) (changed bool) {
	for pseudo := style.Before; pseudo <= style.Backdrop && (r.hasPseudos || compares); pseudo++ {
		p := v.pseudos[styled{r.node, pseudo}]
		if p == nil || p.style == nil {
			mayExist := pseudo != style.Marker || r.style.Display == style.ListItem
			changed = changed || compares && mayExist && generatedBy(r.node, pseudo).exists
			continue
		}
		before := *p
		if p.style = nil; compares {
			changed = v.pseudoStyle(r.node, pseudo) != before.style || p.generated != before.generated || changed
		}
	}
	return changed
}

// discard releases the boxes of an element and of all that is in it.
func (v *View) discard(element *dom.Node) {
	r := v.known(element)
	if r == nil || !r.isPlaced {
		return
	}
	for child := range element.FlatChildren() {
		v.discard(child)
	}
	if r.box != nil {
		v.release(r.box)
	}
	r.isPlaced = false
	delete(v.foldOf, element)
}

// dropBoxes keeps only the styles.
func (v *View) dropBoxes() {
	for r := range v.all {
		r.box, r.isPlaced, r.isQueued = nil, false, false
	}
	for _, p := range v.pseudos {
		p.box = nil
	}
	v.staleness = staleness{}
	v.root, v.turned, v.foreign, v.openFolds = nil, nil, nil, nil
	v.tallies, v.foldOf, v.containers, v.awaiting = nil, nil, nil, nil
}
