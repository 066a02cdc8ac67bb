package script

import (
	"image"

	"h5i.dev/h5i/engine/internal/assets"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/raster"
	"h5i.dev/h5i/engine/note"
)

// Most of what pages draw on a canvas is never looked at, or is cleared for the next frame first.
// So drawing is only listed, and is done when the pixels are read or the list has grown too long.

// bitmap is the pixels of a canvas, and the drawing that they are yet to get.
type bitmap struct {
	pixels    *image.RGBA // nil until they are needed
	isCleared bool        // they are to be, before the list
	list      []drawing
	load      load
	lastImage *image.RGBA // that the list holds
}

// drawing is something to draw, with the state of the context as it was.
type drawing struct {
	// shape makes what is to be drawn, and gives the pixels that it may touch.
	shape     func() (bounds image.Rectangle, paint func(raster.Surface))
	clip      *canvasClip
	operation string
	shadow    cssvalue.Shadow
}

// load is roughly what some drawing takes: to keep, and to do.
type load struct{ bytes, pixels int }

const (
	bytesPerDrawing = 300
	// A list may take several times the memory of its canvas, between these bounds.
	leastListBytes, mostListBytes = 1 << 20, 32 << 20
	// maxListPixels is about a second's work, which a screenshot may have to wait for.
	maxListPixels = 200_000_000
)

// canvasClip is a clip path inside others.
type canvasClip struct {
	outer   *canvasClip
	shape   func() geom.Shape
	surface *raster.Surface // once it has been used
}

func (clip *canvasClip) of(whole raster.Surface) raster.Surface {
	// A loop, since a page may clip again and again without restoring.
	var unused []*canvasClip
	for ; clip != nil && clip.surface == nil; clip = clip.outer {
		unused = append(unused, clip)
	}
	if clip != nil {
		whole = *clip.surface
	}
	for i := len(unused) - 1; i >= 0; i-- {
		whole = whole.Clip(unused[i].shape())
		*unused[i] = canvasClip{surface: new(whole)}
	}
	return whole
}

// Pixels returns the canvas as it is by now. One that is too large has none.
func (c *context2D) Pixels() *image.RGBA {
	if c.pixels == nil && c.isTooLarge() {
		c.pixels = new(image.RGBA)
	} else if c.pixels == nil {
		c.pixels = image.NewRGBA(canvasSize(c.element))
	} else if c.isCleared {
		clear(c.pixels.Pix)
	}
	list := c.list
	c.bitmap = bitmap{pixels: c.pixels}
	for i := range list {
		list[i].drawOn(raster.Surface{Pixels: c.pixels, Area: c.pixels.Rect})
	}
	return c.pixels
}

func (c *context2D) isTooLarge() bool {
	size := canvasSize(c.element)
	if size.Dx()*size.Dy() <= assets.MaxPixels {
		return false
	}
	c.r.page.Note(note.Note{Kind: note.CanvasTooLarge, Count: assets.MaxPixels / 1_000_000})
	return true
}

// add lists a drawing that keeps so many bytes, and lies within an area of the canvas.
func (c *context2D) add(d drawing, bytes int, area geom.Rect) {
	const shadowCost = 8
	size := canvasSize(c.element)
	touched := geom.Enclosing(area).Intersect(size)
	if d.operation == "copy" || d.shadow.Color.A > 0 && d.shadow.Blur > 0 {
		reach := raster.BlurReach(d.shadow.Blur / 2)
		touched = either(d.operation == "copy", size, touched.Inset(-reach).Intersect(size))
		c.load.pixels += shadowCost * touched.Dx() * touched.Dy()
	}
	c.list = append(c.list, d)
	c.load = load{c.load.bytes + bytesPerDrawing + bytes, c.load.pixels + touched.Dx()*touched.Dy()}
	c.r.page.Pictures.Revision++
	room := min(max(leastListBytes, 32*size.Dx()*size.Dy()), mostListBytes)
	if c.load.bytes > room || c.load.pixels > maxListPixels || size.Dx()*size.Dy() > assets.MaxPixels {
		c.Pixels()
	}
}

// draw lists something to be drawn in the present state.
func (c *context2D) draw(bytes int, area geom.Rect, shape func() (image.Rectangle, func(raster.Surface))) {
	c.add(drawing{shape, c.clip, c.operation, c.shadow}, bytes, area)
}

// drawShape lists the filling of a shape that is made from a path when it is needed.
func (c *context2D) drawShape(path *geom.Path, m geom.Matrix, reach float64, style canvasStyle, shape func() geom.Shape) {
	source := c.source(style)
	area := m.Bounds(path.Hull().Outset(geom.Edges{reach, reach, reach, reach}))
	c.draw(path.Bytes(), area, func() (image.Rectangle, func(raster.Surface)) {
		made := shape()
		return made.Bounds(), func(s raster.Surface) { s.Fill(made, source) }
	})
}

// fillPath and strokePath take over the path.
func (c *context2D) fillPath(path *geom.Path, evenOdd bool) {
	m := c.transform
	c.drawShape(path, m, 0, c.fill, func() geom.Shape { return path.Shape(m, evenOdd) })
}

func (c *context2D) strokePath(path *geom.Path, m geom.Matrix) {
	pen := c.pen
	c.drawShape(path, m, pen.Width, c.stroke, func() geom.Shape { return pen.Stroke(path, m) })
}

// dropIfCovered forgets all that has been drawn if a rectangle is about to replace every pixel, and reports whether it is.
func (c *context2D) dropIfCovered(r geom.Rect) bool {
	m, size := c.transform, geom.RectOf(canvasSize(c.element))
	r = m.Bounds(r)
	covers := r.X <= 0 && r.Y <= 0 && r.Right() >= size.Width && r.Bottom() >= size.Height
	if !covers || c.clip != nil || m.B != 0 || m.C != 0 {
		return false
	}
	c.bitmap = bitmap{pixels: c.pixels, isCleared: true}
	c.r.page.Pictures.Revision++
	return true
}

func (c *context2D) fillRect(r geom.Rect) {
	if c.fill.server == nil && c.fill.color.A == 255 && c.alpha == 1 && c.operation == "source-over" {
		c.dropIfCovered(r)
	}
	c.fillPath(geom.Rectangle(r), false)
}

func (c *context2D) clearRect(r geom.Rect) {
	if c.dropIfCovered(r) {
		return
	}
	m := c.transform
	erase := func() (image.Rectangle, func(raster.Surface)) {
		shape := geom.Rectangle(r).Shape(m, false)
		return shape.Bounds(), func(s raster.Surface) { s.Fill(shape, raster.Solid{A: 255}) }
	}
	c.add(drawing{shape: erase, clip: c.clip, operation: "destination-out"}, 0, m.Bounds(r))
}

// drawOn is https://html.spec.whatwg.org/#drawing-model.
func (d *drawing) drawOn(whole raster.Surface) {
	s := d.clip.of(whole)
	bounds, paint := d.shape()
	if d.operation == "copy" {
		s.Erases = true
		s.Cover(raster.Solid{A: 255})
	}
	s.Erases = d.operation == "destination-out"
	if shadow := d.shadow; shadow.Color.A > 0 && (shadow.Blur > 0 || shadow.X != 0 || shadow.Y != 0) {
		offset, reach := image.Pt(int(shadow.X), int(shadow.Y)), raster.BlurReach(shadow.Blur/2)
		cast := raster.NewSurface(bounds.Inset(-reach).Intersect(s.Area.Sub(offset).Inset(-reach)))
		paint(cast)
		s.Stamp(raster.Blur(cast.Alpha(false), shadow.Blur/2), offset, raster.Color(shadow.Color))
	}
	if d.operation == "destination-over" || d.operation == "source-atop" {
		s = s.Within(bounds)
		before := raster.NewSurface(s.Area)
		before.Compose(s, 1)
		if mask := before.Alpha(false); d.operation == "source-atop" {
			s = s.ClipMask(mask)
		} else {
			s = s.ClipMask(raster.Invert(mask))
		}
	}
	paint(s)
}
