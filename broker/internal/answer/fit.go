package answer

import (
	"slices"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/present"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// renderWithin returns an answer that fits its room. Its lists give way first, and then its text.
func (a *Answer) renderWithin(h heard) []byte {
	r := &a.Result
	h.notes, h.pageNotes = phrase.FitNotes(h.notes, a.room/4), phrase.FitNotes(h.pageNotes, a.room/6)
	r.URL = safetext.Clip(r.URL, min(2048, a.room/4))
	if r.Target != nil {
		r.Target = new(r.Target.Clipped(a.room / 16))
	}
	if !a.asJSON && a.long == nil {
		a.Body = clipLines(a.Body, a.room/2)
	}
	for a.asJSON && len(h.requests) > 1 && len(phrase.JSON(h.requests)) > a.room/3 {
		h.requests = h.requests[:len(h.requests)*3/4]
	}
	for a.asJSON && len(r.Changes) > 0 && len(phrase.JSON(r.Changes)) > a.room/3 {
		if r.Changes[len(r.Changes)-1].Change != "" {
			r.ChangesOmitted++
		}
		r.Changes = r.Changes[:len(r.Changes)-1]
	}
	h.notes = slices.Clip(h.notes)
	if a.long == nil {
		return a.render(h)
	}
	var answer []byte
	present.Fit(a.long.text, a.long.offset, a.long.limit, a.room, func(window present.Window) int {
		a.showWindow(window)
		answer = a.render(h)
		return len(answer)
	})
	return answer
}

func clipLines(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:present.Cut(text, 0, limit).End] + "… (there is no room for the rest)\n"
}
