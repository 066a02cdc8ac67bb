package raster

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"math"

	gotext "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"

	"h5i.dev/h5i/engine/internal/font"
	"h5i.dev/h5i/engine/internal/geom"
)

const (
	subpixels     = 4   // the places within a pixel at which a glyph can start
	maxCachedSize = 128 // pixels; a larger glyph is drawn from its outline each time
	maxCached     = 20000
	slant         = 0.25 // of a faked italic
)

// Glyphs draws text, and keeps the masks of the glyphs that it has drawn. The zero value is ready.
type Glyphs struct{ masks map[glyphKey]*image.Alpha }

type glyphKey struct {
	face         *gotext.Font
	id           gotext.GID
	size         float64
	weight, part int
	italic       bool
}

// Outline returns a glyph's outline, with its origin at 0.
func Outline(f *font.Font, g font.Glyph) *geom.Path {
	outline, _ := g.Face.GlyphDataOutline(g.ID)
	scale := f.Size / float64(g.Face.Upem())
	m, path := geom.Scale(scale, -scale), new(geom.Path)
	if f.Italic && !g.Face.Italic {
		m.C = slant * scale
	}
	for _, s := range outline.Segments {
		at := func(i int) geom.Point { return geom.Point{X: float64(s.Args[i].X), Y: float64(s.Args[i].Y)}.Under(m) }
		switch s.Op {
		case opentype.SegmentOpMoveTo:
			path.Close()
			path.MoveTo(at(0))
		case opentype.SegmentOpLineTo:
			path.LineTo(at(0))
		case opentype.SegmentOpQuadTo:
			path.QuadTo(at(0), at(1))
		case opentype.SegmentOpCubeTo:
			path.CurveTo(at(0), at(1), at(2))
		}
	}
	path.Close()
	return path
}

func drawOutline(s Surface, path *geom.Path, f *font.Font, g font.Glyph, m geom.Matrix, source Source) {
	if s.Fill(path.Shape(m, false), source); f.Weight >= 600 && !g.Face.Bold {
		s.Fill(geom.Pen{Width: f.Size / 28, MiterLimit: 4}.Stroke(path, m), source)
	}
}

// Draw draws shaped glyphs, whose origin the map places.
func (c *Glyphs) Draw(s Surface, f *font.Font, glyphs []font.Glyph, m geom.Matrix, source Source) {
	size := f.Size * m.A
	isUpright := m.B == 0 && m.C == 0 && m.A == m.D && size > 0 && size <= maxCachedSize
	for _, g := range glyphs {
		placed := m.Times(geom.Translate(g.X, g.Y))
		reach := geom.Rect{X: -f.Size, Y: -2 * f.Size, Width: 5 * f.Size, Height: 3 * f.Size}
		if !geom.Enclosing(placed.Bounds(reach)).Overlaps(s.Area) || drawBitmap(s, f, g, placed) {
			continue
		}
		if !isUpright {
			drawOutline(s, Outline(f, g), f, g, placed, source)
			continue
		}
		x := int(math.Round(placed.E * subpixels))
		key := glyphKey{g.Face.Font, g.ID, size, f.Weight, x & (subpixels - 1), f.Italic}
		if c.masks[key] == nil {
			if c.masks == nil || len(c.masks) > maxCached {
				c.masks = map[glyphKey]*image.Alpha{}
			}
			c.masks[key] = glyphMask(f, g, geom.Matrix{A: m.A, D: m.A, E: float64(key.part) / subpixels})
		}
		s.Stamp(c.masks[key], image.Pt((x-key.part)/subpixels, int(math.Round(placed.F))), source)
	}
}

func glyphMask(f *font.Font, g font.Glyph, m geom.Matrix) *image.Alpha {
	const reach = 5 * maxCachedSize
	path := Outline(f, g)
	area := geom.Enclosing(m.Bounds(path.Bounds())).Inset(-1 - int(f.Size*m.A/28))
	s := NewSurface(area.Intersect(image.Rect(-reach, -reach, reach, reach)))
	drawOutline(s, path, f, g, m, Solid{A: 255})
	return s.Alpha(false)
}

// drawBitmap draws a glyph that is a picture, as colour emoji are.
func drawBitmap(s Surface, f *font.Font, g font.Glyph, m geom.Matrix) bool {
	const maxSide = 1024
	bitmap, found := g.Face.GlyphDataBitmap(g.ID)
	if !found || bitmap.Format != gotext.PNG {
		return false
	}
	if size, err := png.DecodeConfig(bytes.NewReader(bitmap.Data)); err != nil || max(size.Width, size.Height) > maxSide {
		return false
	}
	decoded, err := png.Decode(bytes.NewReader(bitmap.Data))
	if err != nil {
		return false
	}
	extents, _ := g.Face.GlyphExtents(g.ID)
	scale := f.Size / float64(g.Face.Upem())
	s.DrawPicture(ToRGBA(decoded), geom.Rect{
		X: float64(extents.XBearing) * scale, Y: -float64(extents.YBearing) * scale, Width: float64(extents.Width) * scale, Height: -float64(extents.Height) * scale,
	}, m, true)
	return true
}

// DrawPicture stretches pixels over a rectangle.
func (s Surface) DrawPicture(pixels *image.RGBA, r geom.Rect, m geom.Matrix, smooth bool) {
	if shape := geom.Rectangle(r).Shape(m, false); shape.Bounds().Overlaps(s.Area) {
		picture := Picture(pixels, geom.Point{X: r.Width, Y: r.Height}, geom.Magnification(m), smooth)
		s.Fill(shape, picture.Under(m.Times(geom.Translate(r.X, r.Y))))
	}
}

// ToRGBA returns a decoded image as premultiplied pixels.
func ToRGBA(decoded image.Image) *image.RGBA {
	pixels, already := decoded.(*image.RGBA)
	if !already {
		pixels = image.NewRGBA(decoded.Bounds())
		draw.Draw(pixels, pixels.Rect, decoded, pixels.Rect.Min, draw.Src)
	}
	return pixels
}
