package page

import (
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/editing"
	"h5i.dev/h5i/engine/internal/forms"
)

// How the selection goes with events, the focus and the pointer.

// selectionChanged is https://w3c.github.io/selection-api/#scheduling-selectionchange-event.
func (p *Page) selectionChanged(n *dom.Node) {
	f := p.frames[n.Doc]
	if p.Script == nil || f == nil {
		return
	}
	if n.Root().AsShadowRoot() != nil {
		n = n.Doc.Node
	}
	if leave, entered := enter(&p.input.reselected, n); entered {
		f.Post(func() {
			leave()
			p.Fire(n, Event{Type: "selectionchange"})
		})
	}
}

// selecting runs something that may select text in a field, which then gets a select event.
func (p *Page) selecting(target *dom.Node, change func()) {
	if target == nil || !forms.IsTextField(target) {
		change()
		return
	}
	before := editing.FieldSelectionOf(target)
	change()
	if now := editing.FieldSelectionOf(target); now != before && now.Start < now.End {
		p.postSelect(target)
	}
}

func (p *Page) postSelect(field *dom.Node) {
	if f := p.frames[field.Doc]; f != nil {
		f.Post(func() { p.firePlain(field, "select") })
	}
}

// SelectInField is https://html.spec.whatwg.org/#set-the-selection-range.
func (p *Page) SelectInField(field *dom.Node, wanted editing.FieldSelection) {
	if editing.SelectInField(field, wanted) {
		p.postSelect(field)
	}
}

// SelectAll selects all that is in the field or region with the caret, or else in the document.
func (p *Page) SelectAll(doc *dom.Document) {
	p.selecting(editing.Target(doc), func() { editing.SelectAll(doc) })
}

// FollowSelection gives the focus to the region in which script has put the selection.
func (p *Page) FollowSelection(doc *dom.Document) {
	selected := doc.Selection().Range()
	if focused := p.Focused(); selected == nil || focused != nil && focused.Doc != doc {
		return
	}
	if host := selected.CommonAncestor().EditingHost(); host != nil && !host.Contains(doc.Focused) {
		p.Focus(host)
	}
}

// caretFollowsFocus puts the caret at the start of a region that gets the focus without it.
func caretFollowsFocus(n *dom.Node) {
	if n.IsEditingHost() && !forms.IsTextField(n) && !editing.HoldsSelection(n) {
		editing.CollapseIn(n, dom.Backward)
	}
}

// pressCaret does to the selection what a mousedown on an element does, once the focus has moved.
// at has the point, the modifiers, and in Detail the count of clicks.
func (p *Page) pressCaret(element *dom.Node, at Event) {
	p.input.grip = nil
	switch {
	case !element.IsConnected() || !element.IsRendered():
	case at.X == 0 && at.Y == 0 && p.Script == nil:
		// Nothing was laid out to aim by.
		if forms.IsTextField(element) || element.IsEditable() {
			editing.CollapseIn(element, dom.Forward)
		}
	case editing.IsSelectable(element) && (forms.IsTextField(element) || p.Fire(element, Event{Type: "selectstart"})):
		p.selecting(element, func() { p.input.grip = editing.Press(element, at.X, at.Y, at.Detail, at.Key.Shift) })
	}
}

// dragCaret selects up to the pointer, which has moved onto an element with the button of the last pressCaret still down.
func (p *Page) dragCaret(element *dom.Node, at Event) {
	if grip := p.input.grip; grip != nil {
		p.selecting(element.Doc.Focused, func() { grip.Drag(element, at.X, at.Y) })
	}
}
