package script

import (
	_ "embed"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/script/lower"
)

// This file joins package lower to a realm: it runs what lower has compiled, and has what rewritten code calls.

// compiledScript waits for source that is being compiled, perhaps on another core.
type compiledScript func() (*lower.Program, error)

func compileClassic(url, source string) compiledScript {
	return sync.OnceValues(func() (*lower.Program, error) { return lower.Script(url, source) })
}

// compilers has a place for each core. With all of a page's files at once, the first would
// be ready no sooner than the last, and every syntax tree would be in memory together.
var compilers = sync.OnceValue(func() chan struct{} { return make(chan struct{}, runtime.GOMAXPROCS(0)) })

// inBackground queues work, and returns a function that waits for its result, or does it if it has not been started.
func inBackground[T any](work func() (T, error)) func() (T, error) {
	once := sync.OnceValues(work)
	go func() {
		compilers() <- struct{}{}
		defer func() { <-compilers() }()
		_, _ = once()
	}()
	return once
}

// execute runs a program from within script, or throws why there is none.
func (r *realm) execute(program *lower.Program, err error) Value {
	r.prepareFor(program, err)
	return must(r.vm.RunProgram(program.Program))
}

func (r *realm) prepareFor(program *lower.Program, err error) {
	if err != nil {
		panic(r.syntaxError(err))
	}
	if program.ReadsLastMatch {
		r.call(r.regExpSupport().Get("keepLastMatch"), nil)
	}
}

func (r *realm) syntaxError(err error) *goja.Object {
	return r.construct("SyntaxError", str(err.Error()))
}

// runScript runs a whole script, and reports what goes wrong.
func (r *realm) runScript(script compiledScript) {
	program, err := script() // waiting for it is not the script's own time
	r.run(func() {
		if err != nil {
			r.reportSyntaxError(err)
		} else {
			r.execute(program, nil)
		}
	})
}

func (r *realm) reportSyntaxError(err error) {
	r.engine.uncaught++
	r.reportError(r.syntaxError(err), placeOfSyntaxError(err))
}

func placeOfSyntaxError(err error) place {
	if refusal, ok := errors.AsType[*lower.SyntaxError](err); ok {
		return place{refusal.Filename, refusal.Line, refusal.Column}
	}
	return place{}
}

func (r *realm) evaluate(url, source string) Value { return r.execute(lower.Script(url, source)) }

// sourceText writes unpaired surrogates as escapes, since UTF-8 has no room for them.
func sourceText(value Value) string {
	text := value.String()
	units, isString := value.(goja.String)
	if !isString || !strings.ContainsRune(text, '\uFFFD') {
		return text
	}
	var escaped strings.Builder
	i := 0
	for _, c := range text {
		if unit := units.CharAt(i); c == '\uFFFD' && unit != '\uFFFD' {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		} else {
			escaped.WriteRune(c)
		}
		i += utf16.RuneLen(c)
	}
	return escaped.String()
}

// makeFunction is for the constructor Function and its kin. It takes a keyword, the parameters and the body.
func (r *realm) makeFunction(_ Value, a args) Value {
	parts := lower.FunctionParts{Keyword: a.str(0), Name: "anonymous", Parameters: sourceText(a.at(1)), Body: sourceText(a.at(2))}
	return r.execute(lower.Function(parts))
}

// globalEval is the eval that pages see. See lower.DirectEval for how a direct call gets goja's own.
func (r *realm) globalEval() *goja.Object {
	return r.singleton("eval", func() *goja.Object {
		eval := r.function("eval", 0, func(_ Value, a args) Value { return r.evalIndirectly(a.at(0)) })
		r.describe(eval, "eval", 1)
		return eval
	})
}

func (r *realm) evalIndirectly(source Value) Value {
	if !goja.IsString(source) {
		return source
	}
	work, err := lower.IndirectEval(sourceText(source))
	if work.Program.Program != nil {
		return r.execute(&work.Program, nil)
	}
	r.prepareFor(&work.Program, err)
	return r.helper("eval", str(work.Text))
}

// evalText takes whether a call is of goja's eval, whether the caller is strict, and the argument.
func (r *realm) evalText(_ Value, a args) Value {
	if !a.bool(0) || !goja.IsString(a.at(2)) {
		return a.at(2)
	}
	work, err := lower.DirectEval(sourceText(a.at(2)), a.bool(1))
	r.prepareFor(&work.Program, err)
	return str(work.Text)
}

// swapEval leaves the global alone if the page has put a function of its own there.
func (r *realm) swapEval(from, to Value) {
	if global := r.vm.GlobalObject(); global.Get("eval") == from {
		ignore(global.Set("eval", to))
	}
}

// withLength takes a function, its length, and perhaps its name.
func withLength(_ Value, a args) Value {
	function := a[0].(*goja.Object)
	ignore(function.DefineDataProperty("length", a[1], goja.FLAG_NOT_SET, goja.FLAG_NOT_SET, goja.FLAG_NOT_SET))
	if a.has(2) {
		ignore(function.DefineDataProperty("name", a[2], goja.FLAG_NOT_SET, goja.FLAG_NOT_SET, goja.FLAG_NOT_SET))
	}
	return function
}

//go:embed js/async_generator.js
var asyncGeneratorSource string

// newHooks makes the object that lower.Hooks names.
func (r *realm) newHooks() Value {
	native := func(body func(this Value, a args) Value) Value { return r.function("", 0, body) }
	ownEval := r.original.Get("eval")
	hooks := r.record(
		field{"import", native(r.importDynamically)},
		field{"RegExp", r.original.Get("RegExp")},
		field{"plainRegExp", native(r.plainRegExp)},
		field{"withLength", native(withLength)},
		field{"bind", r.original.Get("bind")},
		field{"templates", r.vm.CreateObject(nil)},
		field{"strings", native(func(_ Value, a args) Value { return a.at(0) })},
		field{"evalText", native(r.evalText)},
		field{"lendEval", native(func(Value, args) Value {
			r.swapEval(r.globalEval(), ownEval)
			return nil
		})},
		field{"reclaimEval", native(func(_ Value, a args) Value {
			r.swapEval(ownEval, r.globalEval())
			return boolean(a.at(0) == ownEval)
		})},
	)
	generators := native(func(Value, args) Value {
		library := r.library("generator", asyncGeneratorSource, r.original.Get("generatorPrototype"), r.original.Get("defineConstructor"))
		ignore(hooks.DefineDataProperty("generators", library, goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
		return library
	})
	ignore(hooks.DefineAccessorProperty("generators", generators, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return hooks
}
