package editing

import (
	"math"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/style"
)

// Where places are on the screen, and what the pointer selects. Coordinates are those of the document's viewport.

func (f *flow) view() *layout.View { return layout.Of(f.root.Doc) }

func (f *flow) caretRect(at int) geom.Rect {
	p := f.after(at)
	if p.Node.IsText() || forms.IsTextField(p.Node) {
		rect, _ := f.view().CaretRect(p.Node, p.Offset)
		return rect
	}
	r, _ := f.runAfter(at)
	next := p.Node.ChildAt(p.Offset)
	if next != nil && (next == r.node || next.Tag() == atom.Br) {
		rect := f.view().BoundingRect(next)
		return geom.Rect{X: rect.X, Y: rect.Y, Height: rect.Height}
	}
	if p.Offset > 0 {
		rect := f.view().BoundingRect(p.Node.ChildAt(p.Offset - 1))
		return geom.Rect{X: rect.Right(), Y: rect.Y, Height: rect.Height}
	}
	rect, _ := f.view().EmptyCaretRect(p.Node)
	return rect
}

// CaretRect returns where the caret is drawn at a point, which may be one of a field.
func CaretRect(p dom.Point) geom.Rect {
	f := flowUnder(p.Node)
	return f.caretRect(f.place(p))
}

// rectsOf returns what a run covers. For a break that is the caret on the line that it opens, if that line is empty.
func (f *flow) rectsOf(r run) []geom.Rect {
	switch {
	case r.kind == textRun:
		return f.view().TextRects(r.Start.Node, r.Start.Offset, r.End.Offset)
	case r.kind == objectRun:
		return f.view().ClientRects(r.node)
	case r.to == len(f.text) || f.text[r.to] == '\n':
		return []geom.Rect{f.caretRect(r.to)}
	}
	return nil
}

// placeAt returns the place that is nearest to a point.
func (f *flow) placeAt(x, y float64) int {
	if forms.IsTextField(f.root) {
		return f.place(f.root.At(f.view().OffsetAt(f.root, x, y)))
	}
	nearest, box, least := f.runs[0], geom.Rect{}, math.Inf(1)
	var measured *dom.Node
	for _, r := range f.runs {
		var rects []geom.Rect
		if r.kind != textRun {
			rects = f.rectsOf(r)
		} else if r.Start.Node != measured { // once for all the runs of a text node
			measured = r.Start.Node
			rects = f.view().ClientRects(measured)
		}
		for _, rect := range rects {
			if distance := layout.Distance(rect, x, y); distance < least {
				nearest, box, least = r, rect, distance
			}
		}
	}
	switch n := nearest.Start.Node; {
	case nearest.kind == textRun:
		return f.place(n.At(f.view().OffsetAt(n, x, y)))
	case x < box.X+box.Width/2 && nearest.kind == objectRun:
		return nearest.from
	}
	return nearest.to
}

// flowUnder returns the flow in which to look for a point that is over an element.
func flowUnder(element *dom.Node) *flow {
	root := scopeOf(element)
	if forms.IsTextField(root) {
		return flowOf(root)
	}
	for block := blockAround(root, element); ; block = blockAround(root, block.Parent) {
		if f := flowOf(block); block == root || f.text != "" || f.runs[0].End != block.At(0) || block.IsEditable() {
			return f
		}
	}
}

// PointAt returns where the caret would go for a point that is over an element. In a field, its node is the field.
func PointAt(element *dom.Node, x, y float64) dom.Point {
	f := flowUnder(element)
	at := f.placeAt(x, y)
	if x > f.caretRect(at).X {
		return f.after(at)
	}
	return f.before(at)
}

// Grip is where the pointer went down, from which a drag selects.
type Grip struct {
	root  *dom.Node
	first dom.Span // what the press selected
	count int
}

// unitAt returns what so many clicks select at a point: a caret, a word or a paragraph.
func unitAt(element *dom.Node, x, y float64, count int) dom.Span {
	f := flowUnder(element)
	at := f.placeAt(x, y)
	switch {
	case count < 2:
		return f.before(at).Collapsed()
	case count > 2 || forms.Masked(f.root):
		return f.span(paragraphAround(f.text, at))
	}
	return f.span(wordAround(f.text, at))
}

// IsSelectable reports whether pressing on an element moves the selection, which a toolbar must not.
func IsSelectable(element *dom.Node) bool {
	if forms.IsTextField(element) || element.IsEditable() {
		return true
	}
	view := layout.Of(element.Doc)
	for n := element; n.IsElement(); n = n.FlatParent() {
		if n.Tag() == atom.Button || n.Tag() == atom.Select || n.Tag() == atom.Input || n.Tag() == atom.Img {
			return false
		}
		if _, isLink := n.Href(); isLink {
			return false
		}
		for _, property := range [...]string{"user-select", "-webkit-user-select"} {
			if value := view.ComputedValue(n, style.NoPseudo, property); value != "" && value != "auto" {
				return value != "none"
			}
		}
	}
	return true
}

// Press selects as the pointer does when it goes down on an element for the count'th time in a row.
// With extend it keeps the anchor. It returns nil if the element has gone.
func Press(element *dom.Node, x, y float64, count int, extend bool) *Grip {
	if !element.IsRendered() {
		return nil
	}
	grip := &Grip{root: scopeOf(element), first: unitAt(element, x, y, count), count: count}
	if anchor, _ := endsIn(grip.root); extend && anchor.Node != nil && grip.root.Contains(anchor.Node) {
		grip.first = anchor.Collapsed()
		grip.Drag(element, x, y)
	} else if grip.first.End.Node.Type == dom.DocumentNode {
		element.Doc.Selection().Clear() // the page has no text
	} else {
		setEnds(grip.root, grip.first.Start, grip.first.End)
	}
	return grip
}

// Drag selects from the grip to a point that is over an element. It stays in the field or region in which it began.
func (g *Grip) Drag(element *dom.Node, x, y float64) {
	if !g.holds(g.first.Start) || !g.holds(g.first.End) {
		return
	}
	if !g.root.Contains(element) || scopeOf(element) != g.root {
		if !g.root.IsElement() {
			return
		}
		element = g.root
	}
	if now := unitAt(element, x, y, g.count); now.Start.Compare(g.first.Start) < 0 {
		setEnds(g.root, g.first.End, now.Start)
	} else {
		setEnds(g.root, g.first.Start, now.End)
	}
}

// holds reports whether a point has survived what the page did since the press.
func (g *Grip) holds(p dom.Point) bool {
	return p.Node.IsConnected() && g.root.Contains(p.Node) && (forms.IsTextField(p.Node) || p.Check() == nil)
}

// Marks returns what to draw of a document's selection: the rectangles that it covers, or a caret where text can be typed.
func Marks(doc *dom.Document) (root *dom.Node, rects []geom.Rect, isCaret bool) {
	root = scope(doc)
	if root == nil || !forms.IsTextField(root) && doc.Selection().IsCollapsed() && !root.FlatContains(doc.Focused) {
		return nil, nil, false
	}
	c := caretIn(root)
	from, to := c.ordered()
	if from == to {
		if forms.ReadWrite(root) {
			rects = append(rects, c.caretRect(from))
		}
		return root, rects, true
	}
	for _, r := range c.runs {
		if start, end := max(r.from, from), min(r.to, to); start < end && r.kind != breakRun {
			r.Span = c.span(start, end)
			rects = append(rects, c.rectsOf(r)...)
		}
	}
	return root, rects, false
}
