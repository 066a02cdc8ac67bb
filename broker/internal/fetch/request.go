package fetch

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/engine/web"
	"h5i.dev/h5i/renderer/wire"
)

// Request is what a renderer asked for, none of which is trusted, with what
// the broker knows. For a top-level navigation the session sets Destination to
// wire.ForDocument. An empty Method is GET.
type Request struct {
	wire.Request
	Cause     uint64      // the seq of the verb that hears of it; By is what it goes back to
	Top       *policy.URL // the committed page; nil before the first
	Typed     bool        // the URL is the user's own, as with open and navigate, and no page asks
	Activated bool        // a click or key press led straight to it
	Own       bool        // h5i makes it for a verb, so it needs no script
	Waiter    Waiter      // hears if it is held for a person
	Tap       Tap         // if set, a debugger sees it, and may change it
	MaxBody   int64       // if set, a lower limit than the session's
}

// The response taintings of the Fetch Standard, which are also Response.Type.
const (
	basic          = "basic"
	cors           = "cors"
	opaque         = "opaque"
	opaqueRedirect = "opaqueredirect"
)

// The modes, besides cors.
const (
	navigate   = "navigate"
	noCORS     = "no-cors"
	sameOrigin = "same-origin"
	socketMode = "websocket"
)

const (
	maxRequestURL  = 64 << 10
	maxRequestHead = 64 << 10
)

// hop is a request that has been checked, as it stands after any redirects.
type hop struct {
	Request                 // with its defaults filled in
	fault   *policy.Refusal // what is wrong with it, for the gate to record

	url       *policy.URL // nil only with a fault
	method    string
	header    http.Header // those that the page may set, and did
	body      []byte
	initiator *policy.URL // the origin that asks; nil if it is opaque, or the user
	referrer  string      // as it will be sent

	tainting      string
	taintedOrigin bool   // a third origin redirected it, so it no longer speaks for the first
	fetchSite     string // the furthest that any hop has been from the initiator
	previous      uint64 // the seq of the hop that redirected to this one
	redirects     int
	visited       []string // the URLs that have redirected it
	upgraded      string   // why its URL was made secure, if it was
	retries       int
	retryReason   retryReason
	challenged    int         // the 401s that it has had
	carried       carried     // as the gate last chose
	sent          http.Header // as the gate last made them, without credentials; only with a Tap
	ruled         ruled       // by its Tap
	preflight     bool
	serial        uint64   // is shared by the hops of one fetch
	unheard       *unheard // of a page's request
	delivered     string   // see Error.Delivered
}

func (c *Client) newHop(request *Request) *hop {
	h := &hop{Request: *request, method: cmp.Or(request.Method, "GET"), header: http.Header{}, body: request.Body, tainting: basic}
	h.serial = c.fetches.Add(1)
	var err error
	if h.url, err = policy.Parse(request.URL); err != nil {
		h.fault = policy.Refusef("the URL is not a valid absolute one") // the parser's error would quote half a secret
		return h
	}
	if why := cmp.Or(h.checkMethod(), h.checkMode(c.config.Script || h.Own), h.checkOrigin(), h.takeHeaders(), h.checkBody()); why != "" {
		h.fault = policy.Refusef("%s", why)
	}
	h.referrer = request.Referrer
	return h
}

func (h *hop) checkMethod() string {
	switch upper := strings.ToUpper(h.method); upper {
	case "GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS":
		h.method = upper
	case "CONNECT", "TRACE", "TRACK":
		return "a page may not use the method " + upper
	}
	if !httpguts.ValidHeaderFieldName(h.method) || len(h.method) > 64 {
		h.method = "INVALID"
		return "the request's method is not valid"
	}
	return ""
}

func (h *hop) checkMode(script bool) string {
	modes, methods := []string{noCORS, cors, sameOrigin}, []string{"GET"}
	switch h.Destination {
	case wire.ForDocument, wire.ForFrame:
		modes, methods = []string{navigate}, []string{"GET", "POST"}
	case wire.ForWebSocket:
		h.Mode, h.Redirect, h.Cache, modes = "", "error", "no-store", []string{socketMode}
	case wire.ForData:
		if methods = []string{h.method}; cmp.Or(h.Mode, noCORS) == noCORS {
			methods = []string{"GET", "HEAD", "POST"}
		}
	case wire.ForStyle, wire.ForScript, wire.ForImage, wire.ForFont:
	default:
		h.Destination = "invalid"
		return "the request's destination is not valid"
	}
	choose := func(field *string, choices ...string) bool {
		*field = cmp.Or(*field, choices[0])
		return slices.Contains(choices, *field)
	}
	switch {
	case !choose(&h.Mode, modes...),
		!choose(&h.Credentials, "include", sameOrigin, "omit"),
		!choose(&h.Redirect, "follow", "error", "manual"),
		!choose(&h.Cache, "default", "no-store", "reload", "no-cache", "force-cache", "only-if-cached"),
		h.Cache == "only-if-cached" && h.Mode != sameOrigin,
		h.Mode == navigate && h.Redirect != "follow":
		return "the request's mode, credentials, redirect or cache setting is not valid"
	case !slices.Contains(methods, h.method):
		return "this kind of request cannot have the method " + h.method
	case !script && (h.Destination == wire.ForData || h.Destination == wire.ForScript || h.Destination == wire.ForWebSocket):
		return "only script makes this kind of request, and the session has no --script"
	}
	return ""
}

func (h *hop) checkOrigin() string {
	switch {
	case h.Typed && h.Destination == wire.ForDocument:
		h.fetchSite = "none"
	case h.Origin == "":
		h.initiator = h.Top
	case h.Origin != "null":
		var err error
		if h.initiator, err = policy.Parse(h.Origin); err != nil || h.initiator.Origin() == "null" {
			return "the request's origin is not valid"
		}
	}
	if h.initiator != nil && !h.initiator.HTTP() {
		h.initiator = nil
	}
	return ""
}

// takeHeaders drops what a page may not set, silently, as browsers do.
func (h *hop) takeHeaders() string {
	size := 0
	for _, header := range h.Headers {
		name, value := strings.ToLower(header.Name), strings.Trim(header.Value, " \t\r\n")
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return "a header of the request is not valid"
		}
		if size += len(name) + len(value) + len(": \r\n"); size > maxRequestHead {
			return "the request's headers are over 64 KB"
		}
		switch {
		case web.IsForbiddenHeader(name, value) || name == "user-agent":
		case h.Destination != wire.ForData && (name != "content-type" || h.method != "POST"):
		case (h.Mode == noCORS || h.Mode == navigate) && !web.IsSafelistedHeader(name, value):
		case h.Mode == noCORS && name == "range":
		case h.header.Get(name) != "":
			h.header.Set(name, h.header.Get(name)+", "+value)
		default:
			h.header.Set(name, value)
		}
	}
	return ""
}

func (h *hop) checkBody() string {
	if len(h.body) > 0 && (h.method == "GET" || h.method == "HEAD") {
		return "a " + h.method + " request cannot have a body"
	}
	return ""
}

// checkURL holds the rules that each hop's URL must meet besides the policy.
func (h *hop) checkURL() *policy.Refusal {
	switch {
	case !h.url.Network():
		return nil // the policy refuses it
	case len(h.url.WithoutFragment()) > maxRequestURL:
		return policy.Refusef("the URL is longer than 64 KB")
	case h.Destination != wire.ForDocument && h.mixed():
		return policy.Refusef("mixed content: an https page may not load from %s://%s", h.url.Scheme(), h.url.Authority())
	}
	return nil
}

func (h *hop) mixed() bool {
	secure := func(u *policy.URL) bool { return u != nil && u.TLS() }
	return (secure(h.Top) || secure(h.initiator)) && !h.url.Trustworthy()
}

func isSafe(method string) bool { return method == "GET" || method == "HEAD" || method == "OPTIONS" }

// splitList returns the items of header lines that are lists with commas.
func splitList(lines ...string) (items []string) {
	for _, line := range lines {
		for item := range strings.SplitSeq(line, ",") {
			if item = strings.Trim(item, " \t"); item != "" {
				items = append(items, item)
			}
		}
	}
	return items
}
