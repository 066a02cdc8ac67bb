// Package article finds a page's main content.
//
// It drops what the markup marks as surroundings, finds where the prose is
// thickest, widens that for as long as more prose than clutter comes with it,
// and then drops the lists of links that are left inside. The page's title and
// metadata weigh in, and a second opinion, which starts from the headline, checks
// the result. Where the two disagree, both are kept, and so is the prose under the headline.
//
// It takes the place of go-readability, whose regular expressions are compiled
// at the start of every process, and which scores lower: docs/conformance.md
// has the figures.
package article

import (
	"iter"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/visible"
)

// minArticle is the fewest letters of prose that make an article.
const minArticle = 200

type page []box

// Doubt is how far the main content that was found can be trusted.
type Doubt uint8

// The degrees of doubt.
const (
	Sure      Doubt = iota
	Unsure          // two ways to find it disagree, so what both found is kept
	NoArticle       // the page is kept without its navigation
)

// Find returns the main content of a document or element. For a page with no
// article, such as a listing, that is the page without its navigation.
func Find(root *dom.Node) (visible.Part, Doubt) {
	claimed := claimsOf(root.Doc)
	p := page(measure(root, claimed))
	headline := p.findHeadline()
	p.markTeasers(headline)
	p.dropSurroundings(headline)
	best, region, doubt := p.widen(p.thickest(headline)), p.region(), Sure
	if p.contains(best, region) && p[best].kept.prose == p[region].kept.prose {
		best = region
	}
	outside := !p.contains(region, best) && p[best].kept.prose < 3*minArticle+p[region].kept.text && p[best].kept.attested == 0
	chosen := []int{best}
	switch second := p.secondOpinion(best, headline); {
	case region > 0 && p.isManual(region) && (outside || p.contains(region, best)):
		p.relent()
		chosen[0] = region
	case outside || p[best].kept.prose < minArticle || p.isListing(best, region, headline, claimed):
		p.relent()
		chosen[0], doubt = region, NoArticle
	case claimed.hasParts && headline > 0:
		chosen[0] = p.commonAncestor(best, headline)
		p.trim(chosen[0])
	case second > 0 && p.contains(second, best) && p.leavesMuchOut(best, second, headline):
		p.trim(second)
		chosen[0] = second
	case second > 0 && !p.contains(best, second) && !p.contains(second, best):
		p.trim(best)
		p.trim(second)
		chosen, doubt = append(chosen, second), Unsure
	default:
		p.trim(best)
	}
	if p[chosen[0]].kept.text == 0 {
		return visible.Part{Root: root}, NoArticle
	}
	chosen, added := p.keepOpening(chosen, headline)
	if added {
		doubt = Unsure
	}
	return p.part(chosen, headline), doubt
}

func (p page) contains(outer, inner int) bool { return outer <= inner && inner < p[outer].end }

// leavesMuchOut reports whether best is under half of the entry that holds it, or misses its start.
func (p page) leavesMuchOut(best, entry, headline int) bool {
	return 2*p[best].kept.prose < p.ownProse(entry) || p.proseBetween(headline, best) > 5*minArticle
}

func (p page) commonAncestor(i, j int) int {
	for !p.contains(i, j) {
		i = p[i].parent
	}
	return i
}

// sum works out what each box keeps.
func (p page) sum() {
	for i := range p {
		p[i].kept = p[i].own
	}
	for i := len(p) - 1; i > 0; i-- {
		if b, parent := &p[i], &p[p[i].parent]; !b.dropped {
			parent.kept.add(b.kept)
			parent.holdsData = parent.holdsData || b.holdsData
		}
	}
}

// each yields the boxes under root that are not dropped, also if yield drops them.
func (p page) each(root int) iter.Seq2[int, *box] {
	return func(yield func(int, *box) bool) {
		for i := root + 1; i < p[root].end; {
			if !p[i].dropped && !yield(i, &p[i]) {
				return
			}
			if p[i].dropped {
				i = p[i].end
			} else {
				i++
			}
		}
	}
}

// thickest returns the box with the most prose close under it. Prose counts for more if the page's
// metadata quotes it, and for less if it teases another page, or comes before the headline or long after.
func (p page) thickest(headline int) (best int) {
	for i := range p {
		p[i].score = 0
	}
	passed := 0 // the prose since the headline
	for i, b := range p.each(0) {
		share := float64(b.own.prose + 2*b.own.attested)
		switch {
		case b.isTeaser:
			share /= 5
		case headline > 0 && b.end <= headline:
			share /= 3
		case headline > 0:
			share *= max(1/(1+float64(passed)/(15*minArticle)), 0.25)
			passed += b.own.prose
		}
		for step := 0; step < 12 && share >= 10 && i > 0; step++ {
			p[i].score += share
			// A wrapper that adds nothing is no further away.
			if parent := p[i].parent; p[i].kept.text > b.own.text && p[parent].kept.text > p[i].kept.text {
				share /= 2
			}
			i = p[i].parent
		}
	}
	top := 0.0
	for i, b := range p.each(0) {
		score := b.score * (1 - float64(b.kept.linked)/float64(b.kept.text+1))
		if b.hint == content {
			score *= 2
		}
		if score > top {
			best, top = i, score
		}
	}
	return best
}

// widen climbs to the ancestor that takes in the rest of an article in several pieces.
func (p page) widen(best int) int {
	if tag := p[best].node.Tag(); tag == atom.P || tag == atom.Ol || tag == atom.Ul || tag == atom.Blockquote || tag == atom.Pre {
		best = p[best].parent
	}
	for i := best; i > 0; i = p[i].parent {
		if tag := p[i].node.Tag(); tag == atom.Table && p[i].holdsData && visible.IsDataTable(p[i].node) || tag == atom.Pre {
			best = p[i].parent
		}
	}
	for i := best; i > 0 && p[i].node.Tag() != atom.Article && !isMain(p[i].node); {
		continued := p.hasTwin(i)
		i = p[i].parent
		prose, clutter := p[i].kept.prose-p[best].kept.prose, p[i].kept.clutter()-p[best].kept.clutter()
		if gain := prose - 2*clutter; continued && gain > 0 || p[best].hint != content && 4*gain > p[best].kept.prose {
			best = i
		}
	}
	return best
}

// hasTwin reports whether a box has a sibling of the same kind with prose in it, or follows bare paragraphs.
func (p page) hasTwin(i int) bool {
	kind := func(n *dom.Node) string {
		first, _, _ := strings.Cut(n.Attr("class"), " ")
		return n.LocalName() + "." + first
	}
	parent, own := p[i].parent, kind(p[i].node)
	paragraphs := 0
	for j := parent + 1; j < p[parent].end; j = p[j].end {
		if j == i || p[j].dropped || p[j].kept.prose == 0 || p[j].isTeaser {
			continue
		}
		other := kind(p[j].node)
		if other == "p." && j < i {
			paragraphs++
		}
		if other == own && own != "div." && p[j].node.Tag() != atom.Article || paragraphs > 1 {
			return true
		}
	}
	return false
}

func isMain(n *dom.Node) bool { return n.Tag() == atom.Main || n.Attr("role") == "main" }

// region returns the innermost main landmark, or else the whole page.
func (p page) region() (region int) {
	for i, b := range p.each(0) {
		if isMain(b.node) && b.kept.text > 0 && 2*b.kept.text > p[region].kept.text*min(region, 1) {
			region = i
		}
	}
	return region
}

// isManual reports whether a region has the code or the definitions of a
// reference page, where short lines and lists of links are content too.
func (p page) isManual(region int) bool {
	signs := 0
	for _, b := range p.each(region) {
		if tag := b.node.Tag(); tag == atom.Pre || tag == atom.Code || tag == atom.Dt && b.node.HasAttr("id") {
			signs++
		}
	}
	return signs >= 3
}

// isListing reports whether the best prose is only one of many entries.
func (p page) isListing(best, region, headline int, claimed *claims) bool {
	teased := p[best].kept.prose - p.ownProse(best)
	isVouchedFor := headline > 0 && claimed.isPublished && p.follows(best, headline)
	isOneOfMany := p[best].kept.prose < 3*minArticle && 5*p[best].kept.text < p[region].kept.text
	if isSectioned := 3*p[best].kept.prose < p.ownProse(region); isSectioned && !claimed.isArticle {
		return true
	}
	return !isVouchedFor && (isOneOfMany || p[best].isTeaser || 4*teased > 3*p[best].kept.prose)
}

// ownProse returns what a box keeps of prose that does not tease other pages.
func (p page) ownProse(root int) int {
	prose := p[root].own.prose
	for _, b := range p.each(root) {
		if !b.isTeaser {
			prose += b.own.prose
		}
	}
	return prose
}
