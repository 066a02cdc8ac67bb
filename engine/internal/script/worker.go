package script

import (
	"cmp"
	"strings"

	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/weburl"
)

// worker is https://html.spec.whatwg.org/#dedicated-workers-and-the-worker-interface. It has
// a runtime of its own, but its tasks take turns with the page's, so that page time holds for both.
type worker struct {
	eventTarget
	frame    *page.Frame
	name     string
	isModule bool
	inside   *realm   // nil until its script has run
	early    []*clone // sent before then
}

const maxRealms = 1024

// workerInterfaces are those that a worker's global has.
const workerInterfaces = `DOMException WeakRef FinalizationRegistry EventTarget Event CustomEvent MessageEvent ErrorEvent ProgressEvent
	CloseEvent PromiseRejectionEvent AbortController AbortSignal FormData ImageData Crypto SubtleCrypto CryptoKey Performance PerformanceObserver
	MessageChannel MessagePort BroadcastChannel URL URLSearchParams TextEncoder TextDecoder Blob File FileReader Headers Request
	Response XMLHttpRequest WebSocket EventSource Worker WorkerGlobalScope DedicatedWorkerGlobalScope WorkerLocation DOMStringList
	URLPattern CacheStorage Cache XMLHttpRequestEventTarget XMLHttpRequestUpload`

func isInWorkers(name string) bool {
	return infra.HasToken(workerInterfaces, name) || strings.HasPrefix(name, "IDB") || infra.HasToken(geometryNames, name)
}

func isWorkerOnly(name string) bool { return name != "Worker" && strings.Contains(name, "Worker") }

func (r *realm) defineWorker(c class[*worker]) {
	c.constructor(1, r.newWorker)
	c.handlers("message messageerror error")
	c.action("terminate", 0, func(w *worker, _ args) { w.frame.EndWorker() })
	c.action("postMessage", 1, func(w *worker, a args) { w.send(r.capture(a.at(0), transferIn(a))) })
}

func (r *realm) newWorker(a args) *worker {
	url := r.resolve(a.str(0), "SyntaxError")
	if !strings.HasPrefix(url, "data:") && weburl.Origin(url) != r.doc.Origin {
		r.throw("SecurityError", "the script at '%s' cannot be accessed from origin '%s'", url, r.doc.Origin)
	}
	if len(r.engine.realms) >= maxRealms {
		r.throw("QuotaExceededError", "the page has %d frames and workers", maxRealms)
	}
	w := &worker{frame: r.frame.NewWorker(url), name: a.options(1).strOr("name", ""), isModule: a.options(1).strOr("type", "") == "module"}
	inside := newRealm(r.engine, w.frame, w)
	if w.isModule {
		m := inside.fetchModule(url, nil)
		inside.loadGraph(m, func(problem string) { w.start(inside, problem, m.runAndReport) })
		return w
	}
	request := resource.Request{URL: url, Destination: resource.ForScript, Mode: "same-origin", Credentials: "same-origin"}
	r.frame.Fetch(request, func(response *resource.Response) {
		script := compileClassic(url, decodeUTF8(response.Body))
		w.start(inside, whyUnusable(response, ""), func() { inside.runScript(script) })
	}, nil)
	return w
}

func (w *worker) start(inside *realm, problem string, run func()) {
	switch {
	case w.frame.Discarded:
	case problem != "":
		w.r.logFailure(w.frame.Doc.URL, problem)
		w.frame.EndWorker()
		w.fire("error")
	default:
		run()
		w.inside = inside
		for _, message := range w.early {
			w.send(message)
		}
		w.early = nil
	}
}

func (w *worker) send(message *clone) {
	if w.inside == nil {
		w.early = append(w.early, message)
		return
	}
	w.frame.Post(func() { w.inside.deliverMessage(&w.inside.eventTarget, message) })
}

// passErrorOn tells the page of an error that the worker has not handled.
func (w *worker) passErrorOn(message string, at place) {
	w.r.post(func() {
		if w.dispatch(w.r.errorEvent(message, null, at)) {
			w.r.engine.logUncaught(message, at)
		}
	})
}

func (r *realm) defineWorkerGlobal(c windows) {
	w := r.worker
	r.defineSharedGlobals(c)
	c.put("name", str(w.name))
	c.attribute("location", func(*realm) Value { return r.service("WorkerLocation") }, nil)
	c.handlers("message messageerror error unhandledrejection rejectionhandled")
	c.action("close", 0, func(*realm, args) { w.frame.Post(w.frame.EndWorker) })
	c.action("postMessage", 1, func(_ *realm, a args) {
		message := r.capture(a.at(0), transferIn(a))
		w.frame.Post(func() { w.r.deliverMessage(&w.eventTarget, message) })
	})
	c.action("importScripts", 0, func(_ *realm, a args) {
		if w.isModule {
			r.throwType("a module cannot call importScripts")
		}
		for _, ref := range a.from(0) {
			url := r.resolve(toString(ref), "SyntaxError")
			response := r.frame.FetchNow(resource.Request{URL: url, Destination: resource.ForScript, Mode: "no-cors", Credentials: "include"})
			if problem := whyUnusable(response, ""); problem != "" {
				r.throw("NetworkError", "the script at '%s' failed to load: %s", url, problem)
			}
			r.evaluate(cmp.Or(response.URL, url), decodeUTF8(response.Body))
		}
	})
}

func (r *realm) defineWorkerLocation(c services) {
	url, _ := weburl.Parse("", r.doc.URL, "")
	for name, part := range map[string]string{"href": url.Href(), "origin": r.doc.Origin, "protocol": url.Protocol(), "host": url.Host(),
		"hostname": url.Hostname(), "port": url.Port(), "pathname": url.Pathname(), "search": url.Search(), "hash": url.Hash()} {
		c.fixed(name, str(part))
	}
	c.method("toString", 0, func(*eventTarget, args) Value { return str(url.Href()) })
}
