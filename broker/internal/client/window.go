package client

import (
	"fmt"
	"strings"

	"h5i.dev/h5i/broker/internal/phrase"
	"h5i.dev/h5i/broker/internal/present"
	"h5i.dev/h5i/broker/internal/verb"
	"h5i.dev/h5i/sandbox/host/safetext"
)

// Part is what one answer shows of a long text.
type Part struct {
	present.Window
	Text string
	Cut  Cut
	// GoOn is the line that tells how to read the rest, if there is more.
	GoOn string
}

// Cut is how JSON says that there is more.
type Cut struct {
	Truncated  bool `json:"truncated,omitempty"`
	NextOffset int  `json:"next_offset,omitempty"`
}

// AnswerInPart is Answer for the part of a text that --offset, --max-bytes and the command's room select.
func (c *Call) AnswerInPart(text string, compose func(Part) (object any, plain string)) error {
	offset := c.Args.Count(verb.ArgOffset)
	if offset > len(text) {
		return verb.Errorf(verb.Usage, "--offset %d is past the end of the %d bytes; start again without it", offset, len(text))
	}
	var answer []byte
	present.Fit(text, offset, c.Args.Count(verb.ArgAnyMaxBytes), c.Room, func(window present.Window) int {
		part := Part{Window: window, Text: text[window.Start:window.End]}
		if window.End < len(text) {
			part.Cut = Cut{true, window.End}
			part.GoOn = fmt.Sprintf("Cut at %d of %d bytes. %s\n", window.End, len(text), c.ToContinue(window.End))
		}
		object, plain := compose(part)
		answer = []byte(safetext.Clean(plain))
		if c.JSON {
			answer = phrase.JSON(object)
		}
		return len(answer)
	})
	return c.Write(answer)
}

// Rows returns those that start in a part of a text that has one line for each.
func Rows[Row any](rows []Row, text string, part Part) []Row {
	starts := func(before int) int {
		if before == 0 {
			return 0
		}
		return min(len(rows), 1+strings.Count(text[:before-1], "\n"))
	}
	return rows[starts(part.Start):starts(part.End)]
}
