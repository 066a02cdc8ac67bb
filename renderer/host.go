package renderer

import (
	"context"
	"slices"
	"sync"
	"time"

	"h5i.dev/h5i/engine"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/prime"
)

// host is the renderer's end of the pipe.
type host struct {
	conn    *wire.Conn[wire.Down, wire.Up]
	calls   chan job
	answers chan *wire.Answer
	err     error // why calls was closed
	lastID  uint64
	call    context.Context // of the job in progress
	tape    *tape           // nil unless the session is recorded or replayed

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
	prime.Stack()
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

func anyDelivery(engine.Delivery) bool { return true }

// take removes the first delivery that is wanted.
func (h *host) take(wanted func(engine.Delivery) bool) (delivery engine.Delivery, found bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	i := slices.IndexFunc(h.queue, wanted)
	if i < 0 {
		return delivery, false
	}
	delivery = h.queue[i]
	copy(h.queue[1:], h.queue[:i])
	h.queue[0], h.queue = engine.Delivery{}, h.queue[1:]
	return delivery, true
}

func (h *host) Receive(wait time.Duration) (engine.Delivery, bool) {
	if h.tape != nil {
		return h.receiveTaped(wait)
	}
	return h.await(wait, anyDelivery)
}

// Sources is nil unless the session is recorded or replayed.
func (h *host) Sources() engine.Sources {
	if h.tape == nil {
		return nil
	}
	return h.tape
}

func (h *host) await(wait time.Duration, wanted func(engine.Delivery) bool) (engine.Delivery, bool) {
	if delivery, found := h.take(wanted); found || wait <= 0 {
		return delivery, found
	}
	timer := time.NewTimer(wait)
	defer timer.Stop()
	for {
		select {
		case <-timer.C:
			return h.take(wanted)
		case <-h.call.Done():
			return h.take(wanted)
		case _, open := <-h.arrived:
			if delivery, found := h.take(wanted); found || !open {
				return delivery, found
			}
		}
	}
}

// send drops its error: once the broker has gone, listen ends the renderer.
func (h *host) send(message *wire.Up) { _ = h.conn.Send(message) }
