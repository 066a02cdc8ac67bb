package script

import (
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/css"
	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
)

// ruleHolder is a sheet or one of its rules.
type ruleHolder struct {
	platform
	sheet    *css.Sheet
	rule     *syntax.Rule // nil for the sheet itself
	parent   *ruleHolder
	children map[*syntax.Rule]*ruleHolder

	list, media, style *goja.Object
	isChecked          bool // the sheet's invalid rules have been dropped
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
	if h.rule != nil {
		return h.rule
	}
	// The cascade passes over an invalid rule without knowing it, and script must not see one.
	if !h.isChecked {
		h.isChecked = true
		if h.place().dropInvalid(h.sheet.Root()) {
			h.changed()
		}
	}
	return h.sheet.Root()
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

// insert is https://drafts.csswg.org/cssom/#insert-a-css-rule.
func (h *ruleHolder) insert(text string, at int) {
	r, holder, place := h.r, h.contents(), h.place()
	if at > len(holder.Rules) {
		r.throw("IndexSizeError", "the index %d is past the last rule", at)
	}
	parsed := syntax.ParseSheet(text)
	if len(parsed) == 0 && place.isNested {
		parsed = syntax.ParseSheet("&{" + text + "}")
		if len(parsed) == 1 && len(parsed[0].Declarations) > 0 {
			parsed[0].Prelude = ""
		} else {
			parsed = nil
		}
	}
	if len(parsed) != 1 || !place.admits(parsed[0]) {
		r.throw("SyntaxError", "the text is not one valid rule")
	}
	rule := parsed[0]
	isMisplaced := at > 0 && rankOf(holder.Rules[at-1]) > rankOf(rule) && !isLayerStatement(rule) ||
		at < len(holder.Rules) && rankOf(holder.Rules[at]) < rankOf(rule) && !isLayerStatement(holder.Rules[at])
	if isMisplaced || h.rule != nil && (rule.At == "import" || rule.At == "namespace") {
		r.throw("HierarchyRequestError", "@import rules come first in a sheet, and then @namespace rules")
	}
	h.expectNamespacesOpen(rule)
	place.inside(rule).dropInvalid(rule)
	holder.Rules = slices.Insert(holder.Rules, at, rule)
	h.spliced(at, nil, rule)
	if styles := css.Of(r.doc); styles != nil && rule.At == "import" {
		styles.Import(h.sheet, rule)
	}
}

func (h *ruleHolder) expectNamespacesOpen(rule *syntax.Rule) {
	if rule.At == "namespace" && slices.ContainsFunc(h.contents().Rules, func(other *syntax.Rule) bool { return other.HasBlock }) {
		h.r.throw("InvalidStateError", "namespaces cannot change once a sheet has other rules")
	}
}

func (h *ruleHolder) remove(at int) {
	holder := h.contents()
	if at >= len(holder.Rules) {
		h.r.throw("IndexSizeError", "there is no rule %d", at)
	}
	removed := holder.Rules[at]
	h.expectNamespacesOpen(removed)
	holder.Rules = slices.Delete(holder.Rules, at, at+1)
	delete(h.children, removed)
	h.spliced(at, removed, nil)
}

func (r *realm) defineRuleList(c class[*ruleHolder], name string) {
	c.attribute(name, func(h *ruleHolder) Value {
		if h.contents(); h.list == nil {
			h.list = r.wrap("CSSRuleList", ruleList{h})
		}
		return h.list
	}, nil)
}

func (r *realm) defineRuleContainer(c class[*ruleHolder]) {
	r.defineRuleList(c, "cssRules")
	c.method("insertRule", 1, func(h *ruleHolder, a args) Value { h.insert(a.str(0), a.uint(1)); return integer(a.uint(1)) })
	c.action("deleteRule", 1, func(h *ruleHolder, a args) { h.remove(a.uint(0)) })
}

func (r *realm) defineStyleSheet(c class[*ruleHolder]) {
	c.fixed("type", str("text/css"))
	c.attribute("href", func(h *ruleHolder) Value { return strOrNull(h.sheet.URL) }, nil)
	c.node("ownerNode", func(h *ruleHolder) *dom.Node {
		return either(h.sheet.Owner != nil && sheetOf(h.sheet.Owner) == h.sheet, h.sheet.Owner, nil)
	})
	c.attribute("title", func(h *ruleHolder) Value { return strOrNull(h.sheet.Title()) }, nil)
	c.attribute("parentStyleSheet", func(h *ruleHolder) Value {
		return r.sheetObject(either(h.ownerRule() != null, h.sheet.Parent, nil))
	}, nil)
	c.flag("disabled", func(h *ruleHolder) bool { return h.sheet.Disabled }, func(h *ruleHolder, on bool) { h.sheet.Disabled = on; h.changed() })
	r.defineMediaAttribute(c, func(h *ruleHolder) *string { return &h.sheet.Media })
}

func (r *realm) defineCSSStyleSheet(c class[*ruleHolder]) {
	c.constructor(0, func(a args) *ruleHolder {
		sheet := css.NewSheet(r.resolve(a.options(0).strOr("baseURL", r.doc.BaseURL()), "NotAllowedError"))
		sheet.Media, sheet.Disabled = a.options(0).strOr("media", ""), a.options(0).bool("disabled")
		return r.holdSheet(sheet)
	})
	r.defineRuleContainer(c)
	r.defineRuleList(c, "rules")
	c.action("removeRule", 0, func(h *ruleHolder, a args) { h.remove(a.uint(0)) })
	c.attribute("ownerRule", (*ruleHolder).ownerRule, nil)
	c.method("addRule", 0, func(h *ruleHolder, a args) Value {
		h.insert(a.str(0)+"{"+a.str(1)+"}", toUint32(str(a.strOr(2, strconv.Itoa(h.length())))))
		return integer(-1)
	})
	replace := func(h *ruleHolder, a args) {
		if !h.isConstructed() {
			r.throw("NotAllowedError", "only a constructed sheet can be replaced")
		}
		h.sheet.Root().Rules, h.children, h.isChecked = syntax.ParseSheet(a.str(0)), nil, false
		h.changed()
	}
	c.action("replaceSync", 1, replace)
	c.async("replace", 1, func(h *ruleHolder, a args) Value { replace(h, a); return h.object })
}

func (h *ruleHolder) isConstructed() bool { return h.sheet.Owner == nil && h.sheet.Parent == nil }

// ownerRule returns the @import rule that a sheet came by, or null.
func (h *ruleHolder) ownerRule() Value {
	if outer := h.sheet.Parent; outer != nil && !outer.Opaque {
		holder := expect[*ruleHolder](h.r, h.r.sheetObject(outer), "CSSStyleSheet")
		if i := slices.IndexFunc(holder.contents().Rules, func(rule *syntax.Rule) bool { return outer.Imports[rule] == h.sheet }); i >= 0 {
			return holder.ruleAt(i)
		}
	}
	return null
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
		css.Adopt(a.root, slices.Replace(sheets, i, min(i+1, len(sheets)), a.sheetOf(value)))
	}
	return true
}

func (a adoptedSheets) SetLen(length int) bool {
	css.Adopt(a.root, css.Adopted(a.root)[:min(length, a.Len())])
	return length <= a.Len()
}

func (a adoptedSheets) sheetOf(value Value) *css.Sheet {
	h := expect[*ruleHolder](a.r, value, "CSSStyleSheet")
	if !h.isConstructed() || h.r.doc != a.root.Doc && css.Of(a.root.Doc) != nil {
		a.r.throw("NotAllowedError", "only a sheet that was constructed in this document can be adopted")
	}
	return h.sheet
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
		func(root *dom.Node, value Value) { css.Adopt(root, sequence(r, value, adoptedSheets{r, root}.sheetOf)) })
}
