package page

import (
	"slices"
	"strconv"

	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/weburl"
)

// maxEntries is the length at which a frame's history drops its oldest entry, as the host's does.
const maxEntries = 50

// HistoryEntry is what the host tells of an entry of the session's history.
type HistoryEntry struct {
	URL          string
	Key, ID      string // a replacement keeps the key
	AppState     []byte // the Navigation API's
	SameDocument bool
}

// SessionEntry is https://html.spec.whatwg.org/#session-history-entry.
type SessionEntry struct {
	HistoryEntry

	state  []byte             // the History API's. The host keeps those of the top frame
	srcdoc *resource.Response // to show again
	// steps are the entries that frames added while this one, of the top frame, was current. So many of them are taken.
	steps []frameStep
	taken int
}

// entryList is the history of the top frame, as far as its origin reaches, or of a frame element through all its documents.
type entryList struct {
	frame   *Frame // that shows the current entry
	entries []*SessionEntry
	index   int
}

type frameStep struct {
	list     *entryList
	from, to string // keys
}

// MoveKind is https://html.spec.whatwg.org/#navigationtype.
type MoveKind string

// The kinds.
const (
	Push      MoveKind = "push"
	Replace   MoveKind = "replace"
	Reload    MoveKind = "reload"
	Traversal MoveKind = "traverse"
)

func pushOrReplace(replace bool) MoveKind {
	if replace {
		return Replace
	}
	return Push
}

// EntryChange tells script of a move within a document.
type EntryChange struct {
	Kind     MoveKind
	From     *SessionEntry
	Disposed []*SessionEntry
}

func (l *entryList) current() *SessionEntry { return l.entries[l.index] }

func (l *entryList) find(key string) int {
	return slices.IndexFunc(l.entries, func(entry *SessionEntry) bool { return entry.Key == key })
}

// history returns the frame's list, which is made when it is first needed.
func (f *Frame) history() *entryList {
	if f.entries != nil {
		return f.entries
	}
	f.entries = &entryList{frame: f}
	if f.Parent == nil {
		f.entries.follow(f.Page.History)
	}
	if len(f.entries.entries) == 0 {
		id := f.Page.newEntryID()
		f.entries.entries = []*SessionEntry{{HistoryEntry: HistoryEntry{URL: f.Doc.URL, Key: id, ID: id, SameDocument: true}}}
	}
	return f.entries
}

// follow takes the host's word for the top frame's entries, and returns those that are gone.
func (l *entryList) follow(position HistoryPosition) (gone []*SessionEntry) {
	if position.Current >= len(position.Entries) {
		return nil
	}
	gone, l.entries, l.index = l.entries, nil, position.Current
	for _, told := range position.Entries {
		entry := &SessionEntry{HistoryEntry: told}
		if i := slices.IndexFunc(gone, func(old *SessionEntry) bool { return old.ID == told.ID }); i >= 0 {
			entry = gone[i]
			gone = slices.Delete(gone, i, i+1)
		}
		l.entries = append(l.entries, entry)
	}
	return gone
}

// newEntryID counts on from the host's serial number, and so needs no chance.
func (p *Page) newEntryID() string {
	p.entriesMade++
	return strconv.Itoa(p.History.Serial) + "." + strconv.Itoa(p.entriesMade)
}

// CurrentEntry returns the entry that the frame shows.
func (f *Frame) CurrentEntry() *SessionEntry { return f.history().current() }

// Entries returns those around the current one that have its origin, or none if the document may not know of them.
func (f *Frame) Entries() []*SessionEntry {
	if f.Discarded || f.isInitial || f.Doc.Origin == "null" {
		return nil
	}
	l := f.history()
	isOwn := func(entry *SessionEntry) bool {
		return entry.SameDocument || schemeOf(entry.URL) == "about" || weburl.Origin(entry.URL) == f.Doc.Origin
	}
	first, end := l.index, l.index+1
	for first > 0 && isOwn(l.entries[first-1]) {
		first--
	}
	for end < len(l.entries) && isOwn(l.entries[end]) {
		end++
	}
	return slices.Clone(l.entries[first:end])
}

// add puts an entry after the current one or in its place, and returns those that are dropped.
func (l *entryList) add(entry *SessionEntry, replace bool) (dropped []*SessionEntry) {
	p, old := l.frame.Page, l.current()
	entry.ID, entry.SameDocument = p.newEntryID(), true
	if replace {
		entry.Key, entry.steps, entry.taken = old.Key, old.steps, old.taken
		l.entries[l.index] = entry
		return []*SessionEntry{old}
	}
	entry.Key = entry.ID
	dropped = slices.Clone(l.entries[l.index+1:])
	l.entries = append(l.entries[:l.index+1], entry)
	if len(l.entries) > maxEntries {
		dropped, l.entries = append(dropped, l.entries[0]), l.entries[1:]
	}
	l.index = len(l.entries) - 1
	if l.frame.Parent == nil {
		old.steps = old.steps[:old.taken]
		return dropped
	}
	top := p.Top.CurrentEntry()
	top.steps = append(top.steps[max(0, top.taken+1-maxEntries):top.taken], frameStep{l, old.Key, entry.Key})
	top.taken = len(top.steps)
	return dropped
}

// dropLostSteps forgets the steps of frames that have been removed.
func (e *SessionEntry) dropLostSteps() {
	isLost := func(step frameStep) bool { return step.list.frame.Discarded }
	e.taken = len(slices.DeleteFunc(slices.Clone(e.steps[:e.taken]), isLost))
	e.steps = slices.DeleteFunc(e.steps, isLost)
}

// HistoryLength counts the session's entries, and those that this page's frames have added.
func (p *Page) HistoryLength() int {
	length := max(1, p.History.Length)
	for _, entry := range p.Top.history().entries {
		entry.dropLostSteps()
		length += len(entry.steps)
	}
	return length
}

// arrival says which entry a frame's next document is for.
type arrival struct {
	kind     MoveKind
	to       *SessionEntry // of a traversal
	appState []byte
}

// inherit gives a frame the history of the one that it replaces.
func (f *Frame) inherit(old *Frame, how arrival, response *resource.Response) {
	l := old.history()
	l.frame, f.entries = f, l
	if how.kind == Traversal && slices.Contains(l.entries, how.to) {
		l.index = slices.Index(l.entries, how.to)
	}
	for _, entry := range l.entries {
		entry.SameDocument = how.kind == Reload && entry.SameDocument
	}
	if how.kind == Push || how.kind == Replace {
		entry := &SessionEntry{HistoryEntry: HistoryEntry{URL: f.Doc.URL, AppState: how.appState}}
		l.add(entry, how.kind == Replace || old.isInitial)
		if f.Doc.URL == "about:srcdoc" {
			entry.srcdoc = response
		}
	}
	l.current().SameDocument, f.State = true, l.current().state
}
