package client

import (
	"cmp"
	"errors"
	"fmt"
	"syscall"

	"h5i.dev/h5i/broker/internal/control"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

type closedSession struct {
	Session   string      `json:"session"`
	State     store.State `json:"state"`
	Receipt   string      `json:"receipt"`
	FinalHash string      `json:"final_hash,omitempty"`

	plain string
}

func closeCommand(c *Call) error {
	if !c.Args.On(verb.ArgAll) {
		dir, err := c.Session()
		if err != nil {
			return err
		}
		closed, err := c.close(dir)
		if err != nil {
			return err
		}
		return c.Answer(struct {
			verb.Success
			closedSession
		}{verb.Success{OK: true}, closed}, closed.plain)
	}
	if c.Args.Has(verb.ArgSession) {
		return c.Row.Usage("close takes --session or --all, not both")
	}
	dirs, err := c.sessions.all()
	all, plain := []closedSession{}, ""
	for _, dir := range dirs {
		if dir.Running() {
			closed, failure := c.close(dir)
			all, plain, err = append(all, closed), plain+closed.plain, cmp.Or(err, failure)
		}
	}
	if err != nil {
		return verb.AsError(err, verb.Config)
	}
	return c.Answer(struct {
		verb.Success
		Sessions []closedSession `json:"sessions"`
	}{verb.Success{OK: true}, all}, cmp.Or(plain, "No session was live.\n"))
}

// close ends a session and returns once its processes have gone.
func (c *Call) close(dir store.Dir) (closedSession, error) {
	_, refusal := control.Exchange(c.Ctx, dir, control.Request{Command: verb.Command{Verb: "close", Caller: c.Caller}})
	patience := control.Silence
	if errors.Is(refusal, control.ErrSilent) {
		patience = 0
	}
	if !dir.AwaitEnd(patience) {
		// The broker still holds its lock, so the pid is still its own.
		if record, _ := dir.Load(); record.BrokerPID > 0 {
			_ = syscall.Kill(record.BrokerPID, syscall.SIGKILL)
		}
		if !dir.AwaitEnd(control.Silence) {
			return closedSession{}, verb.Errorf(verb.Timeout, "the broker of session %s neither answers nor ends", dir.ID())
		}
	}
	record, err := dir.Load()
	if err != nil {
		return closedSession{}, verb.AsError(err, verb.Config)
	}
	if failure, ok := errors.AsType[*verb.Error](refusal); ok && failure.Code == verb.ReceiptUnwritable {
		return closedSession{}, failure
	}
	closed := closedSession{Session: record.Session, State: record.State, Receipt: record.Receipt, FinalHash: record.FinalHash}
	closed.plain = fmt.Sprintf("Closed session %s.\n", record.Session)
	if refusal != nil {
		closed.plain = fmt.Sprintf("Session %s has ended: %s.\n", record.Session, record.Reason)
	}
	closed.plain += "receipt: " + record.Receipt + "\n"
	if record.FinalHash != "" {
		closed.plain += "final hash: " + record.FinalHash + "\n"
	}
	return closed, nil
}
