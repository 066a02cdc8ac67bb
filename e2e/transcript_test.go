package e2e

import (
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// varying matches what differs between two runs: a session's id, a date, a time, a fence's token, a hash
// or a key. Between hosts, the sandbox's records can shift the numbers too.
var varying = regexp.MustCompile(`\bs_[a-z0-9]{12}\b|\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d|\b[A-Z2-7]{12}\b|\b[0-9a-f]{64}\b|#\d+|\d+ records`)

// transcript runs each "$ " line in a Markdown file's console blocks, with a local site in
// place of example.com, and compares what it prints. A line of "..." stands for any lines.
func transcript(ts *testscript.TestScript, args []string) {
	site, text := args[0], ts.ReadFile(args[1])
	asShown := strings.NewReplacer(site, exampleSite, strings.TrimPrefix(site, "http://"), "example.com")
	ran := 0
	for _, block := range regexp.MustCompile("(?s)```console(\n.*?)\n```").FindAllStringSubmatch(text, -1) {
		for _, step := range strings.Split(block[1], "\n$ ")[1:] {
			line, shown, _ := strings.Cut(step+"\n", "\n")
			if strings.Contains(strings.ReplaceAll(line, exampleSite, ""), "://") {
				ts.Fatalf("an example may open only %s: %s", exampleSite, line)
			}
			_ = ts.Exec("sh", "-c", strings.ReplaceAll(line, exampleSite, site)+" 2>&1") // a refusal is output too
			printed := asShown.Replace(ts.ReadFile("stdout"))
			pattern := regexp.QuoteMeta(varying.ReplaceAllString(shown, "*"))
			pattern = strings.ReplaceAll(pattern, `\.\.\.`+"\n", `(.*\n)*`)
			if !regexp.MustCompile(`\A` + pattern + `\z`).MatchString(varying.ReplaceAllString(printed, "*")) {
				ts.Fatalf("%s now prints:\n%s", line, printed)
			}
			ran++
		}
	}
	if ran == 0 {
		ts.Fatalf("%s has no transcript", args[1])
	}
}
