package paint

import (
	"math"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/raster"
)

func boxBorder(s surface, b *layout.Box, f frame) {
	sides := b.Style.Border
	switch {
	case b.Collapsed != nil:
		var outside geom.Edges
		for side, border := range b.Collapsed {
			outside[side] = -border.Width / 2
		}
		border(s, rounded{rect: snap(rounded{rect: b.BorderRect()}.inset(outside).rect, f.m)}, *b.Collapsed, f.m)
		return
	case b.Kind == layout.Table && b.Style.BorderCollapse == "collapse", f.border == geom.Edges{}:
		return
	}
	for side := range sides {
		sides[side].Width = f.border[side]
	}
	if gap, found := legendOf(b); found {
		// The border runs through the middle of the legend, and is broken by it.
		sides[top].Width = b.Style.Border[top].Width
		f.rounded = f.inset(geom.Edges{top: math.Round(max(0, gap.Height-sides[top].Width) / 2)})
		s = s.Clip(rounded{rect: grow(f.rect, gap.Height)}.ring(rounded{rect: snap(gap, f.m)}, f.m))
	}
	border(s, f.rounded, sides, f.m)
}

func legendOf(b *layout.Box) (gap rect, found bool) {
	for _, child := range b.Children {
		if child.IsLegend() {
			return child.Rect, true
		}
	}
	return gap, false
}

// border draws four sides inside a rectangle.
func border(s surface, outer rounded, sides [4]cssvalue.Border, m matrix) {
	part := func(fraction float64) rounded {
		var edges geom.Edges
		for side, b := range sides {
			edges[side] = b.Width * fraction
			if fraction != 0.5 {
				edges[side] = math.Round(edges[side])
			}
		}
		return outer.inset(edges)
	}
	inner, isRound := part(1), outer.radii != geom.Radii{}
	if b := sides[0]; b.Style == "solid" && isRound && sides == [4]cssvalue.Border{b, b, b, b} {
		s.Fill(outer.ring(inner, m), raster.Color(b.Color))
		return
	}
	for side, b := range sides {
		if b.Width <= 0 || b.Color.A == 0 {
			continue
		}
		s, color := s.Clip(wedge(outer, inner, sides, side).Shape(m, false)), b.Color
		inside := darker(color) // of a groove or a ridge
		if isLit := side == bottom || side == right; (b.Style == "inset" || b.Style == "groove") && !isLit || (b.Style == "outset" || b.Style == "ridge") && isLit {
			color, inside = inside, color
		}
		switch source := raster.Color(color); {
		case b.Style == "double" && b.Width >= 3:
			s.Fill(outer.ring(part(1./3), m), source)
			s.Fill(part(2./3).ring(inner, m), source)
		case b.Style == "groove" || b.Style == "ridge":
			s.Fill(outer.ring(part(0.5), m), source)
			s.Fill(part(0.5).ring(inner, m), raster.Color(inside))
		case b.Style == "dashed" || b.Style == "dotted":
			middle := part(0.5)
			line := middle.path()
			if !isRound {
				line = centerLine(outer.rect, middle.rect, side)
			}
			s.Fill(dashedPen(b.Style, b.Width).Stroke(line, m), source)
		case isRound:
			s.Fill(outer.ring(inner, m), source)
		default:
			s.Cover(source)
		}
	}
}

func centerLine(outer, middle rect, side int) *geom.Path {
	x, y := [4]float64{right: middle.Right(), left: middle.X}[side], [4]float64{top: middle.Y, bottom: middle.Bottom()}[side]
	if side == top || side == bottom {
		return geom.Polyline(point{X: outer.X, Y: y}, point{X: outer.Right(), Y: y})
	}
	return geom.Polyline(point{X: x, Y: outer.Y}, point{X: x, Y: outer.Bottom()})
}

func dashedPen(style string, width float64) geom.Pen {
	switch {
	case style == "dashed":
		return geom.Pen{Width: width, Dashes: []float64{max(3, 2*width), max(2, width)}}
	case width < 3:
		return geom.Pen{Width: width, Dashes: []float64{width}}
	}
	return geom.Pen{Width: width, Cap: "round", Dashes: []float64{0, 2 * width}, DashOffset: -width / 2}
}

func darker(c cssvalue.Color) cssvalue.Color {
	return cssvalue.Color{R: c.R / 3 * 2, G: c.G / 3 * 2, B: c.B / 3 * 2, A: c.A}
}

func corners(r rect) [4]point {
	return [4]point{{X: r.X, Y: r.Y}, {X: r.Right(), Y: r.Y}, {X: r.Right(), Y: r.Bottom()}, {X: r.X, Y: r.Bottom()}}
}

// wedge returns the region that belongs to one side.
func wedge(outer, inner rounded, sides [4]cssvalue.Border, side int) *geom.Path {
	out, in, next := corners(outer.rect), corners(inner.rect), (side+1)%4
	for corner, neighbour := range map[int]int{side: (side + 3) % 4, next: next} {
		across, down := math.Abs(in[corner].X-out[corner].X), math.Abs(in[corner].Y-out[corner].Y)
		switch radius := outer.radii[corner]; {
		case outer.radii != geom.Radii{}:
			// The dividing line has to go on past the inner curve.
			reach := min(max(radius[0], across)/(across+1e-6), max(radius[1], down)/(down+1e-6))
			in[corner] = out[corner].Toward(in[corner], max(1, reach))
		case sides[neighbour].Color != sides[side].Color || sides[neighbour].Style != "solid" || sides[side].Style != "solid":
		case side%2 == 0: // A slanted joint between like sides would show as a seam.
			in[corner].X = out[corner].X
		default:
			out[corner].Y = in[corner].Y
		}
	}
	path := geom.Polyline(out[side], out[next], in[next], in[side])
	path.Close()
	return path
}

func (c *scene) outline(s surface, b *layout.Box) {
	line, offset, m := b.Style.Outline, b.Style.OutlineOffset.Px, c.matrix(b)
	for _, piece := range b.Pieces() {
		box := borderBox(b, piece, m)
		if b.Style.Outline.Style == "auto" {
			line.Style, line.Width, offset = "solid", 2, b.Style.OutlineOffset.Px-1
			if box.radii == (geom.Radii{}) {
				box.radii = geom.Even(2, 2)
			}
		}
		border(s, box.inset(all(-offset-line.Width)), [4]cssvalue.Border{line, line, line, line}, m)
	}
}
