package article

import (
	"fmt"
	"strings"
	"testing"
)

const (
	pageTitle = `<title>The HEADLINE of today | Site</title><nav><a href=/>MENU</a></nav>`
	pageH1    = `<h1>The HEADLINE of today</h1>`
)

// entryShapes are what may outweigh a short article. Each takes its prose.
var entryShapes = map[string]string{
	"articles":         `<article><h2><a href=/x>Short</a></h2>%s</article>`,
	"items":            `<li><a href=/x>Another story altogether</a>%s</li>`,
	"boxes":            `<div><a href=/x>More</a>%s</div>`,
	"comments":         `<div class=comment><b>Ann</b>%s</div>`,
	"unnamed comments": `<div><div>Ann wrote</div>%s</div>`,
}

func entries(shape, parent string) string {
	return "<" + parent + ">" + strings.Repeat(fmt.Sprintf(shape, prose("ENTRY", 2)), 12) + "</" + parent + ">"
}

func TestAShortArticleIsNotLostToWhatOutweighsIt(t *testing.T) {
	for shapeName, shape := range entryShapes {
		for _, paragraphs := range []int{1, 2, 3, 4, 6} {
			body := prose("BODY", paragraphs-1) + prose("LAST", 1)
			for storyName, story := range map[string]string{
				"in an article":        "<article>" + pageH1 + body + "</article>",
				"in a div":             "<div>" + pageH1 + body + "</div>",
				"in a badly named box": "<div class=sidebar-layout>" + pageH1 + body + "</div>",
				"in no box":            pageH1 + body,
				"under its header":     "<div>" + pageH1 + "</div><div>" + body + "</div>",
				"as bare text":         pageH1 + strings.ReplaceAll(strings.ReplaceAll(body, "<p>", ""), "</p>", "<br>"),
			} {
				for _, parent := range []string{"div", "main"} {
					name := fmt.Sprintf("%d paragraphs %s, %s in %s", paragraphs, storyName, shapeName, parent)
					text, _ := find(pageTitle + story + entries(shape, parent))
					expectWords(t, name+" after", text, "HEADLINE LAST", "MENU")
					text, _ = find(pageTitle + entries(shape, parent) + story)
					expectWords(t, name+" before", text, "HEADLINE LAST", "MENU")
				}
			}
		}
	}
}

func TestKeepingBothIsADoubt(t *testing.T) {
	for _, shapeName := range []string{"articles", "unnamed comments"} {
		text, doubt := find(pageTitle + "<article>" + pageH1 + prose("BODY", 2) + "</article>" + entries(entryShapes[shapeName], "main"))
		expectWords(t, shapeName, text, "BODY ENTRY", "MENU")
		if doubt != Unsure {
			t.Errorf("%s: the doubt is %d", shapeName, doubt)
		}
	}
}

func TestAnIndexKeepsItsTeasers(t *testing.T) {
	for _, shapeName := range []string{"articles", "items", "boxes"} {
		for _, parent := range []string{"div", "main"} {
			for paragraphs := range 3 {
				text, _ := find(pageTitle + "<div>" + pageH1 + prose("INTRO", paragraphs) + "</div>" + entries(entryShapes[shapeName], parent))
				name := fmt.Sprintf("%d paragraphs, %s in %s", paragraphs, shapeName, parent)
				expectWords(t, name, text, "HEADLINE ENTRY"+strings.Repeat(" INTRO", paragraphs), "MENU")
			}
		}
	}
}
