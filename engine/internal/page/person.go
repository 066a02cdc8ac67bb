package page

import (
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/editing"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/loop"
)

// This file is the input of a person who sees the page, and so names points where an agent names elements.

// Tick runs the page for a moment, in which so much page time passes.
func (p *Page) Tick(elapsed time.Duration) {
	const moment = 25 * time.Millisecond
	p.Loop.Run(loop.Limits{Skip: elapsed, Deadline: time.Now().Add(moment), Done: p.isLeaving})
}

// ByHand does what a person did. Unlike Act, it does not wait for the page to rest.
func (p *Page) ByHand(action func()) {
	p.input.acting, p.input.failure = true, nil
	action()
	if p.input.acting = false; p.input.failure != nil {
		p.Note(p.input.failure.asNote())
	}
	p.Tick(0)
}

// elementAt returns the topmost element at a point of the top viewport, and the point in that element's own.
func (p *Page) elementAt(x, y float64) (element *dom.Node, at Event) {
	for doc := p.Top.Doc; p.frames[doc] != nil; doc = element.ContentDocument() {
		view := layout.Of(doc)
		stack := view.ElementsAt(x, y)
		if len(stack) == 0 {
			break
		}
		element, at = stack[0], Event{X: x, Y: y}
		if box := view.BoxOf(element); box != nil {
			inverse, _ := box.Matrix().Inverse()
			x, y = inverse.Apply(x, y)
			x, y = x-box.ContentRect().X, y-box.ContentRect().Y
		}
	}
	return element, at
}

// PointAt moves the pointer.
func (p *Page) PointAt(x, y float64) {
	if target, at := p.elementAt(x, y); target != nil && (p.Script != nil || target != target.Doc.Hovered) {
		p.movePointer(target, at)
	}
}

// ClickAt clicks. A count of 2 is the second click of a double one.
func (p *Page) ClickAt(x, y float64, count int) {
	target, at := p.elementAt(x, y)
	if target == nil || checkUsable(target) != nil {
		return
	}
	if list := forms.SelectOf(target); target.Tag() == atom.Option && list != nil {
		p.setSelection(list, []*dom.Node{target})
		return
	}
	p.pressAndRelease(target, at)
	if count >= 2 {
		at.Type, at.Detail = "dblclick", count
		p.pressCaret(target, at)
	}
	if count == 2 {
		p.Fire(target, at)
	}
}

// WheelAt scrolls the innermost thing under a point that can move that way.
func (p *Page) WheelAt(x, y float64, by Position) {
	target, _ := p.elementAt(x, y)
	p.scrollOutwards(target, by)
}

func (p *Page) scrollOutwards(from *dom.Node, by Position) {
	var scrollers []*dom.Node
	for ; from != nil; from = from.Doc.FrameElement {
		for _, n := range flatAncestors(from) {
			if box := layout.Of(n.Doc).BoxOf(n); box != nil && infra.HasToken("auto scroll", box.Style.OverflowY) {
				scrollers = append(scrollers, n)
			}
		}
		scrollers = append(scrollers, from.Doc.Node)
	}
	for _, scroller := range append(scrollers, p.Top.Doc.Node) {
		if at := ScrollPosition(scroller); p.ScrollTo(scroller, Position{at[0] + by[0], at[1] + by[1]}) {
			return
		}
	}
}

// KeyDown presses a key. One that h5i does not know does nothing.
func (p *Page) KeyDown(name string) {
	key, err := ParseKey(name)
	if err != nil {
		return
	}
	before := p.Focused()
	p.stroke(key)
	screen := 0.9 * float64(p.Config.Height)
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
