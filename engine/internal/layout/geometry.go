package layout

import (
	"math"

	"h5i.dev/h5i/engine/internal/geom"
)

// The axes, which index a point.
const (
	horizontal = 0
	vertical   = 1
)

// Lengths are in CSS pixels.
type (
	point = geom.Pair
	// Rect is a rectangle.
	Rect = geom.Rect
	// Edges is a width for each side, indexed by cssvalue.Top and the like.
	Edges = geom.Edges
	// Matrix is an affine map.
	Matrix = geom.Matrix
)

func translation(by point) Matrix { return geom.Translate(by[0], by[1]) }

// sidesOf returns the sides at which an axis starts and ends.
func sidesOf(axis int) (start, end int) {
	if axis == horizontal {
		return left, right
	}
	return top, bottom
}

// snap cuts a length to 64ths of a pixel, as Chromium does, so that sums are exact and what fits there fits here.
func snap(length float64) float64 { return math.Trunc(length*64+math.Copysign(1e-4, length)) / 64 }

func snapUp(length float64) float64 { return math.Ceil(length*64-1e-4) / 64 }

// clamp lets the lower limit win, as CSS does.
func clamp(value, low, high float64) float64 { return max(low, min(value, high)) }
