package script

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/layout"
)

// keyframeEffect is https://drafts.csswg.org/web-animations/#keyframe-effects.
type keyframeEffect struct {
	platform
	target *dom.Node
	pseudo string
	frames []keyframe
	timing map[string]Value
}

type keyframe struct {
	offset float64
	values map[string]string // by member name, such as marginLeft

	easing, composite string
}

func (r *realm) newEffect(target *dom.Node, frames, timing Value) *keyframeEffect {
	e := &keyframeEffect{target: target, frames: r.toKeyframes(frames), timing: map[string]Value{
		"delay": integer(0), "endDelay": integer(0), "duration": str("auto"), "iterations": integer(1), "iterationStart": integer(0),
		"direction": str("normal"), "easing": str("linear"), "fill": str("auto")}}
	if e.updateTiming(optionsOf(timing)); !isObject(timing) && !isNullish(timing) {
		e.timing["duration"] = timing.ToNumber()
	}
	e.pseudo = args{optionsOf(timing).get("pseudoElement")}.nullable(0)
	return e
}

func (e *keyframeEffect) updateTiming(given dictionary) {
	for name := range e.timing {
		if given.has(name) {
			e.timing[name] = given.get(name)
		}
	}
}

func spacedEvenly(i, count int) float64 { return either(count == 1, 1, float64(i)/float64(count-1)) }

// toKeyframes takes a list of frames, or an object with a list for each property.
func (r *realm) toKeyframes(given Value) (frames []keyframe) {
	properties := func(object *goja.Object) []string {
		return slices.DeleteFunc(object.Keys(), func(name string) bool { return infra.HasToken("offset computedOffset easing composite", name) })
	}
	object, isObject := given.(*goja.Object)
	if isObject && object.GetSymbol(goja.SymIterator) != nil {
		listed := sequence(r, object, r.expectObject)
		for i, frame := range listed {
			frames = append(frames, keyframe{offset: spacedEvenly(i, len(listed)), values: map[string]string{},
				easing: dictionary{frame}.strOr("easing", ""), composite: dictionary{frame}.strOr("composite", "")})
			if offset := (dictionary{frame}).get("offset"); !isNullish(offset) {
				frames[i].offset = offset.ToFloat()
			}
			for _, name := range properties(frame) {
				frames[i].values[name] = toString(frame.Get(name))
			}
		}
	} else if isObject {
		byOffset := map[float64]map[string]string{}
		for _, name := range properties(object) {
			values := []string{toString(object.Get(name))}
			if list, ok := object.Get(name).(*goja.Object); ok && list.GetSymbol(goja.SymIterator) != nil {
				values = sequence(r, list, toString)
			}
			for i, value := range values {
				offset := spacedEvenly(i, len(values))
				if byOffset[offset] == nil {
					byOffset[offset] = map[string]string{}
					frames = append(frames, keyframe{offset: offset, values: byOffset[offset]})
				}
				byOffset[offset][name] = value
			}
		}
		slices.SortFunc(frames, func(a, b keyframe) int { return cmp.Compare(a.offset, b.offset) })
	}
	return frames
}

func (e *keyframeEffect) number(name string) float64 {
	if value := orUndefined(e.timing[name]).ToFloat(); !math.IsNaN(value) {
		return value
	}
	return 0
}

func (e *keyframeEffect) activeDuration() float64 {
	return either(e.number("duration") == 0, 0, e.number("duration")*e.number("iterations"))
}

func (e *keyframeEffect) endTime() float64 {
	return max(0, e.number("delay")+e.activeDuration()+e.number("endDelay"))
}

// endOf returns what the target looks like when an animation of this effect has finished.
func (e *keyframeEffect) endOf(a *animation) (final []cssvalue.Declaration) {
	if e.target == nil || e.pseudo != "" || math.IsInf(e.endTime(), 0) {
		return nil
	}
	direction := e.timing["direction"].String()
	turnsBack := a.rate < 0 || strings.HasPrefix(direction, "alternate") && int(math.Ceil(e.number("iterations")))%2 == 0
	for _, frame := range e.frames {
		if frame.offset == either(turnsBack == strings.HasSuffix(direction, "reverse"), 1., 0.) {
			final = append(final, frame.declarations()...)
		}
	}
	return final
}

func (frame keyframe) declarations() (all []cssvalue.Declaration) {
	for _, name := range slices.Sorted(maps.Keys(frame.values)) {
		all = append(all, cssvalue.Declaration{Name: either(strings.HasPrefix(name, "--"), name, propertyFor(name, "")), Value: frame.values[name]})
	}
	return all
}

// momentOf returns where in its keyframes an animation is, which is nowhere if it has no effect at that time.
func (e *keyframeEffect) momentOf(a *animation) (moment layout.Moment) {
	timing := layout.Timing{Delay: e.number("delay"), Duration: e.number("duration"), Iterations: e.number("iterations"),
		Direction: e.timing["direction"].String(), Fill: e.timing["fill"].String()}
	progress, applies := timing.Progress(a.held)
	if !applies || e.pseudo != "" {
		return moment
	}
	moment.Progress = cssvalue.Ease(e.timing["easing"].String(), progress)
	for _, frame := range e.frames {
		moment.Keyframes = append(moment.Keyframes, layout.Keyframe{Offset: frame.offset, Easing: frame.easing,
			Adds: frame.composite == "add" || frame.composite == "accumulate", Declarations: frame.declarations()})
	}
	return moment
}

// fill shows an animation's end from its start on, as CSS animations do here, if it is to stay. It reports whether it does.
func (e *keyframeEffect) fill(a *animation, wanted bool) bool {
	if e.target == nil {
		return false
	}
	// One that script holds still shows where it is.
	if wanted && a.state == "paused" {
		layout.Of(e.target.Doc).Fill(e.target, &a.fill, nil, e.momentOf(a))
		return false
	}
	var final []cssvalue.Declaration
	if mode := e.timing["fill"].String(); wanted && (mode == "both" || mode == either(a.rate < 0, "backwards", "forwards")) {
		final = e.endOf(a)
	}
	layout.Of(e.target.Doc).Fill(e.target, &a.fill, final, layout.Moment{})
	return final != nil
}

func (r *realm) defineKeyframeEffect(c class[*keyframeEffect]) {
	timing := func(e *keyframeEffect) *goja.Object {
		all := r.record()
		for _, name := range slices.Sorted(maps.Keys(e.timing)) {
			put(all, name, e.timing[name])
		}
		return all
	}
	c.constructor(1, func(a args) *keyframeEffect { return r.newEffect(r.nodeOrNil(a.at(0)), a.at(1), a.at(2)) })
	c.node("target", func(e *keyframeEffect) *dom.Node { return e.target })
	c.attribute("pseudoElement", func(e *keyframeEffect) Value { return strOrNull(e.pseudo) }, nil)
	c.action("setKeyframes", 1, func(e *keyframeEffect, a args) { e.frames = r.toKeyframes(a.at(0)) })
	c.action("updateTiming", 0, func(e *keyframeEffect, a args) { e.updateTiming(a.options(0)) })
	c.method("getTiming", 0, func(e *keyframeEffect, _ args) Value { return timing(e) })
	c.method("getComputedTiming", 0, func(e *keyframeEffect, _ args) Value {
		all := timing(e)
		put(all, "duration", number(e.number("duration")))
		put(all, "activeDuration", number(e.activeDuration()))
		put(all, "endTime", number(e.endTime()))
		return all
	})
	c.method("getKeyframes", 0, func(e *keyframeEffect, _ args) Value {
		return arrayOf(r, e.frames, func(frame keyframe) Value {
			described := r.record(field{"offset", number(frame.offset)}, field{"computedOffset", number(frame.offset)})
			for _, name := range slices.Sorted(maps.Keys(frame.values)) {
				put(described, name, str(frame.values[name]))
			}
			return described
		})
	})
}
