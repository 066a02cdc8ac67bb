package tab

import (
	"cmp"
	"sync/atomic"

	"h5i.dev/h5i/broker/internal/history"
	"h5i.dev/h5i/broker/internal/policy"
)

// Tab is a history of documents, of which one is shown.
type Tab struct {
	set     *Set
	loading atomic.Bool // the renderer is loading a document

	// Only the Driver touches these.
	history history.History
	entry   *history.Document // that the current entry belongs to

	// The set's lock guards the rest.
	url      *policy.URL // as the broker committed it
	wanted   *policy.URL // that the user last asked for
	title    string
	status   int
	renderer *renderer
	document *document
}

// Page is what a tab shows, as it may leave the broker.
type Page struct {
	URL, Title  string // empty before the first document
	Status      int
	RendererPID int
}

// Page describes the tab.
func (t *Tab) Page() (page Page) {
	t.set.mu.Lock()
	defer t.set.mu.Unlock()
	if t.url != nil {
		page = Page{URL: t.set.Clean.URL(t.url), Title: t.title, Status: t.status}
	}
	if t.renderer != nil {
		page.RendererPID = t.renderer.process.PID
	}
	return page
}

// Location returns the committed URL, or nil before there is one.
func (t *Tab) Location() *policy.URL {
	t.set.mu.Lock()
	defer t.set.mu.Unlock()
	return t.url
}

// Address returns where a new session should start, to be where this tab is.
func (t *Tab) Address() string {
	t.set.mu.Lock()
	here := cmp.Or(t.url, t.wanted)
	t.set.mu.Unlock()
	if here == nil {
		return "URL"
	}
	return t.set.Clean.URL(here)
}

// Document returns a number that no other document of the process has had, or 0 before the first.
func (t *Tab) Document() uint64 {
	if _, shown := t.shown(); shown != nil {
		return shown.serial
	}
	return 0
}

func (t *Tab) shown() (*renderer, *document) {
	t.set.mu.Lock()
	defer t.set.mu.Unlock()
	return t.renderer, t.document
}

func (t *Tab) setLocation(url *policy.URL) {
	t.set.mu.Lock()
	defer t.set.mu.Unlock()
	t.url = url
}

// adopt readies a renderer for a document that is about to be loaded, and from
// here on that document is the tab's.
func (t *Tab) adopt(url *policy.URL, status int) error {
	s := t.set
	oldRenderer, oldDocument := t.shown()
	r := oldRenderer
	if r == nil || r.link.IsBusy() || !url.SameSite(t.Location()) {
		var err error
		if r, err = s.takeSpare(); err != nil {
			return err
		}
	}
	next := t.serve(r, url)
	s.mu.Lock()
	t.renderer, t.document = r, next
	t.url, t.title, t.status = url, "", status
	closed := s.closed
	s.mu.Unlock()
	if oldDocument != nil {
		oldDocument.abandon()
	}
	if oldRenderer != nil && oldRenderer != r {
		oldRenderer.stop()
	}
	if closed {
		r.stop()
	}
	return nil
}
