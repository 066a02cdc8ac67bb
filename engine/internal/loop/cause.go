package loop

// Cause is what a piece of work goes back to, in the host's own terms. Each task and timer inherits
// that of the work that queued it, so a request that comes minutes after a click still names the click.
type Cause struct {
	Seq   uint64 // the host's number for a verb
	Actor string // who did that; empty once the page goes on by itself
}

// ByItself is the cause of what the page does unasked, after c has started it.
func (c Cause) ByItself() Cause { return Cause{Seq: c.Seq} }

// Cause returns that of the work that is running.
func (l *Loop) Cause() Cause { return l.cause }

// SetCause gives the cause of what is done from now on outside any task.
func (l *Loop) SetCause(cause Cause) { l.cause, l.latest = cause, cause }

// Within does some work for a cause.
func (l *Loop) Within(cause Cause, work func()) {
	outer := l.cause
	l.cause = cause
	work()
	l.cause, l.latest = outer, cause
}

// afterTask is a part of the task before it, whose script it may finish.
func (l *Loop) afterTask() {
	if l.AfterTask != nil {
		l.Within(l.latest, l.AfterTask)
	}
}
