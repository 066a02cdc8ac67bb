package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"h5i.dev/h5i/engine"
)

// TestScript evaluates each case of testdata/script.txtar in a new page.
func TestScript(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/script.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		files["/"+file.Name] = string(file.Data)
	}
	for line := range strings.Lines(string(archive.Comment)) {
		source, want, isCase := strings.Cut(strings.TrimSpace(line), " ⟶ ")
		if !isCase || line[0] == '#' {
			continue
		}
		page := open(files["/index.html"], true, files)
		if got, err := page.Eval(source); err != nil || got != want {
			t.Errorf("%s\n got %s, %v, %v\nwant %s", source, got, err, page.Console(false), want)
		}
	}
}

func TestInlineScriptErrorHasTheDocumentsLine(t *testing.T) {
	page := open("<p>\r\n<script>1</script>\n<script>\nmissing()</script>", true, nil)
	if logged := fmt.Sprint(page.Console(false)); !strings.Contains(logged, "http://localhost/:4:") {
		t.Error(logged)
	}
}

func TestSecureContext(t *testing.T) {
	for address, want := range map[string]string{
		"https://example.com/": "true", "http://localhost/": "true", "http://127.0.0.2/": "true", "http://[::1]/": "true",
		"http://example.com/": "false", "http://127.example.com/": "false",
	} {
		response := &engine.Response{URL: address, Status: 200, Body: []byte("<html><iframe></iframe>")}
		config := engine.Config{Script: true, ScriptTimeout: time.Minute, Width: 1280, Height: 720}
		page := engine.Open(config, &host{}, engine.Document{Response: response})
		page.Begin(time.Minute)
		page.Settle()
		if got, err := page.Eval("[isSecureContext, frames[0].isSecureContext]"); got != "["+want+","+want+"]" {
			t.Errorf("%s: the page and its frame say %s, %v", address, got, err)
		}
	}
}
