package devtools

import (
	"math"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/page"
)

// quad is four corners, clockwise from the top left.
func quad(m geom.Matrix, r geom.Rect) (corners [8]float64) {
	for i, corner := range [...]geom.Point{r.At(0, 0), r.At(1, 0), r.At(1, 1), r.At(0, 1)} {
		corners[2*i], corners[2*i+1] = m.Apply(corner.X, corner.Y)
	}
	return corners
}

// rectsOf returns where a node is drawn in its document's viewport.
func (in *Inspector) rectsOf(n *dom.Node) []geom.Rect {
	if !n.IsConnected() || in.group.FrameOf(n.Doc) == nil {
		return nil
	}
	view := layout.Of(n.Doc)
	if n.IsText() {
		return view.TextRects(n, 0, len(n.Data()))
	}
	if !n.IsElement() {
		return nil
	}
	return view.ClientRects(n)
}

// rectsWithin is rectsOf, but for an element with display: contents it gives those of what is inside.
func (in *Inspector) rectsWithin(n *dom.Node) []geom.Rect {
	rects := in.rectsOf(n)
	if len(rects) == 0 && n.IsElement() && n.IsConnected() && n.IsRendered() {
		for child := range n.FlatChildren() {
			rects = append(rects, in.rectsWithin(child)...)
		}
	}
	return rects
}

// wholeBox returns the box of an element that is one rectangle, whose corners can then follow a rotation.
func wholeBox(n *dom.Node) *layout.Box {
	if !n.IsElement() {
		return nil
	}
	if box := layout.Of(n.Doc).BoxOf(n); box != nil && box.Kind != layout.Inline && box.Kind != layout.LineBreak {
		return box
	}
	return nil
}

func (c *call) contentQuads(name nodeName) (fields, error) {
	n, err := c.node(name)
	if err != nil {
		return nil, err
	}
	rects, quads := c.in.rectsWithin(n), [][8]float64{}
	toTop := page.FrameMatrix(n.Doc)
	for _, r := range rects {
		quads = append(quads, quad(toTop, r))
	}
	if len(rects) == 1 && wholeBox(n) != nil {
		quads[0] = quad(toTop.Times(wholeBox(n).Matrix()), wholeBox(n).BorderRect())
	}
	return fields{"quads": quads}, nil
}

func (c *call) boxModel(name nodeName) (fields, error) {
	n, err := c.node(name)
	if err != nil {
		return nil, err
	}
	rects := c.in.rectsOf(n)
	if len(rects) == 0 {
		return nil, refusal("Could not compute box model.")
	}
	m, border := page.FrameMatrix(n.Doc), geom.Around(rects)
	content, padding, margin := border, border, border
	if box := wholeBox(n); box != nil {
		m = m.Times(box.Matrix())
		content, padding, border, margin = box.ContentRect(), box.PaddingRect(), box.BorderRect(), box.BorderRect().Outset(box.Margin)
	}
	return fields{"model": fields{
		"content": quad(m, content), "padding": quad(m, padding), "border": quad(m, border), "margin": quad(m, margin),
		"width": math.Round(border.Width), "height": math.Round(border.Height),
	}}, nil
}

func (c *call) scrollIntoView(params struct {
	nodeName
	Rect *struct{ X, Y, Width, Height float64 }
}) (fields, error) {
	n, err := c.node(params.nodeName)
	switch {
	case err != nil:
		return nil, err
	case !n.IsConnected():
		return nil, refusal("Node is detached from document")
	case len(c.in.rectsWithin(n)) == 0:
		return nil, refusal("Node does not have a layout object")
	}
	n = c.in.boxedElement(n)
	if !isWhollyInView(n) {
		c.page.ScrollIntoView(n, "center", "nearest")
	}
	if part := params.Rect; part != nil {
		c.revealPoint(n, geom.Point{X: part.X + part.Width/2, Y: part.Y + part.Height/2})
	}
	return nil, nil
}

// boxedElement returns the element by which to scroll to a node that is drawn.
func (in *Inspector) boxedElement(n *dom.Node) *dom.Node {
	for inner := range n.Descendants() {
		if len(in.rectsOf(n)) > 0 {
			break
		}
		if len(in.rectsOf(inner)) > 0 {
			n = inner
		}
	}
	for n.FlatParent() != nil && (!n.IsElement() || len(in.rectsOf(n)) == 0) {
		n = n.FlatParent()
	}
	return n
}

// shownPart returns what of an element its scrollers and its document's viewport leave to be seen.
func shownPart(n *dom.Node) (geom.Rect, bool) {
	view := layout.Of(n.Doc)
	unclipped, isShown := view.VisibleRect(n, nil)
	part, meets := unclipped.Intersect(view.RootRect(nil))
	return part, isShown && meets
}

func isWhollyInView(n *dom.Node) bool {
	const slack = 0.5
	for ; n != nil; n = n.Doc.FrameElement {
		whole := layout.Of(n.Doc).BoundingRect(n)
		shown, isShown := shownPart(n)
		if !isShown || shown.Width < whole.Width-slack || shown.Height < whole.Height-slack {
			return false
		}
	}
	return true
}

// revealPoint is for an element that is larger than what scrolls it. The point is from its corner.
func (c *call) revealPoint(n *dom.Node, at geom.Point) {
	view := layout.Of(n.Doc)
	for outer := n.FlatParent(); outer != nil; outer = outer.FlatParent() {
		whole := view.BoundingRect(n)
		shown, _ := shownPart(n)
		x, y := whole.X+at.X, whole.Y+at.Y
		if shown.Contains(x, y) || !whole.Contains(x, y) {
			return
		}
		c.page.ScrollBy(outer, [2]float64{x - shown.At(0.5, 0.5).X, y - shown.At(0.5, 0.5).Y})
	}
}

func (c *call) nodeAt(params struct{ X, Y float64 }) (fields, error) {
	n := c.page.ElementAt(geom.Point{X: geom.Tame(params.X), Y: geom.Tame(params.Y)})
	if n == nil {
		return nil, refusal("No node found at given location")
	}
	return fields{"nodeId": c.idOf(n), "backendNodeId": c.idOf(n), "frameId": c.frameOf(c.in.group.FrameOf(n.Doc)).id}, nil
}

func (c *call) layoutMetrics() (fields, error) {
	view, config := layout.Of(c.page.Top.Doc), c.page.Config
	x, y := view.Scroll()
	extent := view.Extent()
	viewport := fields{"pageX": math.Round(x), "pageY": math.Round(y), "clientWidth": config.Width, "clientHeight": config.Height}
	visual := fields{
		"offsetX": 0, "offsetY": 0, "pageX": x, "pageY": y, "clientWidth": config.Width, "clientHeight": config.Height, "scale": 1, "zoom": 1,
	}
	content := fields{"x": 0, "y": 0, "width": max(extent.Right(), float64(config.Width)), "height": max(extent.Bottom(), float64(config.Height))}
	return fields{
		"layoutViewport": viewport, "visualViewport": visual, "contentSize": content,
		"cssLayoutViewport": viewport, "cssVisualViewport": visual, "cssContentSize": content,
	}, nil
}
