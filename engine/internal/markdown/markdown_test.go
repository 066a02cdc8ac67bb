package markdown

import (
	"strings"
	"testing"

	"h5i.dev/h5i/engine/internal/enginetest"
	"h5i.dev/h5i/engine/internal/forms"
	"h5i.dev/h5i/engine/internal/visible"
)

// expect reads ´ as a backtick and ORIGIN as the page's origin.
func expect(t *testing.T, html, want string) {
	t.Helper()
	spell := strings.NewReplacer("´", "`", "ORIGIN", enginetest.Origin).Replace
	if got := strings.TrimSuffix(Render(visible.Part{Root: enginetest.Parse(spell(html)).Node}), "\n"); got != spell(want) {
		t.Errorf("%s:\ngot  %q\nwant %q", html, got, spell(want))
	}
}

func TestBlocks(t *testing.T) {
	expect(t, "<h2>a<br><b>b</b> #</h2>c<hr><h1></h1>d<br>e<br><br>f", "## a b \\#\n\nc\n\n***\n\nd  \ne\n\nf")
	expect(t, "<div style='display:inline'>a</div><span>b</span><span style='display:block'>c</span><p hidden>d", "ab\n\nc")
	expect(t, "<ul><li>a<ol><li>b<li>c</ol><li><p>d<p>e<li></ul>f", "- a\n  1. b\n  2. c\n- d\n\n  e\n\nf")
	expect(t, "<ol start=9><li>a<li>b<ol start=3><li>c</ol></ol>", "9. a\n10. b\n\n    3. c")
	expect(t, "<ol reversed><li>a<li>b</ol>", "2. a\n1. b")
	expect(t, "<ul><li>a</li><ul><li>b</ul><li>c</ul>", "- a\n  - b\n- c")
	expect(t, "<ul><li><input type=checkbox checked>a<li><input type=checkbox> b<li>[x] c</ul>", "- [x] a\n- [ ] b\n- \\[x] c")
	expect(t, "<blockquote>a<blockquote>b</blockquote><pre>c\n\nd</pre></blockquote>", "> a\n>\n> > b\n>\n> ´´´\n> c\n>\n> d\n> ´´´")
	expect(t, "<dl><dt>a<dd>b<dt>c</dl>", "- **a**\n\n  b\n- **c**")
	expect(t, "<details open><summary>a</summary>b</details><details><summary>c</summary>d</details>", "**a**\n\nb\n\n**c**")
}

func TestCode(t *testing.T) {
	expect(t, "<pre><code class=language-go>a  *b\n\t<b>´´´</b>\n</code></pre>", "´´´´go\na  *b\n\t´´´\n´´´´")
	expect(t, "<pre data-lang='a b'><div>a</div><div>b<br>c</div></pre>", "´´´\na\nb\nc\n´´´")
	expect(t, "<pre>´\u202e´´</pre>", "´´´´\n´\u202e´´\n´´´´")
	expect(t, "<code>a <span>*b*</span></code> c <code>´</code>", "´a *b*´ c ´´ ´ ´´")
}

func TestInline(t *testing.T) {
	expect(t, "a<b> b </b><i>c</i><i>d</i> <s>e</s><b></b> <b><b>f</b></b>", "a **b** *cd* ~~e~~ **f**")
	expect(t, "<b><i>class</i> f(<i>*</i>) a<i>b</i></b>", `**_class_ f(_\*_) ab**`)
	expect(t, "<b>a:</b>b", "a:b")
	expect(t, "<b><p>a<p>b</b>", "**a**\n\n**b**")
	expect(t, "<a href='a b(c'>d]</a> <a href='javascript:f()'>e</a> <a href=/ title=f></a>", "[d\\]](ORIGIN/a%20b\\(c) e [f](ORIGIN/)")
	expect(t, "<a href=/><h2>a</h2>b</a>", "## [a](ORIGIN/)\n\nb")
	expect(t, "<a href=/><img src=a alt=b></a><img src=c><img src='data:,x' alt=d>", "[![b](ORIGIN/a)](ORIGIN/)![d]()")
	expect(t, "<img alt=a><img alt=b srcset='x 2x, y'><img alt=c src='data:,' data-src=z>", "![a]()![b](ORIGIN/x)![c](ORIGIN/z)")
	expect(t, "10<sup>2</sup> 2<sup><i>-1</i></sup> 11<sub>2</sub> 1<sup>st</sup> H<sub>2</sub>O", "10<sup>2</sup> 2<sup>*-1*</sup> 11<sub>2</sub> 1st H2O")
	expect(t, "a<input value=b><input type=password value=c>", "a b "+forms.Mask)
}

func TestTextStaysText(t *testing.T) {
	for _, same := range []string{"snake_case a * b [1] a < b AT&T ~5 C:\\dir #1 a|b 1.5 -1 (c)!", "#tag", "-1", "3.14"} {
		expect(t, same, same)
	}
	expect(t, "*a* _b_ ´c´ ~~d~~ [e](f) &lt;g> &amp;lt; \\*", `\*a\* \_b\_ \´c\´ \~\~d\~\~ [e]\(f) \<g> \&lt; \\\*`)
	expect(t, "# a<br>> b<br>- c<br>1. d<br>===", "\\# a  \n\\> b  \n\\- c  \n1\\. d  \n\\===")
	expect(t, "[a]: b", `\[a]: b`)
	expect(t, "[a]<span>\u202e</span>(b)", `[a]\(b)`)
	expect(t, "a!<a href=/>b</a>", `a\![b](ORIGIN/)`)
}

func TestTables(t *testing.T) {
	expect(t, "<table><caption>t</caption><tr><th>a<th>b|<tr><td><p>c<p>d<td><code>|</code></table>",
		"t\n\n| a | b\\| |\n| --- | --- |\n| c<br>d | ´\\|´ |")
	expect(t, "<table><tr><th colspan=2>a<th>b<tr><td rowspan=2>c<td>d<tr><td>e<td>f</table>",
		"| a |  | b |\n| --- | --- | --- |\n| c | d |  |\n|  | e | f |")
	expect(t, "<table><tr><td>a<td>b<tr><td>c<td>d</table>", "|  |  |\n| --- | --- |\n| a | b |\n| c | d |")
	expect(t, "<table><tr><td>a<td>b<tr><td><h1>c</h1><td>d</table>", "a b\n\n# c\n\nd")
	expect(t, "<table><tr><th>a<tr><td><table><tr><th>b<td>c</table></table>", "| a |\n| --- |\n| b c |")
	expect(t, "<div role=table><div role=row><p role=columnheader>a</p></div><div role=row><p role=cell>b</p></div></div>", "| a |\n| --- |\n| b |")
}

func TestCodeHoweverItIsBuilt(t *testing.T) {
	const want = "´´´\nif a:\n\n    b\n´´´"
	for _, html := range []string{
		"<pre><code style=display:grid><span data-line>if a:</span>\n<span data-line></span>\n<span data-line>    b</span></code></pre>",
		"<div style=display:flex><code style=white-space:pre>if a:\n\n    b</code></div>",
		"<code>if a:<br>\n<br>\n&nbsp;&nbsp;&nbsp;&nbsp;b</code>",
		"<div style='white-space:pre;font-family:Menlo,monospace'><div>if a:</div><br><div>    b</div></div>",
		"<pre><span class=linenos>1</span>if a:\n<span class=linenos>2</span>\n<span class=linenos>3</span>    b</pre>",
		"<style>i{user-select:none}</style><pre><i>9</i>if a:\n<i>10</i>\n<i>11</i>    b<button>Copy</button></pre>",
		"<style>.line{display:flex}</style><pre><code><span class=line><span class=ln>1</span><span>if a:\n</span></span>" +
			"<span class=line><span class=ln>2</span><span>\n</span></span><span class=line><span class=ln>3</span><span>    b</span></span></code></pre>",
		"<table><tr><td class=linenos><pre>1\n2\n3</pre></td> <td><div><pre>if a:\n\n    b</pre></div></table>",
		"<style>td{white-space:pre}</style><table><tr><td data-line-number=1></td><td>if a:<tr><td data-line-number=2></td><td>\n" +
			"<tr><td data-line-number=3></td><td>    b</table>",
		"<div><pre class=CodeMirror-line>if a:</pre><pre class=CodeMirror-line></pre><pre class=CodeMirror-line>    b</pre></div>",
	} {
		expect(t, html, want)
	}
	expect(t, "<pre><span style='display:inline-block;width:2em'>1</span>20 GOTO 10</pre>", "´´´\n1 20 GOTO 10\n´´´")
	expect(t, "<pre><span class=mi>1</span> a\n<span class=mi>2</span>px</pre>", "´´´\n1 a\n2px\n´´´")
	expect(t, "<pre class=line-numbers><code>1\n2</code></pre><p>a", "´´´\n1\n2\n´´´\n\na")
	expect(t, "<div style=white-space:pre-wrap>a\nb</div>", "a  \nb")
}

func TestRawTeXStaysAsWritten(t *testing.T) {
	for _, same := range []string{
		`$$ \sum_{k} w_{k} \, \{ z^* \} $$`, `so \(a_{1}^* \\ b_{2}\) and \[ x_{*} \]`, `if $a_{i}*b_{j}$ holds`,
		`\begin{align} a_{1} \\ b_{2} \end{align}`,
	} {
		expect(t, same, same)
	}
	expect(t, `$5 *or* $6`, `$5 \*or\* $6`)
	expect(t, `*a* $$<br>x_{1} \\<br>- y_{2}<br>$$`, "\\*a\\* $$  \nx_{1} \\\\   \n{}- y_{2}  \n$$")
	expect(t, `$$[a](http://b) &lt;img src=c> ´d´$$ \[e\](f)`, `$$[a] (http://b) < img src=c> 'd'$$ \[e\]\(f)`)
}

func TestLazyImages(t *testing.T) {
	for _, html := range []string{
		"<img alt=a data-original=/a.jpg>", "<img alt=a src=/blur.jpg data-src=/a.jpg>", "<img alt=a src=/img/spacer.gif data-echo=/a.jpg>",
		"<img alt=a src=/1x1.png data-lazy-srcset='/a.jpg 2x'>", "<picture><source data-srcset=/a.jpg><img alt=a></picture>",
		"<img alt=a src=data:,><noscript><img alt=a src=/a.jpg></noscript>", "<img alt=a src=/a.jpg data-lazy=true data-zoom=/b.jpg>",
	} {
		expect(t, html, "![a](ORIGIN/a.jpg)")
	}
}
