package dom

import (
	"iter"
	"strings"

	"golang.org/x/net/html/atom"
)

// ShadowOptions are the choices made when a shadow root is attached.
type ShadowOptions struct {
	Closed         bool
	DelegatesFocus bool
	ManualSlots    bool
	Clonable       bool
	Serializable   bool
	Declarative    bool // it came from a template in the markup
	NoRegistry     bool // its elements wait for a registry of custom elements

	ReferenceTarget *string // the id of the element that references to the host reach
}

// ShadowRoot is a shadow tree's root and its host.
type ShadowRoot struct {
	ShadowOptions
	Node, Host *Node

	slotsVersion uint64
	slotOf       map[*Node]*Node
	assigned     map[*Node][]*Node
}

// ShadowRoot returns the shadow root that an element hosts, open or closed, or nil.
func (n *Node) ShadowRoot() *ShadowRoot {
	if n.rare == nil || n.Type != ElementNode {
		return nil
	}
	return n.rare.shadow
}

// AsShadowRoot returns the shadow root that n is, or nil.
func (n *Node) AsShadowRoot() *ShadowRoot {
	if n.rare == nil || n.Type != FragmentNode {
		return nil
	}
	return n.rare.shadow
}

// AttachShadow is https://dom.spec.whatwg.org/#concept-attach-a-shadow-root.
func (n *Node) AttachShadow(options ShadowOptions) (*ShadowRoot, error) {
	if !n.canHostShadow() {
		return nil, &Exception{"NotSupportedError", "this element cannot have a shadow root"}
	}
	current := n.ShadowRoot()
	if current == nil {
		return n.attachShadow(options), nil
	}
	if !current.Declarative || options.Declarative || current.Closed != options.Closed {
		return nil, &Exception{"NotSupportedError", "this element already has a shadow root"}
	}
	for current.Node.FirstChild != nil {
		current.Node.FirstChild.Remove()
	}
	current.Declarative = false
	return current, nil
}

func (n *Node) attachShadow(options ShadowOptions) *ShadowRoot {
	shadow := &ShadowRoot{ShadowOptions: options, Node: n.Doc.NewFragment(), Host: n}
	shadow.Node.connected = n.connected
	n.Doc.World.hasShadows = true
	shadow.Node.ensureRare().shadow, n.ensureRare().shadow = shadow, shadow
	n.slotsChanged()
	return shadow
}

// slotsChanged records that a host's children may be shown in other places.
func (n *Node) slotsChanged() {
	n.touch()
	if styler := n.styler(); styler != nil {
		styler.SlotsChanged(n)
	}
}

func (n *Node) canHostShadow() bool {
	switch n.Tag() {
	case atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Div, atom.Footer, atom.H1, atom.H2, atom.H3,
		atom.H4, atom.H5, atom.H6, atom.Header, atom.Main, atom.Nav, atom.P, atom.Section, atom.Span:
		return true
	}
	return n.IsHTML() && IsCustomElementName(n.LocalName())
}

// IsCustomElementName is https://html.spec.whatwg.org/#valid-custom-element-name.
func IsCustomElementName(name string) bool {
	switch name {
	case "", "annotation-xml", "color-profile", "font-face", "font-face-src", "font-face-uri", "font-face-format",
		"font-face-name", "missing-glyph":
		return false
	}
	return 'a' <= name[0] && name[0] <= 'z' && strings.Contains(name, "-") &&
		!strings.ContainsAny(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ\x00\t\n\f\r />")
}

// ParentOrHost returns the parent, or the host of a shadow root, or nil.
func (n *Node) ParentOrHost() *Node {
	if shadow := n.AsShadowRoot(); shadow != nil {
		return shadow.Host
	}
	return n.Parent
}

// AssignedSlot returns the slot that shows n, or nil.
func (n *Node) AssignedSlot() *Node {
	if n.Parent == nil || n.Parent.ShadowRoot() == nil {
		return nil
	}
	return n.Parent.ShadowRoot().assignSlots().slotOf[n]
}

// AssignedNodes returns the nodes that a slot shows, for reading only.
func (n *Node) AssignedNodes() []*Node {
	if shadow := n.Root().AsShadowRoot(); shadow != nil {
		return shadow.assignSlots().assigned[n]
	}
	return nil
}

// ManualNodes returns what AssignManually gave a slot.
func (n *Node) ManualNodes() []*Node { return n.readRare().manualNodes }

// AssignManually sets the nodes that a slot shows in a root with ManualSlots.
func (n *Node) AssignManually(nodes []*Node) {
	n.ensureRare().manualNodes = nodes
	n.touch()
	if shadow := n.Root().AsShadowRoot(); shadow != nil {
		shadow.Host.slotsChanged()
	}
}

func (s *ShadowRoot) assignSlots() *ShadowRoot {
	version := s.Host.Doc.World.version
	if s.slotsVersion == version {
		return s
	}
	s.slotsVersion, s.slotOf, s.assigned = version, map[*Node]*Node{}, map[*Node][]*Node{}
	assign := func(node, slot *Node) {
		if slot != nil && node.Parent == s.Host && s.slotOf[node] == nil && (node.IsElement() || node.IsText()) {
			s.slotOf[node], s.assigned[slot] = slot, append(s.assigned[slot], node)
		}
	}
	named := map[string]*Node{}
	for slot := range s.Node.Descendants() {
		switch {
		case slot.Tag() != atom.Slot:
		case s.ManualSlots:
			for _, node := range slot.ManualNodes() {
				assign(node, slot)
			}
		case named[slot.Attr("name")] == nil:
			named[slot.Attr("name")] = slot
		}
	}
	for child := range s.Host.Children() {
		assign(child, named[child.Attr("slot")])
	}
	return s
}

// FlatChildren yields n's children in the flat tree, which is the one that is rendered.
func (n *Node) FlatChildren() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		child, assigned := n.FirstChild, []*Node(nil)
		if shadow := n.ShadowRoot(); shadow != nil {
			child = shadow.Node.FirstChild
		} else if n.Tag() == atom.Slot {
			if assigned = n.AssignedNodes(); len(assigned) > 0 {
				child, assigned = assigned[0], assigned[1:]
			}
		}
		for child != nil && yield(child) {
			switch {
			case assigned == nil:
				child = child.NextSibling
			case len(assigned) == 0:
				child = nil
			default:
				child, assigned = assigned[0], assigned[1:]
			}
		}
	}
}

// FlatParent returns n's parent in the flat tree: an element, the document
// node, or nil if n is not part of it.
func (n *Node) FlatParent() *Node {
	parent := n.Parent
	switch {
	case parent == nil:
		return nil
	case parent.ShadowRoot() != nil:
		return n.AssignedSlot()
	case parent.Type == FragmentNode:
		return parent.ParentOrHost()
	case parent.Tag() == atom.Slot && len(parent.AssignedNodes()) > 0:
		return nil
	}
	return parent
}

// FlatContains reports whether other is n or its descendant in the flat tree.
func (n *Node) FlatContains(other *Node) bool {
	for other != nil && other != n {
		other = other.FlatParent()
	}
	return other == n
}

// HasShadowTrees is false if no node of d can be in or host a shadow tree.
func (d *Document) HasShadowTrees() bool { return d.World.hasShadows }
