package article

import "golang.org/x/net/html/atom"

// maxTeaser is the most prose that a pointer to another page has.
const maxTeaser = 3 * minArticle

// couldTease reports whether a box is a linked title with a few words, or a few words that trail off.
func (b *box) couldTease() bool {
	isTitled := b.all.titles > 0 && b.all.titles <= 4
	return b.block && b.all.prose < maxTeaser && b.node.Tag() != atom.P && (isTitled || b.all.cutShort > 0)
}

// markTeasers finds the lists of them: three or more siblings of one kind, which are most of what their parent holds.
func (p page) markTeasers(headline int) {
	for parent := range p {
		count, text := 0, 0
		for i := parent + 1; i < p[parent].end; i = p[i].end {
			if p[i].couldTease() && p[i].all.prose > 0 {
				count, text = count+1, text+p[i].all.text
			}
		}
		isList := count >= 3 && 2*text > p[parent].all.text
		for i := parent + 1; i < p[parent].end; i = p[i].end {
			p[i].isTeaser = p[parent].isTeaser || isList && p[i].couldTease() && !p.contains(i, headline)
		}
	}
}

// trim drops from an article what points away from it.
func (p page) trim(root int) {
	lastProse := root
	for i, b := range p.each(root) {
		if b.own.prose > 0 && !b.isTeaser {
			lastProse = i
		}
	}
	for i := root + 1; i < p[root].end; i++ {
		b := &p[i]
		switch tag := b.node.Tag(); {
		case tag == atom.Table && b.holdsData || tag == atom.Pre:
			i = b.end - 1
		case !b.block || b.holdsData || 2*b.kept.prose > p[root].kept.prose:
		case b.isLabel && b.own.text == b.all.text && tag != atom.Li && tag != atom.Td:
			b.dropped = true
		case b.isTeaser && i > lastProse && tag != atom.Li && p[root].kept.prose > 3*p[b.parent].kept.prose:
			b.dropped = true
		case isHeading(b.node) || tag == atom.Li || tag == atom.P && b.kept.prose >= minArticle:
		case tag == atom.Form, 2*b.kept.linked > b.kept.text && 2*b.kept.prose < b.kept.text:
			b.dropped = true
		}
	}
	p.dropLastHeadings(root)
}

// dropLastHeadings drops those whose sections have gone, such as "Related posts".
func (p page) dropLastHeadings(root int) {
	var last []*box
	lastEnd := 0
	for i, b := range p.each(root) {
		switch {
		case i < lastEnd:
		case isHeading(b.node) && !b.holdsHeadline && b.all.text < minProse:
			last, lastEnd = append(last, b), b.end
		case b.own.text > 0 || b.holdsData || b.node.Tag() == atom.Img:
			last = nil
		}
	}
	for _, b := range last {
		b.dropped = true
	}
}
