package weburl

import (
	"strings"

	"github.com/nlnwa/whatwg-url/url"

	"h5i.dev/h5i/engine/internal/charset"
	"h5i.dev/h5i/engine/web"
)

// URL has the getters and setters of https://url.spec.whatwg.org/#url-class.
// As there, a setter ignores a value that it cannot use.
type URL struct{ record *url.Url }

// Parse is Resolve with the result in parts.
func Parse(base, ref, encoding string) (parsed *URL, ok bool) {
	record, err := web.ParseURL(base, ref)
	if err == nil && encoding != "" && encoding != charset.UTF8 && record.IsSpecialScheme() && !strings.HasPrefix(record.Scheme(), "ws") {
		record, err = web.ParseURL(base, encodeQuery(ref, encoding))
	}
	if err != nil {
		return nil, false
	}
	return &URL{record}, true
}

// Href returns the whole URL.
func (u *URL) Href() string { return u.record.Href(false) }

// SetHref replaces the whole URL, and reports whether href is one.
func (u *URL) SetHref(href string) bool {
	parsed, ok := Parse("", href, "")
	if ok {
		*u = *parsed
	}
	return ok
}

// Origin returns the serialised origin, which is "null" if opaque.
func (u *URL) Origin() string {
	switch u.record.Scheme() {
	case "http", "https", "ws", "wss", "ftp":
		return u.Protocol() + "//" + u.Host()
	case "blob":
		if maker, ok := Parse("", u.Pathname(), ""); ok && (maker.Protocol() == "http:" || maker.Protocol() == "https:") {
			return maker.Origin()
		}
	}
	return "null"
}

// Trustworthy reports whether the URL's origin is potentially trustworthy.
func (u *URL) Trustworthy() bool {
	origin, err := web.ParseURL("", u.Origin())
	return err == nil && web.Trustworthy(origin)
}

// Protocol returns the scheme and its colon.
func (u *URL) Protocol() string { return u.record.Protocol() }

// SetProtocol sets what Protocol returns.
func (u *URL) SetProtocol(value string) { u.record.SetProtocol(value) }

// Username returns the user name, percent-encoded.
func (u *URL) Username() string { return u.record.Username() }

// SetUsername sets what Username returns.
func (u *URL) SetUsername(value string) { u.record.SetUsername(value) }

// Password returns the password, percent-encoded.
func (u *URL) Password() string { return u.record.Password() }

// SetPassword sets what Password returns.
func (u *URL) SetPassword(value string) { u.record.SetPassword(value) }

// Host returns the host and any port.
func (u *URL) Host() string { return u.record.Host() }

// SetHost sets what Host returns.
func (u *URL) SetHost(value string) { u.record.SetHost(value) }

// Hostname returns the host alone.
func (u *URL) Hostname() string { return u.record.Hostname() }

// SetHostname sets what Hostname returns.
func (u *URL) SetHostname(value string) { u.record.SetHostname(value) }

// Port returns the port, or "" for the default.
func (u *URL) Port() string { return u.record.Port() }

// SetPort sets what Port returns.
func (u *URL) SetPort(value string) { u.record.SetPort(value) }

// Pathname returns the path.
func (u *URL) Pathname() string { return u.record.Pathname() }

// SetPathname sets what Pathname returns.
func (u *URL) SetPathname(value string) { u.record.SetPathname(value) }

// Search returns the query behind its "?", or "".
func (u *URL) Search() string { return u.record.Search() }

// SetSearch sets what Search returns.
func (u *URL) SetSearch(value string) { u.record.SetSearch(value) }

// Hash returns the fragment behind its "#", or "".
func (u *URL) Hash() string { return u.record.Hash() }

// SetHash sets what Hash returns.
func (u *URL) SetHash(value string) { u.record.SetHash(value) }
