package tab

import (
	"cmp"
	"context"
	"errors"

	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/prime"
)

// Flight is a request that the broker itself makes for a verb, such as a form's.
// If it is held for approval the verb ends, and Resume carries on from there.
type Flight struct {
	tab     *Tab
	shownBy *renderer // the tab's, if it has one; the flight ends with it
	request *wire.Request
	visit   *visit // nil if it is no navigation
	cancel  context.CancelCauseFunc
	held    chan error    // one at a time, as each redirect may be held again
	landed  chan struct{} // closed once the rest is set
	arrival *arrival      // nil unless its document may be parsed before that

	isUnawaited bool // RunDue sees to it

	response *Response
	err      error
}

// Held ends the verb that waits for the flight.
func (f *Flight) Held(_ uint64, why error) { f.held <- why }

// Released does nothing, since whoever approves a flight resumes it.
func (f *Flight) Released(uint64) {}

// Send makes a request of h5i's own, which may have to wait for a person.
func (d *Driver) Send(request *fetch.Request) (*Response, error) { return d.fly(request, nil) }

// Get makes one that only reads, and so is never held. Several may run at once.
func (d *Driver) Get(request *fetch.Request) (*Response, *verb.Error) {
	request.Cause, request.By, request.Top = d.set.cause.Load(), d.by, d.Tab().Location()
	response, err := d.set.fetchWhole(d.ctx, request, nil)
	if err != nil {
		return nil, d.explain(&request.Request, err)
	}
	return response, nil
}

func (d *Driver) fly(request *fetch.Request, v *visit) (*Response, error) {
	s := d.set
	if errors.Is(d.ctx.Err(), context.Canceled) {
		return nil, verb.Cancelled()
	}
	d.abandonFlight()
	t, alive := d.Tab(), s.Alive
	shownBy, _ := t.shown()
	landed := make(chan struct{})
	arriving := s.newArrival(v, landed)
	if shownBy != nil && arriving == nil { // a document that is parsed as it comes outlasts the one before
		alive = shownBy.alive
	}
	ctx, cancel := context.WithCancelCause(alive)
	f := &Flight{
		tab: t, shownBy: shownBy, request: &request.Request, visit: v, cancel: cancel,
		held: make(chan error, 1), landed: landed, arrival: arriving,
	}
	request.Cause, request.By, request.Top, request.Waiter = s.cause.Load(), d.by, d.Tab().Location(), f
	if v != nil {
		request.Tap, f.isUnawaited = t.tap(&request.Request), d.inspects
	}
	if f.isUnawaited {
		request.Waiter = unawaited{}
	}
	s.Work.Go(func() {
		prime.Stack()
		if f.isUnawaited {
			defer s.inspector.Wake()
		}
		defer close(f.landed)
		defer cancel(nil)
		f.response, f.err = s.fetchWhole(ctx, request, f.arrival)
	})
	if f.isUnawaited {
		t.flight = f
		return nil, nil
	}
	return d.await(f)
}

func (d *Driver) await(f *Flight) (*Response, error) {
	defer context.AfterFunc(d.ctx, func() { f.cancel(context.Cause(d.ctx)) })()
	select {
	case why := <-f.held:
		f.tab.flight = f
		return nil, why
	case <-f.arrival.slow():
		response := f.arrival.head
		response.Body, response.flight = f.arrival.take(), f
		return &response, nil
	case <-f.landed:
	}
	f.tab.flight = nil
	if r := f.shownBy; r != nil && r.link.Err() != nil { // or the response would land in whichever tab is current now
		return nil, d.explainFailedCall(r, r.link.Err())
	}
	if f.err != nil {
		return nil, d.explain(f.request, f.err)
	}
	return f.response, nil
}

func (d *Driver) explain(request *wire.Request, err error) *verb.Error {
	if failure, ok := errors.AsType[*fetch.Error](err); ok {
		return d.Tab().explain(request, failure)
	}
	return verb.AsError(err, verb.Internal)
}

// Resume carries on with a flight that a person has approved. It follows a navigation
// to its end, and returns the response to any other request.
func (d *Driver) Resume(f *Flight) (response *Response, err error) {
	if f.visit == nil {
		return d.await(f)
	}
	err = d.in(f.tab, func() error {
		response, err := d.await(f)
		if err != nil {
			return err
		}
		return d.followNavigations(d.as(f.request.By, func() (*wire.Reply, error) { return d.arrive(*f.visit, response) }))
	})
	return nil, d.Follow(nil, cmp.Or(err, d.dropIfUnused(f.tab)))
}

// GiveUp ends a flight that a person has denied, and any window that was opened for it.
func (d *Driver) GiveUp(f *Flight) error {
	return d.Follow(nil, d.in(f.tab, func() error {
		d.abandonFlight()
		return d.dropIfUnused(f.tab)
	}))
}

// abandonFlight withdraws the tab's held form, as browsers drop a navigation for the next.
func (d *Driver) abandonFlight() {
	t := d.Tab()
	if f := t.flight; f != nil {
		f.cancel(nil)
		<-f.landed
		t.flight = nil
		if f.isUnawaited {
			d.set.inspector.Stayed(t.id, nil)
		}
	}
}
