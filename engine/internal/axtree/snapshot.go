package axtree

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/notation"
	"h5i.dev/h5i/engine/internal/style"
	"h5i.dev/h5i/engine/internal/visible"
)

// Snapshot returns the outline of a document or element, in document order.
// ref is asked for the number of each element that can be acted on.
func Snapshot(root *dom.Node, ref func(*dom.Node) int) []Node {
	var o Outline
	o.Add(root, ref, false)
	return o.Nodes(0, o.Len())
}

// Add appends the snapshot of a document or element. With allText it has the text that is visible and aria-hidden too.
func (o *Outline) Add(root *dom.Node, ref func(*dom.Node) int, allText bool) {
	if root = reachablePart(root); root == nil {
		return
	}
	start := o.count
	writer := &outliner{lines: o, ref: ref, allText: allText, wholePage: !root.IsElement(), open: []scope{{line: -1}}}
	visible.Part{Root: root}.Walk(writer)
	writer.flush()
	o.finish(start)
}

// reachablePart returns the modal dialog in root if there is one, or nil if root is inert.
func reachablePart(root *dom.Node) *dom.Node {
	if modal := root.Doc.ModalDialog(); modal != nil && root.FlatContains(modal) {
		return modal
	}
	if root.IsElement() && root.IsInert() {
		return nil
	}
	return root
}

// modalInPlaceOf returns the dialog that makes all else inert in a frame whose root element is n, or nil.
func modalInPlaceOf(n *dom.Node) *dom.Node {
	if modal := n.Doc.ModalDialog(); n.Parent == n.Doc.Node && n != modal {
		return modal
	}
	return nil
}

func isFaceOfSelect(n *dom.Node) bool { return n.Tag() == atom.Button && n.Parent.Tag() == atom.Select }

// outliner builds the outline as it visits.
type outliner struct {
	reader
	ref       func(*dom.Node) int
	wholePage bool
	allText   bool
	textOnly  *dom.Node // the aria-hidden element that is being read
	lines     *Outline
	open      []scope
	text      []byte // inline text that is not yet a line
	latest    string // the last piece of that
	preserved bool   // the white space of some of it matters
}

// scope is an element whose children are being visited.
type scope struct {
	element  *dom.Node
	line     int    // the line that its children go under
	ownsLine bool   // that line is its own
	children int    // how many lines are directly under it
	said     string // a name that holds its text, without white space
	disabled bool   // aria-disabled reaches its descendants
	control  control
}

func (o *outliner) top() *scope { return &o.open[len(o.open)-1] }

func (o *outliner) Text(n *dom.Node, computed *style.Computed) {
	if notation.StandsApart(n, computed, o.text) {
		o.text = append(o.text, ' ')
	}
	o.latest = visible.Transform(n.Data(), computed, o.text)
	o.text = append(o.text, o.latest...)
	o.preserved = o.preserved || computed.WhiteSpace != style.Collapse
}

func (o *outliner) Enter(n *dom.Node, computed *style.Computed) bool {
	excluded := isExcluded(n)
	if excluded && (!o.allText || n.HasAttr("inert")) || isFaceOfSelect(n) {
		return false
	}
	if modal := modalInPlaceOf(n); modal != nil {
		visible.Part{Root: modal}.Walk(o)
		return false
	}
	if o.spell(n, computed) {
		return false
	}
	if excluded && o.textOnly == nil {
		o.textOnly = n
	}
	if visible.IsBlock(computed) {
		o.flush()
	} else if n.Tag() == atom.Br {
		o.text = append(o.text, '\n')
	}
	if !computed.Invisible && o.textOnly == nil {
		o.begin(n)
	}
	o.text = append(o.text, generated(n, style.Before)...)
	return true
}

func (o *outliner) ReadsTeX() bool { return true }

// spell writes an element whose characters alone would mislead, and reports whether n is one.
func (o *outliner) spell(n *dom.Node, computed *style.Computed) bool {
	before, isBlock := o.text, visible.IsBlock(computed)
	if isBlock {
		before = nil
	}
	text, spelled := notation.Spell(n, computed, before)
	if !spelled || notation.HoldsControl(n) {
		return false
	}
	if isBlock {
		o.flush()
		defer o.flush()
	}
	o.text = append(o.text, text...)
	return true
}

func (o *outliner) Leave(n *dom.Node, computed *style.Computed) {
	o.text = append(o.text, generated(n, style.After)...)
	if o.textOnly == n {
		o.textOnly = nil
	}
	if o.top().element == n {
		o.end()
	} else if visible.IsBlock(computed) {
		o.flush()
	}
}

// begin gives n a line, if it has anything to say.
func (o *outliner) begin(n *dom.Node) {
	role := o.outlineRole(n)
	kind := traitsWithOwn(role)
	actionable := IsControl(n, role) && (!kind.has(silent) || !o.top().control.isWrapper(n))
	if kind.has(silent) && !actionable && n.ARIA("aria-label") == "" && !n.HasAttr("aria-labelledby") {
		if o.beginLabel(n); isTrue(n, "aria-disabled") && o.top().element != n {
			o.flush()
			o.open = append(o.open, scope{element: n, line: o.top().line, said: o.top().said, disabled: true, control: o.top().control})
		}
		return
	}
	node := Node{Role: role, element: n}
	name, isContent := o.name(n, role, kind.has(byContent))
	if node.Name = name; actionable {
		node.Ref = o.ref(n)
	} else if role == "image" && !n.HasAttr("usemap") && (name == "" || o.repeats(name)) {
		return
	}
	o.flush()
	o.addState(&node, n)
	outer := *o.top()
	node.Disabled = node.Disabled || outer.disabled && actionable
	inner := scope{element: n, line: o.add(node), ownsLine: true, said: outer.said, control: outer.control}
	if actionable {
		inner.control = control{n, role}
	}
	inner.disabled = outer.disabled || isTrue(n, "aria-disabled")
	switch {
	case isContent || n.Tag() == atom.Option:
		inner.said = squeeze(name)
	case node.HasValue && o.isEmptyEditor(n):
		inner.said = squeeze(o.shownIn(n))
	case node.HasValue && len(node.Value) < maxRepeat:
		inner.said = squeeze(node.Value)
	}
	o.open = append(o.open, inner)
	if n.Tag() == atom.Img {
		o.addAreas(n)
	} else if n.IsOwnSummary() {
		o.add(Node{Role: "summary", Name: dom.DefaultSummary, Ref: o.ref(n), Expanded: stateOf(n.HasAttr("open")), element: n})
	}
}

// takesInput reports whether n can be acted on whatever its role.
func takesInput(n *dom.Node) bool {
	if n.Tag() == atom.Html || n.Tag() == atom.Body {
		return n.IsEditingHost()
	}
	if isClickedForScript(n) || visible.IsField(n) || n.Tag() == atom.Button {
		return true
	}
	// A negative tabindex marks where script sends the focus, and not a control.
	if index, stated := infra.ParseInteger(n.Attr("tabindex")); stated && index < 0 {
		_, isLink := n.Href()
		return isLink || n.IsEditingHost()
	}
	return isFocusable(n)
}

// beginLabel keeps a label from repeating the name on its control's line.
func (o *outliner) beginLabel(n *dom.Node) {
	if n.Tag() != atom.Label || !o.wholePage {
		return
	}
	if control := forms.LabeledControl(n); control != nil && isExposed(control) {
		name, _ := o.name(control, o.role(control), false)
		o.flush()
		o.open = append(o.open, scope{element: n, line: o.top().line, said: squeeze(name), disabled: o.top().disabled})
	}
}

// addAreas lists the links of an image map, which are drawn by the image.
func (o *outliner) addAreas(image *dom.Node) {
	for _, area := range o.areasOf(image) {
		node := Node{Role: "link", Ref: o.ref(area), element: area}
		node.Name, _ = o.name(area, node.Role, false)
		o.addState(&node, area)
		o.add(node)
	}
}

func (r *reader) areasOf(image *dom.Node) []*dom.Node {
	if name, found := strings.CutPrefix(image.Attr("usemap"), "#"); found && image.Tag() == atom.Img {
		return r.takeAreas(image.Doc, name)
	}
	return nil
}

func (o *outliner) end() {
	o.flush()
	closed := *o.top()
	o.open = o.open[:len(o.open)-1]
	if !closed.ownsLine {
		o.top().children += closed.children
		return
	}
	own, last := o.lines.at(closed.line), o.lines.at(o.lines.count-1)
	onlyText := o.lines.count == closed.line+2 && last.role == "text"
	saysNothing := closed.children == 0 && (own.rest == nil || own.rest.Placeholder == "") || closed.element.Tag() == atom.Select
	if own.ref != 0 && saysNothing && !saysSomething([]byte(own.name)) {
		own.rest = cmp.Or(own.rest, new(Node))
		own.rest.Hint = hint(closed.element)
	}
	switch {
	case own.name != "":
	case onlyText && (isCell(own.role) || own.ref != 0 && traitsOf(own.role).has(silent)):
		own.name = last.name
		o.lines.count--
	case own.ref != 0 || traitsWithOwn(own.role).has(keptEmpty):
	case closed.children == 0, closed.children == 1 && (own.role == "listitem" || own.role == "group"), traitsOf(own.role).has(silent):
		own.role = ""
		o.top().children += closed.children - 1
	}
}

func (o *outliner) add(node Node) (line int) {
	node.Depth = o.top().line
	o.lines.append(node)
	o.top().children++
	return o.lines.count - 1
}

// flush turns the inline text so far into a line.
func (o *outliner) flush() {
	raw, preserved := o.text, o.preserved
	o.text, o.preserved = o.text[:0], false
	if !saysSomething(raw) {
		return
	}
	text := o.latest // which a line can share with its node, if it is all
	if text != string(raw) {
		text = string(raw)
	}
	if text = strings.TrimSpace(text); !preserved {
		text = infra.Collapse(text)
	}
	if !o.repeats(text) {
		o.add(Node{Role: "text", Name: text})
	}
}

// maxRepeat is the longest name that is searched for the text under it.
const maxRepeat = 4096

// repeats reports whether text is already in the name of what holds it.
func (o *outliner) repeats(text string) bool {
	top := o.top()
	if top.line >= 0 && o.lines.at(top.line).name == text {
		return true
	}
	return top.said != "" && len(top.said) < maxRepeat && strings.Contains(top.said, squeeze(text))
}

// saysSomething is false for white space and the glyphs of icon fonts.
func saysSomething(text []byte) bool {
	for _, r := range string(text) {
		if !unicode.IsSpace(r) && (r < 0x80 || !unicode.In(r, unicode.Co, unicode.Cf)) {
			return true
		}
	}
	return false
}

func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
}
