// Package selector parses and matches https://drafts.csswg.org/selectors-4.
//
// Cascadia compares classes, ids and attribute values. Combinators and
// pseudo-classes are ours, since they need the page's state and must not take
// quadratic time.
package selector

import (
	"h5i.dev/h5i/engine/internal/dom"
)

// List is a selector list.
type List []*Complex

// Complex is one selector of a List.
type Complex struct {
	Specificity Specificity
	// Pseudo is the pseudo-element that it selects, such as "before", or "".
	Pseudo string
	// Slotted and Parts are the arguments of ::slotted and ::part.
	Slotted *Complex
	Parts   []string

	subject   *compound
	partTests []test // the pseudo-classes after ::part
}

// Specificity orders selectors: ids, then classes, then types, ten bits each.
type Specificity uint32

const (
	ofType  Specificity = 1
	ofClass Specificity = 1 << 10
	ofID    Specificity = 1 << 20
)

// compound is the tests on one element, and a link to those on its left.
type compound struct {
	tag, lowerTag string // empty for any
	id, class     string // one of each that it requires, for indexing
	attribute     string
	tests         []test
	reachesHost   bool // it can match a shadow host from inside its tree

	combinator byte // ' ', '>', '+' or '~'
	left       *compound
}

// test is one simple selector, and what its answer depends on.
type test struct {
	holds    predicate
	feature  Key       // 0 if the answer never changes, or only with that of its argument
	argument *argument // of a functional pseudo-class
}

type predicate func(*Context, *dom.Node) bool

func (l List) specificity() (highest Specificity) {
	for _, c := range l {
		highest = max(highest, c.Specificity)
	}
	return highest
}

// Matches reports whether an element matches, with itself as :scope.
func (l List) Matches(element *dom.Node) bool { return l.MatchesIn(contextFor(element), element) }

// MatchesIn is Matches in a given context.
func (l List) MatchesIn(c *Context, element *dom.Node) bool {
	for _, selector := range l {
		if selector.Pseudo == "" && selector.Matches(c, element) {
			return true
		}
	}
	return false
}

// Closest returns the element or its nearest ancestor that matches, or nil.
func (l List) Closest(element *dom.Node) *dom.Node {
	for c := contextFor(element); element != nil; element = element.ParentElement() {
		if l.MatchesIn(c, element) {
			return element
		}
	}
	return nil
}

// First returns the first descendant of root that matches, or nil.
func (l List) First(root *dom.Node) *dom.Node {
	c := contextFor(root)
	if len(l) == 1 && l[0].subject.id != "" && root.Doc.Mode != dom.Quirks && root.Type == dom.DocumentNode {
		if first := root.ElementByID(l[0].subject.id); first == nil || l.MatchesIn(c, first) {
			return first
		}
	}
	return root.Find(func(n *dom.Node) bool { return n.Type == dom.ElementNode && l.MatchesIn(c, n) })
}

// All returns the descendants of root that match, in tree order.
func (l List) All(root *dom.Node) (matches []*dom.Node) {
	c := contextFor(root)
	for n := range root.Descendants() {
		if n.Type == dom.ElementNode && l.MatchesIn(c, n) {
			matches = append(matches, n)
		}
	}
	return matches
}

// MatchesPart reports whether an element passes the tests after ::part.
func (s *Complex) MatchesPart(c *Context, element *dom.Node) bool {
	return c.passes(s.partTests, element)
}
