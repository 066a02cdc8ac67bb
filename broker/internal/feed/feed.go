// Package feed is the one way in which a session tells what happens in it. A verb's
// answer, the live view and verify all listen; no publisher knows of any of them.
package feed

import (
	"slices"
	"sync"
)

// Feed passes each event to those who listen. It is safe for concurrent use, and its zero value is ready.
type Feed struct {
	mu        sync.Mutex
	listeners []*Listener // replaced, never changed, so that Publish need not hold mu
}

// Listener hears of an event and of its cause, the seq of a verb in the receipt.
// It is called on the publisher's goroutine, so it must be quick and safe for concurrent use.
type Listener func(cause uint64, event Event)

// Listen adds a listener until stop is called.
func (f *Feed) Listen(listener Listener) (stop func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.listeners = append(slices.Clip(f.listeners), &listener)
	return func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.listeners = slices.DeleteFunc(slices.Clone(f.listeners), func(other *Listener) bool { return other == &listener })
	}
}

// Publish returns once every listener has heard.
func (f *Feed) Publish(cause uint64, event Event) {
	f.mu.Lock()
	listeners := f.listeners
	f.mu.Unlock()
	for _, listener := range listeners {
		(*listener)(cause, event)
	}
}
