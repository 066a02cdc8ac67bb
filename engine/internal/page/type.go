package page

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/editing"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/note"
)

const (
	// maxKeystrokes is the longest text that is typed key by key. More goes in at once, since every key makes an application render.
	maxKeystrokes = 200
	// typingTime is how long a slow page is given single keys.
	typingTime = 2 * time.Second
	// keyInterval is the page time between two keys: a frame, in which an editor catches up.
	keyInterval = 20 * time.Millisecond
)

// Entry is how text enters a field.
type Entry string

// The ways. With none, Type chooses.
const (
	ByKeys  Entry = "keys"
	ByPaste Entry = "paste"
	atOnce  Entry = "at once" // as an input method enters it
)

// Typing is what to type, and how.
type Typing struct {
	Text   string
	Insert bool // at the caret, or at the end of a field that has no focus, and not in place of its text
	Entry  Entry
	// SecretOrigin, if not empty, marks Text as a secret that only a document of that origin may be given.
	SecretOrigin string
}

// typing is a Type that is under way.
type typing struct {
	Typing
	field         *dom.Node
	old           string      // all that the field held
	wasSecret     bool        // and so may not be typed back
	before, after string      // what is to stay on either side
	receivers     []*dom.Node // the fields that got keys: this one, and those to which the page moved the focus
	entered       bool        // some text got past the listeners
	full          *dom.Node   // a field whose maxlength kept something out
}

func (t *typing) isSecret() bool { return t != nil && t.SecretOrigin != "" }

// admits reports whether text may go to a target. A secret goes only where it can be masked, and is masked before any listener hears of it.
func (t *typing) admits(target *dom.Node) bool {
	if !t.isSecret() {
		return true
	}
	if !forms.IsTextField(target) || target.Doc.Origin != t.SecretOrigin {
		return false
	}
	target.Control().Secret = true
	target.Touch()
	return true
}

// entering returns an edit as it is to be made, and notes what maxlength keeps out of it. t may be nil.
func (t *typing) entering(target *dom.Node, edit editing.Edit) editing.Edit {
	if t == nil || !edit.Kind.Inserts() {
		return edit
	}
	edit.Secret, t.entered = t.isSecret(), true
	if forms.IsTextField(target) && !edit.Secret && editing.Fitting(target, edit.Text) != edit.Text {
		t.full = target
	}
	return edit
}

// Type enters text in a field or an editable region. verify reads it back, once the page has settled.
func (p *Page) Type(target *dom.Node, wanted Typing) (verify func() error, err error) {
	wanted.Text = infra.NormalizeNewlines(wanted.Text)
	t := &typing{Typing: wanted, field: controlFor(target)}
	if err := p.checkTypable(t); err != nil {
		return nil, err
	}
	if forms.IsPicker(t.field) {
		p.Focus(t.field)
		t.field.Control().Secret = t.isSecret()
		t.field.Touch()
		forms.Edit(t.field, t.Text)
		p.firePlain(t.field, "input", "change")
		return nil, nil
	}
	if err := p.aimCaret(t); err != nil {
		return nil, err
	}
	if err := p.enterText(t); err != nil {
		return nil, err
	}
	if t.full != nil {
		return nil, p.refuseOverflow(t)
	}
	return func() error { return p.readBack(t) }, nil
}

// pause lets the page answer one key before the next.
func (p *Page) pause() {
	if p.Script != nil {
		p.Loop.Pass(keyInterval, func() bool { return p.isLeaving() || p.OutOfTime() })
	}
}

// aimCaret focuses the field, and selects what the text is to replace.
func (p *Page) aimCaret(t *typing) error {
	field, host := t.field, t.field
	if !forms.IsTextField(field) {
		host = field.EditingHost()
	}
	hasCaret := host.Contains(p.Focused()) && (host == field || editing.HoldsSelection(field))
	p.Focus(host)
	p.pause()
	focused := p.Focused()
	if focused == nil || !forms.ReadWrite(focused) {
		return Fail(NotActionable, "%s does not keep the focus, so nothing was typed; click it and take a snapshot", describe(field))
	}
	if !host.Contains(focused) {
		// The page has put another field in its place, as a search box that opens a dialog does.
		t.field = editTarget(focused)
		field, host, hasCaret = t.field, t.field, false
		if err := p.checkTypable(t); err != nil {
			return err
		}
	}
	// An editor that keeps its own text has its own selection too, which only keys reach.
	byKeys := p.Script != nil && field == host && field.Tag() != atom.Input
	switch {
	case !t.Insert:
		p.selectContents(field, byKeys)
	case hasCaret:
	case byKeys:
		p.stroke(Key{Name: "End", Code: "End", KeyCode: 35, Ctrl: true})
	default:
		editing.CollapseIn(field, dom.Forward)
	}
	p.pause()
	before, selected, after := editing.Around(field)
	t.old, t.receivers = before+selected+after, []*dom.Node{field}
	t.wasSecret = forms.IsTextField(field) && field.Control().Secret
	if t.Insert {
		t.before, t.after = before, after
	}
	return nil
}

func (p *Page) selectContents(field *dom.Node, byKeys bool) {
	isAllSelected := func() bool {
		before, _, after := editing.Around(field)
		return plainly(before+after) == ""
	}
	// In a block editor, Control+A in a block that is empty or all selected goes on to select the other blocks.
	if byKeys && !forms.IsTextField(field) && isAllSelected() {
		editing.CollapseIn(field, dom.Forward)
		p.pause()
	}
	if byKeys && (forms.IsTextField(field) || !isAllSelected()) {
		p.stroke(Key{Name: "a", Code: "KeyA", KeyCode: 'A', Ctrl: true})
		p.pause()
	}
	if !byKeys || !isAllSelected() {
		editing.SelectContents(field)
	}
}

// entry returns how the text is to enter.
func (p *Page) entry(t *typing) Entry {
	limit, _ := forms.MaxLength(t.field)
	switch {
	case t.isSecret() && p.Script == nil:
		return atOnce // it is a stand-in, which must stay whole
	case t.Entry != "":
		return t.Entry
	case t.isSecret() && limit == 1:
		return ByKeys // a row of boxes for a code
	case t.isSecret(), p.Script == nil:
		return atOnce
	case strings.Contains(t.Text, "\n") && (!forms.IsTextField(t.field) || isStandIn(t.field)):
		return ByPaste // which is how editors expect paragraphs, and take lines without indenting them
	case utf8.RuneCountInString(t.Text) > maxKeystrokes:
		return atOnce
	case strings.ContainsAny(t.Text, "\n\t"):
		return atOnce // as keys, these would send a message or leave the field
	}
	return ByKeys
}

func (p *Page) enterText(t *typing) error {
	p.input.typing = t
	defer func() { p.input.typing = nil }()
	if t.Text == "" {
		if !t.Insert {
			p.stroke(deleteKey())
		}
		return nil
	}
	entry := p.entry(t)
	if entry == ByKeys {
		return p.typeKeys(t)
	}
	target, err := p.receiver(t, 0)
	switch {
	case err != nil:
		return err
	case entry == ByPaste:
		p.paste(target, plainClipping(t.Text), true)
	default:
		p.edit(target, editing.Edit{Kind: editing.InsertText, Text: t.Text}, nil)
	}
	return nil
}

// receiver returns the field that is to get the text from a byte offset on. It fails rather than let keys loose on the page.
func (p *Page) receiver(t *typing, at int) (*dom.Node, error) {
	progress := func() (entered, all int) { return utf8.RuneCountInString(t.Text[:at]), utf8.RuneCountInString(t.Text) }
	focused := p.Focused()
	switch {
	case p.OutOfTime():
		entered, all := progress()
		return nil, FailBecause(note.OutOfTime, Timeout, "time ran out after %d of %d characters, which stay in the field", entered, all)
	case t.isSecret() && (focused == nil || !t.admits(focused)):
		return nil, Fail(NotActionable, "the page moved the focus to where the secret may not go, so it was not all typed")
	case focused == nil || !forms.ReadWrite(focused) || p.isLeaving():
		entered, all := progress()
		return nil, Fail(NotActionable, "the page took the focus from %s after %d of %d characters, and the rest was not typed",
			describe(t.field), entered, all)
	}
	target := editTarget(focused)
	if !slices.ContainsFunc(t.receivers, target.Contains) {
		t.receivers = append(t.receivers, target)
	}
	return target, nil
}

// typeKeys types key by key while the page keeps up, and enters the rest at once if it does not.
func (p *Page) typeKeys(t *typing) error {
	hurry := p.Loop.Clock().Add(min(typingTime, p.TimeLeft()/4))
	for at, r := range t.Text {
		target, err := p.receiver(t, at)
		if err != nil {
			return err
		}
		if t.Entry != ByKeys && at > 0 && len(t.receivers) == 1 && p.Loop.Until(hurry) < 0 {
			p.edit(target, editing.Edit{Kind: editing.InsertText, Text: t.Text[at:]}, nil)
			p.pause()
			break
		}
		p.stroke(keyFor(r))
		p.pause()
	}
	if t.Entry != ByKeys {
		p.dropClosers(t)
	}
	return nil
}

// dropClosers deletes the closing brackets and quotes that a code editor has put after the caret of its own accord.
func (p *Page) dropClosers(t *typing) {
	if t.field.Tag() == atom.Input || t.field != p.Focused() {
		return
	}
	_, selected, after := editing.Around(t.field)
	added, isKept := strings.CutSuffix(after, t.after)
	if !isKept || selected != "" || strings.Trim(added, ")]}'\"`") != "" {
		return
	}
	for range added {
		p.stroke(deleteKey())
		p.pause()
	}
}

func deleteKey() Key { return Key{Name: "Delete", Code: "Delete", KeyCode: 46} }

// refuseOverflow fails for a text that maxlength has cut. A field that took all the keys gets its old text back.
func (p *Page) refuseOverflow(t *typing) error {
	limit, _ := forms.MaxLength(t.full)
	if len(t.receivers) > 1 || p.Focused() != t.full || t.wasSecret {
		return Fail(NotActionable, "%s holds at most %d characters, and the rest was left out", describe(t.full), limit)
	}
	editing.SelectContents(t.full)
	p.apply(t.full.Doc, editing.Edit{Kind: editing.InsertText, Text: t.old}, nil)
	return Fail(NotActionable, "%s holds at most %d characters", describe(t.full), limit)
}

// refuseSecret says why a document's origin is not the one that a secret is granted to.
func (p *Page) refuseSecret(doc *dom.Document, granted string) error {
	f := p.frames[doc]
	switch {
	case f != nil && f.IsSandboxed(sandboxOrigin):
		fact := "the secret is granted only to " + granted + ", and the field's document has an opaque origin"
		return FailBecause(note.Sandboxed, Refused, "%s", f.blameSandbox(sandboxOrigin, fact))
	case f == p.Top:
		return Fail(Refused, "the page's origin is %s, and the secret is granted only to %s", doc.Origin, granted)
	}
	return Fail(Refused, "the field is in a frame from %s, and the secret is granted only to %s", doc.Origin, granted)
}

func (p *Page) checkTypable(t *typing) error {
	field := t.field
	if err := checkUsable(field); err != nil {
		return err
	}
	kind := forms.InputType(field)
	limit, limited := forms.MaxLength(field)
	switch {
	case t.Entry != "" && t.Entry != ByKeys && t.Entry != ByPaste:
		return Fail(Usage, "%q is not a way to enter text", t.Entry)
	case field.Tag() == atom.Select:
		return Fail(NotActionable, "%s is a list; use `select`", describe(field))
	case kind == "file":
		return Fail(NotActionable, "%s takes a file; use `upload`", describe(field))
	case !forms.IsTextField(field) && !forms.IsPicker(field) && (kind != "" || field.EditingHost() == nil):
		return Fail(NotActionable, "%s is not a text field", describe(field))
	case forms.ReadOnly(field):
		return Fail(NotActionable, "%s is read-only", describe(field))
	case t.Insert && forms.IsPicker(field):
		return Fail(NotActionable, "%s has no caret to insert at; type its whole value", describe(field))
	case t.isSecret() && field.Doc.Origin != t.SecretOrigin:
		return p.refuseSecret(field.Doc, t.SecretOrigin)
	case t.isSecret() && !forms.IsTextField(field):
		return Fail(NotActionable, "a secret can go only into an input or a textarea, where it can be masked")
	case t.isSecret():
		return nil
	case kind != "" && strings.Contains(t.Text, "\n"):
		return Fail(NotActionable, "%s holds one line; leave out the line break, and use `press Enter` to submit", describe(field))
	case limited && p.Script == nil && infra.Length16(t.Text) > limit: // with script, listeners may yet make room
		return Fail(NotActionable, "%s holds at most %d characters", describe(field), limit)
	case !t.Insert && !forms.Accepts(field, t.Text):
		return Fail(NotActionable, "%s takes %s", describe(field), forms.ExpectedForm(field))
	}
	return nil
}
