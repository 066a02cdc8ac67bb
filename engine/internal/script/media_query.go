package script

import (
	"slices"

	"h5i.dev/h5i/engine/internal/css"
)

type mediaQuery struct {
	eventTarget
	text    string
	matched bool // when it last told
}

func (r *realm) matchesMedia(text string) bool {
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

// announceResize follows a window's resize event.
func (r *realm) announceResize() {
	if viewport, ok := unwrap[*eventTarget](r.service("VisualViewport")); ok {
		viewport.fire("resize")
	}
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
