package client

import (
	"fmt"
	"net"
	"os"

	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/serve"
	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/socket"
)

// Report tells the gateway's observer of a command that did not come through Run.
func (g *Gateway) Report(served Served) {
	if g.observer != nil {
		g.observer(served)
	}
}

// PlanInspected returns the plan of a session for a client of the DevTools protocol, as yet with no name or folder.
func (g *Gateway) PlanInspected() (*plan.Plan, error) {
	home, err := store.Locate()
	if err != nil {
		return nil, verb.AsError(err, verb.Config)
	}
	row := verb.Beside(g.name, verb.GatewayFlags())
	if !g.flags.Has(verb.ArgAllow) && !g.flags.Has(verb.ArgIn) {
		return nil, row.Usage("%s needs --allow, with the hosts that pages may reach; --allow '*' admits every public one", g.name)
	}
	if g.flags.Has(verb.ArgSecret) || g.flags.Has(verb.ArgHTTPAuth) || g.flags.Has(verb.ArgHeader) {
		return nil, row.Usage("a client of the DevTools protocol reads all that a page can, so it can be given no secret")
	}
	c := &Call{Args: verb.Values{}, Program: g.program, Row: row, Home: home, sessions: g}
	c.Verb, c.Caller = string(plan.Browsing), verb.Caller{Via: g.name, Role: verb.Controller}
	p, err := g.plan(c, nil)
	if err != nil {
		return nil, err
	}
	p.Args.Set(verb.ArgScript, "true")
	p.IsInspected = true
	return p, nil
}

// BeginInspected starts such a session, whose broker is this process. prepare has it before any command can.
// gone is closed once it has ended and given up its place.
func (g *Gateway) BeginInspected(prepare func(*session.Session)) (s *session.Session, gone <-chan struct{}, err error) {
	p, err := g.PlanInspected()
	if err != nil {
		return nil, nil, err
	}
	p.Name = fmt.Sprintf("context-%d", g.inspected.Add(1))
	done, err := g.reserveFor(p.Name, "")
	if err != nil {
		return nil, nil, g.refuse(p.Caller, "open", verb.AsError(err, verb.Limit))
	}
	defer done()
	dir, running, err := p.Home.Create(store.Session)
	if err != nil {
		return nil, nil, plan.Unwritable(p.Home, err)
	}
	p.Dir = dir
	listener, err := listenOn(dir)
	if err == nil {
		s, err = session.Begin(g.program.Host, p)
	}
	if err != nil {
		if listener != nil {
			_ = listener.Close()
		}
		_ = running.Close()
		return nil, nil, verb.AsError(err, verb.ReceiptUnwritable)
	}
	_ = g.adopt(p.Name, dir) // which cannot fail
	prepare(s)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		serve.Here(s, listener)
		_ = os.Remove(dir.Socket())
		_ = running.Close()
	}()
	return s, ended, nil
}

func listenOn(dir store.Dir) (net.Listener, error) {
	file, err := socket.Listen(dir.Socket())
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return net.FileListener(file)
}

// Refuse records a refusal of something that no session has seen, and returns it.
func (g *Gateway) Refuse(verbName, why string) error {
	return g.refuse(verb.Caller{Via: g.name}, verbName, verb.Errorf(verb.Refused, "%s", why))
}

// Version returns the program's.
func (g *Gateway) Version() string { return g.program.Version }
