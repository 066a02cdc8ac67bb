package client

import (
	"fmt"
	"strings"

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
