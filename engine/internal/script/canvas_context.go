package script

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/raster"
)

// context2D is https://html.spec.whatwg.org/#canvasrenderingcontext2d.
type context2D struct {
	platform
	drawingState
	bitmap
	element *dom.Node
	tainted bool      // another origin's image is in it
	path    geom.Path // in pixels
	saved   []drawingState
	glyphs  raster.Glyphs
	colors  map[string]cssvalue.Color // as parsed: a chart sets the same few for every point
}

// drawingState is what save and restore keep.
type drawingState struct {
	transform                 geom.Matrix
	clip                      *canvasClip
	fill, stroke              canvasStyle
	pen                       geom.Pen
	alpha                     float64
	operation                 string
	smooth                    bool
	font, textAlign, baseline string
	shadow                    cssvalue.Shadow
}

// canvasStyle is a colour, or else a gradient or a pattern.
type canvasStyle struct {
	color  cssvalue.Color
	server *paintServer
}

// paintServer is a CanvasGradient or a CanvasPattern.
type paintServer struct {
	platform
	ramp  raster.Ramp
	field func(raster.Ramp) raster.Field
}

func (c *context2D) reset() {
	black := canvasStyle{color: cssvalue.Color{A: 255}}
	c.bitmap, c.path, c.saved = bitmap{}, geom.Path{}, nil
	c.drawingState = drawingState{
		transform: geom.Identity(), fill: black, stroke: black, pen: geom.Pen{Width: 1, MiterLimit: 10, Cap: "butt", Join: "miter"},
		alpha: 1, operation: "source-over", smooth: true, font: "10px sans-serif", textAlign: "start", baseline: "alphabetic",
	}
	c.r.page.Pictures.Revision++
}

func (c *context2D) readable() *image.RGBA {
	if c.tainted {
		c.r.throw("SecurityError", "the canvas has been tainted by cross-origin data")
	}
	return c.Pixels()
}

func (c *context2D) source(style canvasStyle) raster.Source {
	if style.server != nil {
		return raster.Faded(style.server.field(style.server.ramp).Under(c.transform), c.alpha)
	}
	return raster.Faded(raster.Color(style.color), c.alpha)
}

// chosenPath returns a copy of the Path2D that the arguments start with, or else of the current path, with the other arguments.
func (c *context2D) chosenPath(a args) (*geom.Path, args) {
	if given, ok := unwrap[*path2D](a.at(0)); ok {
		return new(geom.Path).Append(&given.path, geom.Identity()), a[1:]
	}
	inverse, ok := c.transform.Inverse()
	if !ok {
		return new(geom.Path), a
	}
	return new(geom.Path).Append(&c.path, inverse), a
}

// finite converts the first arguments to numbers. A canvas ignores a call in which one is not finite.
func finite(a args, count int) (numbers []float64, ok bool) {
	numbers, ok = make([]float64, count), true
	for i := range numbers {
		numbers[i] = a.float(i)
		ok = ok && !math.IsNaN(numbers[i]-numbers[i])
	}
	return numbers, ok
}

func numeric[T any](c class[T], name string, count int, body func(T, []float64)) {
	c.action(name, count, func(self T, a args) {
		if numbers, ok := finite(a, count); ok {
			body(self, numbers)
		}
	})
}

func rectAt(n []float64) geom.Rect {
	return geom.Rect{X: min(n[0], n[0]+n[2]), Y: min(n[1], n[1]+n[3]), Width: math.Abs(n[2]), Height: math.Abs(n[3])}
}

func (r *realm) defineContext2D(c class[*context2D]) {
	c.node("canvas", func(x *context2D) *dom.Node { return x.element })
	c.action("reset", 0, func(x *context2D, _ args) { x.reset() })
	c.action("save", 0, func(x *context2D, _ args) { x.saved = append(x.saved, x.drawingState) })
	c.action("restore", 0, func(x *context2D, _ args) {
		if last := len(x.saved) - 1; last >= 0 {
			x.drawingState, x.saved = x.saved[last], x.saved[:last]
		}
	})
	numeric(c, "fillRect", 4, func(x *context2D, n []float64) { x.fillRect(rectAt(n)) })
	numeric(c, "strokeRect", 4, func(x *context2D, n []float64) { x.strokePath(geom.Rectangle(rectAt(n)), x.transform) })
	numeric(c, "clearRect", 4, func(x *context2D, n []float64) { x.clearRect(rectAt(n)) })
	c.action("beginPath", 0, func(x *context2D, _ args) { x.path = geom.Path{} })
	c.action("fill", 0, func(x *context2D, a args) {
		path, a := x.chosenPath(a)
		x.fillPath(path, a.str(0) == "evenodd")
	})
	c.action("stroke", 0, func(x *context2D, a args) {
		path, _ := x.chosenPath(a)
		x.strokePath(path, x.transform)
	})
	c.action("clip", 0, func(x *context2D, a args) {
		path, a := x.chosenPath(a)
		m, evenOdd := x.transform, a.str(0) == "evenodd"
		x.clip = &canvasClip{outer: x.clip, shape: func() geom.Shape { return path.Shape(m, evenOdd) }}
		x.load.bytes += path.Bytes()
	})
	c.method("isPointInPath", 2, func(x *context2D, a args) Value {
		path, a := x.chosenPath(a)
		return boolean(path.Shape(x.transform, a.str(2) == "evenodd").Contains(geom.Point{X: a.float(0), Y: a.float(1)}))
	})
	c.method("isPointInStroke", 2, func(x *context2D, a args) Value {
		path, a := x.chosenPath(a)
		return boolean(x.pen.Stroke(path, x.transform).Contains(geom.Point{X: a.float(0), Y: a.float(1)}))
	})
	definePathBuilding(c, func(x *context2D) pathBuilder { return pathBuilder{&x.path, x.transform} })
	r.defineCanvasTransforms(c)
	r.defineCanvasStyles(c)
	r.defineCanvasLines(c)
	r.defineCanvasText(c)
	r.defineCanvasImages(c)
}

func matrixFrom(d dictionary) geom.Matrix {
	return geom.Matrix{A: d.floatOr("a", 1), B: d.floatOr("b", 0), C: d.floatOr("c", 0), D: d.floatOr("d", 1), E: d.floatOr("e", 0), F: d.floatOr("f", 0)}
}

func (r *realm) defineCanvasTransforms(c class[*context2D]) {
	numeric(c, "translate", 2, func(x *context2D, n []float64) { x.transform = x.transform.Times(geom.Translate(n[0], n[1])) })
	numeric(c, "scale", 2, func(x *context2D, n []float64) { x.transform = x.transform.Times(geom.Scale(n[0], n[1])) })
	numeric(c, "rotate", 1, func(x *context2D, n []float64) { x.transform = x.transform.Times(geom.Rotate(n[0])) })
	numeric(c, "transform", 6, func(x *context2D, n []float64) { x.transform = x.transform.Times(matrixAt(n)) })
	c.action("resetTransform", 0, func(x *context2D, _ args) { x.transform = geom.Identity() })
	c.action("setTransform", 0, func(x *context2D, a args) {
		if len(a) <= 1 {
			x.transform = matrixFrom(a.options(0))
		} else if n, ok := finite(a, 6); ok {
			x.transform = matrixAt(n)
		}
	})
	c.method("getTransform", 0, func(x *context2D, _ args) Value { return c.r.matrix(x.transform) })
}

// canvasKeyword and canvasNumber define attributes that ignore a value that is not theirs.
func canvasKeyword(c class[*context2D], name, keywords string, at func(*context2D) *string) {
	allowed := strings.Fields(keywords)
	c.text(name, func(x *context2D) string { return *at(x) }, func(x *context2D, value string) {
		if slices.Contains(allowed, value) {
			*at(x) = value
		} else if name == "globalCompositeOperation" {
			x.r.engine.lacks("canvas compositing by " + value)
		}
	})
}

func canvasNumber(c class[*context2D], name string, least, most float64, at func(*context2D) *float64) {
	c.number(name, func(x *context2D) float64 { return *at(x) }, func(x *context2D, value float64) {
		if least <= value && value <= most {
			*at(x) = value
		}
	})
}

func canvasColor(color cssvalue.Color) string {
	return either(color.A == 255, fmt.Sprintf("#%02x%02x%02x", color.R, color.G, color.B), color.String())
}

func parseCanvasColor(text string) (cssvalue.Color, bool) {
	return cssvalue.ParseColor(infra.Trim(text), cssvalue.Color{A: 255})
}

func (c *context2D) parseColor(text string) (cssvalue.Color, bool) {
	const kept = 256
	color, ok := c.colors[text]
	if ok {
		return color, true
	}
	if color, ok = parseCanvasColor(text); ok {
		if c.colors == nil || len(c.colors) >= kept {
			c.colors = map[string]cssvalue.Color{}
		}
		c.colors[text] = color
	}
	return color, ok
}

func (r *realm) defineCanvasLines(c class[*context2D]) {
	const tiny, huge = math.SmallestNonzeroFloat64, math.MaxFloat64
	canvasNumber(c, "lineWidth", tiny, huge, func(x *context2D) *float64 { return &x.pen.Width })
	canvasNumber(c, "miterLimit", tiny, huge, func(x *context2D) *float64 { return &x.pen.MiterLimit })
	canvasNumber(c, "lineDashOffset", -huge, huge, func(x *context2D) *float64 { return &x.pen.DashOffset })
	canvasKeyword(c, "lineCap", "butt round square", func(x *context2D) *string { return &x.pen.Cap })
	canvasKeyword(c, "lineJoin", "miter round bevel", func(x *context2D) *string { return &x.pen.Join })
	c.method("getLineDash", 0, func(x *context2D, _ args) Value { return arrayOf(r, x.pen.Dashes, number) })
	c.action("setLineDash", 1, func(x *context2D, a args) {
		given := sequence(r, a.at(0), itself)
		if dashes, ok := finite(given, len(given)); ok && (len(dashes) == 0 || slices.Min(dashes) >= 0) {
			x.pen.Dashes = slices.Repeat(dashes, 1+len(dashes)%2)
		}
	})
}
