package page

import (
	"time"

	"h5i.dev/h5i/engine/internal/assets"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/loop"
	"h5i.dev/h5i/engine/internal/resource"
)

// Assets returns the images and fonts of a document, or nil if it is not shown.
func (p *Page) Assets(doc *dom.Document) *assets.Store {
	f := p.frames[doc]
	if f == nil || f.isWorker {
		return nil
	}
	p = f.Page // script may ask about another window's
	if f.assets == nil {
		p.Pictures.Note = p.Note
		p.Pictures.System.Host, _ = p.Host.(assets.FontHost)
		f.assets = assets.New(doc, &p.Pictures, func(request resource.Request, done func(*resource.Response)) { f.Fetch(request, done, nil) })
	}
	return f.assets
}

// WantAssets lets images and fonts be fetched, until stop is called.
func (p *Page) WantAssets() (stop func()) {
	p.Pictures.Wanted = true
	for doc := range p.shownDocuments {
		p.Assets(doc).Prepare()
	}
	return func() { p.Pictures.Wanted = false }
}

// LayOut lays out every frame, which asks for the images and fonts that sizes depend on if they are wanted.
func (p *Page) LayOut() {
	for doc := range p.shownDocuments {
		layout.Of(doc).Root()
	}
}

// PendingAssets returns how many images and fonts are on their way.
func (p *Page) PendingAssets() (pending int) {
	for _, f := range p.frames {
		if f.Page == p && f.assets != nil {
			pending += f.assets.Pending()
		}
	}
	return pending
}

// AwaitAssets runs the page until its images and fonts have come, and reports whether they did in time.
func (p *Page) AwaitAssets(until time.Time) bool {
	p.Loop.Run(loop.Limits{Deadline: until, Done: func() bool { return p.isLeaving() || p.PendingAssets() == 0 }})
	return p.PendingAssets() == 0
}
