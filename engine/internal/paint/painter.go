// Package paint draws a laid-out document: its boxes, text, images, SVG and controls.
// docs/screenshots.md lists what it leaves out.
package paint

import (
	"image"
	"math"
	"time"

	"h5i.dev/h5i/engine/internal/assets"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/raster"
)

type (
	surface = raster.Surface
	matrix  = geom.Matrix
	rect    = geom.Rect
	point   = geom.Point
)

const (
	top    = cssvalue.Top
	right  = cssvalue.Right
	bottom = cssvalue.Bottom
	left   = cssvalue.Left
)

// Painter makes one picture.
type Painter struct {
	// Assets returns those of a document, or nil if it has none.
	Assets func(*dom.Document) *assets.Store
	Glyphs *raster.Glyphs
	// Deadline is when to stop, with the picture unfinished.
	Deadline time.Time
	// ShowsSelection draws the caret and what is selected, for a person who edits.
	ShowsSelection bool
	// Hide lists the texts to black out.
	Hide []string

	written written
}

// scene is one document as it is being drawn.
type scene struct {
	*Painter
	view   *layout.View
	assets *assets.Store
	base   matrix // from its viewport to pixels
	canvas *layout.Box
}

func (p *Painter) scene(doc *dom.Document, base matrix) *scene {
	store, view := p.Assets(doc), layout.Of(doc)
	if store == nil || view.Root() == nil {
		return nil
	}
	return &scene{Painter: p, view: view, assets: store, base: base, canvas: view.CanvasBox()}
}

// Draw draws a document, whose viewport a map places.
func (p *Painter) Draw(s surface, doc *dom.Document, base matrix) {
	if c := p.scene(doc, base); c != nil {
		c.canvasBackground(s)
		c.steps(s, c.stepsIn(s.Area))
		if p.ShowsSelection {
			c.selection(s, doc)
		}
	}
}

// Want asks for the images that Draw would need for an area, as far as that can be told without drawing.
func (p *Painter) Want(area image.Rectangle, doc *dom.Document, base matrix) {
	c := p.scene(doc, base)
	if c == nil {
		return
	}
	for _, step := range c.stepsIn(area) {
		b := step.Box
		if b.Kind == layout.Text || b != c.canvas && !c.extent(step).Overlaps(area) {
			continue
		}
		for _, layers := range [...][]cssvalue.Image{b.Style.Background.Images, b.Style.Mask.Images} {
			for _, layer := range layers {
				c.assets.Image(layer.URL)
			}
		}
		if b.Node.IsElement() {
			if c.assets.ImageOf(b.Node); step.Action == layout.Content && b.Node.ContentDocument() != nil {
				p.Want(area, b.Node.ContentDocument(), c.contentMatrix(b))
			}
		}
	}
}

// stepsIn returns the steps that may touch some pixels.
func (c *scene) stepsIn(area image.Rectangle) []layout.Step {
	inverse, ok := c.base.Inverse()
	if !ok {
		return nil
	}
	return c.view.StepsIn(inverse.Bounds(geom.RectOf(area)))
}

func (c *scene) matrix(b *layout.Box) matrix { return c.base.Times(b.DrawingMatrix()) }

func (c *scene) contentMatrix(b *layout.Box) matrix {
	m := c.matrix(b)
	content := snap(b.ContentRect(), m)
	return m.Times(geom.Translate(content.X, content.Y))
}

// extent returns the pixels that a step may touch.
func (c *scene) extent(step layout.Step) (area image.Rectangle) {
	b, s := step.Box, step.Box.Style
	reach, shadows := 2., s.BoxShadow
	if b.Kind == layout.Text {
		reach, shadows = s.FontSize, s.TextShadow
	} else if step.Action == layout.Outline {
		reach += s.Outline.Width + s.OutlineOffset.Px
	}
	for _, shadow := range shadows {
		reach = max(reach, 2+math.Abs(shadow.X)+math.Abs(shadow.Y)+1.5*shadow.Blur+shadow.Spread)
	}
	if b.Kind == layout.Replaced && s.OverflowX == "visible" && b.Node.IsSVG("svg") {
		reach += 1000
	}
	m := c.matrix(b)
	for _, piece := range b.Pieces() {
		area = area.Union(geom.Enclosing(m.Bounds(grow(piece.Rect, reach))))
	}
	return area
}

func (c *scene) steps(s surface, steps []layout.Step) {
	clips := clipper{scene: c, whole: s}
	for i := 0; i < len(steps); i++ {
		step := steps[i]
		switch {
		case step.Action == layout.BeginGroup && needsLayer(step.Box.Style):
			inside := steps[i+1 : i+groupLength(steps[i:])]
			c.group(s, step.Box, inside)
			i += len(inside)
		case step.Action >= layout.BeginGroup || !c.extent(step).Overlaps(s.Area):
		case time.Now().After(c.Deadline):
			return
		default:
			if clipped := clips.surface(step.Box.Clip()); !clipped.Area.Empty() {
				c.step(clipped, step)
			}
		}
	}
}

func groupLength(steps []layout.Step) (length int) {
	for steps[length].Action != layout.EndGroup || steps[length].Box != steps[0].Box {
		length++
	}
	return length
}

func (c *scene) step(s surface, step layout.Step) {
	switch b := step.Box; {
	case step.Action == layout.Background:
		c.box(s, b)
	case step.Action == layout.Outline:
		c.outline(s, b)
	case b.Kind == layout.Text:
		c.text(s, b)
	default:
		c.replaced(s, b)
	}
}

// clipper keeps the clips of recent steps, which the next mostly share.
type clipper struct {
	*scene
	whole surface
	known map[*layout.Clip]surface
}

func (c *clipper) surface(clip *layout.Clip) surface {
	const kept = 16
	if clip == nil {
		return c.whole
	}
	s, found := c.known[clip]
	if !found {
		m := c.matrix(clip.Box)
		area := rounded{rect: snap(clip.Rect, m)}
		if clip.Rounded {
			area.radii = borderBox(clip.Box, clip.Box.Pieces()[0], m).inset(clip.Box.Border).radii
		}
		if s = c.surface(clip.Outer).Clip(area.shape(m)); c.known == nil || len(c.known) >= kept {
			c.known = map[*layout.Clip]surface{}
		}
		c.known[clip] = s
	}
	return s
}

// snap moves a rectangle's edges onto pixels, unless it is turned or stretched.
func snap(r rect, m matrix) rect {
	if m.A != 1 || m.D != 1 || m.B != 0 || m.C != 0 {
		return r
	}
	nearest := func(at, offset float64) float64 { return math.Floor(at+offset+0.5) - offset }
	x, y := nearest(r.X, m.E), nearest(r.Y, m.F)
	return rect{X: x, Y: y, Width: nearest(r.Right(), m.E) - x, Height: nearest(r.Bottom(), m.F) - y}
}

func grow(r rect, by float64) rect { return rounded{rect: r}.inset(all(-by)).rect }

func all(width float64) geom.Edges { return geom.Edges{width, width, width, width} }

// rounded is a rectangle and its corners.
type rounded struct {
	rect
	radii geom.Radii
}

func borderBox(b *layout.Box, piece layout.Fragment, m matrix) rounded {
	box := rounded{snap(piece.Rect, m), b.Radii(piece.Rect)}
	if !piece.HasLeft {
		box.radii[0], box.radii[3] = [2]float64{}, [2]float64{}
	}
	if !piece.HasRight {
		box.radii[1], box.radii[2] = [2]float64{}, [2]float64{}
	}
	return box
}

func (r rounded) inset(e geom.Edges) rounded {
	r.rect = rect{X: r.X + e[left], Y: r.Y + e[top], Width: max(0, r.Width-e[left]-e[right]), Height: max(0, r.Height-e[top]-e[bottom])}
	for i, sides := range [4][2]int{{left, top}, {right, top}, {right, bottom}, {left, bottom}} {
		if corner := r.radii[i]; corner[0] > 0 {
			r.radii[i] = [2]float64{max(0, corner[0]-e[sides[0]]), max(0, corner[1]-e[sides[1]])}
		}
	}
	return r
}

func (r rounded) path() *geom.Path { return geom.Rounded(r.rect, r.radii) }

func (r rounded) shape(m matrix) geom.Shape { return r.path().Shape(m, false) }

// ring returns what lies between the rectangle and one inside it.
func (r rounded) ring(inner rounded, m matrix) geom.Shape {
	return r.path().Append(inner.path(), geom.Identity()).Shape(m, true)
}

func fill(s surface, r rect, m matrix, color cssvalue.Color) {
	s.Fill(geom.Rectangle(r).Shape(m, false), raster.Color(color))
}

func gray(level uint8) cssvalue.Color { return cssvalue.Color{R: level, G: level, B: level, A: 255} }
