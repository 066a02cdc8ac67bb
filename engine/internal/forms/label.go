package forms

import (
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
)

// IsLabelable reports whether a label can stand for n.
func IsLabelable(n *dom.Node) bool {
	switch n.Tag() {
	case atom.Meter, atom.Output, atom.Progress:
		return true
	}
	return isSubmittable(n) && InputType(n) != "hidden"
}

// LabeledControl returns the control that a label stands for, or nil.
func LabeledControl(label *dom.Node) *dom.Node {
	control := label.Referent("for")
	if !label.HasAttr("for") {
		control = label.Find(func(n *dom.Node) bool { return n.ReferenceTarget() != nil && IsLabelable(n.ReferenceTarget()) }).ReferenceTarget()
	}
	if control != nil && IsLabelable(control) {
		return control
	}
	return nil
}

// LabelIndex finds the labels of many controls in one pass over their tree.
type LabelIndex map[*dom.Node][]*dom.Node

// NewLabelIndex indexes the labels under root, those in shadow trees too.
func NewLabelIndex(root *dom.Node) LabelIndex {
	index := LabelIndex{}
	for n := range root.ShadowIncluding() {
		if n.Tag() != atom.Label {
			continue
		}
		if control := LabeledControl(n); control != nil {
			index[control] = append(index[control], n)
		}
	}
	return index
}

// Of returns a control's labels, in tree order.
func (index LabelIndex) Of(control *dom.Node) []*dom.Node { return index[control] }
