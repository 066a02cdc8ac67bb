package editing

import (
	"sort"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// object stands in a flow for something that the caret passes in one step, such as an image.
const object = "\ufffc"

// flow is the text that a person sees in a field or under a node. A place in it is a byte offset.
// It holds until the tree changes.
type flow struct {
	root *dom.Node
	text string
	runs []run // they cover the text, and the first opens the first line
}

type runKind uint8

const (
	textRun runKind = iota
	objectRun
	breakRun // a newline that the markup makes, from the end of one line to the start of the next
)

// run is a stretch of a flow, and where it is in the tree. In a field, a point is the field and an offset in its value.
type run struct {
	dom.Span
	kind     runKind
	from, to int
	node     *dom.Node // the object
	edge     dom.Point // of a break: the last point that belongs to the line before
	isWide   bool      // the break follows a p element
}

func flowOf(root *dom.Node) *flow {
	opening := run{Span: root.At(0).Collapsed(), kind: breakRun}
	if forms.IsTextField(root) {
		value := forms.RawValue(root)
		all := run{Span: root.At(0).To(root.At(infra.Length16(value))), to: len(value)}
		return &flow{root, value, []run{opening, all}}
	}
	b := flowBuilder{editable: root.IsEditable()}
	b.addChildren(root)
	if b.runs == nil {
		b.runs = []run{opening}
	}
	return &flow{root, string(b.text), b.runs}
}

type flowBuilder struct {
	editable bool
	text     []byte
	runs     []run
	inLine   bool
	space    dom.Span // collapsed white space that shows if something follows on its line
	ending   run      // the break that is due before the next line
	endedBy  *dom.Node
}

// add appends something that shows, after the break or the space that is due.
func (b *flowBuilder) add(r run, text string) {
	b.openLine(r.Start)
	b.flushSpace()
	b.appendRun(r, text)
}

func (b *flowBuilder) flushSpace() {
	if b.space.Start.Node != nil {
		b.appendRun(run{Span: b.space}, " ")
		b.space = dom.Span{}
	}
}

func (b *flowBuilder) appendRun(r run, text string) {
	r.from = len(b.text)
	b.text = append(b.text, text...)
	r.to = len(b.text)
	if n := len(b.runs); n > 0 && r.kind == textRun && b.runs[n-1].kind == textRun && b.runs[n-1].End == r.Start {
		b.runs[n-1].End, b.runs[n-1].to = r.End, r.to
		return
	}
	b.runs = append(b.runs, r)
}

func (b *flowBuilder) openLine(at dom.Point) {
	switch {
	case b.inLine:
	case b.runs == nil:
		b.appendRun(run{Span: at.Collapsed(), kind: breakRun}, "")
	default:
		b.ending.End = at
		b.appendRun(b.ending, "\n")
	}
	b.inLine = true
}

// endLine closes the line at a br, a kept newline or the edge of a block.
func (b *flowBuilder) endLine(edge dom.Point, by *dom.Node) {
	if b.inLine {
		b.ending = run{Span: b.runs[len(b.runs)-1].End.Collapsed(), kind: breakRun, edge: edge}
	} else if b.endedBy != nil && !isBlock(b.endedBy) {
		b.ending.edge = edge // a last br opens no line, so what follows it is still on the line before
	}
	b.ending.isWide = b.ending.isWide || by.Tag() == atom.P && edge.Node == by
	b.inLine, b.space, b.endedBy = false, dom.Span{}, by
}

func (b *flowBuilder) addChildren(parent *dom.Node) (count int) {
	for n := range parent.Children() {
		extent := parent.At(count).To(parent.At(count + 1))
		count++
		switch {
		case !isShown(n):
		case n.IsText():
			b.addText(n)
		case n.Tag() == atom.Br:
			if previous := n.PrevSibling; previous == b.endedBy && previous.IsText() {
				b.openLine(previous.End()) // after a kept newline
			}
			b.openLine(extent.Start)
			b.endLine(extent.Start, n)
		case isBlock(n):
			b.addBlock(n, extent)
		case b.isObject(n):
			b.add(run{Span: extent, kind: objectRun, node: n}, object)
		default:
			b.addChildren(n)
		}
	}
	return count
}

func (b *flowBuilder) isObject(n *dom.Node) bool { return isReplaced(n) || b.editable && isIsland(n) }

func (b *flowBuilder) addBlock(n *dom.Node, extent dom.Span) {
	b.endLine(extent.Start, n)
	if b.isObject(n) {
		b.add(run{Span: extent, kind: objectRun, node: n}, object)
		b.endLine(extent.End, n)
		return
	}
	runs := len(b.runs)
	count := b.addChildren(n)
	if len(b.runs) == runs && b.editable && holdsSelection(n) {
		b.openLine(n.At(0)) // a page may put the caret in a block that nothing holds open
	}
	b.endLine(n.At(count), n)
}

func holdsSelection(n *dom.Node) bool { return n.Contains(n.Doc.Selection().Focus().Node) }

func (b *flowBuilder) addText(n *dom.Node) {
	mode, data, offset := whiteSpaceOf(n), n.Data(), 0
	isSpecial := func(c byte) bool { return c == '\n' || mode != style.Preserve && isCollapsible(c) }
	for len(data) > 0 {
		size := 1
		for !isSpecial(data[0]) && size < len(data) && !isSpecial(data[size]) {
			size++
		}
		piece := n.At(offset).To(n.At(offset + infra.Length16(data[:size])))
		switch {
		case !isSpecial(data[0]):
			b.add(run{Span: piece}, data[:size])
		case data[0] == '\n' && mode != style.Collapse:
			b.openLine(piece.Start)
			b.endLine(piece.Start, n)
		case b.inLine && b.space.Start.Node == nil:
			b.space = piece
		}
		data, offset = data[size:], piece.End.Offset
	}
}

func (f *flow) pointIn(r run, at int) dom.Point {
	return r.Start.Node.At(r.Start.Offset + infra.Length16(f.text[r.from:at]))
}

// before returns the point for a place that is next to what precedes it.
func (f *flow) before(at int) dom.Point {
	r := f.runs[sort.Search(len(f.runs)-1, func(i int) bool { return f.runs[i].to >= at })]
	if r.kind == textRun {
		return f.pointIn(r, at)
	}
	return r.End
}

// runAfter returns the run that holds what follows a place.
func (f *flow) runAfter(at int) (r run, exists bool) {
	i := sort.Search(len(f.runs), func(i int) bool { return f.runs[i].to > at })
	if i == len(f.runs) {
		return run{}, false
	}
	return f.runs[i], true
}

// after returns the point for a place that is next to what follows it.
func (f *flow) after(at int) dom.Point {
	switch r, exists := f.runAfter(at); {
	case !exists:
		return f.before(at)
	case r.kind == textRun:
		return f.pointIn(r, at)
	default:
		return r.Start
	}
}

// span returns the least of the tree that holds the text between two places.
func (f *flow) span(from, to int) dom.Span {
	if from == to {
		return f.before(from).Collapsed()
	}
	return f.after(from).To(f.before(to))
}

// place returns where in the flow a point of the tree is.
func (f *flow) place(p dom.Point) int {
	i := sort.Search(len(f.runs), func(i int) bool { return f.runs[i].End.Compare(p) >= 0 })
	if i == len(f.runs) {
		return len(f.text)
	}
	switch r := f.runs[i]; {
	case r.kind == textRun && r.Start.Node == p.Node:
		return r.from + infra.Offset16(f.text[r.from:r.to], p.Offset-r.Start.Offset)
	case r.kind == breakRun && i > 0 && p.Compare(r.edge) > 0, r.End == p:
		return r.to
	default:
		return r.from
	}
}

// readable returns the text between two places as it is copied: without objects, and with a blank line after a paragraph.
func (f *flow) readable(from, to int) string {
	var text []byte
	for _, r := range f.runs {
		if start, end := max(r.from, from), min(r.to, to); start < end && r.kind != objectRun {
			text = append(text, f.text[start:end]...)
			if r.isWide {
				text = append(text, '\n')
			}
		}
	}
	return string(text)
}
