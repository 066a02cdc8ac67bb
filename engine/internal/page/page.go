// Package page is a loaded page: its frames, their loading and navigation,
// and what a person can do to it. It works alone, or with Scripting.
package page

import (
	"context"
	"slices"
	"time"

	"h5i.dev/h5i/engine/internal/assets"
	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/loop"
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
	Config  Config
	Host    Host
	World   *dom.World
	Loop    *loop.Loop
	Styles  *css.Engine
	Script  Scripting // nil with script off
	Top     *Frame
	History HistoryPosition
	Arrival Arrival
	// Blobs holds what blob: URLs stand for.
	Blobs map[string]*dom.File
	// Pictures is what the Assets of its documents share.
	Pictures assets.Shared

	frames    map[*dom.Document]*Frame
	network   network
	refs      refTable
	input     inputState
	clipboard clipboard
	outcome   Outcome
	deadline  time.Time
	verb      context.Context // ends if the present verb is cancelled
}

// Outcome is what the page has to tell its host after a verb.
type Outcome struct {
	Told       []note.Note
	Notes      []string // Told, in words
	History    []HistoryChange
	Navigation *Navigation
	Saved      *dom.File
}

// New returns a page with no document yet. Refs are numbered from nextRef.
func New(config Config, host Host, nextRef int) *Page {
	p := &Page{Config: config, Host: host, World: dom.NewWorld(), frames: map[*dom.Document]*Frame{}}
	p.network = network{host: host, open: map[uint64]*Transfer{}}
	p.refs.next = max(nextRef, 1)
	p.verb = context.Background()
	p.Loop = loop.New(&p.network)
	p.Loop.Cancelled = func() bool { return p.verb.Err() != nil }
	p.World.OnSelectionChange = p.selectionChanged
	forms.Watch(p.World)
	p.Styles = css.New(p.World, p)
	p.World.Observe(&treeWatcher{page: p})
	return p
}

// Open makes a fetched document the top one. Settle then loads it.
func (p *Page) Open(response *resource.Response, referrer string) {
	p.Top = p.commit(nil, response, source{referrer: referrer})
}

// Close ends the page's requests.
func (p *Page) Close() { p.Top.discard() }

// FrameOf returns the frame that shows a document, or nil.
func (p *Page) FrameOf(doc *dom.Document) *Frame { return p.frames[doc] }

// Note tells the host something about the page, once a verb.
func (p *Page) Note(n note.Note) {
	// So much is kept that the host can find a secret which runs past the part that it shows.
	const maxNotes, maxText = 20, 32 << 10
	n.Subject, n.Detail = shorten(n.Subject, maxText), shorten(n.Detail, maxText)
	if len(p.outcome.Told) < maxNotes && !slices.Contains(p.outcome.Told, n) {
		p.outcome.Told = append(p.outcome.Told, n)
		p.outcome.Notes = append(p.outcome.Notes, n.String())
	}
}

// TakeOutcome returns what has happened since it was last called.
func (p *Page) TakeOutcome() Outcome {
	outcome := p.outcome
	p.outcome = Outcome{}
	return outcome
}
