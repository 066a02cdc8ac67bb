// Package child is the broker's side of the conversation with a renderer. It
// checks the form and order of what comes up, and leaves its meaning to a Host.
package child

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/prime"
)

// Host serves what a renderer asks for. Its methods are called in the order of
// the messages, only during a call, and must not wait on the network.
type Host interface {
	Request(tab int, request *wire.Request)
	Abort(tab int, id uint64)
	Message(tab int, chunk *wire.Chunk)
	Answer(tab int, question *wire.Question) *wire.Answer
	SetCookie(tab int, set *wire.SetCookie)
	Store(tab int, change *wire.Store)
	Inspected(tab int, message *wire.InspectorMessage)
}

// ErrProtocol is wrapped by the error of a link whose renderer broke the protocol.
var ErrProtocol = errors.New("the renderer broke the protocol")

// Link is the conversation with one renderer. The goroutine that reads the pipe
// leaves writing to others, so that a full pipe cannot stop both ends.
type Link struct {
	conn    *wire.Conn[wire.Up, wire.Down]
	host    Host
	alive   context.Context
	fail    context.CancelCauseFunc
	started chan struct{} // closed once Start is on the pipe
	isReady chan struct{} // and this, once it is answered
	answers chan *wire.Answer

	mu    sync.Mutex
	ready *wire.Ready
	reply chan *wire.Reply // nil between calls
	awake chan struct{}    // closed during a call

	late     *call       // one that its verb has given up on; only the caller of Call touches it
	stopping atomic.Bool // the renderer has answered the open call's Cancel
}

// Connect starts the conversation.
func Connect(r io.Reader, w io.Writer, start *wire.Start, host Host) *Link {
	l := &Link{
		conn: wire.BrokerEnd(r, w), host: host,
		started: make(chan struct{}), isReady: make(chan struct{}), answers: make(chan *wire.Answer, 1),
		awake: make(chan struct{}),
	}
	l.alive, l.fail = context.WithCancelCause(context.Background())
	go l.guarded(l.receive)
	go func() {
		prime.Stack()
		_ = l.send(&wire.Down{Start: start})
		close(l.started)
		for {
			select {
			case answer := <-l.answers:
				_ = l.send(&wire.Down{Answer: answer})
			case <-l.alive.Done():
				return
			}
		}
	}()
	return l
}

// guarded turns a panic into the end of this one renderer.
func (l *Link) guarded(work func()) {
	defer func() {
		if fault := recover(); fault != nil {
			l.fail(fmt.Errorf("%w: serving it failed: %v", ErrProtocol, fault))
		}
	}()
	work()
}

// Done is closed when the conversation is over. Err then says why.
func (l *Link) Done() <-chan struct{} { return l.alive.Done() }

// Err returns why the conversation is over, or nil.
func (l *Link) Err() error { return context.Cause(l.alive) }

// End ends the conversation, unless it is over already.
func (l *Link) End(cause error) { l.fail(cause) }

// Deliver sends a response or a piece of a stream. It waits while the page
// rests, which holds back a stream that would otherwise pile up in the renderer.
func (l *Link) Deliver(ctx context.Context, message *wire.Down) error {
	if err := l.awaitCall(ctx); err != nil {
		return err
	}
	return l.send(message)
}

// Push is Deliver for pages that keep real time, and so are called as soon as something has come.
func (l *Link) Push(message *wire.Down) error { return l.send(message) }

// Tell says that a request is held or released. It does not wait for a call, so the next one finds it said.
func (l *Link) Tell(hold *wire.Hold) { _ = l.send(&wire.Down{Hold: hold}) }

func (l *Link) awaitCall(ctx context.Context) error {
	l.mu.Lock()
	awake := l.awake
	l.mu.Unlock()
	select {
	case <-awake:
	case <-ctx.Done():
	case <-l.alive.Done():
	}
	return cmp.Or(l.Err(), ctx.Err())
}

// Ready returns the renderer's answer to Start, which comes before any reply.
func (l *Link) Ready() *wire.Ready {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.ready
}

// AwaitReady waits for that answer. It is nil if the renderer went first.
func (l *Link) AwaitReady() *wire.Ready {
	select {
	case <-l.isReady:
	case <-l.alive.Done():
	}
	return l.Ready()
}

func (l *Link) send(message *wire.Down) error {
	err := l.conn.Send(message)
	if err != nil && !errors.Is(err, wire.ErrTooLarge) {
		l.fail(err)
	}
	return err
}

func (l *Link) receive() {
	prime.Stack()
	for l.Err() == nil {
		up, err := l.conn.Receive()
		if errors.Is(err, wire.ErrMalformed) {
			err = fmt.Errorf("%w: %w", ErrProtocol, err)
		}
		if err == nil {
			err = l.dispatch(up)
		}
		if err != nil {
			l.fail(err)
		}
	}
}

func violation(what string) error { return fmt.Errorf("%w: it sent %s", ErrProtocol, what) }

func (l *Link) dispatch(up *wire.Up) error {
	parts := 0
	for _, set := range [...]bool{
		up.Ready != nil, up.Reply != nil, up.Request != nil, up.Abort != nil,
		up.Send != nil, up.Question != nil, up.SetCookie != nil, up.Store != nil, up.Stopping != nil, up.Inspected != nil,
	} {
		if set {
			parts++
		}
	}
	switch {
	case parts != 1:
		return violation("a message that is not exactly one thing")
	case (up.Ready != nil) != (l.Ready() == nil):
		return violation("Ready out of turn")
	case up.Ready != nil:
		l.mu.Lock()
		l.ready = up.Ready
		l.mu.Unlock()
		close(l.isReady)
	case up.Stopping != nil:
		l.stopping.Store(true)
	case up.Reply != nil:
		reply := l.rest()
		if reply == nil {
			return violation("a reply to no call")
		}
		reply <- up.Reply
	case l.awaitCall(context.Background()) != nil:
		// All that a page does has a verb as its cause, so what comes early waits for one.
	case up.Request != nil:
		l.host.Request(up.Tab, up.Request)
	case up.Abort != nil:
		l.host.Abort(up.Tab, up.Abort.ID)
	case up.Send != nil:
		l.host.Message(up.Tab, up.Send)
	case up.Question != nil:
		select {
		case l.answers <- l.host.Answer(up.Tab, up.Question):
		default:
			return violation("questions without waiting for their answers")
		}
	case up.SetCookie != nil:
		l.host.SetCookie(up.Tab, up.SetCookie)
	case up.Store != nil:
		l.host.Store(up.Tab, up.Store)
	case up.Inspected != nil:
		l.host.Inspected(up.Tab, up.Inspected)
	}
	return nil
}
