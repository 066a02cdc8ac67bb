//go:build linux

package main

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"time"

	"h5i.dev/h5i/bench/internal/editors"
	"h5i.dev/h5i/bench/internal/speedometer"
	"h5i.dev/h5i/e2e/devtools"
)

// heavyPage is a page whose script has a lot to do before it is usable.
type heavyPage struct {
	url    string
	site   string // the origin that it leads to
	usable string // a selector
}

// fromCold measures each side from the start of its first process until the page is usable.
func (b *bench) fromCold(label string, page heavyPage) (times, memory pairs, err error) {
	for round := range b.rounds + 1 {
		sampled := round == 0
		ours, theirs := b.oursFromCold(page, sampled), b.theirsFromCold(page, sampled)
		if err := cmp.Or(ours.err, theirs.err); err != nil {
			return times, memory, fmt.Errorf("%s: %w", label, err)
		}
		if sampled {
			memory.add(ours.megabytes, theirs.megabytes)
		} else {
			times.add(ours.milliseconds, theirs.milliseconds)
		}
	}
	times.print(label, "ms")
	memory.print(label+", peak memory", "MB")
	return times, memory, nil
}

func (b *bench) oursFromCold(page heavyPage, sampled bool) result {
	defer b.execute(job{b.browser("close")}, false)
	return b.execute(job{
		b.browser("open", page.url, "--allow", page.site, "--script", "--timeout", "5m", "--script-timeout", "3m"),
		b.browser("wait", "--selector", page.usable),
	}, sampled)
}

func (b *bench) theirsFromCold(page heavyPage, sampled bool) (r result) {
	if sampled {
		stop := b.samplePeak()
		defer func() { r.megabytes = stop() }()
	}
	start := time.Now()
	tab, err := devtools.Start(b.chromium)
	if err != nil {
		return result{err: err}
	}
	defer tab.Close()
	if err = tab.Call("Page.navigate", devtools.Params{"url": page.url}, nil); err == nil {
		_, err = tab.Await(fmt.Sprintf("document.querySelector(%q) !== null", page.usable))
	}
	return result{milliseconds: time.Since(start).Seconds() * 1000, err: err}
}

func (b *bench) speedometer(checkout string, suites []string) error {
	if len(suites) == 0 {
		suites = speedometer.Suites
	}
	site := httptest.NewServer(http.FileServer(http.Dir(checkout)))
	defer site.Close()
	var allTimes, allMemory []pairs
	for _, suite := range suites {
		times, memory, err := b.fromCold(suite, heavyPage{site.URL + speedometer.Path(suite), site.URL, speedometer.Finished})
		if err != nil {
			return err
		}
		allTimes, allMemory = append(allTimes, times), append(allMemory, memory)
	}
	geometricMean(allTimes).print("Speedometer", "ms")
	geometricMean(allMemory).print("Speedometer, peak memory", "MB")
	return nil
}

func (b *bench) applications(installed string, names []string) error {
	if len(names) == 0 {
		names = editors.Names()
	}
	for _, name := range names {
		editor, err := editors.Start(name, installed)
		if err != nil {
			return err
		}
		b.serverPID = editor.PID
		_, _, err = b.fromCold(name, heavyPage{editor.URL, editor.Site, editor.Usable})
		editor.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

func geometricMean(all []pairs) *pairs {
	var ours, theirs float64
	for _, p := range all {
		ours += math.Log(median(p.ours)) / float64(len(all))
		theirs += math.Log(median(p.theirs)) / float64(len(all))
	}
	mean := new(pairs)
	mean.add(math.Exp(ours), math.Exp(theirs))
	return mean
}
