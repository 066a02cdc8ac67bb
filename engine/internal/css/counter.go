package css

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	syntax "h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/style"
)

// counter is one instance of https://drafts.csswg.org/css-lists/#auto-numbering.
type counter struct {
	name  string
	value int
	depth int // of the element that made it
}

// counterValues returns the values of the counters with a name, outermost first.
func (s *Styles) counterValues(at generated, name string) (values []int) {
	if name == "list-item" && !s.countsItems {
		s.countsItems, s.counters = true, nil
	}
	if s.counters == nil {
		s.counters = s.number(s.doc.Root()).found
	}
	for _, c := range s.counters[at] {
		if c.name == name {
			values = append(values, c.value)
		}
	}
	if values == nil {
		return []int{0}
	}
	return values
}

// recount numbers the document again if that can have changed, and outdates what shows other numbers than before.
func (s *Styles) recount() {
	takesPart := func(element *dom.Node) bool {
		return element.Marks&style.Numbered != 0 || element.Doc == s.doc && element.IsConnected() && s.number(element).steps > 0
	}
	if s.counters == nil || !s.mustRecount && !slices.ContainsFunc(s.mayCount, takesPart) {
		return
	}
	before := s.counters
	s.counters = s.number(s.doc.Root()).found
	for at, counters := range before {
		if !slices.Equal(counters, s.counters[at]) {
			s.Outdate(at.element)
		}
	}
}

func (s *Styles) number(root *dom.Node) *numbering {
	n := &numbering{styles: s, found: map[generated][]counter{}}
	n.visit(root, 0)
	return n
}

// numbering is a walk over the document that keeps the counters in scope.
type numbering struct {
	styles  *Styles
	inScope []counter
	found   map[generated][]counter // at each pseudo-element that shows a counter
	steps   int                     // how often one was used
}

func (n *numbering) visit(element *dom.Node, depth int) {
	if computed := n.styles.Style(element); computed == nil || computed.Display == style.None {
		return
	}
	steps := n.steps
	if n.styles.countsItems {
		n.countListItems(element, depth)
	}
	n.apply(generated{element, style.NoPseudo}, depth)
	outer := len(n.inScope)
	n.visitGenerated(generated{element, style.Marker}, depth+1)
	n.visitGenerated(generated{element, style.Before}, depth+1)
	for child := range element.FlatChildren() {
		if child.IsElement() {
			n.visit(child, depth+1)
		}
	}
	n.visitGenerated(generated{element, style.After}, depth+1)
	n.inScope = n.inScope[:outer]
	if n.steps > steps {
		element.Marks |= style.Numbered
	}
}

func (n *numbering) visitGenerated(key generated, depth int) {
	if values, generates := n.styles.specifyGenerated(key); generates {
		if n.apply(key, depth); strings.Contains(infra.Lower(values.content), "counter") {
			n.found[key] = slices.Clone(n.inScope)
			n.steps++
		}
	}
}

func (n *numbering) countListItems(element *dom.Node, depth int) {
	if tag := element.Tag(); tag == atom.Ol || tag == atom.Ul || tag == atom.Menu {
		start, stated := infra.ParseInteger(element.Attr("start"))
		if n.reset("list-item", depth).value = 0; stated {
			n.find("list-item", depth).value = start - 1
		}
	} else if value, stated := infra.ParseInteger(element.Attr("value")); stated && tag == atom.Li {
		n.find("list-item", depth).value = value
	} else if n.styles.Style(element).Display == style.ListItem {
		n.find("list-item", depth).value++
	}
}

func (n *numbering) apply(key generated, depth int) {
	var reset, increment, set string
	for d := range inCascadeOrder(n.styles.matches(nil, key.element, key.pseudo, counting), counting) {
		value := d.Value
		if NeedsSubstitution(value) {
			value, _ = n.styles.Variables(key.element, key.pseudo).Substitute(value)
		}
		switch d.Name {
		case "counter-reset":
			reset = value
		case "counter-increment":
			increment = value
		case "counter-set":
			set = value
		}
	}
	eachCounter(reset, 0, func(name string, value int) { n.reset(name, depth).value = value })
	eachCounter(increment, 1, func(name string, value int) { n.find(name, depth).value += value })
	eachCounter(set, 0, func(name string, value int) { n.find(name, depth).value = value })
}

func eachCounter(list string, unstated int, do func(name string, value int)) {
	if list == "" {
		return
	}
	words := syntax.Words(syntax.Parse(list))
	for i, word := range words {
		if word.Kind != syntax.Ident || word.IsKeyword("none") {
			continue
		}
		if i+1 < len(words) && words[i+1].Kind == syntax.Number {
			do(word.Text, int(words[i+1].Number))
		} else {
			do(word.Text, unstated)
		}
	}
}

// find returns the innermost counter with a name, making one if there is none.
func (n *numbering) find(name string, depth int) *counter {
	n.steps++
	for i := len(n.inScope) - 1; i >= 0; i-- {
		if n.inScope[i].name == name {
			return &n.inScope[i]
		}
	}
	n.inScope = append(n.inScope, counter{name: name, depth: depth})
	return &n.inScope[len(n.inScope)-1]
}

// reset returns a new counter, which takes the place of an earlier sibling's.
func (n *numbering) reset(name string, depth int) *counter {
	if found := n.find(name, depth); found.depth == depth {
		return found
	}
	n.inScope = append(n.inScope, counter{name: name, depth: depth})
	return &n.inScope[len(n.inScope)-1]
}

// FormatCounter writes a number in a predefined counter style, and in decimal for any other.
func FormatCounter(number int, counterStyle string) string {
	switch counterStyle = infra.Lower(counterStyle); {
	case counterStyle == "none":
		return ""
	case counterStyle == "disc":
		return "•"
	case counterStyle == "circle":
		return "◦"
	case counterStyle == "square":
		return "▪"
	case counterStyle == "decimal-leading-zero":
		return fmt.Sprintf("%02d", number)
	case number < 1:
	case counterStyle == "lower-alpha" || counterStyle == "lower-latin":
		return alphabetic(number, "abcdefghijklmnopqrstuvwxyz")
	case counterStyle == "lower-greek":
		return alphabetic(number, "αβγδεζηθικλμνξοπρστυφχψω")
	case counterStyle == "lower-roman" && number < 4000:
		return roman(number)
	case strings.HasPrefix(counterStyle, "upper-"):
		return infra.Upper(FormatCounter(number, "lower-"+counterStyle[len("upper-"):]))
	}
	return strconv.Itoa(number)
}

func alphabetic(number int, alphabet string) (text string) {
	for letters := []rune(alphabet); number > 0; number = (number - 1) / len(letters) {
		text = string(letters[(number-1)%len(letters)]) + text
	}
	return text
}

func roman(number int) (text string) {
	values := [...]int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
	for i, symbol := range strings.Fields("m cm d cd c xc l xl x ix v iv i") {
		text += strings.Repeat(symbol, number/values[i])
		number %= values[i]
	}
	return text
}
