package main

import (
	_ "embed"
	"fmt"
	"html"
	"io/fs"
	"mime"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"
)

var (
	//go:embed hook.js
	reportHook string
	//go:embed driver.js
	driverHook string

	metaLine    = regexp.MustCompile(`(?m)^// META: ?(\w+)=(.*)$`)
	variantTag  = regexp.MustCompile(`<meta name="?variant"? content="([^"]*)"`)
	placeholder = regexp.MustCompile(`\{\{(\w+)(?:\[([\w.]*)\])?(?:\[([\w.]*)\])?\}\}`)
	timeouts    = regexp.MustCompile(`"normal": ?\d+,\s*"long": ?\d+`)
	helperPath  = regexp.MustCompile(`/(resources|support|reference|crashtests)/|-(manual|ref)\.`)
)

// site serves a checkout as wptserve does.
type site struct {
	*httptest.Server
	files    fs.FS
	handlers *handlers // or nil, if no Python handler runs
}

func serve(checkout string) (*site, error) {
	s := &site{files: os.DirFS(checkout)}
	if _, err := fs.Stat(s.files, "resources/testharness.js"); err != nil {
		return nil, fmt.Errorf("%s is not a checkout of web-platform-tests: %w", checkout, err)
	}
	s.Server = httptest.NewServer(s)
	return s, nil
}

func (s *site) port() string { return s.URL[strings.LastIndexByte(s.URL, ':')+1:] }

func (s *site) addressOf(test string) string {
	if s.handlers != nil {
		return s.handlers.addressOf(test)
	}
	return "http://localhost:" + s.port() + "/" + test
}

func (s *site) otherHosts() string {
	if s.handlers != nil {
		return s.handlers.allowlist()
	}
	return strings.ReplaceAll("www.localhost:P,www1.localhost:P,www2.localhost:P,alt.localhost:P", "P", s.port())
}

func (s *site) read(name string) (string, error) {
	data, err := fs.ReadFile(s.files, name)
	return string(data), err
}

// list returns the URLs of the testharness tests under a folder, one for each variant.
func (s *site) list(folder string) (tests []string, err error) {
	if folder, isReference := strings.CutPrefix(folder, referencePrefix); isReference {
		return s.listReferenceTests(folder)
	}
	err = fs.WalkDir(s.files, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || helperPath.MatchString(name) {
			return err
		}
		source, err := s.read(name)
		var variants []string
		switch {
		case pageOf(name) != name:
			name, variants = pageOf(name), metaValues(source, "variant")
		case !s.isPage(name) || !strings.Contains(source, "/resources/testharnessreport.js"):
			return err
		}
		for _, match := range variantTag.FindAllStringSubmatch(source, -1) {
			variants = append(variants, html.UnescapeString(match[1]))
		}
		if variants == nil {
			variants = []string{""}
		}
		for _, variant := range variants {
			tests = append(tests, name+variant)
		}
		return err
	})
	return tests, err
}

// isPage leaves .htm to the folders with handlers, where most of xhr has it. The others' expected results have none.
func (s *site) isPage(name string) bool {
	return strings.Contains(".html .xhtml .xht .svg .xml ", path.Ext(name)+" ") || s.handlers != nil && path.Ext(name) == ".htm"
}

// pageOf returns the page that runs a file, which is the file itself unless it is a script.
func pageOf(name string) string {
	if strings.HasSuffix(name, ".any.js") || strings.HasSuffix(name, ".window.js") {
		return strings.TrimSuffix(name, "js") + "html"
	}
	return name
}

func metaValues(source, key string) (values []string) {
	for _, match := range metaLine.FindAllStringSubmatch(source, -1) {
		if match[1] == key {
			values = append(values, strings.TrimSpace(match[2]))
		}
	}
	return values
}

func (s *site) wrapper(script string) (string, error) {
	source, err := s.read(script)
	page := `<!doctype html><meta charset=utf-8><script>self.GLOBAL={isWindow:()=>true,isWorker:()=>false,isShadowRealm:()=>false}</script>`
	if len(metaValues(source, "timeout")) > 0 {
		page += `<meta name=timeout content=long>`
	}
	for _, src := range append([]string{"/resources/testharness.js", "/resources/testharnessreport.js"}, metaValues(source, "script")...) {
		page += `<script src="` + html.EscapeString(src) + `"></script>`
	}
	return page + `<div id=log></div><script src="/` + html.EscapeString(script) + `"></script>`, err
}

func (s *site) content(name string) (string, error) {
	switch {
	case name == "resources/testharnessreport.js":
		return reportHook, nil
	case name == "resources/testdriver-vendor.js":
		return driverHook, nil
	case name == "fonts/ahem.css":
		return squareFontSheet, nil
	case name == "fonts/Ahem.ttf":
		return squareFont(), nil
	case name == "resources/WebIDLParser.js":
		return s.read("resources/webidl2/lib/webidl2.js")
	case strings.HasSuffix(name, ".any.html") || strings.HasSuffix(name, ".window.html"):
		return s.wrapper(strings.TrimSuffix(name, "html") + "js")
	}
	text, err := s.read(name)
	if name == "resources/testharness.js" {
		text = timeouts.ReplaceAllString(text, `"normal":10000,"long":60000`)
	}
	if strings.Contains(name, ".sub.") {
		text = placeholder.ReplaceAllStringFunc(text, s.substitute)
	}
	return text, err
}

func (s *site) substitute(text string) string {
	switch parts := placeholder.FindStringSubmatch(text); {
	case s.handlers != nil:
		return s.handlers.substitute(parts)
	case parts[1] == "ports" || parts[2] == "port":
		return s.port()
	case parts[1] == "host" || parts[1] == "domains" || parts[1] == "hosts":
		return strings.TrimPrefix(parts[2]+".localhost", ".")
	}
	return text
}

// fillQuery fills in {{GET[name]}}.
func fillQuery(text string, query url.Values) string {
	return placeholder.ReplaceAllStringFunc(text, func(written string) string {
		if parts := placeholder.FindStringSubmatch(written); parts[1] == "GET" {
			return query.Get(parts[2])
		}
		return written
	})
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	text, err := s.content(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	if s.handlers != nil && strings.Contains(r.URL.Query().Get("pipe"), "sub") {
		text = placeholder.ReplaceAllStringFunc(text, s.substitute)
	}
	if strings.Contains(name, ".sub.") || strings.Contains(r.URL.Query().Get("pipe"), "sub") {
		text = fillQuery(text, r.URL.Query())
	}
	// Without a charset, which a test may declare for itself.
	kind, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(name)), ";")
	w.Header().Set("Content-Type", map[string]string{".xhtml": "application/xhtml+xml", ".xht": "application/xhtml+xml"}[path.Ext(name)])
	if w.Header().Get("Content-Type") == "" {
		w.Header().Set("Content-Type", kind)
	}
	headers, _ := s.read(name + ".headers") // few have any
	for line := range strings.Lines(headers) {
		if key, value, found := strings.Cut(line, ":"); found {
			w.Header().Set(key, strings.TrimSpace(value))
		}
	}
	_, _ = w.Write([]byte(text))
}
