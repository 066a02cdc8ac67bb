// Package credential is what the broker itself shows a server to be let in: a login for HTTP
// authentication, extra headers, and a client certificate. Each belongs to one origin.
package credential

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/broker/internal/verb"
)

// Withheld stands for a header's value wherever its flag is shown.
const Withheld = "[withheld]"

// List is the credentials of a session. Parse fills in what the flags say, and Load the rest.
type List struct {
	Logins       []Login
	Headers      []Header
	Certificates []Certificate
	// Opened is the origin that the user opened, whose pages may have a header sent to another site.
	Opened string
	// Secrets holds the values of those that the logins and headers name.
	Secrets map[string]string
}

// Login is one --http-auth.
type Login struct{ User, Secret, Origin string }

// Header is one --header. Its Value may refer to secrets.
type Header struct{ Name, Value, Origin string }

// Certificate is one --client-cert.
type Certificate struct {
	Path, Origin string
	PEM          []byte
}

// String returns the login as its flag takes it.
func (l Login) String() string { return l.User + ":" + l.Secret + "@" + l.Origin }

// String returns the certificate as its flag takes it.
func (c Certificate) String() string { return c.Path + "@" + c.Origin }

// String returns the header as its flag takes it. A value that names no secret may be one, and is withheld.
func (h Header) String() string {
	value := h.Value
	if len(secret.Names(value)) == 0 {
		value = Withheld
	}
	return h.Name + "@" + h.Origin + ": " + value
}

// Parse reads the flags. One that names no host is for the origin of opened. No error repeats a value.
func Parse(args verb.Values, opened []*policy.URL) (list List, err error) {
	if len(opened) > 0 {
		list.Opened = opened[0].Origin()
	}
	if list.Logins, err = parseEach(args.List(verb.ArgHTTPAuth), opened, parseLogin); err != nil {
		return list, err
	}
	if list.Headers, err = parseEach(args.List(verb.ArgHeader), opened, parseHeader); err != nil {
		return list, err
	}
	if list.Certificates, err = parseEach(args.List(verb.ArgClientCert), opened, parseCertificate); err != nil {
		return list, err
	}
	return list, list.checkRivals()
}

func parseEach[T any](flags []string, opened []*policy.URL, parse func(string, []*policy.URL) (T, error)) (all []T, _ error) {
	for _, flag := range flags {
		one, err := parse(flag, opened)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, nil
}

// originFor returns the origin that a flag is for: its host, or else the one origin that is opened.
func originFor(flag verb.Arg, host string, hasHost bool, opened []*policy.URL) (string, error) {
	if hasHost {
		origin, ok := secret.ParseOrigin(host, opened...)
		if !ok {
			return "", fmt.Errorf("in %s, @ must be followed by one host or origin, such as example.com or http://intranet:8080", flag.Label())
		}
		return origin, nil
	}
	isElsewhere := func(u *policy.URL) bool { return !u.HTTP() || !u.SameOrigin(opened[0]) }
	if len(opened) == 0 || slices.ContainsFunc(opened, isElsewhere) {
		form := strings.NewReplacer("[", "", "]", "").Replace(flag.Placeholder)
		return "", fmt.Errorf("%s needs its host here, since it is not one origin that is opened: use %[1]s %s", flag.Label(), form)
	}
	return opened[0].Origin(), nil
}

func parseLogin(flag string, opened []*policy.URL) (login Login, err error) {
	user, rest, _ := strings.Cut(flag, ":")
	name, host, hasHost := strings.Cut(strings.TrimSpace(rest), "@")
	login = Login{User: user, Secret: strings.TrimPrefix(strings.TrimPrefix(name, "$"), secret.EnvPrefix)}
	if !secret.ValidName(login.Secret) || strings.ContainsFunc(user, isControl) {
		return login, errLoginForm
	}
	login.Origin, err = originFor(verb.ArgHTTPAuth, host, hasHost, opened)
	return login, err
}

var errLoginForm = errors.New("--http-auth takes USER:NAME or USER:NAME@HOST, and never the password itself: " +
	"put that in the environment variable " + secret.EnvPrefix + "NAME")

func isControl(char rune) bool { return char < ' ' || char == 0x7f }

func parseHeader(flag string, opened []*policy.URL) (header Header, err error) {
	name, value, hasValue := strings.Cut(flag, ":")
	if strings.Contains(name, "@") { // a host has colons of its own
		name, value, hasValue = strings.Cut(flag, ": ")
	}
	name, host, hasHost := strings.Cut(strings.TrimSpace(name), "@")
	header = Header{Name: http.CanonicalHeaderKey(name), Value: strings.TrimSpace(value)}
	switch {
	case !hasValue || !httpguts.ValidHeaderFieldName(name):
		return header, errors.New("--header takes 'Name: value' or 'Name@HOST: value'")
	case isTransportHeader(strings.ToLower(name)):
		return header, fmt.Errorf("--header cannot set %s, which belongs to the connection", header.Name)
	case header.Value == "":
		return header, fmt.Errorf("--header %s has no value; to use a secret, put the flag's value in single quotes", header.Name)
	case header.Value == Withheld:
		return header, fmt.Errorf("--header %s needs its value in place of %s, since h5i never shows one", header.Name, Withheld)
	case strings.Contains(header.Value, secret.CodePrefix):
		return header, fmt.Errorf("--header %s cannot hold a one-time code, which only type enters", header.Name)
	}
	header.Origin, err = originFor(verb.ArgHeader, host, hasHost, opened)
	return header, err
}

func isTransportHeader(name string) bool {
	const names = "host connection content-length transfer-encoding accept-encoding upgrade te trailer keep-alive expect"
	return slices.Contains(strings.Fields(names), name) || strings.HasPrefix(name, "proxy-") || strings.HasPrefix(name, "sec-websocket-")
}

func parseCertificate(flag string, opened []*policy.URL) (certificate Certificate, err error) {
	path, host := flag, ""
	at := strings.LastIndexByte(flag, '@')
	_, missing := os.Stat(flag) // a file's own name may have an @
	hasHost := at >= 0 && missing != nil
	if hasHost {
		path, host = flag[:at], flag[at+1:]
	}
	if !strings.Contains(host, "://") {
		host = "https://" + host
	}
	if certificate.Origin, err = originFor(verb.ArgClientCert, host, hasHost, opened); err != nil {
		return certificate, err
	}
	if !strings.HasPrefix(certificate.Origin, "https:") {
		return certificate, fmt.Errorf("--client-cert is for an https origin, and %s is none; name one with FILE@HOST", certificate.Origin)
	}
	certificate.Path, err = filepath.Abs(path)
	return certificate, err
}

// checkRivals refuses two credentials of which only one could be sent.
func (l List) checkRivals() error {
	var claims []string
	for _, login := range l.Logins {
		claims = append(claims, "--http-auth or Authorization header for "+login.Origin)
	}
	for _, header := range l.Headers {
		if header.Name == "Authorization" {
			claims = append(claims, "--http-auth or Authorization header for "+header.Origin)
		}
	}
	for _, certificate := range l.Certificates {
		claims = append(claims, "--client-cert for "+certificate.Origin)
	}
	for i, claim := range claims {
		if slices.Contains(claims[:i], claim) {
			return fmt.Errorf("there can be only one %s", claim)
		}
	}
	return nil
}

// Words returns the flags as they may be shown. Each names its origin, so it means the same beside any URL.
func (l List) Words() (words []string) {
	for _, login := range l.Logins {
		words = append(words, verb.ArgHTTPAuth.Label(), login.String())
	}
	for _, header := range l.Headers {
		words = append(words, verb.ArgHeader.Label(), header.String())
	}
	for _, certificate := range l.Certificates {
		words = append(words, verb.ArgClientCert.Label(), certificate.String())
	}
	return words
}

// Without returns the credentials that another list lacks.
func (l List) Without(other List) List {
	return List{
		Logins:  slices.DeleteFunc(slices.Clone(l.Logins), func(login Login) bool { return slices.Contains(other.Logins, login) }),
		Headers: slices.DeleteFunc(slices.Clone(l.Headers), func(header Header) bool { return slices.Contains(other.Headers, header) }),
		Certificates: slices.DeleteFunc(slices.Clone(l.Certificates), func(ours Certificate) bool {
			return slices.ContainsFunc(other.Certificates, func(theirs Certificate) bool { return ours.String() == theirs.String() })
		}),
	}
}

// SecretNames returns the secrets that the credentials use.
func (l List) SecretNames() (names []string) {
	for _, login := range l.Logins {
		names = append(names, login.Secret)
	}
	for _, header := range l.Headers {
		names = append(names, secret.Names(header.Value)...)
	}
	return names
}

// Files returns the paths that hold a private key.
func (l List) Files() (paths []string) {
	for _, certificate := range l.Certificates {
		paths = append(paths, certificate.Path)
	}
	return paths
}
