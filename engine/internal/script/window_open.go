package script

import (
	"cmp"
	"strings"

	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/note"
)

// defineRelations defines what a window has to do with other windows.
func (r *realm) defineRelations(c windows) {
	c.method("open", 0, (*realm).open)
	c.flag("closed", func(w *realm) bool { return w.frame.IsClosed() }, nil)
	c.action("close", 0, func(w *realm, _ args) { w.engine.caller().tell(w.frame, page.CloseWindow) })
	c.action("focus", 0, func(w *realm, _ args) { w.engine.caller().tell(w.frame, page.FocusWindow) })
	c.attribute("opener", func(w *realm) Value { return w.engine.caller().windowFor(w.frame.Opener()) }, func(w *realm, value Value) {
		if value != null {
			put(w.object, "opener", value)
		} else if w.frame.Opener() != nil {
			w.tell(w.frame, page.DisownOpener)
		}
	})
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
	name, features := cmp.Or(a.strOr(1, ""), "_blank"), a.strOr(2, "")
	if hasFeature(features, "noreferrer") {
		request.ReferrerPolicy = "no-referrer"
	}
	noOpener := request.ReferrerPolicy != "" || hasFeature(features, "noopener")
	isEmpty := request.URL == "" || request.URL == "about:blank"
	if _, hasWindows := r.page.Host.(page.WindowHost); !hasWindows && isEmpty && name == "_blank" {
		r.page.Note(note.Note{Kind: note.WindowBlocked})
		return null
	}
	target := r.frame.ChooseWindow(name, noOpener)
	if target != nil && request.URL != "" && (!isEmpty || target.Doc.URL != "about:blank") {
		target.Navigate(r.frame, page.Navigation{Request: request})
	}
	if noOpener && target != nil && target.Page != r.page {
		return null
	}
	return caller.windowFor(target)
}

// hasFeature is https://html.spec.whatwg.org/#concept-window-open-features-parse-boolean, for one name in a list.
func hasFeature(features, name string) (on bool) {
	words := strings.Fields(strings.NewReplacer("=", " = ", ",", " , ").Replace(infra.Lower(features)))
	for i, word := range words {
		if word != name || i > 0 && words[i-1] == "=" {
			continue
		}
		on = true
		if i+2 < len(words) && words[i+1] == "=" && words[i+2] != "," {
			number, _ := infra.ParseInteger(words[i+2])
			on = words[i+2] == "yes" || words[i+2] == "true" || number != 0
		}
	}
	return on
}
