package page

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/engine/internal/loop"
	"h5i.dev/h5i/engine/internal/mimetype"
	"h5i.dev/h5i/engine/internal/resource"
)

const (
	// longPoll is how long a script's own request keeps a verb waiting.
	longPoll = 2 * time.Second
	// streamLull is how long an open socket or event stream is given to say
	// more, after it was opened or last used.
	streamLull = 50 * time.Millisecond
	// slowResource is how long a stylesheet, script or frame keeps a verb waiting.
	slowResource = 15 * time.Second
	// slowForeign is how long another site's frame or script does, if the page can be read without it.
	slowForeign = 3 * time.Second
)

// Transfer is a request that is under way.
type Transfer struct {
	id         uint64
	frame      *Frame
	url        string
	cause      loop.Cause
	kind       resource.Destination
	awaitUntil time.Time
	reprieve   time.Duration // how much longer it is awaited if the page cannot be read without it
	endless    bool          // a socket or event stream that has been answered
	onResponse func(*resource.Response)
	onChunk    func(*resource.Chunk)
	answered   bool
	ended      bool
}

// network tracks the page's open requests for the loop.
type network struct {
	host Host
	loop *loop.Loop
	open map[uint64]*Transfer
	// steadfast has script's requests awaited however long they take, so that the clock cannot jump to their timeouts.
	steadfast bool
	held      []Delivery // what arrived while script was blocked on one request
	// awaitUntil is the latest of the open transfers' own, or zero if it has
	// to be worked out again.
	awaitUntil time.Time
}

func (n *network) Patience() time.Duration {
	if n.steadfast && n.hasCall() {
		return slowResource
	}
	if n.awaitUntil.IsZero() {
		for _, transfer := range n.open {
			if transfer.awaitUntil.After(n.awaitUntil) {
				n.awaitUntil = transfer.awaitUntil
			}
		}
	}
	if left := n.loop.Until(n.awaitUntil); left > 0 || !n.extendNeeded() {
		return max(0, left)
	}
	return n.Patience()
}

// hasCall reports whether script is waiting for the answer to a request of its own.
func (n *network) hasCall() bool {
	for _, t := range n.open {
		if t.kind == resource.ForData && !t.endless {
			return true
		}
	}
	return false
}

func (n *network) await(t *Transfer, patience time.Duration) {
	t.awaitUntil, n.awaitUntil = n.loop.Clock().Add(patience), time.Time{}
}

func (n *network) end(t *Transfer) {
	t.ended, n.awaitUntil = true, time.Time{}
	delete(n.open, t.id)
}

func (n *network) receive(wait time.Duration) (delivery Delivery, arrived bool) {
	if len(n.held) == 0 {
		return n.host.Receive(wait)
	}
	delivery, n.held = n.held[0], n.held[1:]
	return delivery, true
}

// FetchNow makes a request, and lets nothing else happen until it is answered.
func (f *Frame) FetchNow(request resource.Request) *resource.Response {
	p := f.Page
	if response := f.localResponse(request); response != nil {
		return response
	}
	for id := f.fetch(request); ; {
		delivery, arrived := p.Host.Receive(p.Loop.Until(p.deadline))
		switch {
		case !arrived:
			p.Host.Abort(id)
			return &resource.Response{Error: "the verb ran out of time"}
		case delivery.ID == id && delivery.Response != nil:
			return delivery.Response
		}
		p.network.held = append(p.network.held, delivery)
	}
}

func (n *network) Deliver(wait time.Duration) bool {
	delivery, arrived := n.receive(wait)
	t := n.open[delivery.ID]
	switch response, chunk := delivery.Response, delivery.Chunk; {
	case !arrived || t == nil:
	case delivery.Held != nil && *delivery.Held:
		t.reprieve = 0
		n.await(t, 0)
	case delivery.Held != nil:
		n.await(t, slowResource)
	case response != nil:
		t.answered = true
		if !response.Streaming {
			n.end(t)
		} else if response.Status == 101 || isEventStream(response) {
			t.endless = true
			n.await(t, streamLull)
		}
		t.noteIfMissing(response)
		t.frame.Page.Loop.Within(t.cause, func() { t.onResponse(response) })
	case chunk != nil && t.onChunk != nil:
		if chunk.Last {
			n.end(t)
		}
		if t.endless { // the server speaks when it likes
			t.cause = t.cause.ByItself()
		}
		t.frame.Page.Loop.Within(t.cause, func() { t.onChunk(chunk) })
	}
	return arrived
}

// unanswered returns the URL of a page's open request that is not a stream, or "".
func (n *network) unanswered(p *Page) (url string) {
	var first uint64
	for id, transfer := range n.open {
		if transfer.frame.Page == p && !transfer.endless && (first == 0 || id < first) {
			first, url = id, transfer.url
		}
	}
	return url
}

// Fetch starts a request that does not hold up the frame's load. The callbacks
// run later, as tasks. onChunk is needed only with request.Stream.
func (f *Frame) Fetch(request resource.Request, onResponse func(*resource.Response), onChunk func(*resource.Chunk)) *Transfer {
	p := f.Page
	t := &Transfer{frame: f, url: request.URL, cause: p.Loop.Cause(), onResponse: onResponse, onChunk: onChunk, ended: f.Discarded}
	t.kind = request.Destination
	if t.ended {
		return t
	}
	if response := f.localResponse(request); response != nil {
		f.Post(func() {
			if !t.ended {
				t.ended = true
				onResponse(response)
			}
		})
		return t
	}
	t.id = f.fetch(request)
	p.network.open[t.id] = t
	switch {
	case request.Destination == resource.ForData || request.Destination == resource.ForWebSocket:
		p.network.await(t, longPoll)
	case t.isForeign():
		t.reprieve = slowResource - slowForeign
		p.network.await(t, slowForeign)
	default:
		p.network.await(t, slowResource)
	}
	return t
}

// complete fills in what a request leaves to its document.
func (f *Frame) complete(request resource.Request) resource.Request {
	request.Method = cmp.Or(request.Method, "GET")
	request.Origin = cmp.Or(request.Origin, f.Doc.Origin)
	request.Referrer = cmp.Or(request.Referrer, f.webURL())
	request.ReferrerPolicy = cmp.Or(request.ReferrerPolicy, f.Doc.ReferrerPolicy)
	request.By = f.Page.Loop.Cause()
	request.UpgradeInsecure = request.UpgradeInsecure || f.upgradesInsecure()
	return request
}

// Abort ends a transfer, whose callbacks then never run. It may be nil or over.
func (t *Transfer) Abort() {
	if t == nil || t.ended {
		return
	}
	t.frame.Page.network.end(t)
	if t.id != 0 {
		t.frame.Page.Host.Abort(t.id)
	}
}

// failRequests ends those of a frame that are still unanswered, each with a network error.
func (f *Frame) failRequests() {
	open := f.Page.network.open
	for _, id := range slices.Sorted(maps.Keys(open)) {
		if t := open[id]; t.frame == f && !t.answered {
			t.Abort()
			f.Post(func() { t.onResponse(&resource.Response{Error: "the document stopped loading"}) })
		}
	}
}

// Send writes to a transfer that is a WebSocket.
func (t *Transfer) Send(chunk resource.Chunk) {
	if !t.ended {
		chunk.By = t.frame.Page.Loop.Cause()
		t.frame.Page.Host.Send(t.id, chunk)
		t.frame.Page.network.await(t, streamLull)
	}
}

func schemeOf(url string) string {
	scheme, _, _ := strings.Cut(url, ":")
	return scheme
}

func withoutFragment(url string) string {
	url, _, _ = strings.Cut(url, "#")
	return url
}

func isAboutBlank(url string) bool {
	url, _, _ = strings.Cut(withoutFragment(url), "?")
	return url == "about:blank"
}

func isEventStream(response *resource.Response) bool {
	kind, _ := mimetype.Parse(response.Headers.Get("content-type"))
	return kind.Essence == "text/event-stream"
}
