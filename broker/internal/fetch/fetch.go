package fetch

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/renderer/wire"
)

// longPoll is the least time that script's own requests are given.
const longPoll = 5 * time.Minute

// Do fetches, and follows redirects. The caller must finish the Response with
// Bytes or Body.Close, before which ctx must not end. The error is an *Error.
func (c *Client) Do(ctx context.Context, request *Request) (*Response, error) {
	h := c.newHop(request)
	if h.Destination == wire.ForWebSocket {
		h.fault = policy.Refusef("a WebSocket cannot be fetched")
	}
	return c.do(ctx, h)
}

func (c *Client) do(ctx context.Context, h *hop) (*Response, error) {
	timeout := c.config.Timeout
	if h.Destination == wire.ForData {
		timeout = max(timeout, longPoll)
	}
	// One deadline covers the whole fetch, so a trickle fares no better than a stall.
	ctx, cancel := context.WithCancelCause(ctx)
	deadline := time.AfterFunc(timeout, func() { cancel(context.DeadlineExceeded) })
	release := func() { deadline.Stop(); cancel(nil) }
	response, err := c.mainFetch(ctx, h)
	if err != nil {
		release()
		err.Delivered = h.delivered
		if h.Tap != nil {
			h.Tap.Ended(err)
		}
		return nil, err
	}
	response.body.tapBody(h.Tap)
	if response.body.release = release; h.Stream && h.Destination == wire.ForData {
		deadline.Stop()
	}
	return response, nil
}

// mainFetch is the Fetch Standard's "main fetch" and "HTTP fetch", with their
// recursion for redirects as a loop.
func (c *Client) mainFetch(ctx context.Context, h *hop) (*Response, *Error) {
	for {
		c.upgrade(h)
		h.prepare()
		response, err := c.fetchChecked(ctx, h)
		if err != nil {
			return nil, err
		}
		if player := c.config.Player; player == nil || !player.IsLive {
			h.noteDelivery(response.Status)
		}
		if h.tainting == cors {
			if why := h.corsCheck(response.header); why != "" {
				return nil, response.reject(why)
			}
		}
		redirect := isRedirect(response.Status)
		switch {
		case redirect && h.Redirect == "error":
			return nil, response.reject("the server redirected a request that forbids redirects")
		case redirect && h.Redirect == "manual":
			response.withhold(opaqueRedirect)
			return response, nil
		case !redirect || response.header.Get("Location") == "":
			return response, h.deliver(response)
		case h.redirects >= c.config.MaxRedirects:
			return nil, response.reject(fmt.Sprintf("%s redirected more than %d times; it may be a loop", h.url.Authority(), c.config.MaxRedirects))
		}
		if why := h.followRedirect(response); why != "" {
			return nil, response.reject(why)
		}
		response.body.discard()
	}
}

// fetchChecked makes one hop, after its preflight if it needs one.
func (c *Client) fetchChecked(ctx context.Context, h *hop) (*Response, *Error) {
	if h.Tap != nil {
		return c.fetchTapped(ctx, h)
	}
	if err := c.preflightIfNeeded(ctx, h); err != nil {
		return nil, err
	}
	return c.fetchHop(ctx, h)
}

// noteDelivery keeps a later failure from reading as that of a request that changes things, which invites sending it twice.
func (h *hop) noteDelivery(status int) {
	if !isSafe(h.method) && h.ruled.answer == nil {
		h.delivered = fmt.Sprintf("the %.20s to %s was delivered, and answered with %d, so do not repeat it unchecked. After that: ",
			h.method, h.url.Authority(), status)
	}
}

// prepare settles what depends on the hop's URL.
func (h *hop) prepare() {
	if h.fault != nil {
		return
	}
	h.referrer = determineReferrer(h.referrer, h.ReferrerPolicy, h.url)
	h.widenFetchSite()
	switch {
	case h.Mode == navigate || h.Mode == socketMode || h.tainting == basic && h.url.SameOrigin(h.initiator):
	case h.Destination == policy.ForCertificate: // no page sees it
	case h.Mode == sameOrigin:
		h.fault = policy.Refusef("the request has mode same-origin, and %s is another origin", h.url.Origin())
	case h.Mode == noCORS && h.Redirect != "follow":
		h.fault = policy.Refusef("a no-cors request to another origin must follow redirects")
	case h.Mode == noCORS:
		h.tainting = opaque
	default:
		h.tainting = cors
	}
}

func isRead(method string) bool { return method == "GET" || method == "HEAD" }

func isRedirect(status int) bool {
	return slices.Contains([]int{301, 302, 303, 307, 308}, status)
}

// followRedirect is "HTTP-redirect fetch". It turns the hop into the next one,
// or says why there is none. The gate judges the new URL like any other.
func (h *hop) followRedirect(response *Response) string {
	locations := slices.Compact(slices.Clone(response.header.Values("Location")))
	next, err := h.url.Resolve(escapeHighBytes(locations[0]))
	if err == nil && next.Fragment() == "" && h.url.Fragment() != "" {
		next, err = next.Resolve(h.url.Fragment())
	}
	if err != nil || len(locations) > 1 {
		return h.url.Authority() + " redirected to something that is not one valid URL"
	}
	status := response.Status
	if status == http.StatusSeeOther && !isRead(h.method) || status < http.StatusSeeOther && h.method == "POST" {
		h.method, h.body = "GET", nil
		for _, name := range []string{"Content-Encoding", "Content-Language", "Content-Location", "Content-Type"} {
			h.header.Del(name)
		}
	}
	if !next.SameOrigin(h.url) {
		h.header.Del("Authorization")
		h.taintedOrigin = h.taintedOrigin || !h.url.SameOrigin(h.initiator)
	}
	h.ReferrerPolicy = cmp.Or(parseReferrerPolicy(response.header), h.ReferrerPolicy)
	h.visited = append(h.visited, h.url.WithoutFragment())
	h.url, h.previous = next, response.Seq
	h.redirects++
	return ""
}

// escapeHighBytes keeps a Location's bytes as they came, whatever their charset.
func escapeHighBytes(location string) string {
	var out []byte
	for _, b := range []byte(location) {
		if b < 0x80 {
			out = append(out, b)
		} else {
			out = fmt.Appendf(out, "%%%02X", b)
		}
	}
	return string(out)
}
