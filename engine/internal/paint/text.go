package paint

import (
	"image"
	"math"
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/font"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/raster"
)

func (c *scene) text(s surface, b *layout.Box) {
	style, m := b.Style, c.matrix(b)
	shown, lines, source := c.mayShowBox(b), decorations(b), c.textSource(b)
	for _, f := range b.Fragments {
		area := geom.Enclosing(m.Bounds(grow(f.Rect, style.FontSize)))
		if len(style.TextShadow) == 0 && !area.Overlaps(s.Area) {
			continue
		}
		if !shown {
			fill(s, f.Rect, m, gray(0))
			continue
		}
		glyphs, origin := shape(style.Font, f), m.Times(geom.Translate(f.X, f.Baseline))
		for _, shadow := range slices.Backward(style.TextShadow) {
			offset, reach := image.Pt(int(math.Round(shadow.X)), int(math.Round(shadow.Y))), raster.BlurReach(shadow.Blur/2)
			cast := raster.NewSurface(area.Intersect(s.Area.Sub(offset)).Inset(-reach))
			c.Glyphs.Draw(cast, style.Font, glyphs, origin, raster.Color(gray(0)))
			s.Stamp(raster.Blur(cast.Alpha(false), shadow.Blur/2), offset, raster.Color(shadow.Color))
		}
		c.Glyphs.Draw(s, style.Font, glyphs, origin, source)
		for _, decorated := range lines {
			decorate(s, decorated, f, m)
		}
	}
}

func shape(face *font.Font, f layout.Fragment) []font.Glyph {
	glyphs, _ := face.Shape(f.Text, f.RTL)
	added := 0.
	for i := 0; f.Justify != 0 && i < len(glyphs); i++ {
		g := &glyphs[i]
		g.X += added
		if space, _ := g.Face.NominalGlyph(' '); g.ID == space {
			added += f.Justify
		}
	}
	return glyphs
}

// textSource returns the colour of text, or for transparent text a background that is clipped to it.
func (c *scene) textSource(b *layout.Box) raster.Source {
	color := b.Style.TextFillColor.Resolve(b.Style.Color)
	for outer := b.Parent; color.A == 0 && outer != nil; outer = outer.Parent {
		if background := &outer.Style.Background; nth(background.Clips, 0) == "text" && len(outer.Pieces()) > 0 {
			f := frameOf(outer, outer.Pieces()[0], c.matrix(outer))
			if source := c.layer(background, 0, f); source != nil {
				return source
			}
			return raster.Color(outer.Style.BackgroundColor)
		}
	}
	return raster.Color(color)
}

// decorations returns the styles whose lines reach a text: https://drafts.csswg.org/css-text-decor/#line-decoration.
func decorations(text *layout.Box) (styles []*cssvalue.Style) {
	for b := text.Parent; b != nil; b = b.Parent {
		if b.Style.TextDecorationLine != "none" {
			styles = append(styles, b.Style)
		}
		if !b.TakesDecorations() {
			break
		}
	}
	return styles
}

func decorate(s surface, style *cssvalue.Style, f layout.Fragment, m matrix) {
	metrics, thickness := style.Font.Metrics(), max(1, math.Floor(style.FontSize/10))
	if style.TextDecorationThickness.IsMeasure() {
		thickness = max(1, math.Round(style.TextDecorationThickness.Resolve(style.FontSize)))
	}
	below := math.Ceil(thickness / 2)
	if style.TextUnderlineOffset.IsMeasure() {
		below = style.TextUnderlineOffset.Resolve(style.FontSize)
	}
	for kind := range strings.FieldsSeq(style.TextDecorationLine) {
		line := rect{X: f.X, Y: f.Baseline + below, Width: f.Width, Height: thickness}
		switch kind {
		case "overline":
			line.Y = f.Baseline - metrics.Ascent - thickness
		case "line-through":
			line.Y = f.Baseline - metrics.Ascent/3 - thickness/2
		case "blink":
			continue
		}
		drawLine(s, snap(line, m), style.TextDecorationStyle, m, style.TextDecorationColor)
	}
}

func drawLine(s surface, line rect, kind string, m matrix, color cssvalue.Color) {
	switch middle := line.Y + line.Height/2; kind {
	case "dotted", "dashed":
		path := geom.Polyline(point{X: line.X, Y: middle}, point{X: line.Right(), Y: middle})
		s.Fill(dashedPen(kind, line.Height).Stroke(path, m), raster.Color(color))
	case "wavy":
		path, half := geom.Polyline(point{X: line.X, Y: middle + line.Height}), 2*line.Height+2
		for x, rise := line.X, half*0.8; x+half <= min(line.Right(), line.X+1e4); x, rise = x+half, -rise {
			path.QuadTo(point{X: x + half/2, Y: middle + line.Height + rise}, point{X: x + half, Y: middle + line.Height})
		}
		s.Fill(geom.Pen{Width: line.Height, Join: "round"}.Stroke(path, m), raster.Color(color))
	case "double":
		fill(s, line, m.Times(geom.Translate(0, line.Height+1)), color)
		fallthrough
	default:
		fill(s, line, m, color)
	}
}

// Label outlines a rectangle of pixels, and tags it with a short text.
func (p *Painter) Label(s surface, face *font.Font, area geom.Rect, text string) {
	ink, m := cssvalue.Color{R: 200, G: 0, B: 90, A: 255}, geom.Identity()
	side := cssvalue.Border{Width: 1, Style: "solid", Color: ink}
	area = snap(area, m)
	border(s, rounded{rect: area}, [4]cssvalue.Border{side, side, side, side}, m)
	glyphs, width := face.Shape(text, false)
	within := geom.RectOf(s.Area)
	tag := rect{Width: math.Ceil(width) + 4, Height: face.Size + 1}
	tag.X, tag.Y = max(within.X, min(area.X, within.Right()-tag.Width)), max(within.Y, area.Y-tag.Height+3)
	fill(s, tag, m, ink)
	p.Glyphs.Draw(s, face, glyphs, geom.Translate(tag.X+2, tag.Bottom()-2), raster.Color(gray(255)))
}
