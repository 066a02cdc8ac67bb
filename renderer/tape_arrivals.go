package renderer

import (
	"slices"
	"time"

	"h5i.dev/h5i/engine"
	"h5i.dev/h5i/renderer/wire"
)

const (
	// dueWithin is how long a replay waits for what came next in the recording. It is read from a disk, so it comes soon or never.
	dueWithin = 5 * time.Second
	// restWithin is how long it waits for the rest of a piece, which scrubbing may have shortened.
	restWithin = 250 * time.Millisecond
)

// arrivals is the order in which a call was handed its responses.
type arrivals struct {
	entries []int64 // as on a wire.Tape
	misses  int64   // since the last arrival
	strayed bool    // the page has not asked for what came next, so the rest of the tape does not fit it
	sockets map[uint64]bool
}

// arrival is one entry of a tape.
type arrival struct {
	id         uint64
	kind, size int64
}

func (a *arrivals) begin(entries []int64) { *a = arrivals{entries: entries, sockets: a.sockets} }

func arrivalOf(d engine.Delivery) arrival {
	switch {
	case d.Held != nil:
		return arrival{id: d.ID, kind: wire.HoldArrived}
	case d.Chunk == nil:
		return arrival{id: d.ID, kind: wire.ResponseArrived}
	case d.Chunk.Last:
		return arrival{id: d.ID, kind: wire.LastPieceArrived}
	}
	return arrival{id: d.ID, kind: wire.PieceArrived, size: int64(len(d.Chunk.Data))}
}

func (h *host) receiveTaped(wait time.Duration) (engine.Delivery, bool) {
	a := &h.tape.arrivals
	if h.tape.playing {
		return h.playArrival(wait)
	}
	delivery, arrived := h.await(wait, anyDelivery)
	if !arrived {
		a.misses++
		return delivery, false
	}
	entry := arrivalOf(delivery)
	a.entries = append(a.entries, a.misses, int64(entry.id), entry.kind, entry.size) //nolint:gosec // IDs count from 1
	a.misses = 0
	return delivery, true
}

// playArrival waits for no time that passed in the recording, since the taped clock passes it at once.
func (h *host) playArrival(wait time.Duration) (engine.Delivery, bool) {
	a := &h.tape.arrivals
	hasNext := len(a.entries) >= 4
	isLate := h.tape.clock.hasRunOut()
	switch {
	case a.strayed || isLate && !hasNext:
		return h.await(wait, anyDelivery)
	case !hasNext || a.misses < a.entries[0] && !isLate:
		a.misses++
		return engine.Delivery{}, false
	}
	next := arrival{id: uint64(a.entries[1]), kind: a.entries[2], size: a.entries[3]} //nolint:gosec // a wrong one matches nothing
	a.entries, a.misses = a.entries[4:], 0
	if next.id <= h.lastID {
		if delivery, arrived := h.awaitArrival(next); arrived {
			return delivery, true
		}
	}
	a.strayed = true
	h.tape.clock.runs, h.tape.clock.left = nil, 0 // or the waits that follow would pass before anything could come
	return h.await(wait, anyDelivery)
}

func (h *host) awaitArrival(next arrival) (engine.Delivery, bool) {
	isItsOwn := func(d engine.Delivery) bool { return d.ID == next.id }
	delivery, arrived := h.await(dueWithin, isItsOwn)
	if !arrived || delivery.Chunk == nil || h.tape.arrivals.sockets[next.id] {
		return delivery, arrived
	}
	// A body is read in other pieces from a disk than from a network.
	piece := *delivery.Chunk
	piece.Data = slices.Clip(piece.Data)
	for !piece.Last && (next.kind == wire.LastPieceArrived || int64(len(piece.Data)) < next.size) {
		more, arrived := h.await(restWithin, isItsOwn)
		if !arrived || more.Chunk == nil {
			break
		}
		piece.Data, piece.Last, piece.Error = append(piece.Data, more.Chunk.Data...), more.Chunk.Last, more.Chunk.Error
	}
	if next.kind == wire.PieceArrived && (piece.Last || int64(len(piece.Data)) > next.size) {
		cut := max(0, min(next.size, int64(len(piece.Data))))
		rest := piece
		rest.Data = piece.Data[cut:]
		h.putBack(engine.Delivery{ID: next.id, Chunk: &rest})
		piece = engine.Chunk{Data: piece.Data[:cut:cut]}
	}
	return engine.Delivery{ID: next.id, Chunk: &piece}, true
}

func (h *host) putBack(delivery engine.Delivery) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.queue = slices.Insert(h.queue, 0, delivery)
}
