package page

import (
	"context"
	"sync"
	"time"

	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/loop"
	"h5i.dev/h5i/engine/note"
)

const (
	// answerTime is kept back from a verb's budget for making its answer.
	answerTime = 500 * time.Millisecond
	// busyLimit is how long a loaded page that never rests keeps a verb waiting.
	busyLimit = 8 * time.Second
)

// Begin starts a verb that has so much real time, and none once ctx has ended.
func (p *Page) Begin(ctx context.Context, budget time.Duration) {
	p.Current = p
	p.verb = ctx
	p.allow(budget - min(answerTime, budget/4))
	p.tickMotion()
}

// tickMotion brings slow animations up to the page's time.
func (p *Page) tickMotion() {
	now := sync.OnceValue(p.Loop.Now)
	for doc := range p.shownDocuments {
		if doc.View != nil {
			layout.Of(doc).Tick(now)
		}
	}
}

func (p *Page) allow(left time.Duration) {
	p.deadline, p.cutOff = p.Loop.Clock().Add(left), time.Now().Add(left)
}

// Deadline is when the present verb has to stop running the page, on the machine's clock.
func (p *Page) Deadline() time.Time {
	if p.verb.Err() != nil {
		return time.Now()
	}
	return p.cutOff
}

// TimeLeft is how long the present verb may still run the page.
func (p *Page) TimeLeft() time.Duration {
	if p.verb.Err() != nil {
		return 0
	}
	return p.Loop.Until(p.deadline)
}

// OutOfTime reports whether the present verb has to stop running the page.
func (p *Page) OutOfTime() bool { return p.TimeLeft() <= 0 }

// TimeCheck returns the present verb's OutOfTime, for use on any goroutine.
func (p *Page) TimeCheck() func() bool {
	verb, deadline := p.verb, p.cutOff
	return func() bool { return verb.Err() != nil || time.Now().After(deadline) }
}

func (p *Page) isLeaving() bool { return p.outcome.Navigation != nil || p.window(p.Tab).closed }

// Settle runs the page until no request is in flight and no timer is due
// within the allowance, and notes what is left unfinished.
func (p *Page) Settle() {
	var busySince time.Time
	ending := p.Loop.Run(loop.Limits{Skip: loop.Allowance, Deadline: p.deadline, Done: func() bool {
		if busySince.IsZero() && p.Top.ReadyState == Complete {
			busySince = p.Loop.Clock()
		}
		return p.isLeaving() || !busySince.IsZero() && p.Loop.Since(busySince) > busyLimit
	}})
	switch url := p.network.unanswered(p); {
	case p.isLeaving():
	case url != "":
		p.Note(note.Note{Kind: note.BusyWithRequest, Subject: url})
	case ending != loop.Rested:
		p.Note(note.Note{Kind: note.BusyWithScript})
	}
}

// CatchUp handles what has arrived while the page rested, before it is read.
func (p *Page) CatchUp() {
	if p.network.Deliver(0) || p.Loop.HasTasks() {
		p.Settle()
	}
}

// RunUntil runs the page, skipping as much page time as the verb has real
// time, until a condition holds or the page starts to leave.
func (p *Page) RunUntil(holds func() bool, what string) error {
	done := func() bool { return p.isLeaving() || holds() }
	for skip := p.Loop.Until(p.deadline) + answerTime; ; skip = 0 {
		p.network.steadfast = true
		ending := p.Loop.Run(loop.Limits{Skip: skip, Deadline: p.deadline, Done: done})
		p.network.steadfast = false
		switch {
		case ending == loop.Done:
			return nil
		case ending == loop.Rested && len(p.network.open) > 0:
			if p.network.Deliver(p.Loop.Until(p.deadline)) {
				p.Settle()
			}
		case ending == loop.Rested && !p.Loop.HasTimers():
			return Fail(Timeout, "waiting for %s cannot succeed: the page has nothing left to run; take a snapshot to see what it shows", what)
		default:
			return FailBecause(note.OutOfTime, Timeout, "gave up waiting for %s; take a snapshot to see what the page shows", what)
		}
	}
}

// bounded keeps so much of a text that the host can find a secret which runs past the part that it shows.
func bounded(text string) string {
	const limit = 32 << 10
	count := 0
	for i := range text {
		if count++; count > limit {
			return text[:i] + "…"
		}
	}
	return text
}
