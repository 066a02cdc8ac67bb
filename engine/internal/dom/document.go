package dom

import (
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
	"h5i.dev/h5i/engine/internal/weburl"
)

// Mode is a document's compatibility mode.
type Mode uint8

// The modes.
const (
	NoQuirks Mode = iota
	LimitedQuirks
	Quirks
)

// Styler computes styles for a document. Package css provides it.
type Styler interface {
	Style(element *Node) *style.Computed
	PseudoStyle(element *Node, pseudo style.Pseudo) *style.Computed
	ShowsPointer(element *Node) bool
	OwnValue(element *Node, property string) string

	// These tell it of the changes to connected nodes that no Observer hears of, or must hear of later.
	AttrChanged(change AttrChange)
	StateChanged(n *Node)
	SlotsChanged(host *Node)
}

// Document is a document, and the state that belongs to no one node of it.
type Document struct {
	Node  *Node
	World *World

	URL            string
	FallbackBase   string // the base URL that about:blank and about:srcdoc inherit
	Origin         string
	origin         *originState
	ContentType    string
	Encoding       string // its WHATWG name, such as "UTF-8"
	Referrer       string
	ReferrerPolicy string
	Mode           Mode
	IsXML          bool
	Scripting      bool
	DesignMode     bool // all of it is editable. Call Touch on changing it

	FrameElement *Node  // nil for the top document and for one that is not shown
	Styler       Styler // nil for a document that is not shown
	View         View   // nil until layout is asked for

	// Interaction state, which selectors can see. Call Revise on changing it.
	Focused, Hovered, Active, Target *Node
	TopLayer                         []*Node // modal dialogs and popovers, the topmost last

	selection     *Selection
	renderVersion uint64
	inert         *Document
	hasBase       bool // a base element was made for it, so one may be in the tree
	base          cachedBase
	spare         []Node
	batchSize     int
}

type cachedBase struct {
	version uint64
	element *Node
}

// NewDocument returns an empty HTML document.
func (w *World) NewDocument(url string) *Document {
	doc := &Document{World: w, URL: url, Origin: "null", origin: new(originState), ContentType: "text/html", Encoding: "UTF-8"}
	doc.Node = doc.newNode(DocumentNode, "")
	doc.Node.connected = true
	doc.Node.touch()
	return doc
}

// RenderVersion rises only with changes to connected nodes, so that building
// a detached tree does not outdate style and layout. It is never 0, and two
// documents never share a value.
func (d *Document) RenderVersion() uint64 { return d.renderVersion }

// Touch records that the state of an element has changed, such as a control's value. For the
// document's node it means that anything may have, and all is styled and laid out afresh.
func (n *Node) Touch() {
	n.touch()
	if styler := n.styler(); styler != nil {
		styler.StateChanged(n)
	}
}

// Revise records a change whose reach the cascade works out for itself, such as one of focus.
func (d *Document) Revise() { d.Node.touch() }

// styler returns what styles n, or nil.
func (n *Node) styler() Styler {
	if !n.connected {
		return nil
	}
	return n.Doc.Styler
}

func (n *Node) touch() {
	n.Doc.World.version++
	if n.connected {
		n.Doc.renderVersion = n.Doc.World.version
	}
}

func (d *Document) templateDocument() *Document {
	if d.inert == nil {
		d.inert = d.World.NewDocument("about:blank")
		d.inert.IsXML, d.inert.inert = d.IsXML, d.inert
	}
	return d.inert
}

// Root returns the document element, or nil.
func (d *Document) Root() *Node { return d.Node.FirstElementChild() }

// Head returns the head element, or nil.
func (d *Document) Head() *Node { return d.rootChild(atom.Head, atom.Head) }

// Body returns the body or frameset element, or nil.
func (d *Document) Body() *Node { return d.rootChild(atom.Body, atom.Frameset) }

func (d *Document) rootChild(tag, otherTag atom.Atom) *Node {
	if root := d.Root(); root.Tag() == atom.Html {
		for child := range root.Children() {
			if child.Tag() == tag || child.Tag() == otherTag {
				return child
			}
		}
	}
	return nil
}

// TitleElement returns the element that holds the document's title, or nil.
func (d *Document) TitleElement() *Node {
	if root := d.Root(); root.IsSVG("svg") {
		for child := range root.Children() {
			if child.IsSVG("title") {
				return child
			}
		}
		return nil
	}
	return d.Node.Find(func(n *Node) bool { return n.Tag() == atom.Title })
}

// Title returns the document's title.
func (d *Document) Title() string {
	if title := d.TitleElement(); title != nil {
		return infra.Collapse(title.ChildText())
	}
	return ""
}

// BaseElement returns the first base element with the given attribute, or nil.
func (d *Document) BaseElement(attribute string) *Node {
	if !d.hasBase {
		return nil
	}
	return d.Node.Find(func(n *Node) bool { return n.Tag() == atom.Base && n.HasAttr(attribute) })
}

// BaseURL returns the URL that relative ones are resolved against.
func (d *Document) BaseURL() string {
	fallback := d.URL
	if d.FallbackBase != "" {
		fallback = d.FallbackBase
	}
	if d.base.version != d.renderVersion {
		d.base = cachedBase{d.renderVersion, d.BaseElement("href")}
	}
	if d.base.element != nil {
		if href, ok := weburl.Resolve(fallback, d.base.element.Attr("href"), d.Encoding); ok {
			return href
		}
	}
	return fallback
}

// ResolveURL makes ref absolute, in the document's encoding.
func (d *Document) ResolveURL(ref string) (href string, ok bool) {
	return weburl.Resolve(d.BaseURL(), ref, d.Encoding)
}

// ModalDialog returns the topmost modal dialog, outside which all is inert, or nil.
func (d *Document) ModalDialog() *Node {
	for i := len(d.TopLayer) - 1; i >= 0; i-- {
		if d.TopLayer[i].Has(Modal) {
			return d.TopLayer[i]
		}
	}
	return nil
}

// View is what package layout keeps for a document.
type View interface{ Invalidate() }
