package script

import (
	"image"
	"image/draw"
	"slices"
	"time"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/assets"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/paint"
	"h5i.dev/h5i/engine/internal/raster"
)

type imageData struct {
	size image.Point
	data Value // a Uint8ClampedArray
}

func copyOf(pixels *image.RGBA) *image.RGBA {
	return &image.RGBA{Pix: slices.Clone(pixels.Pix), Stride: pixels.Stride, Rect: pixels.Rect}
}

// imageSource returns the pixels of an img or a canvas, or nil, and their size in CSS pixels.
func (c *context2D) imageSource(value Value, magnification float64) (pixels *image.RGBA, size geom.Point) {
	switch n := c.r.expectElement(value); n.Tag() {
	case atom.Canvas:
		other := c.r.contextOf(n)
		if pixels, c.tainted = other.Pixels(), c.tainted || other.tainted; pixels.Rect.Empty() {
			return nil, size
		} else if other == c {
			pixels = copyOf(pixels)
		}
		return pixels, geom.Point{X: float64(pixels.Rect.Dx()), Y: float64(pixels.Rect.Dy())}
	case atom.Img:
		if request := c.r.wantImage(n); request.image != nil {
			c.tainted, size = c.tainted || request.image.Foreign, geom.Point{X: float64(request.width), Y: float64(request.height)}
			painter := paint.Painter{Glyphs: &c.glyphs, Deadline: time.Now().Add(c.r.page.Config.ScriptTimeout)}
			return painter.Pixels(request.image, geom.Point{X: size.X * magnification, Y: size.Y * magnification}), size
		}
	}
	return nil, size
}

func (c *context2D) drawImage(a args) {
	n, ok := finite(a[1:], min(len(a)-1, 8))
	pixels, size := c.imageSource(a.at(0), geom.Magnification(c.transform))
	from := []float64{0, 0, size.X, size.Y}
	switch len(n) {
	case 2:
		n = append(n, size.X, size.Y)
	case 4:
	case 8:
		from, n = n[:4], n[4:]
	default:
		c.r.throwType("drawImage takes 3, 5 or 9 arguments")
	}
	part, to := rectAt(from), rectAt(n)
	if !ok || pixels == nil || part.Width == 0 || part.Height == 0 {
		return
	}
	m := c.transform.Times(geom.Matrix{A: to.Width / part.Width, D: to.Height / part.Height, E: to.X, F: to.Y}).Times(geom.Translate(-part.X, -part.Y))
	part, _ = part.Intersect(geom.Rect{Width: size.X, Height: size.Y})
	shape, source := geom.Rectangle(part).Shape(m, false), raster.Picture(pixels, size, geom.Magnification(m), c.smooth).Under(m)
	faded, kept := raster.Faded(source, c.alpha), either(pixels == c.lastImage, 0, len(pixels.Pix))
	c.lastImage = pixels
	c.draw(kept, m.Bounds(part), func() (image.Rectangle, func(raster.Surface)) {
		return shape.Bounds(), func(s raster.Surface) { s.Fill(shape, faded) }
	})
	if c.r.expectElement(a.at(0)).Tag() == atom.Canvas { // whose pixels will not stay as they are
		c.Pixels()
	}
}

func (r *realm) blankPixels(area image.Rectangle) *image.NRGBA {
	if area.Empty() {
		r.throw("IndexSizeError", "the width or the height is zero")
	} else if area.Dx() > assets.MaxPixels/area.Dy() {
		r.throw("RangeError", "the image data is too large")
	}
	return image.NewNRGBA(area)
}

func (r *realm) newImageData(pixels *image.NRGBA) *imageData {
	return &imageData{pixels.Rect.Size(), r.construct("Uint8ClampedArray", r.arrayBuffer(pixels.Pix))}
}

func (r *realm) defineImageData(c class[*imageData]) {
	c.constructor(2, func(a args) *imageData {
		data, given := r.bytesOf(a.at(0))
		if !given {
			return r.newImageData(r.blankPixels(image.Rect(0, 0, a.uint(0), a.uint(1))))
		}
		width := a.uint(1)
		if width == 0 || len(data) == 0 || len(data)%(4*width) != 0 {
			r.throw("IndexSizeError", "the data is not a whole number of rows")
		}
		return &imageData{image.Pt(width, len(data)/4/width), a.at(0)}
	})
	c.integer("width", func(d *imageData) int { return d.size.X }, nil)
	c.integer("height", func(d *imageData) int { return d.size.Y }, nil)
	c.attribute("data", func(d *imageData) Value { return d.data }, nil)
}

func (r *realm) defineCanvasImages(c class[*context2D]) {
	areaAt := func(a args) image.Rectangle {
		return image.Rect(a.int(0), a.int(1), a.int(0)+a.int(2), a.int(1)+a.int(3))
	}
	c.action("drawImage", 3, (*context2D).drawImage)
	c.method("createImageData", 1, func(_ *context2D, a args) Value {
		area := image.Rect(0, 0, a.int(0), a.int(1))
		if like, ok := unwrap[*imageData](a.at(0)); ok {
			area = image.Rectangle{Max: like.size}
		}
		return r.wrap("ImageData", r.newImageData(r.blankPixels(area)))
	})
	c.method("getImageData", 4, func(x *context2D, a args) Value {
		pixels := r.blankPixels(areaAt(a))
		draw.Draw(pixels, pixels.Rect, x.readable(), pixels.Rect.Min, draw.Src)
		return r.wrap("ImageData", r.newImageData(pixels))
	})
	c.action("putImageData", 3, func(x *context2D, a args) {
		given := expect[*imageData](r, a.at(0), "ImageData")
		pixels := &image.NRGBA{Pix: r.expectBytes(given.data), Stride: 4 * given.size.X, Rect: image.Rectangle{Max: given.size}}
		dirty := pixels.Rect
		if len(a) >= 7 {
			dirty = dirty.Intersect(areaAt(a[3:]))
		}
		if len(pixels.Pix) == pixels.Stride*given.size.Y { // unless its buffer has been detached
			r.page.Pictures.Revision++
			draw.Draw(x.Pixels(), dirty.Add(image.Pt(a.int(1), a.int(2))), pixels, dirty.Min, draw.Src)
		}
	})
}
