package script

import (
	"cmp"
	"slices"

	"github.com/antchfx/xpath"

	"h5i.dev/h5i/engine/internal/dom"
)

// cursor lets package xpath walk the DOM.
type cursor struct {
	node      *dom.Node
	attribute int // 1 for the first, and 0 for the node itself
}

func (c *cursor) NodeType() xpath.NodeType {
	switch {
	case c.attribute > 0:
		return xpath.AttributeNode
	case c.node.IsElement():
		return xpath.ElementNode
	case c.node.IsText():
		return xpath.TextNode
	case c.node.Parent == nil:
		return xpath.RootNode
	}
	return xpath.CommentNode
}

func (c *cursor) LocalName() string {
	if c.attribute > 0 {
		return c.node.Attrs()[c.attribute-1].Key
	}
	return either(c.node.IsElement(), c.node.LocalName(), "")
}

func (c *cursor) Value() string {
	if c.attribute > 0 {
		return c.node.Attrs()[c.attribute-1].Val
	} else if c.node.IsCharacterData() {
		return c.node.Data()
	}
	return c.node.TextContent()
}

func (c *cursor) moveTo(n *dom.Node) bool {
	if n == nil || c.attribute > 0 {
		return false
	}
	c.node = n
	return true
}

func (c *cursor) Prefix() string            { return either(c.attribute > 0, "", c.node.Prefix()) }
func (c *cursor) Copy() xpath.NodeNavigator { return new(*c) }
func (c *cursor) MoveToRoot()               { *c = cursor{node: c.node.Root()} }
func (c *cursor) MoveToChild() bool         { return c.moveTo(c.node.FirstChild) }
func (c *cursor) MoveToNext() bool          { return c.moveTo(c.node.NextSibling) }
func (c *cursor) MoveToPrevious() bool      { return c.moveTo(c.node.PrevSibling) }
func (c *cursor) MoveToFirst() bool {
	return c.node.PrevSibling != nil && c.moveTo(c.node.Parent.FirstChild)
}

func (c *cursor) MoveToParent() bool {
	if c.attribute > 0 {
		c.attribute = 0
		return true
	}
	return c.moveTo(c.node.Parent)
}

func (c *cursor) MoveToNextAttribute() bool {
	if c.attribute >= len(c.node.Attrs()) {
		return false
	}
	c.attribute++
	return true
}

func (c *cursor) MoveTo(other xpath.NodeNavigator) bool {
	target, ok := other.(*cursor)
	if ok {
		*c = *target
	}
	return ok
}

type xpathResult struct {
	kind, next int
	scalar     Value
	nodes      []*dom.Node
}

func (r *realm) compileXPath(text string) *xpath.Expr {
	compiled, err := xpath.Compile(text)
	r.check(err)
	return compiled
}

// The types of an XPathResult. Each type of node set is followed by its twin.
const (
	numberType, stringType, booleanType        = 1, 2, 3
	iteratorType, snapshotType, singleNodeType = 4, 6, 8
)

func (r *realm) evaluateXPath(expression *xpath.Expr, context Value, kind int) Value {
	result := &xpathResult{kind: iteratorType, scalar: str("")}
	switch value := expression.Evaluate(&cursor{node: r.expectNode(context)}).(type) {
	case float64:
		result.kind, result.scalar = numberType, number(value)
	case string:
		result.kind, result.scalar = stringType, str(value)
	case bool:
		result.kind, result.scalar = booleanType, boolean(value)
	case *xpath.NodeIterator:
		for value.MoveNext() {
			at, _ := value.Current().(*cursor)
			if result.nodes == nil {
				result.scalar = str(at.Value())
			}
			if result.nodes = append(result.nodes, at.node); at.attribute > 0 {
				result.nodes[len(result.nodes)-1] = at.node.AttrNodeAt(at.attribute - 1)
			}
		}
		if result.nodes = slices.Compact(result.nodes); kind == booleanType {
			result.scalar = boolean(len(result.nodes) > 0)
		}
	}
	if kind >= iteratorType && result.kind != iteratorType {
		r.throwType("the expression does not give nodes")
	}
	result.kind = cmp.Or(kind, result.kind)
	return r.wrap("XPathResult", result)
}

// defineXPathMethods is what a document and an XPathEvaluator share. Prefixes are matched as written.
func (r *realm) defineXPathMethods(m members) {
	c := class[implementation]{m}
	c.method("createExpression", 1, func(_ implementation, a args) Value { return r.wrap("XPathExpression", r.compileXPath(a.str(0))) })
	c.method("createNSResolver", 1, func(_ implementation, a args) Value { return a.at(0) })
	c.method("evaluate", 2, func(_ implementation, a args) Value {
		return r.evaluateXPath(r.compileXPath(a.str(0)), a.at(1), a.int(3))
	})
}

func (r *realm) defineXPathEvaluator(c class[*stateless]) {
	c.constructor(0, newStateless)
	r.defineXPathMethods(c.members)
}

func (r *realm) defineXPathExpression(c class[*xpath.Expr]) {
	c.method("evaluate", 1, func(expression *xpath.Expr, a args) Value { return r.evaluateXPath(expression, a.at(0), a.int(1)) })
}

func (r *realm) defineXPathResult(c class[*xpathResult]) {
	c.constants(0, `ANY_TYPE NUMBER_TYPE STRING_TYPE BOOLEAN_TYPE UNORDERED_NODE_ITERATOR_TYPE ORDERED_NODE_ITERATOR_TYPE
		UNORDERED_NODE_SNAPSHOT_TYPE ORDERED_NODE_SNAPSHOT_TYPE ANY_UNORDERED_NODE_TYPE FIRST_ORDERED_NODE_TYPE`)
	at := func(result *xpathResult, i int) Value {
		if i >= len(result.nodes) {
			return null
		}
		return r.node(result.nodes[i])
	}
	c.integer("resultType", func(result *xpathResult) int { return result.kind }, nil)
	as := func(result *xpathResult, kind int) *xpathResult {
		if result.kind != kind && (kind < iteratorType || result.kind != kind+1) {
			r.throwType("the result is of another type")
		}
		return result
	}
	c.number("numberValue", func(result *xpathResult) float64 { return as(result, numberType).scalar.ToFloat() }, nil)
	c.text("stringValue", func(result *xpathResult) string { return as(result, stringType).scalar.String() }, nil)
	c.flag("booleanValue", func(result *xpathResult) bool { return as(result, booleanType).scalar.ToBoolean() }, nil)
	c.integer("snapshotLength", func(result *xpathResult) int { return len(as(result, snapshotType).nodes) }, nil)
	c.attribute("singleNodeValue", func(result *xpathResult) Value { return at(as(result, singleNodeType), 0) }, nil)
	c.method("snapshotItem", 1, func(result *xpathResult, a args) Value { return at(as(result, snapshotType), a.uint(0)) })
	c.method("iterateNext", 0, func(result *xpathResult, _ args) Value {
		as(result, iteratorType).next++
		return at(result, result.next-1)
	})
}
