// Package fetch is the only way from a session to the network.
//
// To review it, read gate.go, which decides and records each request, and
// dial.go, which opens connections for the gate. The other files are the Fetch
// Standard, and reach the network only by calling the gate.
package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/netip"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"h5i.dev/h5i/broker/internal/credential"
	"h5i.dev/h5i/broker/internal/fetch/cache"
	"h5i.dev/h5i/broker/internal/fetch/hsts"
	"h5i.dev/h5i/broker/internal/fetch/pool"
	"h5i.dev/h5i/broker/internal/fetch/proxyenv"
	"h5i.dev/h5i/broker/internal/jar"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/recent"
	"h5i.dev/h5i/broker/internal/recording"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/renderer/wire"
)

// The defaults of Config.
const (
	DefaultUserAgent    = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36 h5i"
	DefaultLanguage     = "en-US"
	DefaultMaxBody      = 64 << 20
	DefaultMaxRedirects = 20
	DefaultTimeout      = 30 * time.Second
)

// Config sets up a Client. Policy and Log are required.
type Config struct {
	Policy  *policy.Policy
	Log     Log
	Jar     *jar.Jar
	Secrets *secret.Vault
	Recent  *recent.Responses // if set, it gets the bodies that script could read

	Recorder *Recorder         // if set, it keeps each exchange
	Player   *recording.Player // if set, it stands in for the network

	Credentials *credential.Keyring
	// Refused, if set, hears of each refusal once that is recorded. Only the Decision has been scrubbed.
	Refused func(Decision, *policy.Refusal)
	// Unauthorized, if set, hears of each 401 that a request ends in.
	Unauthorized func(Unauthorized)

	Script       bool // without it, requests that only script makes are refused
	UserAgent    string
	Language     string
	MaxBody      int64 // bytes of a response after decoding, or of a WebSocket message
	MaxRedirects int
	Timeout      time.Duration // from the start of a fetch to the end of its body

	// Confirm, if set, is asked about each hop that the policy allows, before it joins
	// its host's queue, and may wait for a person. Its error is recorded as the reason
	// for a refusal, and is then the Error's cause.
	Confirm func(context.Context, Attempt) error
	// Admit, if set, is asked likewise when the hop's turn has come and it is about to
	// be recorded and sent. It must not wait. The lock and the budgets belong here.
	Admit func(context.Context, Attempt) error
	// Carry, if set, is asked about each piece of a response from the network and each
	// WebSocket message, and with no size before an admitted request or a piece of its
	// body leaves. Its error ends the request or the socket.
	Carry func(peer *policy.URL, size int) error

	// These default to the system's. Dial only ever gets an address that the
	// policy has passed, or a proxy's host and port.
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, address string) (net.Conn, error)
	Getenv  func(string) string // for the proxy variables and SSL_CERT_FILE
}

// Attempt is a hop that is about to be made.
type Attempt struct {
	ID          uint64 // the renderer's
	Method      string
	ContentType string
	URL         *policy.URL
	Destination wire.Destination
	Body        []byte // with stand-ins, not yet their secrets
	Cause       uint64
	By          wire.Cause
	Fetch       uint64 // as in Decision
	Preflight   bool
	Retry       bool // of one that was admitted, and which a server did not see, or answered with 401
	Cached      bool // nothing will be sent
	Waiter      Waiter
}

// Waiter is whoever waits for a request, and so must hear from Config.Confirm if that is held.
type Waiter interface {
	// Held says that the request with an ID waits for a person. why is the failure of a verb that needs it.
	Held(id uint64, why error)
	// Released says that a person is about to answer.
	Released(id uint64)
}

// Client makes a session's requests. It is safe for concurrent use.
type Client struct {
	config     Config
	policy     atomic.Pointer[policy.Policy]
	fetches    atomic.Uint64
	proxies    proxyenv.Settings
	badProxy   error    // with it, nothing leaves this machine
	http1Only  sync.Map // the origins that have refused HTTP/2
	hsts       hsts.Hosts
	issuers    issuers
	tlsConfig  func() (*tls.Config, error)
	pool       pool.Pool
	cache      cache.Cache
	names      names
	preflights preflightCache
}

// New makes a client. It does no I/O.
func New(config Config) *Client {
	config.Jar = cmp.Or(config.Jar, new(jar.Jar))
	config.Secrets = cmp.Or(config.Secrets, new(secret.Vault))
	config.Credentials = cmp.Or(config.Credentials, new(credential.Keyring))
	config.UserAgent = cmp.Or(config.UserAgent, DefaultUserAgent)
	config.Language = cmp.Or(config.Language, DefaultLanguage)
	config.MaxBody = cmp.Or(config.MaxBody, DefaultMaxBody)
	config.MaxRedirects = cmp.Or(config.MaxRedirects, DefaultMaxRedirects)
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	if config.Confirm == nil {
		config.Confirm = func(context.Context, Attempt) error { return nil }
	}
	if config.Admit == nil {
		config.Admit = func(context.Context, Attempt) error { return nil }
	}
	if config.Carry == nil {
		config.Carry = func(*policy.URL, int) error { return nil }
	}
	if config.Refused == nil {
		config.Refused = func(Decision, *policy.Refusal) {}
	}
	if config.Unauthorized == nil {
		config.Unauthorized = func(Unauthorized) {}
	}
	if config.Resolve == nil {
		config.Resolve = systemResolve
	}
	if config.Dial == nil {
		config.Dial = systemDial
	}
	if config.Getenv == nil {
		config.Getenv = os.Getenv
	}
	c := &Client{config: config}
	c.proxies, c.badProxy = proxyenv.Read(config.Getenv)
	c.policy.Store(config.Policy)
	c.tlsConfig = sync.OnceValues(c.loadTLSConfig)
	return c
}

// SetPolicy replaces Config.Policy, for the requests that have yet to be judged.
func (c *Client) SetPolicy(rules *policy.Policy) { c.policy.Store(rules) }

// Pinned reports whether each connection goes to an address that the policy
// has checked. It is false with a proxy, which resolves names itself.
func (c *Client) Pinned() bool { return !c.proxies.Any() }

// Close drops the connections. Requests that are still open fail.
func (c *Client) Close() { c.pool.Close() }

// ClearCache forgets every stored response.
func (c *Client) ClearCache() { c.cache.Clear() }
