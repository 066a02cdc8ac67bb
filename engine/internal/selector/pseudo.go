package selector

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

// pseudo parses what follows a colon.
func (p *parser) pseudo(s *Complex, step *compound, values []syntax.Value) (rest []syntax.Value, err error) {
	isElement := len(values) > 0 && values[0].IsDelim(":")
	if isElement {
		values = values[1:]
	}
	if len(values) == 0 {
		return nil, errUnfinished
	}
	value := values[0]
	switch name := value.Keyword(); {
	case value.Kind != syntax.Ident && value.Kind != syntax.Function:
		return nil, unexpected(value)
	case isElement || name == "before" || name == "after" || name == "first-line" || name == "first-letter":
		return values[1:], p.pseudoElement(s, value)
	case s.Pseudo == "part":
		var after compound
		err = p.pseudoClass(s, &after, value)
		s.partTests = append(s.partTests, after.tests...)
		return values[1:], err
	case s.Pseudo != "":
		// A state of a pseudo-element, which none is ever in.
		step.require(s, ofClass, test{holds: never})
		return values[1:], nil
	}
	return values[1:], p.pseudoClass(s, step, value)
}

func (p *parser) pseudoElement(s *Complex, value syntax.Value) error {
	name := infra.Lower(value.Text)
	s.Specificity += ofType
	if value.Kind == syntax.Function {
		name += "()"
	}
	switch name {
	case "slotted()":
		slotted, err := p.complex(syntax.Trim(value.Inside), nil)
		if err != nil {
			return err
		}
		name, s.Slotted = "slotted", slotted
		s.Specificity += slotted.Specificity
	case "part()":
		name = "part"
		for _, word := range syntax.Words(value.Inside) {
			s.Parts = append(s.Parts, word.Text)
		}
	case "-webkit-input-placeholder":
		name = "placeholder"
	case "before", "after", "marker", "placeholder", "backdrop", "first-line", "first-letter", "selection", "cue", "cue()",
		"file-selector-button", "details-content", "target-text", "spelling-error", "grammar-error", "highlight()",
		"view-transition", "view-transition-group()", "view-transition-image-pair()", "view-transition-old()",
		"view-transition-new()", "picker()", "picker-icon", "checkmark", "scroll-marker", "scroll-marker-group", "scroll-button()":
	default:
		if !strings.HasPrefix(name, "-webkit-") {
			return fmt.Errorf("::%s is not a pseudo-element", name)
		}
	}
	s.Pseudo = strings.TrimPrefix(s.Pseudo+" "+name, " ")
	return nil
}

func (p *parser) pseudoClass(s *Complex, step *compound, value syntax.Value) error {
	if value.Kind == syntax.Function {
		return p.functional(s, step, value)
	}
	name := value.Keyword()
	t := structuralTest(name)
	if state := stateTest(name); state != nil {
		t = testOfState(name, state)
	}
	if t.holds == nil {
		return fmt.Errorf(":%s is not a pseudo-class", name)
	}
	step.reachesHost = step.reachesHost || name == "host"
	step.require(s, ofClass, t)
	return nil
}

func (p *parser) functional(s *Complex, step *compound, call syntax.Value) error {
	words := syntax.Words(call.Inside)
	switch name := call.Text; name {
	case "is", "where", "-webkit-any", "not":
		list, err := p.inner(call.Inside, name != "not", nil)
		weight := list.specificity()
		if name == "where" {
			weight = 0
		}
		step.reachesHost = step.reachesHost || name != "not" && list.reachesHost()
		holds := func(c *Context, n *dom.Node) bool { return list.MatchesIn(c, n) != (name == "not") }
		step.require(s, weight, test{holds: holds, argument: &argument{list: list}})
		return err
	case "has":
		return p.has(s, step, call)
	case "nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type":
		return p.nth(s, step, call)
	case "host", "host-context":
		list, err := p.inner(call.Inside, false, nil)
		step.reachesHost = true
		t := test{holds: hostTest(list, false), argument: &argument{list: list}}
		if name == "host-context" {
			t = watchedTest(call.Source, hostTest(list, true), anywhere)
		}
		step.require(s, ofClass+list.specificity(), t)
		return err
	case "lang", "dir", "state", "active-view-transition-type":
		if len(words) == 0 {
			return errUnfinished
		}
		t := test{holds: argumentTest(name, words), feature: State}
		if name == "dir" {
			t = watchedTest(call.Source, t.holds, anywhere)
		}
		step.require(s, ofClass, t)
		return nil
	}
	return fmt.Errorf(":%s() is not a pseudo-class", call.Text)
}

func (p *parser) has(s *Complex, step *compound, call syntax.Value) error {
	if p.inHas {
		return errors.New(":has cannot be inside :has")
	}
	p.inHas = true
	isAnchor := func(c *Context, n *dom.Node) bool { return n == c.anchor }
	anchor := &compound{reachesHost: true, tests: []test{{holds: isAnchor}}}
	list, err := p.inner(call.Inside, false, anchor)
	p.inHas = false
	holds := func(c *Context, n *dom.Node) bool {
		return c.anchor == nil && slices.ContainsFunc(list, func(relative *Complex) bool { return c.has(relative, n) })
	}
	t := watchedTest(call.Source, holds, anywhere)
	if list.staysBelow(anchor) {
		t = watchedTest(call.Source, holds, below)
		t.argument = &argument{list: list, anchor: anchor}
	}
	step.require(s, list.specificity(), t)
	return err
}

func hostTest(list List, orAncestor bool) predicate {
	return func(c *Context, n *dom.Node) bool {
		if n != c.Host {
			return false
		}
		for outside := (&Context{Tracker: c.Tracker}); n != nil; n = n.ParentOrHost() {
			if n.IsElement() && list.MatchesIn(outside, n) {
				return true
			}
			if !orAncestor {
				break
			}
		}
		return false
	}
}

func never(*Context, *dom.Node) bool { return false }
