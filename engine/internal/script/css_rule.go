package script

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/css"
	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/infra"
)

type rules = class[*ruleHolder]

func ruleInterfaces() map[string]func(members) {
	return map[string]func(members){
		"CSSRule":                                of((*realm).defineCSSRule),
		"CSSGroupingRule < CSSRule":              of((*realm).defineRuleContainer),
		"CSSStyleRule < CSSGroupingRule":         of((*realm).defineStyleRule),
		"CSSPageRule < CSSGroupingRule":          of((*realm).defineStyleRule),
		"CSSLayerBlockRule < CSSGroupingRule":    of((*realm).defineNamedRule),
		"CSSScopeRule < CSSGroupingRule":         of((*realm).defineScopeRule),
		"CSSStartingStyleRule < CSSGroupingRule": nil,
		"CSSConditionRule < CSSGroupingRule":     of((*realm).defineConditionRule),
		"CSSMediaRule < CSSConditionRule":        of((*realm).defineMediaRule),
		"CSSSupportsRule < CSSConditionRule":     nil,
		"CSSContainerRule < CSSConditionRule":    of((*realm).defineContainerRule),
		"CSSImportRule < CSSRule":                of((*realm).defineImportRule),
		"CSSNamespaceRule < CSSRule":             of((*realm).defineNamespaceRule),
		"CSSLayerStatementRule < CSSRule":        of((*realm).defineLayerStatement),
		"CSSFontFaceRule < CSSRule":              of((*realm).defineRuleStyle),
		"CSSNestedDeclarations < CSSRule":        of((*realm).defineRuleStyle),
		"CSSPropertyRule < CSSRule":              of((*realm).definePropertyRule),
		"CSSCounterStyleRule < CSSRule":          of((*realm).defineCounterStyleRule),
		"CSSKeyframesRule < CSSRule":             of((*realm).defineKeyframesRule),
		"CSSKeyframeRule < CSSRule":              of((*realm).defineKeyframeRule),
	}
}

type ruleKind struct {
	at, class string
	code      int
}

var ruleKinds = [...]ruleKind{
	{"", "CSSStyleRule", 1}, {"import", "CSSImportRule", 3}, {"media", "CSSMediaRule", 4}, {"font-face", "CSSFontFaceRule", 5},
	{"page", "CSSPageRule", 6}, {"keyframes", "CSSKeyframesRule", 7}, {"namespace", "CSSNamespaceRule", 10},
	{"counter-style", "CSSCounterStyleRule", 11}, {"supports", "CSSSupportsRule", 12}, {"font-feature-values", "CSSRule", 14},
	{"layer", "CSSLayerBlockRule", 0}, {"container", "CSSContainerRule", 0}, {"scope", "CSSScopeRule", 0},
	{"starting-style", "CSSStartingStyleRule", 0}, {"property", "CSSPropertyRule", 0}, {"view-transition", "CSSRule", 0},
	{"font-palette-values", "CSSRule", 0}, {"position-try", "CSSRule", 0}, {"function", "CSSRule", 0},
}

// kindOf has no class for an unknown at-rule.
func (p rulePlace) kindOf(rule *syntax.Rule) ruleKind {
	switch {
	case p.at == "keyframes":
		return ruleKind{class: "CSSKeyframeRule", code: 8}
	case p.at == "page" || p.at == "font-feature-values":
		return ruleKind{class: "CSSRule", code: either(p.at == "page", 9, 0)}
	case rule.At == "" && rule.Prelude == "":
		return ruleKind{class: "CSSNestedDeclarations"}
	case isLayerStatement(rule):
		return ruleKind{class: "CSSLayerStatementRule"}
	}
	for _, kind := range ruleKinds {
		if kind.at == unprefixed(rule.At) {
			return kind
		}
	}
	return ruleKind{}
}

func (h *ruleHolder) kind() ruleKind  { return h.parent.place().kindOf(h.rule) }
func (h *ruleHolder) prelude() string { return h.parent.place().preludeOf(h.rule) }

// setPrelude reports whether the text is valid, and changes nothing if not.
func (h *ruleHolder) setPrelude(text string) bool {
	text = infra.Trim(text)
	if text == "" && h.rule.At == "" || !h.parent.place().admits(&syntax.Rule{At: h.rule.At, Prelude: text, HasBlock: true}) {
		return false
	}
	h.rule.Prelude = text
	h.changed()
	return true
}

// isAttached is false once a rule has been deleted.
func (h *ruleHolder) isAttached() bool { return h.parent.children[h.rule] == h }

func (r *realm) defineCSSRule(c rules) {
	c.constants(1, "STYLE_RULE CHARSET_RULE IMPORT_RULE MEDIA_RULE FONT_FACE_RULE PAGE_RULE KEYFRAMES_RULE KEYFRAME_RULE MARGIN_RULE "+
		"NAMESPACE_RULE COUNTER_STYLE_RULE SUPPORTS_RULE")
	c.constant("FONT_FEATURE_VALUES_RULE", 14)
	c.integer("type", func(h *ruleHolder) int { return h.kind().code }, nil)
	// The standard has setting it do nothing.
	c.text("cssText", func(h *ruleHolder) string { return h.parent.place().textOf(h.rule) }, func(*ruleHolder, string) {})
	c.attribute("parentStyleSheet", func(h *ruleHolder) Value { return r.sheetObject(either(h.isAttached(), h.sheet, nil)) }, nil)
	c.attribute("parentRule", func(h *ruleHolder) Value {
		if h.parent.rule == nil || !h.isAttached() {
			return null
		}
		return h.parent.object
	}, nil)
}

func (r *realm) defineRuleStyle(c rules) {
	get := func(h *ruleHolder) Value {
		if h.style == nil {
			h.style = r.wrap("CSSStyleDeclaration", &declarationBlock{r: r, rule: h.object, descriptors: descriptorsOf(h.rule),
				read: func() longhands { return declarationsOf(h.rule) },
				write: func(l longhands) {
					h.rule.Declarations = syntax.ParseDeclarations(l.String())
					h.changed()
				}})
		}
		return h.style
	}
	c.attribute("style", get, forwards(r, get, "cssText"))
}

func (r *realm) defineStyleRule(c rules) {
	c.text("selectorText", (*ruleHolder).prelude, func(h *ruleHolder, text string) { h.setPrelude(text) })
	r.defineRuleStyle(c)
}

func (r *realm) defineConditionRule(c rules) { c.text("conditionText", (*ruleHolder).prelude, nil) }
func (r *realm) defineNamedRule(c rules)     { c.text("name", (*ruleHolder).prelude, nil) }

func (r *realm) defineMediaRule(c rules) {
	r.defineMediaAttribute(c, func(h *ruleHolder) *string { return &h.rule.Prelude })
}

func (r *realm) defineContainerRule(c rules) {
	name := func(h *ruleHolder) string {
		if words := syntax.Parse(h.rule.Prelude); len(words) > 0 && words[0].Kind == syntax.Ident && !words[0].IsKeyword("not") {
			return words[0].Source
		}
		return ""
	}
	c.text("containerName", name, nil)
	c.text("containerQuery", func(h *ruleHolder) string { return infra.Trim(strings.TrimPrefix(h.rule.Prelude, name(h))) }, nil)
}

func (r *realm) defineScopeRule(c rules) {
	for _, name := range [...]string{"start", "end"} {
		c.attribute(name, func(h *ruleHolder) Value {
			words := syntax.Words(syntax.Parse(h.rule.Prelude))
			for i, word := range words {
				if word.IsBlock("(") && (i == 0) == (name == "start") {
					return str(h.place().selectorOptions(false).Serialize(syntax.Join(word.Inside)))
				}
			}
			return null
		}, nil)
	}
}

func (r *realm) defineLayerStatement(c rules) {
	c.attribute("nameList", func(h *ruleHolder) Value { return arrayOf(r, layerNames(h.rule), str) }, nil)
}

func (r *realm) defineNamespaceRule(c rules) {
	c.text("prefix", func(h *ruleHolder) string { return namespacePrefix(h.rule) }, nil)
	c.text("namespaceURI", func(h *ruleHolder) string { return css.Namespaces([]*syntax.Rule{h.rule})[namespacePrefix(h.rule)] }, nil)
}

func (r *realm) defineImportRule(c rules) {
	part := func(name string, get func(css.Import) Value) {
		c.attribute(name, func(h *ruleHolder) Value {
			wanted, _ := css.ParseImport(h.rule) // it was admitted
			return get(wanted)
		}, nil)
	}
	part("href", func(wanted css.Import) Value { return str(wanted.Ref) })
	part("layerName", func(wanted css.Import) Value { return optional(wanted.Layer, wanted.Layered) })
	part("supportsText", func(wanted css.Import) Value {
		return strOrNull(strings.TrimSuffix(strings.TrimPrefix(wanted.Supports, "("), ")"))
	})
	c.attribute("styleSheet", func(h *ruleHolder) Value { return r.sheetObject(h.sheet.Imports[h.rule]) }, nil)
	r.defineMediaAttribute(c, func(h *ruleHolder) *string {
		if imported := h.sheet.Imports[h.rule]; imported != nil {
			return &imported.Media
		}
		wanted, _ := css.ParseImport(h.rule)
		return &wanted.Media
	})
}

func (h *ruleHolder) descriptor(name string) string { return declarationsOf(h.rule).value(name) }

func (r *realm) definePropertyRule(c rules) {
	r.defineNamedRule(c)
	c.text("syntax", func(h *ruleHolder) string { return strings.Trim(h.descriptor("syntax"), `"'`) }, nil)
	c.flag("inherits", func(h *ruleHolder) bool { return infra.EqualFold(h.descriptor("inherits"), "true") }, nil)
	c.attribute("initialValue", func(h *ruleHolder) Value { return strOrNull(h.descriptor("initial-value")) }, nil)
}

func (r *realm) defineCounterStyleRule(c rules) {
	r.defineNamedRule(c)
	for name := range strings.FieldsSeq(counterDescriptors) {
		c.text(camelCase(name), func(h *ruleHolder) string { return h.descriptor(name) }, nil)
	}
}

func (r *realm) defineKeyframeRule(c rules) {
	c.text("keyText", (*ruleHolder).prelude, func(h *ruleHolder, text string) {
		if !h.setPrelude(text) {
			r.throw("SyntaxError", "'%s' is not a list of percentages", text)
		}
	})
	r.defineRuleStyle(c)
}

// findKeyframe returns the index of the last one with some offsets, or -1.
func (h *ruleHolder) findKeyframe(keys string) int {
	for i, rule := range slices.Backward(h.rule.Rules) {
		if keyText(rule.Prelude) == keyText(keys) {
			return i
		}
	}
	return -1
}

func (r *realm) defineKeyframesRule(c rules) {
	c.text("name", func(h *ruleHolder) string {
		if words := syntax.Parse(h.rule.Prelude); len(words) > 0 {
			return words[0].Text
		}
		return ""
	}, func(h *ruleHolder, name string) {
		isReserved := css.IsWideKeyword(infra.Lower(name)) || infra.EqualFold(name, "none")
		h.setPrelude(either(isReserved, syntax.Quote(name), syntax.EscapeIdent(name)))
	})
	r.defineRuleList(c, "cssRules")
	c.integer("length", (*ruleHolder).length, nil)
	c.action("appendRule", 1, func(h *ruleHolder, a args) {
		if parsed := syntax.ParseSheet(a.str(0)); len(parsed) == 1 && h.place().admits(parsed[0]) {
			h.insert(a.str(0), h.length())
		}
	})
	c.action("deleteRule", 1, func(h *ruleHolder, a args) {
		if i := h.findKeyframe(a.str(0)); i >= 0 {
			h.remove(i)
		}
	})
	c.method("findRule", 1, func(h *ruleHolder, a args) Value {
		if i := h.findKeyframe(a.str(0)); i >= 0 {
			return h.ruleAt(i)
		}
		return null
	})
}
