package engine

import (
	"h5i.dev/h5i/engine/internal/axtree"
	"h5i.dev/h5i/engine/internal/headroom"
	"h5i.dev/h5i/engine/internal/page"
)

// PartWanted asks for a snapshot that may be too long to hand over at once.
type PartWanted struct {
	Target  string // as for Snapshot
	AllText bool
	Most    int // lines; a longer snapshot comes in parts, each well under that
	From    int // if not 0, the line from which to go on with the latest snapshot

	Keep    bool // a snapshot in parts, for a later one to be compared with
	Compare bool // with the one that is kept, if it is of the same target
	Margin  int  // how many unchanged lines to give on each side of a change
}

// Part is a snapshot, or some of it.
type Part struct {
	Nodes []Node
	Lines int // in the whole snapshot

	// IsComparison says that Before and Nodes are the kept snapshot and the new one, less the long runs that they share.
	IsComparison bool
	Before       []Node
}

// heldOutlines is the snapshots that are too long for a caller to hold.
type heldOutlines struct {
	inParts    *axtree.Outline
	kept       *axtree.Outline
	keptTarget string
}

// SnapshotPart is Snapshot with a bound on what it returns.
func (p *Page) SnapshotPart(wanted PartWanted) (part Part, err error) {
	held := &p.held
	if wanted.From > 0 {
		return held.next(wanted)
	}
	var earlier *axtree.Outline
	if wanted.Keep && wanted.Target == held.keptTarget {
		if earlier, held.kept = held.kept, nil; !wanted.Compare {
			earlier = nil
		}
	}
	outline, err := p.outlineOf(wanted.Target, wanted.AllText)
	if err != nil {
		return part, err
	}
	if part.Lines = outline.Len(); earlier != nil {
		part.Before, part.Nodes, part.IsComparison = axtree.Differences(earlier, outline, wanted.Margin, wanted.Most)
	}
	if wanted.Keep && (part.Lines > wanted.Most || part.IsComparison) && headroom.IsAmple() {
		held.kept, held.keptTarget = outline, wanted.Target
	}
	switch {
	case part.IsComparison:
	case part.Lines <= wanted.Most:
		part.Nodes = outline.Nodes(0, part.Lines)
	default:
		held.inParts = outline
		return held.next(wanted)
	}
	return part, nil
}

func (h *heldOutlines) next(wanted PartWanted) (Part, error) {
	const partsInMost = 8
	outline := h.inParts
	if outline == nil {
		return Part{}, page.Fail(page.StaleRef, "the page was replaced while it was being read; read it again")
	}
	end := min(wanted.From+max(1, wanted.Most/partsInMost), outline.Len())
	if end == outline.Len() {
		h.inParts = nil
	}
	return Part{Nodes: outline.Nodes(wanted.From, end), Lines: outline.Len()}, nil
}

// IsOutOfMemory reports whether a recovered panic is that of work which gave up before the runtime's
// memory limit was reached. The page is then as it was, and can be used further.
func IsOutOfMemory(fault any) bool { return fault == headroom.Exhausted{} }
