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
	"h5i.dev/h5i/engine/internal/style"
)

// longhand is a declaration, and the shorthand that made it, so that it can be written back as one.
type longhand struct {
	syntax.Declaration
	from string
}

type longhands []longhand

func (l longhands) index(name string) int {
	return slices.IndexFunc(l, func(d longhand) bool { return d.Name == name })
}

func (l longhands) with(d syntax.Declaration) (longhands, bool) {
	expanded, ok := []syntax.Declaration{d}, true
	if !syntax.IsCustom(d.Name) {
		expanded, ok = cssvalue.Expand(d.Name, d.Value)
	}
	if !ok {
		return l, false
	}
	if len(expanded) == 1 && len(cssvalue.Longhands(d.Name)) > 0 {
		l = l.without(d.Name) // its value has a var(), and stays whole
	}
	for _, part := range expanded {
		part.Important = d.Important
		if i := l.index(part.Name); i >= 0 {
			l[i] = longhand{part, d.Name}
		} else {
			l = append(l, longhand{part, d.Name})
		}
	}
	return l, true
}

func (l longhands) without(name string) longhands {
	parts := cssvalue.Longhands(name)
	return slices.DeleteFunc(l, func(d longhand) bool { return d.Name == name || slices.Contains(parts, d.Name) })
}

func expandAll(declarations []syntax.Declaration) (l longhands) {
	for _, d := range declarations {
		l, _ = l.with(d)
	}
	return l
}

func (l longhands) value(name string) string {
	if i := l.index(name); i >= 0 {
		return l[i].Value
	}
	parts := cssvalue.Longhands(name)
	if len(parts) == 0 || slices.ContainsFunc(parts, func(part string) bool { return l.index(part) < 0 }) {
		return ""
	}
	return cssvalue.Collapse(name, l.value)
}

func (l longhands) String() string {
	var written, covered, shorthands []string
	for _, d := range l {
		if d.from != d.Name && !slices.Contains(shorthands, d.from) {
			shorthands = append(shorthands, d.from)
		}
	}
	for _, d := range l {
		if slices.Contains(covered, d.Name) {
			continue
		}
		for _, name := range shorthands {
			if whole := l.joined(d, name); whole != "" {
				d.Name, d.Value = name, whole
				covered = append(covered, cssvalue.Longhands(name)...)
				break
			}
		}
		written = append(written, d.Name+": "+d.Value+either(d.Important, " !important;", ";"))
	}
	return strings.Join(written, " ")
}

// joined returns the value of a shorthand that can stand for d and its fellows, or "".
func (l longhands) joined(d longhand, shorthand string) string {
	parts := cssvalue.Longhands(shorthand)
	differs := func(other longhand) bool { return other.Important != d.Important && slices.Contains(parts, other.Name) }
	if !slices.Contains(parts, d.Name) || slices.ContainsFunc(l, differs) {
		return ""
	}
	return l.value(shorthand)
}

// declarationBlock is a CSSStyleDeclaration: of an attribute or a rule, or computed.
type declarationBlock struct {
	r        *realm
	read     func() longhands
	write    func(longhands)
	computed func(name string) string
	rule     Value
}

func (r *realm) inlineStyle(n *dom.Node) *goja.Object {
	var text string
	var parsed longhands
	return r.wrap("CSSStyleDeclaration", &declarationBlock{r: r,
		read: func() longhands {
			if now := n.Attr("style"); now != text {
				text, parsed = now, expandAll(syntax.ParseDeclarations(now))
			}
			return parsed
		},
		write: func(l longhands) {
			if text, parsed = l.String(), l; text != n.Attr("style") {
				n.SetAttr("style", text)
			}
		}})
}

func (r *realm) computedStyle(n *dom.Node, pseudoText string) Value {
	pseudo := style.Pseudo(max(0, slices.Index([]string{"", "before", "after", "marker", "placeholder", "backdrop"}, strings.TrimLeft(infra.Lower(pseudoText), ":")))) //nolint:gosec // a short list
	var names longhands
	return r.wrap("CSSStyleDeclaration", &declarationBlock{r: r,
		computed: func(name string) string { return layout.Of(n.Doc).ComputedValue(n, pseudo, name) },
		read: func() longhands {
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
func propertyFor(member string) string {
	name := kebabCase(strings.Replace(member, "cssFloat", "float", 1))
	if strings.HasPrefix(name, "webkit-") {
		name = "-" + name
	}
	return either(css.IsProperty(name), cssvalue.CanonicalName(name), "")
}

func (b *declarationBlock) get(name string) string {
	if b.computed != nil {
		return b.computed(name)
	}
	return b.read().value(name)
}

func (b *declarationBlock) store(l longhands) {
	if b.computed != nil {
		b.r.throw("NoModificationAllowedError", "a computed style cannot be changed")
	}
	b.write(l)
}

func (b *declarationBlock) set(name, value string, important bool) {
	// Parsed as a declaration, so that a value cannot bring others in with it.
	parsed := syntax.ParseDeclarations(syntax.EscapeIdent(name) + ":" + value)
	if value == "" {
		b.store(slices.Clone(b.read()).without(name))
	} else if len(parsed) == 1 && !parsed[0].Important {
		if l, ok := slices.Clone(b.read()).with(syntax.Declaration{Name: name, Value: parsed[0].Value, Important: important}); ok {
			b.store(l)
		}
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
	if name := propertyFor(member); name != "" {
		return str(b.get(name))
	}
	return nil
}

func (b *declarationBlock) setNamed(member string, value Value) bool {
	name := propertyFor(member)
	if name != "" {
		b.set(name, nullToEmpty(value), false)
	}
	return name != ""
}

func (r *realm) defineCSSStyleDeclaration(c class[*declarationBlock]) {
	listLike(c, false)
	c.attribute("parentRule", func(b *declarationBlock) Value { return orNull(b.rule) }, nil)
	c.textOrEmpty("cssText", func(b *declarationBlock) string {
		if b.computed != nil {
			return ""
		}
		return b.read().String()
	}, func(b *declarationBlock, text string) { b.store(expandAll(syntax.ParseDeclarations(text))) })
	c.method("getPropertyValue", 1, func(b *declarationBlock, a args) Value { return str(b.get(normalProperty(a.str(0)))) })
	c.method("getPropertyPriority", 1, func(b *declarationBlock, a args) Value {
		name := normalProperty(a.str(0))
		return str(either(slices.ContainsFunc(b.read(), func(d longhand) bool { return d.Important && (d.Name == name || d.from == name) }), "important", ""))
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
		return r.record(
			field{"escape", r.function("escape", 1, func(_ Value, a args) Value { return str(syntax.EscapeIdent(a.str(0))) })},
			field{"supports", r.function("supports", 1, func(_ Value, a args) Value {
				if len(a) > 1 {
					_, valid := longhands{}.with(syntax.Declaration{Name: normalProperty(a.str(0)), Value: a.str(1)})
					return boolean(valid && css.SupportsValue(normalProperty(a.str(0)), a.str(1)))
				}
				return boolean(css.Supports("(" + a.str(0) + ")"))
			})})
	})
}
