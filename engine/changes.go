package engine

import (
	"cmp"
	"math"
	"slices"

	"h5i.dev/h5i/engine/internal/axtree"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/page"
)

// comparison is what Mark and Changes keep for the calls that follow them.
type comparison struct {
	marked  *axtree.Outline
	unnamed map[int]*dom.Node // by provisional ref

	// One action mostly starts from the page that the last one left, so its outline is kept.
	latest  *axtree.Outline
	version uint64
}

// Mark remembers the page's outline for Changes. It gives out no ref.
func (p *Page) Mark() { p.comparison.marked = p.outline() }

func (p *Page) outline() *axtree.Outline {
	c := &p.comparison
	if version := p.page.World.Version(); version != c.version {
		outline := new(axtree.Outline)
		c.latest, c.version = nil, 0
		outline.Add(p.page.Top.Doc.Node, func(*dom.Node) int { return 1 }, false)
		c.latest, c.version = outline, version
	}
	return c.latest
}

// Changes returns the outline as it was at Mark and as it is, less most of what is the
// same at their starts and ends. It does not run the page, and gives out no ref: an
// element that has none gets a provisional number, from NextRef on, which GiveRef takes.
func (p *Page) Changes() (before, after []Node) {
	before, after, _ = p.ChangesWithin(math.MaxInt)
	return before, after
}

// ChangesWithin is Changes, but fails if either outline would have over so many lines.
func (p *Page) ChangesWithin(most int) (before, after []Node, err error) {
	before, after, ok := withoutCommonEnds(cmp.Or(p.comparison.marked, new(axtree.Outline)), p.outline(), most)
	p.comparison.marked, p.comparison.unnamed = nil, map[int]*dom.Node{}
	if !ok {
		return nil, nil, page.Fail(page.Limit, "too much of the page has changed to list")
	}
	provisional := map[*dom.Node]int{}
	for _, nodes := range [][]Node{before, after} {
		for i, node := range nodes {
			if node.Ref == 0 {
				continue
			}
			element := axtree.ElementOf(node)
			number := max(p.page.KnownRef(element), provisional[element])
			if number == 0 {
				number = p.page.NextRef() + len(provisional)
				provisional[element], p.comparison.unnamed[number] = number, element
			}
			nodes[i].Ref = number
		}
	}
	return before, after, nil
}

// GiveRef returns a true ref for a provisional one of the latest Changes, or 0 if its element has gone.
func (p *Page) GiveRef(provisional int) int {
	if element := p.comparison.unnamed[provisional]; element != nil && p.page.Holds(element) {
		return p.page.Ref(element)
	}
	return 0
}

// withoutCommonEnds keeps, of the lines that two outlines start with, those that what follows may be under.
func withoutCommonEnds(before, after *axtree.Outline, most int) (was, is []Node, ok bool) {
	const margin = 8
	leading, trailing := axtree.CommonEnds(before, after)
	switch longer := max(before.Len(), after.Len()) - leading - trailing; {
	case longer == 0:
		return nil, nil, true
	case longer > most:
		return axtree.Differences(before, after, margin, most)
	}
	ancestors := before.Ancestors(0, leading)
	was, is = before.Nodes(leading, before.Len()-trailing), after.Nodes(leading, after.Len()-trailing)
	return slices.Concat(ancestors, was), slices.Concat(ancestors, is), true
}
