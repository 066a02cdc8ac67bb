package answer

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// Page is where the session stands when a verb ends.
type Page struct {
	URL, Title string // empty if none is loaded
	Status     int
	Address    string // where a new session should start
}

// Render returns the answer of a verb that succeeded.
func (a *Answer) Render(page Page) []byte {
	a.noteRefusals(page.Address)
	a.noteFailedCalls()
	h, r := a.sofar(), &a.Result
	r.Success = verb.Success{OK: true, Untrusted: true}
	r.Session, r.Title = a.plan.Dir.ID(), page.Title
	r.URL, r.Status = cmp.Or(page.URL, h.diverted.URL), cmp.Or(page.Status, h.diverted.Status)
	if a.file != nil {
		r.URL, r.Title = a.file.URL, a.file.Title
	}
	if a.IsBounded() {
		return a.renderWithin(h)
	}
	return a.render(h)
}

func (a *Answer) render(h heard) []byte {
	if a.asJSON {
		return a.renderJSON(h)
	}
	return a.renderPlain(h)
}

func (a *Answer) renderJSON(h heard) []byte {
	r := &a.Result
	if a.Reports && a.verb.Effect == verb.Acts {
		r.Requests = append([]Request{}, h.requests...)
		if h.requestCount > len(h.requests) {
			all := a.plan.Command("requests", "--since", fmt.Sprint(h.requests[0].Seq-1))
			h.notes = append(h.notes,
				fmt.Sprintf("only the first %d of %d requests are listed; for all: %s", len(h.requests), h.requestCount, all))
		}
	}
	if len(h.downloads) > 0 && r.Download == nil {
		r.Download = &h.downloads[0]
	}
	if len(h.downloads) > 1 {
		r.Downloads = h.downloads
	}
	r.Notes = append([]string{}, slices.Concat(h.notes, h.pageNotes)...)
	return phrase.JSON(r)
}

func (a *Answer) renderPlain(h heard) []byte {
	r, said := &a.Result, slices.Clip(a.said)
	if a.Reports {
		said = append(said, a.outcome(h))
	} else if r.Status >= http.StatusBadRequest && !a.verb.Steers && r.Response == nil {
		said = append(said, phrase.HTTPStatus(r.Status)+".")
	}
	var out bytes.Buffer
	if len(said) > 0 {
		out.WriteString(strings.Join(said, " ") + "\n")
	}
	source := r.URL
	if r.Response != nil {
		source = r.Response.URL
	}
	if fenced := a.fromPage(h); fenced != "" {
		out.WriteString(safetext.Fence(policy.OriginOf(source), fenced))
	}
	if a.long != nil {
		out.WriteString(a.long.goOn)
	}
	for _, line := range a.footer {
		out.WriteString(line + "\n")
	}
	out.WriteString(phrase.Notes(h.notes))
	return out.Bytes()
}

// fromPage returns all of a plain answer that goes inside the fence.
func (a *Answer) fromPage(h heard) string {
	text := phrase.Notes(h.pageNotes)
	if r := a.Result.Response; r != nil {
		text = strings.TrimSuffix(fmt.Sprintf("%s %s: %s, %s", r.Method, r.URL, phrase.HTTPStatus(r.Status), r.Type), ", ") + "\n" + text
	} else if r := &a.Result; r.URL != "" && !a.verb.Steers {
		text = phrase.Heading(r.URL, r.Title) + text
	}
	for _, file := range h.downloads { // whose name the page chose
		text += fmt.Sprintf("saved: %s (%d bytes, sha256 %s)\n", safetext.Clean(file.Path), file.Size, file.SHA256)
	}
	if a.Body != "" && text != "" {
		text += "\n"
	}
	return text + a.Body
}

// outcome says in one sentence what an action came to.
func (a *Answer) outcome(h heard) string {
	outcome := a.Done
	switch {
	case h.loaded:
		outcome = "Loaded a page: " + phrase.HTTPStatus(a.Result.Status)
	case len(h.downloads) > 0:
		outcome = "Saved a download"
	}
	if h.requestCount == 0 {
		return outcome + "."
	}
	outcome += " (" + phrase.Counted(h.requestCount, "request", "requests")
	if h.refusedCount > 0 {
		outcome += fmt.Sprintf(", %d refused", h.refusedCount)
	}
	if h.calls.count > 0 && a.tellsOfCalls() {
		outcome += fmt.Sprintf(", %d failed", h.calls.count)
	}
	return outcome + ")."
}

// Fail returns a verb's failure as it may leave the broker.
func (a *Answer) Fail(failure *verb.Error, page Page) *verb.Error {
	a.noteRefusals(page.Address)
	a.noteFailedCalls()
	h, told := a.sofar(), *failure
	told.Message, told.Hint = a.clean.Text(told.Message), a.clean.Text(told.Hint)
	scene := &told.Scene
	scene.Session, scene.URL, scene.Origin = a.plan.Dir.ID(), page.URL, policy.OriginOf(page.URL)
	scene.Notes, scene.PageNotes = h.notes, h.pageNotes
	return &told
}
