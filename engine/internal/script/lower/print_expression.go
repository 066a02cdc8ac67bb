package lower

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

func (p *printer) between(before string, e ast.Expression, after string) {
	p.write(before)
	p.expression(e)
	p.write(after)
}

func (p *printer) initializer(e ast.Expression) {
	if e != nil {
		p.between("=", e, "")
	}
}

// operandOfKeyword keeps a line break from ending a return or a yield.
func (p *printer) operandOfKeyword(e ast.Expression) {
	if e != nil {
		p.between("(", e, ")")
	}
}

func (p *printer) list(opening string, items []ast.Expression, closing string) {
	p.write(opening)
	for i, item := range items {
		p.between(textIf(i > 0, ",", ""), item, "")
	}
	p.write(closing)
}

// expression prints what can stand anywhere, and so has no need to know the precedence of operators.
func (p *printer) expression(e ast.Expression) {
	switch n := e.(type) {
	case nil:
	case *ast.Identifier:
		p.reach(n.Idx)
		p.write(n.Name.String())
	case *ast.PrivateIdentifier:
		p.write("#", n.Name.String())
	case *ast.StringLiteral:
		p.write(n.Literal)
	case *ast.BooleanLiteral:
		p.write(n.Literal)
	case *ast.NullLiteral:
		p.write("null")
	case *ast.ThisExpression:
		p.reach(n.Idx)
		p.write("this")
	case *ast.SuperExpression:
		p.write("super")
	case *ast.MetaProperty:
		p.write("new.target")
	case *ast.TemplateLiteral:
		p.template(n)
	case *ast.ArrayLiteral:
		endsInHole := len(n.Value) > 0 && n.Value[len(n.Value)-1] == nil
		p.list("[", n.Value, textIf(endsInHole, ",]", "]"))
	case *ast.SpreadElement:
		p.between("...", n.Expression, "")
	case *ast.ArrayPattern:
		p.arrayPattern(n)
	case *ast.ObjectPattern:
		p.objectPattern(n)
	case *ast.Optional:
		p.between("", n.Expression, "?.")
	case *ast.DotExpression:
		p.dot(n.Left, &n.Identifier, "")
	case *ast.PrivateDotExpression:
		p.dot(n.Left, &n.Identifier.Identifier, "#")
	case *ast.BracketExpression:
		p.expression(n.Left)
		p.between("[", n.Member, "]")
	case *ast.CallExpression:
		p.expression(n.Callee)
		p.list("(", n.ArgumentList, ")")
	default:
		p.write("(")
		p.unenclosed(e)
		p.write(")")
	}
}

// unenclosed prints what needs parentheses in some places.
func (p *printer) unenclosed(e ast.Expression) {
	switch n := e.(type) {
	case *ast.NumberLiteral:
		p.write(n.Literal)
	case *ast.RegExpLiteral:
		p.write("/", n.Pattern, "/", n.Flags)
	case *ast.ObjectLiteral:
		p.object(n)
	case *ast.FunctionLiteral:
		p.function(n)
	case *ast.ArrowFunctionLiteral:
		p.arrow(n)
	case *ast.ClassLiteral:
		p.class(n)
	case *ast.OptionalChain:
		p.expression(n.Expression)
	case *ast.NewExpression:
		p.reach(n.New)
		p.between("new(", n.Callee, ")")
		p.list("(", n.ArgumentList, ")")
	case *ast.UnaryExpression:
		operator := n.Operator.String()
		p.between(textIf(n.Postfix, "", operator+" "), n.Operand, textIf(n.Postfix, operator, ""))
	case *ast.BinaryExpression:
		p.binary(n)
	case *ast.AssignExpression:
		p.between(textIf(n.ParenthesizedLeft, "(", ""), n.Left, textIf(n.ParenthesizedLeft, ")", ""))
		p.write(textIf(n.Operator == token.ASSIGN, "", n.Operator.String()))
		p.initializer(n.Right)
	case *ast.ConditionalExpression:
		p.expression(n.Test)
		p.between("?", n.Consequent, ":")
		p.expression(n.Alternate)
	case *ast.SequenceExpression:
		p.list("", n.Sequence, "")
	case *ast.AwaitExpression:
		p.between("await ", n.Argument, "")
	case *ast.YieldExpression:
		p.write(textIf(n.Delegate, "yield*", "yield"))
		p.operandOfKeyword(n.Argument)
	default:
		panic(e)
	}
}

func (p *printer) binary(n *ast.BinaryExpression) {
	// Parentheses around each step of a long sum would nest deeper than goja's parser goes.
	if left, ok := n.Left.(*ast.BinaryExpression); ok && left.Operator == n.Operator && n.Operator != token.EXPONENT {
		p.binary(left)
	} else {
		p.expression(n.Left)
	}
	p.between(" "+n.Operator.String()+" ", n.Right, "")
}

func (p *printer) dot(object ast.Expression, key *ast.Identifier, sigil string) {
	p.expression(object)
	p.reach(key.Idx)
	p.write(textIf(is[*ast.Optional](object), "", "."), sigil, key.Name.String())
}

func (p *printer) template(n *ast.TemplateLiteral) {
	p.between("", n.Tag, "`")
	for i, part := range n.Elements {
		p.write(part.Literal)
		if i < len(n.Expressions) {
			p.between("${", n.Expressions[i], "}")
		}
	}
	p.write("`")
}

func (p *printer) object(n *ast.ObjectLiteral) {
	p.write("{")
	for _, property := range n.Value {
		p.property(property, p.expression)
	}
	p.write("}")
}

// property prints the comma after it too.
func (p *printer) property(property ast.Property, value func(ast.Expression)) {
	switch n := property.(type) {
	case *ast.PropertyShort:
		p.expression(&n.Name)
		p.initializer(n.Initializer)
	case *ast.SpreadElement:
		p.expression(n)
	case *ast.PropertyKeyed:
		if n.Kind != ast.PropertyKindValue {
			p.method(n.Kind, n.Key, n.Computed, n.Value.(*ast.FunctionLiteral))
			break
		}
		p.key(n.Key, n.Computed)
		p.write(":")
		value(n.Value)
	}
	p.write(",")
}

func (p *printer) key(key ast.Expression, computed bool) {
	switch {
	case computed:
		p.between("[", key, "]")
	case is[*ast.NumberLiteral](key):
		p.unenclosed(key)
	default:
		p.expression(key)
	}
}

// patternElement prints a target, whose default must not be in parentheses.
func (p *printer) patternElement(e ast.Expression) {
	if is[*ast.AssignExpression](e) {
		p.unenclosed(e)
	} else {
		p.expression(e)
	}
}

func (p *printer) rest(target ast.Expression) {
	if target != nil {
		p.between("...", target, "")
	}
}

func (p *printer) arrayPattern(n *ast.ArrayPattern) {
	p.write("[")
	for _, element := range n.Elements {
		p.patternElement(element)
		p.write(",")
	}
	p.rest(n.Rest)
	p.write("]")
}

func (p *printer) objectPattern(n *ast.ObjectPattern) {
	p.write("{")
	for _, property := range n.Properties {
		p.property(property, p.patternElement)
	}
	p.rest(n.Rest)
	p.write("}")
}
