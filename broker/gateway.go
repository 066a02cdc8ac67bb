package broker

import (
	"context"
	"io"

	"h5i.dev/h5i/broker/internal/client"
	"h5i.dev/h5i/broker/internal/verb"
)

// Gateway runs commands for a front end such as MCP, under flags that its operator
// gave. It sees only the sessions that it opened. They share one lock and one set
// of budgets, and end when it does, even if it is killed.
type Gateway struct{ gateway *client.Gateway }

// GatewayFlags returns the flags with which an operator sets what a gateway's sessions may do.
func GatewayFlags() []Arg { return each(verb.GatewayFlags(), publicArg) }

// Gateway checks the flags, which are those of GatewayFlags, and returns a gateway. Close must follow.
func (b Browser) Gateway(name string, flags Args) (*Gateway, error) {
	g, err := client.NewGateway(b.program(), name, verb.Args(flags))
	if err != nil {
		return nil, publicError(err)
	}
	return &Gateway{g}, nil
}

// Run is Browser.Run for the gateway's sessions.
func (g *Gateway) Run(ctx context.Context, command Command, out io.Writer) error {
	return publicError(g.gateway.Run(ctx, command.internal(), out))
}

// Has reports whether the operator gave the switch of that name, such as "eval".
func (g *Gateway) Has(flag string) bool { return g.gateway.Has(flag) }

// Verbs returns those that a role can use here, each with only the arguments that it can give.
func (g *Gateway) Verbs(role Role) []Verb { return each(g.gateway.Verbs(verb.Role(role)), publicVerb) }

// Secrets returns what a caller may type in place of each secret that the operator granted, with where it may go.
func (g *Gateway) Secrets() []string { return g.gateway.Secrets() }

// Load is a gateway's present state, and its counts of requests since it started.
type Load client.Load

// Load returns it. It fails if the state on disk cannot be used.
func (g *Gateway) Load() (Load, error) {
	load, err := g.gateway.Load()
	return Load(load), err
}

// CanRecord reports whether a receipt could be written now.
func (g *Gateway) CanRecord() bool { return g.gateway.CanRecord() }

// Served is a command that a gateway has carried out. It holds nothing that a page or a caller wrote.
type Served client.Served

// Observe has a function hear of each command. It must come before the first.
func (g *Gateway) Observe(hear func(Served)) {
	g.gateway.Observe(func(served client.Served) { hear(Served(served)) })
}

// Drain refuses new commands, and reports whether those in progress ended before ctx did. Close must still follow.
func (g *Gateway) Drain(ctx context.Context) bool { return g.gateway.Drain(ctx) }

// Close ends the sessions, and waits for the commands in progress, whose contexts the caller should have ended.
func (g *Gateway) Close() { g.gateway.Close() }
