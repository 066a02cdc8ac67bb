package page

import (
	"net/url"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
)

// HistoryPosition is what a page knows of the session's history, which its host keeps.
type HistoryPosition struct {
	Index, Length int
	State         []byte

	// Entries are those around the current one that have its origin, and Current is its place among them.
	Entries []HistoryEntry
	Current int
	Serial  int // differs each time, so that the page can name new entries
}

// Arrival is how the top document was reached.
type Arrival int

// The arrivals, numbered as in performance.navigation.type.
const (
	ByNavigation Arrival = iota
	ByReload
	ByHistory
)

// HistoryChange is a move to a fragment, a pushState or a replaceState.
type HistoryChange struct {
	URL     string
	Replace bool
	State   []byte

	// These are the entry's, as in HistoryEntry.
	Key, ID  string
	AppState []byte
}

// maxHistoryChanges bounds what one verb reports; later ones replace the last.
const maxHistoryChanges = 100

// PushState is pushState or replaceState, which script may cancel or take over.
func (f *Frame) PushState(change HistoryChange) {
	change.Replace = change.Replace || f.isInitial
	if f.mayNavigate(Intent{Kind: pushOrReplace(change.Replace), URL: change.URL, SameDocument: true, State: change.State}) {
		f.UpdateHistory(change)
	}
}

// UpdateHistory changes the document's URL and state without loading anything.
func (f *Frame) UpdateHistory(change HistoryChange) {
	from := f.CurrentEntry()
	entry := &SessionEntry{HistoryEntry: HistoryEntry{URL: change.URL, AppState: change.AppState}, state: change.State, srcdoc: from.srcdoc}
	disposed := f.history().add(entry, change.Replace)
	f.Doc.URL, f.State = change.URL, change.State
	f.Doc.Revise()
	f.Page.Observer.Moved(f)
	f.reportEntry(change.Replace)
	f.entryChanged(EntryChange{Kind: pushOrReplace(change.Replace), From: from, Disposed: disposed})
}

// SetAppState changes the Navigation API's state of the current entry.
func (f *Frame) SetAppState(state []byte) {
	f.CurrentEntry().AppState = state
	f.reportEntry(true)
}

// reportEntry tells the host of the current entry. It keeps only the top frame's.
func (f *Frame) reportEntry(replace bool) {
	if f.Parent != nil {
		return
	}
	p, entry := f.Page, f.CurrentEntry()
	change := HistoryChange{URL: f.Doc.URL, Replace: replace, State: f.State, Key: entry.Key, ID: entry.ID, AppState: entry.AppState}
	if last := len(p.outcome.History) - 1; last >= 0 && (replace || last+1 >= maxHistoryChanges) {
		change.Replace = p.outcome.History[last].Replace
		p.outcome.History[last] = change
		return
	}
	p.outcome.History = append(p.outcome.History, change)
	if !replace {
		p.History.Index = min(p.History.Index+1, maxEntries-1)
		p.History.Length = p.History.Index + 1
	}
}

func (f *Frame) navigateToFragment(navigation Navigation) {
	old := f.Doc.URL
	f.UpdateHistory(HistoryChange{URL: navigation.Request.URL, Replace: navigation.Replace, AppState: navigation.AppState})
	f.announceEntry(old)
	if !f.Discarded && f.Doc.View != nil {
		f.scrollToTopFragment()
	}
}

func (f *Frame) announceEntry(oldURL string) {
	newURL := f.Doc.URL
	f.indicateFragment()
	f.fireAtWindow(Event{Type: "popstate"})
	if oldURL != newURL && withoutFragment(oldURL) == withoutFragment(newURL) {
		f.Post(func() { f.fireAtWindow(Event{Type: "hashchange", Old: oldURL, New: newURL}) })
	}
}

// indicateFragment sets the element that matches :target, and reveals it.
func (f *Frame) indicateFragment() {
	doc := f.Doc
	_, fragment, _ := strings.Cut(doc.URL, "#")
	target := anchorNamed(doc, fragment)
	if decoded, err := url.PathUnescape(fragment); target == nil && err == nil && decoded != fragment {
		target = anchorNamed(doc, decoded)
	}
	if target != doc.Target {
		doc.Target = target
		doc.Revise()
	}
	for n := target; n != nil && n.FlatParent() != nil; n = n.FlatParent() {
		if n.Attr("hidden") == "until-found" {
			n.RemoveAttr("hidden")
		}
		if parent := n.FlatParent(); parent.Tag() == atom.Details && parent.Hides(n) {
			parent.SetAttr("open", "")
		}
	}
	if target != nil && doc.Scripting {
		f.Page.ScrollIntoView(target, "start", "nearest")
	}
}

// scrollToTopFragment goes where a link to # or #top leads, if no element has that name.
func (f *Frame) scrollToTopFragment() {
	_, fragment, _ := strings.Cut(f.Doc.URL, "#")
	if decoded, _ := url.PathUnescape(fragment); f.Doc.Target == nil && (fragment == "" || strings.EqualFold(decoded, "top")) {
		f.Page.ScrollTo(f.Doc.Node, Position{})
	}
}

func anchorNamed(doc *dom.Document, name string) *dom.Node {
	if found := doc.Node.ElementByID(name); found != nil || name == "" {
		return found
	}
	return doc.Node.Find(func(n *dom.Node) bool { return n.Tag() == atom.A && n.Attr("name") == name })
}
