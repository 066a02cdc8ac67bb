package fetch

import (
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/engine/web"
	"h5i.dev/h5i/renderer/wire"
)

// Response is the end of a fetch, holding only what the renderer may see.
type Response struct {
	URL        *policy.URL // after redirects, with its fragment
	Redirected bool
	Method     string // of the last hop
	Referrer   string // as the last hop sent it
	Type       string // basic, cors, opaque or opaqueredirect
	Status     int
	StatusText string
	Headers    []wire.Header // never Set-Cookie
	Seq        uint64        // of the last hop in the receipt
	Cached     bool

	// Body is free of any content coding, and fails past Config.MaxBody. To
	// save a download, copy it to the file. Closing it records the outcome.
	Body io.ReadCloser

	body   *body
	header http.Header // all of them
}

// Bytes reads and closes Body. The cache may share the result, so it must not be changed.
func (r *Response) Bytes() ([]byte, error) { return r.body.readAll(nil) }

// BytesAsTheyCome is Bytes that tells grown, if it is set, of all that it has each time that more has come.
func (r *Response) BytesAsTheyCome(grown func(soFar []byte)) ([]byte, error) {
	return r.body.readAll(grown)
}

// head returns the response for the pipe, as yet with no body.
func (r *Response) head(request *wire.Request) *wire.Response {
	head := &wire.Response{ID: request.ID, Type: r.Type, Status: r.Status, StatusText: r.StatusText, Headers: r.Headers}
	// Where another origin redirected to is that origin's own business. A style
	// sheet or script needs it all the same, as the base of its own URLs.
	if r.Type != opaque || request.Destination != wire.ForData {
		head.URL, head.Redirected = r.URL.WithoutFragment(), r.Redirected
	}
	if request.Destination == wire.ForFrame {
		head.URL = r.URL.String()
	}
	return head
}

// reject ends a response that the page may not have.
func (r *Response) reject(why string) *Error {
	err := errorf(Network, r.URL, "%s", why)
	r.body.finish(err)
	return err
}

// withhold leaves nothing of a response but that there was one.
func (r *Response) withhold(responseType string) {
	r.body.discard()
	r.Type, r.Status, r.StatusText = responseType, 0, ""
}

// deliver applies the last checks to a response, and filters it for the page.
func (h *hop) deliver(r *Response) *Error {
	if why := h.blocked(r); why != "" {
		return r.reject(why)
	}
	if h.tainting == opaque && h.Destination == wire.ForData {
		r.withhold(opaque)
		return nil
	}
	if h.Stream && essence(r.header) == "text/event-stream" {
		r.body.endless()
	}
	if r.body.length > r.body.left {
		err := r.body.tooLarge()
		r.body.finish(err)
		return err
	}
	h.keep(r)
	readable := h.readableHeaders(r.header)
	for _, name := range slices.Sorted(maps.Keys(r.header)) {
		if lower := strings.ToLower(name); lower != "set-cookie" && lower != "set-cookie2" && readable(lower) {
			for _, value := range r.header[name] {
				r.Headers = append(r.Headers, wire.Header{Name: lower, Value: value})
			}
		}
	}
	return nil
}

// essence returns a Content-Type without its parameters.
func essence(header http.Header) string {
	kind, _ := web.ExtractMediaType(header.Values("Content-Type")...)
	return kind.Essence
}
