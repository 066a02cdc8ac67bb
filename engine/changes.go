package engine

import (
	"slices"

	"h5i.dev/h5i/engine/internal/axtree"
	"h5i.dev/h5i/engine/internal/dom"
)

// comparison is what Mark and Changes keep for the calls that follow them.
type comparison struct {
	marked  []Node
	unnamed map[int]*dom.Node // by provisional ref

	// One action mostly starts from the page that the last one left, so its outline is kept.
	latest  []Node
	version uint64
}

// Mark remembers the page's outline for Changes. It gives out no ref.
func (p *Page) Mark() { p.comparison.marked = p.outline() }

func (p *Page) outline() []Node {
	c := &p.comparison
	if version := p.page.World.Version(); version != c.version {
		c.latest, c.version = axtree.Snapshot(p.page.Top.Doc.Node, func(*dom.Node) int { return 1 }), version
	}
	return c.latest
}

// Changes returns the outline as it was at Mark and as it is, less most of what is the
// same at their starts and ends. It does not run the page, and gives out no ref: an
// element that has none gets a provisional number, from NextRef on, which GiveRef takes.
func (p *Page) Changes() (before, after []Node) {
	before, after = withoutCommonEnds(p.comparison.marked, p.outline())
	p.comparison.marked, p.comparison.unnamed = nil, map[int]*dom.Node{}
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
	return before, after
}

// GiveRef returns a true ref for a provisional one of the latest Changes, or 0 if its element has gone.
func (p *Page) GiveRef(provisional int) int {
	if element := p.comparison.unnamed[provisional]; element != nil && p.page.Holds(element) {
		return p.page.Ref(element)
	}
	return 0
}

// withoutCommonEnds keeps, of the lines that two outlines start with, those that what follows may be under.
func withoutCommonEnds(before, after []Node) (_, _ []Node) {
	var ancestors []Node
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		ancestors = append(ancestors[:min(before[0].Depth, len(ancestors))], before[0])
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	if len(before)+len(after) == 0 {
		return nil, nil
	}
	return slices.Concat(ancestors, before), slices.Concat(ancestors, after)
}
