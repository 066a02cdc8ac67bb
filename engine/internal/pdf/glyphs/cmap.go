package glyphs

import (
	"cmp"
	"slices"
	"sort"
	"unicode/utf16"

	"h5i.dev/h5i/engine/internal/pdf/object"
)

// cmap is an embedded CMap: from codes to text, or to the numbers of glyphs.
type cmap struct {
	spaces   []codeSpace
	texts    spans[[]rune]
	numbers  spans[int]
	base     string // the predefined CMap that it adds to
	vertical bool
}

// codeSpace has the bounds of each byte of the codes of one length.
type codeSpace struct{ low, high string }

// span gives a range of codes the value of its first.
type span[T any] struct {
	first, last int
	value       T
}

type spans[T any] []span[T]

func (s spans[T]) sort() {
	slices.SortStableFunc(s, func(a, b span[T]) int { return cmp.Compare(a.first, b.first) })
}

// find returns the span of a code, or nil. Spans seldom overlap, so it looks back only a little.
func (s spans[T]) find(code int) *span[T] {
	after := sort.Search(len(s), func(i int) bool { return s[i].first > code })
	for i := after - 1; i >= max(after-8, 0); i-- {
		if code <= s[i].last {
			return &s[i]
		}
	}
	return nil
}

const maxCodeSpaces = 64

func parseCMap(stream object.Value) *cmap {
	m := &cmap{base: stream.Get("UseCMap").Raw()}
	var operands []object.Value
	for s := object.Scan(stream.Data()); !s.Done(); {
		word := s.Next()
		if word.Kind != object.Keyword {
			operands = append(operands, word)
			continue
		}
		m.apply(word.Raw(), operands)
		operands = operands[:0]
	}
	m.texts.sort()
	m.numbers.sort()
	return m
}

func (m *cmap) apply(operator string, operands []object.Value) {
	size := 2
	switch operator {
	case "usecmap":
		if len(operands) > 0 {
			m.base = operands[len(operands)-1].Raw()
		}
	case "def":
		m.vertical = m.vertical || len(operands) == 2 && operands[0].Is("WMode") && operands[1].Int() == 1
	case "endcodespacerange":
		for ; len(operands) >= 2 && len(m.spaces) < maxCodeSpaces; operands = operands[2:] {
			if low, high := operands[0].Raw(), operands[1].Raw(); low != "" && len(low) == len(high) {
				m.spaces = append(m.spaces, codeSpace{low, high})
			}
		}
	case "endbfrange", "endcidrange":
		size = 3
		fallthrough
	case "endbfchar", "endcidchar":
		for ; len(operands) >= size; operands = operands[size:] {
			m.add(object.BigEndian(operands[0].Raw()), object.BigEndian(operands[size-2].Raw()), operands[size-1])
		}
	}
}

func (m *cmap) add(first, last int, target object.Value) {
	switch target.Kind {
	case object.Number:
		m.numbers = append(m.numbers, span[int]{first, last, target.Int()})
	case object.Name:
		m.texts = append(m.texts, span[[]rune]{first, last, []rune(textOfName(target.Raw()))})
	case object.String:
		m.texts = append(m.texts, span[[]rune]{first, last, fromUTF16(target.Raw())})
	case object.Array:
		for i := range target.Len() {
			m.texts = append(m.texts, span[[]rune]{first + i, first + i, fromUTF16(target.At(i).Raw())})
		}
	}
}

// maxText is the most bytes that one glyph may stand for.
const maxText = 128

func fromUTF16(raw string) []rune {
	if len(raw) == 1 {
		return []rune{rune(raw[0])}
	}
	var units []uint16
	for raw = raw[:min(len(raw), maxText)]; len(raw) >= 2; raw = raw[2:] {
		units = append(units, uint16(raw[0])<<8|uint16(raw[1]))
	}
	return utf16.Decode(units)
}

func (m *cmap) text(code int) string {
	found := m.texts.find(code)
	if found == nil || len(found.value) == 0 {
		return ""
	}
	last := len(found.value) - 1
	return string(found.value[:last]) + string(found.value[last]+rune((code-found.first)&0xffff))
}

// codeLength returns how many bytes the first code has, or 0 if it is in no code space.
func (m *cmap) codeLength(codes string) int {
	for _, space := range m.spaces {
		fits := len(codes) >= len(space.low)
		for i := 0; fits && i < len(space.low); i++ {
			fits = space.low[i] <= codes[i] && codes[i] <= space.high[i]
		}
		if fits {
			return len(space.low)
		}
	}
	return 0
}
