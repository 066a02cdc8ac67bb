package script

import (
	"slices"

	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/page"
)

type mediaQuery struct {
	eventTarget
	text    string
	matched bool // when it last told
}

func (r *realm) matchesMedia(text string) bool {
	if owner := r.doc.FrameElement; owner != nil {
		layout.Of(owner.Doc).Root() // which gives the frame its size
	}
	return css.Of(r.doc) != nil && css.Of(r.doc).MatchesMedia(text)
}

func (r *realm) matchMedia(text string) Value {
	// Pages ask anew each time that they render, and listen to few of the answers.
	const mostUnheard = 1000
	if len(r.mediaQueries) >= mostUnheard && len(r.mediaQueries) == cap(r.mediaQueries) {
		heard := slices.DeleteFunc(r.mediaQueries, func(q *mediaQuery) bool { return len(q.listeners) == 0 })
		r.mediaQueries = slices.Grow(heard, len(heard))
	}
	query := &mediaQuery{text: text, matched: r.matchesMedia(text)}
	r.mediaQueries = append(r.mediaQueries, query)
	return r.wrap("MediaQueryList", query)
}

// frameSize is what a frame's script has been told of its size.
type frameSize struct {
	viewport css.Viewport
	revision uint64 // of the document around it
	isKnown  bool
}

// scheduleSizeCheck follows changes to the document around a frame, if its script would hear of a new size.
func (r *realm) scheduleSizeCheck() {
	owner := r.doc.FrameElement
	if owner == nil || r.worker != nil || r.frame.Discarded || r.size.isKnown && r.size.revision == owner.Doc.RenderVersion() {
		return
	}
	if !r.listensTo("resize") && !slices.ContainsFunc(r.mediaQueries, func(q *mediaQuery) bool { return len(q.listeners) > 0 }) {
		return
	}
	if !r.size.isKnown {
		r.size.viewport, r.size.isKnown = r.viewport(), true
	}
	r.size.revision = owner.Doc.RenderVersion()
	r.scheduleFrame()
}

func (r *realm) checkSize() {
	if !r.size.isKnown {
		return
	}
	if r.viewport() != r.size.viewport {
		r.run(func() { r.fire("resize") })
		r.announceResize()
	} else {
		r.announceMedia() // it may have changed before the size was first taken
	}
}

// announceResize follows a window's resize event.
func (r *realm) announceResize() {
	if viewport, ok := unwrap[*eventTarget](r.service("VisualViewport")); ok {
		viewport.fire("resize")
	}
	if r.size.isKnown {
		r.size.viewport = r.viewport()
	}
	r.announceMedia()
}

// MediaChanged has a frame's media queries tell of any that now matches otherwise.
func (e *Engine) MediaChanged(f *page.Frame) {
	if r := e.realms[f]; r != nil {
		r.post(r.announceMedia)
	}
}

func (r *realm) announceMedia() {
	for _, q := range slices.Clone(r.mediaQueries) {
		if now := r.matchesMedia(q.text); now != q.matched {
			q.matched = now
			q.dispatch(r.newEvent("MediaQueryListEvent", "change", 0, field{"media", str(mediaText(q.text))}, field{"matches", boolean(now)}))
		}
	}
}

func (r *realm) defineMediaQueryList(c class[*mediaQuery]) {
	c.handlers("change")
	c.text("media", func(q *mediaQuery) string { return mediaText(q.text) }, nil)
	c.flag("matches", func(q *mediaQuery) bool { return r.matchesMedia(q.text) }, nil)
	c.action("addListener", 1, func(q *mediaQuery, a args) { r.addListener(&q.eventTarget, args{str("change"), a.at(0)}) })
	c.action("removeListener", 1, func(q *mediaQuery, a args) {
		if l := q.find("change", a.at(0), false); l != nil {
			q.remove(l)
		}
	})
}
