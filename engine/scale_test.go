package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"h5i.dev/h5i/engine"
)

func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// BenchmarkScale reads pages of two sizes, ten times apart.
func BenchmarkScale(b *testing.B) {
	shapes := map[string]func(n int) string{
		"nodes": func(n int) string {
			return numbered(n, `<p class=c%[1]d><a href=/%[1]d>link</a> text <label>L<input type=radio name=r></label>`)
		},
		"rules": func(n int) string {
			return "<style>" + numbered(n, "div .c%[1]d > b, #i%[1]d:nth-child(odd) { display: none }") + "</style><div>" + numbered(n, "<p class=c%d><b>x</b>y")
		},
		"rows": func(n int) string {
			return "<table><tr><th>a<th>b" + numbered(n, "<tr><td>%[1]d<td><a href=/%[1]d>x</a>")
		},
		"depth": func(n int) string { return numbered(n, "<div><b>%d</b>") },
	}
	for name, shape := range shapes {
		for _, size := range []int{3000, 30000} {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				for html := shape(size); b.Loop(); {
					page := open(html, false, nil)
					if _, err := page.Snapshot(""); err != nil {
						b.Fatal(err)
					}
					if _, err := page.Read(engine.Markdown, "", false); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// app puts a list between the bars of a page that fills the viewport.
func app(list string) string {
	return `<div style="display:flex;flex-direction:column;height:100vh"><header>top</header>` + list + `<footer>end</footer></div>`
}

// nested puts a list in a column, in a row, in a grid, each of which measures it and then gives it a height.
func nested(list string) string {
	return `<div style="display:grid;grid-template-columns:100px minmax(0,1fr)"><nav>menu</nav><div style="display:flex"><aside>side</aside>
		<main style="display:flex;flex-direction:column;flex:1;min-width:0"><h1>title</h1>` + list + `<p>end</main></div></div>`
}

// BenchmarkChanges measures the page after each of many changes, and of ten times as many.
func BenchmarkChanges(b *testing.B) {
	const appendItem = `item = list.appendChild(document.createElement(TAG)); item.textContent = "item " + i; item.className = "c" + i;`
	const appendCard = `item = list.appendChild(document.createElement(TAG)); item.style.display = "flex"; item.innerHTML = "<b>item</b>" + i`
	const appendRow = `item = list.insertRow(); item.insertCell().textContent = "item " + i`
	const rule = `".c" + i + " { padding: " + i % 7 + "px }"`
	for _, c := range []struct{ name, html, tag, change string }{
		{"append", `<div id=list></div>`, "div", appendItem},
		{"empty", `<div id=list></div>`, "div", `item = list.appendChild(document.createElement(TAG))`},
		{"styled", `<style>li:nth-child(odd) { color: red } li:last-child, li:last-of-type { margin: 3px } li + li { padding: 1px }
			ol::after { content: ""; display: block; clear: both } body:has(.modal), ol:empty { overflow: hidden }</style>
			<div style="display:flex"><nav>menu</nav><main style="flex:1"><p style="float:left">a</p><ol id=list></ol><p>end</main></div>`, "li", appendItem},
		{"column", `<div id=list style="display:flex;flex-direction:column"></div>`, "div", appendItem},
		{"scrollingColumn", app(`<div id=list style="display:flex;flex-direction:column;flex:1;overflow:auto;gap:4px"></div>`), "div", appendCard},
		{"nestedColumn", nested(`<div id=list style="display:flex;flex-direction:column"></div>`), "div", appendCard},
		{"wrap", `<div id=list style="display:flex;flex-wrap:wrap;gap:4px"></div>`, "div", appendItem},
		{"nestedWrap", nested(`<div id=list style="display:flex;flex-wrap:wrap"></div>`), "div", appendCard},
		{"line", `<div id=list style="display:flex;overflow:auto"></div>`, "div", appendItem},
		{"nestedLine", nested(`<div id=list style="display:flex;overflow:auto"></div>`), "div", appendItem},
		{"grid", `<div id=list style="display:grid;grid-template-columns:repeat(auto-fill,minmax(200px,1fr));gap:4px"></div>`, "div", appendItem},
		{"nestedGrid", nested(`<div id=list style="display:grid;grid-template-columns:auto 1fr"></div>`), "div", appendCard},
		{"rows", `<table><tbody id=list></table>`, "", appendRow},
		{"fixedRows", `<table style="table-layout:fixed;width:100%"><tbody id=list></table>`, "", appendRow},
		{"bareRows", `<table id=list></table>`, "tr", `item = list.appendChild(document.createElement(TAG)); item.insertCell().textContent = i`},
		{"nestedRows", nested(`<style>td { border: 1px solid } tr:nth-child(odd) { color: red } tr:last-child td { border-bottom: 0 }</style>
			<table style="border-collapse:collapse"><thead><tr><th>head<tbody id=list><tfoot><tr><td>foot</table>`), "", appendRow},
		{"insertRule", `<style id=sheet></style><div id=list class=c5>x</div>`, "", `item = list; sheet.sheet.insertRule(` + rule + `)`},
		{"both", `<style id=sheet></style><div id=list></div>`, "div", `sheet.sheet.insertRule(` + rule + `, i);` + appendItem},
	} {
		for _, count := range []int{1000, 10000} {
			b.Run(fmt.Sprintf("%s/%d", c.name, count), func(b *testing.B) {
				change := strings.ReplaceAll(c.change, "TAG", `"`+c.tag+`"`)
				source := fmt.Sprintf("for (let i = 0, item; i < %d; i++) { %s; item.getBoundingClientRect() }", count, change)
				for b.Loop() {
					if _, err := open("<!doctype html>"+c.html, true, nil).Eval(source); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
