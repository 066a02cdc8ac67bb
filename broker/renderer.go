package broker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"h5i.dev/h5i/broker/internal/child"
	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/sysfont"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox"
	"h5i.dev/h5i/sandbox/host/safetext"
)

var errRetired = errors.New("the renderer is no longer needed")

func violation(what string) error { return fmt.Errorf("%w: it sent %s", child.ErrProtocol, what) }

// renderer is one renderer, which only ever gets documents of one site. It is
// the child.Host that serves it, and believes nothing that it says.
type renderer struct {
	page    *page
	process *process
	link    *child.Link
	served  atomic.Pointer[servedDocument]
	checked bool // its confinement is on record

	losing sync.Once
	reason string
}

// servedDocument is the network side of the document that a renderer holds.
type servedDocument struct {
	*fetch.Page
	top    *policy.URL
	cancel context.CancelFunc
}

// warm makes sure that a fresh renderer is at hand.
func (p *page) warm() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return Errorf(NoSession, "the session has ended")
	}
	if p.spare != nil && p.spare.link.Err() == nil {
		return nil
	}
	s := p.session
	process, err := s.startProcess()
	if err != nil {
		return Errorf(Unavailable, "a renderer could not be started: %v", err)
	}
	start := &wire.Start{
		Confine: s.plan.whyUnconfined() == "",
		Script:  s.plan.script(), ScriptTimeout: s.plan.Args.duration(argScriptTimeout),
		Width: s.plan.Width, Height: s.plan.Height, UserAgent: s.plan.userAgent(), Language: s.plan.Args.text(argLanguage),
	}
	if !s.plan.Unsplit {
		start.MemoryLimit = s.plan.Args.size(argMaxMemory)
	}
	if start.Script {
		start.TimeZone, start.TimeZoneData = localTimeZone()
	}
	r := &renderer{page: p, process: process}
	r.link = child.Connect(process.from, process.to, start, r)
	p.spare = r
	go r.watch()
	return nil
}

// localTimeZone returns the zone that TZ or the system names, or else UTC.
func localTimeZone() (name string, data []byte) {
	const folder = "zoneinfo/"
	path, set := os.LookupEnv("TZ")
	if path = strings.TrimPrefix(path, ":"); !set {
		path = "/etc/localtime"
	}
	if !filepath.IsAbs(path) {
		path = "/usr/share/" + folder + path
	} else if target, err := os.Readlink(path); err == nil && !strings.Contains(path, folder) {
		name = target
	}
	_, name, named := strings.Cut(cmp.Or(name, path), folder)
	data, _ = os.ReadFile(path)
	if _, err := time.LoadLocationFromTZData(name, data); err != nil || !named {
		return "UTC", nil
	}
	return name, data
}

// adopt readies a renderer for a document that is about to be loaded, and from
// here on that document is the page.
func (p *page) adopt(url *policy.URL, status int) error {
	r := p.current()
	if old := r; old == nil || old.link.IsBusy() || !url.SameSite(p.location()) {
		if err := p.warm(); err != nil {
			return err
		}
		p.mu.Lock()
		r, p.renderer, p.spare = p.spare, p.spare, nil
		p.mu.Unlock()
		if old != nil {
			old.stop()
		}
	}
	r.serve(url)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.url, p.title, p.status = url, "", status
	return nil
}

// serve turns the renderer's requests over to a new document, and abandons those of the last.
func (r *renderer) serve(top *policy.URL) {
	s := r.page.session
	ctx, cancel := context.WithCancel(s.ctx)
	requests := s.network.NewPage(top, fetch.Hooks{
		Send:     func(message *wire.Down) error { return r.link.Deliver(ctx, message) },
		Failed:   func(request *wire.Request, err *fetch.Error) { r.page.latestTurn().requestFailed(request, err) },
		Download: func(response *fetch.Response) (bool, error) { return r.page.latestTurn().saveFrameDownload(response) },
	})
	s.work.Add(1)
	context.AfterFunc(ctx, func() {
		defer s.work.Done()
		requests.Close()
		requests.Wait()
	})
	if last := r.served.Swap(&servedDocument{requests, top, cancel}); last != nil {
		last.cancel()
	}
}

func (r *renderer) network() *servedDocument { return r.served.Load() }

// watch notices a renderer that goes between verbs.
func (r *renderer) watch() {
	select {
	case <-r.link.Done():
	case <-r.process.exited:
		r.link.End(os.ErrProcessDone)
	}
	reason := r.lose(r.link.Err())
	if s := r.page.session; r.page.loss() != "" && !s.plan.isRead() {
		// The verb in progress must get to tell what happened to it.
		r.page.slot <- struct{}{}
		defer r.page.release()
		_ = s.end(store.Died, reason)
	}
}

// stop ends a renderer that is no longer needed.
func (r *renderer) stop() { r.lose(errRetired) }

// lose ends the renderer, and returns why it has gone.
func (r *renderer) lose(cause error) string {
	r.losing.Do(func() {
		r.link.End(cause)
		if served := r.network(); served != nil {
			served.cancel()
		}
		s := r.page.session
		switch {
		case errors.Is(cause, errRetired), errors.Is(cause, context.Canceled):
			r.process.kill()
			if !s.plan.isRead() { // which need not wait, since it is about to exit
				<-r.process.exited
			}
			r.reason = errRetired.Error()
			return
		case errors.Is(cause, child.ErrHung), errors.Is(cause, child.ErrProtocol):
			r.process.kill()
			r.reason = cause.Error()
		default:
			r.reason = r.process.explainExit(s.plan.Args.text(argMaxMemory))
		}
		r.page.mu.Lock()
		defer r.page.mu.Unlock()
		if r.page.renderer == r {
			r.page.lost = r.reason
		}
	})
	return r.reason
}

// checkConfinement records what confinement the renderer got. It says so before
// it has seen any page, so this is one thing that it can be believed about.
func (r *renderer) checkConfinement(t *turn) error {
	s, ready := t.session, r.link.Ready()
	if r.checked || s.plan.whyUnconfined() != "" {
		return nil
	}
	r.checked = true
	confinement := receipt.Sandbox{Confined: true, Detail: sandbox.RendererConfinement}
	if !ready.Confined {
		confinement = receipt.Sandbox{Detail: safetext.Clip(s.cleanLine(ready.Reason), 300)}
		note := "the renderer is not confined: " + confinement.Detail
		s.update(func(record *store.Record) {
			if record.Sandbox != unconfined {
				record.Sandbox, record.Notes = unconfined, append(record.Notes, note)
			}
		})
		t.note("%s", note)
	}
	if _, err := s.log.Append(confinement); err != nil {
		return s.unwritable(err)
	}
	return nil
}

// describe adds the page to a session's record.
func (p *page) describe(record *store.Record) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.url != nil {
		record.URL, record.Title, record.Status = p.session.showURL(p.url), p.title, p.status
	}
	if p.renderer != nil {
		record.RendererPID = p.renderer.process.pid
	}
}

// The rest is child.Host. A link calls it only during a call, and the first
// call follows serve.

func (r *renderer) Request(request *wire.Request) {
	r.network().Start(request, r.page.latestTurn().seq)
}

func (r *renderer) Abort(id uint64) { r.network().Abort(id) }

func (r *renderer) Message(chunk *wire.Chunk) { r.network().Message(chunk, r.page.latestTurn().seq) }

// speaksFor reports whether the renderer was given a document of an origin that has state.
func (r *renderer) speaksFor(origin string) bool {
	return origin != "null" && r.network().Delivered(origin)
}

func (r *renderer) document(address string) (*policy.URL, bool) {
	url, err := policy.Parse(address)
	return url, err == nil && url.HTTP() && r.speaksFor(url.Origin())
}

func (r *renderer) Answer(question *wire.Question) *wire.Answer {
	s := r.page.session
	switch {
	case question.FontNames:
		return &wire.Answer{FontNames: sysfont.Names()}
	case question.FontFile != nil:
		return &wire.Answer{FontFile: sysfont.Read(*question.FontFile)}
	case !s.plan.script():
		return &wire.Answer{}
	}
	if area := question.Storage; area != nil && r.speaksFor(area.Origin) {
		return &wire.Answer{Items: s.identity.storage.Items(*area)}
	}
	if url, ok := r.document(question.CookiesFor); ok {
		return &wire.Answer{Cookies: s.identity.jar.DocumentCookie(url, r.network().top)}
	}
	return &wire.Answer{}
}

func (r *renderer) SetCookie(set *wire.SetCookie) {
	if url, ok := r.document(set.URL); ok && r.page.session.plan.script() {
		r.page.session.identity.jar.SetDocumentCookie(url, r.network().top, set.Cookie)
	}
}

func (r *renderer) Store(change *wire.Store) {
	s := r.page.session
	if s.plan.script() && r.speaksFor(change.Area.Origin) && !s.identity.storage.Apply(*change) {
		r.page.latestTurn().note("storage is full, so something that the page stored will not outlast it")
	}
}
