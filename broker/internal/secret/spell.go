package secret

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"
)

// spellings returns the ways in which servers and h5i itself write a character.
// They ignore letter case, which a style sheet or a host name changes.
func spellings(char rune) []string {
	var all []string
	if unicode.IsSpace(char) {
		all = []string{"+", "%2b", `\n`, `\r`, `\t`, "<br>", "\\\n", seam, "%5cn", "%5cr", "%5ct"}
		for _, space := range " \t\r\n\u00a0" + string(char) {
			all = append(all, escapes(space)...)
		}
	} else {
		all = slices.Concat(escapes(char), escapes(unicode.ToLower(char)), escapes(unicode.ToUpper(char)))
	}
	for i, spelling := range all {
		folded := []byte(spelling)
		for j, b := range folded {
			folded[j] = lowerASCII(b)
		}
		all[i] = string(folded)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func escapes(char rune) []string {
	plain := string(char)
	unicodeEscape := ""
	for _, unit := range utf16.AppendRune(nil, char) {
		unicodeEscape += fmt.Sprintf(`\u%04x`, unit)
	}
	all := []string{plain, percent("%", plain), unicodeEscape}
	if char < utf8.RuneSelf && (unicode.IsLetter(char) || unicode.IsDigit(char)) {
		return all
	}
	reference := html.EscapeString(plain)
	all = append(all,
		percent("%25", plain), // a URL inside a URL
		percent(`\x`, plain), fmt.Sprintf(`\x%02x`, char),
		`\`+plain, `\\`+plain, `\\\`+plain, `\`+unicodeEscape, // JSON, Markdown, and one inside the other
		`\`+reference, html.EscapeString(reference))
	all = append(all, escapedTwice(char, unicodeEscape)...)
	if char < utf8.RuneSelf {
		return all
	}
	garbled, _ := charmap.Windows1252.NewDecoder().String(plain) // every byte has a meaning in it
	all = append(all, garbled, "?", "\ufffd", fmt.Sprintf("%%26%%23%d%%3b", char), fmt.Sprintf("&amp;#%d;", char))
	for label := range strings.FieldsSeq(legacyCharsets) {
		encoding, _ := charset.Lookup(label)
		if bytes, err := encoding.NewEncoder().String(plain); err == nil && bytes[0] != '&' {
			all = append(all, bytes, percent("%", bytes), formEscape(bytes))
		}
	}
	return all
}

// escapedTwice returns a character's escapes as they read inside a URL, HTML or JSON.
func escapedTwice(char rune, unicodeEscape string) (all []string) {
	plain := string(char)
	inner := []string{
		plain, `\` + plain, unicodeEscape, html.EscapeString(plain),
		fmt.Sprintf("&#%d;", char), fmt.Sprintf("&#%03d;", char), fmt.Sprintf("&#x%x;", char),
	}
	switch char {
	case '"':
		inner = append(inner, "&quot;", `""`, `\""`) // doubled as in CSV, and JSON in CSV
	case '\'':
		inner = append(inner, "&apos;", "''") // doubled as in SQL and YAML
	}
	outer := []func(string) string{
		func(sign string) string { return percent("%", sign) },
		func(sign string) string { return percent("%25", sign) },
		html.EscapeString,
		strings.NewReplacer("&", "&amp;", `"`, "&quot;", "'", "&#x27;").Replace,
		strings.NewReplacer("&", "&amp;", "'", "&#039;").Replace,
		func(sign string) string { return `\` + sign },
		jsonDialect{coded: `<>&'"`}.write,
	}
	for _, text := range inner {
		for _, escape := range outer {
			all = append(all, partlyEscaped(text, escape)...)
		}
	}
	return all
}

// partlyEscaped returns a short text with each choice of its signs escaped, as encoders disagree on which need it.
func partlyEscaped(text string, escape func(string) string) []string {
	all := []string{""}
	for _, char := range text {
		plain, escaped := string(char), escape(string(char))
		isSign := escaped != plain && !strings.Contains(nameCharacters, plain)
		for i, start := range all {
			all[i] = start + plain
			if isSign {
				all = append(all, start+escaped)
			}
		}
	}
	return all
}

const legacyCharsets = `windows-1250 windows-1251 windows-1252 windows-1253 windows-1254 windows-1255 windows-1256
	windows-1257 windows-1258 windows-874 iso-8859-2 iso-8859-5 iso-8859-7 iso-8859-15 koi8-r shift_jis euc-jp euc-kr gbk big5`

func percent(sign, bytes string) string {
	var out []byte
	for _, b := range []byte(bytes) {
		out = fmt.Appendf(out, "%s%02x", sign, b)
	}
	return string(out)
}
