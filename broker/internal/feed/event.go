package feed

import (
	"time"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/engine/note"
	"h5i.dev/h5i/receipt"
	"h5i.dev/h5i/renderer/wire"
)

// Event is one of this file's types. Its texts are cleaned and scrubbed, but not cut.
type Event interface{ isEvent() }

type (
	// Began is a verb that has been recorded.
	Began struct{ Verb string }

	// Decided is a request that was allowed or refused.
	Decided struct {
		Seq         uint64 // of its first decision
		Overruled   bool   // it was allowed, and is now refused
		Method, URL string
		Allowed     bool
		Reason      string
		Cause       uint64 // that it goes back to, which need not be the verb that hears of it
		Actor       receipt.Actor
		Secrets     receipt.Names
		Fetch       uint64 // is shared by the hops of one fetch
		Redirect    uint64 // the Seq of the hop that redirected here
		Cached      bool
		Lane        string
		Destination wire.Destination
	}

	// Ended is the outcome of an allowed request. It has no cause of its own.
	Ended struct {
		Seq       uint64
		Status    int
		Error     string
		Unsent    bool // it failed before any of it had left
		Abandoned bool // it was no longer wanted
		Retried   bool // another try takes its place, so it is no failure

		Wait string // how long a 429 or 503 asks to be left alone, in words
	}

	// HostRefused is a request of the page that a flag would have admitted.
	HostRefused struct{ Refusal *policy.Refusal }

	// Held is a request that waits for a person.
	Held struct{ ID uint64 }

	// Loaded is a document that was committed.
	Loaded struct{}

	// Diverted is a navigation that gave a file, and so no page.
	Diverted struct {
		URL    string
		Status int
	}

	// Throttled is a navigation whose server has asked for a wait.
	Throttled struct{ Wait time.Duration }

	// Saved is a download.
	Saved struct {
		Path   string `json:"path"`
		Size   int64  `json:"size"`
		SHA256 string `json:"sha256"`
	}

	// Noted is a caveat in h5i's own words.
	Noted struct{ Text string }

	// Told is a note from the page.
	Told struct {
		Note note.Note
		Text string // as an answer shows it, with the way on
	}

	// Logged is what a page has put on its console, if the plan asks for all of that.
	Logged struct{ Entries []ConsoleEntry }

	// Fatal fails the verb, whatever the page made of it.
	Fatal struct{ Failure *verb.Error }

	// HandedBack is the end of a person's control.
	HandedBack struct{}

	// Unconfined is a renderer that could not confine itself.
	Unconfined struct{ Note string }

	// Lost is the loss of the last renderer that held a page.
	Lost struct{ Reason string }
)

// ConsoleEntry is a console call or an uncaught error.
type ConsoleEntry struct {
	Level  string `json:"level"`
	Text   string `json:"text"`
	Source string `json:"source,omitempty"`
	Failed string `json:"-"` // the URL, if it tells of a request that failed
}

// Line returns the entry's text with its source.
func (e ConsoleEntry) Line() string {
	if e.Source == "" {
		return e.Text
	}
	return e.Text + " (" + e.Source + ")"
}

func (Began) isEvent()       {}
func (Decided) isEvent()     {}
func (Ended) isEvent()       {}
func (HostRefused) isEvent() {}
func (Held) isEvent()        {}
func (Loaded) isEvent()      {}
func (Diverted) isEvent()    {}
func (Throttled) isEvent()   {}
func (Saved) isEvent()       {}
func (Noted) isEvent()       {}
func (Told) isEvent()        {}
func (Logged) isEvent()      {}
func (Fatal) isEvent()       {}
func (HandedBack) isEvent()  {}
func (Unconfined) isEvent()  {}
func (Lost) isEvent()        {}
