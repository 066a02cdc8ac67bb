package script

import (
	"slices"
	"strings"

	"github.com/dop251/goja"
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/script/lower"
)

// The events that have on… attributes.
const (
	globalEvents = `abort animationcancel animationend animationiteration animationstart auxclick beforeinput beforematch
		beforetoggle blur cancel canplay canplaythrough change click close command contextlost contextmenu contextrestored
		copy cuechange cut dblclick
		drag dragend dragenter dragleave dragover dragstart drop durationchange emptied ended error focus formdata
		gotpointercapture input invalid keydown keypress keyup load loadeddata loadedmetadata loadstart lostpointercapture
		mousedown mouseenter mouseleave mousemove mouseout mouseover mouseup mousewheel paste pause play playing
		pointercancel pointerdown pointerenter pointerleave pointermove pointerout pointerover pointerup progress
		ratechange reset resize scroll scrollend securitypolicyviolation seeked seeking select selectionchange selectstart
		slotchange stalled submit suspend timeupdate toggle transitioncancel transitionend transitionrun transitionstart
		volumechange waiting webkitAnimationEnd webkitAnimationIteration webkitAnimationStart webkitTransitionEnd wheel`
	windowEvents = `afterprint beforeprint beforeunload hashchange languagechange message messageerror offline online
		pagehide pageshow popstate rejectionhandled storage unhandledrejection unload`
	// touchEvents have properties only where a touch screen is emulated, since pages take those as the sign of a phone.
	touchEvents = "touchcancel touchend touchmove touchstart"
	// bodyEvents are the window's when they are written on a body.
	bodyEvents = "blur error focus load resize scroll " + windowEvents
)

func (m members) handlers(kinds string) {
	c := class[hasListeners]{members{r: m.r, definition: m.r.engine.definitions["EventTarget"]}}
	for kind := range strings.FieldsSeq(kinds) {
		// There are hundreds, so one function, which every interface shares, both gets and sets each.
		name := "on" + infra.Lower(kind)
		accessor := m.r.singleton(name, func() *goja.Object {
			return m.r.vm.ToValue(func(call goja.FunctionCall) Value {
				switch t := handlerHome(c.self(call.This).asTarget(), kind); {
				case t == nil:
				case isObject(call.Argument(0)):
					t.setHandler(kind, call.Argument(0), nil)
				case len(call.Arguments) > 0:
					t.clearHandler(kind)
				case t.handler(kind) != nil:
					return t.r.compiledHandler(t, t.handler(kind))
				}
				return null
			}).ToObject(m.r.vm)
		})
		ignore(m.home.DefineAccessorProperty(name, accessor, accessor, goja.FLAG_TRUE, goja.FLAG_TRUE))
	}
}

// globalHandlers defines those that elements, documents and windows all have.
func (m members) globalHandlers() {
	m.handlers(globalEvents)
	if m.r.frame.IsSecure() {
		m.handlers("pointerrawupdate")
	}
	if m.r.page.TouchPoints() > 0 {
		m.handlers(touchEvents)
	}
}

// handlerHome is https://html.spec.whatwg.org/#determining-the-target-of-an-event-handler.
func handlerHome(t *eventTarget, kind string) *eventTarget {
	if tag := t.node.Tag(); tag != atom.Body && tag != atom.Frameset || !infra.HasToken(bodyEvents, kind) {
		return t
	}
	if f := t.r.page.FrameOf(t.node.Doc); f != nil {
		return &t.r.engine.realmOf(f).eventTarget
	}
	return nil
}

func (t *eventTarget) handler(kind string) *listener {
	if i := slices.IndexFunc(t.listeners, func(l *listener) bool { return l.isHandler && l.kind == kind }); i >= 0 {
		return t.listeners[i]
	}
	return nil
}

func (t *eventTarget) setHandler(kind string, callback Value, source *string) {
	if l := t.handler(kind); l != nil {
		l.callback, l.source = callback, source
	} else {
		t.add(&listener{kind: kind, callback: callback, source: source, isHandler: true})
	}
}

func (t *eventTarget) clearHandler(kind string) {
	if l := t.handler(kind); l != nil {
		t.remove(l)
	}
}

// handlerAttributeChanged follows an attribute, if it is one such as onclick.
func (b *binding) handlerAttributeChanged(name, source string, present bool) {
	kind, found := strings.CutPrefix(name, "on")
	if !found || !infra.HasToken(globalEvents+" focusin focusout pointerrawupdate "+touchEvents+" "+windowEvents, kind) {
		return
	}
	if plain, prefixed := strings.CutPrefix(kind, "webkit"); prefixed {
		kind = legacyName(plain)
	}
	if t := handlerHome(&b.eventTarget, kind); t != nil && present {
		t.setHandler(kind, null, &source)
	} else if t != nil {
		t.clearHandler(kind)
	}
}

// compiledHandler is https://html.spec.whatwg.org/#getting-the-current-value-of-the-event-handler.
func (r *realm) compiledHandler(t *eventTarget, l *listener) Value {
	if l.source == nil || !r.doc.Scripting || t.node != nil && !t.node.Doc.Scripting {
		return l.callback
	}
	parameters, scopes := "event", args{r.vm.CreateObject(nil), r.vm.CreateObject(nil), r.vm.CreateObject(nil)}
	if t.node != nil {
		scopes[0], scopes[2] = r.node(t.node.Doc.Node), t.object
		if form := forms.Owner(t.node); form != nil {
			scopes[1] = r.node(form)
		}
	} else if l.kind == "error" {
		parameters = "event, source, lineno, colno, error"
	}
	parts := lower.FunctionParts{Keyword: "function", Name: "on" + l.kind, Parameters: parameters, Body: *l.source}
	program, err := lower.Handler(r.doc.URL, parts)
	l.source = nil
	r.run(func() { l.callback = r.call(r.execute(program, err), nil, scopes...) })
	return l.callback
}

func (r *realm) callHandler(t *eventTarget, l *listener, ev *event) {
	callback := r.compiledHandler(t, l)
	home := r.homeOf(callback)
	if ev.class == "ErrorEvent" && ev.kind == "error" && t == &r.eventTarget {
		var details args
		for name := range strings.FieldsSeq("message filename lineno colno error") {
			details = append(details, ev.value().Get(name))
		}
		if r.callback(callback, t.object, details...) == boolean(true) {
			ev.cancel()
		}
	} else if result := home.callback(callback, home.targetAsSeen(t), home.eventAsSeen(ev)); ev.kind != "beforeunload" && result == boolean(false) {
		ev.cancel()
	} else if ev.class == "BeforeUnloadEvent" && ev.kind == "beforeunload" && !isNullish(result) {
		ev.cancel()
		if !ev.value().Get("returnValue").ToBoolean() {
			r.run(func() { r.set(ev.object, "returnValue", result) })
		}
	}
}

func hasHandlerAttribute(n *dom.Node) bool {
	return slices.ContainsFunc(n.Attrs(), func(a dom.Attr) bool { return strings.HasPrefix(a.Key, "on") })
}
