// Package present shapes a page for a reader: it writes snapshots as outlines,
// compares and searches them, and cuts long text into windows.
package present

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"h5i.dev/h5i/renderer/wire"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// maxIndent keeps a deeply nested page from costing its depth on every line.
const maxIndent = 32

// Style says how an outline is written.
type Style struct {
	// URLs shows where every link leads. Without it only a link with no name
	// does, since addresses would be most of a page's outline.
	URLs bool
	// Origin is the page's, and is left off the addresses that have it.
	Origin string
}

// Outline is nodes as indented lines.
type Outline struct {
	Text string
	// If Text is only a part: how many bytes come before it and, unless it reaches the end, about how many there are in all.
	Skipped, Expected int

	nodes []Node
	lines []line
}

// line says where in the text a line starts, and which node is its first.
type line struct{ start, node int }

// Write writes nodes as an outline. If any is marked by Delta or Find, the
// lines start with a column for the marks.
func (s Style) Write(nodes []Node) Outline {
	w := Writer{Style: s, isMarked: slices.ContainsFunc(nodes, func(n Node) bool { return n.mark() != "" })}
	lines := make([]line, 0, len(nodes))
	for i := 0; i < len(nodes); {
		lines = append(lines, line{w.out.Len(), i})
		i += w.writeFirst(nodes[i:])
	}
	return Outline{Text: w.out.String(), nodes: nodes, lines: lines}
}

// holdsOnlyText reports whether the first node can share a line with its one child.
func holdsOnlyText(nodes []Node) bool {
	if len(nodes) < 2 {
		return false
	}
	n, child := nodes[0], nodes[1]
	return n.Name == "" && n.Value == nil && (n.Change == "" || n.Change == child.Change) &&
		child.Role == textRole && child.Ref == "" && child.Depth > n.Depth &&
		(len(nodes) == 2 || nodes[2].Depth <= n.Depth)
}

func (n Node) mark() string {
	switch {
	case n.Match:
		return ">"
	case n.Change == Added:
		return "+"
	case n.Change == Removed:
		return "-"
	case n.Change == Changed:
		return "~"
	}
	return ""
}

func (s Style) writeLine(out *bytes.Buffer, n Node) {
	for range min(n.Depth, maxIndent) {
		out.WriteString("  ")
	}
	out.WriteByte('-')
	if n.Role != textRole {
		out.WriteByte(' ')
		out.WriteString(n.Role)
	}
	if n.Name != "" || n.Role == textRole {
		out.WriteByte(' ')
		out.WriteString(quote(n.Name))
	}
	tag := func(applies bool, text string) {
		if applies {
			out.WriteString(" [" + text + "]")
		}
	}
	if n.Level != 0 {
		tag(true, "level="+strconv.Itoa(n.Level))
	}
	tag(n.Checked.is(wire.True), "checked")
	tag(n.Checked.is(wire.Mixed), "checked=mixed")
	tag(n.Pressed.is(wire.True), "pressed")
	tag(n.Pressed.is(wire.Mixed), "pressed=mixed")
	tag(n.Expanded.is(wire.True), "expanded")
	tag(n.Expanded.is(wire.False), "collapsed")
	tag(n.Selected, "selected")
	tag(n.Disabled, "disabled")
	tag(n.Required, "required")
	tag(n.ReadOnly, "readonly")
	tag(n.Focused, "focused")
	if n.Placeholder != "" {
		tag(true, "placeholder="+quote(n.Placeholder))
	}
	if n.Hint != "" {
		tag(true, "hint="+quote(n.Hint))
	}
	if n.Was != "" {
		tag(true, "was="+quote(n.Was))
	}
	if n.Ref != "" {
		tag(true, "ref="+n.Ref)
	}
	if b := n.Box; b != nil {
		tag(true, fmt.Sprintf("box=%d,%d,%d,%d", b.X, b.Y, b.Width, b.Height))
	}
	if n.Href != "" && (s.URLs || n.Name == "") {
		tag(true, "url="+s.shorten(n.Href))
	}
	if value := n.value(); value != "" {
		// It runs to the end of the line, so it seldom needs quotes.
		if value[0] == '"' || strings.Contains(value, "\n") || value != strings.TrimSpace(value) {
			value = quote(value)
		}
		out.WriteString(": " + value)
	}
	out.WriteByte('\n')
}

func (s State) is(state wire.State) bool { return wire.State(s) == state }

// shorten writes an address as navigate takes it.
func (s Style) shorten(href string) string {
	if path, found := strings.CutPrefix(href, s.Origin+"/"); found && s.Origin != "" && !strings.HasPrefix(path, "/") {
		href = "/" + path
	}
	if href = safetext.Clip(href, 500); strings.ContainsAny(href, ` "]`) {
		return quote(href)
	}
	return href
}

// quote escapes only what could end the quotation or its line. strconv.Quote
// would also spell out joiners and spaces that some scripts need.
func quote(text string) string {
	if strings.ContainsAny(text, "\"\\\n") {
		text = strings.ReplaceAll(text, `\`, `\\`)
		text = strings.ReplaceAll(text, `"`, `\"`)
		text = strings.ReplaceAll(text, "\n", `\n`)
	}
	return `"` + text + `"`
}

// Nodes returns the nodes of a window's lines. A line that is too long for a
// window comes in pieces, each a node of text after the first.
func (o Outline) Nodes(w Window) []Node {
	nodes := []Node{}
	for i, l := range o.lines {
		next := line{len(o.Text), len(o.nodes)}
		if i+1 < len(o.lines) {
			next = o.lines[i+1]
		}
		switch from, to := max(l.start, w.Start), min(next.start, w.End); {
		case from >= to:
		case from == l.start && to == next.start:
			nodes = append(nodes, o.nodes[l.node:next.node]...)
		default:
			piece := Node{Depth: o.nodes[l.node].Depth, Role: textRole}
			if from == l.start {
				piece = o.nodes[l.node]
			}
			piece.Name, piece.Value = strings.TrimSpace(o.Text[from:to]), nil
			nodes = append(nodes, piece)
		}
	}
	return nodes
}
