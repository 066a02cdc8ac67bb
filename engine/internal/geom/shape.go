package geom

import (
	"image"
	"math"
	"slices"
)

// Shape is the inside of a path, in pixels.
type Shape struct {
	contours []contour
	EvenOdd  bool
	bounds   Rect
}

// Shape returns the inside of the path's image under a map, by the nonzero rule or the even-odd one.
func (p *Path) Shape(m Matrix, evenOdd bool) Shape {
	contours := p.flatten(m, 1)
	return Shape{contours, evenOdd, boundsOf(contours)}
}

// Bounds returns the pixels that the shape may touch.
func (s Shape) Bounds() image.Rectangle { return Enclosing(s.bounds) }

// Contains reports whether a point is inside.
func (s Shape) Contains(at Point) bool {
	winding := 0
	for _, e := range s.Edges(at.Y, at.Y+1e-9) {
		if e.X+(at.Y-e.Top)*e.Slope <= at.X {
			winding += int(e.Sign)
		}
	}
	return winding%2 != 0 || winding != 0 && !s.EvenOdd
}

// IsWholePixels reports whether the shape is a rectangle that covers each pixel wholly or not at all.
func (s Shape) IsWholePixels() bool {
	if len(s.contours) != 1 || len(s.contours[0].points) != 5 {
		return false
	}
	p := s.contours[0].points
	for i, point := range p[:4] {
		offGrid := math.Abs(point.X-math.Round(point.X)) + math.Abs(point.Y-math.Round(point.Y))
		if offGrid > 1e-6 || point.X != p[i+1].X && point.Y != p[i+1].Y {
			return false
		}
	}
	return p[0] == p[4] && p[0].X != p[2].X && p[0].Y != p[2].Y && p[1] != p[3]
}

// Edge is a line that is at X at its top, and rises or falls by its sign.
type Edge struct{ Top, Bottom, X, Slope, Sign float64 }

// Edges returns those that reach between two heights.
func (s Shape) Edges(top, bottom float64) (edges []Edge) {
	for _, c := range s.contours {
		edges = slices.Grow(edges, len(c.points))
		for i, a := range c.points {
			b, sign := c.points[(i+1)%len(c.points)], 1.
			if a.Y > b.Y {
				a, b, sign = b, a, -1
			}
			if b.Y-a.Y > 1e-9 && b.Y > top && a.Y < bottom {
				edges = append(edges, Edge{a.Y, b.Y, a.X, (b.X - a.X) / (b.Y - a.Y), sign})
			}
		}
	}
	return edges
}
