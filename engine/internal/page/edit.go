package page

import (
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/editing"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
)

// The events around the edits of package editing, and the keys that ask for them.

// Editor returns the editor of a document. That of one that is not shown remembers nothing.
func (p *Page) Editor(doc *dom.Document) *editing.Editor {
	f := p.frames[doc]
	if f == nil {
		return editing.New(doc)
	}
	if f.editor == nil {
		f.editor = editing.New(doc)
	}
	return f.editor
}

// ForgetEdits empties the clipboard and all that could be undone.
func (p *Page) ForgetEdits() {
	p.clipboard = clipboard{}
	for _, f := range p.frames {
		f.editor = nil
	}
}

// editTarget returns the field or editing host that keys pressed in n edit, with the caret in it, or nil.
func editTarget(n *dom.Node) *dom.Node {
	if forms.IsTextField(n) {
		return n
	}
	host := n.EditingHost()
	if host != nil && !editing.HoldsSelection(host) {
		editing.CollapseIn(host, dom.Forward)
	}
	return host
}

// shortcut does what a key does anywhere in a page, and reports whether it is such a key.
func (p *Page) shortcut(target *dom.Node, key Key) bool {
	name := infra.Lower(key.Name)
	command := (key.Ctrl || key.Meta) && !key.Alt
	switch {
	case command && name == "a":
		editTarget(target)
		p.SelectAll(target.Doc)
	case command && (name == "c" || name == "insert"):
		p.copySelection(target.Doc, "copy", true)
	case command && name == "x", key.Shift && !command && name == "delete":
		p.copySelection(target.Doc, "cut", true)
	case command && name == "v" && key.Shift:
		p.paste(target, plainClipping(p.clipboard.Text(plainText)), true)
	case command && name == "v", key.Shift && name == "insert":
		p.paste(target, p.clipboard.Clipping, true)
	case command && name == "z" && !key.Shift:
		p.revertByKey(target, editing.Undo)
	case command && (name == "z" || name == "y"):
		p.revertByKey(target, editing.Redo)
	default:
		return false
	}
	return true
}

func (p *Page) editByKey(focused *dom.Node, key Key) {
	target := editTarget(focused)
	if target == nil {
		return
	}
	if kind := kindOfKey(key, target); kind != "" {
		p.edit(target, editing.Edit{Kind: kind, Text: key.Text()}, nil)
	} else if d, unit := moveOfKey(key, target.Doc); unit != "" {
		p.selecting(target, func() { p.Editor(target.Doc).Move(key.Shift, d, unit) })
	}
}

func kindOfKey(key Key, target *dom.Node) editing.Kind {
	byWord := key.Ctrl || key.Alt // Alt is for a person at a Mac
	command := (key.Ctrl || key.Meta) && !key.Alt && !key.Shift
	switch name := infra.Lower(key.Name); {
	case key.Text() != "":
		return editing.InsertText
	case name == "enter" && (key.Ctrl || key.Meta):
	case name == "enter" && (key.Shift || target.Tag() == atom.Textarea || !editing.IsRich(target)):
		return editing.InsertLineBreak
	case name == "enter":
		return editing.InsertParagraph
	case name == "backspace" && key.Ctrl && key.Shift:
		return editing.DeleteLineBackward
	case name == "backspace" && byWord:
		return editing.DeleteWordBackward
	case name == "backspace":
		return editing.DeleteBackward
	case name == "delete" && key.Ctrl && key.Shift:
		return editing.DeleteLineForward
	case name == "delete" && byWord:
		return editing.DeleteWordForward
	case name == "delete":
		return editing.DeleteForward
	case command && name == "b":
		return editing.Bold
	case command && name == "i":
		return editing.Italic
	case command && name == "u":
		return editing.Underline
	}
	return ""
}

func moveOfKey(key Key, doc *dom.Document) (dom.Direction, editing.Unit) {
	switch key.Name {
	case "ArrowLeft", "ArrowRight":
		d := editing.Rightward(doc)
		if key.Name == "ArrowLeft" {
			d = !d
		}
		if key.Ctrl || key.Alt {
			return d, editing.Word
		}
		return d, editing.Character
	case "ArrowUp", "ArrowDown":
		if key.Ctrl {
			return key.Name == "ArrowDown", editing.Paragraph
		}
		return key.Name == "ArrowDown", editing.Line
	case "Home", "End":
		if key.Ctrl {
			return key.Name == "End", editing.DocumentBoundary
		}
		return key.Name == "End", editing.LineBoundary
	}
	return dom.Forward, ""
}

// edit makes a person's edit where the caret is in target, unless a listener cancels it. pasted may be nil.
func (p *Page) edit(target *dom.Node, edit editing.Edit, pasted *Clipping) {
	if !editing.CanApply(target, edit.Kind) || !p.input.typing.admits(target) {
		return
	}
	before := inputEvent("beforeinput", target, edit, pasted)
	if affected, exists := editing.Affected(target, edit.Kind); exists {
		before.Affected = []dom.Span{affected}
	}
	if !p.Fire(target, before) {
		return
	}
	if edit.Kind.Inserts() {
		entered := Event{Type: "textInput", Data: edit.Text}
		if edit.Kind == editing.InsertLineBreak || edit.Kind == editing.InsertParagraph {
			entered.Data = "\n"
		}
		if !p.Fire(target, entered) {
			return
		}
	}
	p.apply(target.Doc, edit, pasted)
}

// apply makes an edit at the selection, which listeners may have moved, and fires input.
func (p *Page) apply(doc *dom.Document, edit editing.Edit, pasted *Clipping) {
	target := editing.Target(doc)
	if target == nil || !p.input.typing.admits(target) {
		return
	}
	edit = p.input.typing.entering(target, edit)
	event, changed := inputEvent("input", target, edit, pasted), false
	if forms.IsTextField(target) {
		p.owesChange(target)
		if !edit.Secret {
			event.Data = editing.Fitting(target, event.Data)
		}
	}
	p.uninterrupted(doc, func() { changed = p.Editor(doc).Apply(edit) })
	if changed {
		p.Fire(target, event)
	}
}

func inputEvent(kind string, target *dom.Node, edit editing.Edit, pasted *Clipping) Event {
	event := Event{Type: kind, InputType: edit.Kind.InputType(), IsEdit: true}
	switch {
	case pasted != nil && editing.IsRich(target):
		event.Clipping = pasted
	case event.InputType != "":
		event.Data = edit.Text
	}
	return event
}

func (p *Page) uninterrupted(doc *dom.Document, change func()) {
	if p.Script == nil {
		change()
	} else {
		p.Script.Uninterrupted(doc, change)
	}
}

func (p *Page) revertByKey(focused *dom.Node, kind editing.Kind) {
	target := p.Editor(focused.Doc).Revertible(kind)
	if target == nil && forms.ReadWrite(focused) {
		target = editTarget(focused) // an editor may keep a history of its own
	}
	if target != nil && p.Fire(target, Event{Type: "beforeinput", InputType: kind.InputType(), IsEdit: true}) {
		p.revert(focused.Doc, kind)
	}
}

// revert undoes or redoes, and reports whether there was anything to.
func (p *Page) revert(doc *dom.Document, kind editing.Kind) bool {
	target := p.Editor(doc).Revertible(kind)
	if target == nil {
		return false
	}
	p.Focus(target)
	if forms.IsTextField(target) {
		p.owesChange(target)
	}
	p.uninterrupted(doc, func() { target = p.Editor(doc).Revert(kind) })
	if target != nil {
		p.Fire(target, Event{Type: "input", InputType: kind.InputType(), IsEdit: true})
	}
	return target != nil
}

// owesChange remembers a field's value before its first edit.
func (p *Page) owesChange(field *dom.Node) {
	if p.input.edited != field {
		p.input.edited, p.input.valueBefore = field, forms.RawValue(field)
	}
}

// commitEdit fires the change event that an edited field owes.
func (p *Page) commitEdit() {
	field := p.input.edited
	p.input.edited = nil
	if field != nil && field.IsConnected() && field.Control().UserEdited && forms.RawValue(field) != p.input.valueBefore {
		p.firePlain(field, "change")
	}
}
