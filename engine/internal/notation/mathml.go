package notation

import (
	"cmp"
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

// readMathML reads presentation markup: https://w3c.github.io/mathml-core/.
func readMathML(n *dom.Node, depth int) term {
	if depth > maxDepth {
		return tooDeep
	}
	var parts []term
	for child := range n.Children() {
		switch {
		case child.IsText() && infra.Trim(child.Data()) != "":
			parts = append(parts, term{kind: symbol, text: infra.Collapse(child.Data())})
		case child.IsElement() && isShown(child):
			parts = append(parts, readMathML(child, depth+1))
		}
	}
	switch name := n.LocalName(); name {
	case "mtext", "ms":
		if n.FirstElementChild() == nil && len(parts) > 0 {
			return term{kind: words, text: n.ChildText()}
		}
	case "mfrac":
		if thickness := infra.Trim(n.Attr("linethickness")); strings.HasPrefix(thickness, "0") && pixels(thickness) == 0 {
			return build(stack, 2, parts...)
		}
	case "mfenced":
		return fenced(n, parts)
	case "mmultiscripts":
		return multiscripts(n, parts)
	case "menclose":
		if notation := n.Attr("notation"); strings.Contains(notation, "strike") {
			return term{kind: enclosed, text: "cancel", parts: []term{{parts: parts}}}
		} else if strings.Contains(notation, "radical") {
			return combine("msqrt", parts)
		}
	}
	return combine(n.LocalName(), parts)
}

// combine makes the term of a MathML element from those of its children.
func combine(name string, parts []term) term {
	at := func(i int) term {
		if i < len(parts) {
			return parts[i]
		}
		return term{}
	}
	switch name {
	case "mphantom", "none", "mprescripts":
		return term{}
	case "mspace":
		return term{kind: symbol, text: " "}
	case "semantics", "maction":
		return at(0)
	case "mfrac":
		return build(fraction, 2, parts...)
	case "msqrt":
		return build(root, 2, term{parts: parts})
	case "mroot":
		return build(root, 2, parts...)
	case "msub", "msubsup", "munder", "munderover":
		return build(scripts, 3, parts...)
	case "msup":
		return build(scripts, 3, at(0), term{}, at(1))
	case "mover":
		return overUnder(at(0), term{}, at(1))
	case "mtable":
		return term{kind: table, parts: parts}
	case "mlabeledtr":
		if len(parts) > 0 {
			return term{parts: append(slices.Clone(parts[1:]), parts[0])}
		}
	}
	return term{parts: parts}
}

func fenced(n *dom.Node, parts []term) term {
	attribute := func(name, otherwise string) term {
		if value, present := n.LookupAttr(name); present {
			otherwise = value
		}
		return term{kind: symbol, text: otherwise}
	}
	separators := []rune(cmp.Or(strings.Join(strings.Fields(attribute("separators", ",").text), ""), " "))
	all := []term{attribute("open", "(")}
	for i, part := range parts {
		if i > 0 {
			all = append(all, term{kind: symbol, text: string(separators[min(i, len(separators))-1])})
		}
		all = append(all, part)
	}
	return term{parts: append(all, attribute("close", ")"))}
}

// multiscripts reads a base, pairs of scripts after it, and past mprescripts the pairs before it.
func multiscripts(n *dom.Node, parts []term) term {
	split := 0
	for child := n.FirstElementChild(); child != nil && child.LocalName() != "mprescripts"; child = child.NextElementSibling() {
		split++
	}
	if split = min(split, len(parts)); split == 0 {
		return term{parts: parts}
	}
	var all []term
	for pair := range slices.Chunk(parts[min(split+1, len(parts)):], 2) {
		all = append(all, build(scripts, 3, append([]term{{}}, pair...)...))
	}
	all = append(all, parts[0])
	for pair := range slices.Chunk(parts[1:split], 2) {
		all = append(all, build(scripts, 3, append([]term{{}}, pair...)...))
	}
	return term{parts: all}
}
