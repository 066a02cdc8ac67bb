package layout

import (
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/style"
)

// record is what layout keeps for a node, which holds only its number.
type record struct {
	node    *dom.Node
	style   *cssvalue.Style // of an element, once asked for
	box     *Box
	checked uint32 // the generation in which the style was last found to hold

	isOutdated bool // the style must be computed again
	isQueued   bool // for that
	isPlaced   bool // the builder has come by, so that a change to the element is one to the box tree
	hasPseudos bool
}

// pseudoRecord is what layout keeps for a pseudo-element.
type pseudoRecord struct {
	style     *cssvalue.Style
	generated generatedContent
	box       *Box
}

type generatedContent struct {
	text   string
	exists bool
}

// recordsPerPage is how many records are allocated together. They never move.
const recordsPerPage = 128

// records is all that layout keeps by node.
type records struct {
	pages []*[recordsPerPage]record
	count uint32
	free  []uint32

	pseudos    map[styled]*pseudoRecord
	tallies    map[*dom.Node]tally
	foldOf     map[*dom.Node]*fold // by row, for as long as that is unchanged
	containers map[*dom.Node]bool  // that queries may ask about
	awaiting   map[*dom.Node]bool  // the elements whose boxes went without an image

	spareBoxes  spares[Box]
	spareBodies spares[body]
}

// spares is values that nothing points to any more, to be used in place of new ones.
type spares[T any] []*T

func (s *spares[T]) put(value *T) {
	var zero T
	*value, *s = zero, append(*s, value)
}

func (s *spares[T]) take() (value *T) {
	last := len(*s) - 1
	if last < 0 {
		return new(T)
	}
	value, *s = (*s)[last], (*s)[:last]
	return value
}

// with sets an entry of a map that is made on first use.
func with[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	if m == nil {
		m = map[K]V{}
	}
	m[key] = value
	return m
}

func (rs *records) at(number uint32) *record {
	return &rs.pages[number/recordsPerPage][number%recordsPerPage]
}

// known returns a node's record, or nil. The node may be nil, or have a number from earlier records.
func (rs *records) known(n *dom.Node) *record {
	if n != nil && n.Cache.Record < rs.count {
		if r := rs.at(n.Cache.Record); r.node == n {
			return r
		}
	}
	return nil
}

func (rs *records) recordOf(n *dom.Node) *record {
	if r := rs.known(n); r != nil {
		return r
	}
	if last := len(rs.free) - 1; last >= 0 {
		n.Cache.Record, rs.free = rs.free[last], rs.free[:last]
	} else {
		if rs.count%recordsPerPage == 0 {
			rs.pages = append(rs.pages, new([recordsPerPage]record))
		}
		n.Cache.Record = rs.count
		rs.count++
	}
	r := rs.at(n.Cache.Record)
	r.node = n
	return r
}

func (rs *records) all(yield func(*record) bool) {
	for number := range rs.count {
		if r := rs.at(number); r.node != nil && !yield(r) {
			return
		}
	}
}

func (rs *records) pseudoRecordOf(of styled) *pseudoRecord {
	if rs.pseudos[of] == nil {
		rs.pseudos = with(rs.pseudos, of, new(pseudoRecord))
		rs.recordOf(of.node).hasPseudos = true
	}
	return rs.pseudos[of]
}

// forget drops all that is kept for a node.
func (rs *records) forget(n *dom.Node) {
	r := rs.known(n)
	if r == nil {
		return
	}
	for pseudo := style.Before; pseudo <= style.Backdrop && r.hasPseudos; pseudo++ {
		delete(rs.pseudos, styled{n, pseudo})
	}
	if n.IsElement() {
		delete(rs.tallies, n)
		delete(rs.awaiting, n)
		delete(rs.foldOf, n)
	}
	*r, rs.free = record{}, append(rs.free, n.Cache.Record)
}

func (rs *records) boxOf(of styled) *Box {
	if of.pseudo != style.NoPseudo {
		if p := rs.pseudos[of]; p != nil {
			return p.box
		}
	} else if r := rs.known(of.node); r != nil {
		return r.box
	}
	return nil
}

// ensureBox returns the box of a node or a pseudo-element, which is blank if it had none.
func (rs *records) ensureBox(of styled) *Box {
	box := rs.boxOf(of)
	switch {
	case box != nil:
	case of.node == nil:
		box = rs.spareBoxes.take()
	case of.pseudo != style.NoPseudo:
		box = rs.spareBoxes.take()
		rs.pseudoRecordOf(of).box = box
	default:
		box = rs.spareBoxes.take()
		rs.recordOf(of.node).box = box
	}
	return box
}

// release parts a box, and those that are still in it, from their nodes.
func (rs *records) release(box *Box) {
	if of := (styled{box.Node, box.Pseudo}); rs.boxOf(of) == box {
		if of.pseudo != style.NoPseudo {
			rs.pseudos[of].box = nil
		} else {
			r := rs.known(of.node)
			r.box, r.isPlaced = nil, false
		}
	}
	for _, child := range box.Children {
		if child.Parent == box {
			rs.release(child)
		}
	}
}

// detach takes from b, which may be nil, its children from some index on. It appends those that are not anonymous, or are in such.
func (b *Box) detach(former []*Box, from int) []*Box {
	if b == nil {
		return former
	}
	for _, child := range b.Children[from:] {
		switch {
		case child.Parent != b:
		case child.Node == nil:
			former = child.detach(former, 0)
		default:
			child.Parent, former = nil, append(former, child)
		}
	}
	b.Children = b.Children[:from]
	return former
}

// releaseUnused releases the detached boxes that no parent has taken in again.
func (rs *records) releaseUnused(former []*Box) {
	for _, box := range former {
		if box.Parent == nil {
			rs.release(box)
		}
	}
}
