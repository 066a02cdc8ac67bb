package script

import (
	"github.com/dop251/goja"
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
)

// binding is what script keeps for a node.
type binding struct {
	eventTarget
	parts         map[string]*goja.Object // objects that belong to it, such as classList
	children      *childLists
	registrations []*registration
	custom        *customElement
	extra         *elementState
}

// elementState is what few elements have.
type elementState struct {
	image    *imageRequest
	canvas   *context2D
	notAsync bool // script has cleared a script element's async
	assigned []*dom.Node
	registry *customRegistry       // of an element, shadow root or document, unless it is the window's
	lists    map[string]frozenList // given by members such as ariaLabelledByElements
	playback map[string]Value      // what script has set of a media element
}

func (b *binding) DOMNode() *dom.Node { return b.node }

func boundTo(n *dom.Node) *binding {
	b, _ := n.Binding.(*binding)
	return b
}

// bind gives a node its object, in the realm of its document.
func (e *Engine) bind(n *dom.Node) *binding {
	if b := boundTo(n); b != nil {
		return b
	}
	r := e.realmFor(n.Doc)
	if b := boundTo(n); b != nil {
		return b
	}
	c := r.class(interfaceOf(n))
	return r.bindAs(n, r.vm.CreateObject(c.prototype), c.definition)
}

func (r *realm) bindAs(n *dom.Node, object *goja.Object, d *definition) *binding {
	b := &binding{eventTarget: eventTarget{node: n}}
	n.Binding = b
	b.bindTo(r.attach(object, d, n), r)
	if n.IsElement() {
		for _, a := range n.Attrs() {
			b.handlerAttributeChanged(a.Key, a.Val, true)
		}
	} else if n.Type == dom.DocumentNode {
		r.defineDocumentLocation(object, n.Doc)
	}
	return b
}

func (r *realm) stateOf(n *dom.Node) *elementState {
	b := r.engine.bind(n)
	if b.extra == nil {
		b.extra = new(elementState)
	}
	return b.extra
}

// node returns a node's object, or null.
func (r *realm) node(n *dom.Node) Value {
	if n == nil {
		return null
	}
	if r.isolation != nil {
		return r.isolatedNode(n)
	}
	return r.engine.bind(n).object
}

func (r *realm) expectNode(v Value) *dom.Node { return expect[*dom.Node](r, v, "Node") }

func (r *realm) nodeOrNil(v Value) *dom.Node {
	if isNullish(v) {
		return nil
	}
	return r.expectNode(v)
}

func (r *realm) expectElement(v Value) *dom.Node {
	n := r.expectNode(v)
	if !n.IsElement() {
		r.throwType("the argument is not of type 'Element'")
	}
	return n
}

// part returns a getter for an object that a node always answers with.
func (r *realm) part(name string, build func(*dom.Node) *goja.Object) func(*dom.Node) Value {
	return func(n *dom.Node) Value {
		if r.isolation != nil {
			return r.isolatedPart(n, name, build)
		}
		b := r.engine.bind(n)
		if b.parts[name] == nil {
			if b.parts == nil {
				b.parts = map[string]*goja.Object{}
			}
			b.parts[name] = build(n)
		}
		return b.parts[name]
	}
}

func interfaceOf(n *dom.Node) string {
	switch n.Type {
	case dom.ElementNode:
		return elementInterface(n.Namespace(), n.LocalName())
	case dom.DocumentNode:
		if n.Doc.IsXML {
			return "XMLDocument"
		}
		return "HTMLDocument"
	case dom.FragmentNode:
		if n.AsShadowRoot() != nil {
			return "ShadowRoot"
		}
		return "DocumentFragment"
	}
	return [...]string{dom.AttrNode: "Attr", dom.TextNode: "Text", dom.CDATANode: "CDATASection", dom.CommentNode: "Comment",
		dom.InstructionNode: "ProcessingInstruction", dom.DoctypeNode: "DocumentType"}[n.Type]
}

// exoticNode returns what answers for a node's indexed and named properties, if it has any.
func (r *realm) exoticNode(n *dom.Node) implementation {
	switch {
	case n.Tag() == atom.Form:
		return &formProperties{r.formControls(n)}
	case n.Tag() == atom.Select:
		return &selectProperties{r.options(n)}
	case n.Type == dom.DocumentNode && !n.Doc.IsXML:
		return &documentProperties{r, n.Doc}
	}
	return nil
}
