package engine

import (
	"bytes"
	"fmt"
	"strings"

	"h5i.dev/h5i/engine/internal/charset"
	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/htmlparse"
	"h5i.dev/h5i/engine/internal/innertext"
	"h5i.dev/h5i/engine/internal/markdown"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/pdf"
	"h5i.dev/h5i/engine/internal/visible"
	"h5i.dev/h5i/engine/note"
)

// FileReading asks for the text of a file that is no page: a PDF, or plain text such as CSV.
type FileReading struct {
	Data    []byte
	URL     string // that its links are relative to
	Charset string // of plain text, if its server named one
	Format  Format // Markdown or PlainText
	// FirstPage and LastPage narrow a PDF. They count from 1, and 0 leaves that end open.
	FirstPage, LastPage int
	// OutOfTime ends the reading early, with the pages so far. It may be nil.
	OutOfTime func() bool
}

// FileText is what a file says.
type FileText struct {
	Title, Text string
	Notes       []note.Note
}

// ReadFile returns the text of a file. It needs no Host, since a file can fetch nothing.
func ReadFile(file FileReading) (FileText, error) {
	if !pdf.Is(file.Data) {
		return readPlainFile(file)
	}
	if file.OutOfTime == nil {
		file.OutOfTime = func() bool { return false }
	}
	read, err := pdf.Read(file.Data, file.FirstPage, file.LastPage, file.OutOfTime)
	switch {
	case err != nil:
		return FileText{}, page.Fail(page.NotActionable, "%v", err)
	case file.FirstPage > read.Pages:
		return FileText{}, page.Fail(page.Usage, "there is no page %d: the PDF has %d", file.FirstPage, read.Pages)
	case len(read.Read) == 0:
		return FileText{}, page.Fail(page.Timeout, "there was no time to read page %d of the PDF", read.StoppedAt)
	case !read.HasText && read.StoppedAt == 0:
		return FileText{}, page.Fail(page.NotActionable, "%s", whyNoText(read))
	}
	world := dom.NewWorld()
	doc := world.NewDocument(file.URL)
	css.New(world, nil).Attach(doc, css.Viewport{}) // the markup is ours, and links no style sheet
	htmlparse.ParseDocument(doc, read.HTML)
	text := FileText{Title: read.Title, Notes: notesOn(read)}
	if file.Format == PlainText {
		text.Text = innertext.Page(doc.Node)
	} else {
		text.Text = markdown.Render(visible.Part{Root: doc.Node})
	}
	return text, nil
}

func readPlainFile(file FileReading) (FileText, error) {
	text, _ := charset.DecodeText(bytes.Clone(file.Data), file.Charset, "")
	switch {
	case strings.ContainsAny(text, "\x00\x01\x02\x03\x04\x05\x06"):
		return FileText{}, page.Fail(page.NotActionable, "the file is neither a PDF nor plain text")
	case file.FirstPage > 0:
		return FileText{}, page.Fail(page.Usage, "the file is plain text, which has no pages")
	}
	return FileText{Text: strings.ReplaceAll(text, "\r\n", "\n")}, nil
}

func whyNoText(read *pdf.Document) string {
	switch {
	case len(read.Pictures) > 0:
		return "the PDF has pictures and no text, so it is probably scanned; h5i does no OCR"
	case len(read.Garbled) > 0:
		return "the PDF's fonts do not say which characters they draw, so its text can only be had by OCR"
	case read.IsDamaged:
		return "the PDF is damaged, and no text could be read from it"
	}
	return "the PDF has no text: its pages are blank, or its letters are drawn as shapes"
}

func notesOn(read *pdf.Document) (notes []note.Note) {
	for _, each := range []struct {
		kind  note.Kind
		pages []int
	}{
		{note.PagesScanned, read.Pictures}, {note.PagesRecognized, read.Recognized},
		{note.PagesGarbled, read.Garbled}, {note.PagesCut, read.Cut},
	} {
		if len(each.pages) > 0 {
			notes = append(notes, note.Note{Kind: each.kind, Subject: pageRanges(each.pages)})
		}
	}
	if read.IsDamaged {
		notes = append(notes, note.Note{Kind: note.FileDamaged})
	}
	if read.StoppedAt > 0 {
		notes = append(notes, note.Note{Kind: note.PagesUnread, Count: read.StoppedAt})
	}
	return notes
}

// pageRanges writes rising numbers as "1-3, 7".
func pageRanges(numbers []int) string {
	var ranges []string
	for start, i := 0, 1; i <= len(numbers); i++ {
		if i < len(numbers) && numbers[i] == numbers[i-1]+1 {
			continue
		}
		text := fmt.Sprint(numbers[start])
		if i-1 > start {
			text += fmt.Sprint("-", numbers[i-1])
		}
		ranges, start = append(ranges, text), i
	}
	return strings.Join(ranges, ", ")
}
