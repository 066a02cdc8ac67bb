package verify

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/broker/internal/present"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// Report is what a run found.
type Report struct {
	Version    int        `json:"version"`
	H5I        string     `json:"h5i"`
	Started    time.Time  `json:"started"`
	Millis     int64      `json:"ms"`
	URL        string     `json:"url"`
	SpecSHA256 string     `json:"spec_sha256"`
	Path       string     `json:"report,omitempty"` // of its own file
	Failures   []Failure  `json:"failures"`
	Unlisted   int        `json:"unlisted_failures,omitempty"`
	Notes      []string   `json:"notes"`
	Preflight  *Run       `json:"preflight,omitempty"`
	Server     *Run       `json:"server,omitempty"`
	Viewports  []Viewport `json:"viewports"`
	Sources    Hashes     `json:"sources,omitempty"`
}

// Kind is the check that failed.
type Kind string

// The kinds.
const (
	InPreflight Kind = "preflight"
	InServer    Kind = "server"
	InOpen      Kind = "open"
	InStep      Kind = "step"
	InConsole   Kind = "console"
	InRequest   Kind = "request"
	InOverflow  Kind = "overflow"
	InSources   Kind = "sources"
	InRun       Kind = "run" // it was interrupted, or a check could not be made
)

// Failure is one finding. Its text may come from a page or a command.
type Failure struct {
	Kind      Kind     `json:"kind"`
	Viewports []string `json:"viewports,omitempty"`
	Step      int      `json:"step,omitempty"` // from 1
	Message   string   `json:"message"`
	Output    string   `json:"output,omitempty"` // the end of a command's
}

// Run is a command that was started.
type Run struct {
	Command []string `json:"command"`
	Log     string   `json:"log"`
	Receipt string   `json:"receipt,omitempty"` // of the requests that asked whether a server was up
}

// Viewport is one session's pass through the steps.
type Viewport struct {
	Viewport    string       `json:"viewport"`
	OK          bool         `json:"ok"`
	Session     string       `json:"session"`
	Receipt     string       `json:"receipt"`
	FinalHash   string       `json:"final_hash,omitempty"`
	Steps       []Outcome    `json:"steps"`
	Requests    int          `json:"requests"`
	Ignored     int          `json:"ignored"` // findings that the spec's ignore matched
	Screenshots []Screenshot `json:"screenshots"`
}

// Outcome is what became of a step.
type Outcome struct {
	Step   string `json:"step"`
	Result string `json:"result"`
}

// The results of a step.
const (
	Passed  = "passed"
	Failed  = "failed"
	Skipped = "skipped" // it is for other viewports
	NotRun  = "not-run"
)

// Screenshot is a picture that was saved.
type Screenshot struct {
	Name   string `json:"name"`
	Path   string `json:"path"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	SHA256 string `json:"sha256"`
	PNG    []byte `json:"png,omitempty"` // for a caller that cannot read the file
}

const (
	maxOfAKind = 20
	maxNotes   = 20
)

// Fail adds a finding, or its viewport to one that is the same.
func (r *Report) Fail(f Failure) {
	f.Message, f.Output = safetext.Clip(safetext.Clean(f.Message), 2000), safetext.Clean(f.Output)
	alike := 0
	for i, other := range r.Failures {
		if other.Kind == f.Kind && other.Step == f.Step && other.Message == f.Message {
			r.Failures[i].Viewports = slices.Compact(append(other.Viewports, f.Viewports...))
			return
		} else if other.Kind == f.Kind {
			alike++
		}
	}
	if alike == maxOfAKind {
		r.Unlisted++
	} else {
		r.Failures = append(r.Failures, f)
	}
}

// Note adds a caveat, once.
func (r *Report) Note(note string) {
	if !slices.Contains(r.Notes, note) && len(r.Notes) < maxNotes {
		r.Notes = append(r.Notes, note)
	}
}

// Verdict is one sentence, in h5i's own words.
func (r *Report) Verdict() string {
	var kinds, viewports []string
	for _, f := range r.Failures {
		if !slices.Contains(kinds, string(f.Kind)) {
			kinds = append(kinds, string(f.Kind))
		}
	}
	if len(kinds) > 0 {
		return "these checks failed: " + strings.Join(kinds, ", ")
	}
	for _, v := range r.Viewports {
		viewports = append(viewports, v.Viewport)
	}
	return "every check passed at " + strings.Join(viewports, ", ")
}

// Text is the report for a person or a model, without its verdict. What an origin had a part in is fenced.
// It has only the findings that fit in some room; 0 is no bound.
func (r *Report) Text(origin string, room int) string {
	var text, found strings.Builder
	for _, f := range r.Failures {
		heading := string(f.Kind)
		if f.Step > 0 {
			heading += fmt.Sprint(" ", f.Step)
		}
		if len(f.Viewports) > 0 {
			heading += " at " + strings.Join(f.Viewports, ", ")
		}
		fmt.Fprintf(&found, "%s: %s\n", heading, strings.ReplaceAll(strings.TrimSpace(f.Message+"\n"+f.Output), "\n", "\n    "))
	}
	if r.Unlisted > 0 {
		fmt.Fprintf(&found, "and %d more\n", r.Unlisted)
	}
	for _, note := range r.Notes {
		fmt.Fprintf(&found, "note: %s\n", note)
	}
	for _, v := range r.Viewports {
		counts := map[string]int{}
		for _, step := range v.Steps {
			counts[step.Result]++
		}
		verdict := Failed
		if v.OK {
			verdict = Passed
		}
		fmt.Fprintf(&text, "%s %s: steps %d/%d, requests %d, ignored %d, session %s\n",
			v.Viewport, verdict, counts[Passed], len(v.Steps)-counts[Skipped], v.Requests, v.Ignored, v.Session)
		for _, picture := range v.Screenshots {
			fmt.Fprintf(&text, "    %s\n", picture.Path)
		}
	}
	if r.Path != "" {
		fmt.Fprintf(&text, "report: %s\n", r.Path)
	}
	if found.Len() == 0 {
		return text.String()
	}
	const forFenceAndVerdict = 1000
	findings := found.String()
	if left := max(room-text.Len()-forFenceAndVerdict, room/8); room > 0 && len(findings) > left {
		findings = findings[:present.Cut(findings, 0, left).End]
		text.WriteString("There is no room for every finding. Mend those above, and run it again for the rest.\n")
	}
	return safetext.Fence(origin, findings) + text.String()
}
