package story

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/receipt"
)

func clock(moment time.Time) string { return moment.UTC().Format(time.TimeOnly) }

func by(actor receipt.Actor) string {
	return map[receipt.Actor]string{receipt.Agent: "by the agent", receipt.Person: "by a person", receipt.Page: "by the page"}[actor]
}

func carrying(secrets []string) string {
	return when(len(secrets) > 0, "carried secret "+clip(strings.Join(secrets, ", ")))
}

// causeName is how a line that stands apart from its cause names it.
func causeName(cause receipt.Record) string {
	if cause.Input != nil {
		return fmt.Sprintf("#%d, a person's %s", cause.Seq, cause.Input.Kind)
	}
	return fmt.Sprintf("#%d %s", cause.Seq, cause.Verb.Name)
}

func causeLine(cause receipt.Record) string {
	if cause.Input != nil {
		return "a person's " + cause.Input.Kind + " in the live view"
	}
	return verbLine(cause.Verb)
}

func secretLine(s *receipt.Secret) string {
	return when(s.Code, "the one-time code of ") + s.Name + " for typing into " + clip(s.Origin)
}

// SecretUse is what became of one secret.
type SecretUse struct {
	Name     string   `json:"name"`
	Typed    int      `json:"typed"` // it, or its one-time code, was given to a type verb
	Requests int      `json:"requests"`
	Messages int      `json:"messages"` // on WebSockets
	Hosts    []string `json:"hosts"`    // that those went to
}

// secretUses starts with the first that was used.
func (s *Story) secretUses() []SecretUse {
	uses := []SecretUse{}
	use := func(name, address string) *SecretUse {
		i := slices.IndexFunc(uses, func(u SecretUse) bool { return u.Name == name })
		if i < 0 {
			i, uses = len(uses), append(uses, SecretUse{Name: name, Hosts: []string{}})
		}
		if host := clip(hostOf(address)); address != "" && !slices.Contains(uses[i].Hosts, host) {
			uses[i].Hosts = append(uses[i].Hosts, host)
		}
		return &uses[i]
	}
	for _, r := range s.Events {
		switch {
		case r.Secret != nil:
			use(r.Secret.Name, "").Typed++
		case r.Request != nil:
			for _, name := range s.request(r.Seq).Secrets {
				use(name, r.Request.URL).Requests++
			}
		case r.Message != nil:
			for _, name := range r.Message.Secrets.List() {
				use(name, s.request(r.Message.Request).URL).Messages++
			}
		}
	}
	return uses
}

func (u SecretUse) text() string {
	carriers := slices.DeleteFunc([]string{
		when(u.Requests > 0, counted(u.Requests, "request")), when(u.Messages > 0, counted(u.Messages, "WebSocket message")),
	}, func(part string) bool { return part == "" })
	carried := when(len(carriers) > 0, "carried by "+strings.Join(carriers, " and ")+", to "+strings.Join(u.Hosts, ", "))
	return when(u.Typed > 0, "given to type "+counted(u.Typed, "time")+"; ") + cmp.Or(carried, "found in no request")
}
