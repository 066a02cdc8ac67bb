package story

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"h5i.dev/h5i/receipt"
)

// held is the code of a verb whose request waits for a person.
const held = "awaiting-approval"

// step is a verb with what it caused, or anything else that happened.
type step struct {
	record receipt.Record
	result *receipt.Result
	moved  bool // to another URL than the verb before left
	rows   []*run
	runs   map[string]*run // by likeness
}

// run is one row, or the rows that are folded in its place.
type run struct {
	likeness string
	seen     int // of that likeness, folded or not
	rows     []markup
}

// add folds a row once the step has shown enough like it.
func (s *step) add(row markup, likeness string) {
	if s.runs == nil {
		s.runs = map[string]*run{}
	}
	folded := cmp.Or(s.runs[likeness], &run{likeness: likeness})
	s.runs[likeness] = folded
	folded.seen++
	if likeness == "" || folded.seen <= longestRun {
		s.rows = append(s.rows, &run{rows: []markup{row}})
		return
	}
	if len(folded.rows) == 0 {
		s.rows = append(s.rows, folded)
	}
	folded.rows = append(folded.rows, row)
}

func (s *step) list() markup {
	items := make([]markup, len(s.rows))
	for i, run := range s.rows {
		items[i] = run.rows[0]
		if len(run.rows) > 1 {
			label := fmt.Sprintf("%d more: %s", len(run.rows), run.likeness)
			items[i] = el("li class=fold", el("details", el("summary", label), el("ul", run.rows...)))
		}
	}
	return el("ul", items...)
}

func (s *Story) likeness(r receipt.Record) string {
	if r.Request == nil {
		return ""
	}
	return s.request(r.Seq).likeness()
}

func (s *Story) steps() []markup {
	var steps []*step
	var shown string
	verbs := map[uint64]*step{}
	for _, r := range s.Events {
		switch cause, row := s.row(r); {
		case r.Verb != nil:
			verbs[r.Seq] = &step{record: r}
			steps = append(steps, verbs[r.Seq])
		case r.Result != nil && verbs[r.Result.Verb] != nil:
			verbs[r.Result.Verb].result, verbs[r.Result.Verb].moved = r.Result, r.Result.URL != shown
			if r.Result.OK {
				shown = r.Result.URL
			}
		case row == "":
		case verbs[cause] != nil:
			verbs[cause].add(row, s.likeness(r))
		case r.Request != nil && len(steps) > 0 && steps[len(steps)-1].record.Request != nil:
			steps[len(steps)-1].add(row, s.likeness(r))
		default:
			steps = append(steps, &step{record: r})
			steps[len(steps)-1].add(row, s.likeness(r))
		}
	}
	items := make([]markup, len(steps))
	for i, step := range steps {
		clock := el("time", step.record.Time.UTC().Format(time.TimeOnly))
		items[i] = el("li", clock, el("div", step.heading(s.Invalid != nil), step.list()))
	}
	return items
}

func (s *step) heading(isCutShort bool) markup {
	verb, result := s.record.Verb, s.result
	if verb == nil {
		return ""
	}
	opening, outcome, detail := markup("div class=verb"), el("span class='badge warn'", "unfinished"), ""
	switch {
	case result == nil && isCutShort:
		outcome = el("span class='badge warn'", "end unproven")
	case result == nil:
	case result.OK:
		outcome, detail = el("span class='badge good'", "ok"), when(result.Title != "", result.Title+" · ")+when(s.moved || result.Title != "", result.URL)
	case result.Code == held:
		opening, outcome = "div class=verb data-kind=person", el("span class='badge warn'", "held")
	default:
		opening, outcome, detail = "div class=verb data-kind=bad", el("span class='badge bad'", result.Code), result.Error
	}
	return el(opening,
		el("p", el("b", verb.Name), el("code", arguments(decode(verb.Args))), outcome, el("span class=quiet", when(verb.Actor != "", "by "+verb.Actor))),
		el("p class=quiet", detail))
}

// row returns a record as a line under the verb that caused it, or "" if it has none.
func (s *Story) row(r receipt.Record) (cause uint64, row markup) {
	line := func(kind, tone markup, badge, text, detail string) markup {
		return el("li data-kind='"+kind+"'", el("span class='badge "+tone+"'", badge), el("div", el("code", text), el("span class=quiet", detail)), el("span class=seq", fmt.Sprint("#", r.Seq)))
	}
	switch {
	case r.Request != nil:
		q := s.request(r.Seq)
		var kind, tone markup
		if q.sentData() {
			kind, tone = "write", "warn"
		}
		if q.Decision == receipt.Deny || q.Error != "" || q.Status >= 400 {
			kind, tone = kind+" bad", "bad"
		}
		size := when(q.Size > 0, fmt.Sprintf("%s, %d bytes in %d ms", cmp.Or(q.MediaType, "no type"), q.Size, q.Millis))
		return q.Cause, line(kind, tone, strings.ToLower(q.outcome()), q.Method+" "+q.URL, q.details(size))
	case r.Approval != nil:
		return r.Approval.Cause, line("person", "warn", string(r.Approval.State), r.Approval.Method+" "+r.Approval.URL, "")
	case r.Lock != nil:
		return r.Lock.Cause, line("person", "warn", "locked", cmp.Or(r.Lock.Origin, "no network"), aside(when(r.Lock.Cause == 0, "inherited")))
	case r.Handover != nil:
		return 0, line("person", "warn", "control", "passed to "+r.Handover.To, aside(r.Handover.Reason))
	case r.Message != nil && r.Message.Refusal != "":
		return r.Message.Cause, line("bad", "bad", "refused", fmt.Sprintf("%d bytes on WebSocket #%d", r.Message.Size, r.Message.Request), aside(r.Message.Refusal))
	case r.Message != nil:
		kind := markup(when(r.Message.Direction == receipt.Sent, "write"))
		return r.Message.Cause, line(kind, "", string(r.Message.Direction), fmt.Sprintf("%d bytes on WebSocket #%d", r.Message.Size, r.Message.Request), "")
	case r.Transfer != nil:
		f, sent := r.Transfer, r.Transfer.Direction == receipt.Sent
		return f.Cause, line(markup(when(sent, "write")), "warn", cmp.Or(when(sent, "upload"), "download"), f.Path, aside(fmt.Sprintf("%d bytes", f.Size), "sha256 "+f.SHA256))
	case r.Sandbox != nil && !r.Sandbox.Confined:
		return 0, line("bad", "bad", "unconfined", "the renderer", aside(r.Sandbox.Detail))
	case r.Question != nil:
		q := r.Question
		return q.Cause, line("person", "warn", string(q.State), admission(q), aside(when(q.PolicyDigest != "", "new digest "+q.PolicyDigest)))
	case r.Note != nil:
		return r.Note.Cause, line("", "", "note", r.Note.Text, "")
	case r.Seal != nil:
		return 0, line("", "", string(r.Seal.Reason), r.Seal.Detail, "")
	}
	return 0, ""
}
