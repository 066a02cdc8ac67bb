package article

import (
	"slices"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/visible"
)

// part returns what is kept under the chosen boxes, behind their headline if that is elsewhere.
func (p page) part(chosen []int, headline int) visible.Part {
	if title := p.titleFor(chosen, headline); title > 0 {
		chosen = append(chosen, title)
		p[title].dropped = false
	}
	omit, onPath, top := map[*dom.Node]bool{}, map[*dom.Node]bool{}, chosen[0]
	for _, i := range chosen {
		for _, b := range p[i+1 : p[i].end] {
			if b.dropped {
				omit[b.node] = true
			}
		}
		top = p.commonAncestor(top, i)
	}
	// Of what lies between them, only the way to each is kept.
	var between []*dom.Node
	for _, i := range chosen {
		for onPath[p[i].node] = true; i != top; {
			i = p[i].parent
			between, onPath[p[i].node] = append(between, p[i].node), true
		}
	}
	for _, n := range between {
		for child := range n.FlatChildren() {
			omit[child] = !onPath[child]
		}
	}
	return visible.Part{Root: p[top].node, Omit: omit}
}

// titleFor returns the heading to put before content that has none, or 0. Failing
// the headline, that is the last h1 before it. One that is only a link is taken for the site's name.
func (p page) titleFor(chosen []int, headline int) int {
	if slices.ContainsFunc(chosen, func(i int) bool { return p[i].holdsHeadline }) {
		return 0
	}
	first := slices.Min(chosen)
	if headline > 0 && p[headline].end <= first && isHeading(p[headline].node) {
		return headline
	}
	for i := first - 1; i > 0; i-- {
		if b := p[i]; b.node.Tag() == atom.H1 && b.all.text > b.all.linked && b.end <= first {
			return i
		}
	}
	return 0
}
