package locator

import (
	"cmp"
	"slices"

	"h5i.dev/h5i/engine/internal/axtree"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
)

// finder offers each element in a scope that it matches.
type finder interface {
	find(scope *dom.Node, tree *axtree.Reader, found *best)
}

// best keeps the elements that fit best. Between equal fits, a preferred element wins.
type best struct {
	rank     int
	elements []*dom.Node
}

func (b *best) offer(element *dom.Node, how fit, preferred bool) {
	rank := 2 * int(how)
	if preferred {
		rank++
	}
	switch {
	case how == none || rank < b.rank:
	case rank > b.rank:
		b.rank, b.elements = rank, []*dom.Node{element}
	default:
		b.elements = append(b.elements, element)
	}
}

// Find returns what a step with no Selector finds in documents or elements, frames and shadow trees included.
func (s Step) Find(scopes []*dom.Node) []*dom.Node {
	if s.nth != nil {
		at := *s.nth
		if at < 0 {
			at += len(scopes)
		}
		if at < 0 || at >= len(scopes) {
			return nil
		}
		return scopes[at : at+1]
	}
	var found best
	tree := new(axtree.Reader)
	for _, scope := range Outermost(scopes) {
		s.finder.find(scope, tree, &found)
	}
	seen := map[*dom.Node]bool{}
	return slices.DeleteFunc(found.elements, func(element *dom.Node) bool {
		repeated := seen[element]
		seen[element] = true
		return repeated
	})
}

// Outermost returns those of some nodes, in tree order, that are not inside another.
func Outermost(nodes []*dom.Node) (outer []*dom.Node) {
	for _, n := range nodes {
		if len(outer) == 0 || !outer[len(outer)-1].Contains(n) {
			outer = append(outer, n)
		}
	}
	return outer
}

// byLabel finds what a label element, aria-label or aria-labelledby names.
type byLabel struct{ sought pattern }

func (l byLabel) find(scope *dom.Node, tree *axtree.Reader, found *best) {
	tree.Each(scope, func(element *dom.Node, role string) {
		labelled := element
		if role == "label" { // which stands for a control that is hidden for its looks
			labelled = forms.LabeledControl(element)
		}
		how := none
		for _, label := range tree.Labels(labelled) {
			how = max(how, l.sought.fit(label))
		}
		if how != none {
			found.offer(element, how, axtree.IsControl(element, role))
		}
	})
}

type byPlaceholder struct{ sought pattern }

func (p byPlaceholder) find(scope *dom.Node, tree *axtree.Reader, found *best) {
	tree.Each(scope, func(element *dom.Node, _ string) {
		if text := cmp.Or(element.Attr("placeholder"), element.Attr("aria-placeholder")); text != "" {
			found.offer(element, p.sought.fit(text), forms.IsTextField(element))
		}
	})
}
