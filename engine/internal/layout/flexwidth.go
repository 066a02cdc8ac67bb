package layout

import "h5i.dev/h5i/engine/internal/cssvalue"

// flexWidths is https://drafts.csswg.org/css-flexbox/#intrinsic-sizes, as browsers do it.
func (b *Box) flexWidths(base float64) (w widths) {
	main, _, _ := b.flexAxes()
	wraps, gap, count := b.Style.FlexWrap != "nowrap", b.gap(horizontal, 0), 0
	for _, child := range b.Children {
		if child.isAbsolute {
			continue
		}
		within, height := point{indefinite, base}, float64(indefinite)
		if main == horizontal && base >= 0 && !wraps && b.stretchesAcross(child, vertical) {
			height = child.clampSize(vertical, base-child.margins(0).Along(vertical), within, 0)
		}
		own := child.contribution(base, height)
		if main == vertical {
			w = w.atLeast(own)
			continue
		}
		if basis := child.resolve(child.Style.FlexBasis, horizontal, within); basis >= 0 { // an item that cannot flex stays at it
			if basis = child.clampSize(horizontal, basis, within, 0); child.Style.MinWidth.Kind == cssvalue.Auto && !child.scrolls {
				basis = max(basis, min(child.intrinsic(within, height).min, own.min-child.margins(0).Along(horizontal)))
			}
			if basis += child.margins(0).Along(horizontal); child.Style.FlexGrow == 0 {
				own = widths{min(own.min, basis), min(own.max, basis)}
			}
			if child.Style.FlexShrink == 0 {
				own = own.atLeast(widths{basis, basis})
			}
		}
		if count++; count > 1 {
			w.max += gap
		}
		if w.max += own.max; wraps {
			w.min = max(w.min, own.min)
		} else if w.min += own.min; count > 1 {
			w.min += gap
		}
	}
	if main == vertical && wraps {
		w.max = b.wrappedColumnsWidth(w.max, base)
	}
	return w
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
