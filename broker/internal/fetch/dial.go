package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"sync"
	"time"

	"h5i.dev/h5i/broker/internal/fetch/pool"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/renderer/wire"
)

// route is the way to a server: a proxy, or addresses.
type route struct {
	proxy     *url.URL
	addresses []netip.Addr
	wasPublic bool // the name's first answer in this session held a public address
}

// names remembers what each host name resolved to.
type names struct {
	mu      sync.Mutex
	answers map[string]answer
}

type answer struct {
	route
	at time.Time
}

const answerLifetime = time.Minute

func systemResolve(ctx context.Context, host string) ([]netip.Addr, error) {
	return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
}

func systemDial(ctx context.Context, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", address)
}

// resolve finds the route to u. Only the gate calls it, as a look-up is itself
// a message to the outside.
func (c *Client) resolve(ctx context.Context, u *policy.URL) (route, error) {
	if c.proxied && !u.Loopback() {
		if proxy, err := c.proxyFor(&url.URL{Scheme: schemeOf(u), Host: u.HostPort()}); proxy != nil || err != nil {
			return route{proxy: proxy}, err
		}
	}
	if addr, ok := u.Addr(); ok {
		return route{addresses: []netip.Addr{addr.Unmap()}}, nil
	}
	if u.Loopback() {
		return route{addresses: []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}}, nil
	}
	c.names.mu.Lock()
	known, ok := c.names.answers[u.Host()]
	c.names.mu.Unlock()
	if ok && time.Since(known.at) < answerLifetime {
		return known.route, nil
	}
	addresses, err := c.config.Resolve(ctx, u.Host())
	if err != nil {
		return route{}, err
	}
	c.names.mu.Lock()
	defer c.names.mu.Unlock()
	if c.names.answers == nil {
		c.names.answers = map[string]answer{}
	}
	if known, ok = c.names.answers[u.Host()]; !ok {
		known.wasPublic = slices.ContainsFunc(addresses, policy.IsPublic)
	}
	known.addresses, known.at = addresses, time.Now()
	c.names.answers[u.Host()] = known
	return known.route, nil
}

// awaitPlace waits until a host has room for one more request. A WebSocket needs none, since its connection is its own.
func (c *Client) awaitPlace(ctx context.Context, h *hop) (*pool.Place, error) {
	if h.Destination == wire.ForWebSocket {
		return nil, nil
	}
	want := pool.Want{Origin: h.url.Origin(), Multiplexed: h.url.TLS(), Urgent: h.Destination == wire.ForDocument, MaxIdle: time.Minute}
	if h.carried.certificate != nil {
		want.Origin += " with a certificate" // which speaks for every request on the connection
	}
	switch {
	case h.retries > 0:
		want.MaxIdle = 0
	case !isSafe(h.method):
		want.MaxIdle = time.Second // it cannot be retried, and servers keep a connection longer than this
	}
	return c.pool.Await(ctx, want)
}

// connect returns a connection that is reserved for one request.
func (c *Client) connect(ctx context.Context, h *hop, to route, place *pool.Place) (_ *http.ClientConn, reused bool, _ error) {
	dial := func() (*http.ClientConn, error) { return c.dial(ctx, h, to) }
	if place == nil {
		conn, err := dial()
		return conn, false, err
	}
	isPrivate := func(addr netip.Addr) bool { return !policy.IsPublic(addr) }
	return place.Connect(slices.ContainsFunc(to.addresses, isPrivate), dial)
}

const maxResponseHead = 256 << 10

// dial opens one connection along a route. The Transport lives for this call
// alone, to speak TLS and to proxies; no request is ever given to it.
func (c *Client) dial(ctx context.Context, h *hop, to route) (*http.ClientConn, error) {
	transport := &http.Transport{
		Proxy: http.ProxyURL(to.proxy),
		DialContext: func(ctx context.Context, _, proxyAddress string) (net.Conn, error) {
			if to.proxy != nil {
				return c.config.Dial(ctx, proxyAddress)
			}
			if _, isAddress := h.url.Addr(); !isAddress && !h.url.Loopback() {
				ctx = context.WithValue(ctx, dialledName{}, h.url.Host())
			}
			return c.dialAny(ctx, to.addresses, uint16(h.url.Port()))
		},
		OnProxyConnectResponse: func(_ context.Context, _ *url.URL, _ *http.Request, response *http.Response) error {
			if response.StatusCode != http.StatusOK {
				return errorf(Network, h.url, "the proxy would not connect to %s: it answered %.100s", h.url.Authority(), response.Status)
			}
			return nil
		},
		Protocols:              new(http.Protocols),
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: 15 * time.Second, PingTimeout: 10 * time.Second},
		DisableCompression:     true,
		MaxResponseHeaderBytes: maxResponseHead,
		ReadBufferSize:         16 << 10,
	}
	transport.Protocols.SetHTTP1(true)
	// With an https proxy the same offer of HTTP/2 would go to the proxy, which is spoken to in HTTP/1.1.
	tlsProxy := to.proxy != nil && to.proxy.Scheme == "https"
	transport.Protocols.SetHTTP2(h.url.TLS() && h.Destination != wire.ForWebSocket && !tlsProxy)
	if h.url.TLS() || tlsProxy {
		config, err := c.tlsConfig()
		if err != nil {
			return nil, errorf(Network, h.url, "%v", err)
		}
		transport.TLSClientConfig = config.Clone()
		if certificate := h.carried.certificate; certificate != nil {
			certificate.Present(transport.TLSClientConfig)
			if tlsProxy {
				transport.DialTLSContext = c.proxyDialler(to.proxy, config)
			}
		}
	}
	return transport.NewClientConn(ctx, schemeOf(h.url), h.url.HostPort())
}

// proxyDialler speaks TLS to a proxy with a configuration of its own, or the proxy could ask for the server's certificate.
func (c *Client) proxyDialler(proxy *url.URL, config *tls.Config) func(context.Context, string, string) (net.Conn, error) {
	config = config.Clone()
	config.ServerName = proxy.Hostname()
	return func(ctx context.Context, _, address string) (net.Conn, error) {
		conn, err := c.config.Dial(ctx, address)
		if err != nil {
			return nil, err
		}
		return tls.Client(conn, config), nil // the Transport makes the handshake
	}
}

type dialledName struct{}

// NameBeingDialled tells Config.Dial which name its address came from, if Config.Resolve gave it.
func NameBeingDialled(ctx context.Context) string {
	name, _ := ctx.Value(dialledName{}).(string)
	return name
}

// attemptDelay is the head start of each address over the next (RFC 8305).
const attemptDelay = 250 * time.Millisecond

// dialAny connects to whichever address answers first.
func (c *Client) dialAny(ctx context.Context, addresses []netip.Addr, port uint16) (net.Conn, error) {
	type result struct {
		conn net.Conn
		err  error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := make(chan result)
	var first error
	for pending := 0; len(addresses) > 0 || pending > 0; {
		var next <-chan time.Time
		if len(addresses) > 0 {
			address := netip.AddrPortFrom(addresses[0].Unmap(), port).String()
			addresses, pending, next = addresses[1:], pending+1, time.After(attemptDelay)
			go func() {
				conn, err := c.config.Dial(ctx, address)
				select {
				case results <- result{conn, err}:
				case <-ctx.Done():
					if err == nil {
						_ = conn.Close()
					}
				}
			}()
		}
		select {
		case r := <-results:
			if r.err == nil {
				return r.conn, nil
			}
			if pending--; first == nil {
				first = r.err
			}
		case <-next:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	if first == nil {
		first = errors.New("the name has no address")
	}
	return nil, first
}

// loadTLSConfig runs on the first https request, since roots take milliseconds to read.
func (c *Client) loadTLSConfig() (*tls.Config, error) {
	config := &tls.Config{ClientSessionCache: tls.NewLRUClientSessionCache(0)}
	file := c.config.Getenv("SSL_CERT_FILE")
	if file == "" {
		go x509.SystemCertPool() //nolint:errcheck // only to read them while the connection opens; the handshake reports a failure
		return config, nil
	}
	// Go heeds the variable on Linux only, and says nothing of a bad file.
	pem, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("SSL_CERT_FILE cannot be read: %w", err)
	}
	if config.RootCAs, err = x509.SystemCertPool(); err != nil {
		config.RootCAs = x509.NewCertPool()
	}
	if !config.RootCAs.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("SSL_CERT_FILE names %s, which holds no PEM certificate", file)
	}
	return config, nil
}

func schemeOf(u *policy.URL) string {
	if u.TLS() {
		return "https"
	}
	return "http"
}
