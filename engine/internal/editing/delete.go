package editing

import (
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
)

// deleteBeside deletes the selection, or what a key takes from beside the caret.
func (r *region) deleteBeside(kind Kind) {
	c := caretIn(r.host)
	from, to := c.doomed(kind)
	if from == to {
		if item := r.blockAround(r.at().Node); kind == DeleteBackward && item != r.host && item.Tag() == atom.Li && isBlank(item) {
			r.keepingSelection(func() { r.liftItem(item) })
		}
		return
	}
	if s := c.span(from, to); c.anchor == c.focus && r.cellAround(s.Start.Node) != r.cellAround(s.End.Node) {
		return // a key does not join cells
	}
	r.remove(c.flow, from, to)
	r.tidy()
}

func (r *region) cellAround(n *dom.Node) *dom.Node { return closest(r.host, n, isCell) }

// remove takes out the text between two places, joins the lines at its ends, and leaves the caret there.
// What it empties stays until tidy, so that text typed over a bold word is bold.
func (r *region) remove(f *flow, from, to int) {
	doomed := dom.NewRange(f.span(from, to))
	r.dropCollapsed(doomed.End)
	r.dropCollapsed(doomed.Start)
	first, last := r.blockAround(doomed.Start.Node), r.blockAround(doomed.End.Node)
	joins := first != last && r.cellAround(first) == r.cellAround(last)
	r.loosened = append(r.loosened, doomed.Start.Node, doomed.End.Node)
	removeBetween(doomed.Span)
	r.moveTo(doomed.Start)
	if joins {
		r.joinLines(first, last, doomed.End)
	} else if first != last {
		r.holdLineOpen(doomed.End)
	}
}

// removeBetween is Range.Delete that leaves both ends where they are, and only empties the cells of a table that stays.
func removeBetween(s dom.Span) {
	var removed *dom.Node
	for _, n := range s.Nodes() {
		switch {
		case removed != nil && removed.Contains(n):
		case n.IsCharacterData() && (n == s.Start.Node || n == s.End.Node):
			if from, to := s.Covered(n); from < to {
				n.Splice(from, to, "")
			}
		case n.Contains(s.End.Node):
		case isCell(n):
			for n.FirstChild != nil {
				n.FirstChild.Remove()
			}
			n.Append(n.Doc.NewElement(dom.HTML, "br"))
		case !isTablePart(n) && n.Parent != nil:
			n.Remove()
			removed = n
		}
	}
}

// removeEmptied removes a block in which nothing shows, and those around it that are then the same.
func (r *region) removeEmptied(block *dom.Node) {
	for block != r.host && block.Parent != nil && !isTablePart(block) && isEmpty(block) && !block.Contains(r.at().Node) {
		parent := block.Parent
		block.Remove()
		block = parent
	}
}

// joinLines moves the line that starts at a point in the block last to the caret, in the block first.
func (r *region) joinLines(first, last *dom.Node, start dom.Point) {
	caret := dom.NewRange(r.at().Collapsed())
	line := r.takeLineAt(last, start)
	next := splitAt(first, caret.Start)
	if next != nil && next.Contains(caret.Start.Node) {
		caret.Set(next.Before().Collapsed())
	}
	end := r.element("br")
	line.Append(end)
	first.InsertBefore(line, next)
	r.moveTo(caret.Start)
	r.removeEmptied(last)
	if r.endsBlock(end.After()) { // or else the br keeps off the text that followed the block
		end.Remove()
	}
}

// takeLineAt takes out of a block the line that starts at a point, and drops what ended it.
func (r *region) takeLineAt(block *dom.Node, start dom.Point) (fragment *dom.Node) {
	fragment = r.doc.NewFragment()
	first := splitAt(block, start)
	if first == nil || isBlock(first) {
		return fragment
	}
	stop, ending := endOfLine(block, first)
	moveSiblings(first, stop, fragment, nil)
	r.dropEnding(ending)
	return fragment
}

// dropEnding removes what endOfLine found at the end of a line.
func (r *region) dropEnding(ending *dom.Node) {
	if ending.IsText() {
		ending.Splice(ending.Length()-1, ending.Length(), "")
		r.loosened = append(r.loosened, ending)
	} else if ending != nil {
		r.loosened = append(r.loosened, ending.Parent)
		ending.Remove()
	}
}
