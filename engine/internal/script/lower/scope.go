package lower

import "github.com/dop251/goja/ast"

// scope is the names that a function, a block or the like declares. Few scopes
// are ever asked, so each keeps its declarations, and lists their names on demand.
type scope struct {
	outer *scope
	inner *scope // room for the next one

	statements []ast.Statement            // for its let, const, class and function declarations
	variables  []*ast.VariableDeclaration // only at the top of a function or a script
	parameters *ast.ParameterList
	target     ast.Expression // a function's own name, or what a catch or a loop binds

	names    map[name]bool
	isListed bool

	// These spare hidesUndefined the list of names.
	isSearched, hasUndefined bool

	// These are for block_function.go.
	setters []ast.Statement
	lexical *scope // the same without variables and functions
}

// pushScope uses the same few over and over, since a bundle has a hundred thousand.
func (r *rewriter) pushScope(s scope) {
	s.outer = r.scope
	if r.scope.inner == nil {
		r.scope.inner = new(scope)
	}
	r.scope = r.scope.inner
	s.inner = r.scope.inner
	*r.scope = s
}

func (r *rewriter) popScope() { r.scope = r.scope.outer }

// isDeclared reports whether the source itself has a declaration of a name in reach.
func (r *rewriter) isDeclared(n name) bool {
	for s := r.scope; s != nil; s = s.outer {
		if s.declares(n) {
			return true
		}
	}
	return false
}

// hidesUndefined is isDeclared for that one name.
func (r *rewriter) hidesUndefined() bool {
	for s := r.scope; s != nil; s = s.outer {
		if !s.isSearched {
			s.isSearched = true
			s.eachName(func(n name) { s.hasUndefined = s.hasUndefined || n == "undefined" })
		}
		if s.hasUndefined {
			return true
		}
	}
	return false
}

func (s *scope) declares(n name) bool {
	if !s.isListed {
		s.isListed = true
		s.eachName(s.addName)
	}
	return s.names[n]
}

func (s *scope) addName(n name) {
	if s.names == nil {
		s.names = map[name]bool{}
	}
	s.names[n] = true
}

func (s *scope) eachName(found func(name)) {
	for _, statement := range s.statements {
		eachDeclaredName(statement, found)
	}
	for _, declaration := range s.variables {
		eachBindingName(declaration.List, found)
	}
	if s.parameters != nil {
		eachBindingName(s.parameters.List, found)
		eachTargetName(s.parameters.Rest, found)
	}
	eachTargetName(s.target, found)
}

// eachDeclaredName leaves out var, whose names belong to the function.
func eachDeclaredName(s ast.Statement, found func(name)) {
	switch n := unlabelled(s).(type) {
	case *ast.LexicalDeclaration:
		eachBindingName(n.List, found)
	case *ast.FunctionDeclaration:
		found(n.Function.Name.Name)
	case *ast.ClassDeclaration:
		found(n.Class.Name.Name)
	}
}

func eachBindingName(list []*ast.Binding, found func(name)) {
	for _, binding := range list {
		eachTargetName(binding.Target, found)
	}
}

func eachTargetName(target ast.Expression, found func(name)) {
	switch n := target.(type) {
	case *ast.Identifier:
		found(n.Name)
	case *ast.ArrayPattern:
		for _, element := range n.Elements {
			eachTargetName(element, found)
		}
		eachTargetName(n.Rest, found)
	case *ast.ObjectPattern:
		for _, property := range n.Properties {
			eachTargetName(property, found)
		}
		eachTargetName(n.Rest, found)
	case *ast.PropertyShort:
		found(n.Name.Name)
	case *ast.PropertyKeyed:
		eachTargetName(n.Value, found)
	case *ast.AssignExpression:
		eachTargetName(n.Left, found)
	}
}
