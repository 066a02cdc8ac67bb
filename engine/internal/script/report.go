package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/note"
)

// place is a position in a script.
type place struct {
	url          string
	line, column int
}

func (p place) String() string {
	if p.url == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d:%d", p.url, p.line, p.column)
}

func placeOf(stack []goja.StackFrame) place {
	for _, frame := range stack {
		if at := frame.Position(); at.Line > 0 && !strings.HasPrefix(at.Filename, "h5i:") {
			return place{at.Filename, at.Line, at.Column}
		}
	}
	return place{}
}

func (r *realm) reportException(thrown *goja.Exception) {
	r.engine.uncaught++
	r.reportError(thrown.Value(), placeOf(thrown.Stack()))
}

// reportError is https://html.spec.whatwg.org/#report-an-exception.
func (r *realm) reportError(thrown Value, at place) {
	if r.reporting {
		return
	}
	r.reporting = true
	defer func() { r.reporting = false }()
	r.run(func() {
		message := "Uncaught " + r.inspect(thrown, 0)
		switch {
		case !r.dispatch(r.errorEvent(message, thrown, at)):
		case r.worker != nil:
			r.worker.passErrorOn(message, at)
		default:
			r.engine.logUncaught(message, at)
			r.tellUncaught(thrown, at)
		}
	})
}

func (r *realm) errorEvent(message string, thrown Value, at place) *event {
	return r.newEvent("ErrorEvent", "error", cancelable, field{"message", str(message)}, field{"error", thrown},
		field{"filename", str(at.url)}, field{"lineno", integer(at.line)}, field{"colno", integer(at.column)})
}

// rejections are the rejected promises that have no handler, and have not been reported.
type rejections struct {
	fresh  []*goja.Promise
	queued map[*goja.Promise]bool // a task will report them
}

// trackRejection is https://html.spec.whatwg.org/#the-hostpromiserejectiontracker-implementation.
func (r *realm) trackRejection(p *goja.Promise, operation goja.PromiseRejectionOperation) {
	unhandled := &r.rejections
	if operation == goja.PromiseRejectionReject {
		unhandled.fresh = append(unhandled.fresh, p)
	} else if i := slices.Index(unhandled.fresh, p); i >= 0 {
		unhandled.fresh = slices.Delete(unhandled.fresh, i, i+1)
	} else if unhandled.queued[p] {
		delete(unhandled.queued, p)
	} else {
		r.post(func() { r.dispatch(r.rejectionEvent("rejectionhandled", 0, p)) })
	}
}

func (r *realm) rejectionEvent(kind string, flags eventFlags, p *goja.Promise) *event {
	return r.newEvent("PromiseRejectionEvent", kind, flags, field{"promise", r.vm.ToValue(p)}, field{"reason", p.Result()})
}

// reportRejections does so in a task, so that those already queued can still add a handler.
func (r *realm) reportRejections() {
	rejected := r.rejections.fresh
	if len(rejected) == 0 {
		return
	}
	r.rejections.fresh = nil
	if r.rejections.queued == nil {
		r.rejections.queued = map[*goja.Promise]bool{}
	}
	for _, p := range rejected {
		r.rejections.queued[p] = true
	}
	r.frame.Post(func() {
		for _, p := range rejected {
			r.run(func() {
				if r.rejections.queued[p] && r.dispatch(r.rejectionEvent("unhandledrejection", cancelable, p)) {
					r.engine.logUncaught("Uncaught (in promise) "+r.inspect(p.Result(), 0), place{})
					r.tellUncaught(p.Result(), place{})
				}
				delete(r.rejections.queued, p)
			})
		}
	})
}

// affairs is what stands between one page's script and the user. No other tab, and no later page, has a part in it.
type affairs struct {
	newErrors   int
	missing     []string // APIs that the page reached for
	missingTold int
	nextAnswer  *dialogAnswer
}

func (e *Engine) affairsOf(p *page.Page) *affairs {
	if e.affairs[p] == nil {
		e.affairs[p] = new(affairs)
	}
	return e.affairs[p]
}

func (e *Engine) logUncaught(message string, at place) {
	e.affairsOf(e.runningPage()).newErrors++
	e.log("error", message, at)
}

// lacks records that the page reached for something that is not implemented.
func (e *Engine) lacks(name string) {
	if own := e.affairsOf(e.runningPage()); !slices.Contains(own.missing, name) {
		own.missing = append(own.missing, name)
	}
}

// EndVerb notes what went wrong in script since it was last called.
func (e *Engine) EndVerb() {
	e.watchdog.lateStops = 0
	for p, own := range e.affairs {
		if own.newErrors > 0 {
			p.Note(note.Note{Kind: note.UncaughtErrors, Count: own.newErrors})
		}
		if own.missingTold < len(own.missing) {
			p.Note(note.Note{Kind: note.MissingAPIs, Detail: strings.Join(own.missing[own.missingTold:], ", ")})
		}
		own.newErrors, own.missingTold = 0, len(own.missing)
		if p.Top.Discarded {
			delete(e.affairs, p)
		}
	}
}
