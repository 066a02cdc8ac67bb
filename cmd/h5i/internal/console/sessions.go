package console

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"h5i.dev/h5i/broker"
	"h5i.dev/h5i/receipt"
)

// session is a row of the list verb, with what the console adds.
type session struct {
	ID      string    `json:"session"`
	Name    string    `json:"name"`
	State   string    `json:"state"`
	Reason  string    `json:"reason"`
	Started time.Time `json:"started"`
	URL     string    `json:"url"`
	Title   string    `json:"title"`
	Control string    `json:"control"`
	Private bool      `json:"private"`
	Waiting int       `json:"waiting"`
	Sandbox string    `json:"sandbox"`
	Lane    string    `json:"lane"`
	Box     string    `json:"box"`
	BoxID   string    `json:"box_id"`
	Flags   []string  `json:"flags"`
	Receipt string    `json:"receipt"`
	Lock    *struct {
		Offline bool `json:"offline"`
	} `json:"lock,omitempty"`

	Refused  int    `json:"refused"`
	SentData int    `json:"sent_data"`
	Standing string `json:"standing"`
	Problem  string `json:"receipt_problem"`

	Traffic *traffic `json:"traffic"` // of a live session

	broker.Approvals
	Silence string `json:"silence"` // why its broker could not be asked for approvals
}

type request struct {
	Seq      uint64           `json:"seq"`
	Method   string           `json:"method"`
	URL      string           `json:"url"`
	Decision receipt.Decision `json:"decision"`
	Reason   string           `json:"reason"`
	Status   int              `json:"status"`
	Cached   bool             `json:"cached"`
	Error    string           `json:"error"`
	Time     time.Time        `json:"time"`
	Actor    string           `json:"actor"`
	Secrets  []string         `json:"secrets"`
}

type traffic struct {
	Latest  excerpt[request] `json:"latest"`
	Refused int              `json:"refused"`

	receiptSize int64 // when it was read; a receipt only grows
}

const latestRequests = 5

// ask runs a verb as the command line would, so the console shows nothing that is not cleaned and scrubbed.
func ask[T any](ctx context.Context, c *console, verb string, args broker.Args) (answer T, err error) {
	var out bytes.Buffer
	if err = c.browser.Run(ctx, broker.Command{Verb: verb, Args: args, JSON: true}, &out); err == nil {
		err = json.Unmarshal(out.Bytes(), &answer)
	}
	return answer, err
}

func (c *console) requestsOf(ctx context.Context, id string) ([]request, error) {
	answer, err := ask[struct{ Requests []request }](ctx, c, "requests", broker.Args{"session": {id}})
	return answer.Requests, err
}

func refusedOf(requests []request) []request {
	return slices.DeleteFunc(slices.Clone(requests), func(r request) bool { return r.Decision != receipt.Deny })
}

func (c *console) sessions(ctx context.Context) ([]session, error) {
	list, err := ask[struct{ Sessions []session }](ctx, c, "list", broker.Args{})
	slices.Reverse(list.Sessions)
	c.addApprovals(ctx, list.Sessions)
	c.mu.Lock()
	defer c.mu.Unlock()
	known := c.traffic
	c.traffic = map[string]traffic{}
	for i := range list.Sessions {
		s := &list.Sessions[i]
		if s.State != "live" {
			continue
		}
		t := known[s.ID]
		if info, err := os.Stat(s.Receipt); err == nil && info.Size() != t.receiptSize {
			if requests, err := c.requestsOf(ctx, s.ID); err == nil {
				t = traffic{last(requests, latestRequests), len(refusedOf(requests)), info.Size()}
			}
		}
		if c.traffic[s.ID] = t; t.receiptSize > 0 {
			s.Traffic = &t
		}
	}
	return list.Sessions, err
}

// matching returns the ids of the sessions that list finds with the query as its flags.
func (c *console) matching(r *http.Request) ([]string, error) {
	flags := broker.Args{}
	for _, name := range []string{"search", "host", "refused", "wrote", "after", "before"} {
		if value := r.URL.Query().Get(name); value != "" {
			flags[name] = []string{value}
		}
	}
	list, err := ask[struct{ Sessions []session }](r.Context(), c, "list", flags)
	ids := make([]string, len(list.Sessions))
	for i, s := range list.Sessions {
		ids[i] = s.ID
	}
	return ids, err
}

func (c *console) requests(r *http.Request) (excerpt[request], error) {
	requests, err := c.requestsOf(r.Context(), r.PathValue("session"))
	if r.PathValue("filter") == "refused" {
		requests = refusedOf(requests)
	}
	return last(requests, maxRows), err
}

type sessionAudit struct {
	excerpt[string]
	Verdict string `json:"verdict"`
	Sound   bool   `json:"sound"` // the chain holds, and a box saw nothing that it lacks
}

// sessionAudit takes the audit verb's story out of its fence. What follows that is h5i's own verdict.
func (c *console) sessionAudit(r *http.Request) (sessionAudit, error) {
	args := broker.Args{"session": {r.PathValue("session")}}
	checked, err := ask[struct {
		Valid    bool
		Boundary struct {
			Unreported int
			Problem    string
		}
	}](r.Context(), c, "audit", args)
	if err != nil {
		return sessionAudit{}, err
	}
	sound := checked.Valid && checked.Boundary.Unreported == 0 && checked.Boundary.Problem == ""
	var out strings.Builder
	err = c.browser.Run(r.Context(), broker.Command{Verb: "audit", Args: args}, &out)
	opening, rest, _ := strings.Cut(out.String(), "\n")
	story, verdict, _ := strings.Cut(rest, "\n"+strings.Replace(opening, "BEGIN", "END", 1)+"\n")
	return sessionAudit{last(strings.Split(story, "\n"), maxRows), strings.TrimSpace(verdict), sound}, err
}
