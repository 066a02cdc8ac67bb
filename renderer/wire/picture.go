package wire

// Screenshot asks for Reply.Picture, with the page's images and fonts fetched.
type Screenshot struct {
	Target string // a ref or CSS selector; empty is the viewport
	Full   bool
	Refs   bool
	Hide   []string // texts of an earlier Picture, to be blacked out
}

// Watch lets the page run for a person who is looking. Reply.Picture is set if it may look different.
type Watch struct {
	Again    bool // draw it anyway
	Hide     []string
	Attended bool // the person has control, so a dialog waits for an Input that answers it
}

// Picture is a drawing of the page.
type Picture struct {
	PNG           []byte
	Width, Height int
	Texts         []string // what is written in it, for the broker to look for secrets in
}

// Input is one thing that a person did. It is answered with Reply.Typed.
type Input struct {
	Kind           string // move, down, up, click, wheel, key, paste, pick, accept, dismiss, attach or drop
	X, Y           float64
	DeltaX, DeltaY float64
	Count          int
	Text           string

	Button, Modifiers string  // as in Pointer
	Files             *[]File // that are attached or dropped
}

// OpenDialog is a dialog or a file chooser that waits for a person.
type OpenDialog struct {
	ID      int
	Kind    string // alert, confirm, prompt, file or files
	Message string // for files, the types that are wanted
	Value   string // that a prompt offers
}

// Typed is what a person has put in a field.
type Typed struct {
	Value  string
	Masked bool
}

// HandBack ends a person's turn, and makes every ref stale.
type HandBack struct {
	Private bool // mask the fields that the person typed in
}

// Box is where a Node is, in CSS pixels from the corner of the viewport.
type Box struct {
	X, Y, Width, Height int
}
