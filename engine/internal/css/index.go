package css

import (
	"slices"
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/selector"
	"h5i.dev/h5i/engine/internal/style"
)

// tier is a group of properties. Each has its own index, so that asking for
// one never parses or tries the selectors of rules that set only others.
type tier uint8

const (
	reading tier = iota // what style.Computed holds
	counting
	pointing
	shifting // text off its line
	stacking // a small box that is moved, or is a fraction
	setting  // what else reading seldom asks
	custom
	everything // but custom properties
	numTiers
)

func (t tier) includes(name string) bool {
	switch t {
	case reading:
		switch name {
		case "display", "visibility", "content-visibility", "white-space", "white-space-collapse", "text-transform",
			"content", "float", "position", "all":
			return true
		}
		return false
	case pointing:
		return name == "cursor"
	case shifting:
		return name == "vertical-align" || name == "font-variant-position" || name == "font-feature-settings"
	case stacking:
		switch name {
		case "transform", "translate", "flex-direction", "flex-flow", "grid-template-columns", "grid-auto-flow",
			"border-top", "border-top-style", "border-bottom", "border-bottom-style":
			return true
		}
		return false
	case setting:
		switch name {
		case "top", "bottom", "font", "font-family", "font-size", "user-select", "-webkit-user-select":
			return true
		}
		return strings.HasPrefix(name, "margin") || strings.HasPrefix(name, "padding") || strings.HasPrefix(name, "text-decoration")
	case counting:
		return strings.HasPrefix(name, "counter-")
	}
	return syntax.IsCustom(name) == (t == custom)
}

// scope is the sheets of a document or of one shadow tree.
type scope struct {
	root     *dom.Node
	sheets   []*Sheet
	compiled *compiled
	previous *compiled // until it is compiled again
}

func (s *Styles) scopeOf(root *dom.Node) *scope {
	if s.scopes[root] == nil {
		s.scopes[root] = &scope{root: root}
	}
	return s.scopes[root]
}

func (s *Styles) compiledOf(sc *scope) *compiled {
	if sc.compiled == nil {
		s.recompile(sc)
	}
	return sc.compiled
}

// AtRules returns the document's rules such as @font-face and @keyframes, in order.
func (s *Styles) AtRules() []AtRule {
	s.refresh()
	return s.compiledOf(s.scopeOf(s.doc.Node)).atRules
}

// entry is one selector of a block.
type entry struct {
	ancestry style.NameSet
	selector *selector.Complex
	block    *block
}

// index finds the selectors that could match an element, by pseudo-element and key.
type index struct {
	pseudos map[string]map[selector.Key]*bucket
}

// bucket is the entries with one key. Generated sheets have thousands such as
// ".a1 > div", so past a size they are filed by the name of an ancestor too.
type bucket struct {
	entries    []entry
	byAncestor map[selector.Key][]entry
}

func (b *bucket) add(e entry) {
	const crowded = 128
	key := e.selector.AncestorKey()
	if len(b.entries) < crowded || key == 0 {
		b.entries = append(b.entries, e)
		return
	}
	if b.byAncestor == nil {
		b.byAncestor = map[selector.Key][]entry{}
	}
	b.byAncestor[key] = append(b.byAncestor[key], e)
}

func (s *Styles) indexOf(c *compiled, t tier) *index {
	if c.indexes[t] == nil {
		c.indexes[t] = &index{pseudos: map[string]map[selector.Key]*bucket{}}
		for b := range c.blocks {
			c.indexes[t].add(b, t)
		}
		s.tiersUsed[t] = true
		s.unlearned = append(s.unlearned, c)
	}
	return c.indexes[t]
}

func (b *block) sets(t tier) bool {
	return slices.ContainsFunc(b.declarations, func(d syntax.Declaration) bool { return t.includes(d.Name) })
}

// add files a block if it sets a property of the index's tier.
func (x *index) add(b *block, t tier) {
	if !b.sets(t) {
		return
	}
	for _, s := range b.within.selectors() {
		if x.pseudos[s.Pseudo] == nil {
			x.pseudos[s.Pseudo] = map[selector.Key]*bucket{}
		}
		keyed, key := x.pseudos[s.Pseudo], s.Key()
		if keyed[key] == nil {
			keyed[key] = new(bucket)
		}
		keyed[key].add(entry{s.Ancestry(), s, b})
	}
}

// ancestor is an element, with its names and those of its ancestors in its own tree.
type ancestor struct {
	element *dom.Node
	names   style.NameSet
}

// ancestryOf returns the names of an element and its ancestors. Elements are mostly asked for
// in tree order, so the path to the last one has all but a step of the way.
func (s *Styles) ancestryOf(element *dom.Node) (names style.NameSet) {
	if !element.IsElement() {
		return names
	}
	for i, known := range slices.Backward(s.path) {
		if known.element == element {
			s.path = s.path[:i+1]
			return known.names
		}
		if known.element == element.Parent {
			s.path = s.path[:i+1]
			return s.descend(element)
		}
	}
	s.path = s.path[:0]
	return s.descendFromTop(element)
}

func (s *Styles) descendFromTop(element *dom.Node) style.NameSet {
	if parent := element.ParentElement(); parent != nil {
		s.descendFromTop(parent)
	}
	return s.descend(element)
}

// descend extends the path to a child of its end.
func (s *Styles) descend(element *dom.Node) (names style.NameSet) {
	if len(s.path) > 0 {
		names = s.path[len(s.path)-1].names
	}
	for _, key := range selector.AppendKeys(make([]selector.Key, 0, 16), element) {
		names.Add(uint32(key))
	}
	s.path = append(s.path, ancestor{element, names})
	return names
}
