package script

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/page"
)

type windows = class[*realm]

func (r *realm) defineWindow(c windows) {
	properties := r.vm.NewDynamicObject(windowProperties{r})
	ignore(properties.SetPrototype(c.home.Prototype()))
	ignore(c.home.SetPrototype(properties))
}

// replaceable is an attribute that a page may take the name of.
func replaceable(c windows, name string, get func(*realm) Value) {
	c.attribute(name, get, func(w *realm, value Value) { put(w.object, name, value) })
}

// defineGlobal puts a window's members on the global object itself, as Web IDL does.
func (r *realm) defineGlobal(c windows) {
	ignore(r.object.DefineDataProperty("window", r.object, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_TRUE))
	r.defineSharedGlobals(c)
	c.put("frames", r.object)
	r.defineRelations(c)
	c.put("status", str(""))
	c.node("document", func(w *realm) *dom.Node { return w.doc.Node })
	c.attribute("location", func(w *realm) Value { return w.location() }, func(w *realm, url Value) { w.navigate(w.frame, toString(url), false) })
	c.attribute("top", func(w *realm) Value { return w.engine.caller().relative(w.frame, w.page.Top) }, nil)
	makeUnforgeable(r.object, "document", "location", "top")
	replaceable(c, "parent", func(w *realm) Value { return w.engine.caller().relative(w.frame, cmp.Or(w.frame.Parent, w.frame)) })
	replaceable(c, "length", func(w *realm) Value { return integer(len(w.frame.Children())) })
	replaceable(c, "event", func(w *realm) Value { return w.currentEvent })
	c.node("frameElement", func(w *realm) *dom.Node {
		if w.frame.Parent == nil || w.frame.Discarded || !w.canAccess(w.frame.Parent) {
			return nil
		}
		return w.doc.FrameElement
	})
	c.text("name", func(w *realm) string { return w.frame.Name }, func(w *realm, name string) { w.frame.Name = name })
	defineServices(c, map[string]string{"history": "History", "screen": "Screen", "visualViewport": "VisualViewport"})
	for name := range strings.FieldsSeq("locationbar menubar personalbar scrollbars statusbar toolbar") {
		replaceable(c, name, func(w *realm) Value {
			return w.singleton(name, func() *goja.Object { return w.wrap("BarProp", new(eventTarget)) })
		})
	}
	c.flag("originAgentCluster", func(w *realm) bool { return w.frame.IsOriginKeyed() }, nil)
	replaceable(c, "customElements", func(w *realm) Value { return w.customElements().object })
	c.method("getSelection", 0, func(w *realm, _ args) Value { return w.selectionObject() })
	r.defineCallerAware(c, "postMessage", 1, func(caller, w *realm, a args) { caller.postToWindow(w.frame, a) })
	// There is no screen, and no printer.
	c.action("stop", 0, func(w *realm, _ args) { w.frame.StopNavigating() })
	for name := range strings.FieldsSeq("blur print moveTo moveBy resizeTo resizeBy") {
		c.action(name, 0, func(*realm, args) {})
	}
	c.globalHandlers()
	c.handlers(windowEvents)
	r.defineDialogs(c)
	r.defineStorageAreas(c)
	r.defineViewport(c)
	r.defineStyleFunctions(c)
	r.defineFactories()
	r.defineGeometryAliases()
	replaceable(c, "navigation", func(w *realm) Value { return w.navigationAPI().object })
	r.lazyGlobal("webkitURL", func() Value { return r.class("URL").constructor })
}

func (r *realm) defineBar(c services) {
	c.flag("visible", func(*eventTarget) bool { return !r.frame.Latest().Discarded && !r.page.Popup().IsPopup }, nil)
}

// defineSharedGlobals defines what windows and workers both have.
func (r *realm) defineSharedGlobals(c windows) {
	c.put("self", r.object)
	replaceable(c, "origin", func(w *realm) Value { return str(w.doc.Origin) })
	c.flag("isSecureContext", func(w *realm) bool { return w.frame.IsSecure() }, nil)
	c.fixed("crossOriginIsolated", boolean(false))
	c.action("reportError", 1, func(w *realm, a args) { w.reportError(a.at(0), placeOf(w.vm.CaptureCallStack(4, nil))) })
	c.method("structuredClone", 1, func(w *realm, a args) Value { return w.revive(w.capture(a.at(0), a.options(1).get("transfer"))) })
	c.method("fetch", 0, (*realm).fetch)
	r.defineCaches(c)
	r.defineTimers(c)
	r.defineBase64(c)
	r.defineStreams()
	r.defineLanguageGlobals()
	r.lazyGlobal("console", r.newConsole)
	r.lazyGlobal("WebAssembly", r.newWebAssembly)
	r.lazyGlobal("Intl", func() Value { return r.intl().Get("Intl") })
	defineServices(c, map[string]string{"navigator": "Navigator", "performance": "Performance", "crypto": "Crypto", "indexedDB": "IDBFactory"})
}

func defineServices(c windows, classes map[string]string) {
	for name, class := range classes {
		replaceable(c, name, func(w *realm) Value { return w.service(class) })
	}
}

// service returns the realm's one object of an interface that keeps no state of its own.
func (r *realm) service(class string) *goja.Object {
	return r.singleton(class, func() *goja.Object { return r.wrap(class, new(eventTarget)) })
}

// windowProperties is https://html.spec.whatwg.org/#named-access-on-the-window-object.
// Every unknown global is looked up here, so it also notices the missing APIs.
type windowProperties struct{ r *realm }

func (w windowProperties) Get(name string) Value {
	r := w.r
	if name == "" || r.object == nil {
		return nil
	}
	if child := childFrame(r.frame, name); child != nil {
		return r.windowFor(child)
	}
	found := r.namedValue(name, func() []*dom.Node {
		named := r.doc.Node.ElementsByID(name)
		for _, n := range r.namedElements(r.doc) {
			if n.Attr("name") == name && !slices.Contains(named, n) {
				named = append(named, n)
			}
		}
		return named
	})
	if found == nil && infra.HasToken(missingGlobals, name) && 'A' <= name[0] {
		r.engine.lacks(name)
	}
	return found
}

func (w windowProperties) Has(name string) bool { return w.Get(name) != nil }
func (windowProperties) Set(string, Value) bool { return false }
func (windowProperties) Delete(string) bool     { return false }
func (windowProperties) Keys() []string         { return nil }

func childFrame(f *page.Frame, name string) *page.Frame {
	// Every global that a page tests for and does not find comes here, and Children walks the document.
	if !f.Page.HasFrameNamed(name) && strings.Trim(name, "0123456789") != "" {
		return nil
	}
	for i, child := range f.Children() {
		if child.Name == name || strconv.Itoa(i) == name {
			return child
		}
	}
	return nil
}

// missingGlobals are the Web APIs that a page is most likely to depend on and not find.
const missingGlobals = `SharedWorker Notification RTCPeerConnection AudioContext
	MediaSource WebGLRenderingContext OffscreenCanvas createImageBitmap
	PaymentRequest PublicKeyCredential speechSynthesis XSLTProcessor WebTransport`
