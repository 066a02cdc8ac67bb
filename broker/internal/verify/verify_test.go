package verify

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "not JSON",
		"{\n\"url\": \"x\",\n}":         "line 3",
		"{\"url\": \"Zo\xeb\"}":         "not UTF-8",
		`[]`:                            "needs an object",
		`{}`:                            `needs a "url"`,
		`{"version": 2}`:                "reads version 1",
		`{"url": "x:${PORT}"}`:          `no "server"`,
		`{"viewport": "1x1"}`:           `"viewport" is not one of version, url, viewports`,
		`{"viewports": ["1x1", "1X1"]}`: "repeated",
		`{"viewports": ["1x1px"]}`:      "375x667",
		`{"server": "npm run dev"}`:     "No shell",
		`{"server": []}`:                "names no program",
		`{"ignore": {"console": [""]}}`: "match everything",
		`{"steps": [{"expect": {"role": "listitem"}}]}`:                 `use a "selector"`,
		`{"steps": [null]}`:                                             "step 1: a step is either",
		`{"steps": [{"expect": {}}]}`:                                   "expects nothing",
		`{"steps": [{"expect": null}]}`:                                 "expects nothing",
		`{"steps": [{"expect": {"txt":1}}]}`:                            `"txt" is not one of`,
		`{"steps": [{"expect": {"text": "a"}, "absent": true}]}`:        "a step is either",
		`{"steps": [{"expect": {"text": "a", "timeout": "soon"}}]}`:     "not a time",
		`{"steps": [{"expect": {"url": "a", "absent": true}}]}`:         `"absent" goes only`,
		`{"steps": [{"expect": {"count": 1}}]}`:                         "a count or a state needs",
		`{"steps": [{"verb": "click", "target": {}}]}`:                  `needs a "role"`,
		`{"steps": [{"verb": "screenshot", "name": "../x"}]}`:           "its own name",
		`{"steps": [{"verb": "screenshot", "name": "END"}]}`:            "its own name",
		`{"url": "x", "steps": [{"verb": "back", "only": ["2x2"]}]}`:    "not among the viewports",
		`{"url": "x", "steps": [` + strings.Repeat("{},", 200) + `{}]}`: "200 steps",
	} {
		spec, err := Parse(text, true)
		if err == nil {
			err = spec.Settle([]string{"1x1"})
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.100s: got %v, want %s", text, err, want)
		}
	}
}

func TestOnlyTheHostNamesCommandsAndPaths(t *testing.T) {
	for _, text := range []string{`{"preflight": ["x"]}`, `{"SERVER": {"command": ["x"]}}`, `{"\u017fources": ["x"]}`, `{"steps": [{"verb": "upload"}]}`} {
		if _, err := Parse(text, false); !errors.Is(err, ErrHost) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

// e2e has each condition hold on a real page. Here each must fail.
func TestExpectationsCanFail(t *testing.T) {
	page := func(verb string, args ...string) (Answer, error) {
		if verb == "wait" && args[1] != "#shown" {
			return Answer{}, ErrTimeout
		}
		return Answer{
			URL: "http://a.test/x", Title: "Home", Status: 200, Text: "Some words", Value: json.RawMessage("1"), Data: json.RawMessage(`{"matches": ["", ""]}`),
			Nodes: []Node{{Role: "checkbox", Name: "All", Checked: json.RawMessage(`"mixed"`)}, {Role: "textbox", Name: "Name", Value: "Ann"}},
		}, nil
	}
	for text, want := range map[string]string{
		`{"url": "/y"}`:                          "the URL is http://a.test/x",
		`{"url": "*/a.test"}`:                    "the URL is",
		`{"title": "Away", "text": "words"}`:     `the title is "Home"`,
		`{"status": 404}`:                        "the status is 200",
		`{"text": "Other"}`:                      `the text is "Some words"`,
		`{"text": "WORDS", "absent": true}`:      "the text is shown",
		`{"selector": "p"}`:                      "no visible element",
		`{"selector": "#shown", "absent": true}`: "a visible element matches",
		`{"selector": "p", "count": 0}`:          "the count is 2",
		`{"role": "textbox", "name": "Nam"}`:     `it has textbox "Name"`,
		`{"name": "name", "absent": true}`:       `shows textbox "Name"`,
		`{"role": "textbox", "count": 2}`:        "the count is 1",
		`{"role": "textbox", "value": ""}`:       `is "Ann"`,
		`{"role": "checkbox", "checked": false}`: `checked is "mixed"`,
		`{"role": "textbox", "expanded": false}`: "not a state that it has",
		`{"role": "textbox", "disabled": true}`:  "disabled is false",
		`{"eval": "1"}`:                          "the value is 1",
	} {
		var expect Expect
		if err := errors.Join(decode([]byte(text), &expect), expect.validate()); err != nil {
			t.Fatal(text, err)
		}
		if got, _ := errors.AsType[Unmet](expect.Await(page)); !strings.Contains(string(got), want) {
			t.Errorf("%s: got %q, want %s", text, got, want)
		}
	}
}

func TestSources(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a[1]")
	for _, name := range []string{"x.js", "src/a.js", "src/b.css", "src/[id]/c.js", "src/node_modules/d.js", "out/e.js"} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(".", filepath.Join(dir, "src", "loop")); err != nil {
		t.Fatal(err)
	}
	for pattern, want := range map[string]string{
		".": "src/[id]/c.js src/a.js src/b.css x.js", "*.js": "x.js", "./src/**/*.js": "src/[id]/c.js src/a.js", "**.css": "src/b.css",
		"src/[id]": "src/[id]/c.js", dir + "/x.js": "x.js", "out": "", "none": "",
	} {
		hashes, unmatched, err := Sources{Dir: dir, Patterns: []string{pattern}, Skip: []string{dir + "/out"}}.Hash()
		if got := strings.Join(slices.Sorted(maps.Keys(hashes)), " "); got != want || err != nil || (want == "") != (len(unmatched) == 1) {
			t.Errorf("%s: got %q, %v, %v", pattern, got, unmatched, err)
		}
	}
}

func TestAReportFitsItsRoom(t *testing.T) {
	var report Report
	for step := range 20 {
		report.Fail(Failure{Kind: InConsole, Step: step, Message: strings.Repeat("wrong ", 300)})
	}
	if text := report.Text("", 8000); len(text) > 8000 || !strings.Contains(text, "END UNTRUSTED") || !strings.Contains(text, "no room") {
		t.Errorf("%d bytes: %s", len(text), text)
	}
}
