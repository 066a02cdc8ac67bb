package article

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

// claims are what a page tells search engines about itself. They only point at
// visible text, and are never printed. Each is kept as its letters.
type claims struct {
	titles, summaries [][]byte
	site              []byte
	body              map[string]bool // every run of keyLength bytes
	isPublished       bool            // it has an article's date or data. Many sites call their listings articles too
	isArticle         bool
	hasParts          bool // it is a recipe or the like, whose short lines matter as much as its prose
}

const (
	keyLength = 40 // bytes of letters by which a paragraph is known
	maxClaims = 8
	maxBody   = 30_000
)

// appendLetters adds the letters and digits of some text, in lower case.
func appendLetters(letters []byte, text string) []byte {
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			letters = utf8.AppendRune(letters, unicode.ToLower(r))
		}
	}
	return letters
}

func claimsOf(doc *dom.Document) *claims {
	c := &claims{body: map[string]bool{}}
	c.add("headline", doc.Title())
	for n := range doc.Node.Descendants() {
		switch {
		case n.Tag() == atom.Meta:
			c.add(infra.Lower(n.Attr("property")+n.Attr("name")), n.Attr("content"))
		case n.Tag() == atom.Script && infra.EqualFold(n.Attr("type"), "application/ld+json"):
			c.addLinkedData(n.ChildText())
		}
	}
	return c
}

// addLinkedData takes each string that follows a name, at any depth, and stops at a mistake.
func (c *claims) addLinkedData(source string) {
	decoder, previous := json.NewDecoder(strings.NewReader(source)), ""
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		text, _ := token.(string)
		if previous == "headline" || previous == "articleBody" || previous == "@type" {
			c.add(previous, html.UnescapeString(text))
		}
		previous = text
	}
}

func (c *claims) add(name, text string) {
	switch name {
	case "headline", "og:title", "twitter:title":
		if letters := appendLetters(nil, text); len(c.titles) < maxClaims && len(letters) > 0 {
			c.titles = append(c.titles, letters)
		}
	case "description", "og:description", "twitter:description":
		if letters := appendLetters(nil, text); len(c.summaries) < maxClaims && len(letters) >= keyLength {
			c.summaries = append(c.summaries, letters[:keyLength])
		}
	case "og:site_name":
		c.site = appendLetters(nil, text)
	case "article:published_time":
		c.isPublished = true
	case "og:type", "@type":
		c.isPublished = c.isPublished || strings.HasSuffix(text, "Article") || text == "BlogPosting"
		c.isArticle = c.isArticle || strings.HasSuffix(infra.Lower(text), "article") || text == "BlogPosting"
		c.hasParts = c.hasParts || text == "Recipe" || text == "HowTo" || text == "product" || text == "JobPosting" || text == "QAPage"
	case "articleBody":
		letters := string(appendLetters(nil, text))
		for i := 0; i+keyLength <= len(letters) && len(c.body) < maxBody; i++ {
			c.body[letters[i:i+keyLength]] = true
		}
	}
}

// likenessToTitle is the greatest share of a title that a line makes up, or the other way round.
func (c *claims) likenessToTitle(line []byte) (likeness float64) {
	if len(line) < 4 || bytes.Equal(line, c.site) {
		return 0
	}
	for _, title := range c.titles {
		short, long := line, title
		if len(short) > len(long) {
			short, long = long, short
		}
		if 4*len(short) > len(long) && bytes.Contains(long, short) {
			likeness = max(likeness, float64(len(short))/float64(len(long)))
		}
	}
	return likeness
}

func (c *claims) isSummary(line []byte) bool {
	for _, summary := range c.summaries {
		if bytes.Contains(line, summary) {
			return true
		}
	}
	return false
}

func (c *claims) isInBody(line []byte) bool {
	return len(line) >= keyLength && c.body[string(line[:keyLength])]
}
