package lower

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// The loop that stood for a rest parameter before the language had one makes two arrays where one will do:
//
//	function (a) { for (var n = arguments.length, rest = new Array(n > 1 ? n - 1 : 0), i = 1; i < n; i++) rest[i - 1] = arguments[i] }
//	becomes   function (a, ...all) { for (var rest = all; false;); }

// restLoop is such a loop.
type restLoop struct {
	*ast.ForStatement
	head           *ast.ForLoopInitializerVarDeclList // which ends with the three variables
	count, counter name
	start          int

	otherMentions int // of count and counter, outside the loop. Shadowing is ignored, which errs on the safe side
}

// findRestLoop looks only among a function's own statements, which run once.
func findRestLoop(n *ast.FunctionLiteral) *restLoop {
	for _, s := range n.Body.List {
		if loop, ok := s.(*ast.ForStatement); ok {
			return asRestLoop(loop, len(n.ParameterList.List))
		}
	}
	return nil
}

func asRestLoop(n *ast.ForStatement, start int) *restLoop {
	head, ok := n.Initializer.(*ast.ForLoopInitializerVarDeclList)
	if !ok || len(head.List) < 3 {
		return nil
	}
	last := head.List[len(head.List)-3:]
	count, array, counter := last[0], last[1], last[2]
	if !isArgumentCount(count.Initializer) || !isInteger(counter.Initializer, start) {
		return nil
	}
	l := &restLoop{ForStatement: n, head: head, count: targetName(count.Target), counter: targetName(counter.Target), start: start}
	rest := targetName(array.Target)
	if rest == l.count || rest == l.counter || l.count == l.counter || !l.makesArray(array.Initializer) || !l.countsUp() || !l.copiesInto(rest) {
		return nil
	}
	// The walk will pass over the loop's own.
	const declarations, inTestAndUpdate, inBody = 2, 3, 2
	inLength := 1 + min(start, 1)
	l.otherMentions = -(declarations + inLength + inTestAndUpdate + inBody)
	return l
}

func isInteger(e ast.Expression, want int) bool {
	value, ok := smallInteger(e)
	return ok && value == want
}

// isOperation reports whether an expression is a variable, an operator and the loop's start.
func (l *restLoop) isOperation(e ast.Expression, variable name, operator token.Token) bool {
	n, ok := e.(*ast.BinaryExpression)
	return ok && n.Operator == operator && isNamed(n.Left, variable) && isInteger(n.Right, l.start)
}

func (l *restLoop) makesArray(e ast.Expression) bool {
	n, ok := e.(*ast.NewExpression)
	if !ok || !isNamed(n.Callee, "Array") || len(n.ArgumentList) != 1 {
		return false
	}
	if l.start == 0 {
		return isNamed(n.ArgumentList[0], l.count)
	}
	length, ok := n.ArgumentList[0].(*ast.ConditionalExpression)
	return ok && l.isOperation(length.Test, l.count, token.GREATER) && l.isOperation(length.Consequent, l.count, token.MINUS) && isInteger(length.Alternate, 0)
}

func (l *restLoop) countsUp() bool {
	test, isTest := l.Test.(*ast.BinaryExpression)
	step, isStep := l.Update.(*ast.UnaryExpression)
	return isTest && test.Operator == token.LESS && isNamed(test.Left, l.counter) && isNamed(test.Right, l.count) &&
		isStep && step.Operator == token.INCREMENT && isNamed(step.Operand, l.counter)
}

func (l *restLoop) copiesInto(rest name) bool {
	body := l.Body
	if braced, ok := body.(*ast.BlockStatement); ok && len(braced.List) == 1 {
		body = braced.List[0]
	}
	only, ok := body.(*ast.ExpressionStatement)
	if !ok {
		return false
	}
	n, ok := only.Expression.(*ast.AssignExpression)
	if !ok || n.Operator != token.ASSIGN {
		return false
	}
	to, isTo := n.Left.(*ast.BracketExpression)
	from, isFrom := n.Right.(*ast.BracketExpression)
	if !isTo || !isFrom || !isNamed(to.Left, rest) || !isArguments(from.Left) || !isNamed(from.Member, l.counter) {
		return false
	}
	return l.start == 0 && isNamed(to.Member, l.counter) || l.isOperation(to.Member, l.counter, token.MINUS)
}

// watchRestLoop walks a function's body, and notes its loop if nothing else uses the loop's variables.
func (r *rewriter) watchRestLoop(n *ast.FunctionLiteral, walk func()) {
	loop := findRestLoop(n)
	if loop == nil {
		walk()
		return
	}
	r.restLoops = append(r.restLoops, loop)
	walk()
	r.restLoops = r.restLoops[:len(r.restLoops)-1]

	r.pushScope(scope{statements: n.Body.List, variables: n.DeclarationList})
	if loop.otherMentions == 0 && r.withDepth == 0 && !r.isDeclared("Array") {
		r.arguments.restLoop = loop
	}
	r.popScope()
}

// noticeMention takes any use of a name.
func (r *rewriter) noticeMention(n name) {
	for _, loop := range r.restLoops {
		if n == loop.count || n == loop.counter {
			loop.otherMentions++
		}
	}
}

func (u *argumentsUse) allowsRest(n *ast.FunctionLiteral) bool {
	const mentionsInLoop = 2
	return u.restLoop != nil && !u.needsObject && len(u.mentions) == mentionsInLoop && !hasUseStrict(n.Body.List)
}

func (l *restLoop) replaceByRest(n *ast.FunctionLiteral) {
	n.ParameterList.Rest = identifier(n.Function, allArguments)
	others := len(l.head.List) - 3
	rest := l.head.List[others+1]
	rest.Initializer = identifier(n.Function, allArguments)
	l.head.List = slices.Concat(l.head.List[:others], []*ast.Binding{rest}) // the function's declarations share the old list
	l.Test, l.Update, l.Body = boolean(l.For, false), nil, &ast.EmptyStatement{Semicolon: l.For}
}
