package script

import (
	"math"
	"slices"
	"time"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/loop"
)

// animation is the timing of https://drafts.csswg.org/web-animations/. While it runs, it shows the end that it fills with.
type animation struct {
	eventTarget
	effect      *keyframeEffect
	id, state   string
	rate        float64
	held, since float64 // milliseconds: how far it was when it last started or stopped, and when that was
	fill        layout.Fill
	timer       *loop.Timer
	finished    promise
}

func (r *realm) newAnimation(effect *keyframeEffect) *animation {
	a := &animation{effect: effect, state: "idle", rate: 1, finished: r.newPromise()}
	if effect == nil {
		a.effect = new(keyframeEffect)
	}
	return a
}

func (a *animation) currentTime() float64 {
	if a.state != "running" {
		return a.held
	}
	return max(0, min(a.effect.endTime(), a.held+(a.r.now()-a.since)*a.rate))
}

// goal returns the time at which it finishes.
func (a *animation) goal() float64 { return either(a.rate < 0, 0, a.effect.endTime()) }

func (a *animation) enter(state string, at float64) {
	const longest = float64(24 * time.Hour / time.Millisecond)
	r, was := a.r, a.state
	r.page.Loop.Stop(a.timer)
	a.state, a.held, a.since = state, at, r.now()
	if state != "finished" && was == "finished" {
		a.finished = r.newPromise()
	}
	r.animations = slices.DeleteFunc(r.animations, func(other *animation) bool { return other == a })
	fills := a.effect.fill(a, state != "idle")
	switch left := math.Abs((a.goal() - at) / a.rate); {
	case state == "running" || state == "paused":
		if r.animations = append(r.animations, a); state == "running" && left < longest {
			a.timer = r.frame.After(time.Duration(left*float64(time.Millisecond)), func() { r.run(func() { a.enter("finished", a.goal()) }) })
		}
	case state == "finished":
		if fills {
			r.animations = append(r.animations, a)
		}
		if was != state {
			a.finished.resolve(a.object)
			r.frame.Post(func() { a.fire("finish") })
		}
	case was == "running" || was == "paused":
		a.finished.markHandled()
		a.finished.reject(r.exception("AbortError", "the animation was cancelled"))
		a.finished = r.newPromise()
		r.frame.Post(func() { a.fire("cancel") })
	}
}

func (a *animation) play() {
	at := a.currentTime()
	if a.state == "idle" || at == a.goal() {
		at = either(a.rate < 0, a.effect.endTime(), 0)
	}
	a.enter("running", at)
}

func (a *animation) setRate(rate float64) {
	at := a.currentTime()
	a.rate = a.r.finite(rate)
	a.enter(a.state, at)
}

func (r *realm) defineAnimation(c class[*animation]) {
	c.constructor(0, func(a args) *animation {
		effect, _ := unwrap[*keyframeEffect](a.at(0))
		return r.newAnimation(effect)
	})
	c.handlers("finish cancel remove")
	c.fixed("pending", boolean(false))
	c.attribute("timeline", func(*animation) Value { return r.service("DocumentTimeline") }, nil)
	c.text("id", func(a *animation) string { return a.id }, func(a *animation, id string) { a.id = id })
	c.text("playState", func(a *animation) string { return a.state }, nil)
	c.number("currentTime", (*animation).currentTime, func(a *animation, at float64) { a.enter(either(a.state == "idle", "paused", a.state), r.finite(at)) })
	c.number("playbackRate", func(a *animation) float64 { return a.rate }, (*animation).setRate)
	c.attribute("startTime", func(a *animation) Value {
		return either(a.state == "idle" || a.state == "paused", null, number(a.since-a.held/a.rate))
	}, func(a *animation, start Value) {
		if !isNullish(start) {
			a.enter("running", max(0, min(a.effect.endTime(), (r.now()-r.finite(start.ToFloat()))*a.rate)))
		}
	})
	c.attribute("effect", func(a *animation) Value { return either[Value](a.effect.object == nil, null, a.effect.object) }, func(a *animation, value Value) {
		effect, _ := unwrap[*keyframeEffect](value)
		a.effect.fill(a, false)
		a.effect = either(effect == nil, new(keyframeEffect), effect)
		a.enter(a.state, min(a.currentTime(), a.effect.endTime()))
	})
	c.attribute("finished", func(a *animation) Value { return a.finished.value() }, nil)
	c.attribute("ready", func(a *animation) Value { return r.promised(func() Value { return a.object }) }, nil)
	c.action("play", 0, func(a *animation, _ args) { a.play() })
	c.action("pause", 0, func(a *animation, _ args) { a.enter("paused", a.currentTime()) })
	c.action("finish", 0, func(a *animation, _ args) { a.enter("finished", a.goal()) })
	c.action("cancel", 0, func(a *animation, _ args) { a.enter("idle", 0) })
	c.action("reverse", 0, func(a *animation, _ args) { a.setRate(-a.rate); a.play() })
	c.action("updatePlaybackRate", 1, func(a *animation, call args) { a.setRate(call.float(0)) })
	c.action("persist", 0, func(*animation, args) {}) // none is ever removed for being replaced
	c.action("commitStyles", 0, func(a *animation, _ args) {
		for _, d := range a.effect.endOf(a) {
			r.set(r.inlineStyle(a.effect.target), d.Name, str(d.Value))
		}
	})
}

func (r *realm) defineAnimatable(c nodes) {
	c.method("getAnimations", 0, func(n *dom.Node, call args) Value {
		deep := !n.IsElement() || call.options(0).bool("subtree")
		found := slices.DeleteFunc(slices.Clone(r.animations), func(a *animation) bool {
			target := a.effect.target
			return target != n && (!deep || target == nil || !n.Contains(target))
		})
		return arrayOf(r, found, func(a *animation) Value { return a.object })
	})
	if c.definition.name != "Element" {
		c.attribute("timeline", func(*dom.Node) Value { return r.service("DocumentTimeline") }, nil)
		return
	}
	c.method("animate", 1, func(n *dom.Node, call args) Value {
		a := r.newAnimation(r.newEffect(n, call.at(0), call.at(1)))
		a.id = call.options(1).strOr("id", "")
		r.wrap("KeyframeEffect", a.effect)
		r.wrap("Animation", a)
		a.play()
		return a.object
	})
}

func (r *realm) defineTimeline(c services) {
	c.number("currentTime", func(*eventTarget) float64 { return r.now() }, nil)
}
