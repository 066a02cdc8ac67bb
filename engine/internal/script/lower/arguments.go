package lower

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// goja builds arguments as a map, in a dozen allocations, at each call. Most functions that name it only
// count, read or pass on its items, as all that Babel makes of default and rest parameters do. An array serves them:
//
//	function (a) { return arguments.length }   becomes   __h5i.withLength(function (...all) { var a = all[0]; return all.length }, 1)

const allArguments = Hooks + "_arguments"

// argumentsUse is what the walk has seen of one function's arguments.
type argumentsUse struct {
	outer      *argumentsUse
	parameters []*ast.Binding

	mentions      []*ast.Identifier
	harmless      int // how many of those cannot tell an array from the real object
	readsLength   bool
	readsItems    bool
	hasUnknownKey bool // a variable, which may hold "callee"
	needsObject   bool

	changesParameter bool // in sloppy code, that changes an item too

	// These are for arguments_numbered.go and arguments_rest.go.
	numbered []numberedItem
	guards   []countGuard
	restLoop *restLoop
}

// watchArguments walks something that has arguments of its own, or none at all.
func (r *rewriter) watchArguments(walk func()) *argumentsUse {
	use := &argumentsUse{outer: r.arguments}
	r.arguments = use
	walk()
	r.arguments = use.outer
	return use
}

func isArguments(e ast.Expression) bool { return isNamed(e, "arguments") }

func (r *rewriter) noticeArguments(n *ast.Identifier) {
	if use := r.arguments; n.Name == "arguments" {
		use.mentions = append(use.mentions, n)
		use.needsObject = use.needsObject || r.withDepth > 0
	}
}

func (u *argumentsUse) noticeLength(n *ast.DotExpression) {
	if n.Identifier.Name == "length" && isArguments(n.Left) {
		u.harmless++
		u.readsLength = true
	}
}

func (u *argumentsUse) noticeItem(n *ast.BracketExpression) {
	isUnknown := is[*ast.Identifier](n.Member)
	if isArguments(n.Left) && (isUnknown || isArithmetic(n.Member)) {
		u.noticeItems(n.Left)
		u.hasUnknownKey = u.hasUnknownKey || isUnknown
	}
}

// isArithmetic reports whether a key cannot be the name of anything that arguments or an array has.
func isArithmetic(key ast.Expression) bool {
	switch n := key.(type) {
	case *ast.UnaryExpression:
		return n.Operator == token.INCREMENT || n.Operator == token.DECREMENT
	case *ast.BinaryExpression:
		return n.Operator == token.MINUS || n.Operator == token.PLUS && (isArithmetic(n.Left) || isArithmetic(n.Right))
	}
	return is[*ast.NumberLiteral](key)
}

// noticeItems takes an expression of which only the items are read.
func (u *argumentsUse) noticeItems(e ast.Expression) {
	if isArguments(e) {
		u.harmless++
		u.readsItems = true
	}
}

// noticeCall looks for f.apply(receiver, arguments) and a.slice.call(arguments).
func (u *argumentsUse) noticeCall(n *ast.CallExpression) {
	method, isMethod := n.Callee.(*ast.DotExpression)
	if !isMethod || len(n.ArgumentList) == 0 {
		return
	}
	borrowed, isBorrowed := method.Left.(*ast.DotExpression)
	switch {
	case method.Identifier.Name == "apply" && len(n.ArgumentList) == 2:
		u.noticeItems(n.ArgumentList[1])
	case method.Identifier.Name == "call" && isBorrowed && borrowed.Identifier.Name == "slice":
		u.noticeItems(n.ArgumentList[0])
	}
}

// noticeReference takes what is assigned to, deleted or called, and so involves its object as well as its value.
func (u *argumentsUse) noticeReference(e ast.Expression) {
	if object := objectField(e); object != nil && isArguments(*object) {
		u.needsObject = true
	}
}

// noticeTarget takes a name that is declared or assigned to. It ignores shadowing, which errs on the safe side.
func (u *argumentsUse) noticeTarget(n name) {
	u.needsObject = u.needsObject || n == "arguments"
	for ; u != nil; u = u.outer {
		u.changesParameter = u.changesParameter || hasParameter(u.parameters, n)
	}
}

// noticeEval is for text that could do anything to the functions around it.
func (u *argumentsUse) noticeEval() {
	for ; u != nil; u = u.outer {
		u.needsObject = true
	}
}

func hasParameter(list []*ast.Binding, n name) bool {
	return slices.ContainsFunc(list, func(parameter *ast.Binding) bool { return isNamed(parameter.Target, n) })
}

func (u *argumentsUse) allowsArray(strict bool) bool {
	switch {
	case u.needsObject || u.harmless < len(u.mentions):
		return false
	case u.hasUnknownKey && !u.readsLength: // with the length, it is the counter of a loop
		return false
	}
	return strict || !u.readsItems || !u.changesParameter
}

// hasPlainParameters reports whether each is a name that a var could take over.
func hasPlainParameters(n *ast.FunctionLiteral) bool {
	list := n.ParameterList.List
	for i, parameter := range list {
		own := targetName(parameter.Target)
		if own == "" || own == "arguments" || parameter.Initializer != nil || hasParameter(list[:i], own) {
			return false
		}
	}
	hidesParameter := func(s ast.Statement) bool {
		declaration, ok := unlabelled(s).(*ast.FunctionDeclaration)
		return ok && hasParameter(list, declaration.Function.Name.Name)
	}
	return n.ParameterList.Rest == nil && !slices.ContainsFunc(n.Body.List, hidesParameter)
}

// replaceArguments rewrites a function that allows an array, and returns the length that it has lost.
func (u *argumentsUse) replaceArguments(n *ast.FunctionLiteral) (length int) {
	for _, mention := range u.mentions {
		mention.Name = allArguments
	}
	list := n.ParameterList.List
	for i, parameter := range list {
		parameter.Initializer = element(identifier(n.Function, allArguments), i)
	}
	n.ParameterList = &ast.ParameterList{Opening: n.ParameterList.Opening, Rest: identifier(n.Function, allArguments)}
	if len(list) > 0 {
		n.DeclarationList = append(n.DeclarationList, &ast.VariableDeclaration{List: list})
		n.Body.List = prepend(n.Body.List, &ast.VariableStatement{List: list})
	}
	return len(list)
}

// simplifyArguments follows the walk of a function. One with parameters is left until something can give it back its length.
func (r *rewriter) simplifyArguments(n *ast.FunctionLiteral, use *argumentsUse) {
	switch {
	case !r.optimizes || len(use.mentions) == 0 || !hasPlainParameters(n):
	case use.allowsRest(n):
		use.restLoop.replaceByRest(n)
	case !use.allowsArray(r.strict):
	case use.allowsParameters(n):
		use.replaceByParameters(n)
	case len(n.ParameterList.List) == 0:
		use.replaceArguments(n)
	case !n.Generator:
		r.simplifiable[n] = use
	}
}

// simplifyExpression takes a function, and the name that its place would give it.
func (r *rewriter) simplifyExpression(n *ast.FunctionLiteral, given name) ast.Expression {
	use := r.simplifiable[n]
	if use == nil {
		return n
	}
	restoring := call(r.hook(n.Function, "withLength"), n, integer(n.Function, use.replaceArguments(n)))
	if n.Name == nil && given != "" {
		restoring.ArgumentList = append(restoring.ArgumentList, &ast.StringLiteral{Idx: n.Function, Value: given})
	}
	return restoring
}

// simplifyDeclarations returns statements for the start of a body, since its functions exist from there on.
func (r *rewriter) simplifyDeclarations(body []ast.Statement) (restorings []ast.Statement) {
	for i, s := range body {
		declaration, ok := s.(*ast.FunctionDeclaration)
		if !ok || r.simplifiable[declaration.Function] == nil {
			continue
		}
		n := declaration.Function
		replacesIt := func(later ast.Statement) bool {
			other, ok := unlabelled(later).(*ast.FunctionDeclaration)
			return ok && other.Function.Name.Name == n.Name.Name
		}
		if slices.ContainsFunc(body[i+1:], replacesIt) {
			continue
		}
		length := integer(n.Function, r.simplifiable[n].replaceArguments(n))
		restorings = append(restorings, quietly(call(r.hook(n.Function, "withLength"), identifier(n.Function, n.Name.Name), length)))
	}
	return restorings
}
