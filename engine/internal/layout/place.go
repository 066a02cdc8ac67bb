package layout

import (
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/geom"
)

// Clip is a rectangle outside which nothing is drawn, and the clips around it.
type Clip struct {
	Box     *Box // in whose coordinates Rect is
	Rect    Rect
	Rounded bool // Rect is the box's padding box, and takes its corners
	Outer   *Clip
}

// placement is where a box is once scrolling, sticking and transforms are applied.
type placement struct {
	epoch        uint64
	matrix       Matrix
	clip, inside *Clip // of the box, and of what it contains
	host         *Box  // the foreignObject that the box is in, at which matrix and clip end
}

// Matrix returns the map from b's coordinates to the viewport's.
func (b *Box) Matrix() Matrix {
	p := b.place()
	if p.host != nil {
		return p.host.Matrix().Times(p.matrix)
	}
	return p.matrix
}

// DrawingMatrix is Matrix, except that inside a foreignObject it leads only to that element's corner.
func (b *Box) DrawingMatrix() Matrix { return b.place().matrix }

// contentMatrix maps from the corner of b's content box to the viewport.
func (b *Box) contentMatrix() Matrix { return b.Matrix().Times(translation(b.ContentRect().Start())) }

// Clip returns the innermost clip of b, or nil. The viewport's own is left out, so that the whole page can be drawn.
func (b *Box) Clip() *Clip { return b.place().clip }

// isFixed reports whether b stays in place when the viewport scrolls.
func (b *Box) isFixed() bool {
	return b.isAbsolute && b.Style.Position == "fixed" && b.container.role == viewport
}

func (b *Box) place() *placement {
	if b.placed == nil {
		b.placed = new(placement)
	}
	p := b.placed
	if p.epoch == b.view.epoch {
		return p
	}
	*p = placement{epoch: b.view.epoch, matrix: geom.Identity()}
	if b.role == viewport || b.container == nil {
		p.host = b.container
		return p
	}
	outer := b.container.place()
	p.host, p.clip = outer.host, outer.inside
	if b.inSVG != nil {
		svg := b.inSVG.outermost
		p.matrix = svg.DrawingMatrix().Times(translation(svg.ContentRect().Start())).Times(b.inSVG.matrix)
	} else {
		b.placeIn(outer.matrix, p)
	}
	p.inside = p.clip
	if b.clips[horizontal] || b.clips[vertical] {
		p.inside = &Clip{Box: b, Rect: b.clipRect(), Rounded: b.clips[horizontal] && b.clips[vertical], Outer: p.clip}
	}
	return p
}

// placeIn applies what CSS says of a box: its offset, its transform and its clip property.
func (b *Box) placeIn(container Matrix, p *placement) {
	offset := b.offset()
	if !b.isFixed() {
		offset = offset.Minus(b.container.scroll())
	}
	if b.hasOwnStyle() && b.Style.Position == "sticky" {
		offset = offset.Plus(b.stickyOffset())
	}
	p.matrix = container.Times(translation(offset))
	if b.isTransformed() {
		p.matrix = p.matrix.Times(b.transform())
	} else if b.isSideways() {
		p.matrix = p.matrix.Times(sideways())
	}
	if sides := b.Style.Clip; sides != nil && b.isAbsolute {
		at := func(side int, otherwise float64) float64 {
			if sides[side].IsMeasure() {
				return sides[side].Px
			}
			return otherwise
		}
		x, y := at(left, 0), at(top, 0)
		kept := Rect{X: x, Y: y, Width: max(0, at(right, b.Width)-x), Height: max(0, at(bottom, b.Height)-y)}
		p.clip = &Clip{Box: b, Rect: kept, Outer: p.clip}
	}
}

// allClips gives the clips of b from the inside out, and on through any foreignObject.
func (b *Box) allClips(yield func(*Clip) bool) {
	for clip := b.Clip(); ; clip = b.place().inside {
		for ; clip != nil; clip = clip.Outer {
			if !yield(clip) {
				return
			}
		}
		b = b.place().host
		if b == nil {
			return
		}
	}
}

func (b *Box) clipRect() Rect {
	r := b.PaddingRect()
	if b.Kind == Table {
		r = b.bounds()
	}
	if !b.clips[horizontal] {
		r.X, r.Width = -unlimited, 2*unlimited
	}
	if !b.clips[vertical] {
		r.Y, r.Height = -unlimited, 2*unlimited
	}
	return r
}

// transform returns what the transform properties do, about the transform origin.
func (b *Box) transform() Matrix {
	s := b.Style
	origin := point{s.TransformOrigin[0].Resolve(b.Width), s.TransformOrigin[1].Resolve(b.Height)}
	m := translation(origin)
	for _, list := range [...][]cssvalue.Transform{s.Translate, s.Rotate, s.Scale, s.Transform} {
		m = m.Times(matrixOf(list, b.Size()))
	}
	return m.Times(translation(point{}.Minus(origin)))
}

func matrixOf(list []cssvalue.Transform, size point) Matrix {
	m := geom.Identity()
	for _, t := range list {
		m = m.Times(Matrix{A: t.A, B: t.B, C: t.C, D: t.D, E: t.X.Resolve(size[0]), F: t.Y.Resolve(size[1])})
	}
	return m
}

// scroller returns the nearest box whose scrolling moves b, or nil.
func (b *Box) scroller() *Box {
	for ; b.container != nil && !b.isFixed(); b = b.container {
		if b.container.scrolls {
			return b.container
		}
	}
	return nil
}

// stickyOffset is https://drafts.csswg.org/css-position/#stickypos-insets.
func (b *Box) stickyOffset() (offset point) {
	scroller, block := b.scroller(), b.enclosingBlock()
	if scroller == nil || scroller.place().host != b.container.place().host {
		return offset
	}
	for block.Kind == TableRow || block.Kind == TableSection {
		block = block.Parent
	}
	port, room := scroller.ContentRect().Moved(scroller.origin().Plus(scroller.scroll())), block.ContentRect()
	if block == scroller {
		room = block.overflow.Inset(block.Padding)
	} else if block.Kind == Grid {
		room = b.static.Rect
	}
	room, own := room.Inset(b.margins(b.last.within[horizontal])).Moved(block.origin()), b.bounds().Moved(b.origin())
	for axis := range offset {
		start, end := sidesOf(axis)
		gapBefore := func(r Rect) float64 { return own.Start()[axis] - r.Start()[axis] }
		gapAfter := func(r Rect) float64 { return r.Size()[axis] - own.Size()[axis] - gapBefore(r) }
		if inset := b.Style.Inset[end]; inset.IsMeasure() {
			offset[axis] = -clamp(inset.Resolve(port.Size()[axis])-gapAfter(port), 0, gapBefore(room))
		}
		if inset := b.Style.Inset[start]; inset.IsMeasure() {
			offset[axis] += clamp(inset.Resolve(port.Size()[axis])-gapBefore(port)-offset[axis], 0, gapAfter(room)-offset[axis])
		}
	}
	return offset
}
