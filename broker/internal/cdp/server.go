// Package cdp is the broker's side of the Chrome DevTools Protocol. A connection is a browser, a
// browser context is a session, and a page target is one of its tabs. Targets, top-level navigation, the
// network, cookies and files are served here. The rest passes the gate, and goes to the tab's renderer.
package cdp

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"h5i.dev/h5i/broker/internal/client"
	"h5i.dev/h5i/broker/internal/files"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/verb"
)

// Server serves clients under a gateway's ceiling.
type Server struct {
	gateway            *client.Gateway
	plan               *plan.Plan // as each session's will be
	uploads, downloads []files.Guard

	mu       sync.Mutex
	browsers []*browser
}

// NewServer takes the only folders from which pages may be given files, and those in which clients may have downloads put.
func NewServer(gateway *client.Gateway, uploads, downloads []string) (_ *Server, err error) {
	s := &Server{gateway: gateway}
	if s.plan, err = gateway.PlanInspected(); err != nil {
		return nil, err
	}
	if s.uploads, err = s.guards("--uploads", uploads); err != nil {
		return nil, err
	}
	s.downloads, err = s.guards("--downloads", downloads)
	return s, err
}

func (s *Server) guards(flag string, folders []string) (guards []files.Guard, _ error) {
	for _, folder := range folders {
		whole, err := filepath.Abs(folder)
		if info, statErr := os.Stat(folder); err != nil || statErr != nil || !info.IsDir() {
			return nil, verb.Errorf(verb.Config, "%s takes a folder that exists, and %q is none", flag, folder)
		}
		guards = append(guards, files.Guard{Dir: whole, State: s.plan.Guarded()})
	}
	return guards, nil
}

// Version is what the protocol says of the browser.
type Version struct {
	Protocol  string `json:"protocolVersion"`
	Product   string `json:"product"`
	Revision  string `json:"revision"`
	UserAgent string `json:"userAgent"`
	Script    string `json:"jsVersion"`
}

// Version names a Chrome as the product, since clients choose by its number which methods to send.
func (s *Server) Version() Version {
	return Version{Protocol: "1.3", Product: "Chrome/140.0.0.0", Revision: "h5i " + s.gateway.Version(), UserAgent: s.plan.UserAgent(), Script: "goja"}
}

// Page is a target of some client's.
type Page struct {
	ID      string `json:"id"`
	Type    string `json:"type"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	Session string `json:"session"`
}

// Pages lists those of all clients.
func (s *Server) Pages() []Page {
	s.mu.Lock()
	browsers := slices.Clone(s.browsers)
	s.mu.Unlock()
	pages := []Page{}
	for _, b := range browsers {
		b.mu.Lock()
		for _, t := range b.listed() {
			pages = append(pages, Page{ID: t.id, Type: "page", URL: t.URL, Title: t.Title, Session: t.context.session.Plan().Dir.ID()})
		}
		b.mu.Unlock()
	}
	return pages
}

// Serve talks to one client until it goes or ctx ends, and then seals its sessions.
func (s *Server) Serve(ctx context.Context, conn Conn) error {
	leave, err := s.gateway.Enter()
	if err != nil {
		return err
	}
	defer leave()
	b := newBrowser(ctx, s, conn)
	s.mu.Lock()
	s.browsers = append(s.browsers, b)
	s.mu.Unlock()

	b.listen()
	reason := "its client has gone"
	if ctx.Err() != nil {
		reason = "the server stopped"
	}
	b.end(reason)

	s.mu.Lock()
	defer s.mu.Unlock()
	s.browsers = slices.DeleteFunc(s.browsers, func(other *browser) bool { return other == b })
	return nil
}
