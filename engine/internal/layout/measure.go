package layout

import (
	"cmp"
	"math"
	"slices"
)

// space is all that the layout of a box depends on, other than the box.
type space struct {
	width  float64 // of the border box, which the parent always decides
	height float64 // of the border box if the parent decides it, and otherwise indefinite
	within point   // the containing block, for percentages

	loose       bool // percentages inside may not refer to height
	contentOnly bool // the box's own height and its limits are ignored
}

// measured is the outcome of a layout.
type measured struct {
	space
	result      float64 // the height
	first, last float64 // baselines, from the top of the border box
}

// sizing is what a box remembers, so that no question about it is worked out twice.
type sizing struct {
	last     measured // which its descendants reflect, if isLaid
	isLaid   bool
	isBusy   bool   // it is being laid out
	askedIn  uint32 // the pass in which it was last asked something new
	measures []measured
	widths   []innerWidths
	flowTop  float64 // in its block formatting context, while that is laid out
	shift    float64 // by which vertical-align has moved the content of a cell
}

// maxMeasures is how many ways a box is measured, after which the nearest answer is reused.
// Some nestings ask a new question at each level, which would take exponential time.
const maxMeasures = 24

// measure is layout for when only the outcome matters. It may leave b and its descendants in any state.
func (b *Box) measure(sp space) measured {
	for _, known := range b.measures {
		if known.space == sp {
			return known
		}
	}
	if b.forgetOldAnswers(); len(b.measures) == maxMeasures {
		return slices.MinFunc(b.measures, func(x, y measured) int { return cmp.Compare(math.Abs(x.width-sp.width), math.Abs(y.width-sp.width)) })
	}
	b.layout(sp)
	b.measures = append(b.measures, b.last)
	return b.last
}

// forgetOldAnswers keeps the answers of earlier layouts from using up those that this one may have.
func (b *Box) forgetOldAnswers() {
	const kept = 4
	if b.askedIn != b.view.pass {
		b.askedIn = b.view.pass
		b.measures = slices.Delete(b.measures, 0, max(0, len(b.measures)-kept))
		b.widths = slices.Delete(b.widths, 0, max(0, len(b.widths)-kept))
	}
}

// layout sizes b and places what is in it. Where b itself goes, and its margins, are the parent's to say.
func (b *Box) layout(sp space) {
	if b.inner != nil {
		b.layoutInner(sp)
		return
	}
	if b.isLaid && (b.last.space == sp || b.isUnchangedBy(sp)) {
		b.last.space = sp
		return
	}
	b.unlayAncestors()
	e := b.extentIn(sp)
	b.isFinished = false
	b.isLaid, b.isBusy, b.Width, b.Padding = false, true, sp.width, b.paddings(sp.within[horizontal])
	b.last, b.shift = measured{space: sp, first: noBaseline, last: noBaseline}, 0
	if b.contains("size") {
		e.size = e.used(0)
	}
	var height float64
	switch b.Kind {
	case Replaced:
		height = e.used(b.naturalHeight())
	case Flex:
		height = b.layoutFlex(e)
	case Grid:
		height = b.layoutGrid(e)
	case Table:
		height = b.layoutTable(e)
	default:
		height = b.layoutBlockRoot(e)
	}
	b.Height = height + b.frame(vertical, sp.within)
	if b.scrolls && b.last.first != noBaseline {
		b.last.first = clamp(b.last.first, 0, b.Height)
	}
	if b.scrolls && b.last.last != noBaseline {
		b.last.last = clamp(b.last.last, 0, b.Height)
	}
	b.last.result, b.isLaid, b.isBusy = b.Height, true, false
}

// isUnchangedBy reports whether a space only confirms the height that b came to by itself, as stretching often does.
func (b *Box) isUnchangedBy(sp space) bool {
	isSameSize := sp.width == b.last.width && sp.within[horizontal] == b.last.within[horizontal] && sp.height == b.last.result
	return b.Kind == Block && isSameSize && !b.lendsHeight()
}
