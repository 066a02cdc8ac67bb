package fetch

import (
	"bytes"
	"context"
	"crypto/x509"
	"encoding/asn1"
	"encoding/pem"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/renderer/wire"
)

const (
	maxIssuerFetches = 5 // for one handshake
	maxIssuerSize    = 64 << 10
	maxIssuersKept   = 256
	issuerTimeout    = 15 * time.Second
)

// issuerSearch looks for the intermediates that a server left out, at the addresses that its
// certificates give (RFC 5280, section 4.2.2.1). What it finds is trusted no more than what the server sent.
type issuerSearch struct {
	client *Client
	hop    *hop
	known  []*x509.Certificate

	tried   []string
	failure *Error // of the fetch that is best worth telling of
}

// next fetches more certificates, or returns none.
func (s *issuerSearch) next(ctx context.Context) []*x509.Certificate {
	if s.hop.Destination == policy.ForCertificate {
		return nil // or two servers could each name the other
	}
	for _, certificate := range s.known {
		hasIssuer := slices.ContainsFunc(s.known, func(other *x509.Certificate) bool { return bytes.Equal(other.RawSubject, certificate.RawIssuer) })
		for _, address := range certificate.IssuingCertificateURL {
			// As in browsers, only http counts: ldap is common there too.
			u, err := policy.Parse(address)
			if hasIssuer || err != nil || u.Scheme() != "http" || slices.Contains(s.tried, address) || len(s.tried) == maxIssuerFetches {
				continue
			}
			s.tried = append(s.tried, address)
			found, failure := s.client.fetchIssuers(ctx, s.hop, u)
			if failure == nil {
				s.known, s.failure = slices.Concat(s.known, found), nil
				return found
			}
			if s.failure == nil || s.failure.Kind != ReceiptUnwritable && failure.Kind != Network {
				s.failure = failure
			}
		}
	}
	return nil
}

// explain returns why a certificate is not trusted, with the way to the intermediate if that could not be had.
func (s *issuerSearch) explain(untrusted error) error {
	if s.failure == nil {
		return untrusted
	}
	told := *s.failure
	if told.Kind == ReceiptUnwritable {
		return &told
	}
	if told.Kind != Refused {
		told.Kind = Network
	}
	told.URL = s.hop.url
	told.Message = fmt.Sprintf("the certificate of %s is not trusted: the server left out its issuer's, which cannot be fetched, as %s; "+
		"SSL_CERT_FILE can name a file that has it", s.hop.url.Authority(), told.Message)
	return &told
}

// issuers keeps the certificates that have been fetched, so that each is asked for once.
type issuers struct {
	mu    sync.Mutex
	byURL map[string][]*x509.Certificate
}

// fetchIssuers makes a request of h5i's own through the gate. It has no cookies, credentials or referrer.
func (c *Client) fetchIssuers(ctx context.Context, reason *hop, u *policy.URL) ([]*x509.Certificate, *Error) {
	c.issuers.mu.Lock()
	found := c.issuers.byURL[u.WithoutFragment()]
	c.issuers.mu.Unlock()
	if found != nil {
		return found, nil
	}
	ctx, cancel := context.WithTimeout(ctx, issuerTimeout)
	defer cancel()
	h := &hop{url: u, method: http.MethodGet, header: http.Header{}, tainting: basic, fetchSite: "none", Request: Request{
		Request: wire.Request{Destination: policy.ForCertificate, Mode: noCORS, Credentials: "omit", Redirect: "follow", Cache: "default"},
		Cause:   reason.Cause, Own: true, MaxBody: maxIssuerSize,
	}}
	h.By, h.serial = reason.By, c.fetches.Add(1)
	response, failure := c.mainFetch(ctx, h)
	if failure != nil {
		return nil, failure
	}
	data, err := response.Bytes()
	if err != nil {
		return nil, explain(ctx, u, err)
	}
	if found, err = parseIssuers(data); err != nil || len(found) == 0 || response.Status != http.StatusOK {
		return nil, errorf(Network, u, "%s answered with no certificate", u.Authority())
	}
	c.issuers.mu.Lock()
	defer c.issuers.mu.Unlock()
	if c.issuers.byURL == nil || len(c.issuers.byURL) >= maxIssuersKept {
		c.issuers.byURL = map[string][]*x509.Certificate{}
	}
	c.issuers.byURL[u.WithoutFragment()] = found
	return found, nil
}

// certificateBundle is a "certs-only" message of PKCS #7, up to its certificates.
type certificateBundle struct {
	Type   asn1.ObjectIdentifier
	Signed struct {
		Version          int
		Digests, Content asn1.RawValue
		Certificates     asn1.RawValue `asn1:"tag:0"`
	} `asn1:"explicit,tag:0"`
}

// parseIssuers reads a certificate or a bundle, as DER or PEM.
func parseIssuers(data []byte) ([]*x509.Certificate, error) {
	if block, _ := pem.Decode(data); block != nil {
		data = block.Bytes
	}
	var bundle certificateBundle
	if _, err := asn1.Unmarshal(data, &bundle); err == nil {
		data = bundle.Signed.Certificates.Bytes
	}
	return x509.ParseCertificates(data)
}
