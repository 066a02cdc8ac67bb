package story

import (
	"slices"
	"strings"

	"h5i.dev/h5i/receipt"
)

// sentData reports whether a request carried data out, or may have.
func (r Request) sentData() bool {
	if r.Decision != receipt.Allow || r.Cached || r.Unsent {
		return false
	}
	return r.inQuery || r.Destination == "websocket" || !slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, r.Method)
}

// neverConnected knows the failures that come before any byte of a request. Version 1 has
// only their words, which are matched from the start, since the rest may quote a server.
// After any other failure, the request may have arrived.
func (r Request) neverConnected() bool {
	_, afterHost, _ := strings.Cut(r.Error, " ")
	starts := func(text string, openings ...string) bool {
		return slices.ContainsFunc(openings, func(opening string) bool { return strings.HasPrefix(text, opening) })
	}
	return r.Status == 0 && (starts(afterHost, "refused the connection;", "does not speak TLS;") ||
		starts(r.Error, "there is no host named ", "cannot look up ", "cannot reach the proxy for ", "the certificate of ",
			"the proxy would not connect to "))
}

// givesAddress reports whether a verb's first navigation is to an address that no form has just made.
func givesAddress(verb string) bool {
	return slices.Contains([]string{"open", "read", "navigate", "back", "forward", "reload", "tab"}, verb)
}

// mayBeForm reports whether a request is a page's own navigation with a query. That is how a form
// is sent by GET, and a receipt cannot tell it from a link with a query, so both count.
func (s *Story) mayBeForm(q *receipt.Request) bool {
	if q.Destination != "document" || q.Redirect != 0 || strings.HasPrefix(q.Reason, "retry") && q.Decision == receipt.Allow {
		return false // a redirect or a retry repeats an earlier request
	}
	if q.Cause != 0 && q.Cause == s.addressedBy {
		s.addressedBy = 0
		return false
	}
	_, query, _ := strings.Cut(q.URL, "?")
	return q.Method == "GET" && query != ""
}

// longestRun is how many like requests of one verb are shown before the rest are folded.
const longestRun = 10

// likeness is what the requests of a run have in common. It is empty for one that is never folded.
func (r Request) likeness() string {
	if r.sentData() || r.Destination == "document" && r.Decision == receipt.Allow {
		return ""
	}
	return r.outcome() + " " + r.Method + " to " + clip(hostOf(r.URL)) + aside(carrying(r.Secrets), by(r.Actor))
}
