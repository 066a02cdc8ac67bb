package layout

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/enginetest"
	"h5i.dev/h5i/engine/internal/font"
	"h5i.dev/h5i/engine/internal/style"
)

// In this font every character is 12 pixels wide, and a line is 20 high.
const prelude = `<!doctype html><style>body { margin: 0; font: 20px/20px Courier; letter-spacing: -0.001953125px }</style><body>`

func page(body string) (*View, func(id string) *dom.Node) {
	doc := enginetest.Parse(prelude + body)
	return Of(doc), doc.Node.ElementByID
}

func show(r Rect) string {
	return fmt.Sprint(math.Round(r.X)+0, math.Round(r.Y)+0, math.Round(r.Width), math.Round(r.Height))
}

// Each case gives the rectangle of the element whose id is t.
var rectCases = []struct{ name, body, want string }{
	{"margins collapse", `<div style="margin-bottom:30px;height:10px"></div><div style="margin:10px 0"></div><div><p id=t style="margin:20px 0">a`, "0 40 1280 20"},
	{"negative margin", `<div style="margin-bottom:30px;height:10px"></div><div id=t style="margin-top:-5px">a`, "0 35 1280 20"},
	{"auto margins and calc", `<div id=t style="width:calc(50% - 2em);margin:auto;aspect-ratio:3">`, "340 0 600 200"},
	{"wrapping", `<div id=t style="width:60px">aa bb cc-dd eeeeeee`, "0 0 60 60"},
	{"overflow-wrap", `<div id=t style="width:60px;overflow-wrap:break-word">aaaaaaaaaaaa`, "0 0 60 60"},
	{"white space and tabs", "<div id=t style='float:left;white-space:pre'>a\tb\n c</div>", "0 0 108 40"},
	{"centred inline", `<div style="width:100px;text-align:center">a <b id=t style="padding:0 2px">b</b> `, "54 -2 16 23"},
	{"justified", `<div style="width:100px;text-align:justify">aa <b id=t>bb</b> ccccc`, "76 -2 24 23"},
	{"bidi", `<div dir=rtl style="width:120px"><b id=t>אב</b> ab`, "96 -2 24 23"},
	{"block in inline", `<span>a<div id=t>b</div>c</span>`, "0 20 1280 20"},
	{"text beside a float", `<div style="float:left;width:50px;height:30px"></div>a<br>b<br><b id=t>c`, "0 38 12 23"},
	{"clearance", `<div style="float:right;width:5px;height:30px"></div><div id=t style="clear:both;margin-top:10px">a`, "0 30 1280 20"},
	{"context beside a float", `<div style="float:left;width:80px;height:30px"></div><div id=t style="overflow:hidden">a`, "80 0 1200 20"},
	{"float with no width", `<div style="float:left;width:9px;height:9px"></div><div style="float:left;height:50px"></div><div id=t style="overflow:hidden;width:1280px">a`, "0 9 1280 20"},
	{"old flexbox", `<div style="display:-webkit-box;width:100px"><div>a</div><div id=t style="-webkit-box-flex:1">b`, "12 0 88 20"},
	{"vertical flex", `<div style="display:flex;writing-mode:vertical-rl;width:90px;height:100px"><i>ab</i><i id=t style="flex:1;block-size:30px"></i>`, "60 24 30 76"},
	{"vertical text", `<div id=t style="writing-mode:vertical-lr;height:30px">ab cd`, "0 0 40 30"},
	{"line clamp", `<div id=t style="display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:2;overflow:hidden;width:12px">a b c d`, "0 0 12 40"},
	{"flex grow", `<div style="display:flex;width:310px;gap:10px"><i style="flex:1">a</i><i id=t style="flex:2"></i>`, "110 0 200 20"},
	{"flex automatic minimum", `<div style="display:flex;width:50px"><i>aaaaa</i><i id=t>b b</i>`, "60 0 12 40"},
	{"flex wrap-reverse", `<div style="display:flex;flex-wrap:wrap-reverse;width:30px"><i id=t>aa</i><i>bb</i>`, "0 20 24 20"},
	{"flex static position", `<div style="display:flex;height:100px;place-content:center;align-items:end"><i id=t style="position:absolute">a`, "634 80 12 20"},
	{"grid areas", `<div style="display:grid;grid-template:'a b' 30px 'a c' / 100px 1fr;gap:10px"><i id=t style="grid-area:c">a`, "110 40 1170 20"},
	{"grid dense", `<div style="display:grid;grid:auto-flow dense/repeat(2,50px)"><i>a</i><i style="grid-column:span 2">b</i><i id=t>c`, "50 0 50 20"},
	{"grid auto-fit", `<div style="display:grid;grid-template-columns:repeat(auto-fit,minmax(99px,1fr))"><i>a</i><i id=t>b`, "640 0 640 20"},
	{"subgrid columns", `<div style="display:grid;grid:auto/auto [n] auto 1fr;gap:10px"><p style="display:grid;grid:auto/subgrid;grid-column:1/-1;margin:0;padding-left:5px"><i>aaa</i></p><div style="display:grid;grid:auto/subgrid;grid-column:1/-1"><i id=t style="grid-column:n">b`, "51 30 12 20"},
	{"subgrid rows", `<div style="display:grid;grid:auto auto/50px 50px"><div style="display:grid;grid:subgrid/auto;grid-row:span 2"><i>a<br>b</i></div><div style="display:grid;grid:subgrid/auto;grid-row:span 2"><i>c</i><i id=t>d`, "50 40 50 20"},
	{"subgrids in depth", `<div style="display:grid;grid:auto/50px">` + strings.Repeat(`<div style="display:grid;grid:subgrid/subgrid">`, 60) + `<i id=t>a`, "0 0 50 20"},
	{"container query", `<style>@container (width<500px){i{height:30px}} @container wide (width>500px){i{width:9px}}</style><div style="container:wide/inline-size"><div style="container-type:inline-size;width:400px"><i id=t style="display:block">`, "0 0 9 30"},
	{"container units", `<div style="container-type:size;width:400px;height:50px"><div style="container-type:inline-size;width:50cqw"><div id=t style="width:calc((10cqi + 1px)*2);height:10cqh">`, "0 0 42 5"},
	{"column spanner", `<div style="columns:2;width:100px">a<br>b<div id=t style="column-span:all">c</div>d`, "0 20 100 20"},
	{"justified block", `<div style="width:100px;justify-items:center"><div id=t>ab`, "38 0 24 20"},
	{"spare height of a table", `<table cellspacing=0 style="height:100px"><thead><tr><td>a<tbody><tr><td id=t>b</table>`, "0 22 14 78"},
	{"collapsed row", `<table><tr style="visibility:collapse"><td>a<tr><td id=t>b</table>`, "2 2 14 22"},
	{"table spans", `<table><tr><td rowspan=2>a<td colspan=2>b<tr><td>cc<td id=t>d</table>`, "46 26 14 22"},
	{"collapsed borders", `<table style="border-collapse:collapse"><tr><td style="border:4px solid">a<td id=t style="border:2px solid">b</table>`, "20 2 17 26"},
	{"fixed table", `<table cellspacing=0 style="table-layout:fixed;width:300px"><col width=100><tr><td>aaaaaaaaaaaaaaaa<td id=t></table>`, "100 0 200 22"},
	{"anonymous table", `<i style="display:table-cell">a</i> <i id=t style="display:table-cell">b<br>c</i>`, "12 0 12 40"},
	{"absolute", `<div style="position:relative;margin:10px;height:100px"><div><i id=t style="position:absolute;inset:10% 20px auto auto">a`, "1238 20 12 20"},
	{"transform", `<div id=t style="width:100px;height:50px;transform:translate(50%) rotate(90deg)">`, "75 -25 50 100"},
	{"replaced ratio", `<canvas id=t width=200 height=100 style="display:block;max-height:50px"></canvas>`, "0 0 100 50"},
	{"svg viewBox", `<div style="width:90px"><svg id=t viewBox="0 0 3 1" style="display:block"></svg>`, "0 0 90 30"},
	{"text field", `<input id=t style="display:block">`, "0 0 177 21"},
	{"columns", `<div style="columns:2;column-gap:80px"><div>a</div><div>b</div><div id=t>c</div><div>d</div>`, "680 0 600 20"},
}

func TestRects(t *testing.T) {
	for _, c := range rectCases {
		v, byID := page(c.body)
		if got := show(v.BoundingRect(byID("t"))); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestComputedValues(t *testing.T) {
	for _, c := range [][3]string{
		{"width:50%;padding:1em", "width", "640px"},
		{"width:100px;margin:auto", "margin", "0px 590px"},
		{"margin:round(up,13px,10px) calc(100px*sin(30deg)) calc(round(2.5)*1px) round(down,1%,5px)", "margin", "20px 50px 3px 10px"},
		{"display:none;width:50%", "width", "50%"},
		{"--c:hsl(120 100% 25%);color:var(--c);border:thin solid", "border", "1px solid rgb(0, 128, 0)"},
		{"color:red;color:var(--missing)", "color", "rgb(0, 0, 0)"},
		{"background:color-mix(in srgb,red 25%,#00f)", "background-color", "rgb(64, 0, 191)"},
		{"color:oklch(62.8% .2577 29.23 / .5)", "color", "rgba(255, 0, 0, 0.5)"},
		{"direction:rtl;margin-inline-start:2rem", "margin-right", "32px"},
		{"font-size:clamp(1px,10vw,2em);line-height:1.5", "line-height", "60px"},
		{"font-size:medium;font-family:monospace", "font-size", "13px"},
		{"margin:1px;margin:revert", "margin-top", "20px"},
		{"opacity:0;animation:in 1s forwards", "opacity", "0.5"},
		{"opacity:0;animation:in 1s", "opacity", "0"},
		{"background:url(a) 1px 2px;background-position-x:right", "background-position", "100% 2px"},
		{"overflow-x:hidden", "overflow", "hidden auto"},
		{"transform:translate(10%,2px) scale(2)", "transform", "matrix(2, 0, 0, 2, 128, 2)"},
		{"transition:opacity 150ms,color 1s", "transition-duration", "0.15s, 1s"},
		{"display:grid;grid-template-columns:1fr 3fr", "grid-template-columns", "320px 960px"},
	} {
		v, byID := page(`<style>@keyframes in { from { opacity: .1 } to { opacity: .5 } }</style><p id=t style="` + c[0] + `">`)
		if got := v.ComputedValue(byID("t"), style.NoPseudo, c[1]); got != c[2] {
			t.Errorf("%s: %s is %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestLaysOutOnlyWhenNeeded(t *testing.T) {
	v, byID := page(`<p id=t style="height:2000px">`)
	if v.ComputedValue(byID("t"), style.NoPseudo, "color"); v.root != nil {
		t.Error("a colour caused a layout")
	}
	root := v.Root()
	if v.ScrollTo(nil, 0, 100); v.Root() != root {
		t.Error("scrolling caused a layout")
	}
	byID("t").SetAttr("style", "height:5px")
	if _, y := v.Scroll(); y != 0 || v.BoundingRect(byID("t")).Height != 5 {
		t.Error("a change was not laid out")
	}
}

func TestScrolling(t *testing.T) {
	v, byID := page(`<div style="height:1000px"></div><div id=box style="height:100px;overflow:auto"><div style="height:500px">
		<div id=sticky style="position:sticky;top:5px">a</div></div><div id=t>b</div></div><i id=fixed style="position:fixed;top:0">c</i>`)
	if _, visible := v.VisibleRect(byID("t"), nil); visible {
		t.Error("a clipped element is visible")
	}
	if moved := v.ScrollIntoView(byID("t"), "end", "nearest"); len(moved) != 2 {
		t.Errorf("%d scrollers moved", len(moved))
	}
	for id, want := range map[string]float64{"t": 700, "sticky": 625, "fixed": 0} {
		if got := v.BoundingRect(byID(id)).Y; got != want {
			t.Errorf("%s is at %v, want %v", id, got, want)
		}
	}
	if m := v.Metrics(byID("box")); m.ScrollTop != 420 || m.ScrollHeight != 521 || m.ClientHeight != 100 || m.OffsetTop != 1000 {
		t.Errorf("metrics: %+v", m)
	}
}

func TestElementsAt(t *testing.T) {
	v, _ := page(`<style>i { position: absolute; inset: 0 }</style><i id=top style="z-index:2"></i><i id=under style="z-index:-1"></i>
		<div id=group style="opacity:.5"><i id=grouped style="z-index:9"></i></div><i id=ghost style="pointer-events:none"></i>
		<div style="position:relative;overflow:hidden"><i id=clipped style="height:50px"></i></div><b id=text>abc</b>`)
	var got []string
	for _, element := range v.ElementsAt(5, 5) {
		got = append(got, element.LocalName()+"#"+element.Attr("id"))
	}
	if want := "i#top i#grouped b#text body# i#under html#"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestDrawnText(t *testing.T) {
	v, byID := page(`<ol reversed><li>a<li>b</ol><input type=password value=abc><input id=secret value=token>
		<div style="width:48px;overflow:hidden;text-overflow:ellipsis;text-transform:uppercase">abcdefgh</div>`)
	byID("secret").Control().Secret = true
	var got []string
	for _, step := range v.StepsIn(v.Extent()) {
		for _, f := range step.Box.Fragments {
			if step.Action == Content {
				got = append(got, f.Text)
			}
		}
	}
	if want := "2. |a|1. |b|•••|••••••••|ABC…"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", strings.Join(got, "|"), want)
	}
}

// Without the caches, these would not finish.
func TestDeepNesting(t *testing.T) {
	for _, open := range []string{`<div style="display:flex">`, `<div style="display:flex;flex-direction:column;align-items:center">`,
		`<div style="display:grid">`, `<table><tr><td>`, `<div style="float:left">`,
		`<div style="display:flex;flex-flow:column wrap;height:90%;padding:1%">a<div style="display:grid;aspect-ratio:2;padding:1px">`} {
		v, byID := page(strings.Repeat(open+"x", 40) + "<b id=t style='display:block;width:9px'>y")
		if got := v.BoundingRect(byID("t")).Width; got == 0 {
			t.Errorf("%s: the innermost box has no width", open)
		}
	}
}

func BenchmarkLayout(b *testing.B) {
	const section = `<section style="display:flex"><div><h2>Title</h2><p>Some <a href=x>linked</a> text that is <code>long</code> enough
		to be broken into lines more than once, in a column that is as narrow as this one is.</p><ul><li>one<li>two</ul></div>
		<table><tr><td>a<td>b c<tr><td>d<td>e</table></section>`
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			v, _ := page(strings.Repeat(section, count))
			for b.Loop() {
				v.doc.Node.Touch()
				v.Root()
			}
		})
	}
}

// squares is resources in which every image is 30 pixels square.
type squares struct{ font.Source }

func (squares) Faces(string, int, bool) []*font.Face  { return nil }
func (squares) NaturalSize(*dom.Node) (Natural, bool) { return Natural{30, 30, 1}, true }
func (squares) ImageSize(string) (Natural, bool)      { return Natural{30, 30, 1}, true }

func TestLoadedImages(t *testing.T) {
	v, byID := page(`<style>#t::before { content: url(a.png) }</style><div id=t style="float:left"><img src=b.png height=60></div>`)
	v.SetResources(squares{})
	if got := v.BoundingRect(byID("t")).Width; got != 90 {
		t.Errorf("the width is %v", got)
	}
}
