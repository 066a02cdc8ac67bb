package lower

import (
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// intern gives all uses of a word one copy. goja's objects are Go maps, which compare the same copy without reading it,
// and the parser's words lie scattered over megabytes of source, so that each would cost a miss of the processor's cache.
func (r *rewriter) intern(word *name) {
	const longestKey = 64
	if len(*word) > longestKey {
		return
	}
	shared, known := r.words[*word]
	if !known {
		shared = name(strings.Clone(string(*word)))
		r.words[shared] = shared
	}
	*word = shared
}

// foldUndefined spares goja a search of every scope for the global of that name, which nothing can change.
func (r *rewriter) foldUndefined(n *ast.Identifier) ast.Expression {
	if !r.optimizes || r.withDepth > 0 || r.callsEval || r.hidesUndefined() {
		return n
	}
	return undefined(n.Idx)
}

// foldBoolean undoes a minifier's !0 and !1, which goja works out at each use as an argument or an operand of ?:.
func (r *rewriter) foldBoolean(n *ast.UnaryExpression) ast.Expression {
	number, isNumber := n.Operand.(*ast.NumberLiteral)
	if n.Operator != token.NOT || !isNumber || number.Literal != "0" && number.Literal != "1" {
		return n
	}
	return boolean(n.Idx, number.Literal == "0")
}
