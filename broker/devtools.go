package broker

import (
	"context"
	"io"
	"slices"

	"h5i.dev/h5i/broker/internal/cdp"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/verb"
)

// DevTools serves clients of the Chrome DevTools Protocol under a gateway's ceiling.
type DevTools struct{ server *cdp.Server }

// DevToolsConn carries one client's messages.
type DevToolsConn interface {
	// Receive returns the next message, which is then read to its end.
	Receive(ctx context.Context) (io.Reader, error)
	Send(ctx context.Context, message []byte) error
}

// DevToolsFlags returns those of GatewayFlags that go with DevTools. Its client can read all that a page can, so none holds a secret.
func DevToolsFlags() []Arg {
	unfit := []verb.Arg{
		verb.ArgSecret, verb.ArgHTTPAuth, verb.ArgHeader, verb.ArgScript, verb.ArgEval, verb.ArgWorkflowWrites, verb.ArgWorkflowIrreversible,
	}
	flags := slices.DeleteFunc(GatewayFlags(), func(flag Arg) bool {
		return slices.ContainsFunc(unfit, func(other verb.Arg) bool { return other.Name == flag.Name })
	})
	for i, flag := range flags {
		if flag.Name == verb.ArgAllow.Name {
			flags[i].Help = "the only hosts, such as example.com, *.example.com, localhost:3000, or * for every public address"
		}
	}
	return flags
}

// DevTools takes the only folders from which pages may be given files, and those in which clients may have downloads put.
func (g *Gateway) DevTools(uploads, downloads []string) (*DevTools, error) {
	server, err := cdp.NewServer(g.gateway, uploads, downloads)
	if err != nil {
		return nil, publicError(err)
	}
	return &DevTools{server}, nil
}

// Serve talks to one client until it goes or ctx ends, and then seals its sessions.
func (d *DevTools) Serve(ctx context.Context, conn DevToolsConn) error {
	return publicError(d.server.Serve(ctx, conn))
}

// Version returns the answer to /json/version, which names the address of the WebSocket.
func (d *DevTools) Version(address string) []byte {
	v := d.server.Version()
	return phrase.JSON(map[string]string{
		"Browser": v.Product, "Protocol-Version": v.Protocol, "User-Agent": v.UserAgent, "Revision": v.Revision, "webSocketDebuggerUrl": address,
	})
}

// List returns the answer to /json/list.
func (d *DevTools) List() []byte { return phrase.JSON(d.server.Pages()) }
