package client

import (
	"cmp"
	"errors"

	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

// homeRegistry is every session of the user, by the names in the state directory.
type homeRegistry struct{ home store.Home }

func (homeRegistry) run(c *Call) error {
	if err := c.Caller.Role.Permit(c.Row, c.Args); err != nil {
		return err
	}
	return c.dispatch()
}

func (r homeRegistry) find(nameOrID string) (store.Dir, error) {
	dir, err := r.home.Find(nameOrID)
	switch {
	case err == nil:
		return dir, nil
	case !errors.Is(err, store.ErrNoSession):
		return "", verb.Errorf(verb.Config, "h5i's state cannot be read: %v; check H5I_HOME", err)
	case nameOrID == "":
		return "", verb.Hint(verb.Errorf(verb.NoSession, "there is no session"), "Start one", "h5i browser open URL")
	default:
		return "", verb.Hint(verb.Errorf(verb.NoSession, "there is no session %s", nameOrID), "See which there are", "h5i browser list")
	}
}

func (r homeRegistry) all() ([]store.Dir, error) { return r.home.All(store.Session) }

func (homeRegistry) nameOf(record store.Record) string {
	if record.Server != "" {
		return "(" + record.Name + ")" // which only its server knows it by
	}
	return record.Name
}

func (homeRegistry) plan(c *Call, opened []*policy.URL) (*plan.Plan, error) {
	return c.planFrom(c.Args, opened)
}

func (homeRegistry) reserve() (func(), error) { return func() {}, nil }

func (homeRegistry) ceiling() (verb.Values, bool) { return nil, false }

func (r homeRegistry) adopt(name string, dir store.Dir) error {
	return r.written(r.home.SetName(name, dir))
}

func (r homeRegistry) makeDefault(dir store.Dir) error { return r.written(r.home.SetDefault(dir)) }

func (r homeRegistry) written(err error) error {
	if err != nil {
		return plan.Unwritable(r.home, err)
	}
	return nil
}

func (r homeRegistry) open(c *Call, opened *policy.URL) error {
	name, live, err := c.openTarget()
	if err != nil {
		return err
	}
	if live == "" {
		// Racing commands take turns here, so that the later ones find the session that the first made.
		turn, err := c.Home.LockName(name)
		if err != nil {
			return plan.Unwritable(c.Home, err)
		}
		defer turn.Close()
		if live = c.liveSession(name); live == "" || c.Args.On(verb.ArgNew) {
			return c.start(name, opened, live)
		}
		_ = turn.Close()
	}
	// The broker has neither this environment nor this directory, and must not repeat a password that was given as a name.
	given, err := c.credentials(c.Args, []*policy.URL{opened})
	if err != nil {
		return err
	}
	for i, certificate := range given.Certificates {
		c.Args.List(verb.ArgClientCert)[i] = certificate.String()
	}
	if err := c.forward(live); err != nil {
		return err
	}
	return r.makeDefault(live)
}

// openTarget returns the live session that open is to navigate in, if that is
// already certain, or else the name under which to look for or start one.
func (c *Call) openTarget() (name string, live store.Dir, err error) {
	name = c.Args.Text(verb.ArgSession)
	if store.IsID(name) {
		dir, record, err := c.Record()
		if err != nil || !c.Args.On(verb.ArgNew) {
			return "", dir, err
		}
		return cmp.Or(record.Name, store.DefaultName), "", nil
	}
	if name == "" && !c.Args.On(verb.ArgNew) {
		live = c.liveSession("")
	}
	return cmp.Or(name, store.DefaultName), live, c.checkName(name)
}

func (c *Call) liveSession(name string) store.Dir {
	if dir, err := c.Home.Find(name); err == nil {
		if record, err := dir.Load(); err == nil && record.State == store.Live {
			return dir
		}
	}
	return ""
}
