package dom

import "slices"

// An attribute becomes a Node only when script asks for one. While it has an
// owner its value is the owner's; otherwise it holds the value itself.

// NewAttrNode returns an attribute node that belongs to no element.
func (d *Document) NewAttrNode(a Attr) *Node {
	prefix, local := SplitName(a)
	n := d.newNode(AttrNode, local)
	n.attrs = []Attr{a}
	n.setNamespace(a.Namespace)
	n.ensureRare().prefix = prefix
	return n
}

// OwnerElement returns the element of an attribute node, or nil.
func (n *Node) OwnerElement() *Node { return n.readRare().owner }

// AsAttr returns the name and present value of an attribute node.
func (n *Node) AsAttr() Attr {
	if owner := n.OwnerElement(); owner != nil {
		return owner.attrs[owner.AttrIndex(n.Namespace(), n.LocalName())]
	}
	return n.attrs[0]
}

// SetAttrValue sets the value of an attribute node.
func (n *Node) SetAttrValue(value string) {
	n.attrs[0].Val = value
	if owner := n.OwnerElement(); owner != nil {
		owner.PutAttr(n.attrs[0])
	}
}

// AttrNodeAt returns the node for the attribute at a place in Attrs.
func (n *Node) AttrNodeAt(i int) *Node {
	if held := n.attrNodeIndex(i); held >= 0 {
		return n.rare.attrNodes[held]
	}
	node := n.Doc.NewAttrNode(n.attrs[i])
	n.holdAttrNode(node)
	return node
}

// SetAttrNode is https://dom.spec.whatwg.org/#concept-element-attributes-set.
func (n *Node) SetAttrNode(node *Node) (replaced *Node, err error) {
	switch node.OwnerElement() {
	case n:
		return node, nil
	case nil:
	default:
		return nil, &Exception{"InUseAttributeError", "the attribute belongs to another element"}
	}
	a := node.AsAttr()
	if i := n.AttrIndex(node.Namespace(), node.LocalName()); i >= 0 {
		replaced = n.AttrNodeAt(i)
		n.releaseAttrNode(i)
		n.attrs[i].Key = a.Key
	}
	n.holdAttrNode(node)
	n.PutAttr(a)
	return replaced, nil
}

func (n *Node) attrNodeIndex(i int) int {
	a := n.attrs[i]
	return slices.IndexFunc(n.readRare().attrNodes, func(node *Node) bool {
		return node.attrs[0].Key == a.Key && node.Namespace() == a.Namespace
	})
}

func (n *Node) holdAttrNode(node *Node) {
	node.Doc, node.rare.owner = n.Doc, n
	n.ensureRare().attrNodes = append(n.readRare().attrNodes, node)
}

func (n *Node) releaseAttrNode(i int) {
	if held := n.attrNodeIndex(i); held >= 0 {
		node := n.rare.attrNodes[held]
		node.attrs[0], node.rare.owner = n.attrs[i], nil
		n.rare.attrNodes = slices.Delete(n.rare.attrNodes, held, held+1)
	}
}
