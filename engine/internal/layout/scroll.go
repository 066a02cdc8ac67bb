package layout

import (
	"math"

	"h5i.dev/h5i/engine/internal/dom"
)

func (b *Box) scroll() point {
	if !b.scrolls {
		return point{}
	}
	return b.view.scrolled[b.Node]
}

func (b *Box) clampScroll(offset point) point {
	if !b.scrolls {
		return point{}
	}
	port := b.PaddingRect()
	for axis, wanted := range offset {
		if math.IsNaN(wanted) {
			wanted = 0
		}
		least := b.overflow.Start()[axis] - port.Start()[axis]
		offset[axis] = math.Round(clamp(wanted, least, least+b.overflow.Size()[axis]-port.Size()[axis])) + 0 // never -0
	}
	return offset
}

func (b *Box) scrollTo(offset point) (moved bool) {
	if offset = b.clampScroll(offset); offset == b.scroll() || b.Pseudo != 0 {
		return false
	}
	b.view.scrolled[b.Node] = offset
	b.view.epoch++
	return true
}

// ScrollingElement returns the element whose scroll and client properties are the viewport's, or nil.
func (v *View) ScrollingElement() *dom.Node {
	if v.isQuirky() {
		return v.doc.Body()
	}
	return v.doc.Root()
}

// Scroll returns how far the viewport is scrolled. It lays nothing out unless it has been.
func (v *View) Scroll() (x, y float64) {
	if v.scrolled[v.doc.Node] != (point{}) {
		v.Root()
	}
	offset := v.scrolled[v.doc.Node]
	return offset[0], offset[1]
}

// ScrollTo scrolls an element, or the viewport for nil, as near to a position as it goes.
func (v *View) ScrollTo(element *dom.Node, x, y float64) (moved bool) {
	if element == nil || element == v.ScrollingElement() {
		element = v.doc.Node
	}
	if x == 0 && y == 0 && v.scrolled[element] == (point{}) {
		return false
	}
	b := v.BoxOf(element)
	return b != nil && b.scrollTo(point{x, y})
}

// ScrollIntoView is https://drafts.csswg.org/cssom-view/#scroll-a-target-into-view. Block and inline
// are start, center, end or nearest. It returns what moved, innermost first and out through
// frames; a viewport is its document's node.
func (v *View) ScrollIntoView(element *dom.Node, block, inline string) (scrolled []*dom.Node) {
	target := v.boxAround(element)
	if target == nil {
		return nil
	}
	alignments, backwards := [2]string{inline, block}, [2]bool{target.startsAt(right), target.startsAt(bottom)}
	if modeOf(target.Style) != horizontalTB {
		alignments = [2]string{block, inline}
	}
	var margin Edges
	for side, length := range target.Style.ScrollMargin {
		margin[side] = length.Resolve(0)
	}
	for local := target.bounds().Outset(margin); target != nil; {
		for scroller := target.scroller(); scroller != nil; scroller = scroller.scroller() {
			if inverse, ok := scroller.Matrix().Inverse(); ok && scroller.reveal(inverse.Times(target.Matrix()).Bounds(local), alignments, backwards) {
				scrolled = append(scrolled, scroller.Node)
			}
		}
		frame := target.view.doc.FrameElement
		if frame == nil {
			break
		}
		local = target.Matrix().Bounds(local)
		if target = Of(frame.Doc).BoxOf(frame); target != nil {
			local = local.Moved(target.ContentRect().Start())
		}
	}
	return scrolled
}

// reveal scrolls b to a rectangle in its own coordinates. Along an axis that runs backwards, the start is the right or the bottom.
func (b *Box) reveal(target Rect, alignments [2]string, backwards [2]bool) (moved bool) {
	padded, offset := b, b.scroll()
	if b.role == viewport && len(b.Children) > 0 {
		padded = b.Children[0]
	}
	var padding Edges
	for side, length := range padded.Style.ScrollPadding {
		padding[side] = length.Resolve(b.Size()[1-side%2])
	}
	port := b.PaddingRect().Inset(padding)
	for axis, alignment := range alignments {
		toStart := target.Start()[axis] - port.Start()[axis]
		toEnd := toStart + target.Size()[axis] - port.Size()[axis]
		if backwards[axis] {
			toStart, toEnd = toEnd, toStart
		}
		switch alignment {
		case "start":
			offset[axis] += toStart
		case "end":
			offset[axis] += toEnd
		case "center":
			offset[axis] += (toStart + toEnd) / 2
		default:
			offset[axis] += clamp(0, min(toStart, toEnd), max(toStart, toEnd))
		}
	}
	return b.scrollTo(offset)
}
