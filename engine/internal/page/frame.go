package page

import (
	"cmp"
	"strings"
	"time"

	"h5i.dev/h5i/engine/internal/assets"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/editing"
	"h5i.dev/h5i/engine/internal/loop"
	"h5i.dev/h5i/engine/internal/resource"
)

// ReadyState is how far a document has loaded.
type ReadyState string

// The states, as document.readyState names them.
const (
	Loading     ReadyState = "loading"
	Interactive ReadyState = "interactive"
	Complete    ReadyState = "complete"
)

// Frame is one document that is shown: the top one, or one in an iframe. A
// navigation makes a new Frame.
type Frame struct {
	Page       *Page
	Doc        *dom.Document
	Parent     *Frame
	Name       string
	Headers    resource.Headers
	ReadyState ReadyState
	IsLoaded   bool // its load event is over
	Discarded  bool
	Hidden     bool   // it is being left
	State      []byte // of its history entry

	sandbox         []imposedSandbox
	delays          int    // things that its load event waits for
	number          int    // by which other groups know it, once they have been told of it
	openedFrom      string // for a new window, the URL that stands for it on the network
	isWorker        bool   // it has no style or layout
	parsed          bool
	isInitial       bool // it is the about:blank that a frame or window starts with
	entries         *entryList
	announced       *SessionEntry // to which script knows that the host is moving
	editor          *editing.Editor
	unloading       bool
	onLoad          func()
	refresh         *loop.Timer
	refreshesAtOnce bool             // the page asked for it with no delay, which makes it a navigation under way
	incoming        *frameNavigation // one that would replace it
	assets          *assets.Store    // nil until an image or a picture is wanted
	numFrames       int              // made inside it so far
	upgrades        bool             // it has upgrade-insecure-requests of its own
}

// Post queues a task that is dropped if the frame goes first.
func (f *Frame) Post(task func()) { f.Page.Loop.Post(f.whileShown(task)) }

// After sets a timer that does nothing if the frame goes first.
func (f *Frame) After(delay time.Duration, task func()) *loop.Timer {
	return f.Page.Loop.After(delay, f.whileShown(task))
}

func (f *Frame) whileShown(task func()) func() {
	return func() {
		if !f.Discarded {
			task()
		}
	}
}

// Children returns the frames directly inside f, in tree order.
func (f *Frame) Children() (children []*Frame) {
	if f.numFrames == 0 {
		return nil
	}
	for n := range f.Doc.Node.ShadowIncluding() {
		if child := f.Page.frames[n.ContentDocument()]; child != nil {
			children = append(children, child)
		}
	}
	return children
}

// shownDocuments yields the documents that can be laid out, in no order.
func (p *Page) shownDocuments(yield func(*dom.Document) bool) {
	for doc, f := range p.frames {
		if f.Page == p && !f.isWorker && !yield(doc) {
			return
		}
	}
}

// HasFrameNamed reports whether any frame has a name.
func (p *Page) HasFrameNamed(name string) bool {
	for _, f := range p.frames {
		if f.Name == name {
			return true
		}
	}
	return false
}

// webURL returns the URL that stands for f on the network, which for
// about:blank and about:srcdoc is their parent's.
func (f *Frame) webURL() string {
	for f.Parent != nil && !strings.HasPrefix(f.Doc.URL, "http") {
		f = f.Parent
	}
	return cmp.Or(f.openedFrom, f.Doc.URL)
}

// Cookies reads document.cookie.
func (f *Frame) Cookies() string { return f.Page.Host.Cookies(f.webURL()) }

// SetCookie writes document.cookie.
func (f *Frame) SetCookie(cookie string) { f.Page.Host.SetCookie(f.webURL(), cookie) }

// DelayLoad holds back the frame's load event until release is called.
func (f *Frame) DelayLoad() (release func()) {
	f.delays++
	released := false
	return func() {
		if !released {
			released = true
			f.delays--
			f.Post(f.completeIfReady)
		}
	}
}

// SetReadyState moves the document on, and tells script.
func (f *Frame) SetReadyState(state ReadyState) {
	if f.ReadyState != state {
		f.ReadyState = state
		f.Page.firePlain(f.Doc.Node, "readystatechange")
	}
}

// Reopen makes a loaded document load again, for document.open. That stops a navigation which would replace it.
func (f *Frame) Reopen() {
	if f.incoming != nil || f.refreshesAtOnce {
		f.Page.Loop.Stop(f.refresh)
		f.refreshesAtOnce = false
		f.StopNavigating()
		f.failRequests()
	}
	f.parsed, f.isInitial = false, false
	f.Page.Observer.Reached(f, "init")
	f.SetReadyState(Loading)
}

// FinishParsing is the rest of https://html.spec.whatwg.org/#the-end, once
// the deferred scripts have run.
func (f *Frame) FinishParsing() {
	f.SetReadyState(Interactive)
	f.Page.firePlain(f.Doc.Node, "DOMContentLoaded")
	f.Page.Observer.Reached(f, "DOMContentLoaded")
	f.parsed = true
	f.Post(f.completeIfReady)
}

func (f *Frame) completeIfReady() {
	if !f.parsed || f.delays > 0 || f.ReadyState == Complete {
		return
	}
	f.indicateFragment()
	if f.Parent == nil {
		f.Page.autofocus(f.Doc.Node)
	}
	f.SetReadyState(Complete)
	f.fireAtWindow(Event{Type: "load"})
	f.fireAtWindow(Event{Type: "pageshow"})
	f.Page.Observer.Reached(f, "load")
	f.scheduleRefresh(f.Headers.Get("refresh"))
	f.IsLoaded = true
	// A document that is already on its way out leaves the element's event to the next.
	if owner := f.Doc.FrameElement; owner != nil && !f.Discarded && f.incoming == nil {
		f.Page.firePlain(owner, "load")
	}
	f.releaseParent()
}

func (f *Frame) releaseParent() {
	if f.onLoad != nil {
		f.onLoad()
	}
}

func (f *Frame) discard() {
	if f.Discarded {
		return
	}
	p := f.Page
	f.Discarded = true
	for _, other := range p.frames {
		if other.Parent == f {
			other.discard()
		}
	}
	f.incoming.cancel()
	for _, transfer := range p.network.open {
		if transfer.frame == f {
			transfer.Abort()
		}
	}
	p.Loop.Stop(f.refresh)
	f.releaseParent()
	if p.Script != nil {
		p.Script.Discard(f)
	}
	p.Observer.Discarded(f)
	p.Styles.Detach(f.Doc)
	delete(p.frames, f.Doc)
}
