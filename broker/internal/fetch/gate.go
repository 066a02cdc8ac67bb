package fetch

import (
	"context"
	"net/http"
	"net/http/httptrace"
	"slices"
	"sync/atomic"
	"time"

	"h5i.dev/h5i/broker/internal/credential"
	"h5i.dev/h5i/broker/internal/fetch/cache"
	"h5i.dev/h5i/broker/internal/fetch/pool"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/recording"
	"h5i.dev/h5i/broker/internal/secret"
)

// exchange is one recorded request and the head of its response.
type exchange struct {
	url     *policy.URL
	seq     uint64 // of the decision in the receipt
	started time.Time

	response *http.Response // from the network, or nil when the cache answered
	stored   *cache.Entry   // what the cache had, fresh or to be revalidated
	fresh    bool           // stored is the answer, and nothing was sent
	slot     cache.Slot     // where a response to it may be kept
	cookies  bool           // its Set-Cookie lines count

	answered *credential.Challenge // by its Authorization header
	sending  bool                  // some of it may have left
	retried  bool                  // another try takes its place

	capture *capture          // with --record
	played  *recording.Played // if a recording answers
	unheard *unheard
}

// gate is the one function that reaches the network. It decides, makes the
// decision durable, and only then resolves, dials and sends. It sends at most
// one request: a pool.Conn, unlike http.Client and http.Transport, neither
// follows a redirect nor tries again.
//
// retry is set after a failure for which the caller is to pass the hop through
// once more.
func (c *Client) gate(ctx context.Context, h *hop) (_ *exchange, retry retryReason, _ *Error) {
	// 1. Apply the policy, so that nobody is asked about, or waits for, what it refuses.
	grant, body, err := c.decide(h)
	if err != nil {
		return nil, "", c.recordRefusal(h, 0, err)
	}
	x := &exchange{url: h.url, started: time.Now(), cookies: h.sendsCookies() && !grant.AssetOnly, unheard: h.unheard}
	if c.config.Player != nil {
		return c.play(ctx, h, x) // which never reaches the network
	}
	h.carried = c.credentialsFor(h)
	header := c.headerFor(h, x.cookies)
	x.fresh = c.consultCache(h, x, header)
	attempt := h.attempt(x.fresh)
	h.noteSent(header)

	// 2. Wait: for a person if one must approve it, and then for room at the host. No bytes move.
	if err := c.config.Confirm(ctx, attempt); err != nil {
		return nil, "", c.holdBack(h, err)
	}
	var place *pool.Place
	var gaveUp error
	if !x.fresh && h.Cache != "only-if-cached" {
		place, gaveUp = c.awaitPlace(ctx, h)
		defer place.Leave()
		attempt.Cached = gaveUp != nil // nothing will be sent, so no budget is spent
	}

	// 3. Decide, now that it is about to leave, and record. That returns once the line is on disk.
	if err := c.config.Admit(ctx, attempt); err != nil {
		return nil, "", c.holdBack(h, err)
	}
	x.started = time.Now() // the wait is not the server's
	if x.seq, err = c.recordAllowed(h, header, x.fresh); err != nil {
		return nil, "", unwritable(h.url, err)
	}
	x.capture = c.capture(h, x.fresh)
	switch {
	case x.fresh:
		return x, "", nil
	case gaveUp != nil:
		return nil, "", c.fail(x, explain(ctx, h.url, gaveUp))
	case h.Cache == "only-if-cached":
		return nil, "", c.fail(x, errorf(Network, h.url, "the response is not in the cache"))
	}

	// 4. Resolve, and decide again. Only the addresses that pass are dialled.
	to, err := c.resolve(ctx, h.url)
	if err != nil {
		return nil, "", c.fail(x, explain(ctx, h.url, err))
	}
	var refusal *policy.Refusal
	if to.addresses, refusal = grant.Addresses(to.addresses, to.wasPublic); refusal != nil {
		return nil, "", c.overrule(h, x, refusal)
	}

	// 5. Connect. A lock may come during a look-up or a handshake, so ask again after each.
	if err := c.config.Carry(h.url, 0); err != nil {
		return nil, "", c.overrule(h, x, err)
	}
	conn, reused, err := c.connect(ctx, h, to, place)
	if err != nil {
		return nil, "", c.fail(x, explain(ctx, h.url, err))
	}
	if err := c.config.Carry(h.url, 0); err != nil {
		giveBack(conn, place)
		return nil, "", c.overrule(h, x, err)
	}

	// 6. Send.
	x.sending = true
	var wrote, answered atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		WroteHeaderField:     func(string, []string) { wrote.Store(true) },
		GotFirstResponseByte: func() { answered.Store(true) },
	})
	x.answered = h.carried.sign(header, h, body)
	request := newHTTPRequest(ctx, h, header, body, to)
	stopped := c.guardUpload(request, h.url)
	if x.response, err = conn.RoundTrip(request); err != nil {
		if refusal := stopped.Load(); refusal != nil {
			return nil, "", c.fail(x, refusal)
		}
		retry = c.whyRetry(ctx, h, err, progress{reused: reused, wrote: wrote.Load(), answered: answered.Load()})
		x.retried = retry != ""
		return nil, retry, c.fail(x, explain(ctx, h.url, err))
	}
	if x.retried = h.crossedTimeout(x.response, reused); x.retried {
		_ = x.response.Body.Close()
		return nil, foundClosed, c.fail(x, errorf(Network, h.url, "%s had given up the connection", h.url.Authority()))
	}
	return x, "", nil
}

// overrule records that an allowed hop is refused after all, before any of it was sent.
func (c *Client) overrule(h *hop, x *exchange, cause error) *Error {
	return c.fail(x, c.recordRefusal(h, x.seq, cause))
}

// giveBack gives up a connection on which nothing was sent.
func giveBack(conn pool.Conn, place *pool.Place) {
	if place == nil {
		_ = conn.Close()
		return
	}
	conn.Release()
}

func (h *hop) attempt(cached bool) Attempt {
	return Attempt{
		ID: h.ID, Method: h.method, URL: h.url, Destination: h.Destination, ContentType: h.header.Get("Content-Type"), Body: h.body,
		Cause: h.Cause, By: h.By, Fetch: h.serial,
		Preflight: h.preflight, Retry: h.retries+h.challenged > 0, Cached: cached, Waiter: h.Waiter,
	}
}

// decide applies every rule that needs no network, and has no effect. It
// returns the body as it is to be sent, with secrets in place of stand-ins.
func (c *Client) decide(h *hop) (policy.Grant, []byte, error) {
	if h.fault != nil {
		return policy.Grant{}, nil, h.fault
	}
	if refusal := h.checkURL(); refusal != nil {
		return policy.Grant{}, nil, refusal
	}
	grant, refusal := c.policy.Load().Decide(h.method, h.url, h.Destination)
	if refusal != nil {
		return policy.Grant{}, nil, refusal
	}
	chosen := []string{h.method, h.referrer}
	for name, values := range h.header {
		chosen = slices.Concat(chosen, []string{name}, values)
	}
	body, err := c.config.Secrets.Release(secret.Outgoing{
		URL: h.url, Headers: chosen, Body: h.body, ContentType: h.header.Get("Content-Type"), Charset: h.Charset,
	})
	return grant, body, err
}
