package dom

import (
	"cmp"
	"fmt"

	"h5i.dev/h5i/engine/internal/infra"
)

// Point is https://dom.spec.whatwg.org/#concept-range-bp. In text, its offset counts UTF-16 units.
type Point struct {
	Node   *Node
	Offset int
}

// Before returns the point in n's parent just before n.
func (n *Node) Before() Point { return Point{n.Parent, n.Index()} }

// After returns the point in n's parent just after n.
func (n *Node) After() Point { return Point{n.Parent, n.Index() + 1} }

// At returns the point at an offset in n.
func (n *Node) At(offset int) Point { return Point{n, offset} }

// End returns the last point in n.
func (n *Node) End() Point { return Point{n, n.Length()} }

// Length is https://dom.spec.whatwg.org/#concept-node-length.
func (n *Node) Length() int {
	switch {
	case n.IsCharacterData():
		return infra.Length16(n.Data())
	case n.LastChild == nil:
		return 0
	}
	return n.LastChild.Index() + 1
}

// ChildAt returns the child with that index, or nil.
func (n *Node) ChildAt(index int) *Node {
	child := n.FirstChild
	for ; child != nil && index > 0; index-- {
		child = child.NextSibling
	}
	return child
}

// ChildToward returns the child of n that is or holds inner, or nil.
func (n *Node) ChildToward(inner *Node) *Node {
	for inner != nil && inner.Parent != n {
		inner = inner.Parent
	}
	return inner
}

// Check fails for a point at which no range may start or end.
func (p Point) Check() error {
	if p.Node == nil || p.Node.Type == DoctypeNode {
		return &Exception{"InvalidNodeTypeError", "a range cannot start or end there"}
	}
	if p.Offset > 0 && p.Offset > p.Node.Length() {
		return &Exception{"IndexSizeError", fmt.Sprintf("the offset %d is past the end of the node", p.Offset)}
	}
	return nil
}

// Compare is https://dom.spec.whatwg.org/#concept-range-bp-position, for points of one tree.
func (p Point) Compare(other Point) int {
	switch {
	case p.Node == other.Node:
		return cmp.Compare(p.Offset, other.Offset)
	case other.Node.Precedes(p.Node):
		return -other.Compare(p)
	}
	if child := p.Node.ChildToward(other.Node); child != nil && child.Index() < p.Offset {
		return 1
	}
	return -1
}

// Span is what lies between two points. Unlike a Range, it does not follow changes to the tree.
type Span struct{ Start, End Point }

// Collapsed returns the empty span at p.
func (p Point) Collapsed() Span { return Span{p, p} }

// To returns the span from p to end.
func (p Point) To(end Point) Span { return Span{p, end} }

// Contents returns the span of all that is in n.
func (n *Node) Contents() Span { return Span{n.At(0), n.End()} }

// Extent returns the span of n itself, in its parent.
func (n *Node) Extent() Span { return Span{n.Before(), n.After()} }

// IsCollapsed reports whether the span is empty.
func (s Span) IsCollapsed() bool { return s.Start == s.End }

// Root returns the top of the span's tree.
func (s Span) Root() *Node { return s.Start.Node.Root() }

// CommonAncestor returns the deepest node that holds both ends.
func (s Span) CommonAncestor() *Node {
	n := s.Start.Node
	for !n.Contains(s.End.Node) {
		n = n.Parent
	}
	return n
}

// Side tells whether a point of the same tree is before the span (-1), in it (0) or after it (1).
func (s Span) Side(p Point) int {
	switch {
	case p.Compare(s.Start) < 0:
		return -1
	case p.Compare(s.End) > 0:
		return 1
	}
	return 0
}

// Intersects is https://dom.spec.whatwg.org/#dom-range-intersectsnode.
func (s Span) Intersects(n *Node) bool {
	if n.Root() != s.Root() {
		return false
	}
	return n.Parent == nil || n.Before().Compare(s.End) < 0 && n.After().Compare(s.Start) > 0
}

// nodeAfter returns the first node that begins at or after p, or nil.
func (p Point) nodeAfter() *Node {
	if child := p.Node.ChildAt(p.Offset); child != nil {
		return child
	}
	return p.Node.NextAfterSubtree(nil)
}

// Nodes returns, in tree order, the nodes that begin in the span, and character data in which it starts.
func (s Span) Nodes() (nodes []*Node) {
	first := s.Start.Node
	if !first.IsCharacterData() {
		first = s.Start.nodeAfter()
	}
	for n, stop := first, s.End.nodeAfter(); n != nil && n != stop; n = n.Next(nil) {
		nodes = append(nodes, n)
	}
	return nodes
}

// Covered returns the offsets between which the span covers character data that it touches.
func (s Span) Covered(n *Node) (from, to int) {
	to = n.Length()
	if n == s.Start.Node {
		from = s.Start.Offset
	}
	if n == s.End.Node {
		to = s.End.Offset
	}
	return from, to
}
