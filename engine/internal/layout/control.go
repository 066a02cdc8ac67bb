package layout

import (
	"cmp"
	"math"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/geom"
	"h5i.dev/h5i/engine/internal/style"
)

// The sizes of the parts of controls, as in Chromium.
const (
	checkboxSize    = 13
	colorWellHeight = 23
	scrollbarWidth  = 15
	arrowWidth      = 16 // the room at the end of a drop-down list, in which a painter draws its arrow
)

// ThumbSize is the width and height of a slider's thumb.
const ThumbSize = 16

// SliderTrack returns where the middle of a slider's thumb is at its least value and at its greatest, in its own coordinates.
func (b *Box) SliderTrack() (from, to geom.Point) {
	track := b.ContentRect().Inset(Edges{0, ThumbSize / 2, 0, ThumbSize / 2})
	if b.Style.IsRTL() {
		return track.At(1, 0.5), track.At(0, 0.5)
	}
	return track.At(0, 0.5), track.At(1, 0.5)
}

// controlBox makes a form control. Its text is an ordinary Text box, masked if it is a password or a secret.
func (b *builder) controlBox(element *dom.Node, s *cssvalue.Style) *Box {
	kind := element.LocalName()
	if element.Tag() == atom.Input {
		kind = forms.InputType(element)
	}
	switch kind {
	case "image":
		return b.imageBox(element, s)
	case "checkbox", "radio":
		if s.Appearance == "none" {
			return b.replacedBox(element, s, Natural{})
		}
		box := b.replacedBox(element, s, Natural{Width: checkboxSize, Height: checkboxSize})
		box.Border = Edges{}
		return box
	case "range":
		return b.replacedBox(element, s, Natural{Width: 129, Height: 16})
	case "color":
		return b.replacedBox(element, s, Natural{Width: 44, Height: colorWellHeight})
	}
	box := b.newBox(Block, styled{node: element}, s)
	metrics := s.Font.Metrics()
	box.role, box.own().natural = field, &Natural{Height: indefinite}
	switch kind {
	case "button", "submit", "reset":
		box.role, box.natural = button, nil
		b.addLine(box, forms.ButtonLabel(element), s)
	case "file":
		label := "No file chosen"
		if files := element.Control().Files; len(files) > 0 {
			label = files[0].Name
		}
		box.natural = &Natural{Width: 253, Height: max(21, s.UsedLineHeight())}
		b.addLine(box, "Choose File  "+label, s)
	case "select":
		b.fillSelect(box, element)
	case "textarea":
		box.role = textArea
		box.natural.Width = math.Ceil(float64(sizeAttr(element, "cols", 20, 1))*metrics.AverageWidth) + scrollbarWidth
		box.natural.Height = float64(sizeAttr(element, "rows", 2, 1)) * s.UsedLineHeight()
		text, textStyle := b.shownValue(element, s)
		b.addText(box, nil, text, textStyle)
	default:
		box.natural.Width = math.Ceil(float64(sizeAttr(element, "size", 20, 1)-1)*metrics.AverageWidth + metrics.MaxWidth)
		text, textStyle := b.shownValue(element, s)
		if pattern := forms.DatePattern(kind); pattern != "" {
			box.natural = &Natural{Width: s.Font.Width(pattern) + 39, Height: s.UsedLineHeight() + 2}
		}
		b.addLine(box, text, textStyle)
	}
	return box
}

func (b *builder) shownValue(element *dom.Node, s *cssvalue.Style) (string, *cssvalue.Style) {
	switch value := forms.Value(element); {
	case forms.PlaceholderShown(element):
		return element.Attr("placeholder"), b.styleOf(element, style.Placeholder)
	case element.Control().Secret:
		return forms.Mask, s
	case forms.Masked(element):
		return strings.Repeat("•", utf8.RuneCountInString(value)), s
	case forms.IsDateField(element):
		return forms.ShownDate(element), s
	default:
		return value, s
	}
}

// addLine gives a control its one line, which has a height and a baseline even when empty.
func (b *builder) addLine(box *Box, text string, s *cssvalue.Style, declarations ...cssvalue.Declaration) {
	declarations = append(declarations, cssvalue.Declaration{Name: "white-space", Value: "pre"})
	if box.is(atom.Select) && s.Appearance != "none" || box.role == field && s.UsedLineHeight() < s.FontSize {
		declarations = append(declarations, cssvalue.Declaration{Name: "line-height", Value: "normal"})
	}
	line := b.newBox(Block, styled{}, b.derive(s, style.Block, declarations...))
	b.addText(line, nil, cmp.Or(text, "\u200b"), line.Style)
	box.append(line)
}

func (b *builder) fillSelect(box *Box, list *dom.Node) {
	s, widest, shown := box.Style, 0.0, ""
	for _, option := range forms.Options(list) {
		label := transformText(forms.OptionLabel(option), s.TextTransform)
		if widest = max(widest, s.Font.Width(label)); forms.Selected(option) {
			shown = label
		}
	}
	box.natural.Width = math.Ceil(widest)
	switch {
	case !forms.IsDropDown(list):
		box.role, box.natural.Width = textArea, box.natural.Width+4+scrollbarWidth
		box.natural.Height = float64(sizeAttr(list, "size", 4, 1)) * (math.Ceil(max(1.2*s.FontSize, s.UsedLineHeight())-0.01) + 1)
		b.addContents(box, list, s)
	case s.Appearance == "none":
		b.addLine(box, shown, s)
	default:
		box.natural.Width += 4 + arrowWidth
		b.addLine(box, shown, s, cssvalue.Declaration{Name: "padding", Value: "1px 0"}, cssvalue.Declaration{Name: "padding-inline", Value: "4px " + cssvalue.Pixels(arrowWidth)})
	}
}
