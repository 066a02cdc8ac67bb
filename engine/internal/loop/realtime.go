package loop

import "time"

// KeepRealTime makes page time follow the clock from now on, and never jump. A client that
// drives a page from outside times what it does by its own clock.
func (l *Loop) KeepRealTime() { l.origin = l.Clock().Add(-l.pageTime) }

func (l *Loop) isRealTime() bool { return !l.origin.IsZero() }

func (l *Loop) keepTime() {
	if l.isRealTime() {
		l.pageTime = max(l.pageTime, l.Since(l.origin))
	}
}

// RunDue runs what is due, for at most a span of real time, and waits for nothing. It reports whether it ran out of work.
func (l *Loop) RunDue(span time.Duration, stop func() bool) (isIdle bool) {
	for end := l.Clock().Add(span); !stop() && l.Until(end) > 0; {
		l.keepTime()
		switch {
		case l.HasTasks() && l.streak < maxStreak:
			l.runTask()
		case l.network.Deliver(0):
		case l.HasTimers() && l.timers[0].due <= l.pageTime:
			l.streak = 0
			l.fireNext()
		case l.HasTasks():
			l.streak = 0
		default:
			return true
		}
		l.afterTask()
	}
	return false
}

// UntilNextTimer returns how long it is until a timer is due, if one is set.
func (l *Loop) UntilNextTimer() (wait time.Duration, isSet bool) {
	if !l.HasTimers() {
		return 0, false
	}
	l.keepTime()
	return max(0, l.timers[0].due-l.pageTime), true
}

// Do runs some work at once, as a task of its own.
func (l *Loop) Do(cause Cause, work func()) {
	l.Within(cause, work)
	l.afterTask()
}
