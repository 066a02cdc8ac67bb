package cssvalue

import (
	"math"
	"slices"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
)

// Ease is https://drafts.csswg.org/css-easing/, for a progress from 0 to 1. What it cannot read is linear.
func Ease(function string, progress float64) float64 {
	named := map[string]string{
		"ease": "cubic-bezier(.25,.1,.25,1)", "ease-in": "cubic-bezier(.42,0,1,1)", "ease-out": "cubic-bezier(0,0,.58,1)",
		"ease-in-out": "cubic-bezier(.42,0,.58,1)", "step-start": "steps(1,start)", "step-end": "steps(1)",
	}
	if spelt, isNamed := named[function]; isNamed {
		function = spelt
	}
	w := wordsOf(function)
	if len(w) != 1 {
		return progress
	}
	given := slices.DeleteFunc(syntax.Words(w[0].Inside), func(v syntax.Value) bool { return v.IsDelim(",") })
	switch {
	case w[0].IsFunction("cubic-bezier") && len(given) == 4:
		return onCurve(given[0].Number, given[1].Number, given[2].Number, given[3].Number, progress)
	case w[0].IsFunction("steps") && len(given) > 0 && given[0].Number >= 1:
		return onSteps(given[0].Number, given[len(given)-1].Keyword(), progress)
	}
	return progress
}

func onCurve(x1, y1, x2, y2, x float64) float64 {
	if x <= 0 || x >= 1 {
		return x
	}
	at := func(first, second, t float64) float64 { return 3*(1-t)*(1-t)*t*first + 3*(1-t)*t*t*second + t*t*t }
	low, high := 0.0, 1.0
	for range 40 {
		if middle := (low + high) / 2; at(x1, x2, middle) < x {
			low = middle
		} else {
			high = middle
		}
	}
	return at(y1, y2, high)
}

func onSteps(count float64, position string, progress float64) float64 {
	step, jumps := math.Floor(progress*count), count
	switch position {
	case "start", "jump-start":
		step++
	case "jump-both":
		step++
		jumps++
	case "jump-none":
		jumps = max(1, count-1)
	}
	return min(step, jumps) / jumps
}
