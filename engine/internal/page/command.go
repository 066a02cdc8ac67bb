package page

import (
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/editing"
	"h5i.dev/h5i/engine/internal/forms"
)

// https://w3c.github.io/editing/docs/execCommand/. The names of commands are in lower case here.

// SupportsCommand is queryCommandSupported.
func SupportsCommand(name string) bool {
	switch name {
	case "copy", "cut", "paste", "selectall", "unselect":
		return true
	}
	return editing.KindOf(name) != "" || editing.IsOption(name)
}

// CommandEnabled is queryCommandEnabled.
func (p *Page) CommandEnabled(doc *dom.Document, name string) bool {
	target := editing.Target(doc)
	switch kind := editing.KindOf(name); {
	case p.frames[doc] == nil:
		return false
	case kind == editing.Undo || kind == editing.Redo:
		return p.Editor(doc).Revertible(kind) != nil
	case kind != "":
		return editing.CanApply(target, kind)
	case name == "copy":
		return editing.SelectedText(doc) != ""
	case name == "cut":
		return editing.SelectedText(doc) != "" && editing.CanApply(target, editing.DeleteByCut)
	case name == "paste":
		return editing.CanApply(target, editing.InsertFromPaste) && p.clipboard.isOpenTo(doc)
	}
	return SupportsCommand(name)
}

// ExecCommand is execCommand. Unlike a key, it fires no beforeinput.
func (p *Page) ExecCommand(doc *dom.Document, name, value string) bool {
	// A listener of one command's events cannot start another.
	leave, entered := enter(&p.input.commanding, doc.Node)
	if !entered {
		return false
	}
	defer leave()
	switch kind := editing.KindOf(name); {
	case p.frames[doc] != nil && (name == "copy" || name == "cut"):
		p.copySelection(doc, name, false)
	case !p.CommandEnabled(doc, name):
		return false
	case name == "paste":
		p.paste(editing.Target(doc), p.clipboard.Clipping, false)
	case name == "selectall":
		p.SelectAll(doc)
	case name == "unselect":
		doc.Selection().Clear()
	case editing.IsOption(name):
		return p.Editor(doc).SetOption(name, value)
	case kind == editing.Undo || kind == editing.Redo:
		return p.revert(doc, kind)
	default:
		return p.editByCommand(doc, kind, value)
	}
	return true
}

func (p *Page) editByCommand(doc *dom.Document, kind editing.Kind, value string) bool {
	text, isValid := editing.CommandValue(kind, value)
	if !isValid {
		return false
	}
	edit, target := editing.Edit{Kind: kind, Text: text}, editing.Target(doc)
	if kind == editing.InsertHTML {
		edit.Markup = editing.ParseMarkup(target, text)
		edit.Text = edit.Markup.TextContent()
		if forms.IsTextField(target) {
			edit.Kind = editing.InsertText
		}
	}
	p.apply(doc, edit, nil)
	p.FollowSelection(doc)
	return true
}
