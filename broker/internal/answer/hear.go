package answer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/safetext"
)

const (
	// maxListed requests are in an answer. The receipt has them all.
	maxListed = 200
	// maxNamed refused hosts are in its notes.
	maxNamed = 12
)

// heard is what the feed has told of a verb.
type heard struct {
	notes, pageNotes []string
	requests         []Request
	requestCount     int
	refusedCount     int
	refusals         []*policy.Refusal
	refusedFlags     map[string]bool // of all refusals, listed or not
	refusedHosts     int
	calls            calls
	downloads        []feed.Saved
	held             []uint64
	loaded           bool
	diverted         feed.Diverted
	fatal            *verb.Error
}

// Hear takes in an event that the verb caused, or the end of any request.
func (a *Answer) Hear(event feed.Event) {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch h := &a.heard; event := event.(type) {
	case feed.Noted:
		h.notes = addNote(h.notes, event.Text)
	case feed.Told:
		h.pageNotes = addNote(h.pageNotes, event.Text)
	case feed.Decided:
		h.decided(event)
		h.calls.decided(event)
	case feed.Ended:
		h.calls.ended(event)
		if request := h.listed(event.Seq); request != nil {
			request.Status, request.Error = event.Status, event.Error
		}
	case feed.HostRefused:
		h.refused(event.Refusal)
	case feed.Held:
		h.held = append(h.held, event.ID)
	case feed.Saved:
		h.downloads = append(h.downloads, event)
	case feed.Loaded:
		h.loaded = true
	case feed.Diverted:
		h.diverted = event
	case feed.Fatal:
		h.fatal = event.Failure
	}
}

func addNote(notes []string, note string) []string {
	if len(notes) >= MaxNotes || slices.Contains(notes, note) {
		return notes
	}
	return append(notes, note)
}

func (h *heard) decided(d feed.Decided) {
	decision := "deny"
	if d.Allowed {
		decision = "allow"
	} else if !d.Overruled || h.owns(d.Seq) {
		h.refusedCount++
	}
	if d.Overruled {
		if request := h.listed(d.Seq); request != nil {
			request.Decision, request.Reason = decision, d.Reason
		}
		return
	}
	h.requestCount++
	if len(h.requests) < maxListed {
		h.requests = append(h.requests, Request{
			Seq: d.Seq, Method: d.Method, URL: safetext.Clip(d.URL, 2048), Decision: decision,
			Reason: d.Reason, Cached: d.Cached, Cause: d.Cause, Lane: d.Lane,
		})
	}
}

// owns reports whether a request was counted for this verb, and not for an earlier one.
func (h *heard) owns(seq uint64) bool {
	return h.listed(seq) != nil || len(h.requests) == maxListed && seq > h.requests[0].Seq
}

func (h *heard) listed(seq uint64) *Request {
	if i := slices.IndexFunc(h.requests, func(r Request) bool { return r.Seq == seq }); i >= 0 {
		return &h.requests[i]
	}
	return nil
}

func (h *heard) refused(refusal *policy.Refusal) {
	if h.refusedFlags[refusal.Flag] {
		return
	}
	if h.refusedFlags == nil {
		h.refusedFlags = map[string]bool{}
	}
	h.refusedFlags[refusal.Flag] = true
	h.refusedHosts++
	if len(h.refusals) < maxListed {
		h.refusals = append(h.refusals, refusal)
	}
}

// sofar returns a copy of what has been heard, which later events leave alone.
func (a *Answer) sofar() heard {
	a.mu.Lock()
	defer a.mu.Unlock()
	h := a.heard
	h.requests, h.refusals = slices.Clone(h.requests), slices.Clone(h.refusals)
	h.notes, h.calls.failed = slices.Clip(h.notes), slices.Clone(h.calls.failed)
	return h
}

// Loaded reports whether the verb has committed a document.
func (a *Answer) Loaded() bool { return a.sofar().loaded }

// Fatal returns what fails the verb whatever its handler says, or nil.
func (a *Answer) Fatal() *verb.Error { return a.sofar().fatal }

// Held returns the IDs of the requests that were held for a person during the verb.
func (a *Answer) Held() []uint64 { return a.sofar().held }

// Notes returns h5i's own notes, and then the page's.
func (a *Answer) Notes() []string {
	h := a.sofar()
	return slices.Concat(h.notes, h.pageNotes)
}

// noteRefusals names the hosts that the page was kept from, and how to admit them.
func (a *Answer) noteRefusals(address string) {
	h := a.sofar()
	refusals := h.refusals
	if len(refusals) == 0 {
		return
	}
	slices.SortFunc(refusals, func(a, b *policy.Refusal) int { return cmp.Compare(a.Flag, b.Flag) })
	named := refusals[:min(len(refusals), maxNamed)]
	var flags []string
	for _, refusal := range named {
		flags = append(flags, refusal.Flag)
	}
	note := "the page was refused hosts that would need " + strings.Join(flags, " ")
	if more := h.refusedHosts - len(named); more > 0 {
		note += fmt.Sprintf(", and %d more (h5i browser requests --denied --session %s)", more, a.plan.Dir.ID())
	}
	a.Note("%s%s", note, a.plan.Hints().AdmitAll(named, address))
}
