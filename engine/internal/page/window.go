package page

import (
	"cmp"
	"maps"
	"slices"

	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/htmlparse"
	"h5i.dev/h5i/engine/note"
)

// WindowHost is what a Host also implements if it can show more than one page.
type WindowHost interface {
	// OpenWindow makes a tab for a new, empty window. The host is nil if there may be no more.
	OpenWindow(name string, opener Address, noOpener bool) (window Window, host Host)
}

// sandboxHost is a WindowHost that can keep a window's sandbox for all its documents. No other gets a sandboxed window.
type sandboxHost interface {
	OpenSandboxedWindow(name string, opener Address, noOpener bool, sandbox Sandbox) (window Window, host Host)
}

// Address names a frame of any tab. Frame 0 is the top one.
type Address struct{ Tab, Frame int }

// Window is what the host knows of a tab.
type Window struct {
	Tab      int
	Family   int // windows of one family can find each other by name
	Name     string
	Opener   Address // zero if its script has none
	Closable bool    // a page opened it
	Here     bool    // its page is in this group
	Popup    Popup
	Sandbox  Sandbox // that it inherited from its opener
}

// window is a tab as the group knows it. Script keeps it across navigations, and across sites.
type window struct {
	Window
	page    *Page // a stand-in while the real one is elsewhere, or once the window is closed
	closed  bool
	creator Address        // its opener even once that is disowned, if it is of this group
	insides map[int]*Frame // stand-ins for the frames of a page that is elsewhere
}

// windows is a group's table of them, and what it has yet to tell the host.
type windows struct {
	byTab     map[int]*window
	events    []WindowEvent
	lastFrame int
}

func (g *Group) window(tab int) *window {
	if g.windows.byTab == nil {
		g.windows.byTab = map[int]*window{}
	}
	if g.windows.byTab[tab] == nil {
		g.windows.byTab[tab] = &window{Window: Window{Tab: tab}}
	}
	return g.windows.byTab[tab]
}

func (w *window) isHere() bool { return w.page != nil && w.page.Host != nil }

func (w *window) show(p *Page) {
	if w.isHere() {
		w.page.Close()
	}
	w.page, w.insides = p, nil
}

// standIn returns a frame whose document is elsewhere. Its origin is opaque, so script cannot look into it.
func (p *Page) standIn(parent *Frame) *Frame {
	doc := p.World.NewDocument("about:blank")
	doc.Origin = "null"
	return &Frame{Page: p, Doc: doc, Parent: parent, ReadyState: Complete}
}

func (g *Group) showStandIn(w *window) {
	p := &Page{Group: g, Tab: w.Tab}
	p.Top = p.standIn(nil)
	w.show(p)
}

// SetWindows takes the host's word on which tabs there are, and where. One that it leaves out is closed.
func (g *Group) SetWindows(known []Window) {
	for _, state := range known {
		w := g.window(state.Tab)
		isResized := w.Popup != state.Popup
		w.Window = state
		w.closed = w.closed && state.Closable // the host may not have got round to it
		if w.page == nil || !state.Here && w.isHere() {
			g.showStandIn(w)
		}
		if isResized {
			w.page.fitWindow()
		}
	}
	for tab, w := range g.windows.byTab {
		if !slices.ContainsFunc(known, func(state Window) bool { return state.Tab == tab }) {
			g.showStandIn(w)
			w.page.Top.Discarded = true
			delete(g.windows.byTab, tab)
		}
	}
}

// Pages returns those of the group, and the stand-ins for those elsewhere, oldest tab first.
func (g *Group) Pages() (pages []*Page) {
	for _, tab := range slices.Sorted(maps.Keys(g.windows.byTab)) {
		if p := g.windows.byTab[tab].page; p != nil {
			pages = append(pages, p)
		}
	}
	return pages
}

// Latest returns the frame that now shows where f did, or a discarded one if nothing does.
func (f *Frame) Latest() *Frame {
	p := f.Page
	switch w := p.windows.byTab[p.Tab]; {
	case f.Doc.FrameElement != nil:
		if shown := p.frames[f.Doc.FrameElement.ContentDocument()]; shown != nil {
			return shown
		}
	case f.Parent != nil:
	case w != nil && w.page != nil:
		return w.page.Top
	default:
		gone := p.standIn(nil)
		gone.Discarded = true
		return gone
	}
	return f
}

// IsClosed is window.closed.
func (f *Frame) IsClosed() bool {
	w := f.Page.windows.byTab[f.Page.Tab]
	return f.Discarded || w == nil || w.closed
}

// IsElsewhere reports whether f only stands for a frame of another group.
func (f *Frame) IsElsewhere() bool { return f.Page.Host == nil }

// Address returns the name by which the host and other groups know f.
func (f *Frame) Address() Address {
	if f.Parent != nil && f.number == 0 {
		f.Page.windows.lastFrame++
		f.number = f.Page.windows.lastFrame
	}
	return Address{f.Page.Tab, f.number}
}

// FrameAt returns the frame with an address, or its stand-in, or nil.
func (g *Group) FrameAt(at Address) *Frame {
	w := g.windows.byTab[at.Tab]
	switch {
	case w == nil || w.page == nil:
		return nil
	case at.Frame == 0:
		return w.page.Top
	case w.isHere():
		for _, f := range g.frames {
			if f.Page == w.page && f.number == at.Frame {
				return f
			}
		}
		return nil
	}
	if w.insides == nil {
		w.insides = map[int]*Frame{}
	}
	if w.insides[at.Frame] == nil {
		w.insides[at.Frame] = w.page.standIn(w.page.Top)
		w.insides[at.Frame].number = at.Frame
	}
	return w.insides[at.Frame]
}

// Opener is window.opener, or nil.
func (f *Frame) Opener() *Frame {
	if w := f.Page.windows.byTab[f.Page.Tab]; w != nil && f.Parent == nil && w.Opener != (Address{}) {
		return f.Page.FrameAt(w.Opener)
	}
	return nil
}

// wasOpenedBy reports whether f is the top frame of a window that another frame opened.
func (f *Frame) wasOpenedBy(other *Frame) bool {
	w := f.Page.windows.byTab[f.Page.Tab]
	return w != nil && f.Parent == nil && cmp.Or(w.creator, w.Opener) == other.Address()
}

// windowNamed returns the top frame of the window of p's family that has a name, or nil.
func (p *Page) windowNamed(name string) *Frame {
	for _, other := range p.Pages() {
		w := p.window(other.Tab)
		hasName := w.isHere() && other.Top.Name == name || !w.isHere() && w.Name == name
		if hasName && !w.closed && w.Family == p.window(p.Tab).Family {
			return other.Top
		}
	}
	return nil
}

// openWindow returns the top frame of a new window, which shows about:blank with f's origin and sandbox, or nil.
func (f *Frame) openWindow(name string, features Features) *Frame {
	if f.Discarded || f.Page.unloads > 0 {
		return nil
	}
	opener := f.Page
	if _, hasWindows := opener.Host.(WindowHost); !hasWindows && f.popupSandbox() == 0 {
		opener.Note(note.Note{Kind: note.NewWindow})
		return opener.Top
	}
	state, host := f.askForWindow(name, features.NoOpener)
	if host == nil {
		return nil
	}
	w := opener.window(state.Tab)
	w.Window, w.creator = state, f.Address()
	p := opener.NewPage(state.Tab, host)
	p.History.Length = 1
	p.Top = p.newFrame(nil, "about:blank", source{doc: f.Doc, referrer: f.webURL()})
	p.Top.openedFrom = f.webURL()
	htmlparse.ParseDocument(p.Top.Doc, "")
	p.Top.startEmpty()
	// A window that its opener cannot reach is a tab like any other, as it is for a link.
	if features.Popup.IsPopup && !features.NoOpener {
		f.Tell(p.Top, WindowEvent{Kind: MakePopup, Popup: features.Popup.fittedTo(p.Config)})
		css.Of(p.Top.Doc).SetViewport(p.Viewport())
	}
	return p.Top
}

// askForWindow returns a nil host if there is no window to be had.
func (f *Frame) askForWindow(name string, noOpener bool) (Window, Host) {
	sandbox := f.popupSandbox()
	if host, keepsSandboxes := f.Page.Host.(sandboxHost); keepsSandboxes && sandbox != 0 {
		return host.OpenSandboxedWindow(name, f.Address(), noOpener, sandbox)
	}
	if host, hasWindows := f.Page.Host.(WindowHost); hasWindows && sandbox == 0 {
		return host.OpenWindow(name, f.Address(), noOpener)
	}
	return Window{}, nil
}
