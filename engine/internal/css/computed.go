package css

import (
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// specified is the winning value of each property of the reading tier; empty is unset.
type specified struct {
	display, visibility, contentVisibility, whiteSpace, textTransform, content, float, position string
}

func (v *specified) field(name string) *string {
	switch name {
	case "display":
		return &v.display
	case "visibility":
		return &v.visibility
	case "content-visibility":
		return &v.contentVisibility
	case "white-space", "white-space-collapse":
		return &v.whiteSpace
	case "text-transform":
		return &v.textTransform
	case "float":
		return &v.float
	case "position":
		return &v.position
	}
	return &v.content
}

func (s *Styles) specify(element *dom.Node, pseudo style.Pseudo) (values specified) {
	var room [8]match
	var fromAgent, fromLowerLayers specified
	layer := 0
	for d := range inCascadeOrder(s.matches(room[:0], element, pseudo, reading), reading) {
		if d.Layer != layer {
			layer, fromLowerLayers = d.Layer, values
		}
		value, substituted := d.Value, NeedsSubstitution(d.Value)
		if substituted {
			value, _ = s.variablesOf(element, pseudo).Substitute(value)
		}
		if d.Name != "content" || IsWideKeyword(value) {
			value = infra.Lower(value)
		}
		switch {
		case d.Name == "all" && value == "revert":
			values = fromAgent
		case d.Name == "all" && IsWideKeyword(value):
			values = specified{value, value, value, value, value, "", value, value}
		case d.Name == "all":
		case value == "revert":
			*values.field(d.Name) = *fromAgent.field(d.Name)
		case value == "revert-layer":
			*values.field(d.Name) = *fromLowerLayers.field(d.Name)
		case isValid(d.Name, value):
			*values.field(d.Name) = value
		case substituted:
			*values.field(d.Name) = ""
		}
		if d.FromAgent {
			fromAgent, fromLowerLayers = values, values
		}
	}
	return values
}

// isValid knows the keywords of the reading tier, and passes any other property's value.
func isValid(name, value string) bool {
	keywords := ""
	switch name {
	case "display":
		_, ok := ParseDisplay(value)
		return ok || IsWideKeyword(value)
	case "visibility":
		keywords = "visible hidden collapse"
	case "content-visibility":
		keywords = "visible hidden auto"
	case "white-space", "white-space-collapse":
		value, _, _ = strings.Cut(value, " ")
		keywords = "normal nowrap pre pre-wrap pre-line break-spaces collapse preserve preserve-breaks wrap"
	case "text-transform":
		keywords = "none uppercase lowercase capitalize"
	case "float":
		keywords = "none left right inline-start inline-end"
	case "position":
		keywords = "static relative absolute fixed sticky"
	default:
		return value != ""
	}
	return infra.HasToken(keywords, value) || IsWideKeyword(value)
}

// Style returns an element's computed style, or nil outside the flat tree.
func (s *Styles) Style(element *dom.Node) *style.Computed {
	s.refresh()
	if element.Cache.Checked == s.generation || element.Type != dom.ElementNode {
		return element.Cache.Computed
	}
	// The parent comes first, since a change in its style marks its children.
	parent := element.FlatParent()
	if parent == nil || parent.IsElement() && s.Style(parent) == nil {
		return nil
	}
	if !s.isStyled(element) {
		s.styleAfresh(element, parent)
	} else if element.Marks&style.Outdated != 0 {
		s.restyle(element, parent)
	}
	element.Cache.Checked = s.generation
	return element.Cache.Computed
}

// isStyled reports whether an element has been given a style, outdated or not. If not, nor has anything in it.
func (s *Styles) isStyled(element *dom.Node) bool {
	return element.Cache.Checked >= s.floor && element.Doc == s.doc
}

func (s *Styles) styleAfresh(element, parent *dom.Node) {
	s.styled++
	s.named = s.named.with(element)
	s.cascade(element, parent)
	if element.Tag() == atom.Slot { // what it shows may have been styled in another place
		s.outdateChildren(element)
	}
}

func (s *Styles) restyle(element, parent *dom.Node) {
	before := element.Cache.Computed
	s.forgetPseudos(element)
	variablesChanged := s.renewVariables(element)
	s.cascade(element, parent)
	// An element without a box passes on its parent's say in the display of its children.
	if variablesChanged || element.Cache.Computed != before || before.Display == style.Contents {
		s.outdateChildren(element)
	}
}

func (s *Styles) cascade(element, parent *dom.Node) {
	element.Marks &^= style.Outdated | style.ReadsAttributes | style.LacksBefore | style.LacksAfter
	computed := s.compute(s.specify(element, style.NoPseudo), parent)
	if computed.Display == style.Contents && isReplaced(element) {
		computed.Display = style.None
	}
	element.Cache.Computed = s.intern(computed)
}

func isReplaced(element *dom.Node) bool {
	switch element.Tag() {
	case atom.Br, atom.Wbr, atom.Meter, atom.Progress, atom.Canvas, atom.Embed, atom.Object, atom.Audio, atom.Iframe,
		atom.Img, atom.Video, atom.Input, atom.Textarea, atom.Select:
		return true
	}
	return false
}

// intern shares styles, of which a page has few that differ.
func (s *Styles) intern(computed style.Computed) *style.Computed {
	shared := s.interned[computed]
	if shared == nil {
		shared = new(style.Computed)
		*shared, s.interned[computed] = computed, shared
	}
	return shared
}

func (s *Styles) compute(values specified, parent *dom.Node) style.Computed {
	var inherited style.Computed
	if parent.IsElement() {
		inherited = *s.Style(parent)
	}
	computed := style.Computed{Invisible: inherited.Invisible, WhiteSpace: inherited.WhiteSpace, TextTransform: inherited.TextTransform,
		SkipsContents: values.contentVisibility == "hidden"}
	if computed.Display, _ = ParseDisplay(values.display); values.display == "inherit" {
		computed.Display = inherited.Display
	}
	if infra.HasToken("left right inline-start inline-end", values.float) || values.position == "absolute" || values.position == "fixed" || s.blockifiesChildren(parent) {
		computed.Display = computed.Display.Blockified()
	}
	switch values.visibility {
	case "visible", "initial":
		computed.Invisible = false
	case "hidden", "collapse":
		computed.Invisible = true
	}
	switch first, _, _ := strings.Cut(values.whiteSpace, " "); first {
	case "normal", "nowrap", "collapse", "wrap", "initial":
		computed.WhiteSpace = style.Collapse
	case "pre", "pre-wrap", "break-spaces", "preserve":
		computed.WhiteSpace = style.Preserve
	case "pre-line", "preserve-breaks":
		computed.WhiteSpace = style.PreserveBreaks
	}
	switch values.textTransform {
	case "none", "initial":
		computed.TextTransform = style.AsWritten
	case "uppercase":
		computed.TextTransform = style.Uppercase
	case "lowercase":
		computed.TextTransform = style.Lowercase
	case "capitalize":
		computed.TextTransform = style.Capitalize
	}
	return computed
}

func (s *Styles) blockifiesChildren(parent *dom.Node) bool {
	for ; parent.IsElement(); parent = parent.FlatParent() {
		if display := s.Style(parent).Display; display != style.Contents {
			return display == style.Flex || display == style.InlineFlex || display == style.Grid || display == style.InlineGrid
		}
	}
	return true
}

// ParseDisplay reads a value of display, in lower case.
func ParseDisplay(value string) (display style.Display, ok bool) {
	switch value {
	case "inline", "inline flow", "ruby", "ruby-text", "math", "inline list-item":
		return style.Inline, true
	case "none":
		return style.None, true
	case "contents":
		return style.Contents, true
	case "block", "flow", "block flow", "block math", "block ruby", "-webkit-box":
		return style.Block, true
	case "flow-root", "block flow-root":
		return style.FlowRoot, true
	case "inline-block", "inline flow-root", "-webkit-inline-box":
		return style.InlineBlock, true
	case "list-item", "block list-item", "block flow list-item":
		return style.ListItem, true
	case "flex", "block flex", "-webkit-flex":
		return style.Flex, true
	case "inline-flex", "inline flex", "-webkit-inline-flex":
		return style.InlineFlex, true
	case "grid", "block grid":
		return style.Grid, true
	case "inline-grid", "inline grid":
		return style.InlineGrid, true
	case "table", "block table":
		return style.Table, true
	case "inline-table", "inline table":
		return style.InlineTable, true
	}
	for display = style.TableCaption; display <= style.TableColumn; display++ {
		if value == display.String() {
			return display, true
		}
	}
	return style.Inline, false
}

// ShowsPointer reports whether an element's own rules give it the cursor of a link.
func (s *Styles) ShowsPointer(element *dom.Node) (shows bool) {
	if s.Style(element) == nil {
		return false
	}
	for d := range inCascadeOrder(s.matches(nil, element, style.NoPseudo, pointing), pointing) {
		shows = !d.FromAgent && infra.EqualFold(d.Value, "pointer")
	}
	return shows
}
