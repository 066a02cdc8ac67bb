package engine_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"h5i.dev/h5i/e2e/cases"
	"h5i.dev/h5i/engine"
)

func readCases(t *testing.T) []*cases.Case {
	all, err := cases.Read("testdata/cases")
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func evalString(t *testing.T, page *engine.Page, source string) (value string) {
	t.Helper()
	quoted, err := page.Eval(source)
	if err == nil {
		err = json.Unmarshal([]byte(quoted), &value)
	}
	if err != nil {
		t.Fatalf("%v\nconsole: %v", err, page.Console(false))
	}
	return value
}

func runCase(t *testing.T, page *engine.Page) string {
	for {
		result := evalString(t, page, cases.Run)
		input, isRequest := cases.AsInput(result)
		if !isRequest {
			return result
		}
		if input.Name == "" {
			page.Input(engine.Input{Kind: input.Action, Button: input.Button, X: input.X, Y: input.Y, Count: input.Count})
		} else if _, err := page.Act(engine.Action{Kind: "press", Text: input.Name}); err != nil {
			t.Fatal(err)
		}
	}
}

// TestCases runs each case of testdata/cases in a new page.
func TestCases(t *testing.T) {
	for _, c := range readCases(t) {
		t.Run(c.Topic+"/"+c.Name, func(t *testing.T) {
			site := c.Site()
			page := open(site["/"], true, site)
			switch got := runCase(t, page); {
			case c.Want == "":
				t.Errorf("%s\nhas no ⟶ line; h5i gives %s", c, got)
			case c.Differs != "" && got == c.Want:
				t.Errorf("%s\nnow agrees with Chromium, so delete its ≠ and because lines", c)
			case c.Differs != "" && got != c.Differs:
				t.Errorf("%s\n got %s\nwant %s\n  or %s, as before", c, got, c.Want, c.Differs)
			case c.Differs == "" && got != c.Want:
				t.Errorf("%s\n got %s\nwant %s\nconsole: %v", c, got, c.Want, page.Console(false))
			}
		})
	}
}

// listInterfaces gives the interfaces and namespaces of a window, a worker and Intl.
const listInterfaces = `
	var namesOf = scope => Object.getOwnPropertyNames(scope).filter(name => /^[A-Z]/.test(name));
	var worker = new Worker("data:text/javascript," + encodeURIComponent("postMessage((" + namesOf + ")(self))"));
	new Promise(resolve => worker.onmessage = resolve).then(({ data }) =>
		[...new Set([...namesOf(window), ...data, ...namesOf(Intl).map(name => "Intl." + name)])].join(" "))`

func TestEveryInterfaceHasACase(t *testing.T) {
	covered := goja.New().GlobalObject().GetOwnPropertyNames() // the language's own, which test262 covers
	for _, c := range readCases(t) {
		subjects, _, _ := strings.Cut(c.Name, ":")
		covered = append(covered, strings.Split(subjects, ", ")...)
	}
	interfaces := strings.Fields(evalString(t, open("", true, nil), listInterfaces))
	for _, name := range []string{"TreeWalker", "ReadableStream", "WorkerLocation", "Intl.Collator"} {
		if !slices.Contains(interfaces, name) {
			t.Errorf("%s is not among the interfaces found, so others may be missed too", name)
		}
	}
	for _, name := range interfaces {
		if !slices.Contains(covered, name) {
			t.Errorf(`testdata/cases has no case "== %s: what it does"`, name)
		}
	}
}
