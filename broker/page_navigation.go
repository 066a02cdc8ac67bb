package broker

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/history"
	"h5i.dev/h5i/broker/internal/policy"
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
}

// follow takes a call's outcome, and carries out the navigations that it leads
// to. A nil reply means that the page was kept.
func (t *turn) follow(reply *wire.Reply, err error) error {
	for direct := !t.loaded; err == nil && reply != nil; direct = false {
		navigation := reply.Navigation
		if err = t.failureOf(reply); err != nil || navigation == nil {
			break
		}
		if t.hops++; t.hops > maxHops {
			t.note("the page navigated %d times in a row, and was stopped here", maxHops)
			break
		}
		if reply, err = t.obey(navigation); err != nil && (navigation.Automatic || !direct) && !isFinal(err) && t.page.loss() == "" {
			t.note("the page tried to leave, and stayed: %v", err)
			return nil
		}
	}
	return err
}

// obey carries out a navigation that the page wants.
func (t *turn) obey(navigation *wire.Navigation) (*wire.Reply, error) {
	if navigation.Delta != 0 || navigation.Reload {
		if _, exists := t.page.history.Peek(navigation.Delta); !exists {
			return nil, nil // as history.go does in any browser
		}
		return t.traverse(navigation.Delta, false)
	}
	request := navigation.Request
	// An empty origin would pass for the user's own request, which gets Strict cookies.
	request.Origin = cmp.Or(request.Origin, t.page.location().Origin())
	if r := t.page.current(); !r.network().Delivered(request.Origin) {
		return nil, Errorf(SessionDied, "%s", r.lose(violation("a navigation from an origin that it was never given")))
	}
	request.Mode, request.Credentials, request.Redirect, request.Stream = "", "", "", false
	request.Method = strings.ToUpper(request.Method)
	return t.visit(visit{
		request: request, activated: t.verb.Effect == Acts && !navigation.Automatic,
		replace: navigation.Replace, download: navigation.Download, filename: navigation.Filename,
	})
}

// goTo navigates as from the address bar.
func (t *turn) goTo(to *policy.URL) (*wire.Reply, error) {
	p := t.page
	here := p.location()
	if here != nil && to.Fragment() != "" && to.Fragment() != here.Fragment() && to.WithoutFragment() == here.WithoutFragment() {
		p.history.Add(history.Entry{URL: to.String(), Document: p.document}, false)
		return t.moveWithinDocument(to)
	}
	return t.visit(visit{
		request: wire.Request{Method: http.MethodGet, URL: to.String()},
		replace: here != nil && here.String() == to.String() && !p.document.Posted,
	})
}

func (t *turn) moveWithinDocument(to *policy.URL) (*wire.Reply, error) {
	t.page.mu.Lock()
	t.page.url = to
	t.page.mu.Unlock()
	return t.call(&wire.Call{Traverse: &wire.Traverse{URL: to.String(), History: t.page.history.Position()}})
}

// traverse moves delta steps through the history, or with 0 reloads.
func (t *turn) traverse(delta int, resend bool) (*wire.Reply, error) {
	p := t.page
	if err := p.require(); err != nil {
		return nil, err
	}
	entry, exists := p.history.Peek(delta)
	if !exists {
		return nil, Errorf(NotActionable, "the history has no page to go %s to", t.verb.Name)
	}
	to, err := policy.Parse(entry.URL)
	if err != nil {
		return nil, err
	}
	if delta != 0 && entry.Document == p.document {
		p.history.Move(delta)
		return t.moveWithinDocument(to)
	}
	document := entry.Document
	v := visit{request: document.Request, traversal: true, delta: delta}
	// An entry that the page gave another URL names a resource of its own.
	posted := document.Posted && to.WithoutFragment() == document.URL
	switch {
	case !posted:
		v.request = wire.Request{
			Method: http.MethodGet, URL: entry.URL,
			Origin: v.request.Origin, Referrer: v.request.Referrer, ReferrerPolicy: v.request.ReferrerPolicy,
		}
	case !resend && delta != 0 && document.Kept != nil:
		t.note("this page is the answer to a form; it is shown from memory, and the form was not sent again")
		return t.commit(v, to, document, *document.Kept)
	case document.Request.Method != http.MethodPost:
		return nil, Errorf(Refused, "that page is the answer to a form that was too large to keep; go back to the form and send it again")
	case !resend:
		verb := [...]string{"back", "reload", "forward"}[1+cmp.Compare(delta, 0)]
		return nil, Errorf(Refused, "that page is the answer to a form, and fetching it would send the form again").
			withHint("If that is what you want", t.session.plan.command(verb, argResend.label()))
	}
	if delta == 0 {
		v.request.Cache = "no-cache"
	}
	return t.visit(v)
}

// visit fetches a document and commits it, or saves it, or keeps the page.
func (t *turn) visit(v visit) (*wire.Reply, error) {
	p := t.page
	v.request.Destination = wire.ForDocument
	t.session.concealTyped()
	if to, err := policy.Parse(v.request.URL); err == nil && to.HTTP() && !to.SameSite(p.location()) {
		// It starts while the request is on its way. A failure comes up again in commit.
		_ = p.warm()
	}
	return t.fly(&fetch.Request{Request: v.request, Typed: v.request.Origin == "", Activated: v.activated}, v.arrive)
}

func (v visit) arrive(t *turn, response *document) (*wire.Reply, error) {
	p := t.page
	if response.status == http.StatusNoContent || response.status == http.StatusResetContent {
		t.note("the server answered %d, with no content, so the page stays", response.status)
		return nil, nil
	}
	file, isDownload := response.asDownload()
	// Another origin's file is not a page's to rename, so browsers ignore the attribute there.
	if v.download && response.url.Origin() == v.request.Origin && response.status < http.StatusBadRequest {
		file.name, isDownload = v.filename, true
	}
	if isDownload {
		if p.location() == nil {
			t.result.URL, t.result.Status = t.session.showURL(response.url), response.status
		}
		return nil, t.saveDownload(file)
	}
	load := wire.Load{Status: response.status, Headers: response.headers, Body: response.body, Referrer: response.referrer}
	document := &history.Document{URL: response.url.WithoutFragment(), Posted: response.method == http.MethodPost}
	document.Request = wire.Request{Origin: v.request.Origin, Referrer: v.request.Referrer, ReferrerPolicy: v.request.ReferrerPolicy}
	if document.Posted && len(v.request.Body) <= maxKept {
		document.Request = v.request
	}
	if document.Posted && len(load.Body) <= maxKept {
		document.Kept = &load
	}
	if entry, _ := p.history.Peek(v.delta); v.traversal && entry.URL == response.url.String() {
		// The entries that the page made before stay its own.
		*entry.Document = *document
		document = entry.Document
	}
	return t.commit(v, response.url, document, load)
}

// commit makes a document the page's, and has the renderer load it.
func (t *turn) commit(v visit, url *policy.URL, document *history.Document, load wire.Load) (*wire.Reply, error) {
	p := t.page
	p.abandonFlight()
	if t.session.plan.script() && p.location() != nil && !p.current().link.IsBusy() {
		if _, err := t.call(&wire.Call{Unload: &wire.Unload{}}); err != nil {
			return nil, err
		}
	}
	if err := p.adopt(url, load.Status); err != nil {
		return nil, err
	}
	if v.traversal {
		p.history.Move(v.delta)
	}
	if p.history.Current().Document != document {
		p.history.Add(history.Entry{URL: url.String(), Document: document}, v.replace || v.traversal)
	}
	p.document, p.baselines, t.loaded = document, nil, true
	t.session.vault.ExpireStandIns()
	t.mu.Lock()
	t.failures = nil // another renderer's IDs may repeat them
	t.mu.Unlock()
	load.URL, load.NextRef, load.History = url.String(), p.nextRef, p.history.Position()
	switch {
	case v.traversal && v.delta == 0:
		load.Arrival = wire.ByReload
	case v.traversal:
		load.Arrival = wire.ByHistory
	}
	p.loading.Store(true)
	defer p.loading.Store(false)
	return t.call(&wire.Call{Load: &load})
}

// document is the response to a navigation.
type document struct {
	url      *policy.URL
	method   string // of the last hop
	referrer string
	status   int
	headers  []wire.Header
	body     []byte
}

// header returns the last value of a header, which is the one that browsers heed.
func (d *document) header(name string) string {
	for _, header := range slices.Backward(d.headers) {
		if header.Name == name {
			return header.Value
		}
	}
	return ""
}

func essence(headerValue string) string {
	first, _, _ := strings.Cut(headerValue, ";")
	return strings.ToLower(strings.TrimSpace(first))
}

// asDownload reports whether the response is a file to save and not a page to
// show. It gives a type to a response that has none.
func (d *document) asDownload() (file download, isDownload bool) {
	mediaType := essence(d.header("content-type"))
	if !strings.Contains(mediaType, "/") || slices.Contains([]string{"unknown/unknown", "application/unknown", "*/*"}, mediaType) {
		mediaType = essence(http.DetectContentType(d.body))
		if essence(d.header("x-content-type-options")) == "nosniff" && strings.HasPrefix(mediaType, "text/") {
			mediaType = "text/plain"
		}
		d.headers = slices.DeleteFunc(slices.Clone(d.headers), func(h wire.Header) bool { return h.Name == "content-type" })
		d.headers = append(d.headers, wire.Header{Name: "content-type", Value: mediaType})
	}
	file = download{url: d.url, disposition: d.header("content-disposition"), mediaType: mediaType, body: d.body}
	// RFC 6266 has every disposition but inline mean attachment.
	disposition := essence(file.disposition)
	file.attached = disposition != "" && disposition != "inline" && !strings.Contains(disposition, "=")
	return file, file.attached || !displayable(mediaType)
}

func displayable(mediaType string) bool {
	switch mediaType {
	case "application/json", "application/xml", "application/javascript", "application/x-javascript", "application/ecmascript":
		return true
	}
	return strings.HasPrefix(mediaType, "text/") || strings.HasSuffix(mediaType, "+json") || strings.HasSuffix(mediaType, "+xml")
}
