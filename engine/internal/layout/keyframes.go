package layout

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/cssvalue"
)

// Keyframe is what an animation declares at some point from 0 to 1.
type Keyframe struct {
	Offset       float64
	Easing       string // from here to the next
	Adds         bool   // its values go on top of the element's own
	Declarations []cssvalue.Declaration
}

// Timing is https://drafts.csswg.org/web-animations/#timing-model, in any one unit.
type Timing struct {
	Delay, Duration, Iterations float64
	Direction, Fill             string
}

// End returns when it is over.
func (t Timing) End() float64 {
	if t.Duration == 0 {
		return t.Delay
	}
	return t.Delay + t.Duration*t.Iterations
}

// Progress returns how far through its keyframes an animation is at some time. It is false if it then has no effect.
func (t Timing) Progress(time float64) (progress float64, applies bool) {
	done := (time - t.Delay) / t.Duration
	switch {
	case time < t.Delay:
		done, applies = 0, t.Fill == "backwards" || t.Fill == "both"
	case time >= t.End():
		done, applies = t.Iterations, t.Fill == "forwards" || t.Fill == "both"
	default:
		applies = true
	}
	iteration, progress := math.Modf(done)
	if progress == 0 && done > 0 && time >= t.End() {
		iteration, progress = iteration-1, 1
	}
	turnsBack := strings.HasPrefix(t.Direction, "alternate") && math.Mod(iteration, 2) == 1
	if turnsBack != strings.HasSuffix(t.Direction, "reverse") {
		progress = 1 - progress
	}
	return progress, applies && !math.IsNaN(progress)
}

// restyler returns the style that an element would have with some more declarations.
type restyler func(more ...cssvalue.Declaration) *cssvalue.Style

// stop is one property's computed value in a keyframe.
type stop struct {
	offset        float64
	value, easing string
}

// sample returns what keyframes declare at some progress. Easing is for an end that they leave to the element's own value.
func sample(frames []Keyframe, easing string, progress float64, with restyler) (declarations []cssvalue.Declaration) {
	if frames == nil {
		return nil
	}
	own, stops := with(), map[string][]stop{}
	for _, frame := range slices.SortedStableFunc(slices.Values(frames), func(a, b Keyframe) int { return cmp.Compare(a.Offset, b.Offset) }) {
		s := with(frame.Declarations...)
		for _, name := range longhandsSetBy(frame.Declarations) {
			value := s.Value(name)
			if frame.Adds {
				value = cssvalue.Add(name, own.Value(name), value)
			}
			stops[name] = append(stops[name], stop{frame.Offset, value, frame.Easing})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(stops)) {
		list := stops[name]
		if list[0].offset > 0 {
			list = slices.Insert(list, 0, stop{0, own.Value(name), easing})
		}
		if list[len(list)-1].offset < 1 {
			list = append(list, stop{1, own.Value(name), easing})
		}
		for len(list) > 2 && list[1].offset <= progress {
			list = list[1:]
		}
		from, to := list[0], list[min(1, len(list)-1)]
		value := to.value
		if to.offset > from.offset {
			value, _ = cssvalue.Interpolate(name, from.value, to.value, cssvalue.Ease(from.easing, (progress-from.offset)/(to.offset-from.offset)))
		}
		declarations = append(declarations, cssvalue.Declaration{Name: name, Value: value})
	}
	return declarations
}

func longhandsSetBy(declarations []cssvalue.Declaration) (names []string) {
	for _, d := range declarations {
		if parts := cssvalue.Longhands(d.Name); parts != nil {
			names = append(names, parts...)
		} else {
			names = append(names, d.Name)
		}
	}
	return slices.DeleteFunc(names, isAboutMotion)
}

func isAboutMotion(name string) bool {
	return strings.HasPrefix(name, "animation") || strings.HasPrefix(name, "transition")
}
