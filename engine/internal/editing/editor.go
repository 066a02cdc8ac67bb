// Package editing is the one caret and editor, for text fields and editable regions alike. It needs no script.
//
// Both are read as a flow: the text that a person sees, with a newline where a line ends and a
// stand-in for each image. Characters, words and lines are found in that text, so a key means the
// same in either. Only the change itself differs: a field has a value, and a region has a tree.
//
// The package fires no event. Package page puts beforeinput and input around each [Edit].
package editing

import (
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
)

// Editor is what editing remembers about one document.
type Editor struct {
	doc     *dom.Document
	history history
	goal    goalColumn
	pending pendingFormats

	usesCSS   bool   // formats are spans with a style, and not b, i or font
	separator string // the element that a new paragraph is
}

// New returns an editor for a document.
func New(doc *dom.Document) *Editor { return &Editor{doc: doc, separator: "div"} }

// Edit is one change that a key, a command or the clipboard asks for.
type Edit struct {
	Kind   Kind
	Text   string    // what is inserted, or the value of a format
	Markup *dom.Node // a fragment that a region takes in place of Text
	Secret bool      // Text is a secret, which a field masks and no history keeps
}

// Target returns what an edit would change: the text field that has the focus, or the editing host of the selection, or nil.
func Target(doc *dom.Document) *dom.Node {
	if n := doc.Focused; n != nil && forms.IsTextField(n) {
		return n
	}
	if selected := selectedRange(doc); selected != nil {
		return selected.CommonAncestor().EditingHost()
	}
	return nil
}

// selectedRange returns nil also for a selection that was left in the shadow tree of a removed element.
func selectedRange(doc *dom.Document) *dom.Range {
	if selected := doc.Selection().Range(); selected != nil && selected.Start.Node.IsConnected() {
		return selected
	}
	return nil
}

// CanApply reports whether an edit of that kind means anything in a target, which may be nil.
func CanApply(target *dom.Node, kind Kind) bool {
	return target != nil && forms.ReadWrite(target) && (!kind.needsRichText() || IsRich(target))
}

// Apply makes an edit at the selection in its Target, and reports whether an input event is owed.
func (e *Editor) Apply(edit Edit) (changed bool) {
	target := Target(e.doc)
	switch {
	case !CanApply(target, edit.Kind):
		return false
	case forms.IsTextField(target):
		return e.editField(target, edit)
	}
	return e.record(target, edit.Kind, func() { e.regionOf(target).apply(edit) }) || edit.Kind.needsRichText()
}

// Affected returns what an edit would replace in an editing host, which beforeinput tells as its target range.
func Affected(host *dom.Node, kind Kind) (affected dom.Span, exists bool) {
	selected := selectedRange(host.Doc)
	if selected == nil || Target(host.Doc) != host || forms.IsTextField(host) {
		return dom.Span{}, false
	}
	if selected.IsCollapsed() && kind.deletes() {
		c := caretIn(host)
		if from, to := c.doomed(kind); from < to {
			return c.span(from, to), true
		}
	}
	return selected.Span, true
}
