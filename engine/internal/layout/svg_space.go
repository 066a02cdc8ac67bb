package layout

import (
	"iter"
	"math"
	"strings"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// References can multiply a small file without end, so every walk through an svg element stops at these.
const (
	MaxSVGDepth    = 64
	MaxSVGElements = 200_000
)

// UserSpace is what an SVG element takes from those around it: https://svgwg.org/svg2-draft/coords.html.
type UserSpace struct {
	Matrix   Matrix     // from user units to wherever the walk began
	Viewport geom.Point // what percentages are of
	Style    *cssvalue.Style
	IsCopy   bool // it is inside a use, so it inherits from that

	port Matrix // from the unit square to the nearest viewport's area
}

// unitSquare is the area of a viewport, under UserSpace.port.
var unitSquare = Rect{Width: 1, Height: 1}

// StyleOf returns the style of an element in this space, or nil.
func (at UserSpace) StyleOf(n *dom.Node) *cssvalue.Style {
	if at.IsCopy {
		return Of(n.Doc).styleUnder(n, at.Style)
	}
	return Of(n.Doc).Style(n, style.NoPseudo)
}

// Length reads an attribute, whose percentages are of whole.
func (at UserSpace) Length(text string, whole, otherwise float64) float64 {
	numbers, unit := geom.Numbers(text)
	if len(numbers) == 0 {
		return otherwise
	}
	if unit = infra.Trim(unit); unit == "" {
		return numbers[0]
	}
	return numbers[0] * at.unitSize(unit, whole)
}

// PointOf reads two attributes, one across and one down.
func (at UserSpace) PointOf(n *dom.Node, x, y string, otherwise geom.Point) geom.Point {
	return geom.Point{
		X: at.Length(n.Attr(x), at.Viewport.X, otherwise.X),
		Y: at.Length(n.Attr(y), at.Viewport.Y, otherwise.Y),
	}
}

// RectOf reads x, y, width and height.
func (at UserSpace) RectOf(n *dom.Node, defaultSize geom.Point) Rect {
	corner := at.PointOf(n, "x", "y", geom.Point{})
	size := at.PointOf(n, "width", "height", defaultSize)
	return Rect{X: corner.X, Y: corner.Y, Width: max(0, size.X), Height: max(0, size.Y)}
}

// Diagonal returns what a percentage is of that is neither across nor down.
func (at UserSpace) Diagonal() float64 { return math.Hypot(at.Viewport.X, at.Viewport.Y) / math.Sqrt2 }

// Enter returns the space of a child's own attributes, with its style and transform. It is false if the child has no style.
func (at UserSpace) Enter(child *dom.Node) (UserSpace, bool) {
	at.Style = at.StyleOf(child)
	if at.Style == nil {
		return at, false
	}
	at.Matrix = at.Matrix.Times(at.transformOf(child))
	return at, true
}

// enterContent is Enter, and for a nested svg goes on into its viewport.
func (at UserSpace) enterContent(child *dom.Node) (UserSpace, bool) {
	at, ok := at.Enter(child)
	if ok && (child.IsSVG("svg") || child.IsSVG("symbol")) {
		at, _ = at.InViewport(child, at.RectOf(child, at.Viewport))
	}
	return at, ok
}

// EnterSymbol returns the space and the area that a use gives to the symbol or svg that it copies.
func (at UserSpace) EnterSymbol(use, target *dom.Node) (inside UserSpace, area Rect, ok bool) {
	own := at.RectOf(target, at.Viewport)
	area = at.RectOf(use, geom.Point{X: own.Width, Y: own.Height})
	at.IsCopy = true
	at.Style = at.StyleOf(target)
	return at, area, at.Style != nil
}

// EnterCopy returns the space in which a use puts any other element.
func (at UserSpace) EnterCopy(use *dom.Node) UserSpace {
	corner := at.PointOf(use, "x", "y", geom.Point{})
	at.Matrix = at.Matrix.Times(geom.Translate(corner.X, corner.Y))
	at.IsCopy = true
	return at
}

// InViewport returns the space inside an svg, symbol or marker that fills an area.
func (at UserSpace) InViewport(n *dom.Node, area Rect) (inside UserSpace, shown bool) {
	box := Rect{Width: area.Width, Height: area.Height}
	if numbers, _ := geom.Numbers(n.Attr("viewBox")); len(numbers) == 4 {
		box = Rect{X: numbers[0], Y: numbers[1], Width: numbers[2], Height: numbers[3]}
	}
	at.port = at.Matrix.Times(geom.UnitSquareTo(area))
	shown = box.Width > 0 && box.Height > 0
	if shown {
		at.Matrix = at.Matrix.Times(ViewBoxMatrix(box, area, n.Attr("preserveAspectRatio")))
		at.Viewport = geom.Point{X: box.Width, Y: box.Height}
	}
	return at, shown
}

// ViewBoxMatrix is https://svgwg.org/svg2-draft/coords.html#ComputingAViewportsTransform.
func ViewBoxMatrix(box, area Rect, aspect string) Matrix {
	x, y := area.Width/box.Width, area.Height/box.Height
	if strings.Contains(aspect, "slice") {
		x, y = max(x, y), max(x, y)
	} else if !strings.Contains(aspect, "none") {
		x, y = min(x, y), min(x, y)
	}
	align := func(axis string, spare float64) float64 {
		if strings.Contains(aspect, axis+"Min") {
			return 0
		} else if strings.Contains(aspect, axis+"Max") {
			return spare
		}
		return spare / 2
	}
	return Matrix{
		A: x, E: area.X - box.X*x + align("x", area.Width-box.Width*x),
		D: y, F: area.Y - box.Y*y + align("Y", area.Height-box.Height*y),
	}
}

func (at UserSpace) transformOf(n *dom.Node) Matrix {
	if !at.Style.HasTransform() {
		return ParseTransform(n.Attr("transform"))
	}
	m := matrixOf(at.Style.Transform, point{at.Viewport.X, at.Viewport.Y})
	x := at.Style.TransformOrigin[0].Resolve(at.Viewport.X)
	y := at.Style.TransformOrigin[1].Resolve(at.Viewport.Y)
	return geom.Translate(x, y).Times(m).Times(geom.Translate(-x, -y))
}

// ParseTransform reads SVG's transform attribute.
func ParseTransform(list string) Matrix {
	m := geom.Identity()
	for call := range strings.SplitSeq(list, ")") {
		name, arguments, _ := strings.Cut(call, "(")
		given, _ := geom.Numbers(arguments)
		var n [6]float64
		copy(n[:], given)
		angle := n[0] * math.Pi / 180
		switch strings.Trim(name, ", \t\r\n") {
		case "matrix":
			m = m.Times(Matrix{A: n[0], B: n[1], C: n[2], D: n[3], E: n[4], F: n[5]})
		case "translate":
			m = m.Times(geom.Translate(n[0], n[1]))
		case "scale":
			if len(given) == 1 {
				n[1] = n[0]
			}
			m = m.Times(geom.Scale(n[0], n[1]))
		case "rotate":
			m = m.Times(geom.Translate(n[1], n[2])).Times(geom.Rotate(angle)).Times(geom.Translate(-n[1], -n[2]))
		case "skewX":
			m = m.Times(Matrix{A: 1, C: math.Tan(angle), D: 1})
		case "skewY":
			m = m.Times(Matrix{A: 1, B: math.Tan(angle), D: 1})
		}
	}
	return m
}

// SVGChildren gives the children that an SVG element shows, from back to front.
func SVGChildren(parent *dom.Node) iter.Seq[*dom.Node] {
	return func(yield func(*dom.Node) bool) {
		for n := range parent.Children() {
			if n.Namespace() != dom.SVG || n.Style() == nil || n.Style().Display == style.None {
				continue
			}
			isChosen := parent.IsSVG("switch") && !n.HasAttr("requiredExtensions") && !n.IsSVG("foreignObject")
			if !yield(n) || isChosen {
				return
			}
		}
	}
}

// SVGReference returns the element that "#id" or "url(#id)" names, or nil.
func SVGReference(from *dom.Node, reference string) *dom.Node {
	if _, id, found := strings.Cut(reference, "#"); found {
		return from.Root().ElementByID(strings.TrimRight(id, `"') `))
	}
	return nil
}

// SVGHref returns an element's href, or else its xlink:href.
func SVGHref(n *dom.Node) string {
	if i := n.AttrIndex(dom.XLink, "href"); i >= 0 && !n.HasAttr("href") {
		return infra.Trim(n.Attrs()[i].Val)
	}
	return infra.Trim(n.Attr("href"))
}
