package script

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/css"
	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/selector"
)

// ruleHolder is a sheet or one of its rules.
type ruleHolder struct {
	platform
	sheet    *css.Sheet
	rule     *syntax.Rule // nil for the sheet itself
	parent   *ruleHolder
	children map[*syntax.Rule]*ruleHolder
	list     *goja.Object
}

func (r *realm) sheetObject(sheet *css.Sheet) Value {
	if sheet == nil {
		return null
	}
	if r.sheets[sheet] == nil {
		r.wrap("CSSStyleSheet", r.holdSheet(sheet))
	}
	return r.sheets[sheet].object
}

func (r *realm) holdSheet(sheet *css.Sheet) *ruleHolder {
	if r.sheets == nil {
		r.sheets = map[*css.Sheet]*ruleHolder{}
	}
	r.sheets[sheet] = &ruleHolder{sheet: sheet}
	return r.sheets[sheet]
}

func (h *ruleHolder) contents() *syntax.Rule {
	if h.sheet.Opaque {
		h.r.throw("SecurityError", "the rules of a sheet from another origin cannot be read")
	}
	return cmp.Or(h.rule, h.sheet.Root())
}

// changed tells the cascade of a change to a rule or what is in it, or to which sheets apply.
func (h *ruleHolder) changed() {
	styles := css.Of(h.r.doc)
	switch {
	case styles == nil:
	case h.rule == nil:
		styles.SheetsChanged()
	case h.parent.rule == nil:
		styles.RuleChanged(h.sheet, h.rule)
	default:
		h.parent.changed()
	}
}

// spliced tells the cascade that one of the rules in h has come or gone.
func (h *ruleHolder) spliced(at int, removed, inserted *syntax.Rule) {
	if styles := css.Of(h.r.doc); styles != nil && h.rule == nil {
		styles.RulesSpliced(h.sheet, at, removed, inserted)
	} else {
		h.changed()
	}
}

func (h *ruleHolder) length() int { return len(h.contents().Rules) }

func (h *ruleHolder) ruleAt(i int) Value {
	rule := h.contents().Rules[i]
	if h.children == nil {
		h.children = map[*syntax.Rule]*ruleHolder{}
	}
	if h.children[rule] == nil {
		h.children[rule] = &ruleHolder{sheet: h.sheet, rule: rule, parent: h}
		h.r.wrap(h.children[rule].kind().class, h.children[rule])
	}
	return h.children[rule].object
}

type ruleList struct{ *ruleHolder }

func (l ruleList) item(i int) Value                  { return l.ruleAt(i) }
func (ruleList) bindTo(*goja.Object, *realm)         {}
func (r *realm) defineCSSRuleList(c class[ruleList]) { listLike(c, false) }

type ruleKind struct {
	at, class string
	code      int
}

var ruleKinds = [...]ruleKind{{"", "CSSStyleRule", 1}, {"import", "CSSImportRule", 3}, {"media", "CSSMediaRule", 4},
	{"font-face", "CSSFontFaceRule", 5}, {"keyframes", "CSSKeyframesRule", 7}, {"supports", "CSSSupportsRule", 12},
	{"layer", "CSSLayerBlockRule", 0}, {"container", "CSSContainerRule", 0}}

func (h *ruleHolder) kind() ruleKind {
	if strings.HasSuffix(h.parent.contents().At, "keyframes") {
		return ruleKind{class: "CSSKeyframeRule", code: 8}
	}
	for _, kind := range ruleKinds {
		if kind.at == strings.TrimPrefix(h.rule.At, "-webkit-") {
			return kind
		}
	}
	return ruleKind{class: "CSSRule"}
}

func ruleText(rule *syntax.Rule) string {
	head := infra.Trim(either(rule.At != "", "@"+rule.At+" ", "") + rule.Prelude)
	if !rule.HasBlock {
		return head + ";"
	}
	parts := []string{head, "{"}
	for _, d := range rule.Declarations {
		parts = append(parts, d.Name+": "+d.Value+either(d.Important, " !important;", ";"))
	}
	for _, inner := range rule.Rules {
		parts = append(parts, ruleText(inner))
	}
	if head == "" {
		return strings.Join(parts[2:], " ")
	}
	return strings.Join(append(parts, "}"), " ")
}

func (h *ruleHolder) insert(text string, at int) {
	r, holder, parsed := h.r, h.contents(), syntax.ParseSheet(text)
	if at > len(holder.Rules) {
		r.throw("IndexSizeError", "the index %d is past the last rule", at)
	}
	if len(parsed) != 1 {
		r.throw("SyntaxError", "the text is not one rule")
	}
	if parsed[0].At == "" && h.rule == nil {
		_, err := selector.Parse(parsed[0].Prelude)
		r.check(err)
	}
	holder.Rules = slices.Insert(holder.Rules, at, parsed[0])
	h.spliced(at, nil, parsed[0])
}

func (r *realm) defineRuleContainer(c class[*ruleHolder]) {
	c.attribute("cssRules", func(h *ruleHolder) Value {
		if h.contents(); h.list == nil {
			h.list = r.wrap("CSSRuleList", ruleList{h})
		}
		return h.list
	}, nil)
	c.method("insertRule", 1, func(h *ruleHolder, a args) Value { h.insert(a.str(0), a.uint(1)); return integer(a.uint(1)) })
	c.action("deleteRule", 1, func(h *ruleHolder, a args) {
		if a.uint(0) >= h.length() {
			r.throw("IndexSizeError", "there is no rule %d", a.uint(0))
		}
		holder, at := h.contents(), a.uint(0)
		removed := holder.Rules[at]
		holder.Rules = slices.Delete(holder.Rules, at, at+1)
		h.spliced(at, removed, nil)
	})
}

func (r *realm) defineMediaAttribute(c class[*ruleHolder], text func(*ruleHolder) *string) {
	get := func(h *ruleHolder) Value { return r.wrap("MediaList", &mediaList{text(h), h}) }
	c.attribute("media", get, forwards(r, get, "mediaText"))
}

type mediaList struct {
	text   *string
	holder *ruleHolder
}

func (l *mediaList) queries() []string {
	return strings.FieldsFunc(*l.text, func(c rune) bool { return c == ',' })
}
func (l *mediaList) length() int      { return len(l.queries()) }
func (l *mediaList) item(i int) Value { return str(infra.Trim(l.queries()[i])) }

func (l *mediaList) without(query string) (rest []string) {
	for _, other := range l.queries() {
		other = infra.Trim(other)
		if infra.Lower(other) != infra.Lower(query) {
			rest = append(rest, other)
		}
	}
	return rest
}

func (l *mediaList) set(queries []string) {
	*l.text = strings.Join(queries, ", ")
	l.holder.changed()
}

func (r *realm) defineMediaList(c class[*mediaList]) {
	listLike(c, false)
	c.textOrEmpty("mediaText", func(l *mediaList) string { return *l.text }, func(l *mediaList, text string) { *l.text = text; l.holder.changed() })
	c.method("toString", 0, func(l *mediaList, _ args) Value { return str(*l.text) })
	c.action("appendMedium", 1, func(l *mediaList, a args) {
		query := infra.Trim(a.str(0))
		if rest := l.without(query); len(rest) == l.length() && query != "" && !strings.Contains(query, ",") {
			l.set(append(rest, query))
		}
	})
	c.action("deleteMedium", 1, func(l *mediaList, a args) {
		rest := l.without(infra.Trim(a.str(0)))
		if len(rest) == l.length() {
			r.throw("NotFoundError", "the list has no medium '%s'", a.str(0))
		}
		l.set(rest)
	})
}

func (r *realm) defineStyleSheet(c class[*ruleHolder]) {
	c.fixed("type", str("text/css"))
	c.attribute("href", func(h *ruleHolder) Value { return strOrNull(h.sheet.URL) }, nil)
	c.node("ownerNode", func(h *ruleHolder) *dom.Node { return h.sheet.Owner })
	c.attribute("parentStyleSheet", func(h *ruleHolder) Value { return r.sheetObject(h.sheet.Parent) }, nil)
	c.flag("disabled", func(h *ruleHolder) bool { return h.sheet.Disabled }, func(h *ruleHolder, on bool) { h.sheet.Disabled = on; h.changed() })
	r.defineMediaAttribute(c, func(h *ruleHolder) *string { return &h.sheet.Media })
}

func (r *realm) defineCSSStyleSheet(c class[*ruleHolder]) {
	c.constructor(0, func(a args) *ruleHolder {
		sheet := css.NewSheet(r.doc.BaseURL())
		sheet.Media, sheet.Disabled = a.options(0).strOr("media", ""), a.options(0).bool("disabled")
		return r.holdSheet(sheet)
	})
	r.defineRuleContainer(c)
	c.alias("removeRule", "deleteRule")
	c.attribute("rules", func(h *ruleHolder) Value { return h.object.Get("cssRules") }, nil)
	c.method("addRule", 0, func(h *ruleHolder, a args) Value {
		h.insert(a.str(0)+"{"+a.str(1)+"}", toUint32(str(a.strOr(2, strconv.Itoa(h.length())))))
		return integer(-1)
	})
	replace := func(h *ruleHolder, a args) {
		if h.sheet.Owner != nil || h.sheet.Parent != nil {
			r.throw("NotAllowedError", "only a constructed sheet can be replaced")
		}
		h.contents().Rules, h.children = syntax.ParseSheet(a.str(0)), nil
		h.changed()
	}
	c.action("replaceSync", 1, replace)
	c.async("replace", 1, func(h *ruleHolder, a args) Value { replace(h, a); return h.object })
}

func (r *realm) defineCSSRule(c class[*ruleHolder]) {
	c.constants(1, "STYLE_RULE CHARSET_RULE IMPORT_RULE MEDIA_RULE FONT_FACE_RULE PAGE_RULE KEYFRAMES_RULE KEYFRAME_RULE MARGIN_RULE NAMESPACE_RULE")
	c.constant("SUPPORTS_RULE", 12)
	c.integer("type", func(h *ruleHolder) int { return h.kind().code }, nil)
	c.text("cssText", func(h *ruleHolder) string { return ruleText(h.rule) }, nil)
	c.attribute("parentStyleSheet", func(h *ruleHolder) Value { return r.sheetObject(h.sheet) }, nil)
	c.attribute("parentRule", func(h *ruleHolder) Value {
		if h.parent.rule == nil {
			return null
		}
		return h.parent.object
	}, nil)
}

// defineRuleKind defines the members of one kind of rule.
func (r *realm) defineRuleKind(c class[*ruleHolder]) {
	prelude := func(name string) {
		c.text(name, func(h *ruleHolder) string { return h.rule.Prelude }, func(h *ruleHolder, text string) { h.rule.Prelude = text; h.changed() })
	}
	switch c.definition.name {
	case "CSSStyleRule", "CSSKeyframeRule", "CSSFontFaceRule":
		prelude(either(c.definition.name == "CSSKeyframeRule", "keyText", "selectorText"))
		c.attribute("style", r.ruleStyle, forwards(r, r.ruleStyle, "cssText"))
	case "CSSConditionRule":
		prelude("conditionText")
	case "CSSKeyframesRule", "CSSLayerBlockRule":
		prelude("name")
	case "CSSMediaRule":
		r.defineMediaAttribute(c, func(h *ruleHolder) *string { return &h.rule.Prelude })
	case "CSSImportRule":
		c.text("href", func(h *ruleHolder) string { wanted, _ := css.ParseImport(h.rule); return wanted.Ref }, nil)
		c.attribute("styleSheet", func(h *ruleHolder) Value { return r.sheetObject(h.sheet.Imports[h.rule]) }, nil)
	}
}

func (r *realm) ruleStyle(h *ruleHolder) Value {
	return r.wrap("CSSStyleDeclaration", &declarationBlock{r: r, rule: h.object,
		read: func() longhands { return expandAll(h.rule.Declarations) },
		write: func(l longhands) {
			h.rule.Declarations = syntax.ParseDeclarations(l.String())
			h.changed()
		}})
}

func sheetOf(owner *dom.Node) *css.Sheet {
	if styles := css.Of(owner.Doc); styles != nil {
		return styles.SheetOf(owner)
	}
	return nil
}

func (r *realm) defineSheetOwner(c nodes) {
	c.attribute("sheet", func(n *dom.Node) Value { return r.sheetObject(sheetOf(n)) }, nil)
	if c.definition.name == "HTMLLinkElement" {
		return
	}
	c.flag("disabled", func(n *dom.Node) bool { return sheetOf(n) != nil && sheetOf(n).Disabled }, func(n *dom.Node, on bool) {
		if sheet := sheetOf(n); sheet != nil {
			sheet.Disabled = on
			css.Of(n.Doc).SheetsChanged()
		}
	})
}

// adoptedSheets is an array whose changes reach the cascade.
type adoptedSheets struct {
	r    *realm
	root *dom.Node
}

func (a adoptedSheets) Len() int { return len(a.root.AdoptedSheets()) }

func (a adoptedSheets) Get(i int) Value {
	if i < 0 || i >= a.Len() {
		return nil
	}
	return a.r.sheetObject(css.Adopted(a.root)[i])
}

func (a adoptedSheets) Set(i int, value Value) bool {
	sheets := css.Adopted(a.root)
	if i < 0 || i > len(sheets) {
		return false
	}
	// Splice and pop clear a place before they shorten the array.
	if value != undefined {
		css.Adopt(a.root, slices.Replace(sheets, i, min(i+1, len(sheets)), a.r.expectSheet(value)))
	}
	return true
}

func (a adoptedSheets) SetLen(length int) bool {
	css.Adopt(a.root, css.Adopted(a.root)[:min(length, a.Len())])
	return length <= a.Len()
}

func (r *realm) expectSheet(value Value) *css.Sheet {
	return expect[*ruleHolder](r, value, "CSSStyleSheet").sheet
}

func (r *realm) defineSheetLists(c nodes) {
	c.attribute("styleSheets", r.part("styleSheets", func(root *dom.Node) *goja.Object {
		return r.wrap("StyleSheetList", &valueList{func() (sheets []Value) {
			if styles := css.Of(root.Doc); styles != nil {
				for _, sheet := range styles.Sheets(root) {
					sheets = append(sheets, r.sheetObject(sheet))
				}
			}
			return sheets
		}})
	}), nil)
	c.attribute("adoptedStyleSheets", r.part("adopted", func(root *dom.Node) *goja.Object { return r.vm.NewDynamicArray(adoptedSheets{r, root}) }),
		func(root *dom.Node, value Value) { css.Adopt(root, sequence(r, value, r.expectSheet)) })
}
