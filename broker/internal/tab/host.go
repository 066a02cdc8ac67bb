package tab

import (
	"cmp"
	"slices"

	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/sysfont"
	"h5i.dev/h5i/broker/internal/webstorage"
	"h5i.dev/h5i/renderer/wire"
)

// A renderer is the child.Host that serves its process. A link calls these only
// during a call, and the first call follows adopt.

// document returns the one that the renderer shows in a tab, or nil if it has none there.
func (r *renderer) document(tab int) *document {
	r.set.mu.Lock()
	defer r.set.mu.Unlock()
	if t := r.set.byID(cmp.Or(tab, int(r.calling.Load()))); t != nil && t.renderer == r {
		return t.document
	}
	return nil
}

func (r *renderer) documents() (shown []*document) {
	r.set.mu.Lock()
	defer r.set.mu.Unlock()
	for _, t := range r.set.tabs {
		if t.renderer == r {
			shown = append(shown, t.document)
		}
	}
	return shown
}

// speaksFor reports whether the broker has given the renderer a document of an origin, which it still shows.
func (r *renderer) speaksFor(origin string) bool {
	return slices.ContainsFunc(r.documents(), func(d *document) bool { return d.requests.Delivered(origin) })
}

// hasState reports whether its script may use an origin's cookies and storage.
func (r *renderer) hasState(origin string) bool {
	return r.set.Plan.Script() && origin != "null" && r.speaksFor(origin)
}

func (r *renderer) Request(tab int, request *wire.Request) {
	if d := r.document(tab); d != nil {
		request.By = r.vouch(request.By)
		d.requests.Start(request, r.set.cause.Load())
	}
}

func (r *renderer) Abort(tab int, id uint64) {
	if d := r.document(tab); d != nil {
		d.requests.Abort(id)
	}
}

func (r *renderer) Message(tab int, chunk *wire.Chunk) {
	if d := r.document(tab); d != nil {
		chunk.By = r.vouch(chunk.By)
		d.requests.Message(chunk, chunk.By.Seq)
	}
}

func (r *renderer) Answer(tab int, question *wire.Question) *wire.Answer {
	return r.journal.Load().Answer(question, r.answer(tab, question))
}

func (r *renderer) answer(tab int, question *wire.Question) *wire.Answer {
	switch d := r.document(tab); {
	case question.FontNames:
		return &wire.Answer{FontNames: sysfont.Names()}
	case question.FontFile != nil:
		return &wire.Answer{FontFile: sysfont.Read(*question.FontFile)}
	case question.Storage != nil:
		if storage := r.storage(d, *question.Storage); storage != nil {
			return &wire.Answer{Items: storage.Items(*question.Storage)}
		}
	case d == nil:
	case question.MoreDocument:
		return &wire.Answer{Document: d.tab.arriving.Load().next()}
	case question.OpenWindow != nil:
		return &wire.Answer{Window: d.openWindow(question.OpenWindow)}
	default:
		if url, ok := r.cookieURL(question.CookiesFor); ok {
			return &wire.Answer{Cookies: r.set.Jar.DocumentCookie(url, d.top)}
		}
	}
	return &wire.Answer{}
}

func (r *renderer) SetCookie(tab int, set *wire.SetCookie) {
	d := r.document(tab)
	if url, ok := r.cookieURL(set.URL); ok && d != nil {
		r.set.Jar.SetDocumentCookie(url, d.top, set.Cookie)
	}
}

func (r *renderer) cookieURL(address string) (*policy.URL, bool) {
	url, err := policy.Parse(address)
	return url, err == nil && url.HTTP() && r.hasState(url.Origin())
}

func (r *renderer) Store(tab int, change *wire.Store) {
	storage := r.storage(r.document(tab), change.Area)
	switch {
	case storage == nil:
	case !storage.Apply(*change):
		r.set.note("storage is full, so something that the page stored will not outlast it")
	case !change.Area.Session && !change.Area.Indexed:
		r.tellOthers(change.Area.Origin)
	}
}

// storage returns where an area is kept for a document, which may be nil, or nil if the renderer may not use it.
func (r *renderer) storage(d *document, area wire.StorageArea) *webstorage.Storage {
	switch {
	case !r.hasState(area.Origin):
	case !area.Session:
		return r.set.Storage
	case d != nil:
		return d.tab.sessionStorage
	}
	return nil
}

// tellOthers has the renderers of other sites that frame an origin read its localStorage again.
func (r *renderer) tellOthers(origin string) {
	r.set.mu.Lock()
	defer r.set.mu.Unlock()
	for _, t := range r.set.tabs {
		other := t.renderer
		if other != nil && other != r && t.document.requests.Delivered(origin) && !slices.Contains(other.staleStorage, origin) {
			other.staleStorage = append(other.staleStorage, origin)
		}
	}
}
