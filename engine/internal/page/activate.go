package page

import (
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
)

// activationTarget returns the element whose activation behaviour a click on
// target sets off, or nil.
func activationTarget(target *dom.Node, bubbles bool) *dom.Node {
	for n := target; n != nil; {
		_, isLink := n.Href()
		if tag := n.Tag(); isLink || tag == atom.Input && forms.InputType(n) != "hidden" || tag == atom.Button || tag == atom.Label ||
			tag == atom.Summary && n.IsSummaryOfDetails() || n == target && n.IsOwnSummary() {
			return n
		}
		if !bubbles {
			break
		}
		if slot := n.AssignedSlot(); slot != nil {
			n = slot
		} else {
			n = n.ParentOrHost()
		}
	}
	return nil
}

// BeginActivation goes before the dispatch of a click, and finish after it,
// told whether the click went uncancelled. Together they are the activation
// behaviour of https://dom.spec.whatwg.org/#concept-event-dispatch.
func (p *Page) BeginActivation(target *dom.Node, bubbles, trusted bool) (finish func(proceed bool)) {
	n := activationTarget(target, bubbles)
	if forms.IsCheckable(n) {
		return p.beginChecking(n)
	}
	return func(proceed bool) {
		switch {
		case !proceed || n == nil:
		case n.Tag() == atom.Label:
			p.activateLabel(n, target, trusted)
		case n.Tag() == atom.Details:
			n.ToggleAttr("open", !n.HasAttr("open"))
		case n.Tag() == atom.Summary:
			if n.IsSummaryOfDetails() {
				n.Parent.ToggleAttr("open", !n.Parent.HasAttr("open"))
			}
		case n.Tag() == atom.Input || n.Tag() == atom.Button:
			p.activateButton(n)
		case !n.IsEditable():
			p.followLink(n)
		}
	}
}

// beginChecking changes a checkbox or radio button at once, so that click
// listeners see its new state, and changes it back if they cancel.
func (p *Page) beginChecking(input *dom.Node) (finish func(proceed bool)) {
	state := input.Control()
	was, wasIndeterminate := forms.Checked(input), state.Indeterminate
	var previous *dom.Node
	if forms.InputType(input) == "radio" {
		previous = forms.CheckedRadio(input)
		forms.SetChecked(input, true)
	} else {
		state.Indeterminate = false
		forms.SetChecked(input, !was)
	}
	changed := forms.Checked(input) != was
	return func(proceed bool) {
		switch {
		case !proceed && previous != nil:
			forms.SetChecked(previous, true)
		case !proceed:
			state.Indeterminate = wasIndeterminate
			forms.SetChecked(input, was)
		case changed && input.IsConnected():
			state.UserEdited = state.UserEdited || p.input.acting
			p.firePlain(input, "input", "change")
		}
	}
}

func (p *Page) activateLabel(label, clicked *dom.Node, trusted bool) {
	control := forms.LabeledControl(label)
	if control == nil || control.FlatContains(clicked) {
		return
	}
	for n := clicked; n != nil && n != label; n = n.FlatParent() {
		if isInteractiveContent(n) {
			return
		}
	}
	if trusted {
		p.Focus(control)
	}
	p.SyntheticClick(control, trusted)
}

// isInteractiveContent is true of what keeps a click from the label around it, and has no activation behaviour to do so.
func isInteractiveContent(n *dom.Node) bool {
	switch n.Tag() {
	case atom.Select, atom.Textarea, atom.Details, atom.Iframe, atom.Embed:
		return true
	case atom.Audio, atom.Video:
		return n.HasAttr("controls")
	}
	return n.Tag() == atom.Img && n.HasAttr("usemap")
}

func (p *Page) activateButton(button *dom.Node) {
	kind, form := forms.ButtonType(button), forms.Owner(button)
	switch {
	case forms.InputType(button) == "file":
		p.ConsumeActivation()
		p.OpenChooser(button)
	case forms.InputType(button) == "color" || forms.IsDateField(button):
		p.ConsumeActivation() // where a browser would show its picker
	case kind == "" || forms.Disabled(button):
	case form != nil && kind == "submit":
		p.RequestSubmit(form, button)
	case form != nil && kind == "reset":
		if form.IsConnected() {
			p.ResetForm(form)
		}
	case button.HasAttr("commandfor"):
		p.runCommand(button)
	case button.HasAttr("popovertarget"):
		p.invokePopover(button)
	}
}
