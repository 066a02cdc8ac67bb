package lower

import "github.com/dop251/goja/ast"

func (r *rewriter) visitProgram() {
	r.strict = r.strict || hasUseStrict(r.tree.Body)
	r.visitBody(context{}, &r.tree.Body, &r.tree.DeclarationList)
}

// visitBody walks the statements of a script or a function, and declares the variables that rewrites asked for.
func (r *rewriter) visitBody(c context, list *[]ast.Statement, variables *[]*ast.VariableDeclaration) context {
	r.pushScope(scope{statements: *list, variables: *variables})
	c.top = r.scope
	c = r.within(c, func() { *list = r.visitStatements(*list, *list) })
	*list = prepend(*list, r.simplifyDeclarations(*list)...)
	r.popScope()
	if len(c.variables) == 0 {
		return c
	}
	// goja's compiler reads the list, and the printer reads the statement.
	added := parameters(1, c.variables...).List
	*variables = append(*variables, &ast.VariableDeclaration{List: added})
	*list = prepend(*list, &ast.VariableStatement{List: added})
	return c
}

// visitFunction returns the context of the function's body.
func (r *rewriter) visitFunction(n *ast.FunctionLiteral) context {
	edits, strict := r.edits, r.strict
	r.restore(n)
	r.strict = strict || hasUseStrict(n.Body.List)
	r.enterName(n.Name)

	c := context{isFunctionBody: true, isAsyncGenerator: isAsyncGenerator(n)}
	use := r.watchArguments(func() {
		r.enterParameters(n.ParameterList)
		r.arguments.parameters = n.ParameterList.List
		r.watchRestLoop(n, func() { c = r.visitBody(c, &n.Body.List, &n.DeclarationList) })
	})
	r.simplifyArguments(n, use)
	if c.isAsyncGenerator {
		n.Async = false
		r.edits++
	}

	r.popScope()
	r.popScope()
	r.strict = strict
	r.noteEdits(n, edits)
	return c
}

func (r *rewriter) visitArrow(n *ast.ArrowFunctionLiteral) {
	edits, strict := r.edits, r.strict
	if concise, ok := n.Body.(*ast.ExpressionBody); ok {
		// goja's compiler does the same, and a block has room for variables.
		n.Body = block(&ast.ReturnStatement{Argument: concise.Expression})
	}
	body := n.Body.(*ast.BlockStatement)
	r.strict = strict || hasUseStrict(body.List)
	r.enterParameters(n.ParameterList)
	r.visitBody(context{isFunctionBody: true}, &body.List, &n.DeclarationList)
	r.popScope()
	r.strict = strict
	r.noteEdits(n, edits)
}

// enterName pushes the scope in which a function or a class sees its own name, which may be nil.
func (r *rewriter) enterName(n *ast.Identifier) {
	r.pushScope(scope{})
	if n != nil {
		r.scope.target = n
		r.visitTarget(n)
	}
}

// enterParameters pushes their scope, and walks them.
func (r *rewriter) enterParameters(list *ast.ParameterList) {
	r.pushScope(scope{parameters: list})
	r.within(context{}, func() {
		r.visitBindings(list.List)
		list.Rest = r.visitTarget(list.Rest)
	})
}

func (r *rewriter) noteEdits(n ast.Node, before int) {
	if r.edits > before {
		r.edited[n] = true
	}
}

func (r *rewriter) visitClass(n *ast.ClassLiteral) {
	edits, strict := r.edits, r.strict
	r.restore(n)
	r.strict = true
	r.enterName(n.Name)
	n.SuperClass = r.visit(n.SuperClass)

	var generators []*ast.MethodDefinition
	for _, element := range n.Body {
		switch e := element.(type) {
		case *ast.MethodDefinition:
			e.Key = r.visit(e.Key)
			if r.visitFunction(e.Body).isAsyncGenerator {
				generators = append(generators, e)
			}
		case *ast.FieldDefinition:
			e.Key = r.visit(e.Key)
			r.watchArguments(func() { r.visitInitializer(e) })
		case *ast.ClassStaticBlock:
			r.watchArguments(func() { r.visitBody(context{isFunctionBody: true}, &e.Block.List, &e.DeclarationList) })
		}
	}
	r.adoptMethods(n, generators)

	r.popScope()
	r.strict = strict
	r.noteEdits(n, edits)
}

func (r *rewriter) visitInitializer(field *ast.FieldDefinition) {
	c := r.within(context{}, func() { field.Initializer = r.visitValue(field.Initializer, field.Key, field.Computed) })
	if c.usesSuper {
		// goja checks super before it has entered the initializer's scope, but looks into an arrow only later.
		field.Initializer = call(arrow(field.Initializer))
		r.edits++
	}
}
