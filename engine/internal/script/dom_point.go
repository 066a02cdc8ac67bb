package script

import (
	"math"

	"h5i.dev/h5i/engine/internal/geom"
)

// The points, rectangles and quadrilaterals of https://drafts.fxtf.org/geometry/.

const geometryNames = "DOMMatrix DOMMatrixReadOnly DOMPoint DOMPointReadOnly DOMQuad DOMRect DOMRectReadOnly"

func geometryInterfaces() map[string]func(members) {
	return map[string]func(members){
		"DOMMatrixReadOnly":             of((*realm).defineMatrixReadOnly),
		"DOMMatrix < DOMMatrixReadOnly": of((*realm).defineMatrix),
		"DOMPointReadOnly":              of((*realm).definePoint),
		"DOMPoint < DOMPointReadOnly":   of((*realm).definePoint),
		"DOMQuad":                       of((*realm).defineQuad),
	}
}

// defineGeometryAliases gives a window the older names.
func (r *realm) defineGeometryAliases() {
	for _, names := range [...][2]string{
		{"SVGPoint", "DOMPoint"}, {"SVGRect", "DOMRect"}, {"SVGMatrix", "DOMMatrix"}, {"WebKitCSSMatrix", "DOMMatrix"},
	} {
		r.lazyGlobal(names[0], func() Value { return r.class(names[1]).constructor })
	}
}

type domPoint struct {
	svgValue
	at [4]float64
}

func (r *realm) point(at [4]float64) Value { return r.wrap("DOMPoint", &domPoint{at: at}) }

func (r *realm) flatPoint(p geom.Point) Value { return r.point([4]float64{p.X, p.Y, 0, 1}) }

func (r *realm) pointOfInit(value Value) [4]float64 {
	init := r.expectOptions(value)
	return [4]float64{init.floatOr("x", 0), init.floatOr("y", 0), init.floatOr("z", 0), init.floatOr("w", 1)}
}

func (r *realm) flatPointOfInit(value Value) geom.Point {
	at := r.pointOfInit(value)
	return geom.Point{X: at[0], Y: at[1]}
}

func (r *realm) definePoint(c class[*domPoint]) {
	isWritable := c.definition.name == "DOMPoint"
	c.constructor(0, func(a args) *domPoint {
		return &domPoint{at: [4]float64{a.floatOr(0, 0), a.floatOr(1, 0), a.floatOr(2, 0), a.floatOr(3, 1)}}
	})
	c.static("fromPoint", 0, func(a args) Value { return r.wrap(c.definition.name, &domPoint{at: r.pointOfInit(a.at(0))}) })
	for i, name := range [...]string{"x", "y", "z", "w"} {
		set := func(p *domPoint, value float64) { p.change(func() { p.at[i] = value }) }
		c.number(name, func(p *domPoint) float64 { return p.at[i] }, either(isWritable, set, nil))
	}
	if !isWritable {
		c.method("matrixTransform", 0, func(p *domPoint, a args) Value { return r.point(r.matrixOfInit(a.at(0)).Apply(p.at)) })
		defineJSONOf(c, "x y z w")
	}
}

type domRect struct {
	svgValue
	area geom.Rect
}

func (r *realm) rect(area geom.Rect) Value { return r.wrap("DOMRect", &domRect{area: area}) }

func (r *realm) rectOfInit(value Value) geom.Rect {
	init := r.expectOptions(value)
	return geom.Rect{X: init.floatOr("x", 0), Y: init.floatOr("y", 0), Width: init.floatOr("width", 0), Height: init.floatOr("height", 0)}
}

func (r *realm) defineRect(c class[*domRect]) {
	isWritable := c.definition.name == "DOMRect"
	c.constructor(0, func(a args) *domRect {
		return &domRect{area: geom.Rect{X: a.floatOr(0, 0), Y: a.floatOr(1, 0), Width: a.floatOr(2, 0), Height: a.floatOr(3, 0)}}
	})
	c.static("fromRect", 0, func(a args) Value { return r.wrap(c.definition.name, &domRect{area: r.rectOfInit(a.at(0))}) })
	for i, name := range [...]string{"x", "y", "width", "height"} {
		part := func(rect *domRect) *float64 {
			rect.refresh()
			return [...]*float64{&rect.area.X, &rect.area.Y, &rect.area.Width, &rect.area.Height}[i]
		}
		set := func(rect *domRect, value float64) { rect.change(func() { *part(rect) = value }) }
		c.number(name, func(rect *domRect) float64 { return *part(rect) }, either(isWritable, set, nil))
	}
	if isWritable {
		return
	}
	edge := func(name string, get func(geom.Rect) float64) {
		c.number(name, func(rect *domRect) float64 {
			rect.refresh()
			return get(rect.area)
		}, nil)
	}
	edge("top", func(area geom.Rect) float64 { return min(area.Y, area.Bottom()) })
	edge("right", func(area geom.Rect) float64 { return max(area.X, area.Right()) })
	edge("bottom", func(area geom.Rect) float64 { return max(area.Y, area.Bottom()) })
	edge("left", func(area geom.Rect) float64 { return min(area.X, area.Right()) })
	defineJSONOf(c, "x y width height top right bottom left")
}

type domQuad struct{ corners [4]*domPoint }

func (r *realm) quadOf(corner func(i int) [4]float64) *domQuad {
	quad := new(domQuad)
	for i := range quad.corners {
		quad.corners[i] = &domPoint{at: corner(i)}
		r.wrap("DOMPoint", quad.corners[i])
	}
	return quad
}

func (r *realm) defineQuad(c class[*domQuad]) {
	names := [...]string{"p1", "p2", "p3", "p4"}
	c.constructor(0, func(a args) *domQuad { return r.quadOf(func(i int) [4]float64 { return r.pointOfInit(a.at(i)) }) })
	c.static("fromQuad", 0, func(a args) Value {
		return r.wrap("DOMQuad", r.quadOf(func(i int) [4]float64 { return r.pointOfInit(a.options(0).get(names[i])) }))
	})
	c.static("fromRect", 0, func(a args) Value {
		area := r.rectOfInit(a.at(0))
		return r.wrap("DOMQuad", r.quadOf(func(i int) [4]float64 {
			return [4]float64{either(i == 1 || i == 2, area.Right(), area.X), either(i >= 2, area.Bottom(), area.Y), 0, 1}
		}))
	})
	for i, name := range names {
		c.attribute(name, func(quad *domQuad) Value { return quad.corners[i].object }, nil)
	}
	c.method("getBounds", 0, func(quad *domQuad, _ args) Value {
		left, top, right, bottom := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
		for _, corner := range quad.corners {
			left, right = min(left, corner.at[0]), max(right, corner.at[0])
			top, bottom = min(top, corner.at[1]), max(bottom, corner.at[1])
		}
		return r.rect(geom.Rect{X: left, Y: top, Width: right - left, Height: bottom - top})
	})
	defineJSONOf(c, "p1 p2 p3 p4")
}

// geometryNumbers returns what a structured clone keeps of a point, rectangle, quadrilateral or matrix.
func geometryNumbers(self implementation) (numbers []float64) {
	switch self := self.(type) {
	case *domPoint:
		return self.at[:]
	case *domRect:
		return []float64{self.area.X, self.area.Y, self.area.Width, self.area.Height}
	case *domQuad:
		for _, corner := range self.corners {
			numbers = append(numbers, corner.at[:]...)
		}
	case *domMatrix:
		if flat := self.Flat(); !self.isDeep {
			return []float64{flat.A, flat.B, flat.C, flat.D, flat.E, flat.F}
		}
		return self.Matrix3D[:]
	}
	return numbers
}

// geometryOfNumbers undoes geometryNumbers.
func (r *realm) geometryOfNumbers(class string, n []float64) Value {
	switch class {
	case "DOMPoint", "DOMPointReadOnly":
		return r.wrap(class, &domPoint{at: [4]float64(n)})
	case "DOMRect", "DOMRectReadOnly":
		return r.wrap(class, &domRect{area: geom.Rect{X: n[0], Y: n[1], Width: n[2], Height: n[3]}})
	case "DOMQuad":
		return r.wrap(class, r.quadOf(func(i int) [4]float64 { return [4]float64(n[4*i:]) }))
	}
	return r.wrap(class, r.matrixOfNumbers(n))
}
