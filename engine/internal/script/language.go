package script

import (
	_ "embed"
	"strconv"
	"strings"
	"unicode/utf8"
	"weak"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/script/intl"
	"h5i.dev/h5i/engine/internal/script/lower"
)

func (r *realm) languageSupport() Value {
	return r.record(
		field{"handleKey", handleKey},
		field{"checkDepth", r.function("", 0, func(_ Value, a args) Value { r.checkJSONDepth(a.str(0)); return nil })},
		field{"eval", r.globalEval()},
		field{"makeFunction", r.function("", 0, r.makeFunction)},
		field{"regExpSupport", r.function("", 0, func(Value, args) Value { return r.regExpSupport() })},
		field{"intl", r.function("", 0, func(Value, args) Value { return r.intl() })},
	)
}

func (r *realm) intl() *goja.Object {
	return r.singleton("intl", func() *goja.Object { return must(intl.New(r.vm, r.page.Config.Language, r.page.Config.TimeZone)) })
}

func (r *realm) checkJSONDepth(text string) {
	const maxDepth = 10000
	depth, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == ']' || c == '}':
			depth--
		case c == '[' || c == '{':
			if depth++; depth > maxDepth {
				r.throw("RangeError", "the JSON is nested more than %d deep", maxDepth)
			}
		}
	}
}

func (r *realm) parseJSON(text string) Value {
	r.checkJSONDepth(text)
	return r.helper("parse", str(text))
}

//go:embed js/regexp.js
var regExpSource string

// regExpSupport has the features that slow every match down, and so are added only for scripts that use them.
func (r *realm) regExpSupport() *goja.Object {
	findIndices := r.function("", 0, func(_ Value, a args) Value { return r.matchIndices(a) })
	return r.library("regexp", regExpSource, r.original.Get("OriginalRegExp"), r.original.Get("RegExp"), findIndices)
}

//go:embed js/weak.js
var weakCollectionsSource string

//go:embed js/disposable.js
var disposableSource string

type weakRef struct{ target weak.Pointer[goja.Object] }

func (r *realm) expectObject(v Value) *goja.Object {
	if !isObject(v) {
		r.throwType("the target must be an object")
	}
	return v.ToObject(r.vm)
}

func (r *realm) defineWeakRef(c class[*weakRef]) {
	c.constructor(1, func(a args) *weakRef { return &weakRef{weak.Make(r.expectObject(a.at(0)))} })
	c.method("deref", 0, func(ref *weakRef, _ args) Value {
		if target := ref.target.Value(); target != nil {
			return target
		}
		return undefined
	})
}

// finalizationRegistry never calls back, which the language allows.
type finalizationRegistry struct {
	tokens map[weak.Pointer[goja.Object]]bool
}

func (r *realm) defineFinalizationRegistry(c class[*finalizationRegistry]) {
	c.constructor(1, func(a args) *finalizationRegistry {
		r.callable(a.at(0))
		return &finalizationRegistry{map[weak.Pointer[goja.Object]]bool{}}
	})
	c.action("register", 1, func(registry *finalizationRegistry, a args) {
		if r.expectObject(a.at(0)); a.has(2) {
			registry.tokens[weak.Make(r.expectObject(a.at(2)))] = true
		}
	})
	c.method("unregister", 1, func(registry *finalizationRegistry, a args) Value {
		token := weak.Make(r.expectObject(a.at(0)))
		defer delete(registry.tokens, token)
		return boolean(registry.tokens[token])
	})
}

// matchIndices finds where the groups of a match are, which goja does not tell.
func (r *realm) matchIndices(a args) Value {
	options := regexp2.ECMAScript
	for flag, option := range map[string]regexp2.RegexOptions{"i": regexp2.IgnoreCase, "m": regexp2.Multiline, "s": regexp2.Singleline, "u": regexp2.Unicode} {
		if strings.Contains(a.str(1), flag) {
			options |= option
		}
	}
	pattern, err := regexp2.Compile(a.str(0), options)
	r.check(err)
	input, indices := []rune(a.str(2)), r.array()
	match, err := pattern.FindRunesMatchStartingAt(input, utf8.RuneCountInString(a.str(2)[:infra.Offset16(a.str(2), a.int(3))]))
	if r.check(err); match == nil {
		return indices
	}
	offset := func(runes int) Value { return integer(infra.Length16(string(input[:runes]))) }
	for i, group := range match.Groups() {
		pair := undefined
		if len(group.Captures) > 0 {
			pair = r.array(offset(group.RuneIndex), offset(group.RuneIndex+group.RuneLength))
		}
		put(indices, strconv.Itoa(i), pair)
		ignore(indices.DefineDataProperty(group.Name, pair, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_NOT_SET))
	}
	return indices
}

// defineLanguageGlobals defines what package lower makes scripts call, and what replaces a part of goja.
func (r *realm) defineLanguageGlobals() {
	for _, name := range [...]string{"WeakMap", "WeakSet"} {
		r.lazyGlobal(name, func() Value { return r.library("weak", weakCollectionsSource).Get(name) })
	}
	for _, name := range [...]string{"SuppressedError", "DisposableStack", "AsyncDisposableStack"} {
		r.lazyGlobal(name, func() Value { return r.library("disposable", disposableSource).Get(name) })
	}
	r.lazyGlobal(lower.Hooks, r.newHooks)
}
