package layout

import "h5i.dev/h5i/engine/internal/cssvalue"

// widths is the min-content and max-content widths of something.
type widths struct{ min, max float64 }

// innerWidths is the widths of a box's content, when percentages of its height refer to base.
type innerWidths struct {
	widths
	base float64
}

func (w widths) fit(available float64) float64 { return clamp(available, w.min, w.max) }

func (w widths) plus(length float64) widths { return widths{w.min + length, w.max + length} }

func (w widths) atLeast(other widths) widths {
	return widths{max(w.min, other.min), max(w.max, other.max)}
}

// intrinsic returns the border-box widths that b would have if its width were auto and had no limits.
// Height is that of the border box if the parent has decided it.
func (b *Box) intrinsic(within point, height float64) widths {
	if height < 0 {
		height = b.definiteHeight(within)
	}
	if b.inner != nil {
		return b.innerWidths(within, height)
	}
	frame, base := b.frame(horizontal, within), float64(indefinite)
	if height >= 0 {
		base = max(0, height-b.frame(vertical, within))
	}
	if b.ratio() > 0 && height >= 0 {
		width := b.transfer(horizontal, height, within)
		if b.natural == nil && !b.scrolls && b.Style.MinWidth.Kind == cssvalue.Auto {
			width = max(width, b.contentWidths(base).min+frame)
		}
		return widths{width, width}
	}
	var w widths
	if b.natural != nil {
		w.max = b.naturalWidth(within[horizontal] - frame - b.margins(within[horizontal]).Along(horizontal))
		if b.natural.Width >= 0 || b.natural.Height >= 0 || b.ratio() == 0 {
			w.min = w.max
		}
	} else {
		w = b.contentWidths(base)
	}
	return widths{b.clampByRatio(horizontal, w.min+frame, within), b.clampByRatio(horizontal, w.max+frame, within)}
}

func (b *Box) contentWidths(base float64) widths {
	if b.ratioFrom == 0 && b.Kind != Flex {
		base = indefinite
	}
	for _, known := range b.widths {
		if known.base == base {
			return known.widths
		}
	}
	if b.forgetOldAnswers(); len(b.widths) == maxMeasures {
		return b.widths[0].widths
	}
	var w widths
	switch {
	case b.contains("size") || b.contains("inline-size"):
	case b.Kind == Flex:
		w = b.flexWidths(base)
	case b.Kind == Grid:
		w = b.gridWidths(base)
	case b.Kind == Table:
		w = b.tableWidths()
	default:
		w = b.blockWidths(base)
	}
	w = widths{max(w.min, 0), max(w.min, w.max, 0)}
	b.widths = append(b.widths, innerWidths{w, base})
	return w
}

// contribution returns the margin-box widths that b needs in a parent that is being fitted to its content.
// Percentages of height refer to base, and height is as for intrinsic.
func (b *Box) contribution(base, height float64) widths {
	within, s := point{indefinite, base}, b.Style
	w := widths{b.resolveWidth(s.Width, within, 0), b.resolveWidth(s.Width, within, unlimited)}
	if w.min < 0 {
		w = b.intrinsic(within, height)
	}
	// What is replaced can be squeezed if its width is a percentage.
	if b.natural != nil && (s.Width.Kind == cssvalue.Relative || s.MaxWidth.Kind == cssvalue.Relative && b.Kind == Replaced) {
		w.min = 0
	}
	w = widths{b.clampSize(horizontal, w.min, within, 0), b.clampSize(horizontal, w.max, within, unlimited)}
	return w.plus(b.margins(0).Along(horizontal))
}
