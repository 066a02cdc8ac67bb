package forms

import (
	"iter"
	"slices"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
)

// Owner returns the form that an element belongs to, or nil.
func Owner(n *dom.Node) *dom.Node {
	if !IsListed(n) {
		return n.Ancestor(atom.Form)
	}
	if n.HasAttr("form") && n.IsConnected() {
		if form := n.Referent("form"); form.Tag() == atom.Form {
			return form
		}
		return nil
	}
	if form := n.Control().ParserForm; form != nil && form.Root() == n.Root() {
		return form
	}
	return n.Ancestor(atom.Form)
}

// Controls yields the listed elements of a form, in tree order.
func Controls(form *dom.Node) iter.Seq[*dom.Node] {
	return func(yield func(*dom.Node) bool) {
		candidates := form.Root().Descendants()
		if scope := form.ReferenceScope(); scope != form.Root() {
			candidates = scope.ShadowIncluding()
		}
		for n := range candidates {
			if IsListed(n) && Owner(n) == form && !yield(n) {
				return
			}
		}
	}
}

// DefaultButton returns a form's first submit button, or nil.
func DefaultButton(form *dom.Node) *dom.Node {
	for n := range Controls(form) {
		if ButtonType(n) == "submit" {
			return n
		}
	}
	return nil
}

// SubmitsWithoutButton reports whether Enter submits a form that has no
// submit button, which it does unless there are several fields to fill in.
func SubmitsWithoutButton(form *dom.Node) bool {
	fields := 0
	for n := range Controls(form) {
		if n.Tag() == atom.Input && IsTextField(n) {
			fields++
		}
	}
	return fields <= 1
}

// Reset returns each control of a form to its initial state.
func Reset(form *dom.Node) {
	for _, n := range slices.Collect(Controls(form)) { // resetting an output changes the tree
		state := n.Control()
		if n.Tag() == atom.Output && state.DirtyValue {
			n.SetTextContent(state.Value) // which holds an output's default
		}
		state.Value, state.DirtyValue, state.UserEdited, state.Secret, state.Files = "", false, false, false, nil
		switch n.Tag() {
		case atom.Input:
			state.DirtyChecked = false
			setCheckedness(n, n.HasAttr("checked"))
		case atom.Select:
			for _, option := range Options(n) {
				option.Control().DirtyChecked = false
				setCheckedness(option, option.HasAttr("selected"))
			}
			state.OptionsSettled = false
		}
		n.Touch()
	}
}
