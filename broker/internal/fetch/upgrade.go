package fetch

import (
	"net/http"
	"strings"
	"time"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/renderer/wire"
)

// upgrade turns http into https, and ws into wss, where the page or the host has asked for that.
// It comes before the gate, which judges and records the URL that is really fetched.
func (c *Client) upgrade(h *hop) {
	h.upgraded = ""
	if h.fault != nil || !h.url.Network() || h.url.TLS() || h.Destination == policy.ForCertificate {
		return
	}
	_, isAddress := h.url.Addr()
	isDocument := h.Destination == wire.ForDocument
	switch {
	case h.UpgradeInsecure && !h.url.Trustworthy() && (!isDocument || h.method == http.MethodPost || h.staysOnHost()):
		h.upgraded = "the page has upgrade-insecure-requests"
	case h.Destination == wire.ForImage && h.Mode != cors && h.mixed() && !isAddress:
		h.upgraded = "it is an image on an https page"
	case c.hsts.Covers(h.url.Host(), time.Now()) && (isDocument || !h.mixed()): // mixed content is refused whatever has been heard
		h.upgraded = "the host has Strict-Transport-Security"
	default:
		return
	}
	scheme, rest, _ := strings.Cut(h.url.String(), ":")
	secure, err := policy.Parse(scheme + "s:" + rest)
	if err != nil {
		h.fault = policy.Refusef("the URL is too long to be made secure")
		return
	}
	h.url = secure
}

// staysOnHost reports whether a link leads to its page's own host. A page cannot know whether another has TLS.
func (h *hop) staysOnHost() bool { return h.initiator != nil && h.initiator.Host() == h.url.Host() }

// hearHSTS heeds a response's Strict-Transport-Security. As in Chromium, localhost is left out, since its ports are unrelated servers.
func (c *Client) hearHSTS(u *policy.URL, header http.Header) {
	value := header.Get("Strict-Transport-Security")
	if _, isAddress := u.Addr(); value != "" && u.TLS() && !isAddress && !u.Loopback() {
		c.hsts.Hear(u.Host(), value, time.Now())
	}
}
