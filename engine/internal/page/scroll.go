package page

import (
	"cmp"
	"math"
	"slices"
	"time"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/note"
)

// A scroller is an element, or a document's node for its viewport.

// Position is how far a scroller is scrolled, across and down.
type Position = [2]float64

func isViewport(scroller *dom.Node) bool {
	return scroller.Type == dom.DocumentNode || scroller == layout.Of(scroller.Doc).ScrollingElement()
}

// ScrollPosition returns where a scroller is.
func ScrollPosition(scroller *dom.Node) Position {
	view := layout.Of(scroller.Doc)
	if isViewport(scroller) {
		x, y := view.Scroll()
		return Position{x, y}
	}
	metrics := view.Metrics(scroller)
	return Position{metrics.ScrollLeft, metrics.ScrollTop}
}

// ScrollTo scrolls as near to a position as a scroller goes, and reports whether it moved.
func (p *Page) ScrollTo(scroller *dom.Node, to Position) (moved bool) {
	for axis, value := range to {
		if math.IsNaN(value) || math.IsInf(value, 0) {
			to[axis] = 0
		}
	}
	if to == ScrollPosition(scroller) {
		return false
	}
	element := scroller
	if isViewport(scroller) {
		scroller, element = scroller.Doc.Node, nil
	}
	if moved = layout.Of(scroller.Doc).ScrollTo(element, to[0], to[1]); moved {
		p.announceScroll(scroller)
	}
	return moved
}

// ScrollIntoView aligns an element in each scroller around it: at the start, center, end or nearest.
func (p *Page) ScrollIntoView(element *dom.Node, block, inline string) {
	for _, scroller := range layout.Of(element.Doc).ScrollIntoView(element, block, inline) {
		p.announceScroll(scroller)
	}
}

// announceScroll fires one scroll event for any number of moves, as a frame would.
func (p *Page) announceScroll(scroller *dom.Node) {
	const frame = 16 * time.Millisecond
	if p.Script == nil {
		return
	}
	if leave, entered := enter(&p.input.scrolling, scroller); entered {
		p.Loop.After(frame, func() {
			leave()
			p.firePlain(scroller, "scroll")
			if !p.deferScrollEnd(scroller) {
				p.firePlain(scroller, "scrollend")
			}
		})
	}
}

// Scroll is the action. It scrolls by a distance what target is in, or else the
// page's main scroller; with no distance it brings target into view.
func (p *Page) Scroll(target *dom.Node, by Position) error {
	if target != nil {
		if err := checkReachable(target); err != nil {
			return err
		}
	}
	if target != nil && by == (Position{}) {
		p.ScrollIntoView(target, "center", "nearest")
		return nil
	}
	wheel, under := Event{Type: "wheel", Delta: by, X: p.Viewport().Width / 2, Y: p.Viewport().Height / 2}, target
	scrollers := append(flatAncestors(target), p.Top.Doc.Node)
	if target != nil {
		box := layout.Of(target.Doc).BoundingRect(target)
		wheel.X, wheel.Y = box.X+box.Width/2, box.Y+box.Height/2
		if doc := target.ContentDocument(); doc != nil {
			scrollers = append([]*dom.Node{doc.Node}, scrollers...)
		}
	} else if middle := layout.Of(p.Top.Doc).ElementsAt(wheel.X, wheel.Y); len(middle) > 0 {
		// Many applications scroll a pane, and never the page.
		under, scrollers = middle[0], append(scrollers, flatAncestors(middle[0])...)
	}
	wheel.Screen = p.onScreen(geom.Point{X: wheel.X, Y: wheel.Y})
	// A page that cancels the wheel scrolls in its own way.
	if p.Fire(cmp.Or(under, p.Top.Doc.Node), wheel) && !p.scrollFirst(scrollers, by) {
		p.Note(note.Note{Kind: note.NothingScrolled})
	}
	return nil
}

// ScrollAt is Scroll with the pointer at a point. What is under it scrolls, if it can.
func (p *Page) ScrollAt(at Aim, by Position) error {
	if _, err := p.Hover(at); err != nil {
		return err
	}
	if !p.turnWheel(by) {
		p.Note(note.Note{Kind: note.NothingScrolled})
	}
	return nil
}

// turnWheel reports whether something under the pointer scrolled, or the page took the wheel for itself.
func (p *Page) turnWheel(by Position) bool {
	under := p.inHand().element
	wheel := p.pointerEvent(under, "wheel", NoButton, 0)
	wheel.Delta = by
	return !p.Fire(under, wheel) || p.scrollOutwards(under, by)
}

// scrollOutwards moves the innermost scroller around an element that a wheel can move that way.
func (p *Page) scrollOutwards(from *dom.Node, by Position) (moved bool) {
	var scrollers []*dom.Node
	for ; from != nil; from = from.Doc.FrameElement {
		for _, n := range flatAncestors(from) {
			box := layout.Of(n.Doc).BoxOf(n)
			if box == nil {
				continue
			}
			across := by[0] != 0 && infra.HasToken("auto scroll", box.Style.OverflowX)
			if across || by[1] != 0 && infra.HasToken("auto scroll", box.Style.OverflowY) {
				scrollers = append(scrollers, n)
			}
		}
		scrollers = append(scrollers, from.Doc.Node)
	}
	return p.scrollFirst(append(scrollers, p.Top.Doc.Node), by)
}

// scrollFirst moves the first of some scrollers that can move.
func (p *Page) scrollFirst(scrollers []*dom.Node, by Position) (moved bool) {
	return slices.ContainsFunc(scrollers, func(scroller *dom.Node) bool {
		at := ScrollPosition(scroller)
		return p.ScrollTo(scroller, Position{at[0] + by[0], at[1] + by[1]})
	})
}

// scrollByKey does what a key does outside a control, if it scrolls.
func (p *Page) scrollByKey(focused *dom.Node, key Key) {
	const line, whole = 40, 1e9
	screen := p.Viewport().Height * 7 / 8
	by, scrolls := map[string]Position{"ArrowLeft": {-line}, "ArrowRight": {line}, "ArrowUp": {0, -line}, "ArrowDown": {0, line},
		"PageUp": {0, -screen}, "PageDown": {0, screen}, "Home": {0, -whole}, "End": {0, whole}}[key.Name]
	if scrolls {
		p.scrollFirst(append(flatAncestors(focused), focused.Doc.Node), by)
	}
}
