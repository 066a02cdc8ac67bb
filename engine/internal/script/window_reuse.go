package script

import "h5i.dev/h5i/engine/internal/page"

// KeepWindow is the start of https://html.spec.whatwg.org/#initialise-the-document-object. It is why a listener that
// is added straight after window.open hears the load of the page that was asked for.
func (e *Engine) KeepWindow(initial, next *page.Frame) {
	document := boundTo(initial.Doc.Node)
	// A debugger's client is told that each document has a new context, and runs its own scripts in it again.
	if document == nil || e.listener != nil {
		return
	}
	r := document.r
	r.page, r.frame, r.doc, r.firstURL = next.Page, next, next.Doc, next.Doc.URL
	r.forgetDocument()
	e.realms[next] = r
}

// forgetDocument drops what a realm kept for a document that has been discarded.
func (r *realm) forgetDocument() {
	clear(r.timers)
	clear(r.moments)
	r.frameQueue, r.frameDue = nil, false
	r.size, r.motion, r.historyState = frameSize{}, motion{}, cachedState{}
	r.selection, r.navigation, r.navigations, r.transition, r.wasm = nil, nil, nil, nil, nil
	for _, name := range [...]string{"History", "localStorage", "sessionStorage"} {
		delete(r.singletons, name)
	}
}
