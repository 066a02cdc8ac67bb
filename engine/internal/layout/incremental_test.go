package layout

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html/atom"

	"h5i.dev/h5i/engine/internal/css"
	"h5i.dev/h5i/engine/internal/csssyntax"
	"h5i.dev/h5i/engine/internal/cssvalue"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/enginetest"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/style"
)

var (
	numSeeds  = flag.Uint64("seeds", 30, "how many runs of random changes to compare with fresh layouts")
	firstSeed = flag.Uint64("first-seed", 0, "the seed of the first")
)

var (
	plainTags = strings.Fields("div div div div p span b li li ul ol x-y")
	otherTags = strings.Fields("table tr td td caption col button input select option textarea img svg br wbr fieldset legend details " +
		"summary dialog slot slot bdi q form")
	simpleSelectors = strings.Split(".a .a .b .b .c .c #i #j div li p span * [data-x] [data-x=a] [title] :first-child :last-child :only-child "+
		":nth-child(odd) :nth-child(3) :nth-last-child(2n) :first-of-type :last-of-type :nth-of-type(2n) :nth-last-of-type(2) :empty :hover "+
		":focus :focus-within :focus-visible :active :target :checked :disabled :invalid :placeholder-shown :lang(de) :dir(rtl) :read-write", " ")
	ruleCSS = strings.Split("display:none;display:block;color:red;font-size:14px;font-size:1.5em;margin:7px;margin-top:-9px;margin-bottom:12px;padding:3px;"+
		"--w:40px;--w:25%;--d:none;width:var(--w,auto);display:var(--d,block);visibility:hidden;white-space:pre;width:inherit;margin:inherit;"+
		"height:2rem;text-transform:uppercase;counter-increment:n;counter-reset:n 4;list-style:decimal inside;overflow:auto;top:5px;order:1;"+
		"width:30vw;z-index:-1;opacity:.5;pointer-events:none;"+
		"content-visibility:hidden;column-span:all;animation:k forwards;grid-template-columns:subgrid;align-content:center", ";")
	contents = []string{`"x"`, `attr(data-x)`, `counter(n)`, `counter(list-item)`, `open-quote`, `var(--t,"")`}
	attrs    = [][2]string{{"id", "i"}, {"id", "j"}, {"data-x", "a"}, {"data-x", "long"}, {"title", "t"}, {"hidden", ""}, {"open", ""},
		{"disabled", ""}, {"required", ""}, {"slot", "s"}, {"name", "s"}, {"part", "p"}, {"lang", "de"}, {"dir", "rtl"}, {"dir", "auto"},
		{"value", "7"}, {"start", "98"}, {"reversed", ""}, {"colspan", "2"}, {"border", "3"}, {"type", "checkbox"}, {"placeholder", "hint"},
		{"alt", "words"}, {"width", "30"}, {"contenteditable", ""}, {"multiple", ""}}
)

// changer makes random changes to a document. Two with one seed make the same changes to their own.
type changer struct {
	*rand.Rand
	doc    *dom.Document
	isTame bool // it keeps to plain blocks, in long runs
	long   *dom.Node
	fill   Fill
	filled *dom.Node
	log    []string

	leastRows int // of a section that is folded
}

func pick[T any](c *changer, list []T) T { return list[c.IntN(len(list))] }

func newChanger(seed uint64) *changer {
	c := &changer{Rand: rand.New(rand.NewPCG(seed, 1)), isTame: seed%2 == 0, leastRows: 5}
	doctype := pick(c, []string{"", "<!doctype html>", "<!doctype html>", "<!doctype html>"})
	c.doc = enginetest.Parse(doctype + "<style>" + c.rules(c.IntN(25), false) + "</style><body>")
	for range 3 {
		c.doc.Body().Append(c.tree(2))
	}
	c.long = c.element(pick(c, []string{"div", "ol", "ul"}))
	pick(c, append(c.elements(), c.doc.Body(), c.doc.Body())).Append(c.long)
	if seed%5 == 4 {
		c.long.SetAttr("style", pick(c, []string{"display:table", "display:table;border-collapse:collapse;border:6px solid"}))
		c.long.Append(c.element("tbody"))
		c.long = c.long.LastChild
	}
	for range c.IntN(30) {
		c.long.Append(c.item())
	}
	return c
}

// item returns a child for the long run.
func (c *changer) item() *dom.Node {
	if c.long.Tag() != atom.Tbody {
		return c.tree(c.IntN(2))
	}
	row := c.doc.NewElement(dom.HTML, "tr")
	for range pick(c, []int{2, 2, 2, 2, 2, 2, 2, 2, 2, 3}) {
		cell := c.doc.NewElement(dom.HTML, "td", dom.Attr{Key: "style", Val: "border:1px solid;border-top-width:3px"})
		if c.IntN(30) == 0 {
			cell.SetAttr(pick(c, []string{"rowspan", "colspan"}), "3")
		}
		cell.Append(pick(c, []*dom.Node{c.doc.NewText(pick(c, randomText)), c.tree(0)}))
		row.Append(cell)
	}
	return row
}

func (c *changer) declarations(count int) (text string) {
	for range count {
		declaration := pick(c, ruleCSS)
		if c.IntN(2) == 0 && (!c.isTame || c.IntN(3) == 0) {
			declaration = pick(c, randomCSS)
		}
		// Sums of lengths near the limit lose their fractions in the order of adding.
		if !strings.Contains(declaration, "1e30") && (!strings.Contains(declaration, "vertical-") || c.IntN(8) == 0) {
			text += declaration + ";"
		}
	}
	return text
}

func (c *changer) compound(depth int) string {
	text := pick(c, simpleSelectors)
	switch kind := c.IntN(14); {
	case depth == 0 || kind > 6:
	case kind == 0:
		text += ":not(" + c.selector(depth-1) + ")"
	case kind == 1:
		text += ":is(" + c.selector(depth-1) + "," + c.selector(0) + ")"
	case kind <= 3:
		text += ":has(" + pick(c, []string{"", "", ">", "+", "~"}) + c.selector(depth-1) + ")"
	case kind == 4:
		text += ":nth-child(even of " + c.compound(0) + ")"
	default:
		text += ":is(" + c.compound(0) + ")"
	}
	return text
}

func (c *changer) selector(depth int) string {
	text := c.compound(depth)
	for range pick(c, []int{0, 0, 1, 1, 2}) {
		text += pick(c, []string{" ", " ", ">", "+", "~"}) + c.compound(depth)
	}
	return text
}

func (c *changer) rules(count int, inShadow bool) (text string) {
	for range count {
		selector, body := c.selector(2), c.declarations(1+c.IntN(2))
		switch kind := c.IntN(24); {
		case kind < 3:
			text += selector + pick(c, []string{"::before", "::after", "::marker"}) + "{content:" + pick(c, contents) + ";" + body + "}"
		case kind == 3:
			text += selector + "{" + pick(c, []string{"& ", "&>", "&+", "&"}) + ".a{" + body + "}}"
		case kind == 4:
			text += pick(c, []string{"@layer l", "@media all", "@media (max-width: 600px)", "@scope (.a) to (.b)"}) + "{" + selector + "{" + body + "}}"
		case kind == 5:
			text += c.compound(0) + "::part(p)" + pick(c, []string{"", ":hover"}) + "{" + body + "}"
		case kind == 6:
			text += "@keyframes k{to{" + c.declarations(1) + "padding-left:" + fmt.Sprint(c.IntN(9)) + "px}}"
		case kind < 11 && inShadow:
			text += pick(c, []string{":host(", ":host-context("}) + c.compound(0) + ")" + pick(c, []string{"", " " + c.compound(0)}) + "{" + body + "}"
		case kind < 14 && inShadow:
			text += pick(c, []string{"", ".a", ".b "}) + "::slotted(" + c.compound(0) + "){" + body + "}"
		default:
			text += selector + "{" + body + "}"
		}
	}
	return text
}

func (c *changer) element(tag string) *dom.Node {
	namespace := dom.HTML
	if tag == "svg" {
		namespace = dom.SVG
	}
	n := c.doc.NewElement(namespace, tag)
	for range c.IntN(3) {
		c.setAttribute(n)
	}
	return n
}

func (c *changer) setAttribute(n *dom.Node) {
	switch a := pick(c, attrs); c.IntN(4) {
	case 0:
		n.SetAttr("style", c.declarations(c.IntN(3)))
	case 1:
		if n.HasAttr(a[0]) {
			n.RemoveAttr(a[0])
		} else {
			n.SetAttr(a[0], a[1])
		}
	default:
		n.SetAttr("class", pick(c, []string{"", "a", "b", "c", "a b", "b c"}))
	}
}

func (c *changer) tree(depth int) *dom.Node {
	tags := plainTags
	if !c.isTame && c.IntN(2) == 0 {
		tags = otherTags
	}
	n := c.element(pick(c, tags))
	for range c.IntN(4) {
		if depth > 0 && c.IntN(3) > 0 {
			n.Append(c.tree(depth - 1))
		} else {
			n.Append(c.doc.NewText(pick(c, randomText)))
		}
	}
	if !c.isTame && depth > 0 && c.IntN(6) == 0 {
		c.attachShadow(n)
	}
	return n
}

func (c *changer) attachShadow(host *dom.Node) {
	if shadow, err := host.AttachShadow(dom.ShadowOptions{}); err == nil {
		sheet := c.doc.NewElement(dom.HTML, "style")
		sheet.SetTextContent(c.rules(c.IntN(5), true))
		shadow.Node.Append(sheet)
		inner := c.tree(1)
		shadow.Node.Append(inner)
		pick(c, []*dom.Node{inner, shadow.Node}).Append(c.element("slot"))
	}
}

// elements returns those in the body, and in its shadow trees, that are not style sheets.
func (c *changer) elements() []*dom.Node {
	return slices.DeleteFunc(slices.Collect(c.doc.Body().ShadowIncluding()), func(n *dom.Node) bool {
		return !n.IsElement() || n.Tag() == atom.Style
	})
}

func (c *changer) change() {
	all := c.elements()
	n, other, kind := pick(c, all), pick(c, all), c.IntN(24)
	if c.long.IsConnected() && c.IntN(4) == 0 && c.long.LastChild.IsElement() {
		n = c.long.LastChild
	}
	c.log = append(c.log, fmt.Sprint(kind, ":", n.LocalName()))
	isMovable := n != c.doc.Body() && !slices.Contains(slices.Collect(n.ShadowIncluding()), other)
	switch {
	case kind < 5:
		c.setAttribute(pick(c, []*dom.Node{n, n, n, n, n, n, n, n, c.doc.Root()}))
	case kind < 9:
		c.long.Append(c.item())
	case kind < 11:
		n.InsertBefore(c.tree(1), pick(c, append(slices.Collect(n.Children()), nil)))
	case kind == 11 && isMovable:
		other.InsertBefore(n, pick(c, append(slices.Collect(other.Children()), nil)))
	case kind < 14 && isMovable:
		n.Remove()
	case kind < 16 && n.FirstChild.IsText():
		n.FirstChild.SetData(pick(c, randomText))
	case kind < 16:
		n.Append(c.doc.NewText(pick(c, randomText)))
	case kind < 19:
		c.changeState(n)
	case kind == 19:
		css.Of(c.doc).SetViewport(css.Viewport{Width: pick(c, []float64{400, 1280}), Height: pick(c, []float64{200, 720})})
	default:
		c.changeRules()
	}
}

func (c *changer) changeState(n *dom.Node) {
	doc := c.doc
	switch kind := c.IntN(8); {
	case n.Tag() == atom.Input && forms.IsCheckable(n):
		forms.SetChecked(n, !forms.Checked(n))
	case forms.IsTextField(n):
		forms.Edit(n, pick(c, randomText))
	case n.Tag() == atom.Option:
		forms.SetSelected(n, !forms.Selected(n))
	case n.Tag() == atom.Dialog && !n.Has(dom.Modal):
		n.SetAttr("open", "")
		doc.TopLayer = append(doc.TopLayer, n)
		n.Set(dom.Modal, true)
	case n.Tag() == atom.Dialog:
		doc.TopLayer = slices.DeleteFunc(doc.TopLayer, func(other *dom.Node) bool { return other == n })
		n.Set(dom.Modal, false)
	case kind == 0 && !c.isTame:
		c.attachShadow(n)
	case kind == 1:
		if c.filled == nil {
			c.filled = n
		}
		Of(doc).Fill(c.filled, &c.fill, []cssvalue.Declaration{{Name: "padding-top", Value: fmt.Sprint(c.IntN(20), "px")}}, Moment{})
	default:
		*pick(c, []**dom.Node{&doc.Hovered, &doc.Focused, &doc.Active, &doc.Target}) = n
		doc.Revise()
	}
}

func (c *changer) changeRules() {
	styles := css.Of(c.doc)
	owners := slices.DeleteFunc(slices.Collect(c.doc.Node.ShadowIncluding()), func(n *dom.Node) bool { return n.Tag() != atom.Style })
	owner := pick(c, owners)
	sheet, text := styles.SheetOf(owner), c.rules(1, owner.Root() != c.doc.Node)
	root := sheet.Root()
	switch kind, at := c.IntN(10), c.IntN(len(root.Rules)+1); {
	case kind == 0:
		added := c.doc.NewElement(dom.HTML, "style")
		added.SetTextContent(text)
		owner.Parent.InsertBefore(added, pick(c, []*dom.Node{owner, nil}))
	case kind == 1 && owner != owners[0]:
		owner.Remove()
	case kind == 9:
		owner.SetTextContent(text)
	case kind == 2:
		sheet.Disabled = !sheet.Disabled
		styles.SheetsChanged()
	case kind == 3 && at < len(root.Rules) && root.Rules[at].At == "":
		root.Rules[at].Prelude = c.selector(1)
		styles.RuleChanged(sheet, root.Rules[at])
	case kind < 6 && at < len(root.Rules):
		removed := root.Rules[at]
		root.Rules = slices.Delete(root.Rules, at, at+1)
		styles.RulesSpliced(sheet, at, removed, nil)
	default:
		inserted := csssyntax.ParseSheet(text)[0]
		root.Rules = slices.Insert(root.Rules, at, inserted)
		styles.RulesSpliced(sheet, at, nil, inserted)
	}
}

// fact is one thing that can be seen of a page: words that must be the same, and lengths that must be but for rounding.
type fact struct {
	words   string
	lengths []float64
}

func (f fact) equals(other fact) bool {
	return f.words == other.words && slices.EqualFunc(f.lengths, other.lengths, func(a, b float64) bool { return math.Abs(a-b) < 1e-4 })
}

func describeBox(facts []fact, b *Box, path string) []fact {
	if b.Node.IsElement() {
		path += b.Node.LocalName()
	}
	s, m := b.Style, b.Matrix()
	f := fact{words: fmt.Sprint(path, " ", b.Kind, b.Pseudo, b.role, s.Color, s.Visibility, s.FontSize, len(unfolded(b)), b.Collapsed)}
	f.lengths = slices.Concat([]float64{m.E, m.F, b.Width, b.Height, b.overflow.X, b.overflow.Y, b.overflow.Width, b.overflow.Height},
		b.Margin[:], b.Border[:], b.Padding[:])
	for _, piece := range b.Fragments {
		f.words, f.lengths = f.words+"|"+piece.Text, append(f.lengths, piece.X, piece.Y, piece.Width, piece.Height, piece.Baseline)
	}
	if b.Kind >= Flex && b.Kind <= Table {
		f.lengths = append(f.lengths, b.last.first, b.last.last)
	}
	if b.grid != nil {
		for _, t := range slices.Concat(b.grid.tracks[:]...) {
			f.lengths = append(f.lengths, t.offset, t.base)
		}
	}
	facts = append(facts, f)
	for i, child := range unfolded(b) {
		facts = describeBox(facts, child, fmt.Sprint(path, "/", i))
	}
	return facts
}

// unfolded returns a box's children, with the rows of each fold in its place.
func unfolded(b *Box) (children []*Box) {
	for _, child := range b.Children {
		if child.fold == nil {
			children = append(children, child)
			continue
		}
		b.view.openFold(child.fold)
		children = append(children, child.Children...)
	}
	return children
}

// describeHits lists what is at some points, from front to back. It goes by the steps of painting.
func describeHits(v *View) (facts []fact) {
	for _, at := range [...][2]float64{{12.3, 12.3}, {50.3, 60.3}, {30.3, 190.3}} {
		words := fmt.Sprint("at ", at)
		for _, element := range v.ElementsAt(at[0], at[1]) {
			words += " " + element.LocalName()
		}
		facts = append(facts, fact{words: words})
	}
	return facts
}

// describe lists the box tree, and with styles also what is known of every node, shown or not.
func describe(doc *dom.Document, withStyles bool) []fact {
	v := Of(doc)
	facts := describeBox(nil, v.Root(), "")
	facts = append(facts, describeHits(v)...)
	for n := range doc.Node.ShadowIncluding() {
		words := fmt.Sprint(n.LocalName(), " ", v.BoxOf(n) != nil)
		if n.IsElement() && withStyles {
			words += fmt.Sprint(n.Style(), n.PseudoStyle(style.Before))
			for _, name := range [...]string{"color", "margin-top", "font-size", "--w"} {
				words += " " + v.ComputedValue(n, style.NoPseudo, name)
			}
		}
		facts = append(facts, fact{words: words})
	}
	return facts
}

func TestChangesGiveWhatAFreshLayoutDoes(t *testing.T) {
	onceFailed := []uint64{89, 819, 1329, 2544, 3265, 4350, 9155}
	for _, seed := range append(onceFailed, seedsToRun(*numSeeds)...) {
		kept, fresh := newChanger(seed), newChanger(seed)
		compareRuns(t, seed, 40, kept, fresh, func() {
			kept.change()
			fresh.change()
		})
	}
}

func seedsToRun(count uint64) (seeds []uint64) {
	for seed := range count {
		seeds = append(seeds, *firstSeed+seed)
	}
	return seeds
}

// compareRuns keeps one document up to date through a run of changes, with its tables folded. Its twin is styled and laid out afresh.
func compareRuns(t *testing.T, seed uint64, steps int, kept, fresh *changer, changeBoth func()) {
	usualLeast, usualRows := leastFolded, rowsPerFold
	defer func() { leastFolded, rowsPerFold = usualLeast, usualRows }()
	rowsPerFold = 3
	reader := rand.New(rand.NewPCG(seed, 2))
	for step := range steps {
		changeBoth()
		switch reader.IntN(5) {
		case 0:
			continue
		case 1: // only some styles are asked for
			all := kept.elements()
			Of(kept.doc).Style(all[reader.IntN(len(all))], style.NoPseudo)
			continue
		}
		withStyles := reader.IntN(4) == 0
		leastFolded = kept.leastRows
		got := describe(kept.doc, withStyles)
		leastFolded = usualLeast
		if fresh.doc.Node.Touch(); withStyles {
			Of(fresh.doc).Invalidate() // which also drops the values that like elements share
		}
		if difference := firstDifferences(got, describe(fresh.doc, withStyles)); difference != "" {
			t.Errorf("seed %d, step %d, after %v:\n%s", seed, step, kept.log[max(0, step-3):], difference)
			break
		}
	}
	for _, shared := range []any{noBody, noExtras, gridStart, *tableStart.rowMark} {
		if !reflect.ValueOf(shared).IsZero() {
			t.Fatalf("seed %d: what boxes share has been written: %+v", seed, shared)
		}
	}
}

func firstDifferences(got, want []fact) (text string) {
	for i := 0; i < min(len(got), len(want)) && len(text) < 1500; i++ {
		if !got[i].equals(want[i]) {
			text += fmt.Sprintf(" got %v\nwant %v\n", got[i], want[i])
		}
	}
	return text
}
