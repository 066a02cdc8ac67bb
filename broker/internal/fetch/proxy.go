package fetch

import (
	"context"
	"errors"
	"net"
	"net/http"

	socks "golang.org/x/net/proxy"

	"h5i.dev/h5i/broker/internal/fetch/http1"
	"h5i.dev/h5i/broker/internal/fetch/proxyenv"
	"h5i.dev/h5i/broker/internal/policy"
)

// forwards reports whether the proxy is given each request, and not just a tunnel. Few would forward a WebSocket's upgrade.
func (r route) forwards(u *policy.URL) bool {
	return r.proxy != nil && !r.proxy.IsSOCKS() && u.Scheme() == "http"
}

// tunnel has a proxy lead an open connection on to a host and port. The proxy resolves the name.
func (c *Client) tunnel(ctx context.Context, conn net.Conn, proxy *proxyenv.Proxy, address string) error {
	if !proxy.IsSOCKS() {
		options := http1.Options{MaxHead: maxResponseHead, ProxyAuthorization: proxy.Authorization()}
		return http1.Tunnel(ctx, conn, address, c.config.UserAgent, options)
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	dialler, err := socks.FromURL(proxy.URL, opened{conn})
	if err == nil {
		_, err = dialler.Dial("tcp", address)
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return failure.Err // the rest repeats the addresses
	}
	return err
}

// opened gives the SOCKS library a connection in place of leave to dial.
type opened struct{ conn net.Conn }

func (o opened) Dial(_, _ string) (net.Conn, error) { return o.conn, nil }

// proxyFailure keeps a proxy's fault from passing for the server's.
func proxyFailure(ctx context.Context, u *policy.URL, what string, err error) error {
	if ctx.Err() != nil {
		return err
	}
	remedy := "check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY"
	if refusal, ok := errors.AsType[*http1.TunnelRefused](err); ok && refusal.Status == http.StatusProxyAuthRequired {
		remedy = ProxyLoginRemedy
	}
	return errorf(Network, u, "%s %s: %.300v; %s", what, u.Authority(), err, remedy)
}

// ProxyLoginRemedy is the way past a 407.
const ProxyLoginRemedy = "the proxy wants a login, which goes in its address, as in HTTPS_PROXY=http://user:password@proxy.example:3128"
