package layout

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/enginetest"
)

// listKind is a container that can go on from its steady children, and the declarations that bear on whether it may.
type listKind struct {
	style          string
	options, items []string
}

func alternatives(text string) []string { return strings.Split(text, "|") }

var (
	containerOptions = alternatives("height:150px|height:150px;overflow:auto|max-height:400px;overflow:auto|min-height:500px|height:100%|" +
		"width:300px|width:fit-content|width:50%|padding:3px 2%|direction:rtl|position:relative|flex:1|border:4px solid|float:left")
	alignOptions = alternatives("gap:3px|gap:2%|align-items:center|align-items:baseline|align-items:last baseline|align-items:end|" +
		"align-content:start|align-content:center|align-content:space-between|justify-content:center|justify-content:space-between|" +
		"justify-content:end")
	itemOptions = alternatives("|||height:30px|height:50%|width:70px|width:30%|min-width:0|min-height:0|max-height:12px|max-width:25px|" +
		"margin:3px|margin:-4px|padding:2px 3%|overflow:hidden|font-size:23px|position:relative;top:10%|aspect-ratio:2|display:flex|" +
		"display:flex;flex-direction:column|display:flex;flex-flow:column wrap|display:grid;row-gap:10%|border:1px solid|display:none")
	alignedItems = alternatives("position:absolute|margin:auto|margin-top:auto|margin-left:auto|align-self:baseline|align-self:last baseline|" +
		"align-self:center|order:1|float:left|display:contents")
	flexItems = slices.Concat(itemOptions, alignedItems, alternatives("flex:1|flex:none|flex:none|flex:0 1 40px|flex:0 0 10%|flex:.3 .3 auto|"+
		"flex:1 1 60px;max-width:50px;max-height:50px|flex:0 3 50px;min-width:9px;min-height:9px"))
	gridOptions = alternatives("grid-auto-rows:30px|grid-auto-rows:20px auto|grid-auto-rows:minmax(10px,auto)|grid-auto-rows:1fr|" +
		"grid-auto-rows:min-content|grid-template-rows:40px auto 9px|grid-template-rows:repeat(auto-fill,30px)|grid-auto-flow:dense|" +
		"grid-template-rows:10%|grid-auto-rows:fit-content(20px)")
	gridItems = slices.Concat(itemOptions, alignedItems, alternatives("grid-column:span 2|grid-column:span 2|grid-column:1/-1|grid-column:2|"+
		"grid-row:span 2|grid-row:span 3;height:100px|grid-row:2|grid-row:30|grid-column:span 5|grid-column:-6|"+
		"display:grid;grid-column:span 2;grid-template-columns:subgrid"))
	tableOptions = alternatives("border-collapse:collapse|border-collapse:collapse|border-collapse:collapse;border:6px solid|" +
		"table-layout:fixed;width:400px|border-spacing:5px|width:100%")
	cellItems = slices.Concat(itemOptions, alternatives("border:3px solid|border-top:7px solid|border-bottom:5px solid|border-left:9px solid|"+
		"border:hidden|vertical-align:baseline|vertical-align:bottom|visibility:collapse"))

	flexOptions = slices.Concat(containerOptions, alignOptions)
	listKinds   = []listKind{
		{"display:flex;flex-direction:column", append(alternatives("flex-direction:column-reverse|flex-wrap:wrap"), flexOptions...), flexItems},
		{"display:flex", append(alternatives("flex-direction:row-reverse|width:200px|display:-webkit-box"), flexOptions...), flexItems},
		{"display:flex;flex-wrap:wrap;max-width:200px", append(alternatives("flex-wrap:wrap-reverse"), flexOptions...), flexItems},
		{"display:grid;grid-template-columns:var(--columns)", slices.Concat(flexOptions, gridOptions), gridItems},
		{"display:table", slices.Concat(containerOptions, tableOptions, tableOptions), cellItems},
		{"display:table;border-collapse:collapse", slices.Concat(containerOptions, tableOptions), cellItems},
	}
	gridColumns = alternatives("none|1fr 1fr|auto 1fr|auto auto auto|50px 20%|repeat(auto-fit,minmax(300px,1fr))|min-content fit-content(60px)|" +
		"repeat(auto-fit,30px)")
	wrappers = alternatives("|display:flex|display:flex;align-items:baseline|display:flex;align-items:last baseline|display:flex;height:300px|" +
		"display:flex;flex-direction:column|display:flex;flex-direction:column;height:300px|display:grid|display:grid;grid-template-columns:auto 1fr|" +
		"display:inline-block|display:table-cell|position:relative;overflow:auto;height:200px")
	listRules = alternatives("||#list>:last-child{margin-bottom:6px;border-bottom:4px solid}|#list>:nth-child(odd){padding-top:2px}|" +
		"#list::after{content:'end'}|#list::before{content:'';position:absolute}|#list{white-space:pre-wrap}")
)

// listChanger makes changes to a long flexbox, grid or table, most of them near its end.
type listChanger struct {
	*changer
	kind      listKind
	usual     []string // the styles of most items
	neighbour *dom.Node
}

func newListChanger(seed uint64) *listChanger {
	c := &listChanger{changer: &changer{Rand: rand.New(rand.NewPCG(seed, 3))}, kind: listKinds[seed%uint64(len(listKinds))]}
	doctype := pick(c.changer, []string{"", "<!doctype html>", "<!doctype html>", "<!doctype html>"})
	rules := c.some(listRules, 1)
	if c.leastRows = leastFolded; c.IntN(3) == 0 {
		c.leastRows = 12
		// Folded rows do not stretch, so the table must be no higher than they make it.
		rules += "tr{height:200px} [style^='display:table;']{height:auto!important}"
	}
	c.doc = enginetest.Parse(doctype + "<style>" + rules + "</style><body style='--columns:" + pick(c.changer, gridColumns) + "'>")
	c.usual = []string{c.some(c.kind.items, c.IntN(3)), c.some(c.kind.items, c.IntN(2))}
	outer := c.doc.Body()
	for range c.IntN(4) {
		outer = c.add(outer, "div", c.some(wrappers, 1))
	}
	c.long = c.add(outer, "div", c.kind.style+";"+c.some(c.kind.options, c.IntN(5)))
	c.neighbour = c.add(outer, "div", "")
	c.neighbour.SetTextContent("beside")
	if c.isTable() && c.IntN(4) > 0 {
		c.addSections()
	}
	c.long.SetAttr("id", "list")
	for range leastResumed + c.IntN(8) {
		c.long.Append(c.item())
	}
	return c
}

func (c *listChanger) isTable() bool { return strings.HasPrefix(c.kind.style, "display:table") }

// some joins so many picks from a list.
func (c *listChanger) some(list []string, count int) string {
	picks := make([]string, count)
	for i := range picks {
		picks[i] = pick(c.changer, list)
	}
	return strings.Join(picks, ";")
}

func (c *listChanger) add(parent *dom.Node, tag, style string) *dom.Node {
	n := c.doc.NewElement(dom.HTML, tag, dom.Attr{Key: "style", Val: style})
	parent.Append(n)
	return n
}

// addSections gives the table some other parts, and a body that takes its place as the long run.
func (c *listChanger) addSections() {
	table := c.long
	for _, tag := range []string{"caption", "col", "thead", "tfoot", "tbody"} {
		if c.IntN(2) == 0 {
			continue
		}
		part := c.add(table, tag, c.some(alternatives("|width:90px|border:2px solid"), 1))
		for range c.IntN(3) {
			part.Append(c.item())
		}
	}
	c.long = c.add(table, "tbody", c.some(alternatives("|border:8px solid"), 1))
}

func (c *listChanger) itemStyle() string {
	if c.IntN(25) == 0 {
		return c.some(c.kind.items, 2)
	}
	return pick(c.changer, c.usual)
}

func (c *listChanger) item() *dom.Node {
	if !c.isTable() {
		return c.withContent(c.doc.NewElement(dom.HTML, "div"))
	}
	row := c.doc.NewElement(dom.HTML, "tr")
	if c.IntN(25) == 0 {
		row.SetAttr("style", c.some(cellItems, 1))
	}
	count := 2
	if c.IntN(20) == 0 {
		count = c.IntN(4)
	}
	for range count {
		cell := c.withContent(c.doc.NewElement(dom.HTML, "td"))
		if c.IntN(25) == 0 {
			cell.SetAttr(pick(c.changer, []string{"rowspan", "colspan"}), pick(c.changer, alternatives("2|2|2|3|0")))
		}
		row.Append(cell)
	}
	return row
}

func (c *listChanger) withContent(n *dom.Node) *dom.Node {
	n.SetAttr("style", c.itemStyle())
	n.Append(c.doc.NewText(pick(c.changer, alternatives("a|word|two words"))))
	if c.IntN(20) == 0 {
		c.add(n, "div", c.some(alternatives("height:50%|flex:1|position:absolute;bottom:0|width:150px|height:100%;aspect-ratio:1|display:list-item"), 1)).
			SetTextContent("inner")
	}
	return n
}

// change leaves the container long, and in the document.
func (c *listChanger) change() {
	children := slices.Collect(c.long.Children())
	n, kind := children[len(children)-1-c.IntN(min(len(children), 8))], c.IntN(32)
	if c.IntN(8) == 0 {
		n = pick(c.changer, children)
	}
	c.log = append(c.log, fmt.Sprint(kind, ":", slices.Index(children, n), "/", len(children)))
	if kind >= 28 && n.FirstChild.IsElement() {
		n = n.FirstChild
	}
	switch {
	case kind < 18:
		for range pick(c.changer, []int{1, 1, 1, 2, 7}) {
			c.long.Append(c.item())
		}
	case kind < 20:
		c.long.InsertBefore(c.item(), n)
	case kind < 23 && len(children) > 1:
		n.Remove()
	case kind == 23:
		c.long.Append(c.doc.NewText(pick(c.changer, randomText)))
	case kind == 24:
		c.neighbour.SetAttr("style", c.some(alternatives("|height:900px|width:333px|height:2000px"), 1))
	case kind == 25:
		pick(c.changer, c.elements()).Append(c.item())
	case kind == 26:
		c.setAttribute(pick(c.changer, c.elements()))
	case !n.IsElement():
	case kind < 30:
		n.SetAttr("style", c.some(c.kind.items, 1))
	default:
		n.SetTextContent(pick(c.changer, randomText))
	}
}

func TestChangesToLongListsGiveWhatAFreshLayoutDoes(t *testing.T) {
	for _, seed := range seedsToRun(3 * *numSeeds) {
		kept, fresh := newListChanger(seed), newListChanger(seed)
		compareRuns(t, seed, 16, kept.changer, fresh.changer, func() {
			kept.change()
			fresh.change()
		})
	}
}

// Each case ends a long list with something that has a bearing on the items before it, and then takes that away.
func TestLastItemThatMovesTheOthers(t *testing.T) {
	const column, grid = "display:flex;flex-direction:column;", "display:grid;grid-template-columns:auto auto;"
	const table, row = "display:table;border-collapse:collapse;", "display:table-row"
	for _, c := range []struct{ list, item, last string }{
		{column + "height:900px", "flex:none", "flex-grow:.5"},
		{column + "height:900px", "margin-top:auto", "height:900px;flex:none"},
		{column + "height:900px", "height:25px", "height:400px"},
		{column + "height:100px", "height:25px", "margin-top:-500px"},
		{column + "height:100px;justify-content:center", "", ""},
		{column + "width:fit-content", "", "width:300px"},
		{column, "", "order:-1"},
		{"display:flex", "", "height:90px"},
		{"display:flex;align-items:baseline;height:90px", "", "font-size:40px"},
		{"display:flex;flex-wrap:wrap;width:200px;height:400px", "", "width:200px"},
		{grid, "", "width:1000px"},
		{grid, "", "grid-row:1"},
		{grid, "", "grid-column:4"},
		{grid, "", "display:grid;grid-template-columns:subgrid;min-width:1000px"},
		{grid + "height:300px", "overflow:hidden", "height:200px"},
		{grid + "height:100px;align-content:end", "", "height:200px"},
		{grid + "grid-auto-rows:1fr", "", "height:50px"},
		{grid + "grid-auto-flow:dense;grid-template-columns:9px 9px 9px", "grid-column:span 2", ""},
		{grid + "row-gap:1%", "", "height:200px"},
		{"display:grid;width:fit-content;grid-template-columns:repeat(auto-fit,50px)", "", "width:20px"},
		{table, row, row + ";font-size:40px"},
		{table + "height:900px", row, row + ";height:900px"},
		{table, row, "display:table-header-group"},
	} {
		item := func(style string) string { return "<div style='" + style + "'>word</div>" }
		html := "<div id=list style='" + c.list + "'>" + strings.Repeat(item(c.item), 24) + "</div>" + item(c.last)
		kept, _ := page(html)
		fresh, _ := page(html)
		for step := range 5 {
			for _, doc := range []*dom.Document{kept.doc, fresh.doc} {
				switch list := doc.Node.ElementByID("list"); step {
				case 3:
					list.Append(doc.Body().LastChild)
				case 4:
					list.LastChild.Remove()
				default:
					list.Append(list.FirstChild.Clone(doc, true))
				}
			}
			fresh.Invalidate()
			if difference := firstDifferences(describe(kept.doc, false), describe(fresh.doc, false)); difference != "" {
				t.Errorf("%+v, step %d:\n%s", c, step, difference)
			}
		}
	}
}

// A box that is moved behind layout's back stays there for as long as nothing lays it out.
func TestAppendingLeavesTheLeadingItemsAlone(t *testing.T) {
	const item, row = "<div>two words</div>", "<tr><td>two<td>words</tr>"
	lists := map[string]string{
		"column":    "<div id=list style='display:flex;flex-direction:column'>" + strings.Repeat(item, 40) + "</div>",
		"scroller":  "<div id=list style='display:flex;flex-direction:column;height:90px;overflow:auto'>" + strings.Repeat(item, 40) + "</div>",
		"line":      "<div id=list style='display:flex;width:200px'>" + strings.Repeat(item, 40) + "</div>",
		"wrapping":  "<div id=list style='display:flex;flex-wrap:wrap;width:200px'>" + strings.Repeat(item, 40) + "</div>",
		"grid":      "<div id=list style='display:grid;grid-template-columns:auto 1fr'>" + strings.Repeat(item, 40) + "</div>",
		"table":     "<table><tbody id=list>" + strings.Repeat(row, 40) + "</table>",
		"collapsed": "<table border style='border-collapse:collapse'><tbody id=list>" + strings.Repeat(row, 40) + "<tfoot>" + row + "</table>",
	}
	for name, html := range lists {
		for _, outer := range []string{"block", "flex", "flex;flex-direction:column", "grid"} {
			v, byID := page("<div style='display:" + outer + "'>" + html + "</div>")
			list := byID("list")
			grow := func() {
				list.Append(list.FirstChild.Clone(v.doc, true))
				v.Root()
			}
			grow()
			grow()
			const mark = -77
			v.BoxOf(list.FirstChild).X = mark
			for range 10 {
				grow()
			}
			if v.BoxOf(list.FirstChild).X != mark {
				t.Errorf("%s in display:%s: the first item was laid out again", name, outer)
			}
		}
	}
}

func TestTableThatGrowsLongIsFolded(t *testing.T) {
	v, byID := page("<table><tbody id=list><tr><td>a</table>")
	list := byID("list")
	for i := range leastFolded {
		if i%1000 == 0 {
			v.Root()
		}
		list.Append(list.FirstChild.Clone(v.doc, true))
	}
	if count := len(v.BoxOf(list).Children); count > leastFolded/10 {
		t.Errorf("%d rows have %d boxes", leastFolded+1, count)
	}
}
