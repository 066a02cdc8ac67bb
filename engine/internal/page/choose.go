package page

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/note"
)

// Select makes the named options the selection of a select.
func (p *Page) Select(target *dom.Node, names []string) error {
	list := controlFor(target)
	if list.Tag() != atom.Select {
		return Fail(NotActionable, "%s is not a <select>; click it, then click the option", describe(target))
	}
	if err := checkUsable(list); err != nil {
		return err
	}
	if len(names) > 1 && !list.HasAttr("multiple") {
		return Fail(NotActionable, "%s takes one option, not %d", describe(list), len(names))
	}
	options := forms.Options(list)
	var chosen []*dom.Node
	for _, name := range names {
		option, err := p.optionNamed(options, name)
		if err != nil {
			return err
		}
		chosen = append(chosen, option)
	}
	return p.choose(list, chosen)
}

func (p *Page) optionNamed(options []*dom.Node, name string) (*dom.Node, error) {
	byLabel := slices.IndexFunc(options, func(o *dom.Node) bool { return forms.OptionLabel(o) == infra.Collapse(name) })
	byValue := slices.IndexFunc(options, func(o *dom.Node) bool { return forms.Value(o) == name })
	switch {
	case byLabel >= 0 && byValue >= 0 && forms.Value(options[byLabel]) != name:
		return nil, Fail(Ambiguous, "%q is the label of one option (@e%d) and the value of another (@e%d); name the one you mean by its ref",
			name, p.Ref(options[byLabel]), p.Ref(options[byValue]))
	case byLabel >= 0:
		return options[byLabel], nil
	case byValue >= 0:
		return options[byValue], nil
	}
	if number, isRef := parseRef(name); isRef && slices.Contains(options, p.refs.elements[number]) {
		return p.refs.elements[number], nil
	}
	const mostListed = 20
	var labels []string
	for _, option := range options[:min(mostListed, len(options))] {
		labels = append(labels, fmt.Sprintf("%q", bounded(forms.OptionLabel(option))))
	}
	return nil, Fail(NoMatch, "no option has the label or value %q; of %d, the first are: %s", name, len(options), strings.Join(labels, ", "))
}

func (p *Page) choose(list *dom.Node, chosen []*dom.Node) error {
	for _, option := range chosen {
		if forms.Disabled(option) {
			return Fail(NotActionable, "the option %q is disabled", forms.OptionLabel(option))
		}
	}
	p.Focus(list)
	p.setSelection(list, chosen)
	return nil
}

func (p *Page) setSelection(list *dom.Node, chosen []*dom.Node) {
	before := forms.SelectedOptions(list)
	forms.SelectOnly(list, chosen...)
	if !slices.Equal(before, forms.SelectedOptions(list)) {
		list.Control().UserEdited = true
		p.firePlain(list, "input", "change")
	}
}

// pickOption does what a press does to an option of a list box.
func (p *Page) pickOption(option *dom.Node, held Key) {
	list := forms.SelectOf(option)
	options, chosen := forms.Options(list), forms.SelectedOptions(list)
	switch {
	case !list.HasAttr("multiple"):
		chosen = []*dom.Node{option}
	case held.Shift && len(chosen) > 0:
		from, to := slices.Index(options, chosen[0]), slices.Index(options, option)
		chosen = slices.DeleteFunc(slices.Clone(options[min(from, to):max(from, to)+1]), forms.Disabled)
	case !held.Ctrl && !held.Meta:
		chosen = []*dom.Node{option}
	case forms.Selected(option):
		chosen = slices.DeleteFunc(slices.Clone(chosen), func(other *dom.Node) bool { return other == option })
	default:
		chosen = append(slices.Clone(chosen), option)
	}
	p.setSelection(list, chosen)
}

// SetChecked clicks a checkbox, radio button or switch unless it is already as
// wanted. verify is for after the page has settled.
func (p *Page) SetChecked(target *dom.Node, want bool) (verify func() error, err error) {
	control := controlFor(target)
	isChecked := func() bool { return forms.Checked(control) }
	if !forms.IsCheckable(control) {
		if control.ARIA("aria-checked") == "" {
			return nil, Fail(NotActionable, "%s is not a checkbox, radio button or switch", describe(target))
		}
		isChecked = func() bool { return infra.EqualFold(control.ARIA("aria-checked"), "true") }
	}
	// Pages hide the input and style its label.
	if labels := forms.NewLabelIndex(control.Root()).Of(control); !target.IsVisible() && len(labels) > 0 {
		target = labels[max(0, slices.IndexFunc(labels, (*dom.Node).IsVisible))]
	}
	switch err := checkUsable(target); {
	case err != nil:
		return nil, err
	case forms.Disabled(control):
		return nil, Fail(NotActionable, "%s is disabled", describe(control))
	case isChecked() == want:
		return func() error { return nil }, nil
	case !want && forms.InputType(control) == "radio":
		return nil, Fail(NotActionable, "a radio button cannot be unchecked; check another of its group")
	}
	_, err = p.Click(Aim{Element: target}, Grasp{}, 1)
	return func() error {
		if !p.Holds(control) || p.isLeaving() || isChecked() == want {
			return nil
		}
		unchanged := describe(control) + " was clicked but did not change"
		if why, hasNone := p.ExplainNoScript(control.Doc, unchanged+"; it may need script"); hasNone {
			return FailBecause(why.Kind, NotActionable, "%s", why.Detail)
		}
		return Fail(NotActionable, "%s", unchanged)
	}, err
}

// OpenChooser makes a file input the one that waits for files. Script often keeps it out of the document.
func (p *Page) OpenChooser(input *dom.Node) {
	if !forms.Disabled(input) {
		p.person.lastID++
		p.input.chooser, p.input.chooserID = input, p.person.lastID
		p.tellAgent(note.Note{Kind: note.FileChooser})
		p.Observer.Choosing(input)
	}
}

// Upload gives files to a file input, which pages often hide, or to the chooser that the
// target's document has opened. On anything else it drops them.
func (p *Page) Upload(target *dom.Node, files []*dom.File) error {
	input := controlFor(target)
	if open := p.input.chooser; forms.InputType(input) != "file" && open != nil && open.Doc == target.Doc {
		input = open
	}
	if forms.InputType(input) == "file" {
		return p.giveFiles(input, files)
	}
	if p.Script != nil && checkReachable(target) == nil {
		over, err := p.aim(Aim{Element: target})
		if err != nil {
			return err
		}
		if p.dropFiles(over, files) {
			p.Note(note.Note{Kind: note.FilesDropped, Subject: describe(target), Count: len(files)})
			return nil
		}
	}
	return Fail(NotActionable, "%s is not a file input, and takes no dropped files; "+
		"try the selector input[type=file], or click it first if it opens a file chooser", describe(target))
}

func (p *Page) giveFiles(input *dom.Node, files []*dom.File) error {
	switch {
	case forms.Disabled(input) || input.IsInert():
		return Fail(NotActionable, "%s is disabled", describe(input))
	case len(files) > 1 && !input.HasAttr("multiple"):
		return Fail(NotActionable, "%s takes one file, not %d", describe(input), len(files))
	}
	p.input.chooser = nil
	input.Control().Files, input.Control().UserEdited = files, true
	input.Touch()
	p.firePlain(input, "input", "change")
	return nil
}
