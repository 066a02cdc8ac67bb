// Package pdf reads the text of a PDF file, and gives it as HTML for the engine's readers.
//
// A page only says where each glyph goes. So content is run to place the characters, those are
// joined into pieces of lines, the pieces are put in reading order by the gaps between them, and
// the lines become paragraphs, headings, tables and code.
//
// No library does this for Go without cgo: pdfcpu reads the objects but extracts no text, and PDFium needs WebAssembly.
package pdf

import (
	"strings"

	"h5i.dev/h5i/engine/internal/pdf/glyphs"
	"h5i.dev/h5i/engine/internal/pdf/object"
)

// Document is what was read of a file.
type Document struct {
	Title string
	HTML  string
	Pages int // in the whole file

	// These list pages by number.
	Read       []int
	Pictures   []int // with an image and no text, as a scan is
	Recognized []int // with text that is not drawn, as OCR leaves it
	Garbled    []int // with many glyphs for which the file names no character
	Cut        []int // with more text than a page may have

	HasText   bool
	IsDamaged bool // some of it could not be decoded
	StoppedAt int  // the first page that there was no time for, or 0
}

// Is reports whether data is a PDF file.
func Is(data []byte) bool { return object.IsPDF(data) }

// reader holds what the pages of one file share.
type reader struct {
	file           *object.File
	fonts          map[object.Value]*glyphs.Font
	forms          map[object.Value][]byte
	layersOff      map[object.Value]bool
	taggedHeadings map[taggedContent]int
	room           []char // for the characters of the next page

	outOfTime func() bool
	steps     int
	stopped   bool
}

// Read reads the pages from first to last, counted from 1, until it is out of time. A last of 0 is the file's.
func Read(data []byte, first, last int, outOfTime func() bool) (*Document, error) {
	file, err := object.Open(data)
	if err != nil {
		return nil, err
	}
	catalog := file.Catalog()
	all := pagesOf(catalog)
	if len(all) == 0 {
		return nil, object.ErrDamaged
	}
	r := &reader{
		file: file, fonts: map[object.Value]*glyphs.Font{}, forms: map[object.Value][]byte{},
		layersOff: layersOff(catalog), taggedHeadings: taggedHeadingsOf(catalog), outOfTime: outOfTime,
	}
	doc := &Document{Title: strings.TrimSpace(glyphs.Tidy(file.Trailer.Get("Info").Get("Title").Text())), Pages: len(all)}
	if last == 0 || last > len(all) {
		last = len(all)
	}
	var pages []page
	for number := max(first, 1); number <= last; number++ {
		drawn := r.interpret(all[number-1])
		if r.stopped || outOfTime() {
			doc.StoppedAt = number
			break
		}
		doc.takeNote(number, drawn)
		pages = append(pages, page{number, arrange(drawn.chars)})
	}
	doc.HTML = write(pages, len(all), bookmarksOf(catalog), len(r.taggedHeadings) > 0)
	doc.IsDamaged = file.Lossy || len(all) < catalog.Get("Pages").Get("Count").Int()
	return doc, nil
}

func (d *Document) takeNote(number int, drawn *interpreter) {
	unknown := 0
	for i := range drawn.chars {
		if drawn.chars[i].text == glyphs.Unknown {
			unknown++
		}
	}
	d.Read, d.HasText = append(d.Read, number), d.HasText || len(drawn.chars) > unknown
	switch count := len(drawn.chars); {
	case drawn.isCut:
		d.Cut = append(d.Cut, number)
	case count == 0 && drawn.hasImage:
		d.Pictures = append(d.Pictures, number)
	case 10*unknown > count:
		d.Garbled = append(d.Garbled, number)
	case 2*drawn.invisible > count:
		d.Recognized = append(d.Recognized, number)
	}
}

// isLate asks the clock only now and then.
func (r *reader) isLate() bool {
	const often = 1024
	if r.steps++; r.steps%often == 0 && !r.stopped {
		r.stopped = r.outOfTime()
	}
	return r.stopped
}

func (r *reader) fontOf(dictionary object.Value) *glyphs.Font {
	if r.fonts[dictionary] == nil {
		r.fonts[dictionary] = glyphs.Load(dictionary)
	}
	return r.fonts[dictionary]
}

// contentOf keeps the content of a small form, such as a logo on every page.
func (r *reader) contentOf(form object.Value) []byte {
	const small = 256 << 10
	content, isKept := r.forms[form]
	if !isKept {
		if content = form.Data(); len(content) <= small {
			r.forms[form] = content
		}
	}
	return content
}
