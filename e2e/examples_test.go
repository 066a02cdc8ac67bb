package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"h5i.dev/h5i/broker"
)

const exampleSite = "https://example.com"

// examples runs what the documentation shows, with a local site in place of
// example.com: the h5i commands in the sh blocks of the files that a pattern
// matches, or for "verbs" the examples of the verb table.
func examples(ts *testscript.TestScript, args []string) {
	site, pattern := args[0], args[1]
	run := func(line string) error {
		if strings.Contains(strings.ReplaceAll(line, exampleSite, ""), "://") {
			ts.Fatalf("an example may open only %s: %s", exampleSite, line)
		}
		ts.Logf("$ %s", line)
		return ts.Exec("sh", "-c", strings.ReplaceAll(line, exampleSite, site))
	}
	if pattern == "verbs" {
		verbExamples(ts, run)
		return
	}
	paths, err := filepath.Glob(ts.MkAbs(pattern))
	ts.Check(err)
	ran := 0
	for _, path := range paths {
		text, err := os.ReadFile(path)
		ts.Check(err)
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(text), -1) {
			for line := range strings.Lines(block[1]) {
				if strings.HasPrefix(line, "h5i ") {
					ts.Check(run(line))
					ran++
				}
			}
		}
		ts.Check(run("h5i browser close --all"))
	}
	if ran == 0 {
		ts.Fatalf("%s has no examples", pattern)
	}
}

// verbExamples checks that h5i understands each. They assume different pages
// and sessions, so one may fail for want of its element or flag.
func verbExamples(ts *testscript.TestScript, run func(string) error) {
	understood := []broker.Code{broker.NoMatch, broker.StaleRef, broker.NotActionable, broker.Refused}
	ts.Check(run("h5i browser open " + exampleSite + " --new --record --json"))
	recorded := lookUp(ts, "session")
	ts.Check(run("h5i browser close && h5i browser export received.zip --session " + recorded))
	for _, verb := range broker.Verbs() {
		if len(verb.Examples) == 0 {
			ts.Fatalf("%s has no example", verb.Name)
		}
		if verb.Name == "view" {
			continue // it serves until it is stopped, and has tests of its own
		}
		for _, example := range verb.Examples {
			ts.Check(run("h5i browser open " + exampleSite + " --new --record && h5i browser snapshot"))
			example = strings.ReplaceAll(example, "s_abcdefghijkl", recorded)
			if run(example+" --json") != nil && !slices.Contains(understood, broker.Code(lookUp(ts, "error.code"))) {
				ts.Fatalf("the example is wrong")
			}
		}
	}
}
