package broker

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"h5i.dev/h5i/broker/internal/child"
	"h5i.dev/h5i/broker/internal/history"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// maxRef keeps a renderer from making ref numbers wrap around.
const maxRef = 1 << 48

// page is a tab: a history of documents, and the renderer of the current one.
// A session has one, and read has one for each URL.
type page struct {
	session *session
	slot    chan struct{} // holds a token while a verb has the page
	loading atomic.Bool   // the renderer is loading a document

	// Only the verb that has the page touches these.
	turns     int
	history   history.History
	document  *history.Document
	nextRef   int
	baselines map[string]baseline // by selector
	flight    *flight             // a request that is held for approval
	stdin     []byte              // the document of read -

	siteActions siteActions
	hearConsole func([]wire.ConsoleEntry) // if set, it is given all that the page logs

	mu       sync.Mutex
	turn     *turn // the latest
	url      *policy.URL
	title    string
	status   int
	renderer *renderer // of the current document
	spare    *renderer // started ahead of need, and as yet given nothing
	lost     string    // why the current document's renderer has gone
	closed   bool
}

func newPage(s *session) *page { return &page{session: s, slot: make(chan struct{}, 1), nextRef: 1} }

// acquire waits for the verbs that came before.
func (p *page) acquire(caller context.Context, t *turn) *Error {
	patience := time.NewTimer(t.timeout)
	defer patience.Stop()
	select {
	case p.slot <- struct{}{}:
		return nil
	case <-caller.Done():
		return cancelled()
	case <-patience.C:
		return Errorf(Timeout, "the session was busy with other verbs for %v, so %s was not started", t.timeout, t.verb.Name)
	}
}

func (p *page) release() { <-p.slot }

func (p *page) begin(t *turn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.turn = t
	p.turns++
}

func (p *page) latestTurn() *turn {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.turn
}

func (p *page) current() *renderer {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.renderer
}

// location returns the committed URL, or nil before there is one.
func (p *page) location() *policy.URL {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.url
}

// address returns the committed URL as it may be shown, or else the one opened.
func (p *page) address() string {
	here := p.location()
	if here == nil {
		var err error
		if here, err = policy.ParseInput(p.latestTurn().args.text(argURL)); err != nil {
			return "URL"
		}
	}
	return p.session.showURL(here)
}

func (p *page) loss() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lost
}

func (p *page) require() error {
	if p.location() == nil {
		return Errorf(NotActionable, "no page is loaded, since the URL that was opened gave a download or no content").
			withHint("Go to one", p.session.plan.command("navigate", "URL"))
	}
	return nil
}

// close ends the page's renderers.
func (p *page) close() {
	p.mu.Lock()
	p.closed = true
	renderers := slices.DeleteFunc([]*renderer{p.renderer, p.spare}, func(r *renderer) bool { return r == nil })
	p.mu.Unlock()
	for _, r := range renderers {
		r.stop()
	}
}

// call runs one call in the renderer and takes in what its reply says of the
// page. The reply's failure and navigation are left to follow.
func (t *turn) call(call *wire.Call) (*wire.Reply, error) {
	p := t.page
	if err := p.require(); err != nil {
		return nil, err
	}
	r := p.current()
	reply, err := r.link.Finish(t.ctx)
	if reply != nil {
		err = t.absorb(r, reply)
	}
	if err == nil {
		deadline, _ := t.ctx.Deadline()
		call.Budget = max(time.Until(deadline), time.Millisecond)
		reply, err = r.link.Call(t.ctx, call)
	}
	if errors.Is(err, child.ErrBusy) {
		return nil, Errorf(Timeout, "the page is still at work that cannot be interrupted, such as a large layout. "+
			"It is kept, and the next verb waits for it; navigate leaves it at once")
	}
	if errors.Is(err, wire.ErrTooLarge) {
		return nil, Errorf(Limit, "it is too large for the renderer: the %v", err)
	}
	if err == nil {
		err = t.absorb(r, reply)
	}
	if failure, coded := errors.AsType[*Error](err); coded {
		return nil, failure
	}
	if err != nil {
		reason := r.lose(err)
		if errors.Is(err, child.ErrHung) {
			return nil, Errorf(Timeout, "%s", reason)
		}
		return nil, Errorf(SessionDied, "%s", reason)
	}
	return reply, t.takeConsole(call, reply)
}

func (t *turn) absorb(r *renderer, reply *wire.Reply) error {
	p, s := t.page, t.session
	if reply.NextRef > maxRef {
		return violation("an impossible ref number")
	}
	p.nextRef = max(p.nextRef, reply.NextRef)
	if err := r.checkConfinement(t); err != nil {
		return err
	}
	here := p.location()
	for _, change := range reply.History {
		to, err := policy.Parse(change.URL)
		if err != nil || !mayRewrite(here, to) {
			return violation("a history entry outside the page's origin")
		}
		if len(change.State) > history.MaxState {
			t.note("the page's history state is over %d MB, and going back will not restore it", history.MaxState>>20)
			change.State = nil
		}
		// The state is cloned so that it does not keep the whole reply in memory.
		p.history.Add(history.Entry{URL: to.String(), State: slices.Clone(change.State), Document: p.document}, change.Replace)
		here = to
	}
	title := safetext.Clip(s.cleanLine(reply.Title), 500)
	p.mu.Lock()
	p.url, p.title = here, title
	p.mu.Unlock()
	for _, told := range reply.Told[:min(len(reply.Told), maxNotes)] {
		told.Subject, told.Detail = s.cleanLine(told.Subject), s.cleanLine(told.Detail)
		line := safetext.Clip(told.String(), 3000) + advice(told.Kind, s.plan.isRead())
		if !slices.Contains(t.pageNotes, line) && len(t.pageNotes) < maxNotes {
			t.pageNotes = append(t.pageNotes, line)
		}
	}
	if file := reply.Saved; file != nil {
		return t.saveDownload(download{name: file.Name, mediaType: file.Type, body: file.Data})
	}
	return nil
}

// mayRewrite is HTML's "can have its URL rewritten".
func mayRewrite(document, target *policy.URL) bool {
	if document.HTTP() {
		return target.HTTP() && document.SameOrigin(target) && !target.HasCredentials()
	}
	return document.WithoutFragment() == target.WithoutFragment()
}

// failureOf returns the failure that a reply reports, or nil.
func (t *turn) failureOf(reply *wire.Reply) error {
	claimed := reply.Failure
	if claimed == nil {
		return nil
	}
	t.mu.Lock()
	own := t.failures[claimed.Request]
	t.mu.Unlock()
	if own != nil {
		return own
	}
	code := Code(claimed.Code)
	// A page must not be able to claim that a receipt is invalid, or that a person has control.
	if !slices.Contains([]Code{Usage, NoMatch, Ambiguous, StaleRef, NotActionable, InvalidForm, Timeout, Limit, ScriptError, Refused, Network}, code) {
		code = Internal
	}
	failure := Errorf(code, "%s", cmp.Or(safetext.Clip(t.session.clean(claimed.Message), 4000), string(code)))
	failure.Message += advice(claimed.Cause, t.session.plan.isRead())
	failure.scene.FromPage = true
	return failure
}

// ask runs a call that only reads. If the page leaves meanwhile, the answer is
// about a page that has gone, so it asks again.
func (t *turn) ask(call *wire.Call) (*wire.Reply, error) {
	for {
		reply, err := t.call(call)
		if err != nil {
			return nil, err
		}
		if reply.Navigation == nil || t.hops > maxHops {
			return reply, t.failureOf(reply)
		}
		reply.Failure, reply.Navigation.Automatic = nil, true
		if err := t.follow(reply, nil); err != nil {
			return nil, err
		}
	}
}
