package main

import (
	"encoding/binary"
	"maps"
	"slices"
	"sync"
)

// The checkout lacks the suite's font, so this builds one from its description: https://web-platform-tests.org/writing-tests/ahem.html.

const squareFontSheet = `@font-face { font-family: Ahem; src: url(/fonts/Ahem.ttf) }`

const em, ascent, descent = 1000, 800, -200

// bar is a glyph: a filled rectangle, or nothing if it has no height.
type bar struct {
	advance, left, bottom, right, top int16
	characters                        string
}

func squareFontGlyphs() []bar {
	var squares []rune
	for c := '!'; c <= 'ÿ'; c++ {
		if c != 'p' && c != 'É' && (c < 0x7f || c > 0xa0) {
			squares = append(squares, c)
		}
	}
	return []bar{
		{advance: em},
		{em, 0, descent, em, ascent, string(squares) + "‐–—‘’‚“”„†‡•…‰‹›™−〇一七三九二五八六十四土日月木水火金"},
		{em, 0, descent, em, 0, "p"},
		{em, 0, 0, em, ascent, "É"},
		{em, 0, 200, em, 400, "横"},
		{em, 200, descent, 400, ascent, "纵"},
		{advance: em, characters: " \u00a0\u2003\u3000"},
		{advance: em / 2, characters: "\u2002"},
		{advance: em / 3, characters: "\u2004"},
		{advance: em / 4, characters: "\u2005"},
		{advance: em / 5, characters: "\u2009"},
		{advance: 167, characters: "\u2006"},
		{advance: em / 10, characters: "\u200a"},
		{characters: "\u200b\u200c\u200d\ufeff"},
	}
}

// words encodes numbers of 16 bits.
func words(numbers ...int16) []byte {
	data, _ := binary.Append(nil, binary.BigEndian, numbers) // fixed sizes always can be
	return data
}

// longs encodes numbers of 32 bits.
func longs(numbers ...int) (data []byte) {
	for _, n := range numbers {
		data = binary.BigEndian.AppendUint32(data, uint32(n)) //nolint:gosec // all are small
	}
	return data
}

func (b bar) outline() []byte {
	if b.top == b.bottom {
		return nil
	}
	const onCurve = 0x0101 // for two points
	width, height := b.right-b.left, b.top-b.bottom
	return words(1, b.left, b.bottom, b.right, b.top, 3, 0, onCurve, onCurve, b.left, 0, width, 0, b.bottom, height, 0, -height)
}

// squareFont returns the TrueType file.
var squareFont = sync.OnceValue(func() string {
	var outlines, offsets, metrics, groups []byte
	var count int16
	glyphOf := map[int]int{}
	for i, glyph := range squareFontGlyphs() {
		offsets = append(offsets, longs(len(outlines))...)
		outlines = append(outlines, glyph.outline()...)
		metrics = append(metrics, words(glyph.advance, glyph.left)...)
		for _, c := range glyph.characters {
			glyphOf[int(c)] = i
		}
		count++
	}
	for _, c := range slices.Sorted(maps.Keys(glyphOf)) {
		groups = append(groups, longs(c, c, glyphOf[c])...)
	}
	const version, magic = 0x10000, 0x5f0f3cf5
	tables := map[string][]byte{
		"OS/2": slices.Concat(words(2, em, 400, 5), make([]byte, 54), words(0x40, ' ', -1, ascent, descent, 0, ascent, -descent),
			make([]byte, 8), words(ascent, ascent, 0, ' ', 0)),
		"cmap": slices.Concat(words(0, 1, 3, 10), longs(12), words(12, 0), longs(16+len(groups), 0, len(glyphOf)), groups),
		"glyf": outlines,
		"head": slices.Concat(longs(version, version, 0, magic), words(0, em), make([]byte, 16), words(0, descent, em, ascent, 0, 1, 2, 1, 0)),
		"hhea": slices.Concat(longs(version), words(ascent, descent, 0, em, 0, 0, em, 1), make([]byte, 14), words(count)),
		"hmtx": metrics,
		"loca": append(offsets, longs(len(outlines))...),
		"maxp": slices.Concat(longs(version), words(count, 4, 1), make([]byte, 22)),
	}
	const tableCount = 8
	directory := slices.Concat(longs(version), words(tableCount, 16*tableCount, 3, 0))
	var body []byte
	for _, tag := range slices.Sorted(maps.Keys(tables)) {
		directory = slices.Concat(directory, []byte(tag), longs(0, 12+16*tableCount+len(body), len(tables[tag])))
		body = slices.Concat(body, tables[tag], make([]byte, -len(tables[tag])&3))
	}
	return string(directory) + string(body)
})
