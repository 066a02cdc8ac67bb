package layout

import (
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// Shape is the geometry of an SVG element, in its own user units. One that is not rendered has no bounds and no text.
type Shape struct {
	at UserSpace // its matrix leads to the content box of the outermost svg
	n  *dom.Node
}

// ShapeOf measures an SVG element.
func ShapeOf(n *dom.Node) Shape {
	at, ok := spaceInside(n)
	if !ok {
		at = UserSpace{Matrix: geom.Identity()} // a path has a length even outside a document
	}
	return Shape{at, n}
}

// spaceInside returns the space of an SVG element's content.
func spaceInside(n *dom.Node) (at UserSpace, ok bool) {
	if !isInsideSVG(n) {
		return outermostSpace(n)
	}
	at, ok = spaceInside(n.FlatParent())
	if !ok || n.Style() == nil {
		return at, false
	}
	// These are never shown themselves, but what is in them can be measured.
	isStore := infra.HasToken("defs symbol clipPath mask marker pattern", n.LocalName())
	if n.Style().Display == style.None && !isStore {
		return at, false
	}
	return at.enterContent(n)
}

func outermostSpace(svg *dom.Node) (at UserSpace, ok bool) {
	at.Matrix, at.Style = geom.Identity(), at.StyleOf(svg)
	if at.Style == nil {
		return at, false
	}
	// Script measures between changes, so do not lay out when the size is given.
	area := Rect{Width: at.Style.Width.Px, Height: at.Style.Height.Px}
	if at.Style.Width.Kind != cssvalue.Fixed || at.Style.Height.Kind != cssvalue.Fixed || svg.HasAttr("viewBox") {
		if b := Of(svg.Doc).BoxOf(svg); b != nil {
			area = Rect{Width: b.ContentRect().Width, Height: b.ContentRect().Height}
		}
	}
	at, _ = at.InViewport(svg, area)
	return at, true
}

// Bounds returns the box around the shape, without its stroke.
func (s Shape) Bounds() (bounds Rect) {
	if s.at.Style != nil {
		bounds, _ = new(svgWalk).bounds(s.at, s.n)
	}
	return bounds
}

// Path returns the outline, which is empty for what is no basic shape or path.
func (s Shape) Path() *geom.Path {
	if path := s.at.PathOf(s.n); path != nil {
		return path
	}
	return new(geom.Path)
}

// InFill reports whether a point is inside the outline, whether or not that is filled.
func (s Shape) InFill(p geom.Point) bool {
	evenOdd := s.at.Style != nil && s.at.Style.FillRule == "evenodd"
	return s.Path().Shape(geom.Identity(), evenOdd).Contains(p)
}

// InStroke reports whether a point is where the stroke would be, whether or not it has one.
func (s Shape) InStroke(p geom.Point) bool {
	return s.at.Style != nil && s.at.StrokeOf(s.n, s.Path()).Contains(p.Under(s.at.Matrix))
}

// TextLength returns the advance of all its text.
func (s Shape) TextLength() (length float64) {
	if s.at.Style != nil {
		for _, run := range s.at.runsIn(s.n) {
			length += run.Width
		}
	}
	return length
}

// ToNearestSVG maps user units to those around the nearest svg element, or to the outermost one's content box.
func (s Shape) ToNearestSVG() Matrix {
	for n := s.n; isInsideSVG(n); n = n.FlatParent() {
		if n != s.n && n.IsSVG("svg") {
			if inverse, ok := ShapeOf(n.FlatParent()).at.Matrix.Inverse(); ok {
				return inverse.Times(s.at.Matrix)
			}
		}
	}
	return s.at.Matrix
}

// ToViewport maps user units to the document's viewport.
func (s Shape) ToViewport() Matrix {
	if b := Of(s.n.Doc).BoxOf(outermostSVG(s.n)); b != nil {
		return b.contentMatrix().Times(s.at.Matrix)
	}
	return s.at.Matrix
}

func outermostSVG(n *dom.Node) *dom.Node {
	for isInsideSVG(n) {
		n = n.FlatParent()
	}
	return n
}

// svgPlacement is where a box is that stands for a shape, or for a viewport that clips shapes.
type svgPlacement struct {
	outermost *Box
	matrix    Matrix // to the content box of outermost
}

// shapeBox makes a box around an element inside an svg, so that it is measured, clipped and
// scrolled to as any other. It is in no tree, and is nil if the element is not rendered.
func (v *View) shapeBox(n *dom.Node) *Box {
	if isTooDeep(n) {
		return nil
	}
	outermost := v.BoxOf(outermostSVG(n))
	if outermost == nil || !n.IsRendered() || !isDrawn(n) && textAround(n) == nil {
		return nil
	}
	shape := ShapeOf(n)
	if shape.at.Style == nil {
		return nil
	}
	bounds := shape.Bounds()
	return &Box{
		Kind: Replaced, Node: n, Style: shape.at.Style, view: v,
		Rect:      Rect{Width: bounds.Width, Height: bounds.Height},
		container: v.clipperOf(n, outermost),
		body:      &noBody,
		extras:    &extras{inSVG: &svgPlacement{outermost, shape.at.Matrix.Times(translation(bounds.Start()))}},
	}
}

func isTooDeep(n *dom.Node) bool {
	for depth := 0; n != nil; n, depth = n.FlatParent(), depth+1 {
		if depth > maxDepth {
			return true
		}
	}
	return false
}

// clipperOf returns a box for the nearest svg element that clips n, or else the outermost one's own.
func (v *View) clipperOf(n *dom.Node, outermost *Box) *Box {
	for isInsideSVG(n) {
		n = n.FlatParent()
		if !n.IsSVG("svg") {
			continue
		}
		if at := ShapeOf(n).at; at.Style.OverflowX != "visible" {
			return &Box{
				Kind: Replaced, Style: at.Style, view: v, Rect: unitSquare, clips: [2]bool{true, true},
				container: v.clipperOf(n, outermost), body: &noBody, extras: &extras{inSVG: &svgPlacement{outermost, at.port}},
			}
		}
	}
	return outermost
}
