package lower

import "github.com/dop251/goja/ast"

// visitStatements walks a list. inScope is all the statements that share its scope, which in a switch are more.
func (r *rewriter) visitStatements(list, inScope []ast.Statement) []ast.Statement {
	adoptions := r.adoptDeclarations(inScope)
	for i, s := range list {
		list[i] = r.visitStatement(s)
	}
	return prepend(r.hoistFunctions(list), adoptions...)
}

func (r *rewriter) visitStatement(s ast.Statement) ast.Statement {
	if loop, ok := unlabelled(s).(*ast.ForOfStatement); ok && loop.Await {
		return r.visitForAwait(s, loop)
	}
	r.restore(s)
	switch n := s.(type) {
	case *ast.ExpressionStatement:
		n.Expression = r.visit(n.Expression)
	case *ast.VariableStatement:
		r.visitBindings(n.List)
	case *ast.LexicalDeclaration:
		r.visitBindings(n.List)
	case *ast.FunctionDeclaration:
		r.visitFunction(n.Function)
	case *ast.ClassDeclaration:
		r.visitClass(n.Class)
	case *ast.ReturnStatement:
		r.visitReturn(n)
	case *ast.ThrowStatement:
		n.Argument = r.visit(n.Argument)
	case *ast.BlockStatement:
		r.visitBlock(n)
	case *ast.LabelledStatement:
		n.Statement = r.visitStatement(n.Statement)
	case *ast.IfStatement:
		n.Test = r.visit(n.Test)
		n.Consequent = r.visitStatement(r.inOwnBlock(n.Consequent))
		n.Alternate = r.visitStatement(r.inOwnBlock(n.Alternate))
	case *ast.SwitchStatement:
		return r.visitSwitch(n)
	case *ast.TryStatement:
		r.visitTry(n)
	case *ast.WithStatement:
		n.Object = r.visit(n.Object)
		r.withDepth++
		n.Body = r.visitStatement(n.Body)
		r.withDepth--
	case *ast.WhileStatement:
		n.Test = r.visit(n.Test)
		n.Body = r.visitStatement(n.Body)
	case *ast.DoWhileStatement:
		n.Body = r.visitStatement(n.Body)
		n.Test = r.visit(n.Test)
	case *ast.ForStatement:
		r.visitFor(n)
	case *ast.ForInStatement:
		r.visitForEach(n.Into, &n.Source, &n.Body)
	case *ast.ForOfStatement:
		r.visitForEach(n.Into, &n.Source, &n.Body)
	}
	return s
}

func (r *rewriter) visitBindings(list []*ast.Binding) {
	for _, binding := range list {
		r.visitTarget(binding.Target)
		binding.Initializer = r.visitNamed(binding.Initializer, targetName(binding.Target))
	}
}

func (r *rewriter) visitReturn(n *ast.ReturnStatement) {
	if r.context.isModule {
		r.fail(n.Return, "Illegal return statement")
	}
	n.Argument = r.visit(n.Argument)
	if r.context.isAsyncGenerator && n.Argument != nil {
		n.Argument = awaitByYield(n.Return, n.Argument)
	}
}

func (r *rewriter) visitBlock(n *ast.BlockStatement) {
	r.pushScope(scope{statements: n.List})
	n.List = r.visitStatements(n.List, n.List)
	if setters := r.scope.setters; setters != nil {
		n.List = append(setters, block(n.List...))
	}
	r.popScope()
}

func (r *rewriter) visitSwitch(n *ast.SwitchStatement) ast.Statement {
	n.Discriminant = r.visit(n.Discriminant)
	var declarations []ast.Statement
	for _, clause := range n.Body {
		for _, s := range clause.Consequent {
			if isDeclaration(s) {
				declarations = append(declarations, s)
			}
		}
	}
	r.pushScope(scope{statements: declarations})
	defer r.popScope()
	for _, clause := range n.Body {
		clause.Test = r.visit(clause.Test)
		clause.Consequent = r.visitStatements(clause.Consequent, declarations)
	}
	if setters := r.scope.setters; setters != nil {
		return block(append(setters, n)...)
	}
	return n
}

// isDeclaration leaves out var.
func isDeclaration(s ast.Statement) bool {
	switch unlabelled(s).(type) {
	case *ast.LexicalDeclaration, *ast.FunctionDeclaration, *ast.ClassDeclaration:
		return true
	}
	return false
}

func (r *rewriter) visitTry(n *ast.TryStatement) {
	r.visitBlock(n.Body)
	if n.Catch != nil {
		r.pushScope(scope{target: n.Catch.Parameter})
		r.visitTarget(n.Catch.Parameter)
		r.visitBlock(n.Catch.Body)
		r.popScope()
	}
	if n.Finally != nil {
		r.visitBlock(n.Finally)
	}
}

func (r *rewriter) visitFor(n *ast.ForStatement) {
	r.pushScope(scope{})
	switch head := n.Initializer.(type) {
	case *ast.ForLoopInitializerExpression:
		head.Expression = r.visit(head.Expression)
	case *ast.ForLoopInitializerVarDeclList:
		r.visitBindings(head.List)
	case *ast.ForLoopInitializerLexicalDecl:
		r.scope.statements = []ast.Statement{&head.LexicalDeclaration}
		r.visitBindings(head.LexicalDeclaration.List)
	}
	n.Test = r.visit(n.Test)
	n.Update = r.visit(n.Update)
	n.Body = r.visitStatement(n.Body)
	r.popScope()
}

func (r *rewriter) visitForEach(into ast.ForInto, items *ast.Expression, body *ast.Statement) {
	r.pushScope(scope{})
	switch head := into.(type) {
	case *ast.ForIntoExpression:
		head.Expression = r.visitTarget(head.Expression)
	case *ast.ForIntoVar:
		r.visitBindings([]*ast.Binding{head.Binding})
	case *ast.ForDeclaration:
		r.scope.target = head.Target
		r.visitTarget(head.Target)
	}
	*items = r.visit(*items)
	*body = r.visitStatement(*body)
	r.popScope()
}
