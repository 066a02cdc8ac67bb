package page

import (
	"cmp"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/note"
)

// Navigation is a move to another document. The host performs the top frame's.
type Navigation struct {
	Request   resource.Request
	Replace   bool
	Download  bool
	Filename  string
	Delta     int // if not 0, a move through history
	Reload    bool
	Automatic bool   // no action led straight to it
	AppState  []byte // the Navigation API's, for the new entry
	MustPush  bool   // it adds an entry even if it leads to the same place

	source  *dom.Node // the link, form or button
	entries []dom.Entry
}

// kind is what a navigation that is no move through history does to it.
func (n Navigation) kind() MoveKind {
	if n.Reload {
		return Reload
	}
	return pushOrReplace(n.Replace)
}

// intent describes a navigation to script.
func (f *Frame) intent(n Navigation, sameDocument bool) Intent {
	intent := Intent{Kind: n.kind(), URL: n.Request.URL, SameDocument: sameDocument, AppState: n.AppState,
		Entries: n.entries, IsPost: n.Request.Method == "POST", ByUser: n.source != nil && f.Page.input.acting}
	if n.source != nil && n.source.Doc.IsSameOrigin(f.Doc) {
		intent.Source = n.source
	}
	if n.Download {
		intent.Download = &n.Filename
	}
	return intent
}

// Navigate navigates f at the wish of another frame, or of itself.
func (f *Frame) Navigate(from *Frame, navigation Navigation) {
	p, request := f.Page, navigation.Request
	isFragment := request.Method != "POST" && !navigation.Reload && !navigation.Download &&
		strings.Contains(request.URL, "#") && withoutFragment(request.URL) == withoutFragment(f.Doc.URL)
	if isFragment && !navigation.MustPush && request.URL == f.Doc.URL || f.isInitial {
		navigation.Replace = true
	}
	if navigation.AppState == nil && (isFragment || navigation.Reload) {
		navigation.AppState = f.CurrentEntry().AppState
	}
	isAnnounced := !navigation.Download && (isFragment || from.Doc.IsSameOriginDomain(f.Doc))
	switch {
	case f.Discarded:
	case p.Host == nil && f.Parent != nil: // another renderer's frame is its page's to navigate
	case schemeOf(request.URL) == "javascript":
		if f.Doc.Scripting && f.Doc.IsSameOriginDomain(from.Doc) {
			f.Post(func() { f.runURL(request.URL) })
		}
	case isAnnounced && !f.mayNavigate(f.intent(navigation, isFragment)):
	case isFragment:
		f.navigateToFragment(navigation)
	case f.Parent != nil && navigation.Reload:
		f.SetAppState(navigation.AppState)
		f.loadEntry(arrival{kind: Reload, to: f.CurrentEntry()})
	case f.Parent != nil && !navigation.Download:
		f.fetchNextDocument(from, request, arrival{kind: navigation.kind(), appState: navigation.AppState})
	case schemeOf(request.URL) == "blob" && !navigation.Download:
		// A host shows at the top only what a server sent, so a file that the page made is saved.
		navigation.Download = true
		from.download(navigation)
		if f.openedFrom != "" {
			from.Tell(f, WindowEvent{Kind: CloseWindow})
		}
	default:
		if navigation.Reload && navigation.AppState != nil {
			f.SetAppState(navigation.AppState)
		}
		request.Destination = resource.ForDocument
		navigation.Request = from.complete(request)
		p.leave(navigation)
	}
}

// Reload loads the frame's URL again.
func (f *Frame) Reload() {
	f.Navigate(f, Navigation{Request: resource.Request{URL: f.Doc.URL}, Reload: true})
}

func (p *Page) leave(navigation Navigation) {
	navigation.Automatic = !p.Current.input.acting
	navigation.Request.By = p.Loop.Cause()
	p.outcome.Navigation = &navigation
	if navigation.Delta == 0 && !navigation.Download {
		p.Observer.Leaving(p.Top, navigation.Request.URL)
	}
}

// chooseFor is choose for a link or form with those link types.
func (f *Frame) chooseFor(rel, name string) (chosen *Frame, forbiddenBy Sandbox) {
	noOpener := infra.HasToken(rel, "noopener") || infra.HasToken(rel, "noreferrer") ||
		infra.EqualFold(name, "_blank") && !infra.HasToken(rel, "opener")
	return f.choose(name, Features{NoOpener: noOpener})
}

// ChooseWindow is choose for window.open. It notes what a sandbox forbids.
func (f *Frame) ChooseWindow(name string, features Features) *Frame {
	chosen, forbiddenBy := f.choose(name, features)
	if forbiddenBy != 0 {
		f.NoteSandboxed(forbiddenBy, "window.open was blocked")
	}
	return chosen
}

// choose is https://html.spec.whatwg.org/#the-rules-for-choosing-a-navigable.
// It returns nil where a sandbox's flag, or the limit on windows, forbids the choice.
func (f *Frame) choose(name string, features Features) (chosen *Frame, forbiddenBy Sandbox) {
	switch infra.Lower(name) {
	case "", "_self":
		chosen = f
	case "_parent":
		chosen = cmp.Or(f.Parent, f)
	case "_top":
		chosen = f.Page.Top
	case "_blank":
		name = ""
	default:
		if chosen = cmp.Or(f.named(name), f.Page.Top.named(name)); chosen != nil {
			break
		}
		if other := f.Page.windowNamed(name); other != nil && !features.NoOpener && f.flagAgainstNavigating(other) == 0 {
			f.Tell(other, WindowEvent{Kind: FocusWindow})
			return other, 0
		}
	}
	if chosen == nil {
		if f.IsSandboxed(sandboxPopups) {
			return nil, sandboxPopups
		}
		return f.openWindow(name, features), 0
	}
	if flag := f.flagAgainstNavigating(chosen); flag != 0 {
		return nil, flag
	}
	return chosen, 0
}

func (f *Frame) named(name string) *Frame {
	if f.Name == name {
		return f
	}
	for _, child := range f.Children() {
		if found := child.named(name); found != nil {
			return found
		}
	}
	return nil
}

// targetName returns the frame name that a link or form asks for.
func targetName(doc *dom.Document, own string, hasOwn bool) string {
	if base := doc.BaseElement("target"); !hasOwn && base != nil {
		own = base.Attr("target")
	}
	// Such a name comes of an attribute that was left open, and would carry the page's markup to another window.
	if strings.ContainsAny(own, "\t\n\r") && strings.Contains(own, "<") {
		return "_blank"
	}
	return own
}

// followLink is https://html.spec.whatwg.org/#following-hyperlinks-2.
func (p *Page) followLink(link *dom.Node) {
	f := p.frames[link.Doc]
	href, _ := link.Href()
	url, ok := link.Doc.ResolveURL(href)
	switch {
	case f == nil || link.Tag() == atom.Area && !link.IsConnected():
		return
	case !ok:
		p.failAction(NotActionable, "the link's address %q is not a valid URL", bounded(href))
		return
	case schemeOf(url) == "javascript" && !link.Doc.Scripting:
		p.failForScript(link.Doc, "the link only runs script, and this page has script off")
		return
	}
	navigation := Navigation{Request: resource.Request{URL: url, ReferrerPolicy: link.Attr("referrerpolicy")}, source: link}
	if infra.HasToken(link.Attr("rel"), "noreferrer") {
		navigation.Request.ReferrerPolicy = "no-referrer"
	}
	navigation.Filename, navigation.Download = link.LookupAttr("download")
	if navigation.Download {
		if f.mayNavigate(f.intent(navigation, false)) {
			f.download(navigation)
		}
		return
	}
	own, hasOwn := link.LookupAttr("target")
	if p.input.pointer.wantsNewTab && schemeOf(url) != "javascript" {
		own, hasOwn = "_blank", true
	}
	target, forbiddenBy := f.chooseFor(link.Attr("rel"), targetName(link.Doc, own, hasOwn))
	switch {
	case forbiddenBy != 0:
		f.failSandboxed(note.SandboxedLink, forbiddenBy, "the link was not followed")
	case target == nil:
		p.failAction(NotActionable, "the link's page may open no more windows; use `navigate` with its URL")
	default:
		navigation.Replace = url == target.Doc.URL
		target.Navigate(f, navigation)
	}
}

func (f *Frame) download(navigation Navigation) {
	p := f.Page
	switch local := f.localResponse(resource.Request{URL: navigation.Request.URL}); {
	case f.IsSandboxed(sandboxDownloads):
		f.failSandboxed(note.SandboxedLink, sandboxDownloads, "the download was blocked")
	case local == nil:
		f.Navigate(f, navigation)
	case local.Error != "":
		p.failAction(NotActionable, "the download failed: %s", local.Error)
	default:
		p.outcome.Saved = &dom.File{Name: navigation.Filename, Type: local.Headers.Get("content-type"), Data: local.Body}
	}
}
