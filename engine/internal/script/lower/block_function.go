package lower

import (
	"slices"

	"github.com/dop251/goja/ast"
)

// In sloppy code, a function that is declared in a block is also a var of the function around it, which
// is set when the declaration is reached:
// https://tc39.es/ecma262/#sec-block-level-function-declarations-web-legacy-compatibility-semantics.
// goja has only the block's binding. That one hides the var, so a setter is made just outside the block:
//
//	{ function f() {} }   becomes   var f; { const set = v => f = v; { function f() {} set(f) } }

// hoistFunctions does that for the functions in a list. The block or switch puts the scope's setters in place.
func (r *rewriter) hoistFunctions(list []ast.Statement) []ast.Statement {
	if r.strict || r.scope == r.context.top || !slices.ContainsFunc(list, isPlainFunction) {
		return list
	}
	var result []ast.Statement
	for _, s := range list {
		result = append(result, s)
		if !isPlainFunction(s) {
			continue
		}
		if declared := unlabelled(s).(*ast.FunctionDeclaration).Function.Name; r.mayHoist(declared.Name) {
			result = append(result, r.hoist(declared))
		}
	}
	return result
}

func isPlainFunction(s ast.Statement) bool {
	declaration, ok := unlabelled(s).(*ast.FunctionDeclaration)
	return ok && !declaration.Function.Async && !declaration.Function.Generator
}

// mayHoist reports whether a var could stand in the block without clashing with another declaration or a parameter.
func (r *rewriter) mayHoist(n name) bool {
	top := r.context.top
	for s := r.scope.outer; s != top; s = s.outer {
		if s.declares(n) {
			return false
		}
	}
	if r.context.isFunctionBody && (n == "arguments" || top.outer.declares(n)) {
		return false
	}
	if !top.declares(n) {
		return true
	}
	// At the top, functions are like variables, and do not clash.
	if top.lexical == nil {
		top.lexical = &scope{statements: slices.DeleteFunc(slices.Clone(top.statements), isFunctionDeclaration)}
	}
	return !top.lexical.declares(n)
}

func isFunctionDeclaration(s ast.Statement) bool {
	_, ok := unlabelled(s).(*ast.FunctionDeclaration)
	return ok
}

// hoist declares the var and its setter, and returns the statement that calls the setter.
func (r *rewriter) hoist(declared *ast.Identifier) ast.Statement {
	at, setter, value := declared.Idx, r.newName(), r.newName()
	r.context.variables = append(r.context.variables, declared.Name)
	r.scope.setters = append(r.scope.setters, constant(setter, arrow(assign(declared, identifier(at, value)), value)))
	return quietly(call(identifier(at, setter), declared))
}

// inOwnBlock gives a function that is the branch of an if the block that it is taken to be in.
func (r *rewriter) inOwnBlock(branch ast.Statement) ast.Statement {
	if _, ok := branch.(*ast.FunctionDeclaration); ok && !r.strict && isPlainFunction(branch) {
		r.edits++
		return block(branch)
	}
	return branch
}
