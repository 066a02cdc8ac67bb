// Package proxyenv reads the environment variables that name proxies. One that cannot be understood
// is an error, since to go direct would show the user's address to those whom the proxy was to keep it from.
package proxyenv

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// Proxy is a proxy's URL, with a port and a scheme that is http, https or socks5.
type Proxy struct{ *url.URL }

// IsSOCKS reports whether it speaks SOCKS 5 and not HTTP.
func (p *Proxy) IsSOCKS() bool { return p.Scheme == "socks5" }

// Authorization returns the Proxy-Authorization header, or "".
func (p *Proxy) Authorization() string {
	if p.User == nil {
		return ""
	}
	password, _ := p.User.Password()
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(p.User.Username()+":"+password))
}

// Settings are the proxies of an environment. The zero Settings have none.
type Settings struct {
	plain, secure *Proxy
	applies       func(*url.URL) (*url.URL, error) // gives nil for what NO_PROXY names
}

// Read takes each variable in either letter case. Its error never quotes a value, which may hold a password.
func Read(getenv func(string) string) (s Settings, err error) {
	if s.plain, err = first(getenv, "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"); err != nil {
		return Settings{}, err
	}
	if s.secure, err = first(getenv, "HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"); err != nil {
		return Settings{}, err
	}
	if s.Any() {
		exceptions := httpproxy.Config{HTTPProxy: "http://proxy.invalid", NoProxy: cmp.Or(getenv("NO_PROXY"), getenv("no_proxy"))}
		s.applies = exceptions.ProxyFunc()
	}
	return s, nil
}

// Any reports whether there is a proxy at all.
func (s Settings) Any() bool { return s.plain != nil || s.secure != nil }

// For returns the proxy on the way to a host and port, or nil.
func (s Settings) For(address string, secure bool) *Proxy {
	proxy := s.plain
	if secure {
		proxy = s.secure
	}
	if proxy == nil {
		return nil
	}
	if applies, err := s.applies(&url.URL{Scheme: "http", Host: address}); applies == nil && err == nil {
		return nil
	}
	return proxy
}

func first(getenv func(string) string, names ...string) (*Proxy, error) {
	for _, name := range names {
		value := strings.TrimSpace(getenv(name))
		if value == "" {
			continue
		}
		proxy, mistake := parse(value)
		if mistake != "" {
			return nil, fmt.Errorf("%s %s, so nothing was sent; set it to such as http://user:password@proxy.example:3128, or unset it", name, mistake)
		}
		return proxy, nil
	}
	return nil, nil
}

var defaultPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080"}

func parse(value string) (_ *Proxy, mistake string) {
	if !strings.Contains(value, "://") {
		value = "http://" + value
	}
	u, err := url.Parse(value)
	// A password with one of these in it may still parse, as a path or a fragment after the wrong host.
	if err != nil || u.Hostname() == "" || strings.ContainsAny(value, "?#") || u.Path != "" && u.Path != "/" {
		return nil, "is not a proxy's address (in a password, write # as %23, % as %25, / as %2F and ? as %3F)"
	}
	if u.Scheme == "socks" || u.Scheme == "socks5h" {
		u.Scheme = "socks5"
	}
	if defaultPorts[u.Scheme] == "" {
		return nil, "names a kind of proxy that h5i lacks (it has http://, https:// and socks5://)"
	}
	port := cmp.Or(u.Port(), defaultPorts[u.Scheme])
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return nil, "has a port that is not from 1 to 65535"
	}
	u.Host = net.JoinHostPort(u.Hostname(), port)
	return &Proxy{u}, ""
}
