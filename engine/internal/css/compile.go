package css

import (
	"maps"
	"slices"
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/selector"
)

// block is a list of declarations whose conditions hold.
type block struct {
	declarations []syntax.Declaration
	base         string
	layer        *layer
	within       *styleRule // nil for a style attribute
	limit        *scopeLimit
	query        *containerQuery
	order        int64 // of its sheet, of its rule in that, and of itself in that
	removed      bool  // by script, though still in the indexes
}

// The steps in a block's order. A sheet starts half a step up, so that rules can go before its first.
const (
	ruleStep  = 1 << 20
	sheetStep = 1 << 44
)

// styleRule is the selector of a rule, parsed on first use.
type styleRule struct {
	text       string
	parent     *styleRule
	namespaces map[string]string
	parsed     bool
	learned    bool // what it depends on
	list       selector.List
}

func (r *styleRule) selectors() selector.List {
	if !r.parsed {
		options := selector.Options{Namespaces: r.namespaces}
		if r.parsed = true; r.parent != nil {
			if options.Parent = r.parent.selectors(); options.Parent == nil {
				return nil
			}
		}
		r.list, _ = options.Parse(r.text) // a rule with a bad selector is dropped
	}
	return r.list
}

// scopeLimit is the "to" of an @scope rule, and the root that it is measured from.
type scopeLimit struct{ root, end *styleRule }

// layer is a cascade layer. The one without a parent holds unlayered rules.
type layer struct {
	name     string
	children []*layer
	rank     int
}

func (l *layer) child(path string) *layer {
	for name := range strings.SplitSeq(path, ".") {
		i := slices.IndexFunc(l.children, func(child *layer) bool { return name != "" && child.name == name })
		if i < 0 {
			i, l.children = len(l.children), append(l.children, &layer{name: name})
		}
		l = l.children[i]
	}
	return l
}

func (l *layer) assignRanks(next int) int {
	for _, child := range l.children {
		next = child.assignRanks(next)
	}
	l.rank = next
	return next + 1
}

// String spells out the order of the layers.
func (l *layer) String() string {
	text := l.name + "{"
	for _, child := range l.children {
		text += child.String()
	}
	return text + "}"
}

// AtRule is a rule that layout reads, such as @font-face, whose conditions hold.
type AtRule struct {
	*syntax.Rule
	Base string
}

// compiled is the sheets of one tree, flattened.
type compiled struct {
	sheets     []*compiledSheet
	unlayered  *layer
	atRules    []AtRule
	registered map[string]registration
	indexes    [numTiers]*index
	size       int // in blocks
	numRemoved int
}

// compiledSheet is the blocks of a sheet and its imports.
type compiledSheet struct {
	sheet         *Sheet
	byRule        [][]*block // as the sheet's own rules are
	first         int64      // the order of the first of those
	hasNamespaces bool
}

func (c *compiled) blocks(yield func(*block) bool) {
	for _, sheet := range c.sheets {
		for _, blocks := range sheet.byRule {
			for _, b := range blocks {
				if !yield(b) {
					return
				}
			}
		}
	}
}

// compiler is the place in a sheet that flattening has reached.
type compiler struct {
	block
	styles     *Styles
	out        *compiled
	made       *[]*block
	sheet      *Sheet
	namespaces map[string]string
	inShadow   bool
}

func (s *Styles) compile(sheets []*Sheet, inShadow bool) *compiled {
	out := &compiled{registered: map[string]registration{}, unlayered: &layer{}}
	for i, sheet := range sheets {
		if !s.applies(sheet) {
			continue
		}
		c, rules := s.compilerFor(out, sheet), s.rulesOf(sheet)
		c.inShadow = inShadow
		own := &compiledSheet{sheet: sheet, byRule: make([][]*block, len(rules)), first: int64(i)*sheetStep + sheetStep/2}
		for n, rule := range rules {
			own.byRule[n] = c.addTopRule(rule, own.first+int64(n)*ruleStep)
		}
		own.hasNamespaces = c.namespaces != nil
		out.sheets = append(out.sheets, own)
	}
	out.unlayered.assignRanks(0)
	return out
}

func (s *Styles) applies(sheet *Sheet) bool {
	return sheet != nil && !sheet.Disabled && s.MatchesMedia(sheet.Media)
}

func (s *Styles) compilerFor(out *compiled, sheet *Sheet) compiler {
	return compiler{styles: s, out: out, made: new([]*block), sheet: sheet, block: block{layer: out.unlayered, base: sheet.Base}}
}

// addTopRule returns the blocks of one of a sheet's own rules, numbered from order.
func (c *compiler) addTopRule(rule *syntax.Rule, order int64) []*block {
	start := len(*c.made)
	c.addAmongSiblings(rule)
	blocks := slices.Clip((*c.made)[start:])
	for i, b := range blocks {
		b.order = order + int64(i)
	}
	c.out.size += len(blocks)
	return blocks
}

func (c compiler) addSheet(sheet *Sheet) {
	if c.styles.applies(sheet) {
		c.sheet, c.base, c.namespaces = sheet, sheet.Base, nil
		c.addRules(c.styles.rulesOf(sheet))
	}
}

func (c compiler) addRules(rules []*syntax.Rule) {
	for _, rule := range rules {
		c.addAmongSiblings(rule)
	}
}

// addAmongSiblings adds a rule, which may declare a namespace for those after it.
func (c *compiler) addAmongSiblings(rule *syntax.Rule) {
	if rule.At == "namespace" {
		c.namespaces = withNamespace(c.namespaces, syntax.Words(syntax.Parse(rule.Prelude)))
	} else {
		c.addRule(rule)
	}
}

// Namespaces returns those that a sheet's rules declare, by prefix.
func Namespaces(rules []*syntax.Rule) (namespaces map[string]string) {
	for _, rule := range rules {
		if rule.HasBlock {
			break
		}
		if isNamespace(rule) {
			namespaces = withNamespace(namespaces, syntax.Words(syntax.Parse(rule.Prelude)))
		}
	}
	return namespaces
}

func withNamespace(namespaces map[string]string, words []syntax.Value) map[string]string {
	extended := map[string]string{}
	maps.Copy(extended, namespaces)
	if len(words) == 1 {
		extended[""] = words[0].Text
	} else if len(words) == 2 {
		extended[words[0].Text] = words[1].Text
	}
	return extended
}

func (c compiler) addRule(rule *syntax.Rule) {
	applies := true
	switch rule.At {
	case "":
		if rule.Prelude != "" {
			c.within = c.nested(rule.Prelude)
		}
	case "media":
		applies = c.styles.MatchesMedia(rule.Prelude)
	case "supports":
		applies = Supports(rule.Prelude)
	case "container":
		c.query = newContainerQuery(rule.Prelude, c.query)
	case "layer":
		outer := c.layer
		for name := range strings.SplitSeq(rule.Prelude, ",") {
			c.layer = outer.child(infra.Trim(name))
		}
	case "scope":
		c.enterScope(syntax.Words(syntax.Parse(rule.Prelude)))
	case "import":
		if wanted, _ := ParseImport(rule); wanted.Layered {
			c.layer = c.layer.child(wanted.Layer)
		}
		c.addSheet(c.sheet.Imports[rule])
	case "property":
		c.out.registered[rule.Prelude], applies = register(rule.Declarations), false
	default:
		c.out.atRules, applies = append(c.out.atRules, AtRule{rule, c.base}), false
	}
	if !applies {
		return
	}
	if c.within != nil && len(rule.Declarations) > 0 {
		own := c.block
		own.declarations = rule.Declarations
		*c.made = append(*c.made, &own)
	}
	c.addRules(rule.Rules)
}

func (c *compiler) nested(text string) *styleRule {
	if c.limit != nil {
		text = strings.ReplaceAll(text, ":scope", "&")
	}
	if !c.inShadow || c.within != nil || c.namespaces != nil {
		return &styleRule{text: text, parent: c.within, namespaces: c.namespaces}
	}
	s := c.styles
	if s.rules == nil {
		s.rules = map[string]*styleRule{}
	}
	if s.rules[text] == nil {
		s.rules[text] = &styleRule{text: text}
	}
	return s.rules[text]
}

// enterScope treats @scope as nesting without specificity. Scope proximity is ignored.
func (c *compiler) enterScope(words []syntax.Value) {
	root := "*"
	if len(words) > 0 && words[0].IsBlock("(") {
		root, words = syntax.Join(words[0].Inside), words[1:]
	}
	c.within = c.nested(":where(" + root + ")")
	c.limit = &scopeLimit{root: c.within}
	if len(words) == 2 && words[0].IsKeyword("to") {
		c.limit.end = c.nested(syntax.Join(words[1].Inside))
	}
}
