// Package answer builds a verb's answer, in plain text and in JSON. Text is scrubbed
// as it comes in, then cut, and fenced last.
package answer

import (
	"fmt"
	"sync"

	"h5i.dev/h5i/broker/internal/clean"
	"h5i.dev/h5i/broker/internal/feed"
	"h5i.dev/h5i/broker/internal/plan"
	"h5i.dev/h5i/broker/internal/recent"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// MaxNotes bounds an answer's own notes, and those from its page.
const MaxNotes = 20

// Answer is what one verb has to say. The verb's handler fills it in, and Hear adds what
// the session's feed tells. Only Hear and Note are safe for concurrent use.
type Answer struct {
	Result Result
	// Body is what the page supplied for plain output, cleaned.
	Body string
	// Reports is true if the answer tells what the page did: its requests, and whether it loaded.
	Reports bool
	// Done is the outcome of a verb that reports, if nothing was loaded or saved.
	Done string

	verb   *verb.Verb
	args   verb.Values
	asJSON bool
	plan   *plan.Plan
	clean  clean.Cleaner
	kept   *recent.Responses
	said   []string // lines of plain output in h5i's own words
	footer []string // likewise, after the page's text

	file *Page // what was read in place of the page

	room       int // for the whole answer, or 0
	expected   int // about how long a text is of which only the start is held, or 0
	toContinue func(offset int) string
	long       *longText

	mu    sync.Mutex
	heard heard
}

// New starts the answer to a command, whose arguments have been checked.
func New(p *plan.Plan, cleaner clean.Cleaner, kept *recent.Responses, row *verb.Verb, command verb.Command) *Answer {
	return &Answer{
		Reports: row.ActsOnPage(), Done: "Done; no new page was loaded",
		verb: row, args: verb.Values(command.Args), asJSON: command.JSON, room: command.Room, toContinue: command.ToContinue,
		plan: p, clean: cleaner, kept: kept,
	}
}

// IsJSON reports whether the answer is to be Result, and not plain text.
func (a *Answer) IsJSON() bool { return a.asJSON }

// IsBounded reports whether the whole answer has to fit in some room.
func (a *Answer) IsBounded() bool { return a.room > 0 }

// IsAbout says that the answer's text is a file's, so that it is fenced under that file's origin and not the page's.
func (a *Answer) IsAbout(url, title string) { a.file = &Page{URL: url, Title: title} }

// Say adds a line to the plain answer.
func (a *Answer) Say(format string, values ...any) {
	a.said = append(a.said, a.clean.Line(fmt.Sprintf(format, values...)))
}

// SayLast adds lines that follow the page's text. They must hold nothing from a page.
func (a *Answer) SayLast(lines ...string) { a.footer = append(a.footer, lines...) }

// Note adds a caveat to the answer, in both of its forms.
func (a *Answer) Note(format string, values ...any) {
	a.Hear(feed.Noted{Text: a.clean.Line(fmt.Sprintf(format, values...))})
}

// NoteFromPage is Note for words that a page or a site chose, which go inside the fence.
func (a *Answer) NoteFromPage(text string) {
	a.Hear(feed.Told{Text: safetext.Clip(a.clean.Line(text), 1000)})
}
