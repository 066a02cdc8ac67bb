package lower

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// visit walks an expression, which may be nil, and returns what takes its place.
func (r *rewriter) visit(e ast.Expression) ast.Expression {
	switch n := e.(type) {
	case nil:
		return nil
	case *ast.FunctionLiteral:
		return r.visitNamed(n, "")
	case *ast.ClassLiteral:
		r.visitClass(n)
		return n
	}
	r.restore(e)
	switch n := e.(type) {
	case *ast.Identifier:
		return r.visitIdentifier(n)
	case *ast.StringLiteral:
		r.intern(&n.Value)
	case *ast.DotExpression:
		if r.isImportKeyword(n.Left) {
			return r.lowerImportMeta(n)
		}
		r.noticeLastMatch(n.Left, n.Identifier.Name)
		r.arguments.noticeLength(n)
		r.intern(&n.Identifier.Name)
		n.Left = r.visit(n.Left)
	case *ast.BracketExpression:
		r.noticeLastMatch(n.Left, keyName(n.Member, false))
		r.arguments.noticeItem(n)
		n.Left = r.visit(n.Left)
		n.Member = r.visit(n.Member)
		return r.holdNumberedItem(n)
	case *ast.PrivateDotExpression:
		n.Left = r.visit(n.Left)
	case *ast.CallExpression:
		return r.visitCall(n)
	case *ast.NewExpression:
		n.Callee = r.visit(n.Callee)
		r.visitEach(n.ArgumentList)
	case *ast.OptionalChain:
		n.Expression = r.visit(n.Expression)
		return r.lowerChain(n)
	case *ast.Optional:
		n.Expression = r.visit(n.Expression)
	case *ast.BinaryExpression:
		n.Left = r.visit(n.Left)
		n.Right = r.visit(n.Right)
		r.arguments.noticeGuardedTest(n)
	case *ast.UnaryExpression:
		return r.visitUnary(n)
	case *ast.AssignExpression:
		r.visitAssignment(n)
	case *ast.ConditionalExpression:
		n.Test = r.visit(n.Test)
		n.Consequent = r.visit(n.Consequent)
		n.Alternate = r.visit(n.Alternate)
		r.arguments.noticeGuardedRead(n)
	case *ast.SequenceExpression:
		r.visitEach(n.Sequence)
	case *ast.SpreadElement:
		r.arguments.noticeItems(n.Expression)
		n.Expression = r.visit(n.Expression)
	case *ast.ArrayLiteral:
		r.visitEach(n.Value)
	case *ast.ObjectLiteral:
		return r.visitObject(n)
	case *ast.ArrowFunctionLiteral:
		r.visitArrow(n)
	case *ast.TemplateLiteral:
		n.Tag = r.visitCallee(n.Tag)
		r.visitEach(n.Expressions)
		return r.lowerTemplate(n)
	case *ast.RegExpLiteral:
		return r.lowerRegExp(n)
	case *ast.AwaitExpression:
		n.Argument = r.visit(n.Argument)
		return r.lowerAwait(n)
	case *ast.YieldExpression:
		n.Argument = r.visit(n.Argument)
		return r.lowerYield(n)
	case *ast.SuperExpression:
		r.context.usesSuper = true
	}
	return e
}

func (r *rewriter) visitEach(list []ast.Expression) {
	for i, e := range list {
		list[i] = r.visit(e)
	}
}

func (r *rewriter) visitIdentifier(n *ast.Identifier) ast.Expression {
	r.refuseImportKeyword(n)
	r.noticeArguments(n)
	r.noticeMention(n.Name)
	if _, isImport := r.imports[n.Name]; n.Name == "undefined" && !isImport {
		return r.foldUndefined(n)
	}
	return r.readImport(n)
}

func (r *rewriter) refuseImportKeyword(n *ast.Identifier) {
	if r.isImportKeyword(n) {
		r.fail(n.Idx, "Unexpected token import")
	}
}

// visitNamed walks an expression in a place that gives its name to an anonymous function.
func (r *rewriter) visitNamed(e ast.Expression, given name) ast.Expression {
	n, ok := e.(*ast.FunctionLiteral)
	if !ok {
		return r.visit(e)
	}
	if r.visitFunction(n).isAsyncGenerator {
		return r.adoptExpression(n, given)
	}
	return r.simplifyExpression(n, given)
}

// visitValue walks what a property or a field is given.
func (r *rewriter) visitValue(e, key ast.Expression, computed bool) ast.Expression {
	given := keyName(key, computed)
	if n, isFunction := e.(*ast.FunctionLiteral); isFunction && !isAsyncGenerator(n) && (given == "" || given == "__proto__") {
		r.visitFunction(n) // only goja can name it, and so it stays where it is
		return n
	}
	return r.visitNamed(e, given)
}

// targetName is "" unless the target is a plain name.
func targetName(target ast.Expression) name {
	if n, ok := target.(*ast.Identifier); ok {
		return n.Name
	}
	return ""
}

// keyName is "" unless the key is a plain name or a string.
func keyName(key ast.Expression, computed bool) name {
	if n, ok := key.(*ast.StringLiteral); ok && !computed {
		return n.Value
	}
	return ""
}

func (r *rewriter) visitAssignment(n *ast.AssignExpression) {
	n.Left = r.visitTarget(n.Left)
	given := targetName(n.Left)
	if n.ParenthesizedLeft {
		given = ""
	}
	n.Right = r.visitNamed(n.Right, given)
}

func (r *rewriter) visitCall(n *ast.CallExpression) ast.Expression {
	r.arguments.noticeCall(n)
	if r.isImportKeyword(n.Callee) {
		r.lowerImportCall(n)
	} else {
		n.Callee = r.visitCallee(n.Callee)
	}
	r.visitEach(n.ArgumentList)
	if isNamed(n.Callee, "eval") {
		return r.lowerDirectEval(n)
	}
	return n
}

// visitCallee walks an expression whose object, if it has one, becomes the this of a call.
func (r *rewriter) visitCallee(e ast.Expression) ast.Expression {
	switch n := e.(type) {
	case *ast.Optional:
		n.Expression = r.visitCallee(n.Expression)
		return n
	case *ast.OptionalChain:
		n.Expression = r.visit(n.Expression)
		return r.lowerCalledChain(n)
	}
	r.arguments.noticeReference(e)
	return r.visit(e)
}

func (r *rewriter) visitUnary(n *ast.UnaryExpression) ast.Expression {
	chain, isChain := n.Operand.(*ast.OptionalChain)
	switch {
	case n.Operator == token.INCREMENT || n.Operator == token.DECREMENT:
		n.Operand = r.visitTarget(n.Operand)
	case n.Operator == token.DELETE && isChain:
		chain.Expression = r.visit(chain.Expression)
		return r.lowerDeletedChain(n, chain)
	case n.Operator == token.DELETE && isNamed(n.Operand, "undefined"):
		r.restore(n.Operand) // it stays a name, which cannot be deleted
	case n.Operator == token.DELETE:
		r.arguments.noticeReference(n.Operand)
		n.Operand = r.visit(n.Operand)
	default:
		n.Operand = r.visit(n.Operand)
	}
	return r.foldBoolean(n)
}

func (r *rewriter) visitObject(n *ast.ObjectLiteral) ast.Expression {
	hasAsyncGenerator := false
	for i, property := range n.Value {
		switch p := property.(type) {
		case *ast.PropertyShort:
			r.intern(&p.Name.Name)
			n.Value[i] = r.visitShorthand(p, r.visit(&p.Name))
		case *ast.SpreadElement:
			p.Expression = r.visit(p.Expression)
		case *ast.PropertyKeyed:
			p.Key = r.visit(p.Key)
			if p.Kind == ast.PropertyKindValue {
				p.Value = r.visitValue(p.Value, p.Key, p.Computed)
			} else if r.visitFunction(p.Value.(*ast.FunctionLiteral)).isAsyncGenerator {
				hasAsyncGenerator = true
			}
		}
	}
	if hasAsyncGenerator {
		return r.adoptMembers(n)
	}
	return n
}

// visitShorthand takes what the name of {a} or {a = b} has become, and spells the property out if need be.
func (r *rewriter) visitShorthand(p *ast.PropertyShort, value ast.Expression) ast.Property {
	p.Initializer = r.visitNamed(p.Initializer, p.Name.Name)
	if is[*ast.Identifier](value) {
		return p
	}
	if p.Initializer != nil {
		value = assign(value, p.Initializer)
	}
	key := stringLiteral(p.Name.Idx, p.Name.Name.String())
	// As a plain key, __proto__ would set the prototype.
	return &ast.PropertyKeyed{Key: key, Kind: ast.PropertyKindValue, Value: value, Computed: p.Name.Name == "__proto__"}
}

// visitTarget walks what is declared or assigned to, which may be nil. What is declared is never replaced.
func (r *rewriter) visitTarget(e ast.Expression) ast.Expression {
	r.arguments.noticeReference(e)
	switch n := e.(type) {
	case *ast.Identifier:
		r.restore(n)
		r.refuseImportKeyword(n)
		r.arguments.noticeTarget(n.Name)
		r.noticeMention(n.Name)
		return r.writeImport(n)
	case *ast.ArrayPattern:
		r.restore(n)
		for i, element := range n.Elements {
			n.Elements[i] = r.visitTarget(element)
		}
		n.Rest = r.visitTarget(n.Rest)
	case *ast.ObjectPattern:
		r.restore(n)
		r.visitPatternProperties(n.Properties)
		n.Rest = r.visitTarget(n.Rest)
	case *ast.DotExpression:
		if r.isImportKeyword(n.Left) {
			r.fail(r.inSource(n.Identifier.Idx), "Invalid left-hand side in assignment")
		}
		return r.visit(n)
	default:
		return r.visit(e)
	}
	return e
}

func (r *rewriter) visitPatternProperties(list []ast.Property) {
	for i, property := range list {
		switch p := property.(type) {
		case *ast.PropertyShort:
			r.intern(&p.Name.Name)
			list[i] = r.visitShorthand(p, r.visitTarget(&p.Name))
		case *ast.PropertyKeyed:
			p.Key = r.visit(p.Key)
			p.Value = r.visitTarget(p.Value)
		}
	}
}
