package secret

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/engine/web"
)

// Outgoing is one hop of a request, or one WebSocket message.
type Outgoing struct {
	URL         *policy.URL
	Headers     []string // the names and values that a page could choose, Referer among them
	Body        []byte
	ContentType string
	Charset     string // of a form's body
}

// Release returns the body to send, with each stand-in swapped for its value.
// It refuses, with a *policy.Refusal, what would carry a secret anywhere else.
func (v *Vault) Release(out Outgoing) ([]byte, error) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	if len(v.secrets) == 0 {
		return out.Body, nil
	}
	origin := out.URL.Origin()
	head := out.URL.WithoutFragment() + "\n" + strings.Join(out.Headers, "\n")
	if strings.Contains(strings.ToLower(head), strings.ToLower(v.marker)) {
		return nil, policy.Refusef("a secret would go in a URL or header, where servers log it; h5i sends one only in the body of a form with method=post")
	}
	for _, s := range v.secrets {
		if s.typed && !v.mayReach(s.value, origin) && (s.matcher.foundIn(head) || s.matcher.foundIn(string(out.Body))) {
			return nil, s.refuse("this request would carry it to", origin)
		}
	}
	return v.swap(out, origin)
}

// Carried names, in order, the secrets in what Release has passed. The URL of a message is nil, since that has been sent already.
func (v *Vault) Carried(out Outgoing) (names []string) {
	v.mu.RLock()
	defer v.mu.RUnlock()
	if len(v.secrets) == 0 {
		return nil
	}
	head, body := strings.Join(out.Headers, "\n"), string(out.Body)
	if out.URL != nil {
		head += "\n" + out.URL.WithoutFragment()
	}
	for token, standIn := range v.standIns {
		if !standIn.expired && strings.Contains(body, token) {
			names = append(names, standIn.secret.name)
		}
	}
	for _, s := range v.secrets {
		if s.typed && !slices.Contains(names, s.name) && (s.matcher.foundIn(head) || s.matcher.foundIn(body)) {
			names = append(names, s.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// mayReach looks at all secrets, since one value may be typed on one origin and be the login of another.
func (v *Vault) mayReach(value, origin string) bool {
	return slices.ContainsFunc(v.secrets, func(s *secret) bool { return s.value == value && slices.Contains(s.origins, origin) })
}

func (v *Vault) swap(out Outgoing, origin string) ([]byte, error) {
	marker := []byte(v.marker)
	if !bytes.Contains(out.Body, marker) {
		return out.Body, nil
	}
	var body []byte
	for rest := out.Body; ; {
		at := bytes.Index(rest, marker)
		if at < 0 {
			return append(body, rest...), nil
		}
		end := min(at+len(marker)+standInSuffix, len(rest))
		standIn := v.standIns[string(rest[at:end])]
		switch {
		case standIn == nil || standIn.expired:
			return nil, policy.Refusef("the form holds a secret that was edited, or typed into an earlier page; type it again")
		case standIn.origin != origin:
			return nil, policy.Refusef("the secret %s was typed for %s, and this request would carry it to %s", standIn.secret.name, standIn.origin, origin)
		}
		value, err := encodeForForm(standIn.secret.value, out.ContentType, out.Charset)
		if err != nil {
			return nil, err
		}
		body = append(append(body, rest[:at]...), value...)
		rest = rest[end:]
	}
}

// encodeForForm writes a value as HTML's form submission would have.
func encodeForForm(value, contentType, label string) (string, error) {
	value = strings.NewReplacer("\r\n", "\r\n", "\r", "\r\n", "\n", "\r\n").Replace(value)
	// The library's encoders write a character that they lack as &#N;, as forms do.
	if encoding, name := charset.Lookup(label); encoding != nil && !strings.HasPrefix(name, "utf-") && name != "replacement" {
		var err error
		if value, err = encoding.NewEncoder().String(value); err != nil {
			return "", policy.Refusef("the secret cannot be written in the form's charset, %s", name)
		}
	}
	kind, _ := web.ParseMediaType(contentType)
	switch kind.Essence {
	case "application/x-www-form-urlencoded":
		return formEscape(value), nil
	case "multipart/form-data", "text/plain":
		return value, nil
	default:
		return "", policy.Refusef("without --script a secret is sent only in the body of a form")
	}
}

// formEscape differs from url.QueryEscape in * and ~, as browsers do.
func formEscape(value string) string {
	var out []byte
	for _, b := range []byte(value) {
		switch {
		case b == ' ':
			out = append(out, '+')
		case strings.IndexByte(nameCharacters+"*-.", b) >= 0:
			out = append(out, b)
		default:
			out = fmt.Appendf(out, "%%%02X", b)
		}
	}
	return string(out)
}
