package broker

import (
	"h5i.dev/h5i/broker/internal/verb"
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

	withheld, hiddenFromObservers bool
}

// Kind is the type of an argument's values.
type Kind string

// The kinds.
const (
	Text     Kind = "text"
	Switch   Kind = "switch"   // true or false
	Count    Kind = "count"    // a whole number, 0 or more
	Size     Kind = "size"     // bytes, or with K, M or G
	Duration Kind = "duration" // seconds, or with ms, s, m, h or d
	JSON     Kind = "json"     // a JSON value, or - for standard input
	Path     Kind = "path"     // a file on the host
)

// Arg describes one argument of a verb.
type Arg struct {
	Name        string
	Kind        Kind
	Help        string
	Placeholder string // stands for the value in a synopsis
	Default     string
	Choices     []string // if any, the only values
	Positional  bool
	Required    bool
	Repeated    bool
	IsArray     bool // of Kind JSON: an array of objects, and not one object

	withheld bool
}

// Verbs returns the verb table, in the order of the manual.
func Verbs() []Verb { return each(verb.Table(), publicVerb) }

// Synopsis returns the verb with its positional arguments, such as "select TARGET OPTION...".
func (v *Verb) Synopsis() string {
	row := verb.Verb{Name: v.Name, Args: each(v.Args, func(a Arg) verb.Arg {
		return verb.Arg{Placeholder: a.Placeholder, Positional: a.Positional, Required: a.Required, Repeated: a.Repeated}
	})}
	return row.Synopsis()
}

// Offered reports whether a role other than the operator can use the verb.
func (v *Verb) Offered() bool { return !v.withheld }

// Observable reports whether an observer can use the verb.
func (v *Verb) Observable() bool { return !v.hiddenFromObservers }

// Offered reports whether a role other than the operator can give the argument.
func (a Arg) Offered() bool { return a.Kind != Path && !a.withheld }

func publicVerb(v verb.Verb) Verb {
	return Verb{
		Name: v.Name, Group: v.Group, Summary: v.Summary, Help: v.Help, Examples: v.Examples, SuggestFor: v.SuggestFor,
		Args: each(v.Args, publicArg), Effect: Effect(v.Effect), Fetches: v.Fetches,
		withheld: !v.Offered(), hiddenFromObservers: !v.Observable(),
	}
}

func publicArg(a verb.Arg) Arg {
	return Arg{
		Name: a.Name, Kind: Kind(a.Kind), Help: a.Help, Placeholder: a.Placeholder, Default: a.Default, Choices: a.Choices,
		Positional: a.Positional, Required: a.Required, Repeated: a.Repeated, IsArray: a.IsArray, withheld: !a.Offered(),
	}
}

// each converts the items of a slice, which stays nil if it is.
func each[From, To any](items []From, convert func(From) To) []To {
	if items == nil {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
