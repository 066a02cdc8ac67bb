package answer

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// maxFailedNamed calls are named in an answer.
const maxFailedNamed = 3

// calls follows the requests whose failure leaves no trace in an outline: those of script, and of forms sent to a frame.
type calls struct {
	open   map[uint64]Request
	failed []failedCall // the first few
	count  int          // of all that failed
}

type failedCall struct {
	Request
	wait string
}

func (c *calls) decided(d feed.Decided) {
	isCall := d.Destination == wire.ForData || d.Destination == wire.ForWebSocket ||
		d.Destination == wire.ForFrame && d.Method != http.MethodGet
	switch {
	case !d.Allowed: // which has a note of its own
		delete(c.open, d.Seq)
	case isCall && c.open == nil:
		c.open = map[uint64]Request{}
		fallthrough
	case isCall:
		c.open[d.Seq] = Request{Seq: d.Seq, Method: d.Method, URL: safetext.Clip(d.URL, 200)}
	}
}

func (c *calls) ended(e feed.Ended) {
	request, isCall := c.open[e.Seq]
	delete(c.open, e.Seq)
	if e.Abandoned {
		e.Error = ""
	}
	if !isCall || e.Retried || e.Status < http.StatusBadRequest && e.Error == "" {
		return
	}
	c.count++
	if len(c.failed) < maxFailedNamed {
		request.Status, request.Error = e.Status, e.Error
		c.failed = append(c.failed, failedCall{request, e.Wait})
	}
}

// tellsOfCalls is false for a load, on which many a page's calls fail as a matter of
// course, and for workflow and verify, which tell of failures in their own way.
func (a *Answer) tellsOfCalls() bool {
	_, hasURL := a.verb.Arg(verb.ArgURL.Name)
	isLoad := a.verb.Effect == verb.Acts && hasURL || slices.Contains([]string{"back", "forward", "reload"}, a.verb.Name)
	return a.Reports && !isLoad && a.verb.Name != "workflow" && a.plan.Lasts()
}

func (a *Answer) noteFailedCalls() {
	if !a.tellsOfCalls() {
		return
	}
	c := a.sofar().calls
	slices.SortFunc(c.failed, func(a, b failedCall) int { return cmp.Compare(a.Seq, b.Seq) })
	for _, r := range c.failed {
		if r.Error != "" {
			a.NoteFromPage(fmt.Sprintf("%s %s failed: %s", r.Method, r.URL, safetext.Clip(r.Error, 300)))
			continue
		}
		text := fmt.Sprintf("%s %s got %s", r.Method, r.URL, phrase.HTTPStatus(r.Status))
		if r.wait != "" {
			text += ", and " + r.wait
		}
		if kept, _ := a.kept.Find(r.Seq); len(kept.Body) > 0 {
			text += "; for its body: " + a.plan.Command("response", fmt.Sprint(r.Seq))
		}
		a.NoteFromPage(text)
	}
	if more := c.count - len(c.failed); more > 0 {
		since := a.plan.Command("requests", "--since", fmt.Sprint(c.failed[0].Seq-1))
		a.Note("%s failed; for all: %s", phrase.Counted(more, "more call", "more calls"), since)
	}
}
