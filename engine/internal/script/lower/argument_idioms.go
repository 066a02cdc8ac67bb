package lower

import (
	"slices"
	"strconv"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// Even an array costs goja half a kilobyte at each call, and what stood for default and rest parameters before
// the language had them can do with fewer. A function that only asks for items by number needs none:
//
//	function (a) { var b = arguments.length > 1 && arguments[1] !== void 0 ? arguments[1] : 5 }
//	becomes   function (a, p = void 0) { var b = p !== void 0 ? p : 5 }
//
// And one that only copies them can have the array that it would have copied:
//
//	for (var n = arguments.length, copy = new Array(n), i = 0; i < n; i++) copy[i] = arguments[i]
//	becomes   for (var n = all.length, copy = all, i = n; i < n; i++) copy[i] = all[i]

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

// copyLoop is a loop that copies all the arguments.
type copyLoop struct {
	statement            ast.Statement
	count, copy, counter *ast.Binding
}

func (r *rewriter) noticeCopyLoop(n *ast.ForStatement) {
	head, ok := n.Initializer.(*ast.ForLoopInitializerVarDeclList)
	if !ok || len(head.List) < 3 {
		return
	}
	last := head.List[len(head.List)-3:]
	loop := copyLoop{n, last[0], last[1], last[2]}
	count, array, counter := targetName(loop.count.Target), targetName(loop.copy.Target), targetName(loop.counter.Target)
	start, isNumber := smallInteger(loop.counter.Initializer)
	switch {
	case !isArgumentCount(loop.count.Initializer) || !isNewArray(loop.copy.Initializer, count) || !isNumber || start != 0:
	case count == array || count == counter || array == counter:
	case countsUp(n, counter, count) && copiesItem(n.Body, array, counter) && !r.isDeclared("Array"):
		r.arguments.copyLoop = loop
	}
}

func isNewArray(e ast.Expression, length name) bool {
	n, ok := e.(*ast.NewExpression)
	return ok && isNamed(n.Callee, "Array") && len(n.ArgumentList) == 1 && isNamed(n.ArgumentList[0], length)
}

func countsUp(n *ast.ForStatement, counter, count name) bool {
	test, isTest := n.Test.(*ast.BinaryExpression)
	step, isStep := n.Update.(*ast.UnaryExpression)
	return isTest && test.Operator == token.LESS && isNamed(test.Left, counter) && isNamed(test.Right, count) &&
		isStep && step.Operator == token.INCREMENT && isNamed(step.Operand, counter)
}

func copiesItem(body ast.Statement, array, counter name) bool {
	if braced, ok := body.(*ast.BlockStatement); ok && len(braced.List) == 1 {
		body = braced.List[0]
	}
	only, ok := body.(*ast.ExpressionStatement)
	if !ok {
		return false
	}
	isItemOf := func(e ast.Expression, list name) bool {
		n, ok := e.(*ast.BracketExpression)
		return ok && isNamed(n.Left, list) && isNamed(n.Member, counter)
	}
	n, ok := only.Expression.(*ast.AssignExpression)
	return ok && n.Operator == token.ASSIGN && isItemOf(n.Left, array) && isItemOf(n.Right, "arguments")
}

// skipCopyLoop is for a function whose arguments are an array. Nothing else may use that, and the loop must run only once.
func (u *argumentsUse) skipCopyLoop(n *ast.FunctionLiteral) {
	const mentionsInLoop = 2
	if loop := u.copyLoop; len(u.mentions) == mentionsInLoop && slices.Contains(n.Body.List, loop.statement) {
		loop.copy.Initializer = identifier(n.Function, allArguments)
		loop.counter.Initializer = identifier(n.Function, targetName(loop.count.Target))
	}
}
