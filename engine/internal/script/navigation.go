package script

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/resource"
)

func navigationInterfaces() map[string]func(members) {
	return map[string]func(members){
		"Navigation < EventTarget":             of((*realm).defineNavigation),
		"NavigationHistoryEntry < EventTarget": of((*realm).defineHistoryEntry),
		"NavigationDestination":                of((*realm).defineDestination),
		"NavigationTransition":                 defineData("navigationType from to committed finished"),
		"NavigationPrecommitController":        of((*realm).definePrecommitController),
		"ViewTransition":                       of((*realm).defineViewTransition),
		"ViewTransitionTypeSet":                of((*realm).defineViewTransitionTypes),
	}
}

// navigationAPI is https://html.spec.whatwg.org/#navigation-interface. A page that never asks for it has none.
type navigationAPI struct {
	eventTarget
	entries    map[*page.SessionEntry]*historyEntry
	ongoing    *interception             // of the latest navigate event, until it has finished
	upcoming   *methodTracker            // of a navigate or reload that has not fired its event
	traversals map[string]*methodTracker // by key, likewise
	transition Value
}

// methodTracker is https://html.spec.whatwg.org/#navigation-api-method-tracker.
type methodTracker struct {
	info                Value
	committed, finished promise
	entry               Value // that it committed to
}

func (r *realm) navigationAPI() *navigationAPI {
	if r.navigations == nil {
		r.navigations = &navigationAPI{entries: map[*page.SessionEntry]*historyEntry{}, traversals: map[string]*methodTracker{}}
		r.wrap("Navigation", r.navigations)
	}
	return r.navigations
}

func (r *realm) newTracker(info Value) *methodTracker {
	t := &methodTracker{info: info, committed: r.newPromise(), finished: r.newPromise()}
	t.finished.markHandled()
	return t
}

func (t *methodTracker) result() Value {
	return t.committed.r.record(field{"committed", t.committed.value()}, field{"finished", t.finished.value()})
}

func (t *methodTracker) reject(reason Value) {
	t.committed.reject(reason)
	t.finished.reject(reason)
}

// tracked runs a method whose exceptions go into its two promises.
func (r *realm) tracked(options dictionary, start func(*methodTracker) *methodTracker) Value {
	t := r.newTracker(options.get("info"))
	thrown := r.vm.Try(func() {
		if r.frame.Discarded || r.frame.IsUnloading() {
			r.throw("InvalidStateError", "the document is no longer shown")
		}
		t = start(t)
	})
	if thrown != nil {
		t.reject(thrown.Value())
	}
	return t.result()
}

// begin starts a navigation that is no traversal, and aborts it if nothing came of it.
func (n *navigationAPI) begin(t *methodTracker, navigation page.Navigation) *methodTracker {
	r := n.r
	if r.frame.Entries() != nil {
		n.upcoming = t
	}
	r.frame.Navigate(r.frame, navigation)
	if n.upcoming == t {
		n.upcoming = nil
		r.throw("AbortError", "the navigation was not started")
	}
	return t
}

func (r *realm) appStateOf(options dictionary) []byte {
	if state := options.get("state"); state != undefined {
		return r.capture(state, undefined).encode()
	}
	return nil
}

func (r *realm) reviveAppState(encoded []byte) Value {
	if encoded == nil {
		return undefined
	}
	return r.revive(decodeClone(encoded))
}

// keyword reads a member of options that is one of an enumeration, whose first value is the default.
func (r *realm) keyword(options dictionary, name string, values ...string) string {
	value := options.strOr(name, values[0])
	if !slices.Contains(values, value) {
		r.throwType("'%s' is not a value of %s", value, name)
	}
	return value
}

func (n *navigationAPI) navigate(a args) Value {
	r, ref, options := n.r, a.str(0), n.r.expectOptions(a.at(1))
	history := r.keyword(options, "history", "auto", "push", "replace")
	return r.tracked(options, func(t *methodTracker) *methodTracker {
		url := r.resolve(ref, "SyntaxError")
		if isScriptURL(url) || history == "push" && r.frame.IsInitial() {
			r.throw("NotSupportedError", "a javascript: URL, or a push in a frame's first document, is no navigation")
		}
		return n.begin(t, page.Navigation{Request: resource.Request{URL: url}, AppState: r.appStateOf(options),
			Replace: history == "replace" || history == "auto" && url == r.doc.URL, MustPush: history == "push"})
	})
}

func (n *navigationAPI) reload(a args) Value {
	r, options := n.r, n.r.expectOptions(a.at(0))
	return r.tracked(options, func(t *methodTracker) *methodTracker {
		return n.begin(t, page.Navigation{Request: resource.Request{URL: r.doc.URL}, Reload: true, AppState: r.appStateOf(options)})
	})
}

// traverse is https://html.spec.whatwg.org/#performing-a-navigation-api-traversal, to the entry that choose gives the index of.
func (n *navigationAPI) traverse(options Value, choose func(entries []*page.SessionEntry, current int) int) Value {
	r := n.r
	return r.tracked(r.expectOptions(options), func(t *methodTracker) *methodTracker {
		entries, current := r.frame.Entries(), n.currentIndex()
		i := choose(entries, current)
		if i < 0 || i >= len(entries) {
			r.throw("InvalidStateError", "the history has no such entry")
		}
		key := entries[i].Key
		switch {
		case i == current:
			t.committed.resolve(n.currentEntry())
			t.finished.resolve(n.currentEntry())
		case n.traversals[key] == nil:
			n.traversals[key] = t
			r.frame.TraverseTo(entries[i])
			r.post(func() { n.abandonTraversal(key, t) })
		default:
			return n.traversals[key]
		}
		return t
	})
}

// abandonTraversal ends one whose entry went before its turn came.
func (n *navigationAPI) abandonTraversal(key string, t *methodTracker) {
	if n.traversals[key] == t {
		delete(n.traversals, key)
		t.reject(n.r.exception("AbortError", "the entry is no longer there to go to"))
	}
}

func (n *navigationAPI) currentIndex() int {
	return slices.Index(n.r.frame.Entries(), n.r.frame.CurrentEntry())
}

func (n *navigationAPI) currentEntry() Value {
	if n.currentIndex() < 0 {
		return null
	}
	return n.entryObject(n.r.frame.CurrentEntry())
}

func (n *navigationAPI) entryObject(entry *page.SessionEntry) Value {
	if n.entries[entry] == nil {
		n.entries[entry] = &historyEntry{entry: entry}
		n.r.wrap("NavigationHistoryEntry", n.entries[entry])
	}
	return n.entries[entry].object
}

func (r *realm) defineNavigation(c class[*navigationAPI]) {
	c.handlers("navigate navigatesuccess navigateerror currententrychange")
	c.method("entries", 0, func(n *navigationAPI, _ args) Value { return arrayOf(n.r, n.r.frame.Entries(), n.entryObject) })
	c.attribute("currentEntry", (*navigationAPI).currentEntry, nil)
	c.attribute("transition", func(n *navigationAPI) Value { return orNull(n.transition) }, nil)
	c.flag("canGoBack", func(n *navigationAPI) bool { return n.currentIndex() > 0 }, nil)
	c.flag("canGoForward", func(n *navigationAPI) bool { return n.currentIndex() < len(n.r.frame.Entries())-1 }, nil)
	c.action("updateCurrentEntry", 1, func(n *navigationAPI, a args) {
		if !a.options(0).has("state") {
			r.throwType("the options have no state")
		}
		if n.currentIndex() < 0 {
			r.throw("InvalidStateError", "the document has no history entry")
		}
		n.r.frame.SetAppState(r.appStateOf(a.options(0)))
		n.fireEntryChange(null, n.currentEntry())
	})
	c.method("navigate", 1, (*navigationAPI).navigate)
	c.method("reload", 0, (*navigationAPI).reload)
	for name, delta := range map[string]int{"back": -1, "forward": 1} {
		c.method(name, 0, func(n *navigationAPI, a args) Value {
			return n.traverse(a.at(0), func(_ []*page.SessionEntry, current int) int { return current + delta })
		})
	}
	c.method("traverseTo", 1, func(n *navigationAPI, a args) Value {
		key := a.str(0)
		return n.traverse(a.at(1), func(entries []*page.SessionEntry, _ int) int {
			return slices.IndexFunc(entries, func(entry *page.SessionEntry) bool { return n.r.uuidOf("key", entry.Key) == key })
		})
	})
}

func (n *navigationAPI) fireEntryChange(kind, from Value) {
	n.dispatch(n.r.newEvent("NavigationCurrentEntryChangeEvent", "currententrychange", 0, field{"navigationType", kind}, field{"from", from}))
}

// uuidOf gives an entry's key or ID the form that pages expect. It differs from one origin to the next.
func (r *realm) uuidOf(what, serial string) string {
	sum := sha256.Sum256([]byte(r.doc.Origin + " " + what + " " + serial))
	sum[6], sum[8] = sum[6]&0x0f|0x40, sum[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

type historyEntry struct {
	eventTarget
	entry *page.SessionEntry
}

// defineEntryPlace defines what entries and destinations share. An entry may be nil.
func defineEntryPlace[T any](c class[T], entryOf func(T) *page.SessionEntry) {
	r := c.r
	text := func(name string, get func(*page.SessionEntry) string) {
		c.text(name, func(self T) string {
			if entryOf(self) == nil || r.frame.Discarded {
				return ""
			}
			return r.uuidOf(name, get(entryOf(self)))
		}, nil)
	}
	text("key", func(entry *page.SessionEntry) string { return entry.Key })
	text("id", func(entry *page.SessionEntry) string { return entry.ID })
	c.integer("index", func(self T) int { return slices.Index(r.frame.Entries(), entryOf(self)) }, nil)
}

func (r *realm) defineHistoryEntry(c class[*historyEntry]) {
	c.handlers("dispose")
	defineEntryPlace(c, func(h *historyEntry) *page.SessionEntry { return h.entry })
	c.attribute("url", func(h *historyEntry) Value { return optional(h.entry.URL, !r.frame.Discarded) }, nil)
	c.flag("sameDocument", func(h *historyEntry) bool { return h.entry.SameDocument && !r.frame.Discarded }, nil)
	c.method("getState", 0, func(h *historyEntry, _ args) Value {
		return r.reviveAppState(either(r.frame.Discarded, nil, h.entry.AppState))
	})
}

func (r *realm) defineDestination(c class[*page.Intent]) {
	defineEntryPlace(c, func(intent *page.Intent) *page.SessionEntry { return intent.To })
	c.text("url", func(intent *page.Intent) string { return intent.URL }, nil)
	c.flag("sameDocument", func(intent *page.Intent) bool { return intent.SameDocument }, nil)
	c.method("getState", 0, func(intent *page.Intent, _ args) Value { return r.reviveAppState(intent.AppState) })
}
