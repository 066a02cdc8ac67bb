// Package glyphs turns the strings of a PDF page into characters and their widths,
// as in clause 9 of ISO 32000-2.
package glyphs

import (
	"iter"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"h5i.dev/h5i/engine/internal/pdf/object"
)

// Unknown is the text of a glyph for which the file names no character.
const Unknown = "\ufffd"

// Glyph is one code of a string.
type Glyph struct {
	Text    string
	Advance float64 // in units of the font's size
	IsGap   bool    // word spacing applies to it
}

// Font is a font dictionary, ready to decode.
type Font struct {
	Bold, Monospaced, Vertical bool
	// Scale is how much larger than its nominal size the font is. Only a Type 3 font has its own.
	Scale float64

	simple    *[256]Glyph
	composite *composite
}

// Load reads a font dictionary. Whatever is missing gets a likely value.
func Load(dictionary object.Value) *Font {
	f := &Font{Scale: 1}
	described := dictionary
	if dictionary.Get("Subtype").Is("Type0") {
		for described = range dictionary.Get("DescendantFonts").Each() {
			break
		}
		f.loadComposite(dictionary, described)
	} else {
		f.loadSimple(dictionary)
	}
	name, descriptor := baseName(described), described.Get("FontDescriptor")
	f.Bold = containsAny(name, "bold", "black", "heavy", "demi", "-medi", "cmbx", "sfbx") || descriptor.Get("FontWeight").Int() >= 600
	// Ideographs are all of one width too, and are no code.
	f.Monospaced = f.Monospaced || containsAny(name, "courier", "consol", "menlo", "cmtt", "sftt", "nimbusmon", "typewriter") ||
		strings.Contains(name, "mono") && !containsAny(name, "monotype", "cjk")
	return f
}

// baseName returns a font's name in lower case, without the tag of a subset.
func baseName(font object.Value) string {
	name := strings.ToLower(font.Get("BaseFont").Raw())
	return name[strings.IndexByte(name, '+')+1:]
}

func containsAny(text string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

// Glyphs yields those of a string.
func (f *Font) Glyphs(codes string) iter.Seq[Glyph] {
	return func(yield func(Glyph) bool) {
		for codes != "" {
			var glyph Glyph
			if f.simple != nil {
				glyph, codes = f.simple[codes[0]], codes[1:]
			} else {
				glyph, codes = f.composite.next(codes)
			}
			if !yield(glyph) {
				return
			}
		}
	}
}

// Tidy spells out the characters that exist only for their shapes, such as the ligature ﬁ.
func Tidy(text string) string {
	isShape := func(r rune) bool {
		return r >= 0xfb00 && r <= 0xfdff || r >= 0xfe70 && r <= 0xfefc || r >= 0x2f00 && r <= 0x2fd5
	}
	if strings.ContainsFunc(text, isShape) {
		text = norm.NFKC.String(text)
	}
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case r == '\u00ad': // if it is drawn, it is a hyphen
			return '-'
		case r == '\uf0b7' || r == '\uf0a7': // the bullets of Symbol and Wingdings
			return '•'
		case unicode.IsControl(r) || r == '\ufeff' || r == '\u200b' || r == '\uffff':
			return -1
		}
		return r
	}, text)
}
