// Package axtree reads a page as assistive technology does: the roles, names
// and states of its elements, and the outline that they form. Where the
// standards leave room, it follows Chromium.
package axtree

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
	"h5i.dev/h5i/engine/internal/visible"
)

// Node is one line of a snapshot.
type Node struct {
	Depth       int
	Role, Name  string
	Ref         int // 0 if there is nothing to act on
	Value       string
	HasValue    bool // tells an empty value from none
	Href        string
	Level       int
	Checked     State
	Pressed     State
	Expanded    State
	Selected    bool
	Disabled    bool
	Required    bool
	ReadOnly    bool
	Focused     bool
	Placeholder string // when it is not already the name
	Hint        string // for a control with no name, what its markup gives away

	element *dom.Node
}

// ElementOf returns the element that a line stands for, or nil for text.
func ElementOf(node Node) *dom.Node { return node.element }

// State is the value of a property that need not apply.
type State uint8

// The values of State.
const (
	Absent State = iota
	False
	True
	Mixed
)

// maxClimb bounds a look at an element's ancestors, which keeps a snapshot of
// a very deep tree linear.
const maxClimb = 512

// reader holds what is worth working out only once while the page stands still.
type reader struct {
	labels map[*dom.Document]forms.LabelIndex
	tables map[*dom.Node]bool
	areas  map[*dom.Document]map[string][]*dom.Node
}

func (r *reader) labelsOf(control *dom.Node) []*dom.Node {
	if r.labels == nil {
		r.labels = map[*dom.Document]forms.LabelIndex{}
	}
	if r.labels[control.Doc] == nil {
		r.labels[control.Doc] = forms.NewLabelIndex(control.Doc.Node)
	}
	return r.labels[control.Doc].Of(control)
}

// Describe returns the line for one element, which always has a ref.
func Describe(element *dom.Node, ref func(*dom.Node) int) Node {
	r := new(reader)
	role := r.outlineRole(element)
	if role == "none" {
		role = "generic"
	}
	node := Node{Role: role, Ref: ref(element)}
	node.Name, _ = r.name(element, role, !traitsWithOwn(role).has(container))
	r.addState(&node, element)
	return node
}

// outlineRole is role, except that a label which is the only way to its control has its own.
func (r *reader) outlineRole(n *dom.Node) string {
	role := r.role(n)
	if role == "generic" && n.Tag() == atom.Label {
		control := forms.LabeledControl(n)
		if control != nil && (forms.IsCheckable(control) || forms.InputType(control) == "file") && !isExposed(control) {
			return "label"
		}
	}
	return role
}

func isTrue(n *dom.Node, attribute string) bool { return infra.EqualFold(n.ARIA(attribute), "true") }

func isDisplayed(n *dom.Node) bool {
	computed := n.Style()
	return computed != nil && computed.Display != style.None
}

// isExcluded reports whether n takes itself and its subtree out of the tree.
// As in Chromium, a page cannot do that to the whole of itself with aria-hidden.
func isExcluded(n *dom.Node) bool {
	return isTrue(n, "aria-hidden") && n.Tag() != atom.Html && n.Tag() != atom.Body || n.IsHTML() && n.HasAttr("inert")
}

// isExposed reports whether n is visible and in the tree.
func isExposed(n *dom.Node) bool {
	if computed := n.Style(); computed == nil || computed.Invisible {
		return false
	}
	for i := 0; i < maxClimb && n.IsElement(); i++ {
		parent := n.FlatParent()
		if parent == nil || !isDisplayed(n) || isExcluded(n) || parent.IsElement() && parent.Hides(n) {
			return false
		}
		n = parent
	}
	return true
}

func stateOf(on bool) State {
	if on {
		return True
	}
	return False
}

func ariaState(n *dom.Node, attribute string) State {
	switch infra.Lower(n.ARIA(attribute)) {
	case "true":
		return True
	case "false":
		return False
	case "mixed":
		return Mixed
	}
	return Absent
}

func (r *reader) addState(node *Node, n *dom.Node) {
	if href, isLink := n.Href(); isLink {
		node.Href, _ = n.Doc.ResolveURL(href)
	}
	node.Level = level(n, node.Role)
	node.Checked = checked(n, node.Role)
	node.Pressed = ariaState(n, "aria-pressed")
	node.Expanded = ariaState(n, "aria-expanded")
	if node.Role == "summary" {
		node.Expanded = stateOf(n.Parent.HasAttr("open"))
	}
	node.Selected = forms.Selected(n) || isTrue(n, "aria-selected")
	node.Disabled = forms.Disabled(n) || isTrue(n, "aria-disabled")
	node.Required = forms.Required(n) || isTrue(n, "aria-required")
	node.ReadOnly = forms.ReadOnly(n) || isTrue(n, "aria-readonly")
	node.Focused = n.Doc.Focused == n
	node.Value, node.HasValue = r.value(n, node.Role)
	hint := placeholder(n)
	if hint == "" && node.HasValue && r.isEmptyEditor(n) {
		hint = strings.Trim(r.shownIn(n), padding)
	}
	if hint = infra.Collapse(hint); hint != node.Name {
		node.Placeholder = hint
	}
}

func level(n *dom.Node, role string) int {
	if stated, ok := infra.ParseInteger(n.ARIA("aria-level")); ok && stated > 0 {
		return min(stated, 99)
	}
	switch {
	case role != "heading":
		return 0
	case fixedRole(n.Tag()) == "heading":
		return int(n.LocalName()[1] - '0')
	}
	return 2
}

func checked(n *dom.Node, role string) State {
	if role == "label" {
		n = forms.LabeledControl(n)
	}
	if forms.IsCheckable(n) {
		if forms.InputType(n) == "checkbox" && forms.Indeterminate(n) {
			return Mixed
		}
		return stateOf(forms.Checked(n))
	}
	switch role {
	case "checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio":
		return cmp.Or(ariaState(n, "aria-checked"), False)
	}
	return ariaState(n, "aria-checked")
}

func (r *reader) value(n *dom.Node, role string) (value string, has bool) {
	switch {
	case isRange(role):
		value = rangeValue(n)
		return value, value != "" || visible.IsField(n)
	case forms.IsCheckable(n) || forms.ButtonType(n) != "":
		return "", false
	case visible.IsField(n):
		return visible.FieldText(n), true
	case role == "textbox" || role == "searchbox" || role == "combobox":
		if r.isEmptyEditor(n) {
			return "", true
		}
		return r.shownIn(n), true
	}
	return "", false
}

func (r *reader) shownIn(n *dom.Node) string {
	c := naming{reader: r, target: n}
	return infra.Collapse(c.content(n, path{}))
}

// padding is what editors put in an empty line, so that it can hold the caret.
const padding = " \u200b\ufeff"

// isEmptyEditor is true of an editor that holds nothing, though its style may draw a placeholder.
func (r *reader) isEmptyEditor(n *dom.Node) bool {
	c := naming{reader: r, target: n, typedOnly: true}
	return n.IsEditingHost() && strings.Trim(infra.Collapse(c.content(n, path{})), padding) == ""
}

func rangeValue(n *dom.Node) string {
	switch {
	case forms.Masked(n):
		return visible.FieldText(n)
	case visible.IsField(n):
		return cmp.Or(n.ARIA("aria-valuetext"), visible.FieldText(n))
	}
	return cmp.Or(n.ARIA("aria-valuetext"), n.ARIA("aria-valuenow"), n.Attr("value"))
}
