package page

import (
	"slices"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/note"
)

// isLightDismissed reports whether a popover closes on a click outside it.
func isLightDismissed(popover *dom.Node) bool {
	kind := infra.Lower(popover.Attr("popover"))
	return popover.Has(dom.PopoverOpen) && (kind == "" || kind == "auto" || kind == "hint")
}

// ShowPopover is https://html.spec.whatwg.org/#show-popover. source may be nil.
func (p *Page) ShowPopover(popover, source *dom.Node) error {
	switch {
	case !popover.HasAttr("popover"):
		return &dom.Exception{Name: "NotSupportedError", Message: "the element has no popover attribute"}
	case popover.Has(dom.PopoverOpen):
		return nil
	case !p.Holds(popover) || popover.Has(dom.Modal):
		return &dom.Exception{Name: "InvalidStateError", Message: "the popover is not in a document, or is a modal dialog"}
	case !p.announceToggle(popover, true, source) || !p.Holds(popover) || popover.Has(dom.PopoverOpen):
		return nil
	}
	popover.Set(dom.PopoverOpen, true)
	if isLightDismissed(popover) {
		p.dismissPopoversOutside(popover, source)
	}
	popover.Doc.TopLayer = append(popover.Doc.TopLayer, popover)
	p.rememberFocus(popover)
	if delegate := focusDelegate(popover); delegate != nil && delegate.HasAttr("autofocus") {
		p.Focus(delegate)
	}
	return nil
}

// HidePopover is https://html.spec.whatwg.org/#hide-popover-algorithm.
func (p *Page) HidePopover(popover *dom.Node) {
	for _, inner := range slices.Backward(slices.Clone(popover.Doc.TopLayer)) {
		if inner != popover && isLightDismissed(inner) && popover.FlatContains(inner) {
			p.HidePopover(inner)
		}
	}
	if popover.Has(dom.PopoverOpen) {
		p.announceToggle(popover, false, nil)
		popover.Set(dom.PopoverOpen, false)
		p.leaveTopLayer(popover)
	}
}

// dismissPopoversOutside hides the popovers above the topmost one that holds,
// or is opened by, one of the given elements. The first of those is not nil.
func (p *Page) dismissPopoversOutside(kept ...*dom.Node) {
	for _, popover := range slices.Backward(slices.Clone(kept[0].Doc.TopLayer)) {
		if slices.ContainsFunc(kept, func(n *dom.Node) bool { return popover.FlatContains(n) || opens(n, popover) }) {
			return
		}
		if isLightDismissed(popover) {
			p.HidePopover(popover)
		}
	}
}

func opens(clicked, popover *dom.Node) bool {
	button := activationTarget(clicked, true)
	return button != nil && (button.Referent("popovertarget") == popover || button.Referent("commandfor") == popover)
}

func (p *Page) invokePopover(button *dom.Node) {
	if popover := button.Referent("popovertarget"); popover != nil {
		p.togglePopover(popover, button, infra.Lower(button.Attr("popovertargetaction")))
	}
}

// togglePopover shows, hides, or for any other action toggles.
func (p *Page) togglePopover(popover, button *dom.Node, action string) {
	switch open := popover.Has(dom.PopoverOpen); {
	case open && action != "show":
		p.HidePopover(popover)
	case !open && action != "hide":
		if err := p.ShowPopover(popover, button); err != nil {
			p.Note(note.Note{Kind: note.Other, Detail: "the button's popover cannot be shown: " + err.Error()})
		}
	}
}
