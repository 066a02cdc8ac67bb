package geom

import "math"

// Matrix is an affine map: x' = Ax + Cy + E, and y' = Bx + Dy + F.
type Matrix struct{ A, B, C, D, E, F float64 }

// Identity returns the map that changes nothing.
func Identity() Matrix { return Scale(1, 1) }

// Translate returns a shift.
func Translate(x, y float64) Matrix { return Matrix{A: 1, D: 1, E: x, F: y} }

// Scale returns a stretch about the origin.
func Scale(x, y float64) Matrix { return Matrix{A: x, D: y} }

// Rotate returns a clockwise turn about the origin.
func Rotate(radians float64) Matrix {
	sin, cos := math.Sincos(radians)
	return Matrix{A: cos, B: sin, C: -sin, D: cos}
}

// UnitSquareTo returns the map that stretches the unit square over a rectangle.
func UnitSquareTo(r Rect) Matrix { return Matrix{A: r.Width, D: r.Height, E: r.X, F: r.Y} }

// Apply maps a point.
func (m Matrix) Apply(x, y float64) (float64, float64) {
	return m.A*x + m.C*y + m.E, m.B*x + m.D*y + m.F
}

// Times returns the map that applies inner and then m.
func (m Matrix) Times(inner Matrix) Matrix {
	e, f := m.Apply(inner.E, inner.F)
	return Matrix{
		m.A*inner.A + m.C*inner.B, m.B*inner.A + m.D*inner.B,
		m.A*inner.C + m.C*inner.D, m.B*inner.C + m.D*inner.D,
		e, f,
	}
}

// Inverse returns the map that undoes m, if there is one.
func (m Matrix) Inverse() (Matrix, bool) {
	d := m.A*m.D - m.B*m.C
	return Matrix{m.D / d, -m.B / d, -m.C / d, m.A / d, (m.C*m.F - m.D*m.E) / d, (m.B*m.E - m.A*m.F) / d}, d != 0
}

// Bounds returns the rectangle that encloses the image of r.
func (m Matrix) Bounds(r Rect) Rect {
	x, y := m.Apply(r.X, r.Y)
	ax, ay := m.A*r.Width, m.B*r.Width
	cx, cy := m.C*r.Height, m.D*r.Height
	return Rect{x + min(ax, 0) + min(cx, 0), y + min(ay, 0) + min(cy, 0), math.Abs(ax) + math.Abs(cx), math.Abs(ay) + math.Abs(cy)}
}

// Covers reports whether a point is in the image of r.
func (m Matrix) Covers(r Rect, p Point) bool {
	inverse, ok := m.Inverse()
	return ok && r.Contains(inverse.Apply(p.X, p.Y))
}

// Magnification returns by how much a map stretches lengths at most, roughly.
func Magnification(m Matrix) float64 { return max(math.Hypot(m.A, m.B), math.Hypot(m.C, m.D)) }
