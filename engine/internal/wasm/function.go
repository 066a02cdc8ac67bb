package wasm

import (
	"context"

	"github.com/tetratelabs/wazero/api"
)

// maxReentries bounds calls back and forth with the host, each of which has a stack of its own.
const maxReentries = 256

// Function is one of an instance.
type Function struct {
	place
	Index int
	idle  []api.Function // each serves one call at a time
}

// Call takes the parameters in stack, and puts the results there. It must have room for both.
func (f *Function) Call(stack []uint64) error {
	if f.store.depth == maxReentries {
		return errTooDeep
	}
	var callable api.Function
	if last := len(f.idle) - 1; last >= 0 {
		callable, f.idle = f.idle[last], f.idle[:last]
	} else {
		callable = f.module.ExportedFunction(f.name)
	}
	f.store.depth++
	err := callable.CallWithStack(context.Background(), stack)
	if f.store.depth--; err != nil {
		return asTrap(err)
	}
	f.idle = append(f.idle, callable)
	return nil
}

func (f HostFunction) call(_ context.Context, stack []uint64) {
	defer func() {
		if fault := recover(); fault != nil {
			panic(&escape{fault})
		}
	}()
	f(stack)
}

// ReferenceTo returns the value of a FuncRef to a function, or 0 if that is another store's.
func (s *Store) ReferenceTo(f *Function) uint64 {
	if f.store != s {
		return 0
	}
	return f.module.ExportedGlobal(referenceName(f.Index)).Get()
}

// FunctionAt returns the function of a FuncRef, or nil for null.
func (s *Store) FunctionAt(reference uint64) *Function {
	for ; reference != 0 && s.functions[reference] == nil && len(s.unlisted) > 0; s.unlisted = s.unlisted[1:] {
		in := s.unlisted[0]
		for index := range in.source.referred {
			s.functions[in.module.ExportedGlobal(referenceName(index)).Get()] = in.function(index)
		}
	}
	return s.functions[reference]
}
