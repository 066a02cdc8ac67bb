package dom

import "weak"

// NodeIterator is https://dom.spec.whatwg.org/#interface-nodeiterator.
type NodeIterator struct {
	Root, Reference *Node
	IsBefore        bool // the pointer is before Reference
	filter          Filter
}

// NewNodeIterator returns an iterator that follows removals for as long as anything holds it.
func NewNodeIterator(root *Node, filter Filter) *NodeIterator {
	it, world := &NodeIterator{Root: root, Reference: root, IsBefore: true, filter: filter}, root.Doc.World
	world.iterators = append(world.iterators, weak.Make(it))
	return it
}

// Previous returns the node before n in tree order, staying inside root, or nil.
func (n *Node) Previous(root *Node) *Node {
	if n == root {
		return nil
	}
	if n.PrevSibling == nil {
		return n.Parent
	}
	n = n.PrevSibling
	for n.LastChild != nil {
		n = n.LastChild
	}
	return n
}

// Step is https://dom.spec.whatwg.org/#concept-nodeiterator-traverse.
func (it *NodeIterator) Step(d Direction) *Node {
	n, isBefore := it.Reference, it.IsBefore
	for {
		if d == Forward && !isBefore {
			n = n.Next(it.Root)
		} else if d == Backward && isBefore {
			n = n.Previous(it.Root)
		}
		if n == nil {
			return nil
		}
		isBefore = d == Backward
		if it.filter(n) == Accept {
			it.Reference, it.IsBefore = n, isBefore
			return n
		}
	}
}

// iteratorsRemoving is https://dom.spec.whatwg.org/#nodeiterator-pre-removing-steps.
func (w *World) iteratorsRemoving(removed *Node) {
	eachAlive(&w.iterators, func(it *NodeIterator) {
		if !removed.Contains(it.Reference) || removed.Contains(it.Root) {
			return
		}
		if next := removed.NextAfterSubtree(it.Root); it.IsBefore && next != nil {
			it.Reference = next
		} else {
			it.Reference, it.IsBefore = removed.Previous(nil), false
		}
	})
}
