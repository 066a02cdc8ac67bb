package geom

import (
	"math"
	"slices"
)

// Pen is how a line is drawn, with SVG's keywords.
type Pen struct {
	Width, MiterLimit float64
	Cap, Join         string
	Dashes            []float64
	DashOffset        float64
}

// maxDashes bounds the work on a long line of tiny dashes, which is then drawn solid.
const maxDashes = 20000

// Stroke returns what the pen covers along a path, under a map.
func (pen Pen) Stroke(p *Path, m Matrix) Shape {
	s := stroker{Pen: pen}
	if pen.Width > 0 {
		for _, c := range p.flatten(Identity(), Magnification(m)) {
			for _, dash := range pen.dash(c) {
				s.contour(dash)
			}
		}
	}
	return s.outline.Shape(m, false)
}

func (pen Pen) dash(c contour) (dashes []contour) {
	pattern, period, length := slices.Concat(pen.Dashes, pen.Dashes), 0., 0.
	for _, dash := range pattern {
		period += dash
	}
	for i := 1; i < len(c.points); i++ {
		length += c.points[i].Minus(c.points[i-1]).length()
	}
	usable := period > 0 && period < far && slices.Min(pattern) >= 0 && length/period*float64(len(pattern)) < maxDashes
	if !usable {
		return []contour{c}
	}
	index, left := 0, pattern[0]-math.Mod(math.Mod(Tame(pen.DashOffset), period)+period, period)
	for left < 0 {
		index++
		left += pattern[index%len(pattern)]
	}
	at := c.points[0]
	points := []Point{at}
	for _, to := range c.points[1:] {
		for to.Minus(at).length() > left {
			at = at.Toward(to, left/to.Minus(at).length())
			if index%2 == 0 {
				dashes = append(dashes, contour{points: append(points, at)})
			}
			index++
			points, left = []Point{at}, pattern[index%len(pattern)]
		}
		left -= to.Minus(at).length()
		points, at = append(points, to), to
	}
	if index%2 == 0 {
		dashes = append(dashes, contour{points: points})
	}
	return dashes
}

// stroker outlines a line by going up one side of it and down the other.
type stroker struct {
	Pen
	outline Path
}

func (s *stroker) contour(c contour) {
	if len(c.points) < 2 {
		return
	}
	points := slices.CompactFunc(c.points, func(a, b Point) bool { return a.Minus(b).length() < 1e-7 })
	c.closed = c.closed && len(points) > 2
	if c.closed {
		points = append(points, points[1])
	} else if len(points) == 1 {
		points = append(points, points[0].Plus(Point{1e-4, 0}))
	}
	for side := range 2 {
		last := len(points) - 1
		if c.closed {
			s.outline.MoveTo(points[0].Toward(points[1], 0.5).Plus(s.normal(points[0], points[1])))
		} else if side == 0 {
			s.outline.MoveTo(points[0].Plus(s.normal(points[0], points[1])))
		}
		for i := 1; i < last; i++ {
			s.join(points[i-1], points[i], points[i+1])
		}
		if !c.closed {
			s.cap(points[last], s.normal(points[last-1], points[last]))
		}
		slices.Reverse(points)
	}
}

// normal reaches from a line to the left edge of its stroke.
func (s *stroker) normal(from, to Point) Point {
	d := to.Minus(from)
	return Point{d.Y, -d.X}.Times(s.Width / 2 / d.length())
}

func (s *stroker) arc(center, from Point, sweep float64) {
	s.outline.Arc(Matrix{A: s.Width / 2, D: s.Width / 2, E: center.X, F: center.Y}, math.Atan2(from.Y, from.X), sweep)
}

func (s *stroker) join(from, at, to Point) {
	before, after := s.normal(from, at), s.normal(at, to)
	turn := math.Atan2(before.cross(after), before.X*after.X+before.Y*after.Y)
	reach := 1 / math.Cos(turn/2)
	miter := at.Plus(before.Toward(after, 0.5).Times(reach * reach))
	room := min(at.Minus(from).length(), to.Minus(at).length())
	meetsInside := turn <= 0 && math.Tan(-turn/2)*s.Width/2 <= room
	isMitred := s.Join != "round" && s.Join != "bevel" && reach <= s.MiterLimit
	switch {
	case meetsInside, turn > 0 && (turn < 0.2 || isMitred):
		s.outline.LineTo(miter)
	case turn <= 0:
		s.outline.LineTo(at.Plus(before))
		s.outline.LineTo(at)
		s.outline.LineTo(at.Plus(after))
	case s.Join == "round":
		s.arc(at, before, turn)
	default:
		s.outline.LineTo(at.Plus(before))
		s.outline.LineTo(at.Plus(after))
	}
}

func (s *stroker) cap(at, normal Point) {
	s.outline.LineTo(at.Plus(normal))
	switch ahead := at.Plus(Point{-normal.Y, normal.X}); s.Cap {
	case "round":
		s.arc(at, normal, math.Pi)
	case "square":
		s.outline.LineTo(ahead.Plus(normal))
		s.outline.LineTo(ahead.Minus(normal))
	}
	s.outline.LineTo(at.Minus(normal))
}
