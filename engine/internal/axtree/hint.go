package axtree

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

const (
	// maxHintNodes of a control are searched for its icon.
	maxHintNodes = 24
	// maxHintPart is the longest clue. A longer one is left out and not cut, since no scrubbing knows a part of a secret.
	maxHintPart = 48
)

// hint returns what the markup of a control with no name gives away of its purpose:
// its icon, and its id or another attribute, written as a CSS selector.
func hint(control *dom.Node) string {
	budget := maxHintNodes
	icon, identity := iconIn(control, &budget), identityOf(control)
	if icon == "" && identity == "" {
		return classesOf(control)
	}
	return strings.TrimSpace(icon + " " + identity)
}

func clue(prefix, text string) string {
	if text = infra.Collapse(text); len(text) > maxHintPart || !saysSomething([]byte(text)) {
		return ""
	}
	return prefix + text
}

func identityOf(n *dom.Node) string {
	if id := clue("#", n.Attr("id")); id != "" && !looksGenerated(id) {
		return id
	}
	for _, key := range [...]string{"name", "data-testid", "data-action", "data-command"} {
		if value := clue("", n.Attr(key)); value != "" {
			return key + "=" + value
		}
	}
	return ""
}

// looksGenerated is true of such names as :r1:, css-1x2y3z and ember1024, which say nothing.
func looksGenerated(name string) bool {
	digits := 0
	for _, r := range name {
		if '0' <= r && r <= '9' {
			digits++
		}
	}
	return digits >= 3 || strings.ContainsAny(name, ":«[/") || strings.HasPrefix(name, "#_r_")
}

func classesOf(n *dom.Node) (classes string) {
	count := 0
	for class := range infra.Tokens(n.Attr("class")) {
		if class = clue(".", class); class != "" && !looksGenerated(class) && count < 2 {
			classes += class
			count++
		}
	}
	return classes
}

// iconIn returns the first clue to what is drawn in n.
func iconIn(n *dom.Node, budget *int) string {
	*budget--
	if n.IsText() { // which is aria-hidden, as a ligature of an icon font is
		return pick(n.Parent.IsElement() && n.Parent.IsVisible(), clue("", n.Data()), "")
	}
	if !n.IsElement() || !isDisplayed(n) || n.Tag() == atom.Textarea || n.Tag() == atom.Select || n.IsEditingHost() {
		return ""
	}
	if icon := iconOf(n); icon != "" {
		return icon
	}
	for child := range n.FlatChildren() {
		if *budget <= 0 {
			break
		}
		if icon := iconIn(child, budget); icon != "" {
			return icon
		}
	}
	return ""
}

func iconOf(n *dom.Node) string {
	if stated := clue("", cmp.Or(n.Attr("title"), svgTitle(n), n.Attr("data-icon"), n.Attr("icon"))); stated != "" {
		return stated
	}
	for class := range infra.Tokens(n.Attr("class")) {
		if namesIcon(class) {
			return clue(".", class)
		}
	}
	for _, a := range n.Attrs() {
		isSource := a.Key == "href" && n.IsSVG("use") || a.Key == "src" && n.Tag() == atom.Img
		if isSource && !strings.HasPrefix(a.Val, "data:") && !strings.HasPrefix(a.Val, "blob:") {
			address, _, _ := strings.Cut(a.Val, "?")
			return clue("", address[strings.LastIndexAny(address, "/#")+1:])
		}
	}
	if n.IsSVG("svg") {
		return clue("", n.Attr("data-testid"))
	}
	return ""
}

// namesIcon is true of such classes as fa-trash and close-icon, and not of fa-lg or icon-button.
func namesIcon(class string) bool {
	isOfSet, hasSubject := false, false
	for word := range strings.FieldsFuncSeq(infra.Lower(class), func(r rune) bool { return r == '-' || r == '_' }) {
		switch {
		case strings.HasSuffix(word, "icon") || strings.HasSuffix(word, "icons"):
			isOfSet = true
		case slices.Contains([]string{"fa", "bi", "mdi", "ri", "ti", "pi", "ph", "bx", "lucide", "feather"}, word):
			isOfSet = true
		case !isIconStyle(word):
			hasSubject = true
		}
	}
	return isOfSet && hasSubject && !looksGenerated(class)
}

func isIconStyle(word string) bool {
	switch word {
	case "solid", "regular", "light", "brands", "outlined", "round", "material", "svg", "inline", "root", "button", "btn",
		"only", "has", "wrapper", "fw", "xs", "sm", "md", "lg", "xl", "small", "medium", "large", "2x", "3x", "ui", "el", "v":
		return true
	}
	return false
}
