package lower

import (
	"slices"
	"strconv"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// Even an array costs goja half a kilobyte at each call. A function that only asks for its arguments
// by number, which is what stood for default parameters before the language had them, needs none:
//
//	function (a) { var b = arguments.length > 1 && arguments[1] !== void 0 ? arguments[1] : 5 }
//	becomes   function (a, p = void 0) { var b = p !== void 0 ? p : 5 }

// mostNumberedItems bounds the parameters that a function is given.
const mostNumberedItems = 16

// numberedItem is a read such as arguments[1]. It is alone in a sequence, so that it can be replaced once the function has been seen.
type numberedItem struct {
	holder *ast.SequenceExpression
	index  int
}

// countGuard is a test such as arguments.length > 1 that only keeps a missing item, which is undefined anyway, from being read.
type countGuard struct {
	comparison *ast.BinaryExpression
	index      int
}

func smallInteger(e ast.Expression) (value int, ok bool) {
	number, isNumber := e.(*ast.NumberLiteral)
	if !isNumber {
		return 0, false
	}
	whole, isWhole := number.Value.(int64)
	return int(whole), isWhole && 0 <= whole && whole < mostNumberedItems
}

func isArgumentCount(e ast.Expression) bool {
	n, ok := e.(*ast.DotExpression)
	return ok && n.Identifier.Name == "length" && isArguments(n.Left)
}

func isVoid(e ast.Expression) bool {
	n, ok := e.(*ast.UnaryExpression)
	return ok && n.Operator == token.VOID && is[*ast.NumberLiteral](n.Operand)
}

// holdNumberedItem follows the walk of a[b].
func (r *rewriter) holdNumberedItem(n *ast.BracketExpression) ast.Expression {
	index, isNumbered := smallInteger(n.Member)
	if !isNumbered || !isArguments(n.Left) || !r.optimizes || r.arguments.needsObject {
		return n
	}
	holder := &ast.SequenceExpression{Sequence: []ast.Expression{n}}
	r.arguments.numbered = append(r.arguments.numbered, numberedItem{holder, index})
	return holder
}

// noticeGuardedTest follows the walk of an operator, and looks for arguments.length > 1 && arguments[1] !== void 0.
func (u *argumentsUse) noticeGuardedTest(n *ast.BinaryExpression) {
	test, ok := n.Right.(*ast.BinaryExpression)
	switch {
	case !ok || n.Operator != token.LOGICAL_AND || test.Operator != token.STRICT_NOT_EQUAL:
	case isVoid(test.Left):
		u.noticeGuard(n.Left, test.Right)
	case isVoid(test.Right):
		u.noticeGuard(n.Left, test.Left)
	}
}

// noticeGuardedRead follows the walk of ?:, and looks for arguments.length > 1 ? arguments[1] : void 0.
func (u *argumentsUse) noticeGuardedRead(n *ast.ConditionalExpression) {
	if isVoid(n.Alternate) {
		u.noticeGuard(n.Test, n.Consequent)
	}
}

func (u *argumentsUse) noticeGuard(test, item ast.Expression) {
	comparison, ok := test.(*ast.BinaryExpression)
	if !ok || comparison.Operator != token.GREATER || !isArgumentCount(comparison.Left) || len(u.numbered) == 0 {
		return
	}
	last := u.numbered[len(u.numbered)-1]
	if bound, ok := smallInteger(comparison.Right); ok && bound == last.index && item == last.holder {
		u.guards = append(u.guards, countGuard{comparison, bound})
	}
}

// allowsParameters takes a function that allows an array.
func (u *argumentsUse) allowsParameters(n *ast.FunctionLiteral) bool {
	isDeclared := func(item numberedItem) bool { return item.index < len(u.parameters) }
	switch {
	case len(u.numbered)+len(u.guards) < len(u.mentions):
		return false
	case u.changesParameter && slices.ContainsFunc(u.numbered, isDeclared):
		return false
	}
	return !hasUseStrict(n.Body.List) // which may not follow a default value
}

// replaceByParameters gives each new parameter a default value, so that the function's length stays.
func (u *argumentsUse) replaceByParameters(n *ast.FunctionLiteral) {
	list := n.ParameterList
	for _, item := range u.numbered {
		for len(list.List) <= item.index {
			added := identifier(n.Function, name(allArguments+strconv.Itoa(len(list.List))))
			list.List = append(list.List, &ast.Binding{Target: added, Initializer: undefined(n.Function)})
		}
		item.holder.Sequence[0] = identifier(item.holder.Idx0(), targetName(list.List[item.index].Target))
	}
	for _, guard := range u.guards {
		guard.comparison.Left = integer(guard.comparison.Idx0(), guard.index+1)
	}
}
