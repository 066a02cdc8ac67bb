// Package raster draws anti-aliased shapes into premultiplied sRGB pixels. It
// knows nothing of documents: boxes, SVG and the canvas are all drawn with it.
package raster

import (
	"cmp"
	"image"
	"math"
	"slices"

	"h5i.dev/h5i/engine/internal/geom"
)

// scan gives how much of each pixel of an area the shape covers, a row at a time.
// Each edge adds the signed area to its right, as differences that are then summed along the row.
func scan(s geom.Shape, area image.Rectangle, row func(y int, cover []uint8)) {
	if area.Empty() {
		return
	}
	waiting := s.Edges(float64(area.Min.Y), float64(area.Max.Y))
	slices.SortFunc(waiting, func(a, b geom.Edge) int { return cmp.Compare(a.Top, b.Top) })
	steps, cover, left := make([]float32, area.Dx()+2), make([]uint8, area.Dx()), float64(area.Min.X)
	var active []geom.Edge
	for y := area.Min.Y; y < area.Max.Y; y++ {
		top, bottom := float64(y), float64(y+1)
		for len(waiting) > 0 && waiting[0].Top < bottom {
			active, waiting = append(active, waiting[0]), waiting[1:]
		}
		active = slices.DeleteFunc(active, func(e geom.Edge) bool { return e.Bottom <= top })
		for _, e := range active {
			from, to := max(e.Top, top), min(e.Bottom, bottom)
			addEdge(steps, e.X+(from-e.Top)*e.Slope-left, e.X+(to-e.Top)*e.Slope-left, (to-from)*e.Sign)
		}
		sum, covered := float32(0), uint8(0)
		for x := range cover {
			if steps[x] != 0 {
				sum += steps[x]
				winding := math.Abs(float64(sum))
				if s.EvenOdd {
					winding = math.Abs(winding - 2*math.Round(winding/2))
				}
				covered = uint8(min(winding, 1)*255 + 0.5)
			}
			cover[x] = covered
		}
		clear(steps)
		row(y, cover)
	}
}

// addEdge spreads a height over the columns between x0 and x1.
func addEdge(steps []float32, x0, x1, height float64) {
	width := float64(len(steps) - 2)
	x0, x1 = min(x0, x1), max(x0, x1)
	add := func(middle, height float64) {
		column := int(middle)
		beyond := middle - float64(column)
		steps[column] += float32(height * (1 - beyond))
		steps[column+1] += float32(height * beyond)
	}
	if x1 <= 0 || x1-x0 < 1e-6 {
		add(max(0, min(x1, width)), height)
		return
	}
	rate := height / (x1 - x0)
	if x0 < 0 {
		add(0, -x0*rate)
		x0 = 0
	}
	for x1 = min(x1, width); x0 < x1; {
		next := min(math.Floor(x0)+1, x1)
		add((x0+next)/2, (next-x0)*rate)
		x0 = next
	}
}

// Mask returns the shape's coverage of an area.
func Mask(s geom.Shape, area image.Rectangle) *image.Alpha {
	mask := image.NewAlpha(area)
	inside := area.Intersect(s.Bounds())
	scan(s, inside, func(y int, cover []uint8) { copy(mask.Pix[mask.PixOffset(inside.Min.X, y):], cover) })
	return mask
}

// Invert turns a mask inside out.
func Invert(mask *image.Alpha) *image.Alpha {
	for i, a := range mask.Pix {
		mask.Pix[i] = 255 - a
	}
	return mask
}
