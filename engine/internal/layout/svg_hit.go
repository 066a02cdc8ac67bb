package layout

import (
	"iter"
	"math"
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
)

// svgHitTest is https://svgwg.org/svg2-draft/interact.html#hit-testing, at one point of the viewport.
type svgHitTest struct {
	svgWalk
	point geom.Point
	found []*dom.Node // from back to front
}

// shapesAt returns the elements inside the svg element of b that are at a point of the viewport, topmost first.
func (b *Box) shapesAt(p geom.Point) []*dom.Node {
	content := b.ContentRect()
	at, shown := UserSpace{Matrix: b.Matrix(), Style: b.Style}.InViewport(b.Node, content)
	if !shown || b.IsClippedAt(p) {
		return nil
	}
	test := svgHitTest{point: p}
	test.element(at, b.Node)
	slices.Reverse(test.found)
	return test.found
}

func (t *svgHitTest) element(at UserSpace, n *dom.Node) {
	before := len(t.found)
	switch path := at.PathOf(n); {
	case path != nil:
		t.add(n, at.takesPointer(n, path, t.point))
	case n.IsSVG("text"):
		for _, run := range at.TextRuns(n) {
			onFill, onStroke := pointerTargets(run.Style)
			t.add(run.Element, (onFill || onStroke) && at.Matrix.Covers(run.cell(), t.point))
		}
	case n.IsSVG("image") || n.IsSVG("foreignObject"):
		t.rectangle(at, n)
	case (n.IsSVG("svg") || n.IsSVG("symbol")) && at.Style.OverflowX != "visible" && !at.port.Covers(unitSquare, t.point):
	default:
		if at.Style.PointerEvents == "bounding-box" && isInsideSVG(n) {
			bounds, _ := t.bounds(at, n)
			t.add(n, at.Matrix.Covers(bounds, t.point))
		}
		for part, inside := range t.parts(at, n) {
			t.element(inside, part)
		}
	}
	if len(t.found) == before {
		return
	}
	if t.isClippedAway(at, n) {
		t.found = t.found[:before]
	} else if n.IsSVG("use") {
		t.found = append(t.found[:before], n) // the copy is not in the document
	}
}

func (t *svgHitTest) add(n *dom.Node, isHit bool) {
	if isHit {
		t.found = append(t.found, n)
	}
}

// rectangle tests an image or a foreignObject, for which fill and stroke do not count.
func (t *svgHitTest) rectangle(at UserSpace, n *dom.Node) {
	area := at.RectOf(n, geom.Point{})
	isInside := at.Matrix.Covers(area, t.point)
	t.add(n, isInside && isPointable(at.Style))
	if n.IsSVG("foreignObject") && !at.IsCopy && !isTooDeep(n) && (isInside || at.Style.OverflowX == "visible") {
		content := elementsAt(Of(n.Doc).Foreign(n, area.Width, area.Height), t.point)
		slices.Reverse(content)
		t.found = append(t.found, content...)
	}
}

// isClippedAway reports whether the point is outside an element's clip path.
func (t *svgHitTest) isClippedAway(at UserSpace, n *dom.Node) bool {
	clip := SVGReference(n, at.Style.ClipPath)
	if clip == nil || !clip.IsSVG("clipPath") {
		return false
	}
	inside := UserSpace{Matrix: at.Matrix.Times(ParseTransform(clip.Attr("transform"))), Viewport: at.Viewport}
	inside.Style = inside.StyleOf(clip)
	if clip.Attr("clipPathUnits") == "objectBoundingBox" {
		bounds, _ := t.bounds(at, n)
		inside.Matrix = inside.Matrix.Times(geom.UnitSquareTo(bounds))
	}
	return !t.isInClip(inside, clip)
}

func (t *svgHitTest) isInClip(at UserSpace, n *dom.Node) bool {
	if path := at.PathOf(n); path != nil {
		return path.Shape(at.Matrix, n.Attr("clip-rule") == "evenodd").Contains(t.point)
	}
	if n.IsSVG("text") {
		bounds, _ := t.bounds(at, n)
		return at.Matrix.Covers(bounds, t.point)
	}
	for part, inside := range t.parts(at, n) {
		if t.isInClip(inside, part) {
			return true
		}
	}
	return false
}

// isPointable reports whether pointer-events and visibility let any part of an element take the pointer.
func isPointable(s *cssvalue.Style) bool {
	mustBeVisible := s.PointerEvents == "auto" || strings.HasPrefix(s.PointerEvents, "visible")
	return s.PointerEvents != "none" && (s.Visibility == "visible" || !mustBeVisible)
}

// pointerTargets is https://svgwg.org/svg2-draft/interact.html#PointerEventsProperty.
func pointerTargets(s *cssvalue.Style) (fill, stroke bool) {
	if !isPointable(s) {
		return false, false
	}
	switch strings.TrimPrefix(s.PointerEvents, "visible") {
	case "auto", "painted":
		return s.Fill.Keyword != "none", s.Stroke.Keyword != "none"
	case "fill":
		return true, false
	case "stroke":
		return false, true
	}
	return true, true
}

func (at UserSpace) takesPointer(n *dom.Node, path *geom.Path, p geom.Point) bool {
	if at.Style.PointerEvents == "bounding-box" {
		return at.Matrix.Covers(path.Bounds(), p)
	}
	// A stroke that does not scale may reach further than its width says.
	if !n.HasAttr("vector-effect") && !at.StrokeReach(path).Contains(p.X, p.Y) {
		return false
	}
	onFill, onStroke := pointerTargets(at.Style)
	return onFill && at.FillOf(path).Contains(p) || onStroke && at.StrokeOf(n, path).Contains(p)
}

// PointsOnShapes gives a few points of the viewport that are on an element inside an svg. The
// middle of its box may well not be, as with an arc, a ring or a group.
func (v *View) PointsOnShapes(n *dom.Node) (points []geom.Point) {
	const maxPoints, maxPerShape = 8, 3
	if !isInsideSVG(n) || v.shapeBox(n) == nil {
		return nil
	}
	var walk svgWalk
	var visit func(at UserSpace, n *dom.Node)
	visit = func(at UserSpace, n *dom.Node) {
		if path := at.PathOf(n); path != nil {
			enough := len(points) + maxPerShape
			for p := range candidatesOn(path) {
				p = p.Under(at.Matrix)
				if len(points) < enough && at.takesPointer(n, path, p) {
					points = append(points, p)
				}
			}
		} else if n.IsSVG("text") || n.IsSVG("image") || n.IsSVG("foreignObject") {
			bounds, _ := walk.bounds(at, n)
			points = append(points, bounds.At(0.5, 0.5).Under(at.Matrix))
		}
		for part, inside := range walk.parts(at, n) {
			if len(points) >= maxPoints {
				break
			}
			visit(inside, part)
		}
	}
	shape := ShapeOf(n)
	shape.at.Matrix = shape.ToViewport()
	visit(shape.at, n)
	return points
}

// candidatesOn gives points that may be in a path's fill, and then some that are on its stroke.
func candidatesOn(path *geom.Path) iter.Seq[geom.Point] {
	shares := [...]float64{0.5, 0.3, 0.7, 0.15, 0.85, 0.05, 0.95}
	return func(yield func(geom.Point) bool) {
		bounds := path.Bounds()
		for _, down := range shares {
			for _, across := range shares {
				if !yield(bounds.At(across, down)) {
					return
				}
			}
		}
		_, length := path.Walk(math.Inf(1))
		for _, share := range shares {
			if on, _ := path.Walk(length * share); !yield(on) {
				return
			}
		}
	}
}
