package lower

import (
	"slices"

	"github.com/dop251/goja/ast"
)

// Only goja's own eval can reach a caller's scope or declare as eval does, and it takes only text.
// The global eval is the realm's, which comes here first, so that no indirect call gets past.

// Evaluation is what to do for a call of eval: run Program, or if it has no code pass Text to goja's eval.
type Evaluation struct {
	Program
	Text string
}

const evalURL = "<eval>" // as goja names it

// DirectEval prepares the text for a direct call of eval. strict is whether the caller is.
func DirectEval(text string, strict bool) (_ Evaluation, err error) {
	defer catch(&err)
	r := newRewriter(parse(source{evalURL, text}, parseScript))
	r.strict, r.optimizes = strict, false
	r.visitProgram()
	return r.asText(), nil
}

// IndirectEval prepares any other call of eval.
func IndirectEval(text string) (_ Evaluation, err error) {
	defer catch(&err)
	r := newRewriter(parse(source{evalURL, text}, parseScript))
	r.optimizes = false
	r.visitProgram()
	if len(r.tree.DeclarationList) > 0 || slices.ContainsFunc(r.tree.Body, isDeclaration) {
		return r.asText(), nil
	}
	// What declares nothing is the same as a script, and need not be parsed twice.
	return Evaluation{Program: *r.compile()}, nil
}

func (r *rewriter) asText() Evaluation {
	result := Evaluation{Program: Program{ReadsLastMatch: r.readsLastMatch}, Text: r.source.text}
	if r.edits > 0 || r.origin != nil {
		result.Text = r.print()
	}
	return result
}

// lowerDirectEval makes the global eval goja's own for just as long as the callee is looked up, since goja
// takes no other function for a direct call. A local function called eval gets its argument unchanged.
//
//	eval(a)   becomes   (__h5i.lendEval(), eval(__h5i.evalText(__h5i.reclaimEval(eval), strict, a)))
func (r *rewriter) lowerDirectEval(n *ast.CallExpression) ast.Expression {
	if len(n.ArgumentList) == 0 {
		return n
	}
	r.callsEval = true
	r.arguments.noticeEval()
	at := n.LeftParenthesis
	isDirect := call(r.hook(at, "reclaimEval"), n.Callee)
	n.ArgumentList[0] = call(r.hook(at, "evalText"), isDirect, boolean(at, r.strict), n.ArgumentList[0])
	return sequence(call(r.hook(at, "lendEval")), n)
}
