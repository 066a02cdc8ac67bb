package markdown

import (
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/notation"
	"h5i.dev/h5i/engine/internal/style"
)

// formula writes n as TeX between dollar signs, and reports whether it is a formula.
func (r *renderer) formula(n *dom.Node, computed *style.Computed) bool {
	formula, found := notation.FormulaOf(n, computed)
	if !found {
		return false
	}
	source := strings.Map(func(r rune) rune {
		if isUnprintable(r) {
			return -1
		}
		return r
	}, formula.TeX())
	switch source = disarm(source, r.line.isInLink()); {
	case source == "":
	case r.line.code > 0:
		r.line.addText(formula.PlainAfter(r.line.tail()))
	case formula.Display && !r.oneLine():
		r.endParagraph()
		r.line.add(literal, "$$"+source+"$$")
		r.endParagraph()
	default:
		r.line.add(literal, "$"+source+"$")
	}
	return true
}

// disarm keeps TeX from making a link, a tag or a code span where formulas are not
// understood. It adds spaces, which mean nothing in a formula, where a backslash would.
func disarm(source string, inLink bool) string {
	brackets := inLink && !isBalanced(source, '[', ']')
	var out strings.Builder
	for i := range len(source) {
		c, after := source[i], source[i+1:]
		switch {
		case c == '`':
			out.WriteByte('\'')
		case brackets && c == '[':
			out.WriteString(` \lbrack `)
		case brackets && c == ']':
			out.WriteString(` \rbrack `)
		case c == ']' && strings.HasPrefix(after, "("), (c == '<' || c == '&') && isInlineSyntax(c, "", after, context{}):
			out.WriteString(string(c) + " ")
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// stretch is a range of a token's bytes.
type stretch struct{ start, end int }

// findTeX returns, by token, where a paragraph's text is TeX that waits for a typesetter.
func findTeX(tokens []token) map[int][]stretch {
	var joined strings.Builder
	starts := make([]int, len(tokens))
	for i, t := range tokens {
		starts[i] = joined.Len()
		if t.kind == plain {
			joined.Write(t.text)
		} else {
			joined.WriteByte('\n')
		}
	}
	var found map[int][]stretch
	i := 0
	for _, formula := range texIn(joined.String()) {
		if found == nil {
			found = map[int][]stretch{}
		}
		for ; i < len(tokens); i++ {
			length := len(tokens[i].text)
			if part := (stretch{max(formula.start-starts[i], 0), min(formula.end-starts[i], length)}); part.start < part.end {
				found[i] = append(found[i], part)
			}
			if i+1 == len(tokens) || starts[i+1] >= formula.end {
				break
			}
		}
	}
	return found
}

func texIn(text string) (found []stretch) {
	if !strings.ContainsAny(text, `$\`) {
		return nil
	}
	unclosed := map[string]bool{} // so that no closer is sought to the end twice
	for i := 0; i < len(text); i++ {
		opener, closer := texDelimiters(text[i:])
		if opener == "" || unclosed[closer] {
			continue
		}
		start := i + len(opener)
		length := strings.Index(text[start:], closer)
		if unclosed[closer] = length < 0; length <= 0 {
			continue
		}
		end := start + length + len(closer)
		// Two prices are no formula: its dollars hug it, and no digit follows.
		if opener == "$" && (infra.IsSpace(text[start]) || infra.IsSpace(text[end-2]) || end < len(text) && '0' <= text[end] && text[end] <= '9') {
			continue
		}
		if closer == `\end{` {
			end += strings.IndexByte(text[end:min(end+24, len(text))], '}') + 1
		}
		found, i = append(found, stretch{i, end}), end-1
	}
	return found
}

func texDelimiters(text string) (opener, closer string) {
	if text[0] == '$' || text[0] == '\\' {
		for _, pair := range [...][2]string{{"$$", "$$"}, {"$", "$"}, {`\(`, `\)`}, {`\[`, `\]`}, {`\begin{`, `\end{`}} {
			if strings.HasPrefix(text, pair[0]) {
				return pair[0], pair[1]
			}
		}
	}
	return "", ""
}

// escapeAround is escape for text with TeX in it, which stays as it is written.
func escapeAround(text string, formulas []stretch, where context) string {
	if len(formulas) == 0 {
		return escape(text, where)
	}
	var out strings.Builder
	done := 0
	for _, formula := range formulas {
		source := text[formula.start:formula.end]
		if done < formula.start {
			out.WriteString(escape(text[done:formula.start], where))
		} else if where.lineStart && blockSyntax(source, where) >= 0 {
			out.WriteString("{}") // nothing to TeX, and the line starts no list
		} else if where.afterBracket && source[0] == '(' {
			out.WriteByte(' ')
		}
		out.WriteString(disarm(source, where.inLink))
		done, where.lineStart, where.afterBracket = formula.end, false, strings.HasSuffix(source, "]")
	}
	if done < len(text) {
		out.WriteString(escape(text[done:], where))
	} else if last := text[len(text)-1]; last == '\\' || last == '!' || last == '<' {
		out.WriteByte(' ') // or it would join the syntax that follows
	}
	return out.String()
}
