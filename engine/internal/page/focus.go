package page

import (
	"math"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
)

// TabIndex returns an element's tab index, and whether it is of a kind that takes focus.
func TabIndex(n *dom.Node) (index int, takesFocus bool) {
	if index, ok := infra.ParseInteger(n.Attr("tabindex")); ok && math.MinInt32 <= index && index <= math.MaxInt32 {
		return index, true
	}
	_, takesFocus = n.Href()
	switch n.Tag() {
	case atom.Button, atom.Select, atom.Textarea, atom.Iframe, atom.Frame, atom.Input:
		takesFocus = true
	case atom.Summary:
		takesFocus = n.IsSummaryOfDetails()
	case atom.Audio, atom.Video:
		takesFocus = n.HasAttr("controls")
	case atom.Dialog:
		return -1, true
	}
	if takesFocus || n.IsEditingHost() {
		return 0, true
	}
	return -1, false
}

func isFocusable(n *dom.Node) bool {
	if !n.IsElement() {
		return false
	}
	_, takesFocus := TabIndex(n)
	return takesFocus && !forms.Disabled(n) && n.IsVisible() && !n.IsInert()
}

// Focused returns the element that keys go to, or nil.
func (p *Page) Focused() *dom.Node {
	if doc := p.input.keyboardFrame; p.frames[doc] != nil {
		return doc.Focused
	}
	return nil
}

// Focus is https://html.spec.whatwg.org/#focusing-steps. It reports whether
// the element can take focus.
func (p *Page) Focus(n *dom.Node) bool {
	if shadow := n.ShadowRoot(); shadow != nil && shadow.DelegatesFocus {
		if n.FlatContains(p.Focused()) {
			return true
		}
		n = focusDelegate(shadow.Node)
	}
	if !isFocusable(n) {
		return false
	}
	p.moveFocus(n)
	return true
}

// Blur takes focus from an element, if it has it.
func (p *Page) Blur(n *dom.Node) {
	focused := p.Focused()
	if shadow := n.ShadowRoot(); focused == n || shadow != nil && shadow.DelegatesFocus && n.FlatContains(focused) {
		p.moveFocus(nil)
	}
}

// FixFocus takes focus from an element that has been hidden or disabled, so that keys no longer reach it.
func (p *Page) FixFocus() {
	if n := p.Focused(); n != nil && (forms.Disabled(n) || !n.IsVisible()) {
		p.moveFocus(nil)
	}
}

// focusDelegate returns the element under root that is to have focus in its place, or nil.
func focusDelegate(root *dom.Node) *dom.Node {
	var first *dom.Node
	for n := range root.ShadowIncluding() {
		if n == root || first != nil && !n.HasAttr("autofocus") || !isFocusable(n) {
			continue
		}
		if n.HasAttr("autofocus") {
			return n
		}
		first = n
	}
	return first
}

func (p *Page) autofocus(root *dom.Node) {
	if p.Focused() != nil {
		return
	}
	if n := root.Find(func(n *dom.Node) bool { return n.HasAttr("autofocus") && isFocusable(n) }); n != nil {
		p.moveFocus(n)
	}
}

func (p *Page) focusByPointer(target *dom.Node) {
	for _, n := range flatAncestors(target) {
		if p.Focus(n) {
			return
		}
	}
	p.moveFocus(nil)
}

// moveFocus is https://html.spec.whatwg.org/#focus-update-steps. next may be nil.
func (p *Page) moveFocus(next *dom.Node) {
	old := p.Focused()
	if old == next {
		return
	}
	p.input.focusMoves++
	related := func(target, other *dom.Node) *dom.Node {
		if other != nil && other.Doc == target.Doc {
			return other
		}
		return nil
	}
	if old != nil {
		setFocus(old, nil)
		forms.DropDraft(old)
		p.commitEdit()
		p.Fire(old, Event{Type: "blur", Related: related(old, next)})
		p.Fire(old, Event{Type: "focusout", Related: related(old, next)})
	}
	// A listener that moved the focus itself has the last word.
	if next == nil || p.Focused() != nil || !p.Holds(next) {
		return
	}
	p.input.keyboardFrame = next.Doc
	setFocus(next, next)
	caretFollowsFocus(next)
	p.Fire(next, Event{Type: "focus", Related: related(next, old)})
	if p.Focused() == next {
		p.Fire(next, Event{Type: "focusin", Related: related(next, old)})
	}
}

// setFocus sets or clears the focus of n's document and of those around it.
func setFocus(n, focused *dom.Node) {
	for ; n != nil; n = n.Doc.FrameElement {
		n.Doc.Focused = nil
		if focused != nil {
			n.Doc.Focused = n
		}
		n.Doc.Revise()
	}
}
