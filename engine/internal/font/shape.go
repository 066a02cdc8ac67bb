package font

import (
	"slices"
	"unicode"

	gotext "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/language"
	"golang.org/x/text/width"
)

// Glyph is a shaped glyph. X and Y are its origin, right of the text's left edge and below its baseline.
type Glyph struct {
	Face *Face
	ID   gotext.GID
	X, Y float64
}

// Width returns how far text advances.
func (f *Font) Width(text string) float64 {
	if f.load(); f.faces[0].latin != nil && isPlain(text) {
		return f.shapeLatin(text, nil)
	}
	width, known := f.widths[text]
	if !known {
		if f.widths == nil {
			f.widths = map[string]float64{}
		}
		_, width = f.Shape(text, IsRightToLeft(text))
		f.widths[text] = width
	}
	return width
}

// Shape returns the glyphs of text that runs in one direction, from left to right, and its width.
func (f *Font) Shape(text string, rtl bool) (glyphs []Glyph, width float64) {
	if f.load(); !rtl && f.faces[0].latin != nil && isPlain(text) {
		width = f.shapeLatin(text, &glyphs)
		return glyphs, width
	}
	runs, buffer := f.itemize([]rune(text)), f.library.buffer
	if rtl {
		slices.Reverse(runs)
	}
	for _, run := range runs {
		run.face.shape(buffer, run.text, rtl)
		scale := f.Size / float64(run.face.Upem())
		for i, info := range buffer.Info {
			at := buffer.Pos[i]
			glyphs = append(glyphs, Glyph{run.face, info.Glyph, width + float64(at.XOffset)*scale, -float64(at.YOffset) * scale})
			r, advance := run.text[info.Cluster], float64(at.XAdvance)*scale
			// So that a page is laid out alike whether or not the machine has a font for it.
			if info.Glyph == missingGlyph && isWide(r) {
				advance = f.Size
			}
			if advance != 0 {
				width += advance + f.spacing(r)
			}
		}
	}
	return glyphs, width
}

const missingGlyph = 0

// isWide reports whether East Asian fonts give a character a whole em.
func isWide(r rune) bool {
	kind := width.LookupRune(r).Kind()
	return kind == width.EastAsianWide || kind == width.EastAsianFullwidth
}

func (f *Font) spacing(r rune) float64 {
	if r == ' ' || r == '\u00a0' {
		return f.LetterSpacing + f.WordSpacing
	}
	return f.LetterSpacing
}

func (f *Font) shapeLatin(text string, glyphs *[]Glyph) (width float64) {
	face := f.faces[0]
	scale := f.Size / float64(face.Upem())
	for i := range len(text) {
		advance := face.latinAdvance(f.library.buffer, text, i)
		if glyphs != nil {
			*glyphs = append(*glyphs, Glyph{Face: face, ID: face.latin.glyphs[text[i]], X: width})
		}
		width += advance*scale + f.spacing(rune(text[i]))
	}
	return width
}

// run is text of one script in one face.
type run struct {
	face   *Face
	script language.Script
	text   []rune
}

func (f *Font) itemize(text []rune) (runs []run) {
	for i, r := range text {
		script := language.LookupScript(r)
		if n := len(runs); n > 0 {
			last := &runs[n-1]
			if !last.script.Strong() {
				last.script = script
			}
			if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) || f.faceFor(r) == last.face && (script == last.script || !script.Strong()) {
				last.text = last.text[:len(last.text)+1]
				continue
			}
		}
		runs = append(runs, run{f.faceFor(r), script, text[i : i+1]})
	}
	return runs
}

func (f *Font) faceFor(r rune) *Face {
	for _, face := range f.faces {
		if face.Has(r) {
			return face
		}
	}
	if source := f.library.Source; source != nil {
		if face := source.Fallback(r, f.Weight, f.Italic); face != nil {
			return face
		}
	}
	// Of the embedded faces, this one draws a box for a character that it lacks.
	if !unicode.Is(unicode.Zs, r) {
		return f.library.embeddedFace(sans, f.Spec)
	}
	return f.faces[len(f.faces)-1]
}
