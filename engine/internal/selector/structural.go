package selector

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// structuralTest returns the test for a pseudo-class about an element's place. That for any other name is zero.
func structuralTest(name string) test {
	isFirst := func(_ *Context, n *dom.Node) bool { return n.PrevElementSibling() == nil }
	isLast := func(_ *Context, n *dom.Node) bool { return n.NextElementSibling() == nil }
	switch name {
	case "root":
		return test{holds: func(_ *Context, n *dom.Node) bool { return n.Parent == n.Doc.Node }}
	case "scope":
		return test{holds: isScope}
	case "host":
		return test{holds: func(c *Context, n *dom.Node) bool { return n == c.Host }}
	case "empty":
		return test{holds: isEmpty, feature: Emptiness}
	case "first-child":
		return test{holds: isFirst, feature: Neighbour}
	case "last-child":
		return test{holds: isLast, feature: LastChild}
	case "only-child":
		return test{feature: onlyChild, holds: func(c *Context, n *dom.Node) bool { return isFirst(c, n) && isLast(c, n) }}
	case "first-of-type", "last-of-type", "only-of-type":
		return test{feature: NeighbourOfType, holds: func(c *Context, n *dom.Node) bool {
			c.mark(n.Parent, style.SearchedByType)
			return (name == "last-of-type" || NearestOfType(n, false) == nil) && (name == "first-of-type" || NearestOfType(n, true) == nil)
		}}
	}
	return test{}
}

// NearestOfType returns the sibling with an element's name that comes next after it, or else before it, or nil.
func NearestOfType(element *dom.Node, after bool) *dom.Node {
	n := sibling(element, after)
	for n != nil && !isSameType(n, element) {
		n = sibling(n, after)
	}
	return n
}

func sibling(n *dom.Node, after bool) *dom.Node {
	if after {
		return n.NextElementSibling()
	}
	return n.PrevElementSibling()
}

func isSameType(a, b *dom.Node) bool {
	return a.LocalName() == b.LocalName() && a.Namespace() == b.Namespace()
}

func isScope(c *Context, n *dom.Node) bool { return n == cmp.Or(c.Scope, n.Doc.Root()) }

func isEmpty(_ *Context, n *dom.Node) bool {
	for child := range n.Children() {
		if child.IsElement() || child.IsText() && child.Data() != "" {
			return false
		}
	}
	return true
}

// counting is a way to number siblings.
type counting struct {
	ofType, fromEnd bool
	among           *List
}

type positionKey struct {
	element *dom.Node
	counting
}

// positions is the places of the children of long lists, by parent.
type positions map[*dom.Node]map[positionKey]int

// positionOf returns an element's place, from 1, among the siblings that count, or 0 if it does not.
// It counts only as far as a sibling whose place is known, so that asking for each is linear.
func (c *Context) positionOf(element *dom.Node, by counting) int {
	counts := func(n *dom.Node) bool {
		return (!by.ofType || isSameType(n, element)) && (by.among == nil || by.among.MatchesIn(c, n))
	}
	if !counts(element) {
		return 0
	}
	kept := &c.positions
	if c.Tracker != nil && !by.fromEnd && by.among == nil {
		kept = &c.Tracker.positions // where they outlast appends
	}
	known, start := (*kept)[element.Parent], 0
	counted := make([]*dom.Node, 0, worthRemembering)
	for n := element; n != nil && start == 0; n = sibling(n, by.fromEnd) {
		if counts(n) {
			if start = known[positionKey{n, by}]; start == 0 {
				counted = append(counted, n)
			}
		}
	}
	if start+len(counted) > worthRemembering {
		known = kept.of(element.Parent)
		for i, n := range counted {
			known[positionKey{n, by}] = start + len(counted) - i
		}
	}
	return start + len(counted)
}

func (p *positions) of(parent *dom.Node) map[positionKey]int {
	if *p == nil {
		*p = positions{}
	}
	if (*p)[parent] == nil {
		(*p)[parent] = map[positionKey]int{}
	}
	return (*p)[parent]
}

func (p *parser) nth(s *Complex, step *compound, call syntax.Value) error {
	formula, ofType, fromEnd := call.Inside, strings.HasSuffix(call.Text, "type"), strings.Contains(call.Text, "last")
	var among *List
	if at := slices.IndexFunc(formula, func(v syntax.Value) bool { return v.IsKeyword("of") }); at >= 0 && !ofType {
		list, err := p.inner(formula[at+1:], false, nil)
		if err != nil {
			return err
		}
		formula, among = formula[:at], &list
		s.Specificity += list.specificity()
	}
	a, b, err := parseFormula(infra.Lower(syntax.Join(syntax.Words(formula))))
	if err != nil {
		return errors.New(":" + call.Text + " takes odd, even or a formula such as 2n+1")
	}
	t, mark := test{feature: Earlier}, style.CountedForward
	if fromEnd {
		t.feature, mark = Later, style.CountedBackward
	}
	t.holds = func(c *Context, n *dom.Node) bool {
		c.mark(n.Parent, mark)
		index := c.positionOf(n, counting{ofType, fromEnd, among})
		return index > 0 && (index == b || a != 0 && (index-b)%a == 0 && (index-b)/a > 0)
	}
	if among != nil {
		t = watchedTest(call.Source, t.holds, anywhere)
	}
	step.require(s, ofClass, t)
	return nil
}

// parseFormula reads An+B, without its spaces.
func parseFormula(text string) (a, b int, err error) {
	step, offset, hasStep := strings.Cut(text, "n")
	switch {
	case text == "odd":
		return 2, 1, nil
	case text == "even":
		return 2, 0, nil
	case !hasStep:
		b, err = strconv.Atoi(text)
		return 0, b, err
	case step == "" || step == "+" || step == "-":
		step += "1"
	}
	if a, err = strconv.Atoi(step); err != nil || offset == "" {
		return a, 0, err
	}
	if offset[0] != '+' && offset[0] != '-' {
		return 0, 0, strconv.ErrSyntax
	}
	b, err = strconv.Atoi(offset)
	return a, b, err
}
