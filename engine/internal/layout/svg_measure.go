package layout

import (
	"slices"
	"unicode/utf16"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/font"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
)

// unitSize returns the user units in one of an SVG length's, whose percentages are of whole.
func (at UserSpace) unitSize(unit string, whole float64) float64 {
	const inch, defaultFontSize = 96.0, 16.0
	switch infra.Lower(unit) {
	case "%":
		return whole / 100
	case "em":
		if at.Style != nil {
			return at.Style.FontSize
		}
		return defaultFontSize
	case "ex":
		if at.Style != nil {
			return at.Style.Font.Metrics().XHeight
		}
		return defaultFontSize / 2
	case "rem":
		return defaultFontSize
	case "in":
		return inch
	case "cm":
		return inch / 2.54
	case "mm":
		return inch / 25.4
	case "pt":
		return inch / 72
	case "pc":
		return inch / 6
	}
	return 1
}

// Axis is what a percentage in an SVG attribute is of.
type Axis int

// The viewport's width, its height, and its diagonal.
const (
	Across Axis = iota
	Down
	Diagonal
)

// UnitSize returns the user units in one unit of an attribute of the shape.
func (s Shape) UnitSize(unit string, along Axis) float64 {
	at := s.at
	if s.n.IsSVG("svg") && isInsideSVG(s.n) { // its attributes are in the viewport around it
		at.Viewport = ShapeOf(s.n.FlatParent()).at.Viewport
	} else if s.n.IsSVG("svg") && unit == "%" {
		if b := Of(s.n.Doc).BoxOf(s.n); b != nil {
			at.Viewport = geom.Point{X: b.ContentRect().Width, Y: b.ContentRect().Height}
		}
	}
	return at.unitSize(unit, [...]float64{at.Viewport.X, at.Viewport.Y, at.Diagonal()}[along])
}

// Character is where one UTF-16 unit of SVG text is. Both halves of a pair have the same cell.
type Character struct {
	Cell       Rect
	Start, End geom.Point // on the baseline
	Advance    float64    // 0 for the second half of a pair
}

// Characters returns those of all its text.
func (s Shape) Characters() (all []Character) {
	if s.at.Style == nil {
		return nil
	}
	for _, run := range s.at.runsIn(s.n) {
		text, edges := []rune(run.text), run.edges()
		for i, r := range text {
			c := Character{Cell: run.cell(), Start: run.Origin, End: run.Origin}
			c.Start.X += edges[i]
			c.End.X += edges[i+1]
			c.Cell.X, c.Cell.Width = min(c.Start.X, c.End.X), max(c.End.X-c.Start.X, c.Start.X-c.End.X)
			c.Advance = c.Cell.Width
			all = append(all, c)
			if utf16.RuneLen(r) == 2 {
				c.Advance = 0
				all = append(all, c)
			}
		}
	}
	return all
}

// edges returns where each character starts, and the last ends. Where glyphs join, characters share the width by their own.
func (run TextRun) edges() []float64 {
	text := []rune(run.text)
	edges := make([]float64, len(text)+1)
	if len(text) == len(run.Glyphs) {
		for i, glyph := range run.Glyphs {
			edges[i] = glyph.X
		}
		edges[len(text)] = run.Width
	} else {
		for i, r := range text {
			edges[i+1] = edges[i] + run.Style.Font.Width(string(r))
		}
		for i := range edges {
			edges[i] *= run.Width / max(edges[len(text)], 1e-9)
		}
	}
	if font.IsRightToLeft(run.text) {
		slices.Reverse(edges)
	}
	return edges
}

// BoundsIn returns the box around a shape, text, image or use in the user units of an svg around it, if it is shown there.
func (s Shape) BoundsIn(svg *dom.Node) (bounds Rect, isShown bool) {
	inverse, ok := ShapeOf(svg).at.Matrix.Inverse()
	if !ok || s.at.Style == nil || !svg.Contains(s.n) || !isDrawn(s.n) || infra.HasToken("g a switch svg", s.n.LocalName()) {
		return bounds, false
	}
	for n := s.n; n != svg; n = n.Parent {
		if !isDrawn(n) {
			return bounds, false
		}
	}
	return inverse.Times(s.at.Matrix).Bounds(s.Bounds()), s.at.Style.PointerEvents != "none"
}
