package lower

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// These make nodes. Each takes the position of the page's code that it stands for, or that of its first operand.

type name = unistring.String

func identifier(at file.Idx, n name) *ast.Identifier { return &ast.Identifier{Idx: at, Name: n} }

func stringLiteral(at file.Idx, text string) ast.Expression {
	quoted, _ := json.Marshal(text) // a string always can be
	return &ast.StringLiteral{Idx: at, Literal: string(quoted), Value: unistring.NewFromString(text)}
}

func integer(at file.Idx, n int) ast.Expression {
	return &ast.NumberLiteral{Idx: at, Literal: strconv.Itoa(n), Value: int64(n)}
}

func boolean(at file.Idx, value bool) ast.Expression {
	return &ast.BooleanLiteral{Idx: at, Literal: strconv.FormatBool(value), Value: value}
}

func undefined(at file.Idx) ast.Expression {
	return &ast.UnaryExpression{Idx: at, Operator: token.VOID, Operand: integer(at, 0)}
}

func member(object ast.Expression, key name) ast.Expression {
	return &ast.DotExpression{Left: object, Identifier: ast.Identifier{Idx: object.Idx0(), Name: key}}
}

func element(object ast.Expression, index int) ast.Expression {
	return &ast.BracketExpression{Left: object, LeftBracket: object.Idx0(), Member: integer(object.Idx0(), index)}
}

func call(callee ast.Expression, arguments ...ast.Expression) *ast.CallExpression {
	return &ast.CallExpression{Callee: callee, LeftParenthesis: callee.Idx0(), ArgumentList: arguments}
}

func assign(target, value ast.Expression) ast.Expression {
	// The parentheses keep an anonymous function from taking the target's name.
	return &ast.AssignExpression{Operator: token.ASSIGN, Left: target, Right: value, ParenthesizedLeft: true}
}

func sequence(parts ...ast.Expression) ast.Expression {
	return &ast.SequenceExpression{Sequence: parts}
}

func parameters(at file.Idx, names ...name) *ast.ParameterList {
	list := &ast.ParameterList{Opening: at}
	for _, n := range names {
		list.List = append(list.List, &ast.Binding{Target: identifier(at, n)})
	}
	return list
}

func arrow(body ast.Expression, names ...name) ast.Expression {
	at := body.Idx0()
	return &ast.ArrowFunctionLiteral{Start: at, ParameterList: parameters(at, names...), Body: &ast.ExpressionBody{Expression: body}}
}

func statement(e ast.Expression) ast.Statement { return &ast.ExpressionStatement{Expression: e} }

func block(list ...ast.Statement) *ast.BlockStatement { return &ast.BlockStatement{List: list} }

func constant(n name, value ast.Expression) ast.Statement {
	binding := &ast.Binding{Target: identifier(value.Idx0(), n), Initializer: value}
	return &ast.LexicalDeclaration{Idx: value.Idx0(), Token: token.CONST, List: []*ast.Binding{binding}}
}

// quietly evaluates an expression without making it the value of the script, as a statement of its own would.
func quietly(e ast.Expression) ast.Statement { return block(constant(Hooks+"_unused", e)) }

// prepend puts statements first in a list, but after directives such as "use strict".
func prepend(list []ast.Statement, first ...ast.Statement) []ast.Statement {
	if len(first) == 0 {
		return list
	}
	return slices.Insert(list, len(directives(list)), first...)
}

func directives(list []ast.Statement) (found []*ast.StringLiteral) {
	for _, s := range list {
		expression, ok := s.(*ast.ExpressionStatement)
		if !ok {
			break
		}
		text, ok := expression.Expression.(*ast.StringLiteral)
		if !ok {
			break
		}
		found = append(found, text)
	}
	return found
}

func hasUseStrict(list []ast.Statement) bool {
	return slices.ContainsFunc(directives(list), func(d *ast.StringLiteral) bool {
		return d.Literal == `"use strict"` || d.Literal == `'use strict'`
	})
}

func hasSpread(arguments []ast.Expression) bool {
	return slices.ContainsFunc(arguments, is[*ast.SpreadElement])
}

func is[T ast.Expression](e ast.Expression) bool {
	_, ok := e.(T)
	return ok
}

func isNamed(e ast.Expression, n name) bool {
	id, ok := e.(*ast.Identifier)
	return ok && id.Name == n
}

// unlabelled returns the statement that any labels are on.
func unlabelled(s ast.Statement) ast.Statement {
	for {
		labelled, ok := s.(*ast.LabelledStatement)
		if !ok {
			return s
		}
		s = labelled.Statement
	}
}
