package present

import (
	"bytes"
	"cmp"
)

// Writer writes an outline whose nodes come in parts, and keeps only the lines between two offsets.
type Writer struct {
	Style
	From, Until int  // in bytes; with Until 0 it keeps all from From on
	KeepsNodes  bool // for Outline.Nodes

	isMarked bool
	out      bytes.Buffer
	kept     Outline
	passed   int    // the bytes after those that are kept
	waiting  []Node // that may share a line with the next
	isAtEnd  bool
}

// The most that one answer holds of an outline.
const (
	maxKeptBytes = 128 << 20
	maxKeptNodes = 1 << 20
)

// Add takes the next nodes. It is false if more would have to be kept than an answer can hold.
func (w *Writer) Add(nodes []Node, isLast bool) bool {
	const lookAhead = 2
	nodes, w.isAtEnd = append(w.waiting, nodes...), isLast
	for len(nodes) > lookAhead || isLast && len(nodes) > 0 {
		start, wasFull := w.out.Len(), w.IsFull()
		count := w.writeFirst(nodes)
		switch {
		case w.kept.Skipped+w.out.Len() <= w.From:
			w.kept.Skipped += w.out.Len()
			w.out.Reset()
		case wasFull:
			w.passed += w.out.Len() - start
			w.out.Truncate(start)
		case w.KeepsNodes:
			w.kept.lines = append(w.kept.lines, line{start, len(w.kept.nodes)})
			w.kept.nodes = append(w.kept.nodes, nodes[:count]...)
		}
		nodes = nodes[count:]
	}
	w.waiting = nodes
	return w.out.Len() <= maxKeptBytes && len(w.kept.nodes) <= maxKeptNodes
}

// IsFull reports whether it needs no more nodes.
func (w *Writer) IsFull() bool { return w.Until > 0 && w.kept.Skipped+w.out.Len() >= w.Until }

// Outline returns what has been kept, given what share of all the nodes has been added.
func (w *Writer) Outline(share float64) Outline {
	outline := w.kept
	if outline.Text = w.out.String(); !w.isAtEnd || w.passed > 0 {
		outline.Expected = int(float64(outline.Skipped+len(outline.Text)+w.passed) / share)
	}
	return outline
}

// writeFirst writes one line, and returns how many of the nodes are on it.
func (w *Writer) writeFirst(nodes []Node) (count int) {
	n, count := nodes[0], 1
	if holdsOnlyText(nodes) {
		text := &nodes[1]
		n.Value, n.Change, n.Was, n.Match, count = &text.Name, text.Change, text.Was, text.Match, 2
	}
	if w.isMarked {
		w.out.WriteString(cmp.Or(n.mark(), " ") + " ")
	}
	w.writeLine(&w.out, n)
	return count
}
