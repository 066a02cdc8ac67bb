package page

import (
	"maps"
	"slices"
	"time"
)

const (
	// unloadTime is how long a page's listeners can hold up the next page.
	unloadTime = 2 * time.Second
	// beaconTime is how long the requests that they make are waited for.
	beaconTime = 500 * time.Millisecond
)

// Unload tells the top document that it is about to be replaced. It cannot object, or go elsewhere.
func (p *Page) Unload() {
	p.allow(min(unloadTime, p.Loop.Until(p.deadline)))
	earlier := maps.Clone(p.network.open)
	p.Top.unload()
	isSending := func() bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(p.network.open)), func(id uint64) bool { return earlier[id] == nil })
	}
	for end := p.Loop.Clock().Add(beaconTime); isSending() && p.Loop.Until(end) > 0 && p.verb.Err() == nil; {
		p.network.Deliver(p.Loop.Until(end))
	}
	p.outcome.Navigation, p.outcome.Saved = nil, nil
	// A new entry would move the one that the host is going to.
	p.outcome.History = slices.DeleteFunc(p.outcome.History, func(change HistoryChange) bool { return !change.Replace })
}

// unload fires the events of https://html.spec.whatwg.org/#unloading-documents, in f and the frames inside it.
func (f *Frame) unload() {
	if f.unloading || f.Discarded || f.Page.Script == nil {
		return
	}
	f.unloading = true
	f.Page.unloads++
	defer func() { f.Page.unloads-- }()
	f.fireAtWindow(Event{Type: "beforeunload"})
	f.fireAtWindow(Event{Type: "pagehide"})
	f.Hidden = true
	f.Page.firePlain(f.Doc.Node, "visibilitychange")
	f.fireAtWindow(Event{Type: "unload"})
	for _, child := range f.Children() {
		child.unload()
	}
}
