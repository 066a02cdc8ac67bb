package dom

import (
	"slices"

	"h5i.dev/h5i/engine/internal/infra"
)

// How one element refers to others: by ids, by elements that script has set, or by a custom element's defaults.

// semantics is what script has said of an element beside its attributes, by the attribute that each stands for.
type semantics struct {
	elements        map[string][]*Node
	defaults        map[string]string
	defaultElements map[string][]*Node
}

func (n *Node) ensureSemantics() *semantics {
	if n.ensureRare().semantics == nil {
		n.rare.semantics = &semantics{map[string][]*Node{}, map[string]string{}, map[string][]*Node{}}
	}
	return n.rare.semantics
}

// ARIA returns the attribute role or one of aria-*, or else a custom element's default for it.
func (n *Node) ARIA(attribute string) string {
	value, present := n.LookupAttr(attribute)
	if !present {
		value, _ = n.DefaultARIA(attribute)
	}
	return value
}

// DefaultARIA returns what a custom element has set through its internals.
func (n *Node) DefaultARIA(attribute string) (value string, present bool) {
	if s := n.readRare().semantics; s != nil {
		value, present = s.defaults[attribute]
	}
	return value, present
}

// SetDefaultARIA sets or removes what DefaultARIA returns.
func (n *Node) SetDefaultARIA(attribute, value string, present bool) {
	if present {
		n.ensureSemantics().defaults[attribute] = value
	} else {
		delete(n.ensureSemantics().defaults, attribute)
	}
	n.touch()
}

// DefaultReferences returns the elements that a custom element has set through its internals, or nil.
func (n *Node) DefaultReferences(attribute string) []*Node {
	if s := n.readRare().semantics; s != nil {
		return s.defaultElements[attribute]
	}
	return nil
}

// SetDefaultReferences replaces what DefaultReferences returns.
func (n *Node) SetDefaultReferences(attribute string, elements []*Node) {
	n.ensureSemantics().defaultElements[attribute] = elements
	n.touch()
}

// SetReferences makes an attribute stand for elements, whatever their ids, until it next changes.
func (n *Node) SetReferences(attribute string, elements []*Node) {
	n.SetAttr(attribute, "")
	n.ensureSemantics().elements[attribute] = elements
}

// ForgetReferences undoes SetReferences.
func (n *Node) ForgetReferences(attribute string) {
	if s := n.readRare().semantics; s != nil {
		delete(s.elements, attribute)
	}
}

// References is https://html.spec.whatwg.org/#attr-associated-elements. The elements are as n sees them, so
// ReferenceTarget gives the one that each stands for.
func (n *Node) References(attribute string) (found []*Node) {
	ids, present := n.LookupAttr(attribute)
	if !present {
		return n.DefaultReferences(attribute)
	}
	if s := n.readRare().semantics; s != nil {
		found = slices.DeleteFunc(slices.Clone(s.elements[attribute]), func(other *Node) bool { return !n.sees(other) })
	}
	for id := range infra.Tokens(ids) {
		found = append(found, n.Root().ElementByID(id))
	}
	return slices.DeleteFunc(found, func(other *Node) bool { return other.ReferenceTarget() == nil })
}

// sees reports whether other is in n's tree, or in one around it.
func (n *Node) sees(other *Node) bool {
	root := other.Root()
	for n != nil && n != root {
		n = n.ParentOrHost()
	}
	return n != nil
}

// Referent returns the one element that an attribute such as for or popovertarget stands for, or nil.
func (n *Node) Referent(attribute string) *Node {
	if id := n.Attr(attribute); id != "" {
		return n.Root().ElementByID(id).ReferenceTarget()
	}
	if found := n.References(attribute); len(found) > 0 {
		return found[0].ReferenceTarget()
	}
	return nil
}

// ReferenceTarget returns the element that a reference to n reaches: n, unless its shadow root names another.
// Either may be nil.
func (n *Node) ReferenceTarget() *Node {
	for n != nil && n.ShadowRoot() != nil && n.ShadowRoot().ReferenceTarget != nil {
		n = n.ShadowRoot().Node.ElementByID(*n.ShadowRoot().ReferenceTarget)
	}
	return n
}

// ReferenceScope returns the root of the outermost tree whose ids can refer to n.
func (n *Node) ReferenceScope() *Node {
	root := n.Root()
	for root.AsShadowRoot() != nil && root.AsShadowRoot().Host.ReferenceTarget() == n {
		root = root.AsShadowRoot().Host.Root()
	}
	return root
}
