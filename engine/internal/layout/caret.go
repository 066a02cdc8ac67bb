package layout

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/font"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
)

// The geometry of places in a text node or a text field. Offsets count UTF-16 units of its data or value.

// setText is a Text box, and the text that it was made from.
type setText struct {
	*Box
	source string
}

func (v *View) textOf(n *dom.Node) (t setText, ok bool) {
	t.Box = v.BoxOf(n)
	if n.IsText() {
		t.source = n.Data()
	} else {
		t.source = forms.RawValue(n)
		for t.Box != nil && len(t.Children) > 0 {
			t.Box = t.Children[0]
		}
	}
	return t, t.Box != nil && t.Kind == Text && len(t.Fragments) > 0
}

// align goes through the source and what is shown of it side by side, until reached says so. It returns the two byte offsets.
func (t setText) align(reached func(source, shown int) bool) (source, shown int) {
	mode := t.Style.WhiteSpaceCollapse
	collapses := mode == "collapse" || mode == "preserve-breaks"
	for i, c := range t.source {
		next, size := utf8.DecodeRuneInString(t.shown[shown:])
		isSpace := c == ' ' || c == '\n' || c == '\t' || c == '\r'
		switch {
		case reached(i, shown):
			return i, shown
		case !collapses && c == '\r', collapses && isSpace && next != ' ' && next != c:
		case c == 'ß' && strings.HasPrefix(t.shown[shown:], "SS"):
			shown += len("SS")
		default:
			shown += size
		}
	}
	return len(t.source), shown
}

func (t setText) shownOffset(offset int) int {
	wanted := infra.Offset16(t.source, offset)
	_, shown := t.align(func(source, _ int) bool { return source >= wanted })
	return shown
}

// edge returns the x of a place in a fragment.
func (t setText) edge(f Fragment, shown int) float64 {
	advance := f.Width
	if shown < int(f.to) {
		before := t.shown[f.from:max(int(f.from), shown)]
		advance = min(f.Width, t.Style.Font.Width(before)+f.Justify*float64(strings.Count(before, " ")))
	}
	if f.RTL {
		return f.Right() - advance
	}
	return f.X + advance
}

// fragmentAt returns the fragment that holds a place, or else the nearest before it. Where a line wraps, that is the later line.
func (t setText) fragmentAt(shown int) Fragment {
	found := t.Fragments[0]
	for _, f := range t.Fragments {
		if int(f.from) <= shown && (f.from > found.from || int(found.from) > shown) {
			found = f
		}
	}
	return found
}

// lineAfter returns the caret on the empty line that follows a last newline, which has no fragment.
func (t setText) lineAfter() (caret Rect, exists bool) {
	caret, content := t.Fragments[len(t.Fragments)-1].Rect, t.enclosingBlock().ContentRect()
	caret.X, caret.Y, caret.Width = content.X, caret.Y+t.Style.UsedLineHeight(), 0
	if t.Style.IsRTL() {
		caret.X = content.Right()
	}
	return caret, strings.HasSuffix(t.shown, "\n")
}

// CaretRect returns a rectangle with no width at an offset, in the viewport's coordinates.
func (v *View) CaretRect(n *dom.Node, offset int) (caret Rect, ok bool) {
	t, ok := v.textOf(n)
	if !ok {
		return v.EmptyCaretRect(n)
	}
	shown := t.shownOffset(offset)
	caret, hasLineAfter := t.lineAfter()
	if !hasLineAfter || shown < len(t.shown) {
		f := t.fragmentAt(shown)
		caret = Rect{X: t.edge(f, shown), Y: f.Y, Height: f.Height}
	}
	return t.Matrix().Bounds(caret), true
}

// EmptyCaretRect returns where the caret is in an element that holds nothing.
func (v *View) EmptyCaretRect(element *dom.Node) (caret Rect, ok bool) {
	b := v.BoxOf(element)
	if b == nil || b.Kind >= Inline {
		return Rect{}, false
	}
	content := b.ContentRect()
	return b.Matrix().Bounds(Rect{X: content.X, Y: content.Y, Height: b.Style.UsedLineHeight()}), true
}

// TextRects returns what the text between two offsets covers on each line, in the viewport's coordinates.
func (v *View) TextRects(n *dom.Node, from, to int) (rects []Rect) {
	t, ok := v.textOf(n)
	if !ok {
		return nil
	}
	start, end := t.shownOffset(from), t.shownOffset(to)
	for _, f := range t.Fragments {
		if int(f.from) < end && start < max(int(f.to), int(f.from)+1) {
			a, b := t.edge(f, start), t.edge(f, end)
			rects = append(rects, t.Matrix().Bounds(Rect{X: min(a, b), Y: f.Y, Width: math.Abs(b - a), Height: f.Height}))
		}
	}
	if rects == nil {
		caret, _ := v.CaretRect(n, from)
		return []Rect{caret}
	}
	return rects
}

// SpanRects is https://drafts.csswg.org/cssom-view/#dom-range-getclientrects.
func (v *View) SpanRects(s dom.Span) (rects []Rect) {
	isWhole := func(n *dom.Node) bool { return !n.Contains(s.Start.Node) && !n.Contains(s.End.Node) }
	for _, n := range s.Nodes() {
		if n.IsText() {
			from, to := s.Covered(n)
			rects = append(rects, v.TextRects(n, from, to)...)
		} else if n.IsElement() && isWhole(n) && !isWhole(n.Parent) {
			rects = append(rects, v.ClientRects(n)...)
		}
	}
	return rects
}

// Distance returns how far a point is from r, for finding the nearest text: any on its line is nearer than all that is not.
func Distance(r Rect, x, y float64) float64 {
	const lineWeight = 1e6
	return lineWeight*max(r.Y-y, y-r.Bottom(), 0) + max(r.X-x, x-r.Right(), 0)
}

// OffsetAt returns the offset that is nearest to a point of the viewport. It is never inside a character.
func (v *View) OffsetAt(n *dom.Node, x, y float64) int {
	t, ok := v.textOf(n)
	if !ok {
		return 0
	}
	inverse, _ := t.Matrix().Inverse()
	x, y = inverse.Apply(x, y)
	if last, exists := t.lineAfter(); exists && y >= last.Y {
		return infra.Length16(t.source)
	}
	f := slices.MinFunc(t.Fragments, func(a, b Fragment) int {
		return cmp.Compare(Distance(a.Rect, x, y), Distance(b.Rect, x, y))
	})
	wanted := t.nearestStop(f, x)
	source, _ := t.align(func(_, shown int) bool { return shown >= wanted })
	return infra.Length16(t.source[:source])
}

func (t setText) nearestStop(f Fragment, x float64) (shown int) {
	text := t.shown[f.from:f.to]
	wraps := f.to > f.from && t.fragmentAt(int(f.to)).Baseline != f.Baseline
	if wraps {
		text = strings.TrimSuffix(text, " ") // the place after it is on the next line
	}
	stops := append([]int{0}, font.Graphemes(text)...)
	edge := func(i int) float64 { return t.edge(f, int(f.from)+stops[i]) }
	nearest := sort.Search(len(stops)-1, func(i int) bool { return x < (edge(i)+edge(i+1))/2 != f.RTL })
	return int(f.from) + stops[nearest]
}
