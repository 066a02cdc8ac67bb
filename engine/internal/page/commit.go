package page

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/charset"
	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/htmlparse"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/mimetype"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/weburl"
	"h5i.dev/h5i/engine/internal/xmlparse"
	"h5i.dev/h5i/engine/note"
)

// source is what a new document takes from the one that asked for it.
type source struct {
	referrer string
	doc      *dom.Document // nil for the top document
}

// commit shows a response in a frame element, or at the top if that is nil.
// Parsing follows as a task.
func (p *Page) commit(element *dom.Node, response *resource.Response, from source) *Frame {
	var old *Frame
	if element == nil {
		old, p.initial = p.initial, nil
	} else {
		old = p.frames[element.ContentDocument()]
	}
	f := p.newFrame(element, response.URL, from)
	f.Headers = response.Headers
	f.applySandboxPolicy(response.Headers.Get("content-security-policy"))
	f.joinAgentCluster()
	if old != nil && old.isInitial && p.Script != nil && f.Doc.IsSameOriginDomain(old.Doc) {
		p.Script.KeepWindow(old, f)
	}
	f.setReferrerPolicy(response.Headers.Get("referrer-policy"))
	f.applySecurityPolicy(response.Headers.Get("content-security-policy"))
	// Whoever asked for a document did not ask for all that it does.
	p.Loop.Within(p.Loop.Cause().ByItself(), func() { f.Post(func() { f.parse(response) }) })
	p.Observer.Shown(f)
	return f
}

func (p *Page) newFrame(element *dom.Node, url string, from source) *Frame {
	doc := p.World.NewDocument(url)
	doc.Referrer, doc.Origin = from.referrer, weburl.Origin(url)
	if schemeOf(url) == "about" && from.doc != nil {
		doc.InheritOrigin(from.doc)
		doc.FallbackBase, doc.ReferrerPolicy = from.doc.BaseURL(), from.doc.ReferrerPolicy
	}
	f := &Frame{Page: p, Doc: doc, ReadyState: Loading}
	viewport := p.Viewport()
	if element == nil {
		f.State, f.Name = p.History.State, p.window(p.Tab).Name
		f.impose(p.window(p.Tab).Sandbox, fromOpener)
	} else {
		f.embedIn(element)
		viewport = frameViewport(element, viewport)
	}
	f.obeySandbox()
	p.frames[doc] = f
	p.Styles.Attach(doc, viewport)
	if p.media != nil {
		css.Of(doc).SetMedia(*p.media)
	}
	return f
}

func (f *Frame) embedIn(element *dom.Node) {
	f.Parent, f.Name = f.Page.frames[element.Doc], element.Attr("name")
	f.Parent.numFrames++
	f.sandbox = f.Parent.sandbox
	if granted, sandboxed := element.LookupAttr("sandbox"); sandboxed {
		f.impose(parseSandbox(granted), fromAttribute)
	}
	if old := f.Page.frames[element.ContentDocument()]; old != nil {
		f.Name, f.number = old.Name, old.number
		old.discard()
	}
	element.SetContentDocument(f.Doc)
}

// frameViewport estimates a frame's size from its attributes, for media
// queries, so that reading a page needs no layout.
func frameViewport(element *dom.Node, whole css.Viewport) css.Viewport {
	size := func(name string, whole float64) float64 {
		if pixels, ok := infra.ParseInteger(element.Attr(name)); ok && !strings.HasSuffix(element.Attr(name), "%") {
			return float64(pixels)
		}
		return whole
	}
	return css.Viewport{Width: size("width", whole.Width), Height: size("height", whole.Height)}
}

func (f *Frame) setReferrerPolicy(list string) {
	for policy := range strings.SplitSeq(infra.Lower(list), ",") {
		switch policy = infra.Trim(policy); policy {
		case "no-referrer", "no-referrer-when-downgrade", "same-origin", "origin", "strict-origin",
			"origin-when-cross-origin", "strict-origin-when-cross-origin", "unsafe-url":
			f.Doc.ReferrerPolicy = policy
		case "never":
			f.Doc.ReferrerPolicy = "no-referrer"
		case "always":
			f.Doc.ReferrerPolicy = "unsafe-url"
		}
	}
}

func (f *Frame) parse(response *resource.Response) {
	doc := f.Doc
	kind, known := mimetype.Parse(response.Headers.Get("content-type"))
	if response.Rest != nil && f.parseArriving(response, kind) {
		return
	}
	if !known {
		kind = mimetype.Sniff(response.Body)
	}
	doc.ContentType = kind.Essence
	if kind.Essence == "text/html" {
		f.parseHTML(response.Body, kind.Parameter("charset"))
		return
	}
	var text string
	if kind.IsJSON() {
		text, doc.Encoding = charset.Decode(response.Body, kind.Parameter("charset"), "UTF-8")
	} else {
		text, doc.Encoding = charset.DecodeText(response.Body, kind.Parameter("charset"), "")
	}
	switch {
	case kind.Essence == "application/xhtml+xml" || kind.Essence == "image/svg+xml" || kind.IsXML() && f.Parent != nil:
		doc.IsXML = true
		if err := xmlparse.ParseDocument(doc, text); err != nil {
			f.Page.Note(note.Note{Kind: note.MalformedXML, Subject: doc.URL, Detail: err.Error()})
		}
		if doc.Scripting {
			f.Page.Script.RunParsedScripts(f)
			return
		}
	case strings.HasPrefix(kind.Essence, "text/") || kind.IsJSON() || kind.IsXML() || kind.IsJavaScript():
		htmlparse.ParseDocument(doc, "<pre style='white-space:pre-wrap'></pre>")
		doc.Body().FirstChild.SetTextContent(infra.NormalizeNewlines(text))
	default:
		htmlparse.ParseDocument(doc, "")
	}
	f.FinishParsing()
}

// parseArriving parses a page while it comes. If its start does not settle how, it completes the response's Body and is false.
func (f *Frame) parseArriving(response *resource.Response, kind mimetype.Type) bool {
	text, encoding := charset.DecodeArrivingHTML(response.Body, response.Rest, kind.Parameter("charset"))
	if text == nil || kind.Essence != "text/html" || f.Doc.Scripting {
		whole := bytes.NewBuffer(slices.Clip(response.Body))
		_, _ = whole.ReadFrom(response.Rest) // the host tells of a body that broke off
		response.Body = whole.Bytes()
		return false
	}
	f.Doc.ContentType, f.Doc.Encoding = kind.Essence, encoding
	htmlparse.ParseArriving(f.Doc, text)
	f.FinishParsing()
	return true
}

func (f *Frame) parseHTML(body []byte, label string) {
	parentEncoding := ""
	if f.Parent != nil && f.Parent.Doc.IsSameOrigin(f.Doc) {
		parentEncoding = cmp.Or(f.Parent.Doc.Encoding, "UTF-8")
	}
	text, encoding := charset.DecodeHTML(body, label, parentEncoding)
	f.Doc.Encoding = encoding
	if f.Doc.Scripting {
		f.Page.Script.Parse(f, text)
		return
	}
	htmlparse.ParseDocument(f.Doc, text)
	f.FinishParsing()
}
