package article

// dropSurroundings drops what the markup says is not the article, unless it plainly holds it.
func (p page) dropSurroundings(headline int) {
	// Comments go first, so that they do not count towards what the rest is compared with.
	isComments := func(b *box) bool {
		return b.hint == discussion && !b.holdsHeadline && 2*b.all.attested <= p[0].all.attested
	}
	for i := range p {
		p[i].dropped = isComments(&p[i]) || p[i].hint == landmark && !p[i].holdsHeadline
	}
	p.sum()
	isForum := p[0].kept.prose < minArticle
	for i := range p {
		p[i].dropped = !isForum && isComments(&p[i])
	}
	p.sum()
	thickest, first := p.thickest(headline), p.firstParagraphs(headline)
	for i := range p {
		if p[i].hint == doubtful || p[i].hint == landmark {
			p[i].dropped = !p.wrapsArticle(i, thickest, first)
		}
	}
	p.sum()
}

// wrapsArticle judges a box with a name such as "sidebar-layout", by the two opinions on where the article is.
func (p page) wrapsArticle(i, thickest, first int) bool {
	b := &p[i]
	isFirst := first > 0 && p.contains(i, first)
	isVouchedFor := b.holdsHeadline || b.kept.attested > 0
	switch rest := p[thickest].kept.prose - b.kept.prose; {
	case b.kept.prose < minArticle:
		return false
	case p.contains(i, thickest), p.contains(thickest, i) && rest < min(3*minArticle, b.kept.prose/2):
		return isFirst || isVouchedFor || 3*b.kept.prose > p[0].kept.prose
	}
	return isFirst && isVouchedFor && b.hint == doubtful && 2*p[first].kept.prose > b.kept.prose
}

// relent takes back what was dropped on a weak hint, except for small blocks of
// links. Outside an article, dates, authors and comments are content.
func (p page) relent() {
	for i := range p {
		b := &p[i]
		menu := b.block && b.hint == doubtful && 2*b.all.linked > b.all.text && 4*b.all.text < p[0].all.text
		b.dropped = b.dropped && (b.hint == landmark || menu && !b.holdsHeadline)
	}
	p.sum()
}
