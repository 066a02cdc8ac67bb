package broker

import (
	"context"
	"errors"

	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/renderer/wire"
)

// flight is a request that the broker itself makes for a verb, such as a form's.
// If it is held for approval the verb ends, and approve carries on from there.
type flight struct {
	request *wire.Request
	arrive  func(*turn, *document) (*wire.Reply, error)
	cancel  context.CancelCauseFunc
	held    chan *hold    // one at a time, as each redirect may be held again
	landed  chan struct{} // closed once the rest is set

	document *document
	err      error
}

type flightKey struct{}

// fly makes a request, and gives its response to arrive.
func (t *turn) fly(request *fetch.Request, arrive func(*turn, *document) (*wire.Reply, error)) (*wire.Reply, error) {
	s := t.session
	if errors.Is(t.ctx.Err(), context.Canceled) {
		return nil, cancelled()
	}
	request.Cause, request.Top = t.seq, t.page.location()
	t.page.abandonFlight()
	f := &flight{request: &request.Request, arrive: arrive, held: make(chan *hold, 1), landed: make(chan struct{})}
	ctx, cancel := context.WithCancelCause(context.WithValue(s.ctx, flightKey{}, f))
	f.cancel = cancel
	s.work.Go(func() {
		defer close(f.landed)
		defer cancel(nil)
		var response *fetch.Response
		if response, f.err = s.network.Do(ctx, request); f.err == nil {
			f.document, f.err = readDocument(response)
		}
	})
	return t.await(f)
}

func (t *turn) await(f *flight) (*wire.Reply, error) {
	defer context.AfterFunc(t.ctx, func() { f.cancel(context.Cause(t.ctx)) })()
	select {
	case h := <-f.held:
		t.page.flight = f
		return nil, t.session.awaiting(h)
	case <-f.landed:
	}
	t.page.flight = nil
	if failure, ok := errors.AsType[*fetch.Error](f.err); ok {
		return nil, t.explain(f.request, failure)
	} else if f.err != nil {
		return nil, f.err
	}
	return f.arrive(t, f.document)
}

// abandonFlight withdraws a held form, as browsers drop a navigation for the next.
func (p *page) abandonFlight() {
	if f := p.flight; f != nil {
		f.cancel(nil)
		<-f.landed
		p.flight = nil
	}
}
