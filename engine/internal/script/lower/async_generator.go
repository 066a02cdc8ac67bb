package lower

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

// goja parses async generators, but cannot compile them. Each becomes a plain generator, so its
// parameters, this, arguments and super need no change. It yields whatever it would await:
//
//	await a    becomes   yield a
//	yield a    becomes   yield __h5i.generators.yielding(yield a)
//	yield* a   becomes   yield __h5i.generators.delegating(a)
//
// As soon as the function exists it is adopted: js/async_generator.js gives it the prototypes of an
// async generator, whose next, throw and return drive it. A module's body awaits in the same way.

func isAsyncGenerator(n *ast.FunctionLiteral) bool { return n.Async && n.Generator }

// wasAsyncGenerator holds after the walk too. Among a literal's members, the adoption tells them in the same way.
func wasAsyncGenerator(n *ast.FunctionLiteral) bool {
	return n.Generator && strings.HasPrefix(n.Source, "async")
}

func (c *context) awaitsByYield() bool { return c.isAsyncGenerator || c.isModule }

func awaitByYield(at file.Idx, value ast.Expression) ast.Expression {
	return &ast.YieldExpression{Yield: at, Argument: value}
}

func (r *rewriter) lowerAwait(n *ast.AwaitExpression) ast.Expression {
	r.context.awaits = true
	if !r.context.awaitsByYield() {
		return n
	}
	return awaitByYield(n.Await, n.Argument)
}

func (r *rewriter) lowerYield(n *ast.YieldExpression) ast.Expression {
	if !r.context.isAsyncGenerator {
		return n
	}
	at := n.Yield
	if n.Delegate {
		return awaitByYield(at, call(r.hook(at, "generators", "delegating"), n.Argument))
	}
	return awaitByYield(at, call(r.hook(at, "generators", "yielding"), n))
}

// visitForAwait takes a loop with its labels. goja's own serves in an async function. In a generator it becomes:
//
//	const loop = __h5i.generators.loop(items)
//	try { while (yield* loop.advance()) label: for (item of loop) body }
//	catch (error) { yield* loop.abort(); throw error }
//	finally { yield* loop.close() }
//
// The inner loop runs once for each item. It keeps the bindings, and break and continue, as they were.
func (r *rewriter) visitForAwait(labelled ast.Statement, n *ast.ForOfStatement) ast.Statement {
	r.restore(n)
	r.visitForEach(n.Into, &n.Source, &n.Body)
	r.context.awaits = true
	if !r.context.awaitsByYield() {
		return labelled
	}
	at := n.For
	loop, thrown := identifier(at, r.newName()), identifier(at, r.newName())
	step := func(method name) ast.Expression {
		return &ast.YieldExpression{Yield: at, Delegate: true, Argument: call(member(loop, method))}
	}
	start := constant(loop.Name, call(r.hook(at, "generators", "loop"), n.Source))
	n.Await, n.Source = false, loop
	rethrow := &ast.ThrowStatement{Throw: at, Argument: thrown}
	return block(start, &ast.TryStatement{
		Body:    block(&ast.WhileStatement{Test: step("advance"), Body: labelled}),
		Catch:   &ast.CatchStatement{Parameter: thrown, Body: block(statement(step("abort")), rethrow)},
		Finally: block(statement(step("close"))),
	})
}

func (r *rewriter) adopt(function ast.Expression) *ast.CallExpression {
	return call(r.hook(function.Idx0(), "generators", "adopt"), function)
}

// adoptExpression passes on the name that the function would have been given, had it not become an argument.
func (r *rewriter) adoptExpression(n *ast.FunctionLiteral, given name) ast.Expression {
	adoption := r.adopt(n)
	if n.Name == nil && given != "" {
		adoption.ArgumentList = append(adoption.ArgumentList, stringLiteral(n.Function, given.String()))
	}
	return adoption
}

// adoptDeclarations returns statements for the start of a scope, since its functions exist from there on.
func (r *rewriter) adoptDeclarations(list []ast.Statement) (adoptions []ast.Statement) {
	for _, s := range list {
		if declaration, ok := s.(*ast.FunctionDeclaration); ok && wasAsyncGenerator(declaration.Function) {
			adoptions = append(adoptions, quietly(r.adopt(identifier(1, declaration.Function.Name.Name))))
		}
	}
	return adoptions
}

// adoptMembers looks through an object, since the keys of its methods may be computed.
func (r *rewriter) adoptMembers(object ast.Expression) ast.Expression {
	return call(r.hook(object.Idx0(), "generators", "adoptMembers"), object)
}

// adoptMethods adds a first static block to a class, and a first field for what only an instance can reach.
func (r *rewriter) adoptMethods(class *ast.ClassLiteral, methods []*ast.MethodDefinition) {
	if len(methods) == 0 {
		return
	}
	at := class.Class
	this := &ast.ThisExpression{Idx: at}
	onClass := []ast.Expression{r.adoptMembers(this), r.adoptMembers(member(this, "prototype"))}
	var onInstance []ast.Expression
	for _, method := range methods {
		key, isPrivate := method.Key.(*ast.PrivateIdentifier)
		if !isPrivate {
			continue
		}
		adoption := r.adopt(&ast.PrivateDotExpression{Left: this, Identifier: *key})
		if method.Static {
			onClass = append(onClass, adoption)
		} else {
			onInstance = append(onInstance, adoption)
		}
	}
	added := []ast.ClassElement{&ast.ClassStaticBlock{Static: at, Block: block(statement(sequence(onClass...)))}}
	if onInstance != nil {
		key := &ast.PrivateIdentifier{Identifier: *identifier(at, r.newName())}
		added = append(added, &ast.FieldDefinition{Idx: at, Key: key, Initializer: sequence(onInstance...)})
	}
	class.Body = slices.Concat(added, class.Body)
}
