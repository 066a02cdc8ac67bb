package client

import (
	"context"
	"io"
	"maps"
	"slices"

	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

const maxParallel = 64

// readCommand is its own broker, for a session that lasts as long as it does.
func readCommand(c *Call) error {
	typed := c.Args.List(verb.ArgURLs)
	var opened []*policy.URL
	for _, address := range typed {
		if address == verb.StandardInput {
			continue
		}
		// Among several, one that is not a URL fails on its own line.
		if u, err := policy.ParseInput(address); err == nil {
			opened = append(opened, u)
		} else if len(typed) == 1 {
			return verb.AsError(err, verb.Usage)
		}
	}
	switch parallel := c.Args.Count(verb.ArgParallel); {
	case parallel < 1 || parallel > maxParallel:
		return c.Row.Usage("--parallel takes a number from 1 to %d", maxParallel)
	case c.Args.Count(verb.ArgPerHost) < 1:
		return c.Row.Usage("--per-host takes a number from 1")
	case c.Args.On(verb.ArgMain) && !slices.Contains([]string{"markdown", "text"}, c.Args.Text(verb.ArgReadFormat)):
		return c.Row.Usage("--main goes with --format markdown or text")
	}
	p, err := c.Plan(opened)
	if err != nil {
		return err
	}
	var stdin []byte
	if slices.Contains(typed, verb.StandardInput) {
		if stdin, err = c.readStdin(); err != nil {
			return err
		}
	}
	done, err := c.Reserve()
	if err != nil {
		return err
	}
	defer done()
	s, release, err := c.BeginHere(p)
	if err != nil {
		return err
	}
	defer release()
	defer context.AfterFunc(c.Ctx, func() { _ = s.End(store.Closed, "the read was interrupted") })()
	read := func(address string) ([]byte, *verb.Error) {
		command := verb.Command{Verb: c.Verb, Args: maps.Clone(c.Command.Args), JSON: c.JSON || len(typed) > 1, Caller: c.Caller}
		command.Args[verb.ArgURLs.Name] = []string{address}
		command.Room, command.IsStep = roomForEach(c.Room, len(typed)), c.IsStep
		return s.PerformApart(context.Background(), command, stdin)
	}
	if len(typed) > 1 {
		err = c.readSeveral(s, read)
		if endErr := s.End(store.Closed, "the read was done"); endErr != nil && err == nil {
			return endErr
		}
		return err
	}
	answer, failure := read(typed[0])
	if err := s.End(store.Closed, "the read was done"); err != nil && failure == nil {
		return err
	}
	if failure != nil {
		return failure
	}
	return c.Write(answer)
}

func (c *Call) readStdin() ([]byte, error) {
	if c.Stdin == nil {
		return nil, c.Row.Usage("there is no standard input to read")
	}
	limit := c.Args.Size(verb.ArgMaxResponse)
	content, err := io.ReadAll(io.LimitReader(c.Stdin, limit+1))
	switch {
	case err != nil:
		return nil, verb.Errorf(verb.Usage, "standard input cannot be read: %v", err)
	case int64(len(content)) > limit:
		return nil, verb.Errorf(verb.Limit, "standard input is over %s; --max-response allows more", c.Args.Text(verb.ArgMaxResponse))
	}
	return content, nil
}

// BeginHere starts a session whose broker is this process. Once it has ended, release must follow.
func (c *Call) BeginHere(p *plan.Plan) (s *session.Session, release func(), err error) {
	running, err := createRead(p)
	if err != nil {
		return nil, nil, err
	}
	if s, err = session.Begin(c.Program.Host, p); err != nil {
		_ = running.Close()
		return nil, nil, err
	}
	return s, func() { _ = running.Close() }, nil
}
