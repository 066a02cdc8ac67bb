package layout

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// Most motion shows its end at once, since that is what a person sees a moment later. What is paused, or takes
// longer than anyone waits, such as a countdown or a delayed change, shows where it has got to.

// slowSeconds is the time beyond which an animation or a transition is slow.
const slowSeconds = 30

// slowMotion is a view's slow animations and transitions, and their clock.
type slowMotion struct {
	moving   map[*dom.Node][]motion
	seconds  float64
	tickedAt time.Time
}

// motion is an animation by its name, or a transition by its property's.
type motion struct {
	name         string
	isTransition bool
	start        float64 // on the view's clock
	from, to     string
	timing       Timing
	easing       string
}

// Tick moves slow motion on. It reads the clock only if there is any.
func (v *View) Tick(now func() time.Time) {
	slow := &v.slow
	if len(slow.moving) == 0 || v.cascade == nil {
		slow.tickedAt = time.Time{}
		return
	}
	last := slow.tickedAt
	if slow.tickedAt = now(); last.IsZero() {
		return
	}
	slow.seconds += slow.tickedAt.Sub(last).Seconds()
	for element := range slow.moving {
		if element.IsConnected() {
			v.cascade.Outdate(element)
		} else {
			delete(slow.moving, element)
		}
	}
}

// listedValue returns an item of one of a style's lists, which repeats.
func listedValue(s *cssvalue.Style, name string, i int) string {
	text := s.Value(name)
	if !strings.Contains(text, ",") {
		return text
	}
	items := csssyntax.Split(csssyntax.Parse(text), ",")
	return csssyntax.Join(items[i%len(items)])
}

func numberIn(text string) float64 {
	if text == "infinite" {
		return math.Inf(1)
	}
	number, _ := strconv.ParseFloat(strings.TrimSuffix(text, "s"), 64) // it was computed
	return number
}

func animationTiming(s *cssvalue.Style, i int) Timing {
	own := func(name string) string { return listedValue(s, "animation-"+name, i) }
	return Timing{Delay: numberIn(own("delay")), Duration: numberIn(own("duration")), Iterations: numberIn(own("iteration-count")),
		Direction: own("direction"), Fill: own("fill-mode")}
}

// isSlow is false for what never ends, which only decorates.
func (t Timing) isSlow() bool { return t.End() > slowSeconds && !math.IsInf(t.End(), 0) }

// inMotion returns what an element's slow and paused motion declares now.
func (v *View) inMotion(element *dom.Node, s *cssvalue.Style, with restyler) (declarations []cssvalue.Declaration) {
	known := v.slow.moving[element]
	moving := v.slowTransitions(element, s, known)
	for _, m := range moving {
		progress, _ := m.timing.Progress(v.slow.seconds - m.start)
		value, _ := cssvalue.Interpolate(m.name, m.from, m.to, cssvalue.Ease(m.easing, progress))
		declarations = append(declarations, cssvalue.Declaration{Name: m.name, Value: value})
	}
	for i, name := range animationNames(s) {
		m := motion{name: name, start: v.slow.seconds, timing: animationTiming(s, i), easing: listedValue(s, "animation-timing-function", i)}
		isPaused := listedValue(s, "animation-play-state", i) == "paused"
		if !isPaused && !m.timing.isSlow() {
			continue
		}
		if at := slices.IndexFunc(known, func(old motion) bool { return old.name == name && !old.isTransition }); at >= 0 && !isPaused {
			m.start = known[at].start
		}
		if !isPaused {
			moving = append(moving, m)
		}
		if progress, applies := m.timing.Progress(v.slow.seconds - m.start); applies {
			declarations = append(declarations, sample(v.keyframesOf(m, element), m.easing, progress, with)...)
		}
	}
	for _, fill := range v.fills[element] {
		declarations = append(declarations, sample(fill.held.Keyframes, "", fill.held.Progress, with)...)
	}
	if moving == nil {
		delete(v.slow.moving, element)
	} else if v.slow.moving == nil {
		v.slow.moving = map[*dom.Node][]motion{element: moving}
	} else {
		v.slow.moving[element] = moving
	}
	return declarations
}

func animationNames(s *cssvalue.Style) []string {
	if !s.HasAnimation() {
		return nil
	}
	return strings.Split(s.Value("animation-name"), ", ")
}

func (v *View) keyframesOf(m motion, element *dom.Node) (frames []Keyframe) {
	rule, found := v.keyframesNamed(m.name)
	if !found {
		return nil
	}
	for _, written := range rule.Rules {
		frame := Keyframe{Easing: m.easing, Declarations: v.keyframeDeclarations(written, rule, styled{node: element})}
		for _, d := range frame.Declarations {
			if d.Name == "animation-timing-function" {
				frame.Easing = d.Value
			}
		}
		for key := range strings.SplitSeq(infra.Lower(written.Prelude), ",") {
			frame.Offset = numberIn(strings.NewReplacer("from", "0", "to", "100", "%", "").Replace(infra.Trim(key))) / 100
			frames = append(frames, frame)
		}
	}
	return frames
}

func (v *View) keyframeDeclarations(frame *csssyntax.Rule, in css.AtRule, of styled) (declarations []cssvalue.Declaration) {
	for _, d := range frame.Declarations {
		if css.NeedsSubstitution(d.Value) {
			d.Value = v.substitute(substitution{css.Of(v.doc).Variables(of.node, of.pseudo), d.Value})
		}
		declarations = append(declarations, cssvalue.Declaration{Name: d.Name, Value: d.Value, Base: in.Base})
	}
	return declarations
}

func hasSlowTime(s *cssvalue.Style, name string) bool {
	for item := range strings.SplitSeq(s.Value(name), ", ") {
		if numberIn(item) > slowSeconds/2 {
			return true
		}
	}
	return false
}

// slowTransitions returns those that go on, and those that start as an element's style becomes s.
func (v *View) slowTransitions(element *dom.Node, s *cssvalue.Style, known []motion) (moving []motion) {
	if !s.HasTransition() || !hasSlowTime(s, "transition-duration") && !hasSlowTime(s, "transition-delay") {
		return nil
	}
	before := s
	if r := v.known(element); r != nil && r.style != nil && element.Style().Display != style.None {
		before = r.style
	}
	for i, property := range strings.Split(s.Value("transition-property"), ", ") {
		own := func(name string) string { return listedValue(s, "transition-"+name, i) }
		timing := Timing{Delay: numberIn(own("delay")), Duration: numberIn(own("duration")), Iterations: 1, Fill: "both"}
		if !timing.isSlow() {
			continue
		}
		for _, name := range transitioned(property) {
			m := motion{name, true, v.slow.seconds, before.Value(name), s.Value(name), timing, own("timing-function")}
			if at := slices.IndexFunc(known, func(old motion) bool { return old.isTransition && old.name == name && old.to == m.to }); at >= 0 {
				moving = append(moving, known[at])
			} else if m.from != m.to && s.PhysicalName(name) == name && m.canRun(own("behavior")) {
				moving = append(moving, m)
			}
		}
	}
	return moving
}

func transitioned(property string) []string {
	if property == "all" {
		return slices.DeleteFunc(cssvalue.Names(), isAboutMotion)
	}
	return longhandsSetBy([]cssvalue.Declaration{{Name: property}})
}

func (m motion) canRun(behavior string) bool {
	_, isSmooth := cssvalue.Interpolate(m.name, m.from, m.to, 0.5)
	return isSmooth || behavior == "allow-discrete"
}
