package layout

import (
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
)

// Metrics is what https://drafts.csswg.org/cssom-view/ tells of an element, not yet rounded.
type Metrics struct {
	OffsetParent                                     *dom.Node
	OffsetLeft, OffsetTop, OffsetWidth, OffsetHeight float64
	ClientLeft, ClientTop, ClientWidth, ClientHeight float64
	ScrollLeft, ScrollTop, ScrollWidth, ScrollHeight float64
	// Content is the contentRect of a ResizeObserver: its origin is the padding. An inline has none.
	Content Rect
}

// boxAround is BoxOf, except that it answers for a shape in an svg element too.
func (v *View) boxAround(node *dom.Node) *Box {
	if isInsideSVG(node) {
		return v.shapeBox(node)
	}
	return v.BoxOf(node)
}

// HasBox reports whether a node is laid out, as a box or as a shape.
func (v *View) HasBox(node *dom.Node) bool { return v.boxAround(node) != nil }

// ClientRects returns the border boxes of an element, or the lines of a text node, in the viewport's coordinates.
func (v *View) ClientRects(node *dom.Node) []Rect {
	b := v.boxAround(node)
	if b == nil {
		return nil
	}
	rects := b.rects(nil)
	for i, r := range rects {
		rects[i] = b.Matrix().Bounds(r)
	}
	return rects
}

// BoundingRect returns the rectangle around ClientRects, which is zero for a node without a box.
func (v *View) BoundingRect(node *dom.Node) Rect { return geom.Around(v.ClientRects(node)) }

// Origin returns where an element's box is in the document, were nothing scrolled or transformed.
func (v *View) Origin(element *dom.Node) [2]float64 {
	if b := v.BoxOf(element); b != nil {
		return b.origin()
	}
	return point{}
}

// Metrics returns the offset, client and scroll properties of an element.
func (v *View) Metrics(element *dom.Node) (m Metrics) {
	b := v.boxAround(element)
	if b == nil {
		return m
	}
	if b.inSVG != nil {
		m.Content, m.OffsetWidth, m.OffsetHeight = b.bounds(), b.Width, b.Height
		if element.IsSVG("foreignObject") {
			m.ClientWidth, m.ClientHeight = b.Width, b.Height
		}
		return m
	}
	bounds, corner := b.bounds(), b.origin()
	if len(b.Fragments) > 0 {
		corner = corner.Plus(b.Fragments[0].Start())
	}
	for outer := b; outer != nil && outer.role != viewport; outer = outer.container {
		if outer.hasOwnStyle() && outer.Style.Position == "sticky" {
			corner = corner.Plus(outer.stickyOffset())
		}
	}
	if parent := b.offsetParent(); parent != nil {
		if m.OffsetParent = parent.Node; !parent.is(atom.Body) || parent.isPositioned() {
			corner = corner.Minus(parent.origin()).Minus(parent.paddingBounds().Start())
			if parent.Style.Position == "sticky" {
				corner = corner.Minus(parent.stickyOffset())
			}
		}
	}
	if m.OffsetWidth, m.OffsetHeight = bounds.Width, bounds.Height; element != v.doc.Body() {
		m.OffsetLeft, m.OffsetTop = corner[0], corner[1]
	}
	if b.Kind >= Inline {
		return m
	}
	content := b.ContentRect()
	m.ClientLeft, m.ClientTop = b.Border[left], b.Border[top]
	m.Content = Rect{X: b.Padding[left], Y: b.Padding[top], Width: content.Width, Height: content.Height}
	if element == v.ScrollingElement() {
		b = v.root
	}
	client := b.PaddingRect()
	if b.Kind == Table {
		client = b.bounds()
	}
	m.ClientWidth, m.ClientHeight = client.Width, client.Height
	reach := b.reachableOverflow()
	m.ScrollLeft, m.ScrollTop = b.scroll()[0], b.scroll()[1]
	m.ScrollWidth, m.ScrollHeight = max(reach.Width, client.Width), max(reach.Height, client.Height)
	return m
}

func (b *Box) offsetParent() *Box {
	if b.is(atom.Body) || b.isFixed() {
		return nil
	}
	for outer := b.Parent; outer != nil; outer = outer.Parent {
		if !outer.Node.IsElement() || !isVisibleFrom(outer.Node, b.Node) {
			continue
		}
		if outer.isPositioned() || outer.holdsFixed() || outer.is(atom.Body) || !b.isPositioned() && (outer.is(atom.Td) || outer.is(atom.Th) || outer.is(atom.Table)) {
			return outer
		}
	}
	return nil
}

// isVisibleFrom reports whether node is in no shadow tree that other is outside.
func isVisibleFrom(node, other *dom.Node) bool {
	if !node.Doc.HasShadowTrees() {
		return true
	}
	for root := node.Root(); other != nil; other = other.Root().ParentOrHost() {
		if other.Root() == root {
			return true
		}
	}
	return false
}

// VisibleRect returns what is left of an element's bounding rectangle inside the boxes that clip it, up
// to root and not counting root itself, whose rectangle RootRect gives. A nil root, or the document
// node, is the viewport. It is false if nothing is left, or if root does not contain the element.
func (v *View) VisibleRect(element, root *dom.Node) (Rect, bool) {
	b, limit := v.boxAround(element), v.Root()
	if root != nil {
		limit = v.BoxOf(root)
	}
	if b == nil || b == limit {
		return Rect{}, false
	}
	visible, meets := b.Matrix().Bounds(b.bounds()), true
	for b = b.container; b != nil && b != limit && meets; b = b.container {
		if b.clips[horizontal] || b.clips[vertical] {
			visible, meets = visible.Intersect(b.Matrix().Bounds(b.clipRect()))
		}
	}
	return visible, meets && b != nil
}

// RootRect returns the rectangle of an IntersectionObserver's root, before its margin. Nil is the viewport.
func (v *View) RootRect(root *dom.Node) Rect {
	if root == nil {
		root = v.doc.Node
	}
	if b := v.BoxOf(root); b != nil && b.clips[horizontal] && b.clips[vertical] {
		return b.Matrix().Bounds(b.clipRect())
	}
	return v.BoundingRect(root)
}

// Radii returns the horizontal and vertical radius of each corner of a border box of b's, shrunk until they do not overlap.
func (b *Box) Radii(of Rect) (radii [4][2]float64) {
	for corner, r := range b.Style.Radius {
		radii[corner] = [2]float64{max(0, r[0].Resolve(of.Width)), max(0, r[1].Resolve(of.Height))}
	}
	scale := 1.0
	for side := range radii {
		if sum := radii[side][side%2] + radii[(side+1)%4][side%2]; sum > 0 {
			scale = min(scale, of.Size()[side%2]/sum)
		}
	}
	for corner, r := range radii {
		radii[corner] = [2]float64{r[0] * scale, r[1] * scale}
	}
	return radii
}
