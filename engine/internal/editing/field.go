package editing

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
)

// FieldSelection is the selection of a text field, in UTF-16 units.
type FieldSelection struct {
	Start, End int
	Direction  string // forward, backward or none
}

// FieldSelectionOf returns a field's selection, clamped to its text.
func FieldSelectionOf(field *dom.Node) FieldSelection {
	state, length := field.Control(), infra.Length16(forms.RawValue(field))
	return FieldSelection{min(state.SelectionStart, length), min(state.SelectionEnd, length), cmp.Or(state.SelectionDirection, "none")}
}

// SelectInField is https://html.spec.whatwg.org/#set-the-selection-range, short of the select event.
func SelectInField(field *dom.Node, wanted FieldSelection) (changed bool) {
	state, before := field.Control(), FieldSelectionOf(field)
	state.SelectionEnd = min(wanted.End, infra.Length16(forms.RawValue(field)))
	state.SelectionStart = min(wanted.Start, state.SelectionEnd)
	state.SelectionDirection = ""
	if wanted.Direction == "forward" || wanted.Direction == "backward" {
		state.SelectionDirection = wanted.Direction
	}
	if FieldSelectionOf(field) == before {
		return false
	}
	field.SelectionChanged()
	return true
}

// entered returns the text that an edit offers to a field.
func entered(field *dom.Node, edit Edit) string {
	text := infra.NormalizeNewlines(edit.Text)
	if edit.Kind == InsertLineBreak || edit.Kind == InsertParagraph {
		text = "\n"
	}
	if field.Tag() == atom.Input {
		return strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", " ")
	}
	return text
}

// Fitting returns as much of a text as maxlength lets in at a field's selection.
func Fitting(field *dom.Node, text string) string {
	limit, limited := forms.MaxLength(field)
	if !limited {
		return text
	}
	s := FieldSelectionOf(field)
	room := max(0, limit-infra.Length16(forms.RawValue(field))+s.End-s.Start)
	end := infra.Offset16(text, room)
	if infra.Length16(text[:end]) > room {
		end = infra.Offset16(text, room-1) // half a surrogate pair does not fit
	}
	return text[:end]
}

func (e *Editor) editField(field *dom.Node, edit Edit) bool {
	c, text := caretIn(field), entered(field, edit)
	from, to := c.doomed(edit.Kind)
	if !edit.Secret { // a stand-in is not as long as its secret
		text = Fitting(field, text)
	}
	if from == to && text == "" {
		return false
	}
	before, state := stateOfField(field), field.Control()
	wasSecret := state.Secret
	state.Secret = edit.Secret || wasSecret && to-from < len(c.text)
	caret := infra.Length16(c.text[:from] + text)
	fieldState{c.text[:from] + text + c.text[to:], FieldSelection{Start: caret, End: caret}}.restore(field)
	if wasSecret || edit.Secret {
		e.history.forget(field)
	} else {
		e.history.addField(field, edit.Kind, before)
	}
	return true
}

// fieldState is all that an edit changes in a field.
type fieldState struct {
	value     string
	selection FieldSelection
}

func stateOfField(field *dom.Node) fieldState {
	return fieldState{forms.RawValue(field), FieldSelectionOf(field)}
}

func (s fieldState) restore(field *dom.Node) {
	forms.Edit(field, s.value)
	SelectInField(field, s.selection)
	field.SelectionChanged()
}
