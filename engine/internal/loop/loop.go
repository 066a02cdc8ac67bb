// Package loop is a page's event loop and its clock.
//
// Timers are ordered on page time, which stands still while tasks run, passes
// while the page waits for the network, and jumps when only timers remain. So
// a debounce costs nothing, and a slow machine fires timers in the same order
// as a fast one.
package loop

import (
	"container/heap"
	"time"
)

// Allowance is how much page time may be skipped after a verb.
const Allowance = time.Second

// Network is the loop's view of the requests that are open.
type Network interface {
	// Patience returns how much longer the open requests are worth waiting
	// for, and 0 if none is.
	Patience() time.Duration
	// Deliver waits at most so long for something to arrive, and handles it.
	Deliver(wait time.Duration) (arrived bool)
}

// Loop runs tasks and timers on the goroutine that calls Run.
type Loop struct {
	Sources

	network Network
	tasks   []task
	timers  timerHeap
	serial  uint64
	streak  int // tasks run since anything else had a turn

	cause, latest Cause // of the work that is running, and of the last that has ended

	pageTime time.Duration
	skew     time.Duration // how far the jumps have put Now ahead of the real clock

	origin time.Time // of page time, if that follows the clock

	// AfterTask, if set, follows every task, timer and delivery.
	AfterTask func()
	// Cancelled, if set, is asked between tasks, and ends a Run as its deadline would.
	Cancelled func() bool
}

type task struct {
	run   func()
	cause Cause
}

// New returns an idle loop.
func New(network Network, sources Sources) *Loop { return &Loop{Sources: sources, network: network} }

// Now is the time that script sees. It also passes while a task runs, and a
// timer never fires before its delay has passed on it.
func (l *Loop) Now() time.Time { return l.PageClock().Add(l.skew) }

// Post queues a task.
func (l *Loop) Post(run func()) { l.tasks = append(l.tasks, task{run, l.cause}) }

// HasTasks reports whether a task is queued.
func (l *Loop) HasTasks() bool { return len(l.tasks) > 0 }

// HasTimers reports whether a timer is set.
func (l *Loop) HasTimers() bool { return len(l.timers) > 0 }

// Limits bound one Run.
type Limits struct {
	Skip     time.Duration // page time that may be jumped over
	Deadline time.Time     // on the loop's Clock
	Done     func() bool   // asked between tasks
}

// Ending is why Run returned.
type Ending uint8

// The endings.
const (
	Rested   Ending = iota // nothing is left to do within the allowance
	Done                   // Limits.Done said so
	TimedOut               // the deadline passed
)

// Run runs the page until it rests or meets a limit.
func (l *Loop) Run(limits Limits) Ending {
	if l.isRealTime() {
		limits.Skip = 0
	}
	horizon := l.pageTime + limits.Skip
	for !limits.Done() {
		l.keepTime()
		left := l.Until(limits.Deadline)
		if left <= 0 || l.Cancelled != nil && l.Cancelled() {
			return TimedOut
		}
		wait := min(l.network.Patience(), left)
		switch {
		case l.HasTasks() && l.streak < maxStreak:
			l.runTask()
		case l.HasTimers() && l.timers[0].due <= l.pageTime:
			l.fireNext()
		case l.HasTasks():
			// Tasks that keep posting tasks must not starve the rest.
			l.streak = 0
			l.pageTime += time.Millisecond
			horizon += time.Millisecond
			l.network.Deliver(0)
		case wait > 0:
			if l.HasTimers() {
				wait = min(wait, l.timers[0].due-l.pageTime)
			}
			start := l.Clock()
			l.network.Deliver(wait)
			waited := min(l.Since(start), wait)
			l.pageTime += waited
			horizon += waited
		case l.network.Deliver(0):
		case l.HasTimers() && l.timers[0].due <= horizon:
			l.fireNext()
		default:
			l.skipTo(horizon)
			return Rested
		}
		l.afterTask()
	}
	return Done
}

// Pass runs the tasks and timers of a short span of page time, and waits for nothing.
func (l *Loop) Pass(span time.Duration, stop func() bool) {
	horizon := l.pageTime + span
	for i := 0; i < maxStreak && !stop(); i++ {
		switch {
		case l.HasTasks():
			l.runTask()
		case l.HasTimers() && l.timers[0].due <= horizon:
			l.fireNext()
		default:
			l.skipTo(horizon)
			return
		}
		l.afterTask()
	}
}

const maxStreak = 100

func (l *Loop) runTask() {
	next := l.tasks[0]
	l.tasks[0], l.tasks = task{}, l.tasks[1:]
	l.Within(next.cause, next.run)
	if l.streak++; !l.HasTasks() {
		l.streak = 0
	}
}

// skipTo spends the rest of the allowance, so that later timers come nearer.
func (l *Loop) skipTo(horizon time.Duration) {
	if l.HasTimers() {
		l.pageTime = max(l.pageTime, horizon)
	}
}

func (l *Loop) fireNext() {
	timer := l.timers[0]
	heap.Pop(&l.timers)
	l.pageTime = max(l.pageTime, timer.due)
	l.skew += max(0, timer.notBefore.Sub(l.Now()))
	l.Within(timer.cause, timer.run)
}
