package client

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// sessionStatus is a session as status and list show it.
type sessionStatus struct {
	store.Record
	Default bool `json:"default"`
}

func statusCommand(c *Call) error {
	dir, record, err := c.Record()
	if err != nil {
		return err
	}
	var plain strings.Builder
	line := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&plain, "%-10s %s\n", name, value)
		}
	}
	line("session", strings.TrimSuffix(record.Session+" ("+record.Name+")", " ()"))
	line("state", strings.TrimSuffix(string(record.State)+": "+record.Reason, ": "))
	if record.Private {
		line("control", record.Control+", to log in")
	} else {
		line("control", record.Control)
	}
	line("lock", record.Lock.String())
	if record.Waiting > 0 {
		line("waiting", phrase.Counted(record.Waiting, "request", "requests")+"; see h5i browser approvals --session "+record.Session)
	}
	line("sandbox", record.Sandbox)
	line("box", record.Box)
	line("server", record.Server)
	line("lane", record.Lane)
	line("flags", phrase.Shell(record.Flags...))
	line("policy", record.PolicyDigest)
	line("admitted", strings.Join(record.Admitted, "; "))
	line("identity", record.Identity)
	line("restored", record.RestoredFrom)
	line("receipt", record.Receipt)
	line("final hash", record.FinalHash)
	if record.BrokerPID != 0 {
		line("pids", fmt.Sprintf("broker %d, renderer %d", record.BrokerPID, record.RendererPID))
	}
	for _, note := range record.Notes {
		line("note", note)
	}
	if record.URL != "" {
		plain.WriteString(safetext.Fence(policy.OriginOf(record.URL), phrase.Heading(record.URL, record.Title)))
	}
	current, _ := c.find("")
	return c.Answer(struct {
		verb.Success
		sessionStatus
	}{verb.Success{OK: true, Untrusted: true}, sessionStatus{record, dir == current}}, plain.String())
}

func listCommand(c *Call) error {
	dirs, err := c.sessions.all()
	if err != nil {
		return verb.AsError(err, verb.Config)
	}
	current, _ := c.find("")
	sessions := make([]sessionStatus, 0, len(dirs))
	for _, dir := range dirs {
		record, err := dir.Load()
		if err != nil { // one damaged session must not hide the rest
			record = store.Record{Session: dir.ID(), State: store.Died, Reason: err.Error(), Receipt: dir.Receipt()}
		}
		sessions = append(sessions, sessionStatus{record, dir == current})
	}
	slices.SortStableFunc(sessions, func(a, b sessionStatus) int { return a.Started.Compare(b.Started) })

	var plain strings.Builder
	columns := tabwriter.NewWriter(&plain, 0, 0, 2, ' ', 0)
	for i, s := range sessions {
		if i == 0 {
			_, _ = fmt.Fprintln(columns, "  SESSION\tNAME\tSTATE\tSTARTED\tORIGIN")
		}
		mark := " "
		if s.Default {
			mark = "*"
		}
		name, state := c.sessions.nameOf(s.Record), string(s.State)
		if s.Waiting > 0 {
			state += fmt.Sprintf(", %d to approve", s.Waiting)
		}
		_, _ = fmt.Fprintf(columns, "%s %s\t%s\t%s\t%s\t%s\n", mark, s.Session, name, state,
			s.Started.Local().Format("2006-01-02 15:04"), cmp.Or(policy.OriginOf(s.URL), "-"))
	}
	_ = columns.Flush()
	heading, lines, _ := strings.Cut(plain.String(), "\n")
	return c.AnswerInPart(lines, func(part Part) (any, string) {
		return struct {
				verb.Success
				Cut
				Sessions []sessionStatus `json:"sessions"`
			}{verb.Success{OK: true, Untrusted: true}, part.Cut, Rows(sessions, lines, part)},
			cmp.Or(heading, "No sessions. Start one: h5i browser open URL") + "\n" + part.Text + part.GoOn
	})
}
