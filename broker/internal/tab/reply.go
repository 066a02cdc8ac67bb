package tab

import (
	"cmp"
	"slices"

	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/history"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/engine/note"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// absorb takes in what a reply says of a tab. An error that is not a verb's is the renderer's fault.
func (d *Driver) absorb(t *Tab, r *renderer, reply *wire.Reply) error {
	s := d.set
	if reply.NextRef > maxRef {
		return violation("an impossible ref number")
	}
	s.nextRef = max(s.nextRef, reply.NextRef)
	if err := r.checkConfinement(); err != nil {
		return err
	}
	if err := t.addEntries(reply.History); err != nil {
		return err
	}
	title := safetext.Clip(s.Clean.Line(reply.Title), 500)
	s.mu.Lock()
	t.title = title
	s.mu.Unlock()
	for _, told := range reply.Told[:min(len(reply.Told), maxTold)] {
		s.passOn(told)
	}
	for _, text := range reply.Notes[:min(len(reply.Notes), maxTold)] {
		s.passOn(note.Note{Detail: text})
	}
	if file := reply.Saved; file != nil {
		return s.saveDownload(download{name: file.Name, mediaType: file.Type, body: file.Data})
	}
	return nil
}

// passOn writes the sentence for a page's note.
func (s *Set) passOn(told note.Note) {
	told.Subject, told.Detail = s.Clean.Line(told.Subject), s.Clean.Line(told.Detail)
	s.tell(feed.Told{Note: told, Text: safetext.Clip(told.String(), 3000) + s.Plan.Advice(told.Kind)})
}

// addEntries takes in the navigations within a document.
func (t *Tab) addEntries(changes []wire.HistoryChange) error {
	for _, change := range changes {
		to, err := policy.Parse(change.URL)
		if err != nil || !mayRewrite(t.Location(), to) {
			return violation("a history entry outside the page's origin")
		}
		if len(change.State) > history.MaxState {
			t.set.note("the page's history state is over %d MB, and going back will not restore it", history.MaxState>>20)
			change.State = nil
		}
		// The state is cloned so that it does not keep the whole reply in memory.
		t.history.Add(history.Entry{URL: to.String(), State: slices.Clone(change.State), Document: t.entry}, change.Replace)
		t.setLocation(to)
	}
	return nil
}

// mayRewrite is HTML's "can have its URL rewritten".
func mayRewrite(document, target *policy.URL) bool {
	if document.HTTP() {
		return target.HTTP() && document.SameOrigin(target) && !target.HasCredentials()
	}
	return document.WithoutFragment() == target.WithoutFragment()
}

// claimable are the codes that a page may fail with. It must not be able to claim
// that a receipt is invalid, or that a person has control.
var claimable = []verb.Code{
	verb.Usage, verb.NoMatch, verb.Ambiguous, verb.StaleRef, verb.NotActionable, verb.InvalidForm,
	verb.Timeout, verb.Limit, verb.ScriptError, verb.Refused, verb.Network,
}

// failureOf returns the failure that a reply reports, or nil.
func (d *Driver) failureOf(reply *wire.Reply) error {
	claimed := reply.Failure
	if claimed == nil {
		return nil
	}
	_, shown := d.Tab().shown()
	if own := shown.failure(claimed.Request); own != nil {
		return own
	}
	code := verb.Code(claimed.Code)
	if !slices.Contains(claimable, code) {
		code = verb.Internal
	}
	message := cmp.Or(safetext.Clip(d.set.Clean.Text(claimed.Message), 4000), string(code))
	failure := verb.Errorf(code, "%s%s", message, d.set.Plan.Advice(claimed.Cause))
	failure.Scene.FromPage = true
	return failure
}

// Console returns a reply's console entries, cleaned.
func (d *Driver) Console(reply *wire.Reply) []feed.ConsoleEntry {
	c, entries := d.set.Clean, []feed.ConsoleEntry{}
	for _, logged := range reply.Console {
		entries = append(entries, feed.ConsoleEntry{
			Level: c.Line(logged.Level), Text: c.Text(logged.Text), Source: c.Line(logged.Source), Failed: c.Record(logged.Failed),
		})
	}
	return entries
}
