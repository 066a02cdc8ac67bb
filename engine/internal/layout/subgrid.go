package layout

import (
	"maps"
	"slices"

	"h5i.dev/h5i/engine/internal/cssvalue"
)

// loan is the tracks that a grid gives a subgrid along one axis: https://drafts.csswg.org/css-grid/#subgrids.
type loan struct {
	count int // 0 if the axis is not subgridded
	gap   float64
	names map[string][]int
	sizes []float64 // nil until the parent has sized its tracks
}

func (l loan) equals(other loan) bool {
	return l.count == other.count && l.gap == other.gap && slices.Equal(l.sizes, other.sizes) && maps.EqualFunc(l.names, other.names, slices.Equal)
}

// subgridding is what a subgrid has from its parent now, and what it had when it was last laid out.
type subgridding struct{ loans, laidWith [2]loan }

func (b *Box) loan(axis int) loan {
	if b.subgrid == nil {
		return loan{}
	}
	return b.subgrid.loans[axis]
}

func (g *gridTracks) hasSubgrid(it *gridItem, axis int) bool {
	return it.Kind == Grid && it.Style.GridTemplate[axis].Subgrid && it.inner == nil && it.Style.Contain == "none" && it.Style.IsRTL() == g.box.Style.IsRTL()
}

// edgesOf returns the margin, border and padding at the start and the end of a subgrid.
func (g *gridTracks) edgesOf(it *gridItem, axis int) (start, end float64) {
	before, after := sidesOf(axis)
	if axis == horizontal && it.Style.IsRTL() {
		before, after = after, before
	}
	_, width := g.area(it, horizontal)
	margin, padding := it.margins(width), it.paddings(width)
	return margin[before] + it.Border[before] + padding[before], margin[after] + it.Border[after] + padding[after]
}

// insets returns by how much a run of a subgrid's tracks is smaller than the parent's, at each end.
func (g *gridTracks) insets(it *gridItem, axis, from, to int) (start, end float64) {
	start, end = g.edgesOf(it, axis)
	half := (it.loan(axis).gap - g.gaps[axis]) / 2
	if from > 0 {
		start = half
	}
	if to < it.loan(axis).count {
		end = half
	}
	return start, end
}

// lend gives an item its tracks if it is a subgrid. The first sizedAxes have their sizes by now.
func (g *gridTracks) lend(it *gridItem, sizedAxes int) {
	for axis := range g.axes {
		if !g.hasSubgrid(it, axis) {
			continue
		}
		if it.subgrid == nil {
			it.own().subgrid = &subgridding{}
		}
		l := &it.subgrid.loans[axis]
		*l = loan{count: it.end[axis] - it.start[axis], gap: g.gaps[axis], names: map[string][]int{}}
		if [...]cssvalue.Length{it.Style.ColumnGap, it.Style.RowGap}[axis].Kind != cssvalue.Normal {
			l.gap = it.gap(axis, 0)
		}
		for name, lines := range g.axes[axis].names {
			for _, line := range lines {
				if line += g.axes[axis].before - it.start[axis]; line >= 0 && line <= l.count {
					l.names[name] = append(l.names[name], line)
				}
			}
		}
		for i := 0; i < l.count && axis < sizedAxes; i++ {
			start, end := g.insets(it, axis, i, i+1)
			l.sizes = append(l.sizes, max(0, g.spanned(it, axis)[i].base-start-end))
		}
	}
}

// forgetOtherLoans drops what b remembers of layouts in other tracks than it now has.
func (b *Box) forgetOtherLoans() {
	if s := b.subgrid; s != nil && (!s.loans[horizontal].equals(s.laidWith[horizontal]) || !s.loans[vertical].equals(s.laidWith[vertical])) {
		s.laidWith, b.measures, b.isLaid = s.loans, nil, false
	}
}

// hoist lets the items of a subgrid, which have been measured, size this grid's tracks in its stead.
func (g *gridTracks) hoist(it *gridItem, inner *gridTracks, axis int) {
	for _, child := range inner.sizers {
		hoisted := *child
		start, end := g.insets(it, axis, child.start[axis], child.end[axis])
		hoisted.needs = child.needs.plus(start + end)
		hoisted.moveTo(axis, it.start[axis]+child.start[axis])
		g.sizers = append(g.sizers, &hoisted)
	}
}

// gridAxis returns the explicit grid of a subgrid, whose own line names add to its parent's.
func (l loan) gridAxis(own [][]string) gridAxis {
	a := gridAxis{explicit: make([]cssvalue.Track, l.count), names: map[string][]int{}}
	for i := range a.explicit {
		size := cssvalue.Length{Kind: cssvalue.Auto}
		if l.sizes != nil {
			size = cssvalue.Length{Kind: cssvalue.Fixed, Px: l.sizes[i]}
		}
		a.explicit[i] = cssvalue.Track{Min: size, Max: size}
	}
	for name, lines := range l.names {
		a.names[name] = slices.Clone(lines)
	}
	for line, names := range own[:min(len(own), l.count+1)] {
		for _, name := range names {
			a.names[name] = append(a.names[name], line)
			slices.Sort(a.names[name])
		}
	}
	return a
}

// confine keeps an item within a subgrid, which has no implicit tracks.
func (l loan) confine(it *gridItem, axis int) {
	if l.count > 0 {
		it.start[axis] = min(max(it.start[axis], 0), l.count-1)
		it.end[axis] = min(max(it.end[axis], it.start[axis]+1), l.count)
	}
}
