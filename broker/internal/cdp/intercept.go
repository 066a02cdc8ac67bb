package cdp

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"h5i.dev/h5i/broker/internal/fetch"
)

// networkSettings are what one attachment asks of its page's requests.
type networkSettings struct {
	extraHeaders          http.Header
	skipsCache, isOffline bool

	patterns    []requestPattern
	takesLogins bool
	paused      map[string]chan verdict
}

// verdict is the client's answer about a request that it has had paused. Its zero value lets the request go on.
type verdict struct {
	fetch.Ruling
	errorText string
	login     *login
}

type login struct{ Response, Username, Password string }

type requestPattern struct {
	url  *regexp.Regexp
	kind string
}

func (c *command) disableCache(params struct{ CacheDisabled bool }) (fields, error) {
	c.from.network.skipsCache = params.CacheDisabled
	return nil, nil
}

func (c *command) clearCache() (fields, error) {
	c.target.context.session.ClearCache()
	return nil, nil
}

func (c *command) setExtraHeaders(params struct{ Headers map[string]string }) (fields, error) {
	var entries headerList
	for name, value := range params.Headers {
		entries = append(entries, headerEntry{name, value})
	}
	header, err := entries.header()
	if err == nil {
		c.from.network.extraHeaders = header
	}
	return nil, err
}

func (c *command) setConditions(params struct {
	Offline                                       bool
	Latency, DownloadThroughput, UploadThroughput float64
}) (fields, error) {
	if params.Latency > 0 || params.DownloadThroughput > 0 || params.UploadThroughput > 0 {
		return nil, refuse("h5i can set a page offline, but cannot slow its network down")
	}
	c.from.network.isOffline = params.Offline
	return nil, nil
}

func (c *command) ignoreCertificates(params struct{ Ignore bool }) (fields, error) {
	if params.Ignore {
		return nil, refuse("h5i checks every certificate; the operator can start it with SSL_CERT_FILE, a file of further authorities")
	}
	return nil, nil
}

func (c *command) intercept(params struct {
	Patterns           []struct{ URLPattern, ResourceType, RequestStage string }
	HandleAuthRequests bool
}) (fields, error) {
	var patterns []requestPattern
	for _, given := range params.Patterns {
		if cmp.Or(given.RequestStage, "Request") != "Request" {
			return nil, refuse("h5i pauses a request only before it is sent")
		}
		url, err := compileWildcards(cmp.Or(given.URLPattern, "*"))
		if err != nil {
			return nil, invalid("Invalid urlPattern")
		}
		patterns = append(patterns, requestPattern{url, given.ResourceType})
	}
	if params.Patterns == nil {
		patterns = []requestPattern{{url: regexp.MustCompile("")}}
	}
	c.from.network.patterns, c.from.network.takesLogins = patterns, params.HandleAuthRequests
	return nil, nil
}

// compileWildcards reads a pattern in which * is any text, ? is one character, and \ escapes.
func compileWildcards(pattern string) (*regexp.Regexp, error) {
	var source strings.Builder
	isEscaped := false
	for _, char := range pattern {
		switch {
		case !isEscaped && char == '*':
			source.WriteString(".*")
		case !isEscaped && char == '?':
			source.WriteString(".")
		case isEscaped || char != '\\':
			source.WriteString(regexp.QuoteMeta(string(char)))
		}
		isEscaped = !isEscaped && char == '\\'
	}
	return regexp.Compile("^" + source.String() + "$")
}

func (c *command) stopIntercepting() (fields, error) {
	c.from.network.letAllGo()
	return nil, nil
}

func (n *networkSettings) letAllGo() {
	for _, waiting := range n.paused {
		waiting <- verdict{}
	}
	n.patterns, n.takesLogins, n.paused = nil, false, nil
}

func (n *networkSettings) pauses(e *exchange) bool {
	return slices.ContainsFunc(n.patterns, func(p requestPattern) bool {
		return cmp.Or(p.kind, e.kind) == e.kind && p.url.MatchString(e.shownURL)
	})
}

// pause sends the event that describe returns, if it returns one, and waits for the client's answer.
func (e *exchange) pause(ctx context.Context, a *attachment, method string, describe func() fields) (answer verdict) {
	b, waiting, id := a.browser, make(chan verdict, 1), ""
	b.locked(func() {
		event := describe()
		if event == nil {
			return
		}
		id = "interception." + strconv.FormatUint(b.nextSerial(), 10)
		if a.network.paused == nil {
			a.network.paused = map[string]chan verdict{}
		}
		a.network.paused[id], e.pausedAs = waiting, id
		event["requestId"], event["request"], event["frameId"], event["resourceType"] = id, e.describeRequest(""), e.frame, e.kind
		a.emit(method, event)
	})
	if id == "" {
		return answer
	}
	select {
	case answer = <-waiting:
	case <-ctx.Done():
		b.locked(func() { delete(a.network.paused, id) })
	}
	return answer
}

// offer lets one attachment change a ruling.
func (e *exchange) offer(ctx context.Context, a *attachment, ruling *fetch.Ruling) {
	answer := e.pause(ctx, a, "Fetch.requestPaused", func() fields {
		if !a.network.pauses(e) {
			return nil
		}
		event := fields{"networkId": e.id}
		if e.pausedAs != "" {
			event["redirectedRequestId"] = e.pausedAs
		}
		return event
	})
	a.browser.locked(func() {
		ruling.Refusal, ruling.Answer, e.errorText = answer.Refusal, answer.Answer, answer.errorText
		ruling.URL, ruling.Method = cmp.Or(answer.URL, ruling.URL), cmp.Or(answer.Method, ruling.Method)
		if answer.Header != nil {
			ruling.Header, e.request.Header = answer.Header, answer.Header
		}
		if answer.Body != nil {
			ruling.Body, e.request.Body = answer.Body, *answer.Body
		}
	})
}

// Challenged is part of fetch.Tap.
func (e *exchange) Challenged(ctx context.Context, origin, realm string) (user, password string, isGiven bool) {
	var attachments []*attachment
	e.target.context.locked(func() { attachments = e.target.pageAttachments() })
	for _, a := range attachments {
		answer := e.pause(ctx, a, "Fetch.authRequired", func() fields {
			if !a.network.takesLogins {
				return nil
			}
			return fields{"authChallenge": fields{"source": "Server", "origin": origin, "scheme": "basic", "realm": realm}}
		})
		if given := answer.login; given != nil && given.Response == "ProvideCredentials" {
			return given.Username, given.Password, true
		}
	}
	return "", "", false
}

func (c *command) settle(id string, answer verdict) (fields, error) {
	waiting := c.from.network.paused[id]
	if waiting == nil {
		return nil, invalid("Invalid InterceptionId.")
	}
	delete(c.from.network.paused, id)
	waiting <- answer
	return nil, nil
}

type headerEntry struct{ Name, Value string }

type headerList []headerEntry

func (l headerList) header() (http.Header, error) {
	header := http.Header{}
	for _, entry := range l {
		if !httpguts.ValidHeaderFieldName(entry.Name) || !httpguts.ValidHeaderFieldValue(entry.Value) {
			return nil, invalid("Invalid header: %.100s", entry.Name)
		}
		header.Add(entry.Name, entry.Value)
	}
	return header, nil
}

func (c *command) continueRequest(params struct {
	RequestID, URL, Method string
	PostData               *[]byte
	Headers                headerList
	InterceptResponse      bool
}) (_ fields, err error) {
	if params.InterceptResponse {
		return nil, refuse("h5i pauses a request only before it is sent")
	}
	ruling := fetch.Ruling{URL: params.URL, Method: params.Method, Body: params.PostData}
	if params.Headers != nil {
		if ruling.Header, err = params.Headers.header(); err != nil {
			return nil, err
		}
	}
	return c.settle(params.RequestID, verdict{Ruling: ruling})
}

func (c *command) fulfillRequest(params struct {
	RequestID, ResponsePhrase string
	ResponseCode              int
	ResponseHeaders           headerList
	BinaryResponseHeaders     []byte
	Body                      []byte
}) (fields, error) {
	const lowest, highest = 100, 999
	if params.ResponseCode < lowest || params.ResponseCode > highest {
		return nil, invalid("Invalid http status code or phrase")
	}
	for line := range strings.SplitSeq(string(params.BinaryResponseHeaders), "\x00") {
		if name, value, isHeader := strings.Cut(line, ":"); isHeader {
			params.ResponseHeaders = append(params.ResponseHeaders, headerEntry{name, strings.TrimSpace(value)})
		}
	}
	header, err := params.ResponseHeaders.header()
	if err != nil {
		return nil, err
	}
	answer := &fetch.Answer{
		Status: params.ResponseCode, StatusText: cmp.Or(params.ResponsePhrase, http.StatusText(params.ResponseCode)),
		Header: header, Body: params.Body,
	}
	return c.settle(params.RequestID, verdict{Ruling: fetch.Ruling{Answer: answer}})
}

func (c *command) failRequest(params struct{ RequestID, ErrorReason string }) (fields, error) {
	name, isKnown := map[string]string{
		"Failed": "FAILED", "Aborted": "ABORTED", "TimedOut": "TIMED_OUT", "AccessDenied": "ACCESS_DENIED",
		"ConnectionClosed": "CONNECTION_CLOSED", "ConnectionReset": "CONNECTION_RESET", "ConnectionRefused": "CONNECTION_REFUSED",
		"ConnectionAborted": "CONNECTION_ABORTED", "ConnectionFailed": "CONNECTION_FAILED", "NameNotResolved": "NAME_NOT_RESOLVED",
		"InternetDisconnected": "INTERNET_DISCONNECTED", "AddressUnreachable": "ADDRESS_UNREACHABLE",
		"BlockedByClient": "BLOCKED_BY_CLIENT", "BlockedByResponse": "BLOCKED_BY_RESPONSE",
	}[params.ErrorReason]
	if !isKnown {
		return nil, invalid("Invalid errorReason")
	}
	ruling := fetch.Ruling{Refusal: errors.New("the client aborted it")}
	return c.settle(params.RequestID, verdict{Ruling: ruling, errorText: "net::ERR_" + name})
}

func (c *command) continueWithAuth(params struct {
	RequestID             string
	AuthChallengeResponse login
}) (fields, error) {
	return c.settle(params.RequestID, verdict{login: &params.AuthChallengeResponse})
}
