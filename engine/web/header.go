package web

import (
	"slices"
	"strings"
)

// IsForbiddenHeader is https://fetch.spec.whatwg.org/#forbidden-request-header, for a name in lower case.
func IsForbiddenHeader(name, value string) bool {
	switch name {
	case "accept-charset", "accept-encoding", "access-control-request-headers", "access-control-request-method",
		"access-control-request-private-network", "connection", "content-length", "cookie", "cookie2", "date", "dnt", "expect",
		"host", "keep-alive", "origin", "referer", "set-cookie", "te", "trailer", "transfer-encoding", "upgrade", "via":
		return true
	case "x-http-method", "x-http-method-override", "x-method-override":
		return slices.ContainsFunc(strings.Split(strings.ToUpper(value), ","), func(method string) bool {
			return slices.Contains([]string{"CONNECT", "TRACE", "TRACK"}, strings.Trim(method, " \t"))
		})
	}
	return strings.HasPrefix(name, "proxy-") || strings.HasPrefix(name, "sec-")
}

// IsSafelistedHeader is "CORS-safelisted request-header", for a name in lower case.
func IsSafelistedHeader(name, value string) bool {
	const digits, unsafeBytes = "0123456789", "\"():<>?@[\\]{}\x7f"
	if len(value) > 128 {
		return false
	}
	switch name {
	case "accept":
		return !strings.ContainsAny(value, unsafeBytes)
	case "accept-language", "content-language":
		return strings.Trim(strings.ToLower(value), digits+"abcdefghijklmnopqrstuvwxyz *,-.;=") == ""
	case "content-type":
		kind, _ := ParseMediaType(value)
		return !strings.ContainsAny(value, unsafeBytes) &&
			slices.Contains([]string{"application/x-www-form-urlencoded", "multipart/form-data", "text/plain"}, kind.Essence)
	case "range":
		span, isBytes := strings.CutPrefix(value, "bytes=")
		first, last, dashed := strings.Cut(span, "-")
		return isBytes && dashed && first != "" && strings.Trim(first+last, digits) == ""
	}
	return false
}
