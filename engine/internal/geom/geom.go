// Package geom has the points, rectangles, matrices and paths that layout, painting and
// script share. It knows nothing of documents or of colour. The y axis points down.
package geom

import "math"

// Point is a place or a direction.
type Point struct{ X, Y float64 }

// Plus returns the sum.
func (p Point) Plus(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Minus returns the way from q to p.
func (p Point) Minus(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Times returns a multiple.
func (p Point) Times(k float64) Point { return Point{p.X * k, p.Y * k} }

// Toward returns the point that is part of the way to q.
func (p Point) Toward(q Point, part float64) Point { return p.Plus(q.Minus(p).Times(part)) }

// Under returns the point's image under a map.
func (p Point) Under(m Matrix) Point {
	x, y := m.Apply(p.X, p.Y)
	return Point{x, y}
}

func (p Point) length() float64       { return math.Hypot(p.X, p.Y) }
func (p Point) cross(q Point) float64 { return p.X*q.Y - p.Y*q.X }

// Pair is an offset or a size for code that treats both axes alike: 0 is across, and 1 is down.
type Pair [2]float64

// Plus returns the sum.
func (p Pair) Plus(q Pair) Pair { return Pair{p[0] + q[0], p[1] + q[1]} }

// Minus returns the difference.
func (p Pair) Minus(q Pair) Pair { return Pair{p[0] - q[0], p[1] - q[1]} }

// far bounds coordinates, so that what a page makes infinite still converts to an integer.
const far = 1 << 28

// Tame returns the nearest number that is safe to convert to an integer.
func Tame(v float64) float64 {
	if math.IsNaN(v) {
		return 0
	}
	return max(-far, min(v, far))
}
