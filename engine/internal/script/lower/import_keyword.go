package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/unistring"
)

// goja cannot parse import() or import.meta. So the word is masked with a name of the same
// length wherever it might start one, even in strings and comments. The tree then tells
// which were the keyword, and the others get their word back.

const importKeyword = "import"

// maskImportKeyword returns the masked text and the name that it used, or "" if there was no need.
func maskImportKeyword(text string) (masked, mask string) {
	var out strings.Builder
	copied := 0
	for from := 0; ; {
		found := strings.Index(text[from:], importKeyword)
		if found < 0 {
			break
		}
		start := from + found
		from = start + len(importKeyword)
		if !mayStartImportExpression(text[:start], text[from:]) {
			continue
		}
		if mask == "" {
			mask = unusedName(text)
			out.Grow(len(text))
		}
		out.WriteString(text[copied:start])
		out.WriteString(mask)
		copied = from
	}
	if mask == "" {
		return text, ""
	}
	out.WriteString(text[copied:])
	return out.String(), mask
}

func mayStartImportExpression(before, after string) bool {
	if before != "" && continuesName(before[len(before)-1]) {
		return false
	}
	after = strings.TrimSpace(after[:min(len(after), 1000)])
	return after != "" && strings.Contains("(./", after[:1]) // a slash may start a comment
}

func continuesName(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '$' || c == '#'
}

// unusedName keeps the keyword's first letter, which may follow a backslash in a string.
func unusedName(text string) string {
	const tries = 16
	for i := range tries {
		if name := fmt.Sprintf("i$_%x_$", i); !strings.Contains(text, name) {
			return name
		}
	}
	panic(&SyntaxError{Message: "the script has names such as i$_0_$, which h5i needs for import()"})
}

// unmaskImport puts the word back in a node where it was not the keyword.
func (p *parsed) unmaskImport(node ast.Node) {
	switch n := node.(type) {
	case *ast.StringLiteral:
		n.Literal, n.Value = p.unmaskText(n.Literal), p.unmaskValue(n.Value)
	case *ast.RegExpLiteral:
		n.Pattern = p.unmaskText(n.Pattern)
	case *ast.DotExpression:
		n.Identifier.Name = p.unmaskValue(n.Identifier.Name)
	case *ast.TemplateLiteral:
		for _, part := range n.Elements {
			part.Literal, part.Parsed = p.unmaskText(part.Literal), p.unmaskValue(part.Parsed)
		}
	}
}

func (p *parsed) unmaskText(text string) string {
	return strings.ReplaceAll(text, p.importMask, importKeyword)
}

func (p *parsed) unmaskValue(value unistring.String) unistring.String {
	units := value.AsUtf16()
	if units == nil {
		return unistring.String(p.unmaskText(string(value)))
	}
	// A value that is not ASCII is UTF-16, and may have unpaired surrogates that UTF-8 would lose.
	units = slices.Clone(units)
	sameLetter := func(unit uint16, c byte) bool { return unit == uint16(c) }
	for i := 0; i+len(importKeyword) <= len(units); i++ {
		if word := units[i : i+len(importKeyword)]; slices.EqualFunc(word, []byte(p.importMask), sameLetter) {
			for k := range word {
				word[k] = uint16(importKeyword[k])
			}
		}
	}
	return unistring.FromUtf16(units)
}

func (p *parsed) isImportKeyword(e ast.Expression) bool {
	name, ok := e.(*ast.Identifier)
	return ok && string(name.Name) == p.importMask
}

// lowerImportCall turns import(x) into __h5i.import(x).
func (r *rewriter) lowerImportCall(n *ast.CallExpression) {
	r.restore(n.Callee)
	if count := len(n.ArgumentList); count < 1 || count > 2 || hasSpread(n.ArgumentList) {
		r.fail(n.LeftParenthesis, "import() takes a specifier, and perhaps options")
	}
	n.Callee = r.hook(n.Callee.Idx0(), "import")
}

// lowerImportMeta turns import.meta into a parameter of the module.
func (r *rewriter) lowerImportMeta(n *ast.DotExpression) ast.Expression {
	at := n.Identifier.Idx
	if n.Identifier.Name != "meta" {
		r.fail(at, "import.%s is not supported", n.Identifier.Name)
	}
	if !r.inModule {
		r.fail(at, "Cannot use 'import.meta' outside a module")
	}
	return identifier(at, metaName)
}
