package script

import (
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/engine/internal/css"
	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/loop"
	"h5i.dev/h5i/engine/internal/style"
)

// But for slow motion, styles take their final values at once. Yet pages
// wait for these events before they remove a dialog, so they fire on time.

// motion is a realm's CSS animations and transitions.
type motion struct {
	heard   bool // something has listened for their events
	changes []dom.AttrChange
	running map[*dom.Node]*cssAnimation
}

type cssAnimation struct {
	name  string
	timer *loop.Timer // nil once it has ended
}

// mostMoving bounds the changes, and the elements under each, that a frame looks at.
const mostMoving = 200

// legacyName returns the prefixed name that some pages still listen for, or "".
func legacyName(kind string) string {
	switch kind {
	case "animationend":
		return "webkitAnimationEnd"
	case "animationiteration":
		return "webkitAnimationIteration"
	case "animationstart":
		return "webkitAnimationStart"
	case "transitionend":
		return "webkitTransitionEnd"
	case "wheel":
		return "mousewheel"
	}
	return ""
}

func isMotionEvent(kind string) bool {
	kind = strings.TrimPrefix(infra.Lower(kind), "webkit")
	return strings.HasPrefix(kind, "animation") || strings.HasPrefix(kind, "transition")
}

// mayMove notes a changed attribute, or with no name an inserted element.
func (e *Engine) mayMove(change dom.AttrChange) {
	r := e.realms[e.group.FrameOf(change.Element.Doc)]
	if r != nil && len(e.running) > 0 && len(r.motion.changes) < mostMoving && change.Element.IsConnected() {
		r.motion.changes = append(r.motion.changes, change)
		r.scheduleFrame()
	}
}

func (r *realm) startMotion() {
	changes, styles := r.motion.changes, css.Of(r.doc)
	if r.motion.changes = nil; !r.motion.heard || styles == nil {
		return
	}
	keyframes := map[string]bool{}
	for _, rule := range styles.AtRules() {
		if strings.HasSuffix(rule.At, "keyframes") {
			keyframes[strings.Trim(rule.Prelude, `"'`)] = true
		}
	}
	for n, running := range r.motion.running {
		if !n.IsRendered() {
			r.cancelAnimation(n, running)
		}
	}
	seen := map[*dom.Node]bool{}
	for _, change := range changes {
		for n := change.Element; n != nil && len(keyframes) > 0 && len(seen) < mostMoving; n = n.Next(change.Element) {
			if n.IsElement() && !seen[n] && n.IsRendered() {
				seen[n] = true
				r.updateAnimation(n, keyframes)
			}
		}
	}
	clear(seen)
	for _, change := range changes {
		if n := change.Element; change.Has && !seen[n] && n.IsRendered() {
			seen[n] = true
			r.startTransitions(change)
		}
	}
}

func computed(n *dom.Node, name string) string {
	return layout.Of(n.Doc).ComputedValue(n, style.NoPseudo, name)
}

// listed returns an item of a property's list, which repeats as needed.
func listed(n *dom.Node, name string, i int) syntax.Value {
	items := syntax.Split(syntax.Parse(computed(n, name)), ",")
	return append(items[i%len(items)], syntax.Value{})[0]
}

func listedTime(n *dom.Node, name string, i int) time.Duration {
	const longest = 24 * 60 * 60 * 1000
	value := listed(n, name, i)
	if value.Text != "ms" {
		value.Number *= 1000
	}
	return time.Duration(min(value.Number, longest) * float64(time.Millisecond))
}

func (r *realm) fireMotion(n *dom.Node, kind, name string, elapsed time.Duration) {
	class, member := "AnimationEvent", "animationName"
	if strings.HasPrefix(kind, "transition") {
		class, member = "TransitionEvent", "propertyName"
	}
	r.engine.dispatchAt(n, r.newEvent(class, kind, bubbles, field{member, str(name)}, field{"elapsedTime", number(elapsed.Seconds())}))
}

func (r *realm) cancelAnimation(n *dom.Node, running *cssAnimation) {
	if delete(r.motion.running, n); running.timer != nil {
		r.page.Loop.Stop(running.timer)
		r.fireMotion(n, "animationcancel", running.name, 0)
	}
}

// updateAnimation follows the first of an element's animations.
func (r *realm) updateAnimation(n *dom.Node, keyframes map[string]bool) {
	name := listed(n, "animation-name", 0).Text
	if old := r.motion.running[n]; old != nil && old.name == name {
		return
	} else if old != nil {
		r.cancelAnimation(n, old)
	}
	if !keyframes[name] {
		return
	}
	running, duration, count := &cssAnimation{name: name}, listedTime(n, "animation-duration", 0), listed(n, "animation-iteration-count", 0)
	if r.motion.running == nil {
		r.motion.running = map[*dom.Node]*cssAnimation{}
	}
	r.motion.running[n] = running
	delay := listedTime(n, "animation-delay", 0)
	var iterate func(done int)
	iterate = func(done int) {
		kind := either(done == 0, "animationstart", "animationiteration")
		if running.timer = nil; done > 0 && count.Kind == syntax.Number && float64(done) >= count.Number {
			kind = "animationend"
		} else {
			running.timer = r.frame.After(max(duration+min(delay, 0), frameInterval), func() { iterate(done + 1) })
			delay = 0
		}
		r.fireMotion(n, kind, name, time.Duration(done)*duration)
	}
	running.timer = r.frame.After(max(0, delay), func() { iterate(0) })
}

func (r *realm) startTransitions(change dom.AttrChange) {
	n := change.Element
	at := n.AttrIndex(change.Namespace, change.Name)
	if at < 0 || strings.Trim(computed(n, "transition-duration"), "0s, ") == "" {
		return
	}
	type transition struct {
		index       int
		name, after string
	}
	var transitions []transition
	for i, names := range strings.Split(computed(n, "transition-property"), ",") {
		for name := range strings.FieldsSeq(either(infra.Trim(names) == "all", "opacity transform color background-color height width max-height", names)) {
			transitions = append(transitions, transition{i, name, computed(n, name)})
		}
	}
	n.WithAttrValue(at, change.Old, func() {
		transitions = slices.DeleteFunc(transitions, func(t transition) bool { return computed(n, t.name) == t.after })
	})
	for _, t := range transitions {
		delay, duration := max(0, listedTime(n, "transition-delay", t.index)), listedTime(n, "transition-duration", t.index)
		r.fireMotion(n, "transitionrun", t.name, 0)
		r.frame.After(delay, func() { r.fireMotion(n, "transitionstart", t.name, 0) })
		r.frame.After(delay+duration, func() { r.fireMotion(n, either(n.IsRendered(), "transitionend", "transitioncancel"), t.name, duration) })
	}
}
