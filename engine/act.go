package engine

import (
	"h5i.dev/h5i/engine/internal/axtree"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/page"
)

// Action is something that a person does to a page.
type Action struct {
	Kind    string   // click, hover, type, press, select, check, uncheck, submit, scroll, upload or drag
	Target  string   // a ref or CSS selector; optional for press and scroll, and with Pointer.At
	Text    string   // what is typed, or the key that is pressed
	Options []string // for select
	Files   []*File  // for upload
	X, Y    float64  // CSS pixels to scroll by; with neither, the target is scrolled into view

	// Pointer is for click, hover, scroll and drag.
	Pointer Pointer

	// Insert makes type add Text at the caret, or at the end of a target that has no focus.
	Insert bool
	// Entry, if set, is how type enters Text: "keys" or "paste".
	Entry string

	// SecretOrigin, if set, marks Text as a secret that only a document of that origin may be given.
	SecretOrigin string
}

// Act does an action, lets the page settle, and returns the target as it then is, if it is still there.
func (p *Page) Act(action Action) (after []Node, err error) {
	p.page.CatchUp()
	var target *dom.Node
	if action.Target != "" || action.Pointer.At == nil && action.Kind != "press" && action.Kind != "scroll" {
		if target, err = p.page.Resolve(action.Target); err != nil {
			return nil, err
		}
	}
	var verify func() error
	err = p.page.Act(func() (err error) {
		if action.usesPointer() {
			target, err = p.point(action, target)
			return err
		}
		verify, err = p.perform(action, target)
		return err
	})
	if err == nil && verify != nil {
		err = verify()
	}
	if err == nil && target != nil && p.page.Holds(target) && target.IsVisible() {
		after = []Node{axtree.Describe(target, p.page.Ref)}
	}
	return after, err
}

// perform may return a check to make once the page has settled.
func (p *Page) perform(action Action, target *dom.Node) (verify func() error, err error) {
	switch action.Kind {
	case "type":
		typing := page.Typing{Text: action.Text, Insert: action.Insert, Entry: page.Entry(action.Entry), SecretOrigin: action.SecretOrigin}
		return p.page.Type(target, typing)
	case "press":
		return nil, p.page.Press(target, action.Text)
	case "select":
		return nil, p.page.Select(target, action.Options)
	case "check", "uncheck":
		return p.page.SetChecked(target, action.Kind == "check")
	case "submit":
		return nil, p.page.SubmitFrom(target)
	case "upload":
		return nil, p.page.Upload(target, action.Files)
	case "scroll":
		return nil, p.page.Scroll(target, page.Position{action.X, action.Y})
	}
	return nil, page.Fail(page.Usage, "%q is not an action", action.Kind)
}
