// Package tab holds pages: each tab's history and navigation, and the renderers that show
// them. It believes nothing that a renderer says, and tells of all that happens on the feed.
package tab

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"h5i.dev/h5i/broker/internal/clean"
	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/jar"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/webstorage"
	"h5i.dev/h5i/receipt"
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
	cause     atomic.Uint64 // the verb that last drove it, which hears of all that its pages do
	downloads atomic.Int32  // begun since then
	resized   atomic.Pointer[[2]int]
	stopWatch func() bool
	inspector Inspector // nil unless a client of the DevTools protocol drives it

	// Only the Driver touches these.
	nextRef int
	watched *Tab    // the last that was drawn for a person
	left    *Tab    // the agent's, if another became current under the live view, until the agent has been told
	chores  []chore // what pages have asked of windows, and is yet to be done

	mu         sync.Mutex
	tabs       []*Tab // oldest first; never empty
	current    *Tab
	newborn    []*Tab // opened during the call in progress
	lastID     int
	started    int  // renderers, so far
	opened     int  // windows, since the present verb began
	byUser     bool // that verb stands for a person's own action
	managed    bool // the user has chosen among the tabs, and so knows that there are several
	renderers  []*renderer
	spare      *renderer // started ahead of need, and as yet given nothing
	lost       string    // why there is no page any more
	unreported string    // the loss of the tab that was current, until a verb has been told
	untold     []string  // those of other tabs, likewise
	remains    []*Tab    // lost, and yet to be cleared away by a Driver
	saved      []File    // downloads, oldest first
	closed     bool
}

// NewSet returns a set with one empty tab. It closes when the session ends, if not before.
func NewSet(services *Services) *Set {
	s := &Set{Services: services, nextRef: 1}
	s.current = s.addTab()
	// It is the first tab's session storage that is kept, and restored.
	s.current.sessionStorage = services.Storage
	s.stopWatch = context.AfterFunc(services.Alive, s.stopRenderers)
	return s
}

// addTab returns a tab in a family of its own. The caller holds the lock.
func (s *Set) addTab() *Tab {
	s.lastID++
	t := &Tab{set: s, id: s.lastID, family: s.lastID, sessionStorage: new(webstorage.Storage)}
	s.tabs = append(s.tabs, t)
	return t
}

// byID returns an open tab, or nil. The caller holds the lock.
func (s *Set) byID(id int) *Tab {
	if i := slices.IndexFunc(s.tabs, func(t *Tab) bool { return t.id == id }); i >= 0 {
		return s.tabs[i]
	}
	return nil
}

func (s *Set) find(id int) *Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byID(id)
}

func (s *Set) all() []*Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.tabs)
}

// unlist takes out a tab that is not the last. If it was current, its opener is, or else the latest. The caller holds the lock.
func (s *Set) unlist(t *Tab) {
	s.tabs = slices.DeleteFunc(s.tabs, func(other *Tab) bool { return other == t })
	if s.current == t {
		s.current = cmp.Or(s.byID(t.opener), s.tabs[len(s.tabs)-1])
	}
}

// Close ends the renderers.
func (s *Set) Close() {
	s.stopWatch()
	s.stopRenderers()
}

func (s *Set) stopRenderers() {
	s.mu.Lock()
	s.closed = true
	renderers := append(slices.Clone(s.renderers), s.spare)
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
