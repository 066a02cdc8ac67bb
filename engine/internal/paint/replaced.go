package paint

import (
	"image"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/assets"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/raster"
)

// Canvas is what the script binding of a canvas element implements.
type Canvas interface {
	// Bitmap returns what has been drawn, or nil.
	Bitmap() *image.RGBA
}

func (c *scene) replaced(s surface, b *layout.Box) {
	m, n := c.matrix(b), b.Node
	content := frameOf(b, b.Pieces()[0], m).area("content-box")
	if control(s, b, content.rect, m) {
		return
	}
	if !n.IsSVG("svg") || b.Style.OverflowX != "visible" {
		s = s.Clip(content.shape(m))
	}
	switch {
	case n == nil:
		c.image(s, c.assets.Image(b.Image), content.rect, m, b.Style)
	case n.IsSVG("svg"):
		c.svgElement(s, n, c.assets, content.rect, m)
	case n.ContentDocument() != nil:
		c.Draw(s, n.ContentDocument(), c.contentMatrix(b))
	case n.Tag() == atom.Canvas:
		if canvas, ok := n.Binding.(Canvas); ok && canvas.Bitmap() != nil {
			size := geom.RectOf(canvas.Bitmap().Rect)
			natural := layout.Natural{Width: size.Width, Height: size.Height, Ratio: size.Width / size.Height}
			s.DrawPicture(canvas.Bitmap(), fit(natural, content.rect, b.Style), m, isSmooth(b.Style))
		}
	case c.assets.ImageOf(n) != nil:
		c.image(s, c.assets.ImageOf(n), content.rect, m, b.Style)
	case n.Tag() == atom.Video || n.Tag() == atom.Audio:
		fill(s, content.rect, m, cssvalue.Color{A: 40})
	case n.Tag() == atom.Img && n.Attr("src")+n.Attr("alt") != "":
		c.missingImage(s, content.rect, m, n.Attr("alt"), b.Style)
	}
}

func (p *Painter) image(s surface, picture *assets.Image, content rect, m matrix, style *cssvalue.Style) {
	if picture == nil || s.Area.Empty() {
		return
	}
	if area := snap(fit(picture.Size, content, style), m); picture.SVG != nil {
		p.svgImage(s, picture, area, m)
	} else if pixels := picture.Pixels(); pixels != nil {
		s.DrawPicture(pixels, area, m, isSmooth(style))
	}
}

// fit applies object-fit and object-position.
func fit(natural layout.Natural, content rect, style *cssvalue.Style) rect {
	size, auto := point{X: content.Width, Y: content.Height}, cssvalue.Length{Kind: cssvalue.Auto}
	switch own := tileSize(cssvalue.Size{Width: auto, Height: auto}, natural, content); {
	case style.ObjectFit == "none", style.ObjectFit == "scale-down" && own.X <= size.X && own.Y <= size.Y:
		size = own
	case style.ObjectFit != "fill":
		size = tileSize(cssvalue.Size{Keyword: style.ObjectFit}, natural, content)
	}
	return rect{
		X: content.X + style.ObjectPosition[0].Resolve(content.Width-size.X), Y: content.Y + style.ObjectPosition[1].Resolve(content.Height-size.Y),
		Width: size.X, Height: size.Y,
	}
}

func (c *scene) missingImage(s surface, content rect, m matrix, alt string, style *cssvalue.Style) {
	side := cssvalue.Border{Width: 1, Style: "solid", Color: gray(192)}
	if border(s, rounded{rect: content}, [4]cssvalue.Border{side, side, side, side}, m); c.mayShow(alt) {
		glyphs, _ := style.Font.Shape(alt, false)
		c.Glyphs.Draw(s, style.Font, glyphs, m.Times(geom.Translate(content.X+3, content.Y+2+style.Font.Metrics().Ascent)), raster.Color(style.Color))
	}
}
