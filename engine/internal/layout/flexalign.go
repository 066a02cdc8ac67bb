package layout

import "h5i.dev/h5i/engine/internal/cssvalue"

func (f *flexer) isReversed(axis int) bool {
	return axis == f.main && f.mainReversed || axis == f.cross && f.crossReversed
}

// shareOf returns how much of the free space along an axis a keyword puts left of or above something.
func (f *flexer) shareOf(keyword string, axis int, item *Box) float64 {
	share := 0.0
	switch keyword {
	case "flex-end":
		share = 1
	case "space-around", "space-evenly":
		return 0.5
	case "left", "right":
		if axis == vertical {
			return 0
		}
		fallthrough
	case "center", "start", "end", "self-start", "self-end", "baseline", "last baseline":
		return f.box.shareOf(keyword, axis, item)
	}
	if f.isReversed(axis) {
		return 1 - share
	}
	return share
}

// spread is distribute, with the space before counted from the flex start of an axis.
func (f *flexer) spread(a cssvalue.Alignment, axis int, free float64, count int) (before, between float64) {
	share, start := f.shareOf(a.Keyword, axis, f.box), f.shareOf("start", axis, f.box)
	if f.isReversed(axis) {
		share, start = 1-share, 1-start
	}
	return distribute(a, free, count, share, start)
}

// physical turns an offset from the flex start of an axis into one from the left or top.
func (f *flexer) physical(axis int, offset, size float64) float64 {
	if f.isReversed(axis) {
		return f.size[axis] - offset - size
	}
	return offset
}

func (f *flexer) placeLines(total float64) {
	var offset, between, extra float64
	alignment, free := f.box.Style.AlignContent, f.size[f.cross]-total
	if !f.wraps || free > 0 && (alignment.Keyword == "normal" || alignment.Keyword == "stretch") {
		extra = snap(free / float64(max(1, f.lead.lines+len(f.lines))))
	} else {
		offset, between = f.spread(alignment, f.cross, free, f.lead.lines+len(f.lines))
	}
	f.placing = flexPlacing{beforeLines: offset, isSpread: between != 0 || f.wraps && extra != 0}
	for axis, size := range f.size {
		if f.isReversed(axis) {
			f.placing.size[axis] = size
		}
	}
	offset += f.lead.across
	for i := range f.lines {
		line := &f.lines[i]
		line.size += extra
		f.placeItems(line, f.physical(f.cross, offset, line.size))
		offset += line.size + between + f.gaps[f.cross]
	}
	if len(f.lines) > 0 {
		first, last := f.baselineLines()
		if f.box.Style.FlexWrap == "wrap-reverse" {
			first, last = last, first
		}
		f.box.last.first, f.box.last.last = f.lineBaseline(first, 0), f.lineBaseline(last, 1)
	}
}

func (f *flexer) lineBaseline(line flexLine, group int) float64 {
	for _, wanted := range [...]int{group, 1 - group} {
		for i := range line.items {
			if it := &line.items[i]; f.baselineGroup(it) == wanted {
				return it.Y + it.last.baseline(wanted == 1)
			}
		}
	}
	it := &line.items[0]
	if direction := f.box.Style.FlexDirection; (group == 1) != (direction == "row-reverse" || direction == "column-reverse") {
		it = &line.items[len(line.items)-1]
	}
	return it.Y + it.last.baseline(group == 1)
}

func (f *flexer) placeItems(line *flexLine, lineStart float64) {
	free, autoMargins := f.freeSpace(line.items), 0.0
	mainStart, mainEnd := sidesOf(f.main)
	crossStart, _ := sidesOf(f.cross)
	for _, side := range [...]int{mainStart, mainEnd} {
		for i := range line.items {
			if line.items[i].Style.Margin[side].Kind == cssvalue.Auto && free > 0 {
				autoMargins++
			}
		}
	}
	var offset, between float64
	if autoMargins == 0 {
		offset, between = f.spread(f.box.Style.JustifyContent, f.main, free, f.lead.head.count+len(line.items))
	}
	if !f.wraps {
		f.placing.beforeHead, f.placing.line, f.placing.isSpread = offset, line.lineBreadth, between != 0
	}
	offset += f.lead.head.length
	for i := range line.items {
		it := &line.items[i]
		if room := line.size - it.Margin.Along(f.cross); it.stretches && f.cross == vertical {
			low, high := it.heightLimits(space{width: it.target, within: f.within})
			it.cross = clamp(room, low, high)
		} else if it.stretches {
			it.cross = it.clampSize(horizontal, room, f.within, room)
		}
		it.layout(f.spaceOf(it))
		for _, side := range [...]int{mainStart, mainEnd} {
			if it.Style.Margin[side].Kind == cssvalue.Auto && autoMargins > 0 {
				it.Margin[side] = snap(free / autoMargins)
			}
		}
		var at point
		outer := it.target + it.Margin.Along(f.main)
		at[f.main] = snap(f.physical(f.main, offset, outer)) + it.Margin[mainStart]
		at[f.cross] = snap(lineStart + f.crossOffset(it, line))
		at[f.cross] += it.Margin[crossStart]
		at = at.Plus(f.box.contentStart())
		it.X, it.Y, offset = at[0], at[1], offset+outer+between+f.gaps[f.main]
	}
}

func (f *flexer) crossOffset(it *flexItem, line *flexLine) float64 {
	free, keyword := it.absorb(f.cross, line.size-it.Size()[f.cross]-it.Margin.Along(f.cross), false), it.align.Keyword
	switch group := f.baselineGroup(it); {
	case group >= 0 && (group == 1) != f.crossReversed:
		return free - (line.ascent[group] - f.ascent(it, group))
	case group >= 0:
		return line.ascent[group] - f.ascent(it, group)
	case it.hasAutoMargin(f.cross) || free < 0 && it.align.Overflow == "safe":
		keyword = "start"
	case keyword == "baseline":
		keyword = "flex-start"
	case keyword == "last baseline":
		keyword = "flex-end"
	}
	return free * f.shareOf(keyword, f.cross, it.Box)
}

// setStatic places an absolute child as if it were the only item.
func (f *flexer) setStatic(child *Box) {
	child.own().static.Rect = Rect{Width: f.size[horizontal], Height: f.size[vertical]}.Moved(f.box.contentStart())
	child.static.share[f.main] = f.shareOf(f.box.Style.JustifyContent.Keyword, f.main, child)
	child.static.share[f.cross] = f.shareOf(f.box.selfAlignment(f.cross, child).Keyword, f.cross, child)
}
