package editing

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/style"
)

// hasParagraphs reports whether Enter at the caret makes a new block, and not only a new line.
func (r *region) hasParagraphs() bool {
	block := r.blockAround(r.at().Node)
	isBareInline := block == r.host && r.host.Style() != nil && r.host.Style().Display == style.Inline
	return IsRich(r.host) && !isBareInline && !isCell(block) && (block != r.host || block.Tag() != atom.P && !isHeading(block))
}

func (r *region) insertParagraph() {
	switch block := r.blockAround(r.at().Node); {
	case !r.hasParagraphs():
		r.insertLineBreak()
	case block != r.host && block.Tag() == atom.Li && isBlank(block):
		r.holdLineOpen(r.at())
		r.keepingSelection(func() { r.liftItem(block) })
	default:
		r.splitBlock()
	}
}

// splitBlock moves what follows the caret into a new block, with the caret, and returns that block.
func (r *region) splitBlock() *dom.Node {
	p := r.at()
	block := r.blockAround(p.Node)
	if block == r.host && r.startsLine(p) {
		r.holdLineOpen(p)
		r.keepingSelection(func() { block = r.paragraphAt(r.at()) })
		p = r.at()
	}
	r.loosened = append(r.loosened, p.Node)
	end, next := block.End(), r.element(r.separator)
	if block == r.host {
		if stop := nextBlock(block, p); stop != nil {
			end = stop.Before()
		}
	} else if after, _ := neighbour(block, p, dom.Forward); !isHeading(block) || after != nil && after.Tag() != atom.Br {
		next = emptyCopy(block)
	}
	rest := dom.NewRange(p.To(end))
	tail := rest.Extract()
	if block == r.host {
		block.InsertBefore(next, block.ChildAt(rest.Start.Offset))
	} else {
		block.Parent.InsertBefore(next, block.NextSibling)
	}
	next.Append(tail)
	r.enterCopies(next, block, p.Node)
	if block != r.host {
		r.holdLineOpen(p)
	}
	rebalance(p)
	rebalance(r.at())
	return next
}

// nextBlock returns the first child of parent after a point that is a block, or nil.
func nextBlock(parent *dom.Node, p dom.Point) *dom.Node {
	n := parent.ChildToward(p.Node)
	if p.Node == parent {
		n = parent.ChildAt(p.Offset)
	}
	for n != nil && !isBlock(n) {
		n = n.NextSibling
	}
	return n
}

// enterCopies puts the caret in the copies, at the start of next, of the nodes from block down to inner.
// Formats go on there, and links do not.
func (r *region) enterCopies(next, block, inner *dom.Node) {
	n := next
	for ; inner != block && n.FirstChild != nil; inner = inner.Parent {
		n = n.FirstChild
		if n.IsElement() {
			n.RemoveAttr("id")
		}
	}
	if anchor := closest(next, n, isLink); anchor != nil && isEmpty(anchor) {
		n = anchor.Parent
		anchor.Remove()
	}
	r.loosened = append(r.loosened, n)
	r.moveTo(n.At(0))
}

// insertLines inserts text, with a paragraph for each of its lines.
func (r *region) insertLines(text string) {
	lines := strings.Split(text, "\n")
	block := r.blockAround(r.at().Node)
	switch {
	case len(lines) == 1, (!r.hasParagraphs() || block.Tag() == atom.Pre) && whiteSpaceOf(r.at().Node) != style.Collapse:
		r.insertText(text)
	case !r.hasParagraphs():
		r.insertText(lines[0])
		for _, line := range lines[1:] {
			r.insertLineBreak()
			r.insertText(line)
		}
	default:
		r.insertText(lines[0])
		last := r.splitBlock()
		for _, line := range lines[1 : len(lines)-1] {
			r.insertLineBefore(last, line)
		}
		r.insertText(lines[len(lines)-1])
	}
}

func (r *region) insertLineBefore(next *dom.Node, line string) {
	if whiteSpaceOf(next) == style.Collapse {
		line = visibleSpaces(line)
	}
	block, content := emptyCopy(next), r.element("br")
	if line != "" {
		content = r.doc.NewText(line)
	}
	block.Append(content)
	next.Parent.InsertBefore(block, next)
	rebalance(content.At(0))
	rebalance(content.End())
}

// isBlockByTag is for nodes that are not yet in the document, and so have no style.
func isBlockByTag(n *dom.Node) bool {
	return isHeading(n) || isList(n) || slices.Contains([]atom.Atom{atom.P, atom.Div, atom.Li, atom.Dl, atom.Blockquote, atom.Pre,
		atom.Table, atom.Hr, atom.Figure, atom.Section, atom.Article, atom.Address, atom.Details}, n.Tag())
}

// insertMarkup inserts a fragment. A plain paragraph at either end joins the line that the caret is on.
func (r *region) insertMarkup(fragment *dom.Node) {
	nodes := slices.Collect(fragment.Children())
	if !slices.ContainsFunc(nodes, isBlockByTag) || !r.hasParagraphs() {
		r.insertInline(fragment)
		return
	}
	nodes = slices.DeleteFunc(nodes, func(n *dom.Node) bool { return n.IsText() && strings.TrimSpace(n.Data()) == "" && besideBlock(n) })
	block := r.blockAround(r.at().Node)
	if isBlank(block) {
		r.insertBlocks(nil, nodes, nil)
		return
	}
	head, nodes := r.takeLine(nodes, dom.Forward)
	if len(nodes) == 0 {
		r.insertInline(head)
		return
	}
	tail, nodes := r.takeLine(nodes, dom.Backward)
	r.insertBlocks(head, nodes, tail)
}

func besideBlock(n *dom.Node) bool { return isBlockByTag(n.PrevSibling) || isBlockByTag(n.NextSibling) }

// takeLine takes from one end of nodes what can join a line: inline nodes, or the contents of a plain paragraph. line may be nil.
func (r *region) takeLine(nodes []*dom.Node, d dom.Direction) (line *dom.Node, rest []*dom.Node) {
	line = r.doc.NewFragment()
	outermost := func() *dom.Node { return nodes[pick(d, len(nodes)-1, 0)] }
	drop := func() { nodes = pick(d, nodes[:len(nodes)-1], nodes[1:]) }
	if n := outermost(); (n.Tag() == atom.P || n.Tag() == atom.Div) && n.Find(isBlockByTag) == nil {
		moveSiblings(n.FirstChild, nil, line, nil)
		drop()
		return line, nodes
	}
	for len(nodes) > 0 && !isBlockByTag(outermost()) {
		line.InsertBefore(outermost(), pick(d, line.FirstChild, nil))
		drop()
	}
	if line.FirstChild == nil {
		return nil, nodes
	}
	return line, nodes
}

// insertBlocks splits the caret's line and puts blocks between the halves. head ends the first half and tail
// starts the second; either may be nil.
func (r *region) insertBlocks(head *dom.Node, blocks []*dom.Node, tail *dom.Node) {
	if head != nil {
		r.insertInline(head)
	}
	if !r.hasParagraphs() {
		for _, n := range blocks {
			r.insertInline(n)
		}
		return
	}
	second := r.splitBlock()
	if first := second.PrevSibling; head == nil && isBlock(first) && isBlank(first) {
		first.Remove()
	}
	for _, n := range blocks {
		second.Parent.InsertBefore(n, second)
	}
	if tail != nil {
		r.insertInline(tail)
	} else if last := second.PrevSibling; last != nil && last.Tag() != atom.Hr {
		if isBlank(second) {
			second.Remove()
		}
		CollapseIn(last, dom.Forward)
	}
}
