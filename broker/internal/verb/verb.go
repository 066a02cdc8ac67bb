// Package verb is the table of verbs, from which every front end is made: their
// arguments, who may use them, and how they fail. It runs nothing.
package verb

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
)

// Effect is what a verb may do to a page and the sites behind it.
type Effect string

// The effects. While a person has control, only verbs that read are let through.
const (
	Reads Effect = "read"
	Acts  Effect = "act"
)

// Verb is one row of the verb table, from which every front end is made.
type Verb struct {
	Name       string
	Group      string // a heading for lists of verbs
	Summary    string
	Help       string
	Examples   []string // whole command lines
	SuggestFor []string // what other tools call it
	Args       []Arg
	Effect     Effect
	Fetches    bool // it reads, but from an address that the page has not loaded

	// Needs lists the flags of open without which the gate refuses the verb.
	Needs []Arg
	// Steers is true for a verb about the session and not its page, which
	// therefore passes the control lock.
	Steers bool
	// Interrupts is true for a verb that does not wait for the one in progress.
	Interrupts bool
	// rule, if set, judges the arguments together, so that a mistake is refused before anything runs.
	rule func(Values) error
	// operator is true for a verb that no other role may use.
	operator bool
	// relays is true for a verb that only runs others, each of which is judged by itself.
	relays bool
	// isCommand is true for the flags of a command beside h5i browser.
	isCommand bool
}

// Command is one use of a verb.
type Command struct {
	Verb string `json:"verb"`
	Args Args   `json:"args"`
	JSON bool   `json:"json"` // answer in JSON, and not in plain text
	// Caller is the operator at the command line, unless it says otherwise.
	Caller Caller `json:"caller,omitzero"`
	// Room, if set, is the most bytes that the whole answer may take. It gives way to --max-bytes.
	Room int `json:"room,omitempty"`
	// IsStep is true in a batch, which must not be repeated to read on.
	IsStep bool `json:"is_step,omitempty"`

	Stdin    io.Reader `json:"-"` // the page of `read -`
	Progress io.Writer `json:"-"` // a terminal on which a long command may keep a line up to date
	// Picture is given each screenshot that is taken for a role other than the operator, if the answer is plain.
	Picture func(png []byte) `json:"-"`
}

// ToContinue says how to read on from an offset of the command's answer.
func (c Command) ToContinue(offset int) string {
	how := "repeat the command"
	switch {
	case c.Verb == "eval":
		how = "run the script again"
	case c.IsStep:
		how = "repeat this step alone"
	}
	return fmt.Sprintf("To continue, %s with --offset %d", how, offset)
}

// ActsOnPage reports whether the verb may change a page.
func (v *Verb) ActsOnPage() bool { return v.Effect == Acts && !v.Steers }

// Beside returns a row for the flags of a command beside h5i browser.
func Beside(name string, flags []Arg) *Verb {
	return &Verb{Name: name, Args: flags, isCommand: true}
}

var table = sync.OnceValue(func() []Verb {
	return slices.Concat(
		navigationVerbs(), tabVerbs(), readingVerbs(), pictureVerbs(), actionVerbs(), scriptVerbs(), webAgentsVerbs(),
		batchVerbs(), verifyVerbs(), recordVerbs(), replayVerbs(), personVerbs(), approvalVerbs(), sessionVerbs(), identityVerbs())
})

// Table returns the verbs, in the order of the manual.
func Table() []Verb { return slices.Clone(table()) }

// Find returns the row of that name.
func Find(name string) (*Verb, error) {
	verbs := table()
	if i := slices.IndexFunc(verbs, func(v Verb) bool { return v.Name == name }); i >= 0 {
		return &verbs[i], nil
	}
	return nil, Hint(Errorf(Usage, "there is no verb %q", name), "See", "h5i browser --help")
}

// inGroup gives verbs their heading, and the arguments that they all take.
func inGroup(group string, common []Arg, verbs ...Verb) []Verb {
	for i := range verbs {
		verbs[i].Group = group
		verbs[i].Args = slices.Concat(verbs[i].Args, common)
	}
	return verbs
}

// Synopsis returns the verb with its positional arguments, such as "select TARGET OPTION...".
func (v *Verb) Synopsis() string {
	words := []string{v.Name}
	for _, arg := range v.Args {
		if !arg.Positional {
			continue
		}
		word := arg.Placeholder
		if arg.Repeated {
			word += "..."
		}
		if !arg.Required {
			word = "[" + word + "]"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// Arg returns the argument of that name.
func (v *Verb) Arg(name string) (Arg, bool) {
	if i := slices.IndexFunc(v.Args, func(a Arg) bool { return a.Name == name }); i >= 0 {
		return v.Args[i], true
	}
	return Arg{}, false
}

// Usage returns the failure of a command that is wrongly given.
func (v *Verb) Usage(format string, values ...any) *Error {
	if v.isCommand {
		return Hint(Errorf(Usage, format, values...), "See", "h5i "+v.Name+" --help")
	}
	return Hint(Errorf(Usage, format, values...), "See", "h5i browser "+v.Name+" --help")
}
