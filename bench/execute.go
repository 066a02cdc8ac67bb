//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// job is commands that run one after another.
type job [][]string

type result struct {
	milliseconds, megabytes float64
	kilobytes               float64 // that the last command printed
	err                     error
}

func (b *bench) execute(commands job, sampled bool) (r result) {
	if sampled {
		stop := b.samplePeak()
		defer func() { r.megabytes = stop() }()
	}
	start := time.Now()
	for _, words := range commands {
		command := exec.CommandContext(context.Background(), words[0], words[1:]...) //nolint:gosec // the user named the programs
		command.Env = append(os.Environ(), "H5I_HOME="+filepath.Join(b.scratch, "state"), "H5I_ANSWER_BYTES=0",
			"AGENT_BROWSER_SESSION="+filepath.Base(b.scratch),
			"AGENT_BROWSER_EXECUTABLE_PATH="+filepath.Join(b.scratch, "chromium"), "AGENT_BROWSER_DEFAULT_TIMEOUT=4000")
		var complaint strings.Builder
		command.Stderr = &complaint
		output, err := command.Output()
		if err != nil {
			return result{err: fmt.Errorf("%s: %w\n%s", strings.Join(words, " "), err, complaint.String())}
		}
		r.kilobytes = float64(len(output)) / 1000
	}
	r.milliseconds = time.Since(start).Seconds() * 1000
	return r
}

// samplePeak watches the proportional set size of all that this process has started, daemons included.
func (b *bench) samplePeak() (stop func() (megabytes float64)) {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // without it a daemon would leave the tree
	done, peak := make(chan struct{}), make(chan float64)
	go func() {
		for highest := 0.0; ; {
			select {
			case <-done:
				peak <- highest
				return
			default:
				highest = max(highest, descendantsSize(strconv.Itoa(os.Getpid()), map[string]bool{strconv.Itoa(b.serverPID): true}))
			}
		}
	}()
	return func() float64 {
		close(done)
		return <-peak
	}
}

// descendantsSize ignores errors, since processes come and go as it reads. One that moves to a new parent meanwhile is listed twice.
func descendantsSize(pid string, skipped map[string]bool) (megabytes float64) {
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list) //nolint:gosec // it is in /proc
		for child := range strings.FieldsSeq(string(children)) {
			if skipped[child] {
				continue
			}
			skipped[child] = true
			rollup, _ := os.ReadFile("/proc/" + child + "/smaps_rollup") //nolint:gosec // likewise
			var kilobytes float64
			if _, after, found := bytes.Cut(rollup, []byte("\nPss:")); found {
				_, _ = fmt.Sscan(string(after), &kilobytes)
			}
			megabytes += kilobytes/1024 + descendantsSize(child, skipped)
		}
	}
	return megabytes
}
