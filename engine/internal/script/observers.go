package script

import (
	"slices"
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/layout"
)

// observation is a realm's intersection and resize observers.
type observation struct {
	active []*geometryObserver
	epoch  uint64 // of the view, when they last looked
}

type geometryObserver struct {
	platform
	callback Value
	watched  []*watchedElement
	// measure returns an entry if the element has changed since it was last measured.
	measure func(*watchedElement) Value

	root       *dom.Node
	margin     [4]syntax.Value
	thresholds []float64
}

type watchedElement struct {
	node *dom.Node
	last [2]float64
}

// changedTo stores a measurement, and reports whether it is new.
func (w *watchedElement) changedTo(now [2]float64) bool {
	defer func() { w.last = now }()
	return w.last != now
}

func (r *realm) scheduleObservation() {
	r.scheduleSizeCheck()
	if len(r.observation.active) > 0 && r.observation.epoch != layout.Of(r.doc).Epoch() {
		r.scheduleFrame()
	}
}

func (r *realm) observe() {
	r.observation.active = slices.DeleteFunc(r.observation.active, func(o *geometryObserver) bool { return len(o.watched) == 0 })
	if len(r.observation.active) == 0 {
		return
	}
	// Laid out first, since that is not the script's own time.
	layout.Of(r.doc).Root()
	r.observation.epoch = layout.Of(r.doc).Epoch()
	for _, o := range slices.Clone(r.observation.active) {
		var entries []Value
		r.run(func() { entries = o.changes() })
		if len(entries) > 0 {
			r.callback(o.callback, o.object, r.array(entries...), o.object)
		}
	}
}

func (o *geometryObserver) changes() (entries []Value) {
	for _, w := range o.watched {
		if entry := o.measure(w); entry != nil {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (r *realm) defineGeometryObserver(c class[*geometryObserver]) {
	c.action("observe", 1, func(o *geometryObserver, a args) {
		n := r.expectElement(a.at(0))
		if !slices.ContainsFunc(o.watched, func(w *watchedElement) bool { return w.node == n }) {
			o.watched, r.observation.epoch = append(o.watched, &watchedElement{n, [2]float64{-1, -1}}), 0
		}
		if !slices.Contains(r.observation.active, o) {
			r.observation.active = append(r.observation.active, o)
		}
		r.scheduleFrame()
	})
	c.action("unobserve", 1, func(o *geometryObserver, a args) {
		n := r.expectElement(a.at(0))
		o.watched = slices.DeleteFunc(o.watched, func(w *watchedElement) bool { return w.node == n })
	})
	c.action("disconnect", 0, func(o *geometryObserver, _ args) { o.watched = nil })
}

// dataObject implements an interface that only holds values.
type dataObject struct{ values []Value }

func defineData(names string) func(members) {
	return func(m members) {
		for i, name := range strings.Fields(names) {
			class[*dataObject]{m}.attribute(name, func(d *dataObject) Value { return d.values[i] }, nil)
		}
	}
}

// data takes the values in the order of the interface's members.
func (r *realm) data(class string, values ...Value) Value {
	return r.wrap(class, &dataObject{values})
}

func (r *realm) defineResizeObserver(c class[*geometryObserver]) {
	r.defineGeometryObserver(c)
	size := func(width, height float64) Value {
		return r.array(r.data("ResizeObserverSize", number(width), number(height)))
	}
	c.constructor(1, func(a args) *geometryObserver {
		return &geometryObserver{callback: r.callable(a.at(0)), measure: func(w *watchedElement) Value {
			m := layout.Of(w.node.Doc).Metrics(w.node)
			if !w.changedTo([2]float64{m.Content.Width, m.Content.Height}) {
				return nil
			}
			content := size(m.Content.Width, m.Content.Height)
			return r.data("ResizeObserverEntry", r.node(w.node), r.rect(m.Content), size(m.OffsetWidth, m.OffsetHeight), content, content)
		}}
	})
}

func (r *realm) newIntersectionObserver(a args) *geometryObserver {
	options := a.options(1)
	o := &geometryObserver{callback: r.callable(a.at(0)), root: r.nodeOrNil(options.get("root"))}
	o.measure = o.intersection
	margins := syntax.Words(syntax.Parse(options.strOr("rootMargin", "") + either(options.strOr("rootMargin", "") == "", "0px", "")))
	if len(margins) == 0 || len(margins) > 4 || slices.ContainsFunc(margins, func(v syntax.Value) bool { return v.Text != "px" && v.Text != "%" && v.Source != "0" }) {
		r.throw("SyntaxError", "rootMargin must be in pixels or percent")
	}
	for side, from := range [...][4]int{{0, 0, 0, 0}, {0, 1, 0, 1}, {0, 1, 2, 1}, {0, 1, 2, 3}}[len(margins)-1] {
		o.margin[side] = margins[from]
	}
	if given := options.get("threshold"); isObject(given) {
		o.thresholds = sequence(r, given, Value.ToFloat)
	}
	if o.thresholds == nil {
		o.thresholds = []float64{options.floatOr("threshold", 0)}
	}
	for _, threshold := range o.thresholds {
		if r.finite(threshold) < 0 || threshold > 1 {
			r.throw("RangeError", "a threshold must be between 0 and 1")
		}
	}
	slices.Sort(o.thresholds)
	return o
}

// intersection is https://w3c.github.io/IntersectionObserver/#update-intersection-observations-algo, for one target.
func (o *geometryObserver) intersection(w *watchedElement) Value {
	r, view, root := o.r, layout.Of(w.node.Doc), o.root
	if !root.IsElement() {
		root = nil
	}
	bounds, box := view.RootRect(root), view.BoundingRect(w.node)
	var margin geom.Edges
	for side, value := range o.margin {
		margin[side] = value.Number
		if value.Text == "%" {
			margin[side] *= [...]float64{bounds.Height, bounds.Width}[side%2] / 100
		}
	}
	bounds = bounds.Outset(margin)
	visible, shown := view.VisibleRect(w.node, root)
	shared, meets := visible.Intersect(bounds)
	ratio, passed := 1.0, 0
	if !shown || !meets {
		shared, ratio = geom.Rect{}, 0
	} else if area := box.Width * box.Height; area > 0 {
		ratio = shared.Width * shared.Height / area
	}
	for shown && meets && passed < len(o.thresholds) && o.thresholds[passed] <= ratio+1e-9 {
		passed++
	}
	if !w.changedTo([2]float64{float64(passed)}) {
		return nil
	}
	return r.data("IntersectionObserverEntry", r.node(w.node), number(r.now()), r.rect(bounds), r.rect(box), r.rect(shared), boolean(passed > 0), number(ratio))
}

func (r *realm) defineIntersectionObserver(c class[*geometryObserver]) {
	r.defineGeometryObserver(c)
	c.constructor(1, r.newIntersectionObserver)
	c.node("root", func(o *geometryObserver) *dom.Node { return o.root })
	c.text("rootMargin", func(o *geometryObserver) string {
		return o.margin[0].Source + " " + o.margin[1].Source + " " + o.margin[2].Source + " " + o.margin[3].Source
	}, nil)
	c.attribute("thresholds", func(o *geometryObserver) Value { return arrayOf(r, o.thresholds, number) }, nil)
	c.method("takeRecords", 0, func(*geometryObserver, args) Value { return r.array() })
}
