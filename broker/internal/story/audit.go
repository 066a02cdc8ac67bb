package story

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/receipt"
)

// Text tells the session from its start to its ending. Verdict is separate,
// since it belongs outside the fence.
func (s *Story) Text() string {
	return s.entries() + "In all: " + counted(s.Totals().Verbs, "verb") + ", " + tally(s.requests) + "\n"
}

func (s *Story) entries() string {
	t := teller{story: s, verbs: map[uint64]*entry{}, folds: map[foldKey]*entry{}, runs: map[foldKey]int{}}
	for _, r := range s.Events {
		t.tell(r)
	}
	var text strings.Builder
	for _, e := range t.entries {
		text.WriteString(e.String() + "\n")
		for _, child := range e.children {
			text.WriteString("    " + child.String() + "\n")
		}
		if e.ending != "" {
			text.WriteString("    " + e.ending + "\n")
		}
	}
	return text.String()
}

// entry is one line, and for a verb the lines under it.
type entry struct {
	text     string
	more     int // like entries that were folded into it
	moreOf   string
	children []*entry
	ending   string
	cause    receipt.Record // the verb or input, if it is one
	listed   bool           // an input is only once it has caused something
}

func (e *entry) String() string {
	return e.text + when(e.more > 0, fmt.Sprintf(", and %d more %s", e.more, e.moreOf))
}

// foldKey is what the entries that fold into one line have in common.
type foldKey struct {
	cause uint64
	alike string
}

type teller struct {
	story   *Story
	entries []*entry
	verbs   map[uint64]*entry
	folds   map[foldKey]*entry
	runs    map[foldKey]int // how many like requests there have been
	sandbox receipt.Sandbox // as last told
}

func entryOf(r receipt.Record, text string) *entry {
	return &entry{text: fmt.Sprintf("%s #%d %s", clock(r.Time), r.Seq, text)}
}

// add puts a line under its cause while that lasts. A later one stands at its own time, and names its cause.
func (t *teller) add(r receipt.Record, cause uint64, text string) *entry {
	e, parent := entryOf(r, text), t.verbs[cause]
	if parent != nil && !parent.listed {
		parent.listed, t.entries = true, append(t.entries, parent)
	}
	switch {
	case parent == nil:
	case parent.cause.Verb != nil && parent.ending == "", parent.cause.Input != nil && parent == t.entries[len(t.entries)-1]:
		e.text = fmt.Sprintf("#%d %s", r.Seq, text)
		parent.children = append(parent.children, e)
		return e
	default:
		e.text += ", caused by " + causeName(parent.cause)
	}
	t.entries = append(t.entries, e)
	return e
}

func (t *teller) fold(r receipt.Record, key foldKey, text, moreOf string) {
	if first := t.folds[key]; first != nil {
		first.more++
		return
	}
	t.folds[key] = t.add(r, key.cause, text)
	t.folds[key].moreOf = moreOf
}

func (t *teller) tell(r receipt.Record) {
	switch {
	case r.Start != nil:
		t.entries = append(t.entries, opening(r))
	case r.Sandbox != nil && (*r.Sandbox != t.sandbox || r.Sandbox.Detail == ""):
		// Each cross-site navigation starts a renderer, and only a change is news.
		t.sandbox = *r.Sandbox
		t.add(r, 0, "renderer "+cmp.Or(when(r.Sandbox.Confined, "confined"), "UNCONFINED")+aside(r.Sandbox.Detail))
	case r.Verb != nil:
		t.verbs[r.Seq] = t.add(r, 0, verbLine(r.Verb))
		t.verbs[r.Seq].cause, t.verbs[r.Seq].listed = r, true
	case r.Input != nil:
		t.verbs[r.Seq] = entryOf(r, causeLine(r))
		t.verbs[r.Seq].cause = r
	case r.Secret != nil:
		t.add(r, r.Secret.Cause, "SECRET used: "+secretLine(r.Secret))
	case r.Result != nil && t.verbs[r.Result.Verb] != nil:
		t.verbs[r.Result.Verb].ending = ending(r.Result)
	case r.Request != nil:
		t.request(r)
	case r.Message != nil:
		m := r.Message
		what := fmt.Sprintf("%s on WebSocket #%d", cmp.Or(when(m.Refusal != "", "REFUSED"), string(m.Direction)), m.Request)
		details := aside(clip(m.Refusal), carrying(m.Secrets.List()), by(m.Actor))
		t.fold(r, foldKey{m.Cause, what + details}, fmt.Sprintf("%s: a message of %d bytes%s", what, m.Size, details), "of any size")
	case r.Transfer != nil:
		f := r.Transfer
		t.add(r, f.Cause, cmp.Or(when(f.Direction == receipt.Sent, "uploaded "), "downloaded ")+f.Path+
			aside(fmt.Sprintf("%d bytes", f.Size), when(f.SHA256 != "", "sha256 "+f.SHA256)))
	case r.Handover != nil:
		t.add(r, 0, "CONTROL passed to "+r.Handover.To+aside(r.Handover.Reason))
	case r.Approval != nil:
		a := r.Approval
		t.add(r, a.Cause, strings.ToUpper(string(a.State))+" "+a.Method+" "+clip(a.URL)+aside(when(a.Held != 0, fmt.Sprintf("held at #%d", a.Held))))
	case r.Lock != nil:
		t.add(r, r.Lock.Cause, "LOCKED to "+cmp.Or(r.Lock.Origin, "no network")+aside(when(r.Lock.Cause == 0, "inherited")))
	case r.Question != nil:
		t.add(r, r.Question.Cause, questionLine(r.Question))
	case r.Kept != nil && r.Kept.Omitted != "":
		t.fold(r, foldKey{alike: r.Kept.Omitted}, fmt.Sprintf("NOT RECORDED: #%d (%s)", r.Kept.Of, r.Kept.Omitted), "likewise")
	case r.Note != nil:
		t.add(r, r.Note.Cause, "note: "+r.Note.Text)
	case r.Seal != nil:
		t.add(r, 0, "session "+string(r.Seal.Reason)+aside(r.Seal.Detail))
	}
}

func (t *teller) request(r receipt.Record) {
	row := t.story.request(r.Seq)
	// Only the story's grouping rests on this parse, never a decision.
	if target, err := url.Parse(row.URL); row.Decision == receipt.Deny && err == nil && target.Host != "" {
		t.fold(r, foldKey{row.Cause, row.Method + " " + target.Host + " " + row.Reason + by(row.Actor)}, row.line(), "to "+clip(target.Host))
		return
	}
	run := foldKey{row.Cause, row.likeness()}
	t.runs[run]++
	if run.alike != "" && t.runs[run] >= longestRun {
		t.fold(r, run, row.line(), "like it to "+clip(hostOf(row.URL)))
	} else {
		t.add(r, row.Cause, row.line())
	}
}

func verbLine(verb *receipt.Verb) string {
	return strings.TrimSpace(verb.Name+" "+arguments(decode(verb.Args))) + aside(when(verb.Actor != "", "by "+verb.Actor))
}

func opening(r receipt.Record) *entry {
	start := r.Start
	e := &entry{text: "Session " + start.Session + " began " + r.Time.UTC().Format(time.DateTime) + " UTC" + aside(
		when(start.Name != "", "named "+start.Name), when(start.RestoredFrom != "", "restored from "+start.RestoredFrom),
		when(start.Lane != "", "lane "+start.Lane), when(start.H5I != "", "h5i "+start.H5I))}
	e.ending = strings.TrimSpace("policy "+describe(decode(start.Policy))+aside(start.PolicyDigest)) + when(len(start.Flags) > 0, "\n    flags "+strings.Join(start.Flags, " "))
	return e
}

func ending(result *receipt.Result) string {
	if result.OK {
		return "ok" + when(result.URL != "", ", at "+clip(result.URL))
	}
	return cmp.Or(when(result.Code == "refused", "REFUSED"), strings.TrimSpace("FAILED "+result.Code)) + when(result.Error != "", ": "+clip(result.Error))
}

// arguments shows a list as a command line.
func arguments(args any) string {
	words, isList := args.([]any)
	if !isList {
		return clip(describe(args))
	}
	shown := make([]string, len(words))
	for i, word := range words {
		shown[i] = clip(describe(word))
	}
	return strings.Join(shown, " ")
}

// describe shows JSON with little punctuation: `allow=[a b] read_only=true`.
func describe(value any) string {
	var parts []string
	switch value := value.(type) {
	case nil:
	case string:
		return cmp.Or(when(!strings.ContainsAny(value, ` "`), value), string(encode(value)))
	case []any:
		for _, item := range value {
			parts = append(parts, describe(item))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			member := describe(value[key])
			if _, nested := value[key].(map[string]any); nested {
				member = "{" + member + "}"
			}
			parts = append(parts, key+"="+member)
		}
	default:
		return fmt.Sprint(value)
	}
	return strings.Join(parts, " ")
}
