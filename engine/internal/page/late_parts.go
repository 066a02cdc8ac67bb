package page

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
	"time"

	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/innertext"
	"h5i.dev/h5i/engine/internal/resource"
	"h5i.dev/h5i/engine/internal/weburl"
	"h5i.dev/h5i/engine/note"
	"h5i.dev/h5i/engine/web"
)

// maxMissingNamed scripts and style sheets get a note each, and the rest are counted.
const maxMissingNamed = 3

// noteIfMissing tells of a script or style sheet that did not come. The host tells of what it has refused.
func (t *Transfer) noteIfMissing(response *resource.Response) {
	kind := note.ScriptMissing
	if t.kind == resource.ForStyle {
		kind = note.StyleMissing
	}
	if t.kind != resource.ForScript && t.kind != resource.ForStyle || response.OK() || response.Refused {
		return
	}
	p := t.frame.Page
	if p.missing++; p.missing <= maxMissingNamed {
		why := cmp.Or(response.Error, "the server answered with status "+strconv.Itoa(response.Status))
		p.Note(note.Note{Kind: kind, Subject: t.url, Detail: why})
	}
}

func (p *Page) noteMoreMissing() {
	if p.missing > maxMissingNamed {
		p.Note(note.Note{Kind: note.MoreMissing, Count: p.missing - maxMissingNamed})
	}
	p.missing = 0
}

// isForeign reports whether a transfer is another site's frame or script, or a part of such a frame.
// What an action has just asked for is not, since the verb is there to see it through.
func (t *Transfer) isForeign() bool {
	p := t.frame.Page
	if p.Top == nil || p.input.acting || p.Pictures.Wanted {
		return false
	}
	home := p.Top.webURL()
	if t.frame == p.Top && strings.HasPrefix(t.url, p.Top.Doc.Origin+"/") { // as most are, and this parses nothing
		return false
	}
	if t.frame != p.Top && !sameSite(t.frame.webURL(), home) {
		return true
	}
	return t.kind != resource.ForStyle && !sameSite(t.url, home)
}

// sameSite compares two serialised URLs by their registrable domains. One with no host belongs to any site.
func sameSite(a, b string) bool {
	first, errFirst := url.Parse(weburl.Origin(a))
	second, errSecond := url.Parse(weburl.Origin(b))
	return errFirst != nil || errSecond != nil || first.Host == "" || second.Host == "" ||
		web.RegistrableDomain(first.Hostname()) == web.RegistrableDomain(second.Hostname())
}

// extendNeeded gives foreign transfers whose time is up a little more, while their page is
// unparsed or empty. It reports whether there were any.
func (n *network) extendNeeded() (extended bool) {
	const step = 500 * time.Millisecond
	var readable map[*Page]bool
	for _, t := range n.open {
		if t.reprieve <= 0 {
			continue
		}
		p := t.frame.Page
		if _, known := readable[p]; !known {
			if readable == nil {
				readable = map[*Page]bool{}
			}
			readable[p] = p.Top.parsed && infra.Trim(innertext.Page(p.Top.Doc.Node)) != ""
		}
		if readable[p] {
			t.reprieve = 0
			continue
		}
		t.awaitUntil, t.reprieve = t.awaitUntil.Add(step), t.reprieve-step
		n.awaitUntil, extended = time.Time{}, true
	}
	return extended
}
