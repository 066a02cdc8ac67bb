package fetch

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/coder/websocket"
	"golang.org/x/net/http/httpguts"

	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
)

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// handshake is "establish a WebSocket connection". The library makes the
// headers and checks the answer; the request itself goes through the gate.
func (c *Client) handshake(ctx context.Context, h *hop) (*websocket.Conn, *exchange, error) {
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	if len(h.Protocols) > 64 || slices.ContainsFunc(h.Protocols, func(name string) bool { return !httpguts.ValidHeaderFieldName(name) }) {
		return nil, nil, c.recordRefusal(h, 0, errors.New("the WebSocket's protocols are not valid"))
	}
	h.referrer = ""
	c.upgrade(h)
	h.prepare()
	var x *exchange
	throughGate := roundTripper(func(request *http.Request) (*http.Response, error) {
		maps.Copy(h.header, request.Header)
		var failure *Error
		if x, failure = c.authenticate(ctx, h); failure != nil {
			return nil, failure
		}
		// Any other status ends here, so http.Client has no redirect to follow.
		if status := x.response.StatusCode; status != http.StatusSwitchingProtocols {
			_ = x.response.Body.Close()
			return nil, errorf(Network, h.url, "%s answered the WebSocket handshake with status %d", h.url.Authority(), status)
		}
		return x.response, nil
	})
	conn, _, err := websocket.Dial(ctx, "ws://unused.invalid", &websocket.DialOptions{ //nolint:bodyclose // the library owns the body
		HTTPClient: &http.Client{Transport: throughGate}, Subprotocols: h.Protocols,
	})
	switch {
	case err != nil && x != nil:
		return nil, nil, c.fail(x, explain(ctx, h.url, err))
	case err != nil:
		return nil, nil, explain(ctx, h.url, err)
	}
	c.recordOutcome(x, 0, nil)
	conn.SetReadLimit(c.config.MaxBody)
	return conn, x, nil
}

// runSocket serves a WebSocket to its end. It returns an error only if that never opened.
func (p *Page) runSocket(ctx context.Context, request *wire.Request, h *hop, out *outbox) error {
	conn, x, err := p.client.openSocket(ctx, h)
	if err != nil {
		return err
	}
	defer conn.CloseNow() //nolint:errcheck // there is nobody left to tell
	head := &wire.Response{ID: request.ID, URL: h.url.WithoutFragment(), Type: basic, Status: http.StatusSwitchingProtocols, Streaming: true}
	if protocol := conn.Subprotocol(); protocol != "" {
		head.Headers = []wire.Header{{Name: "sec-websocket-protocol", Value: protocol}}
	}
	p.send(&wire.Down{Response: head})

	socketCtx, end := context.WithCancelCause(ctx)
	var writer sync.WaitGroup
	var closing atomic.Pointer[wire.Chunk]
	writer.Go(func() {
		for socketCtx.Err() == nil {
			for _, chunk := range out.take(socketCtx) {
				if err := p.client.admitMessage(x, chunk, out.cause.Load()); err != nil {
					end(err)
					return
				}
				if chunk.Last {
					closing.Store(chunk)
					_ = conn.Close(closeCode(chunk), string(chunk.Data))
					return
				}
				if conn.Write(socketCtx, messageType(chunk.Binary), chunk.Data) != nil {
					return // the reader meets the same failure
				}
			}
		}
	})
	err = p.receive(socketCtx, conn, request.ID, x, out)
	end(err)
	writer.Wait()

	last := &wire.Chunk{ID: request.ID, Last: true}
	failure, gateFailed := errors.AsType[*Error](context.Cause(socketCtx))
	if closed, ok := errors.AsType[websocket.CloseError](err); ok {
		last.CloseCode, last.Data = int(closed.Code), []byte(closed.Reason)
	} else if ours := closing.Load(); ours != nil {
		last.CloseCode, last.Data = int(closeCode(ours)), ours.Data
	} else {
		if !gateFailed {
			failure = explain(ctx, h.url, err)
		}
		last.CloseCode, last.Error = int(websocket.StatusAbnormalClosure), p.failed(ctx, request, h, failure)
	}
	p.send(&wire.Down{Chunk: last})
	return nil
}

func (p *Page) receive(ctx context.Context, conn socket, id uint64, x *exchange, out *outbox) error {
	for {
		kind, data, err := conn.Read(ctx)
		if err != nil {
			return err
		}
		binary := kind == websocket.MessageBinary
		message, refusal := Message{Request: x.seq, Cause: out.cause.Load(), Size: len(data), Binary: binary}, p.client.config.Carry(x.url, len(data))
		if refusal != nil {
			message.Refusal = refusal.Error()
		}
		if err := p.client.config.Log.Messaged(message); err != nil {
			return unwritable(x.url, err)
		}
		if refusal != nil {
			return refused(x.url, refusal)
		}
		if !p.send(&wire.Down{Chunk: &wire.Chunk{ID: id, Data: data, Binary: binary}}) {
			return context.Canceled
		}
	}
}

// admitMessage is the gate for what is sent on an open socket: decide, record, and only then send.
func (c *Client) admitMessage(x *exchange, chunk *wire.Chunk, cause uint64) *Error {
	if chunk.Last && len(chunk.Data) == 0 {
		return nil
	}
	message := Message{
		Request: x.seq, Cause: cmp.Or(chunk.By.Seq, cause), Actor: chunk.By.Actor, Sent: true, Size: len(chunk.Data), Binary: chunk.Binary,
	}
	_, refusal := c.config.Secrets.Release(secret.Outgoing{URL: x.url, Body: chunk.Data})
	if refusal == nil {
		refusal = c.config.Carry(x.url, len(chunk.Data))
	}
	if refusal != nil {
		message.Refusal = refusal.Error()
	} else {
		message.Secrets = receipt.NamesOf(c.config.Secrets.Carried(secret.Outgoing{Body: chunk.Data}))
	}
	if err := c.config.Log.Messaged(message); err != nil {
		return unwritable(x.url, err)
	}
	if refusal != nil {
		return refused(x.url, refusal)
	}
	return nil
}

func messageType(binary bool) websocket.MessageType {
	if binary {
		return websocket.MessageBinary
	}
	return websocket.MessageText
}

func closeCode(last *wire.Chunk) websocket.StatusCode {
	unstated := websocket.StatusNoStatusRcvd
	if len(last.Data) > 0 {
		unstated = websocket.StatusNormalClosure
	}
	return cmp.Or(websocket.StatusCode(last.CloseCode), unstated)
}

// outbox holds a socket's messages in order, so that the pipe never waits for the network.
type outbox struct {
	cause atomic.Uint64 // the seq of the verb in which the page last used the socket
	ready chan struct{}

	mu     sync.Mutex
	chunks []*wire.Chunk
	size   int64
}

func newOutbox(cause uint64) *outbox {
	out := &outbox{ready: make(chan struct{}, 1)}
	out.cause.Store(cause)
	return out
}

// put reports whether there was room.
func (o *outbox) put(chunk *wire.Chunk, cause uint64, limit int64) bool {
	const overhead = 128
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.size+int64(len(chunk.Data)) > limit {
		return false
	}
	o.chunks, o.size = append(o.chunks, chunk), o.size+int64(len(chunk.Data))+overhead
	o.cause.Store(cause)
	select {
	case o.ready <- struct{}{}:
	default:
	}
	return true
}

// take waits for messages, or for ctx to end.
func (o *outbox) take(ctx context.Context) (chunks []*wire.Chunk) {
	select {
	case <-o.ready:
	case <-ctx.Done():
		return nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	chunks, o.chunks, o.size = o.chunks, nil, 0
	return chunks
}
