package axtree

import (
	"fmt"
	"strings"
	"testing"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/enginetest"
	"h5i.dev/h5i/engine/internal/forms"
)

func anyRef(*dom.Node) int { return 1 }

func TestRoleAndName(t *testing.T) {
	for _, c := range [][2]string{
		{`<button id=x><svg aria-hidden=true><title>box</title></svg> Archive</button>`, "button Archive"},
		{`<i id=a>Billing</i><i id=b hidden>address</i><input id=x aria-labelledby="a no b">`, "textbox Billing address"},
		{`<button id=x aria-labelledby="x y">Delete</button><b id=y aria-labelledby=x>row</b>`, "button Delete row"},
		{`<label>Town <input id=x value=Oslo></label>`, "textbox Town"},
		{`<label><input id=x type=checkbox>Flash <select><option>1<option selected>2</select> times</label>`, "checkbox Flash 2 times"},
		{`<button id=x aria-labelledby=p></button><input id=p type=password value=hunter2>`, "button " + forms.Mask},
		{`<input id=x type=search placeholder=Find>`, "searchbox Find"},
		{`<input id=x list=l title=T><datalist id=l></datalist>`, "combobox T"},
		{`<input id=x type=submit>`, "button Submit"},
		{`<a id=x href=/><img alt=Home><b>pa</b>ge<div>two</div></a>`, "link Home page two"},
		{`<a id=x href=/ title=Help><span hidden>no</span></a>`, "link Help"},
		{`<style>a::before{content:"go "}a::after{content:"*"/"now"}</style><a id=x href=/>on</a>`, "link go on now"},
		{`<h2 id=x><span style="visibility:hidden">no<b style="visibility:visible">yes</b></span></h2>`, "heading yes"},
		{`<a id=x href=/ role=presentation>a</a>`, "link a"},
		{`<ul><li><a id=x href=/ role=listitem>a</a></ul>`, "link a"},
		{`<div id=x role="nonsense TAB">a</div>`, "tab a"},
		{`<a id=x>a</a>`, "generic "},
		{`<img id=x alt="">`, "none "},
		{`<svg id=x><title>Chart</title></svg>`, "image Chart"},
		{`<fieldset id=x><legend>Size</legend>S</fieldset>`, "group Size"},
		{`<article><header id=x></header></article>`, "generic "},
		{`<article><aside id=x></aside></article>`, "generic "},
		{`<main><aside id=x></aside></main>`, "complementary "},
		{`<table><tr><td>a<th id=x>b</table>`, "rowheader b"},
		{`<table><tr><td><th id=x>b<tr><th>c<td>d</table>`, "columnheader b"},
		{`<table><tr><th id=x>a<td>b</table>`, "rowheader a"},
	} {
		n := enginetest.Parse(c[0]).Node.ElementByID("x")
		if got := Role(n) + " " + Name(n); got != c[1] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[1])
		}
	}
}

// brief writes each line as one dot for each level, the role, @ for a ref, and the name and value.
func brief(nodes []Node) string {
	var lines []string
	for _, n := range nodes {
		line := strings.Repeat(".", n.Depth) + n.Role + strings.Repeat("@", n.Ref) + " " + n.Name
		if n.HasValue {
			line += "=" + n.Value
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "|")
}

func TestSnapshot(t *testing.T) {
	for _, c := range [][2]string{
		{`<div><p>a <b>b</b>c<br>d</p><p>e <a href=/><img alt=f> g</a></p></div><nav></nav>`, "text a bc d|text e|link@ f g"},
		{`<h1>a <a href=/>b</a></h1>`, "heading a b|.link@ b"},
		{`<a href=/ aria-label=a>b</a>`, "link@ a|.text b"},
		{`<ul><li><a href=/>a</a><li>b <a href=/>c</a><li></ul>`, "list|.link@ a|.listitem|..text b|..link@ c"},
		{`<p hidden>a<p aria-hidden=true>b<p inert>c<p style="visibility:hidden">d<a href=/>e</a>`, ""},
		{`<details><summary>a</summary>b</details>`, "summary@ a"},
		{`<label>a <input value=b></label><input type=password value=c><input type=hidden>`, "textbox@ a=b|textbox@ =" + forms.Mask},
		{`<label><input type=radio hidden>a</label>`, "label@ a"},
		{`<select><option>a<optgroup label=g><option selected>b</select>`, "combobox@ =b|.option@ a|.group g|..option@ b"},
		{`<table><tr><th>a<th><tr><td>b<td><a href=/>c</a></table>`, "table|.row|..columnheader a|..columnheader|.row|..cell b|..cell|...link@ c"},
		{`<table><tr><td>a<td>b</table>`, "text a|text b"},
		{`<div tabindex=0>a</div><div tabindex=-1>b</div><div onclick=f()>c</div><div contenteditable>d</div>`, "generic@ a|text b|text c|textbox@ =d"},
		{"<pre>a\n  b</pre>", "text a\n  b"},
		{`<img usemap=#m alt=a><map name=m><area href=/ alt=b></map>`, "image a|.link@ b"},
		{`<x-a><template shadowrootmode=open><h2><slot name=t></slot></h2></template><b slot=t>a</b>b</x-a>`, "heading a"},
	} {
		if got := brief(Snapshot(enginetest.Parse(c[0]).Node, anyRef)); got != c[1] {
			t.Errorf("%s:\ngot  %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestFramesScriptAndModalDialogs(t *testing.T) {
	doc, frame := enginetest.Parse(`<p onclick=f()>a</p><iframe id=f title=b></iframe>`), enginetest.Parse(`c<dialog id=d open>d</dialog>`)
	doc.Scripting = true
	doc.Node.ElementByID("f").SetContentDocument(frame)
	if got, want := brief(Snapshot(doc.Node, anyRef)), "paragraph@ a|iframe b|.text c|.dialog|..text d"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	frame.TopLayer = []*dom.Node{frame.Node.ElementByID("d")}
	frame.TopLayer[0].Set(dom.Modal, true)
	if got, want := brief(Snapshot(doc.Node, anyRef)), "paragraph@ a|iframe b|.dialog|..text d"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDescribe(t *testing.T) {
	for html, want := range map[string]Node{
		`<a id=x href=a aria-expanded=false>b</a>`:                       {Role: "link", Name: "b", Href: enginetest.Origin + "/a", Expanded: False},
		`<fieldset disabled><input id=x type=checkbox checked required>`: {Role: "checkbox", Checked: True, Disabled: true, Required: true},
		`<input id=x title=a placeholder=b readonly>`:                    {Role: "textbox", Name: "a", Placeholder: "b", HasValue: true, ReadOnly: true},
		`<h3 id=x>a</h3>`:                         {Role: "heading", Name: "a", Level: 3},
		`<details open><summary id=x>a</summary>`: {Role: "summary", Name: "a", Expanded: True},
	} {
		want.Ref = 1
		if got := Describe(enginetest.Parse(html).Node.ElementByID("x"), anyRef); got != want {
			t.Errorf("%s:\ngot  %+v\nwant %+v", html, got, want)
		}
	}
}

func TestAnEditorsDrawnPlaceholderIsNotItsValue(t *testing.T) {
	const sheet = `<style>[data-hint]::after { content: attr(data-hint) }</style>`
	for html, want := range map[string][2]string{
		`<div contenteditable data-hint=Write></div>`:                         {"", "Write"},
		`<div contenteditable>&#xfeff;<span data-hint=Write></span></div>`:    {"", "Write"},
		`<div contenteditable aria-label=Write><p data-hint=Write><br></div>`: {"", ""},
		`<div contenteditable data-hint=!>Typed</div>`:                        {"Typed!", ""},
		`<div role=combobox data-hint=Chosen></div>`:                          {"Chosen", ""},
	} {
		nodes := Snapshot(enginetest.Parse(sheet+html).Node, anyRef)
		if len(nodes) != 1 || [2]string{nodes[0].Value, nodes[0].Placeholder} != want {
			t.Errorf("%s: want one line with the value and placeholder %q; got %+v", html, want, nodes)
		}
	}
}

func TestTextBeyondTheReachOfANameIsKept(t *testing.T) {
	html := "<a href=/>"
	for i := range maxNameNodes {
		html += fmt.Sprintf("<b>%d </b>", i)
	}
	if got := brief(Snapshot(enginetest.Parse(html+"end</a>").Node, anyRef)); !strings.HasSuffix(got, " end") {
		t.Errorf("got %q", got)
	}
}

func TestControlsInWrappers(t *testing.T) {
	nodes := Snapshot(enginetest.Parse(`<div aria-disabled=true><button>a</button></div><button>b</button>
		<details>hidden</details><select><button>face</button><option>c</select>`).Node, anyRef)
	var got []string
	for _, n := range nodes {
		got = append(got, fmt.Sprint(n.Role, " ", n.Name, " ", n.Disabled))
	}
	if want := "button a true|button b false|summary Details false|combobox  false|option c false"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHints(t *testing.T) {
	for html, want := range map[string]string{
		`<button id=del><i class="fa fa-lg fa-trash"></i></button>`:            ".fa-trash #del",
		`<button id=":r1:" class="icon-button">&#xf1f8;</button>`:              ".icon-button",
		`<button><svg><use href="/icons.svg#pencil"/></svg></button>`:          "pencil",
		`<button><svg data-icon=run></svg></button>`:                           "run",
		`<a href=/><img src="/i/cart.png?v=2"></a>`:                            "cart.png",
		`<button><i class=material-icons aria-hidden=true>search</i></button>`: "search",
		`<button><i hidden>ignore this</i></button>`:                           "",
		`<input name=q class=css-1x2y3z>`:                                      "name=q",
		`<textarea id=t>typed</textarea>`:                                      "#t",
		`<input id=q placeholder=Find>`:                                        "",
		`<button id=b class=fa-save>Save</button>`:                             "",
	} {
		if got := Snapshot(enginetest.Parse(html).Node, anyRef)[0]; got.Hint != want {
			t.Errorf("%s: got %q, want %q", html, got.Hint, want)
		}
	}
}

func TestWrappersInAControlGetNoRef(t *testing.T) {
	const style = `<style>.p, .p * {cursor: pointer}</style>`
	for html, want := range map[string]string{
		`<button class=p><span><svg></svg></span><span>Run</span></button>`:      "button@ Run",
		`<div role=tab class=p><div>a</div><div class=closeIcon></div></div>`:    "tab@ a|.generic@",
		`<div role=tab class=p><div>a</div><div onclick=f()><i></i></div></div>`: "tab@ a|.generic@",
		`<button title=a><i onclick=f()></i><i onclick=f()></i></button>`:        "button@ a",
		`<div class=p><div><span>Card</span></div></div>`:                        "generic@ Card",
		`<div onclick=f()><div class=p>Only item</div></div>`:                    "generic@|.generic@ Only item",
	} {
		doc := enginetest.Parse(style + html)
		doc.Scripting = true
		if got := brief(Snapshot(doc.Node, anyRef)); got != want {
			t.Errorf("%s:\ngot  %q\nwant %q", html, got, want)
		}
	}
}

func TestAllTextHasWhatIsOnlyAriaHidden(t *testing.T) {
	doc := enginetest.Parse(`<div aria-hidden=true><p>a <a href=/>b</a><p hidden>c</div><p inert>d</p><a href=/>e</a>`)
	var outline Outline
	outline.Add(doc.Node, anyRef, true)
	if got, want := brief(outline.Nodes(0, outline.Len())), "text a b|link@ e"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
