package wasm

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/tetratelabs/wazero"
)

// Module is one that has been compiled, for one store.
type Module struct {
	Source  []byte
	Imports []Import
	Exports []Export
	Custom  []CustomSection

	store      *Store
	compiled   wazero.CompiledModule
	signatures []Signature
	spaces     [kindCount][]ExternType // all that it has of each kind, imports first
	referred   map[int]bool            // the functions to which a reference can be had
	start      int                     // or -1
}

// Import is something that a module needs.
type Import struct {
	Module, Name string
	ExternType
}

// Export is something that a module gives.
type Export struct {
	Name  string
	Kind  Kind
	index int
}

// CustomSection is data that means nothing to WebAssembly itself.
type CustomSection struct {
	Name string
	Data []byte
}

// brakeName is the export of an instance's flag.
const brakeName = "brake"

// nameOf is what wazero knows an export as.
func nameOf(kind Kind, index int) string { return kind.String() + strconv.Itoa(index) }

// referenceName is the export of a global that refers to a function.
func referenceName(index int) string { return "&" + strconv.Itoa(index) }

// Compile validates and compiles a module, and keeps source.
func (s *Store) Compile(source []byte) (m *Module, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			failure, isOurs := fault.(*Failure)
			if m, err = nil, failure; !isOurs {
				err = &Failure{Invalid, "the module is malformed"}
			}
		}
	}()
	m = &Module{Source: source, store: s, referred: map[int]bool{}, start: -1}
	if m.compiled, err = s.runtime.CompileModule(context.Background(), m.rewrite(m.sections())); err != nil {
		return nil, &Failure{Invalid, err.Error()}
	}
	return m, nil
}

// Discard frees a module that will not be instantiated.
func (m *Module) Discard() { _ = m.compiled.Close(context.Background()) }

func (m *Module) sections() (found [sectionCount][]byte) {
	rest, hasHeader := bytes.CutPrefix(m.Source, []byte(header))
	if !hasHeader {
		invalid("expected the magic word 00 61 73 6d and version 1, found % x", m.Source[:min(len(m.Source), len(header))])
	}
	last := -1
	for r := (reader{rest}); len(r.rest) > 0; {
		id, content := r.byte(), reader{r.sized()}
		if id == customSection {
			name := content.name()
			m.Custom = append(m.Custom, CustomSection{name, content.rest})
			continue
		}
		place := bytes.IndexByte(sectionOrder[:], id)
		if place <= last {
			invalid("section %d is unknown or out of order", id)
		}
		found[id], last = content.rest, place
	}
	return found
}

// rewrite returns the module as wazero gets it. Imports and exports are named by number, the start
// function is only exported, and there are more globals: the brake, and references to functions.
func (m *Module) rewrite(sections [sectionCount][]byte) []byte {
	b := &builder{whole: sections}
	each := func(id int, read func(r *reader)) {
		r := reader{sections[id]}
		for range r.count() {
			read(&r)
		}
		r.end()
	}
	define := func(kind Kind) func(*reader) {
		return func(r *reader) { m.spaces[kind] = append(m.spaces[kind], m.externType(r, kind)) }
	}
	each(typeSection, m.readSignature)
	each(importSection, func(r *reader) { m.readImport(r, b) })
	each(functionSection, define(FunctionKind))
	each(tableSection, define(TableKind))
	each(memorySection, define(MemoryKind))
	each(tagSection, define(TagKind))
	each(globalSection, func(r *reader) {
		entry := r.rest
		global := m.externType(r, GlobalKind)
		m.constant(r)
		m.spaces[GlobalKind] = append(m.spaces[GlobalKind], global)
		b.add(globalSection, entry[:len(entry)-len(r.rest)])
	})
	names := map[string]bool{}
	each(exportSection, func(r *reader) { m.readExport(r, b, names) })
	each(elementSection, m.readElements)
	if r := (reader{sections[startSection]}); r.rest != nil {
		m.readStart(&r)
	}
	b.whole[startSection] = nil
	next := len(m.spaces[GlobalKind])
	b.add(globalSection, []byte{I32, 1, opI32, 0, opEnd})
	b.addExport(brakeName, GlobalKind, next)
	check := append(appendNumber([]byte{opGlobalGet}, next), opIf, noResult, opUnreachable, opEnd)
	each(codeSection, func(r *reader) { b.add(codeSection, appendSized(nil, m.withBrake(r.sized(), check))) })
	for _, index := range slices.Sorted(maps.Keys(m.referred)) {
		next++
		b.add(globalSection, append(appendNumber([]byte{FuncRef, 0, opRefFunc}, index), opEnd))
		b.addExport(referenceName(index), GlobalKind, next)
		b.addExport(nameOf(FunctionKind, index), FunctionKind, index)
	}
	return b.bytes()
}

func (m *Module) readSignature(r *reader) {
	if form := r.byte(); form != 0x60 {
		invalid("h5i does not have the kind of type %#x: it lacks garbage collection", form)
	}
	m.signatures = append(m.signatures, Signature{r.valueTypes(), r.valueTypes()})
}

func (m *Module) externType(r *reader, kind Kind) ExternType {
	t := ExternType{Kind: kind}
	switch kind {
	case TagKind:
		r.byte()
		fallthrough
	case FunctionKind:
		index := r.number()
		if index >= len(m.signatures) {
			invalid("there is no type %d", index)
		}
		t.Signature = m.signatures[index]
	case TableKind:
		if t.Value, t.Limits = r.valueType(), r.limits(); t.Initial > MaxElements {
			invalid("a table has over %d elements", MaxElements)
		}
	case MemoryKind:
		t.Limits = r.limits()
	case GlobalKind:
		t.Value, t.Mutable = r.valueType(), r.byte() == 1
	default:
		invalid("there is no kind of import %d", kind)
	}
	return t
}

func (m *Module) readImport(r *reader, b *builder) {
	module, name, kind := r.name(), r.name(), Kind(r.byte())
	description := r.rest
	t := m.externType(r, kind)
	number := strconv.Itoa(len(m.Imports))
	b.addImport(number, number, kind, description[:len(description)-len(r.rest)])
	m.Imports, m.spaces[kind] = append(m.Imports, Import{module, name, t}), append(m.spaces[kind], t)
}

func (m *Module) readExport(r *reader, b *builder, names map[string]bool) {
	export := Export{r.name(), Kind(r.byte()), r.number()}
	if export.Kind >= kindCount || export.index >= len(m.spaces[export.Kind]) || names["="+export.Name] {
		invalid("the export %q is repeated or names nothing", export.Name)
	}
	ours := nameOf(export.Kind, export.index)
	if export.Kind == FunctionKind {
		m.refer(export.index)
	} else if !names[ours] {
		b.addExport(ours, export.Kind, export.index)
	}
	m.Exports, names["="+export.Name], names[ours] = append(m.Exports, export), true, true
}

func (m *Module) refer(function int) {
	if function >= len(m.spaces[FunctionKind]) {
		invalid("there is no function %d", function)
	}
	m.referred[function] = true
}

func (m *Module) readStart(r *reader) {
	m.start = r.number()
	m.refer(m.start)
	if s := m.spaces[FunctionKind][m.start]; len(s.Params)+len(s.Results) > 0 {
		invalid("the start function has parameters or results")
	}
	r.end()
}

func (m *Module) readElements(r *reader) {
	const passive, explicit, expressions = 1, 2, 4
	flags := r.number()
	if flags&passive == 0 {
		r.skipNumbers(flags & explicit / explicit)
		m.constant(r)
	}
	if flags&(passive|explicit) != 0 {
		r.byte()
	}
	for range r.count() {
		if flags&expressions != 0 {
			m.constant(r)
		} else {
			m.refer(r.number())
		}
	}
}
