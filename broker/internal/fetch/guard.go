package fetch

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/engine/web"
	"h5i.dev/h5i/renderer/wire"
)

// blocked says why a response may not be used for its request's destination.
// These checks keep another origin's data out of the renderer's memory.
func (h *hop) blocked(r *Response) string {
	if h.Destination == wire.ForFrame {
		return h.framingForbidden(r.header)
	}
	mediaType := essence(r.header)
	options := splitList(r.header.Values("X-Content-Type-Options")...)
	nosniff := len(options) > 0 && strings.EqualFold(options[0], "nosniff")
	wrongType := fmt.Sprintf("a response of type %.80q cannot be used as a %s", mediaType, h.Destination)
	switch {
	case h.Destination == wire.ForScript && (isMedia(mediaType) || mediaType == "text/csv"):
		return wrongType
	case nosniff && (h.Destination == wire.ForScript || h.Destination == wire.ForStyle) && !suits(h.Destination, mediaType):
		return wrongType + ", and it has X-Content-Type-Options: nosniff"
	case h.tainting != opaque:
		return ""
	case h.resourcePolicyForbids(r.header):
		return "the response's Cross-Origin-Resource-Policy keeps it from this origin"
	case h.Destination == wire.ForData:
		return "" // none of it is delivered
	case r.Status < 200 || r.Status > 299:
		return fmt.Sprintf("the server answered with status %d", r.Status)
	case suits(h.Destination, mediaType):
		return ""
	case nosniff && isDocumentType(mediaType), !mayBe(h.Destination, mediaType, r.body.peek()):
		return wrongType + " from another origin"
	}
	return ""
}

func isMedia(mediaType string) bool {
	kind, _, _ := strings.Cut(mediaType, "/")
	return kind == "image" || kind == "audio" || kind == "video"
}

func isDocumentType(mediaType string) bool {
	kind := web.MediaType{Essence: mediaType}
	return mediaType == "text/html" || kind.IsJSON() || kind.IsXML()
}

// suits reports whether a type is the proper one for a destination.
func suits(destination wire.Destination, mediaType string) bool {
	kind, subtype, _ := strings.Cut(mediaType, "/")
	switch destination {
	case wire.ForStyle:
		return mediaType == "text/css"
	case wire.ForImage:
		return kind == "image"
	case wire.ForFont:
		return kind == "font" || strings.Contains(subtype, "font")
	default:
		return web.MediaType{Essence: mediaType}.IsJavaScript()
	}
}

// mayBe judges a mislabelled body by its start. Many real images and scripts
// are served as text/html or application/json.
func mayBe(destination wire.Destination, mediaType string, start []byte) bool {
	if destination == wire.ForImage || destination == wire.ForFont {
		return suits(destination, http.DetectContentType(start))
	}
	if destination == wire.ForStyle && mediaType != "" {
		return false
	}
	text := bytes.TrimLeft(start, "\ufeff \t\r\n")
	markupOrJSON := len(text) > 0 && (text[0] == '<' || bytes.HasPrefix(text, []byte(")]}'")) ||
		(text[0] == '{' || text[0] == '[' || text[0] == '"') && isDocumentType(mediaType) ||
		text[0] == '{' && bytes.HasPrefix(bytes.TrimSpace(text[1:]), []byte(`"`)))
	return !markupOrJSON && strings.HasPrefix(http.DetectContentType(start), "text/plain")
}

// resourcePolicyForbids is the "cross-origin resource policy check".
func (h *hop) resourcePolicyForbids(header http.Header) bool {
	switch header.Get("Cross-Origin-Resource-Policy") {
	case sameOrigin:
		return !h.url.SameOrigin(h.initiator)
	case "same-site":
		return h.initiator == nil || policy.RegistrableDomain(h.initiator.Host()) != policy.RegistrableDomain(h.url.Host()) ||
			h.url.TLS() && !h.initiator.TLS()
	}
	return false
}

// framingForbidden applies CSP's frame-ancestors, or else X-Frame-Options. The
// ancestors that the broker knows are the top page and the document that asks.
func (h *hop) framingForbidden(header http.Header) string {
	ancestors := []*policy.URL{h.Top}
	if h.initiator != nil && !h.initiator.SameOrigin(h.url) {
		ancestors = append(ancestors, h.initiator)
	}
	decided := false
	for _, serialized := range splitList(header.Values("Content-Security-Policy")...) {
		sources, found := frameAncestors(serialized)
		decided = decided || found
		for _, ancestor := range ancestors {
			if found && !slices.ContainsFunc(sources, func(source string) bool { return sourceMatches(source, ancestor, h.url) }) {
				return h.url.Authority() + " does not let this page frame it (Content-Security-Policy: frame-ancestors)"
			}
		}
	}
	options := splitList(strings.ToLower(strings.Join(header.Values("X-Frame-Options"), ",")))
	slices.Sort(options)
	options = slices.Compact(options)
	foreign := slices.ContainsFunc(ancestors, func(ancestor *policy.URL) bool { return !h.url.SameOrigin(ancestor) })
	if !decided && (slices.Contains(options, "deny") ||
		slices.Contains(options, "sameorigin") && (foreign || len(options) > 1) ||
		slices.Contains(options, "allowall") && len(options) > 1) {
		return h.url.Authority() + " does not let this page frame it (X-Frame-Options)"
	}
	return ""
}

func frameAncestors(serializedPolicy string) (sources []string, found bool) {
	for directive := range strings.SplitSeq(strings.ToLower(serializedPolicy), ";") {
		if words := strings.Fields(directive); len(words) > 0 && words[0] == "frame-ancestors" {
			return words[1:], true
		}
	}
	return nil, false
}

// sourceMatches is CSP's "Does url match expression in origin", for an origin.
func sourceMatches(source string, ancestor, self *policy.URL) bool {
	if ancestor == nil || !ancestor.HTTP() {
		return false
	}
	schemeMatches := func(scheme string) bool { return scheme == ancestor.Scheme() || scheme == "http" }
	if source == "*" || source == "'self'" {
		return source == "*" || schemeMatches(self.Scheme()) && ancestor.Authority() == self.Authority()
	}
	if scheme, onlyScheme := strings.CutSuffix(source, ":"); onlyScheme {
		return schemeMatches(scheme)
	}
	scheme, rest, hasScheme := strings.Cut(source, "://")
	if !hasScheme {
		scheme, rest = self.Scheme(), source
	}
	authority, path, _ := strings.Cut(rest, "/")
	host, port, hasPort := strings.Cut(authority, ":")
	suffix, wildcard := strings.CutPrefix(host, "*")
	defaultPort := ancestor.Authority() == ancestor.Host()
	return schemeMatches(scheme) && path == "" &&
		(host == ancestor.Host() || wildcard && (suffix == "" || suffix[0] == '.') && strings.HasSuffix(ancestor.Host(), suffix)) &&
		(port == "*" || port == strconv.Itoa(ancestor.Port()) || defaultPort && (!hasPort || port == "80"))
}
