// Package phrase writes the small pieces that every kind of answer is made of.
package phrase

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"h5i.dev/h5i/sandbox/host/safetext"
)

// JSON returns one line. It is given only types that always encode.
func JSON(value any) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return line.Bytes()
}

// Heading returns the lines that name a page.
func Heading(url, title string) string {
	heading := "url: " + safetext.Clip(url, 2048) + "\n"
	if title != "" {
		heading += "title: " + title + "\n"
	}
	return heading
}

// Notes returns a line for each note.
func Notes(notes []string) (lines string) {
	for _, note := range notes {
		lines += "note: " + note + "\n"
	}
	return lines
}

// HTTPStatus returns a status with its name, such as "HTTP 404 Not Found".
func HTTPStatus(status int) string {
	return strings.TrimSpace(fmt.Sprintf("HTTP %d %s", status, http.StatusText(status)))
}

// Counted returns a number with the noun that suits it.
func Counted(n int, one, several string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, several)
}

// Shell joins words so that a POSIX shell reads them back as they are.
func Shell(words ...string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@%+,"
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.Trim(word, plain) != "" {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// FitNotes returns the first notes that fit in so many bytes, and a count of the rest.
func FitNotes(notes []string, room int) (kept []string) {
	for i, note := range notes {
		if len(note) > room && i > 0 {
			return append(kept, Counted(len(notes)-i, "more note has", "more notes have")+" no room here")
		}
		kept = append(kept, safetext.Clip(note, room))
		room -= len(note) + len("note: \n")
	}
	return kept
}
