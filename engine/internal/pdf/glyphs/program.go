package glyphs

import (
	"bytes"

	gotext "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/font/opentype/tables"

	"h5i.dev/h5i/engine/internal/pdf/object"
)

// builtInEncoding returns the encoding that an embedded font program has of its own, or else the standard one.
func builtInEncoding(descriptor object.Value) *encoding {
	if e := type1Encoding(descriptor.Get("FontFile").Data()); e != nil {
		return e
	}
	if e := compactEncoding(descriptor.Get("FontFile3").Data()); e != nil {
		return e
	}
	return standardEncoding()
}

// type1Encoding reads the lines "dup 65 /A put" from the part of the program that is in the clear.
func type1Encoding(program []byte) (e *encoding) {
	program, _, _ = bytes.Cut(program, []byte("eexec"))
	_, program, _ = bytes.Cut(program, []byte("/Encoding"))
	var previous object.Value
	for s := object.Scan(program); !s.Done(); {
		word := s.Next()
		if word.Is("def") {
			break
		}
		if code := previous.Int(); word.Kind == object.Name && previous.Kind == object.Number && code >= 0 && code < len(e) {
			if e == nil {
				e = new(encoding)
			}
			e[code] = textOfName(word.Raw())
		}
		previous = word
	}
	return e
}

// cursor reads the Compact Font Format (Adobe's Technical Note 5176). Past the end it reads zeros.
type cursor struct {
	data []byte
	at   int
}

func (c *cursor) read(size int) int {
	start := min(max(c.at, 0), len(c.data))
	c.at = start + size
	return object.BigEndian(c.data[start:min(c.at, len(c.data))])
}

func (c *cursor) index() (items [][]byte) {
	count := c.read(2)
	if count == 0 {
		return nil
	}
	size := min(c.read(1), 4)
	base := c.at + (count+1)*size - 1
	start := base + c.read(size)
	for range count {
		end := base + c.read(size)
		if start < 0 || end < start || end > len(c.data) {
			return nil
		}
		items, start = append(items, c.data[start:end]), end
	}
	c.at = start
	return items
}

// lastOperands returns, by operator, the last integer before it in a dictionary.
func lastOperands(dictionary []byte) map[int]int {
	found, value := map[int]int{}, 0
	for c := (cursor{data: dictionary}); c.at < len(dictionary); {
		switch b := c.read(1); {
		case b == 12:
			c.read(1)
		case b <= 21:
			found[b] = value
		case b == 28 || b == 29:
			value = c.read(2 * (b - 27))
		case b == 30:
			for c.at < len(dictionary) && c.read(1)&0xf != 0xf {
				value = 0
			}
		case b <= 246:
			value = b - 139
		default:
			value = (b-247)<<8 + c.read(1) + 108 // or a negative number, which no offset is
		}
	}
	return found
}

func compactEncoding(program []byte) *encoding {
	const charset, codes, outlines = 15, 16, 17
	c := cursor{data: program, at: 2}
	c.at = c.read(1)
	c.index()
	tops, names := c.index(), c.index()
	if len(tops) == 0 {
		return nil
	}
	offsets := lastOperands(tops[0])
	if offsets[codes] <= 1 {
		return nil
	}
	c.at = offsets[outlines]
	ids, standard := compactCharset(cursor{program, offsets[charset]}, c.read(2)), standardStrings()
	textOf := func(id int) string {
		if own := id - len(standard); own >= 0 && own < len(names) {
			return textOfName(string(names[own]))
		} else if own >= 0 {
			return ""
		}
		return standard[id]
	}
	e := new(encoding)
	c.at = offsets[codes]
	format, glyph := c.read(1), 1
	for range c.read(1) {
		first, more := c.read(1), 0
		if format&1 == 1 {
			more = c.read(1)
		}
		for code := first; code <= min(first+more, 255) && glyph < len(ids); code, glyph = code+1, glyph+1 {
			e[code] = textOf(ids[glyph])
		}
	}
	if format&0x80 != 0 {
		for range c.read(1) {
			code := c.read(1)
			e[code] = textOf(c.read(2))
		}
	}
	return e
}

// compactCharset returns the number of each glyph's name.
func compactCharset(c cursor, count int) []int {
	ids, isPredefined := []int{0}, c.at <= 2
	format := min(c.read(1), 2)
	for len(ids) < count {
		first, more := len(ids), 0
		if !isPredefined {
			first, more = c.read(2), c.read(format)
		}
		for id := first; id <= first+more && len(ids) < count; id++ {
			ids = append(ids, id)
		}
	}
	return ids
}

// standardStrings returns the text of the names that the format predefines. Of the expert ones it has the ligatures and digits.
func standardStrings() []string {
	texts := []string{""}
	for _, text := range standardEncoding() {
		if text != "" {
			texts = append(texts, text)
		}
	}
	for _, r := range "¹¬µ™Ð½±Þ¼÷¦°þ¾²®−ð×³©ÁÂÄÀÅÃÇÉÊËÈÍÎÏÌÑÓÔÖÒÕŠÚÛÜÙÝŸŽáâäàåãçéêëèíîïìñóôöòõšúûüùýÿž" {
		texts = append(texts, string(r))
	}
	texts = append(texts, make([]string, 391-len(texts))...)
	copy(texts[239:], []string{"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"})
	copy(texts[266:], []string{"ff", "ffi", "ffl"})
	return texts
}

// charactersOfGlyphs inverts the character map of a TrueType program, if the file's writer left it in.
func charactersOfGlyphs(program []byte) map[int]rune {
	loader, err := opentype.NewLoader(bytes.NewReader(program))
	if err != nil {
		return nil
	}
	raw, _ := loader.RawTable(opentype.MustNewTag("cmap"))
	table, _, err := tables.ParseCmap(raw)
	if err != nil {
		return nil
	}
	characters, _, err := gotext.ProcessCmap(table, tables.FPNone)
	if err != nil {
		return nil
	}
	const most = 1 << 17
	found, each := map[int]rune{}, characters.Iter()
	for count := 0; count < most && each.Next(); count++ {
		if r, glyph := each.Char(); found[int(glyph)] == 0 || found[int(glyph)] >= 0x2e80 && found[int(glyph)] <= 0x2fd5 {
			found[int(glyph)] = r
		}
	}
	return found
}
