package lower

import (
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

// printer turns a tree back into text, for eval. It keeps code on the line where the page had it,
// and copies each function and class that has no rewrite in it, so that its text stays the page's.
type printer struct {
	r    *rewriter
	out  strings.Builder
	line int // how many line breaks are in out
}

func (r *rewriter) print() string {
	p := printer{r: r}
	p.statements(r.tree.Body)
	return p.out.String()
}

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		p.out.WriteString(part)
		p.line += strings.Count(part, "\n")
	}
}

// reach goes down to the line of a position. It is called only where a line break changes nothing.
func (p *printer) reach(at file.Idx) {
	if behind := p.r.tree.File.Position(int(at)-1).Line - 1 - p.line; behind > 0 {
		p.write(strings.Repeat("\n", behind))
	}
}

func (p *printer) statements(list []ast.Statement) {
	for _, s := range list {
		p.statement(s)
	}
}

func (p *printer) statement(s ast.Statement) {
	if at := statementPositionField(s); at != nil {
		p.reach(*at)
	}
	switch n := s.(type) {
	case *ast.ExpressionStatement:
		p.between("", n.Expression, ";")
	case *ast.VariableStatement:
		p.declaration("var", n.List)
		p.write(";")
	case *ast.LexicalDeclaration:
		p.declaration(n.Token.String(), n.List)
		p.write(";")
	case *ast.FunctionDeclaration:
		p.function(n.Function)
	case *ast.ClassDeclaration:
		p.class(n.Class)
	case *ast.ReturnStatement:
		p.write("return")
		p.operandOfKeyword(n.Argument)
		p.write(";")
	case *ast.ThrowStatement:
		p.between("throw(", n.Argument, ");")
	case *ast.BranchStatement:
		p.write(n.Token.String())
		p.optionalName(n.Label)
		p.write(";")
	case *ast.BlockStatement:
		p.write("{")
		p.statements(n.List)
		p.write("}")
	case *ast.LabelledStatement:
		p.write(n.Label.Name.String(), ":")
		p.statement(n.Statement)
	case *ast.IfStatement:
		p.between("if(", n.Test, ")")
		p.statement(n.Consequent)
		if n.Alternate != nil {
			p.write("else ")
			p.statement(n.Alternate)
		}
	case *ast.SwitchStatement:
		p.switchStatement(n)
	case *ast.TryStatement:
		p.tryStatement(n)
	case *ast.WithStatement:
		p.between("with(", n.Object, ")")
		p.statement(n.Body)
	case *ast.WhileStatement:
		p.between("while(", n.Test, ")")
		p.statement(n.Body)
	case *ast.DoWhileStatement:
		p.write("do ")
		p.statement(n.Body)
		p.between("while(", n.Test, ");")
	case *ast.ForStatement:
		p.forStatement(n)
	case *ast.ForInStatement:
		p.forEach("for(", n.Into, " in ", n.Source, n.Body)
	case *ast.ForOfStatement:
		p.forEach(textIf(n.Await, "for await(", "for("), n.Into, " of ", n.Source, n.Body)
	case *ast.EmptyStatement:
		p.write(";")
	case *ast.DebuggerStatement:
		p.write("debugger;")
	default:
		panic(s)
	}
}

func textIf(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func (p *printer) optionalName(n *ast.Identifier) {
	if n != nil {
		p.write(" ", n.Name.String())
	}
}

func (p *printer) declaration(keyword string, list []*ast.Binding) {
	p.write(keyword, " ")
	p.bindings(list)
}

func (p *printer) bindings(list []*ast.Binding) {
	for i, binding := range list {
		p.write(textIf(i > 0, ",", ""))
		p.expression(binding.Target)
		p.initializer(binding.Initializer)
	}
}

func (p *printer) switchStatement(n *ast.SwitchStatement) {
	p.between("switch(", n.Discriminant, "){")
	for _, clause := range n.Body {
		p.between(textIf(clause.Test == nil, "default", "case "), clause.Test, ":")
		p.statements(clause.Consequent)
	}
	p.write("}")
}

func (p *printer) tryStatement(n *ast.TryStatement) {
	p.write("try")
	p.statement(n.Body)
	if n.Catch != nil {
		p.write("catch")
		if n.Catch.Parameter != nil {
			p.between("(", n.Catch.Parameter, ")")
		}
		p.statement(n.Catch.Body)
	}
	if n.Finally != nil {
		p.write("finally")
		p.statement(n.Finally)
	}
}

func (p *printer) forStatement(n *ast.ForStatement) {
	p.write("for(")
	switch head := n.Initializer.(type) {
	case *ast.ForLoopInitializerExpression:
		p.expression(head.Expression)
	case *ast.ForLoopInitializerVarDeclList:
		p.declaration("var", head.List)
	case *ast.ForLoopInitializerLexicalDecl:
		p.declaration(head.LexicalDeclaration.Token.String(), head.LexicalDeclaration.List)
	}
	p.between(";", n.Test, ";")
	p.between("", n.Update, ")")
	p.statement(n.Body)
}

func (p *printer) forEach(opening string, into ast.ForInto, keyword string, items ast.Expression, body ast.Statement) {
	p.write(opening)
	switch head := into.(type) {
	case *ast.ForIntoExpression:
		p.expression(head.Expression)
	case *ast.ForIntoVar:
		p.declaration("var", []*ast.Binding{head.Binding})
	case *ast.ForDeclaration:
		p.between(textIf(head.IsConst, "const ", "let "), head.Target, "")
	}
	p.between(keyword, items, ")")
	p.statement(body)
}
