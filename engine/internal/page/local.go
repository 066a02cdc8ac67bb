package page

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/mimetype"
	"h5i.dev/h5i/engine/internal/resource"
)

// localResponse answers a URL that needs no network, and returns nil for any other. It is https://fetch.spec.whatwg.org/#scheme-fetch.
func (f *Frame) localResponse(request resource.Request) *resource.Response {
	url := request.URL
	switch schemeOf(url) {
	case "data":
		if contentType, body, ok := mimetype.ParseDataURL(url); ok {
			if request.Method == "HEAD" {
				body = nil
			}
			return found(url, contentType, body)
		}
	case "blob":
		if blob, exists := f.Page.Blobs[withoutFragment(url)]; exists && (cmp.Or(request.Method, "GET") == "GET" || request.Destination == resource.ForFrame) {
			return blobResponse(request, blob.File)
		}
	case "about":
		if isAboutBlank(url) && request.Destination != resource.ForData {
			return found(url, "text/html;charset=utf-8", nil)
		}
	default:
		return nil
	}
	return &resource.Response{Error: "nothing is at that " + schemeOf(url) + ": URL"}
}

func found(url, contentType string, body []byte) *resource.Response {
	return &resource.Response{URL: url, Type: "basic", Status: 200, StatusText: "OK", Body: body,
		Headers: resource.Headers{{Name: "content-type", Value: contentType}}}
}

func blobResponse(request resource.Request, blob *dom.File) *resource.Response {
	response := found(request.URL, blob.Type, blob.Data)
	for _, header := range request.Headers {
		if header.Name != "range" {
			continue
		}
		first, last, ok := parseRange(header.Value, len(blob.Data))
		if !ok {
			return &resource.Response{Error: "the blob has no such range"}
		}
		response.Status, response.StatusText, response.Body = 206, "Partial Content", blob.Data[first:last+1]
		span := fmt.Sprintf("bytes %d-%d/%d", first, last, len(blob.Data))
		response.Headers = append(response.Headers, resource.Header{Name: "content-range", Value: span})
	}
	response.Headers = append(response.Headers, resource.Header{Name: "content-length", Value: strconv.Itoa(len(response.Body))})
	return response
}

// parseRange is https://fetch.spec.whatwg.org/#simple-range-header-value, within a size.
func parseRange(header string, size int) (first, last int, ok bool) {
	unit, span, _ := strings.Cut(header, "=")
	from, to, hasDash := strings.Cut(span, "-")
	from, to = strings.Trim(from, " \t"), strings.Trim(to, " \t")
	if strings.TrimRight(unit, " \t") != "bytes" || !hasDash || from+to == "" || strings.Trim(from+to, "0123456789") != "" {
		return 0, 0, false
	}
	first, _ = strconv.Atoi(from) // which is the largest, if it is too long
	last, _ = strconv.Atoi(to)
	switch {
	case from == "":
		first, last = max(0, size-last), size-1
	case to == "":
		last = size - 1
	}
	last = min(last, size-1)
	return first, last, first <= last
}
