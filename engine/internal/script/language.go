package script

import (
	_ "embed"
	"weak"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/script/intl"
	"h5i.dev/h5i/engine/internal/script/lower"
)

func (r *realm) languageSupport() Value {
	return r.record(
		field{"handleKey", handleKey},
		field{"parseJSON", r.function("parse", 0, r.parseJSONArguments)},
		field{"plainRegExp", r.function("", 0, r.plainRegExp)},
		field{"eval", r.globalEval()},
		field{"makeFunction", r.function("", 0, r.makeFunction)},
		field{"regExpSupport", r.function("", 0, func(Value, args) Value { return r.regExpSupport() })},
		field{"intl", r.function("", 0, func(Value, args) Value { return r.intl() })},
	)
}

func (r *realm) intl() *goja.Object {
	return r.singleton("intl", func() *goja.Object { return must(intl.New(r.vm, r.page.Config.Language, r.page.Config.TimeZone)) })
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
