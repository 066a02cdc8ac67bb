// Package page is a loaded page: its frames, their loading and navigation,
// and what a person can do to it. It works alone, or with Scripting.
package page

import (
	"maps"
	"slices"
	"time"

	"h5i.dev/h5i/engine/internal/assets"
	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/note"
)

// Config is what stays the same for a whole session.
type Config struct {
	Script        bool
	ScriptTimeout time.Duration // for one task
	Width, Height int
	UserAgent     string
	Language      string
	TimeZone      string
}

// Page is a top-level document and all that it holds.
type Page struct {
	*Group
	Tab     int  // the host's number for the window that shows it
	Host    Host // nil if it only stands for a window that is elsewhere
	Top     *Frame
	History HistoryPosition
	Arrival Arrival
	// Pictures is what the Assets of its documents share.
	Pictures assets.Shared

	entriesMade int
	initial     *Frame // the empty document that its window began with, until this page takes its place

	media   *css.Media // that a debugger emulates
	refs    refTable
	input   inputState
	outcome Outcome
	missing int // the scripts and style sheets that have failed since the last outcome
}

// Outcome is what the page has to tell its host after a verb.
type Outcome struct {
	Told       []note.Note
	Notes      []string // Told, in words
	History    []HistoryChange
	Navigation *Navigation
	Saved      *dom.File
}

// Open makes a fetched document the top one. Settle then loads it.
func (p *Page) Open(response *resource.Response, referrer string) {
	if schemeOf(response.URL) == "data" && response.Body == nil { // which no host can fetch
		url := response.URL
		response = (&Frame{Page: p}).localResponse(resource.Request{URL: url})
		response.URL = url
	}
	p.Top = p.commit(nil, response, source{referrer: referrer})
}

// Close ends the page's requests.
func (p *Page) Close() {
	p.Top.discard()
	maps.DeleteFunc(p.Blobs, func(_ string, blob Blob) bool { return blob.Maker == p })
}

// Note tells the host something about the page, once a verb.
func (p *Page) Note(n note.Note) {
	const maxNotes = 20
	n.Subject, n.Detail = bounded(n.Subject), bounded(n.Detail)
	if n.Kind == note.ScriptOff {
		n.ScriptOrigins = p.scriptOrigins()
	}
	if len(p.outcome.Told) < maxNotes && !slices.Contains(p.outcome.Told, n) {
		p.outcome.Told = append(p.outcome.Told, n)
		p.outcome.Notes = append(p.outcome.Notes, n.String())
	}
}

// TakeOutcome returns what has happened since it was last called.
func (p *Page) TakeOutcome() Outcome {
	p.noteMoreMissing()
	outcome := p.outcome
	p.outcome = Outcome{}
	return outcome
}
