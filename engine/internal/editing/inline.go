package editing

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

// The formats of text within paragraphs.

// setting is a format, and the value that it is to have.
type setting struct {
	format
	value string
}

// pendingFormats were chosen at a caret, for what is typed there next. They lapse when it moves.
type pendingFormats struct {
	at       ends
	settings []setting
}

func (p *pendingFormats) current(doc *dom.Document) []setting {
	if p.at != endsOf(doc) {
		return nil
	}
	return p.settings
}

func (p *pendingFormats) take(doc *dom.Document) []setting {
	settings := p.current(doc)
	*p = pendingFormats{}
	return settings
}

func (r *region) format(edit Edit) {
	f, isInline := formatOf(edit.Kind)
	switch isCaret := r.doc.Selection().IsCollapsed(); {
	case edit.Kind == unlink:
		f, _ = formatOf(link)
		r.restyle(func() { r.strip(r.leaves(), f.isStatedBy, f.clear) })
	case edit.Kind == removeFormat:
		r.restyle(r.removeFormats)
	case !isInline:
		r.keepingSelection(func() { r.formatParagraphs(edit) })
	case edit.Kind == link && isCaret:
		anchor := f.wrapper(r.doc, edit.Text, false)
		anchor.SetTextContent(edit.Text)
		r.settleCaret()
		r.insertInline(anchor)
		SelectContents(anchor)
	case isCaret:
		s := r.settingFor(f, edit.Text)
		others := slices.DeleteFunc(r.pending.take(r.doc), func(other setting) bool { return other.kind == f.kind })
		r.pending = pendingFormats{endsOf(r.doc), append(others, s)}
	default:
		r.set(r.settingFor(f, edit.Text))
	}
}

func (r *region) settingFor(f format, value string) setting {
	switch {
	case !f.isToggle():
		return setting{f, value}
	case r.startValue(f) == "":
		return setting{f, f.on}
	}
	return setting{f, ""}
}

// startValue returns a format's value for what is typed next, or at the start of the selection.
func (r *region) startValue(f format) string {
	for _, s := range r.pending.current(r.doc) {
		if s.kind == f.kind {
			return s.value
		}
	}
	values := r.values(f)
	if f.isToggle() && slices.Contains(values, "") {
		return ""
	}
	return values[0]
}

// values returns a format's value in each run of the selection, or the one at the caret.
func (r *region) values(f format) (values []string) {
	c := caretIn(r.blockAround(r.doc.Selection().Range().CommonAncestor()))
	from, to := c.ordered()
	for _, run := range c.runs {
		if run.kind == textRun && max(run.from, from) < min(run.to, to) {
			values = append(values, f.valueAt(run.Start.Node))
		}
	}
	if values == nil {
		return []string{f.valueAt(c.before(from).Node)}
	}
	return values
}

// formatTyped gives the pending formats to the text that has just been typed.
func (r *region) formatTyped(typed string, settings []setting) {
	end := r.at()
	start := end.Node.At(end.Offset - infra.Length16(typed))
	if len(settings) == 0 || !end.Node.IsText() || start.Offset < 0 {
		return
	}
	r.doc.Selection().Set(start, end)
	for _, s := range settings {
		r.set(s)
	}
	r.moveTo(r.doc.Selection().Range().End)
}

// restyle makes a change to the markup around the selected text.
func (r *region) restyle(change func()) {
	block := r.blockAround(r.doc.Selection().Range().CommonAncestor())
	r.keepingSelection(func() {
		change()
		joinTexts(block)
	})
}

// leaves cuts text at the ends of the selection, and returns the text nodes and objects between.
func (r *region) leaves() (leaves []*dom.Node) {
	c := caretIn(r.host)
	from, to := c.ordered()
	for _, run := range c.runs {
		if run.kind == breakRun || max(run.from, from) >= min(run.to, to) {
			continue
		}
		leaf := run.node
		if run.kind == textRun {
			leaf = run.Start.Node
		}
		if len(leaves) == 0 || leaves[len(leaves)-1] != leaf {
			leaves = append(leaves, leaf)
		}
	}
	if leaves == nil {
		return nil
	}
	s := c.span(from, to)
	if n := s.End.Node; n.IsText() && 0 < s.End.Offset && s.End.Offset < n.Length() {
		n.SplitText(s.End.Offset)
	}
	if n := s.Start.Node; n == leaves[0] && s.Start.Offset > 0 {
		leaves[0] = n.SplitText(s.Start.Offset)
	}
	return leaves
}

// inlinesAround returns the elements between a leaf and its block that match, innermost first.
func (r *region) inlinesAround(leaf *dom.Node, matches func(*dom.Node) bool) (inlines []*dom.Node) {
	for n := leaf.Parent; n != r.host && !isBlock(n); n = n.Parent {
		if matches(n) {
			inlines = append(inlines, n)
		}
	}
	return inlines
}

// strip clears the inline elements around some leaves that state something. What they hold besides keeps it.
func (r *region) strip(leaves []*dom.Node, states func(*dom.Node) bool, clear func(*dom.Node)) {
	if len(leaves) == 0 {
		return
	}
	first, last := leaves[0], leaves[len(leaves)-1]
	if around := r.inlinesAround(last, states); around != nil {
		splitAt(around[len(around)-1].Parent, last.After())
	}
	if around := r.inlinesAround(first, states); around != nil {
		splitAt(around[len(around)-1].Parent, first.Before())
	}
	var stating []*dom.Node
	for _, leaf := range leaves {
		stating = append(stating, r.inlinesAround(leaf, states)...)
	}
	for _, n := range stating {
		if n.Parent != nil && states(n) {
			clear(n)
		}
	}
}

func (r *region) removeFormats() {
	const looks = "abbr acronym b bdi bdo big cite code dfn em font i ins kbd nobr q s samp small strike strong sub sup tt u var"
	isLook := func(n *dom.Node) bool { return infra.HasToken(looks, n.LocalName()) }
	r.strip(r.leaves(), func(n *dom.Node) bool { return isLook(n) || n.HasAttr("style") }, func(n *dom.Node) {
		n.RemoveAttr("style")
		if isLook(n) || n.Tag() == atom.Span && len(n.Attrs()) == 0 {
			unwrap(n)
		}
	})
}

// set gives a format a value in all that is selected.
func (r *region) set(s setting) {
	r.restyle(func() {
		leaves := r.leaves()
		r.strip(leaves, s.isStatedBy, s.clear)
		if opposite, has := formatOf(map[Kind]Kind{subscript: superscript, superscript: subscript}[s.kind]); has && s.value != "" {
			r.strip(leaves, opposite.isStatedBy, opposite.clear)
		}
		if s.wrapper(r.doc, s.value, r.usesCSS) == nil {
			return
		}
		leaves = slices.DeleteFunc(leaves, func(n *dom.Node) bool { return isBlock(n) || strings.EqualFold(s.valueAt(n), s.value) })
		wholes := r.wholes(leaves)
		for len(wholes) == 1 && isMereWrapper(wholes[0]) {
			wholes[0] = wholes[0].FirstChild // a later format goes inside an earlier one
		}
		for _, n := range wholes {
			r.dress(n, s)
		}
	})
}

func isMereWrapper(n *dom.Node) bool {
	hasOneChild := n.FirstChild != nil && n.FirstChild == n.LastChild
	return hasOneChild && n.Tag() != atom.Font && n.Tag() != atom.Span && !isReplaced(n) && !isIsland(n)
}

// wholes replaces leaves by the outermost inline elements that hold nothing else. A link stays outside a format.
func (r *region) wholes(leaves []*dom.Node) (wholes []*dom.Node) {
	covered := map[*dom.Node]int{} // how many children of each element
	for _, n := range leaves {
		wholes = append(wholes, n)
		for {
			parent := n.Parent
			covered[parent]++
			if n != parent.LastChild || covered[parent] < parent.Length() || parent == r.host || isBlock(parent) || isLink(parent) {
				break
			}
			wholes = append(wholes[:len(wholes)-covered[parent]], parent)
			n = parent
		}
	}
	return wholes
}

// dress gives a node a format, in the element that it is if that one is of the kind.
func (r *region) dress(n *dom.Node, s setting) {
	wrapper := s.wrapper(r.doc, s.value, r.usesCSS)
	switch {
	case n.Tag() == atom.Font && wrapper.Tag() == atom.Font:
		n.SetAttr(s.attribute, s.value)
	case n.Tag() == atom.Span && wrapper.Tag() == atom.Span && !isIsland(n) && s.property != "text-decoration-line":
		setDeclarations(n, append(declarationsOf(n), declarationsOf(wrapper)...))
	default:
		mergeWithTwins(wrap(n, n.NextSibling, wrapper))
	}
}
