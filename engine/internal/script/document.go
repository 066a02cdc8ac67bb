package script

import (
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/page"
)

func (r *realm) defineDocument(c nodes) {
	c.constructor(0, func(args) *dom.Node { return r.newDocument("application/xml").Node })
	c.static("parseHTMLUnsafe", 1, func(a args) Value { return r.node(r.parseHTML(a.str(0), true).Node) })
	r.defineParentNode(c)
	r.defineElementByID(c)
	r.defineElementSearches(c)
	r.defineDocumentOrShadowRoot(c)
	r.defineDocumentFactories(c)
	r.defineDocumentTree(c)
	r.defineDocumentState(c)
	r.defineDocumentWriting(c)
	r.defineDocumentEditing(c)
	r.defineViewTransitionStart(c)
	c.attribute("fonts", func(*dom.Node) Value { return r.service("FontFaceSet") }, nil)
	r.defineXPathMethods(c.members)
	c.globalHandlers()
	c.handlers("readystatechange visibilitychange")
}

func (r *realm) defineDocumentState(c nodes) {
	text := func(names string, get func(*dom.Document) string) {
		for name := range strings.FieldsSeq(names) {
			c.text(name, func(n *dom.Node) string { return get(n.Doc) }, nil)
		}
	}
	text("URL documentURI", func(doc *dom.Document) string { return doc.URL })
	text("characterSet charset inputEncoding", func(doc *dom.Document) string { return doc.Encoding })
	text("contentType", func(doc *dom.Document) string { return doc.ContentType })
	text("referrer", func(doc *dom.Document) string { return doc.Referrer })
	text("compatMode", func(doc *dom.Document) string { return either(doc.Mode == dom.Quirks, "BackCompat", "CSS1Compat") })
	text("visibilityState", func(doc *dom.Document) string { return either(r.isHidden(doc), "hidden", "visible") })
	text("lastModified", r.lastModified)
	text("readyState", func(doc *dom.Document) string {
		if f := r.page.FrameOf(doc); f != nil {
			return string(f.ReadyState)
		}
		return string(page.Complete)
	})
	c.flag("hidden", func(n *dom.Node) bool { return r.isHidden(n.Doc) }, nil)
	c.method("hasFocus", 0, func(n *dom.Node, _ args) Value { return boolean(n.Doc == r.page.Top.Doc || n.Doc.Focused != nil) })
	c.attribute("defaultView", func(n *dom.Node) Value { return r.engine.caller().windowFor(r.page.FrameOf(n.Doc)) }, nil)
	c.text("domain", func(n *dom.Node) string { return page.EffectiveDomain(n.Doc) }, r.setDomain)
	c.text("cookie", func(n *dom.Node) string {
		if f := r.cookieFrame(n.Doc); f != nil {
			return f.Cookies()
		}
		return ""
	}, func(n *dom.Node, cookie string) {
		if f := r.cookieFrame(n.Doc); f != nil {
			f.SetCookie(cookie)
		}
	})
	c.node("currentScript", func(n *dom.Node) *dom.Node {
		if l := r.engine.loaders[n.Doc]; l != nil {
			return l.current
		}
		return nil
	})
}

func (r *realm) setDomain(document *dom.Node, domain string) {
	f := r.page.FrameOf(document.Doc)
	if f == nil {
		r.throw("SecurityError", "a document without a window cannot set its domain")
	}
	if err := f.SetDomain(domain); err != nil {
		r.throw("SecurityError", "%s", err)
	}
}

func (r *realm) lastModified(doc *dom.Document) string {
	when := r.page.Loop.Now()
	if f := r.page.FrameOf(doc); f != nil {
		if stated, err := time.Parse(time.RFC1123, f.Headers.Get("last-modified")); err == nil {
			when = stated.Local()
		}
	}
	return when.Format("01/02/2006 15:04:05")
}

func (r *realm) cookieFrame(doc *dom.Document) *page.Frame {
	f := r.page.FrameOf(doc)
	if f != nil && doc.Origin == "null" {
		r.throw("SecurityError", "a document with an opaque origin has no cookies")
	}
	return f
}

func (r *realm) defineDocumentTree(c nodes) {
	c.node("documentElement", (*dom.Node).FirstElementChild)
	c.node("head", func(n *dom.Node) *dom.Node { return n.Doc.Head() })
	c.node("doctype", func(n *dom.Node) *dom.Node {
		for n = n.FirstChild; n != nil && n.Type != dom.DoctypeNode; {
			n = n.NextSibling
		}
		return n
	})
	c.node("scrollingElement", func(n *dom.Node) *dom.Node { return scrollingElement(n.Doc) })
	c.attribute("body", func(n *dom.Node) Value { return r.node(n.Doc.Body()) }, func(n *dom.Node, value Value) {
		switch body, old := r.nodeOrNil(value), n.Doc.Body(); {
		case body.Tag() != atom.Body && body.Tag() != atom.Frameset, n.Doc.Root() == nil:
			r.throw("HierarchyRequestError", "the new body must be a body or frameset, in a document with an element")
		case old == nil:
			r.insert(n.Doc.Root(), body, nil)
		case old != body:
			old.Parent.ReplaceChild(body, old)
		}
	})
	c.text("title", func(n *dom.Node) string { return n.Doc.Title() }, func(n *dom.Node, text string) { setTitle(n.Doc, text) })
	c.text("dir", func(n *dom.Node) string {
		if root := n.Doc.Root(); root != nil && infra.HasToken("ltr rtl auto", root.Attr("dir")) {
			return infra.Lower(root.Attr("dir"))
		}
		return ""
	}, func(n *dom.Node, direction string) {
		if root := n.Doc.Root(); root != nil {
			root.SetAttr("dir", direction)
		}
	})
	for name, matching := range map[string]string{"images": "img", "embeds": "embed", "plugins": "embed", "forms": "form",
		"scripts": "script", "links": "a[href],area[href]", "anchors": "a[name]", "applets": ":not(*)"} {
		c.attribute(name, r.part(matching, func(root *dom.Node) *goja.Object {
			return r.descendants(root, func(n *dom.Node) bool { return n.IsHTML() && r.selector(matching).Matches(n) }, "href", "name")
		}), nil)
	}
	c.method("getElementsByName", 1, func(root *dom.Node, a args) Value {
		name := a.str(0)
		return r.wrap("NodeList", r.liveList(func() []*dom.Node {
			return elementsWhere(root, func(n *dom.Node) bool { return n.IsHTML() && n.HasAttr("name") && n.Attr("name") == name })
		}))
	})
}

func setTitle(doc *dom.Document, text string) {
	title, root := doc.TitleElement(), doc.Root()
	switch {
	case title == nil && root.IsSVG("svg"):
		title = doc.NewElement(dom.SVG, "title")
		root.InsertBefore(title, root.FirstChild)
	case title == nil && doc.Head() != nil:
		title = doc.NewElement(dom.HTML, "title")
		doc.Head().Append(title)
	case title == nil || !root.IsHTML() && !root.IsSVG("svg"):
		return
	}
	title.SetTextContent(text)
}

func (r *realm) defineDocumentLocation(document *goja.Object, doc *dom.Document) {
	location := func(Value, args) Value {
		if doc != r.doc || r.frame.Discarded {
			return null
		}
		return r.location()
	}
	ignore(document.DefineAccessorProperty("location", r.function("get location", 0, location),
		r.function("set location", 0, func(_ Value, a args) Value { r.navigate(r.frame, a.str(0), false); return nil }), goja.FLAG_FALSE, goja.FLAG_TRUE))
}

// documentProperties is https://html.spec.whatwg.org/#dom-document-nameditem. Unlike
// there, a name never hides a member, which spares every access a search.
type documentProperties struct {
	r   *realm
	doc *dom.Document
}

func isExposedByName(n *dom.Node) bool {
	return slices.Contains([]atom.Atom{atom.Embed, atom.Form, atom.Iframe, atom.Img, atom.Object}, n.Tag()) && n.Attr("name") != ""
}

func (p *documentProperties) names() (names []string) {
	for _, n := range p.r.namedElements(p.doc) {
		names = append(names, n.Attr("name"))
	}
	return names
}

func (p *documentProperties) namedItem(name string) Value {
	return p.r.namedValue(name, func() []*dom.Node {
		return slices.DeleteFunc(slices.Clone(p.r.namedElements(p.doc)), func(n *dom.Node) bool {
			return n.Attr("name") != name && (n.Attr("id") != name || n.Tag() != atom.Img && n.Tag() != atom.Object)
		})
	})
}

type namedCache struct {
	doc     *dom.Document
	version uint64
	nodes   []*dom.Node
}

// namedElements returns the elements that a document and its window expose by their name attribute.
func (r *realm) namedElements(doc *dom.Document) []*dom.Node {
	changes := &r.engine.changes
	if version := changes.named + changes.attributes["name"]; r.named.doc != doc || r.named.version != version {
		r.named = namedCache{doc, version, elementsWhere(doc.Node, isExposedByName)}
	}
	r.named.nodes = slices.DeleteFunc(r.named.nodes, func(n *dom.Node) bool { return !n.IsConnected() })
	return r.named.nodes
}

// namedValue returns the one element with a name, a collection of several, or nil.
func (r *realm) namedValue(name string, collect func() []*dom.Node) Value {
	switch found := collect(); {
	case len(found) == 0:
		return nil
	case len(found) > 1:
		return r.wrap("HTMLCollection", r.collection(collect))
	case found[0].Tag() == atom.Iframe && found[0].ContentDocument() != nil && found[0].Attr("name") == name:
		return r.windowFor(r.page.FrameOf(found[0].ContentDocument()))
	default:
		return r.node(found[0])
	}
}

func (r *realm) isHidden(doc *dom.Document) bool {
	f := r.page.FrameOf(doc)
	return f == nil || f.Hidden
}
