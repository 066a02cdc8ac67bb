package page

import (
	"slices"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/resource"
)

// Intent is a navigation that script may cancel or take over: https://html.spec.whatwg.org/#the-navigate-event.
type Intent struct {
	Kind         MoveKind
	URL          string
	SameDocument bool
	To           *SessionEntry // of a traversal
	State        []byte        // of a pushState or replaceState
	AppState     []byte
	Source       *dom.Node   // the link, form or button
	Entries      []dom.Entry // of a form that is posted
	IsPost       bool
	Download     *string
	ByUser       bool
	IsBegun      bool // the host has already moved, so it cannot be cancelled
}

// mayNavigate reports whether the page is to go on with a navigation.
func (f *Frame) mayNavigate(intent Intent) bool {
	return f.Page.Script == nil || f.Page.Script.AllowsNavigation(f, intent) && !f.Discarded
}

func (f *Frame) entryChanged(change EntryChange) {
	if f.Page.Script != nil {
		f.Page.Script.EntryChanged(f, change)
	}
}

// Go moves through history, if there is an entry there: first through what frames have added, and then by asking the host.
func (p *Page) Go(delta int) {
	top := p.Top.CurrentEntry()
	top.dropLostSteps()
	within := max(-top.taken, min(delta, len(top.steps)-top.taken))
	delta -= within
	if to := p.History.Index + delta; to < 0 || to >= max(1, p.History.Length) {
		return
	}
	top.takeSteps(within)
	if l := p.Top.history(); delta != 0 && l.index+delta >= 0 && l.index+delta < len(l.entries) {
		p.Top.TraverseTo(l.entries[l.index+delta])
	} else if delta != 0 {
		p.leave(Navigation{Delta: delta})
	}
}

// takeSteps moves each frame to where so many steps on, or back, leave it.
func (e *SessionEntry) takeSteps(count int) {
	var lists []*entryList
	keys := map[*entryList]string{}
	for end := e.taken + count; e.taken != end; {
		var step frameStep
		if count > 0 {
			step = e.steps[e.taken]
			e.taken++
		} else {
			e.taken--
			step = e.steps[e.taken]
			step.to = step.from
		}
		if keys[step.list] = step.to; !slices.Contains(lists, step.list) {
			lists = append(lists, step.list)
		}
	}
	for _, l := range lists {
		if i := l.find(keys[l]); i >= 0 {
			to := l.entries[i]
			l.frame.Page.Loop.Post(func() { l.frame.moveFrame(to) })
		}
	}
}

// TraverseTo moves to one of the frame's Entries, in a later task.
func (f *Frame) TraverseTo(to *SessionEntry) {
	p, l := f.Page, f.history()
	if f.Parent != nil {
		f.Post(func() {
			top := p.Top.CurrentEntry()
			if i := slices.IndexFunc(top.steps, func(s frameStep) bool { return s.list == l && s.from == to.Key }); i >= 0 {
				top.taken = min(top.taken, i)
			}
			top.taken = max(top.taken, 1+slices.IndexFunc(top.steps, func(s frameStep) bool { return s.list == l && s.to == to.Key }))
			f.moveFrame(to)
		})
		return
	}
	byAction := p.Current.input.acting
	move := func() {
		if !slices.Contains(l.entries, to) || to == l.current() || !f.mayNavigate(traversalTo(to)) {
			return
		}
		f.CommitTraversal(to)
		if asked := p.outcome.Navigation; asked != nil {
			asked.Automatic = !byAction
		}
	}
	if p.Script != nil && p.Script.WatchesNavigation(f) {
		f.Post(move)
	} else {
		move()
	}
}

func traversalTo(to *SessionEntry) Intent {
	return Intent{Kind: Traversal, URL: to.URL, SameDocument: to.SameDocument, To: to, AppState: to.AppState}
}

// moveFrame takes a frame other than the top one to an entry.
func (f *Frame) moveFrame(to *SessionEntry) {
	l := f.history()
	if f.Discarded || to == l.current() || !slices.Contains(l.entries, to) {
		return
	}
	if slices.Contains(f.Entries(), to) && !f.mayNavigate(traversalTo(to)) {
		return
	}
	if !to.SameDocument {
		f.loadEntry(arrival{kind: Traversal, to: to})
	} else if i := slices.Index(l.entries, to); i >= 0 {
		from := l.current()
		l.index, f.Doc.URL, f.State = i, to.URL, to.state
		f.Page.Observer.Moved(f)
		f.entryChanged(EntryChange{Kind: Traversal, From: from})
		f.announceEntry(from.URL)
	}
}

// loadEntry shows an entry's document again. A form that led to it is not sent again.
func (f *Frame) loadEntry(how arrival) {
	if how.to.srcdoc != nil {
		f.incoming.cancel()
		f.replaceWith(how.to.srcdoc, f.Parent, how, f.Parent.DelayLoad())
	} else {
		f.fetchNextDocument(f, resource.Request{URL: how.to.URL}, how)
	}
}

// Traverse moves to another history entry of the top document, which the host has made current.
func (p *Page) Traverse(url string, position HistoryPosition) {
	f, l := p.Top, p.Top.history()
	from, oldURL, kind := l.current(), f.Doc.URL, Traversal
	if position.Current < len(position.Entries) {
		intent := Intent{Kind: Push, URL: url, SameDocument: true}
		if i := l.find(position.Entries[position.Current].Key); i >= 0 {
			intent = traversalTo(l.entries[i])
		}
		if kind = intent.Kind; intent.To == nil || intent.To != f.announced {
			intent.ByUser, intent.IsBegun = true, true
			f.mayNavigate(intent)
		}
	}
	f.announced = nil
	gone := l.follow(position)
	p.History, f.Doc.URL, f.State = position, url, position.State
	f.Page.Observer.Moved(f)
	f.entryChanged(EntryChange{Kind: kind, From: from, Disposed: gone})
	f.announceEntry(oldURL)
}

// FinishNavigation does for a navigation that script took over what loading a document would have done.
func (f *Frame) FinishNavigation(resetFocus, scroll bool) {
	if focused := f.Doc.Focused; resetFocus && (focused != nil || f.Parent == nil) {
		f.Page.moveFocus(nil)
		f.Page.autofocus(f.Doc.Node)
	}
	if !scroll {
		return
	}
	if f.indicateFragment(); f.Doc.Target == nil {
		f.Page.ScrollTo(f.Doc.Node, Position{})
	}
}

// CommitTraversal asks the host to move the top frame to an entry, of which script has been told.
func (f *Frame) CommitTraversal(to *SessionEntry) {
	l := f.history()
	if i := slices.Index(l.entries, to); i >= 0 && i != l.index {
		f.announced = to
		f.Page.leave(Navigation{Delta: i - l.index})
	}
}

// IsInitial reports whether the document is the about:blank that a frame or window starts with.
func (f *Frame) IsInitial() bool { return f.isInitial }

// IsUnloading reports whether the document is being left.
func (f *Frame) IsUnloading() bool { return f.unloading }

// FocusMoves counts how often the focus has moved.
func (p *Page) FocusMoves() int { return p.input.focusMoves }
