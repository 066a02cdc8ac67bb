package credential

import (
	"strings"

	"golang.org/x/net/http/httpguts"
)

// Challenge is one way in which a server offers to authenticate (RFC 9110, section 11).
type Challenge struct {
	Scheme string            // in lower case
	params map[string]string // by lower-case name
}

// ParseChallenges reads WWW-Authenticate lines, each of which may hold several.
func ParseChallenges(lines []string) (challenges []*Challenge) {
	for _, line := range lines {
		var current *Challenge
		for _, item := range splitOutsideQuotes(line) {
			word, rest := cutToken(item)
			if word != "" && !strings.HasPrefix(rest, "=") {
				current = &Challenge{Scheme: strings.ToLower(word), params: map[string]string{}}
				challenges = append(challenges, current)
				word, rest = cutToken(rest)
			}
			if value, isParam := strings.CutPrefix(rest, "="); isParam && current != nil {
				current.params[strings.ToLower(word)] = unquote(strings.TrimSpace(value))
			}
		}
	}
	return challenges
}

func splitOutsideQuotes(line string) (items []string) {
	start, quoted := 0, false
	for i := 0; i < len(line); i++ {
		switch {
		case line[i] == '"':
			quoted = !quoted
		case line[i] == '\\' && quoted:
			i++
		case line[i] == ',' && !quoted:
			items = append(items, line[start:i])
			start = i + 1
		}
	}
	return append(items, line[start:])
}

// cutToken returns the token that text starts with, and what follows, without the space around either.
func cutToken(text string) (token, rest string) {
	text = strings.TrimSpace(text)
	rest = strings.TrimLeftFunc(text, httpguts.IsTokenRune)
	return text[:len(text)-len(rest)], strings.TrimSpace(rest)
}

func unquote(value string) string {
	if !strings.HasPrefix(value, `"`) {
		return value
	}
	var plain strings.Builder
	for i := 1; i < len(value) && value[i] != '"'; i++ {
		if value[i] == '\\' && i+1 < len(value) {
			i++
		}
		plain.WriteByte(value[i])
	}
	return plain.String()
}

func quote(value string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + `"`
}

func (c *Challenge) isTrue(param string) bool { return strings.EqualFold(c.params[param], "true") }

// Answerable returns the challenge that h5i would answer, or nil. That is the server's
// first Digest that it can, as RFC 7616 has it, and only then Basic, which sends the password.
func Answerable(challenges []*Challenge) (basic *Challenge) {
	for _, c := range challenges {
		switch {
		case c.Scheme == "digest" && c.canDigest():
			return c
		case c.Scheme == "basic" && basic == nil:
			basic = c
		}
	}
	return basic
}

// Realm returns the name that the server gives to what is protected.
func (c *Challenge) Realm() string { return c.params["realm"] }
