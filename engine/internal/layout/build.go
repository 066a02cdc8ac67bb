package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/headroom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

const maxDepth = 1024

// builder makes the box tree, or a part of it. It takes in the boxes of an earlier tree that still hold.
type builder struct {
	*View
	depth int
	list  *numbering

	isUnfolding bool
}

// buildRoot makes the box of the viewport.
func (v *View) buildRoot() {
	b := builder{View: v, list: newNumbering()}
	// The viewport takes its direction from the body.
	direction := "ltr"
	if s := cmp.Or(v.styleOf(v.doc.Body(), style.NoPseudo), v.styleOf(v.doc.Root(), style.NoPseudo)); s != nil {
		direction = s.Direction
	}
	defer v.releaseUnused(v.root.detach(nil, 0))
	v.root = b.newBox(Block, styled{node: v.doc.Node}, v.computer.ViewportStyle(direction))
	v.root.role, v.root.scrolls, v.root.clips = viewport, true, [2]bool{true, true}
	if root := v.doc.Root(); root != nil {
		b.addElement(v.root, root)
	}
	for _, element := range v.topLayer {
		if isShownInDocument(element) && element.Style().Display != style.Contents {
			v.root.append(b.newBox(Block, styled{element, style.Backdrop}, v.styleOf(element, style.Backdrop)))
			b.list = newNumbering()
			v.root.append(b.boxFor(element))
		}
	}
}

func isShownInDocument(element *dom.Node) bool {
	for n := element; n.IsElement(); n = n.FlatParent() {
		if s := n.Style(); s == nil || s.Display == style.None || n.FlatParent().Hides(n) || isInsideSVG(n) {
			return false
		}
	}
	return true
}

// overflowSource returns the element whose overflow applies to the viewport instead: the root, or else the body.
func (v *View) overflowSource() *dom.Node {
	root, body := v.styleOf(v.doc.Root(), style.NoPseudo), v.styleOf(v.doc.Body(), style.NoPseudo)
	hasBody := body != nil && body.Display != style.None && body.Display != style.Contents
	if hasBody && root.OverflowX == "visible" && root.OverflowY == "visible" {
		return v.doc.Body()
	}
	return v.doc.Root()
}

// newBox makes a box. A node's takes the place of the one that it had, so that what points to that need not change.
func (b *builder) newBox(kind Kind, of styled, s *cssvalue.Style) *Box {
	box := b.ensureBox(of)
	*box = Box{Kind: kind, Node: of.node, Pseudo: of.pseudo, Style: s, view: b.View, Parent: box.Parent, index: box.index,
		body: &noBody, extras: &noExtras}
	b.inkReach = max(b.inkReach, inkReach(box))
	if headroom.Check(); kind != Text {
		box.body = b.spareBodies.take()
	}
	if kind >= Text {
		return box
	}
	if b.turned == nil && s.WritingMode != "horizontal-tb" {
		b.turned = map[turnedStyle]*cssvalue.Style{}
	}
	box.isAbsolute, box.floats = s.Position == "absolute" || s.Position == "fixed", s.Float != "none"
	if kind != TableSection && kind != TableRow && kind != TableColumn {
		for side := range box.Border {
			box.Border[side] = s.Border[side].Width
		}
	}
	if box.isQueryContainer() {
		b.containers = with(b.containers, of.node, true)
	}
	if of.pseudo == style.NoPseudo && slices.Contains(b.topLayer, of.node) {
		box.isAbsolute, box.floats = true, false
	}
	if kind <= Table && (of.node == nil || of != styled{node: b.overflowFrom}) {
		contained := box.contains("paint")
		box.clips = [2]bool{contained || s.OverflowX != "visible", contained || s.OverflowY != "visible"}
		box.scrolls = kind != Table && s.OverflowX != "visible" && s.OverflowX != "clip"
	}
	return box
}

// contains reports whether b has a kind of https://drafts.csswg.org/css-contain/.
func (b *Box) contains(what string) bool {
	switch contain := b.Style.Contain; {
	case b.Style.ContainerType == what:
		return true
	case contain == "none":
		return false
	default:
		return contain == "strict" || contain == "content" && !strings.HasSuffix(what, "size") || infra.HasToken(contain, what)
	}
}

func (b *Box) append(child *Box) {
	child.Parent, b.Children = b, append(b.Children, child)
	child.index = int32(len(b.Children) - 1)
	if b.ratioFrom == 0 && child.hasRatio() {
		b.ratioFrom = child.index + 1
	}
	if b.relativeFrom == 0 && child.needsParentHeight() {
		b.relativeFrom = child.index + 1
	}
}

// hasRatio reports whether b or something in it has an aspect ratio, so that its width may depend on a height.
func (b *Box) hasRatio() bool { return b.ratioFrom > 0 || b.ratio() > 0 }

// needsParentHeight reports whether the height of b's containing block has any bearing on b.
func (b *Box) needsParentHeight() bool {
	if b.Kind == Text {
		return false
	}
	s := b.Style
	refers := func(l cssvalue.Length) bool { return l.Kind == cssvalue.Relative || l.Kind == cssvalue.Stretch }
	if s.Position == "relative" && (refers(s.Inset[top]) || refers(s.Inset[bottom])) {
		return true
	}
	if b.Kind >= Inline {
		return b.relativeFrom > 0
	}
	passesItOn := b.view.isQuirky() && (b.relativeFrom > 0 || b.is(atom.Html) || b.is(atom.Body))
	return !b.isAbsolute && (passesItOn || refers(s.Height) || refers(s.MinHeight) || refers(s.MaxHeight))
}

// lendsHeight reports whether anything in b may refer to its height.
func (b *Box) lendsHeight() bool { return b.relativeFrom > 0 || b.view.turned != nil }

// isOldFlexbox reports whether a style is that of a horizontal -webkit-box. A vertical one is laid out as a block.
func isOldFlexbox(s *cssvalue.Style) bool {
	return strings.HasSuffix(s.DisplayText, "-box") && s.Value("-webkit-box-orient") != "vertical" && !s.LineClamp.IsSet
}

func kindOf(display style.Display) Kind {
	switch display {
	case style.Inline:
		return Inline
	case style.Flex, style.InlineFlex:
		return Flex
	case style.Grid, style.InlineGrid:
		return Grid
	case style.Table, style.InlineTable:
		return Table
	case style.TableRowGroup, style.TableHeaderGroup, style.TableFooterGroup:
		return TableSection
	case style.TableRow:
		return TableRow
	case style.TableColumn, style.TableColumnGroup:
		return TableColumn
	}
	return Block
}

// place notes that a node has its place in the box tree, and returns its style if it is an element that is displayed.
func (b *builder) place(node *dom.Node) *cssvalue.Style {
	basic := node.Style()
	if basic == nil {
		return nil
	}
	r := b.recordOf(node)
	if basic.Display != style.None || r.style != nil {
		b.styleOf(node, style.NoPseudo)
	}
	if r.isPlaced = true; basic.Display == style.None {
		return nil
	}
	return r.style
}

func (b *builder) addElement(parent *Box, element *dom.Node) {
	if b.depth >= maxDepth {
		return
	}
	switch s := b.place(element); {
	case s == nil:
	case s.Display == style.Contents:
		b.depth++
		b.addContents(parent, element, s)
		b.depth--
	case !slices.Contains(b.topLayer, element):
		parent.append(b.boxFor(element))
	}
}

// boxFor returns an element's box: the one that it has, if that still holds.
func (b *builder) boxFor(element *dom.Node) *Box {
	_, isStale := b.stale[element]
	box := b.boxOf(styled{node: element})
	// A legend and a subgrid are what their parents make them.
	if box != nil && !isStale && element.Tag() != atom.Legend && box.subgrid == nil && b.recount(element) {
		return box
	}
	return b.rebuild(element)
}

// rebuild makes an element's box anew, around those of its children that still hold.
func (b *builder) rebuild(element *dom.Node) *Box {
	s, start := b.styleOf(element, style.NoPseudo), *b.list
	r := b.recordOf(element)
	if delete(b.stale, element); !b.isUnfolding {
		delete(b.foldOf, element)
	}
	former := r.box.detach(nil, 0)
	b.depth++
	box := b.makeBox(element, s)
	b.depth--
	b.releaseUnused(former)
	b.noteTally(element, start)
	r.isPlaced = true
	return box
}

func (b *builder) makeBox(element *dom.Node, s *cssvalue.Style) *Box {
	box := b.specialBox(element, s)
	if box == nil {
		if box = b.newBox(kindOf(s.Display), styled{node: element}, s); isOldFlexbox(s) {
			box.Kind = Flex
		}
		if tag := element.Tag(); tag == atom.Button || tag == atom.Fieldset {
			if box.Kind != Flex && box.Kind != Grid {
				box.Kind = Block
			}
			if tag == atom.Button {
				box.role = button
			}
		}
		if s.Display == style.ListItem {
			b.addMarker(box, element)
		}
		b.addContents(box, element, s)
	}
	b.arrange(box)
	return box
}

func (b *builder) addContents(box *Box, element *dom.Node, s *cssvalue.Style) {
	// What is in a column is not shown, so its items must not count in the list around it.
	if isList(element) || box.Kind == TableColumn {
		defer func(outer *numbering) { b.list = outer }(b.list)
		b.list = numberingOf(element)
	}
	b.addGenerated(box, element, style.Before)
	if element.IsOwnSummary() {
		summary := b.newBox(Block, styled{}, b.derive(s, style.Block))
		b.addText(summary, nil, dom.DefaultSummary, summary.Style)
		box.append(summary)
	}
	if rows := b.foldableRows(box, element); rows != nil {
		b.addRows(box, rows)
	} else {
		for child := range element.FlatChildren() {
			b.addChild(box, element, child, s)
		}
	}
	b.addGenerated(box, element, style.After)
}

func (b *builder) addChild(box *Box, element, child *dom.Node, s *cssvalue.Style) {
	switch {
	case element.Hides(child):
	case child.IsElement():
		b.addElement(box, child)
	case child.IsText():
		b.addText(box, child, child.Data(), s)
	}
}

func (b *builder) addGenerated(parent *Box, element *dom.Node, pseudo style.Pseudo) {
	generated := element.PseudoStyle(pseudo)
	if generated == nil || element.Style().SkipsContents {
		return
	}
	s := b.styleOf(element, pseudo)
	if s.Display == style.Contents {
		b.addText(parent, nil, generated.Content, s)
		return
	}
	box := b.newBox(kindOf(s.Display), styled{element, pseudo}, s)
	b.addImage(box, s.ContentImage.URL)
	b.addText(box, nil, generated.Content, s)
	b.arrange(box)
	parent.append(box)
}

func (b *builder) addText(parent *Box, node *dom.Node, text string, s *cssvalue.Style) {
	if text == "" || s.WhiteSpaceCollapse == "collapse" && infra.Trim(text) == "" && !parent.endsInLine() {
		return
	}
	box := b.newBox(Text, styled{node: node}, s)
	box.text = transformText(text, s.TextTransform)
	parent.append(box)
}

// endsInLine reports whether a space added to b could show.
func (b *Box) endsInLine() bool {
	if len(b.Children) == 0 {
		return b.Kind == Inline
	}
	last := b.Children[len(b.Children)-1]
	if b.Kind == Flex || b.Kind == Grid { // where nothing floats, and each element ends a run of text
		return last.Kind >= Inline
	}
	return last.isInlineLevel() || !last.isInFlow()
}

func transformText(text, transform string) string {
	switch transform {
	case "uppercase":
		return strings.ToUpper(strings.ReplaceAll(text, "ß", "SS"))
	case "lowercase":
		return strings.ToLower(text)
	case "capitalize":
		inWord := false
		return strings.Map(func(r rune) rune {
			starts := !inWord
			if inWord = unicode.In(r, unicode.L, unicode.N, unicode.M) || inWord && (r == '\'' || r == '’'); starts {
				return unicode.ToTitle(r)
			}
			return r
		}, text)
	}
	return text
}
