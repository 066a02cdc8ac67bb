package script

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/resource"
)

type response struct {
	resource.Response
	message
}

func hasNoBody(status int) bool {
	return status == 101 || status == 103 || status == 204 || status == 205 || status == 304
}

func (r *realm) newResponse(content Value, options dictionary, contentType string) *response {
	s := &response{message: message{headers: r.headersFrom(options.get("headers"), responseGuard)}}
	s.Type, s.Status, s.StatusText = "default", 200, string(r.bytesOfBinary(options.strOr("statusText", ""), "TypeError"))
	if options.has("status") {
		s.Status = toUint32(options.get("status")) % (1 << 16)
	}
	if s.Status < 200 || s.Status > 599 {
		r.throw("RangeError", "the status %d is outside 200 to 599", s.Status)
	}
	if strings.ContainsFunc(s.StatusText, func(char rune) bool { return char < ' ' && char != '\t' || char == 0x7f }) {
		r.throwType("the status text has a control character")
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
		text := r.helper("stringify", a.at(0))
		if text == undefined {
			r.throwType("the value has no JSON")
		}
		return r.wrap("Response", r.newResponse(text, a.options(1), "application/json"))
	})
	c.static("error", 0, func(args) Value {
		return r.wrap("Response", &response{resource.Response{Type: "error"}, message{headers: &headers{guard: immutableGuard}}})
	})
	c.static("redirect", 1, func(a args) Value {
		location := &headers{list: resource.Headers{{Name: "location", Value: r.parseForFetch(a.str(0)).Href()}}, guard: immutableGuard}
		status := either(a.has(1), a.int(1), 302)
		if !slices.Contains([]int{301, 302, 303, 307, 308}, status) {
			r.throw("RangeError", "%d is not the status of a redirect", status)
		}
		return r.wrap("Response", &response{resource.Response{Type: "default", Status: status}, message{headers: location}})
	})
	c.text("type", func(s *response) string { return s.Type }, nil)
	c.text("url", func(s *response) string { return withoutFragment(s.URL) }, nil)
	c.flag("redirected", func(s *response) bool { return s.Redirected }, nil)
	c.integer("status", func(s *response) int { return s.Status }, nil)
	c.flag("ok", (*response).OK, nil)
	c.attribute("statusText", func(s *response) Value { return headerText(s.StatusText) }, nil)
	c.method("clone", 0, func(s *response, _ args) Value {
		return r.wrap("Response", &response{s.Response, r.cloneMessage(s.message)})
	})
}
