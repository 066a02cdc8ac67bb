package receipt

import (
	"cmp"
	"fmt"
)

// role is what a record can be to a later one that names it.
type role uint8

const (
	noRole role = iota
	runningVerb
	endedVerb
	sentRequest
	endedRequest
	deniedRequest
	heldApproval
	endedApproval
	personsInput
	openQuestion
	endedQuestion
)

// roles holds the rules between records, and one byte for each so far. The
// writer applies them too.
type roles []role

// check reports whether a record names only what it can follow from.
// Record.check has shown that every reference is to an earlier record.
func (past roles) check(r *Record) error {
	switch {
	case r.Result != nil:
		return past.ends(r.Result.Verb, "a verb", runningVerb, endedVerb)
	case r.Request != nil && r.Request.Redirect != 0:
		return cmp.Or(past.cause(r.Request.Cause), past.allowed(r.Request.Redirect))
	case r.Request != nil:
		return past.cause(r.Request.Cause)
	case r.Address != nil:
		return past.ends(r.Address.Request, "an allowed request", sentRequest, endedRequest)
	case r.Response != nil:
		return past.ends(r.Response.Request, "an allowed request", sentRequest, endedRequest)
	case r.Message != nil:
		return cmp.Or(past.cause(r.Message.Cause), past.allowed(r.Message.Request))
	case r.Transfer != nil:
		return past.cause(r.Transfer.Cause)
	case r.Approval != nil && r.Approval.State != Held:
		return cmp.Or(past.cause(r.Approval.Cause), past.ends(r.Approval.Held, "a held request", heldApproval, endedApproval))
	case r.Approval != nil && r.Approval.Held != 0:
		return fmt.Errorf("it begins a wait, and yet refers to record %d as its beginning", r.Approval.Held)
	case r.Approval != nil:
		return past.cause(r.Approval.Cause)
	case r.Lock != nil:
		return past.cause(r.Lock.Cause)
	case r.Note != nil:
		return past.cause(r.Note.Cause)
	case r.Input != nil:
		return past.is(r.Input.View, "a verb", runningVerb, endedVerb)
	case r.Secret != nil:
		return past.ends(r.Secret.Cause, "a verb", runningVerb, endedVerb)
	case r.Kept != nil:
		return past.checkKept(r.Kept)
	case r.Question != nil:
		return cmp.Or(past.cause(r.Question.Cause), past.checkQuestion(r.Question))
	}
	return nil
}

// add takes in a record that has passed check.
func (past roles) add(r *Record) roles {
	own := noRole
	switch {
	case r.Verb != nil:
		own = runningVerb
	case r.Result != nil:
		past[r.Result.Verb-1] = endedVerb
	case r.Request != nil && r.Request.Decision == Allow:
		own = sentRequest
	case r.Request != nil:
		own = deniedRequest
	case r.Response != nil:
		past[r.Response.Request-1] = endedRequest
	case r.Approval != nil && r.Approval.State == Held:
		own = heldApproval
	case r.Approval != nil:
		past[r.Approval.Held-1] = endedApproval
	case r.Input != nil:
		own = personsInput
	case r.Question != nil && r.Question.State == Asked:
		own = openQuestion
	case r.Question != nil && r.Question.Asked != 0:
		past[r.Question.Asked-1] = endedQuestion
	}
	return append(past, own)
}

// cause may be absent, a person's input, or a verb that has ended, since a page goes on afterwards.
func (past roles) cause(seq uint64) error {
	if seq == 0 || past[seq-1] == personsInput {
		return nil
	}
	return past.is(seq, "a verb", runningVerb, endedVerb)
}

func (past roles) allowed(seq uint64) error {
	return past.is(seq, "an allowed request", sentRequest, endedRequest)
}

// ends is for a record that can only come while the one that it names is open.
func (past roles) ends(seq uint64, what string, open, ended role) error {
	if seq != 0 && past[seq-1] == ended {
		return fmt.Errorf("it refers to record %d, which has already ended", seq)
	}
	return past.is(seq, what, open, ended)
}

func (past roles) is(seq uint64, what string, open, ended role) error {
	if seq == 0 {
		return fmt.Errorf("it must refer to %s, and refers to nothing", what)
	}
	if past[seq-1] != open && past[seq-1] != ended {
		return fmt.Errorf("it refers to record %d, which is not %s", seq, what)
	}
	return nil
}
