package css

import (
	"slices"
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/infra"
)

// MediaQueries is https://drafts.csswg.org/cssom/#serialize-a-media-query, for each query of a list.
func MediaQueries(list string) (queries []string) {
	values := syntax.Trim(syntax.Parse(list))
	if len(values) == 0 {
		return nil
	}
	for _, query := range syntax.Split(values, ",") {
		if words := syntax.Words(query); isMediaQuery(words) {
			queries = append(queries, strings.TrimPrefix(conditionText(words), "all and "))
		} else {
			queries = append(queries, "not all")
		}
	}
	return queries
}

func isMediaQuery(words []syntax.Value) bool {
	if len(words) > 1 && words[1].Kind == syntax.Ident && (words[0].IsKeyword("not") || words[0].IsKeyword("only")) {
		words = words[1:]
	}
	if len(words) == 0 || words[0].Kind != syntax.Ident || infra.HasToken("not only and or layer", words[0].Keyword()) {
		return isCondition(words)
	}
	return len(words) == 1 || words[1].IsKeyword("and") && isCondition(words[2:])
}

func isCondition(words []syntax.Value) bool {
	isTerm := func(v syntax.Value) bool { return v.IsBlock("(") || v.Kind == syntax.Function }
	if len(words) == 2 && words[0].IsKeyword("not") {
		return isTerm(words[1])
	}
	for i, word := range words {
		isOperator := (word.IsKeyword("and") || word.IsKeyword("or")) && i > 0 && word.Keyword() == words[1].Keyword()
		if i%2 == 0 && !isTerm(word) || i%2 == 1 && !isOperator {
			return false
		}
	}
	return len(words)%2 == 1
}

func conditionText(words []syntax.Value) string {
	var text strings.Builder
	for i, word := range words {
		endsOperator := word.IsDelim("=") && i > 0 && slices.ContainsFunc([]string{"<", ">"}, words[i-1].IsDelim)
		if i > 0 && !word.IsDelim(":") && !endsOperator {
			text.WriteByte(' ')
		}
		switch {
		case word.Kind == syntax.Ident && !syntax.IsCustom(word.Text):
			text.WriteString(syntax.EscapeIdent(word.Keyword()))
		case word.IsBlock("("):
			text.WriteString("(" + conditionText(syntax.Words(word.Inside)) + ")")
		default:
			text.WriteString(word.Source)
		}
	}
	return text.String()
}
