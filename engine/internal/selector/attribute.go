package selector

import (
	"errors"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

// comparison is the operator and value of an attribute selector. Cascadia
// compares, on a stand-in element, since it knows neither namespaces nor names
// in mixed case. It is compiled on first use: most rules are never tried.
type comparison struct {
	operator, value string
	compiled        [2]cascadia.Sel // exact, and ignoring case
	standIn         *html.Node
}

func (c *comparison) holds(actual string, ignoreCase bool) bool {
	switch {
	case c.operator == "":
		return true
	case actual == c.value && c.operator == "=":
		return true
	case len(actual) < len(c.value) || c.value == "" && c.operator != "|=":
		return false
	}
	form, flag := 0, ""
	if ignoreCase {
		form, flag = 1, " i"
	}
	if c.compiled[form] == nil {
		compiled, err := cascadia.Parse("[a" + c.operator + syntax.Quote(c.value) + flag + "]")
		if err != nil {
			return false
		}
		c.compiled[form], c.standIn = compiled, &html.Node{Type: html.ElementNode, Attr: []html.Attribute{{Key: "a"}}}
	}
	c.standIn.Attr[0].Val = actual
	return c.compiled[form].Match(c.standIn)
}

// nameTest matches an id or a class.
func nameTest(attribute, operator, name string, feature Key) test {
	wanted := &comparison{operator: operator, value: name}
	return test{feature: feature, holds: func(_ *Context, n *dom.Node) bool {
		actual := n.Attr(attribute)
		return actual == name || wanted.holds(actual, n.Doc.Mode == dom.Quirks)
	}}
}

var errAttribute = errors.New("an attribute selector is written [name] or [name=\"value\"]")

func (p *parser) attribute(s *Complex, step *compound, inside []syntax.Value) error {
	namespace, words, err := p.namespace(syntax.Words(inside), "")
	if err != nil {
		return err
	}
	if len(words) == 0 || words[0].Kind != syntax.Ident || len(words) == 2 || len(words) > 4 {
		return errAttribute
	}
	name, lowerName, wanted, flag := words[0].Text, infra.Lower(words[0].Text), &comparison{}, ""
	if len(words) > 1 {
		if wanted.operator, wanted.value = words[1].Source, words[2].Text; words[2].Kind != syntax.Ident && words[2].Kind != syntax.String {
			return errAttribute
		}
	}
	switch wanted.operator {
	case "", "=", "~=", "|=", "^=", "$=", "*=":
	default:
		return errAttribute
	}
	if len(words) == 4 {
		if flag = words[3].Keyword(); flag != "i" && flag != "s" {
			return errAttribute
		}
	}
	if namespace == "" {
		step.attribute = name
	}
	foldsInHTML := flag == "" && hasCaselessValue(lowerName)
	step.require(s, ofClass, test{feature: AttributeKey(name), holds: func(_ *Context, n *dom.Node) bool {
		isHTML, sought := n.IsHTML() && !n.Doc.IsXML, name
		if isHTML {
			sought = lowerName
		}
		for _, a := range n.Attrs() {
			if _, local := dom.SplitName(a); local == sought && (a.Namespace == namespace || namespace == anyNamespace) &&
				wanted.holds(a.Val, flag == "i" || foldsInHTML && isHTML) {
				return true
			}
		}
		return false
	}})
	return nil
}

// hasCaselessValue is the list in https://html.spec.whatwg.org/#case-sensitivity-of-selectors.
func hasCaselessValue(name string) bool {
	switch name {
	case "accept", "accept-charset", "align", "alink", "axis", "bgcolor", "charset", "checked", "clear", "codetype",
		"color", "compact", "declare", "defer", "dir", "direction", "disabled", "enctype", "face", "frame", "hreflang",
		"http-equiv", "lang", "language", "link", "media", "method", "multiple", "nohref", "noresize", "noshade",
		"nowrap", "readonly", "rel", "rev", "rules", "scope", "scrolling", "selected", "shape", "target", "text",
		"type", "valign", "valuetype", "vlink":
		return true
	}
	return false
}
