package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
)

var (
	//go:embed driver.js
	driverSource string
	//go:embed host.js
	hostSource string
)

// site serves the checkout, the page that drives the tests, and each session's batch. A batch
// comes in one response, since every request is written to the receipt before it is sent.
type site struct {
	*httptest.Server
	files   fs.FS
	batches sync.Map // of []*test, by session
}

func serve(checkout string) (*site, error) {
	s := &site{files: os.DirFS(checkout)}
	if _, err := fs.Stat(s.files, "harness/sta.js"); err != nil {
		return nil, fmt.Errorf("%s is not a checkout of test262: %w", checkout, err)
	}
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServerFS(s.files))
	routes.HandleFunc("/{$}", s.servePage)
	routes.HandleFunc("/batch/{session}", s.serveBatch)
	s.Server = httptest.NewServer(routes)
	return s, nil
}

func (s *site) offer(session string, tests []*test) { s.batches.Store(session, tests) }

func (s *site) servePage(w http.ResponseWriter, _ *http.Request) {
	_, _ = fmt.Fprintf(w, "<!doctype html><meta charset=utf-8><script id=host type=text/plain>%s</script><script>%s</script><body>",
		hostSource, driverSource)
}

func (s *site) serveBatch(w http.ResponseWriter, r *http.Request) {
	tests, _ := s.batches.Load(r.PathValue("session"))
	_ = json.NewEncoder(w).Encode(tests) // the page reports a batch that it cannot read
}
