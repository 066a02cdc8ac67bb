package page

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/editing"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/loop"
)

// This file is the input of a person who sees the page, and so names points where an agent names elements.

// Tick runs the page for a moment, in which so much page time passes.
func (p *Page) Tick(elapsed time.Duration) {
	const moment = 25 * time.Millisecond
	p.Loop.Run(loop.Limits{Skip: elapsed, Deadline: p.Loop.Clock().Add(moment), Done: p.isLeaving})
}

// ByHand does what a person did. Unlike Act, it does not wait for the page to rest.
func (p *Page) ByHand(action func()) {
	p.input.acting, p.input.byHand, p.input.failure = true, true, nil
	action()
	p.input.acting, p.input.byHand = false, false
	if p.input.failure != nil {
		p.Note(p.input.failure.asNote())
	}
	p.Tick(0)
}

// PointAt moves the pointer.
func (p *Page) PointAt(point geom.Point, held Key) {
	p.inHand().keys = held
	p.pointTo(point)
}

// PressAt presses a button. A count of 2 is the second press of a double click.
func (p *Page) PressAt(point geom.Point, grasp Grasp, count int) {
	if p.inHand().buttons&grasp.Button.bit() != 0 {
		p.LetGo() // its release was lost on the way
	}
	if p.arriveAt(point, grasp.Keys) {
		p.buttonDown(grasp.Button, count)
	}
}

// ReleaseAt releases a button.
func (p *Page) ReleaseAt(point geom.Point, grasp Grasp, count int) {
	if p.arriveAt(point, grasp.Keys) {
		p.buttonUp(grasp.Button, count)
	}
}

// arriveAt moves the pointer unless it is at the point already, and reports whether an element is there.
func (p *Page) arriveAt(point geom.Point, held Key) bool {
	m := p.inHand()
	m.keys = held
	if !m.placed || m.point != point {
		p.pointTo(point)
	}
	p.lookAgain()
	return m.element != nil
}

// WheelAt turns the wheel.
func (p *Page) WheelAt(point geom.Point, held Key, by Position) {
	if p.arriveAt(point, held) {
		p.turnWheel(by)
	}
}

// DropAt drops files on a point.
func (p *Page) DropAt(point geom.Point, files []*dom.File) {
	p.LetGo()
	if over := p.spotAt(point); over.element == nil || !p.dropFiles(over, files) {
		p.failAction(NotActionable, "nothing there takes dropped files")
	}
}

// KeyDown presses a key. One that h5i does not know does nothing.
func (p *Page) KeyDown(name string) {
	key, err := ParseKey(name)
	if err != nil {
		return
	}
	if key.Name == "Escape" && p.inHand().drag != nil {
		p.LetGo()
		return
	}
	before := p.Focused()
	p.stroke(key)
	screen := 0.9 * p.Viewport().Height
	switch after := p.Focused(); {
	case after != before && after != nil:
		p.ScrollIntoView(after, "nearest", "nearest")
	case after == nil || !forms.IsListed(after) && !after.IsEditable():
		if down := map[string]float64{"ArrowDown": 40, "ArrowUp": -40, "PageDown": screen, " ": screen, "PageUp": -screen}[key.Name]; down != 0 {
			p.scrollOutwards(after, Position{0, down})
		}
	}
}

// Paste inserts text where the focus is. An input method also sends its text this way, so only several lines count as a paste.
func (p *Page) Paste(text string) {
	text = infra.NormalizeNewlines(text)
	switch field := p.Focused(); {
	case field == nil:
	case forms.IsDateField(field):
		p.changeDate(field, func() { forms.TypeDate(field, infra.Trim(text)) })
	case strings.Contains(text, "\n"):
		p.paste(field, plainClipping(text), true)
	default:
		p.edit(editTarget(field), editing.Edit{Kind: editing.InsertText, Text: text}, nil)
	}
}

// OpenList returns the options of the drop-down list that has the focus, if one has.
func (p *Page) OpenList() []*dom.Node {
	if list := p.Focused(); list.Tag() == atom.Select && forms.IsDropDown(list) {
		return slices.DeleteFunc(forms.Options(list), forms.Disabled)
	}
	return nil
}

// Pick chooses one of OpenList.
func (p *Page) Pick(index int) {
	if options := p.OpenList(); 0 <= index && index < len(options) {
		p.setSelection(p.Focused(), options[index:index+1])
	}
}

// Appearance returns a number that rises whenever what would be drawn may have changed.
func (p *Page) Appearance() (version uint64) {
	for doc := range p.shownDocuments {
		version += layout.Of(doc).Epoch()
	}
	return version + p.Pictures.Revision + p.World.Version()
}
