package wire

import (
	"time"

	"h5i.dev/h5i/engine/note"
)

// Reply ends a Call. All of its text comes from the page.
type Reply struct {
	Failure *Failure
	Tape    *Tape // with Start.Taped, unless the Call had one
	// Due is how soon pages that are inspected have more to do, or nil if they only wait for the broker.
	Due *time.Duration

	Title   string
	NextRef int
	Told    []note.Note
	Notes   []string // shown as they are; h5i's own renderer sends Told

	// History lists the navigations within the document, in order. They are
	// the only way in which its URL changes.
	History []HistoryChange
	// Navigation is a top-level navigation that the page wants. The broker
	// decides it, and then sends Load or keeps the page.
	Navigation *Navigation
	// Saved is a download that the page made itself, from a data: or blob: URL.
	Saved *File

	Name   string // the window's
	Others []Report
	Events []WindowEvent

	Nodes   []Node
	Before  []Node
	Refs    []int
	Text    string
	Console []ConsoleEntry
	Picture *Picture
	Choices []string // for Watch, those of the drop-down list that has the focus
	Typed   []Typed
	Asked   *OpenDialog // for Watch

	Whole int // how many Nodes, or bytes of Text, there are in all, if the call set a bound
	// IsComparison says that Before and Nodes are a kept outline and the new one, less the long runs that they share.
	IsComparison bool
}

// Failure says why a Call could not be done.
type Failure struct {
	// Code is one of usage, no-match, ambiguous, stale-ref, not-actionable,
	// invalid-form, timeout, limit, script-error, refused and network.
	Code    string
	Message string
	// Request is the ID of the request whose failure this is, as when a click
	// navigates a frame. The broker's own account of it then replaces this one.
	Request uint64
	// Cause lets the broker add the way past the failure.
	Cause note.Kind
}

// HistoryChange is a move to a fragment, a pushState or a replaceState.
type HistoryChange struct {
	URL     string
	Replace bool
	State   []byte

	// These are the entry's, as in HistoryEntry.
	Key, ID  string
	AppState []byte
}

// Navigation is a link, a form, a refresh or a script's assignment to location.
type Navigation struct {
	Request  Request // unused with Delta or Reload
	Replace  bool    // takes the place of the current history entry
	Download bool    // the link has a download attribute
	Filename string  // that attribute's value
	Delta    int     // if not 0, a move through history
	Reload   bool
	// Automatic is true when no action led straight to it, as with a refresh.
	// Its refusal is then a note on the verb and not the verb's failure.
	Automatic bool
	AppState  []byte // for the new entry, if that has the page's origin
}

// Node is one line of a snapshot.
type Node struct {
	Depth       int
	Role, Name  string
	Ref         int // 0 if there is nothing to act on
	Value       string
	HasValue    bool // tells an empty value from none
	Href        string
	Level       int
	Checked     State
	Pressed     State
	Expanded    State
	Selected    bool
	Disabled    bool
	Required    bool
	ReadOnly    bool
	Focused     bool
	Placeholder string // when it is not already the name
	Box         *Box
	Hint        string // for a control with no name, what its markup gives away
}

// State is the value of a property that need not apply.
type State uint8

// The values of State.
const (
	Absent State = iota
	False
	True
	Mixed
)

// ConsoleEntry is a console call or an uncaught error.
type ConsoleEntry struct {
	Level  string // debug, log, info, warn or error
	Text   string
	Source string // URL:line:column, if known
	Failed string // the URL, if the entry tells of a request that failed
}
