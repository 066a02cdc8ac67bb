package page

import (
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/note"
)

// maxKeystrokes is the longest text that is typed key by key. More goes in at
// once, as if pasted, since every key makes an application render.
const maxKeystrokes = 200

// typingTime is how long a slow page is given single keys.
const typingTime = 2 * time.Second

// Type replaces the text of a field. secretOrigin, if not empty, marks the
// text as a secret that only a document of that origin may be given.
func (p *Page) Type(target *dom.Node, text, secretOrigin string) error {
	field, secret := controlFor(target), secretOrigin != ""
	text = infra.NormalizeNewlines(text)
	if err := checkTypable(field, text, secretOrigin); err != nil {
		return err
	}
	for host := field; !p.Focus(host) && host.Parent.IsEditable(); {
		host = host.Parent
	}
	switch {
	case forms.IsPicker(field):
		field.Control().Secret = secret
		forms.Edit(field, text)
		p.firePlain(field, "input", "change")
	case p.Script == nil && !forms.IsTextField(field):
		field.SetTextContent(text)
	default:
		p.selectContents(field)
		field.Control().Secret = secret
		if err := p.typeOverSelection(field, text, secret); err != nil {
			return err
		}
	}
	if forms.IsTextField(field) && field.IsConnected() && !secret && forms.RawValue(field) != text && forms.Value(field) != text {
		p.Note(note.Note{Kind: note.TypingChanged})
	}
	return nil
}

func (p *Page) typeOverSelection(field *dom.Node, text string, secret bool) error {
	switch {
	case text == "":
		p.stroke(Key{Name: "Delete", Code: "Delete", KeyCode: 46})
	case secret || p.Script == nil || utf8.RuneCountInString(text) > maxKeystrokes || strings.ContainsAny(text, "\n\t"):
		// Enter and Tab as keys would send a message or leave the field.
		p.edit(field, insertText, text)
	default:
		return p.typeKeys(text)
	}
	return nil
}

// typeKeys types key by key while the page keeps up, and enters the rest at once if it does not.
func (p *Page) typeKeys(text string) error {
	hurry := time.Now().Add(min(typingTime, time.Until(p.Deadline())/4))
	for at, r := range text {
		switch {
		case p.OutOfTime():
			return FailBecause(note.OutOfTime, Timeout, "time ran out after %d of %d characters, which stay in the field",
				utf8.RuneCountInString(text[:at]), utf8.RuneCountInString(text))
		case at > 0 && time.Now().After(hurry):
			p.edit(p.keyTarget(), insertText, text[at:])
			return nil
		}
		p.stroke(keyFor(r))
	}
	return nil
}

func checkTypable(field *dom.Node, text, secretOrigin string) error {
	if err := checkUsable(field); err != nil {
		return err
	}
	kind := forms.InputType(field)
	limit, limited := forms.MaxLength(field)
	switch {
	case field.Tag() == atom.Select:
		return Fail(NotActionable, "%s is a list; use `select`", describe(field))
	case kind == "file":
		return Fail(NotActionable, "%s takes a file; use `upload`", describe(field))
	case !forms.IsTextField(field) && !forms.IsPicker(field) && (kind != "" || !field.IsEditable()):
		return Fail(NotActionable, "%s is not a text field", describe(field))
	case forms.ReadOnly(field):
		return Fail(NotActionable, "%s is read-only", describe(field))
	case secretOrigin != "" && field.Doc.Origin != secretOrigin:
		return Fail(Refused, "the field is in a frame from %s, and the secret is granted only to %s", field.Doc.Origin, secretOrigin)
	case secretOrigin != "" && !forms.IsTextField(field):
		return Fail(NotActionable, "a secret can go only into an input or a textarea, where it can be masked")
	case secretOrigin != "":
		return nil
	case kind != "" && strings.Contains(text, "\n"):
		return Fail(NotActionable, "%s holds one line; leave out the line break, and use `press Enter` to submit", describe(field))
	case limited && infra.Length16(text) > limit:
		return Fail(NotActionable, "%s holds at most %d characters", describe(field), limit)
	case !forms.Accepts(field, text):
		return Fail(NotActionable, "%s takes %s", describe(field), forms.ExpectedForm(field))
	}
	return nil
}
