// Package robots applies a robots.txt, as RFC 9309 has it.
package robots

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Agent is the name by which a file addresses h5i.
const Agent = "h5i"

// MaxSize is how much of a file counts. It is the least that the RFC allows.
const MaxSize = 500 << 10

// Rules are those for h5i on one origin.
type Rules struct {
	// Delay is the Crawl-delay, which is not in the RFC but is widely used.
	Delay time.Duration
	// Unreachable, if set, is why the file could not be had, which forbids all.
	Unreachable string

	rules []rule
}

type rule struct {
	pattern string
	allows  bool
}

// FromResponse returns the rules that a response to /robots.txt amounts to (section 2.3.1).
func FromResponse(status int, body []byte) *Rules {
	switch {
	case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests:
		return &Rules{Unreachable: fmt.Sprintf("it was answered with HTTP %d", status)}
	case status >= http.StatusMultipleChoices:
		return &Rules{}
	}
	return parse(string(body[:min(len(body), MaxSize)]))
}

func parse(text string) *Rules {
	var ours, anyones Rules
	var isNamed, hasRules bool
	var group []*Rules
	isLineEnd := func(char rune) bool { return char == '\n' || char == '\r' }
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(text, "\ufeff"), isLineEnd) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
		if key != "user-agent" {
			for _, rules := range group {
				rules.add(key, value)
			}
			hasRules = hasRules || key == "allow" || key == "disallow" || key == "crawl-delay"
			continue
		}
		if hasRules {
			group, hasRules = nil, false
		}
		if product, _, _ := strings.Cut(value, "/"); strings.EqualFold(product, Agent) {
			group, isNamed = append(group, &ours), true
		} else if value == "*" {
			group = append(group, &anyones)
		}
	}
	if isNamed {
		return &ours
	}
	return &anyones
}

func (r *Rules) add(key, value string) {
	const longestDelay = 24 * 60 * 60
	switch seconds, err := strconv.ParseFloat(value, 64); {
	case key == "crawl-delay" && err == nil && seconds > 0:
		r.Delay = time.Duration(min(seconds, longestDelay) * float64(time.Second))
	case value != "" && (key == "allow" || key == "disallow"):
		r.rules = append(r.rules, rule{normalize(value), key == "allow"})
	}
}

// Allows judges a path with its query. The longest rule that matches counts, and of two as long the one that allows.
func (r *Rules) Allows(path string) bool {
	if r.Unreachable != "" {
		return false
	}
	best := rule{allows: true}
	path = strings.NewReplacer("*", "%2A", "$", "%24").Replace(normalize(path))
	for _, candidate := range r.rules {
		isBetter := len(candidate.pattern) > len(best.pattern) || len(candidate.pattern) == len(best.pattern) && candidate.allows
		if isBetter && matches(candidate.pattern, path) {
			best = candidate
		}
	}
	return best.allows || path == "/robots.txt"
}

// matches takes the first place for each piece between stars, which leaves the most for the rest.
func matches(pattern, path string) bool {
	pattern, isAnchored := strings.CutSuffix(pattern, "$")
	pieces := strings.Split(strings.ReplaceAll(pattern, "$", "%24"), "*")
	path, found := strings.CutPrefix(path, pieces[0])
	for i := 1; found && i < len(pieces); i++ {
		if isAnchored && i == len(pieces)-1 {
			return strings.HasSuffix(path, pieces[i])
		}
		_, path, found = strings.Cut(path, pieces[i])
	}
	return found && (!isAnchored || path == "")
}

// normalize gives one spelling to what percent-encoding can write in two (section 2.2.2).
func normalize(text string) string {
	const unreserved = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~"
	var out []byte
	for i := 0; i < len(text); i++ {
		char, mustEscape := text[i], text[i] <= ' ' || text[i] > '~'
		if value, err := strconv.ParseUint(text[min(i+1, len(text)):min(i+3, len(text))], 16, 8); char == '%' && err == nil && i+2 < len(text) {
			char, i = byte(value), i+2
			mustEscape = strings.IndexByte(unreserved, char) < 0
		}
		if mustEscape {
			out = fmt.Appendf(out, "%%%02X", char)
		} else {
			out = append(out, char)
		}
	}
	return string(out)
}
