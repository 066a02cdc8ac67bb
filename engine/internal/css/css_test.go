package css_test

import (
	"strings"
	"testing"

	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/enginetest"
	"h5i.dev/h5i/engine/internal/style"
)

func shown(n *dom.Node) (text string) {
	if n.IsText() && !n.FlatParent().Style().Invisible {
		return n.Data()
	}
	if !n.IsElement() || n.Style().Display == style.None {
		return ""
	}
	generated := func(pseudo style.Pseudo) string {
		if computed := n.PseudoStyle(pseudo); computed != nil {
			return computed.Content
		}
		return ""
	}
	for child := range n.FlatChildren() {
		text += shown(child)
	}
	return generated(style.Before) + text + generated(style.After)
}

func TestCascade(t *testing.T) {
	const body = `<div id=d class="x Y"><p class=a>a</p><p class=b style="--v: none">b</p><p class=c>c</p></div>`
	for _, c := range [][2]string{
		{`.a{display:none}`, "bc"},
		{`#d .a{display:block} .a.a.a{display:none}`, "abc"},
		{`.a{display:none!important} #d .a{display:block}`, "bc"},
		{`.a{display:none;display:nonsense}`, "bc"},
		{`.a{DISPLAY:None}`, "bc"},
		{`.y .a{display:none}`, "abc"},
		{`.a,:unknown{display:none}`, "abc"},
		{`p{display:var(--v,block)}`, "ac"},
		{`:root{--p:var(--q);--q:var(--p)} .a{display:none} .a{display:var(--p)}`, "abc"},
		{`@property --v{inherits:false;initial-value:none} div{--v:block} .a{display:var(--v)}`, "bc"},
		{`@layer one,two; @layer two{.a{display:none}} @layer one{#d .a{display:block}}`, "bc"},
		{`@layer one{.a{display:none!important}} .a{display:block!important}`, "bc"},
		{`@layer one{.a{display:none}} .a{display:revert-layer}`, "bc"},
		{`p{display:none} .a{display:revert} .b{all:unset}`, "ab"},
		{`div{color:red;>.a{display:none} p:last-child{display:none}}`, "b"},
		{`.a{div &{display:none}} .b{@media (width>1000px){display:none}}`, "c"},
		{`.a{&{display:block} display:none}`, "bc"},
		{`@media print,(max-width:40em){.a{display:none}} @media not print{.b{display:none}}`, "ac"},
		{`@media (100px<=width<calc(80rem + 1px)) and (min-aspect-ratio:16/9){.a{display:none}}`, "bc"},
		{`@media not all and (unknown){.a{display:none}}`, "abc"},
		{`@supports (display:grid) and (not (-moz-appearance:none)){.a{display:none}}`, "bc"},
		{`@scope (div) to (.b){p{display:none}}`, "b"},
		{`div{visibility:hidden} .b{visibility:visible}`, "b"},
		{`@import "one.css" layer(x); @import url(missing.css);`, "c"},
		{`.c{} @import "one.css";`, "abc"},
		{`.a::before{content:"\2192 " attr(class)} .c:after{content:"x";display:none}`, "→aabc"},
		{`div{counter-reset:n 3} p::before{counter-increment:n;content:counter(n,upper-roman) "."}`, "IV.aV.bVI.c"},
		{`.a{color:{;}} /* } */ .b{display:none} }.c{display:none}`, "ac"},
		{strings.Repeat(".z > p{display:none}", 200) + `.x > p{display:none} #d > p.b{display:block}`, "b"},
		{strings.Repeat("a{", 100000) + `}`, "abc"},
	} {
		doc := enginetest.ParseWith("<!doctype html><style>"+c[0]+"</style>"+body, map[string]string{
			"/one.css": `@import "two.css"; .a{display:none}`, "/two.css": `@import "one.css"; .b{display:none}`})
		if got := shown(doc.Root()); got != c[1] {
			t.Errorf("%.100s: got %q, want %q", c[0], got, c[1])
		}
	}
}

func TestShadowTrees(t *testing.T) {
	for _, c := range [][3]string{
		{`i{display:none}`, ``, "ab"},
		{``, `b{display:none}`, "ab"},
		{``, `:host(.on) i{display:none}`, "b"},
		{``, `::slotted(b){display:none}`, "a"},
		{`x-y{display:block}`, `:host{display:none}`, "ab"},
		{`x-y{display:block!important}`, `:host{display:none!important}`, ""},
		{`::part(p){display:none}`, `i{display:block}`, "b"},
	} {
		doc := enginetest.Parse(`<style>` + c[0] + `</style><x-y class=on><template shadowrootmode=open><style>` + c[1] +
			`</style><i part=p>a</i><slot></slot></template><b>b</b></x-y>`)
		if got := shown(doc.Root()); got != c[2] {
			t.Errorf("%s | %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestStyleFollowsChanges(t *testing.T) {
	doc := enginetest.Parse(`<style id=s>.off{display:none}</style><p id=p>a</p>`)
	p, sheet := doc.Node.ElementByID("p"), doc.Node.ElementByID("s")
	for i, change := range []func(){
		func() { p.SetAttr("class", "off") },
		func() { sheet.SetAttr("media", "print") },
		func() { sheet.RemoveAttr("media") },
		func() { css.Of(doc).SheetOf(sheet).Disabled = true; css.Of(doc).SheetsChanged() },
		func() { sheet.SetTextContent("p{display:none}") },
		sheet.Remove,
	} {
		if change(); p.IsRendered() != (i%2 == 1) {
			t.Errorf("after change %d, rendered is %v", i, p.IsRendered())
		}
	}
}

// FuzzSheet checks that no sheet panics the cascade, and that a sheet styles alike when it is imported.
func FuzzSheet(f *testing.F) {
	f.Add(`@layer a,b; @layer b{div{>.a{display:none!important}}} @scope (div) to (.b){p{visibility:hidden}}`)
	f.Add(`@media (100px<=width<calc(80rem + 1px)) and (not print){.a{display:var(--p,none)}} @property --p{inherits:false;initial-value:block}`)
	f.Add(`@supports selector(a>b) or (display:grid){p::before{counter-increment:n 2;content:counters(n,".",upper-roman) attr(class) open-quote "\2192 "}}`)
	f.Add(`@namespace s url(x); @container (width>1px){s|a,.b{all:revert-layer}} @counter-style c{system:cyclic;symbols:a} @font-face{src:url(f)}`)
	f.Fuzz(func(t *testing.T, sheet string) {
		const body = `<div id=d class=x><p class=a>a</p><p class=b style="--v: none">b</p><ol><li>c</ol></div>`
		sheets := map[string]string{"/fuzzed.css": sheet, "/outer.css": `@import "fuzzed.css";`}
		linked := shown(enginetest.ParseWith(`<!doctype html><link rel=stylesheet href=/fuzzed.css>`+body, sheets).Root())
		if imported := shown(enginetest.ParseWith(`<!doctype html><link rel=stylesheet href=/outer.css>`+body, sheets).Root()); linked != imported {
			t.Errorf("linked it shows %q, and imported %q", linked, imported)
		}
	})
}
