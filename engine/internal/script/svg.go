package script

import (
	_ "embed"
	"math"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/layout"
)

type animatedString struct {
	element   *dom.Node
	attribute string
}

func (r *realm) defineSVGAnimatedString(c class[*animatedString]) {
	get := func(s *animatedString) string {
		if i := s.element.AttrIndex(dom.XLink, s.attribute); i >= 0 && !s.element.HasAttr(s.attribute) {
			return s.element.Attrs()[i].Val
		}
		return s.element.Attr(s.attribute)
	}
	c.text("baseVal", get, func(s *animatedString, value string) { s.element.SetAttr(s.attribute, value) })
	c.text("animVal", get, nil)
}

func (r *realm) defineSVGElement(c nodes) {
	r.defineStyledElement(c)
	c.node("ownerSVGElement", func(n *dom.Node) *dom.Node {
		for n = n.Parent; n != nil && !n.IsSVG("svg"); {
			n = n.Parent
		}
		return n
	})
}

func (r *realm) matrix(m geom.Matrix) Value {
	return must(r.vm.New(r.matrices().get("DOMMatrix"), arrayOf(r, []float64{m.A, m.B, m.C, m.D, m.E, m.F}, number)))
}

func (r *realm) defineSVGGraphics(c nodes) {
	c.method("getBBox", 0, func(n *dom.Node, _ args) Value { return r.rect(layout.ShapeOf(n).Bounds()) })
	c.method("getCTM", 0, func(n *dom.Node, _ args) Value { return r.matrix(layout.ShapeOf(n).ToNearestSVG()) })
	c.method("getScreenCTM", 0, func(n *dom.Node, _ args) Value { return r.matrix(layout.ShapeOf(n).ToViewport()) })
	c.attribute("transform", r.part("transform", func(n *dom.Node) *goja.Object {
		parse := r.function("", 0, func(_ Value, a args) Value { return r.matrix(layout.ParseTransform(a.str(0))) })
		return r.call(r.svgValues().get("transformList"), nil, r.node(n), parse).ToObject(r.vm)
	}), nil)
}

func (r *realm) defineSVGGeometry(c nodes) {
	c.method("getTotalLength", 0, func(n *dom.Node, _ args) Value {
		_, length := layout.ShapeOf(n).Path().Walk(math.Inf(1))
		return number(length)
	})
	c.method("getPointAtLength", 1, func(n *dom.Node, a args) Value {
		at, _ := layout.ShapeOf(n).Path().Walk(r.finite(a.float(0)))
		return must(r.vm.New(r.matrices().get("DOMPoint"), number(at.X), number(at.Y)))
	})
	pointOf := func(a args) geom.Point {
		return geom.Point{X: a.options(0).floatOr("x", 0), Y: a.options(0).floatOr("y", 0)}
	}
	c.method("isPointInFill", 0, func(n *dom.Node, a args) Value { return boolean(layout.ShapeOf(n).InFill(pointOf(a))) })
	c.method("isPointInStroke", 0, func(n *dom.Node, a args) Value { return boolean(layout.ShapeOf(n).InStroke(pointOf(a))) })
}

// defineSVGText takes a text's characters to be equally wide, when it measures a part.
func (r *realm) defineSVGText(c nodes) {
	count := func(n *dom.Node) int { return infra.Length16(infra.Collapse(n.TextContent())) }
	c.method("getNumberOfChars", 0, func(n *dom.Node, _ args) Value { return integer(count(n)) })
	c.method("getComputedTextLength", 0, func(n *dom.Node, _ args) Value { return number(layout.ShapeOf(n).TextLength()) })
	c.method("getSubStringLength", 2, func(n *dom.Node, a args) Value {
		if a.uint(0) >= count(n) {
			r.throw("IndexSizeError", "the text has %d characters", count(n))
		}
		return number(layout.ShapeOf(n).TextLength() * float64(min(a.uint(1), count(n)-a.uint(0))) / float64(count(n)))
	})
}

// animatedLength returns an SVGAnimatedLength for an attribute.
func (r *realm) animatedLength(n *dom.Node, attribute string) *goja.Object {
	horizontal := strings.Contains(attribute, "x") || attribute == "width"
	resolve := r.function("", 0, func(Value, args) Value {
		if n.IsSVG("svg") && !n.Parent.IsSVG("svg") && (attribute == "width" || attribute == "height") && n.IsRendered() {
			content := layout.Of(n.Doc).Metrics(n).Content
			return number(either(horizontal, content.Width, content.Height))
		}
		return number(layout.ShapeOf(n).Length(n.Attr(attribute), horizontal))
	})
	return r.call(r.svgValues().get("length"), nil, r.node(n), str(attribute), resolve).ToObject(r.vm)
}

//go:embed js/svg.js
var svgSource string

func (r *realm) svgValues() dictionary {
	return dictionary{r.library("svg", svgSource, r.matrices().get("DOMMatrix"), r.class("DOMRect").constructor)}
}

func (r *realm) defineSVGRoot(c nodes) {
	c.attribute("viewBox", func(n *dom.Node) Value { return r.call(r.svgValues().get("viewBox"), nil, r.node(n)) }, nil)
	c.method("createSVGTransform", 0, func(*dom.Node, args) Value { return must(r.vm.New(r.svgValues().get("SVGTransform"))) })
	c.method("createSVGTransformFromMatrix", 0, func(_ *dom.Node, a args) Value { return must(r.vm.New(r.svgValues().get("SVGTransform"), a.at(0))) })
	c.method("getElementById", 1, func(n *dom.Node, a args) Value {
		found := n.Root().ElementByID(a.str(0))
		return r.node(either(found != nil && n.Contains(found), found, nil))
	})
	c.method("createSVGRect", 0, func(*dom.Node, args) Value { return r.rect(geom.Rect{}) })
	c.method("createSVGPoint", 0, func(*dom.Node, args) Value { return must(r.vm.New(r.matrices().get("DOMPoint"))) })
	c.method("createSVGMatrix", 0, func(*dom.Node, args) Value { return must(r.vm.New(r.matrices().get("DOMMatrix"))) })
}

//go:embed js/matrix.js
var matrixSource string

func (r *realm) matrices() dictionary { return dictionary{r.library("matrix", matrixSource)} }

func (r *realm) defineMatrices() {
	for _, name := range [...]string{"SVGLength", "SVGTransform"} {
		r.lazyGlobal(name, func() Value { return r.svgValues().get(name) })
	}
	for name := range strings.FieldsSeq("DOMPoint DOMPointReadOnly DOMMatrix DOMMatrixReadOnly WebKitCSSMatrix SVGPoint SVGMatrix") {
		r.lazyGlobal(name, func() Value {
			return r.matrices().get(either(strings.Contains(name, "Point"), "DOMPoint", "DOMMatrix"))
		})
	}
}
