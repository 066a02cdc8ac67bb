package jar

import (
	"errors"
	"strings"
	"time"

	"h5i.dev/h5i/broker/internal/policy"
)

// Foreign is a cookie from another program's file.
type Foreign struct {
	Name, Value, Domain, Path  string
	Expires                    time.Time // zero for one that ends with the session
	HostOnly, Secure, HTTPOnly bool
	SameSite                   string // strict, lax or none, in any case; all else is as if it were not given
	Partition                  string // a URL of the top-level site, if it is Partitioned
}

// ErrExpired is the error of Adopt for a cookie whose time is past.
var ErrExpired = errors.New("it has expired")

// Adopt adds a cookie, if its own domain could have set it. No error repeats its value.
func (j *Jar) Adopt(f Foreign) error {
	host := strings.TrimPrefix(f.Domain, ".")
	if strings.Count(host, ":") > 1 && !strings.HasPrefix(host, "[") {
		host = "[" + host + "]"
	}
	// Some programs write a port, which cookies do not go by.
	u, err := policy.Parse("https://" + host)
	if err != nil || u.String() != u.Origin()+"/" {
		return errors.New("its domain is no host name")
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	now := j.now()
	c, ok := parseSetCookie(f.Name+"="+f.Value, now)
	if !ok || strings.Contains(f.Name, "=") || strings.Contains(f.Name+f.Value, ";") {
		return errors.New("its name or value is one that no server could set")
	}
	c.Path, c.Expires, c.Secure, c.HTTPOnly = "/"+strings.TrimPrefix(f.Path, "/"), f.Expires.UTC(), f.Secure, f.HTTPOnly
	if latest := now.Add(maxLifetime); c.Expires.After(latest) {
		c.Expires = latest
	}
	if !f.HostOnly {
		c.Domain = u.Host()
	}
	// Some browsers write None for a cookie that named none, and a real None is always Secure.
	if given := sameSite(strings.ToLower(f.SameSite)); given == strict || given == lax || given == none && c.Secure {
		c.SameSite = given
	}
	if f.Partition != "" {
		top, err := policy.Parse(f.Partition)
		if err != nil || !top.HTTP() || !c.Secure {
			return errors.New("it is partitioned, and either not secure or not by a site")
		}
		c.Partition = top.Site()
	}
	switch {
	case c.expired(now):
		return ErrExpired
	case !c.scope(u) || !c.permitted(u, Context{}):
		return errors.New("it breaks the rules of its name's prefix")
	}
	j.insert(c, true, false, now)
	return nil
}

// Foreign returns the cookie as other programs take it.
func (s Saved) Foreign() Foreign {
	return Foreign{
		Name: string(s.Name), Value: string(s.Value), Domain: s.Domain, Path: string(s.Path), Expires: s.Expires,
		HostOnly: s.HostOnly, Secure: s.Secure, HTTPOnly: s.HTTPOnly, SameSite: string(s.SameSite), Partition: s.Partition,
	}
}

// Covers reports whether the cookie's domain and path include a URL.
func (f Foreign) Covers(u *policy.URL) bool {
	return (u.Host() == f.Domain || !f.HostOnly && domainMatches(u.Host(), f.Domain)) && pathMatches(u.Path(), f.Path)
}
