package session

import (
	"cmp"
	"context"
	"errors"

	"h5i.dev/h5i/broker/internal/answer"
	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/pageverb"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

// Perform is the gate. Every verb that reaches a session passes here, from whichever front
// end: it is recorded, judged, run, and its outcome recorded. It stops if ctx ends.
func (s *Session) Perform(ctx context.Context, command verb.Command) ([]byte, *verb.Error) {
	return s.perform(ctx, s.desk, command, (*turn).beginRun)
}

// perform calls prepare when the verb's turn has come.
func (s *Session) perform(caller context.Context, d *desk, command verb.Command, prepare func(*turn)) ([]byte, *verb.Error) {
	row, args, err := check(command)
	if err != nil {
		return nil, verb.AsError(err, verb.Usage)
	}
	t := s.newTurn(d, row, args, command)
	if !row.Interrupts {
		if err := d.acquire(caller, t.timeout, row.Name); err != nil {
			return nil, err
		}
		defer d.release()
	}
	prepare(t)
	failure := t.inside(caller, t.run)
	if t.ending != "" {
		return nil, cmp.Or(verb.AsError(s.End(store.Closed, t.ending), verb.ReceiptUnwritable), failure)
	}
	t.noteRecording()
	var shown []byte
	if failure = t.afterLoss(failure); failure != nil {
		failure = t.Answer.Fail(failure, t.shownPage())
	} else {
		shown = t.Answer.Render(t.shownPage())
	}
	t.keepStep(command, shown, failure)
	return shown, failure
}

// shownPage is the page that an answer names, which is none during a private login.
func (t *turn) shownPage() answer.Page {
	if t.session.state().Private {
		return answer.Page{}
	}
	return t.desk.page()
}

func check(command verb.Command) (*verb.Verb, verb.Values, error) {
	row, err := verb.Find(command.Verb)
	if err != nil {
		return row, nil, err
	}
	if !Handles(row.Name) {
		return row, nil, row.Usage("%s is not a verb for a broker", row.Name)
	}
	args, err := row.Check(command.Args)
	return row, args, err
}

// afterLoss ends a session that has no page left, and has a verb that met its end tell of that.
func (t *turn) afterLoss(failure *verb.Error) *verb.Error {
	s := t.session
	switch loss := t.desk.tabs.Loss(); {
	case loss != "" && s.plan.Lasts():
		_ = s.End(store.Died, loss)
		ended := s.EndedError()
		if failure != nil && failure.Code == verb.Timeout {
			ended.Code = verb.Timeout
		}
		return ended
	case failure != nil && s.IsEnding():
		return s.EndedError()
	}
	return failure
}

func (t *turn) run() *verb.Error {
	var err error
	if t.Seq, err = t.recordVerb(); err != nil {
		return verb.AsError(err, verb.ReceiptUnwritable)
	}
	if !t.Verb.Interrupts {
		defer t.drive()()
	}
	failure := verb.AsError(t.admit(), verb.Refused)
	if failure == nil {
		t.session.feed.Publish(t.Seq, feed.Began{Verb: t.Verb.Name})
		failure = verb.AsError(t.handle(), verb.Internal)
		t.finishRerun()
		t.noteScriptHosts()
	}
	if failure == nil {
		failure = t.stillHeld()
	}
	if failure != nil && errors.Is(t.ctx.Err(), context.Canceled) && !t.session.IsEnding() {
		failure, t.wasCancelled = verb.Cancelled(), true
	}
	failure = cmp.Or(t.Answer.Fatal(), failure)
	return cmp.Or(verb.AsError(t.recordOutcome(failure), verb.ReceiptUnwritable), failure)
}

// admit holds every reason for which a session refuses a verb as such.
func (t *turn) admit() error {
	p, state := t.Plan, t.session.state()
	if err := t.Caller.Role.Permit(t.Verb, t.Args); err != nil {
		return err
	}
	if !t.Verb.Steers && state.Private {
		return verb.Errorf(verb.HumanInControl,
			"a person is logging in, so %s was not done. Try again once the person has handed the page back", t.Verb.Name)
	}
	if t.Verb.ActsOnPage() && state.Control == store.ByHuman {
		return verb.Errorf(verb.HumanInControl, "a person has control of this session, so %s was not done. "+
			"Verbs that read still work; try again once the person has given it back", t.Verb.Name)
	}
	if p.MaxTimeout > 0 && t.timeout > p.MaxTimeout {
		return p.AboveCeiling(verb.ArgTimeout, p.MaxTimeout.String())
	}
	for _, flag := range t.Verb.Needs {
		if !p.Args.On(flag) {
			return p.Hints().Lacks(t.Verb.Name, flag, t.desk.page().Address)
		}
	}
	return t.spendVerb()
}

func (t *turn) handle() (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = verb.Errorf(verb.Internal, "a fault in h5i itself, which is worth reporting: %v", fault)
		}
	}()
	if handler := ownHandler(t.Verb.Name); handler != nil {
		return handler(t)
	}
	return pageverb.Find(t.Verb.Name)(&t.Turn)
}
