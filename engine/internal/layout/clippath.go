package layout

import (
	"math"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/geom"
)

// ClipShape returns what clip-path leaves of b, in its own coordinates, or nil for all of it.
func (b *Box) ClipShape() *geom.Path {
	if b.Style.ClipPath == "none" || !b.hasOwnStyle() || len(b.Pieces()) == 0 {
		return nil
	}
	return basicShape(b.Style, b.Pieces()[0].Rect)
}

// Pixels reads a length in a property that the cascade leaves as text.
func Pixels(v syntax.Value, whole float64, style *cssvalue.Style) float64 {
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
				sum, sign = sum+sign*Pixels(term, whole, style), 1
			}
		}
		return sum
	}
	return v.Number
}

// basicShape returns the path of https://drafts.csswg.org/css-shapes/#basic-shape-functions, or nil.
func basicShape(style *cssvalue.Style, box Rect) *geom.Path {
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
	at := func(pair []syntax.Value) geom.Point {
		return geom.Point{X: box.X + Pixels(pair[0], box.Width, style), Y: box.Y + Pixels(pair[1], box.Height, style)}
	}
	switch name := values[0].Text; {
	case name == "inset" && len(words) > 0:
		var edges geom.Edges
		for side := range edges {
			from := side
			for from >= len(words) {
				from = max(0, from-2)
			}
			edges[side] = Pixels(words[from], [2]float64{box.Height, box.Width}[side%2], style)
		}
		inside, radius := box.Inset(edges), 0.0
		if len(after) > 0 {
			radius = min(Pixels(after[0], box.Width, style), inside.Width/2, inside.Height/2)
		}
		return geom.Rounded(inside, geom.Even(radius, radius))
	case name == "circle" || name == "ellipse":
		center := geom.Point{X: box.X + box.Width/2, Y: box.Y + box.Height/2}
		if len(after) == 2 {
			center = at(after)
		}
		x, y := min(center.X-box.X, box.Right()-center.X), min(center.Y-box.Y, box.Bottom()-center.Y)
		switch {
		case len(words) == 2:
			x, y = Pixels(words[0], box.Width, style), Pixels(words[1], box.Height, style)
		case len(words) == 1 && words[0].Kind != syntax.Ident:
			x = Pixels(words[0], math.Hypot(box.Width, box.Height)/math.Sqrt2, style)
			y = x
		case name == "circle":
			x, y = min(x, y), min(x, y)
		}
		return geom.Ellipse(Rect{X: center.X - x, Y: center.Y - y, Width: 2 * x, Height: 2 * y})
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
