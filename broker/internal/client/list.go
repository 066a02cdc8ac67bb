package client

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/story"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/receipt"
)

// digests serves a process that lists again and again, such as the console.
var digests story.Digests

// listedSession is a session with what its receipt says.
type listedSession struct {
	sessionStatus
	story.Tally
}

func expectationOf(record store.Record) receipt.Expect {
	return receipt.Expect{Sealed: record.FinalHash != "", Head: record.FinalHash}
}

// judge returns what a session's receipt says, and whether it passes a filter.
func judge(record store.Record, filter sessionFilter) (_ story.Tally, passes bool) {
	if filter == (sessionFilter{}) && record.State != store.Live {
		return digests.TallyOf(record.Receipt, expectationOf(record)), true
	}
	d := digestOf(record)
	return d.Tally(), filter.passes(record, d)
}

func digestOf(record store.Record) story.Digest {
	if record.State == store.Live && record.Started.IsZero() { // it is starting, and may have no receipt yet
		return story.Digest{Standing: story.Unsealed}
	}
	return digests.Of(record.Receipt, expectationOf(record))
}

// findSessions starts with the oldest.
func findSessions(c *Call, filter sessionFilter) ([]listedSession, error) {
	dirs, err := c.sessions.all()
	if err != nil {
		return nil, verb.AsError(err, verb.Config)
	}
	defer digests.Prune(len(dirs))
	current, _ := c.find("")
	sessions := make([]listedSession, 0, len(dirs))
	for _, dir := range dirs {
		record, err := dir.Load()
		if err != nil { // one damaged session must not hide the rest
			record = store.Record{Session: dir.ID(), State: store.Died, Reason: err.Error(), Receipt: dir.Receipt()}
		}
		if tally, passes := judge(record, filter); passes {
			sessions = append(sessions, listedSession{sessionStatus{record, dir == current}, tally})
		}
	}
	slices.SortStableFunc(sessions, func(a, b listedSession) int { return a.Started.Compare(b.Started) })
	return sessions, nil
}

func listCommand(c *Call) error {
	filter, err := filterOf(c)
	if err != nil {
		return err
	}
	sessions, err := findSessions(c, filter)
	if err != nil {
		return err
	}
	none := "No sessions. Start one: h5i browser open URL"
	if filter != (sessionFilter{}) {
		none = "No sessions match."
	}
	heading, lines, _ := strings.Cut(sessionTable(c, sessions), "\n")
	return c.AnswerInPart(lines, func(part Part) (any, string) {
		return struct {
				verb.Success
				Cut
				Sessions []listedSession `json:"sessions"`
			}{verb.Success{OK: true, Untrusted: true}, part.Cut, Rows(sessions, lines, part)},
			cmp.Or(heading, none) + "\n" + part.Text + part.GoOn
	})
}

func sessionTable(c *Call, sessions []listedSession) string {
	var plain strings.Builder
	columns := tabwriter.NewWriter(&plain, 0, 0, 2, ' ', 0)
	for i, s := range sessions {
		if i == 0 {
			_, _ = fmt.Fprintln(columns, "  SESSION\tNAME\tSTATE\tSTARTED (UTC)\tORIGIN\tREFUSED\tSENT DATA")
		}
		mark := " "
		if s.Default {
			mark = "*"
		}
		name, state := c.sessions.nameOf(s.Record), string(s.State)
		if s.Waiting > 0 {
			state += fmt.Sprintf(", %d to approve", s.Waiting)
		}
		if s.Standing == story.Invalid || s.Standing == story.NotSigned {
			state += ", receipt " + string(s.Standing)
		}
		_, _ = fmt.Fprintf(columns, "%s %s\t%s\t%s\t%s\t%s\t%d\t%d\n", mark, s.Session, name, state,
			s.Started.UTC().Format("2006-01-02 15:04"), cmp.Or(policy.OriginOf(s.URL), "-"), s.Refused, s.SentData)
	}
	_ = columns.Flush()
	return plain.String()
}
