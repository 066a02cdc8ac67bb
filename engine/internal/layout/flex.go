package layout

import (
	"math"
	"slices"
	"strconv"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/cssvalue"
)

// flexer is https://drafts.csswg.org/css-flexbox/#layout-algorithm for one container.
type flexer struct {
	box                         *Box
	main, cross                 int
	mainReversed, crossReversed bool  // the axis runs right to left, or upwards
	within, size, gaps          point // size is the content box, with an indefinite height until it is known
	wraps                       bool
	extent                      extent
	lead                        flexLead // what comes before the lines
	lines                       []flexLine
	placing                     flexPlacing
}

type flexLine struct {
	lineBreadth
	items []flexItem
}

// lineBreadth is the size of a line across.
type lineBreadth struct {
	size            float64
	ascent, descent [2]float64 // how far the first and the last baseline are from the edges that they align to, and from the others
}

func noBreadth() lineBreadth {
	none := [2]float64{-unlimited, -unlimited}
	return lineBreadth{ascent: none, descent: none}
}

// flexItem has border-box sizes along the main axis.
type flexItem struct {
	*Box
	base, low, high, target float64
	frame, margin           float64
	frozen, hasBasis        bool
	align                   cssvalue.Alignment
	stretches               bool
	cross                   float64 // the border-box size across, or indefinite
	found                   measured
}

func (b *Box) flexAxes() (main int, mainReversed, crossReversed bool) {
	s := b.Style
	mainReversed, crossReversed = s.FlexDirection == "row-reverse" || s.FlexDirection == "column-reverse", s.FlexWrap == "wrap-reverse"
	if s.FlexDirection == "row" || s.FlexDirection == "row-reverse" {
		return horizontal, mainReversed != s.IsRTL(), crossReversed
	}
	return vertical, mainReversed, crossReversed != s.IsRTL()
}

func (b *Box) newFlexer(e extent) flexer {
	f := flexer{box: b, extent: e, within: point{b.contentWidth(), e.base}, size: point{b.contentWidth(), e.size}}
	f.main, f.mainReversed, f.crossReversed = b.flexAxes()
	f.cross, f.wraps = 1-f.main, b.Style.FlexWrap != "nowrap"
	f.gaps = point{b.gap(horizontal, f.within[horizontal]), b.gap(vertical, e.base)}
	return f
}

func (b *Box) layoutFlex(e extent) float64 {
	f := b.newFlexer(e)
	if !f.resume() || !f.layOutItems() {
		b.forgetSteady()
		f = b.newFlexer(e)
		f.layOutItems()
	}
	for _, child := range b.childrenToPlace(f.lead.children, f.lead.hasAbsolute) {
		if child.isAbsolute {
			f.setStatic(child)
		}
	}
	return f.size[vertical]
}

// layOutItems lays out those after the lead. It is false if the lead cannot stay as it is.
func (f *flexer) layOutItems() bool {
	children, isResumed := f.box.Children[f.lead.children:], f.lead.children > 0
	items := make([]flexItem, 0, len(children))
	for _, child := range children {
		if !child.isAbsolute {
			items = append(items, f.newItem(child))
		}
	}
	if isResumed && (len(items) == 0 || !f.wraps && slices.ContainsFunc(items, hasPartialFactor)) {
		return false
	}
	if f.main == horizontal {
		f.collectLines(items, f.size[horizontal])
	} else {
		f.size[vertical] = f.extent.used(f.collectLines(items, f.extent.used(unlimited)))
	}
	total := f.lead.across - f.gaps[f.cross]
	for i := range f.lines {
		line := &f.lines[i]
		free := f.freeSpace(line.items)
		f.resolveLengths(line.items, free > 0)
		if f.lead.head.count > 0 && !f.lead.head.isKept(free, f.freeSpace(line.items)) {
			return false
		}
		f.measureLine(line)
		total += line.size + f.gaps[f.cross]
	}
	if f.main == horizontal {
		f.size[vertical] = f.extent.used(max(total, 0))
	}
	next, isLonger := f.nextLead()
	f.placeLines(total)
	if isResumed && f.placing != f.lead.placing {
		return false
	}
	if isLonger {
		f.remember(next)
	}
	return true
}

func (b *Box) stretchesAcross(item *Box, axis int) bool {
	keyword := b.selfAlignment(axis, item).Keyword
	preferred, _, _ := item.sizes(axis)
	return (keyword == "normal" || keyword == "stretch") && preferred.Kind == cssvalue.Auto && !item.hasAutoMargin(axis) || preferred.Kind == cssvalue.Stretch
}

// newItem finds the flex base size of an item and its limits.
func (f *flexer) newItem(b *Box) flexItem {
	b.Margin = b.margins(f.within[horizontal])
	it := flexItem{Box: b, frame: b.frame(f.main, f.within), margin: b.Margin.Along(f.main), cross: indefinite,
		align: f.box.selfAlignment(f.cross, b), stretches: f.box.stretchesAcross(b, f.cross)}
	available := f.within[horizontal] - b.Margin.Along(horizontal)
	preferred, least, _ := b.sizes(f.main)
	basis := b.Style.FlexBasis
	if basis.Kind == cssvalue.Auto {
		basis = preferred
	}
	var content func() widths // along the main axis
	var specified float64
	if f.main == horizontal {
		if it.stretches && !f.wraps && f.size[vertical] >= 0 {
			it.cross = b.clampSize(vertical, f.size[vertical]-b.Margin.Along(vertical), f.within, 0)
		}
		content = func() widths { return b.intrinsic(f.within, it.cross) }
		it.base, specified = b.resolveWidth(basis, f.within, available), b.resolveWidth(preferred, f.within, available)
		it.low, it.high = b.limits(horizontal, f.within, available)
	} else {
		it.cross = b.usedWidth(f.within, available, it.stretches && !f.wraps, indefinite)
		if it.stretches && !f.wraps {
			it.cross = b.clampSize(horizontal, available, f.within, available)
		}
		content = func() widths {
			height := b.contentHeight(it.cross, f.within)
			return widths{height, height}
		}
		it.base, specified = b.resolve(basis, vertical, f.within), b.resolve(preferred, vertical, f.within)
		if it.low, it.high = b.heightLimits(space{width: it.cross, within: f.within}); b.Kind == Table {
			it.low = max(it.low, content().min)
		}
	}
	if it.hasBasis = it.base >= 0; !it.hasBasis {
		it.base = content().max
	}
	// The automatic minimum of an item that cannot shrink, and starts from its own size, changes nothing.
	if least.Kind == cssvalue.Auto && !b.scrolls && (b.Style.FlexShrink > 0 || specified < 0 || it.base < specified) {
		automatic := min(content().min, it.high)
		if specified >= 0 {
			automatic = min(automatic, specified)
		}
		if b.natural != nil && preferred.Kind == cssvalue.Relative && (b.Kind != Replaced || b.is(atom.Input)) {
			automatic = min(automatic, b.resolve(preferred, f.main, point{})) // a control can be squeezed
		}
		it.low = max(it.low, automatic)
	}
	it.target = clamp(it.base, it.low, it.high)
	return it
}

// collectLines returns the length of the longest.
func (f *flexer) collectLines(items []flexItem, room float64) (longest float64) {
	for len(items) > 0 {
		count, length := 1, f.lead.head.natural+items[0].target+items[0].margin
		for ; count < len(items); count++ {
			next := length + f.gaps[f.main] + items[count].target + items[count].margin
			if f.wraps && next > room {
				break
			}
			length = next
		}
		f.lines, items, longest = append(f.lines, flexLine{items: items[:count]}), items[count:], max(longest, length)
	}
	return longest
}

// freeSpace returns what a line leaves along the main axis.
func (f *flexer) freeSpace(items []flexItem) float64 {
	free := f.size[f.main] + f.gaps[f.main] - f.lead.head.length
	for i := range items {
		free -= items[i].target + items[i].margin + f.gaps[f.main]
	}
	return free
}

// resolveLengths is https://drafts.csswg.org/css-flexbox/#resolve-flexible-lengths.
func (f *flexer) resolveLengths(items []flexItem, grows bool) {
	isOld := isOldFlexbox(f.box.Style)
	factor := func(it *flexItem) (plain, weighted float64) {
		if isOld {
			old, _ := strconv.ParseUint(it.Style.Value("-webkit-box-flex"), 10, 16)
			return float64(old), float64(old)
		}
		if grows {
			return it.Style.FlexGrow, it.Style.FlexGrow
		}
		return it.Style.FlexShrink, it.Style.FlexShrink * (it.base - it.frame)
	}
	for i := range items {
		plain, _ := factor(&items[i])
		items[i].frozen = plain == 0 || grows && items[i].base > items[i].target || !grows && items[i].base < items[i].target
	}
	var initial float64
	for round := 0; ; round++ {
		var factors, weights, violation float64
		for i := range items {
			if it := &items[i]; !it.frozen {
				plain, weighted := factor(it)
				it.target, factors, weights = it.base, factors+plain, weights+weighted
			}
		}
		free := f.freeSpace(items)
		if round == 0 {
			initial = free
		}
		if factors < 1 && math.Abs(initial*factors) < math.Abs(free) {
			free = initial * factors
		}
		for i := range items {
			if it := &items[i]; !it.frozen {
				if _, weighted := factor(it); weights > 0 && grows == (free > 0) {
					it.target += free * weighted / weights
				}
				violation += clamp(it.target, it.low, it.high) - it.target
			}
		}
		for i := range items {
			it := &items[i]
			clamped := clamp(it.target, it.low, it.high)
			it.frozen, it.target = it.frozen || violation*(clamped-it.target) > 0, snap(clamped)
		}
		if violation == 0 || round > len(items) {
			return
		}
	}
}

func (f *flexer) spaceOf(it *flexItem) space {
	if f.main == horizontal {
		return space{width: it.target, height: it.cross, within: f.within}
	}
	return space{width: it.cross, height: it.target, within: f.within, loose: f.within[vertical] < 0 && !it.hasBasis}
}

// baselineGroup returns 0 for an item aligned by its first baseline, 1 for its last, and otherwise -1.
func (f *flexer) baselineGroup(it *flexItem) int {
	switch {
	case f.main != horizontal || it.hasAutoMargin(vertical):
	case it.align.Keyword == "baseline":
		return 0
	case it.align.Keyword == "last baseline":
		return 1
	}
	return -1
}

// ascent returns how far an item's baseline is from the edge of its margin box that its group aligns to.
func (f *flexer) ascent(it *flexItem, group int) float64 {
	above := it.Margin[top] + it.found.baseline(group == 1)
	if (group == 1) != f.crossReversed {
		return it.found.result + it.Margin.Along(vertical) - above
	}
	return above
}

func (f *flexer) measureLine(line *flexLine) {
	line.lineBreadth = noBreadth()
	if f.lead.head.count > 0 {
		line.lineBreadth = f.lead.head.lineBreadth
	}
	for i := range line.items {
		it := &line.items[i]
		if f.main == vertical && it.ratio() > 0 && (!it.stretches || f.wraps) {
			it.cross = it.usedWidth(f.within, f.within[horizontal]-it.Margin.Along(horizontal), false, it.target)
		}
		if it.cross < 0 {
			it.found = it.measure(f.spaceOf(it))
		}
		f.broaden(&line.lineBreadth, it)
	}
}

// broaden makes room across a line for an item that has been measured.
func (f *flexer) broaden(line *lineBreadth, it *flexItem) {
	size := it.cross
	if size < 0 {
		size = it.found.result
	}
	size += it.Margin.Along(f.cross)
	if group := f.baselineGroup(it); group >= 0 {
		ascent := f.ascent(it, group)
		line.ascent[group], line.descent[group] = max(line.ascent[group], ascent), max(line.descent[group], size-ascent)
		size = line.ascent[group] + line.descent[group]
	}
	line.size = max(line.size, size)
}
