package tab

import (
	"fmt"
	"net/http"
	"slices"

	"h5i.dev/h5i/broker/internal/history"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
)

// maxName is the longest name that a window keeps from one document to the next.
const maxName = 64 << 10

// maxTabs bounds a set, and so its renderers.
func (s *Set) maxTabs() int { return s.Plan.Args.Count(verb.ArgMaxTabs) }

// maxOpened is how many windows pages may open during one verb.
func (s *Set) maxOpened() int { return s.maxTabs() / 4 }

// openWindow gives a page a new tab on about:blank, in the same renderer, or nil if it may have no more.
func (d *document) openWindow(asked *wire.OpenWindow) *wire.Window {
	s, opener := d.tab.set, d.tab
	if why := s.admitWindow(); why != "" {
		s.note("the page asked for a new window, and was told that it was blocked: %s", why)
		return nil
	}
	blank, _ := policy.Parse(aboutBlank)
	shown := (&Tab{set: s}).serve(d.renderer, d.top, d.requests.NewWindow)
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.addTab()
	shown.tab = t
	t.renderer, t.document, t.url, t.status = d.renderer, shown, blank, http.StatusOK
	t.entry = &history.Document{URL: blank.String()}
	t.history.Add(history.Entry{URL: blank.String(), Document: t.entry}, false)
	t.opener, t.blank = opener.id, true
	// A sandbox that was inherited is always passed on, whatever the renderer says.
	t.sandbox = opener.sandbox | asked.Sandbox
	if len(asked.Name) <= maxName {
		t.name = asked.Name
	}
	if !asked.NoOpener {
		t.family, t.openedBy = opener.family, wire.Address{Tab: opener.id, Frame: asked.Frame}
		area := wire.StorageArea{Origin: d.top.Origin(), Session: true}
		for _, item := range opener.sessionStorage.Items(area) {
			t.sessionStorage.Apply(wire.Store{Area: area, Item: item})
		}
	}
	s.newborn = append(s.newborn, t)
	return new(t.window(d.renderer))
}

// admitWindow counts a window that a page wants, or says why it may not have it.
func (s *Set) admitWindow() (why string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maxTabs, maxOpened := s.maxTabs(), s.maxOpened()
	// One who has never chosen a tab just follows links, and makeRoom then keeps the set within its limit.
	followsLinks := s.byUser && !s.managed && len(s.tabs) < maxTabs+maxOpened
	switch {
	case s.Plan.Purpose == plan.Reading:
		return "read shows one page"
	case s.opened >= maxOpened:
		return fmt.Sprintf("it may open %d in one verb", maxOpened)
	case len(s.tabs) >= maxTabs && !followsLinks:
		return fmt.Sprintf("a session has at most %d tabs; close one with `tab --close`", maxTabs)
	}
	s.opened++
	return ""
}

// window returns what a renderer may know of the tab. The caller holds the lock.
func (t *Tab) window(r *renderer) wire.Window {
	return wire.Window{
		Tab: t.id, Family: t.family, Name: t.name, Opener: t.openedBy,
		Closable: t.opener != 0 && len(t.set.tabs) > 1, Here: t.renderer == r, Popup: t.popup, Sandbox: t.sandbox,
	}
}

// news returns what a renderer is told with each call: the windows that it can
// reach, and the origins whose localStorage it must read again.
func (r *renderer) news() (windows []wire.Window, staleStorage []string) {
	r.set.mu.Lock()
	defer r.set.mu.Unlock()
	for _, t := range r.set.tabs {
		if r.hasKinOf(t) {
			windows = append(windows, t.window(r))
		}
	}
	staleStorage, r.staleStorage = r.staleStorage, nil
	return windows, staleStorage
}

// reaches reports whether the renderer shows a tab or one of its family.
func (r *renderer) reaches(t *Tab) bool {
	r.set.mu.Lock()
	defer r.set.mu.Unlock()
	return r.hasKinOf(t)
}

func (r *renderer) hasKinOf(t *Tab) bool {
	return slices.ContainsFunc(r.set.tabs, func(own *Tab) bool { return own.renderer == r && own.family == t.family })
}

// takeEvents judges what a renderer's pages have done to windows, and makes chores of it.
func (r *renderer) takeEvents(events []wire.WindowEvent) error {
	s := r.set
	s.mu.Lock()
	newborn := s.newborn
	s.newborn = nil
	s.mu.Unlock()
	for _, t := range newborn {
		s.chores = append(s.chores, chore{tab: t, opened: true})
		text := "tab " + tabName(t.opener) + " opened a new window, tab " + t.ID()
		if err := s.Record(receipt.Note{Cause: s.cause.Load(), Text: text}); err != nil {
			return err
		}
	}
	for _, event := range events[:min(len(events), maxChores)] {
		t := s.find(event.To.Tab)
		switch from := r.document(event.From.Tab); {
		case t == nil || from == nil || event.From.Tab == 0: // it has gone meanwhile
		case !r.reaches(t) || event.Kind == wire.PostMessage && !r.speaksFor(event.Origin):
			return violation("an event for a window that it cannot reach, or in another origin's name")
		case event.Kind == wire.DisownOpener:
			s.mu.Lock()
			if t.renderer == r {
				t.openedBy = wire.Address{}
			}
			s.mu.Unlock()
		case event.Kind == wire.MakePopup:
			if slices.Contains(newborn, t) {
				t.makePopup(event.Popup)
			}
		case len(s.chores) < maxChores:
			event.By = r.vouch(event.By)
			s.chores = append(s.chores, chore{tab: t, event: &event})
		}
	}
	return nil
}
