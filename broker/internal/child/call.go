package child

import (
	"context"
	"errors"
	"time"

	"h5i.dev/h5i/broker/internal/awake"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/prime"
)

const (
	// overrun is how long past its verb's end a reply is waited for.
	overrun = 4 * time.Second
	// maxLate is how much longer a renderer that still listens may take to finish.
	maxLate = 2 * time.Minute
)

var (
	// ErrHung ends the link with a renderer that cannot be stopped.
	ErrHung = errors.New("the renderer stopped answering and was ended")
	// ErrBusy means that the renderer is alive, and still at work that it cannot leave. Finish waits for it.
	ErrBusy = errors.New("the renderer is busy")
)

// call is one that has been sent.
type call struct {
	reply  chan *wire.Reply
	unsent chan error
	limit  *awake.Timer // set once it is late
}

// Call sends a call and waits for its reply. Calls must not overlap, and none may be late.
// When ctx ends, the renderer is told to stop, and is given a little time to.
func (l *Link) Call(ctx context.Context, message *wire.Call) (*wire.Reply, error) {
	c := &call{reply: make(chan *wire.Reply, 1), unsent: make(chan error, 1)}
	l.stopping.Store(false)
	l.mu.Lock()
	l.reply = c.reply
	close(l.awake)
	l.mu.Unlock()

	sent := make(chan struct{})
	go func() {
		prime.Stack()
		defer close(sent)
		<-l.started
		if err := l.send(&wire.Down{Call: message}); errors.Is(err, wire.ErrTooLarge) {
			c.unsent <- err
		}
	}()
	reply, err := l.await(c, ctx.Done())
	if !errors.Is(err, ErrBusy) {
		return reply, err
	}
	return l.cancel(c, sent)
}

// cancel stops a call whose verb is over.
func (l *Link) cancel(c *call, sent <-chan struct{}) (*wire.Reply, error) {
	told := make(chan struct{})
	go func() {
		defer close(told)
		<-sent
		_ = l.send(&wire.Down{Cancel: &wire.Cancel{}})
	}()
	expired, timer := awake.After(overrun)
	defer timer.Stop()
	reply, err := l.await(c, expired)
	switch {
	case err == nil:
		select {
		case <-told: // or the Cancel could follow the next call down the pipe
		case <-expired:
		}
	case !errors.Is(err, ErrBusy):
	case l.stopping.Load():
		c.limit = awake.AfterFunc(maxLate, func() { l.endIfOpen(c) })
		l.late = c
	default:
		l.fail(ErrHung)
		return l.await(c, nil)
	}
	return reply, err
}

func (l *Link) endIfOpen(c *call) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.reply == c.reply {
		l.fail(ErrHung)
	}
}

// Finish waits for the reply to a call that ended with ErrBusy. It is nil if there was no such call.
func (l *Link) Finish(ctx context.Context) (*wire.Reply, error) {
	c := l.late
	if c == nil {
		return nil, nil
	}
	reply, err := l.await(c, ctx.Done())
	if !errors.Is(err, ErrBusy) {
		c.limit.Stop()
		l.late = nil
	}
	return reply, err
}

// IsBusy reports whether the renderer is still at work on a call that ended with ErrBusy.
func (l *Link) IsBusy() bool { return l.late != nil && len(l.late.reply) == 0 }

// await returns ErrBusy if patience ends before the call does.
func (l *Link) await(c *call, patience <-chan struct{}) (*wire.Reply, error) {
	select {
	case reply := <-c.reply:
		return reply, nil
	case err := <-c.unsent:
		l.rest()
		return nil, err
	case <-l.alive.Done():
		l.rest()
		return nil, l.Err()
	case <-patience:
		return nil, ErrBusy
	}
}

// rest ends the open call, and returns where its reply goes, or nil if none was open.
func (l *Link) rest() chan *wire.Reply {
	l.mu.Lock()
	defer l.mu.Unlock()
	reply := l.reply
	if reply != nil {
		l.reply, l.awake = nil, make(chan struct{})
	}
	return reply
}
