package layout

import (
	"slices"

	"h5i.dev/h5i/engine/internal/cssvalue"
)

// flexLead is what a flexbox remembers of its steady children: whole lines if it wraps, and otherwise
// the head of its one line. It is zero for a layout of all the children.
type flexLead struct {
	children       int
	hasAbsolute    bool
	refersToHeight bool // that of the container has a bearing on some item

	entry        containerEntry
	gaps         point
	base, height float64 // of the container's extent
	placing      flexPlacing

	lines     int
	across    float64 // what those take, each with its gap
	head      lineHead
	landmarks []flexItem // those that may give the container its baselines
}

// flexPlacing is what all the items together decide about the place of each.
type flexPlacing struct {
	size                    point // along the axes that are reversed
	beforeLines, beforeHead float64
	line                    lineBreadth // if there is only one
	isSpread                bool        // free space goes between the items or the lines, or into the lines
}

// lineHead sums up the first items of a line.
type lineHead struct {
	lineBreadth
	count           int
	natural, length float64 // before and after flexing, with margins and gaps

	isFlexed           bool
	canGrow, canShrink bool
	hasAutoMargin      bool
}

// resume takes up the lead that the container remembers, and reports whether that is of use in its present extent.
func (f *flexer) resume() bool {
	if f.box.numSteady() == 0 {
		return false
	}
	lead := f.box.progress.flex
	f.lead = *lead
	isSameHeight := lead.base == f.within[vertical] && lead.height == f.extent.size
	// The items that stretch across a row of a stated height have not been measured.
	lacksMeasures := f.main == horizontal && !f.wraps && lead.height >= 0
	return lead.entry == f.box.entry() && lead.gaps == f.gaps && (isSameHeight || !lead.refersToHeight && !lacksMeasures)
}

// isKept reports whether flexing the whole line would leave its head as it is.
// The free space is that of the line before and after the rest of it was flexed.
func (h *lineHead) isKept(before, after float64) bool {
	switch {
	case h.hasAutoMargin && after > 0:
		return false
	case h.isFlexed:
		return !h.canShrink && after < 0
	case before > 0:
		return !h.canGrow
	}
	return before == 0 || !h.canShrink
}

// hasPartialFactor reports whether an item takes only a part of the free space, which then depends on all the others.
func hasPartialFactor(it flexItem) bool {
	grow, shrink := it.Style.FlexGrow, it.Style.FlexShrink
	return grow > 0 && grow < 1 || shrink > 0 && shrink < 1
}

// nextLead adds to the lead all the items that are far enough from the end. They must not have been placed yet.
// It is false if none can be added.
func (f *flexer) nextLead() (lead flexLead, ok bool) {
	limit := f.box.steadyLimit()
	if limit <= f.lead.children || len(f.lines) == 0 {
		return lead, false
	}
	lead = f.lead
	switch {
	case f.wraps && f.main == horizontal:
		f.addLines(&lead, limit)
	case !f.wraps && !isOldFlexbox(f.box.Style) && !slices.ContainsFunc(f.lines[0].items, hasPartialFactor):
		f.addHead(&lead, limit)
	}
	for _, child := range f.box.Children[f.lead.children:lead.children] {
		lead.hasAbsolute = lead.hasAbsolute || child.isAbsolute
		lead.refersToHeight = lead.refersToHeight || f.box.passesHeightTo(child)
	}
	lead.entry, lead.gaps = f.box.entry(), f.gaps
	lead.base, lead.height = f.within[vertical], f.extent.size
	return lead, lead.children > f.lead.children
}

func (f *flexer) addLines(lead *flexLead, limit int) {
	for i, next := range f.lines[1:] {
		start := int(next.items[0].index)
		if start > limit {
			return
		}
		if lead.lines == 0 {
			lead.landmarks = slices.Clone(f.lines[i].items)
		}
		lead.children = start
		lead.lines++
		lead.across += f.lines[i].size + f.gaps[f.cross]
	}
}

func (f *flexer) addHead(lead *flexLead, limit int) {
	head, items := &lead.head, f.lines[0].items
	if head.count == 0 {
		head.lineBreadth = noBreadth()
	}
	for i := 0; i < len(items) && int(items[i].index) < limit; i++ {
		it := &items[i]
		isOfItsGroup := func(other flexItem) bool { return f.baselineGroup(&other) == f.baselineGroup(it) }
		if !slices.ContainsFunc(lead.landmarks, isOfItsGroup) {
			lead.landmarks = append(slices.Clip(lead.landmarks), *it)
		}
		f.broaden(&head.lineBreadth, it)
		head.add(it, f.main, f.gaps[f.main])
		lead.children = int(it.index) + 1
	}
}

func (h *lineHead) add(it *flexItem, axis int, gap float64) {
	natural := clamp(it.base, it.low, it.high)
	least := natural
	if it.Style.FlexShrink > 0 {
		least = it.low
	}
	h.count++
	h.natural += natural + it.margin + gap
	h.length += it.target + it.margin + gap
	h.isFlexed = h.isFlexed || it.target != natural
	h.canGrow = h.canGrow || it.Style.FlexGrow > 0 && it.target < it.high
	h.canShrink = h.canShrink || it.target != least
	h.hasAutoMargin = h.hasAutoMargin || it.hasAutoMargin(axis)
}

// remember keeps a lead for the next layout, once its items have been placed.
func (f *flexer) remember(lead flexLead) {
	if f.placing.isSpread || lead.head.hasAutoMargin && f.freeSpace(f.lines[0].items) > 0 {
		return
	}
	lead.placing = f.placing
	p := f.box.ensureProgress()
	if p.flex == nil {
		p.flex = new(flexLead)
	}
	*p.flex, p.steady = lead, lead.children
}

// baselineLines returns the first and the last line, with enough of the lead in them to find their baselines.
func (f *flexer) baselineLines() (first, last flexLine) {
	first, last = f.lines[0], f.lines[len(f.lines)-1]
	switch {
	case f.lead.lines > 0:
		first.items = f.lead.landmarks
	case f.lead.head.count > 0:
		first.items = slices.Concat(f.lead.landmarks, first.items)
		last = first
	}
	return first, last
}

// passesHeightTo reports whether the height of flexbox b, or whether it has one, may change the size of an item or what is in it.
func (b *Box) passesHeightTo(item *Box) bool {
	if item.needsParentHeight() {
		return true
	}
	if main, _, _ := b.flexAxes(); main == horizontal {
		return b.passesHeightToWidthOf(item)
	}
	basis := item.Style.FlexBasis.Kind
	return basis == cssvalue.Relative || basis == cssvalue.Stretch || item.usesHeightAsBase()
}

// usesHeightAsBase reports whether it may matter to b that percentages can refer to its height.
func (b *Box) usesHeightAsBase() bool {
	if b.lendsHeight() || b.Style.RowGap.Kind == cssvalue.Relative {
		return true
	}
	if main, _, _ := b.flexAxes(); b.Kind != Flex || main == horizontal {
		return false
	}
	// A long search would cost more than it saves.
	return len(b.Children) >= leastResumed || slices.ContainsFunc(b.Children, b.passesHeightTo)
}

// passesHeightToWidthOf reports whether the height of flexbox b may change the intrinsic widths of an item.
func (b *Box) passesHeightToWidthOf(item *Box) bool {
	main, _, _ := b.flexAxes()
	mayStretch := main == horizontal && b.Style.FlexWrap == "nowrap"
	return (mayStretch || item.needsParentHeight()) && item.widthFollowsHeight()
}

// widthFollowsHeight reports whether b's own height may change its intrinsic widths.
func (b *Box) widthFollowsHeight() bool {
	if b.hasRatio() || b.Kind != Flex {
		return b.hasRatio()
	}
	main, _, _ := b.flexAxes()
	wrapsColumns := main == vertical && b.Style.FlexWrap != "nowrap"
	return wrapsColumns || len(b.Children) >= leastResumed || slices.ContainsFunc(b.Children, b.passesHeightToWidthOf)
}
