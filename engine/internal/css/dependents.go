package css

import (
	"slices"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/selector"
)

// dependents is what a change to each feature of an element can affect, by all the selectors that
// the document has used in any of its trees. It is worked out at the first change, so a plain read never pays.
type dependents struct {
	reaches     map[trigger]*reach
	unlearned   []*compiled
	isIntricate bool // some selector's dependencies are unknown, so that any change may affect anything
}

// trigger is a change to a feature of an element that has some name, or any name for 0.
type trigger struct{ feature, on selector.Key }

// reach is the elements that a trigger can affect, by their place from the changed one.
type reach struct {
	self             bool
	inside, inShadow targets
	after            targets // its siblings
	insideAfter      targets // and their descendants
	siblings         int     // how many of those at most
	inHas            bool    // its ancestors, if their answers to :has change
	isDeep           bool    // the parts and slotted nodes of all these too
}

// targets is elements by the names that they have.
type targets struct {
	all  bool
	keys map[selector.Key]bool
}

func (t *targets) add(key selector.Key) {
	if t.all = t.all || key == 0; t.all {
		return
	}
	if t.keys == nil {
		t.keys = map[selector.Key]bool{}
	}
	t.keys[key] = true
}

func (t *targets) isEmpty() bool { return !t.all && t.keys == nil }

func (t *targets) include(element *dom.Node) bool {
	if t.all || t.keys == nil {
		return t.all
	}
	return slices.ContainsFunc(selector.AppendKeys(make([]selector.Key, 0, 16), element), func(key selector.Key) bool { return t.keys[key] })
}

// learnAll reads the selectors that have come into use since it last did.
func (d *dependents) learnAll() {
	for _, c := range slices.Compact(d.unlearned) {
		for b := range c.blocks {
			if b.within.parsed {
				d.learn(b)
			}
		}
	}
	d.unlearned = nil
}

func (d *dependents) learn(b *block) {
	if b.within.learned {
		return
	}
	b.within.learned = true
	for _, s := range b.within.selectors() {
		d.learnSelector(s, func(r *reach, route selector.Route) { r.add(route, s) })
	}
	if b.limit == nil || b.limit.end == nil {
		return
	}
	// Whatever becomes the root or the end of a scope decides for all that is in it.
	for _, s := range slices.Concat(b.limit.root.selectors(), b.limit.end.selectors()) {
		d.learnSelector(s, func(r *reach, route selector.Route) {
			r.add(route, s)
			r.isDeep = true
		})
	}
}

func (d *dependents) learnSelector(s *selector.Complex, add func(*reach, selector.Route)) {
	if d.reaches == nil {
		d.reaches = map[trigger]*reach{}
	}
	isKnown := s.Dependencies(func(on selector.Dependency) {
		key := trigger{on.Feature, on.On}
		if d.reaches[key] == nil {
			d.reaches[key] = new(reach)
		}
		add(d.reaches[key], on.Route)
	})
	d.isIntricate = d.isIntricate || !isKnown
}

func (r *reach) add(route selector.Route, s *selector.Complex) {
	r.isDeep, r.siblings = r.isDeep || s.StylesOthers(), max(r.siblings, route.Siblings)
	switch {
	case route.InHas:
		r.inHas = true
	case route.Siblings > 0 && route.Inside:
		r.insideAfter.add(s.Key())
	case route.Siblings > 0:
		r.after.add(s.Key())
	case route.Inside:
		r.inside.add(s.Key())
	default:
		r.self = true
	}
	if route.InShadow && !route.InHas {
		r.inShadow.add(s.Key())
	}
}

// isDependedOn reports whether any selector in use has an id, a class or an attribute.
func (d *dependents) isDependedOn(name selector.Key) bool {
	d.learnAll()
	return d.isIntricate || d.reaches[trigger{name, 0}] != nil
}

// isSought reports whether a :has may look for an element or something in it.
func (d *dependents) isSought(root *dom.Node) bool {
	d.learnAll()
	keys := make([]selector.Key, 0, 16)
	for n := root; n != nil; n = n.Next(root) {
		if !n.IsElement() {
			continue
		}
		keys = selector.AppendKeys(append(keys[:0], 0), n)
		if slices.ContainsFunc(keys, func(key selector.Key) bool { return d.reaches[trigger{selector.Presence, key}] != nil }) {
			return true
		}
	}
	return false
}
