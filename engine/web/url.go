// Package web holds the rules that the broker and the engine must apply alike:
// how a URL is spelled, what a Content-Type says, and which origins are
// trustworthy. It is shared by the two, so it imports nothing else of h5i and
// reads no page.
package web

import (
	"net/netip"
	"strings"
	"sync"

	"github.com/nlnwa/whatwg-url/url"
)

// parser encodes ^ in a path, as the standard has since the library was written.
var parser = sync.OnceValue(func() url.Parser {
	return url.NewParser(url.WithPathPercentEncodeSet(url.PathPercentEncodeSet.Set('^')))
})

// ParseURL is https://url.spec.whatwg.org/#concept-basic-url-parser, in UTF-8. An empty base is none.
func ParseURL(base, reference string) (*url.Url, error) {
	record, err := parser().ParseRef(base, reference)
	if err != nil || !record.OpaquePath() || !strings.HasSuffix(record.Pathname(), " ") {
		return record, err
	}
	// The standard encodes this space too, so that it outlives the query or fragment after it.
	href := record.Href(false)
	end := len(record.Protocol()) + len(record.Pathname())
	return parser().Parse(href[:end-1] + "%20" + href[end:])
}

// Trustworthy is https://w3c.github.io/webappsec-secure-contexts/#is-origin-trustworthy, for
// the origin of a URL with a host: nobody on the network can read or change what goes there.
func Trustworthy(u *url.Url) bool {
	switch u.Scheme() {
	case "https", "wss":
		return true
	case "http", "ws":
		return isThisMachine(u.Hostname())
	}
	return false
}

func isThisMachine(host string) bool {
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return address.IsLoopback() && !address.Is4In6()
	}
	host = strings.TrimSuffix(host, ".")
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}
