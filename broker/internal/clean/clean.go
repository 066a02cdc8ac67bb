// Package clean makes a page's text fit to leave the broker.
package clean

import (
	"bytes"
	"encoding/json"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/policy"
	"h5i.dev/h5i/broker/internal/secret"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// Cleaner cleans with one session's secrets. Scrubbing comes second, or an invisible
// character inside a secret would hide it. Whoever cuts a text does so afterwards.
type Cleaner struct{ Vault *secret.Vault }

// Text keeps line breaks.
func (c Cleaner) Text(text string) string { return c.Vault.Scrub(safetext.Clean(text)) }

// Start is Text for the start of a longer text. It leaves out the end, which may be half of a secret.
func (c Cleaner) Start(text string) string { return c.Vault.ScrubStart(safetext.Clean(text)) }

// Line makes one line of a text.
func (c Cleaner) Line(text string) string { return c.Vault.Scrub(safetext.Line(text)) }

// Record is Line for what is kept, which also leaves out typed passwords.
func (c Cleaner) Record(text string) string { return c.Vault.ScrubRecord(c.Line(text)) }

// URL returns a URL without credentials, secrets or typed passwords.
func (c Cleaner) URL(u *policy.URL) string {
	return c.Line(c.Vault.ScrubRecord(u.Public() + u.Fragment()))
}

// Typed is URL for an address as a user gave it, which may not be one.
func (c Cleaner) Typed(address string) string {
	if u, err := policy.ParseInput(address); err == nil {
		return c.URL(u)
	}
	return c.Line(address)
}

// MapStrings rewrites each string and number in JSON, keeping the order of keys.
// Cleaning the JSON as text would miss what its escapes spell.
func MapStrings(source []byte, rewrite func(string) string) ([]byte, error) {
	var compact bytes.Buffer
	if err := json.Compact(&compact, source); err != nil {
		return nil, err
	}
	var out []byte
	for rest := compact.Bytes(); len(rest) > 0; {
		end := 1
		switch first := rest[0]; {
		case first == '"':
			for ; rest[end] != '"'; end++ {
				if rest[end] == '\\' {
					end++
				}
			}
			end++
			var text string
			if err := json.Unmarshal(rest[:end], &text); err != nil {
				return nil, err
			}
			out = append(out, bytes.TrimSpace(phrase.JSON(rewrite(text)))...)
		case first == '-' || '0' <= first && first <= '9': // a PIN is a secret too
			end = len(rest) - len(bytes.TrimLeft(rest, "0123456789+-.eE"))
			if text := rewrite(string(rest[:end])); text != string(rest[:end]) {
				out = append(out, bytes.TrimSpace(phrase.JSON(text))...)
			} else {
				out = append(out, text...)
			}
		default:
			out = append(out, first)
		}
		rest = rest[end:]
	}
	return out, nil
}

// JSON cleans each string in a JSON value.
func (c Cleaner) JSON(value []byte) ([]byte, error) { return MapStrings(value, c.Text) }
