package script

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/style"
)

// The members of https://drafts.csswg.org/cssom-view/.

func (r *realm) rectList(rects []geom.Rect) Value {
	return r.fixedList("DOMRectList", sequence(r, arrayOf(r, rects, r.rect), itself)...)
}

func scrollingElement(doc *dom.Document) *dom.Node { return layout.Of(doc).ScrollingElement() }

func defineMetric(c nodes, name string, get func(layout.Metrics) float64) {
	c.integer(name, func(n *dom.Node) int { return int(math.Round(get(layout.Of(n.Doc).Metrics(n)))) }, nil)
}

func (r *realm) defineOffsets(c nodes) {
	c.node("offsetParent", func(n *dom.Node) *dom.Node { return layout.Of(n.Doc).Metrics(n).OffsetParent })
	defineMetric(c, "offsetLeft", func(m layout.Metrics) float64 { return m.OffsetLeft })
	defineMetric(c, "offsetTop", func(m layout.Metrics) float64 { return m.OffsetTop })
	defineMetric(c, "offsetWidth", func(m layout.Metrics) float64 { return m.OffsetWidth })
	defineMetric(c, "offsetHeight", func(m layout.Metrics) float64 { return m.OffsetHeight })
}

func (r *realm) defineElementGeometry(c nodes) {
	defineMetric(c, "clientLeft", func(m layout.Metrics) float64 { return m.ClientLeft })
	defineMetric(c, "clientTop", func(m layout.Metrics) float64 { return m.ClientTop })
	defineMetric(c, "clientWidth", func(m layout.Metrics) float64 { return m.ClientWidth })
	defineMetric(c, "clientHeight", func(m layout.Metrics) float64 { return m.ClientHeight })
	defineMetric(c, "scrollWidth", func(m layout.Metrics) float64 { return m.ScrollWidth })
	defineMetric(c, "scrollHeight", func(m layout.Metrics) float64 { return m.ScrollHeight })
	c.method("getBoundingClientRect", 0, func(n *dom.Node, _ args) Value { return r.rect(layout.Of(n.Doc).BoundingRect(n)) })
	c.method("getClientRects", 0, func(n *dom.Node, _ args) Value { return r.rectList(layout.Of(n.Doc).ClientRects(n)) })
	c.method("checkVisibility", 0, func(n *dom.Node, a args) Value {
		asks := func(name, oldName string) bool { return a.options(0).bool(name) || a.options(0).bool(oldName) }
		isShown := n.IsRendered() && n.Style().Display != style.Contents
		return boolean(isShown && (!asks("visibilityProperty", "checkVisibilityCSS") || n.IsVisible()) &&
			(!asks("opacityProperty", "checkOpacity") || !isTransparent(n)))
	})
	defineScrolling(c, sameNode)
	for axis, name := range [...]string{"scrollLeft", "scrollTop"} {
		c.number(name, func(n *dom.Node) float64 { return page.ScrollPosition(n)[axis] }, func(n *dom.Node, value float64) {
			position := page.ScrollPosition(n)
			position[axis] = value
			r.page.ScrollTo(n, position)
		})
	}
	c.action("scrollIntoView", 0, func(n *dom.Node, a args) {
		options := a.options(0)
		r.page.ScrollIntoView(n, options.strOr("block", either(!isNullish(a.at(0)) && !a.bool(0), "end", "start")), options.strOr("inline", "nearest"))
	})
	c.action("scrollIntoViewIfNeeded", 0, func(n *dom.Node, _ args) { r.page.ScrollIntoView(n, "nearest", "nearest") })
}

func isTransparent(n *dom.Node) bool {
	for ; n.IsElement(); n = n.FlatParent() {
		if s := layout.Of(n.Doc).Style(n, style.NoPseudo); s != nil && s.Opacity == 0 {
			return true
		}
	}
	return false
}

// defineImagePosition gives where an image is in its document.
func defineImagePosition(c nodes) {
	for axis, name := range [...]string{"x", "y"} {
		c.integer(name, func(n *dom.Node) int { return int(math.Round(layout.Of(n.Doc).Origin(n)[axis])) }, nil)
	}
}

// defineScrolling is what elements and windows share.
func defineScrolling[T any](c class[T], scroller func(T) *dom.Node) {
	for name, relative := range map[string]bool{"scroll": false, "scrollTo": false, "scrollBy": true} {
		c.action(name, 0, func(self T, a args) {
			n, wanted := scroller(self), a
			if len(a) < 2 {
				c.r.keyword(c.r.expectOptions(a.at(0)), "behavior", "auto", "instant", "smooth")
				wanted = args{a.options(0).get("left"), a.options(0).get("top")}
			}
			position := page.ScrollPosition(n)
			for axis := range position {
				if wanted.has(axis) && relative {
					position[axis] += wanted.float(axis)
				} else if wanted.has(axis) {
					position[axis] = wanted.float(axis)
				}
			}
			c.r.page.ScrollTo(n, position)
		})
	}
}

func (r *realm) defineViewport(c windows) {
	defineScrolling(c, func(w *realm) *dom.Node { return w.doc.Node })
	each := func(names string, get func(*realm) float64) {
		for name := range strings.FieldsSeq(names) {
			replaceable(c, name, func(w *realm) Value { return number(get(w)) })
		}
	}
	each("innerWidth outerWidth", func(w *realm) float64 { return w.viewport().Width })
	each("innerHeight outerHeight", func(w *realm) float64 { return w.viewport().Height })
	each("scrollX pageXOffset", func(w *realm) float64 { return page.ScrollPosition(w.doc.Node)[0] })
	each("scrollY pageYOffset", func(w *realm) float64 { return page.ScrollPosition(w.doc.Node)[1] })
	each("screenX screenLeft", func(w *realm) float64 { return float64(w.page.Popup().Left) })
	each("screenY screenTop", func(w *realm) float64 { return float64(w.page.Popup().Top) })
	each("devicePixelRatio", func(*realm) float64 { return 1 })
}

func (r *realm) viewport() css.Viewport {
	if owner := r.doc.FrameElement; owner != nil {
		content := layout.Of(owner.Doc).Metrics(owner).Content
		return css.Viewport{Width: content.Width, Height: content.Height}
	}
	return r.page.Viewport()
}

func (r *realm) defineHitTests(c nodes) {
	hits := func(root *dom.Node, a args) []*dom.Node {
		return layout.Of(root.Doc).ElementsAt(r.finite(a.float(0)), r.finite(a.float(1)))
	}
	// A slot is hit for its text, which belongs to the host.
	isForText := func(n *dom.Node) bool { return n.Tag() == atom.Slot && len(n.AssignedNodes()) > 0 }
	c.method("elementsFromPoint", 2, func(root *dom.Node, a args) Value {
		found := slices.DeleteFunc(hits(root, a), isForText)
		for i, n := range found {
			found[i] = retarget(n, root)
		}
		return arrayOf(r, slices.Compact(found), r.node)
	})
	c.method("elementFromPoint", 2, func(root *dom.Node, a args) Value {
		top := cmp.Or(hits(root, a)...)
		if top == nil {
			return null
		}
		if isForText(top) {
			top = top.AssignedNodes()[0].Parent
		}
		return r.node(retarget(top, root))
	})
}

func (r *realm) defineRangeGeometry(c class[*liveRange]) {
	rects := func(g *liveRange) []geom.Rect { return layout.Of(g.Start.Node.Doc).SpanRects(g.Span) }
	c.method("getClientRects", 0, func(g *liveRange, _ args) Value { return r.rectList(rects(g)) })
	c.method("getBoundingClientRect", 0, func(g *liveRange, _ args) Value {
		var union geom.Rect
		for i, rect := range rects(g) {
			if i > 0 {
				rect = rect.Union(union)
			}
			union = rect
		}
		return r.rect(union)
	})
}

func (r *realm) definePointerPosition(c class[*event]) {
	for axis, name := range [...]string{"X", "Y"} {
		client := func(ev *event) float64 { return cmp.Or(ev.field("client"+name), integer(0)).ToFloat() }
		c.number(strings.ToLower(name), client, nil)
		c.number("page"+name, func(ev *event) float64 { return client(ev) + page.ScrollPosition(r.doc.Node)[axis] }, nil)
		offset := func(ev *event) float64 {
			if ev.target == nil || !ev.target.node.IsElement() {
				return client(ev)
			}
			view, target := layout.Of(ev.target.node.Doc), ev.target.node
			box, metrics := view.BoundingRect(target), view.Metrics(target)
			return client(ev) - [...]float64{box.X + metrics.ClientLeft, box.Y + metrics.ClientTop}[axis]
		}
		c.number("offset"+name, offset, nil)
		c.number("layer"+name, func(ev *event) float64 {
			layer := layerOf(ev.target)
			if layer == nil {
				return math.Floor(client(ev) + page.ScrollPosition(r.doc.Node)[axis])
			}
			box := layout.Of(layer.Doc).BoundingRect(layer)
			return math.Floor(client(ev) - [...]float64{box.X, box.Y}[axis])
		}, nil)
	}
}

// layerOf returns the nearest element around a target that is positioned or drawn apart, or nil if that is the page.
func layerOf(target *eventTarget) *dom.Node {
	if target == nil {
		return nil
	}
	for n := target.node; n.IsElement(); n = n.FlatParent() {
		box := layout.Of(n.Doc).BoxOf(n)
		if box == nil {
			continue
		}
		if s := box.Style; s.Position != "static" || s.Opacity < 1 || s.HasTransform() || s.Filter != "none" {
			return n
		}
	}
	return nil
}
