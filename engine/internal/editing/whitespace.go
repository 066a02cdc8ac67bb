package editing

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// Where white space collapses, a typed space shows only if some are no-break spaces.

const (
	noBreakSpace = "\u00a0"
	spaces       = " \n\t\r" + noBreakSpace
)

// spacesAround returns the byte offsets of the white space on both sides of a point in text that collapses it.
func spacesAround(p dom.Point) (start, end int) {
	if !p.Node.IsText() || whiteSpaceOf(p.Node) != style.Collapse {
		return 0, 0
	}
	data := p.Node.Data()
	at := infra.Offset16(data, p.Offset)
	return len(strings.TrimRight(data[:at], spaces)), len(data) - len(strings.TrimLeft(data[at:], spaces))
}

// dropCollapsed removes the white space around a point that does not show, before an edit makes it show.
func (r *region) dropCollapsed(p dom.Point) {
	start, end := spacesAround(p)
	if start == end {
		return
	}
	n, f := p.Node, flowOf(r.blockAround(p.Node))
	from, to := infra.Length16(n.Data()[:start]), infra.Length16(n.Data()[:end])
	for _, shown := range slices.Backward(f.runs) {
		if shown.kind != textRun || shown.Start.Node != n || shown.Start.Offset >= to {
			continue
		}
		if gap := max(from, shown.End.Offset); gap < to {
			n.Splice(gap, to, "")
		}
		to = shown.Start.Offset
	}
	if from < to {
		n.Splice(from, to, "")
	}
}

// rebalance makes every space around a point show, with ordinary ones where it can, so that lines still wrap.
func rebalance(p dom.Point) {
	start, end := spacesAround(p)
	if start == end {
		return
	}
	n := p.Node
	count := infra.Length16(n.Data()[start:end])
	atStart, atEnd := start == 0 && !followsWord(n), end == len(n.Data())
	var balanced strings.Builder
	for i := range count {
		if count == 1 && atStart || count > 1 && i%2 == 0 || i == count-1 && atEnd {
			balanced.WriteString(noBreakSpace)
		} else {
			balanced.WriteByte(' ')
		}
	}
	if balanced.String() == n.Data()[start:end] {
		return
	}
	selection := n.Doc.Selection()
	anchor, focus := selection.Anchor(), selection.Focus()
	n.ReplaceData(start, end, balanced.String())
	selection.Set(anchor, focus) // the text is as long as it was
}

// followsWord reports whether a space at the start of a text node shows, because something other than a space is before it on its line.
func followsWord(n *dom.Node) bool {
	f := flowOf(blockAround(scopeOf(n), n))
	at := f.place(n.At(0))
	return at > 0 && !isCollapsible(f.text[at-1])
}
