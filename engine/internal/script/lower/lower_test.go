package lower

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dop251/goja"
)

// A source map would put the error in another file.
func TestSourceMapCommentOpensNoFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.map")
	if err := os.WriteFile(path, []byte(`{"version":3,"sources":["read.js"],"names":[],"mappings":"AAAA,oBAAA"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	program, err := Script("a.js", "missing()\n//# sourceMappingURL=file://"+filepath.ToSlash(path))
	if err != nil {
		t.Fatal(err)
	}
	if _, err = goja.New().RunProgram(program.Program); err == nil || !strings.Contains(err.Error(), "a.js:1:") {
		t.Errorf("got %v, want an error in a.js", err)
	}
}

func TestPanicBecomesAnError(t *testing.T) {
	err := func() (err error) {
		defer catch(&err)
		newRewriter(nil).visitProgram()
		return nil
	}()
	if err == nil || !strings.HasPrefix(err.Error(), "h5i cannot compile") {
		t.Errorf("got %v", err)
	}
}

// Each case is run as it is, and as printed.
func TestPrintedTreeMeansTheSame(t *testing.T) {
	for _, text := range []string{
		`var a = 2; (a + 1) * (a - -a) ** (1, 2) + 1..toFixed(1) + typeof a + (a++ + ++a) + (a ??= 5) + (a >>>= 1)`,
		`var [a, , b = 2, ...c] = [1, , , 4, ,], {d, e: [f] = [6], ["g"]: g = 7, ...h} = {d: 5, i: 8}; JSON.stringify([a, b, c, d, f, g, h])`,
		`var o = {1: 1, "a b": 2, get c() { return 3 }, set c(v) {}, *d() { yield; yield* [4] }, ...{e: 5}}; [...o.d(), o.c, o[1], o.e] + ""`,
		`class A extends (0, Array) { static #a = 1; b; static { A.c = #a in A } static get d() { return A.#a }
		 constructor(...r) { super(...r); this.b = new.target.name } }
		 [A.c, A.d, new A(1, 2).b, new (function () { return A }())(3).length] + ""`,
		`var r = ""; a: for (var i = ("x" in {}) ? 1 : 0; ; i++) { switch (i) { case 0: continue a; default: break a } }
		 for (const k in {p: 1}) r += k; for (r of [r + 1]); do r += 2; while (0); with ({w: 3}) r += w
		 try { throw r } catch (e) { r = e + 4 } finally { r += 5 } if (0); else r + i`,
		"var n = null, f = (a = 1, ...b) => ({a}); `${n?.a.b}\\n${f?.()?.['a']}` + /[/]/g.source + (n?.a ?? 1) / 2",
	} {
		r := newRewriter(parse(source{"", text}, parseScript))
		r.origin = func(offset int) int { return offset } // so that no function is merely copied
		printed := r.print()
		want, err := goja.New().RunString(text)
		if err != nil {
			t.Fatal(text, err)
		}
		if got, err := goja.New().RunString(printed); err != nil || got.String() != want.String() {
			t.Errorf("%s\nwas printed as\n%s\n got %v, %v\nwant %v", text, printed, got, err, want)
		}
	}
}

func TestOldFormsOfParametersNeedNoExtraArray(t *testing.T) {
	allocations := func(function string) float64 {
		program, err := Script("", "(f => { for (let i = 0; i < 100; i++) f(1, 2) })("+function+")")
		if err != nil {
			t.Fatal(err)
		}
		vm := goja.New()
		return testing.AllocsPerRun(1, func() {
			if _, err := vm.RunProgram(program.Program); err != nil {
				t.Fatal(err)
			}
		})
	}
	for old, modern := range map[string]string{
		`function (a) { return arguments.length > 1 && arguments[1] !== undefined ? arguments[1] : 5 }`: `function (a, b = 5) { return b }`,

		`function () { for (var n = arguments.length, r = new Array(n), i = 0; i < n; i++) r[i] = arguments[i] }`: `function (...r) {}`,

		`function (a) { for (var n = arguments.length, r = new Array(n > 1 ? n - 1 : 0), i = 1; i < n; i++) r[i - 1] = arguments[i] }`: `function (a, ...r) {}`,
	} {
		if got, want := allocations(old), allocations(modern); got >= want+100 {
			t.Errorf("%s allocates %v times, and %s only %v", old, got, modern, want)
		}
	}
}

// BenchmarkBundles compiles real libraries. It needs npm ci --prefix e2e/apps.
func BenchmarkBundles(b *testing.B) {
	for _, name := range []string{
		"swagger-ui-dist/swagger-ui-bundle.js",
		"react-dom/cjs/react-dom-client.production.js",
		"vue/dist/vue.global.prod.js",
		"vue/dist/vue.esm-browser.prod.js",
		"jquery/dist/jquery.min.js",
	} {
		b.Run(filepath.Base(name), func(b *testing.B) {
			text, err := os.ReadFile("../../../../e2e/apps/node_modules/" + name)
			if err != nil {
				b.Skip(err)
			}
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if strings.Contains(name, ".esm-") {
					_, compile := ReadModule(name, string(text))
					_, err = compile()
				} else {
					_, err = Script(name, string(text))
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
