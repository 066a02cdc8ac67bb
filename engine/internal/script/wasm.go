package script

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/infra"
	"h5i.dev/h5i/engine/internal/wasm"
)

// This file and the others named wasm_ are https://webassembly.github.io/spec/js-api/ and /web-api/.

//go:embed js/wasm.js
var wasmSource string

// assembly is a realm's WebAssembly.
type assembly struct {
	store     *wasm.Store
	objects   map[wasm.Extern]*goja.Object
	functions map[*goja.Object]*wasm.Function
	// held are the values that have become references. Nothing tells when a module drops one, so they stay.
	held    []Value
	heldAt  map[Value]uint64
	buffers map[*wasm.Memory]goja.ArrayBuffer
}

func (r *realm) assembly() *assembly {
	if r.wasm == nil {
		r.wasm = &assembly{
			store: wasm.NewStore(&r.engine.watchdog.brake), objects: map[wasm.Extern]*goja.Object{},
			functions: map[*goja.Object]*wasm.Function{}, heldAt: map[Value]uint64{}, buffers: map[*wasm.Memory]goja.ArrayBuffer{},
		}
	}
	return r.wasm
}

func (r *realm) newWebAssembly() Value {
	namespace := r.vm.NewObject()
	ignore(namespace.DefineDataPropertySymbol(goja.SymToStringTag, str("WebAssembly"), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	for name := range strings.FieldsSeq("Module Instance Memory Table Global Tag") {
		constructor := r.class("WebAssembly." + name).constructor
		r.describe(constructor, name, 1)
		ignore(namespace.DefineDataProperty(name, constructor, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
	for name := range strings.FieldsSeq("CompileError LinkError RuntimeError") {
		ignore(namespace.DefineDataProperty(name, r.wasmLibrary().Get(name), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
	put(namespace, "validate", r.function("validate", 1, func(_ Value, a args) Value {
		module, err := r.assembly().store.Compile(r.expectBytes(a.at(0)))
		if err == nil {
			module.Discard()
		}
		return boolean(err == nil)
	}))
	for name, start := range map[string]func(promise, args){
		"compile": r.compileBytes, "instantiate": r.instantiateEither,
		"compileStreaming": r.compileStreaming, "instantiateStreaming": r.instantiateStreaming,
	} {
		function := r.function(name, 0, func(_ Value, a args) Value {
			p := r.newPromise()
			p.attempt(func() { start(p, a.from(0)) })
			return p.value()
		})
		r.describe(function, name, 1)
		put(namespace, name, function)
	}
	return namespace
}

// attempt rejects with what some work throws.
func (p promise) attempt(work func()) {
	if thrown := p.r.vm.Try(work); thrown != nil {
		p.reject(thrown.Value())
	}
}

func (r *realm) wasmLibrary() *goja.Object { return r.library("wasm", wasmSource) }

// checkWasm throws a failure as the class that it names.
func (r *realm) checkWasm(err error) {
	failure, failed := errors.AsType[*wasm.Failure](err)
	if !failed {
		return
	}
	r.call(r.trampoline, nil) // if the watchdog was the cause, this ends the task in a way that script cannot catch
	if failure.Kind == wasm.TooLarge {
		r.throwWasmRange(failure.Message)
	}
	panic(must(r.vm.New(r.wasmLibrary().Get(string(failure.Kind)), str(failure.Message))))
}

func (r *realm) throwWasmRange(message string) { panic(r.construct("RangeError", str(message))) }

// compileLater compiles between tasks, so that it does not count against a script's time.
func (r *realm) compileLater(p promise, source []byte, then func(module *goja.Object)) {
	r.frame.Post(func() {
		module, err := r.assembly().store.Compile(source)
		r.run(func() {
			p.attempt(func() {
				r.checkWasm(err)
				then(r.wrap("WebAssembly.Module", module))
			})
		})
	})
}

func (r *realm) compileBytes(p promise, a args) {
	r.compileLater(p, bytes.Clone(r.expectBytes(a.at(0))), func(module *goja.Object) { p.resolve(module) })
}

func (r *realm) instantiateEither(p promise, a args) {
	r.requireImportObject(a.at(1))
	module, isModule := unwrap[*wasm.Module](a.at(0))
	if !isModule {
		r.compileLater(p, bytes.Clone(r.expectBytes(a.at(0))), r.resolveWithBoth(p, a.at(1)))
		return
	}
	imports := r.readImports(module, a.at(1))
	r.post(func() {
		p.settle(func() Value { return r.wrap("WebAssembly.Instance", r.instantiate(module, imports)) })
	})
}

func (r *realm) resolveWithBoth(p promise, importObject Value) func(*goja.Object) {
	return func(object *goja.Object) {
		module, _ := unwrap[*wasm.Module](object)
		instance := r.wrap("WebAssembly.Instance", r.instantiate(module, r.readImports(module, importObject)))
		p.resolve(r.record(field{"instance", instance}, field{"module", object}))
	}
}

func (r *realm) compileStreaming(p promise, a args) {
	r.compileResponse(p, a.at(0), func(module *goja.Object) { p.resolve(module) })
}

func (r *realm) instantiateStreaming(p promise, a args) {
	r.requireImportObject(a.at(1))
	r.compileResponse(p, a.at(0), r.resolveWithBoth(p, a.at(1)))
}

func (r *realm) compileResponse(p promise, source Value, then func(module *goja.Object)) {
	r.then(source, func(value Value) {
		p.attempt(func() {
			expect[*response](r, value, "Response")
			object := value.ToObject(r.vm)
			headers := object.Get("headers").ToObject(r.vm)
			if kind := r.call(headers.Get("get"), headers, str("content-type")); !infra.EqualFold(toString(kind), "application/wasm") {
				r.throwType("Incorrect response MIME type. Expected 'application/wasm'.")
			}
			if !object.Get("ok").ToBoolean() {
				r.throwType("HTTP status code is not ok")
			}
			r.then(r.call(object.Get("arrayBuffer"), object), func(buffer Value) {
				p.attempt(func() { r.compileLater(p, bytes.Clone(r.expectBytes(buffer)), then) })
			}, p.reject)
		})
	}, p.reject)
}

func (r *realm) compileNow(source []byte) *wasm.Module {
	module, err := r.assembly().store.Compile(bytes.Clone(source))
	r.checkWasm(err)
	return module
}

func (r *realm) defineWasmModule(c class[*wasm.Module]) {
	c.constructor(1, func(a args) *wasm.Module { return r.compileNow(r.expectBytes(a.at(0))) })
	moduleIn := func(a args) *wasm.Module { return expect[*wasm.Module](r, a.at(0), "WebAssembly.Module") }
	c.static("imports", 1, func(a args) Value {
		return arrayOf(r, moduleIn(a).Imports, func(i wasm.Import) Value {
			return r.record(field{"module", str(i.Module)}, field{"name", str(i.Name)}, field{"kind", str(i.Kind.String())})
		})
	})
	c.static("exports", 1, func(a args) Value {
		return arrayOf(r, moduleIn(a).Exports, func(e wasm.Export) Value {
			return r.record(field{"name", str(e.Name)}, field{"kind", str(e.Kind.String())})
		})
	})
	c.static("customSections", 2, func(a args) Value {
		var found []Value
		module, name := moduleIn(a), a.str(1)
		for _, section := range module.Custom {
			if section.Name == name {
				found = append(found, r.arrayBuffer(section.Data))
			}
		}
		return r.array(found...)
	})
}

type wasmInstance struct{ exports *goja.Object }

func (r *realm) defineWasmInstance(c class[*wasmInstance]) {
	c.constructor(1, func(a args) *wasmInstance {
		module := expect[*wasm.Module](r, a.at(0), "WebAssembly.Module")
		r.requireImportObject(a.at(1))
		return r.instantiate(module, r.readImports(module, a.at(1)))
	})
	c.attribute("exports", func(instance *wasmInstance) Value { return instance.exports }, nil)
}

func (r *realm) requireImportObject(value Value) {
	if !goja.IsUndefined(value) && !isObject(value) {
		r.throwType("the imports must be an object")
	}
}

func (r *realm) instantiate(module *wasm.Module, imports []wasm.Extern) *wasmInstance {
	instance, err := r.assembly().store.Instantiate(module, imports)
	r.checkWasm(err)
	exports := r.vm.CreateObject(nil)
	for _, export := range module.Exports {
		put(exports, export.Name, r.objectOfExtern(instance.Export(export)))
	}
	r.helper("freeze", exports)
	return &wasmInstance{exports}
}

func (r *realm) readImports(module *wasm.Module, importObject Value) (imports []wasm.Extern) {
	for _, wanted := range module.Imports {
		from := optionsOf(importObject).get(wanted.Module)
		if !isObject(from) {
			r.throwType("import %q: the module is not an object or a function", wanted.Module)
		}
		extern := r.externFor(wanted.ExternType, optionsOf(from).get(wanted.Name))
		if extern == nil {
			message := fmt.Sprintf("import %q %q: it is not a %s of the right kind", wanted.Module, wanted.Name, wanted.Kind)
			r.checkWasm(&wasm.Failure{Kind: wasm.Unlinkable, Message: message})
		}
		imports = append(imports, extern)
	}
	return imports
}

// externFor returns nil for a value that cannot be that import.
func (r *realm) externFor(wanted wasm.ExternType, value Value) wasm.Extern {
	object, _ := value.(*goja.Object)
	if extern, isExtern := unwrap[wasm.Extern](value); isExtern && wasm.KindOf(extern) == wanted.Kind {
		return extern
	}
	switch function := r.assembly().functions[object]; {
	case wanted.Kind == wasm.FunctionKind && function != nil:
		return function
	case wanted.Kind == wasm.FunctionKind && isFunction(value):
		return r.hostFunction(wanted.Signature, value)
	case wanted.Kind != wasm.GlobalKind || wanted.Mutable || wanted.Value == wasm.V128:
	case wanted.Value == wasm.I64 && goja.IsBigInt(value), wanted.Value > wasm.V128 && wanted.Value != wasm.I64 && goja.IsNumber(value),
		wanted.Value == wasm.ExternRef, wanted.Value == wasm.FuncRef && (function != nil || goja.IsNull(value)):
		global, err := r.assembly().store.NewGlobal(wanted.Value, false, r.toWasm(wanted.Value, value))
		r.checkWasm(err)
		return global
	}
	return nil
}
