package fetch

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"h5i.dev/h5i/broker/internal/fetch/cache"
	"h5i.dev/h5i/renderer/wire"
)

// consultCache reports whether a stored response answers the hop. If there is
// only a stale one, it makes the request conditional.
func (c *Client) consultCache(h *hop, x *exchange, header http.Header) (fresh bool) {
	// The page that sets one of these wants the server's own answer.
	ownCaching := slices.ContainsFunc(
		[]string{"If-Modified-Since", "If-None-Match", "If-Unmodified-Since", "If-Match", "If-Range", "Range"},
		func(name string) bool { return h.header.Get(name) != "" })
	if h.method != "GET" || h.Cache == "no-store" || ownCaching || strings.Contains(h.header.Get("Cache-Control"), "no-store") {
		return false
	}
	// One site cannot learn from the cache what another loaded, nor a request
	// without cookies or credentials get what one with them did.
	top := h.Top
	if top == nil || h.Destination == wire.ForDocument {
		top = h.url
	}
	x.slot = cache.Slot{URL: h.url.WithoutFragment(), Partition: top.Site(), Header: header.Clone()}
	if x.cookies {
		x.slot.Partition += " cookies"
	}
	if with := h.carried; !with.isEmpty() {
		x.slot.Partition += fmt.Sprint(" credentials ", with.headers != nil, with.login != nil, with.certificate != nil)
	}
	// A redirect that leads back to itself has set a cookie on the way, or has been turned round since it was stored.
	if h.Cache == "reload" || h.challenged > 0 || slices.Contains(h.visited, x.slot.URL) {
		return false
	}
	if x.stored = c.cache.Find(x.slot); x.stored == nil {
		return false
	}
	if h.Cache == "force-cache" || h.Cache == "only-if-cached" || h.Cache == "default" && x.stored.Fresh(header, x.started) {
		return true
	}
	x.stored.AddValidators(header)
	return false
}

// fetchHop is "HTTP-network-or-cache fetch": one response, from wherever the
// gate found it.
func (c *Client) fetchHop(ctx context.Context, h *hop) (*Response, *Error) {
	x, err := c.authenticate(ctx, h)
	if err != nil {
		return nil, err
	}
	limit := min(c.config.MaxBody, cmp.Or(h.MaxBody, c.config.MaxBody))
	b := &body{ctx: ctx, client: c, exchange: x, limit: limit, left: limit, length: -1}
	response := &Response{
		URL: h.url, Redirected: h.redirects > 0, Method: h.method, Referrer: h.referrer,
		Type: h.tainting, Seq: x.seq, Body: b, body: b,
	}
	stored, network := x.stored, x.response
	if network != nil && stored != nil && network.StatusCode == http.StatusNotModified {
		_ = network.Body.Close()
		freshened := stored.Freshened(network.Header)
		c.cache.Put(x.slot, freshened, x.started)
		stored, network = &freshened, nil
	}
	if network == nil {
		response.Status, response.StatusText, response.header, response.Cached = stored.Status, stored.StatusText, stored.Header, true
		b.source, b.length = io.NopCloser(bytes.NewReader(stored.Body)), int64(len(stored.Body))
		x.capture.answer(stored.Status, stored.StatusText, stored.Header, b.length)
		return response, nil
	}

	response.Status, response.header = network.StatusCode, network.Header
	if network.ProtoMajor == 1 {
		_, response.StatusText, _ = strings.Cut(network.Status, " ")
	}
	b.source = network.Body
	if x.played == nil { // a recording has it decoded
		b.codings = codingsOf(network.Header)
	}
	if len(b.codings) == 0 && h.method != "HEAD" {
		b.length = network.ContentLength
	}
	x.capture.answer(response.Status, response.StatusText, network.Header, b.length)
	if !isSafe(h.method) && response.Status < 400 {
		c.cache.Invalidate(h.url.WithoutFragment())
		for _, name := range []string{"Location", "Content-Location"} {
			if changed, err := h.url.Resolve(network.Header.Get(name)); err == nil && changed.SameOrigin(h.url) {
				c.cache.Invalidate(changed.WithoutFragment())
			}
		}
	}
	if x.slot.URL != "" && cache.Storable(response.Status, network.Header) {
		b.entry = &cache.Entry{Status: response.Status, StatusText: response.StatusText, Header: network.Header}
	} else if x.slot.URL != "" {
		c.cache.Invalidate(x.slot.URL)
	}
	return response, nil
}
