package secret

import (
	"crypto/sha256"
	"encoding/base32"
	"strings"

	"golang.org/x/net/html/charset"
)

// ScrubSent is Scrub for what a page sends, which also masks the passwords that were typed as they are.
func (v *Vault) ScrubSent(text string) string {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return replace(text, append(v.secretSpans(text), literalSpans(v.literals, text, 0, "[password]")...))
}

// ScrubBody is Scrub for a response's bytes. Scrub knows the spellings of every charset but UTF-16.
func (v *Vault) ScrubBody(body []byte, contentType string) []byte {
	encoding, name, _ := charset.DetermineEncoding(body, contentType)
	if !strings.HasPrefix(name, "utf-16") {
		return []byte(v.Scrub(string(body)))
	}
	text, _ := encoding.NewDecoder().String(string(body)) // which replaces what it cannot read
	if scrubbed := v.Scrub(text); scrubbed != text {
		body, _ = encoding.NewEncoder().Bytes([]byte(scrubbed))
	}
	return body
}

// MadeUp returns a value that a replay types for a secret. It reads the same in every encoding, and is a TOTP key too.
func MadeUp(name string) string {
	sum := sha256.Sum256([]byte(name))
	return "Replayed7" + base32.StdEncoding.EncodeToString(sum[:])[:15]
}

// Unmasker returns what puts the granted secrets in place of their masks, so that answers are scrubbed as they were
// when they were recorded. A value that some format would have to escape is left masked.
func (v *Vault) Unmasker() func(string) string {
	v.mu.RLock()
	defer v.mu.RUnlock()
	var pairs []string
	for _, s := range v.secrets {
		if strings.Trim(s.value, nameCharacters+"-.@") == "" {
			pairs = append(pairs, s.mask(), s.value)
		}
	}
	if len(pairs) == 0 {
		return func(text string) string { return text }
	}
	return strings.NewReplacer(pairs...).Replace
}
