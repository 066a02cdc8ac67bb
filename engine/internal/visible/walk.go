// Package visible walks what a page shows. Every reader of the DOM goes
// through it, so they agree on what is hidden, and since it does not recurse,
// no tree is too deep for them.
package visible

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// Visitor is told of rendered nodes in order.
type Visitor interface {
	// Enter reports whether to go into an element, which may be invisible and
	// still have visible descendants. Leave follows only if it does.
	Enter(element *dom.Node, computed *style.Computed) bool
	Leave(element *dom.Node, computed *style.Computed)
	// Text is given visible text as written, and the style that it inherits.
	Text(node *dom.Node, computed *style.Computed)
}

// TeXVisitor is a Visitor that Enter also tells of each script of TeX, which a page leaves for a typesetter to show.
type TeXVisitor interface {
	Visitor
	ReadsTeX() bool
}

// Part is a document or an element, less some of its subtrees.
type Part struct {
	Root *dom.Node
	Omit map[*dom.Node]bool
}

// Walk visits the part's root and its flat tree, frames included.
func (p Part) Walk(v Visitor) {
	if p.Root.IsRendered() {
		p.walk(v, appendFlat)
	}
}

// WalkLight visits a rendered root as script sees it: without shadow trees and frames.
func WalkLight(root *dom.Node, v Visitor) { Part{Root: root}.walk(v, appendLight) }

// step is work still to do. A text node carries its parent's style.
type step struct {
	node     *dom.Node
	computed *style.Computed
	leaving  bool
}

func (p Part) walk(v Visitor, appendChildren func([]step, step) []step) {
	for todo := append(make([]step, 0, 16), step{node: p.Root}); len(todo) > 0; {
		s := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		switch n := s.node; {
		case s.leaving:
			v.Leave(n, s.computed)
			continue
		case p.Omit[n]:
			continue
		case n.IsText():
			if s.computed != nil && !s.computed.Invisible && !isBetweenItems(n, s.computed) {
				v.Text(n, s.computed)
			}
			continue
		case n.IsElement():
			if s.computed = n.Style(); s.computed != nil && isTeXFor(v, n) {
				s.computed = &style.Computed{Invisible: s.computed.Invisible}
				if v.Enter(n, s.computed) {
					v.Leave(n, s.computed)
				}
				continue
			}
			if s.computed == nil || s.computed.Display == style.None || !v.Enter(n, s.computed) {
				continue
			}
			todo = append(todo, step{n, s.computed, true})
		}
		first := len(todo)
		todo = appendChildren(todo, s)
		slices.Reverse(todo[first:])
	}
}

// isBetweenItems is true of white space that a flex, grid or table box leaves out, even where it is preserved.
func isBetweenItems(text *dom.Node, parent *style.Computed) bool {
	if parent.WhiteSpace == style.Collapse {
		return false
	}
	switch parent.Display {
	case style.Flex, style.InlineFlex, style.Grid, style.InlineGrid, style.Table, style.TableRowGroup, style.TableRow:
		isEdge := func(n *dom.Node) bool { return n == nil || n.IsElement() }
		return infra.Trim(text.Data()) == "" && isEdge(text.PrevSibling) && isEdge(text.NextSibling)
	}
	return false
}

func isTeXFor(v Visitor, n *dom.Node) bool {
	if n.Tag() != atom.Script || !strings.HasPrefix(n.Attr("type"), "math/tex") || n.Parent.Tag() == atom.Head {
		return false
	}
	reader, asks := v.(TeXVisitor)
	return asks && reader.ReadsTeX()
}

func appendFlat(todo []step, parent step) []step {
	if frame := parent.node.ContentDocument(); frame != nil {
		if !parent.computed.Invisible {
			todo = append(todo, step{node: frame.Node})
		}
		return todo
	}
	for child := range parent.node.FlatChildren() {
		if Shows(parent.node, child) {
			todo = append(todo, step{node: child, computed: parent.computed})
		}
	}
	return todo
}

func appendLight(todo []step, parent step) []step {
	for child := range parent.node.Children() {
		if Shows(parent.node, child) && child.FlatParent() != nil {
			todo = append(todo, step{node: child, computed: parent.computed})
		}
	}
	return todo
}

// Shows reports whether parent lets a flat child be drawn, whatever the child's style.
func Shows(parent, child *dom.Node) bool {
	switch {
	case !child.IsElement() && !child.IsText(), child.Tag() == atom.Area:
		return false
	case !parent.IsElement():
		return true
	case parent.Namespace() == dom.SVG:
		return svgShows(parent, child)
	case parent.Namespace() == dom.MathML && parent.LocalName() == "semantics":
		return child == parent.FirstElementChild()
	case parent.Tag() == atom.Canvas && parent.Doc.Scripting:
		return false
	}
	return !parent.Hides(child)
}

func svgShows(parent, child *dom.Node) bool {
	if child.IsText() {
		switch parent.LocalName() {
		case "text", "tspan", "textPath", "foreignObject":
			return true
		}
		return parent.IsSVG("a") && parent.Parent.IsSVG("text")
	}
	switch child.LocalName() {
	case "title", "desc", "metadata", "defs", "symbol", "style", "script", "clipPath", "mask", "marker", "pattern":
		return false
	}
	return true
}
