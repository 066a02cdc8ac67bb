package lower

import (
	"strings"

	"github.com/dop251/goja/ast"
)

// Console compiles what a user types, as a browser's console takes it. A script runs as one, and so
// its declarations last. Failing that it may be an object literal, or the body of an async function.
func Console(url, text string) (*Program, error) {
	s := source{url, text}
	// This comes first, since await (a) is a script too, which calls a function of that name.
	if strings.Contains(text, "await") {
		if program, awaits, err := asyncBody(s); err == nil && awaits {
			return program, nil
		}
	}
	program, scriptErr := Script(url, text)
	if scriptErr == nil {
		return program, nil
	}
	for _, form := range []source{{url, "(" + text + "\n)"}, s} {
		if program, _, err := asyncBody(form); err == nil {
			return program, nil
		}
	}
	return nil, scriptErr
}

// asyncBody compiles a call of an async function, which returns its last statement if that is an expression.
func asyncBody(s source) (_ *Program, awaits bool, err error) {
	defer catch(&err)
	var function *ast.FunctionLiteral
	r := newRewriter(parse(s, func(d draft) (p *parsed, err error) {
		p, function, err = parseAsyncBody(d, d.text)
		return p, err
	}))
	if list := function.Body.List; len(list) > 0 {
		if last, ok := list[len(list)-1].(*ast.ExpressionStatement); ok {
			list[len(list)-1] = &ast.ReturnStatement{Argument: last.Expression}
		}
	}
	function.Name = nil
	awaits = r.visitFunction(function).awaits
	r.replaceBody(nil, call(function))
	return r.compile(), awaits, nil
}
