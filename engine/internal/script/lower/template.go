package lower

import (
	"strconv"
	"sync/atomic"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// templateSites numbers the tagged templates of all scripts.
var templateSites atomic.Int64

// lowerTemplate makes a tagged template pass the same array each time. goja makes
// a new one, and Lit, which keeps its work by that array, would render all anew.
//
//	tag`a${b}`   becomes   tag(__h5i.templates.t1 ??= __h5i.strings`a${0}`, b)
func (r *rewriter) lowerTemplate(n *ast.TemplateLiteral) ast.Expression {
	if n.Tag == nil {
		return n
	}
	at := n.OpenQuote
	strings := &ast.TemplateLiteral{OpenQuote: at, Tag: r.hook(at, "strings"), Elements: n.Elements}
	for range n.Expressions {
		strings.Expressions = append(strings.Expressions, integer(at, 0))
	}
	site := name("t" + strconv.FormatInt(templateSites.Add(1), 10))
	kept := &ast.AssignExpression{Operator: token.COALESCE, Left: r.hook(at, "templates", site), Right: strings}
	return &ast.CallExpression{Callee: n.Tag, LeftParenthesis: at, ArgumentList: append([]ast.Expression{kept}, n.Expressions...)}
}
