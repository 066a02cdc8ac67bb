package tab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"h5i.dev/h5i/broker/internal/child"
	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/recording"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox"
	"h5i.dev/h5i/sandbox/host/safetext"
)

var errRetired = errors.New("the renderer is no longer needed")

func violation(what string) error { return fmt.Errorf("%w: it sent %s", child.ErrProtocol, what) }

// renderer is one renderer, which only ever gets documents of one site.
type renderer struct {
	set     *Set
	process *child.Process
	link    *child.Link
	site    *policy.URL  // of its first document
	checked bool         // its confinement is on record
	calling atomic.Int64 // the tab of its latest call
	journal atomic.Pointer[recording.Journal]

	serial    int         // among the set's
	due       time.Time   // when its inspected pages have more to do; only the Driver touches it
	isStirred atomic.Bool // something has come for them since they last ran

	staleStorage []string          // origins whose localStorage others have changed; the set's lock guards it
	causes       map[uint64]string // that it was lent, each with its actor; likewise

	alive  context.Context // ends with it, and so do its documents' requests
	end    context.CancelFunc
	losing sync.Once
	reason string
}

// Warm makes sure that a fresh renderer is at hand.
func (s *Set) Warm() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.warm()
}

// warmFor is Warm, unless a URL's site has a renderer already. A failure comes up again in rendererFor.
func (s *Set) warmFor(url *policy.URL) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ofSite(url) == nil {
		_ = s.warm()
	}
}

// ofSite returns the renderer of a URL's site, or nil. One that is stuck at its work does not count.
func (s *Set) ofSite(url *policy.URL) *renderer {
	for _, r := range slices.Backward(s.renderers) {
		if url.SameSite(r.site) && !r.link.IsBusy() {
			return r
		}
	}
	return nil
}

// rendererFor returns the renderer of a URL's site, which may be a fresh one.
func (s *Set) rendererFor(url *policy.URL) (*renderer, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r := s.ofSite(url); r != nil {
		return r, nil
	}
	if err := s.warm(); err != nil {
		return nil, err
	}
	r := s.spare
	r.site, s.spare = url, nil
	s.renderers = append(s.renderers, r)
	return r, nil
}

func (s *Set) warm() error {
	if s.closed {
		return verb.Errorf(verb.NoSession, "the session has ended")
	}
	if s.spare != nil && s.spare.link.Err() == nil {
		return nil
	}
	process, err := s.startProcess()
	if err != nil {
		return verb.Errorf(verb.Unavailable, "a renderer could not be started: %v", err)
	}
	s.started++
	r := &renderer{set: s, process: process, serial: s.started}
	r.alive, r.end = context.WithCancel(s.Alive)
	r.link = child.Connect(process.From, process.To, startMessage(s.Plan), r)
	if s.Plan.Args.On(verb.ArgRequireSandbox) {
		if err := r.requireSandbox(); err != nil {
			return err
		}
	}
	s.spare = r
	go r.watch()
	return nil
}

// requireSandbox ends a new renderer that is not confined, before it has seen any page.
func (r *renderer) requireSandbox() error {
	ready := cmp.Or(r.link.AwaitReady(), &wire.Ready{Reason: "it ended as it started"})
	if ready.Confined {
		return nil
	}
	r.link.End(errRetired)
	r.end()
	r.process.Kill()
	return verb.Errorf(verb.Unavailable, "--require-sandbox was given, and the renderer cannot be confined here: %s. "+
		"It needs Linux with Landlock, and a seccomp profile that admits Landlock's calls", safetext.Line(ready.Reason))
}

// CheckSandbox starts a renderer only to learn whether a plan's can be.
func CheckSandbox(p *plan.Plan) error {
	s := NewSet(&Services{Plan: p, Alive: context.Background(), Feed: new(feed.Feed)})
	defer s.Close()
	return s.Warm()
}

func (s *Set) startProcess() (*child.Process, error) {
	if s.Plan.Unsplit {
		return child.RunInside(s.Serve)
	}
	return child.Spawn()
}

func startMessage(p *plan.Plan) *wire.Start {
	start := &wire.Start{
		Confine: p.WhyUnconfined() == "",
		Script:  p.Script(), ScriptTimeout: p.Args.Duration(verb.ArgScriptTimeout),
		Width: p.Width, Height: p.Height, UserAgent: p.UserAgent(), Language: p.Args.Text(verb.ArgLanguage),
	}
	if !p.Unsplit {
		start.MemoryLimit = p.Args.Size(verb.ArgMaxMemory)
	}
	start.Taped = p.Records() && !p.IsInspected || p.IsRerun()
	switch {
	case p.IsRerun():
		start.TimeZone, start.TimeZoneData = p.Replay.Setup.TimeZone, p.Replay.Setup.TimeZoneData
	case start.Script:
		start.TimeZone, start.TimeZoneData = child.LocalTimeZone()
	}
	return start
}

// watch notices a renderer that goes between verbs.
func (r *renderer) watch() {
	select {
	case <-r.link.Done():
	case <-r.process.Exited:
		r.link.End(os.ErrProcessDone)
	}
	r.lose(r.link.Err())
	if r.set.inspector != nil {
		r.set.inspector.Wake()
	}
	if reason := r.set.Loss(); reason != "" {
		r.set.tell(feed.Lost{Reason: reason})
	}
}

// stop ends a renderer that is no longer needed.
func (r *renderer) stop() { r.lose(errRetired) }

// lose ends the renderer, and returns why it has gone.
func (r *renderer) lose(cause error) string {
	r.losing.Do(func() {
		r.link.End(cause)
		r.end()
		switch s := r.set; {
		case errors.Is(cause, errRetired), errors.Is(cause, context.Canceled):
			r.process.Kill()
			if s.Plan.Lasts() { // a command that is about to exit need not wait
				<-r.process.Exited
			}
			r.reason = errRetired.Error()
			s.unlistRenderer(r)
		case errors.Is(cause, child.ErrHung), errors.Is(cause, child.ErrProtocol):
			r.process.Kill()
			r.reason = cause.Error()
			s.forget(r)
		default:
			r.reason = r.process.ExplainExit(s.Plan.Args.Text(verb.ArgMaxMemory))
			s.forget(r)
		}
	})
	return r.reason
}

func (s *Set) unlistRenderer(r *renderer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.renderers = slices.DeleteFunc(s.renderers, func(other *renderer) bool { return other == r })
}

// checkConfinement records what confinement the renderer got. It says so before
// it has seen any page, so this is one thing that it can be believed about.
func (r *renderer) checkConfinement() error {
	s, ready := r.set, r.link.Ready()
	if r.checked || s.Plan.WhyUnconfined() != "" {
		return nil
	}
	r.checked = true
	if ready.Confined {
		return s.Record(receipt.Sandbox{Confined: true, Detail: sandbox.RendererConfinement})
	}
	detail := safetext.Clip(s.Clean.Line(ready.Reason), 300)
	caveat := "the renderer is not confined: " + detail
	s.tell(feed.Unconfined{Note: caveat})
	s.note("%s", caveat)
	return s.Record(receipt.Sandbox{Detail: detail})
}
