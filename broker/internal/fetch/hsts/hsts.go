// Package hsts remembers the hosts that have asked to be reached over TLS only (RFC 6797).
package hsts

import (
	"errors"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpguts"
)

const (
	maxAge   = 365 * 24 * time.Hour // as in Chromium
	maxHosts = 10_000
)

// Hosts is safe for concurrent use. The zero Hosts is empty.
type Hosts struct {
	mu    sync.Mutex
	known map[string]promise
}

type promise struct {
	until      time.Time
	subdomains bool
}

// Hear takes the first Strict-Transport-Security header of a response that came over TLS from a host name.
func (h *Hosts) Hear(host, header string, now time.Time) {
	age, subdomains, ok := parse(header)
	if !ok {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.known, host)
	// When it is full it takes no more, so that a flood of hosts cannot push out one that matters.
	if age > 0 && len(h.known) < maxHosts {
		if h.known == nil {
			h.known = map[string]promise{}
		}
		h.known[host] = promise{now.Add(age), subdomains}
	}
}

// Covers reports whether a host may be reached only over TLS.
func (h *Hosts) Covers(host string, now time.Time) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	for name, more := host, true; more; _, name, more = strings.Cut(name, ".") {
		if p := h.known[name]; now.Before(p.until) && (name == host || p.subdomains) {
			return true
		}
	}
	return false
}

// parse is section 6.1, by which a header with any mistake counts for nothing.
func parse(header string) (age time.Duration, subdomains, ok bool) {
	seen := map[string]bool{}
	for directive := range strings.SplitSeq(header, ";") {
		name, value, hasValue := strings.Cut(directive, "=")
		name, value = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(value)
		if len(value) >= 2 && value[0] == '"' && value[len(value)-1] == '"' {
			value = value[1 : len(value)-1]
		}
		switch {
		case name == "" && !hasValue:
		case !httpguts.ValidHeaderFieldName(name):
			return 0, false, false
		case name == "max-age":
			seconds, err := strconv.ParseUint(value, 10, 31)
			if seen[name] || err != nil && !errors.Is(err, strconv.ErrRange) {
				return 0, false, false
			}
			age = min(time.Duration(seconds)*time.Second, maxAge)
		case name == "includesubdomains" && (seen[name] || hasValue):
			return 0, false, false
		}
		seen[name] = true
	}
	return age, seen["includesubdomains"], seen["max-age"]
}
