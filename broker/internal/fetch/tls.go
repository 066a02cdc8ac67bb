package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"h5i.dev/h5i/broker/internal/fetch/proxyenv"
	"h5i.dev/h5i/renderer/wire"
)

// loadTLSConfig runs on the first https request, since roots take milliseconds to read.
func (c *Client) loadTLSConfig() (*tls.Config, error) {
	config := &tls.Config{
		ClientSessionCache: tls.NewLRUClientSessionCache(0),
		CipherSuites:       cipherSuites(),
		// That is how a server of TLS 1.2 asks for a client certificate on one path alone. It cannot change its own certificate by it.
		Renegotiation: tls.RenegotiateFreelyAsClient,
	}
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

// cipherSuites are Go's, and those with RSA key exchange that Chromium still has. Go offers these last.
func cipherSuites() []uint16 {
	ids := []uint16{
		tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384,
		tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA,
	}
	for _, suite := range tls.CipherSuites() {
		ids = append(ids, suite.ID)
	}
	return ids
}

// serverTLS returns how to speak TLS to a hop's server, or nil if its URL has none.
func (c *Client) serverTLS(ctx context.Context, h *hop) (*tls.Config, error) {
	if !h.url.TLS() {
		return nil, nil
	}
	shared, err := c.tlsConfig()
	if err != nil {
		return nil, errorf(Network, h.url, "%v", err)
	}
	config := shared.Clone()
	config.ServerName, config.NextProtos = strings.Trim(h.url.Host(), "[]"), []string{"h2", "http/1.1"}
	if h.Destination == wire.ForWebSocket || c.needsHTTP1(h.url) {
		config.NextProtos = []string{"http/1.1"}
	}
	if certificate := h.carried.certificate; certificate != nil {
		certificate.Present(config)
	}
	// crypto/tls cannot be given an intermediate, so its check is made here in its place, on resumed sessions too.
	config.InsecureSkipVerify = true
	config.VerifyConnection = func(state tls.ConnectionState) error {
		return c.verify(ctx, h, state.PeerCertificates, x509.VerifyOptions{DNSName: config.ServerName, Roots: shared.RootCAs})
	}
	return config, nil
}

// proxyTLS returns how to speak TLS to a proxy, which is never shown the user's certificate.
func (c *Client) proxyTLS(proxy *proxyenv.Proxy) (*tls.Config, error) {
	shared, err := c.tlsConfig()
	if err != nil {
		return nil, err
	}
	config := shared.Clone()
	config.ServerName = proxy.Hostname()
	return config, nil
}

// secure makes the handshake, and closes the connection if that fails.
func secure(ctx context.Context, conn net.Conn, config *tls.Config) (*tls.Conn, error) {
	secured := tls.Client(conn, config)
	if err := secured.HandshakeContext(ctx); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return secured, nil
}

// verify returns nil only if the first certificate is for the host, and leads to a trusted root.
func (c *Client) verify(ctx context.Context, h *hop, chain []*x509.Certificate, options x509.VerifyOptions) error {
	if len(chain) == 0 {
		return errors.New("the server showed no certificate")
	}
	options.Intermediates = x509.NewCertPool()
	for _, certificate := range chain[1:] {
		options.Intermediates.AddCert(certificate)
	}
	search := issuerSearch{client: c, hop: h, known: chain}
	for {
		_, err := chain[0].Verify(options)
		if err == nil {
			return nil
		}
		var found []*x509.Certificate
		if _, isUnknown := errors.AsType[x509.UnknownAuthorityError](err); isUnknown {
			found = search.next(ctx)
		}
		if len(found) == 0 {
			return search.explain(&tls.CertificateVerificationError{UnverifiedCertificates: chain, Err: err})
		}
		for _, certificate := range found {
			options.Intermediates.AddCert(certificate)
		}
	}
}
