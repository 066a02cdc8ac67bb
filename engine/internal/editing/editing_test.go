package editing

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/enginetest"
	"h5i.dev/h5i/engine/internal/serialize"
)

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomInline(random *rand.Rand, depth int) (markup string) {
	for range random.IntN(4) {
		if depth > 0 && random.IntN(3) == 0 {
			tag := oneOf(random, "b", "i", "a href=/", "span style='font-weight:bold'", "font color=red")
			markup += fmt.Sprintf("<%s>%s</%s>", tag, randomInline(random, depth-1), strings.Fields(tag)[0])
		} else {
			markup += oneOf(random, "ab", "c d", " e ", "\n  ", "e\u0301😀", "<br>", "<img>", "<!--x-->", "<u contenteditable=false>no</u>")
		}
	}
	return markup
}

func randomBlocks(random *rand.Rand, depth int) (markup string) {
	for range 1 + random.IntN(3) {
		if depth == 0 || random.IntN(2) == 0 {
			markup += fmt.Sprintf(oneOf(random, "%s", "<p>%s</p>", "<h1>%s</h1>", "<pre>%s</pre>", "<hr>%s"), randomInline(random, 2))
			continue
		}
		shape := oneOf(random, "<div>%s</div>%s", "<ul><li>%s</li>\n<li>%s</li></ul>", "<blockquote>%s</blockquote>%s", "<table><td>%s<td>%s</table>")
		markup += fmt.Sprintf(shape, randomBlocks(random, depth-1), randomBlocks(random, depth-1))
	}
	return markup
}

// randomRegion returns an editing host, between two paragraphs, with a selection in it.
func randomRegion(random *rand.Rand) *dom.Node {
	doc := enginetest.Parse("<!doctype html><p>before</p><div id=e contenteditable>" + randomBlocks(random, 2) + "</div><p>after</p>")
	host := doc.Node.ElementByID("e")
	selectAtRandom(random, host)
	return host
}

func selectAtRandom(random *rand.Rand, host *dom.Node) {
	points := []dom.Point{host.At(0)}
	for n := range host.Descendants() {
		for offset := range n.Length() + 1 {
			if n.IsEditable() {
				points = append(points, n.At(offset))
			}
		}
	}
	anchor := oneOf(random, points...)
	host.Doc.Selection().Set(anchor, oneOf(random, anchor, oneOf(random, points...)))
}

func randomEdit(random *rand.Rand, host *dom.Node) Edit {
	kind := oneOf(random, commands[:]...).kind
	if kind == Undo || kind == Redo || random.IntN(2) == 0 {
		kind = oneOf(random, InsertText, InsertParagraph, InsertHTML, DeleteBackward, DeleteForward, DeleteWordBackward, DeleteLineForward)
	}
	edit := Edit{Kind: kind, Text: map[Kind]string{formatBlock: "h2", fontSize: "5", fontColor: "#0000ff", backColor: "red"}[kind]}
	switch kind {
	case InsertText, link, fontName, insertImage:
		edit.Text = oneOf(random, "x", "x y", "x\ny", "x\n\nyz")
	case InsertHTML:
		edit.Markup = ParseMarkup(host, randomBlocks(random, 1))
	}
	return edit
}

// letters is what no edit may lose or add by the way.
func letters(text string) string { return strings.Join(strings.Fields(text), "") }

func TestRandomEditsChangeOnlyWhatTheyShouldAndCanBeUndone(t *testing.T) {
	for seed := range uint64(300) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { editAtRandom(t, seed) })
	}
}

func editAtRandom(t *testing.T, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	host := randomRegion(random)
	body, editor := host.Doc.Body(), New(host.Doc)
	original := serialize.Inner(body)
	for range 5 {
		edit, markup := randomEdit(random, host), serialize.Inner(host)
		before, selected, after := Around(host)
		editor.Apply(edit)
		got, want := flowOf(host).text, ""
		switch {
		case edit.Kind == InsertText:
			want = before + edit.Text + after
		case edit.Kind == InsertParagraph, edit.Kind == InsertLineBreak, edit.Kind.deletes() && selected != "":
			want = before + after
		case edit.Kind.needsRichText() && edit.Kind != insertImage && edit.Kind != insertRule && edit.Kind != link:
			want = before + selected + after
		default:
			want = got
		}
		if letters(got) != letters(want) || Target(host.Doc) != host {
			t.Fatalf("%s with %q[%q]%q in\n%s\ngave %q in\n%s", edit.Kind, before, selected, after, markup, got, serialize.Inner(host))
		}
		if random.IntN(2) == 0 {
			selectAtRandom(random, host)
		}
		editor.Move(random.IntN(2) == 0, random.IntN(2) == 0, oneOf(random, "", "", Character, Word, Line, Paragraph, LineBoundary))
	}
	edited := serialize.Inner(body)
	if !strings.HasPrefix(edited, "<p>before</p><div") || !strings.HasSuffix(edited, "</div><p>after</p>") {
		t.Fatalf("an edit left its region: %s", edited)
	}
	for _, step := range []struct {
		kind Kind
		want string
	}{{Undo, original}, {Redo, edited}} {
		for editor.Revertible(step.kind) != nil {
			editor.Revert(step.kind)
		}
		if got := serialize.Inner(body); got != step.want {
			t.Fatalf("%s gave\n%s\nwant\n%s", step.kind, got, step.want)
		}
	}
}

func TestADragSelectsWithinWhereItBegan(t *testing.T) {
	doc := enginetest.Parse(`<body style="margin: 0; font: 20px/30px monospace"><div id=e contenteditable>one two<br>three</div><div id=p>plain</div>`)
	host, plain := doc.Node.ElementByID("e"), doc.Node.ElementByID("p")
	for _, c := range []struct {
		count int
		over  *dom.Node
		x, y  float64
		want  string
	}{
		{1, host, 25, 45, "wo\nth"},
		{1, host, 11, 15, "ne t"},
		{2, host, 25, 45, "two\nthree"},
		{1, plain, 500, 75, "wo\nthree"},
	} {
		Press(host, 61, 15, c.count, false).Drag(c.over, c.x, c.y)
		if got := SelectedText(doc); got != c.want {
			t.Errorf("%d clicks and a drag to %v,%v selected %q, want %q", c.count, c.x, c.y, got, c.want)
		}
	}
}

func TestPastedMarkupCannotRunScript(t *testing.T) {
	body := enginetest.Parse("").Body()
	pasted := `<b onclick=x() title=t>a</b><script>x()</script><a href=" JavaScript:x()">b</a><iframe srcdoc=x></iframe><svg><set to=x /></svg>`
	if got, want := serialize.Inner(ParsePasted(body, pasted)), `<b title="t">a</b><a>b</a><svg></svg>`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
