package tab

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"

	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// maxFailures of one document's requests are kept for a reply to point to.
const maxFailures = 200

var documentSerial atomic.Uint64

// document is the network side of what a tab shows: a top document and its frames.
type document struct {
	tab      *Tab
	renderer *renderer
	serial   uint64
	top      *policy.URL
	requests *fetch.Page
	abandon  context.CancelFunc

	mu       sync.Mutex
	failures map[uint64]*verb.Error // by the renderer's request ID, since the present verb began
}

// serve answers a renderer's requests for a new document, until that is abandoned.
func (t *Tab) serve(r *renderer, top *policy.URL, start func(fetch.Hooks) *fetch.Page) *document {
	s := t.set
	ctx, cancel := context.WithCancel(r.alive)
	d := &document{tab: t, renderer: r, serial: documentSerial.Add(1), top: top, abandon: cancel}
	send := func(message *wire.Down) error { return r.link.Deliver(ctx, message) }
	if s.inspector != nil {
		send = r.push
	}
	d.requests = start(fetch.Hooks{
		Send: send, Tap: func(request *wire.Request) fetch.Tap { return d.tab.tap(request) },
		Failed: d.requestFailed, Download: d.saveFrameDownload, Waiter: d,
	})
	s.Work.Add(1)
	context.AfterFunc(ctx, func() {
		defer s.Work.Done()
		d.requests.Close()
		d.requests.Wait()
	})
	return d
}

// Held tells the renderer that no verb should wait for a request.
func (d *document) Held(id uint64, _ error) { d.renderer.link.Tell(&wire.Hold{ID: id, Held: true}) }

// Released tells it that the request is worth waiting for again.
func (d *document) Released(id uint64) { d.renderer.link.Tell(&wire.Hold{ID: id}) }

// requestFailed hears of the failure of a request that the renderer made.
func (d *document) requestFailed(request *wire.Request, err *fetch.Error) {
	s := d.tab.set
	switch {
	case err.Kind == fetch.ReceiptUnwritable:
		s.tell(feed.Fatal{Failure: d.tab.explain(request, err)})
	case err.Refusal != nil && err.Refusal.Flag != "":
		s.tell(feed.HostRefused{Refusal: err.Refusal})
	case err.Kind == fetch.Limit || err.Kind == fetch.Refused:
		s.note("a request of the page was stopped: %s", safetext.Clip(s.Clean.Record(err.Delivered+err.Message), 400))
	}
	if request.Destination == wire.ForFrame {
		d.keepFailure(request.ID, d.tab.explain(request, err))
	}
}

func (d *document) keepFailure(id uint64, failure *verb.Error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.failures == nil {
		d.failures = map[uint64]*verb.Error{}
	}
	if len(d.failures) < maxFailures {
		d.failures[id] = failure
	}
}

// failure returns the broker's own account of why a frame's request failed, or nil.
func (d *document) failure(id uint64) *verb.Error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.failures[id]
}

func (d *document) forgetFailures() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.failures = nil
}

// explain turns a request's failure into a verb's, with the way past a refusal.
func (t *Tab) explain(request *wire.Request, err *fetch.Error) *verb.Error {
	s := t.set
	failure := verb.Errorf(verb.Code(err.Kind), "%s", s.Clean.Record(err.Delivered+err.Message))
	if own, ok := errors.AsType[*verb.Error](err); ok && err.Kind == fetch.Refused {
		failure.Code = own.Code
	}
	if err.Refusal == nil || err.Refusal.Flag == "" {
		return failure
	}
	address, isNavigation := t.Address(), request.Destination == wire.ForDocument
	// Opening a form's address would not send the form, and a frame's would leave its page.
	if wanted, err := policy.Parse(request.URL); err == nil && isNavigation && request.Method != http.MethodPost {
		address = s.Clean.URL(wanted)
	}
	return s.Plan.Hints().Admit(failure, err.Refusal, address, isNavigation && t.Location() != nil)
}
