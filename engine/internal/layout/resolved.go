package layout

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/style"
)

// ComputedValue returns https://drafts.csswg.org/cssom/#resolved-values, for a longhand, a shorthand or a
// custom property. It lays the page out only for a value that depends on geometry.
func (v *View) ComputedValue(element *dom.Node, pseudo style.Pseudo, name string) string {
	s := v.Style(element, pseudo)
	switch {
	case s == nil:
		return ""
	case csssyntax.IsCustom(name):
		value, _ := css.Of(v.doc).Variables(element, pseudo).Get(name)
		return value
	case cssvalue.Longhands(name) != nil:
		return cssvalue.Collapse(name, func(longhand string) string { return v.ComputedValue(element, pseudo, longhand) })
	}
	name = s.PhysicalName(name)
	computed := s.Value(name)
	if dependsOnLayout(s, name, computed) && element.IsRendered() {
		v.BoxOf(element)
		if b := v.boxOf(styled{element, pseudo}); b != nil {
			if used, ok := b.usedValue(name); ok {
				return used
			}
		}
	}
	switch {
	case name == "content" && computed == "" && (pseudo == style.Before || pseudo == style.After):
		return "none"
	case name == "content" && computed == "":
		return "normal"
	case name == "transform" && s.Transform != nil:
		return formatMatrix(matrixOf(s.Transform, point{}))
	case (name == "min-width" || name == "min-height") && computed == "auto" && s.AspectRatio.Width == 0 && !v.isItem(element):
		return "0px"
	case computed == "":
		return cssvalue.UnmodelledInitial(name)
	}
	return computed
}

func (v *View) isItem(element *dom.Node) bool {
	parent := v.styleOf(element.FlatParent(), style.NoPseudo)
	return parent != nil && (kindOf(parent.Display) == Flex || kindOf(parent.Display) == Grid) && element.IsRendered()
}

func sideNamed(name string) int {
	return slices.Index([]string{"top", "right", "bottom", "left"}, name)
}

func dependsOnLayout(s *cssvalue.Style, name, computed string) bool {
	switch name {
	case "width", "height", "transform-origin":
		return true
	case "grid-template-columns", "grid-template-rows":
		return kindOf(s.Display) == Grid
	case "top", "right", "bottom", "left":
		return s.Position != "static" && (computed != "auto" || s.Position != "sticky") && !strings.HasSuffix(computed, "px")
	case "transform":
		return strings.Contains(computed, "%")
	}
	return (strings.HasPrefix(name, "margin-") || strings.HasPrefix(name, "padding-")) && (computed == "auto" || strings.Contains(computed, "%"))
}

func (b *Box) usedValue(name string) (string, bool) {
	size := b.ContentRect()
	if b.Style.BoxSizing == "border-box" {
		size = b.bounds()
	}
	property, sideName, _ := strings.Cut(name, "-")
	switch side := sideNamed(sideName); {
	case name == "width":
		return cssvalue.Pixels(size.Width), b.Kind < Inline
	case name == "height":
		return cssvalue.Pixels(size.Height), b.Kind < Inline
	case property == "margin" && side >= 0:
		return cssvalue.Pixels(b.Margin[side]), true
	case property == "padding" && side >= 0:
		return cssvalue.Pixels(b.Padding[side]), true
	case name == "transform":
		return formatMatrix(matrixOf(b.Style.Transform, b.Size())), true
	case name == "transform-origin":
		return cssvalue.Pixels(b.Style.TransformOrigin[0].Resolve(b.Width)) + " " + cssvalue.Pixels(b.Style.TransformOrigin[1].Resolve(b.Height)), true
	case property == "grid" && b.grid != nil:
		var sizes []string
		for _, t := range b.grid.tracks[slices.Index([]string{"template-columns", "template-rows"}, sideName)] {
			sizes = append(sizes, cssvalue.Pixels(t.base))
		}
		return strings.Join(sizes, " "), sizes != nil
	case sideNamed(name) < 0:
		return "", false
	}
	if side := sideNamed(name); b.Style.Inset[side].IsMeasure() {
		return cssvalue.Pixels(b.Style.Inset[side].Resolve(b.insetBase()[1-side%2])), true
	}
	shift := b.relativeOffset()
	insets := Edges{shift[1], -shift[0], -shift[1], shift[0]}
	if b.isAbsolute {
		outer, own := b.containingRect(), b.Outset(b.Margin)
		insets = Edges{own.Y - outer.Y, outer.Right() - own.Right(), outer.Bottom() - own.Bottom(), own.X - outer.X}
	}
	return cssvalue.Pixels(insets[sideNamed(name)]), true
}

// insetBase returns the size that percentages in b's insets are of.
func (b *Box) insetBase() point {
	switch {
	case b.isAbsolute:
		return b.containingRect().Size()
	case b.Style.Position == "sticky" && b.scroller() != nil:
		return b.scroller().ContentRect().Size()
	case b.Parent.Kind == Grid:
		return b.static.Size()
	}
	return b.enclosingBlock().ContentRect().Size()
}

func formatMatrix(m Matrix) string {
	var numbers []string
	for _, number := range [...]float64{m.A, m.B, m.C, m.D, m.E, m.F} {
		numbers = append(numbers, cssvalue.FormatNumber(number))
	}
	return "matrix(" + strings.Join(numbers, ", ") + ")"
}
