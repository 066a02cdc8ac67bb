package engine_test

import (
	"strings"
	"testing"

	"h5i.dev/h5i/engine"
	"h5i.dev/h5i/engine/note"
)

func typing(text string) engine.Action  { return engine.Action{Kind: "type", Target: "#e", Text: text} }
func pressing(key string) engine.Action { return engine.Action{Kind: "press", Text: key} }

func inserting(text string) engine.Action {
	return engine.Action{Kind: "type", Target: "#e", Text: text, Insert: true}
}

func entering(entry, text string) engine.Action {
	return engine.Action{Kind: "type", Target: "#e", Text: text, Entry: entry}
}

func typingSecret(text string) engine.Action {
	return engine.Action{Kind: "type", Target: "#e", Text: text, SecretOrigin: "http://localhost"}
}

type actions = []engine.Action

const (
	codeBoxes = `<p oninput="event.target.nextElementSibling?.focus()"><input id=e maxlength=1><input maxlength=1><input maxlength=1></p>`
	allValues = `[...document.querySelectorAll("input")].map(i => i.value).join()`
	keyLog    = `<textarea id=e onkeydown="log += event.key" onpaste="log += '(paste)'"></textarea><script>var log = ""</script>`

	// ownText keeps its text in a variable, closes brackets, and shows all that in a hidden textarea.
	ownText = `<textarea id=e style="opacity: 0"></textarea><script>
		var text = "old", from = 0, to = 0, show = () => { e.value = text; e.setSelectionRange(from, to) };
		var put = (typed, closer = "") => { text = text.slice(0, from) + typed + closer + text.slice(to); to = from += typed.length; show() };
		e.onkeydown = event => {
			if (event.ctrlKey) [from, to] = [event.key == "a" ? 0 : text.length, text.length];
			else if (event.key == "Delete") { to = Math.max(to, from + 1); put("") }
			else put(event.key, event.key == "(" ? ")" : "");
			show();
			return false;
		};
		e.onpaste = event => { put(event.clipboardData.getData("text")); return false };
		</script>`
)

func TestTyping(t *testing.T) {
	for _, c := range []struct {
		name, html string
		actions    actions
		read, want string
		failure    string // of the last action
		note       note.Kind
	}{
		{name: "inserts at the end without the focus", html: `<div id=e contenteditable>See <a href=/>this</a></div>`,
			actions: actions{inserting(" page")}, read: "e.innerHTML", want: `See <a href="/">this</a> page`},
		{name: "inserts at the caret", html: `<input id=e>`,
			actions: actions{typing("ac"), pressing("ArrowLeft"), inserting("b")}, want: "abc"},
		{name: "replaces one paragraph of a region", html: `<div contenteditable><p>a</p><p id=e>b</p></div>`,
			actions: actions{typing("c")}, read: "e.parentNode.innerHTML", want: `<p>a</p><p id="e">c</p>`},
		{name: "makes paragraphs of lines", html: `<div id=e contenteditable><p>old</p></div>`,
			actions: actions{typing("a\r\nb")}, read: "e.innerHTML", want: "<p>a</p><p>b</p>"},
		{name: "replaces an editor's own text", html: ownText, actions: actions{typing("new")}, read: "text", want: "new"},
		{name: "adds to an editor's own text", html: ownText, actions: actions{inserting("er")}, read: "text", want: "older"},
		{name: "pastes lines into an editor", html: ownText, actions: actions{typing("a(\nb")}, read: "text", want: "a(\nb"},
		{name: "deletes a bracket that an editor closed", html: ownText, actions: actions{typing("f(")}, read: "text", want: "f("},
		{name: "leaves that bracket with keys", html: ownText,
			actions: actions{entering("keys", "f(")}, read: "text", want: "f()", note: note.TypingUnread},
		{name: "presses Enter with keys", html: keyLog, actions: actions{entering("keys", "x\ny")}, read: "log", want: "axEntery"},
		{name: "presses no key with paste", html: keyLog, actions: actions{entering("paste", "xy")}, read: "log + e.value", want: "a(paste)xy"},
		{name: "follows the focus", html: codeBoxes, actions: actions{typing("123")}, read: allValues, want: "1,2,3"},
		{name: "follows the focus with a secret", html: codeBoxes, actions: actions{typingSecret("123")}, read: allValues, want: "1,2,3"},
		{name: "fails past the last box", html: codeBoxes, actions: actions{typing("1234")}, read: allValues, want: "1,2,3", failure: "left out"},
		{name: "lets listeners make room", html: `<input id=e maxlength=4 oninput="value = value.replace(' ', '')">`,
			actions: actions{typing("12 34")}, want: "1234", note: note.TypingChanged},
		{name: "puts back what was there if it does not fit", html: `<input id=e maxlength=3 value=old>`,
			actions: actions{typing("longer")}, want: "old", failure: "at most 3"},
		{name: "fails if every key is cancelled", html: `<input id=e value=old onkeypress="return false">`,
			actions: actions{typing("new")}, want: "old", failure: "did not take"},
		{name: "fails if the old text stays", html: `<textarea id=e onbeforeinput="selectionStart = value.length">old</textarea>`,
			actions: actions{typing("new")}, want: "oldnew", failure: "kept its old text"},
		{name: "stops when the focus goes", html: `<input id=e oninput="blur()"><script>onkeydown = k => k.target == e || (e.value = "loose")</script>`,
			actions: actions{typing("abc")}, want: "a", failure: "after 1 of 3"},
		{name: "notes a tag", html: `<p id=p></p><input id=e oninput="if (value.endsWith(',')) { p.append(value); value = '' }">`,
			actions: actions{typing("go,")}, read: "p.textContent", want: "go,", note: note.TypingChanged},
		{name: "keeps a secret out of a region", html: `<input id=e onbeforeinput="r.focus()"><p id=r contenteditable></p>`,
			actions: actions{typingSecret("hunter2")}, read: "r.textContent + e.value", want: "", failure: "did not take"},
		{name: "keeps a secret off the clipboard", html: `<input id=e><input id=other>`,
			actions: actions{typingSecret("hunter2"), pressing("Control+a"), pressing("Control+x"), pressing("Tab"), pressing("Control+v")},
			read:    allValues, want: "hunter2,"},
		{name: "does not undo to a secret", html: `<input id=e>`,
			actions: actions{typingSecret("hunter2"), typing("x"), pressing("Control+z"), pressing("Control+z")}, want: "x"},
		{name: "does not put a secret back", html: `<input id=e maxlength=2>`,
			actions: actions{typingSecret("hunter2"), typing("xyz")}, want: "xy", failure: "at most 2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			page := open(c.html, true, nil)
			var failure string
			for _, action := range c.actions {
				if _, err := page.Act(action); err != nil {
					failure += err.Error()
				}
			}
			if c.read == "" {
				c.read = "e.value"
			}
			if got := evalString(t, page, c.read); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if (failure == "") != (c.failure == "") || !strings.Contains(failure, c.failure) {
				t.Errorf("failed with %q, want %q", failure, c.failure)
			}
			var told note.Kind
			for _, n := range page.End().Told {
				told += n.Kind
			}
			if told != c.note {
				t.Errorf("noted %q, want %q", told, c.note)
			}
		})
	}
}

func act(t *testing.T, page *engine.Page, all ...engine.Action) {
	t.Helper()
	for _, action := range all {
		if _, err := page.Act(action); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAPrivateTurnLeavesNothingToUndoOrPaste(t *testing.T) {
	page := open(`<input id=e autofocus>`, true, nil)
	page.Input(engine.Input{Kind: "paste", Text: "private"})
	page.Input(engine.Input{Kind: "key", Text: "Control+a"})
	page.Input(engine.Input{Kind: "key", Text: "Control+x"})
	page.HandBack(true)
	act(t, page, pressing("Control+z"), pressing("Control+v"))
	if got := evalString(t, page, "e.value"); got != "" {
		t.Errorf("%q came back", got)
	}
}

func TestAFrameOfAnotherOriginCannotReadTheClipboard(t *testing.T) {
	frame := `<script>onmessage = () => navigator.clipboard.readText().catch(e => e.name).then(text => top.postMessage(text, "*"))</script>`
	page := open(`<input id=e><iframe src="http://127.0.0.2/frame.html"></iframe>`, true, map[string]string{"/frame.html": frame})
	act(t, page, typing("ours"), pressing("Control+a"), pressing("Control+c"))
	const ask = `frames[0].postMessage(0, "*");
		new Promise(resolve => onmessage = resolve).then(async ({ data }) => data + " " + await navigator.clipboard.readText())`
	if got := evalString(t, page, ask); got != "NotAllowedError ours" {
		t.Errorf("got %q", got)
	}
}
