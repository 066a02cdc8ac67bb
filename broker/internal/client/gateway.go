package client

import (
	"context"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"h5i.dev/h5i/broker/internal/agent"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// maxAnswer bounds the answers that are gathered in memory for one command.
const maxAnswer = 128 << 20

// Gateway runs commands for a front end such as MCP, under flags that its operator
// gave. It sees only the sessions that it opened. They share one lock and one set
// of budgets, and end when it does, even if it is killed.
type Gateway struct {
	program Program
	name    string
	flags   verb.Values
	restore store.Dir
	dir     store.Dir // holds the ledger, and the receipt of what is refused before it reaches a session
	running *os.File
	log     func() (*receipt.Log, error)
	work    sync.WaitGroup

	observer  func(Served)
	inspected atomic.Int64 // sessions that have been begun for clients of the DevTools protocol

	mu       sync.Mutex
	sessions map[string]store.Dir // by id, and the latest of each name
	adopted  []store.Dir          // in order
	live     map[store.Dir]bool   // as far as is known
	opening  map[string]bool      // by name
	starting int                  // sessions and reads that are not in live
	closed   bool
}

// NewGateway checks the flags, which are those of verb.GatewayFlags, and returns a gateway. Close must follow.
func NewGateway(b Program, name string, flags verb.Args) (*Gateway, error) {
	g := &Gateway{program: b, name: name, sessions: map[string]store.Dir{}, live: map[store.Dir]bool{}, opening: map[string]bool{}}
	home, err := store.Locate()
	if err != nil {
		return nil, verb.AsError(err, verb.Config)
	}
	if name := verb.Values(flags).Text(verb.ArgProfile); name != "" && b.LoadProfile != nil {
		// An agent may have other tools that edit files, and must not raise its ceiling with them.
		dir, _ := os.Getwd()
		profile, err := b.LoadProfile(dir, name)
		g.program.LoadProfile = func(string, string) (plan.Profile, error) { return profile, err }
	}
	if err := g.takeFlags(home, flags); err != nil {
		return nil, err
	}
	if g.dir, g.running, err = home.Create(store.Read); err != nil {
		return nil, plan.Unwritable(home, err)
	}
	g.log = sync.OnceValues(func() (*receipt.Log, error) {
		_ = g.dir.Save(store.Record{Name: name, State: store.Live, Started: time.Now().UTC(), Ephemeral: true})
		return receipt.Create(g.dir.Receipt(), receipt.Start{Session: g.dir.ID(), Name: name, H5I: b.Version}, nil)
	})
	return g, nil
}

// Enter admits some work for which Drain and Close wait, until leave is called.
func (g *Gateway) Enter() (leave func(), err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed {
		failure := verb.Errorf(verb.Unavailable, "the server is stopping")
		failure.Retryable = true
		return nil, failure
	}
	g.work.Add(1)
	return g.work.Done, nil
}

// Run is Program.Run for the gateway's sessions.
func (g *Gateway) Run(ctx context.Context, command verb.Command, out io.Writer) (err error) {
	defer func(began time.Time) { g.observe(command, began, err) }(time.Now())
	leave, err := g.Enter()
	if err != nil {
		return err
	}
	defer leave()
	if command.Caller.Via == "mcp" {
		room, err := agent.Room(true)
		if err != nil {
			return verb.AsError(err, verb.Config)
		}
		command.Room = room
	}
	return g.program.run(ctx, command, &boundedWriter{out, maxAnswer}, func(store.Home) registry { return g })
}

type boundedWriter struct {
	io.Writer
	left int
}

func (w *boundedWriter) Write(data []byte) (int, error) {
	w.left -= len(data)
	if w.left < 0 {
		return 0, verb.Errorf(verb.Limit, "the answer is over %d MB; ask for less", maxAnswer>>20)
	}
	return w.Writer.Write(data)
}

// run carries out a command that has been checked.
func (g *Gateway) run(c *Call) error {
	err := c.Caller.Role.Permit(c.Row, c.Args)
	if err == nil {
		err = c.dispatch()
	} else if dir, _ := c.Session(); dir != "" && dir.Running() && session.Handles(c.Verb) && c.Verb != "read" {
		return c.forward(dir) // whose gate refuses it likewise, and records that
	}
	failure := verb.AsError(err, verb.Internal)
	isUnrecorded := failure != nil && failure.Scene.Session == "" && !failure.Reported
	if isUnrecorded && (failure.Code == verb.Refused || failure.Code == verb.Limit) {
		return g.refuse(c.Caller, c.Verb, failure)
	}
	return err
}

// refuse records a refusal that no session has seen, in the gateway's own receipt, and returns it.
func (g *Gateway) refuse(caller verb.Caller, name string, refusal *verb.Error) error {
	log, err := g.log()
	var seq uint64
	if err == nil {
		seq, err = log.Append(receipt.Verb{Name: name, Actor: caller.String()})
	}
	if err == nil {
		_, err = log.Append(receipt.Result{Verb: seq, Code: string(refusal.Code),
			Error: safetext.Clip(safetext.Line(refusal.Message), 1000)})
	}
	if err != nil {
		return verb.Errorf(verb.ReceiptUnwritable, "%v, and that could not be recorded: %v", refusal, err)
	}
	scene := &refusal.Scene
	scene.Session, scene.Notes = g.dir.ID(), []string{"this is recorded in the server's own receipt, " + g.dir.ID()}
	return refusal
}

// Close ends the sessions, and waits for the commands in progress, whose contexts the caller should have ended.
func (g *Gateway) Close() {
	g.mu.Lock()
	g.closed = true
	g.mu.Unlock()
	g.work.Wait()
	var closing sync.WaitGroup
	dirs, _ := g.all()
	for _, dir := range dirs {
		if dir.Running() {
			closing.Go(func() {
				_, _ = (&Call{Ctx: context.Background(), Command: verb.Command{Caller: verb.Caller{Via: g.name}}}).close(dir)
			})
		}
	}
	closing.Wait()
	defer g.running.Close()
	if _, err := os.Stat(g.dir.Receipt()); err != nil {
		_ = os.RemoveAll(string(g.dir))
	} else if log, err := g.log(); err == nil {
		record, _ := g.dir.Load()
		record.State, record.Reason, record.Ended = store.Closed, "the server stopped", time.Now().UTC()
		home, _ := store.Locate()
		if record.FinalHash, err = home.Signer().Seal(log, receipt.Closed, record.Reason); err == nil {
			_ = g.dir.Save(record)
		}
	}
}
