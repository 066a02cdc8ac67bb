package story

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// Request is one row of `requests`: a hop's decision joined with how it ended.
type Request struct {
	Seq         uint64           `json:"seq"`
	Method      string           `json:"method"`
	URL         string           `json:"url"`
	Decision    receipt.Decision `json:"decision"`
	Reason      string           `json:"reason"`
	Status      int              `json:"status"` // 0 if nothing has answered
	Cached      bool             `json:"cached"`
	Error       string           `json:"error"`
	Cause       uint64           `json:"cause"`
	Lane        string           `json:"lane"`
	Destination string           `json:"destination,omitempty"`
	Redirect    uint64           `json:"redirect,omitempty"`
	Flag        string           `json:"flag,omitempty"`
	BodySize    int64            `json:"body_size,omitempty"`
	MediaType   string           `json:"media_type,omitempty"`
	Size        int64            `json:"size,omitempty"`
	Millis      int64            `json:"ms,omitempty"`
	Time        time.Time        `json:"time"`             // of the decision
	Actor       receipt.Actor    `json:"actor,omitempty"`  // which a receipt of version 1 lacks,
	Secrets     []string         `json:"secrets,omitzero"` // as it does these: the names of those that it carried
	Unsent      bool             `json:"unsent,omitempty"` // it was allowed, and failed before any of it had left

	inQuery     bool // it may be a form that was sent by GET
	endUnproven bool // any answer that it lacks may be past a bad line
}

// Filter selects rows.
type Filter struct {
	Denied bool
	Since  uint64 // only those with a greater seq
}

func (f Filter) passes(row Request) bool {
	return row.Seq > f.Since && (!f.Denied || row.Decision == receipt.Deny)
}

// Requests returns the rows that pass the filter, and never nil.
func (s *Story) Requests(filter Filter) []Request {
	rows := []Request{}
	for _, row := range s.requests {
		if filter.passes(row) {
			rows = append(rows, row)
		}
	}
	return rows
}

func (s *Story) track(r receipt.Record) {
	switch {
	case r.Request != nil:
		q := r.Request
		row := Request{
			Seq: r.Seq, Method: q.Method, URL: q.URL, Decision: q.Decision, Reason: q.Reason, Cached: q.Cached, Cause: q.Cause,
			Lane: cmp.Or(q.Lane, s.lane), Destination: q.Destination, Redirect: q.Redirect, Flag: q.Flag, BodySize: q.BodySize,
			Time: r.Time, Actor: q.Actor,
		}
		if r.Version > 1 {
			row.Secrets = q.Secrets.List()
		}
		row.inQuery = s.mayBeForm(q)
		s.requests = append(s.requests, row)
	case r.Start != nil:
		s.lane = r.Start.Lane
	case r.Verb != nil && givesAddress(r.Verb.Name):
		s.addressedBy = r.Seq
	case r.Address != nil:
		// The name was resolved, but nothing was sent: to a user it is one refusal.
		if row := s.request(r.Address.Request); row != nil {
			row.Decision, row.Reason, row.Flag = receipt.Deny, r.Address.Reason, r.Address.Flag
			row.Secrets = row.Secrets[:0]
		}
	case r.Response != nil:
		if row := s.request(r.Response.Request); row != nil && row.Decision == receipt.Allow {
			row.Status, row.Error = r.Response.Status, r.Response.Error
			row.MediaType, row.Size, row.Millis = r.Response.MediaType, r.Response.Size, r.Response.Millis
			row.Unsent = r.Response.Unsent || row.neverConnected()
			if row.Unsent {
				row.Secrets = row.Secrets[:0]
			}
		}
	}
}

func (s *Story) request(seq uint64) *Request {
	i, found := slices.BinarySearchFunc(s.requests, seq, func(row Request, seq uint64) int { return cmp.Compare(row.Seq, seq) })
	if !found {
		return nil
	}
	return &s.requests[i]
}

// RequestsText gives one line for each row, and then a count.
func RequestsText(rows []Request) string { return RequestLines(rows) + tally(rows) + "\n" }

// RequestLines gives one line for each row.
func RequestLines(rows []Request) string {
	var text strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&text, "#%d %s\n", row.Seq, row.line())
	}
	return text.String()
}

func tally(rows []Request) string {
	refused := 0
	for _, row := range rows {
		if row.Decision == receipt.Deny {
			refused++
		}
	}
	return fmt.Sprintf("%s, %d refused", counted(len(rows), "request"), refused)
}

func (r Request) line() string {
	return r.outcome() + " " + r.Method + " " + clip(r.URL) + r.details("", strings.TrimSpace(by(r.Actor)+" at "+clock(r.Time)))
}

func (r Request) outcome() string {
	outcome := fmt.Sprint(r.Status)
	switch {
	case r.Decision == receipt.Deny:
		outcome = "REFUSED"
	case r.Error != "" && r.Status == 0:
		outcome = "failed"
	case r.Status == 0 && r.endUnproven:
		outcome = "unproven"
	case r.Status == 0:
		outcome = "unanswered"
	}
	return outcome
}

func (r Request) details(first, who string) string {
	return aside(first,
		when(r.Cached, "cached"),
		when(r.Redirect != 0, fmt.Sprintf("redirected from #%d", r.Redirect)),
		when(r.BodySize != 0, fmt.Sprintf("body of %d bytes", r.BodySize)),
		when(r.inQuery && r.sentData(), "sent data in its query"),
		clip(r.Reason), clip(r.Error),
		when(r.Flag != "" && !strings.Contains(r.Reason, r.Flag), r.Flag+" would admit it"),
		carrying(r.Secrets), who)
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// aside puts in brackets the parts that are not empty.
func aside(parts ...string) string {
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return when(len(parts) > 0, " ("+strings.Join(parts, "; ")+")")
}

// clip shortens what plain text shows. JSON has the whole.
func clip(text string) string { return safetext.Abridge(text, 300) }
