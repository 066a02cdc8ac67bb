package wasm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// Extern is a *Function, *Table, *Memory, *Global or *Tag, or as an import a HostFunction.
type Extern interface{ home() *place }

// place is where wazero has an extern.
type place struct {
	ExternType
	store  *Store
	module api.Module
	name   string
}

func (p *place) home() *place { return p }

// HostFunction is given the parameters in stack, and puts its results there. A panic of its own unwinds through the caller.
type HostFunction func(stack []uint64)

func (HostFunction) home() *place { return nil }

// Tag is a kind of exception.
type Tag struct{ place }

// Instance is a module that has been linked.
type Instance struct {
	store   *Store
	source  *Module
	module  api.Module
	memory  *linearMemory // its own, if it has one
	externs [kindCount]map[int]Extern
}

// Instantiate links a module with one extern for each of its imports, and runs its start function.
func (s *Store) Instantiate(m *Module, imports []Extern) (*Instance, error) {
	if m.store != s {
		own, err := s.Compile(m.Source)
		if err != nil {
			return nil, err
		}
		m = own
	}
	in := &Instance{store: s, source: m}
	for kind := range in.externs {
		in.externs[kind] = map[int]Extern{}
	}
	providers, err := s.provide(m, imports)
	if err != nil {
		return nil, err
	}
	var counts [kindCount]int
	for i, wanted := range m.Imports {
		if imports[i].home() != nil {
			in.externs[wanted.Kind][counts[wanted.Kind]] = imports[i]
		}
		counts[wanted.Kind]++
	}
	if own := m.spaces[MemoryKind][counts[MemoryKind]:]; len(own) > 0 && !fitsInMemory(own[0].Initial*PageSize) {
		return nil, errOutOfMemory
	}
	in.module, in.memory, err = s.link(m.compiled, func(number string) api.Module {
		i, _ := strconv.Atoi(number)
		return providers[i]
	})
	if err != nil {
		return nil, &Failure{Trapped, err.Error()}
	}
	flag, _ := in.module.ExportedGlobal(brakeName).(api.MutableGlobal)
	s.brake.add(s, flag)
	s.unlisted = append(s.unlisted, in)
	if m.start >= 0 {
		err = in.function(m.start).Call(nil)
	}
	return in, err
}

func (s *Store) link(compiled wazero.CompiledModule, resolve experimental.ImportResolver) (api.Module, *linearMemory, error) {
	memory := new(linearMemory)
	allocate := experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return memory })
	ctx := experimental.WithMemoryAllocator(experimental.WithImportResolver(context.Background(), resolve), allocate)
	module, err := s.runtime.InstantiateModule(ctx, compiled, wazero.NewModuleConfig().WithName("").WithStartFunctions())
	return module, memory, err
}

// build instantiates a module of our own, which may import from one other.
func (s *Store) build(b *builder, from api.Module) (api.Module, *linearMemory, error) {
	compiled, err := s.runtime.CompileModule(context.Background(), b.bytes())
	if err != nil {
		return nil, nil, err
	}
	return s.link(compiled, func(string) api.Module { return from })
}

// provide returns, for each import, a module that exports it under its number.
func (s *Store) provide(m *Module, imports []Extern) ([]api.Module, error) {
	providers, host := make([]api.Module, len(imports)), s.runtime.NewHostModuleBuilder("host")
	for i, wanted := range m.Imports {
		if function, isHosts := imports[i].(HostFunction); isHosts {
			host.NewFunctionBuilder().WithGoFunction(api.GoFunc(function.call), wanted.Params, wanted.Results).Export(strconv.Itoa(i))
			continue
		}
		given, b := imports[i].home(), new(builder)
		b.addImport("given", given.name, wanted.Kind, b.describe(wanted.ExternType))
		b.addExport(strconv.Itoa(i), wanted.Kind, 0)
		var err error
		if given.store != s {
			err = errors.New("import: it belongs to another frame or worker")
		} else if wanted.Kind == MemoryKind && wanted.Maximum >= 0 && given.Maximum < 0 {
			err = errors.New("import: it has no maximum")
		} else {
			providers[i], _, err = s.build(b, given.module)
		}
		if err != nil {
			_, reason, _ := strings.Cut(err.Error(), ": ")
			return nil, &Failure{Unlinkable, fmt.Sprintf("import %q %q: %s", wanted.Module, wanted.Name, reason)}
		}
	}
	if !slices.Contains(providers, nil) {
		return providers, nil
	}
	var hosted api.Module
	compiled, err := host.Compile(context.Background())
	if err == nil {
		hosted, _, err = s.link(compiled, nil)
	}
	if err != nil {
		return nil, &Failure{Unlinkable, err.Error()}
	}
	for i := range providers {
		if providers[i] == nil {
			providers[i] = hosted
		}
	}
	return providers, nil
}

// Export returns what an export of the instance's module stands for. It is the same each time.
func (in *Instance) Export(export Export) Extern {
	kind, index := export.Kind, export.index
	if known := in.externs[kind][index]; known != nil {
		return known
	}
	where := place{in.source.spaces[kind][index], in.store, in.module, nameOf(kind, index)}
	var made Extern
	switch kind {
	case FunctionKind:
		made = &Function{place: where, Index: index}
	case TableKind:
		made = &Table{place: where}
	case MemoryKind:
		made = &Memory{where, in.memory}
	case GlobalKind:
		made = &Global{where}
	default:
		made = &Tag{where}
	}
	in.externs[kind][index] = made
	return made
}

func (in *Instance) function(index int) *Function {
	function, _ := in.Export(Export{Kind: FunctionKind, index: index}).(*Function)
	return function
}

// KindOf returns the kind of an extern that is not the host's.
func KindOf(extern Extern) Kind { return extern.home().Kind }
