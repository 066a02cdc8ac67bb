package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/headroom"
	"h5i.dev/h5i/engine/internal/style"
)

// Action is what a step draws. The package comment tells how.
type Action uint8

// The actions.
const (
	Background Action = iota
	Content
	Outline
	BeginGroup
	EndGroup
)

// Step is one thing to draw.
type Step struct {
	Action Action
	Box    *Box
}

// StepsIn returns what to draw in an area of the viewport, in the order of https://drafts.csswg.org/css2/#painting-order.
// It leaves out the blocks that lie well outside, with all that is in them.
func (v *View) StepsIn(area Rect) []Step {
	root := v.Root()
	if root == nil {
		return nil
	}
	v.closeFolds(maxOpenFolds)
	s := stacker{area: &area}
	for _, child := range root.Children { // the root element, and then the top layer
		s.context(child)
	}
	return s.steps
}

// inkReach returns how far outside b it may draw, or a filter of it may read.
func inkReach(b *Box) float64 {
	const far = 1000
	s := b.Style
	reach := max(s.FontSize, s.Outline.Width+s.OutlineOffset.Px, s.Border[top].Width, s.Border[right].Width, s.Border[bottom].Width, s.Border[left].Width)
	for _, shadows := range [...][]cssvalue.Shadow{s.BoxShadow, s.TextShadow} {
		for _, shadow := range shadows {
			reach = max(reach, math.Abs(shadow.X)+math.Abs(shadow.Y)+1.5*shadow.Blur+shadow.Spread)
		}
	}
	if s.Filter != "none" || s.BackdropFilter != "none" || s.OverflowX == "visible" && b.Node.IsSVG("svg") {
		reach += far
	}
	return reach + 2
}

func (b *Box) zIndex() (z int, applies bool) {
	if applies = b.Style.ZIndex.IsSet && (b.isPositioned() || b.isItem()); applies {
		return b.Style.ZIndex.Value, true
	}
	return 0, false
}

// holdsFixed reports whether b is the containing block even of fixed boxes.
func (b *Box) holdsFixed() bool {
	s := b.Style
	return b.role == viewport || b.hasOwnStyle() && (s.Filter != "none" || s.BackdropFilter != "none") ||
		b.Kind < Inline && (s.HasTransform() || strings.Contains(s.WillChange, "transform") || b.contains("layout") || b.contains("paint"))
}

func (b *Box) isStackingContext() bool {
	s := b.Style
	_, hasZ := b.zIndex()
	return b.hasOwnStyle() && (hasZ || b.showsHiddenBack() ||
		s.Position == "fixed" || s.Position == "sticky" || s.Opacity < 1 || b.holdsFixed() || s.Isolation == "isolate" ||
		s.MixBlendMode != "normal" || s.ClipPath != "none" || !s.Mask.Images[0].IsNone() || strings.Contains(s.WillChange, "opacity"))
}

// showsHiddenBack reports whether backface-visibility hides b: it is turned over, alone or with the boxes whose space it shares.
func (b *Box) showsHiddenBack() (isTurned bool) {
	if b.Style.BackfaceVisibility != "hidden" || !b.hasOwnStyle() {
		return false
	}
	for turning := b; turning == b || turning != nil && turning.preservesDepth(); turning = turning.Parent {
		isTurned = isTurned != (turning.isTransformed() && turning.Style.TurnsOver())
	}
	return isTurned
}

// preservesDepth is https://drafts.csswg.org/css-transforms-2/#grouping-property-values.
func (b *Box) preservesDepth() bool {
	s := b.Style
	return s.TransformStyle == "preserve-3d" && s.OverflowX == "visible" && s.Opacity == 1 && s.Filter == "none" && s.ClipPath == "none"
}

// isLayered reports whether b is drawn by its stacking context rather than with its parent.
func (b *Box) isLayered() bool { return b.isPositioned() || b.isStackingContext() }

// isAtomic reports whether all of b is drawn at once, among the text.
func (b *Box) isAtomic() bool {
	return b.Kind < Inline && (b.isInlineLevel() || b.isItem() || b.role == outsideMarker)
}

type stacker struct {
	steps    []Step
	outlined []*Box
	area     *Rect // nil for everywhere
}

// skips reports whether all that is drawn with b lies outside the area. What is layered in it is drawn apart.
func (s *stacker) skips(b *Box) bool {
	if s.area == nil || b.Kind >= Inline || b.is(atom.Body) { // whose background may be the canvas's
		return false
	}
	reach := b.view.inkReach
	_, meets := b.Matrix().Bounds(b.overflow.Union(b.bounds()).Outset(Edges{reach, reach, reach, reach})).Intersect(*s.area)
	return !meets
}

func (s *stacker) add(action Action, b *Box) {
	if b.Style.Visibility != "visible" || b.showsHiddenBack() {
		return
	}
	headroom.Check()
	s.steps = append(s.steps, Step{action, b})
	if action == Background && b.Style.Outline.Style != "none" && b.Style.Outline.Width > 0 {
		s.outlined = append(s.outlined, b)
	}
}

func (s *stacker) appendLayered(found []*Box, b *Box) []*Box {
	for _, child := range b.Children {
		if child.fold != nil && !s.skips(child) {
			b.view.openFold(child.fold)
		}
		if child.isLayered() {
			found = append(found, child)
		}
		if !child.isStackingContext() {
			found = s.appendLayered(found, child)
		}
	}
	return found
}

func (s *stacker) context(b *Box) {
	if b.showsHiddenBack() && !b.preservesDepth() {
		return
	}
	layered, z := s.appendLayered(nil, b), func(b *Box) int { z, _ := b.zIndex(); return z }
	slices.SortStableFunc(layered, func(x, y *Box) int { return cmp.Compare(z(x), z(y)) })
	draw := func(least, most int) {
		for _, child := range layered {
			if z(child) >= least && z(child) <= most && child.isStackingContext() {
				s.context(child)
			} else if z(child) >= least && z(child) <= most {
				s.atomic(child)
			}
		}
	}
	s.steps = append(s.steps, Step{BeginGroup, b})
	outlined := len(s.outlined)
	s.add(Background, b)
	draw(math.MinInt, -1)
	s.inside(b, outlined)
	draw(0, math.MaxInt)
	s.steps = append(s.steps, Step{EndGroup, b})
}

func (s *stacker) atomic(b *Box) {
	outlined := len(s.outlined)
	s.add(Background, b)
	s.inside(b, outlined)
}

func (s *stacker) inside(b *Box, outlined int) {
	s.blocks(b)
	s.floats(b)
	s.inlines(b)
	for _, box := range s.outlined[outlined:] {
		s.add(Outline, box)
	}
	s.outlined = s.outlined[:outlined]
}

func (s *stacker) blocks(b *Box) {
	for _, child := range b.Children {
		if child.Kind < Text && !child.isLayered() && !child.floats && !child.isAtomic() && !s.skips(child) {
			if hidden := child.displays(style.TableCell) && child.Style.EmptyCells == "hide" && len(child.Children) == 0; child.Kind != Inline && !hidden {
				s.add(Background, child)
			}
			s.blocks(child)
		}
	}
}

func (s *stacker) floats(b *Box) {
	for _, child := range b.Children {
		switch {
		case child.Kind >= Text || child.isLayered() || s.skips(child):
		case child.floats:
			s.atomic(child)
		case !child.isAtomic():
			s.floats(child)
		}
	}
}

func (s *stacker) inlines(b *Box) {
	if b.Kind == Replaced || b.Kind == Text && len(b.Fragments) > 0 {
		s.add(Content, b)
	}
	for _, child := range b.Children {
		switch {
		case child.floats || child.isLayered() || s.skips(child):
		case child.isAtomic():
			s.atomic(child)
		case child.Kind == Inline:
			s.add(Background, child)
			s.inlines(child)
		default:
			s.inlines(child)
		}
	}
}
