package main

import (
	"context"
	"io"
	"net"
	"net/netip"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"h5i.dev/h5i/box"
	"h5i.dev/h5i/broker"
)

// boxes gives the broker what it needs for --in.
type boxes struct{}

func (boxes) Find(name string) (broker.Box, error) {
	b, err := openBox(name)
	if err != nil {
		return broker.Box{}, boxFailure(err)
	}
	p := b.Policy
	if p.Tier == box.MicroVM {
		return broker.Box{}, broker.Errorf(broker.Unavailable, "the network of a microVM cannot be entered from the host; run the browser inside: h5i box run %s -- /box/bin/h5i browser open URL", name)
	}
	if len(p.Egress) > 0 { // or else a session has a list of its own, as before
		p = b.Effective()
	}
	found := broker.Box{
		ID: b.ID, Name: b.Name, Confined: p.Tier != box.Workspace, Observed: p.Lane() == box.HostObserved, Digest: b.Digest,
		Profile: brokerProfile(box.Profile{Net: box.Net{Egress: p.Egress}, Secrets: p.Secrets, Browser: p.Browser, Resources: box.Resources{Memory: min(p.Memory, 1<<30)}}),
	}
	if b.HasOwnNetwork() {
		found.Resolve = func(ctx context.Context, host, session string) ([]netip.Addr, error) {
			addresses, err := b.Resolve(ctx, host, session)
			return addresses, boxFailure(err)
		}
		found.Dial = func(ctx context.Context, host string, port uint16, session string) (net.Conn, error) {
			conn, err := b.Dial(ctx, host, port, session)
			return conn, boxFailure(err)
		}
	}
	return found, nil
}

func (boxes) Connections(id string) (connections []broker.Connection, err error) {
	store, err := boxStore()
	if err != nil {
		return nil, err
	}
	history, err := store.History(id)
	for _, e := range history.Events {
		if e.Decision != "" {
			connections = append(connections, broker.Connection{Time: e.Time, Protocol: e.Kind, Target: e.Target, Decision: e.Decision, Reason: e.Detail, Session: e.Session})
		}
	}
	for _, file := range history.Files {
		if file.Problem != "" {
			err = broker.Errorf(broker.ReceiptInvalid, "the box's receipt %s", file)
		}
	}
	return connections, err
}

// closeSessionsIn ends the sessions that a removed box leaves without a network.
func closeSessionsIn(ctx context.Context, b *box.Box) {
	sessions, _ := broker.SessionsIn(b.ID)
	for _, session := range sessions {
		if session.Live {
			_ = browser().Run(ctx, broker.Command{Verb: "close", Args: broker.Args{"session": {session.ID}}}, io.Discard)
		}
	}
}

func boxViewCommand() *cobra.Command {
	var term bool
	command := onBox(&cobra.Command{
		Use: "view NAME", Short: "Watch the browser session that runs in a box, and take control of it", Example: "  h5i box view fix\n  h5i box view fix --term",
		Long: "It is h5i browser view for the newest live session that was opened with --in NAME.",
	}, func(command *cobra.Command, b *box.Box, _ []string) error {
		sessions, err := broker.SessionsIn(b.ID)
		if err != nil {
			return broker.Errorf(broker.Config, "h5i's state cannot be read: %v", err)
		}
		for _, session := range slices.Backward(sessions) {
			if session.Live {
				args := broker.Args{"session": {session.ID}, "term": {strconv.FormatBool(term)}}
				return browser().Run(command.Context(), broker.Command{Verb: "view", Args: args, JSON: asJSON(command)}, command.OutOrStdout())
			}
		}
		return broker.Errorf(broker.NoSession, "box %s has no browser session; start one: h5i browser open URL --in %[1]s", b.Name)
	})
	command.Flags().BoolVar(&term, "term", false, "draw it in this terminal, which must speak the kitty graphics protocol")
	return command
}
