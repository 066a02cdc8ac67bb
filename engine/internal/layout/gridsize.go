package layout

import (
	"cmp"
	"slices"

	"h5i.dev/h5i/engine/internal/cssvalue"
)

type track struct {
	declared            *cssvalue.Track
	least, most         cssvalue.LengthKind // with a percentage made Fixed, or Auto if it cannot be resolved
	base, limit, offset float64
	cap                 float64 // of fit-content()
	planned, increase   float64
	collapsed           bool
}

func (t *track) reset(room float64) {
	resolve := func(l cssvalue.Length, otherwise float64) (cssvalue.LengthKind, float64) {
		switch {
		case t.collapsed:
			return cssvalue.Fixed, 0
		case l.Kind == cssvalue.Relative && room < 0:
			return cssvalue.Auto, otherwise
		case l.IsMeasure():
			return cssvalue.Fixed, max(0, snap(l.Resolve(room)))
		}
		return l.Kind, otherwise
	}
	t.least, t.base = resolve(t.declared.Min, 0)
	t.most, t.limit = resolve(t.declared.Max, unlimited)
	if t.limit, t.cap = max(t.limit, t.base), unlimited; t.most == cssvalue.FitContent {
		_, t.cap = resolve(t.declared.Limit, unlimited)
	}
}

func (t *track) isFlexible() bool { return t.most == cssvalue.Fraction }

func (t *track) hasIntrinsicMax() bool { return t.most != cssvalue.Fixed && !t.isFlexible() }

func (t *track) factor() float64 { return t.declared.Max.Px }

// sizeTracks is https://drafts.csswg.org/css-grid/#algo-track-sizing. It returns the size of the tracks and gaps.
// With an indefinite room, smallest asks for the min-content size rather than the max-content one.
func (g *gridTracks) sizeTracks(axis int, room float64, smallest bool) float64 {
	tracks := g.tracks[axis]
	for i := range tracks {
		tracks[i].reset(room)
	}
	g.sizeIntrinsic(axis)
	var all, stretchy []*track
	slack := 0.0
	for i := range tracks {
		t := &tracks[i]
		if t.limit == unlimited {
			t.limit = t.base
		}
		slack += t.limit - t.base
		if all = append(all, t); t.most == cssvalue.Auto {
			stretchy = append(stretchy, t)
		}
	}
	least := g.length(tracks, axis)
	g.leeway, g.isUneven = widths{least, least + slack}, false
	free := room - least
	if room < 0 && !smallest {
		free = unlimited
	}
	share(all, free, func(t *track) float64 { return t.limit - t.base }, func(t *track, extra float64) { t.base += extra })
	if room >= 0 || !smallest {
		g.expandFlexible(axis, room)
	}
	alignment := [...]cssvalue.Alignment{g.box.Style.JustifyContent, g.box.Style.AlignContent}[axis].Keyword
	if alignment == "normal" || alignment == "stretch" {
		share(stretchy, room-g.length(tracks, axis), func(*track) float64 { return unlimited }, func(t *track, extra float64) { t.base += extra })
	}
	carried := 0.0 // what snapping has cut so far, so that the tracks still add up
	for i := range tracks {
		if t := &tracks[i]; t.base > 0 {
			t.base, carried = snap(t.base+carried), t.base+carried-snap(t.base+carried)
			g.isUneven = g.isUneven || carried != 0
		}
	}
	return g.length(tracks, axis)
}

func (g *gridTracks) length(tracks []track, axis int) float64 {
	sum := -g.gaps[axis]
	for i := range tracks {
		if !tracks[i].collapsed {
			sum += tracks[i].base + g.gaps[axis]
		}
	}
	return max(sum, 0)
}

// share divides space equally among tracks, as far as each has room, and returns what is left.
func share(tracks []*track, space float64, room func(*track) float64, give func(*track, float64)) float64 {
	if space <= 0 {
		return 0
	}
	slices.SortStableFunc(tracks, func(x, y *track) int { return cmp.Compare(room(x), room(y)) })
	for i, t := range tracks {
		extra := clamp(space/float64(len(tracks)-i), 0, room(t))
		give(t, extra)
		space -= extra
	}
	return space
}

func (g *gridTracks) spanned(it *gridItem, axis int) []track {
	return g.tracks[axis][it.start[axis]:it.end[axis]]
}

func hasFlexible(tracks []track) bool {
	return slices.ContainsFunc(tracks, func(t track) bool { return t.isFlexible() })
}

// minimumOf is https://drafts.csswg.org/css-grid/#minimum-contribution.
func (g *gridTracks) minimumOf(it *gridItem, axis int) float64 {
	preferred, least, _ := it.sizes(axis)
	if preferred.Kind != cssvalue.Auto && preferred.Kind != cssvalue.Relative {
		return it.needs.min
	}
	tracks := g.spanned(it, axis)
	low, _ := it.limits(axis, point{indefinite, indefinite}, 0)
	if low += it.margins(0).Along(axis); least.Kind != cssvalue.Auto || it.scrolls || len(tracks) > 1 && hasFlexible(tracks) {
		return low
	}
	fixed := -g.gaps[axis]
	for _, t := range tracks {
		if fixed += t.limit + g.gaps[axis]; t.most != cssvalue.Fixed {
			return it.needs.min
		}
	}
	return clamp(it.needs.min, low, fixed)
}

// sizeIntrinsic is https://drafts.csswg.org/css-grid/#algo-content.
func (g *gridTracks) sizeIntrinsic(axis int) {
	groups := map[int][]*gridItem{} // by span, with those that cross a flexible track last
	var spans []int
	for _, it := range g.sizers {
		span := it.end[axis] - it.start[axis]
		if it.Box != nil { // those of a lead have theirs
			it.minimum = g.minimumOf(it, axis)
		}
		if hasFlexible(g.spanned(it, axis)) {
			span = unlimited
		}
		if groups[span] = append(groups[span], it); len(groups[span]) == 1 {
			spans = append(spans, span)
		}
	}
	slices.Sort(spans)
	minimum := func(it *gridItem) float64 { return it.minimum }
	minContent := func(it *gridItem) float64 { return it.needs.min }
	maxContent := func(it *gridItem) float64 { return it.needs.max }
	for _, span := range spans {
		items, flexible := groups[span], span == unlimited
		withLeast := func(kinds ...cssvalue.LengthKind) func(*track) bool {
			return func(t *track) bool { return slices.Contains(kinds, t.least) && t.isFlexible() == flexible }
		}
		g.accommodate(axis, items, false, minimum, withLeast(cssvalue.Auto, cssvalue.MinContent, cssvalue.MaxContent))
		g.accommodate(axis, items, false, minContent, withLeast(cssvalue.MinContent, cssvalue.MaxContent))
		g.accommodate(axis, items, false, maxContent, withLeast(cssvalue.MaxContent))
		if !flexible {
			g.accommodate(axis, items, true, minContent, func(t *track) bool { return t.most == cssvalue.MinContent })
			g.accommodate(axis, items, true, maxContent, func(t *track) bool { return t.hasIntrinsicMax() && t.most != cssvalue.MinContent })
		}
	}
}

// accommodate is https://drafts.csswg.org/css-grid/#extra-space, for base sizes or for growth limits.
func (g *gridTracks) accommodate(axis int, items []*gridItem, limits bool, need func(*gridItem) float64, affects func(*track) bool) {
	size := func(t *track) float64 {
		if limits && t.limit < unlimited {
			return t.limit
		}
		return t.base
	}
	var touched, affected []*track
	give := func(t *track, extra float64) { t.increase += extra }
	for _, it := range items {
		space, tracks, factors := need(it)+g.gaps[axis], g.spanned(it, axis), 0.0
		affected = affected[:0]
		for i := range tracks {
			t := &tracks[i]
			if space -= size(t) + g.gaps[axis]; affects(t) {
				if affected, t.increase = append(affected, t), 0; t.isFlexible() {
					factors += t.factor()
				}
			}
		}
		if touched = append(touched, affected...); factors > 0 {
			for _, t := range affected {
				t.planned = max(t.planned, space*t.factor()/factors)
			}
			continue
		}
		space = share(affected, space, func(t *track) float64 {
			if limits && t.limit < unlimited {
				return 0
			}
			return min(t.limit, t.cap) - size(t)
		}, give)
		beyond := slices.DeleteFunc(slices.Clone(affected), func(t *track) bool { return !t.hasIntrinsicMax() })
		if len(beyond) == 0 {
			beyond = affected
		}
		share(beyond, space, func(t *track) float64 {
			if limits {
				return t.cap - size(t) - t.increase
			}
			return unlimited
		}, give)
		for _, t := range affected {
			t.planned = max(t.planned, t.increase)
		}
	}
	for _, t := range touched {
		if limits {
			t.limit = size(t) + t.planned
		} else {
			t.base += t.planned
		}
		t.limit, t.planned = max(t.limit, t.base), 0
	}
}

// expandFlexible is https://drafts.csswg.org/css-grid/#algo-flex-tracks.
func (g *gridTracks) expandFlexible(axis int, room float64) {
	tracks, fraction := g.tracks[axis], 0.0
	if room >= 0 {
		fraction = g.findFraction(tracks, axis, room)
	} else {
		for _, t := range tracks {
			if t.isFlexible() {
				fraction = max(fraction, t.base/max(t.factor(), 1))
			}
		}
		for _, it := range g.sizers {
			if spanned := g.spanned(it, axis); hasFlexible(spanned) {
				fraction = max(fraction, g.findFraction(spanned, axis, it.needs.max))
			}
		}
	}
	for i := range tracks {
		if t := &tracks[i]; t.isFlexible() {
			t.base = max(t.base, fraction*t.factor())
		}
	}
}

func (g *gridTracks) findFraction(tracks []track, axis int, room float64) float64 {
	fraction, used := float64(unlimited), g.length(tracks, axis)
	for {
		left, factors := room-used, 0.0
		for i := range tracks {
			if t := &tracks[i]; t.isFlexible() && fraction*t.factor() >= t.base {
				left, factors = left+t.base, factors+t.factor()
			}
		}
		next := max(left, 0) / max(factors, 1)
		if next >= fraction {
			return fraction
		}
		fraction = next
	}
}
