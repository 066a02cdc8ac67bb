package script

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/assets"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/raster"
	"h5i.dev/h5i/engine/note"
)

// context2D is https://html.spec.whatwg.org/#canvasrenderingcontext2d.
type context2D struct {
	platform
	drawingState
	element *dom.Node
	pixels  *image.RGBA // nil until it is drawn on
	tainted bool        // another origin's image is in it
	path    geom.Path   // in pixels
	saved   []drawingState
	glyphs  raster.Glyphs
}

// drawingState is what save and restore keep.
type drawingState struct {
	transform                 geom.Matrix
	clipped                   *raster.Surface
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
	c.pixels, c.path, c.saved = nil, geom.Path{}, nil
	c.drawingState = drawingState{
		transform: geom.Identity(), fill: black, stroke: black, pen: geom.Pen{Width: 1, MiterLimit: 10, Cap: "butt", Join: "miter"},
		alpha: 1, operation: "source-over", smooth: true, font: "10px sans-serif", textAlign: "start", baseline: "alphabetic",
	}
	c.r.page.Pictures.Revision++
}

// surface returns the pixels under the clip, to be drawn on. A canvas that is too large has none.
func (c *context2D) surface() raster.Surface {
	if size := canvasSize(c.element); c.pixels == nil && size.Dx()*size.Dy() > assets.MaxPixels {
		c.r.page.Note(note.Note{Kind: note.CanvasTooLarge, Count: assets.MaxPixels / 1_000_000})
		c.pixels = new(image.RGBA)
	} else if c.pixels == nil {
		c.pixels = image.NewRGBA(size)
	}
	if c.r.page.Pictures.Revision++; c.clipped != nil {
		return *c.clipped
	}
	return raster.Surface{Pixels: c.pixels, Area: c.pixels.Rect}
}

func (c *context2D) readable() *image.RGBA {
	if c.tainted {
		c.r.throw("SecurityError", "the canvas has been tainted by cross-origin data")
	}
	return c.surface().Pixels
}

func (c *context2D) source(style canvasStyle) raster.Source {
	if style.server != nil {
		return raster.Faded(style.server.field(style.server.ramp).Under(c.transform), c.alpha)
	}
	return raster.Faded(raster.Color(style.color), c.alpha)
}

// draw is https://html.spec.whatwg.org/#drawing-model, for something within bounds.
func (c *context2D) draw(bounds image.Rectangle, paint func(raster.Surface)) {
	s := c.surface()
	if c.operation == "copy" {
		s.Erases = true
		s.Cover(raster.Solid{A: 255})
	}
	s.Erases = c.operation == "destination-out"
	if shadow := c.shadow; shadow.Color.A > 0 && (shadow.Blur > 0 || shadow.X != 0 || shadow.Y != 0) {
		offset, reach := image.Pt(int(shadow.X), int(shadow.Y)), raster.BlurReach(shadow.Blur/2)
		cast := raster.NewSurface(bounds.Inset(-reach).Intersect(s.Area.Sub(offset).Inset(-reach)))
		paint(cast)
		s.Stamp(raster.Blur(cast.Alpha(false), shadow.Blur/2), offset, raster.Color(shadow.Color))
	}
	if c.operation == "destination-over" || c.operation == "source-atop" {
		s = s.Within(bounds)
		before := raster.NewSurface(s.Area)
		before.Compose(s, 1)
		if mask := before.Alpha(false); c.operation == "source-atop" {
			s = s.ClipMask(mask)
		} else {
			s = s.ClipMask(raster.Invert(mask))
		}
	}
	paint(s)
}

func (c *context2D) fillShape(shape geom.Shape, style canvasStyle) {
	c.draw(shape.Bounds(), func(s raster.Surface) { s.Fill(shape, c.source(style)) })
}

// chosenPath returns the Path2D that the arguments start with, or else the current path, with the other arguments.
func (c *context2D) chosenPath(a args) (*geom.Path, args) {
	if given, ok := unwrap[*path2D](a.at(0)); ok {
		return &given.path, a[1:]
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
	numeric(c, "fillRect", 4, func(x *context2D, n []float64) {
		x.fillShape(geom.Rectangle(rectAt(n)).Shape(x.transform, false), x.fill)
	})
	numeric(c, "strokeRect", 4, func(x *context2D, n []float64) {
		x.fillShape(x.pen.Stroke(geom.Rectangle(rectAt(n)), x.transform), x.stroke)
	})
	numeric(c, "clearRect", 4, func(x *context2D, n []float64) {
		s := x.surface()
		s.Erases = true
		s.Fill(geom.Rectangle(rectAt(n)).Shape(x.transform, false), raster.Solid{A: 255})
	})
	c.action("beginPath", 0, func(x *context2D, _ args) { x.path = geom.Path{} })
	c.action("fill", 0, func(x *context2D, a args) {
		path, a := x.chosenPath(a)
		x.fillShape(path.Shape(x.transform, a.str(0) == "evenodd"), x.fill)
	})
	c.action("stroke", 0, func(x *context2D, a args) {
		path, _ := x.chosenPath(a)
		x.fillShape(x.pen.Stroke(path, x.transform), x.stroke)
	})
	c.action("clip", 0, func(x *context2D, a args) {
		path, a := x.chosenPath(a)
		x.clipped = new(x.surface().Clip(path.Shape(x.transform, a.str(0) == "evenodd")))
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
	c.text(name, func(x *context2D) string { return *at(x) }, func(x *context2D, value string) {
		if slices.Contains(strings.Fields(keywords), value) {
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
