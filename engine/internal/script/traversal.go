package script

import (
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
)

const showAll = 0xFFFFFFFF

func (r *realm) defineNodeFilter(c class[*stateless]) {
	c.constants(int(dom.Accept), "FILTER_ACCEPT FILTER_REJECT FILTER_SKIP")
	c.constant("SHOW_ALL", showAll)
	for i, name := range strings.Fields(`ELEMENT ATTRIBUTE TEXT CDATA_SECTION ENTITY_REFERENCE ENTITY PROCESSING_INSTRUCTION
		COMMENT DOCUMENT DOCUMENT_TYPE DOCUMENT_FRAGMENT NOTATION`) {
		c.constant("SHOW_"+name, 1<<i)
	}
}

// nodeFilter is the arguments that a TreeWalker and a NodeIterator are made from.
type nodeFilter struct {
	r        *realm
	root     *dom.Node
	show     int
	callback Value
	active   bool
}

func (f *nodeFilter) arguments() *nodeFilter { return f }

func (r *realm) newNodeFilter(a args) *nodeFilter {
	f := &nodeFilter{r: r, root: r.expectNode(a.at(0)), show: showAll, callback: null}
	if a.has(1) {
		f.show = a.uint(1)
	}
	if isObject(a.at(2)) {
		f.callback = a.at(2)
	}
	return f
}

// judge is a dom.Filter.
func (f *nodeFilter) judge(n *dom.Node) dom.Verdict {
	switch {
	case f.active:
		f.r.throw("InvalidStateError", "the filter is already running")
	case f.show&(1<<(n.Type-1)) == 0:
		return dom.Skip
	case f.callback == null:
		return dom.Accept
	}
	f.active = true
	defer func() { f.active = false }()
	function, this := f.callback, Value(nil)
	if !isFunction(function) {
		function, this = optionsOf(f.callback).get("acceptNode"), f.callback
	}
	return dom.Verdict(toUint32(f.r.call(function, this, f.r.node(n))))
}

func defineFiltered[T interface{ arguments() *nodeFilter }](c class[T]) {
	c.node("root", func(t T) *dom.Node { return t.arguments().root })
	c.integer("whatToShow", func(t T) int { return t.arguments().show }, nil)
	c.attribute("filter", func(t T) Value { return t.arguments().callback }, nil)
}

type treeWalker struct {
	*nodeFilter
	dom.TreeWalker
}

func (r *realm) newTreeWalker(a args) *treeWalker {
	f := r.newNodeFilter(a)
	return &treeWalker{f, dom.TreeWalker{Root: f.root, Current: f.root, Filter: f.judge}}
}

func (r *realm) defineTreeWalker(c class[*treeWalker]) {
	defineFiltered(c)
	c.attribute("currentNode",
		func(w *treeWalker) Value { return r.node(w.Current) },
		func(w *treeWalker, v Value) { w.Current = r.expectNode(v) })
	moves := func(name string, move func(*treeWalker) *dom.Node) {
		c.method(name, 0, func(w *treeWalker, _ args) Value { return r.node(move(w)) })
	}
	moves("parentNode", (*treeWalker).Parent)
	moves("firstChild", func(w *treeWalker) *dom.Node { return w.Child(dom.Forward) })
	moves("lastChild", func(w *treeWalker) *dom.Node { return w.Child(dom.Backward) })
	moves("nextSibling", func(w *treeWalker) *dom.Node { return w.Sibling(dom.Forward) })
	moves("previousSibling", func(w *treeWalker) *dom.Node { return w.Sibling(dom.Backward) })
	moves("nextNode", (*treeWalker).Next)
	moves("previousNode", (*treeWalker).Previous)
}

type nodeIterator struct {
	*nodeFilter
	*dom.NodeIterator
}

func (r *realm) newNodeIterator(a args) *nodeIterator {
	f := r.newNodeFilter(a)
	return &nodeIterator{f, dom.NewNodeIterator(f.root, f.judge)}
}

func (r *realm) defineNodeIterator(c class[*nodeIterator]) {
	defineFiltered(c)
	c.node("referenceNode", func(it *nodeIterator) *dom.Node { return it.Reference })
	c.flag("pointerBeforeReferenceNode", func(it *nodeIterator) bool { return it.IsBefore }, nil)
	c.method("nextNode", 0, func(it *nodeIterator, _ args) Value { return r.node(it.Step(dom.Forward)) })
	c.method("previousNode", 0, func(it *nodeIterator, _ args) Value { return r.node(it.Step(dom.Backward)) })
	c.action("detach", 0, func(*nodeIterator, args) {})
}
