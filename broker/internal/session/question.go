package session

import (
	"slices"
	"sync"

	"h5i.dev/h5i/broker/internal/answer"
	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/fields"
	"h5i.dev/h5i/broker/internal/ledger"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// maxQuestions about assets may wait, and as many about hosts that a page calls, and about
// places to go. So a page's many trackers cannot crowd out the host that matters.
const maxQuestions = 16

// question is a refused host that a person may admit. Unlike a hold, no request waits for the answer.
type question struct {
	answer.HeldRequest
	refusal    *policy.Refusal
	navigation bool
}

type questions struct {
	mu      sync.Mutex // is also held while the policy is widened
	waiting []*question
}

func (q *questions) list() []*question {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Clone(q.waiting)
}

// ask puts a refused host to a person, if an answer could admit it.
func (s *Session) ask(d fetch.Decision, refusal *policy.Refusal) {
	// A session that has no page yet ends with the refusal, and a host that spells a secret must not be shown.
	if !s.plan.Args.On(verb.ArgAsk) || refusal.Flag == "" || !s.hasLoaded.Load() || s.clean.Line(refusal.Host) != refusal.Host {
		return
	}
	wanted := refusal.Admission()
	q := &question{refusal: refusal, navigation: d.Destination == wire.ForDocument, HeldRequest: answer.HeldRequest{
		Host: refusal.Host, Assets: wanted.Assets, Reason: s.clean.Line(d.Reason),
		Method: s.clean.Line(d.Method), URL: safetext.Clip(s.clean.Line(d.URL), 300), Fields: []fields.Field{},
	}}
	if s.enqueue(q, d.By.Seq) {
		s.countHeld()
	}
}

func (s *Session) enqueue(q *question, cause uint64) (added bool) {
	s.questions.mu.Lock()
	defer s.questions.mu.Unlock()
	wanted, rules, alike := q.refusal.Admission(), s.plan.Rules(), 0
	for _, other := range s.questions.waiting {
		if other.navigation == q.navigation && other.Assets == q.Assets {
			alike++
		}
	}
	if alike >= maxQuestions || s.plan.Known.Question(wanted) != plan.Unasked || rules.Has(wanted) || s.checkUnlocked() != nil {
		return false
	}
	if _, err := rules.Admit(wanted); err != nil {
		return false
	}
	var err error
	if q.ID, err = s.log.Append(questionRecord(cause, receipt.Asked, wanted)); err != nil {
		return false // the failure stays with the log, and stops the next request or verb
	}
	s.questions.waiting = append(s.questions.waiting, q)
	s.plan.Known.SetQuestion(wanted, plan.Waiting)
	return true
}

func questionRecord(cause uint64, state receipt.QuestionState, about policy.Admission) receipt.Question {
	return receipt.Question{Cause: cause, State: state, Host: about.Host.String(), Assets: about.Assets, Private: about.Private}
}

// ending is the record that ends a question.
func (q *question) ending(cause uint64, state receipt.QuestionState) receipt.Question {
	record := questionRecord(cause, state, q.refusal.Admission())
	record.Asked = q.ID
	return record
}

// checkUnlocked reads the ledger, since another session of the server may have set the lock.
func (s *Session) checkUnlocked() error {
	return s.spend(func(state *ledger.State) error {
		if state.Lock == (ledger.Lock{}) {
			return nil
		}
		return verb.Errorf(verb.Refused, "the session is locked to %s, for good, so no host can be admitted", state.Lock)
	})
}

// unlist takes away a question whose end is on record. The caller holds their lock.
func (s *Session) unlist(q *question, state plan.Question) {
	s.questions.waiting = slices.DeleteFunc(s.questions.waiting, func(other *question) bool { return other == q })
	s.plan.Known.SetQuestion(q.refusal.Admission(), state)
}

// dropQuestions ends those that need no answer any more. The caller holds their lock.
func (s *Session) dropQuestions(cause uint64, isPointless func(*question) bool) {
	for _, q := range slices.Clone(s.questions.waiting) {
		if isPointless(q) {
			_, _ = s.log.Append(q.ending(cause, receipt.Dropped)) // a failure stays with the log
			s.unlist(q, plan.Unasked)
		}
	}
}

// withdrawQuestions ends them all, once no answer could admit a host.
func (s *Session) withdrawQuestions(cause uint64) {
	defer s.countHeld()
	s.questions.mu.Lock()
	defer s.questions.mu.Unlock()
	s.dropQuestions(cause, func(*question) bool { return true })
}

// widen adds a person's answer to the policy, once that is on disk, and returns the new digest.
func (s *Session) widen(cause uint64, admitted policy.Admission) (digest string, _ error) {
	defer s.countHeld()
	s.questions.mu.Lock()
	defer s.questions.mu.Unlock()
	if err := s.checkUnlocked(); err != nil {
		return "", err
	}
	rules, err := s.plan.Rules().Admit(admitted)
	if err != nil {
		return "", verb.AsError(err, verb.Refused)
	}
	record := questionRecord(cause, receipt.Admitted, admitted)
	record.Policy, _ = rules.MarshalJSON() // which cannot fail
	record.PolicyDigest = rules.Digest()
	answered := slices.IndexFunc(s.questions.waiting, func(q *question) bool { return q.refusal.Admission().String() == admitted.String() })
	if answered >= 0 {
		record.Asked = s.questions.waiting[answered].ID
	}
	if _, err := s.log.AppendSync(record); err != nil {
		return "", plan.Unwritable(s.plan.Home, err)
	}
	if answered >= 0 {
		s.unlist(s.questions.waiting[answered], plan.Unasked)
	}
	s.network.SetPolicy(rules)
	s.plan.Known.Widen(rules)
	s.plan.Known.SetQuestion(admitted, plan.Unasked) // a person may think better of a no
	s.dropQuestions(cause, func(q *question) bool { return rules.Has(q.refusal.Admission()) })
	s.update(func(r *store.Record) {
		r.PolicyDigest = rules.Digest()
		if shown := s.clean.Line(admitted.String()); !slices.Contains(r.Admitted, shown) {
			r.Admitted = append(slices.Clip(r.Admitted), shown)
		}
	})
	return rules.Digest(), nil
}

// decline ends a question, which is then not asked again.
func (s *Session) decline(cause uint64, declined *question) error {
	defer s.countHeld()
	s.questions.mu.Lock()
	defer s.questions.mu.Unlock()
	if !slices.Contains(s.questions.waiting, declined) {
		return verb.Errorf(verb.NoMatch, "question %d has just been answered", declined.ID)
	}
	s.unlist(declined, plan.Denied)
	return s.recordOnly(declined.ending(cause, receipt.Declined))
}
