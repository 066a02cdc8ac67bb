package lower

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

// FunctionParts is a function that comes in pieces.
type FunctionParts struct {
	Keyword                string // such as "async function*"
	Name, Parameters, Body string
}

// Function compiles a program whose value is the function, for the constructor Function and its kin.
func Function(parts FunctionParts) (_ *Program, err error) {
	defer catch(&err)
	r, helpers, function := rewriteFunction(evalURL, parts)
	r.replaceBody(helpers, function)
	return r.compile(), nil
}

// Handler compiles an attribute such as onclick. The program's value is a function that takes a
// document, a form and an element, and returns the handler, in which their members are variables.
func Handler(url string, parts FunctionParts) (_ *Program, err error) {
	defer catch(&err)
	r, helpers, function := rewriteFunction(url, parts)
	scopes := []name{r.newName(), r.newName(), r.newName()}
	var body ast.Statement = &ast.ReturnStatement{Argument: function}
	for i := len(scopes) - 1; i >= 0; i-- {
		body = &ast.WithStatement{Object: identifier(1, scopes[i]), Body: body}
	}
	r.replaceBody(helpers, &ast.FunctionLiteral{Function: 1, ParameterList: parameters(1, scopes...), Body: block(body)})
	return r.compile(), nil
}

// rewriteFunction returns an expression for the function, and the statements that must precede it.
func rewriteFunction(url string, parts FunctionParts) (r *rewriter, helpers []ast.Statement, function ast.Expression) {
	// The constructor's line break is the language's, and lets the parameters end in a comment.
	head := "(" + parts.Keyword + " " + parts.Name + "(" + parts.Parameters
	if url == evalURL {
		head += "\n"
	}
	head += ") "
	r = newRewriter(parse(source{url, head + "{\n" + parts.Body + "\n})"}, parseScript))

	last := r.tree.Body[len(r.tree.Body)-1]
	literal := functionIn(last)
	if literal == nil || !r.hasOwnBraces(literal, len(head)) {
		r.fail(1, "the parameters or the body of the function are not complete by themselves")
	}
	// The function has its name, but no variable of that name.
	literal.Name = nil
	key := stringLiteral(1, parts.Name)
	holder := &ast.ObjectLiteral{LeftBrace: 1, Value: []ast.Property{
		&ast.PropertyKeyed{Key: key, Kind: ast.PropertyKindValue, Value: literal},
	}}
	last.(*ast.ExpressionStatement).Expression = holder
	r.visitProgram()
	return r, r.tree.Body[:len(r.tree.Body)-1], member(holder, name(parts.Name))
}

func functionIn(s ast.Statement) *ast.FunctionLiteral {
	expression, ok := s.(*ast.ExpressionStatement)
	if !ok {
		return nil
	}
	literal, _ := expression.Expression.(*ast.FunctionLiteral)
	return literal
}

// hasOwnBraces reports whether the body starts where it was put, so that no part has ended another.
func (r *rewriter) hasOwnBraces(literal *ast.FunctionLiteral, bodyStart int) bool {
	if r.origin != nil {
		// esbuild's positions are not exact past the first character that is not ASCII.
		return r.inSource(literal.Function) <= file.Idx(len("(")+1)
	}
	return r.inDraft(literal.Body.LeftBrace) == bodyStart
}
