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
}

// maxHistoryChanges bounds what one verb reports; later ones replace the last.
const maxHistoryChanges = 100

// UpdateHistory changes the document's URL and state without loading anything.
// Only the top frame's changes become entries of the session's history.
func (f *Frame) UpdateHistory(change HistoryChange) {
	f.Doc.URL, f.State = change.URL, change.State
	f.Doc.Revise()
	if f.Parent != nil {
		return
	}
	p := f.Page
	if last := len(p.outcome.History) - 1; last >= 0 && (change.Replace || last+1 >= maxHistoryChanges) {
		p.outcome.History[last].URL, p.outcome.History[last].State = change.URL, change.State
		return
	}
	p.outcome.History = append(p.outcome.History, change)
	if !change.Replace {
		p.History.Index++
		p.History.Length = p.History.Index + 1
	}
}

// Go asks the host to move through history, if there is an entry there.
func (p *Page) Go(delta int) {
	if to := p.History.Index + delta; delta != 0 && 0 <= to && to < p.History.Length {
		p.leave(Navigation{Delta: delta})
	}
}

// Traverse moves to another history entry of the top document.
func (p *Page) Traverse(url string, position HistoryPosition) {
	f, old := p.Top, p.Top.Doc.URL
	p.History, f.Doc.URL, f.State = position, url, position.State
	f.announceEntry(old)
}

func (f *Frame) navigateToFragment(url string, replace bool) {
	old := f.Doc.URL
	f.UpdateHistory(HistoryChange{URL: url, Replace: replace || url == old})
	f.announceEntry(old)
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

func anchorNamed(doc *dom.Document, name string) *dom.Node {
	if found := doc.Node.ElementByID(name); found != nil || name == "" {
		return found
	}
	return doc.Node.Find(func(n *dom.Node) bool { return n.Tag() == atom.A && n.Attr("name") == name })
}
