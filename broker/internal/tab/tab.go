package tab

import (
	"cmp"
	"slices"
	"strconv"
	"sync/atomic"

	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/history"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/webstorage"
	"h5i.dev/h5i/renderer/wire"
)

// Tab is a history of documents, of which one is shown.
type Tab struct {
	set            *Set
	id             int
	sessionStorage *webstorage.Storage
	loading        atomic.Bool             // the renderer is loading a document
	arriving       atomic.Pointer[arrival] // the rest of the document that it is loading

	// Only the Driver touches these.
	history history.History
	entry   *history.Document // that the current entry belongs to
	flight  *Flight           // a request that is held for approval
	typed   []wire.Typed      // by a person, and not yet concealed
	secrets []string          // the texts with secrets that were typed into its document
	leftFor int               // the tab that it opened, from which back has returned

	// The set's lock guards the rest.
	url      *policy.URL // as the broker committed it
	wanted   *policy.URL // that the user last asked for
	title    string
	status   int
	renderer *renderer
	document *document

	family   int // tabs of one family can reach each other's windows
	name     string
	opener   int          // the tab that opened it, to which back and closing return
	openedBy wire.Address // window.opener, which script can lack or give up
	popup    wire.Popup
	openedAs wire.Popup   // before any resizing
	sandbox  wire.Sandbox // that it inherited from its opener, for all its documents
	blank    bool         // a page opened it, and it has not been sent anywhere yet
}

// ID returns the name by which a user knows the tab.
func (t *Tab) ID() string { return tabName(t.id) }

func tabName(id int) string { return "t" + strconv.Itoa(id) }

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
	if opener := t.set.byID(t.opener); t.blank && opener != nil {
		here = opener.url
	}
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

func (t *Tab) isBlank() bool {
	t.set.mu.Lock()
	defer t.set.mu.Unlock()
	return t.blank
}

// adopt readies a renderer for a document that is about to be loaded, and from
// here on that document is the tab's.
func (t *Tab) adopt(url *policy.URL, status int) error {
	s := t.set
	r, err := s.rendererFor(url)
	if err != nil {
		return err
	}
	next := t.serve(r, url, func(hooks fetch.Hooks) *fetch.Page { return s.Network.NewPage(url, hooks) })
	s.mu.Lock()
	previous, hasFamily := t.document, slices.ContainsFunc(s.tabs, func(other *Tab) bool { return other != t && other.family == t.family })
	isOnItsOwn := !hasFamily || t.opener != 0 && t.openedBy == wire.Address{}
	if isOnItsOwn && (previous == nil || !previous.top.SameOrigin(url)) {
		t.name = "" // or one origin could leave a message in it for the next
	}
	t.renderer, t.document, t.blank = r, next, false
	t.url, t.title, t.status = url, "", status
	s.mu.Unlock()
	s.letGo(previous)
	return nil
}

// expireStandIns follows the end of the tab's document. The secrets that were typed in other tabs can still be sent.
func (t *Tab) expireStandIns() {
	for _, typed := range t.secrets {
		t.set.Clean.Vault.ExpireStandIns(typed)
	}
	t.secrets = nil
}

// letGo ends the requests of a document that no tab shows any more, and its renderer if that shows nothing else.
func (s *Set) letGo(d *document) {
	if d == nil {
		return
	}
	d.abandon()
	if len(d.renderer.documents()) == 0 {
		d.renderer.stop()
	}
}
