package receipt

import (
	"cmp"
	"errors"
	"fmt"
)

// newerPart names what a record has that version 1 lacks, or is empty.
func (r *Record) newerPart() string {
	switch {
	case r.Input != nil, r.Secret != nil, r.Question != nil, r.Kept != nil:
		return "the type " + r.Type
	case r.Request != nil && r.Request.Actor != "", r.Message != nil && r.Message.Actor != "":
		return "an actor"
	case r.Request != nil && r.Request.Secrets != "", r.Message != nil && r.Message.Secrets != "":
		return "secrets"
	case r.Response != nil && r.Response.Unsent:
		return "unsent"
	}
	return ""
}

// checkVersion holds the rules that came with version 2, and keeps all of that out of version 1.
func (r *Record) checkVersion() error {
	switch part := r.newerPart(); {
	case part == "":
	case r.Version < 2:
		return fmt.Errorf("it has %s, which format version %d lacks", part, r.Version)
	case r.Request != nil:
		return checkSending(r.Request.Actor, r.Request.Secrets, r.Request.Decision == Allow && !r.Request.Cached)
	case r.Message != nil:
		return checkSending(r.Message.Actor, r.Message.Secrets, r.Message.Direction == Sent && r.Message.Refusal == "")
	case r.Response != nil && r.Response.Status != 0:
		return errors.New("it has a status, for a request that was not sent")
	case r.Input != nil:
		return r.refersBack(r.Input.View)
	case r.Secret != nil && r.Secret.Name == "":
		return errors.New("it names no secret")
	case r.Secret != nil:
		return r.refersBack(r.Secret.Cause)
	case r.Kept != nil:
		return cmp.Or(r.Kept.check(), r.refersBack(r.Kept.Of))
	case r.Question != nil:
		return cmp.Or(r.Question.check(), r.refersBack(max(r.Question.Cause, r.Question.Asked)))
	}
	return nil
}

func checkSending(actor Actor, secrets Names, leaves bool) error {
	if secrets != "" && !leaves {
		return errors.New("it carries secrets, and yet is not sent")
	}
	if actor == "" {
		return nil
	}
	return either(actor, Agent, Person, Page)
}

func (q *Question) check() error {
	if err := either(q.State, Asked, Admitted, Declined, Dropped); err != nil {
		return err
	}
	widens := q.State == Admitted
	if widens != (len(q.Policy) > 0) || widens != (q.PolicyDigest != "") {
		return errors.New("a host that is admitted, and no other, must come with the new policy and its digest")
	}
	return checkDocument(q.Policy)
}

func (past roles) checkQuestion(q *Question) error {
	switch {
	case q.State == Asked && q.Asked != 0:
		return fmt.Errorf("it asks, and yet refers to record %d as the question", q.Asked)
	case q.State == Asked, q.State == Admitted && q.Asked == 0:
		return nil
	}
	return past.ends(q.Asked, "a question", openQuestion, endedQuestion)
}
