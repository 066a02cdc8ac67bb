package policy

import (
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/publicsuffix"

	"h5i.dev/h5i/engine/web"
)

// MaxURL is the length of the longest URL, as in Chromium.
const MaxURL = 2 << 20

// URL is an immutable absolute URL. The policy judges the very value that is
// then dialled, so no second parser can read another host out of it.
type URL struct {
	parsed *whatwg.Url
	href   string // without the fragment
	port   int
}

// Parse reads an absolute URL of any scheme.
func Parse(raw string) (*URL, error) {
	return parse("", raw)
}

// Resolve reads a URL that may be relative to u.
func (u *URL) Resolve(reference string) (*URL, error) {
	return parse(u.href, reference)
}

// ParseInput reads a URL as a person types it: with no scheme it is https, or
// http for localhost and loopback addresses.
func ParseInput(typed string) (*URL, error) {
	typed = strings.TrimSpace(typed)
	if hasScheme(typed) {
		return Parse(typed)
	}
	rest := strings.TrimPrefix(typed, "//")
	if rest == "" || strings.ContainsAny(rest[:1], `/\.~`) {
		return nil, fmt.Errorf("%s is not a web address; give one such as https://example.com/", clip(typed))
	}
	u, err := Parse("https://" + rest)
	if err != nil {
		return nil, invalidURL(typed)
	}
	if u.Loopback() {
		return Parse("http://" + rest)
	}
	return u, nil
}

// hasScheme tells "mailto:a" from "localhost:3000".
func hasScheme(typed string) bool {
	scheme, rest, found := strings.Cut(strings.ToLower(typed), ":")
	if !found || scheme == "" || scheme[0] < 'a' || strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz0123456789+.-") != "" {
		return false
	}
	switch scheme {
	case "http", "https", "javascript", "data", "file", "about", "blob", "mailto", "tel", "sms":
		return true
	}
	afterPort := strings.TrimLeft(rest, "0123456789")
	return afterPort == rest || afterPort != "" && !strings.ContainsAny(afterPort[:1], "/?#")
}

func parse(base, raw string) (*URL, error) {
	if len(raw) > MaxURL {
		return nil, fmt.Errorf("the URL is longer than %d MB", MaxURL>>20)
	}
	parsed, err := web.ParseURL(base, raw)
	if err != nil {
		return nil, invalidURL(raw)
	}
	u := &URL{parsed: parsed}
	if u.Network() {
		if host, dotted := strings.CutSuffix(parsed.Hostname(), "."); dotted {
			parsed.SetHostname(host)
		}
		if host := parsed.Hostname(); host == "" || strings.HasSuffix(host, ".") {
			return nil, invalidURL(raw)
		}
		u.port = 80
		if u.TLS() {
			u.port = 443
		}
		if port, err := strconv.Atoi(parsed.Port()); err == nil {
			u.port = port
		}
	}
	u.href = parsed.Href(true)
	return u, nil
}

func invalidURL(raw string) error {
	if len(raw) > 200 { // a cut could leave a part of a secret, which no scrubbing would know
		return fmt.Errorf("a text of %d bytes is not a valid URL", len(raw))
	}
	return fmt.Errorf("%s is not a valid URL", clip(raw))
}

func clip(text string) string { return fmt.Sprintf("%.200q", text) }

// String returns the whole URL, with its fragment.
func (u *URL) String() string { return u.parsed.Href(false) }

// WithoutFragment returns the URL as it names a resource.
func (u *URL) WithoutFragment() string { return u.href }

// Fragment returns the fragment with its "#", or nothing.
func (u *URL) Fragment() string { return u.String()[len(u.href):] }

// Public returns the URL without its credentials and fragment, as a record or
// a Referer may hold it.
func (u *URL) Public() string {
	if !u.HasCredentials() {
		return u.href
	}
	return u.Scheme() + "://" + u.href[strings.IndexByte(u.href, '@')+1:]
}

// Scheme returns the scheme in lower case, with no colon.
func (u *URL) Scheme() string { return u.parsed.Scheme() }

// Host returns the name or address, with an IPv6 address in brackets.
func (u *URL) Host() string { return u.parsed.Hostname() }

// Port returns the port that a connection goes to.
func (u *URL) Port() int { return u.port }

// Authority returns the host, with the port unless it is the scheme's default.
func (u *URL) Authority() string { return u.parsed.Host() }

// HostPort returns the host and port in the form that a dialler takes.
func (u *URL) HostPort() string {
	return net.JoinHostPort(strings.Trim(u.Host(), "[]"), strconv.Itoa(u.port))
}

// Path returns the percent-encoded path.
func (u *URL) Path() string { return u.parsed.Pathname() }

// Query returns the query with its "?", or nothing.
func (u *URL) Query() string {
	if at := strings.IndexByte(u.href, '?'); at >= 0 {
		return u.href[at:]
	}
	return ""
}

// HasCredentials reports whether the URL holds a user name or password.
func (u *URL) HasCredentials() bool { return u.parsed.Username() != "" || u.parsed.Password() != "" }

// HTTP reports whether the scheme is http or https.
func (u *URL) HTTP() bool { return u.Scheme() == "http" || u.Scheme() == "https" }

// Network reports whether the scheme is http, https, ws or wss.
func (u *URL) Network() bool { return u.HTTP() || u.Scheme() == "ws" || u.Scheme() == "wss" }

// TLS reports whether the scheme is https or wss.
func (u *URL) TLS() bool { return u.Scheme() == "https" || u.Scheme() == "wss" }

// Trustworthy reports whether the URL is "potentially trustworthy" in the
// sense of Secure Contexts: nobody on the network can read what goes there.
func (u *URL) Trustworthy() bool { return web.Trustworthy(u.parsed) }

// Addr returns the host's address, if the host is one.
func (u *URL) Addr() (netip.Addr, bool) { return addrOf(u.Host()) }

func addrOf(host string) (netip.Addr, bool) {
	addr, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return addr, err == nil
}

// Loopback reports whether the host is this machine without any look-up.
func (u *URL) Loopback() bool {
	if addr, ok := u.Addr(); ok {
		return addr.Unmap().IsLoopback()
	}
	return u.Host() == "localhost" || strings.HasSuffix(u.Host(), ".localhost")
}

func (u *URL) httpScheme() string {
	if u.TLS() {
		return "https"
	}
	return "http"
}

// Origin returns the serialised origin, or "null". A WebSocket URL has that of
// its handshake, which is http or https.
func (u *URL) Origin() string {
	if !u.Network() {
		return "null"
	}
	return u.httpScheme() + "://" + u.Authority()
}

// SameOrigin reports whether both URLs have one origin, which is not opaque.
func (u *URL) SameOrigin(other *URL) bool {
	return other != nil && u.Network() && u.Origin() == other.Origin()
}

// Site returns the scheme and registrable domain, or "null".
func (u *URL) Site() string {
	if !u.Network() {
		return "null"
	}
	return u.httpScheme() + "://" + RegistrableDomain(u.Host())
}

// SameSite reports whether both URLs have one scheme and registrable domain.
func (u *URL) SameSite(other *URL) bool {
	return other != nil && u.Network() && u.Site() == other.Site()
}

// RegistrableDomain returns a host's public suffix with one more label. An
// address, or a name that is itself a public suffix, is returned whole.
func RegistrableDomain(host string) string { return web.RegistrableDomain(host) }

// IsPublicSuffix reports whether unrelated parties can own names under a domain.
func IsPublicSuffix(domain string) bool {
	suffix, _ := publicsuffix.PublicSuffix(domain)
	_, isAddr := addrOf(domain)
	return suffix == domain && !isAddr
}
