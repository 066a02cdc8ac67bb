package layout

// A long flexbox, grid or table remembers what its leading children ask of the layout, and where that put
// them. The next layout works out only the rest, and then checks that the leading children would have come
// out as they are. If they would not, it starts again with all of them.
//
// Such children are steady. They cease to be when one of them changes, or the child just after them,
// which decides where their last line ends, or which border their last row has.

const (
	leastResumed = 16 // children; fewer are not worth remembering
	unsteadyTail = 5  // children that are always laid out, since an append may restyle those before it
)

// containerEntry is all of a flexbox or a grid, but its height, that its items depend on.
type containerEntry struct {
	width   float64
	padding Edges
}

func (b *Box) entry() containerEntry { return containerEntry{b.Width, b.Padding} }

// steadyLimit returns how many of b's children may become steady.
func (b *Box) steadyLimit() int {
	if !b.view.keepsProgress() || len(b.Children) < leastResumed {
		return 0
	}
	return len(b.Children) - unsteadyTail
}

func (b *Box) numSteady() int {
	if b.progress == nil {
		return 0
	}
	return b.progress.steady
}

func (b *Box) ensureProgress() *progress {
	if b.progress == nil {
		b.progress = new(progress)
	}
	return b.progress
}

// forgetSteady comes before a layout of all b's children.
func (b *Box) forgetSteady() {
	if p := b.progress; p != nil {
		p.steady, p.overflowUpTo = 0, 0
	}
}

// childrenToPlace returns those after a lead, or all if that has absolute ones, whose static positions go by b's size.
func (b *Box) childrenToPlace(lead int, hasAbsolute bool) []*Box {
	if hasAbsolute {
		return b.Children
	}
	return b.Children[lead:]
}
