package pageverb

import (
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/renderer/wire"
)

// Read prints the page in the format that the read verb was given.
func Read(t *Turn) error {
	if format := t.Args.Text(verb.ArgReadFormat); format != "snapshot" {
		return readAs(wire.Format(format))(t)
	}
	return snapshot(t)
}

func readAs(format wire.Format) Handler {
	return func(t *Turn) error {
		read := &wire.Read{Format: format, Main: t.Args.On(verb.ArgMain), Selector: t.Args.Text(verb.ArgSelector)}
		reply, err := t.Page.Ask(&wire.Call{Read: read})
		if err != nil {
			return err
		}
		_, err = t.Answer.ShowText(t.Clean.Text(reply.Text))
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
}

func extract(t *Turn) error {
	reply, err := t.Page.Ask(&wire.Call{Extract: &wire.Extract{Schema: t.Args.Text(verb.ArgSchema)}})
	if err != nil {
		return err
	}
	return t.Answer.ShowJSON(reply.Text, &t.Answer.Result.Data)
}
