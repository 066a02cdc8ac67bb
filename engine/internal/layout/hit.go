package layout

import (
	"slices"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/style"
)

// ElementsAt returns the elements at a point of the viewport, topmost first. It does not look into frames.
func (v *View) ElementsAt(x, y float64) (elements []*dom.Node) {
	if root := v.Root(); root == nil || !root.Contains(x, y) {
		return nil
	}
	seen := map[*dom.Node]bool{}
	for _, element := range elementsAt(v.StepsIn(Rect{X: x, Y: y}), geom.Point{X: x, Y: y}) {
		if !seen[element] && !element.IsInert() {
			elements = append(elements, element)
			seen[element] = true
		}
	}
	if root := v.doc.Root(); root != nil && !seen[root] {
		elements = append(elements, root)
	}
	return elements
}

// elementsAt reads steps backwards. An element comes once for each of its steps that is at the point.
func elementsAt(steps []Step, p geom.Point) (elements []*dom.Node) {
	for _, step := range slices.Backward(steps) {
		b := step.Box
		if step.Action == Content && b.Kind == Replaced && b.Node.IsSVG("svg") {
			elements = append(elements, b.shapesAt(p)...)
		}
		if (step.Action == Background || step.Action == Content) && b.isAt(p) && b.Element().IsElement() {
			elements = append(elements, b.Element())
		}
	}
	return elements
}

func (b *Box) isAt(p geom.Point) bool {
	inverse, ok := b.Matrix().Inverse()
	if !ok || b.Style.PointerEvents == "none" || b.Kind >= TableSection && b.Kind <= TableColumn {
		return false
	}
	x, y := inverse.Apply(p.X, p.Y)
	if b.Kind >= Inline {
		return slices.ContainsFunc(b.Fragments, func(f Fragment) bool { return f.Contains(x, y) }) && !b.IsClippedAt(p)
	}
	return b.bounds().Contains(x, y) && !b.isCutByCorner(x, y) && !b.IsClippedAt(p)
}

// IsClippedAt reports whether a clip of b, or of a box around it, cuts away a point of the viewport.
func (b *Box) IsClippedAt(p geom.Point) bool {
	for outer := b; outer != nil; outer = outer.Parent {
		if path := outer.ClipShape(); path != nil && !path.Shape(outer.Matrix(), false).Contains(p) {
			return true
		}
	}
	for clip := range b.allClips {
		if !clip.Box.Matrix().Covers(clip.Rect, p) {
			return true
		}
	}
	return false
}

func (b *Box) isCutByCorner(x, y float64) bool {
	inward := [4]point{{x, y}, {b.Width - x, y}, {b.Width - x, b.Height - y}, {x, b.Height - y}}
	for corner, r := range b.Radii(b.bounds()) {
		dx, dy := 1-inward[corner][0]/r[0], 1-inward[corner][1]/r[1]
		if dx > 0 && dy > 0 && dx*dx+dy*dy > 1 {
			return true
		}
	}
	return false
}

// TakesPointer reports whether pointer-events lets an element be hit. It lays nothing out.
func (v *View) TakesPointer(element *dom.Node) bool {
	if !v.refresh() {
		return false
	}
	s := v.styleOf(element, style.NoPseudo)
	return s == nil || s.PointerEvents != "none"
}

// MayHide reports whether a style on or around an element could put it where no pointer gets. It lays nothing out.
func (v *View) MayHide(element *dom.Node) bool {
	if !v.refresh() {
		return true
	}
	for n := element; n.IsElement(); n = n.FlatParent() {
		s := v.styleOf(n, style.NoPseudo)
		if s == nil || s.HasTransform() || s.ClipPath != "none" || s.Position == "absolute" || s.Position == "fixed" {
			return true
		}
		isShifted := slices.ContainsFunc(s.Margin[:], isFarBack) || s.Position == "relative" && slices.ContainsFunc(s.Inset[:], isFar)
		hasSize := s.Width.Kind == cssvalue.Fixed || s.Height.IsMeasure() || s.MaxWidth.IsMeasure() || s.MaxHeight.IsMeasure()
		isSqueezed := hasSize || n != element && v.isInTrack(n)
		if isShifted || isSqueezed && (s.OverflowX != "visible" || s.OverflowY != "visible") {
			return true
		}
	}
	return false
}

// isInTrack reports whether an element's parent, and not its content, may decide its size.
func (v *View) isInTrack(element *dom.Node) bool {
	parent := v.styleOf(element.FlatParent(), style.NoPseudo)
	return parent != nil && parent.Display != style.Block
}

// isFar is true of an offset that is more than the nudge of a gutter or a border.
func isFar(offset cssvalue.Length) bool {
	const nudge = 32
	return offset.IsMeasure() && (offset.Kind == cssvalue.Relative || max(offset.Px, -offset.Px) > nudge)
}

func isFarBack(margin cssvalue.Length) bool {
	return isFar(margin) && min(margin.Px, margin.Percent) < 0
}
