package forms

import (
	"math"
	"strconv"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

// bounds holds an input's min, max and step, in the units of ToNumber.
type bounds struct {
	min, max   float64 // infinite when absent
	step, base float64 // a step of 0 allows any value
}

func hasBounds(kind string) bool { return kind == "number" || kind == "range" || isDateType(kind) }

func boundsOf(n *dom.Node, kind string) bounds {
	attribute := func(name string, absent float64) float64 {
		if number, ok := ToNumber(kind, n.Attr(name)); ok {
			return number
		}
		return absent
	}
	b := bounds{min: attribute("min", math.Inf(-1)), max: attribute("max", math.Inf(1)), step: 1}
	scale := 1.0
	switch kind {
	case "range":
		b.min = attribute("min", 0)
		b.max = max(b.min, attribute("max", 100))
	case "date":
		scale = millisecondsPerDay
	case "week":
		scale, b.base = 7*millisecondsPerDay, -3*millisecondsPerDay
	case "time", "datetime-local":
		scale, b.step = 1000, 60
	}
	if step, ok := parseNumber(n.Attr("step")); ok && step > 0 {
		b.step = step
	} else if infra.EqualFold(n.Attr("step"), "any") {
		b.step = 0
	}
	b.step *= scale
	b.base = attribute("min", attribute("value", b.base))
	return b
}

// steps returns how many steps number is from the base, and whether that is
// a whole count, allowing for decimal fractions that binary cannot hold.
func (b bounds) steps(number float64) (count float64, whole bool) {
	count = (number - b.base) / b.step
	if rounded := math.Round(count); math.Abs(count-rounded) <= max(1e-9, math.Abs(count)*1e-15) {
		return rounded, true
	}
	return count, false
}

// at returns the value at a count of steps, without binary noise.
func (b bounds) at(count float64) float64 {
	number, _ := strconv.ParseFloat(strconv.FormatFloat(b.base+count*b.step, 'g', 15, 64), 64)
	return number
}

// align moves number to a step in the direction that round takes it.
func (b bounds) align(number float64, round func(float64) float64) float64 {
	count, _ := b.steps(number)
	return b.at(round(count))
}

// clamp gives the number that a range input shows for a value.
func (b bounds) clamp(value string) float64 {
	number, ok := parseNumber(value)
	if !ok {
		number = b.min + (b.max-b.min)/2
	}
	number = min(max(number, b.min), b.max)
	if b.step == 0 {
		return number
	}
	nearest := b.align(number, func(count float64) float64 { return math.Floor(count + 0.5) })
	for _, candidate := range [...]float64{nearest, b.align(number, math.Floor), b.align(number, math.Ceil)} {
		if b.min <= candidate && candidate <= b.max {
			return candidate
		}
	}
	return number
}

// Step is https://html.spec.whatwg.org/#dom-input-stepup, and with a negative
// count, stepDown.
func Step(input *dom.Node, count int) error {
	kind := InputType(input)
	b := boundsOf(input, kind)
	if !hasBounds(kind) || b.step == 0 {
		return &dom.Exception{Name: "InvalidStateError", Message: "this input has no steps"}
	}
	before, hadValue := ToNumber(kind, Value(input))
	steps, whole := b.steps(before)
	switch {
	case whole:
		steps += float64(count)
	case count < 0:
		steps = math.Floor(steps)
	default:
		steps = math.Ceil(steps)
	}
	after := b.at(steps)
	if after < b.min {
		after = b.align(b.min, math.Ceil)
	}
	if after > b.max {
		after = b.align(b.max, math.Floor)
	}
	if after < b.min || hadValue && (after-before)*float64(count) < 0 {
		return nil
	}
	return SetValue(input, FromNumber(kind, after))
}

// InRange reports whether an input's value is within its limits, and whether it has any.
func InRange(n *dom.Node) (in, applies bool) {
	kind := InputType(n)
	if !hasBounds(kind) || !WillValidate(n) {
		return false, false
	}
	b := boundsOf(n, kind)
	return Validity(n)&(RangeUnderflow|RangeOverflow) == 0, !math.IsInf(b.min, 0) || !math.IsInf(b.max, 0)
}

// SliderShare returns how far along its track a range input's thumb is, from 0 to 1.
func SliderShare(input *dom.Node) float64 {
	b := boundsOf(input, "range")
	if b.max == b.min {
		return 0
	}
	return (b.clamp(Value(input)) - b.min) / (b.max - b.min)
}

// SlideTo gives a range input the allowed value that is nearest to a share of its track, as a person would.
func SlideTo(input *dom.Node, share float64) {
	b := boundsOf(input, "range")
	Edit(input, formatNumber(b.clamp(formatNumber(b.min+share*(b.max-b.min)))))
}
