package layout

import (
	"slices"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/geom"
)

// ElementsAt returns the elements at a point of the viewport, topmost first. It does not look into frames.
func (v *View) ElementsAt(x, y float64) (elements []*dom.Node) {
	if root := v.Root(); root == nil || !root.Contains(x, y) {
		return nil
	}
	seen := map[*dom.Node]bool{}
	for _, element := range elementsAt(v.Steps(), geom.Point{X: x, Y: y}) {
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
		return slices.ContainsFunc(b.Fragments, func(f Fragment) bool { return f.Contains(x, y) }) && !b.isClippedAt(p)
	}
	return b.bounds().Contains(x, y) && !b.isCutByCorner(x, y) && !b.isClippedAt(p)
}

func (b *Box) isClippedAt(p geom.Point) bool {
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
