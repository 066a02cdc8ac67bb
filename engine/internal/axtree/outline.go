package axtree

import (
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/headroom"
)

// Outline is the lines of a snapshot, in far less memory than as Nodes. Its zero value is empty.
type Outline struct {
	pages []*[linesPerPage]line
	count int
}

// So many lines fill one of Go's size classes.
const linesPerPage = 146

// line is a Node, with what most lack set apart.
type line struct {
	role, name string
	element    *dom.Node
	rest       *Node // nil if all its other fields are zero
	ref        int32
	depth      int32 // until the outline is finished, the index of its parent, or -1
}

// Len returns the number of lines.
func (o *Outline) Len() int { return o.count }

func (o *Outline) at(i int) *line { return &o.pages[i/linesPerPage][i%linesPerPage] }

func (o *Outline) append(node Node) {
	if o.count == len(o.pages)*linesPerPage {
		headroom.Check()
		o.pages = append(o.pages, new([linesPerPage]line))
	}
	l := o.at(o.count)
	o.count++
	*l = line{role: node.Role, name: node.Name, element: node.element, ref: int32(node.Ref), depth: int32(node.Depth)}
	if node.Role, node.Name, node.element, node.Ref, node.Depth = "", "", nil, 0, 0; node != (Node{}) {
		l.rest = new(node)
	}
}

func (l *line) node() (node Node) {
	if l.rest != nil {
		node = *l.rest
	}
	node.Role, node.Name, node.element, node.Ref, node.Depth = l.role, l.name, l.element, int(l.ref), int(l.depth)
	return node
}

func (l *line) equals(other *line) bool {
	if l.rest != nil || other.rest != nil {
		return l.node() == other.node()
	}
	return *l == *other
}

// Nodes returns the lines from one index up to another.
func (o *Outline) Nodes(from, to int) []Node {
	if from >= to {
		return nil
	}
	nodes := make([]Node, to-from)
	for i := range nodes {
		nodes[i] = o.at(from + i).node()
	}
	return nodes
}

// finish drops the lines from some index on that lost their role, and works out their depths.
func (o *Outline) finish(from int) {
	childDepth, kept := make([]int32, o.count-from), from
	for i := range childDepth {
		l := *o.at(from + i)
		if parent := int(l.depth); parent >= 0 {
			childDepth[i] = childDepth[parent-from]
		}
		if l.depth = childDepth[i]; l.role != "" {
			childDepth[i]++
			*o.at(kept) = l
			kept++
		}
	}
	o.count = kept
}
