package client

import (
	"errors"
	"net"
	"os"

	"h5i.dev/h5i/broker/internal/agent"
	"h5i.dev/h5i/broker/internal/control"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/daemon"
	"h5i.dev/h5i/sandbox/host/socket"
)

func openCommand(c *Call) error {
	if c.Args.Has(verb.ArgReplay) {
		if err := c.takeReplay(); err != nil {
			return err
		}
	}
	opened, err := policy.ParseInput(c.Args.Text(verb.ArgURL))
	if err != nil {
		return verb.AsError(err, verb.Usage)
	}
	return c.sessions.open(c, opened)
}

// start makes a new session, in place of any that has its name.
func (c *Call) start(name string, opened *policy.URL, replaced store.Dir) error {
	// A mistake in the flags must not cost the session that is running.
	p, err := c.Plan([]*policy.URL{opened})
	if err != nil {
		return err
	}
	if c.replay != nil {
		c.planReplay(p)
	}
	if replaced != "" {
		if _, err := c.close(replaced); err != nil {
			return err
		}
	}
	dir, running, err := c.Home.Create(store.Session)
	if err != nil {
		return plan.Unwritable(c.Home, err)
	}
	p.Name, p.Dir = name, dir
	if p.Server == "" && agent.EndsProcesses() {
		p.Caveats = append(p.Caveats, agent.Sandbox().ForEndedProcess())
	}
	conn, err := c.launch(p, running)
	_ = running.Close()
	if err != nil {
		_ = os.RemoveAll(string(dir))
		return err
	}
	defer conn.Close()

	answer, err := control.Converse(c.Ctx, conn, phrase.JSON(control.Opening{Plan: p, Command: c.Command}))
	if err != nil {
		if !errors.Is(err, control.ErrSilent) && c.Ctx.Err() == nil {
			dir.AwaitEnd(control.Silence)
		}
		// Its receipt is then one verb away, but it takes nothing from a session that works.
		if c.liveSession("") == "" {
			_ = c.sessions.makeDefault(dir)
		}
		return explainLoss(dir, err)
	}
	if err := c.sessions.makeDefault(dir); err != nil {
		return err
	}
	return c.Write(answer)
}

// launch starts a broker, and returns the connection for its Opening.
func (c *Call) launch(p *plan.Plan, running *os.File) (net.Conn, error) {
	listener, err := socket.Listen(p.Dir.Socket())
	if agent.IsDenial(err) && agent.Sandbox() != "" {
		return nil, verb.Errorf(verb.Unavailable, "no session was started. %s", agent.Sandbox().ForSocket())
	}
	if err != nil {
		return nil, plan.Unwritable(c.Home, err)
	}
	defer listener.Close()
	if err := c.sessions.adopt(p.Name, p.Dir); err != nil {
		return nil, err
	}
	ours, theirs, err := socket.Pair()
	if err != nil {
		return nil, verb.Errorf(verb.Unavailable, "a broker could not be started: %v", err)
	}
	defer ours.Close()
	defer theirs.Close()

	env := secret.ChildEnviron()
	if err := daemon.Start([]string{control.BrokerArgument, p.Dir.ID()}, "", env, theirs, listener, running); err != nil {
		return nil, verb.Errorf(verb.Unavailable, "a broker could not be started: %v", err)
	}
	return net.FileConn(ours)
}
