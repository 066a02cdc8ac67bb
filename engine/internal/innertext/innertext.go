// Package innertext gives the text of a page as it is rendered.
package innertext

import (
	"strings"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/notation"
	"h5i.dev/h5i/engine/internal/style"
	"h5i.dev/h5i/engine/internal/visible"
)

// Of is https://html.spec.whatwg.org/#get-the-text-steps. For an element that
// is not rendered, that is all of its text, hidden or not.
func Of(element *dom.Node) string {
	if !element.IsRendered() {
		return element.TextContent()
	}
	c := collector{root: element}
	visible.WalkLight(element, &c)
	return string(c.text)
}

// Page returns the text that a person sees in a document or element. Unlike
// Of, it has frames, shadow trees and the values of controls and formulas, and never hidden text.
func Page(root *dom.Node) string { return Part(visible.Part{Root: root}) }

// Part is Page for part of a page.
func Part(part visible.Part) string {
	c := collector{withFields: true}
	part.Walk(&c)
	return string(c.text)
}

// collector holds separators back until text follows, since those at the edges are dropped.
type collector struct {
	root       *dom.Node // adds no separators of its own
	withFields bool
	text       []byte
	breaks     int  // line breaks that are due
	space      bool // a collapsed space is due
	inLine     bool // the line has content, so a space may follow
	tables     []table
}

// table says whether a row and a cell have been seen, and so need a separator before the next.
type table struct{ hasRow, hasCell bool }

func (c *collector) Enter(n *dom.Node, computed *style.Computed) bool {
	switch computed.Display {
	case style.Table, style.InlineTable:
		c.tables = append(c.tables, table{})
	case style.TableRow, style.TableCell:
		c.separate(computed)
	}
	c.edge(n, computed)
	if c.withFields && c.spell(n, computed) {
		c.Leave(n, computed)
		return false
	}
	switch {
	case n == c.root || computed.Invisible:
	case n.Tag() == atom.Br:
		c.writeSeparator("\n")
	case c.withFields && visible.IsField(n):
		c.space = true
		if text := visible.FieldText(n); text != "" {
			c.write(text)
		}
		c.space = true
		c.Leave(n, computed)
		return false
	case !c.withFields && isReplaced(n):
		c.write("") // the spaces on both sides of it stay
	}
	return true
}

func (c *collector) ReadsTeX() bool { return c.withFields }

// spell writes an element whose characters alone would mislead, and reports whether n is one.
func (c *collector) spell(n *dom.Node, computed *style.Computed) bool {
	text, spelled := notation.Spell(n, computed, c.before())
	if trimmed := strings.TrimRight(text, " "); trimmed != "" {
		c.write(trimmed)
		c.space = trimmed != text
	}
	return spelled
}

// before returns the text that the next would directly follow.
func (c *collector) before() []byte {
	if c.space || !c.inLine {
		return nil
	}
	return c.text
}

func (c *collector) Leave(n *dom.Node, computed *style.Computed) {
	if computed.Display == style.Table || computed.Display == style.InlineTable {
		c.tables = c.tables[:len(c.tables)-1]
	}
	c.edge(n, computed)
}

func isReplaced(n *dom.Node) bool {
	switch n.Tag() {
	case atom.Img, atom.Input, atom.Textarea, atom.Video, atom.Iframe, atom.Canvas:
		return n.Style().Display.IsInlineLevel()
	}
	return false
}

// edge notes what the start or the end of an element does to the line.
func (c *collector) edge(n *dom.Node, computed *style.Computed) {
	breaks := 0
	switch display := computed.Display; {
	case n.Tag() == atom.P:
		breaks = 2
	case n.Tag() == atom.Option || n.Tag() == atom.Optgroup || c.withFields && n.ContentDocument() != nil:
		breaks = 1
	case c.withFields && n.Tag() == atom.Button && !visible.IsBlock(computed):
		c.space = true // or two buttons would read as one word
		return
	case !visible.IsBlock(computed):
		return
	case display < style.TableRowGroup:
		breaks = 1
	}
	c.space, c.inLine = false, false
	if !computed.Invisible {
		c.breaks = max(c.breaks, breaks)
	}
}

func (c *collector) separate(computed *style.Computed) {
	if len(c.tables) == 0 {
		c.tables = append(c.tables, table{})
	}
	current := &c.tables[len(c.tables)-1]
	if computed.Display == style.TableRow {
		if current.hasRow {
			c.writeSeparator("\n")
		}
		*current = table{hasRow: true}
		return
	}
	if current.hasCell {
		c.writeSeparator("\t")
	}
	current.hasCell = true
}

func (c *collector) Text(n *dom.Node, computed *style.Computed) {
	if c.withFields && notation.StandsApart(n, computed, c.before()) {
		c.space = true
	}
	text := visible.Transform(n.Data(), computed, c.before())
	if computed.WhiteSpace == style.Preserve && text != "" {
		c.write(text)
		c.inLine = !strings.HasSuffix(text, "\n")
		return
	}
	for start, i := 0, 0; i <= len(text); i++ {
		if i < len(text) && !infra.IsSpace(text[i]) {
			continue
		}
		if start < i {
			c.write(text[start:i])
		}
		if start = i + 1; i < len(text) && text[i] == '\n' && computed.WhiteSpace == style.PreserveBreaks {
			c.writeSeparator("\n")
		} else if i < len(text) {
			c.space = true
		}
	}
}

func (c *collector) write(text string) {
	if spaced := c.space && c.inLine; spaced || text != "" {
		for ; c.breaks > 0 && len(c.text) > 0; c.breaks-- {
			c.text = append(c.text, '\n')
		}
		if spaced {
			c.text = append(c.text, ' ')
		}
		c.text, c.breaks = append(c.text, text...), 0
	}
	c.space, c.inLine = false, true
}

func (c *collector) writeSeparator(separator string) {
	c.space = false
	c.write(separator)
	c.inLine = false
}
