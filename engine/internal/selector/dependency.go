package selector

import "cmp"

// The features of an element that are not names. With the keys of ids, classes and attributes, and
// those that a Tracker gives, they are all that can change whether it passes a test.
const (
	Hover Key = iota + 1
	Active
	Focus
	FocusWithin
	Target
	State           // any other that it or its attributes hold, or that it inherits
	Emptiness       // whether it has content
	Neighbour       // which element is just before it
	LastChild       // whether one is after it
	onlyChild       // both of those
	NeighbourOfType // which of its own type are nearest
	Earlier         // which are before it
	Later           // which are after it
	Presence        // that it is in the tree at all
)

// Far is a number of siblings that stands for all of them.
const Far = 1 << 20

// Dependency says that when a feature of one element changes, a selector may begin or cease to match others.
type Dependency struct {
	Feature Key
	On      Key // a name that the changed element must have for it to matter, or 0
	Route
}

// Route leads from a changed element to those that the change can affect. The zero route leads to itself.
type Route struct {
	Siblings int  // first to so many of the siblings after it, at most
	Inside   bool // and then to their descendants, or its own
	InShadow bool // or, if it is a host, to what is in its shadow tree
	InHas    bool // or else to the ancestors that have asked :has
}

// argument is the selectors in a functional pseudo-class, or those that & stands for.
type argument struct {
	list   List
	anchor *compound // of a :has
}

// maxVisits bounds the walk through nested rules, each of which repeats the selectors of its parent.
const maxVisits = 1 << 16

type dependencyWalk struct {
	report func(Dependency)
	visits int
}

// Dependencies reports what a selector depends on, and returns false if it is too intricate to tell.
func (s *Complex) Dependencies(report func(Dependency)) bool {
	w := &dependencyWalk{report: report}
	w.complex(s, Route{}, 0, nil)
	if s.Slotted != nil {
		w.complex(s.Slotted, Route{}, 0, nil)
	}
	w.tests(s.partTests, Route{}, 0)
	return w.visits < maxVisits
}

// complex goes leftwards from a subject, which route leads on from and which has the name on.
func (w *dependencyWalk) complex(s *Complex, route Route, on Key, anchor *compound) {
	for step := s.subject; step != anchor && step != nil && w.visits < maxVisits; step, on = step.left, 0 {
		w.visits++
		on = cmp.Or(step.key(), on)
		route.InShadow = route.InShadow || step.reachesHost && route.Inside
		w.tests(step.tests, route, on)
		if anchor != nil {
			w.report(Dependency{Presence, on, route})
		}
		switch {
		case step.left == nil:
		case step.combinator == '+':
			w.report(Dependency{Neighbour, on, route})
			route.Siblings = min(route.Siblings+1, Far)
		case step.combinator == '~':
			w.report(Dependency{Earlier, on, route})
			route.Siblings = Far
		default:
			route = Route{Inside: true, InHas: route.InHas}
		}
	}
}

func (w *dependencyWalk) tests(tests []test, route Route, on Key) {
	for _, t := range tests {
		switch {
		case t.feature == 0:
		case t.feature == onlyChild:
			w.report(Dependency{Neighbour, on, route})
			w.report(Dependency{LastChild, on, route})
		case t.feature <= Presence:
			w.report(Dependency{t.feature, on, route})
		default:
			// Names may change together, so that none can stand as a condition for another.
			w.report(Dependency{t.feature, 0, route})
		}
		if t.argument == nil {
			continue
		}
		for _, inner := range t.argument.list {
			if t.argument.anchor != nil {
				w.complex(inner, Route{InHas: true}, 0, t.argument.anchor)
			} else {
				w.complex(inner, route, on, nil)
			}
		}
	}
}

// staysBelow reports whether the selectors of a :has look only at the descendants of its anchor.
func (l List) staysBelow(anchor *compound) bool {
	for _, s := range l {
		for step := s.subject; step != anchor; step = step.left {
			if step.left == anchor && (step.combinator == '+' || step.combinator == '~') || step.looksAround(0) {
				return false
			}
		}
	}
	return true
}

// looksAround reports whether an argument in a compound may test another element than the compound's own.
func (step *compound) looksAround(depth int) bool {
	const deepest = 3
	for _, t := range step.tests {
		if t.argument == nil {
			continue
		}
		for _, inner := range t.argument.list {
			if depth == deepest || inner.subject.left != nil || inner.subject.looksAround(depth+1) {
				return true
			}
		}
	}
	return false
}

// StylesOthers reports whether what a selector styles is not its subject, but the parts or slotted nodes of that.
func (s *Complex) StylesOthers() bool { return s.Slotted != nil || s.Parts != nil }
