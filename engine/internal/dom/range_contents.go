package dom

import "strings"

// Text is https://dom.spec.whatwg.org/#dom-range-stringifier.
func (s Span) Text() string {
	var text strings.Builder
	for _, n := range s.Nodes() {
		if n.IsText() {
			text.WriteString(n.Substring(s.Covered(n)))
		}
	}
	return text.String()
}

// parts sorts the children of a span's common ancestor by how much of each it holds.
type parts struct {
	first, last *Node // those that it holds in part, or nil
	whole       []*Node
}

func (s Span) parts(common *Node) (p parts) {
	child, stop := common.ChildAt(s.Start.Offset), common.ChildAt(s.End.Offset)
	if s.Start.Node != common {
		p.first = common.ChildToward(s.Start.Node)
		child = p.first.NextSibling
	}
	if s.End.Node != common {
		p.last = common.ChildToward(s.End.Node)
		stop = p.last
	}
	for ; child != nil && child != stop; child = child.NextSibling {
		p.whole = append(p.whole, child)
	}
	return p
}

// CheckContents fails for a span that can be neither cloned nor extracted.
func (s Span) CheckContents() error {
	if common := s.CommonAncestor(); common.Type == DocumentNode {
		for _, n := range s.parts(common).whole {
			if n.Type == DoctypeNode {
				return hierarchyError("the range holds a doctype")
			}
		}
	}
	return nil
}

// Clone is https://dom.spec.whatwg.org/#concept-range-clone.
func (s Span) Clone() *Node { return s.contents(false) }

// contents copies what is in a span, or with take moves it, into a fragment.
func (s Span) contents(take bool) *Node {
	fragment, common := s.Start.Node.Doc.NewFragment(), s.CommonAncestor()
	if s.IsCollapsed() {
		return fragment
	}
	if common.IsCharacterData() {
		fragment.appendPart(common, s, take)
		return fragment
	}
	p := s.parts(common)
	if p.first != nil {
		fragment.appendPart(p.first, s.Start.To(p.first.End()), take)
	}
	for _, n := range p.whole {
		if !take {
			n = n.Clone(n.Doc, true)
		}
		fragment.Append(n)
	}
	if p.last != nil {
		fragment.appendPart(p.last, p.last.At(0).To(s.End), take)
	}
	return fragment
}

// appendPart appends a copy of source that holds only part of it.
func (n *Node) appendPart(source *Node, part Span, take bool) {
	clone := source.Clone(source.Doc, false)
	n.Append(clone)
	if !source.IsCharacterData() {
		clone.Append(part.contents(take))
		return
	}
	clone.SetData(source.Substring(part.Start.Offset, part.End.Offset))
	if take {
		source.Splice(part.Start.Offset, part.End.Offset, "")
	}
}

// remainder returns where a span is once its contents have gone.
func (s Span) remainder() Point {
	if common := s.CommonAncestor(); common != s.Start.Node {
		return common.ChildToward(s.Start.Node).After()
	}
	return s.Start
}

// Extract is https://dom.spec.whatwg.org/#concept-range-extract.
func (r *Range) Extract() *Node {
	rest := r.remainder()
	fragment := r.contents(true)
	r.Set(rest.Collapsed())
	return fragment
}

// Delete is https://dom.spec.whatwg.org/#dom-range-deletecontents.
func (r *Range) Delete() {
	rest := r.remainder()
	r.removeContents()
	r.Set(rest.Collapsed())
}

func (s Span) removeContents() {
	if s.IsCollapsed() {
		return
	}
	common := s.CommonAncestor()
	if common.IsCharacterData() {
		common.Splice(s.Start.Offset, s.End.Offset, "")
		return
	}
	p := s.parts(common)
	if p.first != nil {
		s.Start.To(p.first.End()).removeContents()
	}
	for _, n := range p.whole {
		n.Remove()
	}
	if p.last != nil {
		p.last.At(0).To(s.End).removeContents()
	}
}

// Insert is https://dom.spec.whatwg.org/#concept-range-insert.
func (r *Range) Insert(n *Node) error {
	start := r.Start.Node
	if start == n || start.IsCharacterData() && (!start.IsText() || start.Parent == nil) {
		return hierarchyError("nothing can be inserted at the start of the range")
	}
	parent, before := start, start.ChildAt(r.Start.Offset)
	if start.IsText() {
		parent, before = start.Parent, start
	}
	if err := parent.CheckInsert(n, before); err != nil {
		return err
	}
	if start.IsText() {
		before = start.SplitText(r.Start.Offset)
	}
	if before == n {
		before = n.NextSibling
	}
	n.Remove()
	parent.InsertBefore(n, before)
	switch {
	case !r.IsCollapsed():
	case before != nil && before.Parent == parent:
		r.SetEnd(before.Before())
	default:
		r.SetEnd(parent.End())
	}
	return nil
}

// Surround is https://dom.spec.whatwg.org/#dom-range-surroundcontents.
func (r *Range) Surround(wrapper *Node) error {
	common := r.CommonAncestor()
	for _, n := range [...]*Node{r.Start.Node, r.End.Node} {
		if n != common && (!n.IsText() || n.Parent != common) {
			return &Exception{"InvalidStateError", "the range holds part of an element"}
		}
	}
	if wrapper.Type >= DocumentNode {
		return &Exception{"InvalidNodeTypeError", "a node of this type cannot surround anything"}
	}
	if err := r.CheckContents(); err != nil {
		return err
	}
	fragment := r.Extract()
	wrapper.ReplaceAll(nil)
	if err := r.Insert(wrapper); err != nil {
		return err
	}
	if err := wrapper.CheckInsert(fragment, nil); err != nil {
		return err
	}
	wrapper.Append(fragment)
	if wrapper.Parent != nil { // a script that it brought in may have removed it
		r.Set(wrapper.Extent())
	}
	return nil
}
