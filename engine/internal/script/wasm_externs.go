package script

import (
	"math"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/wasm"
)

// constructExtern is a constructor whose object is also the one that an export of the extern gives.
func constructExtern[T wasm.Extern](c class[T], construct func(descriptor dictionary, a args) (T, error)) {
	r := c.r
	c.constructor(1, func(a args) T {
		extern, err := construct(dictionary{r.expectObject(a.at(0))}, a)
		r.checkWasm(err)
		return extern
	})
	attach := c.bound.construct
	c.bound.construct = func(call goja.ConstructorCall) *goja.Object {
		object := attach(call)
		extern, _ := unwrap[T](object)
		r.assembly().objects[extern] = object
		return object
	}
}

// wasmIndex is Web IDL's [EnforceRange] unsigned long.
func (r *realm) wasmIndex(value Value) uint32 {
	n := math.Trunc(value.ToFloat())
	if inRange := n >= 0 && n <= math.MaxUint32; !inRange {
		r.throwType("the value must be a whole number from 0 to 4294967295")
	}
	return uint32(n)
}

func (r *realm) wasmLimits(descriptor dictionary, mostAtFirst, most int) wasm.Limits {
	limits := wasm.Limits{Initial: int(r.wasmIndex(descriptor.get("initial"))), Maximum: -1}
	if maximum := descriptor.get("maximum"); !goja.IsUndefined(maximum) {
		limits.Maximum = int(r.wasmIndex(maximum))
	}
	if limits.Initial > mostAtFirst || limits.Maximum > most || limits.Maximum >= 0 && limits.Maximum < limits.Initial {
		r.throwWasmRange("the initial size is over the maximum, or one of them is too large")
	}
	return limits
}

func (r *realm) wasmType(name Value) wasm.Type {
	t, isKnown := map[string]wasm.Type{
		"i32": wasm.I32, "i64": wasm.I64, "f32": wasm.F32, "f64": wasm.F64, "externref": wasm.ExternRef, "anyfunc": wasm.FuncRef,
	}[toString(name)]
	if !isKnown {
		r.throwType("that is not a type of WebAssembly")
	}
	return t
}

// toWasmOrDefault is for an argument that may be left out.
func (r *realm) toWasmOrDefault(t wasm.Type, value Value) uint64 {
	if goja.IsUndefined(value) && t != wasm.ExternRef {
		return 0
	}
	return r.toWasm(t, value)
}

func (r *realm) defineWasmMemory(c class[*wasm.Memory]) {
	w := r.assembly()
	constructExtern(c, func(descriptor dictionary, _ args) (*wasm.Memory, error) {
		limits := r.wasmLimits(descriptor, wasm.MaxPages, wasm.MaxPages)
		if descriptor.bool("shared") {
			r.throwType("h5i has no shared memory")
		}
		return w.store.NewMemory(limits)
	})
	detach := func(memory *wasm.Memory) {
		if buffer, exists := w.buffers[memory]; exists {
			buffer.Detach()
		}
	}
	c.attribute("buffer", func(memory *wasm.Memory) Value {
		if buffer, exists := w.buffers[memory]; !exists || buffer.Detached() {
			w.buffers[memory] = r.vm.NewArrayBuffer(memory.Bytes())
			memory.OnGrow(func() { detach(memory) })
		}
		return r.vm.ToValue(w.buffers[memory])
	}, nil)
	c.method("grow", 1, func(memory *wasm.Memory, a args) Value {
		before, ok := memory.Grow(int(r.wasmIndex(a.at(0))))
		if !ok {
			r.throwWasmRange("the memory cannot grow past its maximum, or the renderer's limit")
		}
		detach(memory)
		return integer(before)
	})
}

func (r *realm) defineWasmTable(c class[*wasm.Table]) {
	constructExtern(c, func(descriptor dictionary, a args) (*wasm.Table, error) {
		element := r.wasmType(descriptor.get("element"))
		if element != wasm.FuncRef && element != wasm.ExternRef {
			r.throwType("a table's element is anyfunc or externref")
		}
		limits := r.wasmLimits(descriptor, wasm.MaxElements, math.MaxUint32)
		return r.assembly().store.NewTable(element, limits, r.toWasmOrDefault(element, a.at(1)))
	})
	inRange := func(ok bool) {
		if !ok {
			r.throwWasmRange("that is past the end of the table, or past its maximum")
		}
	}
	elementIn := func(table *wasm.Table, a args) uint64 {
		if len(a) > 1 {
			return r.toWasm(table.Value, a[1])
		}
		return r.toWasmOrDefault(table.Value, undefined)
	}
	c.integer("length", (*wasm.Table).Len, nil)
	c.method("get", 1, func(table *wasm.Table, a args) Value {
		value, ok := table.Get(r.wasmIndex(a.at(0)))
		inRange(ok)
		return r.fromWasm(table.Value, value)
	})
	c.action("set", 1, func(table *wasm.Table, a args) { inRange(table.Set(r.wasmIndex(a.at(0)), elementIn(table, a))) })
	c.method("grow", 1, func(table *wasm.Table, a args) Value {
		before, ok := table.Grow(r.wasmIndex(a.at(0)), elementIn(table, a))
		inRange(ok)
		return integer(before)
	})
}

func (r *realm) defineWasmGlobal(c class[*wasm.Global]) {
	constructExtern(c, func(descriptor dictionary, a args) (*wasm.Global, error) {
		mutable, t := descriptor.bool("mutable"), r.wasmType(descriptor.get("value"))
		return r.assembly().store.NewGlobal(t, mutable, r.toWasmOrDefault(t, a.at(1)))
	})
	get := func(global *wasm.Global) Value { return r.fromWasm(global.Value, global.Get()) }
	c.attribute("value", get, func(global *wasm.Global, value Value) {
		if !global.Mutable {
			r.throwType("the global is immutable")
		}
		global.Set(r.toWasm(global.Value, value))
	})
	c.method("valueOf", 0, func(global *wasm.Global, _ args) Value { return get(global) })
}

func (r *realm) defineWasmTag(c class[*wasm.Tag]) {
	constructExtern(c, func(descriptor dictionary, _ args) (*wasm.Tag, error) {
		return r.assembly().store.NewTag(sequence(r, descriptor.get("parameters"), r.wasmType))
	})
}
