package page

import (
	"fmt"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/htmlparse"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/note"
)

// The limits on frames, past which an iframe stays empty.
const (
	maxFrames     = 500
	maxFrameDepth = 10
)

// frameInserted gives a frame element its initial about:blank, and starts to load it.
func (f *Frame) frameInserted(element *dom.Node) {
	depth := 0
	for outer := f; outer != nil; outer = outer.Parent {
		depth++
	}
	if len(f.Page.frames) > maxFrames || depth > maxFrameDepth {
		f.Page.Note(note.Note{Kind: note.TooManyFrames, Detail: fmt.Sprintf("%d frames, %d deep", maxFrames, maxFrameDepth)})
		return
	}
	child := f.Page.newFrame(element, "about:blank", source{doc: f.Doc, referrer: f.Doc.URL})
	htmlparse.ParseDocument(child.Doc, "")
	child.startEmpty()
	f.Page.Observer.Attached(child)
	if !element.HasAttr("srcdoc") && isAboutBlank(frameSource(element)) {
		f.Page.Observer.Shown(child)
		f.Page.firePlain(element, "load")
		return
	}
	child.loadFromAttributes()
	if child.incoming == nil {
		f.Page.Observer.Shown(child)
	}
}

// startEmpty makes f the about:blank that a frame or a window begins with.
func (f *Frame) startEmpty() {
	f.ReadyState, f.parsed, f.IsLoaded, f.isInitial = Complete, true, true, true
}

// runURL makes the string that a javascript: URL gives the frame's next document, unless the script has itself asked for one.
// The top document is its host's, and stays.
func (f *Frame) runURL(url string) {
	earlier := f.incoming
	markup, isString := f.Page.Script.RunURL(f, url)
	if isString && f.incoming == earlier && f.Parent != nil && !f.Discarded {
		f.incoming.cancel()
		f.replaceWith(htmlResponse(f.Doc.URL, markup), f, arrival{kind: Replace}, f.Parent.DelayLoad())
	}
}

func htmlResponse(url, markup string) *resource.Response {
	return &resource.Response{URL: url, Body: []byte(markup), Headers: resource.Headers{{Name: "content-type", Value: "text/html;charset=utf-8"}}}
}

// StopNavigating gives up the next document that a frame has asked for.
func (f *Frame) StopNavigating() {
	f.incoming.cancel()
	f.incoming = nil
	if f.Parent == nil {
		f.Page.outcome.Navigation = nil
	}
}

func frameSource(element *dom.Node) string {
	if src := infra.Trim(element.Attr("src")); src != "" {
		if url, ok := element.Doc.ResolveURL(src); ok {
			return url
		}
	}
	return "about:blank"
}

// loadFromAttributes is https://html.spec.whatwg.org/#process-the-iframe-attributes.
func (f *Frame) loadFromAttributes() {
	element := f.Doc.FrameElement
	if markup, present := element.LookupAttr("srcdoc"); present {
		f.incoming.cancel()
		f.replaceWith(htmlResponse("about:srcdoc", markup), f.Parent, arrival{kind: pushOrReplace(!f.IsLoaded)}, f.Parent.DelayLoad())
		return
	}
	url := frameSource(element)
	// Chromium lets a page frame itself once, where the standard never does.
	repeats := 0
	for outer := f.Parent; outer != nil && !isAboutBlank(url); outer = outer.Parent {
		if withoutFragment(outer.Doc.URL) == withoutFragment(url) {
			repeats++
		}
	}
	if repeats > 1 {
		return
	}
	request := resource.Request{URL: url, ReferrerPolicy: element.Attr("referrerpolicy")}
	f.Navigate(f.Parent, Navigation{Request: request, Replace: !f.IsLoaded || url == f.Doc.URL})
}

// frameNavigation is the fetch of a frame's next document.
type frameNavigation struct {
	transfer *Transfer
	release  func()
}

func (n *frameNavigation) cancel() {
	if n != nil {
		n.transfer.Abort()
		n.release()
	}
}

func (f *Frame) fetchNextDocument(from *Frame, request resource.Request, how arrival) {
	f.incoming.cancel()
	p, direct := f.Page, f.Page.input.acting
	request.Destination = resource.ForFrame
	p.Observer.Leaving(f, request.URL)
	incoming := &frameNavigation{release: f.Parent.DelayLoad()}
	f.incoming = incoming
	incoming.transfer = f.Fetch(from.complete(request), func(response *resource.Response) {
		f.incoming = nil
		if response.Error == "" && !response.Downloaded && response.Status != 204 && response.Status != 205 {
			f.replaceWith(response, from, how, incoming.release)
			return
		}
		p.Observer.Shown(f)
		if response.Error != "" && direct {
			p.input.failure = &Failure{Code: NetworkError, Message: response.Error, Request: incoming.transfer.id}
		}
		if response.Error != "" {
			p.firePlain(f.Doc.FrameElement, "load")
		}
		incoming.release()
	}, nil)
}

func (f *Frame) replaceWith(response *resource.Response, from *Frame, how arrival, onLoad func()) {
	if f.unload(); f.Discarded {
		onLoad()
		return
	}
	next := f.Page.commit(f.Doc.FrameElement, response, source{doc: from.Doc, referrer: from.webURL()})
	next.onLoad = onLoad
	next.inherit(f, how, response)
}
