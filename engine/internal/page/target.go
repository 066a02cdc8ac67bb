package page

import (
	"fmt"
	"strconv"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/locator"
	"h5i.dev/h5i/engine/internal/selector"
)

// refTable gives elements their refs. A number is never given twice.
type refTable struct {
	elements map[int]*dom.Node
	numbers  map[*dom.Node]int
}

// Ref returns an element's ref number, giving it one if it has none.
func (p *Page) Ref(element *dom.Node) int {
	refs := &p.refs
	if number, found := refs.numbers[element]; found {
		return number
	}
	if refs.numbers == nil {
		refs.numbers, refs.elements = map[*dom.Node]int{}, map[int]*dom.Node{}
	}
	refs.numbers[element], refs.elements[p.nextRef] = p.nextRef, element
	p.nextRef++
	return p.nextRef - 1
}

// KnownRef returns an element's ref number, or 0 if it has none.
func (p *Page) KnownRef(element *dom.Node) int { return p.refs.numbers[element] }

// ElementOf returns the element that has a ref number, or nil.
func (p *Page) ElementOf(ref int) *dom.Node { return p.refs.elements[ref] }

// NextRef returns the first number that has not been given out.
func (p *Page) NextRef() int { return p.nextRef }

// ForgetRefs makes every ref stale.
func (p *Page) ForgetRefs() { p.refs = refTable{} }

// ForgetRemoved lets go of the elements that have left the page.
func (p *Page) ForgetRemoved() {
	for element, number := range p.refs.numbers {
		if !p.Holds(element) {
			delete(p.refs.numbers, element)
			delete(p.refs.elements, number)
		}
	}
}

// Holds reports whether n is in a document that the page shows.
func (p *Page) Holds(n *dom.Node) bool {
	return n.IsConnected() && p.frames[n.Doc] != nil && p.frames[n.Doc].Page == p
}

func parseRef(target string) (number int, isRef bool) {
	digits, found := strings.CutPrefix(strings.TrimPrefix(target, "@"), "e")
	number, err := strconv.Atoi(digits)
	return number, found && err == nil && digits[0] != '+' && digits[0] != '-'
}

// Resolve returns the one element that a target names.
func (p *Page) Resolve(target string) (*dom.Node, error) {
	matches, err := p.Matches(target)
	switch {
	case err != nil:
		return nil, err
	case len(matches) == 0:
		return nil, Fail(NoMatch, "nothing matches %s%s; take a snapshot and use a ref from it", quoteTarget(target), p.inPlaceOf(target))
	case len(matches) > 1:
		return nil, Fail(Ambiguous, "%s matches %d elements; narrow it, or use a ref: %s",
			quoteTarget(target), len(matches), p.candidates(matches))
	}
	return matches[0], nil
}

// quoteTarget keeps the quotes inside a role's target readable.
func quoteTarget(target string) string {
	if strings.HasPrefix(target, "role=") {
		return target
	}
	return strconv.Quote(target)
}

// inPlaceOf says what the page has with the role of a target that matches nothing.
func (p *Page) inPlaceOf(target string) string {
	steps, _ := locator.Parse(target) // it parsed in Matches
	last := len(steps) - 1
	scopes, _ := p.follow(steps[:last])
	if others := steps[last].Others(scopes); len(others) > 0 {
		return ": the page shows no such element; it has " + strings.Join(others, ", ")
	}
	return ""
}

// Matches returns the elements that a target names: a ref, a CSS selector, or what package locator finds.
func (p *Page) Matches(target string) ([]*dom.Node, error) {
	steps, err := locator.Parse(target)
	if err != nil {
		return nil, Fail(Usage, "%s is not a target: %v", quoteTarget(target), err)
	}
	return p.follow(steps)
}

func (p *Page) follow(steps []locator.Step) (found []*dom.Node, err error) {
	found = []*dom.Node{p.Top.Doc.Node}
	for _, step := range steps {
		if step.Selector == "" {
			found = step.Find(found)
		} else if found, err = p.selectIn(found, step.Selector); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// selectIn takes a ref or CSS selector. A selector is tried in a scope's
// shadow trees and frames only if the scope's own tree has no match.
func (p *Page) selectIn(scopes []*dom.Node, target string) (matches []*dom.Node, err error) {
	if number, isRef := parseRef(strings.TrimSpace(target)); isRef {
		switch element := p.refs.elements[number]; {
		case element != nil && p.Holds(element):
			return []*dom.Node{element}, nil
		case 0 < number && number < p.nextRef:
			return nil, Fail(StaleRef, "@e%d is stale: the page has changed since it was given out; take a new snapshot", number)
		}
		return nil, Fail(NoMatch, "no snapshot has given out @e%d; take a snapshot and use a ref from it", number)
	}
	list, err := selector.Parse(target)
	if err != nil {
		return nil, Fail(Usage, `%q is neither a ref, such as @e3, nor a CSS selector: %v. `+
			`A target can also be role=button[name="Save"], label=Email or text=Go on`, target, err)
	}
	for _, scope := range locator.Outermost(scopes) {
		found := list.All(scope)
		if len(found) == 0 {
			found = matchesInInnerTrees(list, scope)
		}
		matches = append(matches, found...)
	}
	return matches, nil
}

func matchesInInnerTrees(list selector.List, root *dom.Node) (matches []*dom.Node) {
	for n := range root.ShadowIncluding() {
		if n.AsShadowRoot() != nil {
			matches = append(matches, list.All(n)...)
		} else if doc := n.ContentDocument(); doc != nil {
			matches = append(matches, list.All(doc.Node)...)
			matches = append(matches, matchesInInnerTrees(list, doc.Node)...)
		}
	}
	return matches
}

func (p *Page) candidates(elements []*dom.Node) string {
	const most = 5
	var listed []string
	for _, element := range elements[:min(most, len(elements))] {
		listed = append(listed, fmt.Sprintf("@e%d %s", p.Ref(element), describe(element)))
	}
	if len(elements) > most {
		listed = append(listed, "…")
	}
	return strings.Join(listed, ", ")
}
