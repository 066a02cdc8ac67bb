package script

import (
	"slices"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/editing"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/layout"
)

type selection struct {
	*dom.Selection
	doc *dom.Document
}

func (r *realm) selectionObject() Value {
	if r.selection == nil {
		r.selection = r.wrap("Selection", &selection{r.doc.Selection(), r.doc})
	}
	return r.selection
}

func (r *realm) requireRange(s *selection, errorName string) *dom.Range {
	if s.Range() == nil {
		r.throw(errorName, "there is no selection")
	}
	return s.Range()
}

func (r *realm) defineSelection(c class[*selection]) {
	for _, name := range [...]string{"anchor", "base", "focus", "extent"} {
		end := either(name == "anchor" || name == "base", (*selection).Anchor, (*selection).Focus)
		c.node(name+"Node", func(s *selection) *dom.Node { return end(s).Node })
		c.integer(name+"Offset", func(s *selection) int { return end(s).Offset }, nil)
	}
	c.flag("isCollapsed", (*selection).IsCollapsed, nil)
	c.integer("rangeCount", func(s *selection) int { return either(s.Range() == nil, 0, 1) }, nil)
	c.text("type", func(s *selection) string {
		return either(s.Range() == nil, "None", either(s.IsCollapsed(), "Caret", "Range"))
	}, nil)
	c.text("direction", func(s *selection) string {
		return either(s.IsCollapsed(), "none", either(s.IsBackwards(), "backward", "forward"))
	}, nil)
	c.method("getRangeAt", 1, func(s *selection, a args) Value {
		if a.uint(0) != 0 {
			r.throw("IndexSizeError", "a selection has one range at most")
		}
		return r.rangeObject(r.requireRange(s, "IndexSizeError"))
	})
	c.method("containsNode", 1, func(s *selection, a args) Value { return boolean(s.Contains(r.expectNode(a.at(0)), a.bool(1))) })
	c.method("toString", 0, func(s *selection, _ args) Value { return str(editing.SelectedText(s.doc)) })
	r.defineSelectionChanges(c)
}

func (r *realm) defineSelectionChanges(c class[*selection]) {
	changes := func(name string, required int, change func(*selection, args)) {
		c.action(name, required, func(s *selection, a args) {
			change(s, a)
			r.page.FollowSelection(s.doc)
		})
	}
	changes("addRange", 1, func(s *selection, a args) { s.Add(expect[*liveRange](r, a.at(0), "Range").Range) })
	changes("removeRange", 1, func(s *selection, a args) {
		if expect[*liveRange](r, a.at(0), "Range").Range != s.Range() {
			r.throw("NotFoundError", "the range is not selected")
		}
		s.Clear()
	})
	changes("removeAllRanges", 0, func(s *selection, _ args) { s.Clear() })
	c.alias("empty", "removeAllRanges")
	changes("collapse", 1, func(s *selection, a args) {
		if isNullish(a.at(0)) {
			s.Clear()
		} else {
			s.Collapse(r.pointAt(a, 0))
		}
	})
	c.alias("setPosition", "collapse")
	changes("collapseToStart", 0, func(s *selection, _ args) { s.Collapse(r.requireRange(s, "InvalidStateError").Start) })
	changes("collapseToEnd", 0, func(s *selection, _ args) { s.Collapse(r.requireRange(s, "InvalidStateError").End) })
	changes("extend", 1, func(s *selection, a args) {
		r.requireRange(s, "InvalidStateError")
		s.Set(s.Anchor(), r.pointAt(a, 0))
	})
	changes("setBaseAndExtent", 4, func(s *selection, a args) { s.Set(r.pointAt(a, 0), r.pointAt(a, 2)) })
	changes("selectAllChildren", 1, func(s *selection, a args) {
		all := r.contentsOf(a.at(0))
		if all.Start.Node.IsCharacterData() {
			all.End = all.Start // it has no children
		}
		s.Set(all.Start, all.End)
	})
	c.action("modify", 0, r.modifySelection)
	c.action("deleteFromDocument", 0, func(s *selection, _ args) {
		if selected := s.Range(); selected != nil {
			selected.Delete()
		}
	})
}

func (r *realm) modifySelection(s *selection, a args) {
	alter, way := infra.Lower(a.str(0)), infra.Lower(a.str(1))
	if alter != "move" && alter != "extend" || !infra.HasToken("forward backward left right", way) {
		return
	}
	d := dom.Direction(way == "forward")
	if way == "left" || way == "right" {
		d = editing.Rightward(s.doc) == (way == "right")
	}
	r.page.Editor(s.doc).Move(alter == "extend", d, editing.Unit(infra.Lower(a.str(2))))
}

// caretAt reads a point of the viewport from two arguments, and returns where the caret would go. Its node is nil outside the viewport.
func (r *realm) caretAt(doc *dom.Document, a args) dom.Point {
	x, y := r.finite(a.float(0)), r.finite(a.float(1))
	elements := layout.Of(doc).ElementsAt(x, y)
	if len(elements) == 0 {
		return dom.Point{}
	}
	p := editing.PointAt(elements[0], x, y)
	var known []*dom.Node
	if roots := a.options(2).get("shadowRoots"); !isNullish(roots) {
		known = sequence(r, roots, r.expectNode)
	}
	for {
		shadow := p.Node.Root().AsShadowRoot()
		if shadow == nil || slices.ContainsFunc(known, func(root *dom.Node) bool { return holds(shadow.Node, root) }) {
			return p
		}
		p = shadow.Host.Before()
	}
}

func (r *realm) defineDocumentSelection(c nodes) {
	c.method("getSelection", 0, func(n *dom.Node, _ args) Value {
		if n.Doc != r.doc {
			return null
		}
		return r.selectionObject()
	})
	c.method("caretPositionFromPoint", 2, func(n *dom.Node, a args) Value {
		if !isNullish(a.at(2)) {
			r.expectObject(a.at(2))
		}
		if p := r.caretAt(n.Doc, a); p.Node != nil {
			return r.wrap("CaretPosition", &p)
		}
		return null
	})
	c.method("caretRangeFromPoint", 0, func(n *dom.Node, a args) Value {
		p := r.caretAt(n.Doc, args{integer(a.int(0)), integer(a.int(1))})
		if p.Node == nil {
			return null
		}
		if forms.IsTextField(p.Node) {
			p = p.Node.Before()
		}
		return r.newRange(p.Collapsed())
	})
}

func (r *realm) defineCaretPosition(c class[*dom.Point]) {
	c.node("offsetNode", func(p *dom.Point) *dom.Node { return p.Node })
	c.integer("offset", func(p *dom.Point) int { return p.Offset }, nil)
	c.method("getClientRect", 0, func(p *dom.Point, _ args) Value {
		if !p.Node.IsRendered() {
			return null
		}
		return r.rect(editing.CaretRect(*p))
	})
}
