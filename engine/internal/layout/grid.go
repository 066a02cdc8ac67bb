package layout

import "h5i.dev/h5i/engine/internal/cssvalue"

// gridTracks is https://drafts.csswg.org/css-grid/#layout-algorithm for one container.
type gridTracks struct {
	box    *Box
	axes   [2]gridAxis
	tracks [2][]track
	items  []*gridItem
	sizers []*gridItem // what sizes the axis in hand: the items, with a subgrid's own in its place
	gaps   point
	height float64 // of the content box

	lead, next *gridLead // what comes before the items and the rows, and what the next layout may go on from
	leeway     widths    // the length of the tracks last sized, at their base sizes and at their limits
	isUneven   bool      // some of those had to be snapped
}

type gridItem struct {
	*Box
	start, end [2]int
	definite   [2]bool
	needs      widths  // its margin box along the axis being sized
	minimum    float64 // its minimum contribution
	shim       float64 // which aligns its baseline with those of its row
}

func (b *Box) newGrid(lead *gridLead, width float64, e extent) *gridTracks {
	g := &gridTracks{box: b, lead: lead, gaps: point{b.gap(horizontal, width), b.gap(vertical, e.base)}}
	for axis := range g.gaps {
		if lent := b.loan(axis); lent.count > 0 {
			g.gaps[axis] = lent.gap
		}
	}
	if unknown := (point{indefinite, indefinite}); width >= 0 {
		g.axes[horizontal] = b.newGridAxis(horizontal, width, false)
	} else if most := b.resolve(b.Style.MaxWidth, horizontal, unknown); most >= 0 {
		g.axes[horizontal] = b.newGridAxis(horizontal, most-b.frame(horizontal, unknown), false)
	} else {
		g.axes[horizontal] = b.newGridAxis(horizontal, b.resolve(b.Style.MinWidth, horizontal, unknown), true)
	}
	if height := e.used(unlimited); height < unlimited/2 {
		g.axes[vertical] = b.newGridAxis(vertical, height, false)
	} else {
		g.axes[vertical] = b.newGridAxis(vertical, e.low, true)
	}
	for _, child := range b.Children[lead.children:] {
		if !child.isAbsolute {
			g.items = append(g.items, &gridItem{Box: child})
		}
	}
	for axis, count := range g.placeItems() {
		a, implicit := &g.axes[axis], b.Style.GridAuto[axis].Tracks
		if len(implicit) == 0 {
			implicit = []cssvalue.Track{{Min: cssvalue.Length{Kind: cssvalue.Auto}, Max: cssvalue.Length{Kind: cssvalue.Auto}}}
		}
		g.tracks[axis] = make([]track, count)
		for i := range g.tracks[axis] {
			t, n := &g.tracks[axis][i], i-a.before+g.skipped(axis)
			if t.collapsed = n >= a.collapsible[0] && n < a.collapsible[1]; n >= 0 && n < len(a.explicit) {
				t.declared = &a.explicit[n]
			} else {
				t.declared = &implicit[((n-min(max(n, 0), len(a.explicit)))%len(implicit)+len(implicit))%len(implicit)]
			}
		}
		for _, it := range g.items {
			g.occupy(it, axis)
		}
	}
	for i := range lead.sizers {
		g.occupy(&lead.sizers[i], horizontal)
	}
	return g
}

// skipped returns how many tracks along an axis are the lead's.
func (g *gridTracks) skipped(axis int) int {
	if axis == vertical {
		return g.lead.rows
	}
	return 0
}

// occupy keeps an item's tracks from collapsing.
func (g *gridTracks) occupy(it *gridItem, axis int) {
	for i := it.start[axis]; i < it.end[axis] && g.axes[axis].collapsible[1] > 0; i++ {
		g.tracks[axis][i].collapsed = false
	}
}

func (b *Box) gridWidths(base float64) widths {
	e := extent{size: base, base: base, high: unlimited}
	g := b.resumeWidths(e)
	if g == nil {
		g = b.newGrid(&gridStart, indefinite, e)
	}
	g.measureColumns()
	w := widths{g.sizeTracks(horizontal, indefinite, true), g.sizeTracks(horizontal, indefinite, false)}
	g.rememberWidths()
	return w
}

func (g *gridTracks) measureColumns() {
	g.sizers = nil
	for i := range g.lead.sizers {
		g.sizers = append(g.sizers, &g.lead.sizers[i])
	}
	for _, it := range g.items {
		if g.lend(it, 0); g.hasSubgrid(it, horizontal) {
			inner := it.newGrid(&gridStart, indefinite, unknownExtent())
			inner.measureColumns()
			g.hoist(it, inner, horizontal)
			continue
		}
		it.needs, g.sizers = it.contribution(g.fixedHeight(it), indefinite), append(g.sizers, it)
	}
}

// fixedHeight returns that of an item's rows if their sizes are stated, and otherwise indefinite.
func (g *gridTracks) fixedHeight(it *gridItem) float64 {
	height := -g.gaps[vertical]
	for _, t := range g.spanned(it, vertical) {
		if t.declared.Min.Kind != cssvalue.Fixed || t.declared.Max.Kind != cssvalue.Fixed {
			return indefinite
		}
		height += max(t.declared.Min.Px, t.declared.Max.Px) + g.gaps[vertical]
	}
	return height
}

func unknownExtent() extent { return extent{size: indefinite, base: indefinite, high: unlimited} }

func (g *gridTracks) sizeColumns(width float64) {
	if g.box.loan(horizontal).sizes == nil {
		g.measureColumns()
	}
	g.alignTracks(horizontal, width, g.sizeTracks(horizontal, width, false))
}

// area returns where an item's tracks start along an axis, and how far they reach.
func (g *gridTracks) area(it *gridItem, axis int) (start, size float64) {
	first, last := g.tracks[axis][it.start[axis]], g.tracks[axis][it.end[axis]-1]
	return first.offset, last.offset + last.base - first.offset
}

// stretches reports whether an item with an auto size fills its area along an axis.
func (g *gridTracks) stretches(it *gridItem, axis int) bool {
	keyword := g.box.selfAlignment(axis, it.Box).Keyword
	return !it.hasAutoMargin(axis) && (keyword == "stretch" || keyword == "normal" && it.Kind != Replaced && (axis == horizontal || it.ratio() == 0))
}

func (g *gridTracks) spaceOf(it *gridItem, height float64) space {
	_, width := g.area(it, horizontal)
	sp := space{height: indefinite, within: point{width, height}}
	if it.Margin = it.margins(width); height >= 0 && it.Style.Height.Kind == cssvalue.Auto && g.stretches(it, vertical) {
		sp.height = it.clampSize(vertical, height-it.Margin.Along(vertical), sp.within, 0)
	}
	sp.width = it.usedWidth(sp.within, width-it.Margin.Along(horizontal), g.stretches(it, horizontal), sp.height)
	if g.hasSubgrid(it, horizontal) {
		sp.width = max(width-it.Margin.Along(horizontal), it.frame(horizontal, sp.within))
	}
	if height >= 0 && g.hasSubgrid(it, vertical) {
		sp.height = max(height-it.Margin.Along(vertical), it.frame(vertical, sp.within))
	}
	return sp
}

func (g *gridTracks) measureRows() {
	baselines := map[int]float64{}
	g.sizers = nil
	for _, it := range g.items {
		g.lend(it, 1)
		sp := g.spaceOf(it, indefinite)
		if g.hasSubgrid(it, vertical) {
			width := max(0, sp.width-it.frame(horizontal, sp.within))
			inner := it.newGrid(&gridStart, width, unknownExtent())
			inner.sizeColumns(width)
			inner.measureRows()
			g.hoist(it, inner, vertical)
			continue
		}
		it.forgetOtherLoans()
		found := it.measure(sp)
		g.sizers = append(g.sizers, it)
		it.needs = widths{found.result, found.result}.plus(it.Margin.Along(vertical))
		if g.box.selfAlignment(vertical, it.Box).Keyword == "baseline" {
			it.shim = it.Margin[top] + found.baseline(false)
			baselines[it.start[vertical]] = max(baselines[it.start[vertical]], it.shim)
		}
	}
	for _, it := range g.items {
		if it.shim != 0 {
			it.shim = baselines[it.start[vertical]] - it.shim
			it.needs = it.needs.plus(it.shim)
		}
	}
}

// sizeGrid returns the grid of all b's items, with its tracks sized.
func (b *Box) sizeGrid(e extent) *gridTracks {
	g := b.newGrid(&gridStart, b.contentWidth(), e)
	g.sizeColumns(b.contentWidth())
	g.next = g.nextLead()
	if g.sizers = nil; b.loan(vertical).sizes == nil {
		g.measureRows()
	}
	total := g.sizeTracks(vertical, e.size, false)
	g.height = e.used(total)
	hasPercentGap := e.base < 0 && b.Style.RowGap.Kind == cssvalue.Relative && b.loan(vertical).count == 0
	if hasPercentGap {
		g.gaps[vertical] = b.gap(vertical, g.height)
	}
	if e.size < 0 && (g.height != total || hasPercentGap || g.hasPercentRows()) {
		total = g.sizeTracks(vertical, g.height, false)
	}
	g.alignTracks(vertical, g.height, total)
	return g
}

func (b *Box) layoutGrid(e extent) float64 {
	g := b.resumeGrid(e)
	if g == nil {
		b.forgetSteady()
		g = b.sizeGrid(e)
	}
	b.own().grid = g
	var first, last *gridItem
	for _, it := range g.items {
		g.placeItem(it)
		if first == nil || it.start[vertical] < first.start[vertical] {
			first = it
		}
		if last == nil || it.end[vertical] >= last.end[vertical] {
			last = it
		}
	}
	if first != nil {
		b.last.first, b.last.last = first.Y+first.last.baseline(false), last.Y+last.last.baseline(true)
	}
	if g.lead.rows > 0 {
		b.last.first = g.lead.baseline
	}
	g.joinLead()
	size := point{b.contentWidth(), g.height}
	for _, child := range b.childrenToPlace(g.lead.children, g.lead.hasAbsolute) {
		if child.isAbsolute {
			child.own().static.Rect = Rect{Width: size[horizontal], Height: size[vertical]}.Moved(b.contentStart())
			for axis := range size {
				child.static.share[axis] = b.shareOf(b.selfAlignment(axis, child).Keyword, axis, child)
			}
		}
	}
	return size[vertical]
}

func (g *gridTracks) hasPercentRows() bool {
	for _, t := range g.tracks[vertical] {
		if t.declared.Min.Kind == cssvalue.Relative || t.declared.Max.Kind == cssvalue.Relative {
			return true
		}
	}
	return false
}

// alignTracks gives each track its offset from the start of the content box.
func (g *gridTracks) alignTracks(axis int, size, total float64) {
	alignment, count := [...]cssvalue.Alignment{g.box.Style.JustifyContent, g.box.Style.AlignContent}[axis], 0
	for _, t := range g.tracks[axis] {
		if !t.collapsed {
			count++
		}
	}
	share := g.box.shareOf(alignment.Keyword, axis, g.box)
	if axis == horizontal && g.box.Style.IsRTL() {
		share = 1 - share
	}
	offset, between := distribute(alignment, size-total, count, share, 0)
	if axis == vertical {
		offset += g.lead.bottom
	}
	for i := range g.tracks[axis] {
		t := &g.tracks[axis][i]
		if t.offset = snap(offset); !t.collapsed {
			offset += t.base + g.gaps[axis] + between
		}
	}
}

// rectOf turns offsets from the start of the content box into a rectangle in the container's coordinates.
func (g *gridTracks) rectOf(start, size point) Rect {
	if g.box.Style.IsRTL() {
		start[horizontal] = g.box.contentWidth() - start[horizontal] - size[horizontal]
	}
	return Rect{X: start[0], Y: start[1], Width: size[0], Height: size[1]}.Moved(g.box.contentStart())
}

func (g *gridTracks) placeItem(it *gridItem) {
	var start, size, at point
	for axis := range start {
		start[axis], size[axis] = g.area(it, axis)
	}
	it.own().static.Rect = g.rectOf(start, size)
	g.lend(it, 2)
	it.forgetOtherLoans()
	it.layout(g.spaceOf(it, size[vertical]))
	for axis := range at {
		free, alignment := it.absorb(axis, size[axis]-it.Size()[axis]-it.Margin.Along(axis), false), g.box.selfAlignment(axis, it.Box)
		if it.hasAutoMargin(axis) || free < 0 && alignment.Overflow == "safe" {
			alignment.Keyword = "start"
		}
		side, _ := sidesOf(axis)
		at[axis] = it.static.Start()[axis] + it.Margin[side] + snap(free*g.box.shareOf(alignment.Keyword, axis, it.Box))
	}
	it.X, it.Y = at[0], at[1]+it.shim
}

// gridAreaOf returns the containing block that grid b gives an absolutely positioned box.
func (b *Box) gridAreaOf(child *Box) Rect {
	g, padded := b.grid, b.PaddingRect()
	start := point{-b.Padding[left], -b.Padding[top]}
	if b.Style.IsRTL() {
		start[horizontal] = -b.Padding[right]
	}
	end := start.Plus(padded.Size())
	for axis, tracks := range g.tracks {
		a, first, last := &g.axes[axis], child.Style.GridStart[axis], child.Style.GridEnd[axis]
		from, to, definite := a.place(first, last)
		if from += a.before; definite && first != (cssvalue.GridLine{}) && from >= 0 && from < len(tracks) {
			start[axis] = tracks[from].offset
		}
		if to += a.before; definite && last != (cssvalue.GridLine{}) && to > 0 && to <= len(tracks) {
			end[axis] = tracks[to-1].offset + tracks[to-1].base
		}
	}
	return g.rectOf(start, end.Minus(start))
}
