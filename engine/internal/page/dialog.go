package page

import (
	"cmp"
	"slices"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

// A dialog's returnValue is its Control().Value.

// ShowDialog is a dialog's show, or its showModal.
func (p *Page) ShowDialog(dialog *dom.Node, modal bool) error {
	switch {
	case dialog.HasAttr("open") && dialog.Has(dom.Modal) == modal:
		return nil
	case dialog.HasAttr("open"), modal && (!p.Holds(dialog) || dialog.Has(dom.PopoverOpen)):
		return &dom.Exception{Name: "InvalidStateError", Message: "the dialog is already open, or is not in a document"}
	case !p.announceToggle(dialog, true, nil) || dialog.HasAttr("open"):
		return nil
	}
	dialog.SetAttr("open", "")
	p.dismissPopoversOutside(dialog)
	if modal {
		dialog.Set(dom.Modal, true)
		dialog.Doc.TopLayer = append(dialog.Doc.TopLayer, dialog)
	}
	p.rememberFocus(dialog)
	p.Focus(cmp.Or(focusDelegate(dialog), dialog))
	return nil
}

// CloseDialog is https://html.spec.whatwg.org/#close-the-dialog.
func (p *Page) CloseDialog(dialog *dom.Node) {
	if !dialog.HasAttr("open") {
		return
	}
	p.announceToggle(dialog, false, nil)
	dialog.RemoveAttr("open")
	dialog.Set(dom.Modal, false)
	p.leaveTopLayer(dialog)
	p.Loop.Post(func() { p.firePlain(dialog, "close") })
}

// CancelDialog closes a dialog unless a listener of cancel objects.
func (p *Page) CancelDialog(dialog *dom.Node) {
	if dialog.HasAttr("open") && p.Fire(dialog, Event{Type: "cancel"}) {
		p.CloseDialog(dialog)
	}
}

// dismissTopmost is what Escape does.
func (p *Page) dismissTopmost(doc *dom.Document) {
	for _, n := range slices.Backward(doc.TopLayer) {
		if n.Has(dom.Modal) {
			if !infra.EqualFold(n.Attr("closedby"), "none") {
				p.CancelDialog(n)
			}
			return
		}
		if isLightDismissed(n) {
			p.HidePopover(n)
			return
		}
	}
}

func (p *Page) rememberFocus(opened *dom.Node) {
	if p.input.focusBefore == nil {
		p.input.focusBefore = map[*dom.Node]*dom.Node{}
	}
	p.input.focusBefore[opened] = p.Focused()
}

// leaveTopLayer also hands the focus back, if it was inside.
func (p *Page) leaveTopLayer(n *dom.Node) {
	n.Doc.TopLayer = slices.DeleteFunc(n.Doc.TopLayer, func(other *dom.Node) bool { return other == n })
	before := p.input.focusBefore[n]
	delete(p.input.focusBefore, n)
	if focused := p.Focused(); (focused == nil || n.FlatContains(focused)) && (before == nil || !p.Focus(before)) {
		p.moveFocus(nil)
	}
}

// runCommand does what a button's command attribute says.
func (p *Page) runCommand(button *dom.Node) {
	target, command := button.Referent("commandfor"), button.Attr("command")
	if target == nil || !p.Fire(target, Event{Type: "command", Data: command, Related: button}) {
		return
	}
	var err error
	switch command = infra.Lower(command); command {
	case "toggle-popover", "show-popover", "hide-popover":
		p.togglePopover(target, button, command[:len(command)-len("-popover")])
	case "show-modal":
		if target.Tag() == atom.Dialog && !target.HasAttr("open") {
			err = p.ShowDialog(target, true)
		}
	case "close", "request-close":
		if target.Tag() == atom.Dialog && (command == "close" || p.Fire(target, Event{Type: "cancel"})) {
			target.Control().Value = cmp.Or(button.Attr("value"), target.Control().Value)
			p.CloseDialog(target)
		}
	}
	if err != nil {
		p.failAction(NotActionable, "the button's command failed: %v", err)
	}
}
