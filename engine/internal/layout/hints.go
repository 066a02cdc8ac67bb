package layout

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
)

// hints gathers https://html.spec.whatwg.org/#presentational-hints, which are weaker than any author's rule.
type hints struct {
	element *dom.Node
	list    []cssvalue.Declaration
}

func (h *hints) set(name, value string) {
	if value != "" {
		h.list = append(h.list, cssvalue.Declaration{Name: name, Value: value, Layer: math.MinInt + 1})
	}
}

func appendHints(list []cssvalue.Declaration, element *dom.Node) []cssvalue.Declaration {
	h := hints{element, list}
	if tag := element.Tag(); tag == atom.Td || tag == atom.Th {
		h.fromTable(element.Ancestor(atom.Table))
	} else if element.HasAttr("dir") || tag == atom.Bdi {
		h.set("direction", element.Direction())
	}
	for _, a := range element.Attrs() {
		if element.IsHTML() {
			h.fromHTML(a.Key, a.Val)
		} else if element.Namespace() == dom.SVG {
			h.fromSVG(a.Key, a.Val)
		}
	}
	return h.list
}

func (h *hints) isAmong(tags string) bool { return infra.HasToken(tags, h.element.LocalName()) }

func (h *hints) isEmbedded() bool {
	return h.isAmong("img iframe embed object video") || h.element.Tag() == atom.Input && forms.InputType(h.element) == "image"
}

func (h *hints) fromHTML(name, value string) {
	const tableParts = "col colgroup thead tbody tfoot tr td th"
	switch tag := h.element.Tag(); {
	case name == "class" || name == "id" || name == "href":
	case name == "dir" && (tag == atom.Td || tag == atom.Th):
		h.set("direction", h.element.Direction())
	case name == "width" || name == "height":
		if size := dimension(value); h.isEmbedded() || h.isAmong("table hr marquee "+tableParts) && size != "0px" {
			h.set(name, size)
		}
		if width, height := dimension(h.element.Attr("width")), dimension(value); name == "height" && h.isAmong("img video") {
			h.set("aspect-ratio", "auto "+strings.TrimSuffix(width, "px")+" / "+strings.TrimSuffix(height, "px"))
		}
	case name == "align":
		h.align(infra.Lower(value))
	case name == "valign" && h.isAmong(tableParts):
		h.set("vertical-align", value)
	case name == "bgcolor" && h.isAmong("body table marquee "+tableParts):
		h.set("background-color", legacyColor(value))
	case name == "background" && h.isAmong("body table "+tableParts):
		if url, ok := h.element.Doc.ResolveURL(value); ok && value != "" {
			h.set("background-image", "url("+csssyntax.Quote(url)+")")
		}
	case name == "text" && tag == atom.Body, name == "color" && tag == atom.Font:
		h.set("color", legacyColor(value))
	case name == "color" && tag == atom.Hr:
		h.set("border", "1px solid "+legacyColor(value))
		h.set("background-color", legacyColor(value))
	case name == "face" && tag == atom.Font:
		h.set("font-family", value)
	case name == "size" && tag == atom.Font:
		if size, ok := infra.ParseInteger(value); ok {
			if strings.ContainsAny(value, "+-") {
				size += 3
			}
			h.set("font-size", [...]string{"x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large"}[max(1, min(size, 7))-1])
		}
	case name == "size" && tag == atom.Hr:
		if size, _ := infra.ParseInteger(value); size > 2 {
			h.set("height", strconv.Itoa(size-2)+"px")
		}
	case name == "border" && tag == atom.Table:
		h.set("border", strconv.Itoa(tableBorder(h.element))+"px outset gray")
	case name == "border" && h.isAmong("img object") && dimension(value) != "":
		h.set("border", dimension(value)+" solid")
	case name == "frameborder" && tag == atom.Iframe && (value == "0" || infra.EqualFold(value, "no")):
		h.set("border-width", "0")
	case name == "cellspacing" && tag == atom.Table:
		h.set("border-spacing", dimension(value))
	case name == "hspace" && h.isEmbedded(), tag == atom.Body && (name == "marginwidth" || name == "leftmargin"):
		h.set("margin-inline", dimension(value))
	case name == "vspace" && h.isEmbedded(), tag == atom.Body && (name == "marginheight" || name == "topmargin"):
		h.set("margin-block", dimension(value))
	case name == "clear" && tag == atom.Br:
		h.set("clear", strings.Replace(infra.Lower(value), "all", "both", 1))
	case name == "wrap" && tag == atom.Textarea && infra.EqualFold(value, "off"):
		h.set("white-space", "pre")
	case name == "type" && h.isAmong("ol ul li"):
		if i := strings.Index("1aAiI", value); i >= 0 && len(value) == 1 {
			h.set("list-style-type", [...]string{"decimal", "lower-alpha", "upper-alpha", "lower-roman", "upper-roman"}[i])
		} else if infra.HasToken("none disc circle square", infra.Lower(value)) {
			h.set("list-style-type", value)
		}
	}
}

func (h *hints) align(value string) {
	switch isSide, tag := value == "left" || value == "right", h.element.Tag(); {
	case isSide && (h.isEmbedded() || tag == atom.Table):
		h.set("float", value)
	case h.isEmbedded() && (value == "middle" || value == "center"):
		h.set("vertical-align", "-webkit-baseline-middle")
	case h.isEmbedded():
		h.set("vertical-align", strings.NewReplacer("absbottom", "bottom", "abs", "", "texttop", "text-top", "bottom", "baseline").Replace(value))
	case tag == atom.Table && value == "center":
		h.set("margin-inline", "auto")
	case tag == atom.Hr && isSide:
		h.set("margin-"+value, "0")
	case tag == atom.Caption && value == "bottom":
		h.set("caption-side", value)
	case (isSide || value == "center") && h.isAmong("div p thead tbody tfoot tr td th"):
		h.set("text-align", "-webkit-"+value)
	case tag != atom.Table:
		h.set("text-align", strings.Replace(value, "middle", "center", 1))
	}
}

func (h *hints) fromTable(table *dom.Node) {
	if table != nil {
		if h.set("padding", dimension(table.Attr("cellpadding"))); tableBorder(table) > 0 {
			h.set("border", "1px inset gray")
		}
	}
}

func tableBorder(table *dom.Node) int {
	value, present := table.LookupAttr("border")
	if width, ok := infra.ParseInteger(value); ok && width >= 0 || !present {
		return width
	}
	return 1
}

func (h *hints) fromSVG(name, value string) {
	_, err := strconv.ParseFloat(value, 64)
	switch {
	case (name == "width" || name == "height") && h.element.IsSVG("svg"), name == "font-size":
		if err == nil {
			value += "px"
		}
		h.set(name, value)
	case strings.HasPrefix(name, "fill") || strings.HasPrefix(name, "stroke") || strings.HasPrefix(name, "stop-") || strings.HasPrefix(name, "font-"),
		infra.HasToken("color opacity text-anchor dominant-baseline clip-path overflow pointer-events", name):
		h.set(name, value)
	}
}

// dimension is https://html.spec.whatwg.org/#rules-for-parsing-dimension-values, as CSS, or "".
func dimension(value string) string {
	value = infra.Trim(value)
	rest := strings.TrimLeft(value, "0123456789.")
	switch digits := strings.TrimSuffix(value[:len(value)-len(rest)], "."); {
	case digits == "":
		return ""
	case strings.HasPrefix(rest, "%"):
		return digits + "%"
	default:
		return digits + "px"
	}
}

// legacyColor lets a hex colour go without its #.
func legacyColor(value string) string {
	if _, ok := cssvalue.ParseColor(value, cssvalue.Color{}); !ok && value != "" {
		return "#" + infra.Trim(value)
	}
	return value
}
