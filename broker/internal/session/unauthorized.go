package session

import (
	"net/http"
	"slices"

	"h5i.dev/h5i/broker/internal/credential"
	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/fetch"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

// unauthorized tells the verb that met a 401 which flag gets past it.
func (s *Session) unauthorized(refusal fetch.Unauthorized) {
	if text := s.explainUnauthorized(refusal); text != "" {
		s.feed.Publish(refusal.Cause, feed.Noted{Text: s.clean.Line(text)})
	}
}

func (s *Session) explainUnauthorized(refusal fetch.Unauthorized) string {
	origin, isPage := refusal.URL.Origin(), refusal.Destination == wire.ForDocument
	address := origin + "/"
	if isPage && refusal.Method == http.MethodGet {
		address = s.clean.URL(refusal.URL)
	} else if here := s.desk.page().Address; s.plan.Lasts() && here != "" {
		address = here
	}
	offers := func(scheme string) bool {
		return slices.ContainsFunc(refusal.Challenges, func(c *credential.Challenge) bool { return c.Scheme == scheme })
	}
	takesLogin := credential.Answerable(refusal.Challenges) != nil
	switch {
	case takesLogin && refusal.Answered:
		return origin + " did not accept the user name and password of --http-auth"
	case takesLogin && s.keyring.Login(origin) != nil:
		return origin + " asks for a password, but --http-auth does not go with " +
			"a request that omits credentials or has its own Authorization"
	case takesLogin:
		way := s.plan.Hints().Supply(address, []string{verb.ArgHTTPAuth.Label(), "USER:PASS@" + origin})
		return origin + " asks for a user name and password, which --http-auth gives, with the password in H5I_SECRET_PASS" + way
	case !isPage || refusal.Method != http.MethodGet:
		return "" // pages meet these all the time, as when nobody is logged in yet
	case s.keyring.Headers(origin) != nil:
		return origin + " did not accept what --header gave it"
	case offers("bearer"):
		way := s.plan.Hints().Supply(address, []string{verb.ArgHeader.Label(), "Authorization@" + origin + ": Bearer $H5I_SECRET_TOKEN"})
		return origin + " asks for a token, which --header gives, with the token in H5I_SECRET_TOKEN" + way
	case len(refusal.Challenges) > 0:
		return origin + " asks for a kind of authentication that h5i lacks; " +
			"--http-auth answers Basic and Digest, and --header sends a token"
	}
	return origin + " wants a login, and does not say how: " +
		"if the page has no form, try --header for a token, or --identity for saved cookies"
}
