package session

import (
	"slices"

	"h5i.dev/h5i/broker/internal/pageverb"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
)

// Handles reports whether a verb is carried out in a session.
func Handles(name string) bool { return ownHandler(name) != nil || pageverb.Find(name) != nil }

// ownHandler returns the handler of a verb that touches the session itself, or nil.
func ownHandler(name string) func(*turn) error {
	switch name {
	case "open":
		return openPage
	case "read":
		return readPage
	case "close":
		return closeSession
	case "view":
		return func(*turn) error { return nil } // its record is what the live view goes by
	case "take":
		return take
	case "login":
		return login
	case "release":
		return release
	case "approvals":
		return approvals
	case "approve":
		return func(t *turn) error { return t.answerHold(receipt.Approved, nil) }
	case "deny":
		return func(t *turn) error {
			return t.answerHold(receipt.Denied, verb.Errorf(verb.Refused, "a person denied it"))
		}
	case "allow":
		return allow
	case "lock":
		return lock
	}
	return nil
}

func openPage(t *turn) error {
	if !t.desk.opened {
		t.desk.opened = true
		t.Answer.Say("Opened session %s.", t.Plan.Dir.ID())
		defer t.noteCaveats()
	} else if err := t.Plan.Admits(t.Args); err != nil {
		return err
	}
	return pageverb.Navigate(&t.Turn)
}

func closeSession(t *turn) error {
	t.ending = "it was closed"
	return nil
}

// noteCaveats repeats what holds for the whole session.
func (t *turn) noteCaveats() {
	notes := slices.Concat(t.session.state().Notes, t.Plan.Caveats)
	if t.Plan.IsRerun() {
		notes = t.Plan.Replay.Setup.Caveats
	}
	for _, note := range notes {
		t.Answer.Note("%s", note)
	}
}
