package raster

import (
	"image"
	"image/color"
	"math"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/geom"
)

// Source gives each pixel a premultiplied colour.
type Source interface{ At(x, y int) color.RGBA }

// Solid is one colour.
type Solid color.RGBA

// At implements Source.
func (s Solid) At(int, int) color.RGBA { return color.RGBA(s) }

// Color returns a CSS colour as a source.
func Color(c cssvalue.Color) Solid { return Solid(scaled(color.RGBA{c.R, c.G, c.B, 255}, c.A)) }

type faded struct {
	source  Source
	opacity uint8
}

func (f faded) At(x, y int) color.RGBA { return scaled(f.source.At(x, y), f.opacity) }

// Faded makes a source less opaque.
func Faded(source Source, opacity float64) Source {
	if opacity >= 1 {
		return source
	}
	f := faded{source, uint8(max(0, opacity)*255 + 0.5)}
	if _, isSolid := source.(Solid); isSolid {
		return Solid(f.At(0, 0))
	}
	return f
}

type aligned struct{ *image.RGBA }

func (a aligned) At(x, y int) color.RGBA { return a.RGBAAt(x, y) }

// Field is a colour for each point of a plane.
type Field func(geom.Point) color.RGBA

type placed struct {
	field   Field
	inverse geom.Matrix
}

func (p placed) At(x, y int) color.RGBA {
	return p.field(geom.Point{X: float64(x) + 0.5, Y: float64(y) + 0.5}.Under(p.inverse))
}

// Under returns the field as it is seen under a map.
func (f Field) Under(m geom.Matrix) Source {
	inverse, ok := m.Inverse()
	if !ok {
		return Solid{}
	}
	return placed{f, inverse}
}

// Tiled repeats the part of a field from the origin to size. On an axis whose period is 0 it is there once.
func (f Field) Tiled(size, period geom.Point) Field {
	wrap := func(at, size, period float64) (float64, bool) {
		if period > 0 {
			at -= math.Floor(at/period) * period
		}
		return at, at >= 0 && at <= size
	}
	return func(p geom.Point) color.RGBA {
		x, across := wrap(p.X, size.X, period.X)
		y, down := wrap(p.Y, size.Y, period.Y)
		if !across || !down {
			return color.RGBA{}
		}
		return f(geom.Point{X: x, Y: y})
	}
}

func mix(a, b color.RGBA, part float64) color.RGBA {
	if a == b {
		return a
	}
	weight := uint32(part * 256)
	each := func(a, b uint8) uint8 { return uint8((uint32(a)*(256-weight) + uint32(b)*weight + 128) >> 8 & 0xff) }
	return color.RGBA{each(a.R, b.R), each(a.G, b.G), each(a.B, b.B), each(a.A, b.A)}
}

// Picture returns pixels stretched from the origin to size, to be seen at a magnification. Its edges go on for ever.
func Picture(pixels *image.RGBA, size geom.Point, magnification float64, smooth bool) Field {
	for smooth {
		across := float64(pixels.Rect.Dx()) > 2*max(size.X*magnification, 1)
		down := float64(pixels.Rect.Dy()) > 2*max(size.Y*magnification, 1)
		if !across && !down {
			break
		}
		pixels = halve(pixels, across, down)
	}
	r := pixels.Rect
	perX, perY := float64(r.Dx())/size.X, float64(r.Dy())/size.Y
	at := func(x, y float64) color.RGBA {
		return pixels.RGBAAt(r.Min.X+max(0, min(int(x), r.Dx()-1)), r.Min.Y+max(0, min(int(y), r.Dy()-1)))
	}
	return func(p geom.Point) color.RGBA {
		if !smooth {
			return at(p.X*perX, p.Y*perY)
		}
		u, v := geom.Tame(p.X*perX-0.5), geom.Tame(p.Y*perY-0.5)
		x, y := math.Floor(u), math.Floor(v)
		if u == x && v == y {
			return at(x, y)
		}
		return mix(mix(at(x, y), at(x+1, y), u-x), mix(at(x, y+1), at(x+1, y+1), u-x), v-y)
	}
}

// halve averages pairs of pixels, so that sampling a small copy of a large picture misses none.
func halve(from *image.RGBA, across, down bool) *image.RGBA {
	var dx, dy int
	if across {
		dx = 1
	}
	if down {
		dy = 1
	}
	to := image.NewRGBA(image.Rect(0, 0, from.Rect.Dx()>>dx, from.Rect.Dy()>>dy))
	for y := range to.Rect.Dy() {
		upper, lower, out := from.Pix[y<<dy*from.Stride:], from.Pix[(y<<dy+dy)*from.Stride:], to.Pix[y*to.Stride:][:to.Stride]
		for i := range out {
			a := i&^3<<dx + i&3
			out[i] = uint8((uint32(upper[a]) + uint32(upper[a+4*dx]) + uint32(lower[a]) + uint32(lower[a+4*dx]) + 2) >> 2 & 0xff)
		}
	}
	return to
}

// Stop is a colour at a place along a gradient.
type Stop struct {
	At    float64
	Color Solid
}

// Ramp is the colours of a gradient, in order.
type Ramp struct {
	Stops  []Stop
	Spread string // beyond the stops: repeat, reflect, or else the last colour
}

func (r Ramp) at(t float64) color.RGBA {
	if len(r.Stops) == 0 || math.IsNaN(t) {
		return color.RGBA{}
	}
	first, last := r.Stops[0], r.Stops[len(r.Stops)-1]
	if span := last.At - first.At; span > 0 && r.Spread == "repeat" {
		t -= math.Floor((t-first.At)/span) * span
	} else if r.Spread == "reflect" {
		t = math.Abs(t - 2*math.Round(t/2))
	}
	if t < first.At {
		return color.RGBA(first.Color)
	}
	for i, next := range r.Stops[1:] {
		if before := r.Stops[i]; t < next.At {
			return mix(color.RGBA(before.Color), color.RGBA(next.Color), (t-before.At)/(next.At-before.At))
		}
	}
	return color.RGBA(last.Color)
}

// Linear runs the colours from one point to another.
func (r Ramp) Linear(from, to geom.Point) Field {
	d := to.Minus(from)
	d = d.Times(1 / (d.X*d.X + d.Y*d.Y))
	return func(p geom.Point) color.RGBA { return r.at((p.X-from.X)*d.X + (p.Y-from.Y)*d.Y) }
}

// Radial runs the colours from one circle to another.
func (r Ramp) Radial(from geom.Point, fromRadius float64, to geom.Point, toRadius float64) Field {
	d, growth := to.Minus(from), toRadius-fromRadius
	a := d.X*d.X + d.Y*d.Y - growth*growth
	return func(p geom.Point) color.RGBA {
		p = p.Minus(from)
		b, c := p.X*d.X+p.Y*d.Y+fromRadius*growth, p.X*p.X+p.Y*p.Y-fromRadius*fromRadius
		early, late := c/(2*b), c/(2*b)
		if a != 0 {
			root := math.Sqrt(b*b - a*c)
			early, late = min((b-root)/a, (b+root)/a), max((b-root)/a, (b+root)/a)
		}
		for _, t := range [...]float64{late, early} {
			if fromRadius+t*growth >= 0 {
				return r.at(t)
			}
		}
		return color.RGBA{}
	}
}

// Conic runs the colours clockwise around a point, from an angle to the x axis.
func (r Ramp) Conic(center geom.Point, radians float64) Field {
	return func(p geom.Point) color.RGBA {
		turns := (math.Atan2(p.Y-center.Y, p.X-center.X) - radians) / (2 * math.Pi)
		return r.at(turns - math.Floor(turns))
	}
}

// Through returns the field that looks each point up under a map.
func (f Field) Through(m geom.Matrix) Field {
	return func(p geom.Point) color.RGBA { return f(p.Under(m)) }
}
