package article

import (
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/infra"
)

// findHeadline returns the box that shows the page's title, or else its only h1, or 0.
func (p page) findHeadline() (best int) {
	top, only, count := 0.0, 0, 0
	inSurroundings := make([]bool, len(p))
	for i := 1; i < len(p); i++ {
		b := &p[i]
		inSurroundings[i] = inSurroundings[b.parent] || b.hint == landmark || b.hint == discussion
		isFirstRank := b.node.Tag() == atom.H1 || p[b.parent].node.Tag() == atom.H1
		if b.node.Tag() == atom.H1 && b.all.text > b.all.linked {
			only, count = i, count+1
		}
		score := b.likeness
		switch {
		case isFirstRank:
			score *= 3
		case isHeading(b.node):
			score *= 1.5
		}
		if b.own.linked > 0 || inSurroundings[i] {
			score /= 2
		}
		if score > top && score > 0.55 {
			best, top = i, score
		}
	}
	if best == 0 && count == 1 {
		return only
	}
	for i := best; i > 0; i = p[i].parent {
		p[i].holdsHeadline = true
	}
	return best
}

// follows reports whether a box holds the headline, or comes after it with hardly any prose between.
func (p page) follows(i, headline int) bool {
	return p[i].end > headline && p.proseBetween(headline, i) < 2*minArticle
}

func (p page) proseBetween(from, to int) (prose int) {
	for i, b := range p.each(0) {
		if i > from && i < to && !b.isTeaser {
			prose += b.own.prose
		}
	}
	return prose
}

// secondOpinion finds the article as a reader does, from the headline and with no regard to
// where the most prose is. It returns 0 if it cannot.
func (p page) secondOpinion(best, headline int) int {
	isApart := headline > 0 && !p.follows(best, headline)
	for i := headline; i > 0; i = p[i].parent {
		n, kept := p[i].node, p[i].kept
		isEntry := n.Tag() == atom.Article || infra.HasToken(n.Attr("class"), "post") || infra.HasToken(n.Attr("class"), "hentry")
		// One that has little but the headline is only the article's head.
		if isEntry && !p[i].dropped && kept.text > p[headline].all.text+2*minProse && (p.contains(i, best) || isApart || kept.prose > 2*minArticle) {
			return i
		}
	}
	return p.firstParagraphs(headline)
}

// firstParagraphs returns the box with the first run of them after the headline, or 0.
func (p page) firstParagraphs(headline int) int {
	if headline == 0 {
		return 0
	}
	direct := map[int]int{} // the prose of each box's paragraphs so far
	for i, b := range p.each(0) {
		if i <= headline || b.own.prose == 0 || b.isTeaser {
			continue
		}
		holder := i
		if b.node.Tag() == atom.P {
			holder = b.parent
		}
		if direct[holder] += b.own.prose; direct[holder] > 3*minArticle {
			return holder
		}
	}
	return 0
}
