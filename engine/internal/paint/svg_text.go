package paint

import (
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/raster"
)

func (d *drawing) text(at place, n *dom.Node) {
	if !d.mayShow(infra.Collapse(n.TextContent())) {
		return
	}
	for _, run := range at.TextRuns(n) {
		s := run.Style
		if s.Visibility != "visible" {
			continue
		}
		at.Style = s
		bounds := geom.Rectangle(rect{X: run.Origin.X, Y: run.Origin.Y - s.FontSize, Width: run.Width, Height: s.FontSize})
		source := raster.Faded(at.source(run.Element, s.Fill, bounds), s.FillOpacity)
		d.Glyphs.Draw(at.surface, s.Font, run.Glyphs, at.Matrix.Times(geom.Translate(run.Origin.X, run.Origin.Y)), source)
	}
}
