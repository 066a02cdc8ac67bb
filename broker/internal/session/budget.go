package session

import (
	"context"
	"net/http"
	"time"

	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/ledger"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

// spend runs a check on the ledger. One that cannot be read admits nothing.
func (s *Session) spend(check func(*ledger.State) error) error {
	if err := s.ledger.Update(check); err != nil {
		return verb.AsError(err, verb.Refused)
	}
	return nil
}

func (s *Session) spent(budget verb.Arg) *verb.Error {
	return verb.Errorf(verb.Budget, "the budget is spent: %s is %s", budget.Label(), s.plan.Args.Text(budget))
}

// judge applies the lock and the budgets to a hop that the policy allows.
func (s *Session) judge(state *ledger.State, attempt fetch.Attempt) error {
	p := s.plan
	switch err := checkLock(state.Lock, attempt.URL); {
	case err != nil || attempt.Cached:
		return err
	case p.Args.Has(verb.ArgBudgetRequests) && state.Requests >= int64(p.Args.Count(verb.ArgBudgetRequests)):
		return s.spent(verb.ArgBudgetRequests)
	case p.Args.Has(verb.ArgBudgetBytes) && state.Bytes+attemptSize(attempt) >= p.Args.Size(verb.ArgBudgetBytes):
		return s.spent(verb.ArgBudgetBytes)
	}
	return nil
}

// confirmRequest has a person approve a hop, if one must.
func (s *Session) confirmRequest(ctx context.Context, attempt fetch.Attempt) error {
	// What would be refused anyway neither troubles a person nor joins a queue.
	if err := s.spend(func(state *ledger.State) error { return s.judge(state, attempt) }); err != nil {
		return err
	}
	// A preflight carries no more than a GET, and a retry is of a request that was approved, and not carried out.
	changesThings := attempt.Destination == wire.ForWebSocket || attempt.Method != http.MethodGet && attempt.Method != http.MethodHead
	if s.plan.Args.On(verb.ArgConfirm) && changesThings && !attempt.Preflight && !attempt.Retry {
		return s.hold(ctx, attempt)
	}
	return nil
}

// admitRequest judges and counts a hop that is about to leave.
func (s *Session) admitRequest(_ context.Context, attempt fetch.Attempt) error {
	return s.spend(func(state *ledger.State) error {
		err := s.judge(state, attempt)
		if err == nil && !attempt.Cached {
			state.Requests++
			state.Bytes += attemptSize(attempt)
		}
		return err
	})
}

// attemptSize counts the URL too, since data can leave in it.
func attemptSize(attempt fetch.Attempt) int64 {
	return int64(len(attempt.URL.WithoutFragment()) + len(attempt.Body))
}

// carry judges a piece of a response, or a WebSocket's message, on a connection that is open already.
func (s *Session) carry(peer *policy.URL, size int) error {
	return s.spend(func(state *ledger.State) error {
		if err := checkLock(state.Lock, peer); err != nil || !s.plan.Args.Has(verb.ArgBudgetBytes) {
			return err
		}
		state.Bytes += int64(size)
		if state.Bytes > s.plan.Args.Size(verb.ArgBudgetBytes) {
			return s.spent(verb.ArgBudgetBytes)
		}
		return nil
	})
}

// spendVerb counts a verb on the page. Those that steer are free, so that a session can always be locked or closed.
func (t *turn) spendVerb() error {
	s, p := t.session, t.Plan
	isPicture := t.Verb.Name == "screenshot" && p.Args.Has(verb.ArgBudgetScreenshots)
	if t.Verb.Steers || !isPicture && !p.Args.Has(verb.ArgBudgetVerbs) {
		return nil
	}
	return s.spend(func(state *ledger.State) error {
		if isPicture && state.Screenshots >= int64(p.Args.Count(verb.ArgBudgetScreenshots)) {
			return s.spent(verb.ArgBudgetScreenshots)
		}
		if p.Args.Has(verb.ArgBudgetVerbs) {
			if wait := state.Verbs.Take(time.Now(), int64(p.Args.Count(verb.ArgBudgetVerbs))); wait > 0 {
				failure := verb.Errorf(verb.Budget, "%s a minute; try again in %v", s.spent(verb.ArgBudgetVerbs), wait)
				failure.Retryable = true
				return failure
			}
		}
		if isPicture {
			state.Screenshots++
		}
		return nil
	})
}
