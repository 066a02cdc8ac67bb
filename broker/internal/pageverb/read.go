package pageverb

import (
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

// Read prints the page in the format that the read verb was given.
func Read(t *Turn) error {
	if t.Page.Tab().Location() == nil {
		return readPDF(t)
	}
	if t.Args.Has(verb.ArgPages) {
		t.Answer.Note("--pages is for a PDF, and this is a web page, so all of it was read")
	}
	if format := t.Args.Text(verb.ArgReadFormat); format != "snapshot" {
		return readAs(wire.Format(format))(t)
	}
	return snapshot(t)
}

func readAs(format wire.Format) Handler {
	return func(t *Turn) error {
		if t.Args.On(verb.ArgDownload) {
			return readDownload(t, format)
		}
		read := &wire.Read{Format: format, Main: t.Args.On(verb.ArgMain), Selector: t.Args.Text(verb.ArgSelector)}
		return t.readText(read)
	}
}

// mostText is the longest text that is sent whole when an answer needs less of it.
const mostText = 2 << 20

// readText asks for as much of a text as the answer needs, with room for what cleaning takes away.
func (t *Turn) readText(read *wire.Read) error {
	needed := t.Answer.Needs()
	if needed > 0 {
		read.Most = max(mostText, needed+needed/8+2*t.Clean.Vault.Reach())
	}
	for ; ; read.Most *= 2 {
		reply, err := t.Page.Ask(&wire.Call{Read: read})
		if err != nil {
			return err
		}
		if read.Most <= 0 || len(reply.Text) < read.Most || reply.Whole <= len(reply.Text) {
			return t.show(read.Format, t.Clean.Text(reply.Text))
		}
		if start := t.Clean.Start(reply.Text); len(start) >= needed {
			t.Answer.ExpectAbout(reply.Whole)
			return t.show(read.Format, start)
		}
	}
}

// show answers with text that has been cleaned.
func (t *Turn) show(format wire.Format, cleaned string) error {
	_, err := t.Answer.ShowText(cleaned)
	text := &t.Answer.Body
	switch format {
	case wire.Markdown:
		t.Answer.Result.Markdown = text
	case wire.PlainText:
		t.Answer.Result.Text = text
	case wire.HTML:
		t.Answer.Result.HTML = text
	}
	return err
}

func extract(t *Turn) error {
	reply, err := t.Page.Ask(&wire.Call{Extract: &wire.Extract{Schema: t.Args.Text(verb.ArgSchema)}})
	if err != nil {
		return err
	}
	return t.Answer.ShowJSON(reply.Text, &t.Answer.Result.Data)
}
