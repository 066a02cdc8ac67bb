// Package cssvalue parses the properties that layout and paint use, and computes their values.
//
// Each property is a row of a table, in the file of its family. A keyword stays a
// string, in lower case. The table is built on first use.
package cssvalue

import (
	"h5i.dev/h5i/engine/internal/font"
	"h5i.dev/h5i/engine/internal/style"
)

// The sides of a box index an array in this order. Corners go clockwise from the top left.
const (
	Top = iota
	Right
	Bottom
	Left
)

// Inherited is the values that pass from parent to child.
type Inherited struct {
	Direction, WritingMode, Visibility string
	Color                              Color

	Font        *font.Font // made from the properties below
	FontFamily  []string
	FontSize    float64
	FontWeight  float64
	FontStyle   string
	LineHeight  LineHeight
	sizeIsRatio bool // the size derives from a keyword, and so from the family's default

	LetterSpacing, WordSpacing, TextIndent           Length
	TextAlign, TextAlignLast, TextTransform          string
	WhiteSpaceCollapse, TextWrapMode                 string
	WordBreak, OverflowWrap, LineBreak               string
	TabSize                                          float64
	TextShadow                                       []Shadow
	TextFillColor                                    Paint
	TextUnderlineOffset                              Length
	ListStyleType, ListStylePosition                 string // a string for a type keeps its quotes
	ListStyleImage                                   Image
	BorderCollapse, CaptionSide, EmptyCells          string
	BorderSpacing                                    [2]Length
	PointerEvents, Cursor, ImageRendering            string
	AccentColor                                      Paint
	Fill, Stroke                                     Paint
	FillOpacity, StrokeOpacity, StrokeMiterLimit     float64
	StrokeWidth, StrokeDashOffset                    Length
	FillRule, StrokeLineCap, StrokeLineJoin          string
	StrokeDashArray, TextAnchor, DominantBaseline    string
	FontVariant, FontStretch, TextWrapStyle, Hyphens string
}

// Style is the computed values of an element. Like elements share one, so it is for reading only.
type Style struct {
	Inherited
	Display     style.Display
	DisplayText string // as declared, which tells of -webkit-box

	Position, Float, Clear, BoxSizing                           string
	Width, Height, MinWidth, MinHeight, MaxWidth, MaxHeight     Length
	Margin, Padding, Inset, ScrollMargin, ScrollPadding         [4]Length
	AspectRatio                                                 Ratio
	OverflowX, OverflowY, Contain, ContainerType, ContainerName string
	TouchAction                                                 string // only script reads it
	ZIndex, LineClamp, ColumnCount                              Integer
	VerticalAlign                                               VerticalAlign
	TextOverflow, UnicodeBidi, TableLayout, Appearance          string
	ColumnWidth                                                 Length
	ColumnSpan, BreakInside                                     string

	FlexDirection, FlexWrap                   string
	FlexGrow, FlexShrink                      float64
	FlexBasis, RowGap, ColumnGap              Length
	Order                                     Integer
	JustifyContent, JustifyItems, JustifySelf Alignment
	AlignContent, AlignItems, AlignSelf       Alignment

	// The grid properties have the columns first, and then the rows.
	GridTemplate, GridAuto [2]TrackList
	GridStart, GridEnd     [2]GridLine
	GridAreas              Areas
	GridAutoFlow           string

	Border        [4]Border
	Outline       Border
	OutlineOffset Length
	Radius        [4][2]Length // horizontal and vertical
	BoxShadow     []Shadow

	BackgroundColor                              Color
	Background, Mask                             Layers
	Opacity                                      float64
	Transform, Translate, Rotate, Scale          []Transform
	TransformOrigin, ObjectPosition              [2]Length
	Clip                                         []Length // nil, or the four offsets of rect()
	ObjectFit, Isolation, MixBlendMode           string
	BackfaceVisibility, TransformStyle           string
	ClipPath, Filter, BackdropFilter, WillChange string // as written
	TextDecorationLine, TextDecorationStyle      string
	TextDecorationColor, StopColor               Color
	TextDecorationThickness                      Length
	ContentImage                                 Image // the first that the content property names
	StopOpacity                                  float64

	// Text has the declared values of the properties that have no field. Value reads it.
	text map[string]string
	id   uint32

	heritage uint32 // styles that have the same have the same Inherited
	source   parentage
}

// parentage is what a style has taken from its parent's.
type parentage struct {
	heritage uint32
	id       uint32 // 0 unless it says inherit for a property that is not inherited
}

// HoldsUnder reports whether s would be the same if it were computed under another style of its parent.
func (s *Style) HoldsUnder(parent *Style) bool {
	return s.source.heritage == parent.heritage && (s.source.id == 0 || s.source.id == parent.id)
}

// IsRTL reports whether the direction is right to left.
func (s *Style) IsRTL() bool { return s.Direction == "rtl" }

// HasAnimation reports whether an animation may apply.
func (s *Style) HasAnimation() bool {
	name := s.text["animation-name"]
	return name != "" && name != "none"
}

// HasTransition reports whether a change may take time.
func (s *Style) HasTransition() bool {
	return s.text["transition-duration"] != "" || s.text["transition-delay"] != ""
}

// TurnsOver reports whether the transforms leave the back of the box facing the viewer.
func (s *Style) TurnsOver() (isTurned bool) {
	for _, list := range [...][]Transform{s.Rotate, s.Transform} {
		for _, t := range list {
			isTurned = isTurned != t.turnsOver
		}
	}
	return isTurned
}

// HasTransform reports whether any of the transform properties is set.
func (s *Style) HasTransform() bool {
	return s.Transform != nil || s.Translate != nil || s.Rotate != nil || s.Scale != nil
}
