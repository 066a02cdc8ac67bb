package script

import (
	"cmp"
	"slices"

	"github.com/dop251/goja"
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/weburl"
)

// The HTML elements that have only a few members beyond those that they reflect.

func (r *realm) defineHyperlink(c nodes) {
	c.text("href", func(n *dom.Node) string { return reflectedURL(n, "href") }, attributeSetter("href"))
	c.method("toString", 0, func(n *dom.Node, _ args) Value { return str(reflectedURL(n, "href")) })
	defineURLParts(c, true, func(n *dom.Node) *weburl.URL {
		href, present := n.LookupAttr("href")
		if url, ok := weburl.Parse(n.Doc.BaseURL(), href, n.Doc.Encoding); ok && present {
			return url
		}
		return nil
	}, func(n *dom.Node, url *weburl.URL) { n.SetAttr("href", url.Href()) })
}

func (r *realm) defineAnchor(c nodes) {
	r.defineHyperlink(c)
	c.text("text", (*dom.Node).TextContent, (*dom.Node).SetTextContent)
}

func (r *realm) defineBase(c nodes) {
	c.text("href", func(n *dom.Node) string {
		if url, ok := weburl.Resolve(n.Doc.URL, n.Attr("href"), n.Doc.Encoding); ok {
			return url
		}
		return n.Attr("href")
	}, attributeSetter("href"))
}

func (r *realm) defineBody(c nodes) { c.handlers(windowEvents) }
func (r *realm) defineTitle(c nodes) {
	c.text("text", (*dom.Node).ChildText, (*dom.Node).SetTextContent)
}
func (r *realm) defineTemplate(c nodes) { c.node("content", (*dom.Node).TemplateContent) }

func (r *realm) defineMap(c nodes) {
	c.attribute("areas", r.part("areas", func(n *dom.Node) *goja.Object { return r.descendants(n, hasTag(atom.Area)) }), nil)
}

func hasTag(tags ...atom.Atom) func(*dom.Node) bool {
	return func(n *dom.Node) bool { return slices.Contains(tags, n.Tag()) }
}

func (r *realm) defineFrameElement(c nodes) {
	c.attribute("contentWindow", func(n *dom.Node) Value { return r.engine.caller().windowFor(r.page.FrameOf(n.ContentDocument())) }, nil)
	c.node("contentDocument", func(n *dom.Node) *dom.Node {
		if f := r.page.FrameOf(n.ContentDocument()); f != nil && r.canAccess(f) {
			return f.Doc.Node
		}
		return nil
	})
}

func (r *realm) defineDialog(c nodes) {
	c.text("returnValue", func(n *dom.Node) string { return n.Control().Value }, func(n *dom.Node, value string) { n.Control().Value = value })
	c.action("show", 0, func(n *dom.Node, _ args) { r.check(r.page.ShowDialog(n, false)) })
	c.action("showModal", 0, func(n *dom.Node, _ args) { r.check(r.page.ShowDialog(n, true)) })
	closeWith := func(n *dom.Node, a args) {
		if n.HasAttr("open") {
			n.Control().Value = a.strOr(0, n.Control().Value)
			r.page.CloseDialog(n)
		}
	}
	c.action("close", 0, closeWith)
	c.action("requestClose", 0, func(n *dom.Node, a args) {
		if n.HasAttr("open") && r.page.Fire(n, page.Event{Type: "cancel"}) {
			closeWith(n, a)
		}
	})
}

// defineMedia answers as a browser with no codecs does.
func (r *realm) defineMedia(c nodes) {
	c.constants(0, "NETWORK_EMPTY NETWORK_IDLE NETWORK_LOADING NETWORK_NO_SOURCE")
	c.constants(0, "HAVE_NOTHING HAVE_METADATA HAVE_CURRENT_DATA HAVE_FUTURE_DATA HAVE_ENOUGH_DATA")
	c.fixed("paused", boolean(true))
	c.fixed("ended", boolean(false))
	c.fixed("readyState", integer(0))
	c.fixed("networkState", integer(0))
	c.fixed("duration", goja.NaN())
	c.fixed("seeking", boolean(false))
	c.fixed("error", null)
	c.fixed("currentSrc", str(""))
	for _, name := range [...]string{"buffered", "played", "seekable"} {
		c.fixed(name, r.record(field{"length", integer(0)}))
	}
	for name, initial := range map[string]Value{"currentTime": integer(0), "volume": integer(1), "playbackRate": integer(1), "defaultPlaybackRate": integer(1), "muted": boolean(false)} {
		c.attribute(name, func(n *dom.Node) Value { return cmp.Or(r.stateOf(n).playback[name], initial) }, func(n *dom.Node, value Value) {
			state := r.stateOf(n)
			if state.playback == nil {
				state.playback = map[string]Value{}
			}
			state.playback[name] = r.playbackSetting(name, value)
		})
	}
	c.attribute("textTracks", r.part("textTracks", func(*dom.Node) *goja.Object { return r.wrap("TextTrackList", new(eventTarget)) }), nil)
	c.method("canPlayType", 1, func(*dom.Node, args) Value { return str("") })
	c.action("load", 0, func(*dom.Node, args) {})
	c.action("pause", 0, func(*dom.Node, args) {})
	c.async("play", 0, func(*dom.Node, args) Value {
		r.engine.lacks("audio and video playback")
		panic(r.exception("NotSupportedError", "no media format is supported"))
	})
}

func (r *realm) playbackSetting(name string, value Value) Value {
	if name == "muted" {
		return boolean(value.ToBoolean())
	}
	setting := r.finite(value.ToFloat())
	if name == "volume" && (setting < 0 || setting > 1) {
		r.throw("IndexSizeError", "the volume must be between 0 and 1")
	}
	return number(setting)
}

func (r *realm) defineVideo(c nodes) {
	c.fixed("videoWidth", integer(0))
	c.fixed("videoHeight", integer(0))
}

// defineTextTracks is empty, since no media is loaded.
func (r *realm) defineTextTracks(c services) {
	c.handlers("addtrack change removetrack")
	c.fixed("length", integer(0))
	c.method("getTrackById", 1, func(*eventTarget, args) Value { return null })
	c.iterateAsArray(false)
}

// defineFactory adds a constructor such as Image.
func (r *realm) defineFactory(name, tag string, setUp func(*dom.Node, args)) {
	r.lazyGlobal(name, func() Value {
		factory := r.vm.ToValue(func(call goja.ConstructorCall) *goja.Object {
			n := r.doc.NewElement(dom.HTML, tag)
			setUp(n, call.Arguments)
			return r.engine.bind(n).object
		}).ToObject(r.vm)
		r.describe(factory, name, 0)
		ignore(factory.Set("prototype", r.class(elementInterface(dom.HTML, tag)).prototype))
		return factory
	})
}

func (r *realm) defineFactories() {
	setGiven := func(n *dom.Node, a args, attributes ...string) {
		for i, attribute := range attributes {
			if a.has(i) {
				n.SetAttr(attribute, a.str(i))
			}
		}
	}
	r.defineFactory("Audio", "audio", func(n *dom.Node, a args) { n.SetAttr("preload", "auto"); setGiven(n, a, "src") })
	r.defineFactory("Image", "img", func(n *dom.Node, a args) { setGiven(n, a, "width", "height"); r.wantImage(n) })
	r.defineFactory("Option", "option", func(n *dom.Node, a args) {
		n.SetTextContent(a.strOr(0, ""))
		setGiven(n, a.from(1), "value")
		n.ToggleAttr("selected", a.bool(2))
		n.Control().Initialized, n.Control().Checked = true, a.bool(3)
	})
}
