// Package history is a session's list of pages for back and forward.
package history

import (
	"slices"
	"strconv"
	"strings"

	"h5i.dev/h5i/renderer/wire"
)

const (
	// maxEntries is the length at which browsers also drop the oldest entry.
	maxEntries = 50
	// MaxState is the size of the largest state that an entry keeps.
	MaxState = 2 << 20
	// MaxAppState is that for the Navigation API. It is less, since a page is given those of all its entries.
	MaxAppState = 256 << 10
)

// Document is shared by the entries that one load of a page made.
type Document struct {
	URL string // from which it came, without a fragment
	// Posted is true for the answer to a POST. Fetching it again would repeat
	// whatever the POST did.
	Posted bool
	// Kept is that answer, if it was small enough to keep for going back to.
	Kept *wire.Load
	// Request holds who asked for it, and the whole of a POST that was small enough to keep.
	Request wire.Request
}

// Entry is one step of the history.
type Entry struct {
	URL      string
	State    []byte
	Document *Document

	Key, ID  string // as in wire.HistoryEntry. Add names an entry that has none
	AppState []byte
}

// History has no entry in its zero value.
type History struct {
	entries []Entry
	index   int
	serial  int
}

// Peek returns the entry that lies delta steps from the current one.
func (h *History) Peek(delta int) (Entry, bool) {
	if delta < -h.index || delta >= len(h.entries)-h.index {
		return Entry{}, false
	}
	return h.entries[h.index+delta], true
}

// Current returns the entry of the page that is loaded, if there is one.
func (h *History) Current() Entry {
	entry, _ := h.Peek(0)
	return entry
}

// Move makes current an entry that Peek has found.
func (h *History) Move(delta int) { h.index += delta }

// Add puts an entry after the current one, and drops those that were there.
// With replace, it takes the current one's place, and the others stay.
func (h *History) Add(entry Entry, replace bool) {
	if entry.ID == "" {
		h.serial++
		entry.ID = strconv.Itoa(h.serial)
		entry.Key = entry.ID
		if replace && sameOrigin(h.Current().URL, entry.URL) {
			entry.Key = h.Current().Key
		}
	}
	switch {
	case len(h.entries) == 0:
		h.entries = []Entry{entry}
	case replace:
		h.entries[h.index] = entry
	default:
		h.entries = append(slices.Delete(h.entries, h.index+1, len(h.entries)), entry)
		h.entries = slices.Delete(h.entries, 0, max(0, len(h.entries)-maxEntries))
		h.index = len(h.entries) - 1
	}
}

// Position returns what the page may know of the history.
func (h *History) Position() wire.HistoryPosition {
	h.serial++
	current, first := h.Current(), h.index
	isOwn := func(i int) bool { return i == h.index || sameOrigin(h.entries[i].URL, current.URL) }
	for first > 0 && isOwn(first-1) {
		first--
	}
	position := wire.HistoryPosition{Index: h.index, Length: len(h.entries), State: current.State, Current: h.index - first, Serial: h.serial}
	for i := first; i < len(h.entries) && isOwn(i); i++ {
		entry := h.entries[i]
		position.Entries = append(position.Entries, wire.HistoryEntry{
			URL: entry.URL, Key: entry.Key, ID: entry.ID, AppState: entry.AppState, SameDocument: entry.Document == current.Document,
		})
	}
	return position
}

// sameOrigin compares two URLs that are spelt as the policy spells them, up to their paths.
func sameOrigin(a, b string) bool {
	const throughHost = 3 // the scheme, nothing, and the host
	partsA, partsB := strings.SplitN(a, "/", throughHost+1), strings.SplitN(b, "/", throughHost+1)
	return strings.HasPrefix(a, "http") && len(partsA) > throughHost && len(partsB) > throughHost &&
		slices.Equal(partsA[:throughHost], partsB[:throughHost])
}
