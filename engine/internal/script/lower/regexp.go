package lower

import (
	"strings"

	"github.com/dop251/goja/ast"
)

// lowerRegExp hands a literal with the d or v flag, which goja lacks, to the realm's own constructor.
func (r *rewriter) lowerRegExp(n *ast.RegExpLiteral) ast.Expression {
	if !strings.ContainsAny(n.Flags, "dv") {
		return n
	}
	return call(r.hook(n.Idx, "RegExp"), stringLiteral(n.Idx, n.Pattern), stringLiteral(n.Idx, n.Flags))
}

// noticeLastMatch looks for RegExp.$1 and its kin. They slow every match down, so a realm gets them only on demand.
func (r *rewriter) noticeLastMatch(object ast.Expression, key name) {
	owner := targetName(object)
	if path, ok := object.(*ast.DotExpression); ok {
		owner = path.Identifier.Name // as in window.RegExp
	}
	if owner != "RegExp" {
		return
	}
	switch key {
	case "input", "lastMatch", "lastParen", "leftContext", "rightContext":
		r.readsLastMatch = true
	default:
		// A key that is computed, such as "$" + n, is "" here.
		r.readsLastMatch = r.readsLastMatch || key == "" || key[0] == '$'
	}
}
