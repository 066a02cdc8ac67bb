package client

import (
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

// registry is the sessions that a caller can see, and the terms on which it can
// start more: all of a user's for a shell, and only its own for a server.
type registry interface {
	// run carries out a command that has been checked.
	run(*Call) error
	find(nameOrID string) (store.Dir, error)
	all() ([]store.Dir, error)
	// nameOf returns a session's name as a list shows it.
	nameOf(store.Record) string

	plan(c *Call, opened []*policy.URL) (*plan.Plan, error)
	open(c *Call, opened *policy.URL) error
	// reserve makes room for a session that lasts only as long as its command.
	reserve() (done func(), err error)
	// adopt gives a session its name, before its broker starts.
	adopt(name string, dir store.Dir) error
	makeDefault(store.Dir) error
	// ceiling returns an operator's flags, and whether there is an operator.
	ceiling() (flags verb.Values, bounded bool)
}

// Session finds the session that a command is for.
func (c *Call) Session() (store.Dir, error) { return c.find(c.Args.Text(verb.ArgSession)) }

func (c *Call) find(nameOrID string) (store.Dir, error) {
	if err := c.checkName(nameOrID); err != nil {
		return "", err
	}
	return c.sessions.find(nameOrID)
}

const nameRule = "use up to 64 letters, digits, '_', '-' and '.', and start with neither of the last two"

func (c *Call) checkName(name string) error {
	if name != "" && !store.ValidName(name) {
		return c.Row.Usage("%.80q cannot name a session: %s", name, nameRule)
	}
	return nil
}

// Record returns what is stored of the session that a command is for.
func (c *Call) Record() (store.Dir, store.Record, error) {
	dir, err := c.Session()
	if err != nil {
		return "", store.Record{}, err
	}
	record, err := dir.Load()
	if err != nil {
		return "", record, verb.AsError(err, verb.Config)
	}
	return dir, record, nil
}

// Reserve makes room for sessions that last only as long as the command, which then calls done.
func (c *Call) Reserve() (done func(), err error) { return c.sessions.reserve() }

// Ceiling returns the flags of the server that the command came through, and whether it came through one.
func (c *Call) Ceiling() (flags verb.Values, bounded bool) { return c.sessions.ceiling() }
