package lower

import (
	"cmp"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
)

// isDisplaced reports whether the parser saw other text than the page's.
func (p *parsed) isDisplaced() bool { return p.prefix > 0 || p.origin != nil || p.importMask != "" }

// inDraft turns a position that the parser saw into an offset in the draft.
func (p *parsed) inDraft(at file.Idx) int { return min(max(int(at)-1-p.prefix, 0), len(p.text)) }

// inSource turns a position that the parser saw into the page's.
func (p *parsed) inSource(at file.Idx) file.Idx {
	offset := p.inDraft(at)
	if p.origin != nil {
		offset = p.origin(offset)
	}
	return file.Idx(offset + 1)
}

// restore gives a node the page's position and words. The walk calls it once for each node.
func (p *parsed) restore(node ast.Node) {
	if p.isDisplaced() {
		p.restoreDisplaced(node)
	}
}

func (p *parsed) restoreDisplaced(node ast.Node) {
	switch n := node.(type) {
	case *ast.FunctionLiteral:
		n.Source = p.draftText(n.Function, n.Source)
	case *ast.ArrowFunctionLiteral:
		n.Source = p.draftText(n.Start, n.Source)
	case *ast.ClassLiteral:
		n.Source = p.draftText(n.Class, n.Source)
	}
	if p.importMask != "" {
		p.unmaskImport(node)
	}
	if at := positionField(node); at != nil {
		*at = p.inSource(*at)
	}
}

// draftText returns what the draft has where the parser saw masked.
func (p *parsed) draftText(at file.Idx, masked string) string {
	start := p.inDraft(at)
	return p.text[start:min(start+len(masked), len(p.text))]
}

// positionField returns the position that goja's compiler reads from a node, if it has one of its own.
func positionField(node ast.Node) *file.Idx {
	switch n := node.(type) {
	case *ast.Identifier:
		return &n.Idx
	case *ast.PrivateIdentifier:
		return &n.Idx
	case *ast.DotExpression:
		return &n.Identifier.Idx
	case *ast.PrivateDotExpression:
		return &n.Identifier.Idx
	case *ast.BracketExpression:
		return &n.LeftBracket
	case *ast.CallExpression:
		return &n.LeftParenthesis
	case *ast.NewExpression:
		return &n.New
	case *ast.UnaryExpression:
		return &n.Idx
	case *ast.AwaitExpression:
		return &n.Await
	case *ast.YieldExpression:
		return &n.Yield
	case *ast.ThisExpression:
		return &n.Idx
	case *ast.SuperExpression:
		return &n.Idx
	case *ast.MetaProperty:
		return &n.Idx
	}
	return cmp.Or(literalPositionField(node), statementPositionField(node))
}

func literalPositionField(node ast.Node) *file.Idx {
	switch n := node.(type) {
	case *ast.StringLiteral:
		return &n.Idx
	case *ast.NumberLiteral:
		return &n.Idx
	case *ast.BooleanLiteral:
		return &n.Idx
	case *ast.NullLiteral:
		return &n.Idx
	case *ast.RegExpLiteral:
		return &n.Idx
	case *ast.TemplateLiteral:
		return &n.OpenQuote
	case *ast.ArrayLiteral:
		return &n.LeftBracket
	case *ast.ArrayPattern:
		return &n.LeftBracket
	case *ast.ObjectLiteral:
		return &n.LeftBrace
	case *ast.ObjectPattern:
		return &n.LeftBrace
	case *ast.FunctionLiteral:
		return &n.Function
	case *ast.ArrowFunctionLiteral:
		return &n.Start
	case *ast.ClassLiteral:
		return &n.Class
	}
	return nil
}

func statementPositionField(node ast.Node) *file.Idx {
	switch n := node.(type) {
	case *ast.ThrowStatement:
		return &n.Throw
	case *ast.ReturnStatement:
		return &n.Return
	case *ast.BranchStatement:
		return &n.Idx
	case *ast.WithStatement:
		return &n.With
	case *ast.ForOfStatement:
		return &n.For
	}
	return nil
}
