package glyphs

import (
	"cmp"
	"strings"
	"sync"
	"unicode/utf8"

	"h5i.dev/h5i/engine/internal/charset"
	"h5i.dev/h5i/engine/internal/pdf/object"
)

// composite is a Type 0 font. Its codes lead to numbers, called CIDs, in a collection of glyphs.
type composite struct {
	encoding, toUnicode *cmap
	charset             string // of the codes, if the encoding is predefined and is no identity
	collection          string
	widths              spans[float64]
	defaultWidth        float64
	vertical            bool
	inProgram           func(number int) rune
	known               map[string]Glyph
}

func (f *Font) loadComposite(font, descendant object.Value) {
	c := &composite{
		encoding: parseCMap(font.Get("Encoding")), toUnicode: parseCMap(font.Get("ToUnicode")),
		collection: descendant.Get("CIDSystemInfo").Get("Ordering").Raw(), defaultWidth: 1, known: map[string]Glyph{},
	}
	name := cmp.Or(font.Get("Encoding").Raw(), c.encoding.base)
	c.charset, c.vertical = charsetOf(name), c.encoding.vertical || name == "V" || strings.HasSuffix(name, "-V")
	if strings.HasPrefix(font.Get("ToUnicode").Raw(), "Identity") {
		c.toUnicode.texts = spans[[]rune]{{0, 0xffff, []rune{0}}}
	}
	if stated := descendant.Get("DW"); stated.Kind == object.Number {
		c.defaultWidth = stated.Float() / 1000
	}
	c.readWidths(descendant.Get("W"))
	characters := sync.OnceValue(func() map[int]rune {
		return charactersOfGlyphs(descendant.Get("FontDescriptor").Get("FontFile2").Data())
	})
	glyphOf := sync.OnceValue(descendant.Get("CIDToGIDMap").Data)
	c.inProgram = func(number int) rune {
		if table := glyphOf(); number >= 0 && 2*number+2 <= len(table) {
			number = object.BigEndian(table[2*number : 2*number+2])
		}
		return characters()[number]
	}
	f.composite, f.Vertical = c, c.vertical
}

func (c *composite) readWidths(list object.Value) {
	for i := 0; i+1 < list.Len(); i += 2 {
		first, second := list.At(i).Int(), list.At(i+1)
		if second.Kind != object.Array {
			c.widths = append(c.widths, span[float64]{first, second.Int(), list.At(i+2).Float() / 1000})
			i++
		}
		for j := 0; j < second.Len() && len(c.widths) < 1<<17; j++ {
			c.widths = append(c.widths, span[float64]{first + j, first + j, second.At(j).Float() / 1000})
		}
	}
	c.widths.sort()
}

// charsetOf returns the character set whose codes a predefined CMap takes.
func charsetOf(name string) string {
	switch {
	case name == "" || strings.HasPrefix(name, "Identity"):
		return ""
	case containsAny(name, "UCS2", "UTF16"):
		return "utf-16be"
	case strings.Contains(name, "UTF8"):
		return "utf-8"
	case strings.Contains(name, "RKSJ"):
		return "shift_jis"
	case strings.HasPrefix(name, "GB"):
		return "gb18030"
	case strings.Contains(name, "B5"):
		return "big5"
	case strings.HasPrefix(name, "KSC"):
		return "euc-kr"
	case strings.HasPrefix(name, "EUC"):
		return "euc-jp"
	case name == "H" || name == "V":
		return "iso-2022-jp"
	}
	return ""
}

func (c *composite) codeLength(codes string) int {
	if length := c.encoding.codeLength(codes); length > 0 {
		return length
	}
	switch first := codes[0]; {
	case c.charset == "utf-8":
		_, length := utf8.DecodeRuneInString(codes)
		return length
	case c.charset == "utf-16be" && first&0xfc == 0xd8, c.charset == "gb18030" && first > 0x80 && len(codes) > 1 && codes[1] <= '9':
		return 4
	case c.charset == "" || c.charset == "utf-16be" || c.charset == "iso-2022-jp":
	case first <= 0x80, c.charset == "shift_jis" && first >= 0xa0 && first < 0xe0:
		return 1
	}
	return 2
}

func (c *composite) next(codes string) (glyph Glyph, rest string) {
	code := codes[:min(c.codeLength(codes), len(codes))]
	glyph, isKnown := c.known[code]
	if !isKnown {
		glyph = c.decode(code)
		c.known[code] = glyph
	}
	return glyph, codes[len(code):]
}

func (c *composite) decode(code string) Glyph {
	value := object.BigEndian(code)
	number, text := value, c.toUnicode.text(value)
	if found := c.encoding.numbers.find(value); found != nil {
		number = found.value + value - found.first
	} else if c.charset != "" {
		decoded := c.decodeCharset(code)
		number, text = numberIn(c.collection, decoded), cmp.Or(text, decoded)
	}
	if text == "" {
		r := characterIn(c.collection, number)
		if r == 0 {
			r = cmp.Or(c.inProgram(number), utf8.RuneError)
		}
		text = string(r)
	}
	glyph := Glyph{Text: Tidy(text), Advance: c.defaultWidth, IsGap: code == " "}
	if found := c.widths.find(number); c.vertical {
		glyph.Advance = 1
	} else if found != nil {
		glyph.Advance = found.value
	} else if c.charset != "" && len(code) == 1 {
		glyph.Advance /= 2
	}
	return glyph
}

func (c *composite) decodeCharset(code string) string {
	if c.charset == "iso-2022-jp" {
		code = "\x1b$B" + code
	}
	return charset.DecodeAs([]byte(code), c.charset)
}
