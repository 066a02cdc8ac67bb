package font

import (
	"bytes"
	"strings"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationmonobold"
	"codeberg.org/go-fonts/liberation/liberationmonobolditalic"
	"codeberg.org/go-fonts/liberation/liberationmonoitalic"
	"codeberg.org/go-fonts/liberation/liberationmonoregular"
	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansbolditalic"
	"codeberg.org/go-fonts/liberation/liberationsansitalic"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-fonts/liberation/liberationserifbold"
	"codeberg.org/go-fonts/liberation/liberationserifbolditalic"
	"codeberg.org/go-fonts/liberation/liberationserifitalic"
	"codeberg.org/go-fonts/liberation/liberationserifregular"
	gotext "github.com/go-text/typesetting/font"
)

// The embedded families. Each has four faces: regular, bold, italic, and both.
const (
	serif = 4 * iota
	sans
	mono
	numEmbedded
)

// parsed holds the tables of the embedded faces, which are only read.
var parsed [numEmbedded]struct {
	once sync.Once
	font *gotext.Font
}

func embeddedFamily(name string) (family int, found bool) {
	switch strings.ToLower(name) {
	case "serif", "ui-serif", "times", "times new roman", "liberation serif", "tinos", "math", "cursive", "fantasy":
		return serif, true
	case "sans-serif", "sans", "system-ui", "ui-sans-serif", "ui-rounded", "arial", "helvetica", "liberation sans", "arimo":
		return sans, true
	case "monospace", "ui-monospace", "courier", "courier new", "liberation mono", "cousine":
		return mono, true
	}
	return serif, false
}

func (l *Library) embeddedFace(family int, spec Spec) *Face {
	i := family
	if spec.Weight >= 600 {
		i++
	}
	if spec.Italic {
		i += 2
	}
	if l.embedded[i] == nil {
		l.embedded[i] = newFace(embeddedFont(i))
		l.embedded[i].latin = new(latinTable)
	}
	return l.embedded[i]
}

func embeddedFont(i int) *gotext.Font {
	parsed[i].once.Do(func() {
		face, err := gotext.ParseTTF(bytes.NewReader([numEmbedded][]byte{
			liberationserifregular.TTF, liberationserifbold.TTF, liberationserifitalic.TTF, liberationserifbolditalic.TTF,
			liberationsansregular.TTF, liberationsansbold.TTF, liberationsansitalic.TTF, liberationsansbolditalic.TTF,
			liberationmonoregular.TTF, liberationmonobold.TTF, liberationmonoitalic.TTF, liberationmonobolditalic.TTF,
		}[i]))
		if err != nil {
			panic("an embedded font is broken: " + err.Error())
		}
		parsed[i].font = face.Font
	})
	return parsed[i].font
}

// PrepareCommon parses the faces that most pages use, which another core can do while styles are computed.
func PrepareCommon() {
	for _, i := range [...]int{sans, sans + 1, mono} {
		embeddedFont(i)
	}
}

// EmbeddedAdvances returns the widths of characters in a generic family, in units of its size.
func EmbeddedAdvances(generic string, bold, italic bool) func(rune) float64 {
	i, _ := embeddedFamily(generic)
	if bold {
		i++
	}
	if italic {
		i += 2
	}
	face := gotext.NewFace(embeddedFont(i))
	return func(r rune) float64 {
		glyph, _ := face.NominalGlyph(r)
		return float64(face.HorizontalAdvance(glyph)) / float64(face.Upem())
	}
}
