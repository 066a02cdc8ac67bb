// Package secret lets a session type a password that neither the agent nor the
// record ever sees, and that goes to one origin only.
package secret

import (
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"h5i.dev/h5i/broker/internal/policy"
)

// EnvPrefix starts the name of each environment variable that holds a secret.
const EnvPrefix = "H5I_SECRET_"

// ChildEnviron returns this process's environment without its secrets, for a program that it starts.
func ChildEnviron() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, EnvPrefix) })
}

const nameCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

// Grant gives a secret to one origin. It holds no value, so it can be recorded.
type Grant struct {
	Name   string `json:"name"`
	Origin string `json:"origin"`
}

// String returns the grant as --secret takes it.
func (g Grant) String() string { return g.Name + "@" + g.Origin }

// ParseGrant reads NAME[@HOST]. With no host, the origin is that of opened.
func ParseGrant(flag string, opened *policy.URL) (Grant, error) {
	name, host, hasHost := strings.Cut(strings.TrimSpace(flag), "@")
	name = strings.TrimPrefix(name, EnvPrefix)
	if !ValidName(name) {
		// The text is not repeated, as it may be the value itself.
		return Grant{}, fmt.Errorf("--secret takes NAME or NAME@HOST, where NAME is letters, digits and _, and the value is in $%sNAME", EnvPrefix)
	}
	if hasHost {
		origin, ok := ParseOrigin(host, opened)
		if !ok {
			return Grant{}, fmt.Errorf("--secret %s@ must be followed by one host or origin, such as example.com or http://intranet:8080", name)
		}
		return Grant{Name: name, Origin: origin}, nil
	}
	if opened == nil || !opened.HTTP() {
		return Grant{}, fmt.Errorf("--secret %s needs a host, as no http or https URL is opened: use %[1]s@HOST", name)
	}
	return Grant{Name: name, Origin: opened.Origin()}, nil
}

// ParseOrigin reads the HOST after a flag's @. The host of a URL that is opened has that URL's scheme.
func ParseOrigin(host string, opened ...*policy.URL) (origin string, ok bool) {
	for _, u := range opened {
		if u != nil && u.HTTP() && strings.EqualFold(host, u.Authority()) {
			return u.Origin(), true
		}
	}
	u, err := policy.ParseInput(host)
	if err != nil || !u.HTTP() || u.String() != u.Origin()+"/" || strings.Contains(u.Host(), "*") {
		return "", false
	}
	return u.Origin(), true
}

// Ungranted is the refusal to type a secret on an origin, which a grant would lift.
type Ungranted struct {
	Wanted  Grant
	refusal error
}

func (u *Ungranted) Error() string { return u.refusal.Error() }

// Unwrap gives the *policy.Refusal.
func (u *Ungranted) Unwrap() error { return u.refusal }

// Vault holds a session's secrets. It is safe for concurrent use, and the zero
// Vault holds none.
type Vault struct {
	mu        sync.RWMutex
	secrets   []*secret
	marker    string // starts every stand-in
	standIns  map[string]*standIn
	literals  []*matcher
	concealed []*matcher // passwords that a person typed
	entered   []*matcher // all that a person typed in a private login
	private   bool
}

type secret struct {
	name, value string
	origins     []string
	matcher     *matcher
	typed       bool // it has gone to a page or a server, so it may come back
	watchedOnly bool // type cannot name it
}

type standIn struct {
	secret  *secret
	origin  string
	expired bool
}

// standInSuffix is the number of random characters that follow the marker.
const standInSuffix = 16

// NewVault reads the value of each grant with getenv, such as os.Getenv.
func NewVault(grants []Grant, getenv func(string) string) (*Vault, error) {
	v := &Vault{}
	for _, grant := range grants {
		s := v.named(grant.Name)
		if s == nil {
			value, err := Value(grant.Name, getenv)
			if err != nil {
				return nil, fmt.Errorf("--secret %s: %w", grant.Name, err)
			}
			s = &secret{name: grant.Name, value: value, matcher: newMatcher(value)}
			v.add(s)
		}
		s.origins = append(s.origins, grant.Origin)
	}
	return v, nil
}

func (v *Vault) add(s *secret) {
	v.secrets = append(v.secrets, s)
	if v.marker == "" {
		v.marker, v.standIns = "h5i"+rand.Text()[:8], map[string]*standIn{}
	}
}

// Watch has a value that h5i itself sends to an origin masked, and kept from other origins. It cannot be typed.
func (v *Vault) Watch(name, value, origin string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.watch(name, value, origin)
}

func (v *Vault) watch(name, value, origin string) {
	isKnown := func(s *secret) bool { return s.watchedOnly && s.value == value && s.origins[0] == origin }
	if slices.ContainsFunc(v.secrets, isKnown) {
		return
	}
	// A password such as "test", or a part of its site's name, is in many a URL and Referer, which must still be sent.
	const longestWord = 10
	lower := strings.ToLower(value)
	isCommon := strings.Contains(origin, lower) || len(lower) <= longestWord && strings.Trim(lower, "abcdefghijklmnopqrstuvwxyz") == ""
	v.add(&secret{name: name, value: value, origins: []string{origin}, matcher: newMatcher(value), typed: !isCommon, watchedOnly: true})
}

// IsEmpty reports whether the vault holds no secret.
func (v *Vault) IsEmpty() bool {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return len(v.secrets) == 0
}

func (v *Vault) named(name string) *secret {
	if i := slices.IndexFunc(v.secrets, func(s *secret) bool { return s.name == name && !s.watchedOnly }); i >= 0 {
		return v.secrets[i]
	}
	return nil
}

// Substitute prepares the text of the type verb for a document of the given
// origin. Each $H5I_SECRET_NAME or ${H5I_SECRET_NAME} becomes a fresh stand-in,
// or with script the value, and each $H5I_TOTP_NAME the present code. If it used
// a secret, wire.Action.SecretOrigin must be set to origin. The error is an
// *Ungranted, or else tells of a secret that gives no code.
func (v *Vault) Substitute(text, origin string, script bool) (typed string, used bool, err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	var out strings.Builder
	for {
		before, found, after := cutReference(text)
		out.WriteString(before)
		name := found.name
		if name == "" {
			return out.String(), used, nil
		}
		s := v.named(name)
		if s == nil {
			refusal := policy.Refusef("this session was not granted the secret %s, as --secret %[1]s would", name)
			return "", false, &Ungranted{Grant{name, origin}, refusal}
		}
		if !slices.Contains(s.origins, origin) {
			return "", false, &Ungranted{Grant{name, origin}, s.refuse("the page is at", origin)}
		}
		used, text = true, after
		if found.isCode {
			// It has no stand-in, which a field for six digits would not take.
			code, err := v.codeOf(s, origin)
			if err != nil {
				return "", false, err
			}
			out.WriteString(code)
			continue
		}
		s.typed = true
		if script {
			out.WriteString(s.value)
			continue
		}
		token := v.marker + rand.Text()[:standInSuffix]
		v.standIns[token] = &standIn{secret: s, origin: origin}
		out.WriteString(token)
	}
}

func (v *Vault) codeOf(s *secret, origin string) (string, error) {
	key, err := parseCodeKey(s.value)
	if err != nil {
		return "", fmt.Errorf("the secret %s gives no one-time code: %w", s.name, err)
	}
	code := key.code(time.Now())
	v.watch(s.name, code, origin)
	v.watch(s.name, key.written, origin) // as a page may show it, which is not as it was pasted
	return code, nil
}

// ExpireStandIns ends the use of the stand-ins in a text that Substitute gave. The session
// calls it when the top-level document that they were typed into has gone.
func (v *Vault) ExpireStandIns(typed string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for token, s := range v.standIns {
		s.expired = s.expired || strings.Contains(typed, token)
	}
}

func (s *secret) refuse(where, origin string) error {
	return policy.Refusef("the secret %s is granted to %s, and %s %s", s.name, strings.Join(s.origins, " and "), where, origin)
}

func (s *secret) mask() string { return "[secret:" + s.name + "]" }
