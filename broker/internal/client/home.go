package client

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

// homeRegistry is every session of the user, by the names in the state directory.
type homeRegistry struct{ home store.Home }

// sessionVariable names the session of the commands that have no --session.
const sessionVariable = "H5I_SESSION"

func (r homeRegistry) run(c *Call) error {
	if err := c.Caller.Role.Permit(c.Row, c.Args); err != nil {
		return err
	}
	err := c.dispatch()
	failure := verb.AsError(err, verb.Internal)
	isOver := failure != nil && (failure.Code == verb.NoSession || failure.Code == verb.SessionDied)
	if isOver && !failure.Reported && c.Verb != "open" && !c.Args.Has(verb.ArgSession) {
		r.nameTheLiving(failure)
	}
	return err
}

// nameTheLiving adds the sessions that are live to the failure of a command that named none.
func (r homeRegistry) nameTheLiving(failure *verb.Error) {
	const mostNames = 5
	var names []string
	for _, record := range liveRecords(r.home) {
		if record.Server == "" && record.Name != "" && record.Session != failure.Scene.Session {
			names = append(names, record.Name)
		}
	}
	if len(names) == 0 {
		return
	}
	slices.Sort(names)
	listed := strings.Join(names[:min(len(names), mostNames)], ", ")
	if len(names) > mostNames {
		listed += fmt.Sprintf(" and %d more", len(names)-mostNames)
	}
	way := fmt.Sprintf("\nStill live: %s. To act there, add --session %s, or set %s=%[2]s", listed, names[0], sessionVariable)
	first := verb.Brief(failure)
	failure.Message = first + way + failure.Message[len(first):] // which ends with its hint
}

func liveRecords(home store.Home) (live []store.Record) {
	dirs, _ := home.All(store.Session) // they only add to what is said
	for _, dir := range dirs {
		if record, err := dir.Load(); err == nil && record.State == store.Live {
			live = append(live, record)
		}
	}
	return live
}

// orFromEnvironment returns the session that a command names, or else the one that the environment does, or "".
func orFromEnvironment(nameOrID string) (string, error) {
	if nameOrID != "" {
		return nameOrID, nil
	}
	nameOrID = strings.TrimSpace(os.Getenv(sessionVariable))
	if nameOrID != "" && !store.ValidName(nameOrID) {
		return "", verb.Errorf(verb.Config, "%s is %.80q, which cannot name a session: %s", sessionVariable, nameOrID, nameRule)
	}
	return nameOrID, nil
}

func (r homeRegistry) find(given string) (store.Dir, error) {
	nameOrID, err := orFromEnvironment(given)
	if err != nil {
		return "", err
	}
	dir, err := r.home.Find(nameOrID)
	switch {
	case err == nil:
		return dir, nil
	case !errors.Is(err, store.ErrNoSession):
		return "", verb.Errorf(verb.Config, "h5i's state cannot be read: %v; check H5I_HOME", err)
	case nameOrID == "":
		return "", verb.Hint(verb.Errorf(verb.NoSession, "there is no session"), "Start one", "h5i browser open URL")
	case given == "":
		failure := verb.Errorf(verb.NoSession, "there is no session %s, which %s names", nameOrID, sessionVariable)
		return "", verb.Hint(failure, "Start it", "h5i browser open URL")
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
	if name, err = orFromEnvironment(c.Args.Text(verb.ArgSession)); err != nil {
		return "", "", err
	}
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
