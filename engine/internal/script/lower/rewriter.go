package lower

import (
	"strconv"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

// rewriter is the state of the one walk over a tree.
type rewriter struct {
	*parsed
	scope   *scope
	context context
	strict  bool

	withDepth int // how many with statements are around

	// Rewrites that only save time are left out of what may have to be printed for eval.
	optimizes    bool
	words        map[name]name
	arguments    *argumentsUse
	simplifiable map[*ast.FunctionLiteral]*argumentsUse
	restLoops    []*restLoop // of the functions around

	inModule bool
	imports  map[name]int // each one's index among the module's Imports

	edits          int               // how many rewrites there have been
	edited         map[ast.Node]bool // the functions and classes that hold one
	names          int               // how many have been made up
	callsEval      bool
	readsLastMatch bool
}

// context is the innermost function's body, or else a script, a list of parameters or a field's initializer.
type context struct {
	top       *scope
	variables []name // what rewrites have declared in it

	isFunctionBody   bool // a var here is private to one call
	isModule         bool
	isAsyncGenerator bool

	awaits    bool
	usesSuper bool
}

func newRewriter(p *parsed) *rewriter {
	return &rewriter{
		parsed: p, scope: new(scope), edited: map[ast.Node]bool{},
		optimizes: true, words: map[name]name{}, arguments: new(argumentsUse), simplifiable: map[*ast.FunctionLiteral]*argumentsUse{},
	}
}

// within walks something in a context of its own, and returns that as the walk left it.
func (r *rewriter) within(c context, walk func()) context {
	outer := r.context
	r.context = c
	walk()
	c, r.context = r.context, outer
	return c
}

// hook returns __h5i.a.b for the path a, b.
func (r *rewriter) hook(at file.Idx, path ...name) ast.Expression {
	r.edits++
	var e ast.Expression = identifier(at, Hooks)
	for _, key := range path {
		e = member(e, key)
	}
	return e
}

func (r *rewriter) newName() name {
	r.edits++
	r.names++
	return name(Hooks + "_" + strconv.Itoa(r.names))
}

// newTemporary declares a variable. It is for use within withTemporaries.
func (r *rewriter) newTemporary(at file.Idx) *ast.Identifier {
	n := r.newName()
	r.context.variables = append(r.context.variables, n)
	return identifier(at, n)
}

// withTemporaries builds an expression that needs variables. Outside a function's body they
// would be shared or visible, so there it gets an arrow. Nothing there can await or yield.
func (r *rewriter) withTemporaries(build func() ast.Expression) (e ast.Expression) {
	if r.context.isFunctionBody {
		return build()
	}
	c := r.within(context{}, func() { e = build() })
	return call(arrow(e, c.variables...))
}
