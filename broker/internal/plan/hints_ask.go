package plan

import (
	"slices"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
)

// askingHints are for a session with --ask, in which a person can admit a host and the page stays.
type askingHints struct {
	Hints
	plan *Plan
}

func (h askingHints) Admit(failure *verb.Error, refusal *policy.Refusal, address string, leaving bool) *verb.Error {
	switch h.plan.Known.Question(refusal.Admission()) {
	case Waiting:
		return verb.Hint(failure, "A person can admit it, and the page stays. Ask them to look at it with", h.plan.Command("approvals"))
	case Denied:
		failure.Message += ", and a person has declined to admit it"
		return failure
	}
	return h.Hints.Admit(failure, refusal, address, leaving)
}

func (h askingHints) AdmitAll(refusals []*policy.Refusal, address string) string {
	standing := func(state Question) func(*policy.Refusal) bool {
		return func(r *policy.Refusal) bool { return h.plan.Known.Question(r.Admission()) == state }
	}
	switch {
	case slices.ContainsFunc(refusals, standing(Waiting)):
		return ". If it does not work without them, a person can admit them, and the page stays: " + h.plan.Command("approvals")
	case !slices.ContainsFunc(refusals, standing(Unasked)):
		return ", and a person has declined to admit them"
	}
	return h.Hints.AdmitAll(slices.DeleteFunc(slices.Clone(refusals), standing(Denied)), address)
}
