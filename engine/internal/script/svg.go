package script

import (
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
)

// svgConstants are, by interface, each prefix and then the names that it has after UNKNOWN.
var svgConstants = map[string][]string{
	"SVGTextContentElement":               {"LENGTHADJUST_ SPACING SPACINGANDGLYPHS"},
	"SVGTextPathElement":                  {"TEXTPATH_METHODTYPE_ ALIGN STRETCH", "TEXTPATH_SPACINGTYPE_ AUTO EXACT"},
	"SVGGradientElement":                  {"SVG_SPREADMETHOD_ PAD REFLECT REPEAT"},
	"SVGMarkerElement":                    {"SVG_MARKERUNITS_ USERSPACEONUSE STROKEWIDTH", "SVG_MARKER_ORIENT_ AUTO ANGLE"},
	"SVGComponentTransferFunctionElement": {"SVG_FECOMPONENTTRANSFER_TYPE_ IDENTITY TABLE DISCRETE LINEAR GAMMA"},
	"SVGFEBlendElement": {"SVG_FEBLEND_MODE_ NORMAL MULTIPLY SCREEN DARKEN LIGHTEN OVERLAY COLOR_DODGE COLOR_BURN " +
		"HARD_LIGHT SOFT_LIGHT DIFFERENCE EXCLUSION HUE SATURATION COLOR LUMINOSITY"},
	"SVGFEColorMatrixElement":     {"SVG_FECOLORMATRIX_TYPE_ MATRIX SATURATE HUEROTATE LUMINANCETOALPHA"},
	"SVGFECompositeElement":       {"SVG_FECOMPOSITE_OPERATOR_ OVER IN OUT ATOP XOR ARITHMETIC"},
	"SVGFEConvolveMatrixElement":  {"SVG_EDGEMODE_ DUPLICATE WRAP NONE"},
	"SVGFEDisplacementMapElement": {"SVG_CHANNEL_ R G B A"},
	"SVGFEMorphologyElement":      {"SVG_MORPHOLOGY_OPERATOR_ ERODE DILATE"},
	"SVGFETurbulenceElement":      {"SVG_TURBULENCE_TYPE_ FRACTALNOISE TURBULENCE", "SVG_STITCHTYPE_ STITCH NOSTITCH"},
}

func defineSVGConstants(c nodes) {
	for _, group := range svgConstants[c.definition.name] {
		prefix, names, _ := strings.Cut(group, " ")
		c.prefixedConstants(prefix, "UNKNOWN "+names)
	}
}

// svgAround returns the nearest ancestor that is one of some SVG elements, unless n is an outermost svg.
func svgAround(n *dom.Node, names ...string) *dom.Node {
	if n.IsSVG("svg") && n.Parent.IsSVG("foreignObject") {
		return nil
	}
	for n = n.ParentOrHost(); n != nil && !slices.ContainsFunc(names, n.IsSVG); {
		n = n.ParentOrHost()
	}
	return n
}

func (r *realm) defineSVGElement(c nodes) {
	r.defineStyledElement(c)
	c.node("ownerSVGElement", func(n *dom.Node) *dom.Node { return svgAround(n, "svg") })
	c.node("viewportElement", func(n *dom.Node) *dom.Node { return svgAround(n, "svg", "symbol") })
}

func (r *realm) defineSVGGraphics(c nodes) {
	c.method("getBBox", 0, func(n *dom.Node, _ args) Value { return r.rect(layout.ShapeOf(n).Bounds()) })
	c.method("getCTM", 0, func(n *dom.Node, _ args) Value { return r.matrix(layout.ShapeOf(n).ToNearestSVG()) })
	c.method("getScreenCTM", 0, func(n *dom.Node, _ args) Value { return r.matrix(layout.ShapeOf(n).ToViewport()) })
	c.node("nearestViewportElement", func(n *dom.Node) *dom.Node { return svgAround(n, "svg", "symbol") })
	c.node("farthestViewportElement", func(n *dom.Node) (farthest *dom.Node) {
		for n = svgAround(n, "svg"); n != nil; n = svgAround(n, "svg") {
			farthest = n
		}
		return farthest
	})
}

func (r *realm) defineSVGGeometry(c nodes) {
	c.method("getTotalLength", 0, func(n *dom.Node, _ args) Value {
		_, length := layout.ShapeOf(n).Path().Walk(math.Inf(1))
		return number(single(length))
	})
	c.method("getPointAtLength", 1, func(n *dom.Node, a args) Value {
		at, _ := layout.ShapeOf(n).Path().Walk(r.singleOf(a.at(0)))
		return r.flatPoint(geom.Point{X: single(at.X), Y: single(at.Y)})
	})
	c.method("isPointInFill", 0, func(n *dom.Node, a args) Value {
		return boolean(layout.ShapeOf(n).InFill(r.flatPointOfInit(a.at(0))))
	})
	c.method("isPointInStroke", 0, func(n *dom.Node, a args) Value {
		return boolean(layout.ShapeOf(n).InStroke(r.flatPointOfInit(a.at(0))))
	})
}

func (r *realm) defineSVGText(c nodes) {
	// from returns the characters from the one that the first argument names.
	from := func(n *dom.Node, a args) []layout.Character {
		first, all := a.uint(0), layout.ShapeOf(n).Characters()
		if first >= len(all) {
			r.throw("IndexSizeError", "the text has %d characters", len(all))
		}
		return all[first:]
	}
	c.method("getNumberOfChars", 0, func(n *dom.Node, _ args) Value { return integer(len(layout.ShapeOf(n).Characters())) })
	c.method("getComputedTextLength", 0, func(n *dom.Node, _ args) Value { return number(layout.ShapeOf(n).TextLength()) })
	c.method("getSubStringLength", 2, func(n *dom.Node, a args) Value {
		characters, length := from(n, a), 0.0
		for _, character := range characters[:min(a.uint(1), len(characters))] {
			length += character.Advance
		}
		return number(length)
	})
	c.method("getStartPositionOfChar", 1, func(n *dom.Node, a args) Value { return r.flatPoint(from(n, a)[0].Start) })
	c.method("getEndPositionOfChar", 1, func(n *dom.Node, a args) Value { return r.flatPoint(from(n, a)[0].End) })
	c.method("getExtentOfChar", 1, func(n *dom.Node, a args) Value { return r.rect(from(n, a)[0].Cell) })
	c.method("getRotationOfChar", 1, func(n *dom.Node, a args) Value {
		from(n, a)
		return number(0) // layout turns no character
	})
	c.method("getCharNumAtPosition", 0, func(n *dom.Node, a args) Value {
		at := r.flatPointOfInit(a.at(0))
		return integer(slices.IndexFunc(layout.ShapeOf(n).Characters(), func(c layout.Character) bool { return c.Cell.Contains(at.X, at.Y) }))
	})
}

func (r *realm) defineSVGRoot(c nodes) {
	for name, class := range map[string]string{"Number": "SVGNumber", "Length": "SVGLength", "Angle": "SVGAngle", "Transform": "SVGTransform"} {
		c.method("createSVG"+name, 0, func(*dom.Node, args) Value { return r.wrap(class, newSVGValue(class)) })
	}
	c.method("createSVGTransformFromMatrix", 0, func(_ *dom.Node, a args) Value { return r.transformOfMatrix(a.at(0)) })
	c.method("createSVGRect", 0, func(*dom.Node, args) Value { return r.rect(geom.Rect{}) })
	c.method("createSVGPoint", 0, func(*dom.Node, args) Value { return r.flatPoint(geom.Point{}) })
	c.method("createSVGMatrix", 0, func(*dom.Node, args) Value { return r.matrix(geom.Identity()) })
	c.method("getElementById", 1, func(n *dom.Node, a args) Value {
		id := a.str(0)
		return r.node(n.Find(func(inner *dom.Node) bool { return inner != n && id != "" && inner.Attr("id") == id }))
	})
	// Only a whole SVG document can be zoomed, and h5i zooms none.
	c.number("currentScale", func(*dom.Node) float64 { return 1 }, func(*dom.Node, float64) {})
	c.attribute("currentTranslate", r.part("currentTranslate", func(*dom.Node) *goja.Object {
		return r.wrap("DOMPointReadOnly", &domPoint{at: [4]float64{3: 1}})
	}), nil)
	// The standard keeps these, and has them do nothing.
	c.method("suspendRedraw", 1, func(*dom.Node, args) Value { return integer(1) })
	for name := range strings.FieldsSeq("unsuspendRedraw unsuspendRedrawAll forceRedraw") {
		c.action(name, 0, func(*dom.Node, args) {})
	}
	r.defineSVGAreaTest(c, "Intersection", func(area, box geom.Rect) bool {
		return box.X < area.Right() && area.X < box.Right() && box.Y < area.Bottom() && area.Y < box.Bottom()
	})
	r.defineSVGAreaTest(c, "Enclosure", func(area, box geom.Rect) bool {
		return area.X <= box.X && box.Right() <= area.Right() && area.Y <= box.Y && box.Bottom() <= area.Bottom()
	})
}

// defineSVGAreaTest defines checkIntersection and getIntersectionList, or their like, which judge by bounding boxes.
func (r *realm) defineSVGAreaTest(c nodes, name string, holds func(area, box geom.Rect) bool) {
	test := func(svg, n *dom.Node, area geom.Rect) bool {
		box, isShown := layout.ShapeOf(n).BoundsIn(svg)
		return isShown && holds(area, box)
	}
	c.method("check"+name, 2, func(svg *dom.Node, a args) Value {
		return boolean(test(svg, r.expectElement(a.at(0)), r.rectOfInit(a.at(1))))
	})
	c.method("get"+name+"List", 2, func(svg *dom.Node, a args) Value {
		area, within := r.rectOfInit(a.at(0)), r.nodeOrNil(a.at(1))
		return r.staticList(elementsWhere(svg, func(n *dom.Node) bool {
			return (within == nil || within != n && within.Contains(n)) && test(svg, n, area)
		}))
	})
}

func (r *realm) defineSVGMarker(c nodes) {
	c.attribute("orientType", r.part("orientType", func(n *dom.Node) *goja.Object {
		value := r.animatedEnumeration(n, "orient", "0,auto|0")
		known := value.get
		value.get = func(bool) Value { return either(n.Attr("orient") == "auto-start-reverse", integer(0), known(false)) }
		return r.wrap("SVGAnimatedEnumeration", value)
	}), nil)
	c.action("setOrientToAuto", 0, func(n *dom.Node, _ args) { n.SetAttr("orient", "auto") })
	c.action("setOrientToAngle", 1, func(n *dom.Node, a args) { n.SetAttr("orient", expect[*svgMeasure](r, a.at(0), "SVGAngle").String()) })
}

func (r *realm) defineSVGBlur(c nodes) {
	c.action("setStdDeviation", 2, func(n *dom.Node, a args) {
		n.SetAttr("stdDeviation", svgNumberText(r.singleOf(a.at(0)), r.singleOf(a.at(1))))
	})
}
