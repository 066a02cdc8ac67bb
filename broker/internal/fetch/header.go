package fetch

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"

	"h5i.dev/h5i/broker/internal/jar"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/renderer/wire"
)

// headerFor returns the page's headers with those that a browser adds.
func (c *Client) headerFor(h *hop, cookies bool) http.Header {
	header := h.header.Clone()
	add := func(name, value string) {
		if value != "" && header.Values(name) == nil {
			header.Set(name, value)
		}
	}
	add("User-Agent", c.config.UserAgent)
	add("Accept", acceptFor(h.Destination))
	add("Accept-Language", acceptLanguage(c.config.Language))
	add("Referer", h.referrer)
	add("Origin", h.originHeader())
	if cookies {
		add("Cookie", c.config.Jar.Header(h.url, h.cookieContext()))
	}
	if header.Get("Range") != "" {
		add("Accept-Encoding", "identity")
	}
	if h.url.Trustworthy() {
		add("Accept-Encoding", "gzip, deflate, br, zstd")
		if h.Destination != policy.ForCertificate {
			add("Sec-Fetch-Dest", string(h.Destination))
		}
		add("Sec-Fetch-Dest", "empty")
		add("Sec-Fetch-Mode", h.Mode)
		add("Sec-Fetch-Site", h.fetchSite)
		if h.Mode == navigate && (h.Typed || h.Activated) {
			add("Sec-Fetch-User", "?1")
		}
	}
	add("Accept-Encoding", "gzip, deflate")
	if h.Mode == navigate {
		add("Upgrade-Insecure-Requests", "1")
	}
	switch h.Cache {
	case "no-cache":
		add("Cache-Control", "max-age=0")
	case "no-store", "reload":
		add("Cache-Control", "no-cache")
		add("Pragma", "no-cache")
	}
	return h.ruled.overlay(header)
}

func acceptFor(destination wire.Destination) string {
	switch destination {
	case wire.ForDocument, wire.ForFrame:
		return "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
	case wire.ForStyle:
		return "text/css,*/*;q=0.1"
	case wire.ForImage:
		return "image/webp,image/png,image/svg+xml,image/*;q=0.8,*/*;q=0.5"
	default:
		return "*/*"
	}
}

func acceptLanguage(language string) string {
	if base, _, regional := strings.Cut(language, "-"); regional && !strings.Contains(language, ",") {
		return language + "," + base + ";q=0.9"
	}
	return language
}

// serializedOrigin is "byte-serializing a request origin".
func (h *hop) serializedOrigin() string {
	if h.initiator == nil || h.taintedOrigin {
		return "null"
	}
	return h.initiator.Origin()
}

// originHeader is "append a request `Origin` header".
func (h *hop) originHeader() string {
	switch {
	case h.tainting == cors || h.Mode == socketMode:
		return h.serializedOrigin()
	case h.method == "GET" || h.method == "HEAD":
		return ""
	case h.Mode == cors:
		return h.serializedOrigin()
	}
	switch h.ReferrerPolicy {
	case "no-referrer":
		return "null"
	case sameOrigin:
		if !h.url.SameOrigin(h.initiator) {
			return "null"
		}
	case "origin", "origin-when-cross-origin", "unsafe-url":
	default:
		if h.initiator != nil && h.initiator.TLS() && !h.url.TLS() {
			return "null"
		}
	}
	return h.serializedOrigin()
}

// widenFetchSite is "set the Sec-Fetch-Site header", a hop at a time.
func (h *hop) widenFetchSite() {
	switch {
	case h.fetchSite == "none" || h.fetchSite == "cross-site":
	case !h.url.SameSite(h.initiator):
		h.fetchSite = "cross-site"
	case !h.url.SameOrigin(h.initiator):
		h.fetchSite = "same-site"
	case h.fetchSite == "":
		h.fetchSite = sameOrigin
	}
}

func (h *hop) sendsCookies() bool {
	return h.Credentials == "include" || h.Credentials == sameOrigin && h.tainting == basic
}

// cookieContext judges SameSite by the last hop alone, as browsers do: logins
// that bounce through another site break under the stricter rule.
func (h *hop) cookieContext() jar.Context {
	context := jar.Context{TopLevel: h.Destination == wire.ForDocument, Unsafe: !isSafe(h.method)}
	if !context.TopLevel && h.Top != nil {
		context.Top = h.Top.Site()
	}
	if h.fetchSite != "none" {
		context.CrossSite = !h.url.SameSite(h.initiator) || !context.TopLevel && !h.url.SameSite(h.Top)
	}
	return context
}

// spelled gives the page's own headers, and a WebSocket's, the letter case that a browser sends, since some servers of HTTP/1 go by it.
func (h *hop) spelled(header http.Header) http.Header {
	spellings := h.Spellings
	if h.Destination == wire.ForWebSocket {
		spellings = []string{"Sec-WebSocket-Key", "Sec-WebSocket-Version", "Sec-WebSocket-Protocol"}
	}
	if len(spellings) == 0 {
		return header
	}
	header = header.Clone()
	for _, name := range spellings {
		// Only a valid name has a canonical form, so the renderer can change nothing here but letter case.
		if usual := http.CanonicalHeaderKey(name); usual != name && h.header[usual] != nil && header[usual] != nil {
			header[name] = header[usual]
			delete(header, usual)
		}
	}
	return header
}

// newHTTPRequest hands net/http the URL in parts, so that it parses nothing again.
func newHTTPRequest(ctx context.Context, h *hop, header http.Header, body []byte, to route) *http.Request {
	path, query := h.url.Path(), h.url.Query()
	target := &url.URL{
		Scheme: schemeOf(h.url), Host: h.url.Authority(), Opaque: path,
		RawQuery: strings.TrimPrefix(query, "?"), ForceQuery: query == "?",
	}
	// An Opaque that starts with "//" goes out as a whole URL, which an HTTP proxy wants and no server does.
	if to.forwards(h.url) {
		target.Opaque = "//" + target.Host + path
	} else if strings.HasPrefix(path, "//") {
		target.Opaque = "//" + target.Host + path
		if plain, err := url.PathUnescape(path); err == nil {
			target.Opaque, target.Path, target.RawPath = "", plain, path
		}
	}
	request := &http.Request{Method: h.method, URL: target, Header: h.spelled(header), ContentLength: int64(len(body))}
	if len(body) > 0 {
		request.Body = io.NopCloser(bytes.NewReader(body))
	}
	return request.WithContext(ctx)
}
