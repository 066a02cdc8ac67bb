package script

import (
	"image"
	"strings"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/font"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/raster"
)

// canvasText is a line of text, and where it starts from the point that it is aligned to.
type canvasText struct {
	font        *font.Font
	glyphs      []font.Glyph
	width, x, y float64
}

func (c *context2D) prepareText(text string) (line canvasText) {
	line.font = layout.Of(c.r.frame.Doc).Font(c.font)
	text = strings.Map(func(char rune) rune { return either(char < ' ' && infra.IsSpace(byte(char&0x7f)), ' ', char) }, text)
	line.glyphs, line.width = line.font.Shape(text, font.IsRightToLeft(text))
	metrics := line.font.Metrics()
	above := line.font.Size * metrics.Ascent / max(1, metrics.Ascent+metrics.Descent) // of the em square
	line.x = -line.width * map[string]float64{"center": 0.5, "right": 1, "end": 1}[c.textAlign]
	line.y = map[string]float64{
		"top": above, "hanging": 0.8 * metrics.Ascent, "middle": above - line.font.Size/2, "bottom": above - line.font.Size, "ideographic": -metrics.Descent,
	}[c.baseline]
	return line
}

func (line canvasText) outline() *geom.Path {
	path := new(geom.Path)
	for _, g := range line.glyphs {
		path.Append(raster.Outline(line.font, g), geom.Translate(line.x+g.X, line.y+g.Y))
	}
	return path
}

func (r *realm) defineCanvasText(c class[*context2D]) {
	c.text("font", func(x *context2D) string { return x.font }, func(x *context2D, value string) {
		if value == x.font {
			return
		}
		if _, ok := cssvalue.Expand("font", value); ok {
			x.font = infra.Collapse(value)
		}
	})
	canvasKeyword(c, "textAlign", "start end left right center", func(x *context2D) *string { return &x.textAlign })
	canvasKeyword(c, "textBaseline", "top hanging middle alphabetic ideographic bottom", func(x *context2D) *string { return &x.baseline })
	write := func(name string, body func(*context2D, canvasText, geom.Matrix)) {
		c.action(name, 3, func(x *context2D, a args) {
			line := x.prepareText(a.str(0))
			if at, ok := finite(a[1:], 2); ok && (!a.has(3) || a.float(3) > 0) {
				squeeze := either(a.has(3), min(1, a.float(3)/line.width), 1)
				body(x, line, x.transform.Times(geom.Matrix{A: squeeze, D: 1, E: at[0], F: at[1]}))
			}
		})
	}
	write("strokeText", func(x *context2D, line canvasText, m geom.Matrix) {
		x.strokePath(line.outline(), m)
	})
	write("fillText", func(x *context2D, line canvasText, m geom.Matrix) {
		size, m := line.font.Size, m.Times(geom.Translate(line.x, line.y))
		const bytesPerGlyph = 48
		area, source := m.Bounds(geom.Rect{X: -size, Y: -2 * size, Width: line.width + 2*size, Height: 3 * size}), x.source(x.fill)
		x.draw(bytesPerGlyph*len(line.glyphs), area, func() (image.Rectangle, func(raster.Surface)) {
			return geom.Enclosing(area), func(s raster.Surface) { x.glyphs.Draw(s, line.font, line.glyphs, m, source) }
		})
	})
	c.method("measureText", 1, func(x *context2D, a args) Value {
		line := x.prepareText(a.str(0))
		ink, metrics := line.outline().Bounds(), line.font.Metrics()
		return r.record(field{"width", number(line.width)},
			field{"actualBoundingBoxLeft", number(-ink.X)}, field{"actualBoundingBoxRight", number(ink.Right())},
			field{"actualBoundingBoxAscent", number(-ink.Y)}, field{"actualBoundingBoxDescent", number(ink.Bottom())},
			field{"fontBoundingBoxAscent", number(metrics.Ascent - line.y)}, field{"fontBoundingBoxDescent", number(metrics.Descent + line.y)})
	})
}
