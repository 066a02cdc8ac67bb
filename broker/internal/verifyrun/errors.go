package verifyrun

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/story"
	"h5i.dev/h5i/broker/internal/verify"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/safetext"
)

const maxKeptErrors = 1000

// heard is what a pass has learnt from its session's feed.
type heard struct {
	mu     sync.Mutex
	errors []feed.ConsoleEntry
	unkept int                   // errors past maxKeptErrors
	ended  map[uint64]feed.Ended // by seq
}

func (h *heard) hear(_ uint64, event feed.Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch event := event.(type) {
	case feed.Logged:
		for _, entry := range event.Entries {
			h.keep(entry)
		}
	case feed.Told:
		// The engine ends such a task without logging it, and in another browser the page would hang or throw.
		if event.Note.StoppedScript() {
			h.keep(feed.ConsoleEntry{Level: "error", Text: event.Text})
		}
	case feed.Ended:
		if h.ended == nil {
			h.ended = map[uint64]feed.Ended{}
		}
		h.ended[event.Seq] = event
	}
}

func (h *heard) keep(entry feed.ConsoleEntry) {
	switch {
	case entry.Level != "error" || slices.Contains(h.errors, entry):
	case len(h.errors) < maxKeptErrors:
		h.errors = append(h.errors, entry)
	default:
		h.unkept++
	}
}

// isError reports whether one of an answer's notes has been kept as an error, and so needs no second mention.
func (h *heard) isError(note string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Contains(h.errors, feed.ConsoleEntry{Level: "error", Text: note})
}

// isAbout reports whether a console entry tells of the failure of a request, whose URL has no fragment.
func isAbout(entry feed.ConsoleEntry, url string) bool {
	failed, _, _ := strings.Cut(entry.Failed, "#")
	return failed == url
}

// checkRecord finds the failed requests in the receipt, and then the console's errors that do not merely repeat one.
func (p *pass) checkRecord() error {
	told, err := story.Load(p.outcome.Receipt, receipt.Expect{})
	if err != nil {
		return err
	} else if told.Invalid != nil {
		return told.Invalid
	}
	h := &p.heard
	h.mu.Lock()
	defer h.mu.Unlock()
	judge := func(kind verify.Kind, ignored []string, message string) {
		mentions := func(part string) bool { return strings.Contains(strings.ToLower(message), strings.ToLower(part)) }
		if slices.ContainsFunc(ignored, mentions) {
			p.outcome.Ignored++
		} else {
			p.fail(kind, 0, message)
		}
	}
	for _, request := range told.Requests(story.Filter{}) {
		p.outcome.Requests++
		if why := whyFailed(request, h.ended[request.Seq]); why != "" {
			judge(verify.InRequest, p.spec.Ignore.Requests, request.Method+" "+safetext.Clip(request.URL, 300)+": "+why)
			h.errors = slices.DeleteFunc(h.errors, func(e feed.ConsoleEntry) bool { return isAbout(e, request.URL) })
		}
	}
	for _, entry := range h.errors {
		judge(verify.InConsole, p.spec.Ignore.Console, entry.Line())
	}
	if h.unkept > 0 {
		p.fail(verify.InRun, 0, fmt.Sprintf("the page logged over %d different errors, and the rest were not examined", maxKeptErrors))
	}
	return nil
}

func whyFailed(request story.Request, end feed.Ended) string {
	switch {
	case end.Retried:
		return ""
	case request.Decision == receipt.Deny:
		return strings.TrimSuffix("refused: "+request.Reason+" ("+request.Flag+")", " ()")
	case request.Status >= http.StatusBadRequest:
		return phrase.HTTPStatus(request.Status)
	case end.Abandoned: // by the page itself
		return ""
	}
	return request.Error
}
