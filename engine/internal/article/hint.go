package article

import (
	"iter"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

// hint is what an element's markup says of it.
type hint uint8

const (
	neutral    hint = iota
	content         // it claims to be the article
	doubtful        // a word in its class or id is usual for what surrounds an article
	landmark        // its tag or role says that it is not content
	discussion      // readers' comments, which may well outweigh the article
)

func hintOf(n *dom.Node) hint {
	switch n.Tag() {
	case atom.Html, atom.Body, atom.Main:
		return neutral
	case atom.Nav, atom.Footer, atom.Aside, atom.Dialog, atom.Button, atom.Select, atom.Input, atom.Textarea, atom.Iframe:
		if n.Tag() != atom.Aside || !isNote(n) {
			return landmark
		}
	case atom.Figcaption:
		return doubtful
	case atom.Header:
		if n.Parent.Tag() == atom.Body {
			return doubtful
		}
	}
	switch n.Attr("role") {
	case "navigation", "banner", "contentinfo", "complementary", "search", "dialog", "alertdialog", "menu", "menubar", "toolbar":
		return landmark
	case "main":
		return neutral
	}
	if infra.HasToken(n.Attr("itemprop"), "articleBody") {
		return content
	}
	names := n.Attr("class")
	// The id of a section or a definition is made from its title, which may be any word.
	if tag := n.Tag(); tag != atom.Dt && !isHeading(n) && (tag != atom.Section || names != "") && !infra.HasToken(names, "section") {
		names += " " + n.Attr("id")
	}
	found := neutral
	for name := range infra.Tokens(names) {
		found = max(found, hintOfName(name))
	}
	return found
}

// isLabel is true of the letters of a line that marks an advertisement or a button, in the commonest languages.
func isLabel(letters string) bool {
	switch letters {
	case "advertisement", "advertisements", "advert", "ad", "ads", "sponsored", "sponsoredcontent", "anzeige", "werbung", "publicité",
		"publicidad", "publicidade", "pubblicità", "advertentie", "reklama", "реклама", "広告", "广告", "スポンサーリンク",
		"storycontinuesbelowadvertisement", "articlecontinuesbelow", "storycontinuesbelow", "continuereadingbelow", "scrolltocontinue",
		"share", "sharethis", "sharethisarticle", "sharethisstory", "likethis", "loading", "likeloading", "tweet":
		return true
	}
	return false
}

func isNote(n *dom.Node) bool {
	for word := range words(n.Attr("class") + " " + n.Attr("role")) {
		switch word {
		case "note", "footnote", "admonition", "callout", "warning", "tip", "topic":
			return true
		}
	}
	return false
}

func hintOfName(name string) (found hint) {
	for word := range words(name) {
		switch word {
		case "has", "with", "no", "tag", "category", "is":
			return found // what follows describes the element, and does not name it
		case "embed":
			return neutral // a "social-embed" is quoted by the article
		case "comment", "comments", "commentlist", "disqus", "replies", "respond":
			return discussion
		case "nav", "navbar", "navigation", "menu", "breadcrumb", "breadcrumbs", "pagination", "pager", "toolbar",
			"sidebar", "footer", "masthead", "banner", "rail", "aside",
			"share", "sharing", "shares", "sharedaddy", "social", "follow", "newsletter", "subscribe", "subscription", "signup",
			"related", "relatedposts", "recommended", "recommendations", "popular", "trending", "teaser", "outbrain", "taboola",
			"ad", "ads", "advert", "advertisement", "advertising", "sponsor", "sponsored", "promo", "cta",
			"cookie", "cookies", "consent", "gdpr", "modal", "popup", "login",
			"byline", "author", "bio", "meta", "date", "timestamp", "tags", "caption", "credit", "credits", "copyright",
			"gallery", "slideshow", "disclaimer", "editsection", "noprint", "nocontent":
			found = doubtful
		}
	}
	return found
}

// words splits a class name at punctuation and at capitals, and lowers it.
func words(name string) iter.Seq[string] {
	isLower := func(c byte) bool { return 'a' <= c && c <= 'z' }
	return func(yield func(string) bool) {
		for start, i := 0, 0; i <= len(name); i++ {
			letter := i < len(name) && isLower(name[i]|0x20)
			if letter && (isLower(name[i]) || i == 0 || !isLower(name[i-1])) {
				continue
			}
			if start < i && !yield(infra.Lower(name[start:i])) {
				return
			}
			if start = i; !letter {
				start++
			}
		}
	}
}
