package layout

import (
	"slices"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/style"
)

// holder returns the box to which children appended to b's element go: b, or the anonymous section that a table ends in.
func (b *Box) holder() *Box {
	if b.Kind == Table && len(b.Children) > 0 {
		if last := b.Children[len(b.Children)-1]; last.Node == nil && last.Kind == TableSection {
			return last
		}
	}
	return b
}

// refill makes again all but so many children of a box's holder. If it is false, the whole box must be made again.
func (b *builder) refill(box *Box, keep int) bool {
	element, holder := box.Node, box.holder()
	if keep == 0 || !box.takesChildrenAsTheyCome() || box.Kind == TableSection && box.needsRefolding(keep) {
		return false
	}
	own, counts := b.tallies[element]
	if isNumbered := b.resumeNumbering(holder.Children[:keep]); !isNumbered && counts && !isList(element) {
		return false
	}
	start := *b.list
	holder.cut(keep)
	former := holder.detach(nil, keep)
	for child := holder.Children[keep-1].Node.NextSibling; child != nil; child = child.NextSibling {
		b.addChild(holder, element, child, box.Style)
	}
	b.addGenerated(holder, element, style.After)
	isArranged := b.arrangeAfter(holder, keep)
	b.releaseUnused(former)
	if holder != box { // which takes it in again, for what it now holds
		box.cut(int(holder.index))
		box.Children = box.Children[:holder.index]
		box.append(holder)
	}
	if counts && !isList(element) {
		b.tallies[element] = tally{first: own.first, next: b.list.next, step: own.step}
	}
	isMisnumbered := start.count == 0 && b.list.count > 0
	return isArranged && !isMisnumbered
}

// takesChildrenAsTheyCome reports whether the boxes in b depend on no node that comes after their own.
func (b *Box) takesChildrenAsTheyCome() bool {
	switch b.Node.Tag() {
	case atom.Details, atom.Fieldset, atom.Slot, atom.Select, atom.Object:
		return false
	}
	if b.is(atom.Ol) && b.Node.HasAttr("reversed") {
		return false
	}
	switch b.holder().Kind {
	case Block:
		return !b.hasSpanners && !b.isMulticolumn()
	case Flex, Grid:
		return !b.isReordered
	case TableSection:
		return true
	}
	return false
}

// arrangeAfter is arrange for all but so many children. It is false if the others would have a part in that.
func (b *builder) arrangeAfter(box *Box, keep int) bool {
	switch box.Kind {
	case Flex, Grid:
		b.makeItems(box, keep)
		return !slices.ContainsFunc(box.Children[keep:], (*Box).hasOrder)
	case TableSection:
		endsSection := func(child *Box) bool { return !belongsInSection(child) }
		if box.Node == nil && slices.ContainsFunc(box.Children[keep:], endsSection) {
			return false
		}
		b.makeRows(box, keep)
		return true
	}
	return !slices.ContainsFunc(box.Children[keep:], isTablePart)
}

// resumeNumbering goes on with the list from the last item among some boxes, if one is near their end.
// Otherwise it starts a list in which nothing has been counted.
func (b *builder) resumeNumbering(boxes []*Box) bool {
	const farthest = 8
	b.list = newNumbering()
	for _, box := range slices.Backward(boxes[max(0, len(boxes)-farthest):]) {
		if box.Node == nil {
			break
		}
		if t, counts := b.tallies[box.Node]; counts && box.Pseudo == style.NoPseudo {
			b.list = &numbering{next: t.next, step: t.step, count: 1}
			return true
		}
	}
	return false
}
