package tab

import (
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/sysfont"
	"h5i.dev/h5i/renderer/wire"
)

// A renderer is the child.Host that serves its process. A link calls these only
// during a call, and the first call follows adopt.

// document returns the one that the renderer is showing, or nil if it has none.
func (r *renderer) document() *document {
	if shownBy, shown := r.set.Current().shown(); shownBy == r {
		return shown
	}
	return nil
}

func (r *renderer) Request(request *wire.Request) {
	if d := r.document(); d != nil {
		d.requests.Start(request, r.set.cause.Load())
	}
}

func (r *renderer) Abort(id uint64) {
	if d := r.document(); d != nil {
		d.requests.Abort(id)
	}
}

func (r *renderer) Message(chunk *wire.Chunk) {
	if d := r.document(); d != nil {
		d.requests.Message(chunk, r.set.cause.Load())
	}
}

func (r *renderer) Answer(question *wire.Question) *wire.Answer {
	s, d := r.set, r.document()
	switch {
	case question.FontNames:
		return &wire.Answer{FontNames: sysfont.Names()}
	case question.FontFile != nil:
		return &wire.Answer{FontFile: sysfont.Read(*question.FontFile)}
	}
	if area := question.Storage; area != nil && d.hasState(area.Origin) {
		return &wire.Answer{Items: s.Storage.Items(*area)}
	}
	if url, ok := d.cookieURL(question.CookiesFor); ok {
		return &wire.Answer{Cookies: s.Jar.DocumentCookie(url, d.top)}
	}
	return &wire.Answer{}
}

func (r *renderer) SetCookie(set *wire.SetCookie) {
	d := r.document()
	if url, ok := d.cookieURL(set.URL); ok {
		r.set.Jar.SetDocumentCookie(url, d.top, set.Cookie)
	}
}

func (r *renderer) Store(change *wire.Store) {
	if r.document().hasState(change.Area.Origin) && !r.set.Storage.Apply(*change) {
		r.set.note("storage is full, so something that the page stored will not outlast it")
	}
}

// hasState reports whether script may use an origin's cookies and storage, which it
// may if the broker has given this document or one of its frames that origin. d may be nil.
func (d *document) hasState(origin string) bool {
	return d != nil && d.tab.set.Plan.Script() && origin != "null" && d.requests.Delivered(origin)
}

func (d *document) cookieURL(address string) (*policy.URL, bool) {
	url, err := policy.Parse(address)
	return url, err == nil && url.HTTP() && d.hasState(url.Origin())
}
