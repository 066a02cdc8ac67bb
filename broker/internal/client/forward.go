package client

import (
	"context"
	"errors"
	"time"

	"h5i.dev/h5i/broker/internal/agent"
	"h5i.dev/h5i/broker/internal/control"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

// forward has a session's broker carry out the command.
func (c *Call) forward(dir store.Dir) error {
	answer, err := Exchange(c.Ctx, dir, control.Request{Command: c.Command})
	if err != nil {
		return err
	}
	return c.Write(answer)
}

// explainLoss says what became of a session whose broker gave no answer.
func explainLoss(dir store.Dir, err error) error {
	closing := "h5i browser close --session " + dir.ID()
	if errors.Is(err, control.ErrSilent) {
		return verb.Hint(verb.Errorf(verb.Timeout, "session %s has not answered for %v", dir.ID(), control.Silence), "To end it", closing)
	}
	if agent.IsDenial(err) && agent.Sandbox() != "" && dir.Running() {
		return verb.Errorf(verb.Unavailable, "session %s is live, and cannot be reached from here. %s", dir.ID(), agent.Sandbox().ForSocket())
	}
	if !errors.Is(err, control.ErrGone) {
		return err
	}
	// A broker that is killed loses its socket a moment before its lock.
	dir.AwaitEnd(time.Second)
	record, loadErr := dir.Load()
	switch {
	case loadErr != nil:
		return verb.AsError(loadErr, verb.Config)
	case record.State == store.Live:
		return verb.Hint(verb.Errorf(verb.NoSession, "session %s cannot be reached: %v", dir.ID(), err), "To end it", closing)
	}
	return plan.Ended(record)
}

// Exchange sends a request to a session, and says what became of one that gives no answer.
func Exchange(ctx context.Context, dir store.Dir, request control.Request) ([]byte, error) {
	answer, err := control.Exchange(ctx, dir, request)
	if err != nil {
		return nil, explainLoss(dir, err)
	}
	return answer, nil
}

// FindLive finds a live session by its name or id, or with "" the default one.
func FindLive(nameOrID string) (store.Dir, error) {
	home, err := store.Locate()
	if err != nil {
		return "", verb.AsError(err, verb.Config)
	}
	row, _ := verb.Find("view")
	dir, err := (&Call{Row: row, sessions: homeRegistry{home}}).find(nameOrID)
	if err == nil && !dir.Running() {
		err = explainLoss(dir, control.ErrGone)
	}
	return dir, err
}
