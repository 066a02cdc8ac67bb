package client

import (
	"cmp"
	"maps"
	"slices"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

// A Gateway is the registry of the sessions that it opened.

func (g *Gateway) find(nameOrID string) (store.Dir, error) {
	nameOrID = cmp.Or(nameOrID, store.DefaultName)
	g.mu.Lock()
	defer g.mu.Unlock()
	if dir, found := g.sessions[nameOrID]; found {
		return dir, nil
	}
	return "", verb.Errorf(verb.NoSession, "this server has no session %s; open starts one, and list shows those that there are",
		nameOrID)
}

// all returns the latest session of each name.
func (g *Gateway) all() (dirs []store.Dir, _ error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for name, dir := range g.sessions {
		if !store.IsID(name) {
			dirs = append(dirs, dir)
		}
	}
	return dirs, nil
}

// reserveFor makes room for a session or a read, in place of any that it replaces. The caller gives it back with done.
func (g *Gateway) reserveFor(name string, replaced store.Dir) (done func(), err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	others := g.starting
	for dir := range g.live {
		if !dir.Running() {
			delete(g.live, dir)
		} else if dir != replaced {
			others++
		}
	}
	switch most := g.flags.Count(verb.ArgMaxSessions); {
	case g.opening[name]:
		return nil, verb.Errorf(verb.Conflict, "session %s is being opened by another call", name)
	case others >= most:
		failure := verb.Errorf(verb.Limit, "this server has its --max-sessions of %d; close one first", most)
		failure.Retryable = true
		return nil, failure
	}
	g.starting++
	if name != "" {
		g.opening[name] = true
	}
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.starting--
		delete(g.opening, name)
		if dir := g.sessions[name]; dir != "" {
			g.live[dir] = true
		}
	}, nil
}

func (g *Gateway) adopt(name string, dir store.Dir) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.sessions[name], g.sessions[dir.ID()] = dir, dir
	g.adopted = append(g.adopted, dir)
	if len(g.adopted) == 2*remembered+g.flags.Count(verb.ArgMaxSessions) {
		g.forgetOldest()
	}
	return nil
}

// remembered is how many ended sessions a caller can still ask about. A server that runs for months must forget some.
const remembered = 5000

func (g *Gateway) forgetOldest() {
	excess, forgotten := len(g.adopted)-remembered-len(g.live), map[store.Dir]bool{}
	for _, dir := range g.adopted {
		if len(forgotten) < excess && !g.live[dir] && !dir.Running() {
			forgotten[dir] = true
		}
	}
	g.adopted = slices.DeleteFunc(g.adopted, func(dir store.Dir) bool { return forgotten[dir] })
	maps.DeleteFunc(g.sessions, func(_ string, dir store.Dir) bool { return forgotten[dir] })
}

func (g *Gateway) reserve() (done func(), err error) { return g.reserveFor("", "") }

func (g *Gateway) nameOf(record store.Record) string { return record.Name }

// makeDefault does nothing, since a gateway's default is the session of that name.
func (g *Gateway) makeDefault(store.Dir) error { return nil }

func (g *Gateway) open(c *Call, opened *policy.URL) error {
	name := cmp.Or(c.Args.Text(verb.ArgSession), store.DefaultName)
	if err := c.checkName(name); err != nil {
		return err
	}
	live, err := g.find(name)
	if store.IsID(name) {
		if err != nil {
			return err
		}
		record, _ := live.Load()
		name = record.Name
	}
	if live != "" && !live.Running() {
		live = ""
	}
	if live != "" && !c.Args.On(verb.ArgNew) {
		return c.forward(live)
	}
	done, err := g.reserveFor(name, live)
	if err != nil {
		return err
	}
	defer done()
	if latest, _ := g.find(name); latest != live && latest != "" && latest.Running() {
		return verb.Errorf(verb.Conflict, "session %s has just been opened by another call", name)
	}
	return c.start(name, opened, live)
}
