package e2e

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/pem"
	"fmt"
	"html"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// sites is what the sites of one script share.
type sites struct {
	mu        sync.Mutex
	variables map[string]string
	stops     map[string]func()
}

// site serves a directory on loopback, and logs what reaches it.
type site struct {
	*sites
	dir, logPath string
}

func serve(ts *testscript.TestScript, args []string) {
	secure := args[0] == "-tls"
	if secure {
		args = args[1:]
	}
	name := args[0]
	s := &site{&stateOf(ts).sites, ts.MkAbs(args[len(args)-1]), ts.MkAbs(name + ".log")}
	ts.Check(os.WriteFile(s.logPath, nil, 0o644))
	server := httptest.NewUnstartedServer(s)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.log("connection\n")
		}
	}
	if server.EnableHTTP2 = secure; secure {
		server.Config.ErrorLog = log.New(io.Discard, "", 0) // scripts make handshakes fail
		server.StartTLS()
		ts.Check(os.WriteFile(ts.MkAbs(name+".pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o644))
	} else {
		server.Start()
	}
	stop := func() {
		server.CloseClientConnections()
		server.Close()
	}
	ts.Defer(stop)

	host := server.Listener.Addr().String()
	_, port, _ := net.SplitHostPort(host)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.variables == nil {
		s.variables, s.stops = map[string]string{}, map[string]func(){}
	}
	s.stops[name] = stop
	for variable, value := range map[string]string{name: server.URL, name + "_host": host, name + "_port": port} {
		s.variables[variable] = value
		ts.Setenv(variable, value)
	}
}

func unserve(ts *testscript.TestScript, args []string) { stateOf(ts).sites.stops[args[0]]() }

func (s *site) log(entry string) {
	if file, err := os.OpenFile(s.logPath, os.O_WRONLY|os.O_APPEND, 0); err == nil {
		_, _ = file.WriteString(entry)
		_ = file.Close()
	}
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	entry := r.Method + " " + r.RequestURI
	for _, name := range []string{"Cookie", "Origin", "Referer", "Authorization", "X-Key"} {
		if value := r.Header.Get(name); value != "" {
			entry += fmt.Sprintf(" %s=%s", strings.ToLower(name), value)
		}
	}
	if len(body) > 0 {
		entry += fmt.Sprintf(" body=%q", body)
	}
	s.log(entry + "\n")

	if !s.admits(r) {
		respond(w, []byte("401\nWWW-Authenticate: Basic realm=site\n\n<h1>Who is it?</h1>"))
		return
	}
	if r.URL.Path == "/echo" {
		_ = r.Header.Write(w)
		return
	}
	if r.URL.Path == "/hang" {
		<-r.Context().Done()
		return
	}
	file := filepath.Join(s.dir, path.Clean(r.URL.Path))
	if strings.HasSuffix(r.URL.Path, "/") {
		file = filepath.Join(file, "index")
	}
	form, _ := url.ParseQuery(string(body))
	for _, suffix := range []string{"", ".html", ".http"} {
		content, err := os.ReadFile(file + suffix)
		switch {
		case err != nil:
			continue
		case suffix == ".http":
			respond(w, s.expand(content, form))
		default:
			http.ServeContent(w, r, file+suffix, time.Time{}, bytes.NewReader(s.expand(content, form)))
		}
		return
	}
	respond(w, []byte("404\n\n<h1>Not found</h1>"))
}

// admits asks for the login in the file "basic", if the site has one.
func (s *site) admits(r *http.Request) bool {
	wanted, err := os.ReadFile(filepath.Join(s.dir, "basic"))
	user, password, _ := r.BasicAuth()
	return err != nil || user+":"+password == strings.TrimSpace(string(wanted))
}

var placeholder = regexp.MustCompile(`\$\{[\w.]+\}`)

// expand fills in the sites' variables and the posted form's fields, and leaves any other ${name}.
func (s *site) expand(content []byte, form url.Values) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return placeholder.ReplaceAllFunc(content, func(found []byte) []byte {
		name := string(found[2 : len(found)-1])
		if field, isField := strings.CutPrefix(name, "form."); isField && form.Has(field) {
			return []byte(html.EscapeString(form.Get(field)))
		}
		if value, known := s.variables[name]; known {
			return []byte(value)
		}
		return found
	})
}

// respond sends a response that is written as a status, headers, an empty line and a body.
func respond(w http.ResponseWriter, written []byte) {
	response, err := http.ReadResponse(bufio.NewReader(strings.NewReader("HTTP/1.0 "+string(written)+"\n")), nil)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	maps.Copy(w.Header(), response.Header)
	w.WriteHeader(response.StatusCode)
	_, body, _ := bytes.Cut(written, []byte("\n\n"))
	if response.Header.Get("Content-Encoding") != "gzip" {
		_, _ = w.Write(body)
		return
	}
	packer := gzip.NewWriter(w)
	_, _ = packer.Write(body)
	_ = packer.Close()
}
