package fetch

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"h5i.dev/h5i/broker/internal/credential"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/renderer/wire"
)

// Unauthorized is a 401 that h5i could not get past.
type Unauthorized struct {
	URL         *policy.URL
	Method      string
	Destination wire.Destination
	Cause       uint64
	Challenges  []*credential.Challenge
	Answered    bool // the origin's login was sent, and not accepted
}

// carried is the credentials that go with one hop. They are chosen by that hop's
// own origin and never enter its headers, so no redirect can take them along.
type carried struct {
	headers     http.Header
	login       *credential.Authenticator
	signs       bool // with login; settled as the hop is recorded, since a challenge may come in later
	certificate *credential.TLSIdentity
}

func (c carried) isEmpty() bool { return c.headers == nil && c.login == nil && c.certificate == nil }

func (c *Client) credentialsFor(h *hop) (with carried) {
	if h.preflight || h.Destination == policy.ForCertificate {
		return with
	}
	keyring, origin := c.config.Credentials, h.url.Origin()
	// A server that goes by a header expects no other site's page to be able to have it sent.
	isOpened := h.initiator != nil && h.initiator.SameOrigin(h.Top) && h.initiator.Origin() == keyring.Opened()
	isOwn := h.Destination == wire.ForDocument || !h.taintedOrigin && (isOpened || !h.cookieContext().CrossSite)
	if isOwn {
		with.headers = keyring.Headers(origin)
	}
	if isOwn || h.sendsCookies() {
		with.certificate = keyring.Certificate(origin)
	}
	if h.sendsCookies() && h.header.Get("Authorization") == "" {
		with.login = keyring.Login(origin)
	}
	return with
}

// secretsIn names those that a hop will carry, in what the page has put together and in its credentials.
func (c *Client) secretsIn(h *hop, header http.Header) []string {
	if c.config.Secrets.IsEmpty() {
		return nil
	}
	var sent []string
	for name, values := range header {
		sent = append(append(sent, name), values...)
	}
	names := c.config.Secrets.Carried(secret.Outgoing{URL: h.url, Headers: sent, Body: h.body})
	if h.carried.headers != nil {
		names = append(names, c.config.Credentials.HeaderSecrets(h.url.Origin())...)
	}
	if h.carried.signs {
		names = append(names, h.carried.login.Secret)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// sign adds the credentials to a request that is about to leave, and returns the challenge that it answers, if any.
func (c carried) sign(header http.Header, h *hop, body []byte) *credential.Challenge {
	for name, values := range c.headers {
		if name == "Cookie" {
			values = []string{strings.Join(slices.Concat(values, header.Values(name)), "; ")}
		}
		header[name] = values
	}
	if !c.signs {
		return nil
	}
	authorization, answered := c.login.Authorize(credential.Request{Method: h.method, Target: h.url.Path() + h.url.Query(), Body: body})
	if answered != nil {
		header.Set("Authorization", authorization)
	}
	return answered
}

// authenticate takes a hop through the gate, and through it again while a 401 leaves something to try.
func (c *Client) authenticate(ctx context.Context, h *hop) (*exchange, *Error) {
	if h.ruled.answer != nil {
		return c.takeAnswer(h)
	}
	for h.challenged = 0; ; h.challenged++ {
		x, err := c.pass(ctx, h)
		if err != nil || x.response == nil || x.response.StatusCode != http.StatusUnauthorized || h.preflight {
			return x, err
		}
		challenges := credential.ParseChallenges(x.response.Header.Values("WWW-Authenticate"))
		if login := h.carried.login; login != nil && login.Hear(challenges, x.answered, h.challenged) {
			x.retried = true
			(&body{ctx: ctx, client: c, exchange: x, source: x.response.Body}).discard()
			continue
		}
		c.config.Unauthorized(Unauthorized{
			URL: h.url, Method: h.method, Destination: h.Destination, Cause: h.Cause, Challenges: challenges, Answered: x.answered != nil,
		})
		return x, nil
	}
}
