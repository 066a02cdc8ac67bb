package script

import (
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/htmlparse"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/serialize"
	"h5i.dev/h5i/engine/internal/xmlparse"
)

func (r *realm) defineDocumentFactories(c nodes) {
	creates := func(name string, required int, create func(*dom.Document, args) *dom.Node) {
		c.method(name, required, func(n *dom.Node, a args) Value { return r.node(create(n.Doc, a)) })
	}
	creates("createElement", 1, func(doc *dom.Document, a args) *dom.Node {
		name, namespace := r.validName(a.str(0), isElementName), dom.HTML
		if !doc.IsXML {
			name = infra.Lower(name)
		} else if doc.ContentType != "application/xhtml+xml" {
			namespace = ""
		}
		return r.createElement(doc, namespace, "", name, a.options(1))
	})
	creates("createElementNS", 2, func(doc *dom.Document, a args) *dom.Node {
		prefix, local := r.splitQualified(a.nullable(0), a.str(1), isElementName)
		return r.createElement(doc, a.nullable(0), prefix, local, a.options(2))
	})
	creates("createDocumentFragment", 0, func(doc *dom.Document, _ args) *dom.Node { return doc.NewFragment() })
	creates("createTextNode", 1, func(doc *dom.Document, a args) *dom.Node { return doc.NewText(a.str(0)) })
	creates("createComment", 1, func(doc *dom.Document, a args) *dom.Node { return doc.NewComment(a.str(0)) })
	creates("createCDATASection", 1, func(doc *dom.Document, a args) *dom.Node {
		if !doc.IsXML {
			r.throw("NotSupportedError", "an HTML document has no CDATA sections")
		}
		return doc.NewCDATA(r.validName(a.str(0), lacks("]]>")))
	})
	creates("createProcessingInstruction", 2, func(doc *dom.Document, a args) *dom.Node {
		return doc.NewInstruction(r.validName(a.str(0), isXMLName), r.validName(a.str(1), lacks("?>")))
	})
	creates("createAttribute", 1, func(doc *dom.Document, a args) *dom.Node {
		name := r.validName(a.str(0), isAttributeName)
		return doc.NewAttrNode(dom.Attr{Key: either(doc.IsXML, name, infra.Lower(name))})
	})
	creates("createAttributeNS", 2, func(doc *dom.Document, a args) *dom.Node {
		r.splitQualified(a.nullable(0), a.str(1), isAttributeName)
		return doc.NewAttrNode(dom.Attr{Namespace: a.nullable(0), Key: a.str(1)})
	})
	creates("importNode", 1, r.importNode)
	creates("adoptNode", 1, func(doc *dom.Document, a args) *dom.Node {
		n := r.movable(a.at(0), "HierarchyRequestError")
		doc.Adopt(n)
		return n
	})
	c.method("createEvent", 1, func(_ *dom.Node, a args) Value { return r.createEvent(a.str(0)) })
	c.method("createRange", 0, func(n *dom.Node, _ args) Value { return r.newRange(n.At(0).Collapsed()) })
	c.method("createTreeWalker", 1, func(_ *dom.Node, a args) Value { return r.wrap("TreeWalker", r.newTreeWalker(a)) })
	c.method("createNodeIterator", 1, func(_ *dom.Node, a args) Value { return r.wrap("NodeIterator", r.newNodeIterator(a)) })
	c.attribute("implementation", r.part("implementation", func(n *dom.Node) *goja.Object { return r.wrap("DOMImplementation", n.Doc) }), nil)
}

func lacks(forbidden string) func(string) bool {
	return func(text string) bool { return !strings.Contains(text, forbidden) }
}

func (r *realm) movable(value Value, errorForShadow string) *dom.Node {
	n := r.expectNode(value)
	if n.Type == dom.DocumentNode || n.AsShadowRoot() != nil {
		r.throw(either(n.Type == dom.DocumentNode, "NotSupportedError", errorForShadow), "a document or shadow root cannot go into another document")
	}
	return n
}

func (r *realm) createEvent(name string) Value {
	wanted := infra.Lower(name)
	switch wanted {
	case "events", "htmlevents", "svgevents":
		wanted = "event"
	case "mouseevents", "uievents":
		wanted = strings.TrimSuffix(wanted, "s")
	}
	for class := range strings.FieldsSeq(`BeforeUnloadEvent CompositionEvent CustomEvent DragEvent Event FocusEvent HashChangeEvent
		KeyboardEvent MessageEvent MouseEvent StorageEvent TextEvent UIEvent`) {
		if infra.Lower(class) == wanted {
			return r.wrap(class, &event{class: class, flags: uninitialized, time: r.now()})
		}
	}
	panic(r.exception("NotSupportedError", "'"+name+"' is not a kind of event"))
}

// newDocument returns a document that is not shown.
func (r *realm) newDocument(contentType string) *dom.Document {
	doc := r.page.World.NewDocument("about:blank")
	doc.Origin, doc.ContentType, doc.IsXML = r.doc.Origin, contentType, contentType != "text/html"
	return doc
}

func (r *realm) parseHTML(markup string, shadowRoots bool) *dom.Document {
	doc := r.newDocument("text/html")
	htmlparse.ParseInert(doc, markup, shadowRoots)
	return doc
}

func (r *realm) defineDOMImplementation(c class[*dom.Document]) {
	c.method("hasFeature", 0, func(*dom.Document, args) Value { return boolean(true) })
	c.method("createDocumentType", 3, func(doc *dom.Document, a args) Value {
		name := r.validName(a.str(0), func(name string) bool { return !strings.ContainsAny(name, "\x00\t\n\f\r >") })
		return r.node(doc.NewDoctype(name, a.str(1), a.str(2)))
	})
	c.method("createHTMLDocument", 0, func(_ *dom.Document, a args) Value {
		doc := r.parseHTML("<!doctype html>", false)
		if a.has(0) {
			setTitle(doc, "")
			doc.TitleElement().Append(doc.NewText(a.str(0)))
		}
		return r.node(doc.Node)
	})
	c.method("createDocument", 2, func(_ *dom.Document, a args) Value {
		namespace, name, doctype := a.nullable(0), nullToEmpty(a.at(1)), r.nodeOrNil(a.at(2))
		doc := r.newDocument(either(namespace == dom.HTML, "application/xhtml+xml", either(namespace == dom.SVG, "image/svg+xml", "application/xml")))
		if name != "" {
			prefix, local := r.splitQualified(namespace, name, isElementName)
			doc.Node.Append(r.createElement(doc, namespace, prefix, local, dictionary{}))
		}
		if doctype != nil {
			r.insert(doc.Node, doctype, doc.Node.FirstChild)
		}
		return r.node(doc.Node)
	})
}

// stateless implements the interfaces that have only methods.
type stateless struct{}

func newStateless(args) *stateless { return new(stateless) }

func (r *realm) defineDOMParser(c class[*stateless]) {
	c.constructor(0, newStateless)
	c.method("parseFromString", 2, func(_ *stateless, a args) Value {
		var doc *dom.Document
		switch kind := a.str(1); kind {
		case "text/html":
			doc = r.parseHTML(a.str(0), false)
		case "text/xml", "application/xml", "application/xhtml+xml", "image/svg+xml":
			doc = r.newDocument(kind)
			if err := xmlparse.ParseDocument(doc, a.str(0)); err != nil {
				doc.Node.ReplaceAll(doc.NewElement("http://www.mozilla.org/newlayout/xml/parsererror.xml", "parsererror"))
				doc.Root().SetTextContent(err.Error())
			}
		default:
			r.throwType("'%s' is not a type that can be parsed", kind)
		}
		doc.URL = r.doc.URL
		return r.node(doc.Node)
	})
}

func (r *realm) defineXMLSerializer(c class[*stateless]) {
	c.constructor(0, newStateless)
	c.method("serializeToString", 1, func(_ *stateless, a args) Value { return str(serialize.XML(r.expectNode(a.at(0)))) })
}
