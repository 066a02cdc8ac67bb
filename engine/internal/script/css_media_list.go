package script

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/css"
)

// mediaList is the queries of a sheet or a rule.
type mediaList struct {
	text   *string
	holder *ruleHolder
}

func mediaText(list string) string { return strings.Join(css.MediaQueries(list), ", ") }

func (l *mediaList) queries() []string { return css.MediaQueries(*l.text) }
func (l *mediaList) length() int       { return len(l.queries()) }
func (l *mediaList) item(i int) Value  { return str(l.queries()[i]) }
func (l *mediaList) String() string    { return mediaText(*l.text) }

func (l *mediaList) set(text string) {
	*l.text = text
	l.holder.changed()
}

func (r *realm) defineMediaAttribute(c class[*ruleHolder], text func(*ruleHolder) *string) {
	get := func(h *ruleHolder) Value {
		if h.media == nil {
			h.media = r.wrap("MediaList", &mediaList{text(h), h})
		}
		return h.media
	}
	c.attribute("media", get, forwards(r, get, "mediaText"))
}

func (r *realm) defineMediaList(c class[*mediaList]) {
	listLike(c, false)
	c.textOrEmpty("mediaText", (*mediaList).String, (*mediaList).set)
	c.method("toString", 0, func(l *mediaList, _ args) Value { return str(l.String()) })
	c.action("appendMedium", 1, func(l *mediaList, a args) {
		if given := css.MediaQueries(a.str(0)); len(given) == 1 && !slices.Contains(l.queries(), given[0]) {
			l.set(strings.Join(append(l.queries(), given[0]), ", "))
		}
	})
	c.action("deleteMedium", 1, func(l *mediaList, a args) {
		given := mediaText(a.str(0))
		rest := slices.DeleteFunc(l.queries(), func(query string) bool { return query == given })
		if len(rest) == l.length() {
			r.throw("NotFoundError", "the list has no medium '%s'", given)
		}
		l.set(strings.Join(rest, ", "))
	})
}
