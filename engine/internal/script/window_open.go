package script

import (
	"cmp"

	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/note"
)

// defineRelations defines what a window has to do with other windows.
func (r *realm) defineRelations(c windows) {
	c.method("open", 0, (*realm).open)
	c.flag("closed", func(w *realm) bool { return w.frame.IsClosed() }, nil)
	r.defineCallerAware(c, "close", 0, func(caller, w *realm, _ args) { caller.tell(w.frame, page.CloseWindow) })
	r.defineCallerAware(c, "focus", 0, func(caller, w *realm, _ args) { caller.tell(w.frame, page.FocusWindow) })
	c.attribute("opener", func(w *realm) Value { return w.engine.caller().windowFor(w.frame.Opener()) }, func(w *realm, value Value) {
		if value != null {
			put(w.object, "opener", value)
		} else if w.frame.Opener() != nil {
			w.tell(w.frame, page.DisownOpener)
		}
	})
}

// defineCallerAware defines a method that another frame calls in a version of its own, and remembers it, since script may replace it.
func (r *realm) defineCallerAware(c windows, name string, required int, body func(caller, w *realm, a args)) {
	c.action(name, required, func(w *realm, a args) { body(w.engine.caller(), w, a) })
	if r.callerAware == nil {
		r.callerAware = map[string]Value{}
	}
	r.callerAware[name] = c.home.Get(name)
}

func (r *realm) tell(target *page.Frame, kind page.WindowEventKind) {
	// A window that raises itself, as many do on load, asks for nothing new.
	if kind != page.FocusWindow || target.Page != r.page {
		r.frame.Tell(target, page.WindowEvent{Kind: kind})
	}
}

// open is https://html.spec.whatwg.org/#window-open-steps.
func (r *realm) open(a args) Value {
	caller := r.engine.caller()
	request := resource.Request{URL: a.strOr(0, "")}
	if request.URL != "" {
		request.URL = caller.resolve(request.URL, "SyntaxError")
	}
	name, features := cmp.Or(a.strOr(1, ""), "_blank"), page.ParseFeatures(a.nullable(2))
	if features.NoReferrer {
		request.ReferrerPolicy = "no-referrer"
	}
	isEmpty := request.URL == "" || request.URL == "about:blank"
	if _, hasWindows := r.page.Host.(page.WindowHost); !hasWindows && isEmpty && name == "_blank" {
		r.page.Note(note.Note{Kind: note.WindowBlocked})
		return null
	}
	target := r.frame.ChooseWindow(name, features)
	if target != nil && request.URL != "" && (!isEmpty || target.Doc.URL != "about:blank") {
		target.Navigate(r.frame, page.Navigation{Request: request})
	}
	if features.NoOpener && !infra.HasToken("_self _parent _top", name) {
		return null
	}
	return caller.windowFor(target)
}
