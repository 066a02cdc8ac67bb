package dom

// Verdict is what a filter says of a node, numbered as script sees it.
type Verdict int

// The verdicts.
const (
	Accept Verdict = 1 + iota
	Reject         // and all that is in it, for a TreeWalker
	Skip
)

// Filter is https://dom.spec.whatwg.org/#concept-node-filter. It may change the tree.
type Filter func(*Node) Verdict

// Direction is forwards or backwards in tree order.
type Direction bool

// The directions.
const Forward, Backward Direction = true, false

// Child returns the child that comes first in that direction, or nil.
func (d Direction) Child(n *Node) *Node {
	if d == Forward {
		return n.FirstChild
	}
	return n.LastChild
}

// Sibling returns the sibling that comes next in that direction, or nil.
func (d Direction) Sibling(n *Node) *Node {
	if d == Forward {
		return n.NextSibling
	}
	return n.PrevSibling
}

// TreeWalker is https://dom.spec.whatwg.org/#interface-treewalker. Each move returns the new Current, or nil if it stays.
type TreeWalker struct {
	Root, Current *Node
	Filter        Filter
}

func (w *TreeWalker) arrive(n *Node) *Node {
	w.Current = n
	return n
}

// Parent is https://dom.spec.whatwg.org/#dom-treewalker-parentnode.
func (w *TreeWalker) Parent() *Node {
	for n := w.Current; n != nil && n != w.Root; {
		n = n.Parent
		if n != nil && w.Filter(n) == Accept {
			return w.arrive(n)
		}
	}
	return nil
}

// Child is https://dom.spec.whatwg.org/#concept-traverse-children.
func (w *TreeWalker) Child(d Direction) *Node {
	for n := d.Child(w.Current); n != nil; {
		verdict := w.Filter(n)
		if verdict == Accept {
			return w.arrive(n)
		}
		if verdict == Skip && d.Child(n) != nil {
			n = d.Child(n)
			continue
		}
		for d.Sibling(n) == nil {
			n = n.Parent
			if n == nil || n == w.Root || n == w.Current {
				return nil
			}
		}
		n = d.Sibling(n)
	}
	return nil
}

// Sibling is https://dom.spec.whatwg.org/#concept-traverse-siblings.
func (w *TreeWalker) Sibling(d Direction) *Node {
	for n := w.Current; n != w.Root; {
		for next := d.Sibling(n); next != nil; {
			n = next
			verdict := w.Filter(n)
			if verdict == Accept {
				return w.arrive(n)
			}
			next = d.Child(n)
			if verdict == Reject || next == nil {
				next = d.Sibling(n)
			}
		}
		n = n.Parent
		if n == nil || n == w.Root || w.Filter(n) == Accept {
			break
		}
	}
	return nil
}

// Next is https://dom.spec.whatwg.org/#dom-treewalker-nextnode.
func (w *TreeWalker) Next() *Node {
	for n := w.Current.Next(w.Root); n != nil; {
		switch w.Filter(n) {
		case Accept:
			return w.arrive(n)
		case Reject:
			n = n.NextAfterSubtree(w.Root)
		default:
			n = n.Next(w.Root)
		}
	}
	return nil
}

// Previous is https://dom.spec.whatwg.org/#dom-treewalker-previousnode.
func (w *TreeWalker) Previous() *Node {
	for n := w.Current; n != w.Root; {
		if n.PrevSibling == nil {
			n = n.Parent
			if n == nil {
				return nil
			}
			if w.Filter(n) == Accept {
				return w.arrive(n)
			}
			continue
		}
		n = n.PrevSibling
		verdict := w.Filter(n)
		for verdict != Reject && n.LastChild != nil {
			n = n.LastChild
			verdict = w.Filter(n)
		}
		if verdict == Accept {
			return w.arrive(n)
		}
	}
	return nil
}
