package axtree

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/notation"
	"h5i.dev/h5i/engine/internal/style"
	"h5i.dev/h5i/engine/internal/visible"
)

// maxNameNodes bounds the work for one name, and so the depth of recursion.
const maxNameNodes = 300

// Name returns an element's accessible name: https://w3c.github.io/accname/.
func Name(n *dom.Node) string {
	r := new(reader)
	role := r.role(n)
	name, _ := r.name(n, role, traitsWithOwn(role).has(byContent) || isCell(role) || role == "row")
	return name
}

// name also reports whether the name is the whole of n's content.
func (r *reader) name(n *dom.Node, role string, useContent bool) (name string, isContent bool) {
	c := naming{reader: r, target: n}
	if name, found := c.stated(n, role, path{}); found {
		return infra.Collapse(name), false
	}
	if useContent {
		if name = infra.Collapse(c.content(n, path{})); name != "" {
			return name, c.visits <= maxNameNodes
		}
	}
	if traitsOf(role).has(silent) && !useContent {
		return "", false
	}
	return infra.Collapse(lastResort(n)), false
}

// naming is the computation of one name.
type naming struct {
	*reader
	target    *dom.Node
	visits    int
	used      []*dom.Node // referred to already, so not to be read again as content
	typedOnly bool        // leave out what ::before and ::after add
}

// path is how the computation came to a node.
type path struct {
	referred bool // through aria-labelledby
	hidden   bool // which pointed at a hidden element, so hidden content counts
}

func blank(text string) bool { return infra.Trim(text) == "" }

// stated returns the name that ARIA or the host language gives n.
func (c *naming) stated(n *dom.Node, role string, p path) (name string, found bool) {
	if !p.referred {
		if name = c.referredTo(n); !blank(name) {
			return name, true
		}
	}
	if n != c.target {
		if value, isControl := c.embeddedValue(n, role, p); isControl {
			return value, true
		}
	}
	if name = n.ARIA("aria-label"); !blank(name) {
		return name, true
	}
	if role != "none" {
		name = c.native(n, p)
	}
	return name, !blank(name)
}

func (c *naming) referredTo(n *dom.Node) string {
	var parts []string
	for _, label := range n.References("aria-labelledby") {
		if source := label.ReferenceTarget(); source != nil && c.visits <= maxNameNodes {
			parts = append(parts, c.alternative(source, path{referred: true, hidden: !isExposed(source)}))
			c.used = append(c.used, source)
		}
	}
	return strings.Join(parts, " ")
}

// embeddedValue is what a control adds to the name of something else.
func (c *naming) embeddedValue(n *dom.Node, role string, p path) (value string, isControl bool) {
	switch {
	case isRange(role):
		value = rangeValue(n)
	case n.Tag() == atom.Select || forms.IsTextField(n):
		value = visible.FieldText(n)
	case role == "textbox" || role == "searchbox" || role == "combobox":
		value = c.content(n, p)
	}
	return value, value != ""
}

func (c *naming) native(n *dom.Node, p path) string {
	if forms.IsLabelable(n) {
		var parts []string
		for _, label := range c.labelsOf(n) {
			if !slices.Contains(c.used, label) && c.visits <= maxNameNodes && isExposed(label) {
				c.used = append(c.used, label)
				parts = append(parts, c.alternative(label, p))
			}
		}
		if name := strings.Join(parts, " "); !blank(name) {
			return name
		}
	}
	switch n.Tag() {
	case atom.Input:
		return inputLabel(n)
	case atom.Img, atom.Area:
		return n.Attr("alt")
	case atom.Option:
		return forms.OptionLabel(n)
	case atom.Optgroup:
		return n.Attr("label")
	case atom.Fieldset:
		return c.captionOf(n, atom.Legend, p)
	case atom.Table:
		return c.captionOf(n, atom.Caption, p)
	}
	return svgTitle(n)
}

func inputLabel(n *dom.Node) string {
	switch forms.InputType(n) {
	case "image":
		return cmp.Or(n.Attr("alt"), n.Attr("value"), n.Attr("title"), "Submit")
	case "submit", "reset", "button":
		return forms.ButtonLabel(n)
	case "file":
		return pick(n.HasAttr("multiple"), "Choose Files", "Choose File")
	}
	return ""
}

func (c *naming) captionOf(n *dom.Node, tag atom.Atom, p path) string {
	if caption := n.FirstChildWithTag(tag); caption != nil && isDisplayed(caption) {
		return c.alternative(caption, p)
	}
	return ""
}

func svgTitle(n *dom.Node) string {
	if n.Namespace() == dom.SVG {
		for child := range n.Children() {
			if child.IsSVG("title") {
				return child.TextContent()
			}
		}
	}
	return ""
}

func lastResort(n *dom.Node) string {
	if title := n.Attr("title"); !blank(title) {
		return title
	}
	return placeholder(n)
}

func placeholder(n *dom.Node) string {
	if text := n.Attr("placeholder"); text != "" && forms.IsTextField(n) {
		return text
	}
	return n.ARIA("aria-placeholder")
}

// alternative returns the text that an element adds to another's name.
func (c *naming) alternative(n *dom.Node, p path) string {
	if c.visits++; c.visits > maxNameNodes {
		return ""
	}
	role, computed := c.role(n), n.Style()
	if computed != nil && computed.Invisible && !p.hidden {
		return c.content(n, p)
	}
	if name, found := c.stated(n, role, p); found {
		return " " + name + " "
	}
	kind, text := traitsWithOwn(role), ""
	if (p.referred || !kind.has(container)) && !visible.IsField(n) {
		text = c.content(n, p)
	}
	if blank(text) && (p.referred || !kind.has(silent)) {
		if title := lastResort(n); title != "" {
			return " " + title + " "
		}
	}
	return text
}

func (c *naming) content(n *dom.Node, p path) string {
	computed := n.Style()
	text := []byte(c.generated(n, style.Before))
	for child := range n.FlatChildren() {
		switch {
		case c.visits > maxNameNodes:
			return string(text)
		case p.hidden && child.IsText():
			c.visits++
			text = append(text, child.Data()...)
		case child.IsText():
			if c.visits++; computed != nil && !computed.Invisible && visible.Shows(n, child) {
				if notation.StandsApart(child, computed, text) {
					text = append(text, ' ')
				}
				text = append(text, visible.Transform(child.Data(), computed, text)...)
			}
		case c.reads(n, child, p):
			inner := child.Style()
			if spelled, isSpelled := c.spell(child, inner, text); isSpelled {
				text = append(text, spelled...)
				continue
			}
			gap := pick(inner == nil || child.Tag() == atom.Br || inner.Display != style.Inline && inner.Display != style.Contents, " ", "")
			text = append(append(append(text, gap...), c.alternative(child, p)...), gap...)
		}
	}
	return string(text) + c.generated(n, style.After)
}

// spell keeps 10² from being named 102.
func (c *naming) spell(n *dom.Node, computed *style.Computed, before []byte) (string, bool) {
	if computed == nil || computed.Display == style.None || n.HasAttr("aria-label") || n.Tag() == atom.Rt || n.Tag() == atom.Img {
		return "", false
	}
	text, spelled := notation.Spell(n, computed, before)
	return text, spelled && !notation.HoldsControl(n)
}

func (c *naming) generated(n *dom.Node, pseudo style.Pseudo) string {
	if c.typedOnly {
		return ""
	}
	return generated(n, pseudo)
}

// reads reports whether a child is an element that counts as content.
func (c *naming) reads(parent, child *dom.Node, p path) bool {
	switch {
	case !child.IsElement() || child == c.target && !p.referred || slices.Contains(c.used, child):
		return false
	case p.hidden:
		name := child.LocalName()
		return name != "script" && name != "style" && name != "template"
	}
	return visible.Shows(parent, child) && isDisplayed(child) && !isExcluded(child)
}

// generated returns the text of ::before or ::after.
func generated(n *dom.Node, pseudo style.Pseudo) string {
	computed := n.PseudoStyle(pseudo)
	if computed == nil || computed.Invisible || computed.Display == style.None || visible.IsField(n) || n.Tag() == atom.Img {
		return ""
	}
	text := visible.Transform(computed.Content, computed, nil)
	if computed.HasAltText {
		text = computed.AltText
	}
	if computed.Display != style.Inline || computed.HasAltText && text != "" {
		return " " + text + " "
	}
	return text
}
