package fetch

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpguts"

	"h5i.dev/h5i/engine/web"
)

// corsCheck is the Fetch Standard's "CORS check". It says why a response fails.
func (h *hop) corsCheck(header http.Header) string {
	allowed := strings.Join(header.Values("Access-Control-Allow-Origin"), ", ")
	credentials, why := h.Credentials == "include", ""
	switch {
	case allowed == "":
		why = "it has no Access-Control-Allow-Origin header"
	case allowed == "*" && credentials:
		why = "Access-Control-Allow-Origin is *, which does not cover a request with credentials"
	case allowed != "*" && allowed != h.serializedOrigin():
		why = "Access-Control-Allow-Origin names another origin"
	case credentials && !slices.Equal(header.Values("Access-Control-Allow-Credentials"), []string{"true"}):
		why = "the request has credentials, and Access-Control-Allow-Credentials is not true"
	default:
		return ""
	}
	return fmt.Sprintf("CORS: %s may not read this response, since %s", h.serializedOrigin(), why)
}

// readableHeaders returns the test, by lower-case name, of a filtered response.
func (h *hop) readableHeaders(header http.Header) func(string) bool {
	switch h.tainting {
	case basic:
		return func(string) bool { return true }
	case opaque:
		return func(name string) bool { return name == "content-type" }
	}
	exposed := splitList(strings.ToLower(strings.Join(header.Values("Access-Control-Expose-Headers"), ",")))
	all := h.Credentials != "include" && slices.Contains(exposed, "*")
	exposed = append(exposed, "cache-control", "content-language", "content-length", "content-type", "expires", "last-modified", "pragma")
	slices.Sort(exposed)
	return func(name string) bool {
		_, found := slices.BinarySearch(exposed, name)
		return all || found
	}
}

// unsafeHeaderNames is "CORS-unsafe request-header names".
func (h *hop) unsafeHeaderNames() (names []string) {
	for name := range h.header {
		if lower := strings.ToLower(name); !web.IsSafelistedHeader(lower, h.header.Get(name)) {
			names = append(names, lower)
		}
	}
	slices.Sort(names)
	return names
}

// permission is what a preflight's response allows.
type permission struct {
	methods, headers []string
	wildcards        bool // * means any, as it does without credentials
	expires          time.Time
}

// lacks names the first thing that is not allowed.
func (p permission) lacks(method string, headers []string) string {
	listed := func(list []string, item string) bool {
		return slices.Contains(list, item) || p.wildcards && item != "authorization" && slices.Contains(list, "*")
	}
	if !isSafelistedMethod(method) && !listed(p.methods, method) {
		return "the method " + method
	}
	for _, name := range headers {
		if !listed(p.headers, name) {
			return "the header " + name
		}
	}
	return ""
}

func isSafelistedMethod(method string) bool {
	return method == "GET" || method == "HEAD" || method == "POST"
}

const (
	defaultPermissionAge = 5 * time.Second
	maxPermissionAge     = 2 * time.Hour
	maxPermissions       = 256
)

// preflightCache is the "CORS-preflight cache".
type preflightCache struct {
	mu      sync.Mutex
	granted map[string]permission
}

func (c *preflightCache) get(key string) permission {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.granted[key]
}

func (c *preflightCache) put(key string, p permission) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.granted == nil || len(c.granted) >= maxPermissions {
		c.granted = map[string]permission{}
	}
	c.granted[key] = p
}

// preflightIfNeeded is "CORS-preflight fetch", for a hop that no form could have made.
func (c *Client) preflightIfNeeded(ctx context.Context, h *hop) *Error {
	if h.tainting != cors {
		return nil
	}
	names := h.unsafeHeaderNames()
	if isSafelistedMethod(h.method) && len(names) == 0 {
		return nil
	}
	if _, _, err := c.decide(h); err != nil {
		h.fault = refused(h.url, err).Refusal // the gate records the request itself, and nobody is asked
		return nil
	}
	wildcards := h.Credentials != "include"
	key := fmt.Sprintln(h.serializedOrigin(), wildcards, h.url.WithoutFragment())
	known := c.preflights.get(key)
	isFresh := time.Now().Before(known.expires)
	if player := c.config.Player; player != nil {
		isFresh = !player.IsPreflighted(h.method, c.decisionFor(h).URL)
	}
	if isFresh && known.lacks(h.method, names) == "" {
		return nil
	}

	ask := *h
	ask.ruled = ruled{}
	ask.preflight, ask.method, ask.body, ask.Credentials, ask.Cache = true, "OPTIONS", nil, "omit", "default"
	ask.header = http.Header{"Access-Control-Request-Method": {h.method}}
	if len(names) > 0 {
		ask.header.Set("Access-Control-Request-Headers", strings.Join(names, ","))
	}
	response, err := c.fetchHop(ctx, &ask)
	if err != nil {
		return err
	}
	if why := h.corsCheck(response.header); why != "" {
		return response.reject(why + " (in the preflight)")
	}
	if response.Status < 200 || response.Status > 299 {
		return response.reject(fmt.Sprintf("CORS: the preflight was answered with status %d", response.Status))
	}
	age := defaultPermissionAge
	if seconds, err := strconv.ParseInt(response.header.Get("Access-Control-Max-Age"), 10, 64); err == nil {
		age = time.Duration(min(max(seconds, 0), int64(maxPermissionAge/time.Second))) * time.Second
	}
	granted := permission{
		methods:   splitList(response.header.Values("Access-Control-Allow-Methods")...),
		headers:   splitList(strings.ToLower(strings.Join(response.header.Values("Access-Control-Allow-Headers"), ","))),
		wildcards: wildcards,
		expires:   time.Now().Add(age),
	}
	isInvalid := func(name string) bool { return !httpguts.ValidHeaderFieldName(name) }
	if slices.ContainsFunc(granted.methods, isInvalid) || slices.ContainsFunc(granted.headers, isInvalid) {
		return response.reject("CORS: the preflight's answer has a list of methods or headers that is not valid")
	}
	if lacking := granted.lacks(h.method, names); lacking != "" {
		return response.reject("CORS: the preflight's answer does not allow " + lacking)
	}
	response.body.discard()
	c.preflights.put(key, granted)
	return nil
}
