package fetch

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"h5i.dev/h5i/broker/internal/credential"
	"h5i.dev/h5i/broker/internal/fetch/cache"
	"h5i.dev/h5i/broker/internal/policy"
)

// Tap is a debugger's view of one fetch. It comes before the gate, so whatever it changes is decided like any other request.
type Tap interface {
	// Asking is a hop that is about to be decided. It may wait.
	Asking(ctx context.Context, hop Outgoing) Ruling
	// Answered is the head of that hop's response, which may yet be followed or rejected.
	Answered(head Incoming)
	// Challenged asks for the login that a 401 wants. It may wait.
	Challenged(ctx context.Context, origin, realm string) (user, password string, isGiven bool)
	// Delivered says that the latest response goes to the page. Read is then given its body.
	Delivered()
	Read(piece []byte)
	// Ended comes once, last.
	Ended(failure *Error)
}

// Outgoing is a hop as it would be sent.
type Outgoing struct {
	Method string
	URL    *policy.URL // nil if it is not valid
	Header http.Header
	Body   []byte
	// IsFaulty is true of one that is refused whatever the Ruling.
	IsFaulty bool
}

// Incoming is the head of a response.
type Incoming struct {
	Status        int
	StatusText    string
	Header        http.Header
	Protocol      string      // empty if the network was not asked
	NetworkStatus int         // 304 where a kept response was confirmed
	IsCached      bool        // and the network was not asked
	Sent          http.Header // the request's, if it was
}

// Ruling is what a debugger makes of a hop. Its zero value changes nothing.
type Ruling struct {
	Method, URL string
	Header      http.Header // all of them, but for those that stay the broker's
	Body        *[]byte
	SkipsCache  bool

	Refusal error
	Answer  *Answer
}

// Answer is a response that a debugger has made up.
type Answer struct {
	Status     int
	StatusText string
	Header     http.Header
	Body       []byte
}

// ruled is what a hop keeps of a Ruling.
type ruled struct {
	header http.Header
	answer *Answer
	was    string // its method and URL, if they were changed
}

// fetchTapped makes one hop as its tap has it. The page is not told of another URL.
func (c *Client) fetchTapped(ctx context.Context, h *hop) (*Response, *Error) {
	shown := Outgoing{Method: h.method, URL: h.url, Body: h.body, IsFaulty: h.fault != nil || !h.url.HTTP()}
	if !shown.IsFaulty {
		h.ruled = ruled{}
		shown.Header = c.headerFor(h, h.sendsCookies())
	}
	ruling := h.Tap.Asking(ctx, shown)
	if ctx.Err() != nil {
		return nil, explain(ctx, h.url, ctx.Err())
	}
	if !shown.IsFaulty {
		if err := h.obey(ruling); err != nil {
			return nil, c.recordRefusal(h, 0, err)
		}
	}
	if h.ruled.answer == nil {
		if err := c.preflightIfNeeded(ctx, h); err != nil {
			return nil, err
		}
	}
	response, err := c.fetchWithLogins(ctx, h, shown.Header)
	if err != nil {
		return nil, err
	}
	h.url, response.URL = shown.URL, shown.URL
	head := Incoming{Status: response.Status, StatusText: response.StatusText, Header: response.header}
	if network := response.body.exchange.response; network != nil {
		head.Protocol, head.Sent, head.NetworkStatus = network.Proto, h.sent, network.StatusCode
	} else {
		head.IsCached = response.Cached && h.ruled.answer == nil
	}
	h.Tap.Answered(head)
	return response, nil
}

func (h *hop) obey(ruling Ruling) error {
	if ruling.Refusal != nil {
		return ruling.Refusal
	}
	h.ruled = ruled{header: ruling.Header, answer: ruling.Answer}
	if ruling.SkipsCache && h.Cache != "no-store" && h.Cache != "only-if-cached" {
		h.Cache = "reload"
	}
	if ruling.Body != nil {
		h.body = *ruling.Body
	}
	was := h.method + " " + h.url.Public()
	if ruling.URL != "" {
		to, err := policy.Parse(ruling.URL)
		if err != nil {
			return errors.New("the client rewrote the request to a URL that is not valid")
		}
		if h.url = to; to.Network() && !to.HTTP() {
			return errors.New("the client rewrote the request to a WebSocket's URL")
		}
	}
	h.method = cmp.Or(ruling.Method, h.method)
	if why := h.checkMethod(); why != "" {
		return errors.New(why)
	}
	if isRead(h.method) {
		h.body = nil
	}
	if was != h.method+" "+h.url.Public() {
		h.ruled.was = was
	}
	return checkChosen(ruling.Header)
}

func checkChosen(header http.Header) error {
	size := 0
	for name, values := range header {
		for _, value := range values {
			size += len(name) + len(value)
			if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) || size > maxRequestHead {
				return errors.New("the client gave the request a header that is not valid, or over 64 KB of them")
			}
		}
	}
	return nil
}

// overlay returns the headers that a debugger has chosen, in place of the usual ones.
func (r ruled) overlay(usual http.Header) http.Header {
	if r.header == nil {
		return usual
	}
	header := http.Header{}
	for name, values := range r.header {
		if !isBrokersOwn(name) {
			header[name] = values
		}
	}
	for name, values := range usual {
		if isBrokersOwn(name) || header[name] == nil && (name == "Cache-Control" || name == "Pragma") {
			header[name] = values
		}
	}
	return header
}

// isBrokersOwn is true of the headers that say where a request goes, how it is framed, and whose cookies it has.
func isBrokersOwn(name string) bool {
	switch name {
	case "Host", "Cookie", "Content-Length", "Transfer-Encoding", "Connection", "Upgrade", "Te", "Trailer", "Keep-Alive", "Expect",
		"Accept-Encoding", "X-Http-Method", "X-Http-Method-Override", "X-Method-Override":
		return true
	}
	return strings.HasPrefix(name, "Proxy-")
}

// fetchWithLogins tries again while a 401 asks for a password that the debugger has.
func (c *Client) fetchWithLogins(ctx context.Context, h *hop, usual http.Header) (*Response, *Error) {
	const maxLogins = 3
	for logins := 0; ; logins++ {
		response, err := c.fetchHop(ctx, h)
		if err != nil || response.Status != http.StatusUnauthorized || response.Cached || logins == maxLogins {
			return response, err
		}
		realm, isBasic := basicRealm(response.header)
		if !isBasic {
			return response, nil
		}
		user, password, isGiven := h.Tap.Challenged(ctx, h.url.Origin(), realm)
		if !isGiven {
			return response, nil
		}
		response.body.discard()
		if h.ruled.header == nil {
			h.ruled.header = usual.Clone()
		}
		h.ruled.header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user+":"+password)))
	}
}

func basicRealm(header http.Header) (realm string, isOffered bool) {
	for _, challenge := range credential.ParseChallenges(header.Values("WWW-Authenticate")) {
		if challenge.Scheme == "basic" {
			return challenge.Realm(), true
		}
	}
	return "", false
}

// takeAnswer stands in for the gate when a debugger has answered a hop itself. Nothing leaves, so no policy is asked.
func (c *Client) takeAnswer(h *hop) (*exchange, *Error) {
	answer, decision := h.ruled.answer, c.decisionFor(h)
	decision.Allowed, decision.Cached, decision.Reason = true, true, "the client answered it, so nothing was sent"
	seq, err := c.config.Log.Decided(decision)
	if err != nil {
		return nil, unwritable(h.url, err)
	}
	if h.sendsCookies() {
		c.config.Jar.Store(h.url, answer.Header.Values("Set-Cookie"), h.cookieContext())
	}
	return &exchange{
		url: h.url, seq: seq, started: time.Now(), fresh: true, unheard: h.unheard, capture: c.capture(h, true),
		stored: &cache.Entry{Status: answer.Status, StatusText: answer.StatusText, Header: answer.Header, Body: answer.Body},
	}, nil
}

// tapBody has a response that goes to the page told to a tap, if there is one.
func (b *body) tapBody(tap Tap) {
	if tap == nil {
		return
	}
	tap.Delivered()
	if b.end == nil {
		b.tap = tap
		return
	}
	failure, _ := errors.AsType[*Error](b.end)
	tap.Ended(failure)
}

func (h *hop) noteSent(header http.Header) {
	if h.Tap != nil {
		h.sent = header.Clone()
		h.sent.Set("Host", h.url.Authority())
	}
}
