package modelproxy

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
)

const servicesPath = "/services/"

// ServiceURL is what a client in the box is to use for a service, given the proxy's address.
func ServiceURL(address, name string) string { return "http://" + address + servicesPath + name }

// Service is one that a profile names. It needs no stand-in, since only the box has the proxy's loopback.
type Service struct {
	URL      string // with no slash at its end
	Variable string // of the host, for a message
	Header   string
	User     string
	Methods  []string

	mu   sync.Mutex
	keys []*string // one for each running command that brought one
}

// Hold has the service use a key until release is called.
func (s *Service) Hold(key string) (release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keys = append(s.keys, &key)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.keys = slices.DeleteFunc(s.keys, func(held *string) bool { return held == &key })
	}
}

func (s *Service) latestKey() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.keys) == 0 {
		return ""
	}
	return *s.keys[len(s.keys)-1]
}

func (p *Proxy) serveService(w http.ResponseWriter, r *http.Request) {
	refuse := func(status int, why string) {
		_ = p.RecordService(r.Method, fmt.Sprintf("%.200s", r.URL.EscapedPath()), why)
		fail(w, status, why)
	}
	name, rest, _ := strings.Cut(strings.TrimPrefix(r.URL.EscapedPath(), servicesPath), "/")
	s := p.Services[name]
	if s == nil {
		refuse(http.StatusNotFound, "the box's profile names no such service")
		return
	}
	key := s.latestKey()
	target, err := url.Parse(s.URL + "/" + rest)
	switch {
	case key == "":
		refuse(http.StatusUnauthorized, "the host needs "+s.Variable+" for h5i box run")
		return
	case !slices.Contains(s.Methods, r.Method):
		refuse(http.StatusForbidden, "the service's methods are "+strings.Join(s.Methods, ", "))
		return
	case err != nil || climbs(r.URL.Path):
		refuse(http.StatusForbidden, "the path leads out of the service's url")
		return
	}
	if err := p.RecordService(r.Method, target.String(), ""); err != nil {
		fail(w, http.StatusInternalServerError, err.Error())
		return
	}
	target.RawQuery = r.URL.RawQuery
	for _, header := range []string{"X-Http-Method-Override", "X-Http-Method", "X-Method-Override"} {
		r.Header.Del(header)
	}
	out := s.signed(key)
	out.target, out.amend = target, func(response *http.Response) { s.leadBack(response, ServiceURL(r.Host, name)) }
	out.send(w, r)
}

// climbs reports whether a server could take a decoded path for one with a .. in it.
func climbs(path string) bool {
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' || r == ';' })
	return slices.Contains(parts, "..") || strings.Contains(path, "%")
}

func (s *Service) signed(key string) outgoing {
	out := outgoing{headers: http.Header{}, keys: []string{key}}
	switch {
	case s.Header != "":
		out.headers.Set(s.Header, key)
	case s.User != "":
		encoded := base64.StdEncoding.EncodeToString([]byte(s.User + ":" + key))
		out.headers.Set("Authorization", "Basic "+encoded)
		out.keys = append(out.keys, encoded)
	default:
		out.headers.Set("Authorization", "Bearer "+key)
	}
	return out
}

// leadBack points the service's links to itself at the proxy, since a registry gives its files' addresses in full.
func (s *Service) leadBack(response *http.Response, local string) {
	response.Header.Del("Set-Cookie") // which may be as good as the key
	if location, err := response.Location(); err == nil {
		response.Header.Set("Location", location.String())
		if rest, isOwn := strings.CutPrefix(location.String(), s.URL+"/"); isOwn {
			response.Header.Set("Location", local+"/"+rest)
		}
	}
	if kind := response.Header.Get("Content-Type"); strings.Contains(kind, "json") || strings.Contains(kind, "html") {
		response.Header.Del("Content-Length")
		response.Body, response.ContentLength = replacing(response.Body, s.URL+"/", local+"/"), -1
	}
}
