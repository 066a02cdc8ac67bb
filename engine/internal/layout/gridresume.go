package layout

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/cssvalue"
)

// gridLead is what a grid remembers of leading children that have some rows to themselves.
// The grid that goes on from it has only the items and the rows that follow.
type gridLead struct {
	children, rows int
	hasAbsolute    bool
	sizers         []gridItem // without boxes: for each range of columns, the most that the items in it need

	// The rest is of a layout, and not of the intrinsic widths.
	entry    containerEntry
	tracks   [2][]track
	bottom   float64 // where the next row starts
	hasSlack bool    // some row would give way in a grid that is too short
	baseline float64
}

// gridStart stands for no lead, and is never written.
var gridStart gridLead

// flowsPlainly reports whether items go only after those before them, into columns that they do not add to,
// and rows that depend on nothing but their own items.
func (g *gridTracks) flowsPlainly() bool {
	s, columns, rows := g.box.Style, &g.axes[horizontal], &g.axes[vertical]
	template := s.GridTemplate[vertical]
	switch {
	case g.box.subgrid != nil || strings.Contains(s.GridAutoFlow, "column") || strings.Contains(s.GridAutoFlow, "dense"):
		return false
	case columns.before > 0 || rows.before > 0 || len(g.tracks[horizontal]) != max(1, columns.count):
		return false
	case g.lead.rows+len(g.tracks[vertical]) >= maxGridLines:
		return false
	case template.RepeatEnd > template.RepeatStart || s.RowGap.Kind == cssvalue.Relative:
		return false
	case slices.ContainsFunc(template.Tracks, isProportional) || slices.ContainsFunc(s.GridAuto[vertical].Tracks, isProportional):
		return false
	}
	return !slices.ContainsFunc(g.items, func(it *gridItem) bool { return g.hasSubgrid(it, horizontal) || g.hasSubgrid(it, vertical) })
}

// isProportional reports whether the size of a track goes by the grid's, or by those of the other tracks.
func isProportional(t cssvalue.Track) bool {
	hasPercent := t.Min.Kind == cssvalue.Relative || t.Max.Kind == cssvalue.Relative || t.Limit.Kind == cssvalue.Relative
	return hasPercent || t.Max.Kind == cssvalue.Fraction
}

func hasStatedRow(it *gridItem) bool { return it.definite[vertical] }

// followsLead reports whether the items are where they would be if the lead's had been placed with them.
func (g *gridTracks) followsLead() bool {
	return len(g.items) > 0 && !slices.ContainsFunc(g.items, hasStatedRow) && g.flowsPlainly()
}

// nextLead adds to the lead the rows that are far enough from the end, or returns nil if there are none.
// The items must have just sized the columns.
func (g *gridTracks) nextLead() *gridLead {
	limit := g.box.steadyLimit()
	if limit <= g.lead.children || !g.flowsPlainly() {
		return nil
	}
	count, reached := 0, 0
	for i, it := range g.items {
		isPastTemplate := g.lead.rows+reached >= g.axes[vertical].count
		switch {
		case hasStatedRow(it):
			count = 0
		case int(it.index) <= limit && it.start[vertical] == reached && isPastTemplate:
			count = i
		}
		reached = max(reached, it.end[vertical])
	}
	if count == 0 {
		return nil
	}
	lead, next := *g.lead, g.items[count]
	lead.hasAbsolute = lead.hasAbsolute || int(next.index)-lead.children > count
	lead.children, lead.rows = int(next.index), lead.rows+next.start[vertical]
	lead.sizers = slices.Clone(lead.sizers)
	for _, it := range g.items[:count] {
		lead.addSizer(it)
	}
	return &lead
}

func (lead *gridLead) addSizer(it *gridItem) {
	for i := range lead.sizers {
		if known := &lead.sizers[i]; known.start[horizontal] == it.start[horizontal] && known.end[horizontal] == it.end[horizontal] {
			known.needs, known.minimum = known.needs.atLeast(it.needs), max(known.minimum, it.minimum)
			return
		}
	}
	lead.sizers = append(lead.sizers, gridItem{start: it.start, end: it.end, needs: it.needs, minimum: it.minimum})
}

// resumeWidths returns the grid that follows the lead of b's intrinsic widths, or nil if there can be none.
func (b *Box) resumeWidths(e extent) *gridTracks {
	if p := b.progress; p != nil && p.widthsUpTo.children > 0 {
		if g := b.newGrid(p.gridWidths, indefinite, e); g.followsLead() {
			return g
		}
	}
	return nil
}

func (g *gridTracks) rememberWidths() {
	if lead := g.nextLead(); lead != nil {
		p := g.box.ensureProgress()
		p.gridWidths, p.widthsUpTo = lead, checkpoint{children: lead.children + 1} // the next child decides that their last row is full
	}
}

// resumeGrid returns the grid that follows b's steady children, with its tracks sized, or nil if they cannot stay as they are.
func (b *Box) resumeGrid(e extent) *gridTracks {
	if b.numSteady() == 0 || b.progress.grid.entry != b.entry() {
		return nil
	}
	lead := b.progress.grid
	g := b.newGrid(lead, b.contentWidth(), e)
	if !g.followsLead() {
		return nil
	}
	g.sizeColumns(b.contentWidth())
	isSame := func(x, y track) bool { return x.base == y.base && x.offset == y.offset }
	if !slices.EqualFunc(g.tracks[horizontal], lead.tracks[horizontal], isSame) {
		return nil
	}
	g.next = g.nextLead()
	g.measureRows()
	total := lead.bottom + g.sizeTracks(vertical, indefinite, false)
	g.height = e.used(total)
	g.alignTracks(vertical, g.height, total)
	if !g.hasNaturalRows() {
		return nil
	}
	return g
}

func (g *gridTracks) hasSlack() bool { return g.lead.hasSlack || g.leeway.min != g.leeway.max }

// hasNaturalRows reports whether the grid's height leaves each row as high as its items ask, and the first at the top.
func (g *gridTracks) hasNaturalRows() bool {
	natural := g.lead.bottom + g.leeway.max
	fits := g.height == natural || g.height < natural && !g.hasSlack()
	return fits && !g.isUneven && g.tracks[vertical][0].offset == g.lead.bottom
}

// joinLead puts the rows of the lead before the grid's own, once its items have been placed, and remembers the next lead.
func (g *gridTracks) joinLead() {
	lead := g.next
	isKept := lead != nil && g.hasNaturalRows()
	if g.lead.rows > 0 {
		g.tracks[vertical] = append(g.lead.tracks[vertical][:g.lead.rows], g.tracks[vertical]...)
	}
	if !isKept {
		return
	}
	lead.entry, lead.tracks, lead.baseline = g.box.entry(), g.tracks, g.box.last.first
	lead.bottom, lead.hasSlack = g.tracks[vertical][lead.rows].offset, g.hasSlack()
	p := g.box.ensureProgress()
	p.grid, p.steady = lead, lead.children
}
