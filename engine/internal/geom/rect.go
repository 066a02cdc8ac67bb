package geom

import (
	"image"
	"math"
)

// Rect is a rectangle that need not lie on pixels.
type Rect struct{ X, Y, Width, Height float64 }

// Edges is a width for each side, clockwise from the top.
type Edges [4]float64

// Radii is the horizontal and vertical radius of each corner, clockwise from the top left.
type Radii = [4][2]float64

// Along returns the sum of the two sides at the ends of a Pair's axis.
func (e Edges) Along(axis int) float64 { return e[1-axis] + e[3-axis] }

// Right returns the right edge.
func (r Rect) Right() float64 { return r.X + r.Width }

// Bottom returns the bottom edge.
func (r Rect) Bottom() float64 { return r.Y + r.Height }

// Start returns the top left corner.
func (r Rect) Start() Pair { return Pair{r.X, r.Y} }

// Size returns the width and height.
func (r Rect) Size() Pair { return Pair{r.Width, r.Height} }

// At returns the point that is a part of the way across, and a part of the way down.
func (r Rect) At(across, down float64) Point { return Point{r.X + r.Width*across, r.Y + r.Height*down} }

// Moved returns the rectangle at an offset.
func (r Rect) Moved(by Pair) Rect { return Rect{r.X + by[0], r.Y + by[1], r.Width, r.Height} }

// Inset moves the sides inward, until they meet.
func (r Rect) Inset(e Edges) Rect {
	return Rect{r.X + e[3], r.Y + e[0], max(0, r.Width-e.Along(0)), max(0, r.Height-e.Along(1))}
}

// Outset moves the sides outward.
func (r Rect) Outset(e Edges) Rect { return r.Inset(Edges{-e[0], -e[1], -e[2], -e[3]}) }

// Contains reports whether a point is inside.
func (r Rect) Contains(x, y float64) bool {
	return x >= r.X && x < r.Right() && y >= r.Y && y < r.Bottom()
}

// Intersect returns what two rectangles share, and whether they meet, if only at an edge.
func (r Rect) Intersect(other Rect) (Rect, bool) {
	x, y := max(r.X, other.X), max(r.Y, other.Y)
	width, height := min(r.Right(), other.Right())-x, min(r.Bottom(), other.Bottom())-y
	if width < 0 || height < 0 {
		return Rect{}, false
	}
	return Rect{x, y, width, height}, true
}

// Union returns the rectangle around both, even if one has no area.
func (r Rect) Union(other Rect) Rect {
	x, y := min(r.X, other.X), min(r.Y, other.Y)
	return Rect{x, y, max(r.Right(), other.Right()) - x, max(r.Bottom(), other.Bottom()) - y}
}

// Around returns the union of the rectangles that have an area, or else the first.
func Around(rects []Rect) (all Rect) {
	for i, r := range rects {
		switch isEmpty := r.Width == 0 || r.Height == 0; {
		case i == 0 || !isEmpty && (all.Width == 0 || all.Height == 0):
			all = r
		case !isEmpty:
			all = all.Union(r)
		}
	}
	return all
}

// Enclosing returns the pixels that a rectangle touches.
func Enclosing(r Rect) image.Rectangle {
	const slack = 1e-6
	left, top := math.Floor(Tame(r.X)+slack), math.Floor(Tame(r.Y)+slack)
	right, bottom := math.Ceil(Tame(r.Right())-slack), math.Ceil(Tame(r.Bottom())-slack)
	return image.Rect(int(left), int(top), int(right), int(bottom))
}

// RectOf converts pixels to a Rect.
func RectOf(r image.Rectangle) Rect {
	return Rect{float64(r.Min.X), float64(r.Min.Y), float64(r.Dx()), float64(r.Dy())}
}
