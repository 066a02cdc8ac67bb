// Package tab holds pages: each tab's history and navigation, and the renderers that show
// them. It believes nothing that a renderer says, and tells of all that happens on the feed.
package tab

import (
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"h5i.dev/h5i/broker/internal/clean"
	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/jar"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/webstorage"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
)

// Services are all of a session that its tabs may touch.
type Services struct {
	Plan    *plan.Plan
	Network *fetch.Client
	Jar     *jar.Jar
	Storage *webstorage.Storage
	Clean   clean.Cleaner
	Feed    *feed.Feed
	// Record appends to the receipt. Its error is a verb's failure.
	Record func(receipt.Event) error
	// Serve is a renderer's loop, for a plan that runs it inside the broker.
	Serve func(io.Reader, io.Writer) error
	// Alive ends when the session starts to.
	Alive context.Context
	// Work counts all that may still append to the receipt.
	Work *sync.WaitGroup
}

// Set is the tabs that one agent drives, and their renderers. A session has one, and read
// has one for each URL. One Driver at a time may use it; its own methods are for anyone.
type Set struct {
	*Services
	cause     atomic.Uint64 // the verb that last drove it, which answers for all that its pages do
	downloads atomic.Int32  // begun since then
	stopWatch func() bool

	// Only the Driver touches these.
	nextRef int
	flight  *Flight      // a request that is held for approval
	typed   []wire.Typed // by a person, and not yet concealed

	mu      sync.Mutex
	current *Tab
	spare   *renderer // started ahead of need, and as yet given nothing
	lost    string    // why there is no page any more
	closed  bool
}

// NewSet returns a set with one empty tab. It closes when the session ends, if not before.
func NewSet(services *Services) *Set {
	s := &Set{Services: services, nextRef: 1}
	s.current = &Tab{set: s}
	s.stopWatch = context.AfterFunc(services.Alive, s.stopRenderers)
	return s
}

// Close ends the renderers.
func (s *Set) Close() {
	s.stopWatch()
	s.stopRenderers()
}

func (s *Set) stopRenderers() {
	s.mu.Lock()
	s.closed = true
	renderers := []*renderer{s.current.renderer, s.spare}
	s.mu.Unlock()
	for _, r := range renderers {
		if r != nil {
			r.stop()
		}
	}
}

// Current returns the tab that verbs act on.
func (s *Set) Current() *Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

// Loss returns why the set has no renderer left, or "".
func (s *Set) Loss() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.lost
}

// tell publishes an event under the verb that last drove the set.
func (s *Set) tell(event feed.Event) { s.Feed.Publish(s.cause.Load(), event) }

// note adds a caveat in h5i's own words to that verb's answer.
func (s *Set) note(format string, values ...any) {
	s.tell(feed.Noted{Text: s.Clean.Line(fmt.Sprintf(format, values...))})
}
