package broker

import (
	"io"

	"h5i.dev/h5i/broker/internal/verb"
)

// Command is one use of a verb.
type Command struct {
	Verb string `json:"verb"`
	Args Args   `json:"args"`
	JSON bool   `json:"json"` // answer in JSON, and not in plain text
	// Caller is the operator at the command line, unless it says otherwise.
	Caller Caller `json:"caller,omitzero"`

	Stdin    io.Reader `json:"-"` // the page of `read -`
	Progress io.Writer `json:"-"` // a terminal on which a long command may keep a line up to date
	// Picture is given each screenshot that is taken for a role other than the operator, if the answer is plain.
	Picture func(png []byte) `json:"-"`
}

// Args holds a command's arguments by name, as they were typed.
type Args map[string][]string

// Role is what a caller is trusted with.
type Role string

// The roles.
const (
	// Operator is whoever has a shell on the host, and may do all.
	Operator Role = ""
	// Controller may act on pages, but not stand in for a person, name a file of the host or choose a policy.
	Controller Role = "controller"
	// Observer may only read the sessions that there are.
	Observer Role = "observer"
)

// Caller is who gives a command. The receipt names it beside the verb.
type Caller struct {
	Via  string `json:"via,omitempty"` // the front end, if it is not the command line
	Role Role   `json:"role,omitempty"`
}

func (c Caller) String() string { return c.internal().String() }

func (c Caller) internal() verb.Caller { return verb.Caller{Via: c.Via, Role: verb.Role(c.Role)} }

func (c Command) internal() verb.Command {
	return verb.Command{
		Verb: c.Verb, Args: verb.Args(c.Args), JSON: c.JSON, Caller: c.Caller.internal(),
		Stdin: c.Stdin, Progress: c.Progress, Picture: c.Picture,
	}
}

// ParseCommand makes a command of a JSON object of arguments, named as in the
// verb table. If name is empty, the object names the verb under "verb".
func ParseCommand(name string, object []byte) (Command, error) {
	parsed, err := verb.ParseCommand(name, object)
	return Command{Verb: parsed.Verb, Args: Args(parsed.Args)}, publicError(err)
}
