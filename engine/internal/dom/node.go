// Package dom is the one tree that the snapshot, markdown, forms, style,
// script and layout all read. It follows https://dom.spec.whatwg.org.
//
// A page's trees belong to one goroutine. The exported links of a Node are for
// reading: change a tree only through the methods, which tell the Observers.
package dom

import (
	"slices"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/style"
)

// Type is a node's type, numbered as script sees it.
type Type uint8

// The node types. A shadow root is a FragmentNode with a host.
const (
	ElementNode     Type = 1
	AttrNode        Type = 2
	TextNode        Type = 3
	CDATANode       Type = 4
	InstructionNode Type = 7
	CommentNode     Type = 8
	DocumentNode    Type = 9
	DoctypeNode     Type = 10
	FragmentNode    Type = 11
)

// The namespaces.
const (
	HTML   = "http://www.w3.org/1999/xhtml"
	SVG    = "http://www.w3.org/2000/svg"
	MathML = "http://www.w3.org/1998/Math/MathML"
	XLink  = "http://www.w3.org/1999/xlink"
	XML    = "http://www.w3.org/XML/1998/namespace"
	XMLNS  = "http://www.w3.org/2000/xmlns/"
)

// Node is a node of any type.
type Node struct {
	Parent, FirstChild, LastChild, PrevSibling, NextSibling *Node

	Doc       *Document // the node document; a document's is itself
	Type      Type
	connected bool
	flags     Flag
	tag       atom.Atom
	namespace namespaceCode
	Marks     style.Marks // the cascade's

	data  string // the name, or the text of character data
	attrs []Attr
	rare  *rare

	Cache   style.Cache // the cascade's, and layout's
	Binding Binding     // script's object for this node, once it has one
}

// Binding is what script keeps for a node.
type Binding interface {
	DOMNode() *Node
}

// rare holds what most nodes lack.
type rare struct {
	prefix, namespace  string
	target             string // of a processing instruction
	publicID, systemID string
	owner              *Node // of an attribute node, or of a template's content
	attrNodes          []*Node
	content            *Node       // of a template
	shadow             *ShadowRoot // that this element hosts, or that this fragment is
	frame              *Document
	control            *Control
	adopted            []StyleSheet
	states             []string // of a custom element
	semantics          *semantics
	manualNodes        []*Node // given to a slot by script
	ids                idIndex // of a document or shadow root
}

func (n *Node) ensureRare() *rare {
	if n.rare == nil {
		n.rare = new(rare)
	}
	return n.rare
}

// noRare stands in for reading, and is never written.
var noRare rare

func (n *Node) readRare() *rare {
	if n.rare == nil {
		return &noRare
	}
	return n.rare
}

// Tag returns the atom of an HTML element with a known name. It is 0 for
// anything else, nil included.
func (n *Node) Tag() atom.Atom {
	if n == nil {
		return 0
	}
	return n.tag
}

// IsElement reports whether n is an element. n may be nil.
func (n *Node) IsElement() bool { return n != nil && n.Type == ElementNode }

// IsHTML reports whether n is an element in the HTML namespace.
func (n *Node) IsHTML() bool { return n.IsElement() && n.namespace == inHTML }

// IsSVG reports whether n is the SVG element of that name.
func (n *Node) IsSVG(name string) bool {
	return n.IsElement() && n.data == name && n.namespace == inSVG
}

// IsText reports whether n is text or a CDATA section. n may be nil.
func (n *Node) IsText() bool { return n != nil && (n.Type == TextNode || n.Type == CDATANode) }

// IsCharacterData reports whether n is text, a comment or a processing instruction.
func (n *Node) IsCharacterData() bool {
	return n.IsText() || n.Type == CommentNode || n.Type == InstructionNode
}

// IsConnected reports whether n's shadow-including root is a document.
func (n *Node) IsConnected() bool { return n.connected }

// LocalName returns the local name of an element or attribute, or a doctype's name.
func (n *Node) LocalName() string { return n.data }

// Namespace returns the namespace of an element or attribute.
func (n *Node) Namespace() string {
	if n.namespace == inOther {
		return n.rare.namespace
	}
	return commonNamespaces[n.namespace]
}

// namespaceCode stands for a namespace in one byte.
type namespaceCode uint8

const (
	inNone namespaceCode = iota
	inHTML
	inSVG
	inMathML
	inOther
)

var commonNamespaces = [...]string{inNone: "", inHTML: HTML, inSVG: SVG, inMathML: MathML}

func (n *Node) setNamespace(namespace string) {
	if i := slices.Index(commonNamespaces[:], namespace); i >= 0 {
		n.namespace = namespaceCode(i)
		return
	}
	n.namespace, n.ensureRare().namespace = inOther, namespace
}

// Prefix returns the namespace prefix of an element or attribute.
func (n *Node) Prefix() string { return n.readRare().prefix }

// QualifiedName returns the local name behind its prefix, if there is one.
func (n *Node) QualifiedName() string {
	if prefix := n.Prefix(); prefix != "" {
		return prefix + ":" + n.data
	}
	return n.data
}

// Data returns the text of a character data node.
func (n *Node) Data() string { return n.data }

// Target returns the target of a processing instruction.
func (n *Node) Target() string { return n.readRare().target }

// DoctypeIDs returns a doctype's public and system identifiers.
func (n *Node) DoctypeIDs() (public, system string) {
	return n.readRare().publicID, n.readRare().systemID
}

// TemplateContent returns the fragment of a template element, or nil.
func (n *Node) TemplateContent() *Node {
	if n.Tag() != atom.Template {
		return nil
	}
	if n.ensureRare().content == nil {
		n.rare.content = n.Doc.templateDocument().NewFragment()
		n.rare.content.ensureRare().owner = n
	}
	return n.rare.content
}

// ContentDocument returns the document shown in a frame element, or nil.
func (n *Node) ContentDocument() *Document { return n.readRare().frame }

// SetContentDocument shows doc, which may be nil, in a frame element.
func (n *Node) SetContentDocument(doc *Document) {
	n.ensureRare().frame = doc
	if doc != nil {
		doc.FrameElement = n
	}
	n.Touch()
}

// Style returns an element's computed style. It is nil outside the flat tree
// of a rendered document.
func (n *Node) Style() *style.Computed {
	if !n.connected || n.Doc.Styler == nil {
		return nil
	}
	return n.Doc.Styler.Style(n)
}

// PseudoStyle returns the style of one of an element's pseudo-elements, or
// nil if it generates none.
func (n *Node) PseudoStyle(pseudo style.Pseudo) *style.Computed {
	if !n.connected || n.Doc.Styler == nil {
		return nil
	}
	return n.Doc.Styler.PseudoStyle(n, pseudo)
}
