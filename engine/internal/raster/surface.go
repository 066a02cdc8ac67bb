package raster

import (
	"image"
	"image/color"

	"h5i.dev/h5i/engine/internal/geom"
)

// Surface is pixels and a clip. It is a value: clipping gives another that shares the pixels.
type Surface struct {
	Pixels *image.RGBA
	Area   image.Rectangle // nothing outside it is touched
	mask   *image.Alpha    // covers Area, or is nil
	// Erases makes drawing take away what is there, by the alpha that it would have added.
	Erases bool
}

// NewSurface returns a transparent surface.
func NewSurface(area image.Rectangle) Surface {
	return Surface{Pixels: image.NewRGBA(area), Area: area}
}

// Within clips to whole pixels.
func (s Surface) Within(area image.Rectangle) Surface {
	s.Area = s.Area.Intersect(area)
	return s
}

// Clip clips to a shape.
func (s Surface) Clip(shape geom.Shape) Surface {
	if s = s.Within(shape.Bounds()); s.Area.Empty() || shape.IsWholePixels() {
		return s
	}
	return s.ClipMask(Mask(shape, s.Area))
}

// ClipMask clips to a mask, which it takes over.
func (s Surface) ClipMask(mask *image.Alpha) Surface {
	if s = s.Within(mask.Rect); s.mask != nil {
		for y := s.Area.Min.Y; y < s.Area.Max.Y; y++ {
			row := maskRow(mask, s.Area, y)
			for x, outer := range maskRow(s.mask, s.Area, y) {
				row[x] = mul(row[x], outer)
			}
		}
	}
	s.mask = mask
	return s
}

func maskRow(mask *image.Alpha, area image.Rectangle, y int) []uint8 {
	return mask.Pix[mask.PixOffset(area.Min.X, y):][:area.Dx()]
}

// mul multiplies two fractions of 255.
func mul(a, b uint8) uint8 {
	product := uint32(a)*uint32(b) + 128
	return uint8((product + product>>8) >> 8 & 0xff)
}

func scaled(c color.RGBA, by uint8) color.RGBA {
	return color.RGBA{mul(c.R, by), mul(c.G, by), mul(c.B, by), mul(c.A, by)}
}

// Cover paints all that the clip leaves.
func (s Surface) Cover(source Source) {
	solid, isSolid := source.(Solid)
	for y := s.Area.Min.Y; y < s.Area.Max.Y; y++ {
		if y > s.Area.Min.Y && isSolid && solid.A == 255 && s.mask == nil {
			copy(s.row(s.Area, y), s.row(s.Area, y-1))
		} else {
			s.blend(s.Area, y, nil, source)
		}
	}
}

// Fill paints a shape.
func (s Surface) Fill(shape geom.Shape, source Source) {
	switch s = s.Within(shape.Bounds()); {
	case source == Source(Solid{}):
	case shape.IsWholePixels():
		s.Cover(source)
	default:
		scan(shape, s.Area, func(y int, cover []uint8) { s.blend(s.Area, y, cover, source) })
	}
}

// Stamp paints through a mask that is moved by an offset.
func (s Surface) Stamp(mask *image.Alpha, offset image.Point, source Source) {
	area := s.Area.Intersect(mask.Rect.Add(offset))
	for y := area.Min.Y; y < area.Max.Y; y++ {
		s.blend(area, y, maskRow(mask, area.Sub(offset), y-offset.Y), source)
	}
}

// Compose draws another surface's pixels where they are.
func (s Surface) Compose(layer Surface, opacity float64) {
	s.Within(layer.Pixels.Rect).Cover(Faded(aligned{layer.Pixels}, opacity))
}

func (s Surface) row(area image.Rectangle, y int) []uint8 {
	return s.Pixels.Pix[s.Pixels.PixOffset(area.Min.X, y):][:4*area.Dx()]
}

// blend composites a source over one row. A nil cover is full.
func (s Surface) blend(area image.Rectangle, y int, cover []uint8, source Source) {
	var clip []uint8
	if s.mask != nil {
		clip = maskRow(s.mask, area, y)
	}
	row := s.row(area, y)
	solid, isSolid := source.(Solid)
	for x := range area.Dx() {
		part := uint8(255)
		if cover != nil {
			part = cover[x]
		}
		if clip != nil {
			part = mul(part, clip[x])
		}
		if part == 0 {
			continue
		}
		c := color.RGBA(solid)
		if !isSolid {
			c = source.At(area.Min.X+x, y)
		}
		if part != 255 {
			c = scaled(c, part)
		}
		kept, p := 255-c.A, row[4*x:4*x+4:4*x+4]
		if s.Erases {
			c = color.RGBA{}
		}
		if kept == 0 {
			p[0], p[1], p[2], p[3] = c.R, c.G, c.B, c.A
		} else if kept != 255 {
			p[0], p[1], p[2], p[3] = c.R+mul(p[0], kept), c.G+mul(p[1], kept), c.B+mul(p[2], kept), c.A+mul(p[3], kept)
		}
	}
}

// Alpha returns how opaque each pixel is or, with luminance, how light.
func (s Surface) Alpha(luminance bool) *image.Alpha {
	mask := image.NewAlpha(s.Pixels.Rect)
	for i := range mask.Pix {
		p := s.Pixels.Pix[4*i:]
		if mask.Pix[i] = p[3]; luminance {
			mask.Pix[i] = mul(p[0], 54) + mul(p[1], 183) + mul(p[2], 18)
		}
	}
	return mask
}
