package layout

import (
	"cmp"
	"slices"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// arrange gives a box the children that its kind needs, by wrapping those that it cannot hold.
func (b *builder) arrange(box *Box) {
	switch box.Kind {
	case Flex, Grid:
		b.makeItems(box, 0)
		box.sortItems()
	case Table:
		b.wrap(box, 0, style.TableRowGroup, belongsInSection)
	case TableSection:
		b.makeRows(box, 0)
	case TableRow:
		b.wrap(box, 0, style.TableCell, func(child *Box) bool { return !child.displays(style.TableCell) })
	case TableColumn:
		box.Children = slices.DeleteFunc(box.Children, func(child *Box) bool {
			isKept := child.displays(style.TableColumn) && box.displays(style.TableColumnGroup)
			if !isKept {
				b.release(child)
			}
			return !isKept
		})
	case Inline:
		b.wrap(box, 0, style.InlineTable, isTablePart)
	default:
		b.wrap(box, 0, style.Table, isTablePart)
		b.splitAtSpanners(box)
	}
	if box.is(atom.Fieldset) && box.Kind == Block {
		if i := slices.IndexFunc(box.Children, func(child *Box) bool { return child.is(atom.Legend) && child.isInFlow() && child.Kind < Inline }); i >= 0 {
			box.Children[i].role = legend
		}
	}
}

// makeItems makes the children of a flexbox or a grid its items, from some index on.
func (b *builder) makeItems(box *Box, from int) {
	for _, child := range box.Children[from:] {
		child.floats = false
	}
	b.wrap(box, from, style.Block, func(child *Box) bool { return child.Kind >= Inline })
}

// makeRows makes the children of a section its rows, from some index on.
func (b *builder) makeRows(section *Box, from int) {
	b.wrap(section, from, style.TableRow, func(child *Box) bool { return child.Kind != TableRow && child.fold == nil })
}

func belongsInSection(b *Box) bool {
	return b.Kind != TableSection && b.Kind != TableColumn && !b.displays(style.TableCaption)
}

func (b *Box) sortItems() {
	b.isReordered = slices.ContainsFunc(b.Children, (*Box).hasOrder)
	if !b.isReordered {
		return
	}
	slices.SortStableFunc(b.Children, func(x, y *Box) int { return cmp.Compare(x.order(), y.order()) })
	for i, child := range b.Children {
		child.index = int32(i)
	}
}

func (b *Box) hasOrder() bool { return b.order() != 0 }

func (b *Box) order() int {
	if b.isAbsolute {
		return 0
	}
	return b.Style.Order.Value
}

func (b *Box) displays(display style.Display) bool {
	return b.Kind < Replaced && b.Style.Display == display
}

func isTablePart(b *Box) bool {
	return b.Kind >= TableSection && b.Kind <= TableColumn || b.displays(style.TableCell) || b.displays(style.TableCaption)
}

func isBlankText(b *Box) bool { return b.Kind == Text && infra.Trim(b.text) == "" }

// wrap puts each run of children that need it, from some index on, in an anonymous box. It drops a run that is only white space.
func (b *builder) wrap(box *Box, from int, display style.Display, needs func(*Box) bool, declarations ...cssvalue.Declaration) {
	if !slices.ContainsFunc(box.Children[from:], needs) {
		return
	}
	children := box.Children[from:]
	if from == 0 {
		box.Children = nil // which frees the room of those that are wrapped
	}
	box.Children = box.Children[:from] // no child is written before it has been read
	box.forgetTraits(from)
	for len(children) > 0 {
		count := 0
		for count < len(children) && needs(children[count]) {
			count++
		}
		if count == 0 {
			box.append(children[0])
		} else if run := children[:count]; slices.ContainsFunc(run, func(child *Box) bool { return !isBlankText(child) }) {
			wrapper := b.newBox(kindOf(display), styled{}, b.derive(box.Style, display, declarations...))
			for _, child := range run {
				wrapper.append(child)
			}
			b.arrange(wrapper)
			box.append(wrapper)
		} else {
			for _, blank := range run {
				b.release(blank)
			}
		}
		children = children[max(count, 1):]
	}
}
