package selector

import (
	"errors"
	"fmt"
	"strings"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

// Options say where a selector is written.
type Options struct {
	Parent     List              // what & stands for, in a nested rule
	Namespaces map[string]string // by prefix
}

// maxCompounds bounds the recursion of matching.
const maxCompounds = 256

// Parse parses a selector list.
func Parse(text string) (List, error) { return Options{}.Parse(text) }

// Parse parses a selector list with these options.
func (o Options) Parse(text string) (List, error) {
	p := &parser{Options: o}
	var list List
	for _, values := range syntax.Split(syntax.Parse(text), ",") {
		p.sawParent = false
		var implied *compound
		if o.Parent != nil {
			implied = p.parentCompound()
		}
		selector, err := p.complex(values, implied)
		if err != nil {
			return nil, err
		}
		if implied != nil && selector.leftmost() == implied {
			selector.Specificity += o.Parent.specificity()
		}
		list = append(list, selector)
	}
	return list, nil
}

func (s *Complex) leftmost() *compound {
	step := s.subject
	for step.left != nil {
		step = step.left
	}
	return step
}

type parser struct {
	Options
	sawParent bool
	inHas     bool
}

func unexpected(value syntax.Value) error { return fmt.Errorf("unexpected %q", value.Source) }

var errUnfinished = errors.New("it is empty or ends too early")

// inner parses the list in a functional pseudo-class.
func (p *parser) inner(values []syntax.Value, forgiving bool, anchor *compound) (list List, err error) {
	for _, part := range syntax.Split(values, ",") {
		selector, err := p.complex(part, anchor)
		if err == nil && selector.Pseudo != "" {
			err = errors.New("a pseudo-element cannot be inside a pseudo-class")
		}
		if err == nil {
			list = append(list, selector)
		} else if !forgiving {
			return nil, err
		}
	}
	return list, nil
}

// complex parses one selector. With an anchor it is relative to that, unless
// it names its parent rule itself.
func (p *parser) complex(values []syntax.Value, anchor *compound) (*Complex, error) {
	s := &Complex{}
	for count := 0; len(values) > 0; count++ {
		step := &compound{combinator: ' ', left: s.subject}
		if first := values[0]; first.Kind == syntax.Delim && len(first.Text) == 1 && strings.Contains(">+~", first.Text) {
			if step.combinator, values = first.Text[0], syntax.Trim(values[1:]); step.left == nil {
				if step.left = anchor; anchor == nil {
					return nil, unexpected(first)
				}
			}
		}
		if s.Pseudo != "" || count > maxCompounds {
			return nil, errors.New("nothing can follow a pseudo-element or 256 combinators")
		}
		rest, err := p.compound(s, step, values)
		if err != nil {
			return nil, err
		}
		s.subject, values = step, syntax.Trim(rest)
	}
	if s.subject == nil {
		return nil, errUnfinished
	}
	if first := s.leftmost(); anchor != nil && first != anchor && (p.inHas || !p.sawParent) {
		first.left = anchor
	}
	return s, nil
}

func (p *parser) compound(s *Complex, step *compound, all []syntax.Value) (rest []syntax.Value, err error) {
	if rest, err = p.typeSelector(s, step, all); err != nil {
		return nil, err
	}
	for len(rest) > 0 && err == nil {
		switch first := rest[0]; {
		case first.IsDelim(":"):
			rest, err = p.pseudo(s, step, rest[1:])
		case s.Pseudo == "" && first.Kind == syntax.Hash && isIdent(first.Source[1:]):
			step.id, rest = first.Text, rest[1:]
			step.require(s, ofID, nameTest("id", "=", first.Text, IDKey(first.Text)))
		case s.Pseudo == "" && first.IsDelim(".") && len(rest) > 1 && rest[1].Kind == syntax.Ident:
			step.class, rest = rest[1].Text, rest[2:]
			step.require(s, ofClass, nameTest("class", "~=", step.class, ClassKey(step.class)))
		case s.Pseudo == "" && first.IsBlock("["):
			rest, err = rest[1:], p.attribute(s, step, first.Inside)
		case s.Pseudo == "" && first.IsDelim("&"):
			parent := p.parentCompound()
			p.sawParent, step.reachesHost, rest = true, parent.reachesHost, rest[1:]
			step.require(s, p.Parent.specificity(), parent.tests[0])
		case len(rest) < len(all) && (first.Kind == syntax.Space || first.Kind == syntax.Delim && strings.Contains(">+~", first.Text)):
			return rest, nil
		default:
			return nil, unexpected(first)
		}
	}
	if len(all) == 0 {
		return nil, errUnfinished
	}
	return rest, err
}

func (step *compound) require(s *Complex, weight Specificity, t test) {
	s.Specificity += weight
	step.tests = append(step.tests, t)
}

func isIdent(source string) bool {
	source = strings.TrimPrefix(source, "-")
	return source != "" && (source[0] < '0' || source[0] > '9')
}

func (p *parser) parentCompound() *compound {
	if p.Parent == nil {
		return &compound{tests: []test{{holds: isScope}}}
	}
	matchesParent := test{holds: p.Parent.MatchesIn, argument: &argument{list: p.Parent}}
	return &compound{tests: []test{matchesParent}, reachesHost: p.Parent.reachesHost()}
}

func (l List) reachesHost() bool {
	for _, s := range l {
		if s.subject.reachesHost {
			return true
		}
	}
	return false
}

// anyNamespace is the namespace of a name that is written with *|.
const anyNamespace = "*"

// namespace reads a prefix and its bar, if values start with them.
func (p *parser) namespace(values []syntax.Value, unstated string) (namespace string, rest []syntax.Value, err error) {
	switch {
	case len(values) > 0 && values[0].IsDelim("|"):
		return "", values[1:], nil
	case len(values) < 2 || !values[1].IsDelim("|"):
		return unstated, values, nil
	case values[0].IsDelim("*"):
		return anyNamespace, values[2:], nil
	}
	namespace, declared := p.Namespaces[values[0].Text]
	if !declared {
		return "", nil, fmt.Errorf("the namespace prefix %q is not declared", values[0].Source)
	}
	return namespace, values[2:], nil
}

func (p *parser) typeSelector(s *Complex, step *compound, values []syntax.Value) ([]syntax.Value, error) {
	unstated, hasDefault := p.Namespaces[""]
	if !hasDefault {
		unstated = anyNamespace
	}
	namespace, rest, err := p.namespace(values, unstated)
	if namespace != anyNamespace {
		step.require(s, 0, test{holds: func(_ *Context, n *dom.Node) bool { return n.Namespace() == namespace }})
	}
	switch {
	case err != nil:
		return nil, err
	case len(rest) > 0 && rest[0].Kind == syntax.Ident:
		step.tag, step.lowerTag = rest[0].Text, infra.Lower(rest[0].Text)
		s.Specificity += ofType
		return rest[1:], nil
	case len(rest) > 0 && rest[0].IsDelim("*"):
		return rest[1:], nil
	case len(rest) < len(values):
		return nil, errUnfinished
	}
	return rest, nil
}
