package engine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/innertext"
)

// WaitForSelector runs the page until a visible element matches.
func (p *Page) WaitForSelector(selector string) error {
	if _, err := p.page.Matches(selector); err != nil {
		return err
	}
	return p.wait(fmt.Sprintf("a visible %q", selector), func() bool {
		matches, _ := p.page.Matches(selector) // it parsed above
		return slices.ContainsFunc(matches, (*dom.Node).IsVisible)
	})
}

// WaitForText runs the page until it shows a text, in any case and spacing.
func (p *Page) WaitForText(text string) error {
	fold := func(s string) string { return strings.ToLower(infra.Collapse(strings.ReplaceAll(s, "\u00a0", " "))) }
	return p.wait(fmt.Sprintf("the text %q", text), func() bool {
		return strings.Contains(fold(innertext.Page(p.page.Top.Doc.Node)), fold(text))
	})
}

// WaitForURL runs the page until its URL holds a text or, if that has a *, matches it as a whole.
func (p *Page) WaitForURL(pattern string) error {
	expression := strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")), `\*`, ".*")
	if strings.Contains(pattern, "*") {
		expression = "^" + expression + "$"
	}
	wanted := regexp.MustCompile(expression)
	return p.wait(fmt.Sprintf("a URL like %q", pattern), func() bool { return wanted.MatchString(p.page.Top.Doc.URL) })
}

// wait asks again only after the page has changed.
func (p *Page) wait(what string, holds func() bool) error {
	var asked uint64
	return p.page.RunUntil(func() bool {
		if p.page.AwaitsHost() { // which then asks again
			return true
		}
		if version := p.page.World.Version(); version != asked {
			asked = version
			return holds()
		}
		return false
	}, what)
}
