package fetch

import (
	"context"
	"errors"
	"io"
	"maps"
	"sync"
	"sync/atomic"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/prime"
)

const (
	maxOpenRequests = 4096
	heldBodies      = 4 // what a page's unfinished bodies may hold together, in multiples of MaxBody
	chunkSize       = 32 << 10
)

// Hooks join a Page to its session. They are called concurrently.
type Hooks struct {
	// Send passes a message to the renderer, and may block.
	Send func(*wire.Down) error
	// Failed, if set, hears of a request's failure before the renderer does.
	Failed func(request *wire.Request, err *Error)
	// Download, if set, sees each response for a frame. If it is a download, it
	// saves Body and returns true, and the frame keeps its document.
	Download func(*Response) (saved bool, err error)
	// Waiter hears of each request that is held for a person.
	Waiter Waiter
	// Tap, if set, may give each request one.
	Tap func(*wire.Request) Tap
}

// Page answers the requests of one committed top-level document and its
// frames: subresources, streams and WebSockets. It is safe for concurrent use.
type Page struct {
	client  *Client
	top     *policy.URL
	hooks   Hooks
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
	held    atomic.Int64

	mu      sync.Mutex
	origins map[string]bool // of the documents that the broker has delivered
	open    map[uint64]*job
}

// job is a request that has not ended.
type job struct {
	cancel context.CancelFunc
	outbox *outbox // for a WebSocket
}

// NewPage starts serving the document that was committed at top.
func (c *Client) NewPage(top *policy.URL, hooks Hooks) *Page {
	p := &Page{client: c, top: top, hooks: hooks, origins: map[string]bool{"null": true, top.Origin(): true}, open: map[uint64]*job{}}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	return p
}

// NewWindow starts serving an empty window that a page has opened, which stands in for it on the network.
func (p *Page) NewWindow(hooks Hooks) *Page {
	window := p.client.NewPage(p.top, hooks)
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.Copy(window.origins, p.origins)
	return window
}

// Delivered reports whether the page or one of its frames has an origin. The
// renderer may speak for no other, in navigations, cookies or storage.
func (p *Page) Delivered(origin string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.origins[origin]
}

// Start takes a request from the renderer, caused by the verb with that seq,
// and answers it in the background.
func (p *Page) Start(request *wire.Request, cause uint64) {
	h := p.client.newHop(&Request{Request: *request, Cause: cause, Top: p.top, Waiter: p.hooks.Waiter})
	ctx, cancel := context.WithCancel(p.ctx)
	j := &job{cancel: cancel}
	if h.Destination == wire.ForWebSocket {
		j.outbox = newOutbox(cause)
	}
	p.mu.Lock()
	crowded := len(p.open) >= maxOpenRequests || p.open[request.ID] != nil
	switch {
	case p.ctx.Err() != nil:
		p.mu.Unlock()
		cancel()
		return
	case crowded:
		h.fault = policy.Refusef("the page has over %d requests open, or two with one number", maxOpenRequests)
	case h.Destination == wire.ForDocument:
		h.fault = policy.Refusef("only a navigation can replace the page")
	case request.Origin != "" && !p.origins[request.Origin]:
		h.fault = policy.Refusef("the request claims the origin %.200q, and the page has no document from there", request.Origin)
	}
	if !crowded {
		p.open[request.ID] = j
	}
	p.running.Add(1)
	p.mu.Unlock()
	run := func() {
		prime.Stack()
		defer p.running.Done()
		defer cancel()
		p.run(ctx, request, h, j)
	}
	if crowded {
		run() // a flood then waits for the disk, and piles up no goroutines
	} else {
		go run()
	}
}

func (p *Page) run(ctx context.Context, request *wire.Request, h *hop, j *job) {
	if p.hooks.Tap != nil && j.outbox == nil && h.Destination != wire.ForDocument {
		h.Tap = p.hooks.Tap(request)
	}
	h.unheard = new(unheard)
	defer h.unheard.release()
	var err error
	if j.outbox != nil {
		err = p.runSocket(ctx, request, h, j.outbox)
	} else {
		err = p.answer(ctx, request, h)
	}
	if err != nil {
		failure := p.failed(ctx, request, h, err)
		p.send(&wire.Down{Response: &wire.Response{ID: request.ID, Error: failure, Refused: isKind(err, Refused)}})
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.open[request.ID] == j {
		delete(p.open, request.ID)
	}
}

func isKind(err error, kind Kind) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Kind == kind
}

// failed tells the session of a failure, and returns it as the renderer may hear it.
func (p *Page) failed(ctx context.Context, request *wire.Request, h *hop, err error) string {
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		failure = &Error{Kind: Network, Message: err.Error(), URL: h.url, cause: err}
	}
	if p.hooks.Failed != nil && (ctx.Err() == nil || failure.Kind != Network) {
		p.hooks.Failed(request, failure)
	}
	h.unheard.release()
	return p.client.config.Secrets.Scrub(failure.Message)
}

func (p *Page) send(message *wire.Down) bool {
	return p.ctx.Err() == nil && p.hooks.Send(message) == nil
}

// answer sends the response, or returns why there is none.
func (p *Page) answer(ctx context.Context, request *wire.Request, h *hop) error {
	response, err := p.client.do(ctx, h)
	if err != nil {
		return err
	}
	defer response.Body.Close() //nolint:errcheck // it never fails
	head := response.head(request)
	if h.Destination == wire.ForFrame && p.hooks.Download != nil {
		if head.Downloaded, err = p.hooks.Download(response); err != nil {
			return err
		}
	}
	if h.Destination == wire.ForFrame && !head.Downloaded {
		p.mu.Lock()
		p.origins[response.URL.Origin()] = true
		p.mu.Unlock()
	}
	switch {
	case head.Downloaded:
		_ = response.Body.Close()
	case request.Stream:
		head.Streaming = true
		p.stream(ctx, request, h, head, response.Body)
		return nil
	default:
		response.body.held = &p.held
		defer func() { p.held.Add(-response.body.read) }()
		if head.Body, err = response.Bytes(); err != nil {
			return err
		}
	}
	if len(head.Body) > wire.MaxMessage-maxResponseHead*4 {
		return errorf(Limit, h.url, "the response is over %d MB, which is all that a renderer can take", wire.MaxMessage>>20)
	}
	p.send(&wire.Down{Response: head})
	return nil
}

func (p *Page) stream(ctx context.Context, request *wire.Request, h *hop, head *wire.Response, body io.Reader) {
	buffer := make([]byte, chunkSize)
	for more := p.send(&wire.Down{Response: head}); more; {
		n, err := body.Read(buffer)
		chunk := &wire.Chunk{ID: request.ID, Data: append([]byte(nil), buffer[:n]...), Last: err != nil}
		if _, failed := errors.AsType[*Error](err); failed {
			chunk.Error = p.failed(ctx, request, h, err)
		}
		more = (n == 0 && !chunk.Last || p.send(&wire.Down{Chunk: chunk})) && !chunk.Last
	}
}

// Abort ends a request that the renderer no longer wants.
func (p *Page) Abort(id uint64) {
	if j := p.job(id); j != nil {
		j.cancel()
	}
}

// Message queues what the page sends on a WebSocket, or with Last its closing.
func (p *Page) Message(chunk *wire.Chunk, cause uint64) {
	if j := p.job(chunk.ID); j != nil && j.outbox != nil && !j.outbox.put(chunk, cause, p.client.config.MaxBody) {
		j.cancel() // browsers too close a socket whose buffer is full
	}
}

func (p *Page) job(id uint64) *job {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.open[id]
}

// Close abandons the page's requests, and sends the renderer no more. It does not block.
func (p *Page) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cancel()
}

// Wait returns, after Close, once every request's end is recorded. No call of
// Hooks.Send may still be blocked.
func (p *Page) Wait() { p.running.Wait() }
