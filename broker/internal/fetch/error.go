package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"

	"h5i.dev/h5i/broker/internal/policy"
)

// Kind sorts failures. Its values are the command line's error codes.
type Kind string

// The kinds of Error.
const (
	Refused           Kind = "refused"
	Network           Kind = "network" // also what a server's own headers forbid, as with CORS
	Limit             Kind = "limit"
	Timeout           Kind = "timeout"
	ReceiptUnwritable Kind = "receipt-unwritable"
)

// Error is every error of this package, those of a Response's Body included.
type Error struct {
	Kind    Kind
	Message string          // it may quote a page or a server
	URL     *policy.URL     // of the hop that failed, if that could be parsed
	Refusal *policy.Refusal // for Refused
	// Delivered goes before Message if a request that changes things has arrived, and only what followed has failed.
	Delivered string

	cause     error
	abandoned bool
}

func (e *Error) Error() string { return e.Message }

// Unwrap gives the underlying error, such as context.Canceled or Config.Admit's.
func (e *Error) Unwrap() error { return e.cause }

func errorf(kind Kind, u *policy.URL, format string, args ...any) *Error {
	return &Error{Kind: kind, URL: u, Message: fmt.Sprintf(format, args...)}
}

func refused(u *policy.URL, cause error) *Error {
	refusal, ok := errors.AsType[*policy.Refusal](cause)
	if !ok {
		refusal = &policy.Refusal{Reason: cause.Error()}
	}
	return &Error{Kind: Refused, Message: refusal.Reason, URL: u, Refusal: refusal, cause: cause}
}

func unwritable(u *policy.URL, cause error) *Error {
	return &Error{Kind: ReceiptUnwritable, URL: u, cause: cause, Message: "nothing was sent, because the receipt cannot be written: " + cause.Error()}
}

// explain puts a failure to exchange bytes with u's server into plain words.
func explain(ctx context.Context, u *policy.URL, err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		placed := *known // one from Config.Dial has no URL
		placed.URL = cmp.Or(placed.URL, u)
		return &placed
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	e, host := &Error{Kind: Network, URL: u, cause: err}, u.Authority()
	dns, isDNS := errors.AsType[*net.DNSError](err)
	certificate, isCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, isNotTLS := errors.AsType[tls.RecordHeaderError](err)
	operation, isOperation := errors.AsType[*net.OpError](err)
	switch {
	case ctx.Err() != nil && errors.Is(err, context.DeadlineExceeded):
		e.Kind, e.Message = Timeout, host+" did not finish answering in time; --timeout allows longer"
	case ctx.Err() != nil:
		e.Message, e.abandoned = "the request to "+host+" was abandoned", true
	case isOperation && operation.Op == "remote error" && clientCertificateRemedy(operation.Err) != "":
		e.Message = fmt.Sprintf("%s ended the handshake with %q; %s", host, operation.Err, clientCertificateRemedy(operation.Err))
	case isDNS && dns.IsNotFound:
		e.Message = "there is no host named " + u.Host()
	case isDNS:
		e.Message = fmt.Sprintf("cannot look up %s: %s", u.Host(), dns.Err)
	case isCertificate:
		e.Message = fmt.Sprintf("the certificate of %s is not trusted: %.300v%s", host, certificate.Err, certificateRemedy(certificate.Err))
	case isNotTLS:
		e.Message = host + " does not speak TLS; try http:// in place of https://"
	case errors.Is(err, syscall.ECONNREFUSED):
		e.Message = host + " refused the connection; is the server running?"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		e.Message = host + " closed the connection before its answer was complete"
	default:
		cause := err.Error()
		if len(cause) > 300 { // what the server sent is left out whole, as a cut could halve a secret in it
			cause, _, _ = strings.Cut(cause, `"`)
			cause, _, _ = strings.Cut(cause, ": ")
		}
		e.Message = fmt.Sprintf("cannot fetch from %s: %.300s", host, strings.TrimSpace(cause))
	}
	return e
}

// certificateRemedy names the way out, since trusting another authority mends neither a date nor a name.
func certificateRemedy(err error) string {
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return "; if this machine's clock is right, the site needs a new certificate"
	}
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return "; use a name that the certificate is for"
	}
	return "; SSL_CERT_FILE can name a file of further authorities"
}

// clientCertificateRemedy reads a server's TLS alert, of which crypto/tls gives only the name.
func clientCertificateRemedy(alert error) string {
	switch name := alert.Error(); {
	case strings.Contains(name, "certificate required"):
		return "it wants a client certificate, which --client-cert FILE@HOST gives"
	case strings.Contains(name, "certificate"):
		return "it wants a client certificate that it trusts, which --client-cert FILE@HOST gives"
	case strings.Contains(name, "handshake failure"): // all that TLS 1.2 says of one that is missing
		return "if it wants a client certificate, --client-cert FILE@HOST gives one"
	}
	return ""
}
