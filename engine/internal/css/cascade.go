package css

import (
	"cmp"
	_ "embed"
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/selector"
	"h5i.dev/h5i/engine/internal/style"
)

//go:embed agent.css
var agentSheet string

//go:embed boxes.css
var boxesSheet string

const quirksSheet = `form { margin-bottom: 1em } input:not([type=image i]), textarea { box-sizing: border-box }
table { font-weight: initial; font-style: initial; font-size: initial; line-height: initial; text-align: initial }`

// match is a block that applies to an element, with its place in the cascade.
type match struct {
	block       *block
	context     int // of its tree: lower is further inside, and the user agent is lowest
	rank        int // of its layer
	specificity selector.Specificity
	order       int64
}

const (
	agentContext = -1 << 30
	inlineRank   = 1 << 30
)

func pseudoName(pseudo style.Pseudo) string {
	return [...]string{"", "before", "after", "marker", "placeholder", "backdrop"}[pseudo]
}

// matches appends the blocks of a tier that apply, in the order of normal declarations.
func (s *Styles) matches(found []match, element *dom.Node, pseudo style.Pseudo, t tier) []match {
	name, root := pseudoName(pseudo), s.doc.Node
	if s.doc.HasShadowTrees() {
		root = element.Root()
	}
	found = s.collect(found, s.agentFor(t), element, name, t, agentContext, nil)
	found = s.collect(found, s.scopeOf(root), element, name, t, 0, nil)
	if s.doc.HasShadowTrees() {
		found = s.collectAcrossShadows(found, element, name, t)
	}
	if text := element.Attr("style"); text != "" && pseudo == style.NoPseudo && t.mayBeIn(text) {
		found = append(found, match{block: s.inlineBlock(text), rank: inlineRank})
	}
	slices.SortFunc(found, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.context, b.context), cmp.Compare(a.rank, b.rank), byWeight(a, b))
	})
	return found
}

// inlineStyle is the style attribute last parsed, which each tier asks for in turn.
type inlineStyle struct {
	text  string
	block *block
}

func (s *Styles) inlineBlock(text string) *block {
	if base := s.doc.BaseURL(); s.inline.text != text || s.inline.block.base != base {
		s.inline = inlineStyle{text, &block{declarations: syntax.ParseDeclarations(text), base: base}}
	}
	return s.inline.block
}

// agentFor returns the user agent's sheets. Only layout pays for those about boxes and looks.
func (s *Styles) agentFor(t tier) *scope {
	if t != everything {
		if s.agent == nil {
			s.agent = &scope{compiled: s.compile([]*Sheet{{text: agentSheet}}, false)}
		}
		return s.agent
	}
	if s.fullAgent == nil {
		sheets := []*Sheet{{text: agentSheet}, {text: boxesSheet}}
		if s.doc.Mode == dom.Quirks {
			sheets = append(sheets, &Sheet{text: quirksSheet})
		}
		s.fullAgent = &scope{compiled: s.compile(sheets, false)}
	}
	return s.fullAgent
}

func byWeight(a, b match) int {
	return cmp.Or(cmp.Compare(a.specificity, b.specificity), cmp.Compare(a.order, b.order))
}

func (t tier) mayBeIn(text string) bool { return t != custom || strings.Contains(text, "--") }

// collect appends the entries of one tree's sheets that match subject and pass the check, if there is one.
func (s *Styles) collect(found []match, sc *scope, subject *dom.Node, pseudo string, t tier, context int, check func(*selector.Complex) bool) []match {
	keyed := s.indexOf(s.compiledOf(sc), t).pseudos[pseudo]
	if keyed == nil {
		return found
	}
	var host *dom.Node
	if sc.root != nil {
		host = sc.root.ParentOrHost()
	}
	where, ancestry := s.contextOf(host), s.ancestryOf(subject.Parent)
	try := func(entries []entry) {
		for i := range entries {
			if e := &entries[i]; ancestry.Covers(&e.ancestry) && !e.block.removed && e.selector.Matches(where, subject) &&
				e.block.limit.admits(where, subject) && (check == nil || check(e.selector)) &&
				(e.block.query == nil || s.holds(e.block.query, queriedFrom(subject, pseudo))) {
				found = append(found, match{e.block, context, e.block.layer.rank, e.selector.Specificity, e.block.order})
			}
		}
	}
	s.keys = selector.AppendKeys(append(s.keys[:0], 0), subject)
	for _, key := range s.keys {
		b := keyed[key]
		if b == nil {
			continue
		}
		try(b.entries)
		for outer := subject.ParentElement(); outer != nil && b.byAncestor != nil; outer = outer.ParentElement() {
			for _, name := range selector.AppendKeys(make([]selector.Key, 0, 16), outer) {
				try(b.byAncestor[name])
			}
		}
	}
	return found
}

func (s *Styles) contextOf(host *dom.Node) *selector.Context {
	if s.contexts == nil {
		s.contexts = map[*dom.Node]*selector.Context{}
	}
	if s.contexts[host] == nil {
		s.contexts[host] = &selector.Context{Host: host, Tracker: &s.tracker}
	}
	return s.contexts[host]
}

func (l *scopeLimit) admits(where *selector.Context, element *dom.Node) bool {
	if l == nil || l.end == nil {
		return true
	}
	for n := element; n != nil && !l.root.selectors().MatchesIn(where, n); n = n.ParentElement() {
		if l.end.selectors().MatchesIn(where, n) {
			return false
		}
	}
	return true
}

// collectAcrossShadows appends what :host, ::slotted and ::part rules give an element.
func (s *Styles) collectAcrossShadows(found []match, element *dom.Node, pseudo string, t tier) []match {
	if shadow := element.ShadowRoot(); shadow != nil {
		found = s.collect(found, s.scopeOf(shadow.Node), element, pseudo, t, agentContext+1, nil)
	}
	suffix, outside := strings.TrimSuffix(" "+pseudo, " "), s.contextOf(nil)
	for slot, depth := element.AssignedSlot(), -1; slot != nil; slot, depth = slot.AssignedSlot(), depth-1 {
		if element.Tag() != atom.Slot {
			found = s.collect(found, s.scopeOf(slot.Root()), slot, "slotted"+suffix, t, depth, func(c *selector.Complex) bool {
				return c.Slotted.Matches(outside, element)
			})
		}
	}
	parts := slices.Collect(infra.Tokens(element.Attr("part")))
	for host, depth := element.Root().ParentOrHost(), 1; host != nil && len(parts) > 0; host, depth = host.Root().ParentOrHost(), depth+1 {
		found = s.collect(found, s.scopeOf(host.Root()), host, "part"+suffix, t, depth, func(c *selector.Complex) bool {
			return !slices.ContainsFunc(c.Parts, func(part string) bool { return !slices.Contains(parts, part) }) && c.MatchesPart(outside, element)
		})
		parts = exportedParts(host, parts)
	}
	return found
}

func exportedParts(host *dom.Node, parts []string) (exported []string) {
	for mapping := range strings.SplitSeq(host.Attr("exportparts"), ",") {
		if inner, outer, _ := strings.Cut(mapping, ":"); slices.Contains(parts, infra.Trim(inner)) {
			exported = append(exported, infra.Trim(cmp.Or(outer, inner)))
		}
	}
	return exported
}

// Applied is a declaration that applies to an element.
type Applied struct {
	*syntax.Declaration
	Base      string // what its URLs are relative to
	FromAgent bool
	Inline    bool
	Layer     int // tells apart the layers of one tree, for revert-layer
}

// Declared yields the declarations that apply to an element or one of its
// pseudo-elements, weakest first, without custom properties.
func (s *Styles) Declared(element *dom.Node, pseudo style.Pseudo) iter.Seq[Applied] {
	return func(yield func(Applied) bool) {
		if s.Style(element) != nil {
			yieldInCascadeOrder(s.matches(make([]match, 0, 16), element, pseudo, everything), everything, yield)
		}
	}
}

func inCascadeOrder(matches []match, t tier) iter.Seq[Applied] {
	return func(yield func(Applied) bool) { yieldInCascadeOrder(matches, t, yield) }
}

func yieldInCascadeOrder(matches []match, t tier, yield func(Applied) bool) {
	var important []match
	each := func(list []match, importance bool) bool {
		for _, m := range list {
			noted := importance
			for i := range m.block.declarations {
				switch d := &m.block.declarations[i]; {
				case !t.includes(d.Name):
				case d.Important == importance:
					if !yield(Applied{d, m.block.base, m.context == agentContext, m.rank == inlineRank, m.rank}) {
						return false
					}
				case !noted:
					important, noted = append(important, m), true
				}
			}
		}
		return true
	}
	if !each(matches, false) {
		return
	}
	// Importance reverses trees and layers, but a style attribute still wins in its tree.
	weight := func(m match) int {
		if m.rank == inlineRank {
			return m.rank
		}
		return -m.rank
	}
	slices.SortFunc(important, func(a, b match) int {
		return cmp.Or(cmp.Compare(b.context, a.context), cmp.Compare(weight(a), weight(b)), byWeight(a, b))
	})
	each(important, true)
}
