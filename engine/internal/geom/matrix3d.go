package geom

import "math"

// Matrix3D is a map of space, column by column: m11, m12, m13, m14, m21 and so on.
type Matrix3D [16]float64

// Identity3D returns the map that changes nothing.
func Identity3D() Matrix3D { return Scale3D(1, 1, 1) }

// Scale3D returns a stretch about the origin.
func Scale3D(x, y, z float64) Matrix3D { return Matrix3D{0: x, 5: y, 10: z, 15: 1} }

// Translate3D returns a shift.
func Translate3D(x, y, z float64) Matrix3D {
	return Matrix3D{0: 1, 5: 1, 10: 1, 12: x, 13: y, 14: z, 15: 1}
}

// Rotate3D returns a turn about an axis through the origin. Quarter turns are exact.
func Rotate3D(x, y, z, degrees float64) Matrix3D {
	length := math.Sqrt(x*x + y*y + z*z)
	if length == 0 {
		return Identity3D()
	}
	x, y, z = x/length, y/length, z/length
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	if math.Mod(degrees, 90) == 0 {
		sin, cos = math.Round(sin), math.Round(cos)
	}
	rest := 1 - cos
	return Matrix3D{
		x*x + (1-x*x)*cos, x*y*rest + z*sin, x*z*rest - y*sin, 0,
		x*y*rest - z*sin, y*y + (1-y*y)*cos, y*z*rest + x*sin, 0,
		x*z*rest + y*sin, y*z*rest - x*sin, z*z + (1-z*z)*cos, 0,
		0, 0, 0, 1,
	}
}

// Skew returns a slant along each axis.
func Skew(degreesX, degreesY float64) Matrix {
	return Matrix{A: 1, B: math.Tan(degreesY * math.Pi / 180), C: math.Tan(degreesX * math.Pi / 180), D: 1}
}

// InSpace returns the same map, leaving depth alone.
func (m Matrix) InSpace() Matrix3D {
	return Matrix3D{0: m.A, 1: m.B, 4: m.C, 5: m.D, 10: 1, 12: m.E, 13: m.F, 15: 1}
}

// Flat returns what the map does to the plane, without perspective.
func (m Matrix3D) Flat() Matrix { return Matrix{m[0], m[1], m[4], m[5], m[12], m[13]} }

// Apply maps a point with its weight.
func (m Matrix3D) Apply(p [4]float64) (image [4]float64) {
	for i, value := range m {
		image[i%4] += value * p[i/4]
	}
	return image
}

// Times returns the map that applies inner and then m.
func (m Matrix3D) Times(inner Matrix3D) (product Matrix3D) {
	for start := 0; start < len(m); start += 4 {
		column := m.Apply([4]float64(inner[start:]))
		copy(product[start:], column[:])
	}
	return product
}

// Inverse returns the map that undoes m, if there is one.
func (m Matrix3D) Inverse() (inverse Matrix3D, exists bool) {
	determinant := 0.0
	for row := range 4 {
		determinant += m[row] * m.cofactor(0, row)
	}
	for i := range inverse {
		inverse[i] = m.cofactor(i%4, i/4) / determinant
	}
	return inverse, determinant != 0 && !math.IsNaN(determinant) && !math.IsInf(determinant, 0)
}

func (m Matrix3D) cofactor(column, row int) float64 {
	n := make([]float64, 0, 9)
	for i, value := range m {
		if i/4 != column && i%4 != row {
			n = append(n, value)
		}
	}
	minor := n[0]*(n[4]*n[8]-n[5]*n[7]) - n[1]*(n[3]*n[8]-n[5]*n[6]) + n[2]*(n[3]*n[7]-n[4]*n[6])
	if (column+row)%2 == 1 {
		return -minor
	}
	return minor
}
