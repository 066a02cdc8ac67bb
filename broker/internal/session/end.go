package session

import (
	"context"
	"time"

	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

// enter admits a verb, unless the session is ending. leave must follow.
func (s *Session) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.alive.Err() != nil {
		return false
	}
	s.verbs++
	s.work.Add(1)
	return true
}

func (s *Session) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.verbs--
	s.lastUsed = time.Now()
	s.work.Done()
}

// IdleFor returns how long ago the last verb ended, or 0 during one.
func (s *Session) IdleFor() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.verbs > 0 {
		return 0
	}
	return time.Since(s.lastUsed)
}

// End brings the session to its end, and returns once that is recorded. The
// first reason stands. It must not be called between enter and leave.
func (s *Session) End(state store.State, reason string) error {
	s.ending.Do(func() {
		s.mu.Lock()
		s.cancel()
		s.mu.Unlock()
		s.desk.tabs.Close()
		s.network.Close()
		s.work.Wait()
		s.desk.tabs.ConcealTyped()
		s.ledger.Close()

		reason = s.clean.Line(reason)
		hash, err := s.log.end(state, reason)
		if err != nil {
			// An unsealed receipt must not pass for that of a session that was closed.
			state, reason = store.Died, reason+", and its receipt could not be sealed"
			s.endError = verb.Errorf(verb.ReceiptUnwritable, "session %s has ended, but its receipt could not be sealed: %v",
				s.plan.Dir.ID(), err)
		}
		s.update(func(r *store.Record) {
			r.State, r.Reason, r.FinalHash, r.Ended = state, reason, hash, time.Now().UTC().Truncate(time.Millisecond)
		})
		// Without its record, the session reads as having died. A read has saved nothing until now.
		if err := s.save(); err != nil && s.endError == nil && s.plan.UpdatesIdentity() && !s.plan.Lasts() {
			s.endError = verb.Errorf(verb.Config, "identity %s could not be updated: %v", s.plan.Identity, err)
		}
		s.keeper.Close()
		close(s.ended)
	})
	return s.endError
}

// Alive returns a context that ends when the session starts to.
func (s *Session) Alive() context.Context { return s.alive }

// IsEnding reports whether it has started to.
func (s *Session) IsEnding() bool { return s.alive.Err() != nil }

// EndedError waits for the end to be recorded, and returns the failure of a verb that comes too late.
func (s *Session) EndedError() *verb.Error {
	<-s.ended
	return plan.Ended(s.Status())
}

// dieBetweenVerbs lets the verb in progress tell what happened to it, and then ends the session.
func (s *Session) dieBetweenVerbs(reason string) {
	s.desk.slot <- struct{}{}
	defer s.desk.release()
	_ = s.End(store.Died, reason)
}
