package session

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"h5i.dev/h5i/broker/internal/answer"
	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// maxOutcomes of the latest held requests are kept.
const maxOutcomes = 20

// outcome follows a request from the end of its wait. An approval only lets it on to the rest of the gate, and to the network.
type outcome struct {
	answer.Outcome
	approved bool
	fetch    uint64
	own      uint64 // the seq of its decision, or of its latest retry's
	redirect uint64 // that of the hop before it, which its retries share
	next     uint64 // that of the latest hop that it was redirected to
}

type outcomes struct {
	mu     sync.Mutex
	latest []*outcome // oldest first
}

// begin takes a request whose wait has ended. refusal is nil if it was approved.
func (all *outcomes) begin(h *hold, state receipt.ApprovalState, refusal error) {
	o := &outcome{approved: refusal == nil, fetch: h.attempt.Fetch, Outcome: answer.Outcome{
		ID: h.ID, Method: h.Method, URL: safetext.Clip(h.URL, 300), Answer: state, Time: time.Now().UTC().Truncate(time.Second),
	}}
	if o.approved {
		o.set(answer.Sending, "The request was approved, and no answer has come yet.")
	} else {
		o.notSent(refusal.Error())
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if len(all.latest) == maxOutcomes {
		// A page can withdraw requests at will, and must not push out the one that a person approved.
		oldest := max(0, slices.IndexFunc(all.latest, func(o *outcome) bool { return o.Answer == receipt.Withdrawn }))
		all.latest = slices.Delete(all.latest, oldest, oldest+1)
	}
	all.latest = append(all.latest, o)
}

func (all *outcomes) hear(event feed.Event) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, o := range all.latest {
		switch event := event.(type) {
		case feed.Decided:
			if o.approved && o.fetch == event.Fetch {
				o.decided(event)
			}
		case feed.Ended:
			o.ended(event)
		}
	}
}

func (all *outcomes) list() []answer.Outcome {
	all.mu.Lock()
	defer all.mu.Unlock()
	list := make([]answer.Outcome, len(all.latest))
	for i, o := range all.latest {
		list[i] = o.Outcome
	}
	return list
}

// of returns nil for a request that has been forgotten.
func (all *outcomes) of(id uint64) *answer.Outcome {
	list := all.list()
	if i := slices.IndexFunc(list, func(o answer.Outcome) bool { return o.ID == id }); i >= 0 {
		return &list[i]
	}
	return nil
}

func (o *outcome) set(state answer.Delivery, text string) { o.State, o.Text = state, text }

func (o *outcome) notSent(why string) {
	o.set(answer.NotSent, "The request was not sent: "+safetext.Clip(why, 300))
}

func (o *outcome) answered(then string) {
	text := fmt.Sprintf("The request was sent, and the server answered %d.", o.Status)
	if then != "" {
		text += " Do not repeat it unchecked. " + safetext.Clip(then, 400)
	}
	o.set(answer.Delivered, text)
}

func (o *outcome) decided(d feed.Decided) {
	isFirst := o.own == 0 || o.own == d.Seq && o.Request == d.Seq
	switch {
	case o.own != 0 && d.Redirect != o.redirect && d.Allowed:
		o.next = d.Seq
	case o.own != 0 && d.Redirect != o.redirect:
		o.next = 0
		o.answered("Its redirect was not followed: " + d.Reason)
	case d.Allowed && isFirst:
		o.Request, o.own, o.redirect = d.Seq, d.Seq, d.Redirect
	case d.Allowed:
		o.own = d.Seq
	case isFirst:
		o.Request, o.approved = d.Seq, false
		o.notSent(d.Reason)
	default:
		o.approved = false
		o.set(answer.NotSent, "The server did not take the request, and a second try was not sent: "+safetext.Clip(d.Reason, 300))
	}
}

func (o *outcome) ended(e feed.Ended) {
	switch {
	case !o.approved || e.Retried:
	case e.Seq == o.next && e.Status == 0:
		o.answered("What it redirected to could not be loaded: " + e.Error)
	case e.Seq != o.own:
	case e.Unsent:
		o.notSent(e.Error)
	case e.Status == 0:
		o.set(answer.Unanswered, "The request may have arrived, so check before it is repeated. No answer came: "+safetext.Clip(e.Error, 300))
	case e.Error == "" || e.Abandoned:
		o.Status = e.Status
		o.answered("")
	default:
		o.Status = e.Status
		o.answered("The page did not get that answer: " + e.Error)
	}
}

// Approvals returns what waits for a person, and what has become of the latest requests that did.
func (s *Session) Approvals() answer.Approvals {
	// In this order, so that a request which is answered meanwhile is in one of them at least.
	held := s.Held()
	outcomes := s.outcomes.list()
	held = slices.DeleteFunc(held, func(h answer.HeldRequest) bool {
		return slices.ContainsFunc(outcomes, func(o answer.Outcome) bool { return o.ID == h.ID })
	})
	return answer.Approvals{Held: held, Outcomes: outcomes}
}
