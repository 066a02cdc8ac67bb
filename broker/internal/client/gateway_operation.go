package client

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"h5i.dev/h5i/broker/internal/ledger"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
)

// Load is a gateway's present state, and its counts since it started.
type Load struct {
	Sessions int // that are live
	Waiting  int // requests and questions, for a person
	Sent     int64
	Refused  int64
	Brokers  []int // the sessions' processes
}

// Load asks no broker, so one that is stuck cannot hold it up.
func (g *Gateway) Load() (load Load, err error) {
	g.mu.Lock()
	dirs := slices.Collect(maps.Keys(g.live))
	g.mu.Unlock()
	for _, dir := range dirs {
		if record, err := dir.Load(); err == nil && record.State == store.Live {
			load.Sessions++
			load.Waiting += record.Waiting
			load.Brokers = append(load.Brokers, record.BrokerPID)
		}
	}
	var shared ledger.Ledger
	if err := shared.Share(g.dir.Path(ledger.File)); err != nil {
		return load, err
	}
	defer shared.Close()
	err = shared.Update(func(state *ledger.State) error {
		load.Sent, load.Refused = state.Requests, state.Refused
		return nil
	})
	return load, err
}

// CanRecord reports whether a receipt could be written now.
func (g *Gateway) CanRecord() bool { return g.dir.Write("probe", []byte("ok\n")) == nil }

// Served is a command that a gateway has carried out. It holds nothing that a page or a caller wrote.
type Served struct {
	Verb    string // empty if there is none of the name that was given
	Via     string
	Session string // an id, if it reached one
	Code    string // of its failure
	Took    time.Duration
}

// Observe has a function hear of each command. It must come before the first.
func (g *Gateway) Observe(hear func(Served)) { g.observer = hear }

func (g *Gateway) observe(command verb.Command, began time.Time, err error) {
	if g.observer == nil {
		return
	}
	served := Served{Via: command.Caller.Via, Took: time.Since(began)}
	if row, err := verb.Find(command.Verb); err == nil {
		served.Verb = row.Name
		if _, takesOne := row.Arg(verb.ArgSession.Name); takesOne {
			if dir, err := g.find(verb.Values(command.Args).Text(verb.ArgSession)); err == nil {
				served.Session = dir.ID()
			}
		}
	}
	if failure := verb.AsError(err, verb.Internal); failure != nil {
		served.Code, served.Session = string(failure.Code), cmp.Or(failure.Scene.Session, served.Session)
	}
	g.observer(served)
}

// Drain refuses new commands, and reports whether those in progress ended before ctx did.
func (g *Gateway) Drain(ctx context.Context) bool {
	g.mu.Lock()
	g.closed = true
	g.mu.Unlock()
	ended := make(chan struct{})
	go func() {
		g.work.Wait()
		close(ended)
	}()
	select {
	case <-ended:
		return true
	case <-ctx.Done():
		return false
	}
}
