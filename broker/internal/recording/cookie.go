package recording

import "strings"

// WithoutCookieValue returns a Set-Cookie line with which nobody can sign in.
func WithoutCookieValue(line string) string {
	pair, _, _ := strings.Cut(line, ";")
	name, value, isNamed := strings.Cut(pair, "=")
	switch {
	case !isNamed:
		return "[withheld]" + line[len(pair):]
	case value == "":
		return line
	}
	return name + "=[withheld]" + line[len(pair):]
}
