package session

import (
	"context"
	"slices"
	"sync"
	"time"

	"h5i.dev/h5i/broker/internal/answer"
	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/fields"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// maxHeld keeps a page from burying the request that matters among others.
const maxHeld = 16

// hold is a request that waits in the gate.
type hold struct {
	answer.HeldRequest
	attempt fetch.Attempt
	verdict chan error // nil sends it
}

type holds struct {
	mu      sync.Mutex
	waiting []*hold
}

func (h *holds) list() []*hold {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.waiting)
}

// Held returns the requests that wait for a person, and then the questions about hosts.
func (s *Session) Held() []answer.HeldRequest {
	requests := []answer.HeldRequest{}
	for _, h := range s.holds.list() {
		requests = append(requests, h.HeldRequest)
	}
	for _, q := range s.questions.list() {
		requests = append(requests, q.HeldRequest)
	}
	return requests
}

func (s *Session) enlist(h *hold) (err error) {
	defer s.countHeld()
	s.holds.mu.Lock()
	defer s.holds.mu.Unlock()
	if len(s.holds.waiting) >= maxHeld && h.flight() == nil {
		return verb.Errorf(verb.Refused, "%d requests already wait for approval", maxHeld)
	}
	if h.ID, err = s.log.Append(receipt.Approval{Cause: h.attempt.By.Seq, State: receipt.Held, Method: h.Method, URL: h.URL}); err == nil {
		s.holds.waiting = append(s.holds.waiting, h)
	}
	return err
}

// settle ends a hold, and reports whether it was the first to. That is what sends a request at most once.
func (s *Session) settle(h *hold, cause uint64, state receipt.ApprovalState, refusal error) bool {
	defer s.countHeld()
	s.holds.mu.Lock()
	defer s.holds.mu.Unlock()
	i := slices.Index(s.holds.waiting, h)
	if i < 0 {
		return false
	}
	s.outcomes.begin(h, state, refusal)
	s.holds.waiting = slices.Delete(s.holds.waiting, i, i+1)
	// A failure stays with the log, and stops the request at its own record.
	_, _ = s.log.Append(receipt.Approval{Cause: cause, State: state, Held: h.ID, Method: h.Method, URL: h.URL})
	h.verdict <- refusal
	return true
}

// countHeld lets status and list show that a person is wanted.
func (s *Session) countHeld() {
	s.counting.Lock()
	waiting := len(s.Held())
	s.update(func(r *store.Record) { r.Waiting = waiting })
	s.counting.Unlock()
	_ = s.save() // the next verb saves again, and tells of a failure
}

// awaiting is the failure of a verb whose request is held.
func (s *Session) awaiting(h *hold) *verb.Error {
	failure := verb.Errorf(verb.AwaitingApproval,
		"request %d, a %s to %s, was not sent: it waits for a person, and is denied after %s without an answer. "+
			"Do not repeat the action; approvals shows whether it still waits, or what became of it",
		h.ID, safetext.Clip(h.Method, 20), h.attempt.URL.Origin(), s.plan.Args.Text(verb.ArgConfirmTimeout))
	return verb.Hint(failure, "Ask the person to look at it with", s.plan.Command("approvals"))
}

// flight returns the request if the broker makes it for a verb, or nil if a page makes it.
func (h *hold) flight() *tab.Flight {
	flight, _ := h.attempt.Waiter.(*tab.Flight)
	return flight
}

// hold returns nil once a person has approved a request, or else why it may not be sent.
func (s *Session) hold(ctx context.Context, attempt fetch.Attempt) error {
	patience := s.plan.Args.Duration(verb.ArgConfirmTimeout)
	h := &hold{attempt: attempt, verdict: make(chan error, 1), HeldRequest: answer.HeldRequest{
		Method: s.clean.Record(attempt.Method), URL: s.clean.Record(attempt.URL.Public()),
		Socket: attempt.Destination == wire.ForWebSocket, Size: len(attempt.Body),
		Fields:  fields.Of(attempt.ContentType, attempt.Body, s.clean.Record),
		Expires: time.Now().Add(patience).UTC().Truncate(time.Second),
	}}
	if err := s.enlist(h); err != nil {
		return err
	}
	s.feed.Publish(attempt.Cause, feed.Held{ID: h.ID})
	attempt.Waiter.Held(attempt.ID, s.awaiting(h))
	silence := time.NewTimer(patience)
	defer silence.Stop()
	select {
	case err := <-h.verdict:
		return err
	case <-silence.C:
		limit := s.plan.Args.Text(verb.ArgConfirmTimeout)
		s.settle(h, 0, receipt.Lapsed, verb.Errorf(verb.Refused, "nobody approved it within the --confirm-timeout of %s", limit))
	case <-ctx.Done():
		s.settle(h, 0, receipt.Withdrawn, verb.Errorf(verb.Refused, "it was withdrawn before anyone approved it"))
	}
	return <-h.verdict
}

// stillHeld tells of the requests that a verb has left waiting. Those that a page
// makes as it loads or rests are not what the verb was for, and so do not fail it.
func (t *turn) stillHeld() *verb.Error {
	caused := t.Answer.Held()
	held := slices.DeleteFunc(t.session.holds.list(), func(h *hold) bool { return !slices.Contains(caused, h.ID) })
	switch {
	case len(held) == 0:
	case t.Verb.ActsOnPage() && !t.Answer.Loaded():
		return t.session.awaiting(held[0])
	default:
		count := phrase.Counted(len(held), "request", "requests")
		t.Answer.Note("the page has %s that a person must approve: %s", count, t.Plan.Command("approvals"))
	}
	return nil
}
