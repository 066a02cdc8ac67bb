package geom

import (
	"math"
	"slices"
)

type verb uint8

const (
	moveTo verb = iota
	lineTo
	curveTo
	closePath
)

type segment struct {
	verb     verb
	a, b, to Point
}

// Path is lines and curves. The zero value is empty.
type Path struct {
	segments []segment
	start    Point
}

// IsEmpty reports whether the path has no point yet.
func (p *Path) IsEmpty() bool { return len(p.segments) == 0 }

// Current returns where the path has got to.
func (p *Path) Current() Point {
	if p.IsEmpty() {
		return Point{}
	}
	return p.segments[len(p.segments)-1].to
}

// Bytes returns about how much memory the path takes.
func (p *Path) Bytes() int {
	const perSegment = 56
	return perSegment * len(p.segments)
}

// Hull returns a rectangle that the path lies in, more quickly than Bounds returns the least.
func (p *Path) Hull() Rect {
	low, high := p.Current(), p.Current()
	add := func(at Point) {
		low, high = Point{min(low.X, at.X), min(low.Y, at.Y)}, Point{max(high.X, at.X), max(high.Y, at.Y)}
	}
	for i := range p.segments {
		s := &p.segments[i]
		if add(s.to); s.verb == curveTo {
			add(s.a)
			add(s.b)
		}
	}
	return Rect{low.X, low.Y, high.X - low.X, high.Y - low.Y}
}

// MoveTo starts a subpath.
func (p *Path) MoveTo(to Point) {
	p.segments, p.start = append(p.segments, segment{verb: moveTo, to: to}), to
}

// LineTo adds a line, or starts an empty path.
func (p *Path) LineTo(to Point) {
	if p.IsEmpty() {
		p.MoveTo(to)
	} else {
		p.segments = append(p.segments, segment{verb: lineTo, to: to})
	}
}

// CurveTo adds a cubic Bézier curve.
func (p *Path) CurveTo(a, b, to Point) {
	if p.IsEmpty() {
		p.MoveTo(a)
	}
	p.segments = append(p.segments, segment{curveTo, a, b, to})
}

// QuadTo adds a quadratic Bézier curve.
func (p *Path) QuadTo(control, to Point) {
	if p.IsEmpty() {
		p.MoveTo(control)
	}
	p.CurveTo(p.Current().Toward(control, 2./3), to.Toward(control, 2./3), to)
}

// Close returns to the start of the subpath.
func (p *Path) Close() {
	if !p.IsEmpty() {
		p.segments = append(p.segments, segment{verb: closePath, to: p.start})
	}
}

// Arc adds a line to, and then a part of, the image of the unit circle under a map.
func (p *Path) Arc(ellipse Matrix, from, sweep float64) {
	sweep = max(-2*math.Pi, min(Tame(sweep), 2*math.Pi))
	pieces := math.Ceil(math.Abs(sweep) / (math.Pi / 2))
	step := sweep / max(pieces, 1)
	handle := 4. / 3 * math.Tan(step/4)
	at := func(angle, along float64) Point {
		sin, cos := math.Sincos(angle)
		return Point{cos - along*sin, sin + along*cos}.Under(ellipse)
	}
	p.LineTo(at(from, 0))
	for range int(pieces) {
		p.CurveTo(at(from, handle), at(from+step, -handle), at(from+step, 0))
		from += step
	}
}

// Append adds the image of another path under a map.
func (p *Path) Append(other *Path, m Matrix) *Path {
	p.segments = slices.Grow(p.segments, len(other.segments))
	for _, s := range other.segments {
		p.segments = append(p.segments, segment{s.verb, s.a.Under(m), s.b.Under(m), s.to.Under(m)})
		p.start = other.start.Under(m)
	}
	return p
}

// Polyline returns an open path through points.
func Polyline(points ...Point) *Path {
	p := new(Path)
	for _, point := range points {
		p.LineTo(point)
	}
	return p
}

// Rectangle returns a clockwise rectangle.
func Rectangle(r Rect) *Path { return Rounded(r, Radii{}) }

// Ellipse returns the ellipse that fills a rectangle.
func Ellipse(r Rect) *Path { return Rounded(r, Even(r.Width/2, r.Height/2)) }

// Even returns four like corners.
func Even(x, y float64) Radii { return Radii{{x, y}, {x, y}, {x, y}, {x, y}} }

// Rounded returns a clockwise rectangle with round corners.
func Rounded(r Rect, radii Radii) *Path {
	p := &Path{segments: make([]segment, 0, 5)}
	for i, corner := range [4]Point{{r.X, r.Y}, {r.Right(), r.Y}, {r.Right(), r.Bottom()}, {r.X, r.Bottom()}} {
		x, y := radii[i][0], radii[i][1]
		if x <= 0 || y <= 0 {
			p.LineTo(corner)
			continue
		}
		inward := [4]Point{{x, y}, {-x, y}, {-x, -y}, {x, -y}}[i]
		p.Arc(Matrix{A: x, D: y, E: corner.X + inward.X, F: corner.Y + inward.Y}, math.Pi*(1+float64(i)/2), math.Pi/2)
	}
	p.Close()
	return p
}

// contour is a subpath whose curves have become lines.
type contour struct {
	points []Point
	closed bool
}

// flatten maps the path and then cuts its curves into lines, finely enough for what is magnified so much more.
func (p *Path) flatten(m Matrix, magnification float64) (contours []contour) {
	var at Point
	for _, s := range p.segments {
		to := s.to.Under(m)
		to = Point{Tame(to.X), Tame(to.Y)}
		if s.verb == moveTo {
			contours = append(contours, contour{})
		} else if contours[len(contours)-1].closed {
			contours = append(contours, contour{points: []Point{at}})
		}
		c := &contours[len(contours)-1]
		if s.verb == curveTo {
			a, b := s.a.Under(m), s.b.Under(m)
			bend := max(at.Plus(b).Minus(a.Times(2)).length(), a.Plus(to).Minus(b.Times(2)).length())
			steps := min(math.Ceil(math.Sqrt(Tame(bend*magnification)*16)), 128)
			for i := 1.; i < steps; i++ {
				t := i / steps
				middle := a.Toward(b, t)
				on := at.Toward(a, t).Toward(middle, t).Toward(middle.Toward(b.Toward(to, t), t), t)
				c.points = append(c.points, Point{Tame(on.X), Tame(on.Y)})
			}
		}
		c.points, c.closed, at = append(c.points, to), s.verb == closePath, to
	}
	return contours
}

func boundsOf(contours []contour) Rect {
	if len(contours) == 0 {
		return Rect{}
	}
	low, high := Point{far, far}, Point{-far, -far}
	for _, c := range contours {
		for _, p := range c.points {
			low, high = Point{min(low.X, p.X), min(low.Y, p.Y)}, Point{max(high.X, p.X), max(high.Y, p.Y)}
		}
	}
	return Rect{X: low.X, Y: low.Y, Width: high.X - low.X, Height: high.Y - low.Y}
}

// Bounds returns the rectangle around the path.
func (p *Path) Bounds() Rect { return boundsOf(p.flatten(Identity(), 4)) }

// Walk goes so far along the path, or to its end, and returns where that is and how far it went.
func (p *Path) Walk(distance float64) (at Point, walked float64) {
	const fineness = 100
	for _, c := range p.flatten(Identity(), fineness) {
		at = c.points[0]
		for _, next := range c.points[1:] {
			step := next.Minus(at).length()
			if walked+step > distance && step > 0 {
				return at.Toward(next, max(0, distance-walked)/step), distance
			}
			at, walked = next, walked+step
		}
	}
	return at, walked
}
