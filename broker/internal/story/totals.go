package story

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/receipt"
)

// Totals sums a story up. Every form of the report, and the list of sessions, takes its counts from here.
type Totals struct {
	Verbs      int         `json:"verbs"`
	Failed     int         `json:"verbs_failed"`
	Requests   int         `json:"requests"`
	Refused    int         `json:"refused"`
	SentData   int         `json:"sent_data"`
	Held       int         `json:"held"`
	Handovers  int         `json:"handovers"` // to a person
	Logins     int         `json:"private_logins"`
	Secrets    []string    `json:"secrets"` // the grants, which name no value
	SecretUses []SecretUse `json:"secret_uses"`
	ByPerson   int         `json:"by_person"` // requests
	Hosts      []HostUse   `json:"hosts,omitempty"`
	Last       time.Time   `json:"-"` // of the last record
}

// HostUse counts the requests to one host. Each is in one of the first four counts.
type HostUse struct {
	Host       string `json:"host"`
	Reached    int    `json:"reached"`    // it answered
	Unanswered int    `json:"unanswered"` // allowed, but no answer is on record
	Cached     int    `json:"cached"`
	Refused    int    `json:"refused"`
	SentData   int    `json:"sent_data"`
}

// Totals counts what comes before any bad line.
func (s *Story) Totals() Totals {
	t := Totals{Requests: len(s.requests), Secrets: []string{}, SecretUses: s.secretUses(), Hosts: s.hosts()}
	for _, r := range s.Events {
		t.Last = r.Time
		switch {
		case r.Start != nil:
			t.Secrets = grants(r.Start.Flags)
		case r.Request != nil && r.Request.Actor == receipt.Person:
			t.ByPerson++
		case r.Verb != nil:
			t.Verbs++
		case r.Result != nil && !r.Result.OK && r.Result.Code != held:
			t.Failed++
		case r.Approval != nil && r.Approval.State == receipt.Held:
			t.Held++
		case r.Handover != nil && r.Handover.To != "agent":
			t.Handovers++
			if strings.HasPrefix(r.Handover.Reason, "to log in") {
				t.Logins++
			}
		}
	}
	for _, host := range t.Hosts {
		t.Refused += host.Refused
		t.SentData += host.SentData
	}
	return t
}

func grants(flags []string) []string {
	granted := []string{}
	for i := 1; i < len(flags); i++ {
		switch flag := flags[i-1]; flag {
		case "--secret":
			granted = append(granted, flags[i])
		case "--http-auth", "--header", "--client-cert":
			granted = append(granted, flags[i]+" ("+flag+")")
		}
	}
	return granted
}

// hosts starts with those that were reached most.
func (s *Story) hosts() []HostUse {
	var hosts []HostUse
	places := map[string]int{}
	for _, row := range s.requests {
		name := clip(hostOf(row.URL))
		if _, known := places[name]; !known {
			places[name] = len(hosts)
			hosts = append(hosts, HostUse{Host: name})
		}
		hosts[places[name]].count(row)
	}
	slices.SortFunc(hosts, func(a, b HostUse) int { return cmp.Or(cmp.Compare(b.Reached, a.Reached), cmp.Compare(a.Host, b.Host)) })
	return hosts
}

func (h *HostUse) count(row Request) {
	switch {
	case row.Decision == receipt.Deny:
		h.Refused++
	case row.Cached:
		h.Cached++
	case row.Status == 0:
		h.Unanswered++
	default:
		h.Reached++
	}
	if row.sentData() {
		h.SentData++
	}
}

// Text gives a line for each thing that a reviewer should not have to look for.
func (t Totals) Text() string {
	var silent, sentTo []string
	for _, host := range t.Hosts {
		if host.Unanswered > 0 && host.Reached == 0 {
			silent = append(silent, host.Host)
		}
		if host.SentData > 0 {
			sentTo = append(sentTo, host.Host)
		}
	}
	var uses strings.Builder
	for _, use := range t.SecretUses {
		uses.WriteString("Secret " + use.Name + ": " + use.text() + "\n")
	}
	return when(t.SentData > 0, "Sent data: "+counted(t.SentData, "request")+", to "+strings.Join(sentTo, ", ")+"\n") +
		when(len(silent) > 0, "Allowed, but no answer came from: "+strings.Join(silent, ", ")+"\n") +
		when(t.Handovers > 0, "Handed to a person: "+t.handovers()+"\n") +
		when(len(t.Secrets) > 0, "Secrets granted: "+strings.Join(t.Secrets, ", ")+"\n") + uses.String()
}

func (t Totals) handovers() string {
	return counted(t.Handovers, "time") + aside(when(t.Logins > 0, fmt.Sprintf("%d to log in privately", t.Logins)),
		when(t.ByPerson > 0, "a person made "+counted(t.ByPerson, "request")))
}
