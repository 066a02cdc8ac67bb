package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/store"
)

// turn is one verb on its way through a session.
type turn struct {
	session *session
	page    *page
	verb    *Verb
	args    Args
	asJSON  bool
	caller  Caller
	ctx     context.Context // ends at the verb's deadline
	timeout time.Duration
	seq     uint64 // of its record in the receipt

	result    result
	said      []string // lines of plain output in h5i's own words
	body      string   // what the page supplied
	footer    []string // lines in h5i's own words after it
	notes     []string
	pageNotes []string
	loaded    bool   // a document was committed
	sent      bool   // a held request was let go
	hops      int    // navigations that the page asked for
	ending    string // if set, why the session is to be closed

	// Requests are served concurrently.
	downloadsBegun atomic.Int32
	mu             sync.Mutex
	requests       []requestSummary
	requestCount   int
	downloads      []savedFile
	refusals       []*policy.Refusal
	failures       map[uint64]*Error // by the renderer's request ID
	held           []*hold
	fatal          *Error // fails the verb, whatever the page made of it
}

// say adds a line to the plain answer.
func (t *turn) say(format string, values ...any) {
	t.said = append(t.said, t.session.cleanLine(fmt.Sprintf(format, values...)))
}

// note adds a caveat to the answer, in both of its forms.
func (t *turn) note(format string, values ...any) {
	note := t.session.cleanLine(fmt.Sprintf(format, values...))
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.notes, note) && len(t.notes) < maxNotes {
		t.notes = append(t.notes, note)
	}
}

const maxNotes = 20

// perform is the gate. Every verb that reaches a session passes here, from
// whichever front end: it is recorded, judged, run, and its outcome recorded.
func (s *session) perform(p *page, command Command) ([]byte, *Error) {
	return s.performFor(context.Background(), p, command)
}

// performFor is perform for a caller that may go away, which stops the verb.
func (s *session) performFor(caller context.Context, p *page, command Command) ([]byte, *Error) {
	verb, err := findVerb(command.Verb)
	if err == nil && verb.inSession == nil {
		err = verb.usage("%s is not a verb for a broker", verb.Name)
	}
	if err == nil {
		command.Args, err = verb.check(command.Args)
	}
	if err != nil {
		return nil, asError(err, Usage)
	}
	t := &turn{session: s, page: p, verb: verb, args: command.Args, asJSON: command.JSON, caller: command.Caller}
	t.timeout = cmp.Or(t.args.duration(argTimeout), s.plan.Args.duration(argVerbTimeout))
	if !verb.interrupts {
		if err := p.acquire(caller, t); err != nil {
			return nil, err
		}
		defer p.release()
	}
	if !s.enter() {
		return nil, s.endedError()
	}
	var cancel context.CancelFunc
	t.ctx, cancel = context.WithTimeout(s.ctx, t.timeout)
	defer cancel()
	defer context.AfterFunc(caller, cancel)()

	failure := t.run()
	s.leave()
	switch {
	case t.ending != "":
		if err := s.end(store.Closed, t.ending); err != nil {
			return nil, asError(err, ReceiptUnwritable)
		}
		return nil, failure
	case p.loss() != "" && !s.plan.isRead():
		_ = s.end(store.Died, p.loss())
		ended := s.endedError()
		if failure != nil && failure.Code == Timeout {
			ended.Code = Timeout
		}
		failure = ended
	case failure != nil && s.ctx.Err() != nil:
		failure = s.endedError()
	}
	if failure != nil {
		return nil, t.describe(failure)
	}
	return t.render(), nil
}

func (t *turn) run() *Error {
	var err error
	if t.seq, err = t.recordVerb(); err != nil {
		return t.session.unwritable(err)
	}
	if !t.verb.interrupts {
		t.page.begin(t)
		t.session.watch(t.seq, t)
		defer t.session.watch(t.seq, nil)
	}
	failure := asError(t.admit(), Refused)
	if failure == nil {
		failure = asError(t.handle(), Internal)
	}
	if failure == nil {
		failure = t.stillHeld()
	}
	if failure != nil && errors.Is(t.ctx.Err(), context.Canceled) && t.session.ctx.Err() == nil {
		failure = cancelled()
	}
	t.mu.Lock()
	failure = cmp.Or(t.fatal, failure)
	t.mu.Unlock()
	if err := t.recordOutcome(failure); err != nil {
		failure = t.session.unwritable(err)
	}
	if !t.verb.interrupts {
		if err := t.session.save(); err != nil {
			t.note("the session's cookies and state could not be saved: %v", err)
		}
	}
	return failure
}

// admit holds every reason for which a session refuses a verb as such.
func (t *turn) admit() error {
	p := t.session.plan
	if err := t.caller.Role.permits(t.verb, t.args); err != nil {
		return err
	}
	if !t.verb.steers && t.session.status().Private {
		return Errorf(HumanInControl, "a person is logging in, so %s was not done. Try again once the person has handed the page back", t.verb.Name)
	}
	if t.verb.Effect == Acts && !t.verb.steers && t.session.status().Control == byHuman {
		return Errorf(HumanInControl, "a person has control of this session, so %s was not done. "+
			"Verbs that read still work; try again once the person has given it back", t.verb.Name)
	}
	if p.MaxTimeout > 0 && t.timeout > p.MaxTimeout {
		return p.aboveProfile(argTimeout, p.MaxTimeout.String())
	}
	for _, flag := range t.verb.needs {
		if !p.Args.on(flag) {
			return t.lacks(t.verb.Name, flag)
		}
	}
	return t.spendVerb()
}

// lacks refuses something that a flag of open would have permitted.
func (t *turn) lacks(what string, flag Arg) *Error {
	p, failure := t.session.plan, Errorf(Refused, "%s needs a session that was opened with %s", what, flag.label())
	if p.Server != "" {
		failure.Message += ". " + askOperator(flag.label())
		return failure
	}
	return failure.withHint("To start one", p.reopening(t.page.address(), []string{flag.label()}))
}

func (t *turn) handle() (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = Errorf(Internal, "a fault in h5i itself, which is worth reporting: %v", fault)
		}
	}()
	return t.verb.inSession(t)
}

// isFinal reports whether a failure leaves nothing to carry on with.
func isFinal(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return !ok || failure.Code == ReceiptUnwritable || failure.Code == SessionDied
}

func cancelled() *Error {
	return Errorf(Timeout, "the command was cancelled, which stops its verb; what that had done by then stays done")
}
