package paint

import (
	"cmp"
	"strings"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/raster"
)

func (d *drawing) shape(at place, n *dom.Node, path *geom.Path) {
	s := at.Style
	if s.Visibility != "visible" {
		return
	}
	if at.isClip {
		at.Fill(path.Shape(at.Matrix, n.Attr("clip-rule") == "evenodd"), raster.Color(gray(0)))
		return
	}
	if s.Fill.Keyword != "none" {
		at.Fill(at.FillOf(path), raster.Faded(at.source(n, s.Fill, path), s.FillOpacity))
	}
	if s.Stroke.Keyword != "none" {
		at.Fill(at.StrokeOf(n, path), raster.Faded(at.source(n, s.Stroke, path), s.StrokeOpacity))
	}
}

// source resolves a fill or a stroke: https://svgwg.org/svg2-draft/pservers.html.
func (at place) source(n *dom.Node, paint cssvalue.Paint, path *geom.Path) raster.Source {
	var chain []*dom.Node // a gradient, and those that it takes its defaults from
	for g := layout.SVGReference(n, paint.URL); g != nil && len(chain) < 8; g = layout.SVGReference(g, layout.SVGHref(g)) {
		if !strings.HasSuffix(g.LocalName(), "Gradient") {
			break
		}
		chain = append(chain, g)
	}
	if chain == nil {
		return raster.Color(paint.Resolve(at.Style.Color))
	}
	attr := func(name string) (value string) {
		for _, g := range chain {
			value = cmp.Or(value, g.Attr(name))
		}
		return value
	}
	ramp := raster.Ramp{Spread: attr("spreadMethod")}
	for i := 0; i < len(chain) && ramp.Stops == nil; i++ {
		ramp.Stops = at.stops(chain[i])
	}
	m := at.Matrix
	if attr("gradientUnits") != "userSpaceOnUse" {
		m, at.Viewport = m.Times(geom.UnitSquareTo(path.Bounds())), point{X: 1, Y: 1}
	}
	m = m.Times(layout.ParseTransform(attr("gradientTransform")))
	pair := func(x, y string, otherwise point) point {
		return point{X: at.Length(attr(x), at.Viewport.X, otherwise.X), Y: at.Length(attr(y), at.Viewport.Y, otherwise.Y)}
	}
	if chain[0].IsSVG("linearGradient") {
		return ramp.Linear(pair("x1", "y1", point{}), pair("x2", "y2", point{X: at.Viewport.X})).Under(m)
	}
	center := pair("cx", "cy", point{X: at.Viewport.X / 2, Y: at.Viewport.Y / 2})
	return ramp.Radial(pair("fx", "fy", center), 0, center, at.Length(attr("r"), at.Diagonal(), at.Diagonal()/2)).Under(m)
}

func (at place) stops(gradient *dom.Node) (stops []raster.Stop) {
	offset := 0.
	for n := range gradient.Children() {
		if s := (place{}).StyleOf(n); s != nil && n.IsSVG("stop") {
			color := s.StopColor
			color.A = uint8(float64(color.A) * s.StopOpacity)
			offset = max(offset, min(at.Length(n.Attr("offset"), 1, 0), 1))
			stops = append(stops, raster.Stop{At: offset, Color: raster.Color(color)})
		}
	}
	return stops
}
