// Package review carries out the verbs that read a receipt, and so need no live session.
package review

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"h5i.dev/h5i/broker/internal/client"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/recording"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/story"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// Command returns the handler of one of this package's verbs, or nil.
func Command(name string) client.Handler {
	return map[string]client.Handler{"requests": requestsCommand, "audit": auditCommand, "key": keyCommand, "export": exportCommand}[name]
}

// load reads a session's receipt. Its record says how the receipt must end,
// which the chain alone cannot show.
func load(c *client.Call) (store.Record, *story.Story, error) {
	record := store.Record{Receipt: c.Args.Text(verb.ArgReceiptFile)}
	key, err := wantedKey(c)
	hash := strings.ToLower(c.Args.Text(verb.ArgFinalHash))
	switch {
	case err != nil:
	case hash != "" && (len(hash) != 64 || strings.Trim(hash, "0123456789abcdef") != ""):
		err = c.Row.Usage("--hash takes the 64 hex digits that close printed")
	case record.Receipt == "":
		_, record, err = c.Record()
	case c.Args.Has(verb.ArgSession):
		err = c.Row.Usage("audit takes a FILE or --session, not both")
	default:
		if info, statErr := os.Stat(record.Receipt); statErr != nil || info.IsDir() {
			err = c.Row.Usage("%s is not a file; for a session, use --session", record.Receipt)
		}
	}
	if err != nil {
		return record, nil, err
	}
	expect := receipt.Expect{Sealed: record.FinalHash != "", Head: cmp.Or(hash, record.FinalHash), Key: key}
	told, err := story.Load(record.Receipt, expect)
	if err != nil {
		return record, nil, verb.AsError(err, verb.Config)
	}
	if record.Session == "" && len(told.Events) > 0 {
		record.Session = told.Events[0].Start.Session
	}
	if seal := told.Summary.Seal; key != "" {
		told.Signer = "the key that was given"
	} else if seal != nil && c.Verb == "audit" && c.Home.HasKey(seal.Key) {
		told.Signer = ownKey(c)
	}
	return record, told, nil
}

// recordAnswer starts the JSON of an answer that comes from a receipt.
type recordAnswer struct {
	verb.Success
	Session string      `json:"session"`
	State   store.State `json:"state,omitempty"` // unknown for a FILE
	Receipt string      `json:"receipt"`
	Notes   []string    `json:"notes"`
	Error   *verb.Error `json:"error,omitempty"` // of a verification that failed
}

func answerFrom(record store.Record, told *story.Story) recordAnswer {
	answer := recordAnswer{verb.Success{OK: true, Untrusted: true}, record.Session, record.State, record.Receipt, []string{}, nil}
	if !told.Holds() || told.Summary.CutOff || told.Standing() == story.NotSigned {
		answer.Notes = append(answer.Notes, strings.ReplaceAll(strings.TrimSpace(told.Verdict()), "\n", " "))
	}
	if record.State == store.Died {
		answer.Notes = append(answer.Notes, "the session died: "+record.Reason)
	}
	return answer
}

func requestsCommand(c *client.Call) error {
	filter := story.Filter{Denied: c.Args.On(verb.ArgDenied), Since: uint64(c.Args.Count(verb.ArgSince))}
	if c.Args.On(verb.ArgFollow) {
		if c.Args.Has(verb.ArgMaxBytes) || c.Args.Has(verb.ArgOffset) {
			return c.Row.Usage("--follow takes no --max-bytes or --offset; --since says where it starts")
		}
		return followRequests(c, filter)
	}
	record, told, err := load(c)
	if err != nil {
		return err
	}
	rows, head := told.Requests(filter), answerFrom(record, told)
	text := story.RequestsText(rows)
	return c.AnswerInPart(text, func(part client.Part) (any, string) {
		shown := client.Rows(rows, text, part)
		for i := 0; c.Room > 0 && i < len(shown); i++ {
			shown[i].URL = safetext.Clip(shown[i].URL, c.Room/4)
		}
		return struct {
			recordAnswer
			client.Cut
			Requests []story.Request `json:"requests"`
		}{head, part.Cut, shown}, safetext.Fence(policy.OriginOf(record.URL), part.Text) + part.GoOn + phrase.Notes(head.Notes)
	})
}

func auditCommand(c *client.Call) error {
	record, told, err := load(c)
	if err != nil {
		return err
	}
	if archive, err := recording.Open(record.Receipt); err == nil { // which load has told of
		defer archive.Close()
		told.CheckRecording(archive)
	}
	verify := c.Args.On(verb.ArgVerify) || c.Args.Has(verb.ArgFinalHash) || c.Args.Has(verb.ArgPublicKey)
	boundary := accountOfBoundary(c, record, told.Events)
	head := answerFrom(record, told)
	if verify {
		head.Error = failureOf(record, told, boundary)
		head.OK = head.Error == nil
	}
	isFile := c.Args.Text(verb.ArgAuditFormat) != "text"
	switch {
	case c.Args.Text(verb.ArgAuditFormat) == "warc":
		return writeWARC(c, record, told, failureOf(record, told, boundary))
	case isFile:
		err = report(c, head, record, told, boundary)
	case head.OK || c.Args.Has(verb.ArgPublicKey):
		err = tell(c, head, record, told, boundary, verify && head.OK)
	default:
		return head.Error
	}
	if err != nil || head.OK {
		return err
	}
	head.Error.Reported = c.JSON // otherwise it is said too, since the report may have gone to a file
	return head.Error
}

func failureOf(record store.Record, told *story.Story, boundary *boundaryAccount) *verb.Error {
	switch {
	case told.Invalid != nil:
		return verb.Errorf(verb.ReceiptInvalid, "%s is invalid at line %d: %s", record.Receipt, told.Invalid.Line, told.Invalid.Problem)
	case told.Damage != "":
		return verb.Errorf(verb.ReceiptInvalid, "the recording of %s is invalid: %s. To move a receipt with its recording, use export",
			record.Receipt, told.Damage)
	case boundary != nil && boundary.Problem != "":
		return verb.Errorf(verb.ReceiptInvalid, "%s", boundary.Problem)
	}
	return nil
}

// tell answers with the story and its verdict, as text or JSON.
func tell(c *client.Call, head recordAnswer, record store.Record, told *story.Story, boundary *boundaryAccount, brief bool) error {
	plain := told.Verdict() + boundary.verdict()
	if record.State == store.Died {
		plain += "The session died: " + record.Reason + ".\n"
	}
	verdict := auditVerdict{
		recordAnswer: head, Valid: told.Holds(), Sealed: told.Summary.Seal != nil, CutOff: told.Summary.CutOff,
		Standing: told.Standing(), SignedBy: cmp.Or(told.Summary.Seal, new(receipt.Seal)).Key, LastHash: told.Summary.Head,
		Verdict: strings.TrimSpace(told.Verdict()), Summary: told.Totals(), Boundary: boundary,
	}
	if told.Invalid != nil {
		verdict.UnprovenFrom = told.Invalid.Line
	}
	switch {
	case c.JSON:
		return answerWithEvents(c, verdict, slices.Concat(told.Events, told.Unproven()))
	case brief:
		return c.Answer(nil, plain)
	}
	text := told.Text() + verdict.Summary.Text() + told.UnprovenText()
	return c.AnswerInPart(boundary.beside(text), func(part client.Part) (any, string) {
		return nil, safetext.Fence(policy.OriginOf(record.URL), part.Text) + part.GoOn + plain
	})
}

// auditVerdict is all of an audit's JSON but its events.
type auditVerdict struct {
	recordAnswer
	Valid    bool             `json:"valid"`
	Sealed   bool             `json:"sealed"`
	CutOff   bool             `json:"cut_off"`
	SignedBy string           `json:"signed_by,omitempty"`
	LastHash string           `json:"last_hash"`
	Verdict  string           `json:"verdict"`
	Boundary *boundaryAccount `json:"boundary,omitempty"`

	Standing     story.Standing `json:"standing"`
	UnprovenFrom uint64         `json:"unproven_from,omitempty"` // the first bad line
	Summary      story.Totals   `json:"summary"`
}

// answerWithEvents counts its bytes in the events' JSON.
func answerWithEvents(c *client.Call, verdict auditVerdict, events []receipt.Record) error {
	var lines strings.Builder
	for _, event := range events {
		lines.Write(phrase.JSON(event))
	}
	if c.Room > 0 || c.Args.Has(verb.ArgMaxBytes) {
		verdict.Summary.Hosts = nil // a page decides how many there are
	}
	return c.AnswerInPart(lines.String(), func(part client.Part) (any, string) {
		answer := struct {
			auditVerdict
			client.Cut
			Events   []receipt.Record `json:"events"`
			Unproven []receipt.Record `json:"unproven,omitempty"`
		}{auditVerdict: verdict, Cut: part.Cut, Events: []receipt.Record{}}
		for _, event := range client.Rows(events, lines.String(), part) {
			if verdict.UnprovenFrom == 0 || event.Seq < verdict.UnprovenFrom {
				answer.Events = append(answer.Events, event)
			} else {
				answer.Unproven = append(answer.Unproven, event)
			}
		}
		return answer, ""
	})
}

// report prints a file for another program to open. Only a model needs it fenced.
func report(c *client.Call, head recordAnswer, record store.Record, told *story.Story, boundary *boundaryAccount) error {
	answer := struct {
		recordAnswer
		HTML string          `json:"html,omitempty"`
		HAR  json.RawMessage `json:"har,omitempty"`
		client.Cut
		Text string `json:"text,omitempty"` // a part of either
	}{recordAnswer: head}
	if c.Args.Text(verb.ArgAuditFormat) == "har" {
		answer.HAR = told.HAR(c.Program.Version)
	} else {
		death := story.Section{Title: "The session died"}
		if record.State == store.Died {
			death.Text = record.Reason
		}
		answer.HTML = string(told.HTML(death,
			story.Section{Title: "What the box's boundary saw", Text: boundary.verdict() + boundary.lines()}))
	}
	if c.Caller.Role == verb.Operator {
		c.Room = 0 // a part of a file would be of no use to that program
	}
	whole := answer.HTML + string(answer.HAR)
	return c.AnswerInPart(whole, func(part client.Part) (any, string) {
		shown, plain := answer, part.Text
		if part.Text != whole {
			shown.HTML, shown.HAR, shown.Text, shown.Cut = "", nil, part.Text, part.Cut
		}
		if c.Caller.Role != verb.Operator || part.GoOn != "" {
			plain = safetext.Fence(policy.OriginOf(record.URL), plain)
		}
		return shown, plain + part.GoOn
	})
}

// ownKey names the user's key, for whoever is to read the answer.
func ownKey(c *client.Call) string {
	if c.Args.Text(verb.ArgAuditFormat) == "text" {
		return "this user's key"
	}
	return "the key of the user who made this report"
}
