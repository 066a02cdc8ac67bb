package pageverb

import (
	"errors"

	"h5i.dev/h5i/broker/internal/tab"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

// readPDF is read for a URL that gave no page. A file that cannot be read has still been saved, so that is no failure.
func readPDF(t *Turn) error {
	file, _ := t.Page.Download("")
	format := wire.Format(t.Args.Text(verb.ArgReadFormat))
	switch {
	case !file.IsPDF:
		return nil
	case format != wire.Markdown && format != wire.PlainText:
		t.Answer.Note("this is a PDF; --format markdown or text prints it")
		return nil
	case t.Args.Has(verb.ArgSelector):
		t.Answer.Note("this is a PDF, to which --selector does not apply; --pages narrows it")
	}
	err := t.showFile(file, format)
	if failure, failed := errors.AsType[*verb.Error](err); failed && (failure.Code == verb.NotActionable || failure.Code == verb.Limit) {
		t.Answer.NoteFromPage(failure.Message)
		return nil
	}
	return err
}

func readDownload(t *Turn, format wire.Format) error {
	file, err := t.Page.Download(t.Args.Text(verb.ArgDownloadName))
	if err != nil {
		return err
	}
	t.Answer.Result.Download = &file.Saved
	return t.showFile(file, format)
}

func (t *Turn) showFile(file tab.File, format wire.Format) error {
	first, last, _ := t.Args.Pages()
	title, text, err := t.Page.ReadFile(file, wire.ReadFile{Format: format, FirstPage: first, LastPage: last})
	if err != nil {
		return err
	}
	t.Answer.IsAbout(file.URL, title)
	return t.show(format, text)
}
