package verb

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"h5i.dev/h5i/sandbox/host/input"
)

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
	replacesURL bool // with it, the verb needs none
	Required    bool
	Repeated    bool
	IsArray     bool // of Kind JSON: an array of objects, and not one object

	mayBeEmpty bool
	commas     bool // a value may be several, with commas between
	Private    bool // kept out of the receipt
	operator   bool // no other role may give it
}

// Args holds a command's arguments by name, as they were typed.
type Args map[string][]string

// Label returns an argument as a command line shows it.
func (a Arg) Label() string {
	if a.Positional {
		return a.Placeholder
	}
	return "--" + a.Name
}

// Check returns the arguments in a canonical form, or says what is wrong with them.
func (v *Verb) Check(given Args) (Values, error) {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, known := v.Arg(name); !known {
			return nil, v.Usage("%s has no argument %q", v.Name, name)
		}
	}
	checked := Values{}
	isReplaced := slices.ContainsFunc(v.Args, func(arg Arg) bool { return arg.replacesURL && len(given[arg.Name]) > 0 })
	for _, arg := range v.Args {
		values := given[arg.Name]
		if arg.commas && len(values) > 0 {
			values = strings.Split(strings.Join(values, ","), ",")
		}
		switch {
		case len(values) == 0 && arg.Required && !isReplaced:
			return nil, v.Usage("%s needs %s: %s", v.Name, arg.Label(), arg.Help)
		case len(values) > 1 && !arg.Repeated:
			return nil, v.Usage("%s takes one %s", v.Name, arg.Label())
		}
		for _, value := range values {
			value, err := arg.canonical(value)
			if err != nil {
				return nil, v.Usage("%s %v", arg.Label(), err)
			}
			checked[arg.Name] = append(checked[arg.Name], value)
		}
	}
	if v.rule != nil {
		if err := v.rule(checked); err != nil {
			return nil, v.Usage("%v", err)
		}
	}
	return checked, nil
}

func (a Arg) canonical(value string) (string, error) {
	if a.commas {
		value = strings.TrimSpace(value)
	}
	if value == "" && !a.mayBeEmpty {
		return "", errors.New("has an empty value")
	}
	if len(a.Choices) > 0 {
		if !slices.Contains(a.Choices, strings.ToLower(value)) {
			return "", fmt.Errorf("is one of %s, not %q", strings.Join(a.Choices, ", "), value)
		}
		return strings.ToLower(value), nil
	}
	switch a.Kind {
	case Switch:
		on, err := strconv.ParseBool(value)
		if err != nil {
			return "", fmt.Errorf("is true or false, not %q", value)
		}
		return strconv.FormatBool(on), nil
	case Count:
		if _, err := strconv.ParseUint(value, 10, 31); err != nil {
			return "", fmt.Errorf("takes a whole number from 0 to %d, not %q", math.MaxInt32, value)
		}
	case Size:
		if input.Size(value) <= 0 {
			return "", fmt.Errorf("takes a size above 0, such as 512K, 64M or 1G, not %q", value)
		}
	case Duration:
		if input.Duration(value) <= 0 {
			return "", fmt.Errorf("takes a time above 0, such as 500ms, 30s or 5m, not %q", value)
		}
	case Path:
		return filepath.Abs(value)
	case Text, JSON:
		if !utf8.ValidString(value) {
			return "", input.ErrNotUTF8
		}
	}
	return value, nil
}

// StandardInput is the value that stands for it.
const StandardInput = "-"
