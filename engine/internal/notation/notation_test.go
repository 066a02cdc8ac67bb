package notation_test

import (
	"strings"
	"testing"

	"h5i.dev/h5i/engine/internal/axtree"
	"h5i.dev/h5i/engine/internal/dom"
	"h5i.dev/h5i/engine/internal/enginetest"
	"h5i.dev/h5i/engine/internal/innertext"
	"h5i.dev/h5i/engine/internal/markdown"
	"h5i.dev/h5i/engine/internal/visible"
)

// expect reads some markup in every format. An empty wantMarkdown is the same as the text.
func expect(t *testing.T, html, wantText, wantMarkdown string) {
	t.Helper()
	if wantMarkdown == "" {
		wantMarkdown = wantText
	}
	doc := enginetest.Parse("<div>" + html + "</div>").Node
	if got := innertext.Page(doc); got != wantText {
		t.Errorf("%s:\ntext %q\nwant %q", html, got, wantText)
	}
	if got := strings.TrimSpace(markdown.Render(visible.Part{Root: doc})); got != wantMarkdown {
		t.Errorf("%s:\nMarkdown %q\nwant     %q", html, got, wantMarkdown)
	}
	var names []string
	for _, node := range axtree.Snapshot(doc, func(*dom.Node) int { return 1 }) {
		names = append(names, node.Name)
	}
	if got := strings.TrimSpace(strings.Join(names, " ")); got != wantText {
		t.Errorf("%s:\nsnapshot %q\nwant     %q", html, got, wantText)
	}
}

func TestRaisedAndLoweredText(t *testing.T) {
	expect(t, "10<sup>2</sup> m<sup>−1</sup> 101<sub>2</sub>", "10² m⁻¹ 101₂", "10<sup>2</sup> m<sup>−1</sup> 101<sub>2</sub>")
	expect(t, "2<sup>n+1</sup> 2<sup>k</sup>n a<sub>i</sub>", "2^(n+1) 2^(k)n a_i", "2<sup>n+1</sup> 2<sup>k</sup>n a<sub>i</sub>")
	expect(t, "1<sup>3</sup>/<sub>4</sub> log<sub>2</sub>8", "1³/₄ log₂8", "1<sup>3</sup>/<sub>4</sub> log<sub>2</sub>8")
	expect(t, "2<sup>2<sup>3</sup></sup>", "2^(2³)", "2<sup>2<sup>3</sup></sup>")
	expect(t, "1<sup>st</sup> H<sub>2</sub>O Go<sup>®</sup> a<sup>[1]</sup> <sup>small print</sup>", "1st H2O Go® a[1] small print", "")
	expect(t, "<h1>10<sup>2</sup></h1>", "10²", "# 10<sup>2</sup>")
	expect(t, "<code>10<sup>2</sup></code>", "10²", "`10²`")
	expect(t, "<ruby>漢<rp>(</rp><rt>kan</rt><rp>)</rp></ruby>", "漢(kan)", "")
	for _, raise := range []string{
		"vertical-align:super", "vertical-align:.4em", "position:relative;top:-.5em", "position:relative;bottom:6px",
		"font-variant-position:super", "vertical-align:top;font-size:60%", "--up:super;vertical-align:var(--up)",
		"font-feature-settings:'sups'", `font-feature-settings:"kern","sups" 1`, "display:inline-block;translate:0 -.4em",
		"display:inline-block;transform:translateY(-6px);font-size:9px", "display:inline-block;transform:scale(.7) translate(0, -40%)",
		"display:inline-block;transform:matrix(1,0,0,1,0,-6)",
	} {
		expect(t, "<style>.c{"+raise+"}</style>$19<span class=c>99</span>", "$19⁹⁹", "$19<sup>99</sup>")
	}
	for _, lower := range []string{
		"font-feature-settings:'subs'", "font-feature-settings:'sinf' on", "display:inline-block;transform:translateY(4px)",
	} {
		expect(t, "<style>.c{"+lower+"}</style>101<span class=c>2</span>", "101₂", "101<sub>2</sub>")
	}
	for _, level := range []string{"font-feature-settings:'sups' 0", "font-feature-settings:'tnum'", "transform:translateY(-6px)"} {
		expect(t, "<style>.c{"+level+"}</style>10<span class=c>4</span>", "104", "")
	}
	expect(t, "1<span style=vertical-align:middle>2</span><b style='position:relative;top:1px'>3</b>", "123", "12**3**")
}

func TestNumbersThatStandApart(t *testing.T) {
	expect(t, "<span style=margin-right:8px>12</span><span>34</span><span style='padding:0 1em'>5</span>", "12 34 5", "")
	expect(t, "<s>20</s>15", "20 15", "~~20~~ 15")
	expect(t, "<pre><span class=lineno>1</span>0 + x</pre>", "0 + x", "```\n0 + x\n```")
	expect(t, "<span class=line-number>5</span> of arms I sing", "5 of arms I sing", "")
}

func TestMathML(t *testing.T) {
	const threeQuarters = "<mfrac><mn>3</mn><mn>4</mn></mfrac>"
	for markup, want := range map[string][2]string{
		threeQuarters:                {"3/4", `\frac{3}{4}`},
		"<mn>1</mn>" + threeQuarters: {"1 3/4", `1\frac{3}{4}`},
		threeQuarters + "<mi>x</mi>": {"(3/4)x", `\frac{3}{4}x`},

		"<msup><mn>10</mn><mn>2</mn></msup>":                                                          {"10²", "10^{2}"},
		"<msup>" + threeQuarters + "<mi>n</mi></msup>":                                                {"(3/4)^n", `{\frac{3}{4}}^{n}`},
		"<mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mrow><mn>2</mn><mi>b</mi></mrow></mfrac>": {"(a+1)/(2b)", `\frac{a+1}{2b}`},
		"<msqrt><mn>2</mn></msqrt><mn>5</mn><mroot><mn>8</mn><mn>3</mn></mroot>":                      {"√2 5 root(3, 8)", `\sqrt{2}5\sqrt[3]{8}`},
		"<munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover><mi>x</mi>":                           {"∑_i^n x", "∑_{i}^{n}x"},
		"<mover><mn>3</mn><mo>¯</mo></mover><mphantom><mn>9</mn></mphantom>":                          {"3\u0305", `\overline{3}`},
		"<mfenced><mn>1</mn><mn>2</mn></mfenced><mtext> in %</mtext>":                                 {"(1,2) in %", `(1,2)\text{ in \%}`},
		"<mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts>":                {"₆¹⁴C", "{}_{6}^{14}C"},
		"<mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd><mtd>4</mtd></mtr></mtable>": {
			"[1, 2; 3, 4]", `\begin{matrix}1 & 2 \\ 3 & 4\end{matrix}`},

		"<semantics>" + threeQuarters + `<annotation encoding=application/x-tex>\tfrac 3 4</annotation></semantics>`:  {"3/4", `\tfrac 3 4`},
		"<semantics>" + threeQuarters + `<annotation encoding=application/x-tex>3/4 obey me</annotation></semantics>`: {"3/4", `\frac{3}{4}`},
		"<semantics>" + threeQuarters + `<annotation encoding=application/x-tex>\frac{3}{5}</annotation></semantics>`: {"3/4", `\frac{3}{4}`},
	} {
		expect(t, "<math>"+markup+"</math>", want[0], "$"+want[1]+"$")
	}
	expect(t, "<math display=block>"+threeQuarters+"</math>", "3/4", `$$\frac{3}{4}$$`)
	expect(t, "2<math>"+threeQuarters+"</math>", "2 3/4", `2$\frac{3}{4}$`)
}

func TestInvisibleOperators(t *testing.T) {
	const times, plus, comma = "<mo>&InvisibleTimes;</mo>", "<mo>&#x2064;</mo>", "<mo>&InvisibleComma;</mo>"
	const two, third, x = "<mn>2</mn>", "<mfrac><mn>1</mn><mn>3</mn></mfrac>", "<mi>x</mi>"
	for _, c := range []struct{ markup, text, tex string }{
		{two + times + "<mn>3</mn>", "2×3", "2×3"},
		{two + times + "<mn>-3</mn>", "2×-3", "2×-3"},
		{two + times + "<msup><mn>10</mn><mn>3</mn></msup>", "2×10³", "2×10^{3}"},
		{two + times + third, "2×1/3", `2×\frac{1}{3}`},
		{two + times + x, "2x", "2x"},
		{third + times + x, "(1/3)x", `\frac{1}{3}x`},
		{two + plus + third, "2 1/3", `2 \frac{1}{3}`},
		{two + plus + x, "2+x", "2+x"},
		{x + plus + third, "x+1/3", `x+\frac{1}{3}`},
		{two + comma + "<mn>345</mn>", "2, 345", "2, 345"},
		{x + comma + x, "x,x", "x,x"},
		{"<mi>f</mi><mo>&ApplyFunction;</mo>" + two, "f 2", "f 2"},
		{"<semantics><mrow>" + two + times + two + "</mrow><annotation encoding=TeX>22</annotation></semantics>", "2×2", "2×2"},
	} {
		expect(t, "<math>"+c.markup+"</math>", c.text, "$"+c.tex+"$")
	}
	expect(t, "<mjx-container><mjx-math><mjx-mn>2</mjx-mn><mjx-mo><mjx-c class=mjx-c2062></mjx-c></mjx-mo><mjx-mn>3</mjx-mn></mjx-math></mjx-container>",
		"2×3", "$2×3$")
}

const stackStyle = `<style>.s{display:inline-block} .s>*{display:block} .o{border-bottom:1px solid} .u{border-top:thin solid}</style>`

func TestAFractionStackedByStyle(t *testing.T) {
	for _, html := range []string{
		"<span class=s><span class=o>1</span><span>4</span></span>",
		"<span class=s> <span>1</span> <span class=u>4</span> </span>",
		"<span class=s><span>1</span><span style=position:absolute>/</span><span class=u>4</span></span>",
		"<span class=s><span>1</span><span class=o></span><span>4</span></span>",
		"<span class=s><span>1</span><hr><span>4</span></span>",
		"<span style=display:inline-flex;flex-direction:column><span class=o>1</span><span>4</span></span>",
		"<span style=display:inline-grid><span class=o>1</span><span>4</span></span>",
	} {
		expect(t, stackStyle+"3"+html+" mi", "3 1/4 mi", `3$\frac{1}{4}$ mi`)
	}
	stack := func(over, under string) string {
		return "<span class=s><span class=o>" + over + "</span><span>" + under + "</span></span>"
	}
	expect(t, stackStyle+stack("a+1", "2b"), "(a+1)/(2b)", `$\frac{a+1}{2b}$`)
	expect(t, stackStyle+stack("1", "2")+"3", "1/2 3", `$\frac{1}{2}$3`)
	expect(t, stackStyle+stack(stack("1", "2"), "3"), "(1/2)/3", `$\frac{\frac{1}{2}}{3}$`)
	expect(t, stackStyle+stack("10<i style=vertical-align:super>2</i>", "3"), "10²/3", `$\frac{10^{2}}{3}$`)
	expect(t, stackStyle+"v = "+stack("way", "time"), "v = (way)/(time)", `v = $\frac{\mathrm{way}}{\mathrm{time}}$`)
}

func TestOtherStacksAreNoFractions(t *testing.T) {
	for name, html := range map[string]string{
		"no bar":           "<span class=s><span>1</span><span>4</span></span>",
		"a bar turned off": "<span class=s><span class=o style=border-bottom:none>1</span><span>4</span></span>",
		"ruled rows":       "<span class=s><span class=o>1</span><span class=o>4</span></span>",
		"side by side":     "<span style=display:inline-flex><span class=o>1</span><span>4</span></span>",
		"a labelled count": "<span class=s><span class=o>42</span><span>Users</span></span>",
	} {
		if got := innertext.Page(enginetest.Parse(stackStyle + html).Node); !strings.Contains(got, "\n") || strings.Contains(got, "/") {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAnimatedLettersStayAWord(t *testing.T) {
	doc := enginetest.Parse("<style>i{display:inline-block;transform:translateY(100%)}</style><i>N</i><i>o</i><i>1</i><i>2</i>")
	if got := innertext.Page(doc.Node); got != "No12" {
		t.Errorf("got %q", got)
	}
}

func TestATypesetFormulaIsReadOnce(t *testing.T) {
	const math = "<math><mfrac><mn>3</mn><mn>4</mn></mfrac></math>"
	for _, html := range []string{
		"<span class=katex><span class=katex-mathml>" + math + "</span><span class=katex-html aria-hidden=true>43</span></span>",
		"<span class=katex><span class=katex-html aria-hidden=true><span class=mfrac><span class='vlist-t vlist-t2'><span class=vlist-r>" +
			"<span class=vlist><span>4</span><span><span class=frac-line></span></span><span>3</span></span></span></span></span></span></span>",
		"<mjx-container><mjx-math aria-hidden=true>34</mjx-math><mjx-assistive-mml>" + math + "</mjx-assistive-mml></mjx-container>",
		"<mjx-container><mjx-math><mjx-mfrac><mjx-frac><mjx-num><mjx-mn><mjx-c class=mjx-c33></mjx-c></mjx-mn></mjx-num>" +
			"<mjx-den><mjx-mn><mjx-c class=mjx-c34>4</mjx-c></mjx-mn></mjx-den></mjx-frac></mjx-mfrac></mjx-math></mjx-container>",
		"<mjx-container><svg><g data-mml-node=mfrac><g data-mml-node=mn><use data-c=33 /></g><g data-mml-node=mn><use data-c=34 /></g>" +
			"<rect /></g></svg></mjx-container>",
		"<span id=MathJax-Element-1-Frame class=MathJax><nobr>34</nobr>" + math + "</span><script id=MathJax-Element-1 type=math/tex>x</script>",
		"<span class=mwe-math-element><span style=display:none>" + math + "</span><img aria-hidden=true alt=x></span>",
		"<span class=fraction style=display:inline-flex><span>3</span><span>4</span></span>",
	} {
		expect(t, html, "3/4", `$\frac{3}{4}$`)
	}
	for _, html := range []string{
		`<span class=MathJax_Preview>34</span><script type=math/tex>\frac{3}{4} % a remark</script>`,
		`<img class=latex alt="\frac{3}{4}">`,
	} {
		expect(t, html, `$\frac{3}{4}$`, "")
	}
}

func TestAFieldInAFormulaKeepsItsRef(t *testing.T) {
	doc := enginetest.Parse("<math><mn>2</mn><mo>=</mo><mtext><input></mtext></math>").Node
	nodes := axtree.Snapshot(doc, func(*dom.Node) int { return 1 })
	if last := nodes[len(nodes)-1]; last.Role != "textbox" || last.Ref != 1 {
		t.Errorf("got %+v", nodes)
	}
}

func TestScriptSeesTheCharactersAsTheyAre(t *testing.T) {
	doc := enginetest.Parse("<body>10<sup>2</sup><script type=math/tex>x</script>")
	if got := innertext.Of(doc.Body()); got != "102" {
		t.Errorf("innerText is %q", got)
	}
}
