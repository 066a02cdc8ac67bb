package engine

import (
	"maps"

	"h5i.dev/h5i/engine/internal/devtools"
	"h5i.dev/h5i/engine/internal/loop"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/script"
)

// What a host that shows several pages deals in. A Host opens windows if it has the method
//
//	OpenWindow(name string, opener Address, noOpener bool) (Window, Host)
//
// Without it, a page that asks for a new window is itself sent there. A sandboxed page, whose windows
// inherit its sandbox, gets one only from a Host that will give that back in each Window:
//
//	OpenSandboxedWindow(name string, opener Address, noOpener bool, sandbox Sandbox) (Window, Host)
type (
	// Address names a frame of any tab.
	Address = page.Address
	// Window is what a host knows of a tab.
	Window = page.Window
	// Popup is the place of a window that was opened without bars.
	Popup = page.Popup
	// Sandbox is what a window's documents may not do. A host only keeps it.
	Sandbox = page.Sandbox
	// WindowEvent is something that a page does to a window, and that only the host can carry out.
	WindowEvent = page.WindowEvent
	// WindowEventKind is message, close, focus, disown or popup.
	WindowEventKind = page.WindowEventKind
)

// Sources are a page's clocks and random numbers. They are the machine's, unless its Host has the method
//
//	Sources() Sources
type Sources = loop.Sources

// Site is the pages that one renderer shows, each in a tab that its host has numbered. Script
// can reach from one into another at once, so they all run when one does. Each page's Host
// must Receive the responses of all.
type Site struct {
	config    Config
	group     *page.Group
	script    *script.Engine // nil with script off
	windows   []Window
	inspector *devtools.Inspector // nil unless a debugger drives it
	cause     Cause
	pages     map[*page.Page]*Page
}

// NewSite returns a site with no pages.
func NewSite(config Config) *Site { return &Site{config: config} }

// Cause is what a host puts some work down to. It comes back in the By of each request and message that follows from that work.
type Cause = loop.Cause

// SetCause gives the cause of what the host has the pages do from now on. What they have begun keeps its own.
func (s *Site) SetCause(cause Cause) {
	s.cause = cause
	if s.group != nil {
		s.group.Loop.SetCause(cause)
	}
}

// SetWindows says which tabs there are, and which of them are here. Any other page is closed.
func (s *Site) SetWindows(windows []Window, nextRef int) {
	s.windows = windows
	if s.group != nil {
		s.group.SetWindows(windows)
		s.group.SkipRefs(nextRef)
	}
	maps.DeleteFunc(s.pages, func(p *page.Page, _ *Page) bool { return p.Top.Discarded })
}

// Resize gives every window another size, and those to come. Script hears of it when its page next runs.
func (s *Site) Resize(width, height int) {
	s.config.Width, s.config.Height = width, height
	if s.group != nil {
		s.group.Resize(width, height)
	}
}

// Load puts a page in a tab, in place of any that was there. Its first Settle loads it.
func (s *Site) Load(tab int, host Host, document Document) *Page {
	if old := s.Page(tab); old != nil {
		old.Close()
		delete(s.pages, old.page)
	}
	if !s.hasPages() {
		s.startAfresh(host)
	}
	s.group.SkipRefs(document.NextRef)
	p := s.group.NewPage(tab, host)
	p.History, p.Arrival = document.History, document.Arrival
	p.Open(document.Response, document.Referrer)
	return s.Page(tab)
}

// startAfresh drops all that earlier pages have left behind.
func (s *Site) startAfresh(host Host) {
	if s.group != nil {
		s.config = s.group.Config
	}
	s.group, s.pages = page.NewGroup(s.config, host), map[*page.Page]*Page{}
	s.group.SetWindows(s.windows)
	s.group.Loop.SetCause(s.cause)
	if s.config.Script {
		s.script = script.Attach(s.group)
	}
	if s.inspector != nil {
		s.inspector.Attach(s.group, s.script)
	}
}

func (s *Site) hasPages() bool {
	if s.group == nil {
		return false
	}
	for _, p := range s.group.Pages() {
		if p.Host != nil && !p.Top.Discarded {
			return true
		}
	}
	return false
}

// Page returns the page of a tab, or nil if that is not here.
func (s *Site) Page(tab int) *Page {
	if s.group == nil {
		return nil
	}
	top := s.group.FrameAt(Address{Tab: tab})
	if top == nil || top.IsElsewhere() {
		return nil
	}
	if s.pages[top.Page] == nil {
		s.pages[top.Page] = &Page{page: top.Page, script: s.script, inspector: s.inspector}
	}
	return s.pages[top.Page]
}

// Deliver takes in, during a verb, what the pages of other sites have done: their
// messages, and their changes to the localStorage of some origins.
func (s *Site) Deliver(messages []WindowEvent, storageOf []string) {
	if s.script == nil {
		return
	}
	for _, origin := range storageOf {
		s.script.ReloadStorage(origin)
	}
	for _, message := range messages {
		s.group.Loop.Within(message.By, func() { s.script.Deliver(message) })
	}
}

// Report is what has become of a tab during a verb. Of one that is elsewhere, only a navigation is known.
type Report struct {
	Tab         int
	Title, Name string
	Outcome
}

// End is Page.End for every tab. It also returns what the pages did to windows.
func (s *Site) End() (reports []Report, events []WindowEvent) {
	if s.script != nil {
		s.script.EndVerb()
	}
	for _, p := range s.group.Pages() {
		report := Report{Tab: p.Tab, Title: p.Top.Doc.Title(), Name: p.Top.Name, Outcome: p.TakeOutcome()}
		if p.Host != nil || report.Navigation != nil {
			reports = append(reports, report)
		}
	}
	return reports, s.group.TakeWindowEvents()
}
