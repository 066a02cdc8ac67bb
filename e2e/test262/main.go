// Command test262 runs the language's own tests against a built h5i, and prints a table of the files that pass.
//
//	go run ./e2e/test262 -h5i ./h5i path/to/test262 [folder or file under test/ ...]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
)

var defaultFolders = []string{"language", "built-ins"}

type options struct {
	binary   string
	every    int
	sessions int
	verbose  bool
}

func main() {
	var o options
	flag.StringVar(&o.binary, "h5i", "h5i", "the binary to test")
	flag.IntVar(&o.every, "every", 1, "run only one file in this many, as a quick sample")
	flag.IntVar(&o.sessions, "sessions", runtime.NumCPU(), "how many sessions run at once")
	flag.BoolVar(&o.verbose, "v", false, "list every file that fails")
	flag.Parse()
	if flag.NArg() == 0 || o.every < 1 || o.sessions < 1 {
		fmt.Fprintln(os.Stderr, "usage: test262 [-h5i BINARY] [-every N] [-sessions N] [-v] CHECKOUT [FOLDER|FILE ...]")
		os.Exit(2)
	}
	if err := run(o, flag.Arg(0), flag.Args()[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "test262:", err)
		os.Exit(1)
	}
}

func run(o options, checkout string, folders []string) error {
	site, err := serve(checkout)
	if err != nil {
		return err
	}
	defer site.Close()
	home, err := os.MkdirTemp("", "h5i-test262-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(home) }()
	if len(folders) == 0 {
		folders = defaultFolders
	}
	fmt.Println("| folder | files passed | share | files not run | share of those run |\n|---|---|---|---|---|")
	for _, folder := range folders {
		tests, err := readTests(site.files, folder, o.every)
		if err != nil {
			return err
		}
		runnable := slices.DeleteFunc(slices.Clone(tests), func(t *test) bool { return t.isLeftOut(folder) })
		if err := runAll(browser{binary: o.binary, home: home, site: site}, runnable, o.sessions); err != nil {
			return err
		}
		printRow(folder, len(tests), runnable, o.verbose)
	}
	return nil
}

// runAll gives each test its outcome. It fails only if h5i cannot be run at all.
func runAll(b browser, tests []*test, sessions int) error {
	const batchSize = 200
	batches := make(chan []*test, len(tests))
	for batch := range slices.Chunk(tests, batchSize) {
		batches <- batch
	}
	close(batches)
	failures := make([]error, sessions)
	var workers sync.WaitGroup
	for i := range sessions {
		workers.Go(func() {
			b := b
			b.session = fmt.Sprint("test262-", i)
			defer b.close()
			for batch := range batches {
				if failures[i] = b.runBatch(batch); failures[i] != nil {
					return
				}
			}
		})
	}
	workers.Wait()
	return errors.Join(failures...)
}

func printRow(folder string, total int, ran []*test, verbose bool) {
	passed := 0
	for _, t := range ran {
		if t.failure == "" {
			passed++
		} else if verbose {
			fmt.Fprintf(os.Stderr, "%s\t%q\n", t.Path, t.failure)
		}
	}
	share := func(of int) float64 { return 100 * float64(passed) / float64(max(of, 1)) }
	fmt.Printf("| %s | %d of %d | %.1f%% | %d | %.1f%% |\n", folder, passed, total, share(total), total-len(ran), share(len(ran)))
}
