package script

import (
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/htmlparse"
)

type liveRange struct {
	platform
	*dom.Range
}

func (g *liveRange) DOMRange() *dom.Range { return g.Range }
func (g *liveRange) bounds() dom.Span     { return g.Span }

type staticRange struct{ dom.Span }

func (s *staticRange) bounds() dom.Span { return s.Span }

func bindRange(live *dom.Range) *liveRange {
	g := &liveRange{Range: live}
	live.Binding = g
	return g
}

// rangeObject returns the one object that stands for a range.
func (r *realm) rangeObject(live *dom.Range) Value {
	if g, bound := live.Binding.(*liveRange); bound {
		return g.object
	}
	return r.wrap("Range", bindRange(live))
}

func (r *realm) newRange(s dom.Span) Value { return r.rangeObject(dom.NewRange(s)) }

func (r *realm) newStaticRange(s dom.Span) Value { return r.wrap("StaticRange", &staticRange{s}) }

func (r *realm) validPoint(p dom.Point) dom.Point {
	r.check(p.Check())
	return p
}

// pointAt reads a node and an offset from two arguments.
func (r *realm) pointAt(a args, i int) dom.Point {
	return r.validPoint(r.expectNode(a.at(i)).At(a.uint(i + 1)))
}

func (r *realm) extentOf(v Value) dom.Span {
	extent := r.expectNode(v).Extent()
	r.check(extent.Start.Check())
	return extent
}

func (r *realm) contentsOf(v Value) dom.Span {
	contents := r.expectNode(v).Contents()
	r.check(contents.Start.Check())
	return contents
}

type bounded interface{ bounds() dom.Span }

func (r *realm) defineAbstractRange(c class[bounded]) {
	c.node("startContainer", func(b bounded) *dom.Node { return b.bounds().Start.Node })
	c.node("endContainer", func(b bounded) *dom.Node { return b.bounds().End.Node })
	c.integer("startOffset", func(b bounded) int { return b.bounds().Start.Offset }, nil)
	c.integer("endOffset", func(b bounded) int { return b.bounds().End.Offset }, nil)
	c.flag("collapsed", func(b bounded) bool { return b.bounds().IsCollapsed() }, nil)
}

func (r *realm) defineStaticRange(c class[*staticRange]) {
	c.constructor(1, func(a args) *staticRange {
		read := func(which string) dom.Point {
			n := r.expectNode(a.options(0).get(which + "Container"))
			r.check(n.At(0).Check())
			return n.At(toUint32(a.options(0).get(which + "Offset")))
		}
		return &staticRange{read("start").To(read("end"))}
	})
}

func (r *realm) defineRange(c class[*liveRange]) {
	c.constructor(0, func(args) *liveRange { return bindRange(dom.NewRange(r.doc.Node.At(0).Collapsed())) })
	c.constants(0, "START_TO_START START_TO_END END_TO_END END_TO_START")
	c.node("commonAncestorContainer", (*liveRange).CommonAncestor)
	for name, set := range map[string]func(*liveRange, dom.Point){"setStart": (*liveRange).SetStart, "setEnd": (*liveRange).SetEnd} {
		c.action(name, 2, func(g *liveRange, a args) { set(g, r.pointAt(a, 0)) })
		c.action(name+"Before", 1, func(g *liveRange, a args) { set(g, r.extentOf(a.at(0)).Start) })
		c.action(name+"After", 1, func(g *liveRange, a args) { set(g, r.extentOf(a.at(0)).End) })
	}
	c.action("collapse", 0, func(g *liveRange, a args) { g.Set(either(a.bool(0), g.Start, g.End).Collapsed()) })
	c.action("selectNode", 1, func(g *liveRange, a args) { g.Set(r.extentOf(a.at(0))) })
	c.action("selectNodeContents", 1, func(g *liveRange, a args) { g.Set(r.contentsOf(a.at(0))) })
	c.method("cloneRange", 0, func(g *liveRange, _ args) Value { return r.newRange(g.Span) })
	c.action("detach", 0, func(*liveRange, args) {})
	r.defineRangeContents(c)
	r.defineRangeComparisons(c)
	r.defineRangeGeometry(c)
}

func (r *realm) defineRangeContents(c class[*liveRange]) {
	c.method("toString", 0, func(g *liveRange, _ args) Value { return str(g.Text()) })
	c.method("cloneContents", 0, func(g *liveRange, _ args) Value {
		r.check(g.CheckContents())
		return r.node(g.Clone())
	})
	c.method("extractContents", 0, func(g *liveRange, _ args) Value {
		r.check(g.CheckContents())
		return r.node(g.Extract())
	})
	c.action("deleteContents", 0, func(g *liveRange, _ args) { g.Delete() })
	c.action("insertNode", 1, func(g *liveRange, a args) { r.check(g.Insert(r.expectNode(a.at(0)))) })
	c.action("surroundContents", 1, func(g *liveRange, a args) { r.check(g.Surround(r.expectNode(a.at(0)))) })
	c.method("createContextualFragment", 1, func(g *liveRange, a args) Value {
		context := g.Start.Node
		if context.IsCharacterData() && context.Parent != nil {
			context = context.Parent
		}
		return r.node(r.parseFragment(bodyUnlessElement(context), a.str(0), htmlparse.FragmentOptions{RunScripts: true}))
	})
}

func (r *realm) defineRangeComparisons(c class[*liveRange]) {
	requireSameTree := func(g *liveRange, n *dom.Node) {
		if n.Root() != g.Root() {
			r.throw("WrongDocumentError", "the two are in different trees")
		}
	}
	c.method("compareBoundaryPoints", 2, func(g *liveRange, a args) Value {
		how, other := a.uint(0)&0xFFFF, expect[*liveRange](r, a.at(1), "Range")
		if how > 3 {
			r.throw("NotSupportedError", "%d is not a way to compare", how)
		}
		requireSameTree(g, other.Start.Node)
		own := [...]dom.Point{g.Start, g.End, g.End, g.Start}[how]
		others := [...]dom.Point{other.Start, other.Start, other.End, other.End}[how]
		return integer(own.Compare(others))
	})
	c.method("comparePoint", 2, func(g *liveRange, a args) Value {
		requireSameTree(g, r.expectNode(a.at(0)))
		return integer(g.Side(r.pointAt(a, 0)))
	})
	c.method("isPointInRange", 2, func(g *liveRange, a args) Value {
		return boolean(r.expectNode(a.at(0)).Root() == g.Root() && g.Side(r.pointAt(a, 0)) == 0)
	})
	c.method("intersectsNode", 1, func(g *liveRange, a args) Value { return boolean(g.Intersects(r.expectNode(a.at(0)))) })
}
