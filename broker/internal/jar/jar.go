// Package jar keeps a session's cookies as RFC 6265bis describes. The jar in
// net/http knows neither SameSite, name prefixes nor access by script, and
// cannot be saved.
package jar

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"h5i.dev/h5i/broker/internal/policy"
)

// Context is what SameSite needs to know of a request. The zero Context is a
// same-site request.
type Context struct {
	CrossSite bool
	TopLevel  bool // it navigates the top-level page
	Unsafe    bool // its method is not GET, HEAD, OPTIONS or TRACE
	// Top is the site of the top-level page, which is the partition of a Partitioned cookie. Empty is the URL's own site.
	Top string

	script bool
}

func (c Context) partition(u *policy.URL) string {
	if c.Top == "" {
		return u.Site()
	}
	return c.Top
}

// Jar is safe for concurrent use. The zero Jar is empty.
type Jar struct {
	// OmitReadable, if set, picks more cookies to leave out of All, among those that are not HttpOnly.
	OmitReadable func(text string) bool

	mu       sync.Mutex
	sites    map[string][]*cookie // by registrable domain, oldest first
	count    int
	revision uint64
	clock    func() time.Time // for tests
}

func (j *Jar) now() time.Time {
	if j.clock != nil {
		return j.clock()
	}
	return time.Now()
}

// Store takes the Set-Cookie lines of a response from u.
func (j *Jar) Store(u *policy.URL, lines []string, context Context) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, line := range lines {
		now := j.now()
		c, ok := parseSetCookie(line, now)
		if ok && c.Partition != "" {
			c.Partition = context.partition(u)
		}
		if ok && u.Network() && c.scope(u) && c.permitted(u, context) {
			j.insert(c, u.Trustworthy(), context.script, now)
		}
	}
}

// Header returns the Cookie header of a request to u, or nothing.
func (j *Jar) Header(u *policy.URL, context Context) string {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.count == 0 || !u.Network() {
		return ""
	}
	now, host, path, secure := j.now(), u.Host(), u.Path(), u.Trustworthy()
	var sent []*cookie
	for _, c := range j.sites[policy.RegistrableDomain(host)] {
		if c.Partition != "" && c.Partition != context.partition(u) {
			continue
		}
		if (host == c.Domain || !c.HostOnly && domainMatches(host, c.Domain)) && pathMatches(path, c.Path) &&
			(secure || !c.Secure) && (!context.script || !c.HTTPOnly) && !c.expired(now) && c.sentIn(context, now) {
			c.Used = now
			sent = append(sent, c)
		}
	}
	slices.SortStableFunc(sent, func(a, b *cookie) int { return cmp.Compare(len(b.Path), len(a.Path)) })
	pairs := make([]string, len(sent))
	for i, c := range sent {
		if pairs[i] = c.Value; c.Name != "" {
			pairs[i] = c.Name + "=" + c.Value
		}
	}
	return strings.Join(pairs, "; ")
}

// DocumentCookie reads document.cookie for a document under the top-level page top.
func (j *Jar) DocumentCookie(document, top *policy.URL) string {
	return j.Header(document, scriptContext(document, top))
}

// SetDocumentCookie assigns to document.cookie. It can neither make, replace
// nor crowd out an HttpOnly cookie.
func (j *Jar) SetDocumentCookie(document, top *policy.URL, line string) {
	j.Store(document, []string{line}, scriptContext(document, top))
}

func scriptContext(document, top *policy.URL) Context {
	context := Context{CrossSite: !document.SameSite(top), script: true}
	if top != nil {
		context.Top = top.Site()
	}
	return context
}

// Revision rises with each change, so that an unchanged jar need not be saved.
func (j *Jar) Revision() uint64 {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.revision
}

// laxPostWindow is how long a cookie with no SameSite still goes with a
// top-level POST from another site. Single sign-on depends on it.
const laxPostWindow = 2 * time.Minute

func (c *cookie) sentIn(context Context, now time.Time) bool {
	switch {
	case !context.CrossSite || c.SameSite == none:
		return true
	case !context.TopLevel || c.SameSite == strict:
		return false
	default:
		return !context.Unsafe || c.SameSite == "" && now.Sub(c.Created) <= laxPostWindow
	}
}

func (c *cookie) expired(now time.Time) bool { return !c.Expires.IsZero() && !c.Expires.After(now) }

// scope settles the domain and path of a cookie from u, and reports whether u
// may speak for them.
func (c *cookie) scope(u *policy.URL) bool {
	if hasPrefixFold(c.Name, "__Host-") && (c.Domain != "" || c.Path != "/") {
		return false
	}
	if c.Path == "" {
		path := u.Path()
		c.Path = path[:max(strings.LastIndexByte(path, '/'), 1)]
	}
	if strings.ContainsFunc(c.Domain, func(char rune) bool { return char > '~' }) || len(c.Path) > maxNameAndValue {
		return false
	}
	c.Domain = strings.ToLower(c.Domain)
	host := u.Host()
	if _, isAddr := u.Addr(); c.Domain == "" || c.Domain == host && (isAddr || policy.IsPublicSuffix(host)) {
		c.Domain, c.HostOnly = host, true
		return true
	}
	return domainMatches(host, c.Domain) && domainMatches(c.Domain, policy.RegistrableDomain(host))
}

// permitted holds the checks of the "Storage Model" that need no other cookie.
func (c *cookie) permitted(u *policy.URL, context Context) bool {
	prefixed := func(text string) bool {
		return hasPrefixFold(text, "__Secure-") || hasPrefixFold(text, "__Host-") || hasPrefixFold(text, "__Http-")
	}
	switch {
	case c.Secure && !u.Trustworthy(),
		c.HTTPOnly && context.script,
		c.SameSite != none && context.CrossSite && !context.TopLevel,
		!c.Secure && (c.SameSite == none || c.Partition != "" || prefixed(c.Name)),
		!c.HTTPOnly && (hasPrefixFold(c.Name, "__Http-") || hasPrefixFold(c.Name, "__Host-Http-")),
		// A server would read a nameless "a=b" as the cookie a.
		c.Name == "" && (prefixed(c.Value) || strings.Contains(c.Value, "=")):
		return false
	}
	return true
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func domainMatches(host, domain string) bool {
	rest, found := strings.CutSuffix(host, domain)
	return found && (rest == "" || strings.HasSuffix(rest, "."))
}

func pathMatches(path, cookiePath string) bool {
	rest, found := strings.CutPrefix(path, cookiePath)
	return found && (rest == "" || rest[0] == '/' || strings.HasSuffix(cookiePath, "/"))
}
