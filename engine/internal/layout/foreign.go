package layout

import (
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/style"
)

// foreignContent is what is in a foreignObject. It lasts only until the document next changes.
type foreignContent struct {
	root  *Box
	steps []Step
}

// Foreign lays out the content of an SVG foreignObject as a page of its own, and returns the steps that draw it.
func (v *View) Foreign(element *dom.Node, width, height float64) []Step {
	s := v.Style(element, style.NoPseudo)
	if s == nil || v.Root() == nil {
		return nil
	}
	if content, done := v.foreign[element]; done {
		return content.steps
	}
	b := builder{View: v, list: newNumbering()}
	root := b.newBox(Block, styled{}, v.derive(s, style.FlowRoot))
	root.role = viewport
	b.addContents(root, element, s)
	b.arrange(root)
	root.layout(space{width: width, height: height, within: point{width, height}})
	root.finish()
	if host := v.shapeBox(element); host != nil {
		host.clips = [2]bool{s.OverflowX != "visible", s.OverflowY != "visible"}
		root.container = host
	}
	var order stacker
	order.context(root)
	if v.foreign == nil {
		v.foreign = map[*dom.Node]foreignContent{}
	}
	v.foreign[element] = foreignContent{root, order.steps}
	return order.steps
}

// layOutForeign gives a node its box if it is in a foreignObject, whose content waits until it is asked for.
func (v *View) layOutForeign(node *dom.Node) {
	for n := node; n != nil; n = n.FlatParent() {
		if n == node || !n.IsSVG("foreignObject") {
			continue
		}
		if host := v.shapeBox(n); host != nil {
			v.Foreign(n, host.Width, host.Height)
		}
		return
	}
}
