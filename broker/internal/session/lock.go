package session

import (
	"strings"

	"h5i.dev/h5i/broker/internal/ledger"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
)

func checkLock(lock ledger.Lock, to *policy.URL) error {
	origin := to.Origin()
	if rest, isSocket := strings.CutPrefix(origin, "ws"); isSocket {
		origin = "http" + rest
	}
	if lock == (ledger.Lock{}) || lock.Origin == origin {
		return nil
	}
	return verb.Errorf(verb.Refused, "the session is locked to %s, for good, so %s is out of reach", lock, to.Authority())
}

func lock(t *turn) error {
	s, wanted := t.session, ledger.Lock{Offline: true}
	if !t.Args.On(verb.ArgOffline) {
		here, err := t.Page.Require()
		if err != nil {
			return err
		}
		if !here.HTTP() {
			return verb.Errorf(verb.NotActionable, "this tab is empty, so it has no origin to lock to; go to the site's tab, or use --offline")
		}
		wanted = ledger.Lock{Origin: here.Origin()}
	}
	now, err := s.narrow(t.Seq, wanted)
	if err != nil {
		return err
	}
	s.withdrawQuestions(t.Seq)
	t.Answer.Result.Lock = &now
	t.Answer.Say("Locked to %s, for good.", now)
	if s.plan.UpdatesIdentity() {
		t.Answer.Note("identity %s keeps the lock, for every session that starts from it", s.plan.Identity)
	}
	switch {
	case s.plan.Server != "":
		t.Answer.Note("the lock holds for every session of this server, and for each that it opens later")
	case !s.box.Confined:
		t.Answer.Note("this is advisory: an agent with a shell can open another session")
	}
	return nil
}

// narrow adds a lock to what the ledger has, and records the outcome if that is news to this session.
func (s *Session) narrow(cause uint64, by ledger.Lock) (now ledger.Lock, err error) {
	if err := s.spend(func(state *ledger.State) error {
		state.Lock = state.Lock.Narrow(by)
		now = state.Lock
		return nil
	}); err != nil || now == s.state().Lock {
		return now, err
	}
	s.update(func(r *store.Record) { r.Lock = now })
	if err := s.recordOnly(receipt.Lock{Cause: cause, Origin: now.Origin}); err != nil {
		return now, err
	}
	return now, s.save()
}

// inheritLock gives a new session the lock of its server, and of the session or identity that it starts from.
func (s *Session) inheritLock() error {
	var inherited store.Record
	var err error
	if s.plan.Server != "" {
		err = s.ledger.Share(s.plan.Server.Path(ledger.File))
	} else if s.plan.Ledger != "" {
		err = s.ledger.Share(s.plan.Ledger)
	}
	if err == nil && s.plan.Restore != "" {
		inherited, err = s.plan.Restore.Load()
	}
	if s.keeper != nil {
		inherited.Lock = s.keeper.Inherited
	}
	if s.plan.IsRerun() {
		inherited.Lock = s.plan.Replay.Setup.Lock
	}
	if err == nil {
		_, err = s.narrow(0, inherited.Lock)
	}
	return err
}
