package paint

import (
	"image"
	"math"
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/raster"
)

func needsLayer(s *cssvalue.Style) bool {
	return s.Opacity < 1 || s.Filter != "none" || s.ClipPath != "none" || !s.Mask.Images[0].IsNone()
}

// group draws a stacking context apart, and then filters, clips, masks and fades it as a whole.
func (c *scene) group(s surface, b *layout.Box, steps []layout.Step) {
	style, m, pieces := b.Style, c.matrix(b), b.Pieces()
	if style.Opacity == 0 {
		return
	}
	var area image.Rectangle
	for _, step := range steps {
		area = area.Union(c.extent(step))
	}
	filters := parseFilters(style)
	if area = area.Inset(-filters.reach()).Intersect(s.Area.Inset(-filters.reach())); area.Empty() {
		return
	}
	layer := raster.NewSurface(area)
	c.steps(layer, steps)
	layer, s = filters.apply(layer), s.Within(area)
	if len(pieces) > 0 {
		if path := basicShape(style, pieces[0].Rect); path != nil {
			s = s.Clip(path.Shape(m, false))
		}
		if !style.Mask.Images[0].IsNone() && !strings.Contains(style.Mask.Images[0].URL, "#") || strings.HasPrefix(style.Mask.Images[0].URL, "data:") {
			mask := raster.NewSurface(s.Area)
			for _, piece := range pieces {
				c.layers(mask, &style.Mask, frameOf(b, piece, m))
			}
			s = s.ClipMask(mask.Alpha(false))
		}
	}
	s.Compose(layer, style.Opacity)
}

// pixels reads a length in a property that the cascade leaves as text.
func pixels(v syntax.Value, whole float64, style *cssvalue.Style) float64 {
	switch {
	case v.Kind == syntax.Percentage:
		return v.Number * whole / 100
	case v.Text == "em":
		return v.Number * style.FontSize
	case v.Text == "rem":
		return v.Number * 16
	case v.Kind == syntax.Ident:
		return map[string]float64{"center": whole / 2, "right": whole, "bottom": whole}[v.Keyword()]
	case v.IsFunction("calc"):
		sum, sign := 0., 1.
		for _, term := range syntax.Words(v.Inside) {
			if term.IsDelim("-") {
				sign = -1
			} else if !term.IsDelim("+") {
				sum, sign = sum+sign*pixels(term, whole, style), 1
			}
		}
		return sum
	}
	return v.Number
}

// basicShape returns the path of https://drafts.csswg.org/css-shapes/#basic-shape-functions, or nil.
func basicShape(style *cssvalue.Style, box rect) *geom.Path {
	values := syntax.Words(syntax.Parse(style.ClipPath))
	if len(values) == 0 {
		return nil
	}
	words := syntax.Words(values[0].Inside)
	var after []syntax.Value
	for i, word := range words {
		if word.IsKeyword("at") || word.IsKeyword("round") {
			words, after = words[:i], words[i+1:]
			break
		}
	}
	at := func(pair []syntax.Value) point {
		return point{X: box.X + pixels(pair[0], box.Width, style), Y: box.Y + pixels(pair[1], box.Height, style)}
	}
	switch name := values[0].Text; {
	case name == "inset" && len(words) > 0:
		var edges geom.Edges
		for side := range edges {
			from := side
			for from >= len(words) {
				from = max(0, from-2)
			}
			edges[side] = pixels(words[from], [2]float64{box.Height, box.Width}[side%2], style)
		}
		shape := rounded{rect: box}.inset(edges)
		if len(after) > 0 {
			radius := min(pixels(after[0], box.Width, style), shape.Width/2, shape.Height/2)
			shape.radii = geom.Even(radius, radius)
		}
		return shape.path()
	case name == "circle" || name == "ellipse":
		center := point{X: box.X + box.Width/2, Y: box.Y + box.Height/2}
		if len(after) == 2 {
			center = at(after)
		}
		x, y := min(center.X-box.X, box.Right()-center.X), min(center.Y-box.Y, box.Bottom()-center.Y)
		switch {
		case len(words) == 2:
			x, y = pixels(words[0], box.Width, style), pixels(words[1], box.Height, style)
		case len(words) == 1 && words[0].Kind != syntax.Ident:
			x = pixels(words[0], math.Hypot(box.Width, box.Height)/math.Sqrt2, style)
			y = x
		case name == "circle":
			x, y = min(x, y), min(x, y)
		}
		return geom.Ellipse(rect{X: center.X - x, Y: center.Y - y, Width: 2 * x, Height: 2 * y})
	case name == "polygon":
		path := new(geom.Path)
		for _, pair := range syntax.Split(words, ",") {
			if len(pair) == 2 {
				path.LineTo(at(pair))
			}
		}
		return path
	case name == "path" && len(words) > 0:
		return new(geom.Path).Append(geom.ParsePath(words[len(words)-1].Text), geom.Translate(box.X, box.Y))
	}
	return nil
}
