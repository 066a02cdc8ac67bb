package server

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/coder/websocket"

	"h5i.dev/h5i/broker"
)

// socketPath is where clients expect a browser's WebSocket. The token follows it.
const socketPath = "/devtools/browser/"

// DevTools is the HTTP side of h5i cdp.
type DevTools struct {
	guard    Guard
	secret   string
	protocol *broker.DevTools
	clients  sync.WaitGroup
}

// NewDevTools reads the token from a file, or with "" makes one up.
func NewDevTools(tokenFile string) (*DevTools, error) {
	d := &DevTools{secret: rand.Text() + rand.Text()}
	if tokenFile != "" {
		var err error
		if d.secret, err = readTokenText(tokenFile); err != nil {
			return nil, broker.Errorf(broker.Config, "--token-file: %v\n%s", err, makeToken)
		}
	}
	d.guard.controller = sha256.Sum256([]byte(d.secret))
	return d, nil
}

// Address returns what a client connects to, on a host with its port.
func (d *DevTools) Address(host string) string {
	return "ws://" + host + socketPath + url.PathEscape(d.secret)
}

// Serve serves clients until ctx ends, and then waits for their sessions to be sealed.
func (d *DevTools) Serve(ctx context.Context, listener net.Listener, protocol *broker.DevTools) error {
	d.protocol = protocol
	ctx, stop := context.WithCancel(ctx)
	defer d.clients.Wait()
	defer stop()
	return serveUntilDone(ctx, listener, d)
}

// authorize returns the path without any token in it, and whether the request has the token there or as a bearer.
func (d *DevTools) authorize(r *http.Request) (path string, isKnown bool) {
	if rest, hasToken := strings.CutPrefix(r.URL.EscapedPath(), socketPath); hasToken {
		escaped, rest, _ := strings.Cut(rest, "/")
		given, _ := url.PathUnescape(escaped)
		return "/" + rest, d.guard.controller.matches(given)
	}
	_, isKnown = d.guard.role(r)
	return r.URL.Path, isKnown
}

func (d *DevTools) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	d.clients.Add(1)
	defer d.clients.Done()
	setSafeHeaders(w)
	path, isKnown := d.authorize(r)
	if !isKnown {
		w.Header().Set("Connection", "close") // so that no stranger keeps one of the connections
	}
	switch refusal := d.guard.checkRoute(r); {
	case refusal != nil:
		fail(w, http.StatusForbidden, refusal)
	case !isKnown:
		fail(w, http.StatusUnauthorized, broker.Errorf(broker.Refused,
			"use the whole address that h5i cdp printed, or send the token at its end as Authorization: Bearer TOKEN"))
	case !allows(w, r, http.MethodGet):
	default:
		d.route(w, r, strings.TrimSuffix(path, "/"))
	}
}

func (d *DevTools) route(w http.ResponseWriter, r *http.Request, path string) {
	switch path {
	case "/json/version":
		send(w, http.StatusOK, "application/json", d.protocol.Version(d.Address(r.Host)))
	case "/json/list", "/json":
		send(w, http.StatusOK, "application/json", d.protocol.List())
	case "":
		d.talk(w, r)
	default:
		fail(w, http.StatusNotFound, broker.Errorf(broker.Usage, "h5i cdp has only its WebSocket, /json/version and /json/list"))
	}
}

func (d *DevTools) talk(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return // which Accept has answered
	}
	defer conn.CloseNow() //nolint:errcheck // there is nobody left to tell
	conn.SetReadLimit(-1) // the protocol has its own, past which it answers with an error
	if err := d.protocol.Serve(r.Context(), messages{conn}); err != nil {
		_ = conn.Close(websocket.StatusGoingAway, err.Error())
	}
}

type messages struct{ conn *websocket.Conn }

func (m messages) Receive(ctx context.Context) (io.Reader, error) {
	_, reader, err := m.conn.Reader(ctx)
	return reader, err
}

func (m messages) Send(ctx context.Context, message []byte) error {
	return m.conn.Write(ctx, websocket.MessageText, message)
}
