package session

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"h5i.dev/h5i/broker/internal/answer"
	"h5i.dev/h5i/broker/internal/pageverb"
	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
)

func approvals(t *turn) error {
	s := t.session
	if t.Caller.Role != verb.Operator && s.state().Private {
		return verb.Errorf(verb.HumanInControl, "a person is logging in, so their requests are not shown")
	}
	now := s.Approvals()
	t.Answer.Result.Approvals, t.Answer.Result.Outcomes = now.Held, now.Outcomes
	defer t.describeOutcomes(now.Outcomes)
	if len(t.Answer.Result.Approvals) == 0 {
		t.Answer.Say("No request waits for approval.")
		return nil
	}
	for _, held := range t.Answer.Result.Approvals {
		t.Answer.Body += describeHeld(held)
	}
	id := strconv.FormatUint(t.Answer.Result.Approvals[0].ID, 10)
	t.Answer.SayLast("For a person to answer: "+s.plan.Command("approve", id), "                    or: "+s.plan.Command("deny", id))
	return nil
}

// describeOutcomes tells of the latest few. JSON has more.
func (t *turn) describeOutcomes(outcomes []answer.Outcome) {
	const shown = 3
	for _, o := range outcomes[max(0, len(outcomes)-shown):] {
		t.Answer.Body += fmt.Sprintf("earlier, %s: %s %s (%d)\n    %s\n", o.Answer, o.Method, o.URL, o.ID, o.Text)
	}
}

func describeHeld(h answer.HeldRequest) string {
	if h.Host != "" {
		return describeQuestion(h)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%d: %s %s (denied in %v)\n", h.ID, h.Method, h.URL, time.Until(h.Expires).Round(time.Second))
	if h.Socket {
		text.WriteString("    a WebSocket; once it is open, its messages are not held\n")
	}
	for _, field := range h.Fields {
		fmt.Fprintf(&text, "    %s = %s\n", field.Name, field.Value)
	}
	return text.String()
}

func (t *turn) chosenHold() (*hold, error) {
	waiting := t.session.holds.list()
	if t.Args.Has(verb.ArgHeld) {
		waiting = slices.DeleteFunc(waiting, func(h *hold) bool { return h.ID != uint64(t.Args.Count(verb.ArgHeld)) })
	}
	switch len(waiting) {
	case 0:
		if !t.Args.Has(verb.ArgHeld) && len(t.session.questions.list()) > 0 {
			return nil, verb.Hint(verb.Errorf(verb.Ambiguous, "a question about a host is answered by its ID"), "See them",
				t.Plan.Command("approvals"))
		}
		return nil, t.notWaiting()
	case 1:
		return waiting[0], nil
	}
	return nil, verb.Hint(verb.Errorf(verb.Ambiguous, "%d requests wait, so give the ID of one", len(waiting)), "See them",
		t.Plan.Command("approvals"))
}

func (t *turn) notWaiting() error {
	return verb.Hint(verb.Errorf(verb.NoMatch, "no such request waits: it may have been answered, withdrawn or left too long"),
		"See which do", t.Plan.Command("approvals"))
}

func (t *turn) answerHold(state receipt.ApprovalState, refusal error) error {
	s := t.session
	if q := t.chosenQuestion(); q != nil {
		return t.answerQuestion(q, refusal == nil)
	}
	h, err := t.chosenHold()
	if err != nil {
		return err
	}
	// A verb that has the page may be stuck on this very request, as with a synchronous one.
	isFree := h.flight() != nil || !s.isHeard(h.attempt.Cause)
	if isFree {
		if err := t.desk.acquire(context.Background(), t.timeout, t.Verb.Name); err != nil {
			return err
		}
		defer t.desk.release()
		defer t.drive(h.attempt.Cause)()
	}
	h.attempt.Waiter.Released(h.attempt.ID)
	if !s.settle(h, t.Seq, state, refusal) {
		return t.notWaiting()
	}
	t.Answer.Result.Answered = &h.HeldRequest
	t.Answer.Say("Request %d, a %s to %s, was %s.", h.ID, h.Method, h.attempt.URL.Origin(), state)
	if isFree {
		t.Answer.Reports = refusal == nil
		err = t.carryOn(h.flight(), refusal == nil)
	}
	return t.tellOutcome(h.ID, err)
}

// tellOutcome says what has become of an approved request. A failure must not hide that it has left.
func (t *turn) tellOutcome(id uint64, failure error) error {
	o := t.session.outcomes.of(id)
	t.Answer.Result.Outcome = o
	switch {
	case o == nil || o.Answer != receipt.Approved:
	case failure == nil && o.State == answer.Sending:
		t.Answer.Note("no answer to it has come yet: %s", t.Plan.Command("approvals"))
	case failure == nil, o.State == answer.Unanswered:
		t.Answer.Note("%s", o.Text)
	}
	return failure
}

// carryOn lets whatever waited for a request go on from a person's answer.
func (t *turn) carryOn(flight *tab.Flight, approved bool) error {
	switch {
	case flight == nil:
		return t.Page.Follow(t.Page.Call(&wire.Call{}))
	case !approved:
		return t.Page.GiveUp(flight)
	}
	response, err := t.Page.Resume(flight)
	if response == nil {
		return err
	}
	return pageverb.TakeWorkflowReply(&t.Turn, response)
}
