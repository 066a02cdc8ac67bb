package visible_test

import (
	"strings"
	"testing"

	"h5i.dev/h5i/engine/internal/article"
	"h5i.dev/h5i/engine/internal/axtree"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/enginetest"
	"h5i.dev/h5i/engine/internal/innertext"
	"h5i.dev/h5i/engine/internal/markdown"
	"h5i.dev/h5i/engine/internal/visible"
)

func TestEveryReaderReachesTheBottomOfADeepTree(t *testing.T) {
	const depth = 20000
	doc := enginetest.Parse("<body>")
	parent := doc.Body()
	tags := []string{"div", "blockquote", "li", "ul", "b", "section"}
	for i := range depth {
		parent.Append(doc.NewElement(dom.HTML, tags[i%len(tags)]))
		parent = parent.LastChild
		parent.Append(doc.NewText("x "))
	}
	parent.Append(doc.NewText("bottom"))
	main, _ := article.Find(doc.Node)
	nodes := axtree.Snapshot(doc.Node, func(*dom.Node) int { return 1 })
	for reader, text := range map[string]string{
		"snapshot": nodes[len(nodes)-1].Name, "text": innertext.Page(doc.Node), "innerText": innertext.Of(doc.Body()),
		"markdown": markdown.Render(visible.Part{Root: doc.Node}), "article": innertext.Part(main),
	} {
		if !strings.Contains(text, "bottom") || len(text) > 100*depth {
			t.Errorf("%s: %d bytes, ending in %q", reader, len(text), text[max(len(text)-20, 0):])
		}
	}
}
