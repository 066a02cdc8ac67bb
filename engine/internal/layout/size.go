package layout

import (
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/cssvalue"
)

const (
	indefinite = -1      // a size that is not known yet
	unlimited  = 1 << 30 // more than any length
	noBaseline = -unlimited
)

// extent is the height of a content box, as far as it is known before the content is.
type extent struct {
	size, base float64 // either may be indefinite; percentages refer to base
	low, high  float64
}

func (e extent) used(content float64) float64 {
	if e.size >= 0 {
		return e.size
	}
	return clamp(content, e.low, e.high)
}

func resolveEdges(lengths *[4]cssvalue.Length, base float64) (e Edges) {
	for side := range lengths {
		e[side] = snap(lengths[side].Resolve(max(base, 0)))
	}
	return e
}

// margins returns b's margins in a containing block of some width. One that is auto is 0.
func (b *Box) margins(width float64) Edges {
	if b.isCell() {
		return Edges{}
	}
	return resolveEdges(&b.Style.Margin, width)
}

func (b *Box) paddings(width float64) Edges {
	if b.Kind == Table && b.Style.BorderCollapse == "collapse" || b.Kind == Replaced && b.is(atom.Input) && b.natural.Width == checkboxSize {
		return Edges{}
	}
	e := resolveEdges(&b.Style.Padding, width)
	return Edges{max(e[0], 0), max(e[1], 0), max(e[2], 0), max(e[3], 0)}
}

// frame returns how much border and padding add along an axis.
func (b *Box) frame(axis int, within point) float64 {
	if b.Kind == Table {
		b.tableGrid() // which collapses borders
	}
	return b.Border.Along(axis) + b.paddings(within[horizontal]).Along(axis)
}

// contentStart returns the corner of the content box, once the padding is known.
func (b *Box) contentStart() point {
	return point{b.Border[left] + b.Padding[left], b.Border[top] + b.Padding[top]}
}

func (b *Box) contentWidth() float64 {
	return max(0, b.Width-b.Border.Along(horizontal)-b.Padding.Along(horizontal))
}

// sizes returns the preferred, least and greatest size along an axis.
func (b *Box) sizes(axis int) (preferred, least, most cssvalue.Length) {
	if axis == horizontal {
		return b.Style.Width, b.Style.MinWidth, b.Style.MaxWidth
	}
	return b.Style.Height, b.Style.MinHeight, b.Style.MaxHeight
}

// resolve returns the border-box size that a length gives, or indefinite if it needs the content for that.
func (b *Box) resolve(l cssvalue.Length, axis int, within point) float64 {
	base := within[axis]
	if l.Kind == cssvalue.Stretch && base >= 0 {
		return max(base-b.margins(within[horizontal]).Along(axis), b.frame(axis, within))
	}
	if !l.IsMeasure() || l.Kind == cssvalue.Relative && base < 0 {
		return indefinite
	}
	size := max(0, snap(l.Resolve(base)))
	if b.Style.BoxSizing == "border-box" {
		return max(size, b.frame(axis, within))
	}
	return size + b.frame(axis, within)
}

func isContentKeyword(l cssvalue.Length) bool {
	return l.Kind >= cssvalue.MinContent && l.Kind <= cssvalue.FitContent
}

// resolveWidth is resolve, with the keywords that measure the content.
func (b *Box) resolveWidth(l cssvalue.Length, within point, available float64) float64 {
	switch l.Kind {
	case cssvalue.MinContent:
		return b.intrinsic(within, indefinite).min
	case cssvalue.MaxContent:
		return b.intrinsic(within, indefinite).max
	case cssvalue.FitContent:
		return b.intrinsic(within, indefinite).fit(available)
	}
	return b.resolve(l, horizontal, within)
}

// limits returns the least and greatest border-box size along an axis, but for keywords that measure a height.
func (b *Box) limits(axis int, within point, available float64) (low, high float64) {
	_, least, most := b.sizes(axis)
	if axis == horizontal {
		low, high = b.resolveWidth(least, within, available), b.resolveWidth(most, within, available)
	} else {
		low, high = b.resolve(least, axis, within), b.resolve(most, axis, within)
	}
	if high < 0 {
		high = unlimited
	}
	if b.Kind == Table && axis == horizontal {
		low = max(low, b.intrinsic(within, indefinite).min)
	}
	low = max(low, b.frame(axis, within))
	return low, max(low, high)
}

func (b *Box) clampSize(axis int, size float64, within point, available float64) float64 {
	low, high := b.limits(axis, within, available)
	return clamp(size, low, high)
}

// definiteHeight returns the border-box height if b's style settles it, or indefinite.
func (b *Box) definiteHeight(within point) float64 {
	if height := b.resolve(b.Style.Height, vertical, within); height >= 0 {
		return b.clampSize(vertical, height, within, 0)
	}
	return indefinite
}

// ratio returns the preferred ratio of width to height, or 0.
func (b *Box) ratio() float64 {
	switch r := b.Style.AspectRatio; {
	case b.Kind >= Inline || b.Kind >= Table && b.Kind < Replaced:
		return 0
	case b.natural != nil && b.natural.Ratio > 0 && (r.Auto || r.Width == 0 || r.Height == 0):
		return b.natural.Ratio
	case r.Height > 0:
		return r.Width / r.Height
	}
	return 0
}

// transfer returns the border-box size along an axis that the ratio gives for one along the other.
func (b *Box) transfer(axis int, other float64, within point) float64 {
	factor := b.ratio()
	if axis == vertical {
		factor = 1 / factor
	}
	if b.Style.BoxSizing == "border-box" && !b.Style.AspectRatio.Auto {
		return clamp(snap(other*factor), b.frame(axis, within), unlimited)
	}
	return min(snap(max(0, other-b.frame(1-axis, within))*factor)+b.frame(axis, within), unlimited)
}

// clampByRatio applies the limits of the other axis to a size that was left to the content.
func (b *Box) clampByRatio(axis int, size float64, within point) float64 {
	if b.ratio() == 0 {
		return size
	}
	low, high := b.limits(1-axis, within, within[horizontal])
	if high < unlimited {
		size = min(size, b.transfer(axis, high, within))
	}
	return max(size, b.transfer(axis, low, within))
}

// usedWidth returns b's border-box width, given what is available to that box. If auto, it fills that or fits the content.
// Height is that of the border box if the parent has decided it.
func (b *Box) usedWidth(within point, available float64, fills bool, height float64) float64 {
	width := b.resolveWidth(b.Style.Width, within, available)
	switch {
	case b.Style.Width.Kind == cssvalue.Stretch:
		width = available
	case width >= 0:
	case fills && (b.ratio() == 0 || height < 0 && b.definiteHeight(within) < 0):
		width = b.clampByRatio(horizontal, available, within)
	default:
		width = b.intrinsic(within, height).fit(available)
	}
	return b.clampSize(horizontal, width, within, available)
}

// fillsLine reports whether an auto width makes a block-level box as wide as it can be.
func (b *Box) fillsLine() bool {
	return b.natural == nil && !b.isOrthogonal() && b.Kind != Table && b.role != button && b.role != legend
}

// fitIn lays out a box whose auto width fits its content, as a float's does.
func (b *Box) fitIn(within point) {
	b.Margin = b.margins(within[horizontal])
	width := b.usedWidth(within, within[horizontal]-b.Margin.Along(horizontal), false, indefinite)
	b.layout(space{width: width, height: indefinite, within: within})
}

// extentIn returns what is known of b's content height.
func (b *Box) extentIn(sp space) extent {
	frame, e := b.frame(vertical, sp.within), extent{size: sp.height, base: indefinite, high: unlimited}
	e.low = frame
	if sp.height < 0 && !sp.contentOnly {
		e.low, e.high = b.heightLimits(sp)
		if e.size = b.resolve(b.Style.Height, vertical, sp.within); e.size >= 0 {
			e.size = clamp(e.size, e.low, e.high)
		}
	}
	if !sp.loose {
		e.base = e.size
	}
	if e.size < 0 && b.ratio() > 0 {
		e.base = clamp(b.transfer(vertical, sp.width, sp.within), e.low, e.high)
		if e.low = e.base; b.Kind == Replaced || b.scrolls || b.Style.MinHeight.Kind != cssvalue.Auto {
			e.size = e.base
		}
	}
	inner := func(size float64) float64 {
		if size < 0 {
			return indefinite
		}
		return max(0, size-frame)
	}
	e = extent{inner(e.size), inner(e.base), inner(e.low), inner(e.high)}
	if b.view.isQuirky() && e.size < 0 && b.Kind == Block && !b.isAbsolute && !b.isCell() && !b.isItem() {
		b.applyHeightQuirks(&e, sp.within, frame)
	}
	return e
}

// applyHeightQuirks lets percentages pass through an auto height, and makes the root and the body fill the viewport.
func (b *Box) applyHeightQuirks(e *extent, within point, frame float64) {
	if e.base < 0 {
		e.base = within[vertical]
	}
	if (b.is(atom.Html) || b.is(atom.Body)) && within[vertical] >= 0 {
		e.base = max(0, within[vertical]-frame-b.margins(within[horizontal]).Along(vertical))
		e.low = clamp(e.base, e.low, e.high)
	}
}

// heightLimits is limits for the height of a box whose width is known.
func (b *Box) heightLimits(sp space) (low, high float64) {
	low, high = b.limits(vertical, sp.within, 0)
	if isContentKeyword(b.Style.MinHeight) {
		low = b.contentHeight(sp.width, sp.within)
	}
	if isContentKeyword(b.Style.MaxHeight) {
		high = b.contentHeight(sp.width, sp.within)
	}
	return low, max(low, high)
}

// contentHeight returns the border-box height that b's content needs at some width.
func (b *Box) contentHeight(width float64, within point) float64 {
	return b.measure(space{width: width, height: indefinite, within: point{within[horizontal], indefinite}, contentOnly: true}).result
}
