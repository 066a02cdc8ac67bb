package glyphs

import (
	"math"
	"strings"

	"h5i.dev/h5i/engine/internal/font"
	"h5i.dev/h5i/engine/internal/pdf/object"
)

// loadSimple reads a font whose codes are single bytes.
func (f *Font) loadSimple(dictionary object.Value) {
	f.simple = new([256]Glyph)
	texts, toUnicode := encodingOf(dictionary), parseCMap(dictionary.Get("ToUnicode"))
	widths, first, unit := dictionary.Get("Widths"), dictionary.Get("FirstChar").Int(), 0.001
	if matrix := dictionary.Get("FontMatrix"); dictionary.Get("Subtype").Is("Type3") && matrix.At(0).Float() != 0 {
		unit = matrix.At(0).Float()
	}
	for code := range f.simple {
		text := toUnicode.text(code)
		if text == "" || isPrivate(text) && texts[code] != "" {
			text = texts[code]
		}
		if text == "" && code >= ' ' && code <= '~' {
			text = string(rune(code))
		} else if text == "" {
			text = Unknown
		}
		width := widths.At(code - first)
		if width.Kind != object.Number {
			width = dictionary.Get("FontDescriptor").Get("MissingWidth")
		}
		f.simple[code] = Glyph{Text: Tidy(text), Advance: width.Float() * unit, IsGap: code == ' '}
	}
	if widths.Len() == 0 {
		f.takeStandardWidths(baseName(dictionary))
	}
	if dictionary.Get("Subtype").Is("Type3") {
		f.guessScale()
	}
	f.Monospaced = f.hasOneWidth()
}

func isPrivate(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r >= 0xe000 && r <= 0xf8ff || r == 0xfffd })
}

// takeStandardWidths is for the fonts that every viewer must have. Our own have the same metrics.
func (f *Font) takeStandardWidths(name string) {
	family := "sans-serif"
	if strings.Contains(name, "courier") {
		family = "monospace"
	} else if containsAny(name, "times", "symbol") {
		family = "serif"
	}
	advance := font.EmbeddedAdvances(family, strings.Contains(name, "bold"), containsAny(name, "italic", "oblique"))
	for code := range f.simple {
		glyph := &f.simple[code]
		glyph.Advance = 0
		for _, r := range glyph.Text {
			glyph.Advance += advance(r)
		}
	}
}

// guessScale takes a glyph to be half as wide as its font is large, since a bitmap font's matrix says nothing of its size.
func (f *Font) guessScale() {
	sum, count := 0.0, 0.0
	for _, glyph := range f.simple {
		if glyph.Advance != 0 {
			sum, count = sum+math.Abs(glyph.Advance), count+1
		}
	}
	if scale := 2 * sum / max(count, 1); count > 0 && (scale < 0.5 || scale > 2.5) {
		f.Scale = scale
	}
}

// hasOneWidth looks only at letters, since digits are of one width in most fonts.
func (f *Font) hasOneWidth() bool {
	width, narrow, wide := 0.0, false, false
	for _, glyph := range f.simple {
		if len(glyph.Text) != 1 || glyph.Advance == 0 || glyph.Text[0]|0x20 < 'a' || glyph.Text[0]|0x20 > 'z' {
			continue
		}
		if width != 0 && math.Abs(glyph.Advance-width) > width/50 {
			return false
		}
		width = glyph.Advance
		narrow, wide = narrow || strings.Contains("ijlrtf", glyph.Text), wide || strings.Contains("mwnodbhu", glyph.Text)
	}
	return narrow && wide
}
