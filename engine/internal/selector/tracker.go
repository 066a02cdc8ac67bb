package selector

import (
	"slices"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/style"
)

// Tracker remembers the answers to tests that depend on other elements in ways that no Route describes,
// such as :has and :invalid. After a change it asks them again, and tells which have come out otherwise.
type Tracker struct {
	answers   [numExtents]map[*dom.Node][]answer
	positions positions
}

// extent is where the changes are that can alter an answer.
type extent uint8

const (
	anywhere extent = iota
	below
	numExtents
)

// watched is a test whose answers are remembered. Its feature is what changes when an answer does.
type watched struct {
	holds   predicate
	feature Key
}

type answer struct {
	test  *watched
	host  *dom.Node
	holds bool
}

func watchedTest(source string, holds predicate, where extent) test {
	w := &watched{holds, keyOf(':', source)}
	return test{feature: w.feature, holds: func(c *Context, n *dom.Node) bool { return c.watch(w, n, where) }}
}

// watchedFor returns a test that depends on a feature of the element itself, and for some elements on more.
func watchedFor(name string, holds predicate, own Key, needsWatching func(*dom.Node) bool) test {
	w := &watched{holds, own}
	return test{feature: own, holds: func(c *Context, n *dom.Node) bool {
		if c.Tracker != nil && needsWatching(n) {
			return c.watch(w, n, anywhere)
		}
		return holds(c, n)
	}}
}

func (c *Context) watch(w *watched, n *dom.Node, where extent) bool {
	holds := w.holds(c, n)
	if t := c.Tracker; t != nil && (where == anywhere || c.anchor == nil) {
		if t.answers[where] == nil {
			t.answers[where] = map[*dom.Node][]answer{}
		}
		given := t.answers[where][n]
		if !slices.ContainsFunc(given, func(a answer) bool { return a.test == w && a.host == c.Host }) {
			t.answers[where][n] = append(given, answer{w, c.Host, holds})
		}
	}
	return holds
}

func (c *Context) mark(parent *dom.Node, mark style.Marks) {
	if c.Tracker != nil && parent != nil {
		parent.Marks |= mark
	}
}

// Forget drops what is known of a node that leaves its place.
func (t *Tracker) Forget(n *dom.Node) {
	for _, answers := range t.answers {
		delete(answers, n)
	}
	t.Reordered(n)
}

// Reordered tells that a node's children have changed other than by an append.
func (t *Tracker) Reordered(parent *dom.Node) { delete(t.positions, parent) }

// WatchesDescendants reports whether any element has been asked a :has that RecheckAround would ask again.
func (t *Tracker) WatchesDescendants() bool { return len(t.answers[below]) > 0 }

// Recheck asks again all that any change can alter. contextOf gives a fresh context for the tree of a host.
func (t *Tracker) Recheck(contextOf func(host *dom.Node) *Context, changed func(*dom.Node, Key)) {
	for n, answers := range t.answers[anywhere] {
		recheck(n, answers, contextOf, changed)
	}
}

// RecheckAround asks again the :has of one element, whose descendants have changed.
func (t *Tracker) RecheckAround(n *dom.Node, contextOf func(host *dom.Node) *Context, changed func(*dom.Node, Key)) {
	recheck(n, t.answers[below][n], contextOf, changed)
}

func recheck(n *dom.Node, answers []answer, contextOf func(*dom.Node) *Context, changed func(*dom.Node, Key)) {
	for i := range answers {
		a := &answers[i]
		if holds := a.test.holds(contextOf(a.host), n); holds != a.holds {
			a.holds = holds
			changed(n, a.test.feature)
		}
	}
}
