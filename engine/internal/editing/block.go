package editing

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// The formats of whole paragraphs.

const (
	blockNames  = "address article aside blockquote dd div dl dt footer h1 h2 h3 h4 h5 h6 header hgroup main nav p pre section"
	indentStyle = "margin: 0 0 0 40px; border: none; padding: 0px;"
)

// keepingSelection makes a change that moves nodes and leaves the text as it was, and then selects the same text again.
func (r *region) keepingSelection(change func()) {
	if block := r.blockAround(r.at().Node); r.doc.Selection().IsCollapsed() && isEmpty(block) {
		r.settleCaret()
		r.holdLineOpen(r.at())
	}
	c := caretIn(r.host)
	change()
	r.dropLoosened()
	r.doc.Selection().Clear() // or a block that it was left in would count as a line
	f := flowOf(r.host)
	f.choose(min(c.anchor, len(f.text)), min(c.focus, len(f.text)))
}

// selectedLines returns a point at the start of each line that the selection touches.
func (r *region) selectedLines() (starts []dom.Point) {
	c := caretIn(r.host)
	from, to := c.ordered()
	from, _ = paragraphAround(c.text, from)
	for _, line := range c.runs {
		if line.kind == breakRun && (line.to == from || from < line.to && line.to < to) {
			starts = append(starts, line.End)
		}
	}
	return starts
}

// selectedParagraphs gives each line that the selection touches a block of its own, and returns those.
func (r *region) selectedParagraphs() (paragraphs []*dom.Node) {
	// From the last, since each change leaves the points before it alone.
	for _, start := range slices.Backward(r.selectedLines()) {
		paragraphs = append(paragraphs, r.paragraphAt(start))
	}
	slices.Reverse(paragraphs)
	return slices.Compact(paragraphs)
}

// paragraphAt returns the block of the line that starts at a point, making one if the line shares its block.
func (r *region) paragraphAt(start dom.Point) *dom.Node {
	block := r.blockAround(start.Node)
	if next := start.Node.ChildAt(start.Offset); isBlock(next) {
		return next
	}
	isShared := block == r.host || isCell(block) || block.Find(isBlock) != nil
	if !isShared && (block.Tag() == atom.Li || block.Tag() == atom.Pre || !strings.Contains(flowOf(block).text, "\n")) {
		return block
	}
	first, paragraph := splitAt(block, start), r.element(r.separator)
	if first == nil {
		paragraph.Append(r.element("br"))
		block.Append(paragraph)
		return paragraph
	}
	stop, ending := endOfLine(block, first)
	if stop == first {
		return block // the line is in a block that an inline element holds
	}
	wrap(first, stop, paragraph)
	if !isBlank(paragraph) {
		r.dropEnding(ending)
	}
	if isShared {
		return paragraph
	}
	block = isolateBlock(block, paragraph)
	unwrap(paragraph)
	return block
}

// isolateBlock is isolate for a block, without the halves that get only the white space of the markup.
func isolateBlock(block, n *dom.Node) *dom.Node {
	previous, next := block.PrevSibling, block.NextSibling
	part := isolate(block, n)
	for _, half := range [...]*dom.Node{part.PrevSibling, part.NextSibling} {
		if half != previous && half != next && isEmpty(half) {
			half.Remove()
		}
	}
	return part
}

// endOfLine cuts a block where the line that starts with its child first ends. It returns the child
// that then follows the line, and the br or the text with a last newline that ends it. Either may be nil.
func endOfLine(block, first *dom.Node) (stop, ending *dom.Node) {
	for n := first; n != nil; {
		switch {
		case !isShown(n):
		case n.Tag() == atom.Br:
			return splitAt(block, n.After()), n
		case isBlock(n):
			return splitAt(block, n.Before()), nil
		case n.IsText() && whiteSpaceOf(n) != style.Collapse && strings.Contains(n.Data(), "\n"):
			line, _, _ := strings.Cut(n.Data(), "\n")
			return splitAt(block, n.At(infra.Length16(line)+1)), n
		case !isReplaced(n) && !isIsland(n):
			n = n.Next(block)
			continue
		}
		n = n.NextAfterSubtree(block)
	}
	return nil, nil
}

// blockName reads the value of formatBlock, such as "H1" or "<h1>". It is "" for an element that is not a block.
func blockName(value string) string {
	name := infra.Lower(strings.TrimSuffix(strings.TrimPrefix(value, "<"), ">"))
	if !infra.HasToken(blockNames, name) {
		return ""
	}
	return name
}

func (r *region) formatParagraphs(edit Edit) {
	paragraphs := r.selectedParagraphs()
	unlists := !slices.ContainsFunc(paragraphs, func(n *dom.Node) bool { return r.listKind(n) != edit.Kind })
	for _, paragraph := range paragraphs {
		item := r.itemAround(paragraph)
		switch kind := edit.Kind; {
		case paragraph == r.host || isCell(paragraph) || !r.host.Contains(paragraph):
		case kind == formatBlock:
			r.setBlock(paragraph, blockName(edit.Text))
		case kind == indent && item != nil:
			mergeWithTwins(wrap(item, item.NextSibling, r.element(item.Parent.LocalName())))
		case kind == indent:
			quote := r.doc.NewElement(dom.HTML, "blockquote", dom.Attr{Key: "style", Val: indentStyle})
			mergeWithTwins(wrap(paragraph, paragraph.NextSibling, quote))
		case kind == outdent && item != nil, unlists:
			r.liftItem(item)
		case kind == outdent:
			r.liftQuote(paragraph)
		case kind == orderedList:
			r.enlist(paragraph, "ol")
		case kind == unorderedList:
			r.enlist(paragraph, "ul")
		default:
			setProperty(paragraph, "text-align", alignmentOf(kind))
		}
	}
}

func alignmentOf(kind Kind) string {
	return map[Kind]string{justifyLeft: "left", justifyCenter: "center", justifyRight: "right", justifyFull: "justify"}[kind]
}

func (r *region) setBlock(paragraph *dom.Node, name string) {
	switch {
	case isReplaced(paragraph) || isIsland(paragraph):
	case paragraph.Tag() == atom.Li && paragraph.FirstChild != nil:
		wrap(paragraph.FirstChild, nil, r.element(name))
	default:
		rename(paragraph, name)
	}
}

// itemAround returns the item that n is in, of a list that is inside the host, or nil.
func (r *region) itemAround(n *dom.Node) *dom.Node {
	return closest(r.host, n, func(n *dom.Node) bool { return n.Tag() == atom.Li && isList(n.Parent) && n.Parent != r.host })
}

// listKind returns the command that makes the list that n is in, or "".
func (r *region) listKind(n *dom.Node) Kind {
	switch item := r.itemAround(n); {
	case item == nil:
		return ""
	case item.Parent.Tag() == atom.Ol:
		return orderedList
	}
	return unorderedList
}

func (r *region) enlist(paragraph *dom.Node, name string) {
	item := r.itemAround(paragraph)
	switch {
	case item != nil:
		mergeWithTwins(rename(isolateBlock(item.Parent, item), name))
		return
	case paragraph.Tag() == atom.Div || paragraph.Tag() == atom.P:
		item = rename(paragraph, "li")
	default:
		item = wrap(paragraph, paragraph.NextSibling, r.element("li"))
	}
	mergeWithTwins(wrap(item, item.NextSibling, r.element(name)))
}

// liftItem takes an item out of its list: into the list around that, or else as a paragraph.
func (r *region) liftItem(item *dom.Node) {
	if item == nil || r.itemAround(item) != item {
		return
	}
	list := isolateBlock(item.Parent, item)
	if outer := list.Parent; outer != r.host && r.itemAround(outer) == outer {
		unwrap(isolateBlock(outer, list))
	}
	unwrap(list)
	switch {
	case isList(item.Parent):
	case isBlock(item.FirstChild) && item.FirstChild == item.LastChild:
		unwrap(item)
	default:
		rename(item, r.separator)
	}
}

func (r *region) liftQuote(paragraph *dom.Node) {
	switch quote := closest(r.host, paragraph, func(n *dom.Node) bool { return n.Tag() == atom.Blockquote }); quote {
	case nil:
	case paragraph:
		quote.RemoveAttr("style")
		rename(quote, r.separator)
	default:
		unwrap(isolateBlock(quote, paragraph))
	}
}
