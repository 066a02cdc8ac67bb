package script

import (
	"cmp"
	"crypto"
	"encoding/base64"
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/webcrypto"
)

type request struct {
	resource.Request
	message
	signal    *abortSignal
	integrity string
	keepalive bool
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

// newRequest is https://fetch.spec.whatwg.org/#dom-request.
func (r *realm) newRequest(a args) *request {
	q, options := &request{signal: r.newSignal(), message: message{headers: new(headers)}}, a.options(1)
	var signal *abortSignal
	input, isRequest := unwrap[*request](a.at(0))
	if isRequest {
		q.Request, q.headers.list, q.integrity, signal = input.Request, slices.Clone(input.headers.list), input.integrity, input.signal
	} else {
		q.Request = resource.Request{URL: r.resolve(a.str(0), "TypeError"), Method: "GET", Mode: "cors", Credentials: "same-origin", Redirect: "follow", Cache: "default"}
	}
	q.Method = r.validMethod(options.strOr("method", q.Method), "TypeError", "TypeError")
	q.Mode = r.enumerated(options, "mode", q.Mode, "cors", "no-cors", "same-origin")
	q.Credentials = r.enumerated(options, "credentials", q.Credentials, "omit", "same-origin", "include")
	q.Redirect = r.enumerated(options, "redirect", q.Redirect, "follow", "error", "manual")
	q.Cache = r.enumerated(options, "cache", q.Cache, "default", "no-store", "reload", "no-cache", "force-cache", "only-if-cached")
	q.ReferrerPolicy, q.integrity, q.keepalive = options.strOr("referrerPolicy", q.ReferrerPolicy), options.strOr("integrity", q.integrity), options.bool("keepalive")
	if options.strOr("referrer", "about:client") == "" {
		q.ReferrerPolicy = "no-referrer"
	}
	if options.has("headers") {
		q.headers = r.headersFrom(options.get("headers"))
	}
	if given := options.get("signal"); !isNullish(given) {
		signal = expect[*abortSignal](r, given, "AbortSignal")
	}
	q.signal.follow(signal)
	if given := options.get("body"); !isNullish(given) {
		r.setBody(&q.message, given)
	} else if isRequest && input.body != nil {
		q.body = r.cloneBody(input.body)
		input.body.used = true
	}
	if q.body != nil && (q.Method == "GET" || q.Method == "HEAD") {
		r.throwType("a GET or HEAD request cannot have a body")
	}
	return q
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
	c.fixed("referrer", str("about:client"))
	c.fixed("destination", str(""))
	c.attribute("signal", func(q *request) Value { return q.signal.object }, nil)
	c.method("clone", 0, func(q *request, _ args) Value {
		clone := *q
		clone.message = r.cloneMessage(q.message)
		return r.wrap("Request", &clone)
	})
}

type response struct {
	resource.Response
	message
}

func hasNoBody(status int) bool {
	return status == 101 || status == 204 || status == 205 || status == 304
}

func (r *realm) newResponse(content Value, options dictionary, contentType string) *response {
	s := &response{message: message{headers: r.headersFrom(options.get("headers"))}}
	s.Type, s.Status, s.StatusText = "default", int(options.floatOr("status", 200)), options.strOr("statusText", "")
	if s.Status < 200 || s.Status > 599 {
		r.throw("RangeError", "the status %d is outside 200 to 599", s.Status)
	}
	if s.headers.list = withDefaultType(s.headers.list, contentType); !isNullish(content) {
		if hasNoBody(s.Status) {
			r.throwType("a response with the status %d cannot have a body", s.Status)
		}
		r.setBody(&s.message, content)
	}
	return s
}

func (r *realm) defineResponse(c class[*response]) {
	c.constructor(0, func(a args) *response { return r.newResponse(a.at(0), a.options(1), "") })
	defineMessage(c)
	c.static("json", 1, func(a args) Value {
		return r.wrap("Response", r.newResponse(r.helper("stringify", a.at(0)), a.options(1), "application/json"))
	})
	c.static("error", 0, func(args) Value {
		return r.wrap("Response", &response{resource.Response{Type: "error"}, message{headers: &headers{immutable: true}}})
	})
	c.static("redirect", 1, func(a args) Value {
		location := &headers{list: resource.Headers{{Name: "location", Value: r.resolve(a.str(0), "TypeError")}}, immutable: true}
		return r.wrap("Response", &response{resource.Response{Type: "default", Status: cmp.Or(a.int(1), 302)}, message{headers: location}})
	})
	c.text("type", func(s *response) string { return s.Type }, nil)
	c.text("url", func(s *response) string { return withoutFragment(s.URL) }, nil)
	c.flag("redirected", func(s *response) bool { return s.Redirected }, nil)
	c.integer("status", func(s *response) int { return s.Status }, nil)
	c.flag("ok", (*response).OK, nil)
	c.text("statusText", func(s *response) string { return s.StatusText }, nil)
	c.method("clone", 0, func(s *response, _ args) Value {
		return r.wrap("Response", &response{s.Response, r.cloneMessage(s.message)})
	})
}

func withoutFragment(url string) string {
	url, _, _ = strings.Cut(url, "#")
	return url
}

func (r *realm) fetch(a args) Value {
	return r.promised(func() Value {
		r.require("fetch", 1, a)
		q, p := r.newRequest(a), r.newPromise()
		r.readAll(q.body, func(data []byte) {
			q.Body, q.Headers, q.Stream = data, q.headers.list, q.integrity == ""
			r.send(q, p)
		}, p.reject)
		return p.value()
	})
}

func (r *realm) logFailure(url, reason string) {
	text := clip("Failed to load "+wholeAddress(url)+": "+reason, maxConsoleText)
	r.engine.keep(r.page, ConsoleEntry{Level: "error", Text: text, Failed: clip(url, maxConsoleText)})
}

func (r *realm) send(q *request, p promise) {
	if q.signal.isAborted() {
		p.reject(q.signal.reason)
		return
	}
	content := &body{}
	failure := func(reason string) Value {
		r.logFailure(q.URL, reason)
		return r.exception("TypeError", "Failed to fetch")
	}
	transfer := r.frame.Fetch(q.Request, func(head *resource.Response) {
		r.run(func() {
			if reason := cmp.Or(head.Error, checkIntegrity(q.integrity, head.Body)); reason != "" {
				p.reject(failure(reason))
				return
			}
			s := &response{*head, message{headers: &headers{list: head.Headers, immutable: true}}}
			if content.data, content.arriving = head.Body, head.Streaming; !hasNoBody(head.Status) {
				s.body = content
			}
			p.resolve(r.wrap("Response", s))
		})
	}, func(chunk *resource.Chunk) {
		r.run(func() {
			switch content.data = append(content.data, chunk.Data...); {
			case chunk.Error != "":
				content.end(failure(chunk.Error))
			case chunk.Last:
				content.end(nil)
			default:
				content.update()
			}
		})
	})
	content.cancel = transfer.Abort
	q.signal.onAbort(func() {
		transfer.Abort()
		p.reject(q.signal.reason)
		content.end(q.signal.reason)
	})
}

// checkIntegrity is https://w3c.github.io/webappsec-subresource-integrity/. It returns what is wrong, or "".
func checkIntegrity(metadata string, data []byte) string {
	var strongest crypto.Hash
	matches := false
	for token := range infra.Tokens(metadata) {
		name, wanted, _ := strings.Cut(token, "-")
		algorithm := webcrypto.HashNamed(strings.Replace(name, "sha", "sha-", 1))
		if algorithm <= crypto.SHA1 || algorithm < strongest {
			continue
		}
		wanted, _, _ = strings.Cut(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(wanted), "?")
		matches = matches && algorithm == strongest || base64.RawStdEncoding.EncodeToString(webcrypto.Digest(algorithm, data)) == wanted
		strongest = algorithm
	}
	return either(strongest == 0 || matches, "", "it does not match its integrity attribute")
}
