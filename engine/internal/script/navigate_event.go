package script

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/weburl"
)

// interception is a navigate event's part in its navigation: https://html.spec.whatwg.org/#the-navigate-event.
type interception struct {
	page.Intent
	api     *navigationAPI
	event   *event
	signal  *abortSignal
	tracker *methodTracker // nil unless a method of the API began it

	isIntercepted, isCommitted, isScrolled, isFinished bool

	handlers, precommitHandlers []Value
	keepsFocus, keepsScroll     bool
	focusMoves                  int            // the page's count when it was committed
	transition                  *methodTracker // has the promises of navigation.transition
}

func isScriptURL(url string) bool { return strings.HasPrefix(url, "javascript:") }

// canRewriteURL is https://html.spec.whatwg.org/#can-have-its-url-rewritten.
func canRewriteURL(from, to string) bool {
	a, okFrom := weburl.Parse("", from, "")
	b, okTo := weburl.Parse("", to, "")
	if okFrom && okTo && strings.HasPrefix(from, "http") {
		return strings.HasPrefix(to, "http") && weburl.Origin(from) == weburl.Origin(to) && a.Username() == b.Username() && a.Password() == b.Password()
	}
	from, _, _ = strings.Cut(from, "#")
	to, _, _ = strings.Cut(to, "#")
	return from == to
}

func (e *Engine) navigationsOf(f *page.Frame) *navigationAPI {
	if r := e.realms[f]; r != nil && r.navigations != nil && f.Entries() != nil {
		return r.navigations
	}
	return nil
}

// WatchesNavigation reports whether a frame's script has asked for the Navigation API.
func (e *Engine) WatchesNavigation(f *page.Frame) bool { return e.navigationsOf(f) != nil }

// AllowsNavigation fires navigate, and reports whether the page is to carry the navigation out.
func (e *Engine) AllowsNavigation(f *page.Frame, intent page.Intent) (proceed bool) {
	n := e.navigationsOf(f)
	if n == nil {
		return true
	}
	// If the listeners are cut off, a person's link must still work.
	proceed = true
	n.r.run(func() { proceed = n.fireNavigate(intent) })
	return proceed
}

// fireNavigate is https://html.spec.whatwg.org/#inner-navigate-event-firing-algorithm.
func (n *navigationAPI) fireNavigate(intent page.Intent) (proceed bool) {
	r := n.r
	i := &interception{Intent: intent, api: n, signal: r.newSignal()}
	if intent.To != nil {
		i.tracker = n.traversals[intent.To.Key]
		delete(n.traversals, intent.To.Key)
	} else {
		i.tracker, n.upcoming = n.upcoming, nil
	}
	n.abortOngoing()
	i.event = i.newEvent()
	n.ongoing = i
	wanted := n.dispatch(i.event)
	switch {
	case n.ongoing != i:
		return false
	case !wanted:
		n.abortOngoing()
		return false
	case !i.isIntercepted:
		return true
	}
	i.transition = r.newTracker(undefined)
	i.transition.committed.markHandled()
	n.transition = r.data("NavigationTransition", str(string(i.Kind)), n.currentEntry(), i.event.field("destination"),
		i.transition.committed.value(), i.transition.finished.value())
	if len(i.precommitHandlers) > 0 {
		i.awaitAll(i.precommitHandlers, args{r.wrap("NavigationPrecommitController", i)}, i.commit)
	} else if i.Kind == page.Traversal || i.IsBegun {
		return true
	} else {
		i.commit()
	}
	return false
}

func (i *interception) newEvent() *event {
	r := i.api.r
	canIntercept := canRewriteURL(r.doc.URL, i.URL) && (i.SameDocument || i.Kind != page.Traversal)
	canCancel := !i.IsBegun && (i.Kind != page.Traversal || i.SameDocument && r.frame.Parent == nil)
	oldURL, oldFragment, hadFragment := strings.Cut(r.doc.URL, "#")
	newURL, newFragment, hasFragment := strings.Cut(i.URL, "#")
	changesHash := i.State == nil && i.SameDocument && oldURL == newURL && (oldFragment != newFragment || hadFragment != hasFragment)
	info, form, download := undefined, null, null
	if i.tracker != nil {
		info = i.tracker.info
	}
	if i.IsPost {
		form = r.wrap("FormData", &formData{entries: slices.Clone(i.Entries)})
	}
	if i.Download != nil {
		download = str(*i.Download)
	}
	ev := r.newEvent("NavigateEvent", "navigate", either(canCancel, cancelable, 0),
		field{"navigationType", str(string(i.Kind))}, field{"destination", r.wrap("NavigationDestination", &i.Intent)},
		field{"canIntercept", boolean(canIntercept)}, field{"userInitiated", boolean(i.ByUser)}, field{"hashChange", boolean(changesHash)},
		field{"signal", i.signal.object}, field{"formData", form}, field{"downloadRequest", download}, field{"info", info},
		field{"sourceElement", r.node(i.Source)})
	ev.interception = i
	return ev
}

// commit makes the destination of an intercepted navigation the current entry, which leads to EntryChanged.
func (i *interception) commit() {
	f := i.api.r.frame
	switch i.Kind {
	case page.Traversal:
		f.CommitTraversal(i.To)
	case page.Reload:
		f.SetAppState(i.AppState)
		i.api.entryChanged(page.EntryChange{Kind: page.Reload, From: f.CurrentEntry()})
	default:
		f.UpdateHistory(page.HistoryChange{URL: i.URL, Replace: i.Kind == page.Replace, State: i.State, AppState: i.AppState})
	}
}

// EntryChanged tells the Navigation API of a move within the document.
func (e *Engine) EntryChanged(f *page.Frame, change page.EntryChange) {
	if n := e.navigationsOf(f); n != nil {
		n.r.run(func() { n.entryChanged(change) })
	}
}

func (n *navigationAPI) entryChanged(change page.EntryChange) {
	i := n.ongoing
	isOwn := i != nil && !i.isCommitted && (i.SameDocument || i.isIntercepted)
	if isOwn {
		i.isCommitted, i.focusMoves = true, n.r.page.FocusMoves()
		if i.tracker != nil {
			i.tracker.entry = n.currentEntry()
			i.tracker.committed.resolve(i.tracker.entry)
		}
	}
	n.fireEntryChange(str(string(change.Kind)), n.entryObject(change.From))
	for _, entry := range change.Disposed {
		if known := n.entries[entry]; known != nil {
			delete(n.entries, entry)
			known.fire("dispose")
		}
	}
	if !isOwn {
		return
	}
	if i.transition != nil {
		i.transition.committed.resolve(undefined)
	}
	i.awaitAll(i.handlers, nil, func() { i.finish(nil) })
}

// awaitAll calls handlers, and then done unless one fails or the navigation is aborted first.
func (i *interception) awaitAll(handlers []Value, arguments args, done func()) {
	r, results := i.api.r, []Value{}
	for _, handler := range handlers {
		if thrown := r.vm.Try(func() { results = append(results, r.call(handler, undefined, arguments...)) }); thrown != nil {
			failure := r.newPromise()
			failure.reject(thrown.Value())
			results = append(results, failure.value())
		}
	}
	if len(results) == 0 {
		results = append(results, undefined)
	}
	left := len(results)
	isOngoing := func() bool { return i.api.ongoing == i && !r.frame.Discarded }
	for _, result := range results {
		r.then(result, func(Value) {
			if left--; left == 0 && isOngoing() {
				done()
			}
		}, func(reason Value) {
			if isOngoing() {
				i.resetView(false)
				i.finish(reason)
			}
		})
	}
}

// resetView moves the focus, and after a success scrolls, as a new document would have.
func (i *interception) resetView(succeeded bool) {
	if r := i.api.r; i.isIntercepted && i.isCommitted {
		isNewPlace := i.Kind == page.Push || i.Kind == page.Replace
		r.frame.FinishNavigation(!i.keepsFocus && r.page.FocusMoves() == i.focusMoves, succeeded && isNewPlace && !i.keepsScroll && !i.isScrolled)
	}
}

// finish ends the navigation, in success if there is no reason.
func (i *interception) finish(reason Value) {
	n, transition := i.api, i.api.transition
	n.ongoing = nil
	if reason == nil {
		i.resetView(true)
		i.isFinished = true
		if i.tracker != nil {
			i.tracker.finished.resolve(i.tracker.entry)
		}
		n.fire("navigatesuccess")
	} else {
		i.isFinished = true
		i.signal.abort(reason)
		if i.tracker != nil {
			i.tracker.reject(reason)
		}
		n.dispatch(n.r.navigateErrorEvent(reason))
	}
	if i.transition == nil {
		return
	}
	if reason == nil {
		i.transition.finished.resolve(undefined)
	} else {
		i.transition.reject(reason)
	}
	if n.transition == transition {
		n.transition = nil
	}
}

func (r *realm) navigateErrorEvent(reason Value) *event {
	message := "Uncaught error"
	r.vm.Try(func() { message = "Uncaught " + toString(reason) }) //nolint:errcheck // the plain message stands
	return r.newEvent("ErrorEvent", "navigateerror", 0, field{"error", reason}, field{"message", str(message)}, field{"filename", str(r.doc.URL)})
}

// abortOngoing is https://html.spec.whatwg.org/#abort-the-ongoing-navigation. A listener that hears of it may start another.
func (n *navigationAPI) abortOngoing() {
	for n.ongoing != nil {
		i := n.ongoing
		if i.event.is(dispatching) {
			i.event.flags |= canceled
		}
		i.finish(n.r.exception("AbortError", "the navigation was aborted"))
	}
}

// interceptionOf is https://html.spec.whatwg.org/#navigateevent-perform-shared-checks.
func (r *realm) interceptionOf(ev *event) *interception {
	switch {
	case r.frame.Discarded:
		r.throw("InvalidStateError", "the document is no longer shown")
	case ev.interception == nil || !ev.is(trusted):
		r.throw("SecurityError", "the event is not trusted")
	case ev.is(canceled):
		r.throw("InvalidStateError", "the navigation was cancelled")
	}
	return ev.interception
}

func (r *realm) defineNavigateEvent(c class[*event]) {
	c.action("intercept", 0, func(ev *event, a args) {
		options := r.expectOptions(a.at(0))
		focus, scroll := r.keyword(options, "focusReset", "", "after-transition", "manual"), r.keyword(options, "scroll", "", "after-transition", "manual")
		handlers := func(name string) []Value {
			if !options.has(name) {
				return nil
			}
			return []Value{r.callable(options.get(name))}
		}
		after, before := handlers("handler"), handlers("precommitHandler")
		i := r.interceptionOf(ev)
		if !ev.field("canIntercept").ToBoolean() {
			r.throw("SecurityError", "a navigation to %s cannot be intercepted", i.URL)
		}
		if !ev.is(dispatching) || before != nil && !ev.is(cancelable) {
			r.throw("InvalidStateError", "it is too late to intercept the navigation")
		}
		i.isIntercepted, i.handlers, i.precommitHandlers = true, append(i.handlers, after...), append(i.precommitHandlers, before...)
		i.keepsFocus = focus == "manual" || focus == "" && i.keepsFocus
		i.keepsScroll = scroll == "manual" || scroll == "" && i.keepsScroll
	})
	c.action("scroll", 0, func(ev *event, _ args) {
		i := r.interceptionOf(ev)
		if !i.isIntercepted || !i.isCommitted || i.isScrolled || i.isFinished {
			r.throw("InvalidStateError", "scroll() is for once between an intercepted navigation's commit and its end")
		}
		i.isScrolled = true
		r.frame.FinishNavigation(false, i.Kind == page.Push || i.Kind == page.Replace)
	})
}

func (r *realm) definePrecommitController(c class[*interception]) {
	check := func(i *interception) {
		if r.interceptionOf(i.event); i.isCommitted || i.isFinished {
			r.throw("InvalidStateError", "the navigation has been committed")
		}
	}
	c.action("addHandler", 1, func(i *interception, a args) {
		check(i)
		i.handlers = append(i.handlers, r.callable(a.at(0)))
	})
	c.action("redirect", 1, func(i *interception, a args) {
		if check(i); i.Kind != page.Push && i.Kind != page.Replace {
			r.throw("InvalidStateError", "a %s cannot be redirected", i.Kind)
		}
		url, options := r.resolve(a.str(0), "SyntaxError"), r.expectOptions(a.at(1))
		if !canRewriteURL(r.doc.URL, url) {
			r.throw("SecurityError", "a navigation cannot be redirected to %s", url)
		}
		if options.has("state") {
			i.AppState = r.appStateOf(options)
		}
		if history := r.keyword(options, "history", "auto", "push", "replace"); history != "auto" {
			i.Kind = page.MoveKind(history)
			i.event.fields = append(i.event.fields, field{"navigationType", str(history)})
		}
		if i.URL = url; options.has("info") {
			i.event.fields = append(i.event.fields, field{"info", options.get("info")})
		}
	})
}
