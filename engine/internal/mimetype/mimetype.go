// Package mimetype reads MIME types and data: URLs.
package mimetype

import (
	"encoding/base64"
	"strings"

	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/weburl"
	"h5i.dev/h5i/engine/web"
)

// Type is a MIME type.
type Type = web.MediaType

// Parse reads a Content-Type header, whose lines are joined by commas.
func Parse(header string) (kind Type, ok bool) { return web.ExtractMediaType(header) }

// ParseDataURL is https://fetch.spec.whatwg.org/#data-url-processor.
func ParseDataURL(url string) (contentType string, body []byte, ok bool) {
	url, _, _ = strings.Cut(strings.TrimPrefix(url, "data:"), "#")
	contentType, data, ok := strings.Cut(url, ",")
	contentType, body = infra.Trim(contentType), []byte(weburl.PercentDecode(data))
	if at := strings.LastIndexByte(contentType, ';'); ok && at >= 0 && infra.EqualFold(infra.Trim(contentType[at+1:]), "base64") {
		contentType = contentType[:at]
		body, ok = DecodeBase64(string(body))
	}
	if strings.HasPrefix(contentType, ";") {
		contentType = "text/plain" + contentType
	}
	if kind, valid := web.ParseMediaType(contentType); valid {
		return kind.String(), body, ok
	}
	return "text/plain;charset=US-ASCII", body, ok
}

// DecodeBase64 is https://infra.spec.whatwg.org/#forgiving-base64-decode.
func DecodeBase64(text string) ([]byte, bool) {
	text = strings.ReplaceAll(infra.Collapse(text), " ", "")
	if len(text)%4 == 0 {
		text = strings.TrimSuffix(strings.TrimSuffix(text, "="), "=")
	}
	data, err := base64.RawStdEncoding.DecodeString(text)
	return data, err == nil
}
