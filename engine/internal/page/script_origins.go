package page

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/weburl"
)

// scriptOrigins returns those that the top document names scripts from, with spaces between.
func (p *Page) scriptOrigins() string {
	const most = 12
	if p.Top == nil {
		return ""
	}
	var origins []string
	for n := range p.Top.Doc.Node.Descendants() {
		if n.Tag() != atom.Script || n.Attr("src") == "" || len(origins) == most {
			continue
		}
		if href, ok := p.Top.Doc.ResolveURL(n.Attr("src")); ok && !slices.Contains(origins, weburl.Origin(href)) {
			origins = append(origins, weburl.Origin(href))
		}
	}
	return strings.Join(origins, " ")
}
