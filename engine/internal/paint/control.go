package paint

import (
	"strconv"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/raster"
	"h5i.dev/h5i/engine/internal/style"
)

// hasNativeBorder reports whether a control still has the bevel of the default style sheet, which browsers draw as a thin line.
func hasNativeBorder(b *layout.Box) bool {
	side := b.Style.Border[top]
	return (b.Node.Tag() == atom.Input || b.Node.Tag() == atom.Button) && b.Pseudo == style.NoPseudo && side.Width == 2 && (side.Style == "inset" || side.Style == "outset")
}

func controlEdge(n *dom.Node) cssvalue.Color {
	if forms.Disabled(n) {
		return gray(200)
	}
	return gray(118)
}

func accentOf(b *layout.Box) cssvalue.Color {
	if accent := b.Style.AccentColor.Resolve(b.Style.Color); forms.Disabled(b.Node) {
		return gray(200)
	} else if accent.A > 0 {
		return accent
	}
	return cssvalue.Color{G: 117, B: 255, A: 255}
}

// control draws a control that has no text, and reports whether the box is one.
func control(s surface, b *layout.Box, r rect, m matrix) bool {
	n := b.Node
	if n == nil {
		return false
	}
	switch kind := forms.InputType(n); {
	case kind == "checkbox" || kind == "radio":
		if b.Style.Appearance != "none" {
			side := min(r.Width, r.Height)
			square := snap(rect{X: r.X + (r.Width-side)/2, Y: r.Y + (r.Height-side)/2, Width: side, Height: side}, m)
			checkable(s, b, kind == "radio", m.Times(matrix{A: side / 13, D: side / 13, E: square.X, F: square.Y}))
		}
	case kind == "color":
		color, _ := cssvalue.ParseColor(forms.Value(n), gray(0))
		fill(s, rounded{rect: r}.inset(geom.Edges{4, 2, 4, 2}).rect, m, color)
	case kind == "range":
		const thumb = layout.ThumbSize
		if b.Style.IsRTL() {
			m = m.Times(geom.Translate(r.X+r.Right(), 0)).Times(geom.Scale(-1, 1))
		}
		part := forms.SliderShare(n)
		bar(s, r, part, m, accentOf(b))
		knob := rect{X: r.X + (r.Width-thumb)*part, Y: r.Y + (r.Height-thumb)/2, Width: thumb, Height: thumb}
		s.Fill(geom.Ellipse(knob).Shape(m, false), raster.Color(accentOf(b)))
	case n.Tag() == atom.Progress:
		bar(s, r, fraction(n, n.Attr("value"), 1), m, accentOf(b))
	case n.Tag() == atom.Meter:
		bar(s, r, fraction(n, n.Attr("value"), 1), m, cssvalue.Color{R: 16, G: 124, B: 16, A: 255})
	default:
		return false
	}
	return true
}

// checkable draws in a square of 13 units.
func checkable(s surface, b *layout.Box, isRadio bool, m matrix) {
	box, edge, accent := rounded{rect{Width: 13, Height: 13}, geom.Even(2, 2)}, controlEdge(b.Node), accentOf(b)
	checked, mixed := forms.Checked(b.Node), !isRadio && forms.Indeterminate(b.Node)
	if isRadio {
		box.radii = geom.Even(6.5, 6.5)
	}
	if checked || mixed {
		edge = accent
	}
	s.Fill(box.shape(m), raster.Color(edge))
	pen, white := geom.Pen{Width: 2, MiterLimit: 4}, raster.Color(gray(255))
	switch {
	case mixed:
		s.Fill(pen.Stroke(geom.ParsePath("M2.5 6.5h8"), m), white)
	case checked && !isRadio:
		s.Fill(pen.Stroke(geom.ParsePath("M2.6 6.5l2.6 2.6 5.2-6.3"), m), white)
	default:
		if s.Fill(box.inset(all(1)).shape(m), white); checked {
			s.Fill(box.inset(all(2.6)).shape(m), raster.Color(accent))
		}
	}
}

func fraction(n *dom.Node, value string, defaultMax float64) float64 {
	number := func(text string, otherwise float64) float64 {
		if parsed, err := strconv.ParseFloat(infra.Trim(text), 64); err == nil {
			return parsed
		}
		return otherwise
	}
	low := number(n.Attr("min"), 0)
	if part := (number(value, 0) - low) / (number(n.Attr("max"), defaultMax) - low); part > 0 {
		return min(part, 1)
	}
	return 0
}

func bar(s surface, r rect, part float64, m matrix, color cssvalue.Color) {
	height := min(8, r.Height)
	track := rounded{snap(rect{X: r.X, Y: r.Y + (r.Height-height)/2, Width: r.Width, Height: height}, m), geom.Even(height/2, height/2)}
	s.Fill(track.shape(m), raster.Color(gray(178)))
	s.Fill(track.inset(all(1)).shape(m), raster.Color(gray(239)))
	fill(s.Clip(track.shape(m)), rect{X: r.X, Y: r.Y, Width: r.Width * part, Height: r.Height}, m, color)
}

func dropDownArrow(s surface, b *layout.Box, m matrix) {
	if b.Node.Tag() == atom.Select && b.Pseudo == style.NoPseudo && b.Style.Appearance != "none" && forms.IsDropDown(b.Node) {
		r := b.PaddingRect()
		x := r.Right() - 8
		if b.Style.IsRTL() {
			x = r.X + 8
		}
		at := m.Times(geom.Translate(x, r.Y+r.Height/2))
		s.Fill(geom.Pen{Width: 2, MiterLimit: 4}.Stroke(geom.ParsePath("M-4-2l4 4 4-4"), at), raster.Color(b.Style.Color))
	}
}
