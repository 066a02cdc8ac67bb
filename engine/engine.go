// Package engine loads a web page, reads it, and acts on it. It opens no file
// and no socket: everything comes from the Host that embeds it.
//
// A Page belongs to one goroutine, and runs only inside its methods.
package engine

import (
	"context"
	"time"

	"h5i.dev/h5i/engine/internal/assets"
	"h5i.dev/h5i/engine/internal/axtree"
	"h5i.dev/h5i/engine/internal/devtools"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/raster"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/script"
)

// What a Host deals in.
type (
	// Host is all that a page can reach outside itself.
	Host = page.Host
	// FontHost is what a Host also implements if it can give installed fonts.
	FontHost = assets.FontHost
	// Request is a fetch.
	Request = resource.Request
	// Response answers a Request.
	Response = resource.Response
	// Header is one HTTP header line.
	Header = resource.Header
	// Chunk is a piece of a streamed body, or one WebSocket message.
	Chunk = resource.Chunk
	// Delivery is a Response or a Chunk, with the ID of its request.
	Delivery = page.Delivery
	// StorageArea names an origin's localStorage, sessionStorage or IndexedDB.
	StorageArea = page.StorageArea
	// StorageItem is one entry of a StorageArea.
	StorageItem = page.StorageItem
	// StorageChange changes a StorageArea.
	StorageChange = page.StorageChange
)

// What a Page takes and gives.
type (
	// Config is what stays the same for a whole session.
	Config = page.Config
	// HistoryPosition is what a page knows of the history that its host keeps.
	HistoryPosition = page.HistoryPosition
	// HistoryEntry is one of its Entries.
	HistoryEntry = page.HistoryEntry
	// Arrival is how a document was reached.
	Arrival = page.Arrival
	// Outcome is what a page has to tell after a verb.
	Outcome = page.Outcome
	// Failure is the type of every error that a Page returns.
	Failure = page.Failure
	// Node is one line of a snapshot.
	Node = axtree.Node
	// File is an upload or a download.
	File = dom.File
)

// Document is a fetched document, and the session's state when it is loaded.
type Document struct {
	Response *Response
	Referrer string
	NextRef  int
	History  HistoryPosition
	Arrival  Arrival
}

// Page is a top-level document and all that it holds.
type Page struct {
	page   *page.Page
	script *script.Engine // nil with script off

	inspector *devtools.Inspector
	glyphs    raster.Glyphs
	watching  watching

	comparison comparison
	held       heldOutlines
}

// Open returns a page that the first Settle loads.
func Open(config Config, host Host, document Document) *Page {
	return NewSite(config).Load(0, host, document)
}

// Unload tells the page's script that another page is about to replace it.
func (p *Page) Unload() { p.page.Unload() }

// Close ends the page's requests.
func (p *Page) Close() { p.page.Close() }

// Begin starts a verb that has so much real time.
func (p *Page) Begin(budget time.Duration) { p.BeginContext(context.Background(), budget) }

// BeginContext is Begin for a verb that runs out of time as soon as ctx ends. The page
// stays usable. The Host's Receive should then stop waiting too.
func (p *Page) BeginContext(ctx context.Context, budget time.Duration) { p.page.Begin(ctx, budget) }

// End returns what has happened since Begin.
func (p *Page) End() Outcome {
	if p.script != nil {
		p.script.EndVerb()
	}
	return p.page.TakeOutcome()
}

// Settle runs the page until it rests.
func (p *Page) Settle() {
	if p.inspector != nil {
		p.inspector.Run()
		return
	}
	wasLoading := p.page.Top.ReadyState != page.Complete
	p.page.Settle()
	if wasLoading {
		p.noteUnrunScript()
	}
}

// noteUnrunScript tells of script that did not run, if the page needs it or the host asked for it.
func (p *Page) noteUnrunScript() {
	doc, fact := p.page.Top.Doc, ""
	switch {
	case doc.Scripting:
		return
	case needsScript(doc):
		fact = "this page shows little without its script"
	case p.page.Config.Script && hasScript(doc):
		fact = "this page's script did not run"
	default:
		return
	}
	if why, hasNone := p.page.ExplainNoScript(doc, fact); hasNone {
		p.page.Note(why)
	}
}

// Traverse moves to another history entry of the document.
func (p *Page) Traverse(url string, position HistoryPosition) {
	p.page.Traverse(url, position)
	p.Settle()
}

// Title returns the top document's title.
func (p *Page) Title() string { return p.page.Top.Doc.Title() }

// NextRef returns the first ref number that has not been given out.
func (p *Page) NextRef() int { return p.page.NextRef() }
