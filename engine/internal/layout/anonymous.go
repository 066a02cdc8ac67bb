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
		for _, child := range box.Children {
			child.floats = false
		}
		b.wrap(box, style.Block, func(child *Box) bool { return child.Kind >= Inline })
		slices.SortStableFunc(box.Children, func(x, y *Box) int { return cmp.Compare(x.order(), y.order()) })
	case Table:
		b.wrap(box, style.TableRowGroup, func(child *Box) bool {
			return child.Kind != TableSection && child.Kind != TableColumn && !child.displays(style.TableCaption)
		})
	case TableSection:
		b.wrap(box, style.TableRow, func(child *Box) bool { return child.Kind != TableRow && child.fold == nil })
	case TableRow:
		b.wrap(box, style.TableCell, func(child *Box) bool { return !child.displays(style.TableCell) })
	case TableColumn:
		box.Children = slices.DeleteFunc(box.Children, func(child *Box) bool {
			isKept := child.displays(style.TableColumn) && box.displays(style.TableColumnGroup)
			if !isKept {
				b.release(child)
			}
			return !isKept
		})
	case Inline:
		b.wrap(box, style.InlineTable, isTablePart)
	default:
		b.wrap(box, style.Table, isTablePart)
		b.splitAtSpanners(box)
	}
	if box.is(atom.Fieldset) && box.Kind == Block {
		if i := slices.IndexFunc(box.Children, func(child *Box) bool { return child.is(atom.Legend) && child.isInFlow() && child.Kind < Inline }); i >= 0 {
			box.Children[i].role = legend
		}
	}
}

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

// wrap puts each run of children that need it in an anonymous box, and drops a run that is only white space.
func (b *builder) wrap(box *Box, display style.Display, needs func(*Box) bool, declarations ...cssvalue.Declaration) {
	if !slices.ContainsFunc(box.Children, needs) {
		return
	}
	children := box.Children
	box.Children, box.ratioFrom, box.relativeFrom = nil, 0, 0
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
