package page

import (
	"slices"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/note"
)

// Hover moves the pointer onto an element.
func (p *Page) Hover(target *dom.Node) error {
	if err := checkReachable(target); err != nil {
		return err
	}
	hit, at, err := p.aim(target)
	if err == nil {
		p.movePointer(hit, at)
	}
	return err
}

// Click presses and releases the pointer on an element.
func (p *Page) Click(target *dom.Node) error {
	if err := checkUsable(target); err != nil {
		return err
	}
	if list := forms.SelectOf(target); target.Tag() == atom.Option && list != nil {
		return p.choose(list, []*dom.Node{target})
	}
	if p.Script == nil && !respondsWithoutScript(target) {
		p.Note(note.Note{Kind: note.ScriptOff, Detail: describe(target) + " does nothing without script"})
	}
	hit, at, err := p.aim(target)
	if err == nil {
		p.pressAndRelease(hit, at)
	}
	return err
}

func respondsWithoutScript(target *dom.Node) bool {
	n := activationTarget(target, true)
	switch kind := forms.ButtonType(n); {
	case n == nil:
		return forms.IsTextField(target) || target.Tag() == atom.Select || target.IsEditable()
	case kind == "" || n.HasAttr("popovertarget") || n.HasAttr("commandfor"):
		return true
	default:
		return kind != "button" && forms.Owner(n) != nil
	}
}

// pressAndRelease fires a click's events in order. at holds the pointer's position.
func (p *Page) pressAndRelease(target *dom.Node, at Event) {
	as := func(kind string, buttons, detail int) Event {
		at.Type, at.Buttons, at.Detail = kind, buttons, detail
		return at
	}
	p.movePointer(target, at)
	path := flatAncestors(target)
	// A listener may replace the element; the pointer is then on what held it.
	under := func() *dom.Node {
		return path[max(0, slices.IndexFunc(path, (*dom.Node).IsConnected))]
	}
	withMouse := p.Fire(target, as("pointerdown", 1, 0))
	if !withMouse || p.Fire(under(), as("mousedown", 1, 1)) {
		p.focusByPointer(under())
		p.pressCaret(under(), as("mousedown", 1, 1))
	}
	p.dismissPopoversOutside(under())
	p.Fire(under(), as("pointerup", 0, 0))
	if withMouse {
		p.Fire(under(), as("mouseup", 0, 1))
	}
	p.dispatchClick(under(), as("click", 0, 1))
}

func (p *Page) movePointer(target *dom.Node, at Event) {
	var old *dom.Node
	if doc := p.input.pointerFrame; doc != nil {
		old, doc.Hovered = doc.Hovered, nil
		doc.Node.Touch()
	}
	p.input.pointerFrame, target.Doc.Hovered = target.Doc, target
	target.Touch()
	fire := func(n *dom.Node, kind string, related *dom.Node) {
		at.Type, at.Related = kind, related
		if related != nil && related.Doc != n.Doc {
			at.Related = nil
		}
		p.Fire(n, at)
	}
	left, entered := flatAncestors(old), flatAncestors(target)
	for len(left) > 0 && len(entered) > 0 && left[len(left)-1] == entered[len(entered)-1] {
		left, entered = left[:len(left)-1], entered[:len(entered)-1]
	}
	for _, device := range [...]string{"pointer", "mouse"} {
		if old == target {
			break
		}
		if old != nil {
			fire(old, device+"out", target)
		}
		for _, n := range left {
			fire(n, device+"leave", target)
		}
		fire(target, device+"over", old)
		for _, n := range slices.Backward(entered) {
			fire(n, device+"enter", old)
		}
	}
	fire(target, "pointermove", nil)
	fire(target, "mousemove", nil)
}

// flatAncestors returns an element and those around it, innermost first.
func flatAncestors(n *dom.Node) (path []*dom.Node) {
	for ; n.IsElement(); n = n.FlatParent() {
		path = append(path, n)
	}
	return path
}

// SyntheticClick clicks without the pointer, as a key, a label or script does.
func (p *Page) SyntheticClick(target *dom.Node, trusted bool) {
	if forms.Disabled(target) && target.Tag() != atom.Fieldset {
		return
	}
	if leave, entered := enter(&p.input.clicking, target); entered {
		defer leave()
		p.dispatchClick(target, Event{Type: "click", Untrusted: !trusted})
	}
}

func (p *Page) dispatchClick(target *dom.Node, event Event) {
	finish := p.BeginActivation(target, true, !event.Untrusted)
	finish(p.Fire(target, event))
}
