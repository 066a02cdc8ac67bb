package fetch

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
)

// Log is the session's receipt. What it is given holds no cookie, secret,
// password or body. Its methods are called concurrently.
type Log interface {
	// Decided appends a decision, and returns its seq once it is on disk.
	Decided(Decision) (seq uint64, err error)
	// Ended appends an outcome. It need not wait for the disk.
	Ended(Outcome)
	// Messaged appends a WebSocket message, and for one that is to be sent
	// returns once it is on disk.
	Messaged(Message) error
}

// Decision allows or refuses one hop.
type Decision struct {
	Method      string
	URL         string
	Destination wire.Destination
	Cause       uint64 // the seq of the verb that hears of it
	By          wire.Cause
	Fetch       uint64        // is shared by the hops of one fetch
	Secrets     receipt.Names // the names of those that it carries
	Allowed     bool
	Reason      string // for a refusal, or for a hop that no page asked for as such
	Flag        string // that would have admitted it
	Cached      bool   // the cache answers, and nothing is sent
	Played      bool   // a recording answers, and nothing is sent
	BodySize    int
	Redirect    uint64 // the seq of the hop that redirected here
	Overrules   uint64 // the seq of the hop's first decision, when it is refused after all
}

// Outcome is how an allowed hop ended.
type Outcome struct {
	Request   uint64 // the seq of its Decision
	Status    int    // 0 if there was no response
	Type      string // the media type
	Size      int64  // of the body, as far as it was read, after decoding
	Duration  time.Duration
	Error     string
	Unsent    bool // it failed before any of it had left
	Abandoned bool // it was no longer wanted
	Retried   bool // another try takes its place, so it is no failure

	RetryAfter string // the response's header, which is for the verb's answer and not for the receipt
}

// Message is one WebSocket message.
type Message struct {
	Request uint64 // the seq of the handshake's Decision
	Cause   uint64
	Actor   string // as in wire.Cause
	Secrets receipt.Names
	Sent    bool // and not received
	Size    int
	Binary  bool
	Refusal string // why it was not sent
}

// maxRefusedURL bounds the record of a URL that went nowhere.
const maxRefusedURL = 2048

func (c *Client) decisionFor(h *hop) Decision {
	scrub := c.config.Secrets.ScrubRecord
	d := Decision{
		Method: scrub(h.method), Destination: h.Destination, BodySize: len(h.body), Redirect: h.previous,
		Cause: h.Cause, By: h.By, Fetch: h.serial,
	}
	if h.url != nil {
		d.URL = scrub(h.url.Public())
	} else {
		d.URL = scrub(h.URL)
	}
	return d
}

func (c *Client) recordAllowed(h *hop, header http.Header, cached bool) (uint64, error) {
	d := c.decisionFor(h)
	d.Allowed, d.Cached = true, cached
	h.carried.signs = h.carried.login.IsChallenged()
	if !cached {
		d.Secrets = receipt.NamesOf(c.secretsIn(h, header))
	}
	switch {
	case h.retries > 0:
		d.Reason = "retry, as " + string(h.retryReason)
	case h.challenged > 0:
		d.Reason = "retry with --http-auth, as the server had answered 401"
	case h.preflight:
		d.Reason = "CORS preflight"
	case h.Destination == policy.ForCertificate:
		d.Reason = "an intermediate certificate that a server left out"
	case h.ruled.was != "":
		d.Reason = fmt.Sprintf("rewritten by the client from %.2048s", c.config.Secrets.ScrubRecord(h.ruled.was))
	case h.upgraded != "":
		d.Reason = "made secure, as " + h.upgraded
	}
	return c.config.Log.Decided(d)
}

// recordRefusal returns the refusal as an Error, or the failure to record it.
func (c *Client) recordRefusal(h *hop, overrules uint64, cause error) *Error {
	_, failure := c.recordRefusalAt(h, overrules, cause)
	return failure
}

// recordRefusalAt also returns the record's seq, or 0.
func (c *Client) recordRefusalAt(h *hop, overrules uint64, cause error) (uint64, *Error) {
	failure, d := refused(h.url, cause), c.decisionFor(h)
	d.Overrules = overrules
	d.Reason, d.Flag = c.config.Secrets.ScrubRecord(failure.Message), c.config.Secrets.Scrub(failure.Refusal.Flag)
	if len(d.URL) > maxRefusedURL {
		d.URL = fmt.Sprintf("%s… (%d bytes)", strings.ToValidUTF8(d.URL[:maxRefusedURL], ""), len(d.URL))
	}
	seq, err := c.config.Log.Decided(d)
	if err != nil {
		return 0, unwritable(h.url, err)
	}
	c.config.Refused(d, failure.Refusal)
	return seq, failure
}

func (c *Client) recordOutcome(x *exchange, size int64, failure *Error) {
	outcome := Outcome{Request: x.seq, Size: size, Duration: time.Since(x.started), Retried: x.retried}
	if x.response != nil {
		outcome.Status, outcome.Type = x.response.StatusCode, essence(x.response.Header)
		outcome.RetryAfter = x.response.Header.Get("Retry-After")
	} else if x.stored != nil && x.fresh {
		outcome.Status, outcome.Type = x.stored.Status, essence(x.stored.Header)
	}
	outcome.Type = fmt.Sprintf("%.100s", c.config.Secrets.Scrub(outcome.Type))
	if failure != nil {
		outcome.Error = c.config.Secrets.ScrubRecord(failure.Message)
		outcome.Abandoned, outcome.Unsent = failure.abandoned, !x.sending && outcome.Status == 0
	}
	c.config.Log.Ended(outcome)
	x.conclude(failure)
}

// fail records that an allowed hop got no response.
func (c *Client) fail(x *exchange, failure *Error) *Error {
	c.recordOutcome(x, 0, failure)
	return failure
}
