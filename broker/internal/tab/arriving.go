package tab

import (
	"context"
	"net/http"
	"sync"
	"time"

	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/renderer/wire"
)

// A read parses a document while it arrives, and so fetches its style sheets meanwhile. A session
// does not, since its page must stay if the next one breaks off; nor does what script or a replay could time.

// promptly is how long a body may take and still be handed over whole, which is less work.
const promptly = 2 * time.Millisecond

// arrival is a document's body as it comes.
type arrival struct {
	head   Response      // with no Body
	isSlow chan struct{} // closed once some has come, and the rest not promptly
	grown  chan struct{}
	ended  <-chan struct{}

	mu    sync.Mutex
	soFar []byte
	taken int
	timer *time.Timer
}

// newArrival returns nil for a request, of a visit or of none, whose response is only used whole.
func (s *Set) newArrival(v *visit, ended <-chan struct{}) *arrival {
	if p := s.Plan; v == nil || v.download || p.Purpose != plan.Reading || p.Script() || p.Records() || p.Replay != nil {
		return nil
	}
	return &arrival{isSlow: make(chan struct{}), grown: make(chan struct{}, 1), ended: ended}
}

// watch returns what must be told of the body, or nil if the response is not plainly a page.
func (a *arrival) watch(head Response) (grow func(soFar []byte)) {
	isPage := head.Status == http.StatusOK && firstWord(head.header("content-type")) == "text/html"
	if a == nil || !isPage || head.header("content-disposition") != "" {
		return nil
	}
	a.head = head
	return a.grow
}

func (a *arrival) grow(soFar []byte) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.soFar = soFar; a.timer == nil {
		a.timer = time.AfterFunc(promptly, func() { close(a.isSlow) })
	}
	select {
	case a.grown <- struct{}{}:
	default:
	}
}

// slow is never ready for a nil arrival.
func (a *arrival) slow() <-chan struct{} {
	if a == nil {
		return nil
	}
	return a.isSlow
}

// next waits for more of the body. It returns none at the end, which may be a failure.
func (a *arrival) next() []byte {
	for a != nil {
		if more := a.take(); len(more) > 0 {
			return more
		}
		select {
		case <-a.grown:
		case <-a.ended:
			return a.take()
		}
	}
	return nil
}

func (a *arrival) take() (more []byte) {
	a.mu.Lock()
	defer a.mu.Unlock()
	more, a.taken = a.soFar[a.taken:], len(a.soFar)
	return more
}

// arriveEarly is arrive for a response whose flight has not landed.
func (d *Driver) arriveEarly(v visit, response *Response) (*wire.Reply, error) {
	f := response.flight
	defer context.AfterFunc(d.ctx, func() { f.cancel(context.Cause(d.ctx)) })()
	reply, err := d.commitResponse(v, response)
	if err != nil || reply.Failure != nil {
		f.cancel(nil)
	}
	<-f.landed
	switch {
	case f.err == nil:
		d.set.noteObstacle(f.response)
	case err == nil && reply.Failure == nil || d.ctx.Err() != nil:
		return nil, d.explain(f.request, f.err)
	}
	return reply, err
}
