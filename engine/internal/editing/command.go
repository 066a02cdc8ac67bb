package editing

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/layout"
	"h5i.dev/h5i/engine/internal/style"
)

// The commands of https://w3c.github.io/editing/docs/execCommand/. Their names are in lower case here.

var commands = [...]struct {
	name string
	kind Kind
}{
	{"inserttext", InsertText}, {"inserthtml", InsertHTML}, {"insertparagraph", InsertParagraph}, {"insertlinebreak", InsertLineBreak},
	{"inserthorizontalrule", insertRule}, {"insertimage", insertImage}, {"delete", DeleteBackward}, {"forwarddelete", DeleteForward},
	{"undo", Undo}, {"redo", Redo},
	{"bold", Bold}, {"italic", Italic}, {"underline", Underline}, {"strikethrough", strikeThrough},
	{"subscript", subscript}, {"superscript", superscript}, {"removeformat", removeFormat}, {"createlink", link}, {"unlink", unlink},
	{"fontname", fontName}, {"fontsize", fontSize}, {"forecolor", fontColor}, {"backcolor", backColor}, {"hilitecolor", backColor},
	{"formatblock", formatBlock}, {"indent", indent}, {"outdent", outdent},
	{"insertorderedlist", orderedList}, {"insertunorderedlist", unorderedList},
	{"justifyleft", justifyLeft}, {"justifycenter", justifyCenter}, {"justifyright", justifyRight}, {"justifyfull", justifyFull},
}

// KindOf returns the edit that a command makes, or "".
func KindOf(command string) Kind {
	for _, c := range commands {
		if c.name == command {
			return c.kind
		}
	}
	return ""
}

// CommandValue returns a command's value as its edit takes it, and whether it takes it at all.
func CommandValue(kind Kind, value string) (text string, isValid bool) {
	switch kind {
	case formatBlock:
		return value, blockName(value) != ""
	case fontSize:
		size, isNumber := infra.ParseInteger(value)
		if value = infra.Trim(value); strings.HasPrefix(value, "+") || strings.HasPrefix(value, "-") {
			size += 3
		}
		return strconv.Itoa(min(max(size, 1), len(fontSizes))), isNumber
	case fontColor, backColor:
		c, isColor := cssvalue.ParseColor(value, cssvalue.Color{})
		if !isColor {
			c, isColor = cssvalue.ParseColor("#"+value, cssvalue.Color{})
		}
		if kind == fontColor && c.A == 255 {
			return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B), isColor
		}
		return c.String(), isColor
	case link, insertImage, fontName:
		return value, value != ""
	case InsertText, InsertHTML:
		return value, true
	}
	return "", true
}

// IsOption reports whether a command only says how later ones work.
func IsOption(command string) bool {
	return command == "stylewithcss" || command == "usecss" || command == "defaultparagraphseparator"
}

// SetOption runs a command for which IsOption holds, and reports whether it takes the value.
func (e *Editor) SetOption(command, value string) bool {
	value = infra.Lower(value)
	switch {
	case command != "defaultparagraphseparator":
		e.usesCSS = (value != "false") == (command == "stylewithcss")
	case value == "p" || value == "div":
		e.separator = value
	default:
		return false
	}
	return true
}

// selectedRegion returns the region that queries are about, or nil. Text that cannot be edited has formats too.
func (e *Editor) selectedRegion() *region {
	if root := scope(e.doc); root != nil && !forms.IsTextField(root) {
		return e.regionOf(root)
	}
	return nil
}

// State is queryCommandState.
func (e *Editor) State(command string) bool {
	kind, r := KindOf(command), e.selectedRegion()
	if r == nil || kind == "" {
		return command == "stylewithcss" && e.usesCSS
	}
	if f, isInline := formatOf(kind); isInline {
		return f.isToggle() && r.startValue(f) != ""
	}
	return !slices.ContainsFunc(r.selectedLines(), func(start dom.Point) bool {
		return r.listKind(start.Node) != kind && r.justification(start.Node) != kind
	})
}

func (r *region) justification(n *dom.Node) Kind {
	block := r.blockAround(n)
	if !block.IsElement() || block.Style() == nil {
		return ""
	}
	s := layout.Of(r.doc).Style(block, style.NoPseudo)
	switch align := strings.TrimPrefix(s.TextAlign, "-webkit-"); {
	case align == "center":
		return justifyCenter
	case align == "justify":
		return justifyFull
	case align == "right", align == "start" && s.IsRTL(), align == "end" && !s.IsRTL():
		return justifyRight
	}
	return justifyLeft
}

// IsMixed is queryCommandIndeterm.
func (e *Editor) IsMixed(command string) bool {
	f, isInline := formatOf(KindOf(command))
	r := e.selectedRegion()
	return r != nil && isInline && f.kind != link && len(slices.Compact(r.values(f))) > 1
}

// Value is queryCommandValue.
func (e *Editor) Value(command string) string {
	kind, r := KindOf(command), e.selectedRegion()
	f, isInline := formatOf(kind)
	switch {
	case command == "defaultparagraphseparator":
		return e.separator
	case f.isToggle(), alignmentOf(kind) != "", kind == orderedList, kind == unorderedList:
		return strconv.FormatBool(e.State(command))
	case r == nil, kind == link:
	case isInline:
		return r.startValue(f)
	case kind == formatBlock:
		isNamed := func(n *dom.Node) bool { return n.IsHTML() && blockName(n.LocalName()) != "" }
		if block := closest(r.host, e.doc.Selection().Range().CommonAncestor(), isNamed); block != nil {
			return block.LocalName()
		}
	}
	return ""
}
