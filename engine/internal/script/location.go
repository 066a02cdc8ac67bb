package script

import (
	"bytes"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/weburl"
)

// location returns the realm's Location, whose members are its own properties.
func (r *realm) location() *goja.Object {
	return r.singleton("Location", func() *goja.Object {
		object := r.wrap("Location", new(eventTarget))
		c := services{members{r: r, definition: r.engine.definitions["Location"], home: object}}
		href := func(*eventTarget) string { return r.doc.URL }
		c.text("href", href, func(_ *eventTarget, url string) { r.navigate(r.frame, url, false) })
		c.method("toString", 0, func(*eventTarget, args) Value { return str(r.doc.URL) })
		c.action("assign", 1, func(_ *eventTarget, a args) { r.navigate(r.frame, a.str(0), false) })
		c.action("replace", 1, func(_ *eventTarget, a args) { r.navigate(r.frame, a.str(0), true) })
		c.action("reload", 0, func(*eventTarget, args) { r.frame.Reload() })
		c.attribute("ancestorOrigins", func(*eventTarget) Value {
			var origins []Value
			for f := r.frame.Parent; f != nil; f = f.Parent {
				origins = append(origins, str(f.Doc.Origin))
			}
			return r.fixedList("DOMStringList", origins...)
		}, nil)
		parsed := func(*eventTarget) *weburl.URL {
			url, _ := weburl.Parse("", r.doc.URL, "")
			return url
		}
		defineURLParts(c, false, parsed, func(_ *eventTarget, url *weburl.URL) { r.navigate(r.frame, url.Href(), false) })
		c.text("protocol", func(*eventTarget) string { return parsed(nil).Protocol() }, func(_ *eventTarget, scheme string) {
			if !startsWithScheme(scheme + ":") {
				r.throw("SyntaxError", "'%s' is not a scheme", scheme)
			}
			url := parsed(nil)
			if url.SetProtocol(scheme); url.Protocol() == "http:" || url.Protocol() == "https:" {
				r.navigate(r.frame, url.Href(), false)
			}
		})
		c.text("hash", func(*eventTarget) string { return parsed(nil).Hash() }, func(_ *eventTarget, hash string) {
			url := parsed(nil)
			if url.SetHash("#" + strings.TrimPrefix(hash, "#")); url.Hash() != parsed(nil).Hash() {
				r.navigate(r.frame, url.Href(), false)
			}
		})
		return r.fortifyLocation(object)
	})
}

func startsWithScheme(text string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	scheme, _, _ := strings.Cut(infra.Lower(strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(text)), ":")
	return scheme != "" && strings.Contains(letters, scheme[:1]) && strings.Trim(scheme, letters+"0123456789+-.") == ""
}

// services is the class of the objects that realm.service makes.
type services = class[*eventTarget]

func (r *realm) navigate(target *page.Frame, ref string, replace bool) {
	from := r.engine.caller()
	if target.Latest().Discarded {
		return
	}
	url := from.resolve(ref, "SyntaxError")
	if !from.frame.MayNavigate(target) {
		r.throw("SecurityError", "a sandboxed document may not navigate that frame or window")
	}
	replace = replace || url == target.Doc.URL || !target.IsLoaded && !r.page.IsActing()
	target.Navigate(from.frame, page.Navigation{Request: resource.Request{URL: url}, Replace: replace})
}

// RunURL runs a javascript: URL, and returns its value if that is a string.
func (e *Engine) RunURL(f *page.Frame, url string) (markup string, isString bool) {
	r, result := e.realmOf(f), undefined
	r.run(func() { result = r.evaluate(f.Doc.URL, weburl.PercentDecode(strings.TrimPrefix(url, "javascript:"))) })
	if !goja.IsString(result) {
		return "", false
	}
	return result.String(), true
}

type cachedState struct {
	encoded []byte
	value   Value
}

func (r *realm) currentState() Value {
	if encoded := r.frame.State; r.historyState.value == nil || !bytes.Equal(encoded, r.historyState.encoded) {
		r.historyState = cachedState{encoded, r.revive(decodeClone(encoded))}
	}
	return r.historyState.value
}

func (r *realm) defineHistory(c services) {
	shown := func() *page.Frame {
		if r.frame.Discarded {
			r.throw("SecurityError", "the document is no longer shown")
		}
		return r.frame
	}
	restoration := "auto"
	c.text("scrollRestoration", func(*eventTarget) string { return restoration }, func(_ *eventTarget, value string) {
		if shown(); value == "auto" || value == "manual" {
			restoration = value
		}
	})
	c.integer("length", func(*eventTarget) int { return shown().Page.HistoryLength() }, nil)
	c.attribute("state", func(*eventTarget) Value {
		shown()
		return r.currentState()
	}, nil)
	c.action("back", 0, func(*eventTarget, args) { shown().Page.Go(-1) })
	c.action("forward", 0, func(*eventTarget, args) { shown().Page.Go(1) })
	c.action("go", 0, func(_ *eventTarget, a args) {
		if delta := a.int(0); delta != 0 {
			shown().Page.Go(delta)
		} else {
			shown().Reload()
		}
	})
	for name, replace := range map[string]bool{"pushState": false, "replaceState": true} {
		c.action(name, 2, func(_ *eventTarget, a args) {
			change := page.HistoryChange{URL: shown().Doc.URL, Replace: replace, State: r.capture(a.at(0), undefined).encode()}
			if ref := a.nullable(2); ref != "" {
				change.URL = r.resolve(ref, "SecurityError")
			}
			if !canRewriteURL(r.doc.URL, change.URL) {
				r.throw("SecurityError", "a history entry for %s cannot be made in a document from %s", change.URL, r.doc.Origin)
			}
			r.historyState = cachedState{}
			r.frame.PushState(change)
		})
	}
}
