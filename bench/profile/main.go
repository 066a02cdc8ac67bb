// Command profile runs the engine in its own process, and writes where the time went, for go tool pprof or as cmd/h5i/default.pgo.
//
//	go run ./bench/profile [-out FILE] [-functions FILE] [-pages FOLDER] SPEEDOMETER [SUITE ...]
//
// The work is Speedometer's suites, and plain reads of the .html files in FOLDER.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"
	"runtime/pprof"
	"time"

	"github.com/dop251/goja"

	"h5i.dev/h5i/bench/internal/speedometer"
	"h5i.dev/h5i/engine"
)

const (
	patience = 5 * time.Minute
	// readingTime is about a third of what the suites take, so that neither kind of work drowns the other.
	readingTime = 4 * time.Second
)

func main() {
	out := flag.String("out", "cmd/h5i/default.pgo", "the `file` for the profile by Go function")
	functions := flag.String("functions", "", "a `file` for a profile by the pages' own functions, which slows them down")
	pages := flag.String("pages", "", "a `folder` of pages to read without script")
	flag.Parse()
	if flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	suites := flag.Args()[1:]
	if len(suites) == 0 {
		suites = speedometer.Suites
	}
	debug.SetGCPercent(200)
	work := func() error { return errors.Join(runSuites(flag.Arg(0), suites), readPages(*pages)) }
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

func runSuites(folder string, suites []string) error {
	for _, suite := range suites {
		page := open(os.DirFS(folder), speedometer.Path(suite), true)
		err := page.WaitForSelector(speedometer.Finished)
		page.Close()
		if err != nil {
			return fmt.Errorf("%s: %w", suite, err)
		}
	}
	return nil
}

func readPages(folder string) error {
	if folder == "" {
		return nil
	}
	files := os.DirFS(folder)
	names, _ := fs.Glob(files, "*.html") // the pattern is well formed
	if len(names) == 0 {
		return errors.New(folder + " has no .html files")
	}
	for i, start := 0, time.Now(); time.Since(start) < readingTime; i++ {
		page := open(files, "/"+names[i%len(names)], false)
		_, snapshotErr := page.Snapshot("")
		_, readErr := page.Read(engine.Markdown, "", false)
		page.Close()
		if err := errors.Join(snapshotErr, readErr); err != nil {
			return err
		}
	}
	return nil
}

func open(files fs.FS, path string, withScript bool) *engine.Page {
	config := engine.Config{Script: withScript, ScriptTimeout: patience, Width: 1280, Height: 720, Language: "en-US", TimeZone: "UTC"}
	host := &folderHost{files: files}
	page := engine.Open(config, host, engine.Document{Response: host.respond(origin + path)})
	page.Begin(patience)
	page.Settle()
	return page
}
