package page

import "h5i.dev/h5i/engine/internal/loop"

// WindowEventKind is what one window does to another.
type WindowEventKind string

// The kinds.
const (
	PostMessage  WindowEventKind = "message"
	CloseWindow  WindowEventKind = "close"
	FocusWindow  WindowEventKind = "focus"
	DisownOpener WindowEventKind = "disown"
	MakePopup    WindowEventKind = "popup"
)

// WindowEvent is something that a page does to a window, and that only the host can carry out.
type WindowEvent struct {
	Kind     WindowEventKind
	From, To Address
	Popup    Popup // of MakePopup

	// These are a message's. Without a TargetOrigin it is for any.
	Origin, TargetOrigin string
	Data                 []byte
	By                   loop.Cause
}

// maxWindowEvents bounds those of one verb. Later messages are dropped.
const maxWindowEvents = 1000

// Tell has the host do something to a window, in f's name.
func (f *Frame) Tell(target *Frame, event WindowEvent) {
	table := &f.Page.windows
	w := table.byTab[target.Page.Tab]
	if w == nil || w.closed || event.Kind != PostMessage && target.Parent != nil {
		return
	}
	switch event.Kind {
	case CloseWindow:
		if !w.Closable {
			return
		}
		w.closed = true
	case DisownOpener:
		w.Opener = Address{}
	case MakePopup:
		w.Popup = event.Popup
	default:
		if len(table.events) >= maxWindowEvents {
			return
		}
	}
	event.From, event.To, event.By = f.Address(), target.Address(), f.Page.Loop.Cause()
	table.events = append(table.events, event)
}

// TakeWindowEvents returns those that have happened since it was last called.
func (g *Group) TakeWindowEvents() []WindowEvent {
	events := g.windows.events
	g.windows.events = nil
	return events
}

// AwaitsHost reports whether some window has asked for something that only the host can do.
func (g *Group) AwaitsHost() bool {
	for _, w := range g.windows.byTab {
		if w.page != nil && w.page.outcome.Navigation != nil {
			return true
		}
	}
	return len(g.windows.events) > 0
}

// IsLeaving reports whether the page has asked to be replaced or closed.
func (p *Page) IsLeaving() bool { return p.isLeaving() }
