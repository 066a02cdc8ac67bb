package layout

import "h5i.dev/h5i/engine/internal/cssvalue"

// itemWidths is the widths of a flexbox's items, as far as some child.
type itemWidths struct {
	widths
	count    int
	base     float64
	usesBase bool
}

// flexWidths is https://drafts.csswg.org/css-flexbox/#intrinsic-sizes, as browsers do it.
// It goes on from where it got to before.
func (b *Box) flexWidths(base float64) widths {
	var running itemWidths
	start, limit := 0, b.steadyLimit()
	if p := b.progress; p != nil && p.widthsUpTo.children > 0 && (p.flexWidths.base == base || !p.flexWidths.usesBase) {
		running, start = *p.flexWidths, p.widthsUpTo.children
	}
	running.base = base
	for i := start; i < len(b.Children); i++ {
		if child := b.Children[i]; !child.isAbsolute {
			running.add(b, child)
			running.usesBase = running.usesBase || i < limit && b.passesHeightToWidthOf(child)
		}
		if i+1 == limit {
			p := b.ensureProgress()
			p.flexWidths, p.widthsUpTo = new(running), checkpoint{children: limit}
		}
	}
	if main, _, _ := b.flexAxes(); main == vertical && b.Style.FlexWrap != "nowrap" {
		running.max = b.wrappedColumnsWidth(running.max, base)
	}
	return running.widths
}

func (w *itemWidths) add(container, item *Box) {
	if main, _, _ := container.flexAxes(); main == vertical {
		w.widths = w.atLeast(item.contribution(w.base, indefinite))
		return
	}
	own := container.contributionToRow(item, w.base)
	if w.count++; w.count > 1 {
		w.max += container.gap(horizontal, 0)
	}
	if w.max += own.max; container.Style.FlexWrap != "nowrap" {
		w.min = max(w.min, own.min)
	} else if w.min += own.min; w.count > 1 {
		w.min += container.gap(horizontal, 0)
	}
}

func (b *Box) contributionToRow(item *Box, base float64) widths {
	within, height := point{indefinite, base}, float64(indefinite)
	if base >= 0 && b.Style.FlexWrap == "nowrap" && b.stretchesAcross(item, vertical) {
		height = item.clampSize(vertical, base-item.margins(0).Along(vertical), within, 0)
	}
	own := item.contribution(base, height)
	if basis := item.resolve(item.Style.FlexBasis, horizontal, within); basis >= 0 { // an item that cannot flex stays at it
		if basis = item.clampSize(horizontal, basis, within, 0); item.Style.MinWidth.Kind == cssvalue.Auto && !item.scrolls {
			basis = max(basis, min(item.intrinsic(within, height).min, own.min-item.margins(0).Along(horizontal)))
		}
		if basis += item.margins(0).Along(horizontal); item.Style.FlexGrow == 0 {
			own = widths{min(own.min, basis), min(own.max, basis)}
		}
		if item.Style.FlexShrink == 0 {
			own = own.atLeast(widths{basis, basis})
		}
	}
	return own
}

// wrappedColumnsWidth returns the width of all the lines of a column that wraps.
func (b *Box) wrappedColumnsWidth(widest, base float64) float64 {
	f := flexer{box: b, main: vertical, within: point{widest, base}, wraps: true, gaps: point{b.gap(horizontal, 0), b.gap(vertical, base)}}
	b.unlay(0) // its items get other margins here
	b.unlayAncestors()
	var items []flexItem
	for _, child := range b.Children {
		if !child.isAbsolute {
			items = append(items, f.newItem(child))
		}
	}
	room, total := base, -f.gaps[horizontal]
	if within := (point{indefinite, indefinite}); room < 0 {
		room = b.clampSize(vertical, unlimited, within, 0) - b.frame(vertical, within)
	}
	f.collectLines(items, room)
	for i := range f.lines {
		f.measureLine(&f.lines[i])
		total += f.lines[i].size + f.gaps[horizontal]
	}
	return total
}
