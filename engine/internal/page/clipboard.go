package page

import (
	"cmp"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/editing"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/note"
)

const plainText, markupText = "text/plain", "text/html"

// Clipping is one thing on the clipboard, in each of its types.
type Clipping struct {
	Texts []dom.Entry // each named by its type
	Files []*dom.File
}

func plainClipping(text string) Clipping {
	if text == "" {
		return Clipping{}
	}
	return Clipping{Texts: []dom.Entry{{Name: plainText, Value: text}}}
}

// Text returns the clipping in one type, or "".
func (c Clipping) Text(kind string) string {
	for _, text := range c.Texts {
		if text.Name == kind {
			return text.Value
		}
	}
	return ""
}

func (c Clipping) isEmpty() bool { return len(c.Texts)+len(c.Files) == 0 }

// clipboard is the page's own: it starts empty, and never reaches the host's.
type clipboard struct {
	Clipping
	source *dom.Document
}

// isOpenTo reports whether a document's script may read the clipboard without a person's paste.
func (c clipboard) isOpenTo(doc *dom.Document) bool {
	return c.source == nil || c.source.IsSameOrigin(doc)
}

// ReadClipboard returns what is on the clipboard, unless a frame of another origin put it there.
func (p *Page) ReadClipboard(doc *dom.Document) (c Clipping, isAllowed bool) {
	if !p.clipboard.isOpenTo(doc) {
		return Clipping{}, false
	}
	return p.clipboard.Clipping, true
}

// WriteClipboard replaces what is on the clipboard, and tells the agent what was copied.
func (p *Page) WriteClipboard(doc *dom.Document, c Clipping) {
	p.clipboard = clipboard{c, doc}
	if text := c.Text(plainText); text != "" {
		p.Note(note.Note{Kind: note.Copied, Subject: text})
	}
}

// clipboardTarget returns where clipboard events go: the field, or else the element in which the selection starts.
func clipboardTarget(doc *dom.Document) *dom.Node {
	start := doc.Selection().Range()
	if doc.Focused != nil && forms.IsTextField(doc.Focused) || start == nil || !start.Start.Node.IsConnected() {
		return cmp.Or(doc.Focused, doc.Body(), doc.Node)
	}
	if n := start.Start.Node; !n.IsText() {
		return n
	}
	return start.Start.Node.Parent
}

// copySelection is https://w3c.github.io/clipboard-apis/#copy-action, or with the kind "cut" the action that follows it there.
func (p *Page) copySelection(doc *dom.Document, kind string, byPerson bool) {
	if doc.Focused != nil && forms.Masked(doc.Focused) {
		return // not even a listener is asked what to copy
	}
	var offered Clipping
	if !p.Fire(clipboardTarget(doc), Event{Type: kind, Clipping: &offered}) {
		if !offered.isEmpty() {
			p.WriteClipboard(doc, offered)
		}
		return
	}
	text, markup := editing.Copied(doc)
	target := editing.Target(doc)
	if text == "" && markup == "" || kind == "cut" && !editing.CanApply(target, editing.DeleteByCut) {
		return
	}
	copied := plainClipping(text)
	if markup != "" {
		copied.Texts = append(copied.Texts, dom.Entry{Name: markupText, Value: markup})
	}
	p.WriteClipboard(doc, copied)
	if kind == "cut" {
		p.editFromClipboard(target, editing.Edit{Kind: editing.DeleteByCut}, nil, byPerson)
	}
}

// paste is https://w3c.github.io/clipboard-apis/#paste-action.
func (p *Page) paste(focused *dom.Node, pasted Clipping, byPerson bool) {
	doc := focused.Doc
	editTarget(focused)
	if !p.Fire(clipboardTarget(doc), Event{Type: "paste", Clipping: new(pasted)}) {
		return
	}
	target := editing.Target(doc)
	if target == nil || byPerson && !target.Contains(doc.Focused) {
		return
	}
	edit := editing.Edit{Kind: editing.InsertFromPaste, Text: pasted.Text(plainText)}
	if markup := pasted.Text(markupText); markup != "" && editing.IsRich(target) {
		edit.Markup = editing.ParsePasted(target, markup)
	}
	if edit.Text != "" || edit.Markup != nil {
		p.editFromClipboard(target, edit, &pasted, byPerson)
	}
}

func (p *Page) editFromClipboard(target *dom.Node, edit editing.Edit, pasted *Clipping, byPerson bool) {
	if byPerson {
		p.edit(target, edit, pasted)
	} else {
		p.apply(target.Doc, edit, pasted)
	}
}
