package plan

import (
	"slices"
	"sync"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/secret"
)

// maxNeeds of each kind are remembered: the latest.
const maxNeeds = 12

// Known is what a session has found out since it started. Hints name all of it at
// once, so that one restart is enough. It is safe for concurrent use.
type Known struct {
	mu      sync.Mutex
	needs   needs
	widened *policy.Policy // by a person, if at all
	asked   map[policy.Admission]Question
}

// needs is what a session's pages lacked.
type needs struct {
	script bool
	hosts  []*policy.Refusal
	grants []secret.Grant
}

// Question is where a host stands that a person was asked about.
type Question int

// The zero Question was not asked, or has been answered with yes.
const (
	Unasked Question = iota
	Waiting
	Denied
)

// NeedScript notes that a page does not work without its script.
func (k *Known) NeedScript() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.needs.script = true
}

// NeedHost notes a host that a page was kept from.
func (k *Known) NeedHost(refusal *policy.Refusal) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if !slices.ContainsFunc(k.needs.hosts, func(known *policy.Refusal) bool { return known.Flag == refusal.Flag }) {
		k.needs.hosts = appendLatest(k.needs.hosts, refusal)
	}
}

func (k *Known) needGrant(grant secret.Grant) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if !slices.Contains(k.needs.grants, grant) {
		k.needs.grants = appendLatest(k.needs.grants, grant)
	}
}

// appendLatest makes a new list, since copies of the old one are read without the lock.
func appendLatest[T any](list []T, item T) []T {
	return slices.Concat(list[max(0, len(list)-maxNeeds+1):], []T{item})
}

func (k *Known) needed() needs {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.needs
}

// SetQuestion notes where a host stands.
func (k *Known) SetQuestion(about policy.Admission, state Question) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.asked == nil {
		k.asked = map[policy.Admission]Question{}
	}
	k.asked[about] = state
}

// Question returns what SetQuestion noted.
func (k *Known) Question(about policy.Admission) Question {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.asked[about]
}

// Widen notes the policy that a person's answer has led to.
func (k *Known) Widen(rules *policy.Policy) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.widened = rules
}

// Rules returns the policy as it is now.
func (p *Plan) Rules() *policy.Policy {
	p.Known.mu.Lock()
	defer p.Known.mu.Unlock()
	if p.Known.widened != nil {
		return p.Known.widened
	}
	return p.Policy
}
