package secret

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// shortestTranscription keeps the base64 of a tiny value from matching everywhere.
const shortestTranscription = 6

// transcriptions returns the value, its hexadecimal, and the base64 of each of its
// writings as that reads at each of the three offsets inside a longer text.
func transcriptions(value string) []string {
	trimmed := strings.TrimSpace(value)
	encoded := []string{hex.EncodeToString([]byte(trimmed))}
	for _, alphabet := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		encoded = append(encoded, alphabet.EncodeToString([]byte(value)))
		for _, written := range writings(trimmed) {
			for offset := range 3 {
				// The characters at each end also depend on the bytes around the value.
				text := alphabet.EncodeToString(append(make([]byte, offset), written...))
				encoded = append(encoded, text[(offset*8+5)/6:(offset+len(written))*8/6])
			}
		}
	}
	slices.Sort(encoded)
	encoded = slices.DeleteFunc(slices.Compact(encoded), func(text string) bool { return len(text) < shortestTranscription })
	return append(encoded, trimmed)
}

// writings returns a value as the common encoders of JSON and URLs write it.
// Base64 hides where each character ends, so under it only whole writings can be sought.
func writings(value string) []string {
	component := strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")
	all := []string{
		value, formEscape(value), url.QueryEscape(value), component.Replace(url.QueryEscape(value)),
		jsonDialect{}.write(value),                                                // JavaScript
		jsonDialect{coded: "<>&"}.write(value),                                    // Go and Rails
		jsonDialect{onlyASCII: true}.write(value),                                 // Python
		strings.ReplaceAll(jsonDialect{onlyASCII: true}.write(value), "/", `\/`),  // PHP
		jsonDialect{coded: "<>&'\"+`", onlyASCII: true, upper: true}.write(value), // .NET
	}
	// Script's btoa takes each character for a byte. Its usual way round other characters is a third encoding.
	inJSON := jsonDialect{}.write(value)
	all = append(all, inLatin1(value), inLatin1(inJSON), component.Replace(url.QueryEscape(inJSON)))
	slices.Sort(all)
	return slices.Compact(all)
}

// inLatin1 leaves a text as it is if that charset lacks one of its characters.
func inLatin1(text string) string {
	if encoded, err := charmap.ISO8859_1.NewEncoder().String(text); err == nil {
		return encoded
	}
	return text
}

// jsonDialect is what an encoder writes as \uXXXX, and how.
type jsonDialect struct {
	coded            string
	onlyASCII, upper bool
}

func (d jsonDialect) write(value string) string {
	format := `\u%04x`
	if d.upper {
		format = `\u%04X`
	}
	var out []byte
	for _, char := range value {
		short := strings.IndexRune("\"\\\n\r\t", char)
		switch {
		case strings.ContainsRune(d.coded, char), d.onlyASCII && char >= utf8.RuneSelf:
			for _, unit := range utf16.AppendRune(nil, char) {
				out = fmt.Appendf(out, format, unit)
			}
		case short >= 0:
			out = append(out, '\\', `"\nrt`[short])
		default:
			out = utf8.AppendRune(out, char)
		}
	}
	return string(out)
}
