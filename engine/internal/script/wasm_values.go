package script

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"h5i.dev/h5i/engine/internal/wasm"
)

func (r *realm) toWasm(t wasm.Type, value Value) uint64 {
	w := r.assembly()
	switch t {
	case wasm.I32:
		return uint64(toUint32(value)) //nolint:gosec // it is not negative
	case wasm.I64:
		wrapped, _ := r.call(r.wasmLibrary().Get("toUint64"), nil, value).Export().(*big.Int)
		return wrapped.Uint64()
	case wasm.F32:
		return uint64(math.Float32bits(float32(value.ToFloat())))
	case wasm.F64:
		return math.Float64bits(value.ToFloat())
	}
	if goja.IsNull(value) && t != wasm.V128 {
		return 0
	}
	object, _ := value.(*goja.Object)
	if t == wasm.FuncRef && w.functions[object] != nil {
		return w.store.ReferenceTo(w.functions[object])
	}
	if t != wasm.ExternRef {
		r.throwType("the value cannot be passed to WebAssembly as that type")
	}
	if known := w.heldAt[either(object != nil || goja.IsUndefined(value), value, null)]; known != 0 {
		return known
	}
	if w.held = append(w.held, value); object != nil || goja.IsUndefined(value) {
		w.heldAt[value] = uint64(len(w.held))
	}
	return uint64(len(w.held))
}

func (r *realm) fromWasm(t wasm.Type, bits uint64) Value {
	switch {
	case t == wasm.I32:
		return integer(int(int32(bits))) //nolint:gosec // its bits are wanted
	case t == wasm.I64:
		return r.vm.ToValue(big.NewInt(int64(bits))) //nolint:gosec // likewise
	case t == wasm.F32:
		return number(float64(math.Float32frombits(uint32(bits)))) //nolint:gosec // likewise
	case t == wasm.F64:
		return number(math.Float64frombits(bits))
	case t != wasm.ExternRef && t != wasm.FuncRef:
		r.throwType("a value of that type cannot be passed to JavaScript")
	case bits == 0:
		return null
	case t == wasm.ExternRef:
		return r.assembly().held[bits-1]
	}
	return r.objectOfExtern(r.assembly().store.FunctionAt(bits))
}

func (r *realm) requirePassable(s wasm.Signature) {
	isOpaque := func(t wasm.Type) bool { return t == wasm.V128 || t == wasm.ExnRef }
	if slices.ContainsFunc(s.Params, isOpaque) || slices.ContainsFunc(s.Results, isOpaque) {
		r.throwType("the function has a type that JavaScript has no values of")
	}
}

// objectOfExtern returns the one object that stands for an extern.
func (r *realm) objectOfExtern(extern wasm.Extern) *goja.Object {
	w := r.assembly()
	if w.objects[extern] != nil {
		return w.objects[extern]
	}
	if function, isFunction := extern.(*wasm.Function); isFunction {
		w.objects[extern] = r.exportedFunction(function)
		w.functions[w.objects[extern]] = function
	} else {
		name := [...]string{wasm.TableKind: "Table", wasm.MemoryKind: "Memory", wasm.GlobalKind: "Global", wasm.TagKind: "Tag"}
		w.objects[extern] = r.wrap("WebAssembly."+name[wasm.KindOf(extern)], extern)
	}
	return w.objects[extern]
}

func (r *realm) exportedFunction(f *wasm.Function) *goja.Object {
	name := strconv.Itoa(f.Index)
	function := r.function(name, 0, func(_ Value, a args) Value {
		r.requirePassable(f.Signature)
		stack := make([]uint64, max(len(f.Params), len(f.Results)))
		for i, t := range f.Params {
			stack[i] = r.toWasm(t, a.at(i))
		}
		r.checkWasm(f.Call(stack))
		switch len(f.Results) {
		case 0:
			return undefined
		case 1:
			return r.fromWasm(f.Results[0], stack[0])
		}
		return r.array(r.allFromWasm(f.Results, stack)...)
	})
	r.describe(function, name, len(f.Params))
	return function
}

func (r *realm) allFromWasm(types []wasm.Type, stack []uint64) []Value {
	values := make([]Value, len(types))
	for i, t := range types {
		values[i] = r.fromWasm(t, stack[i])
	}
	return values
}

func (r *realm) hostFunction(s wasm.Signature, callback Value) wasm.HostFunction {
	return func(stack []uint64) {
		r.requirePassable(s)
		results := []Value{r.call(callback, undefined, r.allFromWasm(s.Params, stack)...)}
		if len(s.Results) > 1 {
			if results = sequence(r, results[0], itself); len(results) != len(s.Results) {
				r.throwType("an import gave %d results, and not %d", len(results), len(s.Results))
			}
		}
		for i, t := range s.Results {
			stack[i] = r.toWasm(t, results[i])
		}
	}
}
