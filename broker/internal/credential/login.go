package credential

import (
	"crypto/rand"
	"encoding/base64"
	"sync"

	"golang.org/x/text/unicode/norm"

	"h5i.dev/h5i/broker/internal/secret"
)

// Authenticator answers one origin's challenges. It sends nothing until there has been one,
// and from then on answers it with every request, which saves a round trip for each.
type Authenticator struct {
	Secret string // the password's name

	user, password string
	salt           string // starts each client nonce

	mu        sync.Mutex
	challenge *Challenge
	cnonce    string
	count     uint32 // of the requests that have answered the challenge
}

// Request is what an Authorization header may depend on.
type Request struct {
	Method, Target string
	Body           []byte
}

func newAuthenticator(login Login, password string, vault *secret.Vault) *Authenticator {
	// Both RFCs ask for this form of UTF-8 when they name a charset, and browsers send UTF-8 without that too.
	a := &Authenticator{Secret: login.Secret, user: norm.NFC.String(login.User), password: norm.NFC.String(password), salt: rand.Text()}
	// A server may echo the header. Without the client nonce, a digest is no way to test guesses at the password.
	for _, form := range []string{password, a.password, a.basicToken(), a.salt} {
		vault.Watch(login.Secret, form, login.Origin)
	}
	return a
}

func (a *Authenticator) basicToken() string {
	return base64.StdEncoding.EncodeToString([]byte(a.user + ":" + a.password))
}

// IsChallenged reports whether Authorize has something to answer. a may be nil.
func (a *Authenticator) IsChallenged() bool {
	if a == nil {
		return false
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.challenge != nil
}

// Authorize returns a request's Authorization header and the challenge that it answers, or nothing.
func (a *Authenticator) Authorize(request Request) (header string, answered *Challenge) {
	a.mu.Lock()
	a.count++
	challenge, cnonce, count := a.challenge, a.cnonce, a.count
	a.mu.Unlock()
	switch {
	case challenge == nil:
		return "", nil
	case challenge.Scheme == "basic":
		return "Basic " + a.basicToken(), challenge
	}
	return challenge.digest(a.user, a.password, cnonce, count, request), challenge
}

// Hear takes in the challenges of a 401, and reports whether another try could fare better. answered
// is what the request answered, if anything, and tries counts the 401s that it has had before.
func (a *Authenticator) Hear(challenges []*Challenge, answered *Challenge, tries int) (again bool) {
	const mostTries = 3
	next := Answerable(challenges)
	if next == nil {
		return false
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	// Requests that were sent together may all bring the same nonce, whose count must go on.
	if a.challenge == nil || a.challenge.params["nonce"] != next.params["nonce"] {
		a.cnonce, a.count = a.salt+rand.Text()[:8], 0
	}
	a.challenge = next
	switch {
	case answered == nil:
		return tries == 0
	case next.Scheme == "basic":
		return tries == 0 && answered.Scheme != "basic"
	}
	// An answer to an earlier request's challenge may be out of date, and not every server says so.
	return tries == 0 || tries < mostTries && next.isTrue("stale")
}
