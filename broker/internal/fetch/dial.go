package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"time"

	"h5i.dev/h5i/broker/internal/fetch/http1"
	"h5i.dev/h5i/broker/internal/fetch/pool"
	"h5i.dev/h5i/broker/internal/fetch/proxyenv"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/prime"
)

// route is the way to a server: a proxy, or addresses.
type route struct {
	proxy     *proxyenv.Proxy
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
	if proxy := c.proxies.For(u.HostPort(), u.TLS()); !u.Loopback() && (proxy != nil || c.badProxy != nil) {
		return route{proxy: proxy}, c.badProxy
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
	if c.needsHTTP1(h.url) {
		want.Origin, want.Multiplexed = want.Origin+" in HTTP/1.1", false
	}
	if h.Destination == policy.ForCertificate {
		want.Urgent = true // the handshake that waits for it may hold the host's turn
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
func (c *Client) connect(ctx context.Context, h *hop, to route, place *pool.Place) (_ pool.Conn, reused bool, _ error) {
	dial := func() (pool.Conn, error) { return c.dial(ctx, h, to) }
	if place == nil {
		conn, err := dial()
		return conn, false, err
	}
	isPrivate := func(addr netip.Addr) bool { return !policy.IsPublic(addr) }
	return place.Connect(slices.ContainsFunc(to.addresses, isPrivate), dial)
}

const maxResponseHead = 256 << 10

// dial opens one connection along a route, and sends no request on it.
func (c *Client) dial(ctx context.Context, h *hop, to route) (pool.Conn, error) {
	config, err := c.serverTLS(ctx, h)
	if err != nil {
		return nil, err
	}
	conn, err := c.reach(ctx, h.url, to)
	if err != nil {
		return nil, err
	}
	options := http1.Options{MaxHead: maxResponseHead, TLS: h.url.TLS(), DefaultPort: h.url.Authority() == h.url.Host()}
	if to.forwards(h.url) {
		options.ProxyAuthorization = to.proxy.Authorization()
	}
	if config == nil {
		return http1.New(conn, options), nil
	}
	secured, err := secure(ctx, conn, config)
	if err != nil {
		return nil, err
	}
	if secured.ConnectionState().NegotiatedProtocol == "h2" {
		return speakHTTP2(ctx, secured, h.url)
	}
	return http1.New(secured, options), nil
}

// speakHTTP2 hands a connection to net/http. The Transport lives for this call alone; no request is ever given to it.
func speakHTTP2(ctx context.Context, conn *tls.Conn, u *policy.URL) (pool.Conn, error) {
	transport := &http.Transport{
		DialTLSContext:         func(context.Context, string, string) (net.Conn, error) { return conn, nil },
		Protocols:              new(http.Protocols),
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: 15 * time.Second, PingTimeout: 10 * time.Second},
		DisableCompression:     true,
		MaxResponseHeaderBytes: maxResponseHead,
	}
	transport.Protocols.SetHTTP2(true)
	spoken, err := transport.NewClientConn(ctx, "https", u.HostPort())
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return pool.HTTP2{ClientConn: spoken}, nil
}

// reach opens the way to a URL's server, or to the proxy that forwards its requests.
func (c *Client) reach(ctx context.Context, u *policy.URL, to route) (net.Conn, error) {
	if to.proxy == nil {
		if _, isAddress := u.Addr(); !isAddress && !u.Loopback() {
			ctx = context.WithValue(ctx, dialledName{}, u.Host())
		}
		return c.dialAny(ctx, to.addresses, uint16(u.Port()))
	}
	conn, err := c.dialProxy(ctx, to.proxy)
	if err != nil {
		return nil, proxyFailure(ctx, u, "cannot reach the proxy for", err)
	}
	if to.forwards(u) {
		return conn, nil
	}
	if err := c.tunnel(ctx, conn, to.proxy, u.HostPort()); err != nil {
		_ = conn.Close()
		return nil, proxyFailure(ctx, u, "the proxy would not connect to", err)
	}
	return conn, nil
}

func (c *Client) dialProxy(ctx context.Context, proxy *proxyenv.Proxy) (net.Conn, error) {
	if proxy.Scheme != "https" {
		return c.config.Dial(ctx, proxy.Host)
	}
	config, err := c.proxyTLS(proxy)
	if err != nil {
		return nil, err
	}
	conn, err := c.config.Dial(ctx, proxy.Host)
	if err != nil {
		return nil, err
	}
	return secure(ctx, conn, config)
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
				prime.Stack()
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

func schemeOf(u *policy.URL) string {
	if u.TLS() {
		return "https"
	}
	return "http"
}
