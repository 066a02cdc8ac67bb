package page

import (
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
)

// Scripting is what a page needs of a script engine.
type Scripting interface {
	// Parse parses an HTML document, running its scripts, and then calls
	// f.FinishParsing.
	Parse(f *Frame, source string)
	// RunParsedScripts runs the scripts of an XML document, and then calls f.FinishParsing.
	RunParsedScripts(f *Frame)
	// Fire dispatches an event at a node, and reports whether it was not cancelled.
	Fire(target *dom.Node, event Event) bool
	// FireAtWindow dispatches an event at a frame's window.
	FireAtWindow(f *Frame, event Event)
	// AmendEntries fires formdata, and returns the entries as its listeners left them.
	AmendEntries(form *dom.Node, entries []dom.Entry) []dom.Entry
	// FormReset tells a form's custom elements that it has been reset.
	FormReset(form *dom.Node)
	// RunURL runs a javascript: URL, and returns its value if that is a string.
	RunURL(f *Frame, url string) (markup string, isString bool)
	// Uninterrupted runs a change to a document, and only then the script that follows such changes.
	Uninterrupted(doc *dom.Document, change func())
	// WatchesNavigation reports whether a frame's script may want a say in its navigations.
	WatchesNavigation(f *Frame) bool
	// AllowsNavigation reports whether script leaves a navigation to the page.
	AllowsNavigation(f *Frame, intent Intent) bool
	// EntryChanged tells of a move within a document.
	EntryChanged(f *Frame, change EntryChange)
	// KeepWindow gives a frame the global object of the initial, empty document that it has replaced.
	KeepWindow(initial, next *Frame)
	// Discard tells that a frame's document has gone.
	Discard(f *Frame)
}

// Event describes an event that the page fires. Its type decides its
// interface, whether it bubbles and whether it can be cancelled.
type Event struct {
	Type      string
	Untrusted bool      // script asked for it, as with click()
	Related   *dom.Node // relatedTarget, submitter or source

	X, Y     float64    // of the pointer, in the viewport
	Screen   geom.Point // the same in the top viewport
	Delta    Position   // of the wheel
	Movement geom.Point
	Button   Button
	Buttons  int
	Detail   int
	Key      Key
	Dragged  *Dragged
	Device   Device
	Touches  []Touch // those in the target's document

	IsEdit    bool // it is an InputEvent
	InputType string
	Affected  []dom.Span // its target ranges
	Clipping  *Clipping  // what is pasted, or where listeners put what they copy
	Data      string     // what was typed, or the command of a command event
	Old, New  string     // toggle states, or the URLs of a hashchange

	Uncancelable bool // although its type usually can be cancelled
}

// Fire dispatches an event, and reports whether its default action should follow.
func (p *Page) Fire(target *dom.Node, event Event) bool {
	return p.Script == nil || p.Script.Fire(target, event)
}

func (p *Page) firePlain(target *dom.Node, kinds ...string) {
	for _, kind := range kinds {
		p.Fire(target, Event{Type: kind})
	}
}

func (f *Frame) fireAtWindow(event Event) {
	if f.Page.Script != nil {
		f.Page.Script.FireAtWindow(f, event)
	}
}
