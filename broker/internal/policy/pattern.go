package policy

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// pattern is one entry of a host list: example.com, *.example.com, host:8080 or *.
type pattern struct {
	wildcard bool   // it stands for the names under host, or with no host for all
	host     string // as URL.Host spells it
	port     int    // 0 if it names none
}

var errEmptyPattern = errors.New("an entry is empty; name a host, such as example.com, *.example.com or host:8080")

func parsePattern(text string) (pattern, error) {
	rest := strings.ToLower(strings.TrimSpace(text))
	if rest == "" {
		return pattern{}, errEmptyPattern
	}
	bad := func(why string) (pattern, error) {
		return pattern{}, fmt.Errorf("%s is not a host pattern: %s", clip(text), why)
	}
	// People paste origins.
	if scheme, after, found := strings.Cut(rest, "://"); found && slices.Contains([]string{"http", "https", "ws", "wss"}, scheme) {
		rest = after
	}
	rest = strings.TrimSuffix(rest, "/")
	if strings.ContainsAny(rest, "/\\?#@") {
		return bad("it takes a host and port only, with no path, user or address range")
	}
	if addr, ok := addrOf(rest); ok && addr.Is6() && rest[0] != '[' {
		rest = "[" + rest + "]"
	}
	var p pattern
	if at := strings.LastIndexByte(rest, ':'); at > strings.LastIndexByte(rest, ']') {
		port, err := strconv.ParseUint(rest[at+1:], 10, 16)
		if err != nil || port == 0 {
			return bad("a port is a number from 1 to 65535")
		}
		rest, p.port = rest[:at], int(port)
	}
	if rest == "*" {
		p.wildcard = true
		return p, nil
	}
	rest, p.wildcard = strings.CutPrefix(rest, "*.")
	u, err := Parse("http://" + rest + ":1/")
	if err != nil || u.Port() != 1 || strings.ContainsAny(rest, " \t\r\n") {
		return bad("that is no host name or address")
	}
	p.host = u.Host()
	_, isAddr := u.Addr()
	switch {
	case strings.Contains(p.host, "*") || p.wildcard && isAddr:
		return bad("* stands alone, or first in a name, as in *.example.com")
	case p.host[0] == '.':
		return bad("for the names under a domain, start with *.")
	case !isAddr && !nameable(p.host):
		return bad("that is no host name or address")
	}
	return p, nil
}

// nameable leaves out the punctuation that URLs permit in a host and DNS does not.
func nameable(host string) bool {
	return strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789._-") == ""
}

// patternFor returns the pattern that names a URL's host and port.
func patternFor(u *URL) pattern {
	p := pattern{host: u.Host()}
	if u.Authority() != u.Host() {
		p.port = u.Port()
	}
	return p
}

func (p pattern) String() string {
	text := p.host
	if p.wildcard {
		text = strings.TrimSuffix("*."+text, ".")
	}
	if p.port != 0 {
		text += ":" + strconv.Itoa(p.port)
	}
	return text
}

func (p pattern) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

func (p *pattern) UnmarshalText(text []byte) (err error) {
	*p, err = parsePattern(string(text))
	return err
}

func (p pattern) matchesHost(host string) bool {
	if p.wildcard {
		return p.host == "" || strings.HasSuffix(host, "."+p.host)
	}
	return host == p.host
}

func (p pattern) overlaps(other pattern) bool {
	return (p.port == 0 || other.port == 0 || p.port == other.port) &&
		(p.host == other.host && p.wildcard == other.wildcard ||
			p.wildcard && p.matchesHost(other.host) || other.wildcard && other.matchesHost(p.host))
}

// match is how closely a list speaks of a URL.
type match int

const (
	unlisted match = iota
	covered        // enough for a public address
	named          // its very host and port, which is enough for a private one
)

type patterns []pattern

// parsePatterns reads flag values, each of which may be a list with commas.
// The result is sorted, so that equal policies have equal digests.
func parsePatterns(source string, values []string) (patterns, error) {
	var list patterns
	for _, value := range values {
		for entry := range strings.SplitSeq(value, ",") {
			p, err := parsePattern(entry)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", source, err)
			}
			list = append(list, p)
		}
	}
	return list.sorted(), nil
}

func (list patterns) sorted() patterns {
	slices.SortFunc(list, func(a, b pattern) int { return strings.Compare(a.String(), b.String()) })
	return slices.Compact(list)
}

func (list patterns) match(u *URL) match {
	best := unlisted
	for _, p := range list {
		if !p.matchesHost(u.Host()) || p.port != 0 && p.port != u.Port() {
			continue
		}
		if !p.wildcard && (p.port != 0 || u.Port() == 80 || u.Port() == 443) {
			return named
		}
		best = covered
	}
	return best
}

func (list patterns) strings() []string {
	texts := make([]string, len(list))
	for i, p := range list {
		texts[i] = p.String()
	}
	return texts
}

// Quote makes text one word for a POSIX shell.
func Quote(text string) string {
	if text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.,:/@%+") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
