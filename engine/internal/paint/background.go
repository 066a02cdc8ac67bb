package paint

import (
	"image"
	"math"
	"slices"

	"h5i.dev/h5i/engine/internal/assets"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/raster"
)

// frame is one piece of a box, with its edges.
type frame struct {
	rounded
	border, padding geom.Edges
	m               matrix
	smooth          bool
	isCanvas        bool // its background goes on for ever
}

func frameOf(b *layout.Box, piece layout.Fragment, m matrix) frame {
	f := frame{rounded: borderBox(b, piece, m), border: b.Border, padding: b.Padding, m: m, smooth: isSmooth(b.Style)}
	if !piece.HasLeft {
		f.border[left], f.padding[left] = 0, 0
	}
	if !piece.HasRight {
		f.border[right], f.padding[right] = 0, 0
	}
	return f
}

func isSmooth(s *cssvalue.Style) bool {
	return s.ImageRendering != "pixelated" && s.ImageRendering != "crisp-edges"
}

func (f frame) area(name string) rounded {
	area := f.rounded
	if name == "padding-box" || name == "content-box" {
		area = area.inset(f.border)
	}
	if name == "content-box" {
		area = area.inset(f.padding)
	}
	area.rect = snap(area.rect, f.m)
	return area
}

// nth returns a layer's value from a list, which repeats.
func nth[T any](list []T, i int) (value T) {
	if len(list) == 0 {
		return value
	}
	return list[i%len(list)]
}

func (c *scene) canvasBackground(s surface) {
	if c.canvas != nil {
		root := c.view.Root().Children[0]
		s.Cover(raster.Color(c.canvas.Style.BackgroundColor))
		c.layers(s, &c.canvas.Style.Background, frame{rounded: rounded{rect: root.BorderRect()}, m: c.matrix(root), smooth: true, isCanvas: true})
	}
}

// box draws the shadows, background and border of a box.
func (c *scene) box(s surface, b *layout.Box) {
	style, m := b.Style, c.matrix(b)
	for _, piece := range b.Pieces() {
		f := frameOf(b, piece, m)
		isNative := hasNativeBorder(b)
		if isNative && f.radii == (geom.Radii{}) {
			f.radii = geom.Even(2, 2)
		}
		shadows(s, f, style.BoxShadow, false)
		if clip := nth(style.Background.Clips, len(style.Background.Images)-1); b != c.canvas && clip != "text" {
			if style.BackgroundColor.A > 0 {
				s.Fill(f.area(clip).shape(m), raster.Color(style.BackgroundColor))
			}
			c.layers(s, &style.Background, f)
		}
		shadows(s, f, style.BoxShadow, true)
		if isNative {
			s.Fill(f.ring(f.inset(all(1)), m), raster.Color(controlEdge(b.Node)))
		} else {
			boxBorder(s, b, f)
		}
	}
	dropDownArrow(s, b, m)
}

func shadows(s surface, f frame, list []cssvalue.Shadow, inset bool) {
	for _, shadow := range slices.Backward(list) {
		if shadow.Inset != inset || shadow.Color.A == 0 {
			continue
		}
		sigma := shadow.Blur / 2 * geom.Magnification(f.m)
		reach, moved := raster.BlurReach(sigma), f.m.Times(geom.Translate(shadow.X, shadow.Y))
		if inset {
			padding := f.area("padding-box")
			if inside := s.Clip(padding.shape(f.m)); !inside.Area.Empty() {
				hole := raster.Mask(padding.inset(all(shadow.Spread)).shape(moved), inside.Area.Inset(-reach))
				inside.Stamp(raster.Invert(raster.Blur(hole, sigma)), image.Point{}, raster.Color(shadow.Color))
			}
			continue
		}
		cast := f.inset(all(-shadow.Spread)).shape(moved)
		if area := cast.Bounds().Inset(-reach).Intersect(s.Area.Inset(-reach)); !area.Empty() {
			outside := s.ClipMask(raster.Invert(raster.Mask(f.shape(f.m), area)))
			outside.Stamp(raster.Blur(raster.Mask(cast, area), sigma), image.Point{}, raster.Color(shadow.Color))
		}
	}
}

// layers draws the images of a background or a mask.
func (c *scene) layers(s surface, layers *cssvalue.Layers, f frame) {
	for i := range slices.Backward(layers.Images) {
		source := c.layer(layers, i, f)
		switch {
		case source == nil:
		case f.isCanvas:
			s.Cover(source)
		default:
			s.Fill(f.area(nth(layers.Clips, i)).shape(f.m), source)
		}
	}
}

// layer returns one image, sized, placed and repeated, or nil.
func (c *scene) layer(layers *cssvalue.Layers, i int, f frame) raster.Source {
	gradient, natural := layers.Images[i].Gradient, layout.Natural{Width: -1, Height: -1}
	picture := c.assets.Image(layers.Images[i].URL)
	if picture != nil {
		natural = picture.Size
	} else if gradient == nil {
		return nil
	}
	area, m := f.area(nth(layers.Origins, i)).rect, f.m
	if nth(layers.Attachments, i) == "fixed" {
		area, m = c.view.Root().BorderRect(), c.base
	}
	size, position, repeat := tileSize(nth(layers.Sizes, i), natural, area), nth(layers.Positions, i), nth(layers.Repeats, i)
	var tile rect
	var period point
	tile.X, tile.Width, period.X = placeTile(repeat[0], position[0], size.X, area.X, area.Width)
	tile.Y, tile.Height, period.Y = placeTile(repeat[1], position[1], size.Y, area.Y, area.Height)
	snapped := snap(tile, m)
	if size = (point{X: tile.Width, Y: tile.Height}); !(size.X > 0 && size.Y > 0) {
		return nil
	}
	var field raster.Field
	if gradient != nil {
		field = cssGradient(gradient, size)
	} else if field = c.imageField(picture, size, geom.Magnification(m), f.smooth); field == nil {
		return nil
	}
	return field.Tiled(size, period).Under(m.Times(geom.Translate(snapped.X, snapped.Y)))
}

func placeTile(repeat string, position cssvalue.Length, size, start, room float64) (at, fitted, period float64) {
	switch count := math.Floor(room / size); {
	case repeat == "space" && count > 1:
		return start, size, (room - size) / (count - 1)
	case repeat == "round":
		size = room / max(1, math.Round(room/size))
		period = size
	case repeat == "repeat":
		period = size
	}
	return start + position.Resolve(room-size), size, period
}

// tileSize is https://drafts.csswg.org/css-images/#default-sizing.
func tileSize(size cssvalue.Size, natural layout.Natural, area rect) point {
	width, height, ratio := -1., -1., natural.Ratio
	if size.Keyword == "" {
		if size.Width.IsMeasure() {
			width = size.Width.Resolve(area.Width)
		}
		if size.Height.IsMeasure() {
			height = size.Height.Resolve(area.Height)
		}
		if width < 0 && height < 0 || ratio == 0 {
			width, height = known(width, natural.Width), known(height, natural.Height)
		}
	}
	switch {
	case ratio == 0:
		return point{X: known(width, area.Width), Y: known(height, area.Height)}
	case width >= 0 || height >= 0:
		return point{X: known(width, height*ratio), Y: known(height, width/ratio)}
	case size.Keyword == "cover":
		width = max(area.Width, area.Height*ratio)
	default:
		width = min(area.Width, area.Height*ratio)
	}
	return point{X: width, Y: width / ratio}
}

func known(size, otherwise float64) float64 {
	if size >= 0 {
		return size
	}
	return otherwise
}

// imageField returns an image stretched from the origin to a size, or nil if it is damaged.
func (p *Painter) imageField(picture *assets.Image, size point, magnification float64, smooth bool) raster.Field {
	if pixels := p.Pixels(picture, point{X: size.X * magnification, Y: size.Y * magnification}); pixels != nil {
		return raster.Picture(pixels, size, magnification, smooth)
	}
	return nil
}

// Pixels returns those of an image, or nil. A vector image is drawn for about that size.
func (p *Painter) Pixels(picture *assets.Image, size geom.Point) *image.RGBA {
	const maxSide = 4096
	if picture.SVG == nil {
		return picture.Pixels()
	}
	if !(size.X > 0 && size.Y > 0) {
		return nil
	}
	s := raster.NewSurface(geom.Enclosing(rect{Width: max(1, min(size.X, maxSide)), Height: max(1, min(size.Y, maxSide))}))
	p.svgImage(s, picture, rect{Width: size.X, Height: size.Y}, geom.Scale(float64(s.Area.Dx())/size.X, float64(s.Area.Dy())/size.Y))
	return s.Pixels
}
