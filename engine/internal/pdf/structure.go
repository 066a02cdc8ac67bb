package pdf

import (
	"strings"
	"unicode"

	"h5i.dev/h5i/engine/internal/pdf/object"
)

// maxTreeDepth bounds the trees of pages, bookmarks and tags.
const maxTreeDepth = 100

// isFirstVisit keeps a walk from going round in circles.
func isFirstVisit(seen map[object.Value]bool, node object.Value, depth int) bool {
	isFirst := node.Kind == object.Dictionary && !seen[node] && depth < maxTreeDepth
	seen[node] = true
	return isFirst
}

func pagesOf(catalog object.Value) (pages []object.Value) {
	seen := map[object.Value]bool{}
	var visit func(object.Value, int)
	visit = func(node object.Value, depth int) {
		if !isFirstVisit(seen, node, depth) {
			return
		}
		if node.Get("Kids").Kind == object.Null && !node.Get("Type").Is("Pages") {
			pages = append(pages, node)
		}
		for kid := range node.Get("Kids").Each() {
			visit(kid, depth+1)
		}
	}
	visit(catalog.Get("Pages"), 0)
	return pages
}

// bookmarksOf returns the level of each bookmark, by the gist of its title.
func bookmarksOf(catalog object.Value) map[string]int {
	levels, seen := map[string]int{}, map[object.Value]bool{}
	var visit func(object.Value, int)
	visit = func(parent object.Value, level int) {
		for item := parent.Get("First"); isFirstVisit(seen, item, level); item = item.Get("Next") {
			if title := gist(item.Get("Title").Text()); title != "" && levels[title] == 0 {
				levels[title] = level
			}
			visit(item, level+1)
		}
	}
	visit(catalog.Get("Outlines"), 1)
	return levels
}

// gist is a title's letters and digits, in lower case and without its number.
func gist(title string) string {
	return strings.TrimLeftFunc(strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, title), unicode.IsDigit)
}

// taggedContent names a piece of a page to which the tree of tags refers.
type taggedContent struct {
	page   object.Value
	number int
}

// taggedHeadingsOf returns the level of all content that is tagged as a heading.
func taggedHeadingsOf(catalog object.Value) map[taggedContent]int {
	levels, seen, root := map[taggedContent]int{}, map[object.Value]bool{}, catalog.Get("StructTreeRoot")
	var visit func(node, page object.Value, level, depth int)
	visit = func(node, page object.Value, level, depth int) {
		if node.Kind == object.Number && level > 0 {
			levels[taggedContent{page, node.Int()}] = level
		}
		if node.Kind == object.Number || !isFirstVisit(seen, node, depth) {
			return
		}
		if own := node.Get("Pg"); own.Kind != object.Null {
			page = own
		}
		for _, role := range [...]string{node.Get("S").Raw(), root.Get("RoleMap").Get(node.Get("S").Raw()).Raw()} {
			if len(role) == 2 && role[0] == 'H' && role[1] >= '1' && role[1] <= '6' {
				level = int(role[1] - '0')
			} else if role == "Title" {
				level = 1
			}
		}
		visit(node.Get("MCID"), page, level, depth+1)
		for kid := range node.Get("K").Each() {
			visit(kid, page, level, depth+1)
		}
	}
	visit(root, object.Value{}, 0, 0)
	return levels
}

// layersOff returns the groups of optional content that a viewer starts without.
func layersOff(catalog object.Value) map[object.Value]bool {
	off, properties := map[object.Value]bool{}, catalog.Get("OCProperties")
	for group := range properties.Get("OCGs").Each() {
		off[group] = properties.Get("D").Get("BaseState").Is("OFF")
	}
	for _, list := range [...]string{"ON", "OFF"} {
		for group := range properties.Get("D").Get(list).Each() {
			off[group] = list == "OFF"
		}
	}
	return off
}

// isSwitchedOff takes a group of optional content, or a dictionary of membership in several.
func (r *reader) isSwitchedOff(optional object.Value) bool {
	on, off := 0, 0
	for group := range optional.Get("OCGs").Each() {
		if r.layersOff[group] {
			off++
		} else {
			on++
		}
	}
	switch policy := optional.Get("P"); {
	case on+off == 0:
		return r.layersOff[optional]
	case policy.Is("AllOn"):
		return off > 0
	case policy.Is("AnyOff"):
		return off == 0
	case policy.Is("AllOff"):
		return on > 0
	}
	return on == 0
}
