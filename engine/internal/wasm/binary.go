package wasm

import (
	"encoding/binary"
	"fmt"
	"unicode/utf8"
)

// This file reads and writes https://webassembly.github.io/spec/core/binary/.

const header = "\x00asm\x01\x00\x00\x00"

// The sections.
const (
	customSection = iota
	typeSection
	importSection
	functionSection
	tableSection
	memorySection
	globalSection
	exportSection
	startSection
	elementSection
	codeSection
	dataSection
	dataCountSection
	tagSection
	sectionCount
)

// sectionOrder is that in which they stand.
var sectionOrder = [...]byte{1, 2, 3, 4, 5, 13, 6, 7, 8, 9, 12, 10, 11}

// Type is that of a value.
type Type = byte

// The types.
const (
	I32       Type = 0x7f
	I64       Type = 0x7e
	F32       Type = 0x7d
	F64       Type = 0x7c
	V128      Type = 0x7b
	FuncRef   Type = 0x70
	ExternRef Type = 0x6f
	ExnRef    Type = 0x69
)

// Kind is that of an import or an export.
type Kind byte

// The kinds.
const (
	FunctionKind Kind = iota
	TableKind
	MemoryKind
	GlobalKind
	TagKind
	kindCount
)

func (k Kind) String() string { return [...]string{"function", "table", "memory", "global", "tag"}[k] }

// Signature is the type of a function.
type Signature struct{ Params, Results []Type }

// Limits bound a memory in pages, or a table in elements. A Maximum of -1 is none.
type Limits struct{ Initial, Maximum int }

// ExternType describes anything that can be imported. What does not apply to its kind is zero.
type ExternType struct {
	Kind Kind
	Signature
	Limits
	Value   Type // of a global, or of a table's elements
	Mutable bool
}

// reader panics with a Failure at a mistake, which Compile recovers.
type reader struct{ rest []byte }

func invalid(format string, values ...any) { panic(&Failure{Invalid, fmt.Sprintf(format, values...)}) }

func (r *reader) take(count int) []byte {
	if count > len(r.rest) {
		invalid("the module ends too soon")
	}
	taken := r.rest[:count:count]
	r.rest = r.rest[count:]
	return taken
}

func (r *reader) byte() byte { return r.take(1)[0] }

func (r *reader) number() int {
	value, size := binary.Uvarint(r.rest)
	if size <= 0 || size > 5 || value >= 1<<32 {
		invalid("a number is malformed")
	}
	r.take(size)
	return int(value)
}

// skipNumber takes one of any size and sign.
func (r *reader) skipNumber() {
	for more := true; more; {
		more = r.byte() >= 0x80
	}
}

func (r *reader) sized() []byte { return r.take(r.number()) }

func (r *reader) name() string {
	name := r.sized()
	if !utf8.Valid(name) {
		invalid("a name is not UTF-8")
	}
	return string(name)
}

// count reads the length of a list, which an absent section does not have.
func (r *reader) count() int {
	if r.rest == nil {
		return 0
	}
	count := r.number()
	if count > len(r.rest) {
		invalid("a list is longer than its section")
	}
	return count
}

func (r *reader) end() {
	if len(r.rest) > 0 {
		invalid("a section is longer than its content")
	}
}

func (r *reader) valueType() Type {
	t := r.byte()
	if (t < V128 || t > I32) && t != FuncRef && t != ExternRef && t != ExnRef {
		invalid("h5i does not have the type %#x: it lacks garbage collection and typed references", t)
	}
	return t
}

func (r *reader) valueTypes() (types []Type) {
	for range r.count() {
		types = append(types, r.valueType())
	}
	return types
}

func (r *reader) limits() Limits {
	switch flags := r.byte(); flags {
	case 0:
		return Limits{r.number(), -1}
	case 1:
		return Limits{r.number(), r.number()}
	}
	invalid("h5i has no shared or 64-bit memories")
	return Limits{}
}

func appendNumber(out []byte, n int) []byte { return binary.AppendUvarint(out, uint64(n)) } //nolint:gosec // none is negative

func appendSized[T string | []byte](out []byte, content T) []byte {
	return append(appendNumber(out, len(content)), content...)
}

func appendLimits(out []byte, l Limits) []byte {
	if l.Maximum < 0 {
		return appendNumber(append(out, 0), l.Initial)
	}
	return appendNumber(appendNumber(append(out, 1), l.Initial), l.Maximum)
}

// builder puts a module together from the entries of its sections.
type builder struct {
	entries [sectionCount][]byte
	counts  [sectionCount]int
	whole   [sectionCount][]byte // sections that are taken as they are
}

// add returns the entry's index in its section.
func (b *builder) add(section int, entry []byte) int {
	b.entries[section] = append(b.entries[section], entry...)
	b.counts[section]++
	return b.counts[section] - 1
}

func (b *builder) addSignature(s Signature) int {
	return b.add(typeSection, appendSized(appendSized([]byte{0x60}, s.Params), s.Results))
}

// describe returns a type as an import has it, and as the section of its kind does.
func (b *builder) describe(t ExternType) []byte {
	switch t.Kind {
	case FunctionKind:
		return appendNumber(nil, b.addSignature(t.Signature))
	case TableKind:
		return appendLimits([]byte{t.Value}, t.Limits)
	case MemoryKind:
		return appendLimits(nil, t.Limits)
	case TagKind:
		return appendNumber([]byte{0}, b.addSignature(t.Signature))
	}
	if t.Mutable {
		return []byte{t.Value, 1}
	}
	return []byte{t.Value, 0}
}

func (b *builder) addImport(module, name string, kind Kind, description []byte) {
	b.add(importSection, append(append(appendSized(appendSized(nil, module), name), byte(kind)), description...))
}

func (b *builder) addExport(name string, kind Kind, index int) {
	b.add(exportSection, appendNumber(append(appendSized(nil, name), byte(kind)), index))
}

// addFunction exports one that has no locals, in a module that imports no function.
func (b *builder) addFunction(name string, s Signature, code ...byte) {
	b.addExport(name, FunctionKind, b.add(functionSection, appendNumber(nil, b.addSignature(s))))
	b.add(codeSection, appendSized(nil, append(append([]byte{0}, code...), opEnd)))
}

func (b *builder) bytes() []byte {
	out := []byte(header)
	for _, id := range sectionOrder {
		if b.counts[id] > 0 {
			out = appendSized(append(out, id), append(appendNumber(nil, b.counts[id]), b.entries[id]...))
		} else if b.whole[id] != nil {
			out = appendSized(append(out, id), b.whole[id])
		}
	}
	return out
}
