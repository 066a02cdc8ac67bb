package tab

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/engine/web"
	"h5i.dev/h5i/renderer/wire"
)

// Response is the whole answer to a request that the broker made for a verb.
type Response struct {
	URL    *policy.URL
	Status int
	Body   []byte

	method   string // of the last hop
	referrer string
	headers  []wire.Header
	flight   *Flight // if set, Body is only the start, and this brings the rest
}

func (s *Set) fetchWhole(ctx context.Context, request *fetch.Request, arriving *arrival) (*Response, error) {
	head, err := s.Network.Do(ctx, request)
	if err != nil {
		return nil, err
	}
	response := &Response{URL: head.URL, Status: head.Status, method: head.Method, referrer: head.Referrer, headers: head.Headers}
	response.Body, err = head.BytesAsTheyCome(arriving.watch(*response))
	return response, err
}

// lines returns each value of a header.
func (r *Response) lines(name string) (values []string) {
	for _, header := range r.headers {
		if header.Name == name {
			values = append(values, header.Value)
		}
	}
	return values
}

// header returns the last value of a header, which is the one that browsers heed.
func (r *Response) header(name string) string {
	values := append([]string{""}, r.lines(name)...)
	return values[len(values)-1]
}

// firstWord returns a header's value up to any parameters, in lower case.
func firstWord(value string) string {
	first, _, _ := strings.Cut(value, ";")
	return strings.ToLower(strings.TrimSpace(first))
}

// asDownload reports whether the response is a file to save and not a page to show.
func (r *Response) asDownload() (file download, isDownload bool) {
	kind := r.settleType()
	file = download{url: r.URL, disposition: r.header("content-disposition"), mediaType: kind.Essence, body: r.Body}
	file.charset = kind.Parameter("charset")
	// RFC 6266 has every disposition but inline mean attachment. What is no token, such as "inline" in quotes, is none.
	disposition := firstWord(file.disposition)
	file.attached = disposition != "inline" && httpguts.ValidHeaderFieldName(disposition)
	canShow := strings.HasPrefix(kind.Essence, "text/") || kind.IsJSON() || kind.IsXML() || kind.IsJavaScript()
	return file, file.attached || !canShow
}

// settleType returns the response's media type, and gives it one if it has none.
func (r *Response) settleType() web.MediaType {
	kind, known := web.ExtractMediaType(r.lines("content-type")...)
	if known && kind.Essence != "unknown/unknown" && kind.Essence != "application/unknown" {
		return kind
	}
	kind, _ = web.ParseMediaType(http.DetectContentType(r.Body))
	if firstWord(r.header("x-content-type-options")) == "nosniff" && strings.HasPrefix(kind.Essence, "text/") {
		kind, _ = web.ParseMediaType("text/plain")
	}
	r.headers = slices.DeleteFunc(slices.Clone(r.headers), func(h wire.Header) bool { return h.Name == "content-type" })
	r.headers = append(r.headers, wire.Header{Name: "content-type", Value: kind.Essence})
	return kind
}
