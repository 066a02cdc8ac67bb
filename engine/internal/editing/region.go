package editing

import (
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// region is one edit in an editing host that holds the selection. The markup that it leaves is Chromium's where pages depend on that.
type region struct {
	*Editor
	host     *dom.Node
	loosened []*dom.Node // nodes that may have been left empty
}

func (e *Editor) regionOf(host *dom.Node) *region { return &region{Editor: e, host: host} }

func (r *region) at() dom.Point                     { return r.doc.Selection().Range().Start }
func (r *region) moveTo(p dom.Point)                { r.doc.Selection().Collapse(p) }
func (r *region) blockAround(n *dom.Node) *dom.Node { return blockAround(r.host, n) }
func (r *region) element(name string) *dom.Node     { return r.doc.NewElement(dom.HTML, name) }

func (r *region) apply(edit Edit) {
	switch kind := edit.Kind; {
	case kind.deletes():
		r.deleteBeside(kind)
	case kind.Inserts(), kind == insertRule, kind == insertImage:
		r.insert(edit)
	default:
		r.format(edit)
	}
}

func (r *region) insert(edit Edit) {
	formats := r.pending.take(r.doc)
	r.clearSelection()
	switch {
	case edit.Kind == InsertParagraph:
		r.insertParagraph()
	case edit.Kind == InsertLineBreak:
		r.insertLineBreak()
	case edit.Kind == insertRule:
		r.insertBlocks(nil, []*dom.Node{r.element("hr")}, nil)
	case edit.Kind == insertImage:
		r.insertInline(r.doc.NewElement(dom.HTML, "img", dom.Attr{Key: "src", Val: edit.Text}))
	case edit.Markup != nil && IsRich(r.host):
		r.insertMarkup(edit.Markup)
	default:
		r.insertLines(infra.NormalizeNewlines(edit.Text))
	}
	r.tidy()
	if edit.Kind == InsertText && !strings.Contains(edit.Text, "\n") {
		r.formatTyped(edit.Text, formats)
	} else {
		r.pending = pendingFormats{endsOf(r.doc), formats}
	}
}

// clearSelection leaves a caret where what was selected began.
func (r *region) clearSelection() {
	if !r.doc.Selection().IsCollapsed() {
		c := caretIn(r.host)
		if from, to := c.ordered(); from < to {
			r.remove(c.flow, from, to)
			return
		}
	}
	r.settleCaret()
	r.dropCollapsed(r.at())
}

// settleCaret moves the caret to the one point that stands for its place: next to what precedes it.
func (r *region) settleCaret() {
	f := flowOf(r.blockAround(r.at().Node))
	if p := f.before(f.place(r.at())); p != r.at() || !r.doc.Selection().IsCollapsed() {
		r.moveTo(p)
	}
}

// tidy ends an edit: what it emptied goes, and the caret's line stays open.
func (r *region) tidy() {
	r.holdLineOpen(r.at())
	r.dropLoosened()
	rebalance(r.at())
	r.settleCaret()
	if n := r.at().Node; n.IsText() && n.NextSibling.IsText() {
		n.JoinNext()
	}
	rebalance(r.at())
}

func (r *region) dropLoosened() {
	for _, n := range r.loosened {
		for n != r.host && n.Parent != nil && !isBlock(n) && n.Length() == 0 && n.Tag() != atom.Br && !isReplaced(n) {
			parent := n.Parent
			n.Remove()
			n = parent
		}
	}
	r.loosened = nil
}

func (r *region) startsLine(p dom.Point) bool {
	n, text := neighbour(r.blockAround(p.Node), p, dom.Backward)
	return n == nil || n.Tag() == atom.Br || isBlock(n) || strings.HasSuffix(text, "\n")
}

// endsBlock reports whether nothing follows a point before a block begins or ends.
func (r *region) endsBlock(p dom.Point) bool {
	n, _ := neighbour(r.blockAround(p.Node), p, dom.Forward)
	return n == nil || isBlock(n)
}

// holdLineOpen puts a br at a point whose line would otherwise have no height.
func (r *region) holdLineOpen(p dom.Point) {
	if !r.startsLine(p) || !r.endsBlock(p) {
		return
	}
	_, before := neighbour(r.blockAround(p.Node), p, dom.Backward)
	if before != "" && p.Node.IsText() {
		p.Node.Splice(p.Offset, p.Offset, "\n")
	} else {
		r.put(r.element("br"), p)
	}
}

// put inserts a node at a point, and leaves the caret before it if it was there.
func (r *region) put(n *dom.Node, p dom.Point) {
	parent := p.Node
	if parent.IsCharacterData() {
		parent = parent.Parent
	}
	isCaret, next := p == r.at(), splitAt(parent, p)
	parent.InsertBefore(n, next)
	if isCaret && n.Parent != nil {
		r.moveTo(n.Before())
	}
}

// openLine readies the caret for something that shows: a link does not grow at its edges, and an empty line loses its br.
func (r *region) openLine() {
	p := r.at()
	if anchor := closest(r.blockAround(p.Node), p.Node, isLink); anchor != nil {
		if next, _ := neighbour(anchor, p, dom.Forward); next == nil && p.To(anchor.End()).Text() == "" {
			r.moveTo(anchor.After())
		} else if anchor.At(0).To(p).Text() == "" && r.startsLine(p) {
			r.moveTo(anchor.Before())
		}
	}
	p = r.at()
	if !r.startsLine(p) {
		return
	}
	switch next, text := neighbour(r.blockAround(p.Node), p, dom.Forward); {
	case next.Tag() == atom.Br && r.endsBlock(next.After()):
		r.loosened = append(r.loosened, next.Parent)
		next.Remove()
	case text == "\n" && r.endsBlock(next.End()):
		r.loosened = append(r.loosened, next)
		next.Splice(next.Length()-1, next.Length(), "")
	}
}

func isLink(n *dom.Node) bool { return n.Tag() == atom.A && n.HasAttr("href") }

// textAtCaret returns a point in a text node at the caret, making one if need be.
func (r *region) textAtCaret() dom.Point {
	p := r.at()
	if p.Node.IsText() {
		return p
	}
	if previous := p.Node.ChildAt(p.Offset - 1); p.Offset > 0 && previous.IsText() {
		return previous.End()
	}
	if next := p.Node.ChildAt(p.Offset); next.IsText() {
		return next.At(0)
	}
	text := r.doc.NewText("")
	r.put(text, p)
	return text.At(0)
}

func (r *region) insertText(text string) {
	if text == "" {
		return
	}
	r.openLine()
	p := r.textAtCaret()
	if whiteSpaceOf(p.Node) == style.Collapse {
		text = visibleSpaces(text)
	}
	p.Node.Splice(p.Offset, p.Offset, text)
	r.moveTo(p.Node.At(p.Offset + infra.Length16(text)))
	rebalance(p)
	rebalance(r.at())
}

// visibleSpaces keeps the runs of spaces inside a text from collapsing.
func visibleSpaces(text string) string {
	text = strings.ReplaceAll(text, "\t", "    ")
	text = strings.ReplaceAll(text, "  ", noBreakSpace+" ")
	return strings.ReplaceAll(text, "  ", " "+noBreakSpace) // the last of an odd number
}

// insertInline inserts a node or a fragment that holds no block, and leaves the caret after it.
func (r *region) insertInline(n *dom.Node) {
	last := n
	if n.Type == dom.FragmentNode {
		last = n.LastChild
	}
	if last == nil {
		return
	}
	r.openLine()
	r.put(n, r.at())
	if !r.host.Contains(last) {
		return // a custom element has moved itself
	}
	if previous := last.PrevSibling; previous.IsText() && last.IsText() {
		r.moveTo(last.End())
		previous.JoinNext()
		return
	}
	r.moveTo(last.After())
}

func (r *region) insertLineBreak() {
	if whiteSpaceOf(r.at().Node) != style.Collapse {
		r.insertText("\n")
		return
	}
	br := r.element("br")
	r.put(br, r.at())
	r.moveTo(br.After())
	if br.PrevSibling.IsText() {
		rebalance(br.PrevSibling.End())
	}
	if br.NextSibling.IsText() {
		rebalance(br.NextSibling.At(0))
	}
}
