package pdf

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

// page is one that has been put in reading order.
type page struct {
	number int
	blocks []block
}

type writer struct {
	strings.Builder
	words    vocabulary
	headings *headings
}

// write returns the pages as HTML, each behind a line with its number.
func write(pages []page, count int, bookmarks map[string]int, isTagged bool) string {
	w := writer{words: vocabulary{}}
	byBlock := map[*block][]paragraph{}
	var all []*paragraph
	for _, p := range pages {
		for i := range p.blocks {
			b := &p.blocks[i]
			byBlock[b] = paragraphsOf(b.lines)
			for j := range byBlock[b] {
				all = append(all, &byBlock[b][j])
			}
			for j := range b.lines {
				w.words.learn(&b.lines[j], j > 0 && endsInHyphen(&b.lines[j-1]))
			}
		}
	}
	w.headings = newHeadings(all, bookmarks, isTagged)
	w.WriteString("<!doctype html>")
	for _, p := range pages {
		fmt.Fprintf(&w, "<p>[Page %d of %d]</p>", p.number, count)
		for i := range p.blocks {
			w.table(p.blocks[i].rows)
			for _, each := range byBlock[&p.blocks[i]] {
				w.paragraph(&each)
			}
		}
	}
	return w.String()
}

func endsInHyphen(l *line) bool { return strings.HasSuffix(l.runs[len(l.runs)-1].text, "-") }

func (w *writer) table(rows [][][]line) {
	if len(rows) == 0 {
		return
	}
	w.WriteString("<table role=table>")
	tag := "<td>"
	if !slices.ContainsFunc(rows[0], func(cell []line) bool { return len(cell) > 0 && !cell[0].isBold }) {
		tag = "<th>"
	}
	for _, row := range rows {
		w.WriteString("<tr>")
		for _, cell := range row {
			w.WriteString(tag)
			w.runs(w.joined(&paragraph{lines: cell, right: math.Inf(-1)}), tag == "<th>")
		}
		tag = "<td>"
	}
	w.WriteString("</table>")
}

func (w *writer) paragraph(p *paragraph) {
	if level := w.headings.levelOf(p); level > 0 {
		fmt.Fprintf(w, "<h%d>", level)
		w.runs(w.joined(&paragraph{lines: p.lines, right: math.Inf(-1)}), true)
		fmt.Fprintf(w, "</h%d>", level)
		return
	}
	isProse := func(l line) bool {
		return l.pitch == 0 || slices.ContainsFunc(l.runs, func(r run) bool { return r.link != "" || r.shift != 0 })
	}
	if !slices.ContainsFunc(p.lines, isProse) {
		w.code(p.lines)
		return
	}
	runs := w.joined(p)
	if first := firstRune(runs[0].text); strings.ContainsRune(bullets, first) && first != '✓' && first != '□' {
		runs[0].text = runs[0].text[len(string(first)):]
		w.WriteString("<li>")
		w.runs(runs, false)
		w.WriteString("</li>")
		return
	}
	w.WriteString("<p>")
	w.runs(runs, false)
	w.WriteString("</p>")
}

func (w *writer) code(lines []line) {
	const deepest = 200
	left := lines[0].left
	for i := range lines {
		left = min(left, lines[i].left)
	}
	w.WriteString("<pre>")
	for i := range lines {
		l := &lines[i]
		if i > 0 && l.base-lines[i-1].base > 1.9*l.size {
			w.WriteByte('\n')
		}
		w.WriteString(strings.Repeat(" ", int(min(math.Round((l.left-left)/l.pitch), deepest))) + html.EscapeString(l.text()) + "\n")
	}
	w.WriteString("</pre>")
}

// lineBreak is the text of a run that ends a line which was not full.
const lineBreak = "\n"

// joined returns a paragraph's runs, with what belongs between its lines.
func (w *writer) joined(p *paragraph) (runs []run) {
	for i := range p.lines {
		l := &p.lines[i]
		if i > 0 {
			above, last := &p.lines[i-1], &runs[len(runs)-1]
			before, after := above.text(), l.text()
			between := run{text: " "}
			if last.look == l.runs[0].look {
				between.look = last.look
			}
			switch isBroken := endsInHyphen(above) && unicode.IsLetter(lastRune(strings.TrimSuffix(before, "-"))); {
			case isBroken && !last.isCode && w.words.isHyphenated(before, after):
				last.text, between.text = strings.TrimSuffix(last.text, "-"), ""
			case !math.IsInf(p.right, 0) && !fills(above, l, p.right):
				between.text = lineBreak
			case isBroken, isInAddress(*last, l.runs[0]), isUnspaced(lastRune(before)) && isUnspaced(firstRune(after)):
				between.text = ""
			}
			runs = append(runs, between)
		}
		runs = append(runs, l.runs...)
	}
	return runs
}

// isInAddress reports whether a line was broken inside a URL or a path.
func isInAddress(before, after run) bool {
	word := before.text[strings.LastIndexByte(before.text, ' ')+1:]
	isSetApart := before.look == after.look && (before.isCode || before.link != "")
	return isSetApart && (strings.HasPrefix(word, "http") || strings.Count(word, "/") > 1) && strings.ContainsRune(":/.", lastRune(word))
}

func (w *writer) runs(runs []run, isBold bool) {
	for _, r := range runs {
		var closers []string
		open := func(tag, attributes string) {
			w.WriteString("<" + tag + attributes + ">")
			closers = append(closers, "</"+tag+">")
		}
		if r.text == lineBreak || r.text == "" {
			w.WriteString(strings.Repeat("<br>", len(r.text)))
			continue
		}
		if r.shift != 0 {
			open(map[int]string{1: "sup", -1: "sub"}[r.shift], "")
		}
		if r.link != "" {
			open("a", ` href="`+html.EscapeString(r.link)+`"`)
		}
		if r.isBold && !isBold {
			open("b", "")
		}
		if r.isCode {
			open("code", "")
		}
		w.WriteString(html.EscapeString(r.text))
		for _, closer := range slices.Backward(closers) {
			w.WriteString(closer)
		}
	}
}
