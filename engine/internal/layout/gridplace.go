package layout

import (
	"cmp"
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/cssvalue"
)

// gridAxis is the columns or the rows of a grid. Lines count from the start of the explicit grid.
type gridAxis struct {
	explicit    []cssvalue.Track
	count       int // of explicit tracks, those of areas included
	names       map[string][]int
	collapsible [2]int // the range of tracks from auto-fit
	before      int    // how many implicit tracks come first
}

func (b *Box) newGridAxis(axis int, room float64, atLeast bool) gridAxis {
	list, gap := b.Style.GridTemplate[axis], b.gap(axis, room)
	a := gridAxis{explicit: list.Tracks}
	if repeated := list.Tracks[list.RepeatStart:list.RepeatEnd]; len(repeated) > 0 {
		length := func(tracks []cssvalue.Track) (sum float64) {
			for _, t := range tracks {
				size := t.Min.Resolve(room)
				if t.Max.IsMeasure() {
					size = max(size, t.Max.Resolve(room))
				}
				sum += max(size, 1) + gap
			}
			return sum
		}
		extra := (room + gap - length(list.Tracks)) / length(repeated)
		if atLeast {
			extra += 0.999
		}
		count := 1 + int(clamp(extra+1e-9, 0, float64(cssvalue.MaxTracks/len(repeated))))
		if a.explicit = slices.Concat(list.Tracks[:list.RepeatStart], slices.Repeat(repeated, count), list.Tracks[list.RepeatEnd:]); list.AutoFit {
			a.collapsible = [2]int{list.RepeatStart, list.RepeatStart + count*len(repeated)}
		}
		for i := 1; i < count; i++ {
			a.explicit[list.RepeatStart+i*len(repeated)].Names = list.JointNames
		}
	}
	if lent := b.loan(axis); lent.count > 0 {
		a = lent.gridAxis(list.LineNames)
	}
	for line, t := range append(slices.Clip(a.explicit), cssvalue.Track{Names: list.EndNames}) {
		for _, name := range t.Names {
			a.names = with(a.names, name, append(a.names[name], line))
		}
	}
	for name, area := range b.Style.GridAreas.Named {
		for key, line := range map[string]int{name + "-start": area.Start[axis], name + "-end": area.End[axis]} {
			a.names = with(a.names, key, append(a.names[key], line))
			slices.Sort(a.names[key])
		}
	}
	a.count = cmp.Or(b.loan(axis).count, max(len(a.explicit), b.Style.GridAreas.Size[axis]))
	return a
}

// line returns the line that a value names, if it does so by itself.
func (a *gridAxis) line(l cssvalue.GridLine, suffix string) (line int, ok bool) {
	switch {
	case l.Span || l == cssvalue.GridLine{}:
		return 0, false
	case l.Number == 0 && a.names[l.Name+suffix] != nil:
		return a.names[l.Name+suffix][0], true
	case l.Number < 0:
		return a.step(a.count+1, l.Number, l.Name), true
	}
	return a.step(-1, max(l.Number, 1), l.Name), true
}

// step returns the nth line after another, or before it, of those that have a name. Every implicit line has.
func (a *gridAxis) step(from, n int, name string) int {
	if name == "" {
		return from + n
	}
	lines := a.names[name]
	if n > 0 {
		i, _ := slices.BinarySearch(lines, from+1)
		if i+n <= len(lines) {
			return lines[i+n-1]
		}
		return max(from, a.count) + i + n - len(lines)
	}
	i, _ := slices.BinarySearch(lines, from)
	if i+n >= 0 {
		return lines[i+n]
	}
	return min(from, 0) + i + n
}

// place is https://drafts.csswg.org/css-grid/#line-placement. If the place is not definite, only the span counts.
func (a *gridAxis) place(first, last cssvalue.GridLine) (start, end int, definite bool) {
	start, hasStart := a.line(first, "-start")
	end, hasEnd := a.line(last, "-end")
	switch {
	case hasStart && hasEnd:
		return min(start, end), max(start, end, min(start, end)+1), true
	case hasStart:
		return start, a.step(start, max(last.Number, 1), last.Name), true
	case hasEnd:
		return a.step(end, -max(first.Number, 1), first.Name), end, true
	case first.Span:
		return 0, max(first.Number, 1), false
	}
	return 0, max(last.Number, 1), false
}

// occupancy records the cells that are taken: for each row, or column if items flow that way, its ranges.
type occupancy struct {
	major, minor int
	taken        [][][2]int
}

// obstacle returns the end of something in an item's way along the minor axis, or 0.
func (o *occupancy) obstacle(it *gridItem) int {
	for line := it.start[o.major]; line < min(it.end[o.major], len(o.taken)); line++ {
		for _, r := range o.taken[line] {
			if r[0] < it.end[o.minor] && r[1] > it.start[o.minor] {
				return r[1]
			}
		}
	}
	return 0
}

func (o *occupancy) take(it *gridItem) {
	for len(o.taken) < it.end[o.major] {
		o.taken = append(o.taken, nil)
	}
	for line := it.start[o.major]; line < it.end[o.major]; line++ {
		if n := len(o.taken[line]); n > 0 && o.taken[line][n-1][1] == it.start[o.minor] {
			o.taken[line][n-1][1] = it.end[o.minor]
		} else {
			o.taken[line] = append(o.taken[line], [2]int{it.start[o.minor], it.end[o.minor]})
		}
	}
}

// maxGridLines bounds the implicit grid. Items that would go further overlap at its end.
const maxGridLines = 10 * cssvalue.MaxTracks

func (it *gridItem) moveTo(axis, start int) {
	it.start[axis], it.end[axis] = start, start+it.end[axis]-it.start[axis]
}

// placeItems is https://drafts.csswg.org/css-grid/#auto-placement-algo. It returns how many tracks there are.
func (g *gridTracks) placeItems() (counts [2]int) {
	o := occupancy{major: vertical, minor: horizontal}
	if strings.Contains(g.box.Style.GridAutoFlow, "column") {
		o.major, o.minor = horizontal, vertical
	}
	dense := strings.Contains(g.box.Style.GridAutoFlow, "dense")
	for axis := range g.axes {
		a := &g.axes[axis]
		for _, it := range g.items {
			it.start[axis], it.end[axis], it.definite[axis] = a.place(it.Style.GridStart[axis], it.Style.GridEnd[axis])
			g.box.loan(axis).confine(it, axis)
			a.before = max(a.before, -it.start[axis])
		}
		counts[axis] = max(0, a.before+a.count-g.skipped(axis))
		for _, it := range g.items {
			if it.definite[axis] {
				it.moveTo(axis, it.start[axis]+a.before)
			}
			counts[axis] = max(counts[axis], it.end[axis])
		}
	}
	for _, it := range g.items {
		if it.definite[o.major] && it.definite[o.minor] {
			o.take(it)
		}
	}
	cursors := map[int]int{}
	for _, it := range g.items {
		if it.definite[o.major] && !it.definite[o.minor] {
			for it.moveTo(o.minor, cursors[it.start[o.major]]); o.obstacle(it) > 0 && it.end[o.minor] < maxGridLines; {
				it.moveTo(o.minor, o.obstacle(it))
			}
			if o.take(it); !dense {
				cursors[it.start[o.major]] = min(it.end[o.minor], maxGridLines)
			}
			counts[o.minor] = max(counts[o.minor], it.end[o.minor])
		}
	}
	var major, minor, firstOpen int
	for _, it := range g.items {
		if it.definite[o.major] {
			continue
		}
		if dense {
			for firstOpen < len(o.taken) && slices.Contains(o.taken[firstOpen], [2]int{0, counts[o.minor]}) {
				firstOpen++
			}
			major, minor = firstOpen, 0
		}
		if !it.definite[o.minor] {
			it.moveTo(o.minor, minor)
		} else if it.start[o.minor] < minor {
			major++
		}
		for it.moveTo(o.major, min(major, maxGridLines)); it.start[o.major] < maxGridLines; {
			if end := o.obstacle(it); end == 0 && it.end[o.minor] <= counts[o.minor] {
				break
			} else if !it.definite[o.minor] && it.end[o.minor] < counts[o.minor] {
				it.moveTo(o.minor, end)
				continue
			}
			if it.moveTo(o.major, it.start[o.major]+1); !it.definite[o.minor] {
				it.moveTo(o.minor, 0)
			}
		}
		o.take(it)
		major, minor = it.start[o.major], it.start[o.minor]
		counts[o.major], counts[o.minor] = max(counts[o.major], it.end[o.major]), max(counts[o.minor], it.end[o.minor])
	}
	for axis := range counts {
		lent := g.box.loan(axis)
		for _, it := range g.items {
			lent.confine(it, axis)
		}
		counts[axis] = cmp.Or(lent.count, counts[axis])
	}
	return counts
}
