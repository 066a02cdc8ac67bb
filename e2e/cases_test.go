package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"codeberg.org/go-fonts/liberation/liberationmonoregular"

	"h5i.dev/h5i/e2e/cases"
)

var fill = flag.Bool("fill", false, "write Chromium's value into each of the engine's cases that has none")

// TestCasesInChromium checks that what the engine's cases expect is what a real browser gives.
func TestCasesInChromium(t *testing.T) {
	t.Parallel()
	all, err := cases.Read(repository + "/engine/testdata/cases")
	if err != nil {
		t.Fatal(err)
	}
	browser := startChromium(t)
	screen := params{"width": 1280, "height": 720, "screenWidth": 1280, "screenHeight": 720, "deviceScaleFactor": 1, "mobile": false}
	browser.call("Emulation.setDeviceMetricsOverride", screen, nil)
	browser.call("Emulation.setScrollbarsHidden", params{"hidden": true}, nil)
	browser.call("Emulation.setFocusEmulationEnabled", params{"enabled": true}, nil)
	browser.call("Emulation.setTimezoneOverride", params{"timezoneId": "UTC"}, nil)
	browser.call("Emulation.setLocaleOverride", params{"locale": "en-US"}, nil)
	var site caseSite
	server := httptest.NewServer(&site)
	defer server.Close()
	var filled []*cases.Case
	for i, c := range all {
		t.Run(c.Topic+"/"+c.Name, func(t *testing.T) {
			if *fill && c.Want != "" {
				return
			}
			files := c.Site()
			files["/case.js"] += fmt.Sprint("\nvar caseNumber = ", i)
			site.files.Store(&files)
			switch got := runCase(t, browser, server.URL, i); {
			case *fill:
				t.Logf("%s\n⟶ %s", c, got)
				c.Want = got
				filled = append(filled, c)
			case got != c.Want:
				t.Errorf("%s\nChromium gives %s\nthe case wants %s", c, got, c.Want)
			}
		})
	}
	for _, c := range slices.Backward(filled) { // so that the line numbers of the rest hold
		writeValue(t, c)
	}
}

func runCase(t *testing.T, browser *chromium, origin string, number int) (value string) {
	browser.t = t
	browser.call("Page.resetNavigationHistory", nil, nil) // a tab keeps only 50 entries, and some cases count them
	browser.call("Page.navigate", params{"url": fmt.Sprint(origin, "/?", number)}, nil)
	quoted := browser.await(fmt.Sprintf(`window.caseNumber === %d && (async () => {
		if (document.readyState !== "complete") await next(window, "load");
		await sleep();
		return Promise.race([%s, sleep(20000).then(() => "never finishes")]);
	})()`, number, cases.Run))
	for {
		if err := json.Unmarshal(quoted, &value); err != nil {
			t.Fatal(err)
		}
		input, isRequest := cases.AsInput(value)
		if !isRequest {
			return value
		}
		giveInput(browser, input)
		quoted = browser.await(cases.Run)
	}
}

func giveInput(browser *chromium, input cases.Input) {
	if input.Name == "" {
		kind := map[string]string{"move": "mouseMoved", "down": "mousePressed", "up": "mouseReleased"}[input.Action]
		event := params{"type": kind, "x": input.X, "y": input.Y, "button": input.Button,
			"buttons": input.Buttons, "clickCount": input.Count}
		if input.Action == "move" {
			event["clickCount"] = 0
		}
		if input.Action == "move" && input.Buttons == 0 {
			event["button"] = "none"
		}
		browser.call("Input.dispatchMouseEvent", event, nil)
		return
	}
	for _, kind := range [...]string{"keyDown", "keyUp"} {
		browser.call("Input.dispatchKeyEvent", params{"type": kind, "key": input.Key, "text": input.Text,
			"modifiers": input.Modifiers, "windowsVirtualKeyCode": input.KeyCode}, nil)
	}
}

// writeValue puts the case's value at its end, which is the next empty line.
func writeValue(t *testing.T, c *cases.Case) {
	text, err := os.ReadFile(c.File)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSuffix(string(text), "\n")+"\n", "\n")
	end := c.Line + slices.Index(lines[c.Line:], "")
	lines = slices.Insert(lines, end, "⟶ "+c.Want)
	if err := os.WriteFile(c.File, []byte(strings.Join(lines, "\n")), 0o644); err != nil {
		t.Fatal(err)
	}
}

// caseSite serves the current case as the host of the engine's tests does, and the font that h5i has built in.
type caseSite struct {
	files atomic.Pointer[map[string]string]
}

func (s *caseSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path
	text, found := (*s.files.Load())[name]
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	switch {
	case name == "/":
		w.Header().Set("Content-Type", "text/html")
	case name == "/events":
		w.Header().Set("Content-Type", "text/event-stream")
	case name == "/echo":
		body, _ := io.ReadAll(r.Body)
		text = r.Method + " " + r.Header.Get("Content-Type") + " " + string(body)
	case name == "/mono.ttf":
		w.Header().Set("Cache-Control", "max-age=3600")
		text = string(liberationmonoregular.TTF)
	case !found:
		w.WriteHeader(http.StatusNotFound)
	}
	_, _ = io.WriteString(w, text)
}
