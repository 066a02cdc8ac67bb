package dom

// Selection is https://w3c.github.io/selection-api/#dfn-selection. A text field keeps its own, in its Control.
type Selection struct {
	doc       *Document
	current   *Range
	backwards bool
}

// Selection returns the document's selection.
func (d *Document) Selection() *Selection {
	if d.selection == nil {
		d.selection = &Selection{doc: d}
	}
	return d.selection
}

// Range returns what is selected, or nil.
func (s *Selection) Range() *Range { return s.current }

// IsBackwards reports whether the focus is before the anchor.
func (s *Selection) IsBackwards() bool { return s.backwards }

// Anchor returns the end that stays when the selection is extended. It is zero if nothing is selected.
func (s *Selection) Anchor() Point { return s.end(s.backwards) }

// Focus returns the end that moves.
func (s *Selection) Focus() Point { return s.end(!s.backwards) }

func (s *Selection) end(last bool) Point {
	switch {
	case s.current == nil:
		return Point{}
	case last:
		return s.current.End
	}
	return s.current.Start
}

// IsCollapsed reports whether the selection is a caret, or absent.
func (s *Selection) IsCollapsed() bool { return s.current == nil || s.current.IsCollapsed() }

func (s *Selection) use(r *Range, backwards bool) {
	anchor, focus := s.Anchor(), s.Focus()
	if s.current != nil {
		s.current.selection = nil
	}
	if r != nil {
		r.selection = s
	}
	s.current, s.backwards = r, backwards
	if s.Anchor() != anchor || s.Focus() != focus {
		s.doc.Node.SelectionChanged()
	}
}

func (s *Selection) canHold(n *Node) bool { return n.Doc == s.doc && n.connected }

func (s *Selection) rangeMoved() {
	if s.canHold(s.current.Start.Node) {
		s.doc.Node.SelectionChanged()
	} else {
		s.Clear()
	}
}

// Clear selects nothing.
func (s *Selection) Clear() { s.use(nil, false) }

// Add is https://w3c.github.io/selection-api/#dom-selection-addrange.
func (s *Selection) Add(r *Range) {
	if s.current == nil && s.canHold(r.Start.Node) {
		s.use(r, false)
	}
}

// Set is https://w3c.github.io/selection-api/#dom-selection-setbaseandextent.
func (s *Selection) Set(anchor, focus Point) {
	switch {
	case !s.canHold(anchor.Node) || !s.canHold(focus.Node):
	case anchor.Node.Root() != focus.Node.Root():
		s.use(NewRange(focus.Collapsed()), false)
	case focus.Compare(anchor) < 0:
		s.use(NewRange(focus.To(anchor)), true)
	default:
		s.use(NewRange(anchor.To(focus)), false)
	}
}

// Collapse puts the caret at a point.
func (s *Selection) Collapse(p Point) { s.Set(p, p) }

// Contains is https://w3c.github.io/selection-api/#dom-selection-containsnode.
func (s *Selection) Contains(n *Node, inPart bool) bool {
	if s.current == nil || !s.current.Intersects(n) {
		return false
	}
	return inPart || s.current.Side(n.At(0)) == 0 && s.current.Side(n.End()) == 0
}

// SelectionChanged tells the page that the selection of a document node or a text field has changed.
func (n *Node) SelectionChanged() {
	if tell := n.Doc.World.OnSelectionChange; tell != nil {
		tell(n)
	}
}
