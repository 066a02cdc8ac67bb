package replay

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// place is what two runs of the same verbs cannot share.
type place struct{ session, folder string }

// numbered finds, in h5i's own words, what counts the lines of a receipt, names another session, or names a screenshot's file.
var numbered = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(browser (?:response|approve|deny)|--since|[rR]equest|waits as) \d+| --restore \S+|^(Saved) .* \(`)
})

func (p place) without(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, p.folder, "FOLDER"), p.session, "SESSION")
}

// inOwnWords returns a line of h5i's as it must read in any run. Requests that start together are decided in any order, so
// the order of the hosts in a note means nothing.
func inOwnWords(line string) string {
	words := strings.Fields(strings.NewReplacer(",", "", ".", "", ";", "").Replace(numbered().ReplaceAllString(line, "$1$2")))
	slices.Sort(words)
	return strings.Join(words, " ")
}

// line is one of an answer.
type line struct {
	text string // as it is shown
	key  string // what is compared
}

func (p place) plainLines(answer []byte) (lines []line) {
	var notes []line
	var fenceEnd string
	isHeading := false // the notes from a page come before the first blank line in the fence
	for text := range strings.Lines(string(answer)) {
		text = strings.TrimSuffix(text, "\n")
		key := p.without(text)
		isFenced := fenceEnd != ""
		switch {
		case !isFenced && strings.HasPrefix(text, "BEGIN UNTRUSTED "):
			fenceEnd, isHeading = "END"+strings.TrimPrefix(text, "BEGIN"), true
		case isFenced && text == fenceEnd:
			fenceEnd = ""
		case (!isFenced || isHeading) && strings.HasPrefix(text, "note: "):
			notes = append(notes, line{text, inOwnWords(key)})
		case !isFenced:
			lines = append(lines, line{text, inOwnWords(key)})
		default:
			isHeading = isHeading && text != ""
			lines = append(lines, line{text, key})
		}
	}
	return append(lines, sorted(notes)...)
}

func sorted(lines []line) []line {
	slices.SortFunc(lines, func(a, b line) int { return strings.Compare(a.key, b.key) })
	return lines
}

// bookkeeping is the members of an answer in JSON that have numbers of the receipt, or h5i's own words.
type bookkeeping struct {
	Notes    []string
	Error    *struct{ Code, Message string }
	Requests []struct{ Method, URL, Decision string }
	Response *struct {
		Method, URL, Type string
		Status            int
	}
	Screenshot *struct{ Width, Height int }
}

func (p place) jsonLines(answer []byte) (lines []line) {
	var members map[string]json.RawMessage
	var own bookkeeping
	if json.Unmarshal(answer, &members) != nil || json.Unmarshal(answer, &own) != nil {
		return p.plainLines(answer)
	}
	for _, name := range []string{"notes", "error", "requests", "response", "screenshot", "answered"} {
		delete(members, name)
	}
	var indented bytes.Buffer
	_ = json.Indent(&indented, phrase.JSON(members), "", " ") // which has just been encoded
	for text := range strings.Lines(indented.String()) {
		text = strings.TrimSpace(text)
		lines = append(lines, line{text, p.without(text)})
	}
	said := fmt.Sprint("response: ", own.Response, ", screenshot: ", own.Screenshot)
	lines = append(lines, line{said, said})
	if own.Error != nil {
		said = "error: " + own.Error.Code + ": " + own.Error.Message
		lines = slices.Insert(lines, 0, line{said, inOwnWords(p.without(said))})
	}
	var rest []line
	for _, note := range own.Notes {
		if strings.HasPrefix(note, "only the first ") { // which they are goes by their order
			own.Requests = nil
		}
		rest = append(rest, line{"note: " + note, inOwnWords(p.without(note))})
	}
	for _, request := range own.Requests {
		said = fmt.Sprint("request: ", request.Decision, " ", request.Method, " ", request.URL)
		rest = append(rest, line{said, said})
	}
	return append(lines, sorted(rest)...)
}

// firstDifference returns the lines at which two answers part. One that has ended gives "".
func firstDifference(was, now []line) (recorded, replayed string, differ bool) {
	at := 0
	for at < len(was) && at < len(now) && was[at].key == now[at].key {
		at++
	}
	if at < len(was) {
		recorded = was[at].text
	}
	if at < len(now) {
		replayed = now[at].text
	}
	return recorded, replayed, at < max(len(was), len(now))
}

// aroundDifference shortens two long lines to where they part.
func aroundDifference(a, b string) (string, string) {
	const before, length = 60, 300
	same := 0
	for same < len(a) && same < len(b) && a[same] == b[same] {
		same++
	}
	cut := func(text string) string {
		if len(text) <= length || same <= before {
			return safetext.Clip(text, length)
		}
		return "…" + safetext.Clip(strings.ToValidUTF8(text[same-before:], ""), length)
	}
	return safetext.Line(cut(a)), safetext.Line(cut(b))
}
