package review

import (
	"cmp"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"h5i.dev/h5i/broker/internal/boxed"
	"h5i.dev/h5i/broker/internal/client"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/store"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// boundaryAccount is what a box's boundary saw while a session lived. It is
// shown beside the engine's account and never merged with it.
type boundaryAccount struct {
	Box         string     `json:"box"`
	Connections []observed `json:"connections"`
	Unreported  int        `json:"unreported"`
	Problem     string     `json:"problem,omitempty"` // why it is incomplete
}

type observed struct {
	boxed.Connection
	// Unreported means that no request in the engine's account explains it.
	Unreported bool `json:"unreported"`
}

// accountOfBoundary is nil for a session that was in no box.
func accountOfBoundary(c *client.Call, record store.Record, events []receipt.Record) *boundaryAccount {
	if record.BoxID == "" || c.Program.Boxes == nil {
		return nil
	}
	connections, err := c.Program.Boxes.Connections(record.BoxID)
	account := compareAccounts(record, events, connections)
	if err != nil {
		account.Problem = safetext.Line(err.Error())
	}
	return account
}

func compareAccounts(record store.Record, events []receipt.Record, connections []boxed.Connection) *boundaryAccount {
	// The engine records a request before it dials, so each target has a time from which it is explained.
	explained := map[string]time.Time{}
	for _, event := range events {
		if request := event.Request; request != nil && request.Decision == receipt.Allow && !request.Cached {
			if u, err := policy.Parse(request.URL); err == nil {
				host := strings.Trim(u.Host(), "[]")
				targets := []string{host, net.JoinHostPort(host, strconv.Itoa(u.Port()))}
				if _, isAddress := u.Addr(); u.Loopback() && !isAddress {
					targets = append(targets, fmt.Sprint("127.0.0.1:", u.Port()), fmt.Sprint("[::1]:", u.Port()))
				}
				for _, target := range targets {
					explained[target] = cmp.Or(explained[target], event.Time)
				}
			}
		}
	}
	ended := record.Ended
	if record.State == store.Died && ended.IsZero() && len(events) > 0 {
		ended = events[len(events)-1].Time
	}
	account := &boundaryAccount{Box: record.Box, Connections: []observed{}}
	for _, connection := range connections {
		ours := connection.Session == record.Session
		if !ours && (connection.Session != "" || connection.Time.Before(record.Started) || !ended.IsZero() && connection.Time.After(ended)) {
			continue
		}
		since, requested := explained[connection.Target]
		connection.Target, connection.Reason = safetext.Line(connection.Target), safetext.Line(connection.Reason)
		entry := observed{connection, !ours || !requested || connection.Time.Before(since)}
		if account.Connections = append(account.Connections, entry); entry.Unreported {
			account.Unreported++
		}
	}
	return account
}

// beside follows the engine's account with this one.
func (a *boundaryAccount) beside(engine string) string {
	if a == nil {
		return engine
	}
	return fmt.Sprintf("The engine's account:\n%s\nThe account of box %s's boundary:\n%s", engine, a.Box, a.lines())
}

func (a *boundaryAccount) lines() string {
	if a == nil {
		return ""
	}
	var text strings.Builder
	for _, c := range a.Connections {
		fmt.Fprintf(&text, "%s %s %s %s", c.Time.UTC().Format(time.TimeOnly), c.Decision, c.Protocol, c.Target)
		if c.Reason != "" {
			text.WriteString(" (" + c.Reason + ")")
		}
		if c.Unreported && c.Session == "" {
			text.WriteString(" NOT REPORTED by the engine: a command in the box made it")
		} else if c.Unreported {
			text.WriteString(" NOT REPORTED by the engine, though this session made it")
		}
		text.WriteString("\n")
	}
	if len(a.Connections) == 0 {
		text.WriteString("It saw no connection.\n")
	}
	return text.String()
}

func (a *boundaryAccount) verdict() string {
	switch {
	case a == nil:
		return ""
	case a.Problem != "":
		return "The boundary's account is incomplete: " + a.Problem + "\n"
	}
	return fmt.Sprintf("The boundary saw %s, of which the engine did not report %d.\n",
		phrase.Counted(len(a.Connections), "attempt", "attempts"), a.Unreported)
}
