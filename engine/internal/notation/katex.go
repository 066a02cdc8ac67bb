package notation

import (
	"slices"
	"strings"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
)

// readKaTeX reads what KaTeX draws when it is told to leave MathML out. All that is
// stacked is in a "vlist", from the bottom up.
func readKaTeX(n *dom.Node, depth int) term {
	if depth > maxDepth {
		return tooDeep
	}
	switch {
	case hasClass(n, "mspace"):
		return term{kind: symbol, text: " "}
	case hasClass(n, "mfrac"):
		layers := readLayers(n, depth)
		if len(layers) == 3 {
			return build(fraction, 2, layers[2], layers[0])
		}
		slices.Reverse(layers)
		return build(stack, 2, layers...)
	case hasClass(n, "sqrt"):
		var index term
		if first := n.FirstElementChild(); first != n.LastElementChild() {
			index = term{parts: readLayers(first, depth)}
		}
		return build(root, 2, term{parts: readLayers(n, depth)}, index)
	case hasClass(n, "op-limits"):
		return readLimits(n, depth)
	case hasClass(n, "accent"):
		if layers := readLayers(n, depth); len(layers) == 2 && !layers[1].isEmpty() {
			return overUnder(layers[0], term{}, layers[1])
		}
	case hasClass(n, "overline"):
		return term{kind: enclosed, text: "overline", parts: []term{{parts: readLayers(n, depth)}}}
	case hasClass(n, "mtable"):
		return readColumns(n, depth)
	}
	return readKaTeXRow(n, depth)
}

// hasClass knows the prefix that some of KaTeX's classes have in later releases.
func hasClass(n *dom.Node, name string) bool {
	classes := n.Attr("class")
	return infra.HasToken(classes, name) || infra.HasToken(classes, "katex-"+name)
}

func readKaTeXRow(n *dom.Node, depth int) term {
	var parts []term
	for child := range n.Children() {
		switch {
		case child.IsText():
			const slash = "\ue020" // of ≠ and ∉, which comes before what it strikes
			if text := plainLetters(strings.ReplaceAll(child.Data(), slash, "!")); text != "" {
				parts = append(parts, term{kind: symbol, text: text})
			}
		case !child.IsHTML() || !isShown(child) || strings.Contains(child.Attr("style"), "color:transparent"):
		case hasClass(child, "msupsub"):
			parts = []term{readScripts(term{parts: parts}, child, depth)}
		default:
			if part := readKaTeX(child, depth+1); !part.isEmpty() {
				parts = append(parts, part)
			}
		}
	}
	return term{parts: parts}
}

// layersOf returns the boxes of the last stack directly in n, from the bottom up.
func layersOf(n *dom.Node) (layers []*dom.Node) {
	list := n.LastElementChild()
	for step := 0; step < 2 && list != nil; step++ {
		list = list.FirstElementChild()
	}
	if list == nil {
		return nil
	}
	for layer := list.FirstElementChild(); layer != nil; layer = layer.NextElementSibling() {
		layers = append(layers, layer)
	}
	return layers
}

func readLayers(n *dom.Node, depth int) (terms []term) {
	for _, layer := range layersOf(n) {
		terms = append(terms, readKaTeX(layer, depth+1))
	}
	return terms
}

func readScripts(base term, n *dom.Node, depth int) term {
	layers := readLayers(n, depth)
	if len(layers) == 1 && !hasClass(n.LastElementChild(), "vlist-t2") { // nothing reaches below the line
		return build(scripts, 3, base, term{}, layers[0])
	}
	return build(scripts, 3, append([]term{base}, layers...)...)
}

func readLimits(n *dom.Node, depth int) term {
	layers := readLayers(n, depth)
	if len(layers) == 2 {
		lowest := layersOf(n)[0].LastElementChild()
		if lowest == nil || !hasClass(lowest, "sizing") {
			return build(scripts, 3, layers[0], term{}, layers[1])
		}
	}
	if len(layers) > 1 {
		layers[0], layers[1] = layers[1], layers[0]
	}
	return build(scripts, 3, layers...)
}

// readColumns reads a matrix, whose columns run from the top down.
func readColumns(n *dom.Node, depth int) term {
	var rows []term
	for column := n.FirstElementChild(); column != nil; column = column.NextElementSibling() {
		if !strings.Contains(column.Attr("class"), "col-align") {
			continue
		}
		for i, cell := range readLayers(column, depth) {
			if i == len(rows) {
				rows = append(rows, term{})
			}
			rows[i].parts = append(rows[i].parts, cell)
		}
	}
	if rows == nil {
		return readKaTeXRow(n, depth)
	}
	return term{kind: table, parts: rows}
}
