package renderer

import (
	"context"
	"errors"
	"sync"
	"time"

	"h5i.dev/h5i/engine"
	"h5i.dev/h5i/renderer/wire"
)

// host is the engine's way to the broker.
type host struct {
	conn    *wire.Conn[wire.Down, wire.Up]
	calls   chan job
	answers chan *wire.Answer
	err     error // why calls was closed
	lastID  uint64
	call    context.Context // of the job in progress

	// The queue has no bound, since an Answer may be behind what waits in it.
	mu      sync.Mutex
	queue   []engine.Delivery
	arrived chan struct{}
}

// job is a call, with the context that its Cancel ends.
type job struct {
	ctx  context.Context
	call *wire.Call
}

func newHost(conn *wire.Conn[wire.Down, wire.Up]) *host {
	return &host{conn: conn, calls: make(chan job, 1), answers: make(chan *wire.Answer, 1), arrived: make(chan struct{}, 1)}
}

func (h *host) listen() {
	defer close(h.calls)
	defer close(h.answers)
	defer close(h.arrived)
	cancel := func() {}
	for {
		var down *wire.Down
		switch down, h.err = h.conn.Receive(); {
		case h.err != nil:
			cancel()
			return
		case down.Call != nil:
			cancel = h.queueCall(down.Call)
		case down.Cancel != nil:
			cancel()
			go h.send(&wire.Up{Stopping: &wire.Stopping{}}) // a full pipe must not stop this end reading
		case down.Answer != nil:
			h.answers <- down.Answer
		case down.Response != nil:
			h.deliver(engine.Delivery{ID: down.Response.ID, Response: fromWireResponse(down.Response)})
		case down.Hold != nil:
			h.deliver(engine.Delivery{ID: down.Hold.ID, Held: &down.Hold.Held})
		case down.Chunk != nil:
			c := down.Chunk
			h.deliver(engine.Delivery{ID: c.ID, Chunk: &engine.Chunk{Data: c.Data, Binary: c.Binary, Last: c.Last, Error: c.Error, CloseCode: c.CloseCode}})
		}
	}
}

func (h *host) queueCall(call *wire.Call) context.CancelFunc {
	ctx, cancel := context.WithCancel(context.Background())
	h.calls <- job{ctx, call}
	return cancel
}

func (h *host) deliver(delivery engine.Delivery) {
	h.mu.Lock()
	h.queue = append(h.queue, delivery)
	h.mu.Unlock()
	select {
	case h.arrived <- struct{}{}:
	default:
	}
}

func (h *host) take() (delivery engine.Delivery, found bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if found = len(h.queue) > 0; found {
		delivery, h.queue[0], h.queue = h.queue[0], engine.Delivery{}, h.queue[1:]
	}
	return delivery, found
}

func (h *host) Receive(wait time.Duration) (engine.Delivery, bool) {
	if delivery, found := h.take(); found || wait <= 0 {
		return delivery, found
	}
	timer := time.NewTimer(wait)
	defer timer.Stop()
	for {
		select {
		case <-timer.C:
			return h.take()
		case <-h.call.Done():
			return h.take()
		case _, open := <-h.arrived:
			if delivery, found := h.take(); found || !open {
				return delivery, found
			}
		}
	}
}

// send drops its error: once the broker has gone, listen ends the renderer.
func (h *host) send(message *wire.Up) { _ = h.conn.Send(message) }

func (h *host) Fetch(request engine.Request) uint64 {
	h.lastID++
	sent := toWireRequest(request)
	sent.ID = h.lastID
	if err := h.conn.Send(&wire.Up{Request: &sent}); errors.Is(err, wire.ErrTooLarge) {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.queue = append(h.queue, engine.Delivery{ID: sent.ID, Response: &engine.Response{Error: err.Error()}})
	}
	return sent.ID
}

func (h *host) Abort(id uint64) { h.send(&wire.Up{Abort: &wire.Abort{ID: id}}) }

func (h *host) Send(id uint64, c engine.Chunk) {
	h.send(&wire.Up{Send: &wire.Chunk{ID: id, Data: c.Data, Binary: c.Binary, Last: c.Last, CloseCode: c.CloseCode}})
}

func (h *host) ask(question *wire.Question) *wire.Answer {
	if h.conn.Send(&wire.Up{Question: question}) == nil {
		if answer := <-h.answers; answer != nil {
			return answer
		}
	}
	return &wire.Answer{}
}

func (h *host) Cookies(url string) string { return h.ask(&wire.Question{CookiesFor: url}).Cookies }

func (h *host) FontNames() []string { return h.ask(&wire.Question{FontNames: true}).FontNames }

func (h *host) FontFile(index int) []byte { return h.ask(&wire.Question{FontFile: &index}).FontFile }

func (h *host) SetCookie(url, cookie string) {
	h.send(&wire.Up{SetCookie: &wire.SetCookie{URL: url, Cookie: cookie}})
}

func (h *host) Storage(area engine.StorageArea) []engine.StorageItem {
	items := h.ask(&wire.Question{Storage: new(wire.StorageArea(area))}).Items
	return convert(items, func(item wire.StorageItem) engine.StorageItem { return engine.StorageItem(item) })
}

func (h *host) Store(change engine.StorageChange) {
	h.send(&wire.Up{Store: &wire.Store{Area: wire.StorageArea(change.Area), Item: wire.StorageItem(change.Item), Remove: change.Remove, Clear: change.Clear}})
}
