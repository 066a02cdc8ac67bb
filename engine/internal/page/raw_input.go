package page

import (
	"unicode/utf8"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/editing"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
)

// This file is the input of a program that sends each half of a keystroke by itself, and does its own waiting.

// AsInput does something as a person would, and does not run the page afterwards.
func (p *Page) AsInput(action func()) {
	p.input.acting, p.input.byHand = true, true
	defer func() { p.input.acting, p.input.byHand, p.input.failure = false, false, nil }()
	action()
}

// LowerKey fires keydown, and does what the key does unless that is to type, which is TypeKey's.
func (p *Page) LowerKey(key Key) {
	p.activateBy(key)
	p.input.keyIsCancelled = !p.Fire(p.keyTarget(), Event{Type: "keydown", Key: key})
	switch {
	case p.input.keyIsCancelled, key.hasKeypress():
	case key.Name == "Escape" && p.IsDragging():
		p.LetGo()
	default:
		p.keyDefault(p.keyTarget(), key)
	}
}

// TypeKey fires keypress, and enters the text of a key whose keydown was not cancelled.
func (p *Page) TypeKey(key Key, text string) {
	if text == "\r" || text == "\n" {
		key.Name, key.KeyCode = "Enter", 13
	} else if key.Name == "" {
		key.Name = text
	}
	p.activateBy(key) // a client may send the text with no keydown
	if p.input.keyIsCancelled || text == "\t" || !p.Fire(p.keyTarget(), Event{Type: "keypress", Key: key}) {
		return
	}
	if key.Name == "Enter" || key.Text() == text && utf8.RuneCountInString(text) == 1 {
		p.keyDefault(p.keyTarget(), key)
	} else {
		p.InsertText(text)
	}
}

// RaiseKey fires keyup.
func (p *Page) RaiseKey(key Key) {
	target, wasCancelled := p.keyTarget(), p.input.keyIsCancelled
	p.input.keyIsCancelled = false
	if p.Fire(target, Event{Type: "keyup", Key: key}) && !wasCancelled && key.Name == " " && isPressedBySpace(target) {
		p.SyntheticClick(target, true)
	}
}

// InsertText enters text where the focus is, with no keys, as an input method does.
func (p *Page) InsertText(text string) {
	if field := p.Focused(); field != nil && (forms.IsTextField(field) || field.IsEditable()) {
		p.edit(editTarget(field), editing.Edit{Kind: editing.InsertText, Text: text}, nil)
	}
}

// IsDragging reports whether a drag and drop is under way.
func (p *Page) IsDragging() bool { return p.input.pointer.drag != nil }

// GiveFiles sets those of a file input.
func (p *Page) GiveFiles(input *dom.Node, files []*dom.File) error {
	if forms.InputType(input) != "file" {
		return Fail(NotActionable, "Node is not a file input element")
	}
	return p.giveFiles(input, files)
}

// ElementAt returns the element at a point of the top viewport, in whichever frame, or nil.
func (p *Page) ElementAt(point geom.Point) *dom.Node { return p.spotAt(point).element }

// ScrollBy scrolls an element, or a document's viewport, if it can be.
func (p *Page) ScrollBy(scroller *dom.Node, by Position) {
	from, element := ScrollPosition(scroller), scroller
	if !scroller.IsElement() {
		element = nil
	}
	if layout.Of(scroller.Doc).ScrollTo(element, from[0]+by[0], from[1]+by[1]) {
		p.announceScroll(scroller)
	}
}
