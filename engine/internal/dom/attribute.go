package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Attr is an attribute. Key is its qualified name, and Namespace a URL or empty.
type Attr = html.Attribute

// SplitName returns the prefix and the local name of an attribute.
func SplitName(a Attr) (prefix, local string) {
	if a.Namespace != "" {
		if prefix, local, found := strings.Cut(a.Key, ":"); found {
			return prefix, local
		}
	}
	return "", a.Key
}

// Attrs returns an element's attributes, for reading only.
func (n *Node) Attrs() []Attr { return n.attrs }

// LookupAttr returns the value of an attribute that has no namespace.
func (n *Node) LookupAttr(name string) (value string, present bool) {
	for i := range n.attrs {
		if a := &n.attrs[i]; a.Key == name && a.Namespace == "" {
			return a.Val, true
		}
	}
	return "", false
}

// Attr is LookupAttr for when absent and empty mean the same.
func (n *Node) Attr(name string) string {
	value, _ := n.LookupAttr(name)
	return value
}

// HasAttr reports whether an attribute that has no namespace is present.
func (n *Node) HasAttr(name string) bool {
	_, present := n.LookupAttr(name)
	return present
}

// AttrIndex returns the place in Attrs of an attribute, or -1.
func (n *Node) AttrIndex(namespace, localName string) int {
	return slices.IndexFunc(n.attrs, func(a Attr) bool {
		_, local := SplitName(a)
		return local == localName && a.Namespace == namespace
	})
}

// SetAttr sets an attribute that has no namespace.
func (n *Node) SetAttr(name, value string) { n.PutAttr(Attr{Key: name, Val: value}) }

// PutAttr sets the attribute with a's namespace and local name, or appends a.
func (n *Node) PutAttr(a Attr) {
	_, local := SplitName(a)
	if i := n.AttrIndex(a.Namespace, local); i >= 0 {
		n.SetAttrAt(i, a.Val)
		return
	}
	n.attrs = append(n.attrs, a)
	n.attrChanged(a, AttrChange{New: a.Val, Has: true})
}

// SetAttrAt sets the value of the attribute at a place in Attrs.
func (n *Node) SetAttrAt(i int, value string) {
	old := n.attrs[i]
	n.attrs[i].Val = value
	n.attrChanged(old, AttrChange{Old: old.Val, New: value, Had: true, Has: true})
}

// RemoveAttr removes an attribute that has no namespace, if it is present.
func (n *Node) RemoveAttr(name string) {
	if i := n.AttrIndex("", name); i >= 0 {
		n.RemoveAttrAt(i)
	}
}

// RemoveAttrAt removes the attribute at a place in Attrs.
func (n *Node) RemoveAttrAt(i int) {
	old := n.attrs[i]
	n.releaseAttrNode(i)
	n.attrs = slices.Delete(n.attrs, i, i+1)
	n.attrChanged(old, AttrChange{Old: old.Val, Had: true})
}

// ToggleAttr makes a boolean attribute present and empty, or absent.
func (n *Node) ToggleAttr(name string, present bool) {
	if present {
		n.SetAttr(name, "")
	} else {
		n.RemoveAttr(name)
	}
}

func (n *Node) attrChanged(a Attr, change AttrChange) {
	change.Element, change.Namespace = n, a.Namespace
	_, change.Name = SplitName(a)
	if n.connected && a.Key == "id" && a.Namespace == "" {
		ids := n.Root().readRare().ids
		ids.remove(change.Old, n)
		ids.add(change.New, n)
	}
	n.restyleFor(change)
	for _, o := range n.Doc.World.observers {
		o.AttrChanged(change)
	}
}

func (n *Node) restyleFor(change AttrChange) {
	n.touch()
	if styler := n.styler(); styler != nil {
		styler.AttrChanged(change)
	}
}

// WithAttrValue calls look while the attribute at a place in Attrs has another value, unobserved.
func (n *Node) WithAttrValue(i int, value string, look func()) {
	swap := func() {
		a := &n.attrs[i]
		a.Val, value = value, a.Val
		_, name := SplitName(*a)
		n.restyleFor(AttrChange{Element: n, Namespace: a.Namespace, Name: name, Old: value, New: a.Val, Had: true, Has: true})
	}
	swap()
	defer swap()
	look()
}
