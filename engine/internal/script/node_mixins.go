package script

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/selector"
)

func elementChildren(n *dom.Node) []*dom.Node {
	return slices.DeleteFunc(slices.Collect(n.Children()), func(child *dom.Node) bool { return !child.IsElement() })
}

func (r *realm) defineParentNode(c nodes) {
	c.attribute("children", r.part("children", func(n *dom.Node) *goja.Object {
		return r.wrap("HTMLCollection", &collection{r.childListsOf(n).elements})
	}), nil)
	c.node("firstElementChild", (*dom.Node).FirstElementChild)
	c.node("lastElementChild", (*dom.Node).LastElementChild)
	c.integer("childElementCount", func(n *dom.Node) int { return r.childListsOf(n).elements.length() }, nil)
	c.action("append", 0, func(n *dom.Node, a args) { r.insert(n, r.asOneNode(n.Doc, a), nil) })
	c.action("prepend", 0, func(n *dom.Node, a args) {
		node := r.asOneNode(n.Doc, a)
		r.insert(n, node, n.FirstChild)
	})
	c.action("replaceChildren", 0, func(n *dom.Node, a args) {
		node := r.asOneNode(n.Doc, a)
		r.check(n.CheckInsert(node, nil))
		n.ReplaceAll(node)
	})
	c.method("querySelector", 1, func(n *dom.Node, a args) Value { return r.node(r.selector(a.str(0)).First(n)) })
	c.method("querySelectorAll", 1, func(n *dom.Node, a args) Value { return r.staticList(r.selector(a.str(0)).All(n)) })
	c.unscopable("append prepend replaceChildren")
}

func (m members) unscopable(names string) {
	hidden := optionsOf(m.r.helper("describe", m.home, goja.SymUnscopables)).get("value")
	if hidden == undefined {
		hidden = m.r.vm.CreateObject(nil)
		ignore(m.home.DefineDataPropertySymbol(goja.SymUnscopables, hidden, goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
	for name := range strings.FieldsSeq(names) {
		put(hidden.ToObject(m.r.vm), name, boolean(true))
	}
}

// selector parses a selector, which applications do over and over.
func (r *realm) selector(text string) selector.List {
	const mostKept = 1000
	e := r.engine
	list, found := e.selectors[text]
	if !found {
		var err error
		if list, err = selector.Parse(text); err != nil {
			r.throw("SyntaxError", "'%s' is not a valid selector: %v", text, err)
		}
		if e.selectors == nil || len(e.selectors) > mostKept {
			e.selectors = map[string]selector.List{}
		}
		e.selectors[text] = list
	}
	return list
}

// asOneNode is https://dom.spec.whatwg.org/#convert-nodes-into-a-node.
func (r *realm) asOneNode(doc *dom.Document, a args) *dom.Node {
	converted := make([]*dom.Node, len(a))
	for i := range a {
		if converted[i], _ = unwrap[*dom.Node](a[i]); converted[i] == nil {
			converted[i] = doc.NewText(a.str(i))
		}
	}
	if len(converted) == 1 {
		return converted[0]
	}
	fragment := doc.NewFragment()
	for _, n := range converted {
		r.check(fragment.CheckInsert(n, nil))
		fragment.Append(n)
	}
	return fragment
}

func (a args) names(n *dom.Node) bool {
	return n != nil && slices.ContainsFunc(a, func(v Value) bool { return NodeOf(v) == n })
}

func (r *realm) defineChildNode(c nodes) {
	nextViable := func(n *dom.Node, a args) *dom.Node {
		for n = n.NextSibling; a.names(n); {
			n = n.NextSibling
		}
		return n
	}
	c.action("before", 0, func(n *dom.Node, a args) {
		parent, previous := n.Parent, n.PrevSibling
		for a.names(previous) {
			previous = previous.PrevSibling
		}
		if parent == nil {
			return
		}
		if node := r.asOneNode(n.Doc, a); previous == nil {
			r.insert(parent, node, parent.FirstChild)
		} else {
			r.insert(parent, node, previous.NextSibling)
		}
	})
	c.action("after", 0, func(n *dom.Node, a args) {
		if parent, next := n.Parent, nextViable(n, a); parent != nil {
			r.insert(parent, r.asOneNode(n.Doc, a), next)
		}
	})
	c.action("replaceWith", 0, func(n *dom.Node, a args) {
		parent, next := n.Parent, nextViable(n, a)
		if parent == nil {
			return
		}
		if node := r.asOneNode(n.Doc, a); n.Parent == parent {
			r.check(parent.CheckReplace(node, n))
			parent.ReplaceChild(node, n)
		} else {
			r.insert(parent, node, next)
		}
	})
	c.action("remove", 0, func(n *dom.Node, _ args) { n.Remove() })
	c.unscopable("before after replaceWith remove")
}

func defineElementSiblings(c nodes) {
	c.node("previousElementSibling", (*dom.Node).PrevElementSibling)
	c.node("nextElementSibling", (*dom.Node).NextElementSibling)
}

func defineAssignedSlot(c nodes) {
	c.node("assignedSlot", func(n *dom.Node) *dom.Node {
		if slot := n.AssignedSlot(); slot != nil && !n.Parent.ShadowRoot().Closed {
			return slot
		}
		return nil
	})
}

func (r *realm) defineElementByID(c nodes) {
	c.method("getElementById", 1, func(n *dom.Node, a args) Value { return r.node(n.ElementByID(a.str(0))) })
}

func (r *realm) defineElementSearches(c nodes) {
	c.method("getElementsByTagName", 1, func(root *dom.Node, a args) Value {
		name, lower, isXML := a.str(0), infra.Lower(a.str(0)), root.Doc.IsXML
		return r.descendants(root, func(n *dom.Node) bool {
			if n.IsHTML() && !isXML {
				return name == "*" || n.QualifiedName() == lower
			}
			return name == "*" || n.QualifiedName() == name
		})
	})
	c.method("getElementsByTagNameNS", 2, func(root *dom.Node, a args) Value {
		namespace, name := a.nullable(0), a.str(1)
		return r.descendants(root, func(n *dom.Node) bool {
			return (namespace == "*" || n.Namespace() == namespace) && (name == "*" || n.LocalName() == name)
		})
	})
	c.method("getElementsByClassName", 1, func(root *dom.Node, a args) Value {
		wanted := slices.Collect(infra.Tokens(a.str(0)))
		return r.descendants(root, func(n *dom.Node) bool {
			return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(class string) bool { return !hasClass(n, class) })
		}, "class")
	})
}

func hasClass(n *dom.Node, class string) bool {
	for token := range infra.Tokens(n.Attr("class")) {
		if token == class || n.Doc.Mode == dom.Quirks && infra.EqualFold(token, class) {
			return true
		}
	}
	return false
}
