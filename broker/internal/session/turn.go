package session

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"h5i.dev/h5i/broker/internal/answer"
	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/pageverb"
	"h5i.dev/h5i/broker/internal/recording"
	"h5i.dev/h5i/broker/internal/verb"
)

// turn is one verb on its way through the gate. Page is nil until it has the tabs.
type turn struct {
	pageverb.Turn
	session *Session
	desk    *desk
	ctx     context.Context // ends at the verb's deadline, or when its caller goes
	timeout time.Duration
	ending  string // if set, why the session is to be closed

	scriptOrigins atomic.Pointer[string] // of a page that has said that it needs its script

	journal      *recording.Journal // if the session is recorded or replayed
	began, ended recording.Turn
	beganAt      time.Time
	wasCancelled bool
	outcome      *Outcome // of a verb that is replayed
}

func (s *Session) newTurn(d *desk, row *verb.Verb, args verb.Values, command verb.Command) *turn {
	command.Args = verb.Args(args)
	return &turn{
		Turn: pageverb.Turn{
			Verb: row, Args: args, Caller: command.Caller, Plan: s.plan, Clean: s.clean, Memory: &d.memory,
			Answer: answer.New(s.plan, s.clean, &s.responses, row, command), Record: s.recordOnly, Responses: &s.responses,
		},
		session: s, desk: d,
		timeout: cmp.Or(args.Duration(verb.ArgTimeout), s.plan.Args.Duration(verb.ArgVerbTimeout)),
	}
}

// inside runs work as a part of the session, which cannot end meanwhile, under the verb's deadline.
func (t *turn) inside(caller context.Context, work func() *verb.Error) *verb.Error {
	s := t.session
	if !s.enter() {
		return s.EndedError()
	}
	defer s.leave()
	var cancel context.CancelFunc
	t.ctx, cancel = context.WithTimeout(s.alive, t.timeout)
	defer cancel()
	defer context.AfterFunc(caller, cancel)()
	return work()
}

// drive gives a turn that holds its desk the tabs. Until stop is called, its
// answer hears of what it causes, and of what any earlier verbs that it names do.
func (t *turn) drive(earlier ...uint64) (stop func()) {
	s, causes := t.session, append(earlier, t.Seq)
	t.Page = t.desk.tabs.Drive(t.ctx, t.Seq, t.Verb.Effect == verb.Acts)
	t.Page.Journal = t.journal
	s.setHeard(causes, true)
	stopListening := s.feed.Listen(func(cause uint64, event feed.Event) {
		if _, isEnd := event.(feed.Ended); isEnd || slices.Contains(causes, cause) {
			t.Answer.Hear(event)
			t.hearOfScript(event)
			if throttled, is := event.(feed.Throttled); is {
				t.desk.found.RetryAfter = &throttled.Wait
			}
		}
	})
	return func() {
		stopListening()
		t.endTurn()
		s.setHeard(causes, false)
		if err := s.save(); err != nil {
			t.Answer.Note("the session's cookies and state could not be saved: %v", err)
		}
	}
}

func (s *Session) setHeard(causes []uint64, heard bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, cause := range causes {
		if heard {
			s.heard[cause] = true
		} else {
			delete(s.heard, cause)
		}
	}
}

// isHeard reports whether a verb that has the tabs is still waiting on what a cause has begun.
func (s *Session) isHeard(cause uint64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.heard[cause]
}
