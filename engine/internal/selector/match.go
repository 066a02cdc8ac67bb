package selector

import (
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/style"
)

// Context is where selectors are matched. It remembers answers, so it must be
// replaced when the tree changes.
type Context struct {
	Scope *dom.Node // what :scope matches; the root element if nil
	Host  *dom.Node // of the shadow tree that the selector is in, or nil
	// Tracker, if set, is told what the answers depend on.
	Tracker *Tracker

	anchor    *dom.Node // the element whose :has is being tried
	answers   map[question]bool
	positions positions
}

// question is a search among earlier siblings, or a :has, made at one element.
type question struct {
	sought  *compound
	element *dom.Node
}

func contextFor(scope *dom.Node) *Context {
	c := &Context{}
	if scope.IsElement() {
		c.Scope = scope
	}
	if shadow := scope.Root().AsShadowRoot(); shadow != nil {
		c.Host = shadow.Host
	}
	return c
}

func (c *Context) remember(q question, answer bool) {
	if c.answers == nil {
		c.answers = map[question]bool{}
	}
	c.answers[q] = answer
}

// outcome tells how far a failure reaches, which keeps matching from backtracking.
type outcome uint8

const (
	matched outcome = iota
	failedHere
	failedForSiblings // no earlier sibling can do better
	failedForAll      // nor can any ancestor
)

// Matches reports whether an element matches, or originates the pseudo-element.
func (s *Complex) Matches(c *Context, element *dom.Node) bool {
	return c.match(s.subject, element) == matched
}

func (c *Context) match(step *compound, element *dom.Node) outcome {
	if !c.matchesCompound(step, element) {
		return failedHere
	}
	if step.left == nil {
		return matched
	}
	if element == c.Host {
		return failedForAll
	}
	switch step.combinator {
	case '>':
		parent := c.parentOf(element)
		if parent == nil {
			return failedForAll
		}
		if result := c.match(step.left, parent); result != failedHere {
			return result
		}
		return failedForSiblings
	case '+':
		if previous := element.PrevElementSibling(); previous != nil {
			return c.match(step.left, previous)
		}
		return failedForSiblings
	case '~':
		return c.matchEarlierSibling(step.left, element)
	}
	for outer := c.parentOf(element); outer != nil; outer = c.parentOf(outer) {
		if result := c.match(step.left, outer); result == matched || result == failedForAll {
			return result
		}
	}
	return failedForAll
}

func (c *Context) matchEarlierSibling(sought *compound, element *dom.Node) outcome {
	c.mark(element.Parent, style.CountedForward)
	result, steps := failedForSiblings, 0
	for previous := element.PrevElementSibling(); previous != nil; previous = previous.PrevElementSibling() {
		if found := c.match(sought, previous); found != failedHere {
			result = found
			break
		}
		if found, known := c.answers[question{sought, previous}]; known {
			if steps = worthRemembering; found {
				result = matched
			}
			break
		}
		steps++
	}
	if steps >= worthRemembering && c.anchor == nil {
		c.remember(question{sought, element}, result == matched)
	}
	return result
}

// worthRemembering is the length of a walk over siblings that costs more than a map.
const worthRemembering = 16

func (c *Context) parentOf(element *dom.Node) *dom.Node {
	switch parent := element.Parent; {
	case parent == nil || element == c.Host:
		return nil
	case parent.Type == dom.ElementNode:
		return parent
	case parent.AsShadowRoot() != nil:
		return c.Host
	}
	return nil
}

func (c *Context) matchesCompound(step *compound, element *dom.Node) bool {
	if element == c.Host && !step.reachesHost {
		return false
	}
	if step.tag != "" {
		name := step.lowerTag
		if step.tag != name && (!element.IsHTML() || element.Doc.IsXML) {
			name = step.tag
		}
		if name != element.LocalName() {
			return false
		}
	}
	return c.passes(step.tests, element)
}

func (c *Context) passes(tests []test, element *dom.Node) bool {
	for i := range tests {
		if !tests[i].holds(c, element) {
			return false
		}
	}
	return true
}

// has reports whether a relative selector, whose leftmost compound is the
// anchor, matches anything from element.
func (c *Context) has(relative *Complex, element *dom.Node) bool {
	q := question{relative.subject, element}
	answer, known := c.answers[q]
	if known {
		return answer
	}
	// Only as far is searched as the combinators can lead.
	siblings, depth := 0, 0
	const unbounded = 1 << 30
	for step := relative.subject; step.left != nil; step = step.left {
		switch step.combinator {
		case '>':
			siblings, depth = 0, depth+1
		case ' ':
			siblings, depth = 0, unbounded
		case '+':
			siblings++
		case '~':
			siblings = unbounded
		}
	}
	c.anchor = element
	if siblings == 0 {
		answer = c.findBelow(relative, element, depth)
	}
	for next := element.NextElementSibling(); next != nil && siblings > 0 && !answer; next = next.NextElementSibling() {
		answer = relative.Matches(c, next) || c.findBelow(relative, next, depth)
		siblings--
	}
	c.anchor = nil
	c.remember(q, answer)
	return answer
}

func (c *Context) findBelow(sought *Complex, parent *dom.Node, depth int) bool {
	for child := parent.FirstElementChild(); child != nil && depth > 0; child = child.NextElementSibling() {
		if sought.Matches(c, child) || c.findBelow(sought, child, depth-1) {
			return true
		}
	}
	return false
}
