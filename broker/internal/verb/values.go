package verb

import (
	"strconv"
	"time"

	"h5i.dev/h5i/sandbox/host/input"
)

// Values are arguments that Check has passed. Each accessor takes an
// argument's description, which knows its default.
type Values map[string][]string

// Has reports whether an argument was given.
func (v Values) Has(arg Arg) bool { return len(v[arg.Name]) > 0 }

// List returns all that was given of an argument.
func (v Values) List(arg Arg) []string { return v[arg.Name] }

// Set replaces an argument's values.
func (v Values) Set(arg Arg, values ...string) { v[arg.Name] = values }

// Text returns an argument's value, or its default.
func (v Values) Text(arg Arg) string {
	if v.Has(arg) {
		return v[arg.Name][0]
	}
	return arg.Default
}

// On returns a Switch.
func (v Values) On(arg Arg) bool { return v.Text(arg) == "true" }

// Count returns a Count.
func (v Values) Count(arg Arg) int {
	number, _ := strconv.Atoi(v.Text(arg))
	return number
}

// Size returns a Size, in bytes.
func (v Values) Size(arg Arg) int64 { return input.Size(v.Text(arg)) }

// Duration returns a Duration.
func (v Values) Duration(arg Arg) time.Duration { return input.Duration(v.Text(arg)) }

// Words writes the given ones of these arguments as on a command line.
func (v Values) Words(args []Arg) []string {
	var words []string
	for _, arg := range args {
		for _, value := range v[arg.Name] {
			switch {
			case arg.Private:
			case arg.Positional:
				words = append(words, value)
			case arg.Kind != Switch:
				words = append(words, "--"+arg.Name, value)
			case value == "true":
				words = append(words, "--"+arg.Name)
			}
		}
	}
	return words
}
