package engine_test

import (
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

// wayIn is one of the ways in which source reaches the engine. In page, CODE stands for the source, STRING for it
// as a string, ATTRIBUTE and URL for it escaped. /code.js has it too. The source passes its result to report.
type wayIn struct {
	name, page string
	isStrict   bool
}

const (
	defineReport = `<script>var report, result = new Promise(resolve => report = resolve)</script>`
	hearWorker   = `.onmessage = event => report(event.data)</script>`
)

var waysIn = []wayIn{
	{name: "file", page: `<script src=/code.js></script>`},
	{name: "inline", page: `<script>CODE</script>`},
	{name: "direct eval", page: `<script>(function () { eval(STRING) })()</script>`},
	{name: "indirect eval", page: `<script>[STRING].forEach(window.eval)</script>`},
	{name: "eval within eval", page: `<script>eval("eval(" + JSON.stringify(STRING) + ")")</script>`},
	{name: "Function", page: `<script>new Function(STRING)()</script>`},
	{name: "AsyncFunction", page: `<script>(async () => {}).constructor(STRING)()</script>`},
	{name: "GeneratorFunction", page: `<script>(function* () {}).constructor(STRING)().next()</script>`},
	{name: "AsyncGeneratorFunction", page: `<script>(async function* () {}).constructor(STRING)().next()</script>`},
	{name: "timer", page: `<script>setTimeout(STRING)</script>`},
	{name: "handler", page: `<body onload="ATTRIBUTE">`},
	{name: "javascript URL", page: `<a href="javascript:URL"></a><script>document.links[0].click()</script>`},
	{name: "worker", page: `<script>new Worker("/worker.js")` + hearWorker},
	{name: "importScripts", page: `<script>new Worker("/importer.js")` + hearWorker},
	{name: "module", page: `<script type=module src=/code.js></script>`, isStrict: true},
	{name: "eval verb"},
}

// run returns what the code reported, as JSON.
func (way wayIn) run(code string) (string, error) {
	quoted, _ := json.Marshal(code)
	fill := strings.NewReplacer("CODE", code, "STRING", string(quoted), "ATTRIBUTE", html.EscapeString(code), "URL", url.PathEscape(code))
	page := open(defineReport+fill.Replace(way.page), true, map[string]string{
		"/code.js":     code,
		"/worker.js":   "var report = value => postMessage(value);" + code,
		"/importer.js": "var report = value => postMessage(value); importScripts('/code.js')",
		"/other.js":    "export default 7",
	})
	if way.page == "" {
		if _, err := page.Eval(code); err != nil {
			return "", err
		}
	}
	got, err := page.Eval("result")
	if err != nil {
		err = fmt.Errorf("%w; the console has %v", err, page.Console(false))
	}
	return got, err
}

// TestLanguageIsTheSameByEveryWayIn runs each case of testdata/language.txtar in each way.
func TestLanguageIsTheSameByEveryWayIn(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/language.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			body, want, _ := strings.Cut(strings.TrimSpace(string(file.Data)), "\n⟶ ")
			code := "(async () => {" + body + "\n})().then(report, error => report(`${error}`)); void 0"
			for _, way := range waysIn {
				if way.isStrict && strings.HasPrefix(file.Name, "sloppy") {
					continue
				}
				if got, err := way.run(code); err != nil || got != want {
					t.Errorf("by %s\n got %s, %v\nwant %s", way.name, got, err, want)
				}
			}
		})
	}
}

func TestErrorsHaveThePagesPlace(t *testing.T) {
	lines := strings.Repeat("\n", 11)
	for _, c := range []struct{ name, kind, code, want string }{
		{"plain", "", "\n" + lines + "  missing", ":13:3"},
		{"rewritten tree", "", "{ function f() {} } async function* g() {}\n" + lines + "  missing?.(...[])", ":13:3"},
		{"masked import", "", "() => import('x')\n" + lines + "  missing", ":13:3"},
		{"through esbuild", "", "{ using a = null }\n" + lines + "  missing", ":13:3"},
		{"syntax error", "", "\n" + lines + "  )", ":13:3"},
		{"early error", "", "let a\n" + lines + "let a", ":13:5"},
		{"module's first line", "module", "export default 1; missing", ":1:19"},
		{"module", "module", "import {\n} from '/other.js'; await 1" + lines + "  missing", ":13:3"},
		{"module through esbuild", "module", "export let b; using a = null\n" + lines + "  missing", ":13:3"},
		{"module's syntax error", "module", "export let b\n" + lines + "  )", ":13:3"},
	} {
		page := open(`<script type="`+c.kind+`" src=/code.js></script>`, true, map[string]string{"/code.js": c.code, "/other.js": ""})
		if logged := page.Console(false); len(logged) != 1 || logged[0].Source != "http://localhost/code.js"+c.want {
			t.Errorf("%s: the console has %v, want one error at %s", c.name, logged, c.want)
		}
	}
}

// goja panics when a generator runs in another runtime than its own.
func TestPanicInGojaIsToldPlainlyAndKeepsThePage(t *testing.T) {
	page := open("<iframe></iframe>", true, nil)
	_, err := page.Eval(`frames[0].eval("[function* () {}]")[0]()`)
	told := fmt.Sprint(err, page.End().Notes)
	if err == nil || !strings.Contains(err.Error(), "a fault in h5i") || strings.Contains(told, "runtime error") {
		t.Error(told)
	}
	page.Begin(time.Minute)
	if got, err := page.Eval("1 + 1"); got != "2" {
		t.Error(got, err)
	}
}

// TestModules imports /a.js from each set of files, and compares its default export or its error's name.
func TestModules(t *testing.T) {
	for _, c := range []struct{ name, a, b, c, want string }{
		{name: "imports are live, and hidden by local names",
			a: `import {n, up} from "/b.js"; up(); const f = n => ({n}); try { throw 5 } catch (n) { var k = n }
				export default [{n}, f(9), k, (function n() { return typeof n })(), eval("n")]`,
			b: `export let n = 1; export function up() { n++ }`, want: `[{"n":2},{"n":9},5,"function",2]`},
		{name: "an imported function has no this",
			a: `import f from "/b.js"; export default [f(), f?.(), f.name, "" + f]`,
			b: `export default function () { return typeof this }(1)`, want: `["undefined","undefined","default","function () { return typeof this }"]`},
		{name: "an import cannot be assigned to",
			a: `import n from "/b.js"; ({n} = {n: 2})`, b: `export default 1`, want: `"TypeError"`},
		{name: "no promise job runs between modules",
			a: `import {log} from "/b.js"; export default [...log]`,
			b: `export const log = [1]; Promise.resolve().then(() => log.push(2))`, want: `[1]`},
		{name: "a module that awaits does not hold up its sibling",
			a: `import "/b.js"; import "/c.js"; export default self.log`,
			b: `self.log = []; for await (const n of [1]) log.push(n)`, c: `log.push(0)`, want: `[0,1]`},
		{name: "a name from two stars is ambiguous",
			a: `export * from "/b.js"; export * from "/c.js"; import {n} from "/a.js"`,
			b: `export let n`, c: `export let n`, want: `"SyntaxError"`},
		{name: "one binding from two stars is not ambiguous",
			a: `export * from "/b.js"; export * from "/c.js"; import {n} from "/a.js"; export default n`,
			b: `let m = 3; export {m, m as n}`, c: `import {m} from "/b.js"; export {m as n}`, want: `3`},
		{name: "an export must be declared", a: `export {n}`, want: `"SyntaxError"`},
		{name: "names may be strings and have escapes",
			a: `import {"a b" as \u0078} from "\x2fb.js"; export default x`, b: `let n = 3; export {n as "a b"}`, want: `3`},
		{name: "a regular expression that tokens take for a division",
			a: "label: {} /'/.test(1); import n from '/b.js'; export default n", b: `export default 3`, want: `3`},
	} {
		page := open("", true, map[string]string{"/a.js": c.a, "/b.js": c.b, "/c.js": c.c})
		if got, err := page.Eval(`import("/a.js").then(m => m.default, error => error.name)`); err != nil || got != c.want {
			t.Errorf("%s\n got %s, %v\nwant %s", c.name, got, err, c.want)
		}
	}
}

// BenchmarkFirstScript opens a page with one small script, which is mostly the cost of a new realm.
func BenchmarkFirstScript(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		open(`<script>document.title = "a,b".split(/,/)</script>`, true, nil)
	}
}

func TestABundlesRegExpsAreCompiledOnFirstUse(t *testing.T) {
	const code = `function make() { return /\/é+/g } function wrong() { return /(/ }`
	page := open("<script src=/code.js></script>", true, map[string]string{"/code.js": code + strings.Repeat(" ", 32<<10)})
	got, err := page.Eval(`var first = make(), failure; try { wrong() } catch (error) { failure = error.name }
		[first.exec("a/éé")[0], first.lastIndex, make().lastIndex, String(first), first instanceof RegExp, failure]`)
	if want := `["/éé",4,0,"/\\/é+/g",true,"SyntaxError"]`; got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
