package script

import (
	"slices"
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/infra"
)

// longhand is a declaration, and the property that made it.
type longhand struct {
	syntax.Declaration
	from string
}

// longhands is https://drafts.csswg.org/cssom/#css-declaration-block.
type longhands []longhand

func (l longhands) index(name string) int {
	return slices.IndexFunc(l, func(d longhand) bool { return d.Name == name })
}

// expand returns what a declaration sets, which is nothing if it is invalid. Descriptors are taken as they are written.
func expand(d syntax.Declaration, descriptors string) (parts longhands) {
	if syntax.IsCustom(d.Name) || infra.HasToken(descriptors, d.Name) {
		return longhands{{d, d.Name}}
	}
	expanded, _ := cssvalue.Expand(d.Name, d.Value)
	for _, part := range expanded {
		part.Important = d.Important
		parts = append(parts, longhand{part, d.Name})
	}
	return parts
}

// competes reports whether one of two properties is logical and the other physical, so that their order may decide a value.
func competes(a, b string) bool {
	isLogical := func(name string) bool {
		return strings.Contains(name, "inline") || strings.Contains(name, "block") || strings.Contains(name, "-start-") || strings.Contains(name, "-end-")
	}
	return isLogical(a) != isLogical(b) && cssvalue.LogicalGroup(a) != "" && cssvalue.LogicalGroup(a) == cssvalue.LogicalGroup(b)
}

// with is https://drafts.csswg.org/cssom/#set-a-css-declaration.
func (l longhands) with(parts longhands) longhands {
	if len(parts) == 1 && len(cssvalue.Longhands(parts[0].Name)) > 0 {
		l = l.without(parts[0].Name) // its value has a var(), and stays whole
	}
	for _, part := range parts {
		switch i := l.index(part.Name); {
		case i < 0:
			l = append(l, part)
		case slices.ContainsFunc(l[i+1:], func(later longhand) bool { return competes(later.Name, part.Name) }):
			l = append(slices.Delete(l, i, i+1), part)
		default:
			l[i] = part
		}
	}
	return l
}

func (l longhands) without(name string) longhands {
	parts := cssvalue.Longhands(name)
	return slices.DeleteFunc(l, func(d longhand) bool {
		isUnderAll := name == "all" && !syntax.IsCustom(d.Name) && d.Name != "direction" && d.Name != "unicode-bidi"
		return d.Name == name || isUnderAll || slices.Contains(parts, d.Name)
	})
}

// expandAll keeps the declaration of each property that wins, in its place.
func expandAll(declarations []syntax.Declaration, descriptors string) (l longhands) {
	for _, d := range declarations {
		parts := slices.DeleteFunc(expand(d, descriptors), func(part longhand) bool {
			i := l.index(part.Name)
			return i >= 0 && l[i].Important && !part.Important
		})
		l = slices.DeleteFunc(l, func(old longhand) bool { return parts.index(old.Name) >= 0 }).with(parts)
	}
	return l
}

// hasAll reports whether some longhands are all there, and all important or all not.
func (l longhands) hasAll(names []string, important bool) bool {
	return len(names) > 0 && len(names) <= len(l) && !slices.ContainsFunc(names, func(name string) bool {
		i := l.index(name)
		return i < 0 || l[i].Important != important
	})
}

func (l longhands) isImportant(name string) bool {
	return l.hasAll([]string{name}, true) || l.hasAll(cssvalue.Longhands(name), true)
}

func (l longhands) value(name string) string {
	if i := l.index(name); i >= 0 {
		return l[i].Value
	}
	parts := cssvalue.Longhands(name)
	if !l.hasAll(parts, false) && !l.hasAll(parts, true) {
		return ""
	}
	whole := cssvalue.Collapse(name, l.value)
	if !slices.ContainsFunc(parts, func(part string) bool { return l[l.index(part)].from != name }) {
		return whole
	}
	// Longhands that were set apart may have values that the shorthand cannot say.
	again := expand(syntax.Declaration{Name: name, Value: whole}, "")
	isSame := len(again) > 0 && !slices.ContainsFunc(again, func(part longhand) bool { return part.Value != l.value(part.Name) })
	return either(isSame, whole, "")
}

// String is https://drafts.csswg.org/cssom/#serialize-a-css-declaration-block.
func (l longhands) String() string {
	var written, covered []string
	for i, d := range l {
		if slices.Contains(covered, d.Name) {
			continue
		}
		for _, name := range cssvalue.Shorthands(d.Name) {
			if whole := l[i:].joined(name, covered); whole != "" {
				d.Name, d.Value = name, whole
				covered = append(covered, cssvalue.Longhands(name)...)
				break
			}
		}
		written = append(written, either(syntax.IsCustom(d.Name), syntax.EscapeIdent(d.Name), d.Name)+": "+d.Value+either(d.Important, " !important;", ";"))
	}
	return strings.Join(written, " ")
}

// joined returns the value of a shorthand that can stand in the place of the first declaration, or "".
func (l longhands) joined(shorthand string, covered []string) string {
	parts := cssvalue.Longhands(shorthand)
	if !l.hasAll(parts, l[0].Important) {
		return ""
	}
	for _, part := range parts {
		isOvertaken := func(between longhand) bool { return competes(between.Name, part) }
		if slices.Contains(covered, part) || slices.ContainsFunc(l[:l.index(part)], isOvertaken) {
			return ""
		}
	}
	return l.value(shorthand)
}
