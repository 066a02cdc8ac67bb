package tab

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/history"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

// Inspector is a client of the DevTools protocol, as a set of tabs knows it. Tabs go by their numbers.
// Its methods are called concurrently, and must not drive the set.
type Inspector interface {
	// Wake says that RunDue has something to do.
	Wake()
	// Setting returns what each call tells a renderer.
	Setting() (prefix string, emulation wire.Emulation)
	// Tap is given each request of a tab's page, and each for its next document.
	Tap(tab int, request *wire.Request) fetch.Tap
	// Said passes on what a renderer says of a tab that it shows. None of it has been checked.
	Said(tab int, message *wire.InspectorMessage)
	// Committing is a document that is about to be loaded. It returns the commands that are to run first.
	Committing(tab int, url *policy.URL) []wire.InspectorCommand
	// Stayed is a navigation that has come to no page.
	Stayed(tab int, why error)
	// Saved is a download.
	Saved(tab int, url, name string, content []byte)
}

// Inspect has the set's pages run in real time, for an inspector. It must come before the first page.
func (s *Set) Inspect(inspector Inspector) { s.inspector = inspector }

// Target is a tab as an inspector lists it.
type Target struct {
	Tab, Opener int
	ReachesBack bool   // its script has the opener
	URL, Title  string // empty while a new window's first document is on its way
	Awaited     string // the URL of that document
	OpenedAs    wire.Popup
	Name        string // of its window
}

// Targets returns the tabs that have a document, and the numbers of those that were lost since it was last asked.
func (d *Driver) Targets() (targets []Target, lost []int) {
	s := d.set
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.tabs {
		if t.url == nil {
			continue
		}
		target := Target{Tab: t.id, Opener: t.opener, ReachesBack: t.openedBy.Tab != 0, OpenedAs: t.openedAs, Name: t.name}
		if !t.blank || t.flight == nil {
			target.URL, target.Title = t.url.String(), t.title
		} else {
			target.Awaited = t.flight.request.URL
		}
		targets = append(targets, target)
	}
	for _, t := range s.remains {
		lost = append(lost, t.id)
	}
	s.remains, s.untold, s.unreported = nil, nil, ""
	return targets, lost
}

// ForInspector says that the driver waits for no navigation. RunDue commits each once its response has come.
func (d *Driver) ForInspector() { d.inspects, d.viewer = true, true }

// In does some work on the tab with a number, and then what that has asked of other windows.
func (d *Driver) In(tab int, work func() error) error {
	t := d.set.find(tab)
	if t == nil {
		return verb.Errorf(verb.NoMatch, "the tab has been closed")
	}
	return d.Follow(nil, d.in(t, work))
}

// Command hands the tab's renderer an inspector's commands.
func (d *Driver) Command(commands []wire.InspectorCommand) error {
	return d.followNavigations(d.Call(&wire.Call{Inspect: &wire.Inspect{Commands: commands}}))
}

// RunDue commits the documents that have come, and runs the pages that have something to do.
// It returns when to call it again, which is zero if that depends on the network or the inspector.
func (d *Driver) RunDue() (next time.Time) {
	s := d.set
	for _, t := range s.all() {
		if f := t.flight; f != nil && f.isUnawaited && f.hasLanded() {
			d.land(f)
		}
	}
	for _, t := range s.all() {
		if r, _ := t.shown(); r != nil && r.isDue() {
			// What fails here has no command to fail. A lost renderer shows in Targets.
			_ = d.In(t.id, func() error { return d.Command(nil) })
		}
	}
	if _ = d.doChores(); len(s.chores) > 0 {
		return time.Now()
	}
	for _, t := range s.all() {
		if r, _ := t.shown(); r != nil && !r.due.IsZero() && (next.IsZero() || r.due.Before(next)) {
			next = r.due
		}
	}
	return next
}

func (r *renderer) isDue() bool {
	return r.isStirred.Load() || !r.due.IsZero() && !r.due.After(time.Now())
}

// push sends a renderer what has come for it, and has it run.
func (r *renderer) push(message *wire.Down) error {
	err := r.link.Push(message)
	r.isStirred.Store(true)
	r.set.inspector.Wake()
	return err
}

// prepareInspected completes a call to a renderer of an inspected set.
func (r *renderer) prepareInspected(call *wire.Call) {
	if call.Inspect == nil {
		return
	}
	r.isStirred.Store(false)
	call.Inspect.Serial = r.serial
	call.Inspect.Prefix, call.Inspect.Emulation = r.set.inspector.Setting()
	r.due = time.Now() // which stands if the call runs out of time
}

// takeDue notes when a renderer wants to run again.
func (d *Driver) takeDue(r *renderer, due *time.Duration) {
	if r.due = (time.Time{}); due != nil {
		r.due = time.Now().Add(*due)
	}
	if d.set.inspector != nil && !d.inspects {
		r.isStirred.Store(true)
		d.set.inspector.Wake()
	}
}

func (r *renderer) Inspected(tab int, message *wire.InspectorMessage) {
	if d := r.document(tab); d != nil && r.set.inspector != nil {
		r.set.inspector.Said(d.tab.id, message)
	}
}

// tap returns nil if the set is not inspected.
func (t *Tab) tap(request *wire.Request) fetch.Tap {
	if t.set.inspector == nil {
		return nil
	}
	return t.set.inspector.Tap(t.id, request)
}

// unawaited is the Waiter of a navigation for which no verb waits.
type unawaited struct{}

func (unawaited) Held(uint64, error) {}
func (unawaited) Released(uint64)    {}

func (f *Flight) hasLanded() bool {
	select {
	case <-f.landed:
		return true
	default:
		return false
	}
}

func (d *Driver) land(f *Flight) {
	before := f.tab.Document()
	_, err := d.Resume(f)
	if f.tab.Document() == before {
		d.set.inspector.Stayed(f.tab.id, err)
	}
}

// IsLeaving reports whether the tab's next document is on its way.
func (d *Driver) IsLeaving() bool { return d.Tab().flight != nil }

// Stop gives that document up.
func (d *Driver) Stop() { d.abandonFlight() }

// Visit is GoTo for an inspector, which may name a referrer, and a URL that no server has.
func (d *Driver) Visit(to *policy.URL, referrer string) error {
	here := d.Tab().Location()
	switch {
	case to.Fragment() != "" && to.WithoutFragment() == here.WithoutFragment():
		d.Tab().history.Add(history.Entry{URL: to.String(), Document: d.Tab().entry}, to.String() == here.String())
		return d.followNavigations(d.moveWithinDocument(to))
	case referrer == "":
		return d.GoTo(to)
	}
	request := wire.Request{Method: http.MethodGet, URL: to.String(), Referrer: referrer, ReferrerPolicy: "unsafe-url"}
	return d.followNavigations(d.visit(visit{request: request}))
}

// isLocal reports whether an inspector's tab shows a URL with no request. A page cannot send its tab to data:.
func (d *Driver) isLocal(v visit, to *policy.URL) bool {
	isOwn := v.request.Origin == ""
	return d.set.inspector != nil && (isOwn && to.Scheme() == "data" || to.Scheme() == "about" && to.Path() == "blank")
}

// History returns the URLs of the tab's entries, and which is current.
func (d *Driver) History() (urls []string, current int) {
	entries := &d.Tab().history
	position := entries.Position()
	for i := range position.Length {
		entry, _ := entries.Peek(i - position.Index)
		urls = append(urls, entry.URL)
	}
	return urls, position.Index
}

// OpenTarget shows about:blank in a new tab, or in the one that has shown nothing yet.
func (d *Driver) OpenTarget() (tab int, _ error) {
	s := d.set
	s.mu.Lock()
	if len(s.tabs) >= s.maxTabs() {
		s.mu.Unlock()
		return 0, verb.Errorf(verb.Limit, "a context has at most %d pages; close one, or make another context", s.maxTabs())
	}
	if i := slices.IndexFunc(s.tabs, func(t *Tab) bool { return t.url == nil }); i >= 0 {
		s.current = s.tabs[i]
	} else {
		s.current = s.addTab()
	}
	t := s.current
	s.managed = true
	s.mu.Unlock()
	return t.id, d.In(t.id, func() error { return d.ShowHTML(nil) })
}

// CloseTarget closes the tab. An empty one takes the place of the last.
func (d *Driver) CloseTarget() error {
	s := d.set
	s.mu.Lock()
	if len(s.tabs) == 1 {
		s.addTab()
	}
	s.mu.Unlock()
	return d.closeTab(d.Tab())
}

// BringToFront makes the tab the one that the live view shows.
func (d *Driver) BringToFront() { d.set.makeCurrent(d.Tab()) }

// tellInspectorOf passes on a download.
func (t *Tab) tellInspectorOf(file download, name string) {
	if inspector := t.set.inspector; inspector != nil {
		inspector.Saved(t.id, cmp.Or(file.url, t.Location()).String(), name, file.body)
	}
}
