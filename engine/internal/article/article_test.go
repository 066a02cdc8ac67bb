package article

import (
	"strings"
	"testing"

	"h5i.dev/h5i/engine/internal/enginetest"
	"h5i.dev/h5i/engine/internal/innertext"
)

func prose(word string, paragraphs int) string {
	return strings.Repeat("<p>"+word+strings.Repeat(" and so the story goes on,", 6)+"</p>", paragraphs)
}

func find(html string) (string, Doubt) {
	part, doubt := Find(enginetest.Parse(html).Node)
	return innertext.Part(part), doubt
}

func TestFind(t *testing.T) {
	const around = `<nav><a href=/>MENU</a></nav><footer>FOOT</footer>`
	for name, c := range map[string]struct{ html, has, lacks string }{
		"news": {`<h1><a href=/>SITE</a></h1><div><h1>TITLE</h1><p>BYLINE</p></div><div>` + prose("BODY", 4) +
			`<div class=shareBar>SHARE</div><ul><li><a href=/>MORE</a></ul><p hidden>HIDDEN</p></div><aside>` + prose("SIDE", 1) + `</aside>`,
			"TITLE BODY", "SITE BYLINE SHARE MORE HIDDEN SIDE"},
		"long comments":         {`<div>` + prose("BODY", 3) + `</div><div id=comments>` + prose("REPLY", 30) + `</div>`, "BODY", "REPLY"},
		"only comments":         {`<div class=comments>` + prose("REPLY", 5) + `</div>`, "REPLY", ""},
		"misleading wrapper":    {`<div class=sidebar-layout>` + prose("BODY", 4) + `<div class=sidebar>SIDE</div></div>`, "BODY", "SIDE"},
		"article in two pieces": {`<div class=part>` + prose("FIRST", 9) + `</div><div class=ad>AD</div><div class=part>` + prose("LAST", 1) + `</div>`, "FIRST LAST", "AD"},
		"code and tables": {`<div>` + prose("BODY", 3) + `<pre><span class=comment>CODE</span></pre><table><tr><th>K<tr><td><a href=/>CELL</a></table></div>`,
			"CODE CELL", ""},
		"manual":  {`<div>OUT</div><main><ul><li><a href=/><code>API</code></a></ul><section id=cookies>` + prose("BODY", 3) + `<pre>a</pre><pre>b</pre></section></main>`, "API BODY", "OUT"},
		"index":   {`<main><a href=/>ENTRY</a></main><div>` + prose("LEGAL", 2) + `</div>`, "ENTRY", "LEGAL"},
		"listing": {strings.Repeat(`<div><a href=/>ITEM</a> <span class=date>DAY</span></div>`, 30), "ITEM DAY", ""},
	} {
		text, _ := find(c.html + around)
		expectWords(t, name, text, c.has, c.lacks+" MENU FOOT")
	}
}

func TestAPageOfNothingButNavigationIsKept(t *testing.T) {
	if got, _ := find("<nav>all</nav>"); got != "all" {
		t.Errorf("got %q", got)
	}
}

func TestTheTitleAndMetadataDecide(t *testing.T) {
	const title = `<title>The HEADLINE of today | Site</title>`
	const headline = `<h2>The HEADLINE of today</h2>`
	teasers := `<div>` + strings.Repeat(`<div><h3><a href=/x>Another story altogether</a></h3>`+prose("TEASER", 2)+`</div>`, 12) + `</div>`
	for name, c := range map[string]struct {
		html, has, lacks string
		doubt            Doubt
	}{
		"a listing's introduction": {title + `<div>` + headline + prose("INTRO", 3) + `</div>` + teasers, "INTRO TEASER", "", NoArticle},
		"teasers outweigh it": {
			title + `<meta property=article:published_time content=2020><div>` + headline + `<div>` + prose("BODY", 3) + `</div></div>` + teasers, "HEADLINE BODY", "TEASER", Sure},
		"the next article follows": {
			title + `<article>` + headline + prose("BODY", 8) + `</article><article><h2>Next</h2>` + prose("NEXT", 9) + `</article>`, "BODY", "NEXT", Sure},
		"a wrapper with a bad name": {
			title + `<div>` + headline + `<div class=meta-field>` + prose("BODY", 5) + `</div></div><div>` + prose("ABOUT", 1) + `<p>menu<p>of<p>links</div>`,
			"BODY", "", Sure},
		"the body is quoted": {
			`<script type=application/ld+json>{"articleBody": "BODY and so the story goes on, and so the story goes on, and so"}</script>` +
				`<aside>` + prose("BODY", 3) + `</aside><div><div>` + prose("LEGAL", 4) + `</div></div>`, "BODY", "", Sure},
		"the opinions differ": {
			title + `<article>` + headline + prose("BODY", 4) + `</article>` + strings.Repeat("<p>some words", 200) + `<div>` + prose("TERMS", 30) + `</div>`,
			"BODY TERMS", "words", Unsure},
		"only teasers": {teasers, "TEASER Another", "", NoArticle},
		"a recipe": {
			title + `<script type=application/ld+json>{"@type": "Recipe"}</script><div>` + headline + strings.Repeat(`<p>2 EGGS`, 30) +
				`<div>` + prose("STEP", 3) + `</div></div>`, "EGGS STEP", "", Sure},
		"a long table": {
			`<div><p>INTRO</p><table><tr><th>K` + strings.Repeat(`<tr><td><a href=/>NAME</a><td>`+prose("CELL", 1), 20) + `</table></div>`,
			"INTRO NAME CELL", "", Sure},
		"labels": {`<div>` + prose("BODY", 3) + `<div>Advertisement</div>` + prose("END", 1) + `<h3>RELATED</h3></div>`, "END", "Advertisement RELATED", Sure},
	} {
		text, doubt := find(c.html)
		if doubt != c.doubt {
			t.Errorf("%s: the doubt is %d", name, doubt)
		}
		expectWords(t, name, text, c.has, c.lacks)
	}
}

func expectWords(t *testing.T, name, text, has, lacks string) {
	t.Helper()
	for word := range strings.FieldsSeq(has) {
		if !strings.Contains(text, word) {
			t.Errorf("%s: %s is missing", name, word)
		}
	}
	for word := range strings.FieldsSeq(lacks) {
		if strings.Contains(text, word) {
			t.Errorf("%s: %s is kept", name, word)
		}
	}
}
