package editing

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/style"
)

// Unit is how far the caret moves, named as in Selection.modify.
type Unit string

// The units.
const (
	Character         Unit = "character"
	Word              Unit = "word"
	Line              Unit = "line"
	Paragraph         Unit = "paragraph"
	LineBoundary      Unit = "lineboundary"
	ParagraphBoundary Unit = "paragraphboundary"
	DocumentBoundary  Unit = "documentboundary"
)

// caret is the selection, as two places in the flow of a field or of a node that holds it.
type caret struct {
	*flow
	anchor, focus int
}

func caretIn(root *dom.Node) caret {
	f := flowOf(root)
	anchor, focus := endsIn(root)
	return caret{f, f.place(anchor), f.place(focus)}
}

// endsIn returns the anchor and the focus of the selection that applies in a field or a node.
func endsIn(root *dom.Node) (anchor, focus dom.Point) {
	if !forms.IsTextField(root) {
		return root.Doc.Selection().Anchor(), root.Doc.Selection().Focus()
	}
	s := FieldSelectionOf(root)
	if s.Direction == "backward" {
		return root.At(s.End), root.At(s.Start)
	}
	return root.At(s.Start), root.At(s.End)
}

func (c caret) ordered() (from, to int) { return min(c.anchor, c.focus), max(c.anchor, c.focus) }

// setEnds selects between two points, which may be those of a field.
func setEnds(root *dom.Node, anchor, focus dom.Point) {
	if !forms.IsTextField(root) {
		root.Doc.Selection().Set(anchor, focus)
		return
	}
	s := FieldSelection{anchor.Offset, focus.Offset, "forward"}
	if focus.Offset < anchor.Offset {
		s = FieldSelection{focus.Offset, anchor.Offset, "backward"}
	}
	SelectInField(root, s)
}

func (f *flow) choose(anchor, focus int) {
	if s := f.span(min(anchor, focus), max(anchor, focus)); focus < anchor {
		setEnds(f.root, s.End, s.Start)
	} else {
		setEnds(f.root, s.Start, s.End)
	}
}

// scopeOf returns what a caret at a node cannot leave: its field, its editing host or its tree.
func scopeOf(n *dom.Node) *dom.Node {
	if forms.IsTextField(n) {
		return n
	}
	return cmp.Or(n.EditingHost(), n.Root())
}

// scope returns what holds the caret that keys move, or nil.
func scope(doc *dom.Document) *dom.Node {
	if target, selected := Target(doc), selectedRange(doc); target != nil || selected == nil {
		return target
	}
	return selectedRange(doc).Root()
}

// goalColumn is the x that moves by line keep to, for as long as the caret stays where the last one left it.
type goalColumn struct {
	x  float64
	at dom.Point
}

// Move is https://w3c.github.io/selection-api/#dom-selection-modify, which the keys that move the caret also follow.
func (e *Editor) Move(extend bool, d dom.Direction, unit Unit) {
	root := scope(e.doc)
	if root == nil {
		return
	}
	c := caretIn(root)
	from, to := c.ordered()
	switch {
	case !extend && unit == Character && from != to:
		c.focus = pick(d, from, to)
	case unit == Line:
		c.focus = e.nextLine(c, d)
	default:
		c.focus = c.moved(c.focus, d, unit)
	}
	if !extend {
		c.anchor = c.focus
	}
	c.choose(c.anchor, c.focus)
	if unit == Line {
		_, e.goal.at = endsIn(root)
	}
}

func pick[T any](d dom.Direction, backward, forward T) T {
	if d == dom.Forward {
		return forward
	}
	return backward
}

// Rightward returns the direction in which the caret goes when it moves to the right.
func Rightward(doc *dom.Document) dom.Direction {
	n := scope(doc)
	if n != nil && !forms.IsTextField(n) {
		n = blockAround(n, doc.Selection().Focus().Node)
	}
	if n.IsElement() {
		if s := layout.Of(doc).Style(n, style.NoPseudo); s != nil && s.IsRTL() {
			return dom.Backward
		}
	}
	return dom.Forward
}

func (f *flow) moved(at int, d dom.Direction, unit Unit) int {
	start, end := paragraphAround(f.text, at)
	switch {
	case unit == Character:
		return nextCharacter(f.text, at, d)
	case unit == DocumentBoundary, unit == Word && forms.Masked(f.root): // the words of a password are not to be seen
		return pick(d, 0, len(f.text))
	case unit == Word:
		return nextWord(f.text, at, d)
	case unit == LineBoundary:
		stops := f.lineAround(at)
		return pick(d, stops[0], stops[len(stops)-1])
	case unit == Paragraph:
		beyond := pick(d, max(start-1, 0), min(end+1, len(f.text)))
		return f.nearestOn(f.lineAround(beyond), f.caretRect(at).X)
	case unit == ParagraphBoundary:
		return pick(d, start, end)
	}
	return at
}

// lineAround returns the places of the line that a place is on, as the text wraps.
func (f *flow) lineAround(at int) []int {
	stops, own := stopsAround(f.text, at), f.caretRect(at)
	first := sort.Search(len(stops)-1, func(i int) bool { return stops[i] >= at || f.caretRect(stops[i]).Bottom() > own.Y+own.Height/2 })
	stops = stops[first:]
	count := sort.Search(len(stops), func(i int) bool { return stops[i] > at && f.caretRect(stops[i]).Y > own.Y+own.Height/2 })
	return stops[:max(count, 1)]
}

func (f *flow) nearestOn(line []int, x float64) int {
	distances := make([]float64, 0, len(line))
	for _, at := range line {
		distances = append(distances, math.Abs(f.caretRect(at).X-x))
	}
	return line[slices.Index(distances, slices.Min(distances))]
}

func (e *Editor) nextLine(c caret, d dom.Direction) int {
	if _, focus := endsIn(c.root); focus != e.goal.at {
		e.goal.x = c.caretRect(c.focus).X
	}
	edge := c.moved(c.focus, d, LineBoundary)
	beyond := nextCharacter(c.text, edge, d)
	if beyond == edge {
		return edge
	}
	return c.nearestOn(c.lineAround(beyond), e.goal.x)
}

// doomed returns what an edit removes: the selection, or for a deletion at a caret what is beside it.
func (c caret) doomed(kind Kind) (from, to int) {
	from, to = c.ordered()
	if from != to || !kind.deletes() || kind == DeleteByCut {
		return from, to
	}
	d := dom.Direction(strings.HasSuffix(string(kind), "Forward"))
	other := nextCharacter(c.text, from, d)
	switch kind {
	case DeleteBackward:
		other = backspace(c.text, from)
	case DeleteWordBackward, DeleteWordForward:
		other = c.moved(from, d, Word)
	case DeleteLineBackward, DeleteLineForward:
		if edge := c.moved(from, d, LineBoundary); edge != from {
			other = edge
		}
	}
	return min(from, other), max(from, other)
}

// SelectContents selects all that is in a field or an element.
func SelectContents(n *dom.Node) {
	f := flowOf(n)
	f.choose(0, len(f.text))
}

// CollapseIn puts the caret at the start or the end of a field or an element.
func CollapseIn(n *dom.Node, d dom.Direction) {
	f := flowOf(n)
	at := pick(d, 0, len(f.text))
	f.choose(at, at)
}

// SelectAll selects all that is in the Target, or else in the document.
func SelectAll(doc *dom.Document) {
	if n := cmp.Or(Target(doc), doc.Body(), doc.Root()); n != nil {
		SelectContents(n)
	}
}

// HoldsSelection reports whether all of the document's selection is in n.
func HoldsSelection(n *dom.Node) bool {
	selected := selectedRange(n.Doc)
	return selected != nil && n.Contains(selected.CommonAncestor())
}

// Around returns the text of a field or an element in three parts: before the selection, in it, and after it.
// If the selection is elsewhere, all is before it.
func Around(n *dom.Node) (before, selected, after string) {
	if !forms.IsTextField(n) && !HoldsSelection(cmp.Or(n.EditingHost(), n)) {
		return flowOf(n).text, "", ""
	}
	c := caretIn(n)
	from, to := c.ordered()
	return c.text[:from], c.text[from:to], c.text[to:]
}
