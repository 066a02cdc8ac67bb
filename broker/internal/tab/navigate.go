package tab

import (
	"cmp"
	"net/http"
	"strings"

	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/history"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

const (
	// maxHops bounds the navigations that a page can chain within one verb.
	maxHops = 20
	// maxKept is the size of the largest form, or answer to one, that a history entry keeps.
	maxKept = 2 << 20
)

// visit is a top-level navigation that needs a document.
type visit struct {
	request   wire.Request // its Origin is empty if the user asked for it
	activated bool         // an action led straight to it
	replace   bool
	traversal bool // to an entry that the history has, delta steps away
	delta     int
	download  bool
	filename  string
	appState  []byte // for the new entry
}

// Follow takes a call's outcome, and carries out what it leads to: the page's navigations,
// and then whatever pages have asked of other windows.
func (d *Driver) Follow(reply *wire.Reply, err error) error {
	err = d.followNavigations(reply, err)
	if err != nil && (verb.IsFinal(err) || d.set.Loss() != "") {
		return err
	}
	return cmp.Or(err, d.doChores())
}

// followNavigations carries out a tab's navigations until it stays. A nil reply means that the page was kept.
func (d *Driver) followNavigations(reply *wire.Reply, err error) error {
	for direct := !d.loaded; err == nil && reply != nil; direct = false {
		navigation := reply.Navigation
		if err := d.failureOf(reply); err != nil || navigation == nil {
			return err
		}
		if d.countHop() > maxHops {
			d.set.note("the page navigated %d times in a row, and was stopped here", maxHops)
			return nil
		}
		reply, err = d.as(navigation.Request.By, func() (*wire.Reply, error) { return d.obey(navigation) })
		wasAskedFor := direct && !navigation.Automatic
		if err != nil && !wasAskedFor && !verb.IsFinal(err) && d.set.Loss() == "" {
			d.tellOfStay(err)
			return nil
		}
	}
	return err
}

// countHop returns how often the tab's pages have navigated during the verb, this time included.
func (d *Driver) countHop() int {
	if d.hops == nil {
		d.hops = map[*Tab]int{}
	}
	d.hops[d.Tab()]++
	return d.hops[d.Tab()]
}

// tellOfStay says that a navigation which the user did not ask for has failed.
func (d *Driver) tellOfStay(why error) {
	switch t := d.Tab(); {
	case t.isBlank():
		d.set.note("the page opened a new window, which could not be loaded: %v", why)
	case t != d.set.Current():
		d.set.note("in tab %s, the page tried to leave, and stayed: %v", t.ID(), why)
	default:
		d.set.note("the page tried to leave, and stayed: %v", why)
	}
}

// obey carries out a navigation that the page wants.
func (d *Driver) obey(navigation *wire.Navigation) (*wire.Reply, error) {
	if navigation.Delta != 0 || navigation.Reload {
		if _, exists := d.Tab().history.Peek(navigation.Delta); !exists {
			return nil, nil // as history.go does in any browser
		}
		return d.traverse(navigation.Delta, false)
	}
	request := navigation.Request
	request.Mode, request.Credentials, request.Redirect, request.Stream = "", "", "", false
	request.Method = strings.ToUpper(request.Method)
	return d.visit(visit{
		request: request, activated: d.byUser && !navigation.Automatic,
		replace: navigation.Replace, download: navigation.Download, filename: navigation.Filename,
		appState: d.Tab().keptAppState(navigation.AppState),
	})
}

// GoTo navigates as from the address bar.
func (d *Driver) GoTo(to *policy.URL) error {
	if failure := d.catchUp(); failure != nil {
		return failure
	}
	t := d.Tab()
	here := t.Location()
	d.set.mu.Lock()
	t.wanted = to
	d.set.mu.Unlock()
	if here != nil && to.Fragment() != "" && to.Fragment() != here.Fragment() && to.WithoutFragment() == here.WithoutFragment() {
		t.history.Add(history.Entry{URL: to.String(), Document: t.entry}, false)
		return d.Follow(d.moveWithinDocument(to))
	}
	return d.Follow(d.visit(visit{
		request: wire.Request{Method: http.MethodGet, URL: to.String()},
		replace: here != nil && here.String() == to.String() && !t.entry.Posted,
	}))
}

// ShowHTML loads a document that came from no server.
func (d *Driver) ShowHTML(markup []byte) error { return d.Follow(d.commitBlank(visit{}, markup)) }

const aboutBlank = "about:blank"

func (d *Driver) commitBlank(v visit, markup []byte) (*wire.Reply, error) {
	blank, _ := policy.Parse(aboutBlank)
	load := wire.Load{Status: http.StatusOK, Headers: []wire.Header{{Name: "content-type", Value: "text/html"}}, Body: markup}
	return d.commit(v, blank, &history.Document{URL: aboutBlank}, load)
}

// visit fetches a document and commits it, or saves it, or keeps the page.
func (d *Driver) visit(v visit) (*wire.Reply, error) {
	v.request.Destination = wire.ForDocument
	d.Tab().concealTyped()
	if isTyped := v.request.Origin == "" && !v.traversal; v.request.URL == aboutBlank && !isTyped {
		return d.commitBlank(v, nil)
	}
	if to, err := policy.Parse(v.request.URL); err == nil && to.HTTP() {
		d.set.warmFor(to) // so that it starts while the request is on its way
	} else if err == nil && d.isLocal(v, to) {
		load := wire.Load{Status: http.StatusOK, Headers: []wire.Header{{Name: "content-type", Value: "text/html"}}}
		return d.commit(v, to, &history.Document{URL: to.WithoutFragment()}, load)
	}
	response, err := d.fly(&fetch.Request{Request: v.request, Typed: v.request.Origin == "", Activated: v.activated}, &v)
	if response == nil || err != nil {
		return nil, err
	}
	return d.arrive(v, response)
}

// arrive does with a navigation's response what its status and type call for.
func (d *Driver) arrive(v visit, response *Response) (*wire.Reply, error) {
	s := d.set
	if response.flight != nil {
		return d.arriveEarly(v, response)
	}
	if response.Status == http.StatusNoContent || response.Status == http.StatusResetContent {
		s.note("the server answered %d, with no content, so the page stays", response.Status)
		return nil, nil
	}
	s.noteObstacle(response)
	file, isDownload := response.asDownload()
	// Another origin's file is not a page's to rename, so browsers ignore the attribute there.
	if v.download && response.URL.Origin() == v.request.Origin && response.Status < http.StatusBadRequest {
		file.name, isDownload = v.filename, true
	}
	if isDownload {
		s.tell(feed.Diverted{URL: s.Clean.URL(response.URL), Status: response.Status})
		return nil, d.Tab().saveDownload(file)
	}
	return d.commitResponse(v, response)
}

// commitResponse shows a response that is a page.
func (d *Driver) commitResponse(v visit, response *Response) (*wire.Reply, error) {
	load := wire.Load{Status: response.Status, Headers: response.headers, Body: response.Body, Referrer: response.referrer}
	if f := response.flight; f != nil {
		load.IsArriving = true
		d.Tab().arriving.Store(f.arrival)
		defer d.Tab().arriving.Store(nil)
	}
	entry := &history.Document{URL: response.URL.WithoutFragment(), Posted: response.method == http.MethodPost}
	entry.Request = wire.Request{Origin: v.request.Origin, Referrer: v.request.Referrer, ReferrerPolicy: v.request.ReferrerPolicy}
	if entry.Posted && len(v.request.Body) <= maxKept {
		entry.Request = v.request
	}
	if entry.Posted && len(load.Body) <= maxKept && !load.IsArriving {
		entry.Kept = &load
	}
	if earlier, _ := d.Tab().history.Peek(v.delta); v.traversal && earlier.URL == response.URL.String() {
		// The entries that the page made before stay its own.
		*earlier.Document = *entry
		entry = earlier.Document
	}
	return d.commit(v, response.URL, entry, load)
}

// commit makes a document the tab's, and has the renderer load it.
func (d *Driver) commit(v visit, url *policy.URL, entry *history.Document, load wire.Load) (*wire.Reply, error) {
	s, t := d.set, d.Tab()
	d.abandonFlight()
	if err := d.unload(); err != nil {
		return nil, err
	}
	isFirst := t.Location() == nil || t.isBlank()
	if isFirst || !t.Location().SameOrigin(url) {
		v.appState = nil
	}
	if err := t.adopt(url, load.Status); err != nil {
		return nil, err
	}
	if v.traversal {
		t.history.Move(v.delta)
	}
	if t.history.Current().Document != entry {
		t.history.Add(history.Entry{URL: url.String(), Document: entry, AppState: v.appState}, v.replace || v.traversal || isFirst)
	}
	t.entry, t.leftFor = entry, 0
	if t == s.Current() {
		d.loaded = true
		s.tell(feed.Loaded{})
	}
	t.expireStandIns()
	load.URL, load.NextRef, load.History = url.String(), s.nextRef, t.history.Position()
	switch {
	case v.traversal && v.delta == 0:
		load.Arrival = wire.ByReload
	case v.traversal:
		load.Arrival = wire.ByHistory
	}
	t.loading.Store(true)
	defer t.loading.Store(false)
	call := &wire.Call{Load: &load}
	if s.inspector != nil {
		call.Inspect = &wire.Inspect{Commands: s.inspector.Committing(t.id, url)}
	}
	return d.Call(call)
}

// unload tells a page's script that it is about to go.
func (d *Driver) unload() error {
	r, _ := d.Tab().shown()
	if r == nil || !d.set.Plan.Script() || r.link.IsBusy() {
		return nil
	}
	_, err := d.Call(&wire.Call{Unload: &wire.Unload{}})
	return err
}
