package lower

import "github.com/dop251/goja/ast"

// copied prints a function or a class as the page wrote it, if it can. One that a rewrite made has no text.
func (p *printer) copied(n ast.Node, text string) bool {
	p.reach(n.Idx0())
	if text == "" || p.r.edited[n] || p.r.origin != nil {
		return false
	}
	p.write(text)
	return true
}

// star keeps a sign of an async generator in its text, which is how js/async_generator.js tells it.
func star(n *ast.FunctionLiteral) string {
	if wasAsyncGenerator(n) {
		return "*/*async*/"
	}
	return textIf(n.Generator, "*", "")
}

func (p *printer) function(n *ast.FunctionLiteral) {
	if p.copied(n, n.Source) {
		return
	}
	p.write(textIf(n.Async, "async ", ""), "function", star(n))
	p.optionalName(n.Name)
	p.parameters(n.ParameterList)
	p.statement(n.Body)
}

func (p *printer) method(kind ast.PropertyKind, key ast.Expression, computed bool, n *ast.FunctionLiteral) {
	// The text has the key in it, and a computed one may have been rewritten.
	if !computed && p.copied(n, n.Source) {
		return
	}
	if kind != ast.PropertyKindMethod {
		p.write(string(kind), " ")
	}
	p.write(textIf(n.Async, "async ", ""), star(n))
	p.key(key, computed)
	p.parameters(n.ParameterList)
	p.statement(n.Body)
}

func (p *printer) arrow(n *ast.ArrowFunctionLiteral) {
	if p.copied(n, n.Source) {
		return
	}
	p.write(textIf(n.Async, "async", ""))
	p.parameters(n.ParameterList)
	p.write("=>")
	switch body := n.Body.(type) {
	case *ast.BlockStatement:
		p.statement(body)
	case *ast.ExpressionBody:
		p.expression(body.Expression)
	}
}

func (p *printer) parameters(list *ast.ParameterList) {
	p.write("(")
	p.bindings(list.List)
	p.write(textIf(len(list.List) > 0 && list.Rest != nil, ",", ""))
	p.rest(list.Rest)
	p.write(")")
}

func (p *printer) class(n *ast.ClassLiteral) {
	if p.copied(n, n.Source) {
		return
	}
	p.write("class")
	p.optionalName(n.Name)
	if n.SuperClass != nil {
		p.between(" extends ", n.SuperClass, "")
	}
	p.write("{")
	for _, element := range n.Body {
		switch e := element.(type) {
		case *ast.MethodDefinition:
			p.write(textIf(e.Static, "static ", ""))
			p.method(e.Kind, e.Key, e.Computed, e.Body)
		case *ast.FieldDefinition:
			p.write(textIf(e.Static, "static ", ""))
			p.key(e.Key, e.Computed)
			p.initializer(e.Initializer)
			p.write(";")
		case *ast.ClassStaticBlock:
			p.write("static")
			p.statement(e.Block)
		}
	}
	p.write("}")
}
