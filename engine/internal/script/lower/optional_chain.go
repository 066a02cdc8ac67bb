package lower

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// When an optional chain is cut short, goja unbalances its stack in two cases: if it skips a call
// that spreads its arguments, as in a?.(...b), and if it is itself called, as in (a?.b)?.().
// Such a chain is spelt out:
//
//	a?.b(...c)   becomes   (t = a) == null ? void 0 : t.b(...c)

func (r *rewriter) lowerChain(chain *ast.OptionalChain) ast.Expression {
	if !skipsSpread(chain.Expression, false) {
		return chain
	}
	return r.spellOut(chain, undefined(chain.Idx0()), func(rest ast.Expression) ast.Expression { return rest })
}

func (r *rewriter) lowerCalledChain(chain *ast.OptionalChain) ast.Expression {
	return r.spellOut(chain, undefined(chain.Idx0()), r.keepReceiver)
}

func (r *rewriter) lowerDeletedChain(deletion *ast.UnaryExpression, chain *ast.OptionalChain) ast.Expression {
	if !skipsSpread(chain.Expression, false) {
		return deletion
	}
	return r.spellOut(chain, boolean(deletion.Idx, true), func(rest ast.Expression) ast.Expression {
		deletion.Operand = rest
		return deletion
	})
}

// skipsSpread goes from a chain's last link to its first. spreads is whether a later link does.
func skipsSpread(link ast.Expression, spreads bool) bool {
	switch n := link.(type) {
	case *ast.Optional:
		return spreads || skipsSpread(n.Expression, false)
	case *ast.CallExpression:
		return skipsSpread(n.Callee, spreads || hasSpread(n.ArgumentList))
	}
	object := objectField(link)
	return object != nil && skipsSpread(*object, spreads)
}

// objectField returns where a.b, a[b] or a.#b keeps a, and nil for anything else.
func objectField(e ast.Expression) *ast.Expression {
	switch n := e.(type) {
	case *ast.DotExpression:
		return &n.Left
	case *ast.BracketExpression:
		return &n.Left
	case *ast.PrivateDotExpression:
		return &n.Left
	}
	return nil
}

type finisher func(plain ast.Expression) ast.Expression

// spellOut gives ifCutShort or, when every link is there, what finish makes of the plain expression.
func (r *rewriter) spellOut(chain *ast.OptionalChain, ifCutShort ast.Expression, finish finisher) ast.Expression {
	return r.withTemporaries(func() ast.Expression {
		s := chainSpeller{r: r}
		rest := s.plain(chain.Expression)
		return &ast.ConditionalExpression{Test: s.isCutShort, Consequent: ifCutShort, Alternate: finish(rest)}
	})
}

// chainSpeller gathers the tests of a chain's optional links.
type chainSpeller struct {
	r          *rewriter
	isCutShort ast.Expression
}

// plain returns a link as it is once the tests so far have passed.
func (s *chainSpeller) plain(link ast.Expression) ast.Expression {
	switch n := link.(type) {
	case *ast.Optional:
		return s.tested(s.plain(n.Expression))
	case *ast.CallExpression:
		if optional, ok := n.Callee.(*ast.Optional); ok {
			n.Callee = s.tested(s.r.keepReceiver(s.plain(optional.Expression)))
		} else {
			n.Callee = s.plain(n.Callee)
		}
	}
	if object := objectField(link); object != nil {
		*object = s.plain(*object)
	}
	return link
}

// tested adds a test of a value, and returns the variable that holds it.
func (s *chainSpeller) tested(value ast.Expression) ast.Expression {
	at := value.Idx0()
	held := s.r.newTemporary(at)
	test := &ast.BinaryExpression{Operator: token.EQUAL, Left: assign(held, value), Right: &ast.NullLiteral{Idx: at}, Comparison: true}
	if s.isCutShort == nil {
		s.isCutShort = test
	} else {
		s.isCutShort = &ast.BinaryExpression{Operator: token.LOGICAL_OR, Left: s.isCutShort, Right: test}
	}
	return held
}

// keepReceiver turns a.b into __h5i.bind((t = a).b, t), so that it can be called apart from a.
func (r *rewriter) keepReceiver(callee ast.Expression) ast.Expression {
	object := objectField(callee)
	if object == nil {
		return callee
	}
	at := callee.Idx0()
	if is[*ast.SuperExpression](*object) {
		return call(r.hook(at, "bind"), callee, &ast.ThisExpression{Idx: at})
	}
	receiver := r.newTemporary(at)
	*object = assign(receiver, *object)
	return call(r.hook(at, "bind"), callee, receiver)
}
