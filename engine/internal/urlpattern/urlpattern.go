// Package urlpattern is https://urlpattern.spec.whatwg.org. Its caller supplies JavaScript's regular expressions.
package urlpattern

import (
	"fmt"
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/weburl"
)

// Component is a part of a URL.
type Component int

// The components, in the order of a URL.
const (
	Protocol Component = iota
	Username
	Password
	Hostname
	Port
	Pathname
	Search
	Hash
)

// Names has each Component's.
var Names = [...]string{"protocol", "username", "password", "hostname", "port", "pathname", "search", "hash"}

// Values has a text for each Component.
type Values [len(Names)]string

// Init is a URLPatternInit.
type Init struct {
	Given   map[Component]string
	BaseURL *string
}

// Regexp returns the groups of a match, with nil for one that took no part.
type Regexp func(input string) (groups []*string, matches bool)

// Compiler makes a Regexp, or says why it cannot.
type Compiler func(source, flags string) (Regexp, error)

// Matcher is the pattern of one component.
type Matcher struct {
	Source          string   // the pattern, in its normal form
	Groups          []string // their names
	HasRegexpGroups bool
	Match           Regexp
}

func newMatcher(pattern string, s syntax, ignoreCase bool, compile Compiler) (*Matcher, error) {
	parts, err := s.parse(pattern)
	if err != nil {
		return nil, err
	}
	m := &Matcher{Source: s.write(parts)}
	var source strings.Builder
	for _, p := range parts {
		if source.WriteString(p.regexp()); p.kind != fixedText {
			m.Groups = append(m.Groups, p.name)
		}
		m.HasRegexpGroups = m.HasRegexpGroups || p.kind == customRegexp
	}
	// Most components of most patterns are this, and a router makes hundreds.
	if m.Source == "*" {
		m.Match = func(input string) ([]*string, bool) { return []*string{&input}, true }
		return m, nil
	}
	flags := "u" // which is quicker to compile, and differs only for what a user writes
	if m.HasRegexpGroups {
		flags = "v"
	}
	if ignoreCase {
		flags += "i"
	}
	m.Match, err = compile("^"+source.String()+"$", flags)
	return m, err
}

func (m *Matcher) matchesSpecialScheme() bool {
	for scheme := range defaultPorts {
		if _, matches := m.Match(scheme); matches {
			return true
		}
	}
	return false
}

// Pattern has a Matcher for each Component.
type Pattern [len(Names)]*Matcher

// New is https://urlpattern.spec.whatwg.org/#url-pattern-create.
func New(init Init, ignoreCase bool, compile Compiler) (*Pattern, error) {
	given, err := init.withBase(true)
	if err != nil {
		return nil, err
	}
	if port, isSpecial := defaultPorts[given[Protocol]]; isSpecial && port != "" && port == given[Port] {
		given[Port] = ""
	}
	p := new(Pattern)
	for c := Protocol; c <= Hash; c++ {
		text, isGiven := given[c]
		if !isGiven {
			text = "*"
		}
		s := syntaxOf(c)
		switch {
		case c == Hostname && len(text) > 1 && (text[0] == '[' || text[:2] == "{[" || text[:2] == `\[`):
			s.encode = encodeIPv6
		case c == Pathname && !p[Protocol].matchesSpecialScheme():
			s = syntax{encode: encodeOpaquePathname}
		}
		if p[c], err = newMatcher(text, s, ignoreCase && c >= Pathname, compile); err != nil {
			return nil, fmt.Errorf("the %s pattern %.200q is not valid: %w", Names[c], text, err)
		}
	}
	return p, nil
}

// ValuesOf returns a URL's components, without what separates them.
func ValuesOf(u *weburl.URL) Values {
	return Values{
		strings.TrimSuffix(u.Protocol(), ":"), u.Username(), u.Password(), u.Hostname(), u.Port(), u.Pathname(),
		strings.TrimPrefix(u.Search(), "?"), strings.TrimPrefix(u.Hash(), "#"),
	}
}

// Values reads an Init as a URL that is to be matched.
func (init Init) Values() (values Values, _ error) {
	given, err := init.withBase(false)
	for c := Protocol; c <= Hash && err == nil; c++ {
		encode := syntaxOf(c).encode
		if _, isSpecial := defaultPorts[values[Protocol]]; c == Pathname && !isSpecial && values[Protocol] != "" {
			encode = encodeOpaquePathname
		}
		if given[c] != "" {
			values[c], err = encode(given[c])
		}
	}
	if values[Port] == defaultPorts[values[Protocol]] {
		values[Port] = ""
	}
	return values, err
}

// withBase is "process a URLPatternInit", short of canonical forms.
func (init Init) withBase(isPattern bool) (map[Component]string, error) {
	result := map[Component]string{}
	if init.BaseURL != nil {
		base, ok := weburl.Parse("", *init.BaseURL, "")
		if !ok {
			return nil, invalid("base URL", *init.BaseURL)
		}
		result = init.inherit(ValuesOf(base), isPattern)
	}
	for c, text := range init.Given {
		switch c {
		case Protocol:
			text = strings.TrimSuffix(text, ":")
		case Pathname:
			if !isAbsolute(text, isPattern) {
				text = result[Pathname] + text
			}
		case Search:
			text = strings.TrimPrefix(text, "?")
		case Hash:
			text = strings.TrimPrefix(text, "#")
		}
		result[c] = text
	}
	return result, nil
}

// inherit returns the components of a base URL that come before any given one. For a given pathname, it has the base's folder.
func (init Init) inherit(base Values, isPattern bool) map[Component]string {
	if isPattern {
		for c, text := range base {
			base[c] = escapePattern(text)
		}
	}
	isGiven := func(c Component) bool { _, found := init.Given[c]; return found }
	result := map[Component]string{}
	takeWhileMissing := func(order ...Component) {
		first := slices.IndexFunc(order, isGiven)
		for i, c := range order {
			if first < 0 || i < first {
				result[c] = base[c]
			}
		}
	}
	takeWhileMissing(Protocol, Hostname, Port, Pathname, Search, Hash)
	if !isPattern {
		takeWhileMissing(Protocol, Hostname, Port, Username, Password)
	}
	if path := base[Pathname]; isGiven(Pathname) && strings.HasPrefix(path, "/") {
		result[Pathname] = path[:strings.LastIndexByte(path, '/')+1]
	}
	return result
}

func isAbsolute(pathname string, isPattern bool) bool {
	return strings.HasPrefix(pathname, "/") || isPattern && (strings.HasPrefix(pathname, `\/`) || strings.HasPrefix(pathname, "{/"))
}
