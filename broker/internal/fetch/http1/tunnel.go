package http1

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
)

// TunnelRefused is a proxy's answer, other than yes, to CONNECT.
type TunnelRefused struct {
	Status int
	Reason string // in the proxy's words
}

func (t *TunnelRefused) Error() string {
	return fmt.Sprintf("it answered %d %.100s", t.Status, t.Reason)
}

// Tunnel asks the proxy at the end of a connection to lead it on to a host and port.
func Tunnel(ctx context.Context, proxy net.Conn, address, userAgent string, options Options) error {
	defer context.AfterFunc(ctx, func() { _ = proxy.Close() })()
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	request.Header.Set("User-Agent", userAgent)
	if options.ProxyAuthorization != "" {
		request.Header.Set("Proxy-Authorization", options.ProxyAuthorization)
	}
	if err := request.Write(proxy); err != nil {
		return err
	}
	in := bufio.NewReader(proxy)
	head, err := readHead(in, request, Options{MaxHead: options.MaxHead, TLS: true})
	switch {
	case err != nil:
		return err
	case head.status/100 != 2:
		return &TunnelRefused{head.status, head.reason}
	case in.Buffered() > 0: // the server has been asked nothing yet, so these bytes are the proxy's
		return errUnasked
	}
	return nil
}
