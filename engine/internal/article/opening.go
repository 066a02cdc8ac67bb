package article

import "slices"

// keepOpening checks the chosen boxes against the headline: the prose that comes straight after
// it is the article, or its start, however short. It reports whether that had to be added.
func (p page) keepOpening(chosen []int, headline int) (_ []int, added bool) {
	if headline == 0 {
		return chosen, false
	}
	// A line or two above one long text is only its summary or a caption.
	enough := 1
	if p[chosen[0]].end > headline && !p.isCollection(chosen[0]) {
		enough = minArticle
	}
	if slices.ContainsFunc(chosen, func(i int) bool { return p.contains(i, headline) }) {
		return chosen, p.restoreAround(headline, chosen, enough)
	}
	head := headline
	for !p.holdsAny(p[head].parent, chosen) {
		head = p[head].parent
	}
	// Text that is in no paragraph can be kept only with all that its parent holds.
	if parent := p[head].parent; p[parent].own.prose >= enough {
		rest := slices.DeleteFunc(chosen, func(i int) bool { return p.contains(parent, i) })
		return append(rest, parent), true
	}
	opening, prose := p.openingFrom(head, chosen)
	if prose < enough {
		return chosen, false
	}
	for _, i := range opening {
		p.trim(i)
	}
	return append(chosen, opening...), true
}

// restoreAround takes back the headline's own boxes, if they were dropped for their names with enough prose in them.
func (p page) restoreAround(headline int, chosen []int, enough int) (restored bool) {
	for i := headline; !slices.Contains(chosen, i); i = p[i].parent {
		if p[i].dropped && (restored || p.ownProse(i) >= enough) {
			p[i].dropped, restored = false, true
		}
	}
	return restored
}

// openingFrom returns the boxes from head up to the last with prose before what is chosen, and how much prose that is.
func (p page) openingFrom(head int, chosen []int) (opening []int, prose int) {
	length := 0
	for i := head; i < len(p) && !slices.Contains(chosen, i); {
		if p.holdsAny(i, chosen) {
			i++
			continue
		}
		if i == head || !p[i].dropped && !p[i].isTeaser {
			opening = append(opening, i)
			if own := p.ownProse(i); own > 0 {
				length, prose = len(opening), prose+own
			}
		}
		i = p[i].end
	}
	return opening[:length], prose
}

func (p page) holdsAny(outer int, boxes []int) bool {
	return slices.ContainsFunc(boxes, func(i int) bool { return p.contains(outer, i) })
}

// isCollection reports whether a box is a list of separate entries, such as teasers or comments, and not one text.
func (p page) isCollection(root int) bool {
	prose := p[root].kept.prose
	if 2*p.ownProse(root) <= prose || p[root].hint == discussion {
		return true
	}
	entries := map[int]int{} // by parent, the children that have a label or a title beside their prose
	for _, b := range p.each(root) {
		isEntry := b.kept.prose > 0 && b.kept.clutter() > 0 && 3*b.kept.prose <= prose
		if !isEntry || 2*p[b.parent].kept.prose <= prose {
			continue
		}
		entries[b.parent] += b.kept.prose
		if 4*entries[b.parent] > 3*prose {
			return true
		}
	}
	return false
}
