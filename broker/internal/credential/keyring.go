package credential

import (
	"crypto/tls"
	"net/http"
	"slices"
	"strings"

	"h5i.dev/h5i/broker/internal/secret"
)

// Keyring is a List in use. It is safe for concurrent use, and its zero value holds nothing.
type Keyring struct {
	opened       string
	headers      map[string]http.Header // by origin, as are the others
	secrets      map[string][]string    // the names of those in headers
	logins       map[string]*Authenticator
	certificates map[string]*TLSIdentity
}

// TLSIdentity is a client certificate. It has TLS sessions of its own, since resuming one shows the certificate again.
type TLSIdentity struct {
	pair     tls.Certificate
	sessions tls.ClientSessionCache
}

// Open makes a loaded list ready to send, and has the vault watch for every form in which it is sent.
func Open(list List, vault *secret.Vault) (*Keyring, error) {
	k := &Keyring{
		opened: list.Opened, headers: map[string]http.Header{}, logins: map[string]*Authenticator{}, certificates: map[string]*TLSIdentity{},
		secrets: map[string][]string{},
	}
	for _, login := range list.Logins {
		k.logins[login.Origin] = newAuthenticator(login, list.Secrets[login.Secret], vault)
	}
	for _, header := range list.Headers {
		if k.headers[header.Origin] == nil {
			k.headers[header.Origin] = http.Header{}
		}
		k.headers[header.Origin].Add(header.Name, secret.Expand(header.Value, list.Secrets))
		for _, name := range secret.Names(header.Value) {
			vault.Watch(name, list.Secrets[name], header.Origin)
			k.secrets[header.Origin] = append(k.secrets[header.Origin], name)
		}
		for _, literal := range header.literalSecrets() {
			vault.Watch(header.Name, literal, header.Origin)
			k.secrets[header.Origin] = append(k.secrets[header.Origin], header.Name)
		}
	}
	for _, certificate := range list.Certificates {
		pair, err := tls.X509KeyPair(certificate.PEM, certificate.PEM)
		if err != nil {
			return nil, err
		}
		k.certificates[certificate.Origin] = &TLSIdentity{pair, tls.NewLRUClientSessionCache(0)}
	}
	return k, nil
}

// literalSecrets returns the parts of a value, given as it is, that look like a credential.
// To mask every value would blot out ordinary words, such as "staging".
func (h Header) literalSecrets() (parts []string) {
	const shortest, shortestToken = 6, 20
	if len(secret.Names(h.Value)) > 0 {
		return nil
	}
	name := strings.ToLower(h.Name)
	isTelling := slices.ContainsFunc(strings.Fields("auth cookie token key secret pass session signature jwt credential"),
		func(word string) bool { return strings.Contains(name, word) })
	for _, part := range h.valueParts() {
		isToken := len(part) >= shortestToken && strings.ContainsAny(part, "0123456789") && !strings.ContainsAny(part, " .:")
		if isToken || isTelling && len(part) >= shortest {
			parts = append(parts, part)
		}
	}
	return parts
}

// valueParts leaves out what is only the frame of a value: a scheme such as Bearer, or the names of cookies.
func (h Header) valueParts() (parts []string) {
	if _, token, hasScheme := strings.Cut(h.Value, " "); hasScheme && strings.HasSuffix(h.Name, "Authorization") {
		return []string{strings.TrimSpace(token)}
	}
	if h.Name != "Cookie" {
		return []string{h.Value}
	}
	for pair := range strings.SplitSeq(h.Value, ";") {
		_, value, _ := strings.Cut(pair, "=")
		parts = append(parts, strings.TrimSpace(value))
	}
	return parts
}

// Opened returns List.Opened.
func (k *Keyring) Opened() string { return k.opened }

// Headers returns those for an origin, which must not be changed, or nil.
func (k *Keyring) Headers(origin string) http.Header { return k.headers[origin] }

// HeaderSecrets names the secrets in an origin's headers. One that was given as it is has its header's name.
func (k *Keyring) HeaderSecrets(origin string) []string { return k.secrets[origin] }

// Login returns the one for an origin, or nil.
func (k *Keyring) Login(origin string) *Authenticator { return k.logins[origin] }

// Certificate returns the one for an origin, or nil.
func (k *Keyring) Certificate(origin string) *TLSIdentity { return k.certificates[origin] }

// Present has a connection show the certificate when its server asks for one.
func (t *TLSIdentity) Present(config *tls.Config) {
	config.ClientSessionCache = t.sessions
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &t.pair, nil }
}
