package forms

import (
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

// Mask is shown for a masked value, whatever its length.
const Mask = "••••••••"

// Masked reports whether n holds a password or a secret.
func Masked(n *dom.Node) bool {
	return IsTextField(n) && (InputType(n) == "password" || n.Control().Secret)
}

// valueMode is https://html.spec.whatwg.org/#dom-input-value.
type valueMode uint8

const (
	ownValue valueMode = iota
	attributeValue
	attributeOrOn
	fileName
)

func modeOf(kind string) valueMode {
	switch kind {
	case "hidden", "submit", "image", "reset", "button":
		return attributeValue
	case "checkbox", "radio":
		return attributeOrOn
	case "file":
		return fileName
	}
	return ownValue
}

// Value returns the value of a control or option, as script reads it.
func Value(n *dom.Node) string {
	switch n.Tag() {
	case atom.Input:
		return inputValue(n, InputType(n))
	case atom.Textarea:
		if state := n.Control(); state.DirtyValue {
			return state.Value
		}
		return infra.NormalizeNewlines(n.ChildText())
	case atom.Select:
		if selected := SelectedOptions(n); len(selected) > 0 {
			return Value(selected[0])
		}
		return ""
	case atom.Option:
		if !n.HasAttr("value") {
			return OptionText(n)
		}
	case atom.Output:
		return n.TextContent()
	}
	return n.Attr("value")
}

func inputValue(n *dom.Node, kind string) string {
	state := n.Control()
	switch mode := modeOf(kind); {
	case mode == fileName && len(state.Files) == 0:
		return ""
	case mode == fileName:
		return `C:\fakepath\` + state.Files[0].Name
	case mode == attributeOrOn && !n.HasAttr("value"):
		return "on"
	case mode != ownValue:
		return n.Attr("value")
	case state.Secret:
		return state.Value
	case state.DirtyValue:
		return sanitize(n, kind, state.Value)
	}
	return sanitize(n, kind, n.Attr("value"))
}

// RawValue returns the text in a field, which a person may have left in a
// form that the field's type does not accept, such as "1e" in a number.
func RawValue(n *dom.Node) string {
	if state := n.Control(); state.DirtyValue && state.UserEdited {
		return state.Value
	}
	return Value(n)
}

// SetValue sets the value of an input or textarea, as script does.
func SetValue(n *dom.Node, value string) error {
	kind, state := InputType(n), n.Control()
	switch mode := modeOf(kind); {
	case mode == fileName && value != "":
		return &dom.Exception{Name: "InvalidStateError", Message: "a file input's value can only be emptied"}
	case mode == fileName:
		state.Files = nil
	case mode != ownValue:
		n.SetAttr("value", value)
	default:
		old := Value(n)
		state.Value, state.DirtyValue, state.UserEdited = sanitize(n, kind, value), true, false
		// A script that writes back what it read must not unmask a secret.
		state.Secret = state.Secret && value != ""
		if state.Value != old {
			moveCaretToEnd(state)
		}
	}
	n.Touch()
	return nil
}

// Edit leaves text in a field as a person would, with the caret at its end.
func Edit(n *dom.Node, text string) {
	state := n.Control()
	state.Value, state.DirtyValue, state.UserEdited = infra.NormalizeNewlines(text), true, true
	state.Secret = state.Secret && text != ""
	moveCaretToEnd(state)
	n.Touch()
}

func moveCaretToEnd(state *dom.Control) {
	state.SelectionStart = infra.Length16(state.Value)
	state.SelectionEnd, state.SelectionDirection = state.SelectionStart, ""
}

// HasSelection reports whether script can read and set a selection in n.
func HasSelection(n *dom.Node) bool {
	return n.Tag() == atom.Textarea || typeHasSelection(InputType(n))
}

func typeHasSelection(kind string) bool { return isPlainTextType(kind) && kind != "email" }

// MaxLength returns how many UTF-16 units a person can type into n, if it has a limit.
func MaxLength(n *dom.Node) (limit int, limited bool) { return lengthBound(n, "maxlength") }

func lengthBound(n *dom.Node, attribute string) (int, bool) {
	bound, ok := infra.ParseInteger(n.Attr(attribute))
	return bound, ok && bound >= 0 && (n.Tag() == atom.Textarea || isPlainTextType(InputType(n)))
}

// typeChanged carries an input's value across a change of its type.
func typeChanged(n *dom.Node, oldKind string) {
	kind, state := InputType(n), n.Control()
	from, to := modeOf(oldKind), modeOf(kind)
	switch {
	case from == ownValue && to == ownValue:
		if state.DirtyValue && !state.Secret {
			state.Value = sanitize(n, kind, sanitize(n, oldKind, state.Value))
		}
		// A "show password" button must not show it to the reader.
		state.Secret = state.Secret || oldKind == "password" && state.UserEdited && state.Value != ""
	case from == ownValue && to != fileName:
		if value := inputValue(n, oldKind); value != "" {
			n.SetAttr("value", value)
		}
	case from != to:
		state.Value, state.DirtyValue, state.Files = "", false, nil
	}
	if !typeHasSelection(oldKind) && typeHasSelection(kind) {
		state.SelectionStart, state.SelectionEnd, state.SelectionDirection = 0, 0, ""
	}
}

// sanitize is https://html.spec.whatwg.org/#value-sanitization-algorithm.
// The kind of a textarea is "".
func sanitize(n *dom.Node, kind, value string) string {
	switch {
	case kind == "":
		return infra.NormalizeNewlines(value)
	case isPlainTextType(kind):
		value = strings.ReplaceAll(strings.ReplaceAll(value, "\n", ""), "\r", "")
		if kind == "email" || kind == "url" {
			return strings.Join(listedValues(n, kind, value), ",")
		}
		return value
	case kind == "color":
		return sanitizeColor(n, value)
	case kind == "range":
		return formatNumber(boundsOf(n, kind).clamp(value))
	}
	number, ok := ToNumber(kind, value)
	switch {
	case !ok:
		return ""
	case kind == "datetime-local":
		return FromNumber(kind, number)
	}
	return value
}

// listedValues splits the value of an email field that takes several.
func listedValues(n *dom.Node, kind, value string) []string {
	values := []string{value}
	if kind == "email" && n.HasAttr("multiple") {
		values = strings.Split(value, ",")
	}
	if kind == "email" || kind == "url" {
		for i := range values {
			values[i] = infra.Trim(values[i])
		}
	}
	return values
}
