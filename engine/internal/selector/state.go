package selector

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
)

// stateTest returns the test for one of https://html.spec.whatwg.org/#pseudo-classes, or nil.
func stateTest(name string) func(*dom.Node) bool {
	switch name {
	case "link", "any-link", "-webkit-any-link":
		return func(n *dom.Node) bool { _, isLink := n.Href(); return isLink }
	case "hover":
		return func(n *dom.Node) bool { return n.FlatContains(n.Doc.Hovered) }
	case "active":
		return func(n *dom.Node) bool { return n.FlatContains(n.Doc.Active) }
	case "focus":
		return hasFocus
	case "focus-visible":
		return func(n *dom.Node) bool {
			return n == n.Doc.Focused && (forms.IsTextField(n) || !n.FlatContains(n.Doc.Hovered))
		}
	case "focus-within":
		return func(n *dom.Node) bool { return n.FlatContains(n.Doc.Focused) }
	case "target":
		return func(n *dom.Node) bool { return n == n.Doc.Target }
	case "defined":
		return func(n *dom.Node) bool {
			return n.Has(dom.Defined) || !n.IsHTML() || !dom.IsCustomElementName(n.LocalName()) && !n.HasAttr("is")
		}
	case "modal":
		return func(n *dom.Node) bool { return n.Has(dom.Modal) }
	case "popover-open":
		return func(n *dom.Node) bool { return n.Has(dom.PopoverOpen) }
	case "open":
		return func(n *dom.Node) bool {
			return (n.Tag() == atom.Details || n.Tag() == atom.Dialog) && n.HasAttr("open")
		}
	case "visited", "autofill", "-webkit-autofill", "fullscreen", "-webkit-full-screen", "picture-in-picture",
		"window-inactive":
		return func(*dom.Node) bool { return false }
	case "active-view-transition":
		return func(n *dom.Node) bool { return n.Has(dom.Transitioning) }
	}
	return controlTest(name)
}

// testOfState adds to the test of a state what it depends on.
func testOfState(name string, state func(*dom.Node) bool) test {
	holds := func(_ *Context, n *dom.Node) bool { return state(n) }
	switch name {
	case "hover":
		return test{holds: holds, feature: Hover}
	case "active":
		return test{holds: holds, feature: Active}
	case "focus":
		return test{holds: holds, feature: Focus}
	case "focus-within":
		return test{holds: holds, feature: FocusWithin}
	case "target":
		return test{holds: holds, feature: Target}
	case "focus-visible":
		return watchedFor(name, holds, Focus, func(n *dom.Node) bool { return n == n.Doc.Focused })
	case "checked":
		return watchedFor(name, holds, State, func(n *dom.Node) bool { return n.Tag() == atom.Option })
	case "indeterminate":
		return watchedFor(name, holds, State, func(n *dom.Node) bool { return forms.InputType(n) == "radio" })
	case "default", "valid", "invalid", "user-valid", "user-invalid":
		return watchedFor(name, holds, State, func(n *dom.Node) bool {
			return n.Tag() == atom.Form || n.Tag() == atom.Fieldset || forms.CanBeDisabled(n)
		})
	}
	return test{holds: holds, feature: State}
}

func controlTest(name string) func(*dom.Node) bool {
	switch name {
	case "checked":
		return func(n *dom.Node) bool {
			return forms.IsCheckable(n) && forms.Checked(n) || n.Tag() == atom.Option && forms.Selected(n)
		}
	case "indeterminate":
		return forms.Indeterminate
	case "default":
		return forms.Default
	case "disabled", "enabled":
		return func(n *dom.Node) bool { return forms.CanBeDisabled(n) && forms.Disabled(n) == (name == "disabled") }
	case "required", "optional":
		return func(n *dom.Node) bool { return forms.CanBeRequired(n) && forms.Required(n) == (name == "required") }
	case "read-write", "read-only":
		return func(n *dom.Node) bool { return n.IsHTML() && forms.ReadWrite(n) == (name == "read-write") }
	case "placeholder-shown":
		return forms.PlaceholderShown
	case "valid", "invalid":
		return func(n *dom.Node) bool {
			return (n.Tag() == atom.Form || n.Tag() == atom.Fieldset || forms.WillValidate(n)) && forms.Valid(n) == (name == "valid")
		}
	case "user-valid", "user-invalid":
		return func(n *dom.Node) bool {
			return forms.WillValidate(n) && forms.UserInteracted(n) && forms.Valid(n) == (name == "user-valid")
		}
	case "in-range", "out-of-range":
		return func(n *dom.Node) bool {
			in, applies := forms.InRange(n)
			return applies && in == (name == "in-range")
		}
	}
	return nil
}

// hasFocus also holds for the hosts of the focused element's shadow trees.
func hasFocus(n *dom.Node) bool {
	for focused := n.Doc.Focused; focused != nil; focused = focused.Root().ParentOrHost() {
		if focused == n {
			return true
		}
	}
	return false
}

func argumentTest(name string, words []syntax.Value) predicate {
	return func(_ *Context, n *dom.Node) bool {
		switch name {
		case "dir":
			return words[0].IsKeyword(n.Direction())
		case "state":
			return !n.Has(dom.Transitioning) && slices.Contains(n.CustomStates(), words[0].Text)
		case "active-view-transition-type":
			isActive := func(word syntax.Value) bool { return slices.Contains(n.CustomStates(), word.Text) }
			return n.Has(dom.Transitioning) && slices.ContainsFunc(words, isActive)
		}
		language := infra.Lower(n.Language()) + "-"
		return slices.ContainsFunc(words, func(wanted syntax.Value) bool {
			return strings.HasPrefix(language, infra.Lower(wanted.Text)+"-") || wanted.Text == "*" && language != "-"
		})
	}
}
