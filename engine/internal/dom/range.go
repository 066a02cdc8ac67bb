package dom

import (
	"weak"

	"h5i.dev/h5i/engine/internal/infra"
)

// Range is https://dom.spec.whatwg.org/#concept-live-range. Change its Span only through its methods.
type Range struct {
	Span
	Binding RangeBinding // script's object for it, once it has one

	selection *Selection // that holds it
}

// RangeBinding is what script keeps for a range.
type RangeBinding interface {
	DOMRange() *Range
}

// NewRange returns a range that follows changes to the tree for as long as anything holds it.
func NewRange(s Span) *Range {
	r, world := &Range{Span: s}, s.Start.Node.Doc.World
	world.ranges = append(world.ranges, weak.Make(r))
	return r
}

// Set moves both ends, which must be in order.
func (r *Range) Set(s Span) {
	r.Span = s
	if r.selection != nil {
		r.selection.rangeMoved()
	}
}

// SetStart is https://dom.spec.whatwg.org/#concept-range-bp-set.
func (r *Range) SetStart(p Point) {
	if p.Node.Root() != r.Root() || p.Compare(r.End) > 0 {
		r.Set(p.Collapsed())
	} else {
		r.Set(p.To(r.End))
	}
}

// SetEnd is SetStart for the other end.
func (r *Range) SetEnd(p Point) {
	if p.Node.Root() != r.Root() || p.Compare(r.Start) < 0 {
		r.Set(p.Collapsed())
	} else {
		r.Set(r.Start.To(p))
	}
}

// eachAlive visits what is still held, and forgets the rest.
func eachAlive[T any](list *[]weak.Pointer[T], visit func(*T)) {
	kept := (*list)[:0]
	for _, pointer := range *list {
		if item := pointer.Value(); item != nil {
			visit(item)
			kept = append(kept, pointer)
		}
	}
	*list = kept
}

// movePoints gives each end of each live range the place that moved returns for it.
func (w *World) movePoints(moved func(Point) Point) {
	eachAlive(&w.ranges, func(r *Range) {
		if now := (Span{moved(r.Start), moved(r.End)}); now != r.Span {
			r.Set(now)
		}
	})
}

// rangesInserted is the part of https://dom.spec.whatwg.org/#concept-node-insert that concerns ranges.
func (w *World) rangesInserted(n *Node) {
	if n.NextSibling == nil {
		return // no point can be after it
	}
	w.movePoints(func(p Point) Point {
		if p.Node == n.Parent && p.Offset > n.Index() {
			p.Offset++
		}
		return p
	})
}

// rangesRemoving is https://dom.spec.whatwg.org/#live-range-pre-remove-steps.
func (w *World) rangesRemoving(n *Node) {
	w.movePoints(func(p Point) Point {
		if n.Contains(p.Node) {
			return n.Before()
		}
		if p.Node == n.Parent && p.Offset > n.Index() {
			p.Offset--
		}
		return p
	})
}

// rangesDataChanged is the part of https://dom.spec.whatwg.org/#concept-cd-replace that concerns ranges.
func (w *World) rangesDataChanged(change DataChange) {
	w.movePoints(func(p Point) Point {
		if p.Node != change.Node {
			return p
		}
		start, end := infra.Length16(change.Old[:change.Start]), infra.Length16(change.Old[:change.End])
		if p.Offset > end {
			return p.Node.At(p.Offset + infra.Length16(change.Inserted) - (end - start))
		}
		return p.Node.At(min(p.Offset, start))
	})
}
