package layout

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/style"
)

// flow is a block formatting context. Its coordinates start at the border box of its root.
//
// Margins collapse by waiting: they gather until something that has a height
// comes, which settles where each box that began among them has its top.
type flow struct {
	exclusions
	y                  float64 // the last edge that is settled
	positive, negative float64 // the margins since
	floor              float64 // which clearance keeps the next edge at or below
	waiting            []*Box
	waitingFloats      []waitingFloat
	blocks             [][2]*Box // each block and float, and the block that it is in
	linesLeft          int       // under line-clamp; otherwise -1, and -2 once a line is past it
	clampedAt          float64
	first, last        float64
	highest            float64 // that negative margins have reached, in the block in hand
	isCut              bool    // into columns, which moves what is in its blocks
}

// column is the content box of a block in a flow.
type column struct {
	box    *Box
	left   float64 // of its border box
	within point
}

type waitingFloat struct {
	box *Box
	in  column
}

func (c column) edges() (from, to float64) {
	from = c.left + c.box.contentStart()[horizontal]
	return from, from + c.within[horizontal]
}

// next returns where the next edge would be if no more margins came.
func (f *flow) next() float64 { return max(f.y+f.positive+f.negative, f.floor) }

func (f *flow) addMargin(margin float64) {
	f.positive, f.negative = max(f.positive, margin), min(f.negative, margin)
	f.highest = min(f.highest, f.y+f.negative)
}

func (f *flow) settle() {
	f.release(0)
	f.y, f.positive, f.negative, f.floor = f.next(), 0, 0, -unlimited
}

// release gives a place to the waiting floats, and to the waiting boxes from some index on.
func (f *flow) release(from int) {
	for _, b := range f.waiting[from:] {
		b.flowTop = f.next()
	}
	for _, w := range f.waitingFloats {
		f.placeFloat(w.box, w.in, f.next())
	}
	f.waiting, f.waitingFloats = f.waiting[:from], nil
}

// offsetIn returns next in the coordinates of a block that is being laid out.
func (f *flow) offsetIn(b *Box) float64 {
	if b.flowTop == unsettled {
		return 0
	}
	return f.next() - b.flowTop
}

const unsettled = -unlimited

// layoutBlockRoot lays out a block container that has a formatting context of its own, and returns its content height.
func (b *Box) layoutBlockRoot(e extent) float64 {
	start := b.contentStart()[vertical]
	f := &flow{y: start, floor: -unlimited, linesLeft: -1, first: noBaseline, last: noBaseline}
	if b.Style.LineClamp.IsSet {
		f.linesLeft = b.Style.LineClamp.Value
	}
	b.flowTop = 0
	in, count := column{b, 0, point{b.contentWidth(), e.base}}, 1
	if b.isMulticolumn() {
		count, in.within[horizontal] = b.columnsIn(b.contentWidth())
		f.isCut = true
	}
	f.y += b.placeLegend(in)
	f.addContents(in)
	f.settle()
	for _, pair := range f.blocks {
		pair[0].Y = pair[0].flowTop - pair[1].flowTop
	}
	content := max(0, max(f.y, f.clearance("both"))-start)
	if f.linesLeft < -1 {
		content = f.clampedAt - start
	}
	if count > 1 {
		tall := content
		content = b.balanceColumns(count, in.within[horizontal], tall)
		f.last -= tall - content
	}
	if b.role == textArea || b.natural != nil && b.natural.Height >= 0 {
		e.size = e.used(b.natural.Height)
	}
	height, shift := e.used(content), 0.0
	switch alignment := b.Style.AlignContent; {
	case b.role == field:
		shift = snap((height - content) / 2)
	case b.role == button:
		shift = snap(max(0, height-content) / 2)
	case alignment.Keyword != "normal":
		shift, _ = distribute(alignment, max(0, height-content), 1, b.shareOf(alignment.Keyword, vertical, b), 0)
	}
	if b.shiftContents(point{0, shift}); f.first != noBaseline {
		b.last.first = f.first + shift
	}
	if f.last > noBaseline/2 {
		b.last.last = f.last + shift
	}
	return height
}

// shiftContents moves what is in b.
func (b *Box) shiftContents(by point) {
	if by == (point{}) {
		return
	}
	b.progress, b.isFinished = nil, false
	for _, child := range b.Children {
		if child.Kind < Inline {
			if child.Rect = child.Moved(by); child.isAbsolute {
				child.own().static.Rect = child.static.Moved(by)
			}
			continue
		}
		for i := range child.Fragments {
			child.Fragments[i].Rect = child.Fragments[i].Moved(by)
			child.Fragments[i].Baseline += by[vertical]
		}
		child.shiftContents(by)
	}
}

// legend returns the child that sits in a fieldset's border, or nil.
func (b *Box) legend() *Box {
	if b.is(atom.Fieldset) {
		if i := slices.IndexFunc(b.Children, (*Box).IsLegend); i >= 0 {
			return b.Children[i]
		}
	}
	return nil
}

// placeLegend sets a fieldset's legend into its top border, and returns the height that this adds.
func (b *Box) placeLegend(in column) float64 {
	caption := b.legend()
	if caption == nil {
		return 0
	}
	caption.fitIn(in.within)
	from, to := in.edges()
	caption.X, caption.Y = b.alignBlock(caption, from, to), max(0, (b.Border[top]-caption.Height)/2)
	return max(0, caption.Height+caption.Margin[bottom]-b.Border[top])
}

func (f *flow) addContents(in column) {
	b, first := in.box, f.first
	if !b.lendsHeight() {
		in.within[vertical] = indefinite // so that a change in it alters nothing that is remembered
	}
	wasBusy := b.isBusy
	f.first, b.isBusy = noBaseline, true
	f.addParts(in)
	if f.first == noBaseline && b.holdsCaret() {
		f.addEmptyLine(b.Style)
	}
	if b.hasMarker() {
		f.addMarker(b.Children[0], in)
	}
	if b.isBusy = wasBusy; first != noBaseline {
		f.first = first
	}
}

// holdsCaret reports whether b is an editor without blocks, which has a line to type on even when it is empty.
func (b *Box) holdsCaret() bool {
	isHost := b.Node.IsElement() && b.Pseudo == 0 && b.Node.HasAttr("contenteditable") && b.Node.IsEditingHost()
	return isHost && !slices.ContainsFunc(b.parts, func(p part) bool { return p.block != nil })
}

func (f *flow) addEmptyLine(s *cssvalue.Style) {
	f.settle()
	ascent, descent := strut(s)
	f.addBaselines(f.y+ascent, f.y+ascent)
	f.y += ascent + descent
}

func (b *Box) hasMarker() bool { return len(b.Children) > 0 && b.Children[0].role == outsideMarker }

func (f *flow) addPart(i int, in column) {
	if p := in.box.parts[i]; p.block != nil {
		f.addBlock(p.block, in)
	} else {
		f.addParagraph(p.paragraph, in, i == 0)
	}
}

// addMarker hangs a marker beside the first line of its list item.
func (f *flow) addMarker(marker *Box, in column) {
	marker.fitIn(point{unlimited, indefinite})
	item := in.box
	if marker.X = -marker.Width; item.Style.IsRTL() {
		marker.X = item.Width
	}
	if f.first != noBaseline {
		marker.Y = f.first - item.flowTop - marker.last.baseline(false)
	} else if marker.Y = item.contentStart()[vertical]; item.flowTop == unsettled {
		f.settle()
		f.y += marker.Height
	}
}

// isIndependent reports whether b has a formatting context of its own.
func (b *Box) isIndependent() bool {
	s := b.Style
	return b.Kind != Block || b.inner != nil || b.role != ordinary || b.scrolls || s.Display != style.Block && s.Display != style.ListItem || b.Parent.role == viewport ||
		s.Contain != "none" || s.ContainerType != "normal" || s.AlignContent.Keyword != "normal" || s.LineClamp.IsSet || b.isMulticolumn() || b.hasSpanners ||
		b.is(atom.Fieldset) || s.DisplayText == "-webkit-box" || isContentKeyword(s.MinHeight) || isContentKeyword(s.MaxHeight)
}

// blockMargins drops, in quirks mode, the default margins at the top of the body and at both ends of a cell.
func (b *Box) blockMargins(width float64) Edges {
	margins, parent := b.margins(width), b.Parent
	if b.view.isQuirky() && (parent.isCell() || parent.is(atom.Body)) && b.hasDefaultMargins() {
		if parent.Children[0] == b {
			margins[top] = 0
		}
		if parent.isCell() && parent.Children[len(parent.Children)-1] == b {
			margins[bottom] = 0
		}
	}
	return margins
}

func (b *Box) hasDefaultMargins() bool {
	return b.Node.IsElement() && !slices.ContainsFunc(b.view.declared(b.Node, b.Pseudo), func(d cssvalue.Declaration) bool {
		return !d.FromAgent && strings.HasPrefix(d.Name, "margin")
	})
}

func (f *flow) addBlock(b *Box, in column) {
	b.Margin, b.flowTop = b.blockMargins(in.within[horizontal]), unsettled
	f.blocks = append(f.blocks, [2]*Box{b, in.box})
	clear := physicalSide(b.Style.Clear, in.box)
	if clear != "none" && len(f.waitingFloats) > 0 {
		f.settle()
	}
	cleared := f.clearance(clear) > f.y+max(f.positive, b.Margin[top])+min(f.negative, b.Margin[top])
	if cleared {
		f.settle()
		f.floor = f.clearance(clear)
		f.y = min(f.y, f.floor-b.Margin[top])
	}
	f.addMargin(b.Margin[top])
	if f.waiting = append(f.waiting, b); b.isIndependent() {
		f.addIndependent(b, in)
	} else {
		before := b.Size()
		f.addOrdinary(b, in, cleared)
		b.isFinished = b.isFinished && b.Size() == before
	}
	f.addMargin(b.Margin[bottom])
}

func (f *flow) addOrdinary(b *Box, in column, cleared bool) {
	from, to := in.edges()
	sp := space{width: b.usedWidth(in.within, to-from-b.Margin.Along(horizontal), in.box.justification(b) == "", indefinite), height: indefinite, within: in.within}
	b.Width, b.Padding, b.last.space = sp.width, b.paddings(in.within[horizontal]), sp
	x, index := in.box.alignBlock(b, from, to), len(f.waiting)-1
	b.X = x - in.left
	e, above, below := b.extentIn(sp), b.contentStart()[vertical], b.Border[bottom]+b.Padding[bottom]
	if above > 0 {
		f.settle()
		f.y += above
	}
	f.addContents(column{b, x, point{b.contentWidth(), e.base}})
	if b.flowTop == unsettled {
		if e.used(0)+below == 0 && !cleared { // its margins collapse through it
			if b.Height = 0; index == 0 {
				f.release(0)
			}
			return
		}
		f.settle()
	}
	content := f.y - b.flowTop - above
	if below > 0 || e.size >= 0 || e.used(content) != content && content >= 0 {
		if below > 0 {
			content = f.next() - b.flowTop - above
		}
		f.release(0)
		f.y, f.positive, f.negative = b.flowTop+above+e.used(content)+below, 0, 0
	}
	b.Height = above + e.used(content) + below
}

// addIndependent puts b at the first place where it fits beside the floats.
func (f *flow) addIndependent(b *Box, in column) {
	f.settle()
	from, to := in.edges()
	for height := 0.0; ; {
		start, end, below := f.room(f.y, height, from+b.Margin[left], to-b.Margin[right])
		b.layout(space{width: b.usedWidth(in.within, end-start, b.fillsLine() && in.box.justification(b) == "", indefinite), height: indefinite, within: in.within})
		// As in Chromium, a box with no width fits after left floats that overflow, but not between two sides that overlap.
		if fits := b.Width <= end-start || b.Width == 0 && !f.hasSide[1]; !fits && below < unlimited {
			f.y, height = below, 0
		} else if s, e, _ := f.room(f.y, b.Height, start, end); b.Height > height && (s != start || e != end) {
			height = b.Height
		} else {
			b.X = in.box.alignBlock(b, start-b.Margin[left], end+b.Margin[right]) - in.left
			break
		}
	}
	if b.last.first != noBaseline {
		last := f.y + b.last.last
		if b.Kind == Table || b.last.last == noBaseline { // an inline-block does not sit on the last row of a table
			last = f.last
		}
		f.addBaselines(f.y+b.last.first, last)
	}
	b.flowTop, f.y = f.y, f.y+b.Height
}

func (f *flow) addBaselines(first, last float64) {
	if f.linesLeft >= -1 {
		f.last = last
	}
	if f.first == noBaseline {
		f.first = first
	}
}

// alignBlock returns where the border box of a block in b starts, between two edges.
func (b *Box) alignBlock(child *Box, from, to float64) float64 {
	free, share := child.absorb(horizontal, to-from-child.Width-child.Margin.Along(horizontal), false), b.shareOf("start", horizontal, child)
	if side, isLegacy := strings.CutPrefix(b.Style.TextAlign, "-webkit-"); isLegacy && free > 0 {
		share = b.shareOf(side, horizontal, child)
	}
	if keyword := b.justification(child); keyword != "" && free > 0 {
		share = b.shareOf(keyword, horizontal, child)
	}
	return from + child.Margin[left] + snap(free*share)
}

// justification returns the keyword by which justify-self places a block in b, or "" if it does not.
func (b *Box) justification(child *Box) string {
	switch keyword := b.selfAlignment(horizontal, child).Keyword; keyword {
	case "start", "end", "center", "left", "right", "flex-start", "flex-end", "self-start", "self-end":
		if b.Kind == Block && child.Node != nil && child.role != legend {
			return keyword
		}
	}
	return ""
}

// runningWidths is the widths of a block's content, as far as some part.
type runningWidths struct {
	widths
	floats [2]float64 // the widths of those beside each other, on the left and on the right
}

func (r *runningWidths) add(p part, base float64, isFirst bool) {
	if p.block == nil {
		r.widths = r.atLeast(p.paragraph.widths(base, &r.floats, isFirst))
		return
	}
	own := p.block.contribution(base, indefinite)
	if p.block.isIndependent() && p.block.Style.Clear == "none" {
		own.max += r.floats[0] + r.floats[1]
	}
	r.widths, r.floats = r.atLeast(own), [2]float64{}
}

func (b *Box) blockWidths(base float64) widths {
	w := b.partWidths(base)
	if caption := b.legend(); caption != nil {
		w = w.atLeast(caption.contribution(base, indefinite))
	}
	if b.isMulticolumn() {
		return b.multicolumnWidths(w)
	}
	return w
}
