package tab

import (
	"cmp"
	"slices"
	"strings"

	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/history"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/engine/note"
	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// absorb takes in what a reply says of tabs. An error that is not a verb's is the renderer's fault.
func (d *Driver) absorb(r *renderer, reply *wire.Reply) error {
	s := d.set
	if reply.NextRef > maxRef {
		return violation("an impossible ref number")
	}
	s.nextRef = max(s.nextRef, reply.NextRef)
	d.takeDue(r, reply.Due)
	if err := r.checkConfinement(); err != nil {
		return err
	}
	own := wire.Report{
		Tab: int(r.calling.Load()), Title: reply.Title, Name: reply.Name, Told: reply.Told,
		History: reply.History, Navigation: reply.Navigation, Saved: reply.Saved,
	}
	for _, text := range reply.Notes[:min(len(reply.Notes), maxTold)] {
		own.Told = append(own.Told, note.Note{Detail: text})
	}
	if len(reply.Others) > 2*r.set.maxTabs() {
		return violation("reports of more tabs than there are")
	}
	// A message comes before the navigation that may take its window away.
	if err := r.takeEvents(reply.Events); err != nil {
		return err
	}
	for i, report := range append(reply.Others, own) {
		if err := r.takeReport(report, i < len(reply.Others)); err != nil {
			return err
		}
	}
	return nil
}

// takeReport takes in what has become of one tab. The navigation of any but the call's own becomes a chore.
func (r *renderer) takeReport(report wire.Report, isOther bool) error {
	s := r.set
	t := s.find(report.Tab)
	if t == nil {
		return nil // it has been closed meanwhile
	}
	if err := r.checkNavigation(t, report.Navigation); err != nil {
		return err
	}
	if isOther && report.Navigation != nil {
		s.chores = append(s.chores, chore{tab: t, navigation: report.Navigation})
	}
	if shownBy, _ := t.shown(); shownBy != r {
		return nil
	}
	if err := t.addEntries(report.History); err != nil {
		return err
	}
	title := safetext.Clip(s.Clean.Line(report.Title), 500)
	s.mu.Lock()
	t.title = title
	if len(report.Name) <= maxName {
		t.name = strings.Clone(report.Name)
	}
	s.mu.Unlock()
	for _, told := range report.Told[:min(len(report.Told), maxTold)] {
		t.passOn(told)
	}
	if file := report.Saved; file != nil {
		return t.saveDownload(download{name: file.Name, mediaType: file.Type, body: file.Data})
	}
	return nil
}

// checkNavigation judges whether the renderer may ask for a navigation of a tab, and settles in whose name it does.
func (r *renderer) checkNavigation(t *Tab, navigation *wire.Navigation) error {
	if navigation == nil {
		return nil
	}
	// An empty origin would pass for the user's own request, which gets Strict cookies.
	request, own := &navigation.Request, "null"
	if shownBy, _ := t.shown(); shownBy == r {
		own = t.Location().Origin()
	} else if !r.reaches(t) || navigation.Delta != 0 || navigation.Reload {
		return violation("a navigation of a window that it cannot reach")
	}
	request.Origin, request.By = cmp.Or(request.Origin, own), r.vouch(request.By)
	if !r.speaksFor(request.Origin) {
		return violation("a navigation from an origin that it was never given")
	}
	return nil
}

// passOn writes the sentence for a page's note.
func (t *Tab) passOn(told note.Note) {
	s := t.set
	told.Subject, told.Detail = s.Clean.Line(told.Subject), s.Clean.Line(told.Detail)
	text := safetext.Clip(told.String(), 3000) + s.Plan.Advice(told.Kind)
	if t != s.Current() {
		text = "in tab " + t.ID() + ", " + text
	}
	s.tell(feed.Told{Note: told, Text: text})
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
		entry := history.Entry{URL: to.String(), State: slices.Clone(change.State), Document: t.entry, AppState: t.keptAppState(change.AppState)}
		if len(change.Key) > maxName || len(change.ID) > maxName {
			return violation("a history entry with too long a name")
		}
		entry.Key, entry.ID = strings.Clone(change.Key), strings.Clone(change.ID)
		t.history.Add(entry, change.Replace)
		t.setLocation(to)
	}
	return nil
}

// keptAppState returns a copy of an entry's state in the Navigation API, unless it is too large.
func (t *Tab) keptAppState(state []byte) []byte {
	if len(state) > history.MaxAppState {
		t.set.note("the page's navigation state is over %d KB, and loading the page again will not restore it", history.MaxAppState>>10)
		return nil
	}
	return slices.Clone(state)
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
	clean := d.set.Clean.Message
	if code == verb.ScriptError { // whose words, and quotes, are the script's own
		clean = d.set.Clean.Text
	}
	message := cmp.Or(safetext.Clip(clean(claimed.Message), 4000), string(code))
	if code == verb.StaleRef && len(d.set.all()) > 1 {
		message += ". A ref of another tab works only while that tab is current"
	}
	failure := verb.Errorf(code, "%s%s", message, d.set.Plan.Advice(claimed.Cause))
	failure.Scene.FromPage = true
	return failure
}

// Console returns a reply's console entries, cleaned.
func (d *Driver) Console(reply *wire.Reply) []feed.ConsoleEntry {
	c, entries := d.set.Clean, []feed.ConsoleEntry{}
	for _, logged := range reply.Console {
		entries = append(entries, feed.ConsoleEntry{
			Level: c.Line(logged.Level), Text: c.Logged(logged.Text), Source: c.Line(logged.Source), Failed: c.LoggedURL(logged.Failed),
		})
	}
	return entries
}
