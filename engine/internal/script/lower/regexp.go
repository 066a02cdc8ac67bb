package lower

import (
	"strings"

	"github.com/dop251/goja/ast"
)

// bundleSize is that of a source whose regular expressions are compiled on first use. They can be a third of what
// it costs to compile, and few are ever used. A smaller source is refused at once for a wrong one, as feature tests expect.
const bundleSize = 32 << 10

// lowerRegExp hands a literal to the realm if it is in a bundle, or has the d or v flag, which goja lacks.
func (r *rewriter) lowerRegExp(n *ast.RegExpLiteral) ast.Expression {
	var maker name
	switch {
	case strings.ContainsAny(n.Flags, "dv"):
		maker = "RegExp"
	case r.optimizes && len(r.text) >= bundleSize && r.withDepth == 0:
		maker = "plainRegExp"
	default:
		return n
	}
	return call(r.hook(n.Idx, maker), stringLiteral(n.Idx, n.Pattern), stringLiteral(n.Idx, n.Flags))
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
