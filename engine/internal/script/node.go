package script

import (
	"reflect"
	"slices"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

func (r *realm) defineNode(c nodes) {
	c.constants(1, `ELEMENT_NODE ATTRIBUTE_NODE TEXT_NODE CDATA_SECTION_NODE ENTITY_REFERENCE_NODE ENTITY_NODE
		PROCESSING_INSTRUCTION_NODE COMMENT_NODE DOCUMENT_NODE DOCUMENT_TYPE_NODE DOCUMENT_FRAGMENT_NODE NOTATION_NODE`)
	for i, name := range [...]string{"DISCONNECTED", "PRECEDING", "FOLLOWING", "CONTAINS", "CONTAINED_BY", "IMPLEMENTATION_SPECIFIC"} {
		c.constant("DOCUMENT_POSITION_"+name, 1<<i)
	}
	c.integer("nodeType", func(n *dom.Node) int { return int(n.Type) }, nil)
	c.text("nodeName", nodeName, nil)
	c.text("baseURI", func(n *dom.Node) string { return n.Doc.BaseURL() }, nil)
	c.flag("isConnected", (*dom.Node).IsConnected, nil)
	c.node("ownerDocument", func(n *dom.Node) *dom.Node {
		if n.Type == dom.DocumentNode {
			return nil
		}
		return n.Doc.Node
	})
	c.node("parentNode", func(n *dom.Node) *dom.Node { return n.Parent })
	c.node("parentElement", (*dom.Node).ParentElement)
	c.node("firstChild", func(n *dom.Node) *dom.Node { return n.FirstChild })
	c.node("lastChild", func(n *dom.Node) *dom.Node { return n.LastChild })
	c.node("previousSibling", func(n *dom.Node) *dom.Node { return n.PrevSibling })
	c.node("nextSibling", func(n *dom.Node) *dom.Node { return n.NextSibling })
	c.attribute("childNodes", r.part("childNodes", func(n *dom.Node) *goja.Object {
		return r.wrap("NodeList", r.childListsOf(n).nodes)
	}), nil)
	c.attribute("nodeValue", nodeValue, setNodeValue)
	c.attribute("textContent", func(n *dom.Node) Value {
		if n.Type == dom.ElementNode || n.Type == dom.FragmentNode {
			return str(n.TextContent())
		}
		return nodeValue(n)
	}, func(n *dom.Node, value Value) {
		if n.Type == dom.ElementNode || n.Type == dom.FragmentNode {
			n.SetTextContent(args{value}.nullable(0))
		} else {
			setNodeValue(n, value)
		}
	})
	c.method("hasChildNodes", 0, func(n *dom.Node, _ args) Value { return boolean(n.FirstChild != nil) })
	c.method("getRootNode", 0, func(n *dom.Node, a args) Value {
		if n = n.Root(); a.options(0).bool("composed") {
			for n.AsShadowRoot() != nil {
				n = n.ParentOrHost().Root()
			}
		}
		return r.node(n)
	})
	c.method("contains", 1, func(n *dom.Node, a args) Value { return boolean(n.Contains(r.nodeOrNil(a.at(0)))) })
	c.method("isSameNode", 1, func(n *dom.Node, a args) Value { return boolean(n == r.nodeOrNil(a.at(0))) })
	c.method("isEqualNode", 1, func(n *dom.Node, a args) Value { return boolean(areEqual(n, r.nodeOrNil(a.at(0)))) })
	c.method("compareDocumentPosition", 1, func(n *dom.Node, a args) Value { return integer(documentPosition(n, r.expectNode(a.at(0)))) })
	c.method("lookupNamespaceURI", 1, func(n *dom.Node, a args) Value { return strOrNull(namespaceIn(n, a.nullable(0))) })
	c.method("isDefaultNamespace", 1, func(n *dom.Node, a args) Value { return boolean(namespaceIn(n, "") == a.nullable(0)) })
	c.method("lookupPrefix", 1, func(n *dom.Node, a args) Value { return strOrNull(prefixIn(nearestElement(n), a.nullable(0))) })
	r.defineNodeMutation(c)
}

func (r *realm) defineNodeMutation(c nodes) {
	c.method("appendChild", 1, func(n *dom.Node, a args) Value { return r.insert(n, r.expectNode(a.at(0)), nil) })
	c.method("insertBefore", 2, func(n *dom.Node, a args) Value { return r.insert(n, r.expectNode(a.at(0)), r.nodeOrNil(a.at(1))) })
	c.method("replaceChild", 2, func(n *dom.Node, a args) Value {
		node, child := r.expectNode(a.at(0)), r.expectNode(a.at(1))
		r.check(n.CheckReplace(node, child))
		n.ReplaceChild(node, child)
		return r.node(child)
	})
	c.method("removeChild", 1, func(n *dom.Node, a args) Value {
		child := r.expectNode(a.at(0))
		if child.Parent != n {
			r.throw("NotFoundError", "the node to be removed is not a child of this node")
		}
		child.Remove()
		return r.node(child)
	})
	c.method("cloneNode", 0, func(n *dom.Node, a args) Value {
		if n.AsShadowRoot() != nil {
			r.throw("NotSupportedError", "a shadow root cannot be cloned")
		}
		return r.node(n.Clone(n.Doc, a.bool(0)))
	})
	c.action("normalize", 0, func(n *dom.Node, _ args) { n.Normalize() })
}

func (r *realm) insert(parent, node, before *dom.Node) Value {
	r.check(parent.CheckInsert(node, before))
	parent.InsertBefore(node, before)
	return r.node(node)
}

func nodeName(n *dom.Node) string {
	switch n.Type {
	case dom.ElementNode:
		if n.IsHTML() && !n.Doc.IsXML {
			return infra.Upper(n.QualifiedName())
		}
		return n.QualifiedName()
	case dom.AttrNode, dom.DoctypeNode:
		return n.QualifiedName()
	case dom.InstructionNode:
		return n.Target()
	}
	return [...]string{dom.TextNode: "#text", dom.CDATANode: "#cdata-section", dom.CommentNode: "#comment",
		dom.DocumentNode: "#document", dom.FragmentNode: "#document-fragment"}[n.Type]
}

func nodeValue(n *dom.Node) Value {
	if n.Type == dom.AttrNode {
		return str(n.AsAttr().Val)
	}
	return optional(n.Data(), n.IsCharacterData())
}

func setNodeValue(n *dom.Node, value Value) {
	if text := (args{value}).nullable(0); n.Type == dom.AttrNode {
		n.SetAttrValue(text)
	} else if n.IsCharacterData() {
		n.SetData(text)
	}
}

// normalize is https://dom.spec.whatwg.org/#dom-node-normalize.
// areEqual is https://dom.spec.whatwg.org/#concept-node-equals.
func areEqual(a, b *dom.Node) bool {
	if b == nil || a.Type != b.Type || a.Data() != b.Data() || a.Namespace() != b.Namespace() || a.Target() != b.Target() {
		return false
	}
	if a.Type == dom.AttrNode {
		return a.AsAttr().Val == b.AsAttr().Val
	}
	publicA, systemA := a.DoctypeIDs()
	publicB, systemB := b.DoctypeIDs()
	differs := func(attr dom.Attr) bool {
		_, local := dom.SplitName(attr)
		i := b.AttrIndex(attr.Namespace, local)
		return i < 0 || b.Attrs()[i].Val != attr.Val
	}
	if publicA != publicB || systemA != systemB || a.Prefix() != b.Prefix() || len(a.Attrs()) != len(b.Attrs()) || slices.ContainsFunc(a.Attrs(), differs) {
		return false
	}
	for a, b = a.FirstChild, b.FirstChild; a != nil && areEqual(a, b); {
		a, b = a.NextSibling, b.NextSibling
	}
	return a == nil && b == nil
}

// documentPosition is https://dom.spec.whatwg.org/#dom-node-comparedocumentposition.
func documentPosition(n, other *dom.Node) int {
	const disconnected, preceding, following, contains, containedBy, specific = 1, 2, 4, 8, 16, 32
	order := func(otherIsFirst bool) int {
		if otherIsFirst {
			return preceding
		}
		return following
	}
	holder := func(n *dom.Node) *dom.Node {
		if n.Type == dom.AttrNode && n.OwnerElement() != nil {
			return n.OwnerElement()
		}
		return n
	}
	a, b := holder(n), holder(other)
	switch {
	case n == other:
		return 0
	case a.Root() != b.Root():
		return disconnected | specific | order(rootRank(b.Root()) < rootRank(a.Root()))
	case a == b && a != n && b != other:
		return specific | order(a.AttrIndex(other.Namespace(), other.LocalName()) < a.AttrIndex(n.Namespace(), n.LocalName()))
	case b == other && b.Contains(a):
		return contains | preceding
	case a == n && a.Contains(b):
		return containedBy | following
	}
	return order(b.Precedes(a))
}

// rootRank orders separate trees, arbitrarily but consistently.
func rootRank(root *dom.Node) uintptr { return reflect.ValueOf(root).Pointer() }

func nearestElement(n *dom.Node) *dom.Node {
	switch n.Type {
	case dom.ElementNode:
		return n
	case dom.DocumentNode:
		return n.Doc.Root()
	case dom.AttrNode:
		return n.OwnerElement()
	}
	return n.ParentElement()
}

func namespaceIn(n *dom.Node, prefix string) string {
	if element := nearestElement(n); element != nil {
		return element.LookupNamespace(prefix)
	}
	return ""
}

func prefixIn(element *dom.Node, namespace string) string {
	for ; element != nil && namespace != ""; element = element.ParentElement() {
		if element.Namespace() == namespace && element.Prefix() != "" {
			return element.Prefix()
		}
		for _, a := range element.Attrs() {
			if prefix, local := dom.SplitName(a); prefix == "xmlns" && a.Val == namespace {
				return local
			}
		}
	}
	return ""
}
