package css

import (
	"maps"
	"slices"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/selector"
)

// blockChange is a block that has come into a tree's sheets or left them.
type blockChange struct {
	scope *scope
	block *block
}

// SheetsChanged tells that script has replaced all the rules of some sheet, or changed whether it applies.
func (s *Styles) SheetsChanged() {
	for _, sc := range s.scopes {
		s.outdateScope(sc)
	}
	s.doc.Revise()
}

// RuleChanged tells that script has changed one of a sheet's own rules, or something in it.
func (s *Styles) RuleChanged(sheet *Sheet, rule *syntax.Rule) {
	if at := slices.Index(sheet.Root().Rules, rule); at >= 0 {
		s.RulesSpliced(sheet, at, rule, rule)
	}
}

// RulesSpliced tells that at a place among a sheet's own rules script has removed one, inserted one, or both.
func (s *Styles) RulesSpliced(sheet *Sheet, at int, removed, inserted *syntax.Rule) {
	s.doc.Revise()
	isChanged := removed == inserted
	if sheet.Parent != nil || isNamespace(removed) || isNamespace(inserted) {
		s.compileAfresh()
		return
	}
	for _, sc := range s.scopes {
		own := sc.compiled.find(sheet)
		switch {
		case own == nil && (!isChanged || sc.previous.find(sheet) == nil):
		case own != nil && !own.hasNamespaces && isSelfContained(removed) && isSelfContained(inserted):
			s.splice(sc, own, at, removed, inserted)
		case isChanged: // in ways that a comparison of blocks would miss
			s.compileAfresh()
			return
		default:
			s.outdateScope(sc)
		}
	}
	s.boundPending()
}

func isNamespace(rule *syntax.Rule) bool { return rule != nil && rule.At == "namespace" }

// isSelfContained reports whether a rule, which may be nil, has no bearing on others.
func isSelfContained(rule *syntax.Rule) bool {
	if rule == nil {
		return true
	}
	switch rule.At {
	case "", "media", "supports", "container", "scope":
		return !slices.ContainsFunc(rule.Rules, func(inner *syntax.Rule) bool { return !isSelfContained(inner) })
	}
	return false
}

func (c *compiled) find(sheet *Sheet) (found *compiledSheet) {
	if c == nil {
		return nil
	}
	if i := slices.IndexFunc(c.sheets, func(own *compiledSheet) bool { return own.sheet == sheet }); i >= 0 {
		return c.sheets[i]
	}
	return nil
}

func (s *Styles) compileAfresh() {
	for _, sc := range s.scopes {
		sc.compiled, sc.previous = nil, nil
	}
	s.reset()
}

// splice changes a tree's indexes in place, at a cost that does not grow with its sheets.
func (s *Styles) splice(sc *scope, own *compiledSheet, at int, removed, inserted *syntax.Rule) {
	c := sc.compiled
	s.learnAll() // while the indexes still have all that they were made with
	if removed != nil {
		for _, b := range own.byRule[at] {
			b.removed = true
			c.numRemoved++
		}
		s.blocksChanged(sc, own.byRule[at])
		own.byRule = slices.Delete(own.byRule, at, at+1)
		own.shift(at, -ruleStep)
	}
	if inserted != nil {
		own.shift(at, ruleStep)
		maker := s.compilerFor(c, own.sheet)
		blocks := maker.addTopRule(inserted, own.first+int64(at)*ruleStep)
		own.byRule = slices.Insert(own.byRule, at, blocks)
		s.index(c, blocks)
		s.blocksChanged(sc, blocks)
	}
	// The same sheet may be adopted twice.
	isRepeated := slices.ContainsFunc(c.sheets, func(other *compiledSheet) bool { return other != own && other.sheet == own.sheet })
	if isRepeated {
		s.compileAfresh()
	} else if c.numRemoved > 64+c.size/2 {
		s.outdateScope(sc)
	}
}

func (s *Styles) index(c *compiled, blocks []*block) {
	for t, index := range c.indexes {
		for _, b := range blocks {
			if index != nil && b.sets(tier(t)) {
				index.add(b, tier(t))
				s.learn(b)
			}
		}
	}
}

// shift widens or narrows the gap in the order before the rule at some place, by moving the rules on its shorter side.
func (own *compiledSheet) shift(at int, by int64) {
	moved := own.byRule[at:]
	if at < len(moved) {
		moved, by = own.byRule[:at], -by
		own.first += by
	}
	for _, blocks := range moved {
		for _, b := range blocks {
			b.order += by
		}
	}
}

func (s *Styles) blocksChanged(sc *scope, blocks []*block) {
	for _, b := range blocks {
		if s.styled > 0 {
			s.changedBlocks = append(s.changedBlocks, blockChange{sc, b})
		}
	}
}

// outdateScope has a tree's sheets compiled again, and compared with what they were.
func (s *Styles) outdateScope(sc *scope) {
	if sc.compiled == nil {
		return
	}
	sc.previous, sc.compiled, s.version = sc.compiled, nil, 0
	if s.styled > 0 {
		s.outdatedScopes = append(s.outdatedScopes, sc)
	}
}

// recompile returns the blocks that have come or gone, or false if more has changed than that.
func (s *Styles) recompile(sc *scope) (changed []*block, ok bool) {
	before := sc.previous
	now := s.compile(append(s.Sheets(sc.root), Adopted(sc.root)...), sc.root != s.doc.Node)
	sc.compiled, sc.previous = now, nil
	if before == nil {
		return nil, false
	}
	if !slices.Equal(before.atRules, now.atRules) {
		s.watcher.AtRulesChanged()
	}
	ok = maps.Equal(before.registered, now.registered) && before.unlayered.String() == now.unlayered.String()
	unpaired, last := make(map[*Sheet]*compiledSheet, len(before.sheets)), int64(0)
	for _, old := range before.sheets {
		ok = ok && unpaired[old.sheet] == nil
		unpaired[old.sheet] = old
	}
	for _, own := range now.sheets {
		var oldBlocks []*block
		if old := unpaired[own.sheet]; old != nil {
			delete(unpaired, own.sheet)
			oldBlocks, ok, last = slices.Concat(old.byRule...), ok && old.first > last, old.first
		}
		changed = appendDifference(changed, oldBlocks, slices.Concat(own.byRule...))
	}
	for _, old := range unpaired {
		changed = append(changed, slices.Concat(old.byRule...)...)
	}
	return changed, ok
}

// appendDifference appends what lies between the blocks that two lists begin and end with. Those keep their parsed selectors.
func appendDifference(changed, before, now []*block) []*block {
	keeps := func(old, b *block) bool {
		isSame := &old.declarations[0] == &b.declarations[0] && old.base == b.base && old.layer.rank == b.layer.rank
		if isSame {
			b.within, b.limit = old.within, old.limit
		}
		return isSame
	}
	for len(before) > 0 && len(now) > 0 && keeps(before[0], now[0]) {
		before, now = before[1:], now[1:]
	}
	for len(before) > 0 && len(now) > 0 && keeps(before[len(before)-1], now[len(now)-1]) {
		before, now = before[:len(before)-1], now[:len(now)-1]
	}
	return append(append(changed, before...), now...)
}

// compareScopes finds the blocks that have come and gone with whole sheets. It is false if more has changed than that.
func (v *invalidation) compareScopes() bool {
	for _, sc := range v.outdatedScopes {
		if v.scopes[sc.root] != sc {
			continue
		}
		changed, ok := v.recompile(sc)
		if !ok && sc.root == v.doc.Node {
			return false
		}
		if !ok {
			v.outdate(sc.root.ParentOrHost(), true)
		}
		v.blocksChanged(sc, changed)
	}
	return true
}

// blockChanged marks the elements that a block applies to, or did.
func (v *invalidation) blockChanged(c blockChange) {
	isUsed := false
	for t, used := range v.tiersUsed {
		isUsed = isUsed || used && c.block.sets(tier(t))
	}
	if !isUsed || v.budget <= 0 {
		return
	}
	v.learn(c.block)
	if host := c.scope.root.ParentOrHost(); host != nil {
		if v.isFirst(visit{change: change{kind: allInside, node: host}}) {
			v.outdate(host, true)
		}
		return
	}
	for _, s := range c.block.within.selectors() {
		for element := range v.candidatesFor(s) {
			if v.isStyled(element) && v.spend() && s.Matches(v.contextOf(nil), element) {
				v.outdate(element, s.StylesOthers())
			}
		}
	}
}

// candidatesFor yields the styled elements that have the names that a selector needs, and perhaps others.
func (v *invalidation) candidatesFor(s *selector.Complex) func(yield func(*dom.Node) bool) {
	const few = 32
	key, roots := s.Key(), []*dom.Node{v.doc.Node}
	if key != 0 && (s.AncestorKey() == 0 || len(v.elementsNamed(key)) <= few) {
		return slices.Values(v.elementsNamed(key))
	}
	if s.AncestorKey() != 0 {
		roots = v.elementsNamed(s.AncestorKey())
	}
	return func(yield func(*dom.Node) bool) {
		for _, root := range roots {
			for element := range v.styledIn(root) {
				if !yield(element) {
					return
				}
			}
		}
	}
}

// nameIndex lists the styled elements by their keys. It is made when rules first change, and may also list some that no longer belong.
type nameIndex struct {
	elements    map[selector.Key][]*dom.Node
	size, limit int
}

func (s *Styles) elementsNamed(key selector.Key) []*dom.Node {
	if s.named == nil {
		s.named = &nameIndex{elements: map[selector.Key][]*dom.Node{}}
		for n := range s.doc.Node.Descendants() {
			if s.isStyled(n) {
				s.named.add(n)
			}
		}
		s.named.limit = 4096 + 4*s.named.size
	}
	return s.named.elements[key]
}

func (x *nameIndex) add(element *dom.Node) {
	for _, key := range selector.AppendKeys(make([]selector.Key, 0, 16), element) {
		x.elements[key] = append(x.elements[key], element)
		x.size++
	}
}

// with adds an element under its present names. It returns nil for an index that has grown stale, or is not made.
func (x *nameIndex) with(element *dom.Node) *nameIndex {
	if x == nil || x.size > x.limit {
		return nil
	}
	x.add(element)
	return x
}
