package layout

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/style"
)

// Multi-column layout is done by laying out one tall column and cutting it between lines and
// blocks. A block that is cut keeps one box, in the column where it starts.

func (b *Box) isMulticolumn() bool {
	return b.Kind == Block && !b.hasSpanners && (b.Style.ColumnCount.IsSet || b.Style.ColumnWidth.IsMeasure())
}

func (b *Box) spansColumns() bool {
	return b.Kind < Inline && b.Style.ColumnSpan == "all" && b.isInFlow() && !b.isInlineLevel()
}

// splitAtSpanners gives each run of children between those that span all columns a set of columns of its own.
func (b *builder) splitAtSpanners(box *Box) {
	if !box.isMulticolumn() || !slices.ContainsFunc(box.Children, (*Box).spansColumns) {
		return
	}
	var columns []cssvalue.Declaration
	for _, name := range [...]string{"column-count", "column-width", "column-gap"} {
		columns = append(columns, cssvalue.Declaration{Name: name, Value: "inherit"})
	}
	box.hasSpanners = true
	b.wrap(box, 0, style.Block, func(child *Box) bool { return !child.spansColumns() && child.role != outsideMarker }, columns...)
}

func (b *Box) columnGap() float64 {
	if b.Style.ColumnGap.Kind == cssvalue.Normal {
		return b.Style.FontSize
	}
	return b.gap(horizontal, b.contentWidth())
}

func (b *Box) columnsIn(width float64) (count int, each float64) {
	gap, s := b.columnGap(), b.Style
	if count = cssvalue.MaxTracks; s.ColumnWidth.IsMeasure() {
		count = int(clamp((width+gap)/max(1, s.ColumnWidth.Px+gap), 1, cssvalue.MaxTracks))
	}
	if s.ColumnCount.IsSet {
		count = min(count, s.ColumnCount.Value)
	}
	return count, max(0, snap((width+gap)/float64(count)-gap))
}

func (b *Box) multicolumnWidths(one widths) widths {
	count, gap := float64(max(1, b.Style.ColumnCount.Value)), b.columnGap()
	return widths{one.min, min(count*(max(one.max, b.Style.ColumnWidth.Px)+gap)-gap, unlimited)}
}

func (b *Box) isBreakable() bool {
	return b.isInFlow() && !b.isInlineLevel() && !b.isIndependent() && b.Style.BreakInside == "auto" && len(b.Children) > 0 && !b.Style.Height.IsMeasure()
}

// unbreakable appends the top and bottom of each thing in b that must stay in one column.
func (b *Box) unbreakable(spans []point, y float64) []point {
	for _, child := range b.Children {
		switch {
		case child.Kind == Text:
			for _, f := range child.Fragments {
				leading := math.Floor((child.Style.UsedLineHeight() - f.Height) / 2)
				spans = append(spans, point{y + f.Y - leading, y + f.Y - leading + child.Style.UsedLineHeight()})
			}
		case child.Kind >= Inline || child.isBreakable():
			spans = child.unbreakable(spans, y+child.Y)
		case child.isInFlow() || child.floats:
			spans = append(spans, point{y + child.Y, y + child.Bottom()})
		}
	}
	return spans
}

// balanceColumns cuts b's content into columns of about equal height, and returns that height.
func (b *Box) balanceColumns(count int, width, content float64) float64 {
	spans, origin := b.unbreakable(nil, 0), b.contentStart()[vertical]
	slices.SortFunc(spans, func(x, y point) int { return cmp.Compare(x[0], y[0]) })
	cut := func(height float64) (tops []float64) {
		tops = []float64{origin}
		for i, reach := 0, origin; i < len(spans); i++ {
			if last := tops[len(tops)-1]; spans[i][1]-last > height && spans[i][0] > last && spans[i][0] >= reach {
				tops = append(tops, spans[i][0])
			}
			reach = max(reach, spans[i][1])
		}
		return tops
	}
	height := content / float64(count)
	for _, span := range spans {
		height = max(height, span[1]-span[0])
	}
	height += float64(sort.Search(int(content), func(extra int) bool { return len(cut(height+float64(extra))) <= count }))
	tops, step, start := cut(height), width+b.columnGap(), 0.0
	if b.Style.IsRTL() {
		step, start = -step, b.contentWidth()-width
	}
	b.moveToColumns(0, point{}, func(y float64) point {
		i := max(0, sort.SearchFloat64s(tops, y)-1)
		return point{start + float64(i)*step, origin - tops[i]}
	})
	return snap(height)
}

// moveToColumns moves what is in b, which was at y and has itself been moved.
func (b *Box) moveToColumns(y float64, moved point, offsetAt func(y float64) point) {
	for _, child := range b.Children {
		if child.Kind >= Inline {
			for i, f := range child.Fragments {
				by := offsetAt(y + f.Y + f.Height/2).Minus(moved)
				child.Fragments[i].Rect, child.Fragments[i].Baseline = f.Moved(by), f.Baseline+by[vertical]
			}
			child.moveToColumns(y, moved, offsetAt)
			continue
		}
		at := y + child.Y
		own := offsetAt(at + min(child.Height, child.contentStart()[vertical]+child.Style.FontSize)/2)
		if child.Rect = child.Moved(own.Minus(moved)); child.isBreakable() {
			child.moveToColumns(at, own, offsetAt)
		}
	}
}
