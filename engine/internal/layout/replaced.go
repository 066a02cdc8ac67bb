package layout

import (
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// The size of replaced content that has none of its own, and of the icon of a missing image.
const (
	defaultWidth, defaultHeight = 300, 150
	missingIconSize             = 16
)

// specialBox returns the box of an element whose content is not its children, or nil.
func (b *builder) specialBox(element *dom.Node, s *cssvalue.Style) *Box {
	natural := Natural{Width: indefinite, Height: indefinite}
	switch tag := element.Tag(); tag {
	case atom.Br:
		return b.newBox(LineBreak, styled{node: element}, s)
	case atom.Wbr:
		box := b.newBox(Inline, styled{}, b.derive(s, style.Inline)) // script sees no box, and no style takes it out of the line
		b.addText(box, nil, "\u200b", s)
		return box
	case atom.Input, atom.Textarea, atom.Select:
		return b.controlBox(element, s)
	case atom.Img:
		return b.imageBox(element, s)
	case atom.Canvas:
		natural.Width, natural.Height = float64(sizeAttr(element, "width", defaultWidth, 0)), float64(sizeAttr(element, "height", defaultHeight, 0))
		if natural.Height > 0 {
			natural.Ratio = natural.Width / natural.Height
		}
	case atom.Audio:
		natural = Natural{Width: defaultWidth, Height: 54}
	case atom.Video, atom.Embed, atom.Object:
		if loaded, ok := b.loadedSize(element); ok {
			natural = loaded
		} else if tag == atom.Object && element.ContentDocument() == nil && element.FirstElementChild() != nil {
			return nil // it shows its fallback content
		}
	case atom.Iframe, atom.Frame, atom.Progress, atom.Meter:
	default:
		if !element.IsSVG("svg") {
			return nil
		}
		natural = svgSize(element, s)
	}
	return b.replacedBox(element, s, natural)
}

func (b *builder) replacedBox(element *dom.Node, s *cssvalue.Style, natural Natural) *Box {
	box := b.newBox(Replaced, styled{node: element}, s)
	box.own().natural = &natural
	return box
}

func (b *builder) loadedSize(element *dom.Node) (Natural, bool) {
	if b.resources == nil {
		return Natural{}, false
	}
	natural, loaded := b.resources.NaturalSize(element)
	if !loaded {
		b.awaiting = with(b.awaiting, element, true)
	}
	return natural, loaded
}

// addImage appends an image that a style sheet names, if it is loaded.
func (b *builder) addImage(parent *Box, url string) (loaded bool) {
	sizer, sizes := b.resources.(ImageSizer)
	if url == "" || !sizes {
		return false
	}
	natural, loaded := sizer.ImageSize(url)
	if loaded {
		display := style.Inline
		if parent.Kind == Flex || parent.Kind == Grid {
			display = style.Block
		}
		box := b.replacedBox(nil, b.derive(parent.Style, display), natural)
		box.own().Image = url
		parent.append(box)
	} else {
		b.awaiting = with(b.awaiting, parent.Node, true)
	}
	return loaded
}

// imageBox shows the alternative text in place of an image that is missing and has no size.
func (b *builder) imageBox(element *dom.Node, s *cssvalue.Style) *Box {
	natural, loaded := b.loadedSize(element)
	alt, hasAlt := element.LookupAttr("alt")
	switch isSized := s.Width.IsMeasure() || s.Height.IsMeasure(); {
	case loaded:
	case alt != "" && !isSized:
		box := b.newBox(Block, styled{node: element}, s)
		if s.Display == style.Inline {
			box.Kind, box.clips = Inline, [2]bool{}
		}
		b.addText(box, nil, alt, s)
		return box
	case element.Attr("src") != "" && (!hasAlt || alt != ""):
		natural = Natural{Width: missingIconSize, Height: missingIconSize, Ratio: 1}
		if s.AspectRatio.Width > 0 {
			natural.Ratio = 0
		}
	default:
		natural = Natural{}
	}
	return b.replacedBox(element, s, natural)
}

// SVGSize returns the natural size of the svg element that is the root of an image.
func (v *View) SVGSize(root *dom.Node) Natural {
	s := v.Style(root, style.NoPseudo)
	natural := svgSize(root, s)
	if s.Width.Kind == cssvalue.Fixed && s.Height.Kind == cssvalue.Fixed && s.Height.Px > 0 {
		return Natural{Width: s.Width.Px, Height: s.Height.Px, Ratio: s.Width.Px / s.Height.Px}
	}
	return natural
}

func svgSize(element *dom.Node, s *cssvalue.Style) Natural {
	natural := Natural{Width: indefinite, Height: indefinite}
	stated := func(name string) float64 {
		if size, err := strconv.ParseFloat(strings.TrimSuffix(element.Attr(name), "px"), 32); err == nil && size >= 0 && size < unlimited {
			return size
		}
		return indefinite
	}
	natural.Width, natural.Height = stated("width"), stated("height")
	if numbers := strings.Fields(strings.ReplaceAll(element.Attr("viewBox"), ",", " ")); len(numbers) == 4 {
		width, _ := strconv.ParseFloat(numbers[2], 32)
		height, _ := strconv.ParseFloat(numbers[3], 32)
		if ratio := width / height; width > 0 && ratio > 0 && ratio < unlimited {
			natural.Ratio = ratio
		}
	}
	if natural.Width > 0 && natural.Height > 0 && (natural.Ratio == 0 || s.AspectRatio.Auto) {
		natural.Ratio = natural.Width / natural.Height
	}
	return natural
}

// sizeAttr returns a whole number from an attribute, or fallback if there is none of at least least.
func sizeAttr(element *dom.Node, name string, fallback, least int) int {
	if element != nil {
		if value, ok := infra.ParseInteger(element.Attr(name)); ok && value >= least {
			return min(value, 1<<20)
		}
	}
	return fallback
}

// naturalWidth returns the content width of a box that has a natural size, were no size set.
func (b *Box) naturalWidth(available float64) float64 {
	switch n, ratio := b.natural, b.ratio(); {
	case n.Width >= 0:
		return n.Width
	case ratio > 0 && n.Height >= 0:
		return n.Height * ratio
	case ratio > 0:
		return max(available, 0)
	}
	return defaultWidth
}

func (b *Box) naturalHeight() float64 {
	if b.natural.Height >= 0 {
		return b.natural.Height
	}
	return defaultHeight
}
