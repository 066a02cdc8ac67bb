// Package client is a command in its own process: working out a plan, finding or starting
// a session, and passing the verb on. A Gateway does the same under an operator's ceiling.
package client

import (
	"context"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"h5i.dev/h5i/broker/internal/agent"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/input"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// Program is what the program that runs commands provides.
type Program struct {
	session.Host
	LoadProfile func(dir, name string) (plan.Profile, error)
	// Command finds the handler of a verb that another package carries out in the command's process, or nil.
	Command func(verb string) Handler
}

// Handler carries out a verb in the command's own process.
type Handler func(*Call) error

// Call is a command in the process that gave it.
type Call struct {
	verb.Command
	Args    verb.Values // Command.Args, which has been checked
	Row     *verb.Verb
	Program Program
	Ctx     context.Context
	Home    store.Home
	Out     io.Writer

	sessions registry
	replay   *plan.Replay // of an open with --replay
}

// Run carries out a command for whoever has a shell. Its failure is always a *verb.Error.
func (p Program) Run(ctx context.Context, command verb.Command, out io.Writer) error {
	room, err := agent.Room(agent.Reads(out))
	if err != nil {
		return verb.AsError(err, verb.Config)
	}
	command.Room = room
	return p.run(ctx, command, out, func(home store.Home) registry { return homeRegistry{home} })
}

func (p Program) run(ctx context.Context, command verb.Command, out io.Writer, sessions func(store.Home) registry) error {
	c, err := p.newCall(ctx, command, out)
	if err == nil {
		c.sessions = sessions(c.Home)
		err = c.sessions.run(c)
	}
	if failure := verb.AsError(err, verb.Internal); failure != nil {
		return blameSandbox(failure).Within(command.Room)
	}
	return nil
}

func (p Program) newCall(ctx context.Context, command verb.Command, out io.Writer) (c *Call, err error) {
	c = &Call{Command: command, Program: p, Ctx: ctx, Out: out}
	if c.Row, err = verb.Find(command.Verb); err != nil {
		return nil, err
	}
	if c.Args, err = c.Row.Check(command.Args); err != nil {
		return nil, err
	}
	c.Command.Args = verb.Args(c.Args)
	if c.Args.Has(verb.ArgMaxBytes) {
		c.Room = 0
	}
	if c.Home, err = store.Locate(); err != nil {
		return nil, verb.AsError(err, verb.Config)
	}
	return c, c.takeStdin()
}

// HandlerOf returns what a verb does in the command's process, or nil if it goes straight to a session's broker.
func (p Program) HandlerOf(name string) Handler {
	switch name {
	case "open":
		return openCommand
	case "read":
		return readCommand
	case "batch":
		return batchCommand
	case "screenshot":
		return screenshotCommand
	case "status":
		return statusCommand
	case "list":
		return listCommand
	case "close":
		return closeCommand
	case "identity":
		return identityCommand
	case "gc":
		return gcCommand
	}
	return p.Command(name)
}

func (c *Call) dispatch() error {
	if handler := c.Program.HandlerOf(c.Verb); handler != nil {
		return handler(c)
	}
	dir, err := c.Session()
	if err != nil {
		return err
	}
	return c.forward(dir)
}

// takeStdin replaces a JSON argument that is "-" with standard input.
func (c *Call) takeStdin() error {
	const limit = 4 << 20
	for _, arg := range c.Row.Args {
		if arg.Kind != verb.JSON || c.Args.Text(arg) != verb.StandardInput || c.Stdin == nil {
			continue
		}
		text, err := input.Text(c.Stdin, limit+1)
		switch {
		case err != nil:
			return verb.Errorf(verb.Usage, "standard input cannot be read: %v", err)
		case len(text) > limit:
			return verb.Errorf(verb.Limit, "standard input is over %d MB", limit>>20)
		case !utf8.ValidString(text):
			return verb.Errorf(verb.Usage, "standard input %v", input.ErrNotUTF8)
		case strings.TrimSpace(text) == "":
			return verb.Errorf(verb.Usage, "standard input is empty")
		}
		c.Args[arg.Name] = []string{text}
	}
	return nil
}

// Answer writes whichever form of the answer was asked for.
func (c *Call) Answer(object any, plain string) error {
	if c.JSON {
		return c.Write(phrase.JSON(object))
	}
	return c.Write([]byte(safetext.Clean(plain)))
}

// Write writes a part of the answer as it is.
func (c *Call) Write(output []byte) error {
	if _, err := c.Out.Write(output); err != nil {
		if own, ok := errors.AsType[*verb.Error](err); ok {
			return own
		}
		return verb.Errorf(verb.Internal, "the answer could not be written: %v", err)
	}
	return nil
}
