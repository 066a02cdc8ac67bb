package layout

import "slices"

// A block shares its flow with those around it, so its layout cannot be remembered by its size alone, as
// that of a flexbox is. What is remembered is the state in which it found the flow, and what its content
// then did to that. A long block also remembers this for a point near its end, so that an append costs
// the same however much has come before.

// progress is what a container remembers of its content.
type progress struct {
	entry          flowEntry
	floats         []exclusion // that reached into it
	whole, leading flowEffect

	widths     runningWidths
	widthsBase float64
	widthsUpTo checkpoint

	overflow     Rect
	overflowUpTo int // so many children

	steady           int // so many children of what is not a block (steady.go)
	flex             *flexLead
	flexWidths       *itemWidths
	table            *tableLead
	grid, gridWidths *gridLead
}

// checkpoint is a place in a block container's content, just after a block. Zero is none.
type checkpoint struct{ parts, children int }

// flowEntry is all of a flow, but its floats, that the content of a block depends on. Heights are from the flow's last edge.
type flowEntry struct {
	within                             point
	left, depth                        float64 // depth is from the top of the block
	padding                            Edges
	positive, negative, floor, lastTop float64
	hasSide                            [2]bool
}

// flowEffect is what the content up to a checkpoint does to a flow. Heights are from its edge at the entry.
type flowEffect struct {
	checkpoint
	top                          float64 // at which the block settles
	y, positive, negative, floor float64
	first, last, highest         float64
	floats                       []exclusion
	floatsFrom                   float64 // the edge that those were placed from
}

// from returns a height as measured from an edge. One that stands for none stays so.
func from(edge, height float64) float64 {
	if height == -unlimited {
		return height
	}
	return height - edge
}

// keepsProgress is false for a first layout, which is often the only one.
func (v *View) keepsProgress() bool { return v.isUpdated }

// checkpoint returns a place far enough from the end that appends, which may restyle the last child, come after it.
func (b *Box) checkpoint() checkpoint {
	const shortest, margin = 16, 4
	for i := len(b.parts) - margin; i >= max(shortest-margin, len(b.parts)-shortest); i-- {
		if block := b.parts[i-1].block; block != nil && block.Parent == b {
			return checkpoint{i, int(block.index) + 1}
		}
	}
	return checkpoint{}
}

// addParts adds a block's content to the flow, repeating what it remembers in place of laying that out.
func (f *flow) addParts(in column) {
	b, parts := in.box, in.box.contentParts()
	edge, numFloats, outerHighest := f.y, len(f.placed), f.highest
	f.highest = f.y + f.negative
	p, start := f.enter(in), 0
	switch {
	case p == nil:
	case f.canRepeat(&p.whole):
		start = f.repeat(&p.whole)
	case f.canRepeat(&p.leading):
		start = f.repeat(&p.leading)
	default:
		p.leading, p.overflowUpTo = flowEffect{}, 0
	}
	if start < len(parts) || len(parts) == 0 {
		b.isFinished = false
		resumable := b.checkpoint()
		for i := start; i < len(parts); i++ {
			if f.addPart(i, in); p != nil && i+1 == resumable.parts {
				p.leading = f.effect(b, resumable, edge, numFloats)
			}
		}
		if p != nil {
			p.whole = f.effect(b, checkpoint{len(parts), len(b.Children)}, edge, numFloats)
		}
	}
	f.highest = min(f.highest, outerHighest)
}

// enter returns a block's progress, without what it remembers of another state of the flow, or nil if it cannot have any.
func (f *flow) enter(in column) *progress {
	b := in.box
	if !b.view.keepsProgress() || len(b.parts) == 0 || f.isCut || f.linesLeft != -1 || len(f.waitingFloats) > 0 {
		b.progress = nil
		return nil
	}
	floats, isKnown := f.reaching(f.y+f.negative, f.y)
	if !isKnown {
		b.progress = nil
		return nil
	}
	entry := flowEntry{within: in.within, left: in.left, depth: from(f.y, b.flowTop), padding: b.Padding,
		positive: f.positive, negative: f.negative, floor: from(f.y, f.floor), lastTop: f.negative, hasSide: f.hasSide}
	if len(f.placed) > 0 {
		entry.lastTop = max(f.negative, f.lastTop-f.y)
	}
	p := b.ensureProgress()
	if p.entry != entry || !slices.Equal(p.floats, floats) {
		p.entry, p.floats, p.whole, p.leading = entry, floats, flowEffect{}, flowEffect{}
	}
	return p
}

func (f *flow) effect(b *Box, at checkpoint, edge float64, numFloats int) flowEffect {
	// Content that rises above its start may meet floats that the entry leaves out.
	if len(f.waitingFloats) > 0 || numFloats > 0 && f.highest < edge+b.progress.entry.negative {
		return flowEffect{}
	}
	return flowEffect{checkpoint: at, top: from(edge, b.flowTop), y: f.y - edge, positive: f.positive, negative: f.negative,
		floor: from(edge, f.floor), first: from(edge, f.first), last: from(edge, f.last), highest: f.highest - edge,
		floats: f.placed[numFloats:], floatsFrom: edge}
}

func (f *flow) canRepeat(e *flowEffect) bool {
	return e.parts > 0 && (len(f.placed) == 0 || e.highest >= f.negative)
}

// repeat does to the flow what some content did before, and returns how many parts that was.
func (f *flow) repeat(e *flowEffect) int {
	edge := f.y
	if e.top != unsettled {
		for _, b := range f.waiting {
			b.flowTop = edge + e.top
		}
		f.waiting = f.waiting[:0]
	}
	for _, float := range e.floats {
		float.Y += edge - e.floatsFrom
		f.exclude(float)
	}
	f.y, f.positive, f.negative, f.floor, f.highest = edge+e.y, e.positive, e.negative, from(-edge, e.floor), edge+e.highest
	if e.first != noBaseline {
		f.first, f.last = edge+e.first, edge+e.last
	}
	return e.parts
}

// partWidths returns the widths of a block container's parts, going on from where it got to before.
func (b *Box) partWidths(base float64) widths {
	var running runningWidths
	parts, start := b.contentParts(), 0
	if p := b.progress; p != nil && p.widthsUpTo.parts > 0 && p.widthsBase == base {
		running, start = p.widths, p.widthsUpTo.parts
	}
	resumable := b.checkpoint()
	for i := start; i < len(parts); i++ {
		if running.add(parts[i], base, i == 0); i+1 == resumable.parts && b.progress != nil {
			b.progress.widths, b.progress.widthsBase, b.progress.widthsUpTo = running, base, resumable
		}
	}
	return running.widths
}

// numLeading returns how many children the next layout may leave alone.
func (p *progress) numLeading() int { return max(p.leading.children, p.steady) }

// finishChildren finishes those that it has not before, and returns what escapes from them.
func (b *Box) finishChildren() (inside escapes) {
	start, resumable, p, port := 0, 0, b.progress, b.overflow
	// What the leading children reach is kept apart from b's own size, which must then have no bearing on them.
	if p != nil && p.numLeading() > 0 && !b.lendsHeight() && !b.hasMarker() {
		b.overflow.Height, resumable = 0, p.numLeading()
		if p.overflowUpTo > 0 {
			b.overflow, start = p.overflow, p.overflowUpTo
		}
	}
	for i, child := range b.Children[start:] {
		child.finish()
		if inside |= child.escapes; start+i+1 == resumable && inside == 0 {
			p.overflow, p.overflowUpTo = b.overflow, resumable
		}
	}
	if resumable > 0 {
		b.overflow = b.overflow.Union(port)
	}
	return inside
}

// outdate forgets all that b has worked out from its children from some index on.
func (b *Box) outdate(index int) {
	b.unlay(index)
	if b.measures, b.widths = b.measures[:0], b.widths[:0]; b.table != nil {
		b.table = nil
	}
	if p := b.progress; p != nil && index < p.widthsUpTo.children {
		p.widthsUpTo = checkpoint{}
	}
}

// unlay notes that b's children from some index on are no longer as its last layout left them.
func (b *Box) unlay(index int) {
	b.isLaid = false
	b.unfinish(index)
	if p := b.progress; p != nil {
		if p.whole = (flowEffect{}); index < p.leading.children {
			p.leading = flowEffect{}
		}
		if index <= p.steady {
			p.steady = 0
		}
	}
}

// unlayAncestors is for a box that is laid out to be measured, while those around it are not being laid out.
func (b *Box) unlayAncestors() {
	for ; b.Parent != nil && !b.Parent.isBusy && !b.isAbsolute; b = b.Parent {
		b.Parent.unlay(int(b.index))
	}
}

// unfinish notes that what overflows from b's children from some index on may have changed.
func (b *Box) unfinish(index int) {
	b.isFinished = false
	if p := b.progress; p != nil && index < p.overflowUpTo {
		p.overflowUpTo = 0
	}
}
