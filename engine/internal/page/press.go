package page

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
)

// Press presses a key in target, or where the focus is if target is nil.
func (p *Page) Press(target *dom.Node, name string) error {
	key, err := ParseKey(name)
	if err != nil {
		return err
	}
	if target != nil {
		if err := checkUsable(target); err != nil {
			return err
		}
		if !p.Focus(controlFor(target)) {
			return Fail(NotActionable, "%s cannot take the focus; click it, or press the key without a target", describe(target))
		}
	}
	if p.Script == nil && p.Focused() == nil && key.Name != "Tab" && key.Name != "Escape" {
		return Fail(NotActionable, "nothing has the focus, so %s would do nothing; type in a field or click one first", name)
	}
	p.holding(key, func() { p.stroke(key) })
	return nil
}

// holding presses each of a key's modifiers around an action, for the pages that keep count of what is held.
func (p *Page) holding(key Key, action func()) {
	var held Key
	for _, modifier := range [...]struct {
		name   string
		wanted bool
	}{{"Control", key.Ctrl}, {"Alt", key.Alt}, {"Meta", key.Meta}, {"Shift", key.Shift}} {
		if !modifier.wanted {
			continue
		}
		named, _ := keyNamed(modifier.name)
		fire := func(kind string) {
			held.Name, held.KeyCode = named.Name, named.KeyCode
			held = held.during(kind)
			p.Fire(p.keyTarget(), Event{Type: kind, Key: held})
		}
		fire("keydown")
		defer fire("keyup")
	}
	action()
}

func (p *Page) keyTarget() *dom.Node {
	doc := p.Top.Doc
	return cmp.Or(p.Focused(), doc.Body(), doc.Root(), doc.Node)
}

// stroke presses and releases a key, with what it does by default.
func (p *Page) stroke(key Key) {
	fire := func(kind string) bool {
		target := p.keyTarget()
		if t := p.input.typing; t.isSecret() && target.Doc.Origin != t.SecretOrigin {
			return false // a listener has moved the focus to a frame that must not learn the key
		}
		return p.Fire(target, Event{Type: kind, Key: key.during(kind)})
	}
	p.activateBy(key)
	pressed := p.keyTarget()
	proceed := fire("keydown")
	if proceed && key.hasKeypress() {
		proceed = fire("keypress")
	}
	if proceed {
		p.keyDefault(p.keyTarget(), key)
	}
	// A button that only got the focus from this very key was never held down.
	if target := p.keyTarget(); fire("keyup") && proceed && key.Name == " " && target == pressed && isPressedBySpace(target) {
		p.SyntheticClick(target, true)
	}
}

func isPressedBySpace(n *dom.Node) bool {
	return forms.ButtonType(n) != "" || forms.IsCheckable(n) || n.Tag() == atom.Summary
}

func (p *Page) keyDefault(target *dom.Node, key Key) {
	_, isLink := target.Href()
	switch {
	case p.shortcut(target, key):
	case key.Name == "Tab":
		p.tab(key.Shift)
	case key.Name == "Escape":
		p.dismissTopmost(target.Doc)
	case key.Name == "Enter" && (isLink || forms.ButtonType(target) != "" || target.Tag() == atom.Summary):
		p.SyntheticClick(target, true)
	case key.Name == "Enter" && target.Tag() == atom.Input:
		p.commitEdit()
		p.submitImplicitly(target)
	case strings.HasPrefix(key.Name, "Arrow") && p.stepControl(target, key):
	case forms.IsDateField(target) && p.editDateByKey(target, key):
	case forms.IsTextField(target) || target.IsEditable():
		p.editByKey(target, key)
	default:
		p.scrollByKey(target, key)
	}
}

// stepControl moves a control to its neighbouring value, if arrows do that to it.
func (p *Page) stepControl(n *dom.Node, key Key) bool {
	step := 1
	if key.Name == "ArrowUp" || key.Name == "ArrowLeft" {
		step = -1
	}
	vertical := key.Name == "ArrowUp" || key.Name == "ArrowDown"
	switch kind := forms.InputType(n); {
	case kind == "radio":
		group := slices.DeleteFunc(slices.Clone(forms.RadioGroup(n)), func(r *dom.Node) bool { return r != n && !isFocusable(r) })
		next := group[(slices.Index(group, n)+step+len(group))%len(group)]
		p.Focus(next)
		p.SyntheticClick(next, true)
	case n.Tag() == atom.Select:
		options := slices.DeleteFunc(forms.Options(n), forms.Disabled)
		if next := slices.IndexFunc(options, forms.Selected) + step; 0 <= next && next < len(options) {
			p.setSelection(n, options[next:next+1])
		}
	case kind == "range" || kind == "number" && vertical && !forms.ReadOnly(n):
		if vertical {
			step = -step
		}
		if before := forms.Value(n); forms.Step(n, step) == nil && forms.Value(n) != before {
			p.firePlain(n, "input", "change")
		}
	default:
		return false
	}
	return true
}
