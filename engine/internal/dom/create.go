package dom

import (
	"slices"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/headroom"
)

// nodesPerBatch trades allocations against the dead nodes that a live one keeps. So many fill one of Go's size classes.
const nodesPerBatch = 33

// allocate takes from a batch of the document's own. One that two shared would have each page keep the one before it.
func (d *Document) allocate() *Node {
	if len(d.spare) == 0 {
		headroom.Check()
		d.batchSize = min(d.batchSize+4, nodesPerBatch) // script makes many tiny documents
		d.spare = make([]Node, d.batchSize)
	}
	node := &d.spare[0]
	d.spare = d.spare[1:]
	return node
}

func (d *Document) newNode(kind Type, data string) *Node {
	n := d.allocate()
	n.Doc, n.Type, n.data = d, kind, data
	return n
}

// NewElement returns an element that takes attrs as its own, unobserved.
func (d *Document) NewElement(namespace, localName string, attrs ...Attr) *Node {
	n := d.newNode(ElementNode, localName)
	n.attrs = attrs
	n.setNamespace(namespace)
	if namespace == HTML {
		n.tag = atom.Lookup([]byte(localName))
		d.hasBase = d.hasBase || n.tag == atom.Base
	}
	return n
}

// SetPrefix gives a new element its namespace prefix.
func (n *Node) SetPrefix(prefix string) {
	if prefix != "" {
		n.ensureRare().prefix = prefix
	}
}

// NewText returns a text node.
func (d *Document) NewText(data string) *Node { return d.newNode(TextNode, data) }

// NewCDATA returns a CDATA section.
func (d *Document) NewCDATA(data string) *Node { return d.newNode(CDATANode, data) }

// NewComment returns a comment.
func (d *Document) NewComment(data string) *Node { return d.newNode(CommentNode, data) }

// NewFragment returns an empty document fragment.
func (d *Document) NewFragment() *Node { return d.newNode(FragmentNode, "") }

// NewInstruction returns a processing instruction.
func (d *Document) NewInstruction(target, data string) *Node {
	n := d.newNode(InstructionNode, data)
	n.ensureRare().target = target
	return n
}

// NewDoctype returns a doctype.
func (d *Document) NewDoctype(name, publicID, systemID string) *Node {
	n := d.newNode(DoctypeNode, name)
	n.rare = &rare{publicID: publicID, systemID: systemID}
	return n
}

// Clone is https://dom.spec.whatwg.org/#concept-node-clone. The copy of a
// document is a new one; any other belongs to doc.
func (n *Node) Clone(doc *Document, deep bool) *Node {
	clone := n.cloneSingle(doc)
	for _, o := range doc.World.observers {
		o.Cloned(n, clone)
	}
	if deep {
		n.cloneChildrenInto(clone)
		if content := n.readRare().content; content != nil {
			content.cloneChildrenInto(clone.TemplateContent())
		}
	}
	if shadow := n.ShadowRoot(); shadow != nil && shadow.Clonable {
		shadow.Node.cloneChildrenInto(clone.attachShadow(shadow.ShadowOptions).Node)
	}
	return clone
}

func (n *Node) cloneChildrenInto(parent *Node) {
	for child := range n.Children() {
		parent.Append(child.Clone(parent.Doc, true))
	}
}

func (n *Node) cloneSingle(doc *Document) *Node {
	switch n.Type {
	case ElementNode:
		clone := doc.NewElement(n.Namespace(), n.LocalName(), slices.Clone(n.attrs)...)
		clone.SetPrefix(n.Prefix())
		return clone
	case AttrNode:
		return doc.NewAttrNode(n.AsAttr())
	case DoctypeNode:
		return doc.NewDoctype(n.LocalName(), n.rare.publicID, n.rare.systemID)
	case InstructionNode:
		return doc.NewInstruction(n.Target(), n.Data())
	case DocumentNode:
		from, to := n.Doc, n.Doc.World.NewDocument(n.Doc.URL)
		to.Origin, to.ContentType, to.Encoding, to.Mode, to.IsXML = from.Origin, from.ContentType, from.Encoding, from.Mode, from.IsXML
		return to.Node
	default:
		return doc.newNode(n.Type, n.Data())
	}
}
