package secret

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// ErrUnset is the error of Value for a variable that holds nothing.
var ErrUnset = errors.New("is not set, or is blank")

// ValidName reports whether a text can name a secret.
func ValidName(name string) bool { return name != "" && strings.Trim(name, nameCharacters) == "" }

// Value reads a secret with getenv, such as os.Getenv.
func Value(name string, getenv func(string) string) (string, error) {
	// A value that came from a file may bring its BOM and line end, which no field would hold.
	value := strings.TrimRight(strings.TrimPrefix(getenv(EnvPrefix+name), "\ufeff"), "\r\n")
	if !utf8.ValidString(value) {
		return "", fmt.Errorf("the value of %s%s is not UTF-8; convert it, and h5i will send it in each form's own charset", EnvPrefix, name)
	}
	if strings.TrimSpace(value) == "" {
		return "", fmt.Errorf("the environment variable %s%s %w", EnvPrefix, name, ErrUnset)
	}
	return value, nil
}

// reference is $H5I_SECRET_NAME or $H5I_TOTP_NAME, with or without braces.
type reference struct {
	name   string
	isCode bool
}

// cutReference splits text around its first reference, which has no name if there is none.
func cutReference(text string) (before string, found reference, after string) {
	for at := range len(text) {
		if text[at] != '$' {
			continue
		}
		rest, braced := strings.CutPrefix(text[at+1:], "{")
		rest, isValue := strings.CutPrefix(rest, EnvPrefix)
		isCode := false
		if !isValue {
			rest, isCode = strings.CutPrefix(rest, CodePrefix)
		}
		after = strings.TrimLeft(rest, nameCharacters)
		name := rest[:len(rest)-len(after)]
		if name == "" || !isValue && !isCode {
			continue
		}
		if braced {
			after = strings.TrimPrefix(after, "}")
		}
		return text[:at], reference{name, isCode}, after
	}
	return text, reference{}, ""
}

// Names returns the secrets that a text refers to.
func Names(text string) (names []string) {
	for text != "" {
		var found reference
		if _, found, text = cutReference(text); found.name != "" {
			names = append(names, found.name)
		}
	}
	return names
}

// Use is one reference to a secret.
type Use struct {
	Name   string
	IsCode bool // only its one-time code is wanted
}

// Uses returns the references in a text, each once.
func Uses(text string) (uses []Use) {
	for text != "" {
		var found reference
		_, found, text = cutReference(text)
		if use := (Use{found.name, found.isCode}); use.Name != "" && !slices.Contains(uses, use) {
			uses = append(uses, use)
		}
	}
	return uses
}

// Expand replaces each reference in a text with the value of its name.
func Expand(text string, values map[string]string) string {
	var out strings.Builder
	for text != "" {
		before, found, after := cutReference(text)
		out.WriteString(before + values[found.name])
		text = after
	}
	return out.String()
}
