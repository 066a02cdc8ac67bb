package dom

import (
	"golang.org/x/net/html/atom"
	"golang.org/x/text/unicode/bidi"

	"h5i.dev/h5i/engine/internal/infra"
)

// Language returns the language tag that n has or inherits, or "".
func (n *Node) Language() string {
	for ; n != nil; n = n.ParentOrHost() {
		if i := n.AttrIndex(XML, "lang"); i >= 0 {
			return n.attrs[i].Val
		}
		if language, stated := n.LookupAttr("lang"); stated {
			return language
		}
	}
	return ""
}

// Direction is https://html.spec.whatwg.org/#the-directionality: "ltr" or "rtl".
func (n *Node) Direction() string {
	for ; n != nil; n = n.ParentOrHost() {
		switch stated := infra.Lower(n.Attr("dir")); {
		case stated == "ltr" || stated == "rtl":
			return stated
		case stated == "auto" && n.Tag() == atom.Input:
			return directionOf(n.Attr("value"))
		case stated == "auto" || n.Tag() == atom.Bdi:
			return directionOf(n.TextContent())
		}
	}
	return "ltr"
}

func directionOf(text string) string {
	for _, r := range text {
		switch properties, _ := bidi.LookupRune(r); properties.Class() {
		case bidi.L:
			return "ltr"
		case bidi.R, bidi.AL:
			return "rtl"
		}
	}
	return "ltr"
}
