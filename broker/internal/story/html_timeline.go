package story

import (
	"cmp"
	"fmt"
	"strings"

	"h5i.dev/h5i/receipt"
)

// held is the code of a verb whose request waits for a person.
const held = "awaiting-approval"

// step is a verb with what it caused, or anything else that happened.
type step struct {
	record receipt.Record
	result *receipt.Result
	after  *step // for rows that came when their cause was over
	moved  bool  // to another URL than the verb before left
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

// timeline is the steps so far.
type timeline struct {
	steps  []*step
	causes map[uint64]*step // verbs, and a person's inputs
}

// stepFor returns that of a row's cause while that lasts. A later row stands at its own time, in a step that names its cause.
func (t *timeline) stepFor(r receipt.Record, cause uint64) *step {
	parent, last := t.causes[cause], new(step)
	if len(t.steps) > 0 {
		last = t.steps[len(t.steps)-1]
	}
	next := &step{record: r, after: parent}
	switch {
	case parent == nil && (r.Request == nil || last.record.Request == nil || last.after != nil):
	case parent == nil, last.after == parent, last == parent && parent.record.Input != nil:
		return last
	case parent.record.Verb != nil && parent.result == nil:
		return parent
	case parent.record.Input != nil && len(parent.rows) == 0: // an input is shown only once it has caused something
		next = parent
	}
	t.steps = append(t.steps, next)
	return next
}

func (s *Story) steps() []markup {
	var shown string
	t := timeline{causes: map[uint64]*step{}}
	for _, r := range s.Events {
		switch cause, row := s.row(r); {
		case r.Verb != nil:
			t.causes[r.Seq] = &step{record: r}
			t.steps = append(t.steps, t.causes[r.Seq])
		case r.Input != nil:
			t.causes[r.Seq] = &step{record: r}
		case r.Result != nil && t.causes[r.Result.Verb] != nil:
			t.causes[r.Result.Verb].result, t.causes[r.Result.Verb].moved = r.Result, r.Result.URL != shown
			if r.Result.OK {
				shown = r.Result.URL
			}
		case row != "":
			t.stepFor(r, cause).add(row, s.likeness(r))
		}
	}
	steps := t.steps
	items := make([]markup, len(steps))
	for i, step := range steps {
		items[i] = el("li", el("time", clock(step.record.Time)), el("div", step.heading(s.Invalid != nil), step.list(), s.seen(step.verbSeq())))
	}
	return items
}

// verbSeq is 0 for a step that is no verb.
func (s *step) verbSeq() uint64 {
	if s.record.Verb == nil {
		return 0
	}
	return s.record.Seq
}

func (s *step) heading(isCutShort bool) markup {
	verb, result := s.record.Verb, s.result
	switch {
	case s.after != nil:
		return el("div class=verb", el("p class=quiet", "Later, caused by "+causeName(s.after.record)))
	case s.record.Input != nil:
		return el("div class=verb data-kind=person", el("p", el("b", causeLine(s.record))))
	case verb == nil:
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
		return el("li data-kind='"+kind+"'", el("span class='badge "+tone+"'", badge), el("div", el("code", text), el("span class=quiet", detail)),
			el("span class=seq", fmt.Sprint(clock(r.Time), " #", r.Seq)), s.sentBody(r.Seq))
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
		kind += whoKinds(q.Actor, len(q.Secrets) > 0)
		size := when(q.Size > 0, fmt.Sprintf("%s, %d bytes in %d ms", cmp.Or(q.MediaType, "no type"), q.Size, q.Millis))
		return q.Cause, line(kind, tone, strings.ToLower(q.outcome()), q.Method+" "+q.URL, q.details(size, by(q.Actor)))
	case r.Approval != nil:
		return r.Approval.Cause, line("person", "warn", string(r.Approval.State), r.Approval.Method+" "+r.Approval.URL, "")
	case r.Lock != nil:
		return r.Lock.Cause, line("person", "warn", "locked", cmp.Or(r.Lock.Origin, "no network"), aside(when(r.Lock.Cause == 0, "inherited")))
	case r.Handover != nil:
		return 0, line("person", "warn", "control", "passed to "+r.Handover.To, aside(r.Handover.Reason))
	case r.Message != nil && r.Message.Refusal != "":
		return r.Message.Cause, line("bad", "bad", "refused", fmt.Sprintf("%d bytes on WebSocket #%d", r.Message.Size, r.Message.Request), aside(r.Message.Refusal))
	case r.Message != nil:
		m := r.Message
		kind := markup(when(m.Direction == receipt.Sent, "write")) + whoKinds(m.Actor, m.Secrets != "")
		text := fmt.Sprintf("%d bytes on WebSocket #%d", m.Size, m.Request)
		return m.Cause, line(kind, "", string(m.Direction), text, aside(carrying(m.Secrets.List()), by(m.Actor)))
	case r.Secret != nil:
		return r.Secret.Cause, line("secret", "warn", "secret", secretLine(r.Secret), "")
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

// whoKinds are the further filters that a request or a message passes.
func whoKinds(actor receipt.Actor, carries bool) markup {
	return markup(when(actor == receipt.Person, " person") + when(carries, " secret"))
}
