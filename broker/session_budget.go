package broker

import (
	"context"
	"net/http"
	"time"

	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/ledger"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/renderer/wire"
)

var (
	argBudgetRequests    = Arg{Name: "budget-requests", Kind: Count, operator: true, Placeholder: "N", Help: "send at most this many requests in all"}
	argBudgetBytes       = Arg{Name: "budget-bytes", Kind: Size, operator: true, Placeholder: "SIZE", Help: "send and receive at most this much in all"}
	argBudgetVerbs       = Arg{Name: "budget-verbs", Kind: Count, operator: true, Placeholder: "N", Help: "run at most this many verbs on the page in any minute"}
	argBudgetScreenshots = Arg{Name: "budget-screenshots", Kind: Count, operator: true, Placeholder: "N", Help: "take at most this many screenshots in all"}
)

// spend runs a check on the ledger. One that cannot be read admits nothing.
func (s *session) spend(check func(*ledger.State) error) error {
	if err := s.ledger.Update(check); err != nil {
		return asError(err, Refused)
	}
	return nil
}

func (p *plan) spent(budget Arg) *Error {
	return Errorf(Budget, "the budget is spent: %s is %s", budget.label(), p.Args.text(budget))
}

// judge applies the lock and the budgets to a hop that the policy allows.
func (p *plan) judge(state *ledger.State, attempt fetch.Attempt) error {
	switch err := checkLock(state.Lock, attempt.URL); {
	case err != nil || attempt.Cached:
		return err
	case p.Args.has(argBudgetRequests) && state.Requests >= int64(p.Args.count(argBudgetRequests)):
		return p.spent(argBudgetRequests)
	case p.Args.has(argBudgetBytes) && state.Bytes+attemptSize(attempt) >= p.Args.size(argBudgetBytes):
		return p.spent(argBudgetBytes)
	}
	return nil
}

// confirmRequest has a person approve a hop, if one must.
func (s *session) confirmRequest(ctx context.Context, attempt fetch.Attempt) error {
	// What would be refused anyway neither troubles a person nor joins a queue.
	if err := s.spend(func(state *ledger.State) error { return s.plan.judge(state, attempt) }); err != nil {
		return err
	}
	// A preflight carries no more than a GET, and a retry is of a request of which nothing was sent.
	changesThings := attempt.Destination == wire.ForWebSocket || attempt.Method != http.MethodGet && attempt.Method != http.MethodHead
	if s.plan.Args.on(argConfirm) && changesThings && !attempt.Preflight && !attempt.Retry {
		return s.hold(ctx, attempt)
	}
	return nil
}

// admitRequest judges and counts a hop that is about to leave.
func (s *session) admitRequest(_ context.Context, attempt fetch.Attempt) error {
	return s.spend(func(state *ledger.State) error {
		err := s.plan.judge(state, attempt)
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
func (s *session) carry(peer *policy.URL, size int) error {
	return s.spend(func(state *ledger.State) error {
		if err := checkLock(state.Lock, peer); err != nil || !s.plan.Args.has(argBudgetBytes) {
			return err
		}
		if state.Bytes += int64(size); state.Bytes > s.plan.Args.size(argBudgetBytes) {
			return s.plan.spent(argBudgetBytes)
		}
		return nil
	})
}

// spendVerb counts a verb on the page. Those that steer are free, so that a session can always be locked or closed.
func (t *turn) spendVerb() error {
	p := t.session.plan
	isPicture := t.verb.Name == "screenshot" && p.Args.has(argBudgetScreenshots)
	if t.verb.steers || !isPicture && !p.Args.has(argBudgetVerbs) {
		return nil
	}
	return t.session.spend(func(state *ledger.State) error {
		if isPicture && state.Screenshots >= int64(p.Args.count(argBudgetScreenshots)) {
			return p.spent(argBudgetScreenshots)
		}
		if p.Args.has(argBudgetVerbs) {
			if wait := state.Verbs.Take(time.Now(), int64(p.Args.count(argBudgetVerbs))); wait > 0 {
				failure := Errorf(Budget, "%s a minute; try again in %v", p.spent(argBudgetVerbs), wait)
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
