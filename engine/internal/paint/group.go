package paint

import (
	"image"
	"strings"

	"h5i.dev/h5i/engine/internal/cssvalue"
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
		if path := b.ClipShape(); path != nil {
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
