package markdown

import (
	"path"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

func (r *renderer) image(n *dom.Node) {
	alt := infra.Collapse(n.Attr("alt"))
	if alt == "" || isRepeatedForNoScript(n) {
		return
	}
	r.line.add(literal, "!["+escape(alt, context{inLink: true, tildes: true})+"]("+imageDestination(n)+")")
}

// isRepeatedForNoScript is true of a lazy image whose copy in a noscript beside it is shown.
func isRepeatedForNoScript(image *dom.Node) bool {
	for _, beside := range [...]*dom.Node{image.NextElementSibling(), image.PrevElementSibling()} {
		if beside.Tag() != atom.Noscript {
			continue
		}
		if twin := beside.FirstChildWithTag(atom.Img); twin != nil && twin.Attr("alt") == image.Attr("alt") && twin.IsVisible() {
			return true
		}
	}
	return false
}

// imageDestination returns the address of an image. One that loads lazily keeps it in
// an attribute of its script's choosing, and has a placeholder or nothing in src.
func imageDestination(image *dom.Node) string {
	if target := firstAddress(image, "data-src", "data-lazy-src", "data-original", "data-lazy"); target != "" {
		return target
	}
	own := firstAddress(image, "src")
	if own != "" && !isPlaceholder(own) {
		return own
	}
	sets := []string{"data-srcset", "data-lazy-srcset", "srcset"}
	if target := firstAddress(image, sets...); target != "" {
		return target
	}
	for _, attribute := range image.Attrs() {
		if attribute.Key != "src" && attribute.Key != "alt" && attribute.Key != "title" && namesImage(attribute) {
			if target := firstAddress(image, attribute.Key); target != "" && !isPlaceholder(target) {
				return target
			}
		}
	}
	for source := image.PrevElementSibling(); source.Tag() == atom.Source; source = source.PrevElementSibling() {
		if target := firstAddress(source, sets...); target != "" {
			return target
		}
	}
	return own
}

func firstAddress(n *dom.Node, attributes ...string) string {
	for _, name := range attributes {
		ref := infra.Trim(n.Attr(name))
		if strings.HasSuffix(name, "set") {
			ref, _, _ = strings.Cut(infra.Collapse(ref), " ")
			ref = strings.TrimRight(ref, ",")
		}
		// A flag such as data-lazy=true, or a template, is no address.
		if name != "src" && (ref == "true" || ref == "false" || ref == "1" || strings.ContainsAny(ref, "{}")) {
			continue
		}
		if target := destination(n, ref); ref != "" && ref != "about:blank" && ref != "#" && target != "" {
			return target
		}
	}
	return ""
}

func namesImage(attribute dom.Attr) bool {
	address, _, _ := strings.Cut(infra.Lower(attribute.Val), "?")
	switch path.Ext(address) {
	case ".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif", ".svg":
		return true
	}
	return strings.Contains(address, "/") && (strings.HasSuffix(attribute.Key, "src") || strings.HasSuffix(attribute.Key, "srcset"))
}

func isPlaceholder(address string) bool {
	name := path.Base(address)
	return strings.Contains(name, "1x1") ||
		hasWord(name, "blank", "spacer", "pixel", "placeholder", "transparent", "loading", "loader", "lazy", "lazyload", "grey", "empty", "clear")
}
