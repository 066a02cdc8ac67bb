package script

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/css"
	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/selector"
	"h5i.dev/h5i/engine/internal/style"
)

// declarationBlock is a CSSStyleDeclaration: of an attribute or a rule, or computed.
type declarationBlock struct {
	r        *realm
	read     func() longhands
	write    func(longhands)
	computed func(name string) string
	rule     Value

	descriptors string // the names that its rule takes beside properties
}

func (r *realm) inlineStyle(n *dom.Node) *goja.Object {
	var text string
	var parsed longhands
	return r.wrap("CSSStyleDeclaration", &declarationBlock{r: r,
		read: func() longhands {
			if now := n.Attr("style"); now != text {
				text, parsed = now, expandAll(syntax.ParseDeclarations(now), "")
			}
			return parsed
		},
		write: func(l longhands) {
			if text, parsed = l.String(), l; text != n.Attr("style") {
				n.SetAttr("style", text)
			}
		}})
}

// parsePseudo reads the second argument of getComputedStyle. It is false for what is no pseudo-element.
func parsePseudo(text string) (pseudo style.Pseudo, ok bool) {
	name := strings.TrimLeft(infra.Lower(text), ":")
	pseudo = map[string]style.Pseudo{"before": style.Before, "after": style.After, "marker": style.Marker,
		"placeholder": style.Placeholder, "backdrop": style.Backdrop}[name]
	if !strings.HasPrefix(text, ":") {
		return either(pseudo == style.Before || pseudo == style.After, pseudo, style.NoPseudo), true // as in Chromium
	}
	list, err := selector.Parse(text)
	return pseudo, err == nil && len(list) == 1 && list[0].Pseudo != ""
}

func (r *realm) computedStyle(n *dom.Node, pseudoText string) Value {
	pseudo, isValid := style.NoPseudo, true
	if pseudoText != "" {
		pseudo, isValid = parsePseudo(pseudoText)
	}
	var names longhands
	return r.wrap("CSSStyleDeclaration", &declarationBlock{r: r,
		computed: func(name string) string {
			if !isValid {
				return ""
			}
			return layout.Of(n.Doc).ComputedValue(n, pseudo, name)
		},
		read: func() longhands {
			if !isValid || layout.Of(n.Doc).Style(n, pseudo) == nil {
				return nil
			}
			if names == nil {
				for _, name := range cssvalue.Names() {
					names = append(names, longhand{Declaration: syntax.Declaration{Name: name}})
				}
			}
			return names
		}})
}

func normalProperty(name string) string {
	return either(syntax.IsCustom(name), name, cssvalue.CanonicalName(infra.Lower(name)))
}

// propertyFor returns the property behind a member such as backgroundColor, or "".
func propertyFor(member, descriptors string) string {
	name := kebabCase(strings.Replace(member, "cssFloat", "float", 1))
	if strings.HasPrefix(name, "webkit-") {
		name = "-" + name
	}
	if infra.HasToken(descriptors, name) {
		return name
	}
	return either(css.IsProperty(name), cssvalue.CanonicalName(name), "")
}

func (b *declarationBlock) get(name string) string {
	if b.computed != nil {
		return b.computed(name)
	}
	return b.read().value(name)
}

func (b *declarationBlock) expectWritable() {
	if b.computed != nil {
		b.r.throw("NoModificationAllowedError", "a computed style cannot be changed")
	}
}

func (b *declarationBlock) set(name, value string, important bool) {
	b.expectWritable()
	if value == "" {
		if rest := slices.Clone(b.read()).without(name); len(rest) < b.length() {
			b.write(rest)
		}
		return
	}
	// Parsed as a declaration, so that a value cannot bring others in with it.
	parsed := syntax.ParseDeclarations(syntax.EscapeIdent(name) + ":" + value)
	if len(parsed) != 1 || parsed[0].Important {
		return
	}
	if parts := expand(syntax.Declaration{Name: name, Value: parsed[0].Value, Important: important}, b.descriptors); parts != nil {
		b.write(slices.Clone(b.read()).with(parts))
	}
}

func (*declarationBlock) overridesBuiltIns()   {}
func (b *declarationBlock) length() int        { return len(b.read()) }
func (b *declarationBlock) item(i int) Value   { return str(b.read()[i].Name) }
func (b *declarationBlock) deleteNamed(string) {}

func (b *declarationBlock) names() (names []string) {
	for _, name := range css.Properties() {
		names = append(names, camelCase(strings.TrimPrefix(name, "-")))
	}
	return names
}

func (b *declarationBlock) namedItem(member string) Value {
	if name := propertyFor(member, b.descriptors); name != "" {
		return str(b.get(name))
	}
	return nil
}

func (b *declarationBlock) setNamed(member string, value Value) bool {
	name := propertyFor(member, b.descriptors)
	if name != "" {
		b.set(name, nullToEmpty(value), false)
	}
	return name != ""
}

func (r *realm) defineCSSStyleDeclaration(c class[*declarationBlock]) {
	listLike(c, false)
	c.method("item", 1, func(b *declarationBlock, a args) Value {
		if i := a.uint(0); i < b.length() {
			return b.item(i)
		}
		return str("")
	})
	c.textOrEmpty("cssFloat", func(b *declarationBlock) string { return b.get("float") }, func(b *declarationBlock, value string) {
		b.set("float", value, false)
	})
	c.attribute("parentRule", func(b *declarationBlock) Value { return orNull(b.rule) }, nil)
	c.textOrEmpty("cssText", func(b *declarationBlock) string {
		if b.computed != nil {
			return ""
		}
		return b.read().String()
	}, func(b *declarationBlock, text string) {
		b.expectWritable()
		b.write(expandAll(syntax.ParseDeclarations(text), b.descriptors))
	})
	c.method("getPropertyValue", 1, func(b *declarationBlock, a args) Value { return str(b.get(normalProperty(a.str(0)))) })
	c.method("getPropertyPriority", 1, func(b *declarationBlock, a args) Value {
		return str(either(b.read().isImportant(normalProperty(a.str(0))), "important", ""))
	})
	c.action("setProperty", 2, func(b *declarationBlock, a args) {
		if priority := infra.Lower(a.nullable(2)); priority == "" || priority == "important" {
			b.set(normalProperty(a.str(0)), nullToEmpty(a.at(1)), priority != "")
		}
	})
	c.method("removeProperty", 1, func(b *declarationBlock, a args) Value {
		name := normalProperty(a.str(0))
		defer b.set(name, "", false)
		return str(b.get(name))
	})
}

func (r *realm) defineStyleFunctions(c windows) {
	c.method("getComputedStyle", 1, func(w *realm, a args) Value { return w.computedStyle(w.expectElement(a.at(0)), a.nullable(1)) })
	c.method("matchMedia", 1, func(w *realm, a args) Value { return w.matchMedia(a.str(0)) })
	r.lazyGlobal("CSS", func() Value {
		namespace := r.record(
			field{"escape", r.function("escape", 1, func(_ Value, a args) Value { return str(syntax.EscapeIdent(a.str(0))) })},
			field{"supports", r.function("supports", 1, func(_ Value, a args) Value {
				if len(a) > 1 {
					valid := expand(syntax.Declaration{Name: normalProperty(a.str(0)), Value: a.str(1)}, "") != nil
					return boolean(valid && css.SupportsValue(normalProperty(a.str(0)), a.str(1)))
				}
				return boolean(css.Supports("(" + a.str(0) + ")"))
			})})
		ignore(namespace.DefineDataPropertySymbol(goja.SymToStringTag, str("CSS"), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		return namespace
	})
}
