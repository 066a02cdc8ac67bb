package layout

import (
	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/cssvalue"
)

// staticPosition is where an absolutely positioned box goes along an axis on which it has no insets:
// in a rectangle of its parent's, with some share of the free space before it. For a grid item it is the area.
type staticPosition struct {
	Rect
	share point
}

// escapes is the kinds of absolutely positioned box that a box is or holds, and whose containing blocks are outside it.
type escapes uint8

const (
	absoluteEscapes escapes = 1 << iota
	fixedEscapes
)

// finish does what follows the layout of the flow, from the top down: it lays out absolute boxes,
// which have no effect on the rest, and finds what overflows.
func (b *Box) finish() {
	if b.container = b.Parent; b.isAbsolute {
		for !b.container.holdsFixed() && (b.Style.Position == "fixed" || !b.container.isPositioned()) {
			b.container = b.container.Parent
		}
		if b.layoutAbsolute(); b.physical != nil {
			b.leaveMode(0)
		}
	}
	if !b.isFinished {
		b.finishInside()
	} else if b.escapes != 0 {
		// Nothing has changed in b, but these go by a containing block that may have.
		for _, child := range b.Children {
			if child.escapes != 0 {
				child.finish()
			}
		}
	}
	if b.container != nil && !b.isFixed() {
		b.spill()
	}
}

func (b *Box) finishInside() {
	if b.Kind >= Inline {
		b.overflow = Rect{}
		for i, f := range b.Fragments {
			if b.overflow = b.overflow.Union(f.Rect); i == 0 {
				b.overflow = f.Rect
			}
		}
	} else {
		b.overflow = b.PaddingRect()
	}
	if b.fold != nil {
		b.overflow = b.fold.overflow
	}
	b.escapes = b.passedOn(b.finishChildren())
	if b.isSideways() {
		b.overflow = sideways().Bounds(b.overflow)
	}
	if b.Kind == Replaced && b.Node != nil && b.Node.ContentDocument() != nil {
		if styles := css.Of(b.Node.ContentDocument()); styles != nil {
			styles.SetViewport(css.Viewport{Width: b.ContentRect().Width, Height: b.ContentRect().Height})
		}
	}
	b.isFinished = b.Kind <= Table || b.Kind == Replaced // the others are laid out with their block or table
}

// passedOn returns what escapes from b, given what does from its children.
func (b *Box) passedOn(inside escapes) escapes {
	if inside != 0 && b.holdsFixed() {
		inside = 0
	} else if b.isPositioned() {
		inside &= fixedEscapes
	}
	switch {
	case b.isAbsolute && b.Style.Position == "fixed":
		return inside | fixedEscapes
	case b.isAbsolute:
		return inside | absoluteEscapes
	}
	return inside
}

// offset returns where b is in its container, with what position: relative adds.
func (b *Box) offset() point { return b.Start().Plus(b.relativeOffset()) }

// origin returns where b is in the document, were nothing scrolled or transformed.
func (b *Box) origin() (at point) {
	for ; b.container != nil && b.role != viewport && b.inSVG == nil; b = b.container {
		at = at.Plus(b.offset())
	}
	return at
}

func (b *Box) relativeOffset() (offset point) {
	if !b.hasOwnStyle() || b.Style.Position != "relative" || b.isAbsolute {
		return offset
	}
	within := b.last.within
	if b.Kind >= TableSection && b.Kind != Replaced {
		within = b.enclosingBlock().ContentRect().Size()
	}
	if (b.Kind == TableSection || b.Kind == TableRow) && !b.Parent.Style.Height.IsMeasure() {
		within[vertical] = indefinite
	}
	for axis := range offset {
		start, end := sidesOf(axis)
		isSet := func(side int) bool {
			return b.Style.Inset[side].Kind == cssvalue.Fixed || b.Style.Inset[side].Kind == cssvalue.Relative && within[axis] >= 0
		}
		if isSet(end) && (!isSet(start) || axis == horizontal && b.Parent.Style.IsRTL()) {
			offset[axis] = -snap(b.Style.Inset[end].Resolve(within[axis]))
		} else if isSet(start) {
			offset[axis] = snap(b.Style.Inset[start].Resolve(within[axis]))
		}
	}
	return offset
}

// spill adds b to https://drafts.csswg.org/css-overflow/#scrollable of its container.
func (b *Box) spill() {
	outer, reach := b.container, b.overflow
	if b.Kind < Inline {
		if b.clips[horizontal] {
			reach.X, reach.Width = 0, 0
		}
		if b.clips[vertical] {
			reach.Y, reach.Height = 0, 0
		}
		if reach = reach.Union(b.bounds()); b.isTransformed() {
			reach = b.transform().Bounds(reach)
		}
	}
	if reach.Width > 0 && reach.Height > 0 {
		outer.extendOverflow(reach.Moved(b.offset()))
	}
	if outer.scrolls && !b.isAbsolute {
		if b.Kind >= Inline {
			outer.extendOverflow(b.overflow.Outset(outer.Padding))
		} else {
			outer.extendOverflow(b.Outset(b.Margin).Outset(outer.Padding))
		}
	}
}

// extendOverflow leaves out what lies before the start of a scroller, which scrolling cannot reach.
func (b *Box) extendOverflow(r Rect) {
	if b.overflow = b.overflow.Union(r); b.scrolls {
		b.overflow = b.reachableOverflow()
	}
}

func (b *Box) reachableOverflow() Rect {
	port, reversed := b.PaddingRect(), [2]bool{b.Style.IsRTL(), false}
	if b.Kind == Flex {
		main, mainReversed, crossReversed := b.flexAxes()
		reversed[main], reversed[1-main] = mainReversed, crossReversed
	}
	if b.mode != horizontalTB {
		reversed = [2]bool{reversed[vertical] != (b.mode == verticalRL), reversed[horizontal]}
	}
	reachable := Rect{X: port.X, Y: port.Y, Width: unlimited, Height: unlimited}
	if reversed[horizontal] {
		reachable.X = port.Right() - unlimited
	}
	if reversed[vertical] {
		reachable.Y = port.Bottom() - unlimited
	}
	reachable, _ = b.overflow.Intersect(reachable)
	return reachable
}

// paddingBounds is PaddingRect, and for an inline box reaches from its first fragment to its last.
func (b *Box) paddingBounds() Rect {
	if n := len(b.Fragments); n > 0 {
		first, last := b.Fragments[0], b.Fragments[n-1]
		return Rect{X: first.X, Y: first.Y, Width: max(0, last.Right()-first.X), Height: last.Bottom() - first.Y}.Inset(b.Border)
	}
	return b.PaddingRect()
}

// containingRect returns the containing block of an absolutely positioned box, in its container's coordinates.
func (b *Box) containingRect() Rect {
	if b.container.grid != nil {
		return b.container.gridAreaOf(b)
	}
	return b.container.paddingBounds()
}

// band is the room between the insets along an axis, and the share of what is left over that goes before the box.
type band struct {
	start, size, share float64
	isPinned           bool // by both insets
}

func (b *Box) bandAlong(axis int, block, static Rect) band {
	before, after := sidesOf(axis)
	first, last := b.Style.Inset[before], b.Style.Inset[after]
	size := block.Size()[axis]
	start, end := block.Start()[axis]+snap(first.Resolve(size)), block.Start()[axis]+size-snap(last.Resolve(size))
	switch {
	case first.IsMeasure() && last.IsMeasure():
		alignment := [...]cssvalue.Alignment{b.Style.JustifySelf, b.Style.AlignSelf}[axis]
		return band{start, max(0, end-start), b.container.shareOf(alignment.Keyword, axis, b), true}
	case first.IsMeasure():
		return band{start: start, size: end - start}
	case last.IsMeasure():
		return band{start: start, size: end - start, share: 1}
	}
	share := b.static.share[axis]
	switch anchor := static.Start()[axis] + static.Size()[axis]*share; share {
	case 0:
		start = anchor
	case 1:
		end = anchor
	default:
		half := min(anchor-start, end-anchor)
		start, end = anchor-half, anchor+half
	}
	return band{start: start, size: end - start, share: share}
}

// layoutAbsolute is https://drafts.csswg.org/css-position/#abspos-layout.
func (b *Box) layoutAbsolute() {
	block := b.containingRect()
	static := b.static.Rect
	for outer := b.Parent; outer != b.container && outer != nil; outer = outer.container {
		static = static.Moved(outer.offset())
	}
	if b.Parent == b.container && b.container.grid != nil {
		static = block
	}
	within, s := block.Size(), b.Style
	bands := [2]band{b.bandAlong(horizontal, block, static), b.bandAlong(vertical, block, static)}
	b.Margin = b.margins(within[horizontal])
	stretches := func(axis int, alignment cssvalue.Alignment) bool {
		return bands[axis].isPinned && (alignment.Keyword == "stretch" || b.Kind != Replaced && b.Kind != Table && (alignment.Keyword == "auto" || alignment.Keyword == "normal"))
	}
	sp, fills := space{height: indefinite, within: within}, stretches(horizontal, s.JustifySelf)
	if s.Height.Kind == cssvalue.Stretch || s.Height.Kind == cssvalue.Auto && stretches(vertical, s.AlignSelf) && (b.ratio() == 0 || !fills && s.Width.Kind == cssvalue.Auto) {
		sp.height = b.clampSize(vertical, bands[vertical].size-b.Margin.Along(vertical), within, 0)
	}
	sp.width = b.usedWidth(within, bands[horizontal].size-b.Margin.Along(horizontal), fills, sp.height)
	if sp.height >= 0 {
		low, high := b.heightLimits(sp)
		sp.height = clamp(sp.height, low, high)
	}
	b.layout(sp)
	var at point
	for axis, room := range bands {
		free := room.size - b.Size()[axis] - b.Margin.Along(axis)
		if room.isPinned {
			free = b.absorb(axis, free, axis == vertical)
		}
		start, _ := sidesOf(axis)
		at[axis] = room.start + snap(free*room.share) + b.Margin[start]
	}
	b.X, b.Y = at[0], at[1]
}

// absorb gives free space to the auto margins along an axis, and returns what is left.
func (b *Box) absorb(axis int, free float64, evenIfNegative bool) float64 {
	start, end := sidesOf(axis)
	switch first, last := b.Style.Margin[start].Kind == cssvalue.Auto, b.Style.Margin[end].Kind == cssvalue.Auto; {
	case free < 0 && !evenIfNegative || !first && !last:
		return free
	case first && last:
		b.Margin[start], b.Margin[end] = snap(free/2), free-snap(free/2)
	case first:
		b.Margin[start] = free
	default:
		b.Margin[end] = free
	}
	return 0
}
