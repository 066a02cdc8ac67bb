// Package modelproxy lets a box use a model's API, or another service, without holding
// its key. The box sends a stand-in, and the proxy, outside it, swaps in the real one.
package modelproxy

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/netutil"
)

// API is one runtime's model API.
type API struct {
	Credentials []Credential
	URLVariable string
	DefaultURL  string
	basePath    string // the part of a path that clients take from URLVariable
	// A key also opens files, billing and administration, which are not the box's.
	paths []string
}

// Credential is one way to sign in. The box gets a stand-in for each that the host has, and the agent chooses as it would there.
type Credential struct {
	Variables []string // the first that the host sets is used, and the box gets them all
	header    string
	scheme    string
}

// For returns the API of an agent runtime.
func For(agent string) (API, bool) {
	bearer := func(variables ...string) Credential { return Credential{variables, "Authorization", "Bearer "} }
	switch agent {
	case "claude":
		return API{
			Credentials: []Credential{{[]string{"ANTHROPIC_API_KEY"}, "X-Api-Key", ""}, bearer("ANTHROPIC_AUTH_TOKEN"), bearer("CLAUDE_CODE_OAUTH_TOKEN")},
			URLVariable: "ANTHROPIC_BASE_URL", DefaultURL: "https://api.anthropic.com",
			paths: []string{"POST /v1/messages", "POST /v1/messages/count_tokens", "GET /v1/models", "GET /v1/models/*"},
		}, true
	case "codex":
		return API{
			Credentials: []Credential{bearer("OPENAI_API_KEY", "CODEX_API_KEY")},
			URLVariable: "OPENAI_BASE_URL", DefaultURL: "https://api.openai.com/v1", basePath: "/v1",
			paths: []string{"POST /v1/responses", "POST /v1/responses/compact", "POST /v1/chat/completions", "GET /v1/models", "GET /v1/models/*"},
		}, true
	}
	return API{}, false
}

// Variables names those that can hold a credential.
func (a API) Variables() (names []string) {
	for _, credential := range a.Credentials {
		names = append(names, credential.Variables...)
	}
	return names
}

// BaseURL is what a client in the box is to use, given the proxy's address.
func (a API) BaseURL(address string) string { return "http://" + address + a.basePath }

// Proxy serves one box.
type Proxy struct {
	API API
	// Record makes a request durable, with the reason if it is refused. If it fails, nothing is sent.
	Record func(method, url, refusal string) error

	// RecordService is Record for a request to one of the Services.
	RecordService func(method, url, refusal string) error
	Services      map[string]*Service

	grants sync.Map // by the hash of a stand-in
}

type grant struct {
	Credential
	key      string
	upstream *url.URL
}

// StandInEnding ends every stand-in. Claude Code knows a key that was approved by its last 20 characters.
const StandInEnding = "-only-works-in-a-box"

// Grant returns a stand-in for a key, which works until revoke is called.
func (p *Proxy) Grant(credential Credential, key, upstream string) (standIn string, revoke func(), err error) {
	target, err := url.Parse(upstream)
	if err != nil || target.Host == "" || target.User != nil || target.Scheme != "https" && target.Scheme != "http" {
		return "", nil, fmt.Errorf("%s must be an http or https URL with no user, such as %s", p.API.URLVariable, p.API.DefaultURL)
	}
	standIn = "h5i-stand-in-" + rand.Text() + StandInEnding
	hash := sha256.Sum256([]byte(standIn))
	p.grants.Store(hash, grant{credential, strings.TrimSpace(key), target})
	return standIn, func() { p.grants.Delete(hash) }, nil
}

// presented returns the grants whose stand-ins a request has, each in its own header, and all for one upstream.
func (p *Proxy) presented(r *http.Request) (grants []grant) {
	for _, header := range []string{"Authorization", "X-Api-Key"} {
		found, _ := p.grants.Load(sha256.Sum256([]byte(strings.TrimPrefix(r.Header.Get(header), "Bearer "))))
		if g, granted := found.(grant); granted && g.header == header && (grants == nil || *grants[0].upstream == *g.upstream) {
			grants = append(grants, g)
		}
	}
	return grants
}

// Serve answers until the listener is closed.
func (p *Proxy) Serve(listener net.Listener) {
	server := &http.Server{Handler: p, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	_ = server.Serve(netutil.LimitListener(listener, 256))
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasPrefix(r.URL.Path, servicesPath) {
		p.serveService(w, r)
		return
	} else if r.URL.Path == "/api/hello" && (r.Method == http.MethodHead || r.Method == http.MethodGet) {
		return // Claude Code opens its connection early with this, which has no key and goes no further
	}
	refuse := func(status int, why string) {
		_ = p.Record(r.Method, fmt.Sprintf("%.200s", r.URL.EscapedPath()), why)
		fail(w, status, why)
	}
	grants := p.presented(r)
	if grants == nil {
		needed := cmp.Or(strings.Join(p.API.Variables(), " or "), "a profile with an agent")
		refuse(http.StatusUnauthorized, "this is not the stand-in of a command that is running; the host needs "+needed+" for h5i box run")
		return
	}
	if r.URL.EscapedPath() != path.Clean(r.URL.Path) || !slices.ContainsFunc(p.API.paths, func(pattern string) bool {
		matched, _ := path.Match(pattern, r.Method+" "+r.URL.Path)
		return matched
	}) {
		refuse(http.StatusForbidden, "a box may use only "+strings.Join(p.API.paths, ", "))
		return
	}
	target := *grants[0].upstream
	target.Path, target.RawPath = strings.TrimSuffix(target.Path, "/")+strings.TrimPrefix(r.URL.Path, p.API.basePath), ""
	if err := p.Record(r.Method, target.String(), ""); err != nil {
		fail(w, http.StatusInternalServerError, err.Error())
		return
	}
	target.RawQuery = r.URL.RawQuery
	out := outgoing{target: &target, headers: http.Header{}}
	for _, g := range grants {
		out.headers.Set(g.header, g.scheme+g.key)
		out.keys = append(out.keys, g.key)
	}
	out.send(w, r)
}

// outgoing is a request that has been allowed and recorded.
type outgoing struct {
	target  *url.URL
	headers http.Header // with the credentials
	keys    []string    // to be masked in the reply
	amend   func(*http.Response)
}

func (o outgoing) send(w http.ResponseWriter, r *http.Request) {
	withoutKeys := func(text string) string {
		for _, key := range o.keys {
			text = strings.ReplaceAll(text, key, mask(key))
		}
		return text
	}
	(&httputil.ReverseProxy{
		Rewrite: func(request *httputil.ProxyRequest) {
			request.Out.URL, request.Out.Host = o.target, ""
			// Without Accept-Encoding and Upgrade, the reply is plain enough to be searched for the key.
			for _, name := range []string{"Authorization", "X-Api-Key", "Cookie", "Accept-Encoding", "Upgrade", "Connection", "Range"} {
				request.Out.Header.Del(name)
			}
			maps.Copy(request.Out.Header, o.headers)
		},
		ModifyResponse: func(response *http.Response) error {
			for _, values := range response.Header {
				for i := range values {
					values[i] = withoutKeys(values[i])
				}
			}
			for _, key := range o.keys {
				response.Body = replacing(response.Body, key, mask(key))
			}
			if o.amend != nil {
				o.amend(response)
			}
			return nil
		},
		FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			fail(w, http.StatusBadGateway, withoutKeys(err.Error()))
		},
	}).ServeHTTP(w, r)
}

// fail answers in a shape that the clients of both APIs show to their users.
func fail(w http.ResponseWriter, status int, message string) {
	text, _ := json.Marshal("h5i: " + message)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, `{"type":"error","error":{"type":"h5i_error","message":%s}}`+"\n", text)
}
