package fetch

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"h5i.dev/h5i/broker/internal/policy"
)

// retryReason is why a hop passes the gate once more, in the words of its record. It is empty if the hop does not.
type retryReason string

const (
	foundClosed  retryReason = "the server had closed the connection"
	notProcessed retryReason = "the server said that it had not processed the request"
	wantsHTTP1   retryReason = "the server asked for HTTP/1.1"
)

const (
	maxRetries = 2
	// A server that ends each connection after a few requests turns some away several times over.
	maxUnprocessed = 6
	retryPause     = 20 * time.Millisecond
)

// pass takes a hop through the gate, and through it again while the server cannot have acted on it.
func (c *Client) pass(ctx context.Context, h *hop) (*exchange, *Error) {
	for h.retries = 0; ; h.retries++ {
		x, again, err := c.gate(ctx, h)
		if err == nil && x.response != nil {
			c.remember(h, x)
		}
		if again == "" {
			return x, err
		}
		h.retryReason = again
		select {
		case <-time.After(retryPause * time.Duration(1<<h.retries-1)):
		case <-ctx.Done(): // which the gate then records
		}
	}
}

// remember takes in what a response asks of later requests.
func (c *Client) remember(h *hop, x *exchange) {
	if x.cookies {
		c.config.Jar.Store(h.url, x.response.Header.Values("Set-Cookie"), h.cookieContext())
	}
	c.hearHSTS(h.url, x.response.Header)
}

// progress is how far a request got before it failed.
type progress struct {
	reused   bool // its connection had been open before
	wrote    bool
	answered bool
}

// whyRetry judges a failure. A request that changes things is never repeated if the server might have acted on it.
func (c *Client) whyRetry(ctx context.Context, h *hop, err error, got progress) retryReason {
	unprocessed, http1Only := readHTTP2Failure(err)
	if http1Only {
		c.http1Only.Store(h.url.Origin(), true)
	}
	switch {
	case ctx.Err() != nil || got.answered || h.retries >= maxUnprocessed:
		return ""
	case http1Only && (unprocessed || isSafe(h.method)):
		return wantsHTTP1
	case unprocessed:
		return notProcessed
	case h.retries < maxRetries && (!got.wrote || got.reused && isSafe(h.method)): // a server may close an idle connection at any moment
		return foundClosed
	}
	return ""
}

// crossedTimeout reports whether a 408 is a server's farewell to an idle connection, which was on its way as the request left.
func (h *hop) crossedTimeout(response *http.Response, reused bool) bool {
	return response.StatusCode == http.StatusRequestTimeout && response.ProtoMajor == 1 && reused && isSafe(h.method) && h.retries < maxRetries
}

func (c *Client) needsHTTP1(u *policy.URL) bool {
	_, found := c.http1Only.Load(u.Origin())
	return found
}

// streamError has the shape of net/http's own, which it is filled from.
type streamError struct {
	StreamID uint32
	Code     uint32
	Cause    error
}

func (streamError) Error() string { return "stream error" }

// The error codes of RFC 9113, section 7.
const (
	refusedStream  = 0x7
	http11Required = 0xd
)

// readHTTP2Failure finds what a server has said with RST_STREAM or GOAWAY (RFC 9113, section 8.7).
// Of a GOAWAY net/http gives only words, and the tests hold it to these.
func readHTTP2Failure(err error) (unprocessed, http1Only bool) {
	if reset, ok := errors.AsType[streamError](err); ok {
		return reset.Code == refusedStream || reset.Code == http11Required, reset.Code == http11Required
	}
	text, _, _ := strings.Cut(err.Error(), ", debug=") // the rest is the server's
	if !strings.HasPrefix(text, "http2: ") {
		return false, false
	}
	// It says "received" of a stream that is past the last one which the GOAWAY names.
	return strings.HasPrefix(text, "http2: Transport received ") && strings.Contains(text, "GOAWAY"), strings.HasSuffix(text, "HTTP_1_1_REQUIRED")
}
