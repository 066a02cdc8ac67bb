package layout

import (
	"strings"

	"h5i.dev/h5i/engine/internal/cssvalue"
)

// Vertical writing is laid out as if it were horizontal: each box is given a style turned to the mode
// of its parent, and the outcome is turned back. Where the mode changes, the box keeps the outside
// of its layout, and an inner box, turned to the new mode, does the inside.

type writingMode uint8

const (
	horizontalTB writingMode = iota
	verticalLR
	verticalRL
)

type turnedStyle struct {
	physical *cssvalue.Style
	mode     writingMode
}

func modeOf(s *cssvalue.Style) writingMode {
	switch {
	case strings.HasSuffix(s.WritingMode, "-lr"):
		return verticalLR
	case strings.HasSuffix(s.WritingMode, "-rl"):
		return verticalRL
	}
	return horizontalTB
}

// sides returns the physical side that stands at each side of a turned box.
func (m writingMode) sides() [4]int {
	return [...][4]int{{top, right, bottom, left}, {left, bottom, right, top}, {right, bottom, left, top}}[m]
}

func turnSides[T any](physical [4]T, m writingMode) (turned [4]T) {
	for side, from := range m.sides() {
		turned[side] = physical[from]
	}
	return turned
}

func (m writingMode) restoreEdges(turned Edges) (physical Edges) {
	for side, to := range m.sides() {
		physical[to] = turned[side]
	}
	return physical
}

// restoreRect turns back a rectangle in a box of some physical width.
func (m writingMode) restoreRect(r Rect, width float64) Rect {
	if m == verticalRL {
		r.Y = width - r.Bottom()
	}
	return Rect{X: r.Y, Y: r.X, Width: r.Height, Height: r.Width}
}

func (v *View) turn(s *cssvalue.Style, m writingMode) *cssvalue.Style {
	key := turnedStyle{s, m}
	if m == horizontalTB {
		return s
	} else if v.turned[key] == nil {
		t := *s
		t.Width, t.MinWidth, t.MaxWidth, t.Height, t.MinHeight, t.MaxHeight = s.Height, s.MinHeight, s.MaxHeight, s.Width, s.MinWidth, s.MaxWidth
		t.Margin, t.Padding, t.Border = turnSides(s.Margin, m), turnSides(s.Padding, m), turnSides(s.Border, m)
		t.AspectRatio.Width, t.AspectRatio.Height = s.AspectRatio.Height, s.AspectRatio.Width
		v.turned[key] = &t
	}
	return v.turned[key]
}

// enterMode prepares b and its descendants for layout in a parent of some mode.
func (b *Box) enterMode(outer writingMode) {
	if b.isAbsolute { // it is placed once its containing block has been turned back
		outer = horizontalTB
	}
	own, border, inside := modeOf(b.Style), b.Border, b
	if b.body == &noBody {
		b.body = new(body)
	}
	b.own().physical, b.mode = b.Style, outer
	switch {
	case b.Kind == Replaced && outer != horizontalTB:
		if b.natural.Width, b.natural.Height = b.natural.Height, b.natural.Width; b.natural.Ratio > 0 {
			b.natural.Ratio = 1 / b.natural.Ratio
		}
	case own != outer && b.Kind <= Table && !b.isCell():
		inside = new(*b)
		inside.body, inside.extras = new(*b.body), new(*b.extras)
		inside.Style, inside.Border, inside.mode = b.view.turn(b.Style, own), turnSides(border, own), own
		b.inner, b.Kind, b.Children, b.natural, b.ratioFrom = inside, Block, nil, nil, 1
	}
	b.Style, b.Border = b.view.turn(b.Style, outer), turnSides(border, outer)
	for _, child := range inside.Children {
		child.Parent = inside
		child.enterMode(inside.mode)
	}
}

func (b *Box) isOrthogonal() bool {
	return b.inner != nil && (b.inner.mode == horizontalTB) != (b.mode == horizontalTB)
}

// innerSpace returns the space of the inner box, given the border box of the outer, of which either size may be indefinite.
func (b *Box) innerSpace(sp space) space {
	if !b.isOrthogonal() {
		return sp
	}
	turned := space{width: sp.height, height: sp.width, within: point{sp.within[1], sp.within[0]}, contentOnly: sp.width < 0}
	available := turned.within[horizontal]
	if available < 0 {
		available = [...]float64{b.view.computer.Viewport.Width, b.view.computer.Viewport.Height}[min(b.inner.mode, 1)]
	}
	available -= b.margins(sp.within[horizontal]).Along(vertical)
	if turned.width < 0 && sp.contentOnly {
		turned.width = b.inner.intrinsic(turned.within, indefinite).fit(available)
	} else if turned.width < 0 {
		turned.width = b.inner.usedWidth(turned.within, available, false, turned.height)
	}
	return turned
}

func (b *Box) layoutInner(sp space) {
	b.inner.layout(b.innerSpace(sp))
	if b.Width, b.Height = sp.width, b.inner.Height; b.isOrthogonal() {
		b.Height = b.inner.Width
	}
	b.last = measured{space: sp, result: b.Height, first: noBaseline, last: noBaseline}
}

// innerWidths is intrinsic for a box that has an inner one.
func (b *Box) innerWidths(within point, height float64) widths {
	if !b.isOrthogonal() {
		return b.inner.intrinsic(within, height)
	}
	width := b.inner.measure(b.innerSpace(space{width: indefinite, height: height, within: within})).result
	return widths{width, width}
}

// leaveMode turns back what is in b, whose own rectangle is physical already and lies in a block of some width.
func (b *Box) leaveMode(width float64) {
	b.Style, b.Margin, b.Border, b.Padding = b.physical, b.mode.restoreEdges(b.Margin), b.mode.restoreEdges(b.Border), b.mode.restoreEdges(b.Padding)
	if b.mode != horizontalTB {
		b.last.within = point{b.last.within[1], b.last.within[0]}
	}
	if in := b.inner; in != nil {
		b.Kind, b.Children, b.Padding, b.mode, b.inner = in.Kind, in.Children, in.mode.restoreEdges(in.Padding), in.mode, nil
	}
	if b.Kind < Inline {
		width = b.Width
	}
	m := b.mode
	if m != horizontalTB {
		b.grid, b.table = nil, nil
		for i := range b.Fragments {
			f := &b.Fragments[i]
			if f.Rect = m.restoreRect(f.Rect, width); b.Kind == Text {
				f.Rect = Rect{X: f.Y, Y: -f.Right(), Width: f.Height, Height: f.Width} // which sideways maps back
				f.Baseline = f.Y + b.Style.Font.Metrics().Ascent
			}
		}
	}
	for _, child := range b.Children {
		if child.Parent = b; m != horizontalTB && child.Kind < Inline {
			share := child.static.share
			child.Rect, child.static = m.restoreRect(child.Rect, width), staticPosition{m.restoreRect(child.static.Rect, width), point{share[1], share[0]}}
			if m == verticalRL {
				child.static.share[horizontal] = 1 - share[1]
			}
		}
		if !child.isAbsolute {
			child.leaveMode(width)
		}
	}
}

// isSideways reports whether b is text in a vertical line, whose own coordinates are turned clockwise.
func (b *Box) isSideways() bool { return b.Kind == Text && b.mode != horizontalTB }

func sideways() Matrix { return Matrix{B: 1, C: -1} }
