// Package recent keeps, in memory, the latest responses that a page's script could read.
package recent

import (
	"io"
	"slices"
	"sync"
)

// The bounds of what is kept.
const (
	MaxBody   = 1 << 20
	MaxBodies = 200
	MaxTotal  = 8 << 20
)

// Response is one that was kept. None of it is cleaned.
type Response struct {
	Seq         uint64 // of its request in the receipt
	Cause       uint64 // the seq of the verb
	Method, URL string
	Status      int
	ContentType string
	Body        []byte
	Whole       bool // Body is all of it
}

// Responses is safe for concurrent use, and its zero value is ready.
type Responses struct {
	mu       sync.Mutex
	kept     []*keeper // oldest first
	size     int
	withheld uint64 // the last verb whose responses are not to be kept
}

// keeper takes in a body as it arrives.
type keeper struct {
	Response
	all          *Responses
	cut, dropped bool
}

// Keep returns where to write a response's body, and to Close once it has all been written.
func (r *Responses) Keep(response Response) io.WriteCloser {
	r.mu.Lock()
	defer r.mu.Unlock()
	k := &keeper{Response: response, all: r, dropped: response.Cause <= r.withheld}
	if !k.dropped {
		r.kept = append(r.kept, k)
		r.makeRoom()
	}
	return k
}

func (k *keeper) Write(data []byte) (int, error) {
	r := k.all
	r.mu.Lock()
	defer r.mu.Unlock()
	if !k.dropped {
		taken := data[:min(len(data), MaxBody-len(k.Body))]
		k.Body, k.cut = append(k.Body, taken...), k.cut || len(taken) < len(data)
		r.size += len(taken)
		r.makeRoom()
	}
	return len(data), nil
}

func (k *keeper) Close() error {
	k.all.mu.Lock()
	defer k.all.mu.Unlock()
	k.Whole = !k.cut
	return nil
}

func (r *Responses) makeRoom() {
	for len(r.kept) > MaxBodies || r.size > MaxTotal {
		r.dropOldest()
	}
}

func (r *Responses) dropOldest() {
	oldest := r.kept[0]
	r.size -= len(oldest.Body)
	oldest.Body, oldest.dropped = nil, true
	r.kept = slices.Delete(r.kept, 0, 1)
}

// Withhold forgets every response, and keeps none that a verb up to that seq is yet to get.
func (r *Responses) Withhold(lastCause uint64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.withheld = lastCause
	for len(r.kept) > 0 {
		r.dropOldest()
	}
}

// Find returns the response to a request, as far as it has come.
func (r *Responses) Find(seq uint64) (Response, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.IndexFunc(r.kept, func(k *keeper) bool { return k.Seq == seq }); i >= 0 {
		return r.kept[i].Response, true
	}
	return Response{}, false
}
