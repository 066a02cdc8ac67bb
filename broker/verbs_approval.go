package broker

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
)

var argHeld = Arg{Name: "id", Kind: Count, Placeholder: "ID", Positional: true, Help: "the request, as approvals numbers it; needed if several wait"}

func approvalVerbs() []Verb {
	return inGroup("Limit the agent", []Arg{argSession},
		Verb{
			Name: "approvals", Effect: Reads, Summary: "Show the requests that wait for a person",
			Help:     "Each comes with its fields. Secrets, passwords and what looks like a credential are redacted.",
			Examples: []string{"h5i browser approvals"}, SuggestFor: []string{"pending", "held"},
			steers: true, interrupts: true, inSession: approvals,
		},
		Verb{
			Name: "approve", Effect: Acts, Summary: "Send a request that --confirm holds, once",
			Help: `The page then carries on from its answer. Give the ID, so that what is sent is
what you saw. Outside a box this is advisory: an agent that has a shell can run it.`,
			Examples: []string{"h5i browser approve 12"}, Args: []Arg{argHeld, argTimeout},
			steers: true, interrupts: true, operator: true, inSession: func(t *turn) error { return t.answerHold(receipt.Approved, nil) },
		},
		Verb{
			Name: "deny", Effect: Acts, Summary: "Refuse a request that --confirm holds",
			Examples: []string{"h5i browser deny 12"}, SuggestFor: []string{"reject"}, Args: []Arg{argHeld, argTimeout},
			steers: true, interrupts: true, operator: true,
			inSession: func(t *turn) error { return t.answerHold(receipt.Denied, Errorf(Refused, "a person denied it")) },
		},
		Verb{
			Name: "lock", Effect: Acts, Summary: "Narrow the session to the page's origin, or to no network, for good",
			Help: `Use it once private data has been read. Sockets and streams to other origins are cut,
and --restore inherits the lock. The origin itself can still receive the data.`,
			Examples: []string{"h5i browser lock", "h5i browser lock --offline"}, Args: []Arg{argOffline},
			steers: true, inSession: lock,
		},
	)
}

func approvals(t *turn) error {
	s := t.session
	if t.caller.Role != Operator && s.status().Private {
		return Errorf(HumanInControl, "a person is logging in, so their requests are not shown")
	}
	t.result.Approvals = s.heldRequests()
	if len(t.result.Approvals) == 0 {
		t.say("No request waits for approval.")
		return nil
	}
	for _, held := range t.result.Approvals {
		t.body += held.text()
	}
	id := strconv.FormatUint(t.result.Approvals[0].ID, 10)
	t.footer = append(t.footer, "For a person to answer: "+s.plan.command("approve", id), "                    or: "+s.plan.command("deny", id))
	return nil
}

func (h HeldRequest) text() string {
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
	if t.args.has(argHeld) {
		waiting = slices.DeleteFunc(waiting, func(h *hold) bool { return h.ID != uint64(t.args.count(argHeld)) })
	}
	switch len(waiting) {
	case 0:
		return nil, t.notWaiting()
	case 1:
		return waiting[0], nil
	}
	return nil, Errorf(Ambiguous, "%d requests wait, so give the ID of one", len(waiting)).withHint("See them", t.session.plan.command("approvals"))
}

func (t *turn) notWaiting() error {
	return Errorf(NoMatch, "no such request waits: it may have been answered, withdrawn or left too long").
		withHint("See which do", t.session.plan.command("approvals"))
}

func (t *turn) answerHold(state receipt.ApprovalState, refusal error) error {
	s, p := t.session, t.page
	h, err := t.chosenHold()
	if err != nil {
		return err
	}
	// A verb that has the page may be stuck on this very request, as with a synchronous one.
	isFree := h.flight != nil || s.watcher(h.attempt.Cause) == nil
	if isFree {
		if err := p.acquire(t.ctx, t); err != nil {
			return err
		}
		defer p.release()
		p.begin(t)
		for _, cause := range []uint64{t.seq, h.attempt.Cause} {
			s.watch(cause, t)
			defer s.watch(cause, nil)
		}
		defer s.save() //nolint:errcheck // the next verb saves again, and tells of a failure
	}
	if h.asker != nil {
		h.asker.link.Tell(&wire.Hold{ID: h.attempt.ID})
	}
	if !s.settle(h, t.seq, state, refusal) {
		return t.notWaiting()
	}
	t.result.Answered = &h.HeldRequest
	t.say("Request %d, a %s to %s, was %s.", h.ID, h.Method, h.attempt.URL.Origin(), state)
	switch {
	case !isFree:
		return nil
	case h.flight == nil:
		err = t.follow(t.call(&wire.Call{}))
	case refusal == nil:
		err = t.follow(t.await(h.flight))
	default:
		p.abandonFlight()
	}
	t.sent = refusal == nil
	return err
}

// Held returns the requests that wait for a person. Asking leaves no record.
func (w Watchable) Held(ctx context.Context) (held []HeldRequest, err error) {
	answer, err := exchangeRequest(ctx, w.dir, controlRequest{Live: &liveRequest{Held: true}})
	if err != nil {
		return nil, explainLoss(w.dir, err)
	}
	return held, json.Unmarshal(answer, &held)
}

// Answer approves or denies a held request, for a person who saw it in the front end that via names.
func (w Watchable) Answer(ctx context.Context, via string, id uint64, approve bool) error {
	command := Command{Verb: "deny", Args: Args{argHeld.Name: {strconv.FormatUint(id, 10)}}, Caller: Caller{Via: via}}
	if approve {
		command.Verb = "approve"
	}
	if _, err := exchange(ctx, w.dir, command); err != nil {
		return explainLoss(w.dir, err)
	}
	return nil
}
