package layout

import (
	"iter"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
)

// PathOf returns the outline of a basic shape or a path, and nil for any other element.
func (at UserSpace) PathOf(n *dom.Node) *geom.Path {
	var zero geom.Point
	switch n.LocalName() {
	case "path":
		return geom.ParsePath(n.Attr("d"))
	case "polyline":
		return geom.ParsePath("M" + n.Attr("points"))
	case "polygon":
		return geom.ParsePath("M" + n.Attr("points") + "z")
	case "line":
		return geom.Polyline(at.PointOf(n, "x1", "y1", zero), at.PointOf(n, "x2", "y2", zero))
	case "rect":
		area, r := at.RectOf(n, zero), at.radiiOf(n)
		return geom.Rounded(area, geom.Even(min(r.X, area.Width/2), min(r.Y, area.Height/2)))
	case "circle", "ellipse":
		center, r := at.PointOf(n, "cx", "cy", zero), at.radiiOf(n)
		return geom.Ellipse(Rect{X: center.X - r.X, Y: center.Y - r.Y, Width: 2 * r.X, Height: 2 * r.Y})
	}
	return nil
}

// radiiOf lets each of rx and ry stand for the other.
func (at UserSpace) radiiOf(n *dom.Node) geom.Point {
	if n.IsSVG("circle") {
		r := max(0, at.Length(n.Attr("r"), at.Diagonal(), 0))
		return geom.Point{X: r, Y: r}
	}
	r := at.PointOf(n, "rx", "ry", geom.Point{X: -1, Y: -1})
	if r.X < 0 {
		r.X = r.Y
	} else if r.Y < 0 {
		r.Y = r.X
	}
	return geom.Point{X: max(0, r.X), Y: max(0, r.Y)}
}

// StrokeWidth returns the width of a stroke, in user units.
func (at UserSpace) StrokeWidth() float64 { return at.Style.StrokeWidth.Resolve(at.Diagonal()) }

// FillOf returns what filling an outline covers, under the space's matrix.
func (at UserSpace) FillOf(path *geom.Path) geom.Shape {
	return path.Shape(at.Matrix, at.Style.FillRule == "evenodd")
}

// StrokeOf returns what stroking an element's outline covers, under the space's matrix.
func (at UserSpace) StrokeOf(n *dom.Node, path *geom.Path) geom.Shape {
	s := at.Style
	pen := geom.Pen{
		Width: at.StrokeWidth(), MiterLimit: s.StrokeMiterLimit,
		Cap: s.StrokeLineCap, Join: s.StrokeLineJoin, DashOffset: s.StrokeDashOffset.Px,
	}
	pen.Dashes, _ = geom.Numbers(strings.ReplaceAll(s.StrokeDashArray, "px", ""))
	if n.Attr("vector-effect") == "non-scaling-stroke" {
		pen.Width /= geom.Magnification(at.Matrix)
	}
	return pen.Stroke(path, at.Matrix)
}

// StrokeReach returns a rectangle that an outline and its stroke stay inside, under the space's matrix.
func (at UserSpace) StrokeReach(path *geom.Path) Rect {
	reach := (at.StrokeWidth() + 1) * max(1, at.Style.StrokeMiterLimit)
	return at.Matrix.Bounds(path.Bounds().Outset(Edges{reach, reach, reach, reach}))
}

func isInsideSVG(n *dom.Node) bool {
	if !n.IsElement() || n.Namespace() != dom.SVG {
		return false
	}
	parent := n.FlatParent()
	return parent.IsElement() && parent.Namespace() == dom.SVG && !parent.IsSVG("foreignObject")
}

func isDrawn(n *dom.Node) bool {
	return infra.HasToken("g a switch svg use text image foreignObject path polyline polygon line rect circle ellipse", n.LocalName())
}

// svgWalk bounds the work on one question.
type svgWalk struct{ depth, visited int }

// parts gives what a container or a use shows, from back to front, each with the space of its content.
func (w *svgWalk) parts(at UserSpace, n *dom.Node) iter.Seq2[*dom.Node, UserSpace] {
	return func(yield func(*dom.Node, UserSpace) bool) {
		if w.depth > MaxSVGDepth || w.visited > MaxSVGElements {
			return
		}
		w.depth++
		defer func() { w.depth-- }()
		if n.IsSVG("use") {
			w.visited++
			if target, inside, ok := at.copyOf(n); ok {
				yield(target, inside)
			}
			return
		}
		for child := range SVGChildren(n) {
			w.visited++
			if inside, ok := at.enterContent(child); ok && isDrawn(child) && !yield(child, inside) {
				return
			}
		}
	}
}

// copyOf returns what a use shows, unless that is in another file.
func (at UserSpace) copyOf(use *dom.Node) (target *dom.Node, inside UserSpace, ok bool) {
	if href := SVGHref(use); strings.HasPrefix(href, "#") {
		target = SVGReference(use, href)
	}
	if target == nil || target.Contains(use) {
		return nil, at, false
	}
	if !target.IsSVG("symbol") && !target.IsSVG("svg") {
		inside, ok = at.EnterCopy(use).Enter(target)
		return target, inside, ok && isDrawn(target)
	}
	inside, area, ok := at.EnterSymbol(use, target)
	inside, shown := inside.InViewport(target, area)
	return target, inside, ok && shown
}

// bounds is https://svgwg.org/svg2-draft/coords.html#BoundingBoxes, without the stroke and in the
// element's own units. It is false for an element that adds nothing to its parent's.
func (w *svgWalk) bounds(at UserSpace, n *dom.Node) (all Rect, counts bool) {
	if path := at.PathOf(n); path != nil {
		all = path.Bounds()
		needsArea := infra.HasToken("rect circle ellipse", n.LocalName())
		return all, !path.IsEmpty() && (!needsArea || all.Width > 0 && all.Height > 0)
	}
	if n.IsSVG("image") || n.IsSVG("foreignObject") {
		all = at.RectOf(n, geom.Point{})
		return all, all.Width > 0 && all.Height > 0
	}
	add := func(r Rect) {
		if counts {
			r = r.Union(all)
		}
		all, counts = r, true
	}
	if textAround(n) != nil {
		for _, run := range at.runsIn(n) {
			add(run.cell())
		}
		return all, counts
	}
	at.Matrix = geom.Identity()
	for part, inside := range w.parts(at, n) {
		if r, ok := w.bounds(inside, part); ok {
			add(inside.Matrix.Bounds(r))
		}
	}
	return all, counts
}
