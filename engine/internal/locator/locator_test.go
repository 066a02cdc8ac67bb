package locator

import (
	"strings"
	"testing"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/enginetest"
)

func TestFind(t *testing.T) {
	const buttons = `<button id=a>Save as draft</button><button id=b>SAVE</button><button id=c> Save </button><button hidden>Save</button>`
	const rows = `<table><tr><th>Name<th><tr id=r><td>Zoë<td><a id=a href=/>Edit</a><tr><td>Bo<td><a id=b href=/>Edit</a></table>`
	for _, c := range [][3]string{
		{buttons, `role=button[name="Save"]`, "c"},
		{buttons, `role=button[name='save']`, "b c"},
		{buttons, `role=button[name=draft]`, "a"},
		{buttons, `role=button[name="draft" i]`, ""},
		{buttons, `role=button[name="save"s]`, ""},
		{buttons, `role=button[name=/^save a/i]`, "a"},
		{buttons, `role=button[name^="Save"]`, "a c"},
		{buttons, `role=button >> nth=-1`, "c"},
		{buttons, `role=button >> nth=3`, ""},
		{`<button id=a>Say "a] >> b"</button>`, `role=button[name="Say \"a] >> b\""]`, "a"},
		{`<button id=a>&#xf0c7; Don’t&nbsp;save</button><button>Don't save it</button>`, `role=button[name="Don't save"]`, "a"},
		{`<h1 id=a>T</h1><h2 id=b>T</h2>`, `role=heading[level=2]`, "b"},
		{`<input id=a type=checkbox checked><input id=b type=checkbox disabled>`, `role=checkbox[checked=false][disabled]`, "b"},
		{`<img id=a alt=Logo>`, `role=img[name=Logo]`, "a"},
		{`<h1>Add</h1><button id=a>Add</button>`, `role=*[name="Add"]`, "a"},
		{`<div aria-hidden=true><button>Go</button></div><div inert><button>Go</button></div>`, `role=button`, ""},
		{`<x-a><template shadowrootmode=open><button id=a><slot></slot></button></template>Go</x-a>`, `role=button[name=Go]`, "a"},
		{rows, `role=row[name=Zoë] >> role=link[name=Edit]`, "a"},
		{rows, `role=row[name=Bo] >> text=Edit`, "b"},

		{buttons, `text=Save`, "c"},
		{buttons, `text=as DRAFT`, "a"},
		{buttons, `text="draft"`, ""},
		{buttons, `"SAVE"`, "b"},
		{buttons, `text=/dr.ft$/`, "a"},
		{`<div><p id=a>Go <b>on</b></p></div><p>Go</p><p>on</p>`, `text=Go on >> nth=0`, "a"},
		{`<p id=a>Go <b>on</b></p><p>Go on then</p>`, `text=Go on`, "a"},
		{`<button id=a>Inbox <b>3</b></button>`, `text="Inbox"`, "a"},
		{`<a id=a>Don't >></a>`, `text=Don't >>`, "a"},
		{`<a id=a>/usr/bin</a>`, `text=/usr/bin`, "a"},
		{`<input id=a type=submit value=Send><input value=Send><input type=password value=Send>`, `text=Send`, "a"},
		{`<p id=a aria-hidden=true>Code</p><p hidden>Code</p><script>Code</script>`, `text=Code`, "a"},
		{`<p aria-hidden=true>Code</p><p id=b>Code</p>`, `text=Code`, "b"},

		{`<label>Email again <input></label><label for=b>Email</label><input id=b>`, `label=Email`, "b"},
		{`<label>Size <select id=a><option>S</select></label><label>Size chart <input></label>`, `label="Size"`, "a"},
		{`<form aria-label=Search><input id=a aria-label=Search></form>`, `label=search`, "a"},
		{`<b id=l>Town</b><input id=a aria-labelledby=l>`, `label=Town`, "a"},
		{`<label id=a><input type=checkbox hidden>Agree</label>`, `label=Agree`, "a"},
		{`<input id=a placeholder="Your name">`, `placeholder=name`, "a"},
	} {
		steps, err := Parse(c[1])
		if err != nil {
			t.Errorf("%s: %v", c[1], err)
			continue
		}
		found := []*dom.Node{enginetest.Parse(c[0]).Node}
		for _, step := range steps {
			found = step.Find(found)
		}
		var ids []string
		for _, element := range found {
			ids = append(ids, element.Attr("id"))
		}
		if got := strings.Join(ids, " "); got != c[2] || c[2] == "" && len(found) > 0 {
			t.Errorf("%s in %s: got %q, want %q", c[1], c[0], ids, c[2])
		}
	}
}

func TestSelectorsAreLeftAlone(t *testing.T) {
	for _, target := range []string{`a[title="x >> y"]`, `[role=button]`, `ul > li`, `@e3`, `label[for=a]`, `#a\"b`} {
		if steps, err := Parse(target); err != nil || len(steps) != 1 || steps[0].Selector != target {
			t.Errorf("%s: got %v, %v", target, steps, err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for target, want := range map[string]string{
		`role=buton`: "is no role", `role=button[name="a`: "is written as", `role=button[name`: "is written as",
		`role=button[nam="a"]`: "a role takes", `role=button[name="a"]b`: "is written as", `text=`: "no text", `text=/(/`: "regular expression",
		`nth=0`: "what comes before", `a >> nth=x`: "takes a number", `css=`: "empty", strings.Repeat("a >> ", 20) + "a": "over 16 parts",
	} {
		if _, err := Parse(target); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", target, err, want)
		}
	}
}
