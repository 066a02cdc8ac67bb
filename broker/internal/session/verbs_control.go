package session

import (
	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
)

func take(t *turn) error {
	t.Answer.Say("A person has control. Verbs that act are refused until: %s", t.Plan.Command("release"))
	t.noteEnforcement()
	return t.handOver(store.ByHuman, t.session.state().Private)
}

func login(t *turn) error {
	if t.Plan.IsInspected {
		refusal := verb.Errorf(verb.Refused, "a client of h5i cdp can read cookies and hear keys, so no login is private from it")
		return verb.Hint(refusal, "To use the page all the same", t.Plan.Command("take"))
	}
	t.Answer.Say("A person has the page, to log in. Ask them to run: %s", t.Plan.Command("view"))
	t.Answer.SayLast("Every verb on the page is refused until they hand it back; status shows who has control.")
	t.noteEnforcement()
	return t.handOver(store.ByHuman, true)
}

func (t *turn) noteEnforcement() {
	if box := t.session.box; box.Confined {
		t.Answer.Note("this is enforced on the host: nothing in box %s can reach the session or run release", box.Name)
	} else {
		t.Answer.Note("this is advisory: outside a box, an agent with a shell can run release itself")
	}
}

func release(t *turn) error {
	s := t.session
	if s.state().Control != store.ByHuman {
		t.Answer.Result.Control = store.ByAgent
		t.Answer.Say("The agent already has control.")
		return nil
	}
	if err := t.Page.HandBack(s.state().Private); err != nil {
		return err
	}
	s.feed.Publish(t.Seq, feed.HandedBack{})
	t.Answer.Say("The agent has control. Earlier refs are stale, so take a new snapshot.")
	if err := t.handOver(store.ByAgent, false); err != nil {
		return err
	}
	_ = s.save() // the verb saves again as it ends, and tells of a failure
	if s.leftOutEntered.Swap(false) {
		t.Answer.Note("the site stored something that was typed in the login; that is not saved, so a later session may have to log in again")
	}
	return nil
}

func (t *turn) handOver(to string, private bool) error {
	s := t.session
	if was := s.state(); was.Control != to || was.Private != private {
		reason := "advisory"
		if s.box.Confined {
			reason = "enforced on the host, outside box " + s.box.Name
		}
		if private {
			reason = "to log in, with reads refused; " + reason
		}
		if err := s.recordOnly(receipt.Handover{To: to, Reason: reason}); err != nil {
			return err
		}
	}
	if private || s.state().Private {
		s.responses.Withhold(t.Seq)
	}
	t.desk.gesture, t.desk.pressed = gesture{}, false
	s.clean.Vault.SetPrivate(private)
	s.update(func(r *store.Record) { r.Control, r.Private = to, private })
	t.Answer.Result.Control = to
	return nil
}
