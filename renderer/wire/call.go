package wire

import "time"

// Call asks the renderer to do one thing. At most one pointer besides News and Tape is set.
// A Call with nothing set only lets the page run until it rests.
type Call struct {
	// Budget is the real time left for the verb. The renderer aims to reply
	// within it, and gets a Cancel if it has not.
	Budget time.Duration
	// Viewport, if set, is the window's width and height from now on, in place of Start's.
	Viewport [2]int

	// Tab is the one that the call is for. The renderer's other tabs run meanwhile.
	Tab int
	// News is what has happened outside the renderer.
	News *News
	// By is the cause of what the call itself does.
	By Cause
	// Tape, if set, is played in place of the clocks and random numbers. It needs Start.Taped.
	Tape *Tape

	// Inspect may come with a Load too.
	Inspect *Inspect

	Load     *Load
	Unload   *Unload
	Traverse *Traverse
	Snapshot *Snapshot
	Read     *Read
	Extract  *Extract
	Action   *Action
	Wait     *Wait
	Eval     *Eval
	Console  *Console
	Dialog   *Dialog
	Changes  *Changes

	Screenshot *Screenshot
	Watch      *Watch
	Input      *Input
	HandBack   *HandBack

	ReadFile *ReadFile
}

// Cause is what some work goes back to. A renderer hands it on through tasks, timers and responses.
type Cause struct {
	Seq   uint64 // of a verb, or of a person's input, in the receipt
	Actor string // agent or person; empty once the page goes on by itself
}

// Load replaces the page with a document that the broker has fetched. The
// broker, not the renderer, performs and commits top-level navigations.
type Load struct {
	URL      string // after redirects, with its fragment
	Status   int
	Headers  []Header // never Set-Cookie
	Body     []byte   // free of any content coding
	Referrer string
	NextRef  int // the first ref number that the session has not given out
	History  HistoryPosition
	Arrival  Arrival

	IsArriving bool // Body is only the start, and Questions bring the rest
}

// Arrival is how a document was reached.
type Arrival int

// The arrivals, numbered as in performance.navigation.type.
const (
	ByNavigation Arrival = iota
	ByReload
	ByHistory
)

// Unload tells the page's script that a Load follows, which may be in another renderer.
type Unload struct{}

// Traverse moves to another history entry of the document that is loaded.
type Traverse struct {
	URL     string
	History HistoryPosition
}

// HistoryPosition is what a page may know of the session's history.
type HistoryPosition struct {
	Index, Length int
	State         []byte // as the page gave it in a HistoryChange

	// Entries are those around the current one that have its origin, and Current is its place among them.
	Entries []HistoryEntry
	Current int
	Serial  int // differs each time, so that the page can name new entries
}

// HistoryEntry is what a page may know of an entry of its own origin.
type HistoryEntry struct {
	URL          string
	Key, ID      string // a replacement keeps the key
	AppState     []byte // the Navigation API's
	SameDocument bool
}

// Snapshot asks for Reply.Nodes.
type Snapshot struct {
	Selector string // a ref or CSS selector that narrows it; empty is the page
	Boxes    bool
	AllText  bool // with the text that is visible and aria-hidden

	// Most, if set, is the most nodes for one reply. A longer outline comes in parts, and Reply.Whole has its length.
	Most int
	From int // if not 0, the node from which to go on with the latest outline
	// Keep has an outline that comes in parts kept. Compare asks how a new one differs from
	// that, with Margin unchanged nodes around each difference; see Reply.IsComparison.
	Keep, Compare bool
	Margin        int
}

// Changes asks for the outline before the latest Action, in Reply.Before, and as it is now,
// in Reply.Nodes, less most of what is the same. A ref from Reply.NextRef on is provisional.
type Changes struct {
	// GiveRefs, if set, asks only for a true ref for each of these provisional ones, in Reply.Refs.
	GiveRefs []int
	Most     int // if set, it fails rather than send more nodes than this of either outline
}

// Format is a way to write a page as text.
type Format string

// The formats of Read.
const (
	Markdown  Format = "markdown"
	PlainText Format = "text"
	HTML      Format = "html"
)

// Read asks for the page in Reply.Text.
type Read struct {
	Format   Format
	Main     bool   // only the main content
	Selector string // as in Snapshot
	Most     int    // if set, only so many bytes from the start are sent; Reply.Whole has the length of all
}

// ReadFile asks for the text of a download in Reply.Text. It needs no tab.
type ReadFile struct {
	Data                []byte
	URL, Charset        string
	Format              Format
	FirstPage, LastPage int // of a PDF, from 1; 0 leaves that end open
}

// Extract asks for the answer to a JSON schema, as JSON in Reply.Text.
type Extract struct {
	Schema string
}

// ActionKind names an action after its verb.
type ActionKind string

// The kinds of Action.
const (
	Click   ActionKind = "click"
	Hover   ActionKind = "hover"
	Type    ActionKind = "type"
	Press   ActionKind = "press"
	Select  ActionKind = "select"
	Check   ActionKind = "check"
	Uncheck ActionKind = "uncheck"
	Submit  ActionKind = "submit"
	Scroll  ActionKind = "scroll"
	Upload  ActionKind = "upload"
	Drag    ActionKind = "drag"
)

// Action does to the page what a person would. Reply.Nodes then holds the
// target as it is afterwards, if it is still there.
type Action struct {
	Kind    ActionKind
	Target  string   // a ref or CSS selector; optional for Press and Scroll
	Text    string   // what Type types, or the key of Press, such as "Shift+Tab"
	Options []string // for Select
	Files   []File   // for Upload
	X, Y    float64  // CSS pixels to Scroll by; with neither, the target is scrolled into view

	Pointer Pointer // for Click, Hover, Scroll and Drag

	Insert bool   // Type adds Text at the caret, or at the end of a target that has no focus
	Entry  string // how Type enters Text: "keys", "paste", or "" to let the page's kind of field decide

	// SecretOrigin is set when Text holds a secret or its stand-in. The field
	// must be in a document of that origin, and its value is masked from then on.
	SecretOrigin string
}

// Pointer is how an Action uses the mouse. A point is across and down, in CSS pixels.
type Pointer struct {
	Button    string // left, middle or right; "" is left
	Modifiers string // the keys that are held, such as "Control+Shift"
	Double    bool
	At        *[2]float64 // in the viewport, or from the corner of the Target

	// A Drag ends on a ref or selector, at a point (from that element's corner, if there is one), or so far from its start.
	Onto   string
	To, By *[2]float64
}

// File is an upload.
type File struct {
	Name, Type string
	Modified   int64 // Unix milliseconds
	Data       []byte
}

// Wait runs the page until the one condition that is set holds.
type Wait struct {
	Selector string
	Text     string
	URL      string // part of the URL, or with * a pattern for the whole
}

// Eval runs script in the top document, and gives its value as JSON in Reply.Text.
type Eval struct {
	Source string
	Resume bool // go on waiting for the value of the last
}

// Console asks for Reply.Console.
type Console struct {
	Clear bool
}

// Dialog sets the answer to the page's next confirm or prompt, which is
// otherwise dismissed.
type Dialog struct {
	Accept bool
	Text   string
}
