package wire

import "h5i.dev/h5i/engine/note"

// Address names a frame of any tab. Frame 0 is the top one; its renderer numbers the others.
type Address struct{ Tab, Frame int }

// Window is what a renderer may know of a tab: one of its own, or of the same family as one.
type Window struct {
	Tab      int
	Family   int // windows of one family can reach each other
	Name     string
	Opener   Address // zero if its script has none
	Closable bool    // a page opened it
	Here     bool    // this renderer shows it
	Popup    Popup
	Sandbox  Sandbox
}

// Sandbox is what a window's documents may not do, as flags that only the engine reads. No value allows more than 0 does.
type Sandbox uint64

// Popup is the place of a window that was opened without bars. A width or height of 0 is the viewport's.
type Popup struct {
	IsPopup                  bool
	Left, Top, Width, Height int
}

// News comes with a Call.
type News struct {
	Windows   []Window      // all that the renderer may know of; it closes any other
	NextRef   int           // the first ref number that the session has not given out
	Messages  []WindowEvent // from windows in other renderers
	StorageOf []string      // the origins whose localStorage those have changed
}

// OpenWindow asks for a new tab, which starts on about:blank in the renderer that asks.
type OpenWindow struct {
	Name     string
	Frame    int // that opens it
	NoOpener bool
	Sandbox  Sandbox // that it inherits
}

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

// WindowEvent is something that a page does to a window, and that only the broker can carry out.
type WindowEvent struct {
	Kind     WindowEventKind
	From, To Address
	Popup    Popup // of MakePopup

	// These are a message's. Without a TargetOrigin it is for any.
	Origin, TargetOrigin string
	Data                 []byte
	By                   Cause
}

// Report is what has become of a tab that a Call was not for. Its fields are as in
// Reply. For a tab that another renderer shows, only Navigation counts.
type Report struct {
	Tab         int
	Title, Name string
	Told        []note.Note
	History     []HistoryChange
	Navigation  *Navigation
	Saved       *File
}
