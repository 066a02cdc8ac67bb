package css

import (
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

// Container is an element that https://drafts.csswg.org/css-conditional-5/#container-queries can ask about.
type Container struct {
	Names     string
	Size      Viewport // of its content box
	HasHeight bool     // it also answers for its height
}

// containerQuery is the condition of an @container rule, and of those around it.
type containerQuery struct {
	name        string
	condition   []syntax.Value
	needsHeight bool
	outer       *containerQuery
}

func newContainerQuery(prelude string, outer *containerQuery) *containerQuery {
	q := &containerQuery{condition: syntax.Words(syntax.Parse(prelude)), outer: outer}
	if words := q.condition; len(words) > 1 && words[0].Kind == syntax.Ident && !words[0].IsKeyword("not") {
		q.name, q.condition = words[0].Text, words[1:]
	}
	text := infra.Lower(syntax.Join(q.condition))
	for _, feature := range [...]string{"height", "block-size", "aspect-ratio", "orientation"} {
		q.needsHeight = q.needsHeight || strings.Contains(text, feature)
	}
	return q
}

// queriedFrom returns the first element that may be a container, which for a pseudo-element is its own.
func queriedFrom(subject *dom.Node, pseudo string) *dom.Node {
	if pseudo != "" {
		return subject
	}
	return subject.FlatParent()
}

// holds judges a query for an element whose containers are from and those around it.
func (s *Styles) holds(q *containerQuery, from *dom.Node) bool {
	for ; q != nil; q = q.outer {
		container := &Styles{doc: s.doc, viewport: s.ContainerSize(from, q.name, q.needsHeight)}
		if evaluate(q.condition, container.mediaFeature) != yes {
			return false
		}
	}
	return true
}

// ContainerSize returns the size of the nearest container from an element outwards, of a name if one is given.
// The viewport stands in where layout has measured none.
func (s *Styles) ContainerSize(from *dom.Node, name string, needsHeight bool) Viewport {
	s.askedOfContainers = true
	for n := from; n != nil && len(s.containers) > 0; n = n.FlatParent() {
		if c, found := s.containers[n]; found && (c.HasHeight || !needsHeight) && (name == "" || infra.HasToken(c.Names, name)) {
			return c.Size
		}
	}
	return s.viewport
}

// SetContainers takes what layout has measured, and outdates what is in those that have changed.
func (s *Styles) SetContainers(containers map[*dom.Node]Container) {
	before := s.containers
	if s.containers = containers; !s.askedOfContainers {
		return
	}
	for element, c := range containers {
		if old, was := before[element]; !was || old != c {
			s.note(change{kind: allInside, node: element})
		}
	}
	for element := range before {
		if _, is := containers[element]; !is && s.isStyled(element) {
			s.note(change{kind: allInside, node: element})
		}
	}
}
