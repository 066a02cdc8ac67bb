package script

import (
	"cmp"
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/weburl"
)

type request struct {
	resource.Request // with no Referrer, it is the document's
	message
	signal     *abortSignal
	integrity  string
	keepalive  bool
	noReferrer bool
}

func (r *realm) validMethod(method, invalidError, forbiddenError string) string {
	switch {
	case !isHTTPToken(method):
		r.throw(invalidError, "'%s' is not a valid method", method)
	case infra.HasToken("CONNECT TRACE TRACK", method):
		r.throw(forbiddenError, "the method '%s' is not allowed", method)
	case infra.HasToken("DELETE GET HEAD OPTIONS POST PUT", method):
		return infra.Upper(method)
	}
	return method
}

// requestOptions are the members of a RequestInit.
const requestOptions = "body cache credentials duplex headers integrity keepalive method mode priority redirect referrer referrerPolicy signal window"

// parseForFetch resolves a URL in UTF-8, whatever the document's encoding.
func (r *realm) parseForFetch(ref string) *weburl.URL {
	url, ok := weburl.Parse(r.doc.BaseURL(), ref, "")
	if !ok {
		r.throwType("'%s' is not a valid URL", ref)
	}
	return url
}

func (r *realm) requestURL(ref string) string {
	url, ok := weburl.Resolve(r.doc.BaseURL(), ref, "")
	if !ok || strings.Contains(url, "@") {
		if parsed := r.parseForFetch(ref); parsed.Username()+parsed.Password() != "" {
			r.throwType("a request's URL cannot hold a user name or password")
		}
	}
	return url
}

// newRequest is https://fetch.spec.whatwg.org/#dom-request.
func (r *realm) newRequest(a args) *request {
	q, options := new(request), a.options(1)
	input, isRequest := unwrap[*request](a.at(0))
	if isRequest {
		*q = *input
		if slices.ContainsFunc(strings.Fields(requestOptions), options.has) {
			q.Referrer, q.ReferrerPolicy, q.noReferrer = "", "", false
		}
	} else {
		q.Request = resource.Request{URL: r.requestURL(a.str(0)), Method: "GET"}
		q.Mode, q.Credentials, q.Redirect, q.Cache = "cors", "same-origin", "follow", "default"
		q.headers = new(headers)
	}
	r.applyRequestOptions(q, options)
	source := q.signal
	if given := options.get("signal"); given == null {
		source = nil
	} else if given != undefined {
		source = expect[*abortSignal](r, given, "AbortSignal")
	}
	q.signal = r.newSignal()
	q.signal.follow(source)
	guard := either(q.Mode == "no-cors", noCORSGuard, requestGuard)
	if options.has("headers") {
		q.headers = r.headersFrom(options.get("headers"), guard)
	} else {
		q.headers = guarded(guard, q.headers)
	}
	r.settleRequestBody(q, options)
	return q
}

func (r *realm) applyRequestOptions(q *request, options dictionary) {
	q.Method = r.validMethod(options.strOr("method", q.Method), "TypeError", "TypeError")
	q.Mode = r.enumerated(options, "mode", q.Mode, "cors", "no-cors", "same-origin")
	q.Credentials = r.enumerated(options, "credentials", q.Credentials, "omit", "same-origin", "include")
	q.Redirect = r.enumerated(options, "redirect", q.Redirect, "follow", "error", "manual")
	q.Cache = r.enumerated(options, "cache", q.Cache, "default", "no-store", "reload", "no-cache", "force-cache", "only-if-cached")
	q.ReferrerPolicy = r.enumerated(options, "referrerPolicy", q.ReferrerPolicy, "", "no-referrer", "no-referrer-when-downgrade",
		"same-origin", "origin", "strict-origin", "origin-when-cross-origin", "strict-origin-when-cross-origin", "unsafe-url")
	r.enumerated(options, "priority", "auto", "high", "low")
	r.enumerated(options, "duplex", "half")
	q.integrity = options.strOr("integrity", q.integrity)
	if options.has("keepalive") {
		q.keepalive = options.bool("keepalive")
	}
	if options.has("referrer") {
		referrer := options.strOr("referrer", "")
		if q.noReferrer = referrer == ""; !q.noReferrer {
			if url := r.parseForFetch(referrer); url.Origin() == r.doc.Origin {
				q.Referrer = url.Href()
			}
		}
	}
	switch {
	case q.Cache == "only-if-cached" && q.Mode != "same-origin":
		r.throwType("'only-if-cached' needs the mode 'same-origin'")
	case q.Mode == "no-cors" && !slices.Contains([]string{"GET", "HEAD", "POST"}, q.Method):
		r.throwType("the mode 'no-cors' does not allow the method %s", q.Method)
	}
}

// settleRequestBody gives a request the body of its options, or else takes over that of the request which it was copied from.
func (r *realm) settleRequestBody(q *request, options dictionary) {
	inherited, given := q.body, options.get("body")
	if (inherited != nil || !isNullish(given)) && (q.Method == "GET" || q.Method == "HEAD") {
		r.throwType("a GET or HEAD request cannot have a body")
	}
	if isNullish(given) {
		q.body = r.takeBody(inherited)
		return
	}
	r.setBody(&q.message, given)
	if q.body.stream != nil && (q.keepalive || !options.has("duplex") || q.Mode == "no-cors") {
		r.throwType("a request whose body is a stream needs duplex: 'half', and can be neither keepalive nor no-cors")
	}
	if inherited != nil {
		inherited.used = true
	}
}

func (r *realm) defineRequest(c class[*request]) {
	c.constructor(1, r.newRequest)
	defineMessage(c)
	c.text("method", func(q *request) string { return q.Method }, nil)
	c.text("url", func(q *request) string { return q.URL }, nil)
	c.text("mode", func(q *request) string { return q.Mode }, nil)
	c.text("credentials", func(q *request) string { return q.Credentials }, nil)
	c.text("cache", func(q *request) string { return q.Cache }, nil)
	c.text("redirect", func(q *request) string { return q.Redirect }, nil)
	c.text("referrerPolicy", func(q *request) string { return q.ReferrerPolicy }, nil)
	c.text("integrity", func(q *request) string { return q.integrity }, nil)
	c.flag("keepalive", func(q *request) bool { return q.keepalive }, nil)
	c.text("referrer", func(q *request) string { return either(q.noReferrer, "", cmp.Or(q.Referrer, "about:client")) }, nil)
	c.fixed("duplex", str("half"))
	c.fixed("isReloadNavigation", boolean(false))
	c.fixed("isHistoryNavigation", boolean(false))
	c.fixed("destination", str(""))
	c.attribute("signal", func(q *request) Value { return q.signal.object }, nil)
	c.method("clone", 0, func(q *request, _ args) Value {
		clone := *q
		clone.message, clone.signal = r.cloneMessage(q.message), r.newSignal()
		clone.signal.follow(q.signal)
		return r.wrap("Request", &clone)
	})
}
