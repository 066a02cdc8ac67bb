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

// readCommand is its own broker, for sessions that last as long as it does.
func readCommand(c *Call) error {
	if err := c.checkRead(); err != nil {
		return err
	}
	if c.Args.Has(verb.ArgList) {
		return c.readList()
	}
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
	if len(typed) > 1 {
		return c.readSeveral(p, stdin)
	}
	read, err := c.readAlone(p, c.commandFor(verb.ArgURLs, typed[0]), stdin)
	if err != nil {
		return err
	}
	return c.Write(read.Answer)
}

func (c *Call) checkRead() error {
	switch parallel := c.Args.Count(verb.ArgParallel); {
	case parallel < 1 || parallel > maxParallel:
		return c.Row.Usage("--parallel takes a number from 1 to %d", maxParallel)
	case c.Args.Count(verb.ArgPerHost) < 1:
		return c.Row.Usage("--per-host takes a number from 1")
	case c.Args.On(verb.ArgMain) && !slices.Contains([]string{"markdown", "text"}, c.Args.Text(verb.ArgReadFormat)):
		return c.Row.Usage("--main goes with --format markdown or text")
	case c.Args.Has(verb.ArgList) && c.Args.Has(verb.ArgURLs):
		return c.Row.Usage("read takes URLs or --list, not both")
	case !c.Args.Has(verb.ArgList) && (c.Args.Has(verb.ArgShard) || c.Args.Has(verb.ArgListOut)):
		return c.Row.Usage("--shard and --out go with --list")
	}
	return nil
}

// commandFor returns the command as it passes the gate for one page, or one sitemap.
func (c *Call) commandFor(arg verb.Arg, address string) verb.Command {
	args := maps.Clone(c.Args)
	for _, ofTheList := range []verb.Arg{verb.ArgList, verb.ArgListOut} {
		delete(args, ofTheList.Name)
	}
	args.Set(arg, address)
	return verb.Command{Verb: c.Verb, Args: verb.Args(args), JSON: c.JSON, Caller: c.Caller, Room: c.Room, IsStep: c.IsStep}
}

// readAlone gives one command a session of its own.
func (c *Call) readAlone(p *plan.Plan, command verb.Command, stdin []byte) (read session.Read, _ error) {
	batch := &readBatch{plan: p}
	if err := batch.begin(c); err != nil {
		return read, err
	}
	read = batch.session.Read(context.Background(), command, stdin)
	if err := batch.end(); read.Failure == nil {
		return read, err
	}
	return read, read.Failure
}

// readBatch is the session that some of a read's URLs share.
type readBatch struct {
	plan    *plan.Plan
	session *session.Session // from when the first of them starts
	left    int              // that have not been read
	end     func() error
}

func (b *readBatch) begin(c *Call) error {
	s, release, err := c.BeginHere(b.plan)
	if err != nil {
		return err
	}
	stop := context.AfterFunc(c.Ctx, func() { _ = s.End(store.Closed, "the read was interrupted") })
	b.session, b.end = s, func() error {
		defer release()
		stop()
		return s.End(store.Closed, "the read was done")
	}
	return nil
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
