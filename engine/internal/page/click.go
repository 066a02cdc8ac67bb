package page

import (
	"cmp"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/note"
)

// Hover moves the pointer onto something, and returns the element that it is then on.
func (p *Page) Hover(at Aim) (*dom.Node, error) {
	if at.Element != nil {
		if err := checkReachable(at.Element); err != nil {
			return nil, err
		}
	}
	to, err := p.aimLightly(at)
	if err != nil {
		return nil, err
	}
	p.movePointer(to)
	return cmp.Or(at.Element, activationTarget(to.element, true), to.element), nil
}

// Click presses and releases a button so many times, and returns the element that it was on.
func (p *Page) Click(at Aim, grasp Grasp, times int) (target *dom.Node, err error) {
	if at.Element != nil {
		if err := checkUsable(at.Element); err != nil {
			return nil, err
		}
	}
	// An option of a drop-down list has no place on the screen.
	if option := at.Element; option.Tag() == atom.Option && forms.SelectOf(option) != nil && forms.IsDropDown(forms.SelectOf(option)) {
		return option, p.choose(forms.SelectOf(option), []*dom.Node{option})
	}
	p.grasping(grasp, func() {
		target, err = p.approach(at, p.aimLightly)
		if err != nil {
			return
		}
		if !respondsWithoutScript(target) {
			p.noteIdle(target, "")
		}
		for count := 1; count <= times && !p.isLeaving(); count++ {
			if count > 1 {
				p.lookAgain()
			}
			p.buttonDown(grasp.Button, count)
			p.stayOn(at)
			p.buttonUp(grasp.Button, count)
		}
	})
	return target, err
}

// grasping does something with the pointer while modifier keys are held.
func (p *Page) grasping(grasp Grasp, action func()) {
	p.holding(grasp.Keys, func() {
		p.inHand().keys = grasp.Keys
		action()
		p.inHand().keys = Key{}
	})
}

// approach moves the pointer to where a button is to go down, and returns the element that is meant.
// The move itself may shift the element or bring up a cover, so it aims until it stays on it.
func (p *Page) approach(at Aim, aim func(Aim) (spot, error)) (*dom.Node, error) {
	const tries = 3
	m := p.inHand()
	for range tries {
		to, err := aim(at)
		if err != nil {
			return nil, err
		}
		// A hand that is already on a point does not move before it presses there.
		if isThere := at.Element == nil && m.placed && m.point == to.point && m.element == to.element; !isThere {
			p.movePointer(to)
		}
		p.lookAgain()
		switch {
		case at.Element == nil && disabledAround(m.element) != nil:
			return nil, Fail(NotActionable, "%s is disabled", describe(disabledAround(m.element)))
		case at.Element == nil || !p.Holds(at.Element):
			return cmp.Or(areaAt(m.spot), activationTarget(m.element, true), m.element), nil
		case m.element == to.element || encloses(at.Element, m.element):
			return at.Element, nil
		}
	}
	return nil, FailBecause(note.OutOfReach, NotActionable,
		"%s moves away or is covered whenever the pointer comes to it", describe(at.Element))
}

// stayOn keeps the pointer on an element that a press has shifted, as a message under a field does when that loses the focus.
func (p *Page) stayOn(at Aim) {
	m := p.inHand()
	p.lookAgain()
	if !m.placed || at.Point != nil || m.element == m.press.element || !p.Holds(at.Element) || encloses(at.Element, m.element) {
		return
	}
	m.spot = cmp.Or(p.look(at.Element).best, m.spot)
}

func respondsWithoutScript(target *dom.Node) bool {
	n := activationTarget(target, true)
	switch kind := forms.ButtonType(n); {
	case n == nil:
		return forms.IsTextField(target) || target.Tag() == atom.Select || target.Tag() == atom.Option || target.IsEditable()
	case kind == "" || n.HasAttr("popovertarget") || n.HasAttr("commandfor"):
		return true
	default:
		return kind != "button" && forms.Owner(n) != nil
	}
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
