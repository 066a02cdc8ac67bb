package page

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/editing"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/innertext"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/style"
	"h5i.dev/h5i/engine/note"
)

// readBack fails if typed text is not where it was meant to go, and notes it if the page has made something else of it.
func (p *Page) readBack(t *typing) error {
	held, canRead := p.heldBy(t.receivers)
	wanted := t.before + t.Text + t.after
	isField := forms.IsTextField(t.field)
	switch {
	case p.isLeaving(), !canRead, held == wanted, isField && forms.Value(t.field) == wanted, !isField && plainly(held) == plainly(wanted):
		return nil
	case isStandIn(t.field) && !t.keptOldText(held):
		p.Note(note.Note{Kind: note.TypingUnread})
	case t.keptOldText(held):
		return Fail(NotActionable, "%s kept its old text beside the new; take a snapshot to see what it holds", describe(t.field))
	case t.wasRejected(held):
		return Fail(NotActionable, "%s did not take the text; take a snapshot to see what it holds", describe(t.field))
	case !t.isSecret() || held == "":
		p.Note(note.Note{Kind: note.TypingChanged})
	}
	return nil
}

// heldBy returns the text of those fields that are still there. A page that has its answer often removes them.
func (p *Page) heldBy(fields []*dom.Node) (held string, canRead bool) {
	for _, field := range fields {
		if p.Holds(field) && field.IsRendered() {
			before, selected, after := editing.Around(field)
			held, canRead = held+before+selected+after, true
		}
	}
	return held, canRead
}

// keptOldText reports whether text that was to be replaced is still there. An input is let off, since a mask has fixed parts.
func (t *typing) keptOldText(held string) bool {
	old, typed := essence(t.old), essence(t.Text)
	if t.Insert || old == "" || typed == "" || t.field.Tag() == atom.Input {
		return false
	}
	rest, arrived := strings.CutPrefix(essence(held), typed)
	if !arrived {
		rest, arrived = strings.CutSuffix(essence(held), typed)
	}
	return arrived && strings.Contains(rest, old)
}

// wasRejected reports whether the field is as it was or empty, and the page has not put the text elsewhere, as a field of tags does.
func (t *typing) wasRejected(held string) bool {
	typed := essence(t.Text)
	switch {
	case held != t.old && plainly(held) != "":
		return false
	case t.Text == "":
		return t.field.Tag() != atom.Input
	case t.isSecret():
		return held != "" || !t.entered
	case !t.Insert && typed != "" && strings.Contains(essence(held), typed):
		return false // it held the same, in its own format
	}
	shown := essence(innertext.Of(t.field.Doc.Root()))
	for part := range strings.FieldsFuncSeq(t.Text, func(c rune) bool { return !isEssential(c) }) {
		if !strings.Contains(shown, essence(part)) {
			return true
		}
	}
	return typed == "" || t.Insert && held == t.old && held != ""
}

// isStandIn reports whether a textarea is one that an editor hides, to catch keys with.
func isStandIn(field *dom.Node) bool {
	if field.Tag() != atom.Textarea || !field.IsRendered() {
		return false
	}
	view := layout.Of(field.Doc)
	s, box := view.Style(field, style.NoPseudo), view.UnclippedRect(field)
	return s.Opacity == 0 || s.Color.A == 0 || box.Width <= 2 || box.Height <= 2
}

// plainly returns text without what editors add to hold a caret, and with its white space collapsed.
func plainly(text string) string {
	return strings.Join(strings.Fields(strings.NewReplacer("\ufeff", "", "\u200b", "", "\ufffc", "").Replace(text)), " ")
}

func isEssential(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

// essence returns the letters and digits of a text, which survive a page's formatting of it.
func essence(text string) string {
	return strings.Map(func(c rune) rune {
		if !isEssential(c) {
			return -1
		}
		return unicode.ToLower(c)
	}, text)
}
