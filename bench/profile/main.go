//go:build linux

// Command profile runs the engine in its own process, and writes where the time went, for go tool pprof or as cmd/h5i/default.pgo.
//
//	go run ./bench/profile [-out FILE] [-functions FILE] [-heaps FOLDER] [-pages FOLDER] [-applications INSTALLED] [-speedometer CHECKOUT] [NAME ...]
//
// The work is plain reads of the .html files in FOLDER, the applications' editors, and Speedometer's suites.
// Each NAME picks one of the last two kinds.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"syscall"
	"time"

	"github.com/dop251/goja"

	"h5i.dev/h5i/bench/internal/editors"
	"h5i.dev/h5i/bench/internal/speedometer"
	"h5i.dev/h5i/engine"
)

const (
	patience = 5 * time.Minute
	// readingTime is about a third of what the suites take, so that neither kind of work drowns the other.
	readingTime = 4 * time.Second
)

var heaps = flag.String("heaps", "", "a `folder` for a profile of each page's memory, at its end")

func main() {
	out := flag.String("out", "cmd/h5i/default.pgo", "the `file` for the profile by Go function")
	functions := flag.String("functions", "", "a `file` for a profile by the pages' own functions, which slows them down")
	pages := flag.String("pages", "", "a `folder` of pages to read without script")
	installed := flag.String("applications", "", "the `folder` that e2e/applications/install filled")
	checkout := flag.String("speedometer", "", "a `folder` with WebKit/Speedometer")
	flag.Parse()
	if *pages+*installed+*checkout == "" {
		flag.Usage()
		os.Exit(2)
	}
	debug.SetGCPercent(200)
	work := func() error { return errors.Join(runSuites(*checkout), openEditors(*installed), readPages(*pages)) }
	err := record(*out, pprof.StartCPUProfile, pprof.StopCPUProfile, func() error {
		return record(*functions, goja.StartProfile, goja.StopProfile, work)
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, "profile:", err)
		os.Exit(1)
	}
}

// record does the work under a profiler, or without it if there is no path.
func record(path string, start func(io.Writer) error, stop func(), work func() error) error {
	if path == "" {
		return work()
	}
	var profile bytes.Buffer
	if err := start(&profile); err != nil {
		return err
	}
	err := work()
	stop()
	if err != nil {
		return err
	}
	return os.WriteFile(path, profile.Bytes(), 0o644) //nolint:gosec // it is for committing
}

// picked returns those of the names that the command line has, or all if it has none.
func picked(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return flag.NArg() > 0 && !slices.Contains(flag.Args(), name) })
}

func runSuites(checkout string) error {
	if checkout == "" {
		return nil
	}
	site := httptest.NewServer(http.FileServer(http.Dir(checkout)))
	defer site.Close()
	for _, suite := range picked(speedometer.Suites) {
		if err := runUntil(suite, site.URL+speedometer.Path(suite), speedometer.Finished); err != nil {
			return err
		}
	}
	return nil
}

func openEditors(installed string) error {
	if installed == "" {
		return nil
	}
	for _, name := range picked(editors.Names()) {
		editor, err := editors.Start(name, installed)
		if err != nil {
			return err
		}
		err = runUntil(name, editor.URL, editor.Usable)
		editor.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

// runUntil runs a page's script until a selector matches, and prints what that cost.
func runUntil(name, url, selector string) error {
	before := spentSoFar()
	page := open(url, true)
	defer page.Close()
	if err := page.WaitForSelector(selector); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	after := spentSoFar()
	fmt.Printf("%-28s %5d ms of CPU, %4d MB allocated\n", name, (after.cpu - before.cpu).Milliseconds(), (after.allocated-before.allocated)>>20)
	if *heaps == "" {
		return nil
	}
	runtime.GC() // the profile is as of the last collection
	var profile bytes.Buffer
	if err := pprof.WriteHeapProfile(&profile); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(*heaps, name+".heap"), profile.Bytes(), 0o600)
}

type cost struct {
	cpu       time.Duration
	allocated uint64
}

func spentSoFar() cost {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for wrong arguments
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return cost{time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), memory.TotalAlloc}
}

func readPages(folder string) error {
	if folder == "" {
		return nil
	}
	site := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer site.Close()
	names, _ := fs.Glob(os.DirFS(folder), "*.html") // the pattern is well formed
	if len(names) == 0 {
		return errors.New(folder + " has no .html files")
	}
	for i, start := 0, time.Now(); time.Since(start) < readingTime; i++ {
		page := open(site.URL+"/"+names[i%len(names)], false)
		_, snapshotErr := page.Snapshot("")
		_, readErr := page.Read(engine.Markdown, "", false)
		page.Close()
		if err := errors.Join(snapshotErr, readErr); err != nil {
			return err
		}
	}
	return nil
}

func open(url string, withScript bool) *engine.Page {
	config := engine.Config{Script: withScript, ScriptTimeout: patience, Width: 1280, Height: 720, Language: "en-US", TimeZone: "UTC"}
	host := newHost()
	page := engine.Open(config, host, engine.Document{Response: host.respond(engine.Request{URL: url})})
	page.Begin(patience)
	page.Settle()
	return page
}
