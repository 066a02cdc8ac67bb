// Command wpt runs Web Platform Tests against a built h5i. It prints a table of the subtests that pass, names each
// difference from expected.txt, and fails if one is a regression.
//
//	go run ./e2e/wpt -h5i ./h5i path/to/wpt [folder or file ...]
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
)

var defaultFolders = []string{"dom/nodes", "dom/events", "url", "accname", "html/dom", "html/semantics/forms",
	"custom-elements", "shadow-dom", "css/css-flexbox", "IndexedDB", "dom/ranges", "dom/traversal", "selection",
	"urlpattern", "fetch/api", "xhr", "service-workers/cache-storage",
	"html/browsers", "html/webappapis", "css/cssom", "css/cssom-view", "pointerevents", "uievents",
	"ref:css/CSS2", "ref:css/css-text", "ref:css/css-tables", "ref:css/css-grid", "ref:css/css-position"}

func main() {
	r := runner{browser: browser{verbLimit: "70s", drawn: new(sync.Map)}}
	flag.StringVar(&r.binary, "h5i", "h5i", "the binary to test")
	flag.StringVar(&r.taskLimit, "script-timeout", "60s", "the time that one script task may take")
	flag.StringVar(&r.expectedPath, "expected", "e2e/wpt/expected.txt", "the expected results, with flaky.txt beside them")
	flag.BoolVar(&r.update, "update", false, "rewrite the expected results of the tests that are run")
	flag.IntVar(&r.retries, "retries", 2, "how often to run a file again before it counts as a regression")
	flag.IntVar(&r.sessions, "j", runtime.NumCPU(), "how many files to run at once")
	flag.BoolVar(&r.verbose, "v", false, "list every subtest that fails, and every change")
	flag.StringVar(&r.pictures, "pictures", "", "a folder in which to keep the screenshots of reference tests")
	flag.Parse()
	if flag.NArg() == 0 || r.sessions < 1 {
		fmt.Fprintln(os.Stderr, "usage: wpt [FLAG ...] CHECKOUT [FOLDER|FILE ...]")
		flag.PrintDefaults()
		os.Exit(2)
	}
	if err := r.run(flag.Arg(0), flag.Args()[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "wpt:", err)
		os.Exit(1)
	}
}

type runner struct {
	browser
	expectedPath      string
	update, verbose   bool
	retries, sessions int

	expected           expectations
	flaky              flaky
	names              nameCache
	regressions, gains int
}

func (r *runner) run(checkout string, folders []string) (err error) {
	if r.binary, err = exec.LookPath(r.binary); err != nil {
		return fmt.Errorf("%w; build h5i, and name it with -h5i", err)
	}
	if r.binary, err = filepath.Abs(r.binary); err != nil {
		return err
	}
	if r.expected, err = readExpectations(r.expectedPath); err != nil {
		return err
	}
	if r.flaky, err = readFlaky(filepath.Join(filepath.Dir(r.expectedPath), "flaky.txt")); err != nil {
		return err
	}
	if r.site, err = serve(checkout); err != nil {
		return err
	}
	defer r.site.Close()
	if r.home, err = os.MkdirTemp("", "h5i-wpt-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(r.home) }()
	if r.pictures, err = filepath.Abs(cmp.Or(r.pictures, r.home)); err != nil {
		return err
	}
	r.names = userNameCache()
	if len(folders) == 0 {
		folders = defaultFolders
	}
	fmt.Println("| folder | subtests passed | share | files | unfinished files |\n|---|---|---|---|---|")
	for _, folder := range folders {
		run := r.runFolder
		if needsHandlers(path.Clean(folder)) {
			run = func(folder string) error { return r.runWithHandlers(checkout, folder) }
		}
		if err := run(path.Clean(folder)); err != nil {
			return err
		}
	}
	fmt.Fprintf(os.Stderr, "regressions: %d, gains: %d\n", r.regressions, r.gains)
	if r.regressions > 0 && !r.update {
		return fmt.Errorf("results are worse than %s; if that is meant, run again with -update", r.expectedPath)
	}
	return nil
}

func (r *runner) runWithHandlers(checkout, folder string) error {
	served, err := serveWithHandlers(checkout, r.home)
	if err != nil {
		return err
	}
	defer served.Close()
	defer served.handlers.stop()
	defer func(plain *site) { r.site = plain }(r.site)
	r.site = served
	return r.runFolder(folder)
}

func (r *runner) runFolder(folder string) error {
	tests, err := r.site.list(folder)
	if err != nil {
		return err
	}
	if len(tests) == 0 {
		return fmt.Errorf("%s has no test that uses testharness.js; write ref:FOLDER for reference tests", folder)
	}
	results := r.runAll(tests, r.sessions)
	for i, test := range tests {
		results[i] = r.judge(test, results[i])
	}
	for _, test := range r.expected.under(folder) {
		if !slices.Contains(tests, test) {
			r.report(test, changes{regressions: []string{"is not in this checkout"}})
		}
	}
	r.printRow(folder, tests, results)
	if r.update {
		return r.record(folder, tests, results)
	}
	return nil
}

// judge reports how a test has changed. A busy machine can fail a test, so one that has regressed is run again, alone
// and with more time. It returns the result that stands.
func (r *runner) judge(test string, got result) result {
	if r.flaky.coverAllOf(test) {
		return got
	}
	want, isKnown := r.expected[test]
	if !isKnown {
		if !r.update {
			fmt.Fprintf(os.Stderr, "UNKNOWN %s has no expected result\n", test)
		}
		return got
	}
	found := compare(want, r.flaky.without(test, got), r.names)
	patient := r.browser
	patient.verbLimit, patient.drawn = "5m", new(sync.Map)
	for try := 0; try < r.retries && len(found.regressions) > 0; try++ {
		again := patient.runAll([]string{test}, 1)[0]
		foundAgain := compare(want, r.flaky.without(test, again), r.names)
		if len(foundAgain.regressions) == 0 {
			fmt.Fprintf(os.Stderr, "RETRIED %s is as expected, but at first: %s\n", test, found.regressions[0])
		}
		if len(foundAgain.regressions) <= len(found.regressions) {
			got, found = again, foundAgain
		}
	}
	r.report(test, found)
	return got
}

func (r *runner) report(test string, found changes) {
	r.regressions += len(found.regressions)
	r.gains += len(found.gains)
	for _, regression := range found.regressions {
		fmt.Fprintln(os.Stderr, "REGRESSION", test, regression)
	}
	const gainsShown = 5
	for i, gain := range found.gains {
		if i == gainsShown && !r.verbose {
			fmt.Fprintln(os.Stderr, "GAIN", test, "and", len(found.gains)-i, "more, which -v lists")
			break
		}
		fmt.Fprintln(os.Stderr, "GAIN", test, gain)
	}
}

// record replaces a folder's expectations. It reads the file anew, since a run is long, and the file may have changed.
func (r *runner) record(folder string, tests []string, results []result) error {
	all, err := readExpectations(r.expectedPath)
	if err != nil {
		return err
	}
	for _, test := range all.under(folder) {
		delete(all, test)
	}
	for i, test := range tests {
		steady := r.flaky.without(test, results[i])
		all[test] = expectationOf(steady)
		r.names.keep(steady.passing())
	}
	return all.write(r.expectedPath)
}

func (r *runner) printRow(folder string, tests []string, results []result) {
	passed, total, unfinished := 0, 0, 0
	for i, got := range results {
		subtests := got.Subtests
		// A file that does not finish counts as one more failure, beside the subtests that it did not reach.
		if got.Problem != "" {
			subtests = append(slices.Clip(subtests), subtest{Name: "UNFINISHED", Failure: got.Problem})
			unfinished++
		}
		total += len(subtests)
		for _, s := range subtests {
			if s.Failure == "" {
				passed++
			} else if r.verbose {
				fmt.Fprintf(os.Stderr, "%s %q: %q\n", tests[i], s.Name, s.Failure)
			}
		}
	}
	share := 100 * float64(passed) / float64(max(total, 1))
	fmt.Printf("| %s | %d of %d | %.1f%% | %d | %d |\n", folder, passed, total, share, len(tests), unfinished)
}
