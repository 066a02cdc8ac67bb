package page

import (
	"math"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
)

// slide is a range input whose thumb the pointer holds.
type slide struct {
	input  *dom.Node
	before string
}

// grabSlider brings the thumb to the pointer, unless that is on its middle already.
func (p *Page) grabSlider(input *dom.Node) *slide {
	held := &slide{input, forms.Value(input)}
	thumb, _ := thumbOf(input)
	if off := thumb.Minus(p.inHand().point); math.Hypot(off.X, off.Y) >= 1 {
		p.moveSlider(held)
	}
	return held
}

// thumbOf returns the middle of a slider's thumb, in the top viewport.
func thumbOf(input *dom.Node) (middle geom.Point, isSlider bool) {
	box := layout.Of(input.Doc).BoxOf(input)
	if box == nil || forms.InputType(input) != "range" {
		return middle, false
	}
	from, to := box.SliderTrack()
	return from.Toward(to, forms.SliderShare(input)).Under(FrameMatrix(input.Doc).Times(box.Matrix())), true
}

func (p *Page) moveSlider(held *slide) {
	input := held.input
	box := layout.Of(input.Doc).BoxOf(input)
	if box == nil || forms.Disabled(input) || forms.InputType(input) != "range" {
		return
	}
	inverse, _ := box.Matrix().Inverse()
	at := intoFrame(input.Doc, p.inHand().point).Under(inverse)
	from, to := box.SliderTrack()
	before := forms.Value(input)
	if from.X != to.X {
		forms.SlideTo(input, (at.X-from.X)/(to.X-from.X))
	}
	if forms.Value(input) != before {
		p.firePlain(input, "input")
	}
}

func (p *Page) releaseSlider(held *slide) {
	if forms.Value(held.input) != held.before {
		p.firePlain(held.input, "change")
	}
}
