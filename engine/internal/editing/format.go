package editing

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/style"
)

// format is one way in which text can look, and the markup that says so.
type format struct {
	kind      Kind
	tags      string // the elements that turn it on; we make the first
	attribute string // that holds its value, of a font element or a link
	property  string
	on, off   string // values of the property, for a format that is only on or off
}

var formats = [...]format{
	{kind: Bold, tags: "b strong", property: "font-weight", on: "bold", off: "normal"},
	{kind: Italic, tags: "i em", property: "font-style", on: "italic", off: "normal"},
	{kind: Underline, tags: "u", property: "text-decoration-line", on: "underline"},
	{kind: strikeThrough, tags: "strike s", property: "text-decoration-line", on: "line-through"},
	{kind: subscript, tags: "sub", property: "vertical-align", on: "sub"},
	{kind: superscript, tags: "sup", property: "vertical-align", on: "super"},
	{kind: fontName, tags: "font", attribute: "face", property: "font-family"},
	{kind: fontSize, tags: "font", attribute: "size", property: "font-size"},
	{kind: fontColor, tags: "font", attribute: "color", property: "color"},
	{kind: backColor, property: "background-color"},
	{kind: link, tags: "a", attribute: "href"},
}

func formatOf(kind Kind) (f format, exists bool) {
	i := slices.IndexFunc(formats[:], func(f format) bool { return f.kind == kind })
	if i < 0 {
		return format{}, false
	}
	return formats[i], true
}

func (f format) isToggle() bool { return f.on != "" }

// fontSizes are the sizes 1 to 7 of a font element.
var fontSizes = [...]struct {
	keyword string
	pixels  float64
}{{"x-small", 10}, {"small", 13}, {"medium", 16}, {"large", 18}, {"x-large", 24}, {"xx-large", 32}, {"xxx-large", 48}}

// valueAt returns the format's value at a node. For a toggle that is on, or "".
func (f format) valueAt(n *dom.Node) string {
	if !n.IsElement() {
		n = n.FlatParent()
	}
	view := layout.Of(n.Doc)
	for ; n.IsElement() && view.Style(n, style.NoPseudo) != nil; n = n.FlatParent() {
		if value, isSettled := f.ownValue(n, view.Style(n, style.NoPseudo)); isSettled {
			return value
		}
	}
	return ""
}

// ownValue is not settled for a format that shows through from the elements around n.
func (f format) ownValue(n *dom.Node, s *cssvalue.Style) (value string, isSettled bool) {
	onIf := func(holds bool) string {
		if holds {
			return f.on
		}
		return ""
	}
	switch f.kind {
	case Bold:
		return onIf(s.FontWeight >= 600), true
	case Italic:
		return onIf(s.FontStyle != "normal"), true
	case fontSize:
		size := 1
		for size < len(fontSizes) && s.FontSize >= (fontSizes[size-1].pixels+fontSizes[size].pixels)/2 {
			size++
		}
		return strconv.Itoa(size), true
	case fontName, fontColor:
		return s.Value(f.property), true
	case backColor:
		return s.Value(f.property), s.BackgroundColor.A > 0 || n == n.Doc.Root()
	case link:
		return n.Attr("href"), isLink(n)
	}
	return f.on, infra.HasToken(s.Value(f.property), f.on)
}

// isStatedBy reports whether an element's own markup sets the format.
func (f format) isStatedBy(n *dom.Node) bool {
	return f.isTagOf(n) && (f.attribute == "" || n.HasAttr(f.attribute)) || slices.ContainsFunc(declarationsOf(n), f.isSetBy)
}

func (f format) isTagOf(n *dom.Node) bool { return n.IsHTML() && infra.HasToken(f.tags, n.LocalName()) }

func (f format) isSetBy(d csssyntax.Declaration) bool {
	if f.property == "text-decoration-line" {
		return (d.Name == f.property || d.Name == "text-decoration") && infra.HasToken(d.Value, f.on)
	}
	return d.Name == f.property
}

// clear takes the format out of an element's markup, and the element too if it then says nothing.
func (f format) clear(n *dom.Node) {
	var kept []csssyntax.Declaration
	for _, d := range declarationsOf(n) {
		if f.isSetBy(d) {
			if f.property != "text-decoration-line" {
				continue
			}
			d.Value = infra.Collapse(strings.Replace(d.Value, f.on, "", 1))
		}
		kept = append(kept, d)
	}
	setDeclarations(n, kept)
	switch {
	case f.kind == link:
		unwrap(n)
		return
	case f.isTagOf(n) && f.attribute != "":
		n.RemoveAttr(f.attribute)
	case f.isTagOf(n) && len(n.Attrs()) > 0:
		n = rename(n, "span")
	}
	if len(n.Attrs()) == 0 && (f.isTagOf(n) || n.Tag() == atom.Span || n.Tag() == atom.Font) {
		unwrap(n)
	}
}

// wrapper returns a new element that gives the format a value, or nil if no markup can.
func (f format) wrapper(doc *dom.Document, value string, usesCSS bool) *dom.Node {
	tag, _, _ := strings.Cut(f.tags, " ")
	switch {
	case value == "" && f.off == "":
		return nil
	case value == "":
		value = f.off
	case tag != "" && (!usesCSS || f.kind == link):
		n := doc.NewElement(dom.HTML, tag)
		if f.attribute != "" {
			n.SetAttr(f.attribute, value)
		}
		return n
	case f.kind == fontSize:
		size, _ := strconv.Atoi(value)
		value = fontSizes[size-1].keyword
	}
	n := doc.NewElement(dom.HTML, "span")
	setProperty(n, f.property, value)
	return n
}

func declarationsOf(n *dom.Node) []csssyntax.Declaration {
	if !n.IsElement() || !n.HasAttr("style") {
		return nil
	}
	return csssyntax.ParseDeclarations(n.Attr("style"))
}

func setDeclarations(n *dom.Node, declarations []csssyntax.Declaration) {
	var written []string
	for _, d := range declarations {
		if d.Important {
			d.Value += " !important"
		}
		if d.Value != "" {
			written = append(written, d.Name+": "+d.Value+";")
		}
	}
	if written == nil {
		n.RemoveAttr("style")
	} else {
		n.SetAttr("style", strings.Join(written, " "))
	}
}

// setProperty sets one declaration of an element's style. It ignores a value that the property does not take.
func setProperty(n *dom.Node, name, value string) {
	if set, isValid := cssvalue.Expand(name, value); isValid {
		others := slices.DeleteFunc(declarationsOf(n), func(d csssyntax.Declaration) bool { return d.Name == name })
		setDeclarations(n, append(others, set...))
	}
}
