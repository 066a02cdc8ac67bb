package wasm

import (
	"context"
	"encoding/binary"
	"runtime/debug"

	"github.com/tetratelabs/wazero/api"
)

// The JavaScript API's sizes.
const (
	PageSize    = 64 << 10
	MaxPages    = 1 << 16
	MaxElements = 10_000_000
)

var errOutOfMemory = &Failure{TooLarge, "the memory is larger than the renderer's limit allows"}

// fitsInMemory lets a module hear that it asks for too much, where taking it would end the process.
func fitsInMemory(size int) bool { return int64(size) < debug.SetMemoryLimit(-1)/4*3 }

// linearMemory is on Go's heap, and so counts against the process's limit.
type linearMemory struct {
	data   []byte
	onGrow func()
}

func (m *linearMemory) Reallocate(bytes uint64) []byte {
	size := int(bytes) //nolint:gosec // at most 4 GiB
	if size > cap(m.data) {
		room := size + min(len(m.data)/2, 64<<20) // so that growing page by page takes linear time
		if !fitsInMemory(room + cap(m.data)) {
			return nil
		}
		m.data = append(make([]byte, 0, room), m.data...)
	}
	if m.data = m.data[:size]; m.onGrow != nil {
		m.onGrow()
	}
	return m.data[:size:size]
}

func (m *linearMemory) Free() {}

// define returns where a new extern is, in a module of its own.
func (s *Store) define(section int, t ExternType, initializer ...byte) (place, *linearMemory, error) {
	b := new(builder)
	b.add(section, append(b.describe(t), initializer...))
	b.addExport("it", t.Kind, 0)
	module, memory, err := s.build(b, nil)
	if err != nil {
		return place{}, nil, &Failure{TooLarge, err.Error()}
	}
	return place{t, s, module, "it"}, memory, nil
}

// Memory is a linear memory.
type Memory struct {
	place
	linear *linearMemory
}

// NewMemory returns one that is all zeros.
func (s *Store) NewMemory(limits Limits) (*Memory, error) {
	if !fitsInMemory(limits.Initial * PageSize) {
		return nil, errOutOfMemory
	}
	where, linear, err := s.define(memorySection, ExternType{Kind: MemoryKind, Limits: limits})
	return &Memory{where, linear}, err
}

// Bytes returns the memory itself, until it grows.
func (m *Memory) Bytes() []byte { return m.linear.data[:len(m.linear.data):len(m.linear.data)] }

// OnGrow sets a function to call each time that it has grown.
func (m *Memory) OnGrow(grown func()) { m.linear.onGrow = grown }

// Grow adds pages, and returns how many there were.
func (m *Memory) Grow(pages int) (before int, ok bool) {
	previous, ok := m.module.ExportedMemory(m.name).Grow(uint32(min(pages, MaxPages+1))) //nolint:gosec // bounded just there
	return int(previous), ok
}

// Global is a variable or a constant.
type Global struct{ place }

// NewGlobal returns one that is not of type V128.
func (s *Store) NewGlobal(t Type, mutable bool, value uint64) (*Global, error) {
	literal := []byte{opI32 + I32 - t}
	switch t {
	case I32:
		literal = appendSigned(literal, int64(int32(value))) //nolint:gosec // its bits are wanted
	case I64:
		literal = appendSigned(literal, int64(value)) //nolint:gosec // likewise
	case F32:
		literal = binary.LittleEndian.AppendUint64(literal, value)[:1+4]
	case F64:
		literal = binary.LittleEndian.AppendUint64(literal, value)
	default:
		literal = []byte{opNull, t}
	}
	where, _, err := s.define(globalSection, ExternType{Kind: GlobalKind, Value: t, Mutable: mutable}, append(literal, opEnd)...)
	if err != nil {
		return nil, err
	}
	global := &Global{where}
	if global.Set(value); t < F64 && global.Get() != value { // only null has a literal, and a constant cannot be set
		return nil, &Failure{Unlinkable, "in h5i a constant reference that JavaScript makes can only be null"}
	}
	return global, nil
}

func appendSigned(out []byte, n int64) []byte {
	for ; n < -64 || n > 63; n >>= 7 {
		out = append(out, byte(n&0x7f|0x80))
	}
	return append(out, byte(n&0x7f))
}

// Get returns its value.
func (g *Global) Get() uint64 { return g.module.ExportedGlobal(g.name).Get() }

// Set changes one that is mutable.
func (g *Global) Set(value uint64) {
	if variable, isMutable := g.module.ExportedGlobal(g.name).(api.MutableGlobal); isMutable {
		variable.Set(value)
	}
}

// NewTag returns one that is unlike any other.
func (s *Store) NewTag(params []Type) (*Tag, error) {
	where, _, err := s.define(tagSection, ExternType{Kind: TagKind, Signature: Signature{Params: params}})
	return &Tag{where}, err
}

// Table is one of references.
type Table struct {
	place
	operations map[string]api.Function
}

// NewTable returns one that is full of a value.
func (s *Store) NewTable(element Type, limits Limits, value uint64) (*Table, error) {
	where, _, err := s.define(tableSection, ExternType{Kind: TableKind, Value: element, Limits: limits})
	table := &Table{place: where}
	if err == nil && value != 0 {
		table.run("fill", 0, value, uint64(limits.Initial)) //nolint:gosec // it is not negative
	}
	return table, err
}

// run does an instruction on the table, since wazero gives no other way to it.
func (t *Table) run(operation string, stack ...uint64) (result uint64, ok bool) {
	if t.operations == nil {
		b, index := new(builder), []Type{I32}
		b.addImport("given", t.name, TableKind, b.describe(ExternType{Kind: TableKind, Value: t.Value, Limits: Limits{0, -1}}))
		b.addFunction("size", Signature{nil, index}, opMisc, 16, 0)
		b.addFunction("get", Signature{index, []Type{t.Value}}, opLocalGet, 0, opTableGet, 0)
		b.addFunction("set", Signature{[]Type{I32, t.Value}, nil}, opLocalGet, 0, opLocalGet, 1, opTableSet, 0)
		b.addFunction("grow", Signature{[]Type{t.Value, I32}, index}, opLocalGet, 0, opLocalGet, 1, opMisc, 15, 0)
		b.addFunction("fill", Signature{[]Type{I32, t.Value, I32}, nil}, opLocalGet, 0, opLocalGet, 1, opLocalGet, 2, opMisc, 17, 0)
		module, _, err := t.store.build(b, t.module)
		if err != nil {
			return 0, false
		}
		t.operations = map[string]api.Function{}
		for name := range module.ExportedFunctionDefinitions() {
			t.operations[name] = module.ExportedFunction(name)
		}
	}
	stack = append(stack, 0)
	err := t.operations[operation].CallWithStack(context.Background(), stack)
	return stack[0], err == nil
}

// Len returns how many elements it has.
func (t *Table) Len() int {
	size, _ := t.run("size")
	return int(size & (1<<32 - 1))
}

// Get returns an element, if the index is in the table.
func (t *Table) Get(index uint32) (value uint64, ok bool) { return t.run("get", uint64(index)) }

// Set changes an element, if the index is in the table.
func (t *Table) Set(index uint32, value uint64) (ok bool) {
	_, ok = t.run("set", uint64(index), value)
	return ok
}

// Grow adds elements of a value, and returns how many there were.
func (t *Table) Grow(count uint32, value uint64) (before int, ok bool) {
	if before = t.Len(); before+int(count) > MaxElements {
		return before, false
	}
	t.run("grow", value, uint64(count))
	return before, t.Len() == before+int(count)
}
