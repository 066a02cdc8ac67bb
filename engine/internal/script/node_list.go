package script

import (
	"slices"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
)

// nodeList is a list of nodes. A live one is collected again after a change.
type nodeList struct {
	r       *realm
	nodes   []*dom.Node
	collect func() []*dom.Node
	version uint64
	follows func() uint64 // rises with the changes that matter to it; nil is every change
}

func (r *realm) liveList(collect func() []*dom.Node) *nodeList {
	return &nodeList{r: r, collect: collect}
}

func (r *realm) staticList(nodes []*dom.Node) *goja.Object {
	return r.wrap("NodeList", &nodeList{r: r, nodes: nodes})
}

func (l *nodeList) current() []*dom.Node {
	version := l.r.page.World.Version()
	if l.follows != nil {
		version = l.follows()
	}
	if l.collect != nil && l.version != version {
		l.nodes, l.version = l.collect(), version
	}
	return l.nodes
}

func (l *nodeList) length() int      { return len(l.current()) }
func (l *nodeList) item(i int) Value { return l.r.node(l.current()[i]) }

func (r *realm) defineNodeList(c class[*nodeList]) { listLike(c, true) }

// collection is an HTMLCollection.
type collection struct{ *nodeList }

func (r *realm) collection(collect func() []*dom.Node) *collection {
	return &collection{r.liveList(collect)}
}

func elementsWhere(root *dom.Node, matches func(*dom.Node) bool) (found []*dom.Node) {
	for n := range root.Descendants() {
		if n.Type == dom.ElementNode && matches(n) {
			found = append(found, n)
		}
	}
	return found
}

// descendants returns a collection by a test that looks at no attribute but those named.
func (r *realm) descendants(root *dom.Node, matches func(*dom.Node) bool, attributes ...string) *goja.Object {
	list := r.collection(func() []*dom.Node { return elementsWhere(root, matches) })
	list.follows = r.engine.changes.follow(attributes)
	return r.wrap("HTMLCollection", list)
}

// changeCounts spares a list from being collected again when only text, state or other attributes have changed.
type changeCounts struct {
	elements   uint64 // inserted or removed
	attributes map[string]uint64
	named      uint64 // elements that a document exposes by name have come
}

func (c *changeCounts) follow(attributes []string) func() uint64 {
	return func() uint64 {
		sum := 1 + c.elements
		for _, name := range attributes {
			sum += c.attributes[name]
		}
		return sum
	}
}

// childLists are a node's childNodes and children. They are kept in step, since loops read them as they change them.
type childLists struct{ nodes, elements *nodeList }

func (r *realm) childListsOf(n *dom.Node) *childLists {
	if r.isolation != nil {
		return r.isolatedChildLists(n)
	}
	b := r.engine.bind(n)
	if b.children == nil {
		b.children = &childLists{&nodeList{r: r, nodes: slices.Collect(n.Children())}, &nodeList{r: r, nodes: elementChildren(n)}}
	}
	return b.children
}

// followChild tells the lists of a node's parent that it has been linked, or is about to be unlinked.
func (c *changeCounts) followChild(n *dom.Node, change func(list *nodeList, n, next *dom.Node)) {
	if n.IsElement() {
		c.elements++
	}
	if b := boundTo(n.Parent); b != nil && b.children != nil {
		if change(b.children.nodes, n, n.NextSibling); n.IsElement() {
			change(b.children.elements, n, n.NextElementSibling())
		}
	}
}

func (l *nodeList) insert(n, next *dom.Node) {
	if next == nil {
		l.nodes = append(l.nodes, n)
	} else {
		l.nodes = slices.Insert(l.nodes, slices.Index(l.nodes, next), n)
	}
}

func (l *nodeList) remove(n, next *dom.Node) {
	switch {
	case next == nil:
		l.nodes = slices.Delete(l.nodes, len(l.nodes)-1, len(l.nodes))
	case l.nodes[0] == n:
		l.nodes[0], l.nodes = nil, l.nodes[1:]
	default:
		i := slices.Index(l.nodes, n)
		l.nodes = slices.Delete(l.nodes, i, i+1)
	}
}

func isNamed(n *dom.Node, name string) bool {
	return name != "" && (n.Attr("id") == name || n.IsHTML() && n.Attr("name") == name)
}

func (l *collection) names() (names []string) {
	for _, n := range l.current() {
		for _, name := range [...]string{n.Attr("id"), n.Attr("name")} {
			if isNamed(n, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (l *collection) namedItem(name string) Value {
	if i := slices.IndexFunc(l.current(), func(n *dom.Node) bool { return isNamed(n, name) }); i >= 0 {
		return l.item(i)
	}
	return nil
}

type namedList interface {
	indexed
	named
}

func (r *realm) defineHTMLCollection(c class[namedList]) {
	listLike(c, false)
	c.method("namedItem", 1, func(list namedList, a args) Value { return orNull(list.namedItem(a.str(0))) })
}

func orNull(v Value) Value {
	if v == nil {
		return null
	}
	return v
}

// valueList is a list, of any interface, whose items are worked out when asked for.
type valueList struct{ items func() []Value }

func (l *valueList) length() int      { return len(l.items()) }
func (l *valueList) item(i int) Value { return l.items()[i] }

func (r *realm) fixedList(class string, items ...Value) *goja.Object {
	return r.wrap(class, &valueList{func() []Value { return items }})
}

func (r *realm) defineValueList(c class[*valueList]) { listLike(c, false) }
