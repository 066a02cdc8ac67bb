package engine

import (
	"errors"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/article"
	"h5i.dev/h5i/engine/internal/axtree"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/extract"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/innertext"
	"h5i.dev/h5i/engine/internal/locator"
	"h5i.dev/h5i/engine/internal/markdown"
	"h5i.dev/h5i/engine/internal/page"
	"h5i.dev/h5i/engine/internal/serialize"
	"h5i.dev/h5i/engine/internal/style"
	"h5i.dev/h5i/engine/internal/visible"
	"h5i.dev/h5i/engine/note"
)

// roots returns what a ref or selector names, less what lies inside another
// match. An empty one is the whole page.
func (p *Page) roots(target string) (roots []*dom.Node, err error) {
	p.held.inParts = nil // whose reader has stopped early
	if p.page.CatchUp(); target == "" {
		return []*dom.Node{p.page.Top.Doc.Node}, nil
	}
	matches, err := p.page.Matches(target)
	roots = locator.Outermost(matches)
	if err == nil && len(roots) == 0 {
		err = page.FailBecause(note.EmptyScope, page.NoMatch, "nothing matches %q", target)
	}
	return roots, err
}

// Snapshot returns the outline of the page, or of what a ref or selector names.
func (p *Page) Snapshot(target string) ([]Node, error) {
	outline, err := p.outlineOf(target, false)
	return outline.Nodes(0, outline.Len()), err
}

// SnapshotWithAllText is Snapshot with the text that is visible and aria-hidden too.
func (p *Page) SnapshotWithAllText(target string) ([]Node, error) {
	outline, err := p.outlineOf(target, true)
	return outline.Nodes(0, outline.Len()), err
}

func (p *Page) outlineOf(target string, allText bool) (*axtree.Outline, error) {
	roots, err := p.roots(target)
	p.page.ForgetRemoved()
	outline := new(axtree.Outline)
	for _, root := range roots {
		outline.Add(root, p.page.Ref, allText)
	}
	return outline, err
}

// Format is a way to write a page as text.
type Format string

// The formats.
const (
	Markdown  Format = "markdown"
	PlainText Format = "text"
	HTML      Format = "html"
)

// Read writes the page, or what a ref or selector names. With main, only its main content.
func (p *Page) Read(format Format, target string, main bool) (string, error) {
	roots, err := p.roots(target)
	var texts []string
	for _, root := range roots {
		part := visible.Part{Root: root}
		if main {
			part = p.mainContent(root)
		}
		switch format {
		case Markdown:
			texts = append(texts, markdown.Render(part))
		case PlainText:
			texts = append(texts, innertext.Part(part))
		case HTML:
			texts = append(texts, markup(part.Root))
		}
	}
	return strings.Join(texts, "\n\n"), err
}

func (p *Page) mainContent(root *dom.Node) visible.Part {
	part, doubt := article.Find(root)
	switch doubt {
	case article.Unsure:
		p.page.Note(note.Note{Kind: note.MainInDoubt})
	case article.NoArticle:
		p.page.Note(note.Note{Kind: note.MainNotFound})
	}
	return part
}

func markup(root *dom.Node) string {
	options := serialize.Options{
		Shadow: func(*dom.ShadowRoot) bool { return true },
		// Frameworks copy what is typed into the attribute.
		Attr: func(element *dom.Node, a dom.Attr) string {
			if a.Key == "value" && a.Val != "" && element.Tag() == atom.Input && forms.Masked(element) {
				return forms.Mask
			}
			return a.Val
		},
	}
	if root.IsElement() {
		return options.Outer(root)
	}
	return options.Inner(root)
}

// Extract answers a JSON schema with JSON.
func (p *Page) Extract(schema string) (string, error) {
	p.page.CatchUp()
	data, err := extract.Run(p.page.Top.Doc.Node, schema)
	switch {
	case errors.Is(err, extract.ErrNoMatch):
		return "", page.Fail(page.NoMatch, "%v", err)
	case err != nil:
		return "", page.Fail(page.Usage, "%v", err)
	}
	return data, nil
}

// needsScript reports whether a document has script and hardly any text of its own.
func needsScript(doc *dom.Document) bool {
	const enough = 200
	counter := &textCounter{left: enough}
	visible.Part{Root: doc.Node}.Walk(counter)
	return counter.left > 0 && hasScript(doc)
}

func hasScript(doc *dom.Document) bool {
	return doc.Node.Find(func(n *dom.Node) bool {
		return n.Tag() == atom.Script && !strings.Contains(n.Attr("type"), "json")
	}) != nil
}

type textCounter struct{ left int }

func (c *textCounter) Enter(n *dom.Node, _ *style.Computed) bool {
	return c.left > 0 && n.Tag() != atom.Noscript
}
func (c *textCounter) Leave(*dom.Node, *style.Computed)    {}
func (c *textCounter) Text(n *dom.Node, _ *style.Computed) { c.left -= len(infra.Trim(n.Data())) }
