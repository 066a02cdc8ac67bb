package dom

// Flag is a piece of element state that no attribute reflects.
type Flag uint16

// The flags.
const (
	Modal          Flag = 1 << iota // a dialog shown with showModal
	PopoverOpen                     // a popover that is showing
	Defined                         // a custom element that has been upgraded
	ParserInserted                  // a script that the parser, not insertion, runs
	AlreadyStarted                  // a script that must not run again
	Clickable                       // script listens for clicks on it
	FormAssociated                  // a custom element that takes part in forms
	Transitioning                   // a root element during a view transition
)

// Has reports whether a flag is set.
func (n *Node) Has(flag Flag) bool { return n.flags&flag != 0 }

// Set sets or clears a flag.
func (n *Node) Set(flag Flag, on bool) {
	if n.Has(flag) == on {
		return
	}
	n.flags ^= flag
	if flag&(Modal|PopoverOpen|Defined) != 0 {
		n.Touch()
	}
}

// Control is the raw state of a form control or option. Package forms gives it
// meaning; read it through there.
type Control struct {
	Value      string
	DirtyValue bool
	UserEdited bool   // a person last changed the value
	Secret     bool   // the value is a secret or its stand-in, never to be shown
	Draft      string // the keys of a date that is partly typed

	Checked        bool // or, for an option, selected
	DirtyChecked   bool
	Indeterminate  bool
	Initialized    bool // Checked has been set from the attribute
	OptionsSettled bool // a select has picked its options since they last changed

	SelectionStart, SelectionEnd int // in UTF-16 units
	SelectionDirection           string

	Files       []*File
	CustomError string
	ParserForm  *Node // the form that was open when the parser made the element

	StatedProblems uint16  // what a form-associated custom element says is wrong with it
	CustomEntries  []Entry // what a form-associated custom element submits
}

// Entry is one name and value that a form submits. File, if set, is the value.
type Entry struct {
	Name, Value string
	File        *File
}

// File is a file chosen in a form control.
type File struct {
	Name, Type string
	Modified   int64 // Unix milliseconds
	Data       []byte
}

// Control returns the element's form state, making it on first use.
func (n *Node) Control() *Control {
	if n.ensureRare().control == nil {
		n.rare.control = new(Control)
	}
	return n.rare.control
}

// CustomStates returns what :state() matches on a custom element.
func (n *Node) CustomStates() []string { return n.readRare().states }

// SetCustomStates replaces a custom element's states.
func (n *Node) SetCustomStates(states []string) {
	n.ensureRare().states = states
	n.Touch()
}

// StyleSheet is a sheet of package css.
type StyleSheet interface{ IsStyleSheet() }

// AdoptedSheets returns the constructed sheets of a document node or shadow root.
func (n *Node) AdoptedSheets() []StyleSheet { return n.readRare().adopted }

// SetAdoptedSheets replaces what AdoptedSheets returns.
func (n *Node) SetAdoptedSheets(sheets []StyleSheet) {
	n.ensureRare().adopted = sheets
	n.touch()
}
