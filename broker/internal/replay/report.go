package replay

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"h5i.dev/h5i/broker/internal/client"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/recording"
	"h5i.dev/h5i/broker/internal/session"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// maxShown differences, and requests that the recording lacks, are in plain output.
const maxShown = 5

// report is replay's answer.
type report struct {
	verb.Success
	Error       *verb.Error  `json:"error,omitempty"`
	Session     string       `json:"session"` // that was recorded
	Receipt     string       `json:"receipt"` // of the replay itself
	Verbs       int          `json:"verbs"`
	Differences []difference `json:"differences"`
	Unrecorded  []string     `json:"unrecorded"` // requests that the recording had no answer to
	Notes       []string     `json:"notes"`

	was, now place
}

// difference is a verb whose answer is not the recorded one, or at which the replay had to stop.
type difference struct {
	Seq      uint64 `json:"seq"` // in the recording's receipt
	Verb     string `json:"verb"`
	Recorded string `json:"recorded"` // the first line that differs
	Replayed string `json:"replayed"`
	Stopped  string `json:"stopped,omitempty"`
}

func newReport(recorded *client.Recorded, p *plan.Plan) *report {
	r := &report{
		Session: p.Replay.Session, Receipt: p.Dir.Receipt(), Differences: []difference{}, Unrecorded: []string{}, Notes: []string{},
		was: place{p.Replay.Session, p.Replay.Setup.Folder}, now: place{p.Dir.ID(), string(p.Dir)},
	}
	if recorded.Summary.Seal == nil {
		r.Notes = append(r.Notes, "the recording is unsealed, so it may have been shortened, and lacks any response that was still open")
	}
	return r
}

// steers is true of a verb whose answer tells of the session's host and its waiting times, and nothing of a page.
func steers(name string) bool {
	return slices.Contains([]string{"approvals", "allow", "deny", "lock", "take", "release", "view"}, name)
}

func (r *report) compare(event receipt.Record, command verb.Command, was, now session.Outcome) {
	r.Verbs++
	lines := place.plainLines
	if command.JSON {
		lines = place.jsonLines
	}
	recorded, replayed, differ := firstDifference(lines(r.was, was.Answer), lines(r.now, now.Answer))
	switch {
	case steers(command.Verb) && was.Failure == now.Failure:
		return
	case differ:
		recorded, replayed = aroundDifference(recorded, replayed)
	case !bytes.Equal(was.Picture, now.Picture):
		recorded, replayed = "a picture with SHA-256 "+recording.Digest(was.Picture), "a picture with SHA-256 "+recording.Digest(now.Picture)
	default:
		return
	}
	r.Differences = append(r.Differences, difference{Seq: event.Seq, Verb: nameOf(event), Recorded: recorded, Replayed: replayed})
}

// nameOf is fit to stand outside the fence, though a recording can come from anyone.
func nameOf(event receipt.Record) string {
	if _, err := verb.Find(event.Verb.Name); err != nil {
		return "an unknown verb"
	}
	return event.Verb.Name
}

// stop counts as a difference, so that a replay of a part never passes for one of the whole.
func (r *report) stop(event receipt.Record, why string) {
	r.Differences = append(r.Differences, difference{Seq: event.Seq, Verb: nameOf(event), Stopped: safetext.Clip(safetext.Line(why), 300)})
}

func (r *report) finish(s *session.Session) {
	for _, request := range s.Player().Lacked() {
		r.Unrecorded = append(r.Unrecorded, safetext.Clip(safetext.Line(request), 2048))
	}
	r.Notes = append(r.Notes, s.Status().Notes...)
	r.Success = verb.Success{OK: len(r.Differences) == 0, Untrusted: true}
	if r.OK {
		return
	}
	first := r.Differences[0]
	r.Error = verb.Errorf(verb.CheckFailed, "the first answer that differs is that of #%d, %s", first.Seq, first.Verb)
	if first.Stopped != "" {
		r.Error = verb.Errorf(verb.CheckFailed, "the replay had to stop at #%d, %s, with no difference until then", first.Seq, first.Verb)
	}
	r.Error.Reported = true
}

func (r *report) tell(c *client.Call) error {
	plain := fmt.Sprintf("Replayed %s of %s with no network", phrase.Counted(r.Verbs, "verb", "verbs"), r.Session)
	if r.OK {
		return c.Answer(r, plain+": every answer is the same.\n"+phrase.Notes(r.Notes))
	}
	plain += ": " + r.Error.Message + ".\n" + safetext.Fence("recording", r.details())
	plain += "For the replay's own requests: h5i browser audit --session " + store.Dir(r.now.folder).ID() + "\n"
	if err := c.Answer(r, plain+phrase.Notes(r.Notes)); err != nil {
		return err
	}
	return r.Error
}

func (r *report) details() string {
	var text strings.Builder
	for _, d := range r.Differences[:min(len(r.Differences), maxShown)] {
		if d.Stopped != "" {
			fmt.Fprintf(&text, "#%d %s was not replayed, nor was any later verb: %s\n", d.Seq, d.Verb, d.Stopped)
			continue
		}
		fmt.Fprintf(&text, "#%d %s\n  recorded: %s\n  replayed: %s\n", d.Seq, d.Verb, d.Recorded, d.Replayed)
	}
	if more := len(r.Differences) - maxShown; more > 0 {
		fmt.Fprintf(&text, "and %d more, which --json lists\n", more)
	}
	for _, request := range r.Unrecorded[:min(len(r.Unrecorded), maxShown)] {
		fmt.Fprintf(&text, "not in the recording: %s\n", safetext.Abridge(request, 300))
	}
	return text.String()
}
