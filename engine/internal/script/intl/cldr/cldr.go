// Package cldr has the part of Unicode's locale data that Intl uses. README.md says how it is made.
package cldr

import (
	"compress/flate"
	_ "embed"
	"io"
	"strconv"
	"strings"
	"sync"
)

// packed is a run of records: a name, a space, a length, a line feed, and that many bytes of deflated JSON.
//
//go:embed cldr.bin
var packed string

var records = sync.OnceValue(func() map[string]string {
	byName := map[string]string{}
	for rest := packed; rest != ""; {
		header, after, _ := strings.Cut(rest, "\n")
		name, digits, _ := strings.Cut(header, " ")
		length, _ := strconv.Atoi(digits) // the generator wrote it
		byName[name], rest = after[:length], after[length:]
	}
	return byName
})

// Section returns the JSON of a section, such as "plurals" or "de/dates", or "" if there is none.
// A locale's section holds only what differs from its parent's, which the section "locales" names.
func Section(name string) (string, error) {
	record, ok := records()[name]
	if !ok {
		return "", nil
	}
	text, err := io.ReadAll(flate.NewReader(strings.NewReader(record)))
	return string(text), err
}
