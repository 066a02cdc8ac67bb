package paint

import (
	"cmp"
	"strings"
	"time"

	"h5i.dev/h5i/engine/internal/assets"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/raster"
)

// drawing is one outermost svg element as it is being drawn.
type drawing struct {
	*Painter
	assets       *assets.Store // nil in an image, which may load nothing
	depth, drawn int
}

// place is what an SVG element takes from those around it.
type place struct {
	surface
	layout.UserSpace
	isClip bool // only its shape counts
}

func (p *Painter) svgElement(s surface, root *dom.Node, store *assets.Store, area rect, m matrix) {
	d := &drawing{Painter: p, assets: store}
	at := place{surface: s}
	at.Matrix, at.Style = m, at.StyleOf(root)
	d.viewport(at, root, area)
}

func (p *Painter) svgImage(s surface, picture *assets.Image, area rect, m matrix) {
	s = s.Clip(geom.Rectangle(area).Shape(m, false))
	if size := picture.Size; !picture.SVG.HasAttr("viewBox") && size.Width > 0 && size.Height > 0 {
		m = m.Times(matrix{A: area.Width / size.Width, D: area.Height / size.Height, E: area.X, F: area.Y})
		area = rect{Width: size.Width, Height: size.Height}
	}
	p.svgElement(s, picture.SVG, nil, area, m)
}

// viewport draws the children of an svg or a symbol in an area.
func (d *drawing) viewport(at place, n *dom.Node, area rect) {
	if inside, shown := at.InViewport(n, area); shown && at.Style != nil {
		at.UserSpace = inside
		d.children(at, n)
	}
}

func (d *drawing) children(at place, parent *dom.Node) {
	for n := range layout.SVGChildren(parent) {
		d.element(at, n)
	}
}

// clippedTo keeps drawing inside an area.
func (at place) clippedTo(area rect) place {
	at.surface = at.Clip(geom.Rectangle(area).Shape(at.Matrix, false))
	return at
}

// aside returns a place for a clip path, mask or marker, which inherits from its own parents.
func (at place) aside(s surface, n *dom.Node) place {
	inside := place{surface: s, UserSpace: layout.UserSpace{Matrix: at.Matrix, Viewport: at.Viewport}}
	inside.Style = inside.StyleOf(n)
	return inside
}

func (d *drawing) isSpent() bool {
	return d.depth > layout.MaxSVGDepth || d.drawn > layout.MaxSVGElements || time.Now().After(d.Deadline)
}

func (d *drawing) element(at place, n *dom.Node) {
	d.depth, d.drawn = d.depth+1, d.drawn+1
	defer func() { d.depth-- }()
	inside, isStyled := at.Enter(n)
	if !isStyled || inside.Style.Opacity == 0 || at.Area.Empty() || d.isSpent() {
		return
	}
	at.UserSpace = inside
	path := at.PathOf(n)
	if path != nil {
		defer d.markers(at, n, path)
	}
	if path != nil && !at.isClip {
		at.surface = at.Within(geom.Enclosing(at.StrokeReach(path)))
	}
	d.restrict(&at, n, path)
	if below := at.surface; at.Style.Opacity < 1 && !at.isClip {
		at.surface = raster.NewSurface(at.Area)
		defer below.Compose(at.surface, at.Style.Opacity)
	}
	switch name := n.LocalName(); {
	case path != nil:
		d.shape(at, n, path)
	case name == "g" || name == "a" || name == "switch":
		d.children(at, n)
	case name == "svg":
		d.nested(at, n, at.RectOf(n, at.Viewport))
	case name == "use":
		d.use(at, n)
	case name == "text":
		d.text(at, n)
	case name == "foreignObject":
		d.foreign(at, n)
	case name == "image":
		d.picture(at, n)
	}
}

func (d *drawing) nested(at place, n *dom.Node, area rect) {
	if at.Style.OverflowX != "visible" {
		at = at.clippedTo(area)
	}
	d.viewport(at, n, area)
}

// restrict applies an element's clip path and mask.
func (d *drawing) restrict(at *place, n *dom.Node, path *geom.Path) {
	for i, reference := range [...]string{at.Style.ClipPath, n.Attr("mask")} {
		target := layout.SVGReference(n, reference)
		if target == nil || !target.IsSVG([...]string{"clipPath", "mask"}[i]) || at.Area.Empty() {
			continue
		}
		inside := at.aside(raster.NewSurface(at.Area), target)
		inside.isClip = i == 0
		inside.Matrix = inside.Matrix.Times(layout.ParseTransform(target.Attr("transform")))
		if cmp.Or(target.Attr("clipPathUnits"), target.Attr("maskContentUnits")) == "objectBoundingBox" {
			if path == nil {
				continue
			}
			inside.Matrix = inside.Matrix.Times(geom.UnitSquareTo(path.Bounds()))
		}
		d.children(inside, target)
		byLuminance := !inside.isClip && !strings.Contains(target.Attr("style")+target.Attr("mask-type"), "alpha")
		at.surface = at.ClipMask(inside.Alpha(byLuminance))
	}
}

// external returns the image that an element refers to, or nil.
func (d *drawing) external(n *dom.Node) *assets.Image {
	if url, ok := n.Doc.ResolveURL(layout.SVGHref(n)); ok && d.assets != nil && layout.SVGHref(n) != "" {
		return d.assets.Image(url)
	}
	return nil
}

func (d *drawing) use(at place, n *dom.Node) {
	href := layout.SVGHref(n)
	from := n
	if !strings.HasPrefix(href, "#") {
		sprites := d.external(n)
		if sprites == nil || sprites.SVG == nil {
			return
		}
		from = sprites.SVG
	}
	target := layout.SVGReference(from, href)
	if target == nil || target.Contains(n) {
		return
	}
	if !target.IsSVG("symbol") && !target.IsSVG("svg") {
		at.UserSpace = at.EnterCopy(n)
		d.element(at, target)
	} else if inside, area, ok := at.EnterSymbol(n, target); ok {
		at.UserSpace = inside
		d.nested(at, target, area)
	}
}

func (d *drawing) picture(at place, n *dom.Node) {
	if picture := d.external(n); picture != nil {
		own := rect{Width: known(picture.Size.Width, 300), Height: known(picture.Size.Height, 150)}
		area := at.RectOf(n, point{X: own.Width, Y: own.Height})
		m := at.Matrix.Times(layout.ViewBoxMatrix(own, area, n.Attr("preserveAspectRatio")))
		d.image(at.clippedTo(area).surface, picture, own, m, at.Style)
	}
}

func (d *drawing) foreign(at place, n *dom.Node) {
	area := at.RectOf(n, point{})
	if c := d.scene(n.Doc, at.Matrix.Times(geom.Translate(area.X, area.Y))); c != nil && !at.IsCopy {
		if at.Style.OverflowX != "visible" {
			at = at.clippedTo(area)
		}
		c.steps(at.surface, c.view.Foreign(n, area.Width, area.Height))
	}
}
