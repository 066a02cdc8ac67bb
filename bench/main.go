//go:build linux

// Command bench times h5i beside chromium-headless-shell and agent-browser, on pages that it serves on loopback.
//
//	go run ./bench [-h5i BINARY] [-agent-browser BINARY] [-rows cold,script,screenshot,warm,distant] FOLDER [PAGE ...]
//	go run ./bench [-h5i BINARY] -rows speedometer CHECKOUT [SUITE ...]
//	go run ./bench [-h5i BINARY] -rows applications INSTALLED [APPLICATION ...]
//	go run ./bench [-h5i BINARY] -rows large
//
// Without PAGE it takes every .html file directly in FOLDER. The sides take
// turns, each figure is a median, and memory counts the whole process tree.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

type bench struct {
	h5i, chromium, agentBrowser string
	rounds                      int
	scratch                     string
	urls                        []string
	allowScript, isDistant      atomic.Bool
	serverPID                   int // of an application, whose memory is neither side's
}

func main() {
	b := new(bench)
	flag.StringVar(&b.h5i, "h5i", "h5i", "the binary to measure")
	flag.StringVar(&b.chromium, "chromium", "chromium-headless-shell", "the peer for the cold rows")
	flag.StringVar(&b.agentBrowser, "agent-browser", "agent-browser", "the peer for the warm rows: the native binary of that npm package")
	flag.IntVar(&b.rounds, "rounds", 3, "runs of each page")
	rows := flag.String("rows", "cold,script,screenshot,warm,distant", "what to measure; or else speedometer, applications or large, alone")
	flag.Parse()
	if flag.NArg() == 0 && *rows != "large" {
		flag.Usage()
		os.Exit(2)
	}
	if err := b.run(strings.Split(*rows, ","), flag.Arg(0), flag.Args()[min(1, flag.NArg()):]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(rows []string, folder string, names []string) (err error) {
	if b.scratch, err = os.MkdirTemp("", "h5i-bench-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.scratch) }()
	fmt.Println("| measure | h5i | peer | peer ÷ h5i |\n|---|---|---|---|")
	switch {
	case slices.Equal(rows, []string{"speedometer"}):
		return b.speedometer(folder, names)
	case slices.Equal(rows, []string{"applications"}):
		return b.applications(folder, names)
	case slices.Equal(rows, []string{"large"}):
		return b.large()
	}
	return b.pages(rows, folder, names)
}

func (b *bench) pages(rows []string, folder string, pages []string) error {
	if len(pages) == 0 {
		if pages, _ = fs.Glob(os.DirFS(folder), "*.html"); len(pages) == 0 {
			return errors.New(folder + " has no .html files")
		}
	}
	files := http.FileServer(http.Dir(folder))
	site := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !b.allowScript.Load() {
			w.Header().Set("Content-Security-Policy", "script-src 'none'") // so that the peer runs none either
		}
		r.Context().Value(handshakeKey{}).(func())()
		b.travel()
		files.ServeHTTP(w, r)
	}))
	site.Config.ConnContext = func(ctx context.Context, _ net.Conn) context.Context {
		return context.WithValue(ctx, handshakeKey{}, sync.OnceFunc(b.travel))
	}
	site.Start()
	defer site.Close()
	for _, page := range pages {
		b.urls = append(b.urls, site.URL+"/"+page)
	}
	for _, row := range rows {
		b.allowScript.Store(row == "script")
		b.isDistant.Store(row == "distant")
		if err := b.measure(row); err != nil {
			return fmt.Errorf("%s: %w", row, err)
		}
	}
	return nil
}

// handshakeKey finds the wait that a connection's first request has too.
type handshakeKey struct{}

// travel stands for a round trip to a server that is far away.
func (b *bench) travel() {
	if b.isDistant.Load() {
		time.Sleep(50 * time.Millisecond)
	}
}

func (b *bench) measure(row string) error {
	read := func(flags ...string) func(string) job {
		return func(url string) job {
			return job{b.browser(append([]string{"read", url, "--format", "snapshot", "--max-bytes", "0"}, flags...)...)}
		}
	}
	image := filepath.Join(b.scratch, "page.png")
	switch row {
	case "cold":
		return b.cold("cold read", read(), "--dump-dom")
	case "distant":
		return b.cold("cold read at 50 ms a round trip", read(), "--dump-dom")
	case "script":
		return b.cold("cold read with script", read("--script"), "--dump-dom")
	case "screenshot":
		return b.cold("cold screenshot", func(url string) job {
			return job{{"rm", "-f", image}, b.browser("open", url), b.browser("screenshot", "--out", image), b.browser("close")}
		}, "--screenshot="+image)
	case "warm":
		return b.warm()
	}
	return errors.New("there is no such row")
}

func (b *bench) browser(arguments ...string) []string {
	return append([]string{b.h5i, "browser"}, arguments...)
}

// chromiumCommand keeps Chromium on loopback.
func (b *bench) chromiumCommand(arguments ...string) []string {
	command := []string{b.chromium, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic",
		"--disable-background-networking", "--disable-gpu", "--window-size=1280,720"}
	if os.Geteuid() == 0 {
		command = append(command, "--no-sandbox")
	}
	return append(command, arguments...)
}

// pairs are the measurements of both sides.
type pairs struct{ ours, theirs, ratios []float64 }

func (p *pairs) add(ours, theirs float64) {
	p.ours, p.theirs, p.ratios = append(p.ours, ours), append(p.theirs, theirs), append(p.ratios, theirs/ours)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func (p *pairs) print(label, unit string) {
	fmt.Printf("| %s | %.0f %s | %.0f %[3]s | %.2[5]f |\n", label, median(p.ours), unit, median(p.theirs), median(p.ratios))
}

func (b *bench) cold(label string, ours func(url string) job, peerFlag string) error {
	var contests [][2]job
	for _, url := range b.urls {
		contests = append(contests, [2]job{ours(url), {b.chromiumCommand(peerFlag, url)}})
	}
	return b.compare(label, contests)
}

// compare has the two sides of each contest take turns.
func (b *bench) compare(label string, contests [][2]job) error {
	var times, memory pairs
	for _, sides := range contests {
		for round := range b.rounds + 1 {
			// Sampling slows what it samples, so memory has a round of its own.
			sampled, results := round == 0, [2]result{}
			for i, side := range sides {
				if results[i] = b.execute(side, sampled); results[i].err != nil {
					return results[i].err
				}
			}
			if sampled {
				memory.add(results[0].megabytes, results[1].megabytes)
			} else {
				times.add(results[0].milliseconds, results[1].milliseconds)
			}
		}
	}
	times.print(label, "ms")
	memory.print(label+", peak memory", "MB")
	return nil
}

func (b *bench) warm() error {
	wrapper := "#!/bin/sh\nexec"
	for _, word := range b.chromiumCommand() {
		wrapper += " '" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	if err := os.WriteFile(filepath.Join(b.scratch, "chromium"), []byte(wrapper+` "$@"`+"\n"), 0o700); err != nil { //nolint:gosec // it is a program
		return err
	}
	defer b.execute(job{b.browser("close"), {b.agentBrowser, "close"}}, false)
	if started := b.execute(job{b.browser("open", b.urls[0]), {b.agentBrowser, "open", b.urls[0]}}, false); started.err != nil {
		return started.err
	}
	var times, sizes pairs
	for _, url := range slices.Repeat(b.urls, b.rounds) {
		ours := b.execute(job{b.browser("open", url), b.browser("snapshot", "--max-bytes", "0")}, false)
		theirs := b.execute(job{{b.agentBrowser, "open", url}, {b.agentBrowser, "snapshot"}}, false)
		if ours.err != nil {
			return ours.err
		} else if theirs.err != nil {
			fmt.Fprintln(os.Stderr, "left out:", theirs.err)
			// Otherwise it stays stuck on that page. Its close returns before its daemon has left.
			b.execute(job{{b.agentBrowser, "close"}, {"sleep", "1"}, {b.agentBrowser, "open", b.urls[0]}}, false)
			continue
		}
		times.add(ours.milliseconds, theirs.milliseconds)
		sizes.add(ours.kilobytes, theirs.kilobytes)
	}
	if len(times.ours) == 0 {
		return errors.New("the peer finished no page")
	}
	times.print("warm navigate and snapshot", "ms")
	sizes.print("size of the snapshot", "kB")
	return nil
}
