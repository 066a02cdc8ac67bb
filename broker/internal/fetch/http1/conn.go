// Package http1 speaks HTTP/1 on a connection that it is given. It opens none, and sends each request once.
//
// net/http refuses responses that browsers take, such as one with a control character in a cookie.
// This package reads them as Chromium does, and uses a connection again only if the response left no doubt where it ended.
package http1

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"slices"
	"sync"
	"time"

	"golang.org/x/net/http/httpguts"
)

// Options say what a connection leads to.
type Options struct {
	MaxHead     int  // bytes, of a response's head and any interim ones before it
	TLS         bool // a head that is cut short is then an error, since anyone on the way could have cut it
	DefaultPort bool // an answer with no status line is then a page of HTTP/0.9, and not some other protocol

	ProxyAuthorization string // for each request, if the peer is a proxy
}

var (
	errClosed  = errors.New("the connection is closed")
	errBusy    = errors.New("the connection is in use")
	errUnasked = errors.New("the server sent what nobody had asked for")
)

// Conn takes one request at a time. Its methods are those of http.ClientConn, and are safe for concurrent use.
type Conn struct {
	options Options
	socket  net.Conn
	in      *bufio.Reader
	out     *bufio.Writer

	mu       sync.Mutex
	reserved bool
	busy     bool
	woken    chan struct{} // closed when watchIdle has stopped reading; nil before the first response
	err      error
	onChange func()
}

// New takes over a connection.
func New(socket net.Conn, options Options) *Conn {
	return &Conn{options: options, socket: socket, in: bufio.NewReaderSize(socket, maxChunkLine), out: bufio.NewWriter(socketWriter{socket})}
}

// OnChange has a function called whenever the connection becomes free, or ends.
func (c *Conn) OnChange(changed func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.onChange = changed
}

// change updates the state, and then tells of it.
func (c *Conn) change(update func()) {
	c.mu.Lock()
	update()
	changed := c.onChange
	c.mu.Unlock()
	if changed != nil {
		changed()
	}
}

// Reserve claims the connection for one RoundTrip, or for Release.
func (c *Conn) Reserve() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.err != nil:
		return c.err
	case c.reserved || c.busy:
		return errBusy
	}
	c.reserved = true
	return nil
}

// Release undoes Reserve.
func (c *Conn) Release() { c.change(func() { c.reserved = false }) }

// InFlight returns 1 while the connection is claimed, and else 0.
func (c *Conn) InFlight() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err == nil && (c.reserved || c.busy) {
		return 1
	}
	return 0
}

// Multiplexed is false: requests take turns.
func (c *Conn) Multiplexed() bool { return false }

// Err returns why the connection has ended, or nil.
func (c *Conn) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

// Close ends the connection, and any request on it.
func (c *Conn) Close() error {
	_ = c.fail(errClosed)
	return nil
}

// fail ends the connection, and returns the first reason that there was to.
func (c *Conn) fail(cause error) error {
	c.change(func() {
		if c.err == nil {
			c.err = cause
		}
	})
	_ = c.socket.Close()
	return c.Err()
}

// RoundTrip sends a request, and returns the head of its response. After a 101, the Body is the connection, and can be written to.
func (c *Conn) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := checkHeader(request.Header); err != nil {
		c.Release()
		return nil, err
	}
	woken, err := c.begin()
	if err != nil {
		return nil, err
	}
	ctx := request.Context()
	stop := context.AfterFunc(ctx, func() { _ = c.fail(context.Cause(ctx)) })
	sent := make(chan error, 1)
	if request.Body == nil {
		sent <- c.send(request)
	} else {
		go func() { sent <- c.send(request) }() // a server may answer before it has read a body, and then read no more
	}
	if woken != nil {
		<-woken
	}
	head, err := c.receiveHead(request)
	if err != nil {
		stop()
		return nil, c.fail(err)
	}
	response := head.response(request)
	if head.status == http.StatusSwitchingProtocols {
		stop()
		response.Body = &stream{Conn: c.socket, in: c.in}
		return response, nil
	}
	head.reusable = head.reusable && request.Header.Get("Upgrade") == "" // its connection was never meant to be shared
	response.Body = newBody(c, head, func(whole bool) {
		if stop() && whole && head.reusable && c.in.Buffered() == 0 && wasSent(sent) {
			c.rest()
		} else {
			_ = c.Close()
		}
	})
	return response, nil
}

func checkHeader(header http.Header) error {
	isInvalid := func(value string) bool { return !httpguts.ValidHeaderFieldValue(value) }
	for name, values := range header {
		if !httpguts.ValidHeaderFieldName(name) || slices.ContainsFunc(values, isInvalid) {
			return fmt.Errorf("the request's header %.80q is not valid", name)
		}
	}
	return nil
}

func (c *Conn) begin() (woken <-chan struct{}, _ error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.err != nil:
		return nil, c.err
	case c.busy:
		return nil, errBusy
	}
	c.reserved, c.busy = false, true
	return c.woken, nil
}

func (c *Conn) send(request *http.Request) error {
	if c.options.ProxyAuthorization != "" {
		request = request.WithContext(request.Context())
		request.Header = request.Header.Clone()
		request.Header.Set("Proxy-Authorization", c.options.ProxyAuthorization)
	}
	err := request.Write(c.out)
	// The writer keeps the socket's first error. After one, the server's answer may still be there to read.
	_, socketErr := c.out.Write(nil)
	switch {
	case err == nil:
		return c.out.Flush()
	case socketErr == nil:
		return c.fail(err) // the body was cut off, and the server would wait for the rest
	}
	return err
}

// socketWriter hides the socket's ReadFrom, through which a body's error would pass for the socket's.
type socketWriter struct{ io.Writer }

// wasSent reports whether all of a request has left. Its writer may be a moment behind the server's answer.
func wasSent(sent <-chan error) bool {
	select {
	case err := <-sent:
		return err == nil
	case <-time.After(50 * time.Millisecond):
		return false
	}
}

func (c *Conn) receiveHead(request *http.Request) (*head, error) {
	if _, err := c.in.Peek(1); err != nil {
		return nil, err
	}
	if trace := httptrace.ContextClientTrace(request.Context()); trace != nil && trace.GotFirstResponseByte != nil {
		trace.GotFirstResponseByte()
	}
	options := c.options
	options.DefaultPort = options.DefaultPort && c.woken == nil // a server that has sent a status line knows how to
	return readHead(c.in, request, options)
}

// rest frees the connection for another request.
func (c *Conn) rest() {
	woken := make(chan struct{})
	c.change(func() {
		c.busy, c.woken = false, woken
		go c.watchIdle(woken)
	})
}

// watchIdle waits for the next byte. If that comes before the next request, or the server hangs up, the connection is of no more use.
func (c *Conn) watchIdle(woken chan<- struct{}) {
	defer close(woken)
	_, err := c.in.Peek(1)
	c.mu.Lock()
	if !c.busy && c.err == nil && err == nil {
		c.err = errUnasked // under the lock, so that no request begins in between
	}
	isOver := c.err != nil || err != nil
	c.mu.Unlock()
	if isOver {
		_ = c.fail(err)
	}
}

// stream is a connection that has left HTTP behind.
type stream struct {
	net.Conn
	in *bufio.Reader
}

func (s *stream) Read(p []byte) (int, error) { return s.in.Read(p) }
