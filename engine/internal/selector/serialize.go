package selector

import (
	"slices"
	"strconv"
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/infra"
)

// Serialize is https://drafts.csswg.org/cssom/#serializing-selectors, for a list that parses.
func (o Options) Serialize(text string) string {
	var parts []string
	for _, values := range syntax.Split(syntax.Parse(text), ",") {
		part := o.complexText(values)
		if o.Parent != nil && (isCombinator(values[0]) || !mentionsParent(values)) {
			part = "& " + part
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func isCombinator(v syntax.Value) bool { return v.IsDelim(">") || v.IsDelim("+") || v.IsDelim("~") }

func mentionsParent(values []syntax.Value) bool {
	return slices.ContainsFunc(values, func(v syntax.Value) bool { return v.IsDelim("&") || mentionsParent(v.Inside) })
}

func (o Options) listText(values []syntax.Value) string {
	var parts []string
	for _, part := range syntax.Split(values, ",") {
		parts = append(parts, o.complexText(part))
	}
	return strings.Join(parts, ", ")
}

func (o Options) complexText(values []syntax.Value) string {
	var parts []string
	for len(values) > 0 {
		length := slices.IndexFunc(values, func(v syntax.Value) bool { return v.Kind == syntax.Space || isCombinator(v) })
		if length < 0 {
			length = len(values)
		}
		if length > 0 {
			parts = append(parts, o.compoundText(values[:length]))
		} else if isCombinator(values[0]) {
			parts = append(parts, values[0].Text)
		}
		values = values[max(length, 1):]
	}
	return strings.Join(parts, " ")
}

// withoutNeedlessPrefix drops a namespace prefix that says what its absence would, and then a * that others follow.
func (o Options) withoutNeedlessPrefix(values []syntax.Value) []syntax.Value {
	if len(values) > 2 && values[1].IsDelim("|") {
		unstated, hasDefault := o.Namespaces[""]
		if hasDefault && values[0].Kind == syntax.Ident && o.Namespaces[values[0].Text] == unstated || !hasDefault && values[0].IsDelim("*") {
			values = values[2:]
		}
	}
	if len(values) > 1 && values[0].IsDelim("*") && !values[1].IsDelim("|") {
		return values[1:]
	}
	return values
}

func (o Options) compoundText(values []syntax.Value) string {
	var text strings.Builder
	colons := 0
	for _, v := range o.withoutNeedlessPrefix(values) {
		switch {
		case v.Kind == syntax.Ident && colons == 1 && infra.HasToken("before after first-line first-letter", v.Keyword()):
			text.WriteString(":" + v.Keyword())
		case v.Kind == syntax.Ident && colons > 0:
			text.WriteString(syntax.EscapeIdent(v.Keyword()))
		case v.Kind == syntax.Function:
			text.WriteString(v.Text + "(" + o.argumentText(v) + ")")
		case v.IsBlock("["):
			text.WriteString("[" + attributeText(syntax.Words(v.Inside)) + "]")
		default:
			text.WriteString(tokenText(v))
		}
		colons++
		if !v.IsDelim(":") {
			colons = 0
		}
	}
	return text.String()
}

func tokenText(v syntax.Value) string {
	switch v.Kind {
	case syntax.Ident:
		return syntax.EscapeIdent(v.Text)
	case syntax.Hash:
		return "#" + syntax.EscapeIdent(v.Text)
	case syntax.String:
		return syntax.Quote(v.Text)
	}
	return v.Source
}

func attributeText(words []syntax.Value) (text string) {
	for i, v := range words {
		switch {
		case i == 0 && v.IsDelim("|"):
		case v.Kind == syntax.Delim && strings.HasSuffix(v.Text, "=") && i+1 < len(words):
			text += v.Text + syntax.Quote(words[i+1].Text)
			if i+2 < len(words) {
				text += " " + words[i+2].Keyword()
			}
			return text
		default:
			text += tokenText(v)
		}
	}
	return text
}

func (o Options) argumentText(call syntax.Value) string {
	if !strings.HasPrefix(call.Text, "nth-") {
		return o.listText(call.Inside)
	}
	of := slices.IndexFunc(call.Inside, func(v syntax.Value) bool { return v.IsKeyword("of") })
	if of < 0 {
		return stepText(call.Inside)
	}
	return stepText(call.Inside[:of]) + " of " + o.listText(call.Inside[of+1:])
}

// stepText is https://drafts.csswg.org/css-syntax/#serializing-anb.
func stepText(values []syntax.Value) string {
	written := infra.Lower(syntax.Join(syntax.Words(values)))
	switch written {
	case "even":
		return "2n"
	case "odd":
		return "2n+1"
	}
	factor, rest, hasStep := strings.Cut(written, "n")
	if !hasStep {
		factor, rest = "0", written
	}
	if strings.Trim(factor, "+-") == "" {
		factor += "1"
	}
	step, _ := strconv.Atoi(factor) // the parser has checked both
	offset, _ := strconv.Atoi(rest)
	text := strconv.Itoa(step) + "n"
	switch step {
	case 0:
		return strconv.Itoa(offset)
	case 1, -1:
		text = strings.Replace(text, "1", "", 1)
	}
	if offset > 0 {
		text += "+"
	}
	if offset != 0 {
		text += strconv.Itoa(offset)
	}
	return text
}
