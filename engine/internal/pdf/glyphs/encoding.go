package glyphs

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"h5i.dev/h5i/engine/internal/pdf/object"
)

// encoding has the text of each code, or "".
type encoding [256]string

// These are from Annex D of ISO 32000-2. A space stands for a code that has no character.
const (
	standardFrom161 = "¡¢£⁄¥ƒ§¤'“«‹›ﬁﬂ –†‡· ¶•‚„”»…‰ ¿ `´ˆ˜¯˘˙¨ ˚¸ ˝˛ˇ—                Æ ª    ŁØŒº     æ   ı  łøœß"
	symbolFrom33    = "!∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
	symbolFrom160   = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
	dingbatsFrom33  = "✁✂✃✄☎✆✇✈✉☛☞✌✍✎✏✐✑✒✓✔✕✖✗✘✙✚✛✜✝✞✟✠✡✢✣✤✥✦✧★✩✪✫✬✭✮✯✰✱✲✳✴✵✶✷✸✹✺✻✼✽✾✿❀❁❂❃❄❅❆❇❈❉❊❋●❍■❏❐❑❒▲▼◆❖◗❘❙❚❛❜❝❞"
	dingbatsFrom161 = "❡❢❣❤❥❦❧♣♦♥♠①②③④⑤⑥⑦⑧⑨⑩❶❷❸❹❺❻❼❽❾❿➀➁➂➃➄➅➆➇➈➉➊➋➌➍➎➏➐➑➒➓➔→↔↕➘➙➚➛➜➝➞➟➠➡➢➣➤"
)

func (e *encoding) fill(code int, characters string) *encoding {
	for _, r := range characters {
		if r != ' ' {
			e[code] = string(r)
		}
		code++
	}
	e[' '] = " "
	return e
}

func standardEncoding() *encoding {
	e := new(encoding).fill(161, standardFrom161)
	for code := '!'; code <= '~'; code++ {
		e[code] = string(code)
	}
	e['\''], e['`'] = "’", "‘"
	return e
}

func fromCharmap(known *charmap.Charmap) *encoding {
	e := new(encoding)
	for code := byte(255); code >= ' '; code-- {
		if r := known.DecodeByte(code); r != utf8.RuneError && r != 0x7f {
			e[code] = string(r)
		} else {
			e[code] = "•"
		}
	}
	return e
}

// encodingOf returns a simple font's base encoding, with its differences.
func encodingOf(font object.Value) *encoding {
	stated, name := font.Get("Encoding"), baseName(font)
	var e *encoding
	switch base := stated.Raw() + stated.Get("BaseEncoding").Raw(); {
	case name == "symbol" || name == "symbolmt":
		e = new(encoding).fill(33, symbolFrom33).fill(160, symbolFrom160)
	case strings.Contains(name, "dingbats"):
		e = new(encoding).fill(33, dingbatsFrom33).fill(161, dingbatsFrom161)
	case base == "MacRomanEncoding":
		e = fromCharmap(charmap.Macintosh)
	case base == "WinAnsiEncoding" || font.Get("Subtype").Is("TrueType"):
		e = fromCharmap(charmap.Windows1252)
	case font.Get("Subtype").Is("Type3") && base == "":
		e = new(encoding).fill(11, "ﬀﬁﬂﬃﬄ").fill(27, "ﬀﬁﬂﬃﬄ") // most are TeX's bitmap fonts, whose glyphs have no names
	default:
		e = builtInEncoding(font.Get("FontDescriptor"))
	}
	code := 0
	for item := range stated.Get("Differences").Each() {
		if item.Kind == object.Number {
			code = item.Int()
			continue
		}
		// A name that means nothing, such as a65, is most often just the code.
		if text := textOfName(item.Raw()); code >= 0 && code < len(e) && (text != "" || !isNumbered(item.Raw(), code)) {
			e[code] = orUnknown(text)
		}
		code++
	}
	return e
}

func orUnknown(text string) string {
	if text == "" {
		return Unknown
	}
	return text
}

func isNumbered(name string, code int) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, strconv.Itoa(code)) || strings.HasSuffix(name, strconv.FormatInt(int64(code), 16)) || len(name) <= 2
}

// textOfName follows https://github.com/adobe-type-tools/agl-specification.
func textOfName(name string) string {
	name, _, _ = strings.Cut(name, ".")
	var text strings.Builder
	for part := range strings.SplitSeq(name, "_") {
		if known := glyphNames()[part]; known != "" {
			text.WriteString(known)
			continue
		}
		digits, length := strings.TrimPrefix(part, "uni"), 4
		if digits == part {
			digits, length = strings.TrimPrefix(part, "u"), max(len(part)-1, 4)
		}
		for ; digits != part && len(digits) >= length; digits = digits[length:] {
			if code, err := strconv.ParseInt(digits[:length], 16, 32); err == nil {
				text.WriteRune(rune(code))
			}
		}
	}
	if text.Len() > 0 {
		return text.String()
	}
	// TeX has its brackets and operators in several sizes.
	for _, size := range [...]string{"big", "Big", "bigg", "Bigg", "text", "display", "wide", "wider", "widest"} {
		if base, found := strings.CutSuffix(name, size); found && glyphNames()[base] != "" {
			return glyphNames()[base]
		}
	}
	return ""
}
